"""Times the import of a game's file, and its export with and without edits."""

from contextlib import contextmanager
from functools import cached_property, partial

import bpy
import floor
import numpy as np
import scenes
import speed
from bl_ext.user_default.oldbones.blender import bulk, compat
from bl_ext.user_default.oldbones.scene import models
from measuring import MB, plainly, scratch_file
from tables import figure

import oldbones

#: These are the ends of the rows' titles, each with how many frames or curves are edited.
EDITS = {"": 0, " after one edit": 1, " with every clip edited": None}


def _editables():
    """Returns the points of each vertex frame and, on rigs, the keys of each curve."""
    found = [(block.points, 3) for keys in bpy.data.shape_keys for block in keys.key_blocks[1:]]
    for model in map(models.SceneModel.of, bpy.data.collections):
        for action in model.actions if model.rig else ():
            found += [(curve.keyframe_points, 2) for curve in compat.fcurves(action, model.rig)]
    return found


def _edit(points, width):
    values = bulk.get(points, "co", np.float32, width)
    values[:, 1] += 0.02 * np.cos(np.arange(len(values)))
    bulk.put(points, "co", values, np.float32)
    points.id_data.update_tag()


class File:
    def __init__(self, path):
        document = oldbones.load(path)
        self.path, self.format, self.summary = path, document.format, document.summary()

    def _load(self):
        scenes.clear()
        scenes.load(self.path)

    @contextmanager
    def importing(self, times=1):
        scenes.clear()
        yield lambda: [scenes.load(self.path) for _ in range(times)]

    @contextmanager
    def exporting(self, edits):
        self._load()
        for part in _editables()[:edits]:
            _edit(*part)
        bpy.context.view_layer.update()
        with scratch_file(self.path.name) as out:
            yield partial(scenes.export, self.format, out)

    @contextmanager
    def sending(self, name):
        self._load()
        with scratch_file(name) as out:
            yield partial(bpy.ops.export_scene.oldbones_modern, filepath=str(out))

    @cached_property
    def _arrays(self):
        self._load()
        return floor.read()

    def _making(self):
        arrays = self._arrays
        scenes.clear()
        return partial(floor.make, arrays)

    def importing_bare(self):
        return speed.as_floor(self._making)

    def _keying(self):
        arrays = self._arrays
        scenes.clear()
        return partial(floor.make_fcurves, arrays, bpy.data.objects.new("rig", None))

    def _reading(self):
        self._load()
        return floor.read

    def _contenders(self, ours, set_up_floor, with_curves):
        found = {speed.OURS: ours, speed.FLOOR: partial(speed.as_floor, set_up_floor)}
        if with_curves and any(model.bones and model.clips for model in self._arrays.models):
            found[speed.CURVES] = partial(speed.as_floor, self._keying)
        return found

    def parse_row(self, field, title):
        row = field.row(
            title,
            {speed.OURS: plainly(partial(oldbones.load, self.path))},
            self.format,
            lambda runner: runner.peer.parse and partial(runner.parsing, self.path),
        )
        rate = self.path.stat().st_size / MB / (row[speed.OURS] / 1000)
        return row | {"Work": f"{title}, at {figure(rate)} MB/s"}

    def import_row(self, field, title):
        has_clips = bool(self.summary["clips"])
        return field.row(
            title,
            self._contenders(self.importing, self._making, with_curves=True),
            self.format,
            lambda runner: partial(runner.importing, self.path, has_clips),
        )

    def export_row(self, field, edits, title):
        arguments = self.path, self.summary["triangles"]
        return field.row(
            title,
            self._contenders(partial(self.exporting, edits), self._reading, edits == 1),
            self.format,
            lambda runner: runner.peer.save and partial(runner.exporting_import, *arguments),
        )


def warm_up(path):
    """Has Python import what this game needs, which no row is to pay for."""
    with File(path).exporting(edits=1) as export:
        export()


def rows(files, field):
    """Yields each row's title, and a function that measures it."""
    for name, path in files.items():
        file = File(path)
        if file.format == "nwn-ascii":
            yield f"Parse `{name}`", partial(file.parse_row, field)
        yield f"Import `{name}`", partial(file.import_row, field)
        for end, edits in EDITS.items() if scenes.can_export(file.format) else ():
            yield f"Export `{name}`{end}", partial(file.export_row, field, edits)

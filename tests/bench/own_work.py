"""Times the export of an artist's own scenes."""

import tempfile
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import product
from pathlib import Path

import bpy
import rigs
import scenes
import speed
import stepping
from measuring import scratch_file

import oldbones

#: These are the formats, with their names in the tables and a name for their file.
TARGETS = {
    "md2": ("MD2", "tris.md2"),
    "quake-mdl": ("Quake MDL", "model.mdl"),
    "nwn-ascii": ("NWN", "model.mdl"),
}


def _read(path):
    if path.suffix.lower() == ".blend":
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
        if bpy.context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
    elif path.suffix.lower() == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path))
    else:
        bpy.ops.import_scene.gltf(filepath=str(path))


class Work:
    """Holds a scene, which each run gets anew, so that none gains by the one before it."""

    def __init__(self, make, has_ik):
        self.make, self.has_ik = make, has_ik
        self.folder = tempfile.TemporaryDirectory()

    @cached_property
    def blend(self):
        """Returns the saved scene, or None if it has no limb for its constraint."""
        path = Path(self.folder.name, "work.blend")
        scenes.clear()
        self.make()
        if self.has_ik and not rigs.add_ik():
            return None
        bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False)
        return path

    def open(self):
        _read(self.blend)
        scenes.settle()

    @cached_property
    def written(self):
        """Returns the triangles of its MD2, and each clip's frames. A run of that notes them."""
        with self.exporting("md2") as export:
            export()
        return vars(self)["written"]

    @contextmanager
    def exporting(self, format):
        self.open()
        with scratch_file(TARGETS[format][1]) as out:
            yield partial(scenes.export, format, out)
            if format == "md2" and "written" not in vars(self):
                document = oldbones.load(out)
                counts = [clip.key_count for clip in document.models[0].clips]
                self.written = document.summary()["triangles"], counts

    def _takes(self):
        _, counts = self.written
        self.open()
        return stepping.takes(counts)

    def _floor(self):
        takes = self._takes()
        return partial(stepping.step, takes, scenes.visible_meshes())

    def _for_peer(self, runner, format):
        def lay_out():
            stepping.lay_end_to_end(self._takes())

        return runner.exporting_timeline(lay_out, TARGETS[format][1], self.written[0])

    def row(self, field, format, title):
        if not self.blend:
            return None
        contenders = {
            speed.OURS: partial(self.exporting, format),
            speed.FLOOR: partial(speed.as_floor, self._floor),
        }
        # Neverblender exports no armature, so only the Quake formats have peers.
        peers_of = "" if format == "nwn-ascii" else format
        return field.row(title, contenders, peers_of, lambda r: partial(self._for_peer, r, format))


def warm_up():
    """Has Python import what an export needs, which no row is to pay for."""
    work = Work(rigs.build, has_ik=True)
    for format in TARGETS:
        with work.exporting(format) as export:
            export()


def title(name, has_ik, format):
    return f"Export {name}{' with one IK' * has_ik} to {TARGETS[format][0]}"


def rows(files, field):
    """Yields each row's title, and a function that measures it."""
    makers = {"our rig": rigs.build} | {f"`{name}`": partial(_read, p) for name, p in files.items()}
    for (name, make), has_ik in product(makers.items(), (False, True)):
        work = Work(make, has_ik)
        for format in TARGETS:
            yield title(name, has_ik, format), partial(work.row, field, format)

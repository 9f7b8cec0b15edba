"""Measures the extension in Blender, and writes JSON: extension.py RESULTS FILE..."""

import json
import sys
import tempfile
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import bpy
import floor
import numpy as np
from bl_ext.user_default.oldbones.blender import bulk, compat
from bl_ext.user_default.oldbones.scene import models, registry
from measuring import megabytes, milliseconds


def clear():
    bpy.ops.wm.read_homefile(use_empty=True)


def load(path, times=1):
    for _ in range(times):
        bpy.ops.import_scene.oldbones(filepath=str(path))


def editables():
    """The points of each vertex frame and, on rigs, the keys of each curve."""
    for keys in bpy.data.shape_keys:
        yield from ((block.points, 3) for block in keys.key_blocks[1:])
    for model in map(models.SceneModel.of, bpy.data.collections):
        for action in model.actions if model.rig else ():
            yield from ((c.keyframe_points, 2) for c in compat.fcurves(action, model.rig))


def edit(points, width):
    values = bulk.get(points, "co", np.float32, width)
    values[:, 1] += 0.02 * np.cos(np.arange(len(values)))
    bulk.put(points, "co", values, np.float32)


def measure(path, out):
    def export():
        target = registry.targets()[models.require_active(bpy.context).format]
        operator = getattr(bpy.ops.export_scene, target.exporter.bl_idname.partition(".")[2])
        operator(filepath=str(out), **target.chosen)

    clear()
    figures = {"peak MB": megabytes(lambda: load(path))[0]}
    scene = floor.read()
    figures["import floor"] = milliseconds(lambda: floor.make(scene), clear)
    figures["import"] = milliseconds(lambda: load(path), clear)
    if models.require_active(bpy.context).format in registry.targets():
        figures["export floor"] = milliseconds(floor.read)
        figures["export"] = milliseconds(export)
        parts = list(editables())
        for title, chosen in (("one edit", parts[:1]), ("all edited", parts[1:])):
            for part in chosen:
                edit(*part)
            figures[title] = milliseconds(export)
    if figures["import"] < 500:
        figures["ten imports"] = milliseconds(lambda: load(path, 10), clear, runs=3)
    return figures


def main(results, *files):
    rows = {}
    for file in map(Path, files):
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(StringIO()):
            try:
                rows[str(file)] = measure(file, Path(folder, file.name))
            except RuntimeError as error:
                print(error, file=sys.stderr)
    Path(results).write_text(json.dumps({"blender": bpy.app.version_string, "rows": rows}))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Sends every model in a folder to glTF.

blender --background --python folder_to_gltf.py -- IN_FOLDER OUT_FOLDER
"""

import sys
from pathlib import Path

import bpy

source, target = map(Path, sys.argv[-2:])
target.mkdir(parents=True, exist_ok=True)

for path in sorted(source.iterdir()):
    if path.suffix.lower() in (".md2", ".mdl"):
        bpy.ops.wm.read_homefile(use_empty=True)
        try:
            bpy.ops.import_scene.oldbones(filepath=str(path))
            bpy.ops.export_scene.oldbones_modern(filepath=str(target / f"{path.stem}.glb"))
        except RuntimeError as error:
            print(error)

"""Imports a model in Blender, exports it, and renders its clips: demo.py MODEL FOLDER."""

import sys
from pathlib import Path

import bpy

import contact_sheet
import oldbones

source, folder = (Path(argument).absolute() for argument in sys.argv[1:3])
folder.mkdir(parents=True, exist_ok=True)
document = oldbones.load(source)

bpy.ops.import_scene.oldbones(filepath=str(source))
exported = folder / source.name
exporter = "nwn" if document.format.startswith("nwn") else document.format.replace("-", "_")
getattr(bpy.ops.export_scene, f"oldbones_{exporter}")(filepath=str(exported))
if exported.read_bytes() != source.read_bytes():
    sys.exit(f"{exported} differs from {source}")

sheet = folder / f"{source.stem}.png"
view = (0.8, 1, 0.3) if exporter == "nwn" else (1, -0.8, 0.3)  # from the front
contact_sheet.render(sheet, [clip.name for clip in document.models[0].clips][:8], view=view)
print(f"Blender {bpy.app.version_string}: {exported} has the same bytes; see {sheet}")

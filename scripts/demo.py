"""Imports a model in Blender, exports it, and renders its clips: demo.py MODEL FOLDER."""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default.oldbones.cli import command

import oldbones

source, folder = (Path(argument).absolute() for argument in sys.argv[1:3])
folder.mkdir(parents=True, exist_ok=True)
exported, sheet = folder / source.name, folder / f"{source.stem}.png"

# The same as `blender -c oldbones ...`.
format = oldbones.load(source).format
if command.main(["convert", str(source), str(exported), "--format", format]):
    sys.exit(1)
if exported.read_bytes() != source.read_bytes():
    sys.exit(f"{exported} differs from {source}")
if command.main(["sheet", str(source), str(sheet)]):
    sys.exit(1)
print(f"Blender {bpy.app.version_string}: {exported} has the same bytes; see {sheet}")

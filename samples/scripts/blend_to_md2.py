"""Exports a .blend file's scene for Quake II.

blender --background --python blend_to_md2.py -- IN.blend OUT.md2
"""

import sys

import bpy

source, target = sys.argv[-2:]
bpy.ops.wm.open_mainfile(filepath=source)
bpy.ops.export_scene.oldbones_md2(filepath=target, scope="SCENE")

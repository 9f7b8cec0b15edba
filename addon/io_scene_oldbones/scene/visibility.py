"""Tells whether an object is hidden, whatever a viewport's Local View leaves out."""

import bpy
from bpy.types import Object


def is_shown(item: Object) -> bool:
    """Blender's `visible_get` goes by the viewport that a button is in, so this asks outside it."""
    space = bpy.context.space_data
    if not (space and space.type == "VIEW_3D"):
        return bool(item.visible_get())
    with bpy.context.temp_override(area=None, region=None):
        return bool(item.visible_get())

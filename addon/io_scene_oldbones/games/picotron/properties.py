"""Holds the settings of a layer."""

import bpy
from bpy.props import FloatProperty
from bpy.types import PropertyGroup


class OldbonesPicotronLayer(PropertyGroup):
    ATTRIBUTES = ("sprite",)

    sprite: FloatProperty(
        description="What the layer shows in a clip that does not key it; -1 is nothing",
        default=-1,
        options=set(),
    )


POINTERS = ((bpy.types.Bone, "oldbones_picotron", OldbonesPicotronLayer),)

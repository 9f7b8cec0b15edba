"""Holds the settings of a Cal3D material."""

from typing import Any

from bpy.props import FloatProperty, FloatVectorProperty
from bpy.types import Context, Material, PropertyGroup
from mathutils import Color


def _show_diffuse(group: PropertyGroup, _: Context) -> None:
    material = group.id_data
    material.diffuse_color = (*Color(group.diffuse_colour).from_srgb_to_scene_linear(), 1)
    for node in material.node_tree.nodes if material.node_tree else ():
        if node.type == "BSDF_PRINCIPLED":
            node.inputs["Base Color"].default_value = material.diffuse_color


def _colour(name: str, grey: float, **more: Any) -> Any:
    return FloatVectorProperty(
        name=name, subtype="COLOR_GAMMA", min=0, max=1, default=(grey,) * 3, **more
    )


class OldbonesCal3dMaterial(PropertyGroup):
    ATTRIBUTES = ("ambient_colour", "diffuse_colour", "specular_colour", "specular_power")

    ambient_colour: _colour("Ambient", 1)
    diffuse_colour: _colour("Diffuse", 1, update=_show_diffuse)
    specular_colour: _colour("Specular", 0)
    specular_power: FloatProperty(name="Shininess")


POINTERS = ((Material, "oldbones_cal3d", OldbonesCal3dMaterial),)

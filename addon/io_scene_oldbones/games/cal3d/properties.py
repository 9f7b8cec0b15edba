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


def _colour(name: str, description: str, grey: float, **more: Any) -> Any:
    return FloatVectorProperty(
        name=name,
        description=description,
        subtype="COLOR_GAMMA",
        min=0,
        max=1,
        default=(grey,) * 3,
        **more,
    )


class OldbonesCal3dMaterial(PropertyGroup):
    ATTRIBUTES = ("ambient_colour", "diffuse_colour", "specular_colour", "specular_power")

    ambient_colour: _colour(
        "Ambient", "Tints the surface where only the scene's ambient light reaches it", 1
    )
    diffuse_colour: _colour(
        "Diffuse", "Tints the surface where lights fall on it", 1, update=_show_diffuse
    )
    specular_colour: _colour("Specular", "The colour of its highlights. With black it has none", 0)
    specular_power: FloatProperty(
        name="Shininess",
        description="The higher it is, the smaller and sharper the highlights are",
        precision=1,
    )


POINTERS = ((Material, "oldbones_cal3d", OldbonesCal3dMaterial),)

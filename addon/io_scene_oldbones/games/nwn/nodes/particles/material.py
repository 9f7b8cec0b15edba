"""Builds the material of an emitter's particles, which lights don't affect."""

from typing import Any

import bpy
from bpy.types import Image, Material

from .....blender import compat
from .....blender.fields import Field, Tree
from .....scene import stored
from . import tree

# The game multiplies colours as the screen shows them.
_GAMMA = 2.2
# A material notes under this name what it was built for.
_BUILT_FOR = "oldbones_look"


def _picture(nodes: Tree, image: Image | None) -> tuple[Field | None, Field]:
    """Returns the colour and the alpha of the image, or of a soft spot that stands in for it."""
    uv = nodes.add("ShaderNodeAttribute", attribute_name=tree.UV)["Vector"]
    if image:
        colour = nodes.add("ShaderNodeTexImage", uv, image=image, extension="EXTEND")
        return colour, colour["Alpha"]
    within = nodes.math("MAXIMUM", 1 - nodes.math("LENGTH", (uv - 0.5) * (2, 2, 0)), 0)
    return None, within * within * (3 - within * 2)


def _build(material: Material, image: Image | None, blend: str) -> None:
    nodes = Tree(compat.node_tree(material))
    nodes.tree.nodes.clear()
    picture, alpha = _picture(nodes, image)
    tint = nodes.add("ShaderNodeAttribute", attribute_name=tree.COLOUR)
    colour = nodes.add("ShaderNodeGamma", tint, _GAMMA)
    colour = colour * picture if picture else colour
    alpha = nodes.mix(alpha * nodes.add("ShaderNodeAttribute", attribute_name=tree.ALPHA)[2], 0, 1)
    clear = nodes.add("ShaderNodeBsdfTransparent")
    if blend == "lighten":
        surface = nodes.add(
            "ShaderNodeAddShader", clear, nodes.add("ShaderNodeEmission", colour, alpha)
        )
    else:
        alpha = alpha > 0.5 if blend.startswith("punch") else alpha
        glow = nodes.add("ShaderNodeEmission", colour)
        surface = nodes.add("ShaderNodeMixShader", alpha, clear, glow)
    nodes.node("ShaderNodeOutputMaterial", surface)
    material.surface_render_method = "BLENDED"


def updated(material: Material | None, settings: Any) -> Material:
    """Returns the material, or a new one, as an emitter with those settings needs it."""
    material = material or bpy.data.materials.new(f".{stored.DISPLAY_PREFIX}particles")
    image, blend = settings.image, settings.blend.lower()
    look = f"{blend} {image.name_full if image else ''}"
    if material.get(_BUILT_FOR) != look:
        material[_BUILT_FOR] = look
        _build(material, image, blend)
    # Solid shading shows only this.
    material.diffuse_color = (*(max(each, 0) ** _GAMMA for each in settings.colorstart), 0.15)
    return material

"""Builds a material for each texture and way of drawing it, which a wad's models share."""

from typing import Any

from bpy.types import Material, NodeTree

from oldbones import _parts

from ...blender.nodes import add_node
from ...importer.context import ImportContext
from ...scene import settings, stored
from ...scene.materials import new_material
from . import linked_images

_ADDITIVE = 2


def _shade(tree: NodeTree, colour: Any) -> Any:
    shades = add_node(tree, "ShaderNodeVertexColor", 3, 1)
    shades.layer_name = stored.COLOURS
    # The game multiplies colours as they are stored, not as light.
    gamma = add_node(tree, "ShaderNodeGamma", 2, 1)
    gamma.inputs[1].default_value = 2.2
    mix = add_node(tree, "ShaderNodeMixRGB", 1, 0)
    mix.blend_type, mix.inputs[0].default_value = "MULTIPLY", 1
    tree.links.new(shades.outputs["Color"], gamma.inputs[0])
    tree.links.new(colour, mix.inputs[1])
    tree.links.new(gamma.outputs[0], mix.inputs[2])
    return mix.outputs[0]


def _add_to_background(tree: NodeTree, colour: Any, alpha: Any) -> None:
    glow = add_node(tree, "ShaderNodeEmission", 0, 2)
    both = add_node(tree, "ShaderNodeAddShader", -1, 2)
    output = next(node for node in tree.nodes if node.type == "OUTPUT_MATERIAL")
    tree.links.new(colour, glow.inputs["Color"])
    tree.links.new(alpha, glow.inputs["Strength"])
    tree.links.new(glow.outputs[0], both.inputs[0])
    tree.links.new(add_node(tree, "ShaderNodeBsdfTransparent", 0, 3).outputs[0], both.inputs[1])
    tree.links.new(both.outputs[0], output.inputs["Surface"])


def _build(importing: ImportContext, part: _parts.Material) -> Material:
    images = [linked_images.shown(importing, index) for index in part.images.tolist()]
    material = new_material(part.name, images, [], importing.fps, True)
    material.use_backface_culling = part.attributes["two_sided"] != (1,)
    settings.write(material, part.attributes)
    if not images:
        return material
    tree = material.node_tree
    colour, alpha = tree.nodes.active.outputs["Color"], tree.nodes.active.outputs["Alpha"]
    if part.attributes["shaded"] == (1,):
        target = colour.links[0].to_socket
        colour = _shade(tree, colour)
        tree.links.new(colour, target)
    if part.attributes["blend_mode"] == (_ADDITIVE,):
        material.surface_render_method = "BLENDED"
        _add_to_background(tree, colour, alpha)
    return material


def build_all(importing: ImportContext) -> list[Material]:
    known = importing.shared_materials
    keys = [f"{part.images.tolist()} {part.name}" for part in importing.model.materials]
    for key, part in zip(keys, importing.model.materials, strict=True):
        if key not in known:
            known[key] = _build(importing, part)
    return [known[key] for key in keys]

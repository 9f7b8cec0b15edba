"""Makes materials whose pixels stay sharp, as in the games."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Image, Material, NodeTree

from oldbones import _parts

from ..blender import compat
from ..blender.nodes import add_node, surface_of
from .names import displayable


def _cycle_through(tree: NodeTree, outputs: list[Any], ends: list[float], fps: float) -> Any:
    mixed = outputs[0]
    for index, output in enumerate(outputs[1:]):
        mix = add_node(tree, "ShaderNodeMixRGB", 1, index)
        # A simple expression runs even where Blender allows no scripts.
        time = f"fmod(frame / {fps} + 1e-4, {ends[-1]})"
        mix.inputs[0].driver_add("default_value").driver.expression = f"{time} >= {ends[index]}"
        tree.links.new(mixed, mix.inputs[1])
        tree.links.new(output, mix.inputs[2])
        mixed = mix.outputs[0]
    return mixed


def new_material(
    name: str, images: list[Image], ends: list[float], fps: float, holes: bool = False
) -> Material:
    material = bpy.data.materials.new(displayable(name) or "skin")
    material.use_backface_culling = True
    material.roughness, material.specular_intensity = 1, 0
    tree = compat.node_tree(material)
    surface = surface_of(tree)
    surface.inputs["Roughness"].default_value = 1
    surface.inputs["Specular IOR Level"].default_value = 0
    nodes = [add_node(tree, "ShaderNodeTexImage", 2, row) for row in range(len(images))]
    for node, image in zip(nodes, images, strict=True):
        node.image, node.interpolation = image, "Closest"
    if nodes:
        tree.nodes.active = nodes[0]
        for output, name in [("Color", "Base Color"), ("Alpha", "Alpha")][: 1 + holes]:
            mixed = _cycle_through(tree, [node.outputs[output] for node in nodes], ends, fps)
            tree.links.new(mixed, surface.inputs[name])
    return material


def main_slot(slots: _parts.Array, areas: _parts.Array) -> int | None:
    """Returns the slot that covers more than half of the faces' area, if one does."""
    covered = np.bincount(slots, areas, minlength=1)
    return int(covered.argmax()) if covered.max() > 0.501 * covered.sum() else None

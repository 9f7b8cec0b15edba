"""Builds shader nodes, and the groups that do what the game's shaders do."""

from collections.abc import Sequence
from typing import Any

import bpy
from bpy.types import Image, NodeTree

from oldbones._plt_layers import LAYERS

from ....blender.nodes import LAYERED, NORMALS, ROLE, add_node

# The lightest shade is shown as the one that is written in its place.
_LIGHTEST = 254 / 255


class Graph:
    def __init__(self, tree: NodeTree) -> None:
        self.tree = tree

    def feed(self, socket: Any, source: Any) -> None:
        if hasattr(source, "node"):
            self.tree.links.new(source, socket)
        else:
            socket.default_value = source

    def add(self, kind: str, *inputs: Any, **properties: Any) -> Any:
        count = len(self.tree.nodes)
        node = add_node(self.tree, f"ShaderNode{kind}", 1 + count % 3, count // 3)
        for name, value in properties.items():
            setattr(node, name, value)
        for socket, source in zip(node.inputs, inputs, strict=False):
            self.feed(socket, source)
        return node

    def math(self, operation: str, *inputs: Any) -> Any:
        return self.add("Math", *inputs, operation=operation).outputs[0]

    def vector(self, operation: str, *inputs: Any) -> Any:
        node = self.add("VectorMath", *inputs, operation=operation)
        return node.outputs["Value" if operation in ("DISTANCE", "DOT_PRODUCT") else "Vector"]

    def of_object(self, name: str) -> Any:
        return self.add("Attribute", attribute_type="OBJECT", attribute_name=name)


def _new_group(name: str, role: str, *inputs: str) -> tuple[Graph, Any, Any]:
    """Returns a group from colours to a colour, with the sockets on its inside."""
    tree = bpy.data.node_groups.new(name, "ShaderNodeTree")
    tree[ROLE] = role
    for each in inputs:
        tree.interface.new_socket(each, in_out="INPUT", socket_type="NodeSocketColor")
    tree.interface.new_socket("Color", in_out="OUTPUT", socket_type="NodeSocketColor")
    start, end = add_node(tree, "NodeGroupInput", 5, 0), add_node(tree, "NodeGroupOutput", 0, 0)
    return Graph(tree), start.outputs, end.inputs[0]


def normals_group() -> NodeTree:
    """Returns the group that works out a normal map's blue from its red and green."""
    for tree in bpy.data.node_groups:
        if tree.get(ROLE) == NORMALS and not tree.library:
            return tree
    graph, given, result = _new_group("NWN Normals", NORMALS, "Color")
    flat = graph.vector("MULTIPLY_ADD", given[0], (2, 2, 0), (-1, -1, 0))
    rise = graph.math("SQRT", graph.math("SUBTRACT", 1, graph.vector("DOT_PRODUCT", flat, flat)))
    whole = graph.vector("MULTIPLY_ADD", rise, (0, 0, 1), flat)
    graph.feed(result, graph.vector("MULTIPLY_ADD", whole, (0.5,) * 3, (0.5,) * 3))
    return graph.tree


def layered_group(dyes: Sequence[tuple[Image | None, int]]) -> NodeTree:
    """Returns a group that colours shades and a layer map, given each layer's palette and row."""
    graph, given, result = _new_group("PLT Colours", LAYERED, "Shades", "Layers")
    shade = graph.math("MINIMUM", given[0], _LIGHTEST)
    column = graph.math("MULTIPLY_ADD", shade, 255 / 256, 0.5 / 256)
    light = graph.math("POWER", shade, 2.2)
    colour = least = None
    for layer, (palette, row) in zip(LAYERS, dyes, strict=True):
        if palette and (height := palette.size[1]):
            place = graph.add("CombineXYZ", column, 1 - (min(row, height - 1) + 0.5) / height)
            node = graph.add("TexImage", place.outputs[0], image=palette, interpolation="Closest")
            own = node.outputs["Color"]
        else:
            own = graph.vector("MULTIPLY", light, [(each / 255) ** 2.2 for each in layer.tint])
        distance = graph.vector("DISTANCE", given[1], layer.key)
        if colour:
            own = graph.add("MixRGB", graph.math("LESS_THAN", distance, least), colour, own)
            own, distance = own.outputs[0], graph.math("MINIMUM", distance, least)
        colour, least = own, distance
    graph.feed(result, colour)
    return graph.tree

"""Builds node trees from formulas, for Geometry Nodes and for shaders."""

from collections.abc import Sequence
from typing import Any, TypeAlias, Union

from bpy.types import Node, NodeSocket, NodeTree

Value: TypeAlias = Union["Field", float, Sequence[float]]


class Field:
    """Stands for a node's output. Arithmetic on it adds nodes."""

    def __init__(self, tree: "Tree", socket: NodeSocket) -> None:
        self.tree, self.socket = tree, socket

    def __getitem__(self, name: str | int) -> "Field":
        """Returns another output of the same node."""
        return Field(self.tree, self.socket.node.outputs[name])

    def __add__(self, other: Value) -> "Field":
        return self.tree.math("ADD", self, other)

    def __sub__(self, other: Value) -> "Field":
        return self.tree.math("SUBTRACT", self, other)

    def __rsub__(self, other: Value) -> "Field":
        return self.tree.math("SUBTRACT", other, self)

    def __mul__(self, other: Value) -> "Field":
        return self.tree.math("MULTIPLY", self, other)

    def __truediv__(self, other: Value) -> "Field":
        return self.tree.math("DIVIDE", self, other)

    def __mod__(self, other: Value) -> "Field":
        return self.tree.math("FLOORED_MODULO", self, other)

    def __lt__(self, other: Value) -> "Field":
        return self.tree.math("LESS_THAN", self, other)

    def __gt__(self, other: Value) -> "Field":
        return self.tree.math("GREATER_THAN", self, other)

    def parts(self) -> tuple["Field", "Field", "Field"]:
        """Returns a vector's X, Y and Z."""
        x = self.tree.add("ShaderNodeSeparateXYZ", self)
        return x, x[1], x[2]


def _is_vector(value: Value) -> bool:
    if isinstance(value, Field):
        return value.socket.type in ("VECTOR", "RGBA")
    return isinstance(value, Sequence)


def _first_output(node: Node) -> NodeSocket:
    return next(socket for socket in node.outputs if socket.enabled)


class Tree:
    def __init__(self, tree: NodeTree) -> None:
        self.tree = tree

    def node(self, kind: str, *inputs: Any, **properties: Any) -> Node:
        """Adds a node, and feeds its inputs in their order. None leaves one as it is."""
        count, node = len(self.tree.nodes), self.tree.nodes.new(kind)
        node.location = (200 * (count // 8), -220 * (count % 8))
        for name, value in properties.items():
            setattr(node, name, value)
        self.feed(node, *inputs)
        return node

    def feed(self, node: Node, *inputs: Any) -> None:
        sockets = [socket for socket in node.inputs if socket.enabled]
        for socket, source in zip(sockets, inputs, strict=False):
            if isinstance(source, Field):
                self.tree.links.new(source.socket, socket)
            elif source is not None:
                is_spread = socket.type == "VECTOR" and not _is_vector(source)
                socket.default_value = (source,) * 3 if is_spread else source

    def add(self, kind: str, *inputs: Any, **properties: Any) -> Field:
        """Does the same, and returns the node's first output."""
        return Field(self, _first_output(self.node(kind, *inputs, **properties)))

    def math(self, operation: str, *inputs: Value) -> Field:
        kind = "ShaderNodeVectorMath" if any(map(_is_vector, inputs)) else "ShaderNodeMath"
        return self.add(kind, *inputs, operation=operation)

    def mix(self, factor: Value, start: Value, end: Value) -> Field:
        """Blends straight, and goes no further than either end."""
        kind = "VECTOR" if _is_vector(start) or _is_vector(end) else "FLOAT"
        return self.add("ShaderNodeMix", factor, start, end, data_type=kind)

    def vector(self, x: Value, y: Value, z: Value) -> Field:
        return self.add("ShaderNodeCombineXYZ", x, y, z)

    @property
    def inputs(self) -> Field:
        return self.add("NodeGroupInput")

    def attribute(self, name: str, kind: str = "FLOAT") -> Field:
        return self.add("GeometryNodeInputNamedAttribute", name, data_type=kind)

    def store(
        self, geometry: Field, name: str, value: Field, kind: str, domain: str = "POINT"
    ) -> Field:
        inputs = (geometry, None, name, value)
        return self.add("GeometryNodeStoreNamedAttribute", *inputs, data_type=kind, domain=domain)

    def finish(self, geometry: Field) -> None:
        self.node("NodeGroupOutput", geometry)

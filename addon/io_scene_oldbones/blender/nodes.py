"""Adds and finds nodes in the trees of materials and modifiers."""

from typing import Any

import bpy
from bpy.types import Material, Modifier, Node, NodeTree

# A node group that does what a game's shader does says which part by this property.
ROLE = "oldbones_role"
NORMALS, LAYERED = "normals", "layered"


def role_of(node: Node) -> str:
    return str(node.node_tree.get(ROLE, "")) if node.type == "GROUP" and node.node_tree else ""


def add_node(tree: NodeTree, kind: str, column: int, row: int) -> Any:
    node = tree.nodes.new(kind)
    node.location = (-300 * column, 300 - 300 * row)
    return node


def upstream(node: Node, seen: dict[Node, None]) -> dict[Node, None]:
    """Adds the node and all that feed it to `seen`, in the order of their sockets."""
    if node not in seen:
        seen[node] = None
        for link in (link for socket in node.inputs if socket.is_linked for link in socket.links):
            upstream(link.from_node, seen)
    return seen


def drawing_nodes(material: Material) -> list[Node]:
    """Returns the nodes that feed the output, the base colour's first."""
    output = material.node_tree and material.node_tree.get_output_node("EEVEE")
    return list(upstream(output, {})) if output else []


def image_nodes(material: Material) -> list[Node]:
    """Returns the image nodes that feed the output, the base colour's first, or else any."""
    groups = (drawing_nodes(material), material.node_tree.nodes if material.node_tree else ())
    found = [[n for n in group if n.type == "TEX_IMAGE" and n.image] for group in groups]
    return found[0] or found[1]


def surface_of(tree: NodeTree) -> Any:
    """Returns the Principled BSDF, or None."""
    return next((node for node in tree.nodes if node.type == "BSDF_PRINCIPLED"), None)


def new_geometry_tree(name: str) -> NodeTree:
    tree = bpy.data.node_groups.new(name, "GeometryNodeTree")
    for direction in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=direction, socket_type="NodeSocketGeometry")
    return tree


def _input_of(modifier: Modifier, name: str) -> tuple[Any, str]:
    """Returns what holds a modifier's inputs, and that input's key. Blender 5.2 has moved them."""
    key = modifier.node_group.interface.items_tree[name].identifier
    return getattr(getattr(modifier, "properties", None), "inputs", None), key


def modifier_input(modifier: Modifier, name: str) -> Any:
    inputs, key = _input_of(modifier, name)
    return getattr(inputs, key).value if inputs else modifier.get(key)


def set_modifier_input(modifier: Modifier, name: str, value: Any) -> None:
    inputs, key = _input_of(modifier, name)
    if inputs:
        getattr(inputs, key).value = value
    else:
        modifier[key] = value
    modifier.id_data.update_tag()

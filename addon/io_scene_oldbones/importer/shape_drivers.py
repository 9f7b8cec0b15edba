"""Drives a rig's vertex frames from a pose bone, since an Action serves only one data-block."""

from typing import Any

from bpy.types import NodeTree, Object, ShapeKey

from oldbones import _parts

from ..blender import data_paths, drivers
from ..blender.nodes import new_geometry_tree
from ..scene import stored
from .context import ImportContext


def _named_vectors(tree: NodeTree, name: str) -> Any:
    node = tree.nodes.new("GeometryNodeInputNamedAttribute")
    node.data_type = "FLOAT_VECTOR"
    node.inputs["Name"].default_value = name
    return node.outputs[0]


def _vector_math(tree: NodeTree, operation: str, *inputs: Any) -> Any:
    node = tree.nodes.new("ShaderNodeVectorMath")
    node.operation = operation
    for source, socket in zip(inputs, node.inputs, strict=False):
        tree.links.new(source, socket)
    return node.outputs[0]


def _blend_uvs(importing: ImportContext, rig: Object, item: Object, paths: dict[int, str]) -> None:
    """Adds a modifier that mixes each frame's UVs in by its weight. Shape keys hold no UVs."""
    tree = new_geometry_tree(f"{item.name} UV frames")
    name = item.data.uv_layers[0].name
    uvs = rest = _named_vectors(tree, name)
    for origin, path in paths.items():
        weight = tree.nodes.new("ShaderNodeValue").outputs[0]
        drivers.drive(weight.driver_add("default_value"), "weight", rig, weight=path)
        offsets = _vector_math(
            tree, "SUBTRACT", _named_vectors(tree, f"{stored.FRAME_UVS}{origin}"), rest
        )
        uvs = _vector_math(tree, "MULTIPLY_ADD", offsets, weight, uvs)
    store = tree.nodes.new("GeometryNodeStoreNamedAttribute")
    store.data_type, store.domain = "FLOAT2", "CORNER"
    store.inputs["Name"].default_value = name
    tree.links.new(uvs, store.inputs["Value"])
    tree.links.new(tree.nodes.new("NodeGroupInput").outputs[0], store.inputs["Geometry"])
    tree.links.new(store.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    item.modifiers.new(f"{stored.DISPLAY_PREFIX}UV frames", "NODES").node_group = tree


def drive_shape(rig: Object, bone: str, name: str, block: ShapeKey) -> str:
    """Has a new property of the bone drive the shape key, and returns its path."""
    rig.pose.bones[bone][name] = 0.0
    path = data_paths.property_path(bone, name)
    drivers.drive(block.driver_add("value"), "weight", rig, weight=path)
    return path


def drive_from(
    importing: ImportContext, rig: Object, bone: str, item: Object, mesh: _parts.Mesh
) -> None:
    with_uvs = {}
    for block, frame in zip(item.data.shape_keys.key_blocks[1:], mesh.frames, strict=True):
        name = f"{stored.SHAPE_PREFIX}{mesh.origin}.{frame.origin} {block.name[:10]}"
        path = drive_shape(rig, bone, name, block)
        if len(frame.uvs):
            with_uvs[frame.origin] = path
    if with_uvs and item.data.uv_layers:
        _blend_uvs(importing, rig, item, with_uvs)

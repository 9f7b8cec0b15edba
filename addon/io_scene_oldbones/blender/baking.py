"""Has Cycles bake the colours of materials into an image, on copies in a scene of their own."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, Literal

import bpy
import numpy as np
from bpy.types import ID, Image, Material, Mesh, Node, NodeTree, Object
from mathutils.bvhtree import BVHTree

from oldbones import Error, _parts

from . import bulk, compat, image_data

_UV_MAP = "oldbones bake"
_COLOURS = ("Base Color", "Color")
# These pass shaders on, and make none.
_PASSING = ("MIX_SHADER", "ADD_SHADER", "REROUTE", "GROUP", "GROUP_INPUT")
# This many triangles are looked at to find UVs that overlap.
_PROBES = 256

#: BASE is the colour without any glow, and NUMBER a glow that is not turned into sRGB.
Shown = Literal["COLOUR", "BASE", "GLOW", "NUMBER", "NORMAL", "ALPHA"]


class _Copies:
    """Makes temporary data-blocks, and removes them all."""

    def __init__(self) -> None:
        self.blocks: list[ID] = []

    def keep(self, block: ID) -> Any:
        self.blocks.append(block)
        return block

    def remove(self) -> None:
        bpy.data.batch_remove(self.blocks)


def _feed(tree: NodeTree, target: Any, source: Any) -> None:
    """Gives an input whatever another input has."""
    if source.is_linked:
        tree.links.new(source.links[0].from_socket, target)
    elif hasattr(target.default_value, "__len__"):
        target.default_value[:3] = np.resize(source.default_value, 3).tolist()
    else:
        target.default_value = source.default_value


def _vector_math(tree: NodeTree, operation: str) -> Node:
    node = tree.nodes.new("ShaderNodeVectorMath")
    node.operation = operation
    return node


def _emit_colour(tree: NodeTree, shader: Node, colour: Any, target: Any, shown: Shown) -> None:
    """Feeds `target` with the shader's glow, or for COLOUR its colour where that is brighter."""
    inputs = shader.inputs
    glow = colour if shader.type == "EMISSION" else inputs.get("Emission Color")
    if not glow or (shown == "BASE" and glow != colour):
        target.default_value = (0, 0, 0, 1)
        if shown in ("COLOUR", "BASE"):
            _feed(tree, target, colour)
        return
    scaled, brighter = _vector_math(tree, "SCALE"), _vector_math(tree, "MAXIMUM")
    _feed(tree, scaled.inputs[0], glow)
    _feed(tree, scaled.inputs["Scale"], inputs.get("Emission Strength") or inputs["Strength"])
    tree.links.new(scaled.outputs[0], brighter.inputs[0])
    if glow != colour and shown == "COLOUR":
        _feed(tree, brighter.inputs[1], colour)
    tree.links.new(brighter.outputs[0], target)


def _make_glow(tree: NodeTree, copies: _Copies, shown: Shown) -> bool:
    """Turns each shader into an emission of its colour, or of white, times its alpha.

    Light then plays no part, and mixed shaders mix their colours. Returns whether any is clear.
    """
    is_clear = False
    for node in list(tree.nodes):
        if node.type == "GROUP" and node.node_tree:
            node.node_tree = copies.keep(node.node_tree.copy())
            is_clear |= _make_glow(node.node_tree, copies, shown)
        if node.type == "TEX_IMAGE" and node.image and compat.is_lost_to_cycles(node.image):
            raise Error(f'the image "{node.image.name}" must be baked, so save or pack it first')
        if node.type in _PASSING or not node.outputs or node.outputs[0].type != "SHADER":
            continue
        colour = next(filter(None, map(node.inputs.get, _COLOURS)), None)
        glow, alpha = tree.nodes.new("ShaderNodeEmission"), node.inputs.get("Alpha")
        if node.type == "BSDF_TRANSPARENT" or not colour:
            glow.inputs["Strength"].default_value, is_clear = 0, True
        elif shown != "ALPHA":
            _emit_colour(tree, node, colour, glow.inputs["Color"], shown)
        if alpha:
            _feed(tree, glow.inputs["Strength"], alpha)
            is_clear |= alpha.is_linked or alpha.default_value < 1
        for socket in [link.to_socket for link in node.outputs[0].links]:
            tree.links.new(glow.outputs[0], socket)
    return is_clear


@contextmanager
def showing(
    material: Material, shader: Node, groups: Sequence[Node], socket: Any, is_flat: bool
) -> Iterator[Material]:
    """Gives a copy of the material that emits only what an input beside its shader gets.

    The shader lies within those groups. With `is_flat` its images lie on the plain UVs, and with no
    input the shader stays as it is.
    """
    copies = _Copies()
    try:
        copy = copies.keep(material.copy())
        trees = [copy.node_tree]
        for group in groups:
            own = trees[-1].nodes[group.name]
            own.node_tree = copies.keep(own.node_tree.copy())
            trees.append(own.node_tree)
        tree = trees[-1]
        if socket:
            glow = tree.nodes.new("ShaderNodeEmission")
            inputs = tree.nodes[socket.node.name].inputs
            _feed(tree, glow.inputs["Color"], inputs[socket.name])
            for target in [link.to_socket for link in tree.nodes[shader.name].outputs[0].links]:
                tree.links.new(glow.outputs[0], target)
        for each in trees if is_flat else ():
            for link in [link for link in each.links if link.to_node.type == "TEX_IMAGE"]:
                each.links.remove(link)
        yield copy
    finally:
        copies.remove()


def _aim_at(material: Material, image: Image) -> None:
    nodes = compat.node_tree(material).nodes
    nodes.active = nodes.new("ShaderNodeTexImage")
    nodes.active.image, nodes.active.select = image, True


def _bake_once(
    item: Object, materials: Sequence[Material | None], size: Sequence[int], shown: Shown
) -> tuple[_parts.Array, bool]:
    """Returns the rows of light that the materials emit, and whether any is see-through."""
    copies, is_clear = _Copies(), False
    try:
        image = copies.keep(bpy.data.images.new("bake", *size, float_buffer=True))
        if shown == "NORMAL":
            image.colorspace_settings.is_data, image.generated_color = True, (0.5, 0.5, 1, 1)
        unwanted = copies.keep(bpy.data.images.new("unwanted", 1, 1))
        for index, material in enumerate(materials):
            copy = copies.keep(material.copy() if material else bpy.data.materials.new("unwanted"))
            tree = compat.node_tree(copy)
            for output in filter(None, [tree.get_output_node("EEVEE")]):
                output.target, output.is_active_output = "CYCLES", True
            is_clear |= bool(material) and shown != "NORMAL" and _make_glow(tree, copies, shown)
            _aim_at(copy, image if material else unwanted)
            item.data.materials[index] = copy
        kind = "NORMAL" if shown == "NORMAL" else "EMIT"
        bpy.ops.object.bake(type=kind, margin=8, margin_type="EXTEND", uv_layer=_UV_MAP)
        return image_data.floats_of(image), is_clear
    finally:
        copies.remove()


@contextmanager
def _alone(data: Mesh, like: Object | None) -> Iterator[Object]:
    """Gives an object of that mesh as the only one of a scene that is ready for baking."""
    copies, frame = _Copies(), bpy.context.scene.frame_start
    with ExitStack() as stack:
        stack.callback(copies.remove)
        scene = copies.keep(bpy.data.scenes.new("oldbones"))
        if not hasattr(scene, "cycles"):
            raise Error("its materials must be baked, so enable the Cycles add-on")
        scene.render.engine, scene.frame_current = "CYCLES", frame
        scene.cycles.samples, scene.cycles.use_denoising = 4, False
        item, layer = copies.keep(bpy.data.objects.new("bake", data)), scene.view_layers[0]
        # Clearing the shape keys would leave an animated Key behind, which no mesh owns.
        item.show_only_shape_key = True
        if like:
            item.matrix_world, item.color = like.matrix_world, like.color
        scene.collection.objects.link(item)
        item.select_set(True, view_layer=layer)
        layer.objects.active = item
        chosen = {"selected_objects": [item], "selected_editable_objects": [item]}
        stack.enter_context(
            bpy.context.temp_override(
                scene=scene, view_layer=layer, active_object=item, object=item, **chosen
            )
        )
        yield item


def _bake(
    item: Object, materials: Sequence[Material | None], size: Sequence[int], shown: Shown
) -> _parts.Array:
    while len(item.data.materials) < len(materials):
        item.data.materials.append(None)
    try:
        rgba, is_clear = _bake_once(item, materials, size, shown)
        alpha = _bake_once(item, materials, size, "ALPHA")[0][..., :1] if is_clear else None
    except RuntimeError as error:
        names = ", ".join(f'"{each.name}"' for each in materials if each)
        raise Error(f"Blender could not bake {names}: {str(error).strip()}") from None
    rgba[..., 3] = 1
    if alpha is not None:
        np.divide(rgba[..., :3], alpha.clip(0, 1), out=rgba[..., :3], where=alpha > 1e-4)
        rgba[..., 3:] = alpha
    return image_data.as_bytes(rgba, is_linear=shown not in ("NUMBER", "NORMAL"))


def bake_flat(
    material: Material, uv_map: str, size: Sequence[int], shown: Shown = "COLOUR"
) -> _parts.Array:
    """Returns the pixels that the material shows on the square of UVs from 0 to 1."""
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    data = bpy.data.meshes.new("bake")
    try:
        data.from_pydata([(x, y, 0) for x, y in corners.tolist()], [], [range(4)])
        for name in (uv_map or "UVMap", _UV_MAP):
            bulk.put(data.uv_layers.new(name=name).uv, "vector", corners, np.float32)
        with _alone(data, None) as item:
            bpy.context.scene.cycles.samples = 1  # Each texel is one of an image's.
            return _bake(item, [material], size, shown)
    finally:
        bpy.data.meshes.remove(data)


def _are_apart(data: Mesh, uvs: _parts.Array, is_baked: _parts.Array) -> bool:
    """Tells whether each of the baked faces has texels of its own."""
    triangles = bulk.get(data.loop_triangles, "loops", np.int32, 3)
    triangles = triangles[is_baked[bulk.get(data.loop_triangle_polygons, "value", np.int32)]]
    corners = uvs[triangles]
    sides = corners[:, 1:] - corners[:, :1]
    if corners.min() < -1e-4 or corners.max() > 1 + 1e-4 or abs(np.linalg.det(sides)).sum() < 0.05:
        return False
    points = np.pad(uvs, ((0, 0), (0, 1)))
    tree = BVHTree.FromPolygons(points.tolist(), triangles.tolist())
    centres = points[triangles[:: len(triangles) // _PROBES + 1]].mean(1).tolist()
    return all(len(tree.find_nearest_range(centre, 1e-6)) < 2 for centre in centres)


def _unwrap(data: Mesh, is_baked: _parts.Array) -> None:
    for elements in (data.vertices, data.edges, data.polygons):
        bulk.put(elements, "hide", np.zeros(len(elements)), np.bool_)
        bulk.put(elements, "select", np.zeros(len(elements)), np.bool_)
    bulk.put(data.polygons, "select", is_baked, np.bool_)
    bpy.context.scene.tool_settings.mesh_select_mode = (False, False, True)
    bpy.ops.object.mode_set(mode="EDIT")
    try:
        with bpy.context.temp_override(edit_object=bpy.context.object):
            bpy.ops.uv.smart_project(island_margin=0.02, correct_aspect=False)
    finally:
        bpy.ops.object.mode_set(mode="OBJECT")


def bake_mesh(
    data: Mesh,
    like: Object,
    materials: Sequence[Material | None],
    size: Sequence[int],
    shown: Shown = "COLOUR",
) -> tuple[_parts.Array, _parts.Array | None]:
    """Bakes the slots that have a material here, on a mesh that may be changed.

    Returns the pixels, and each corner's new UVs if the mesh's own could not serve.
    """
    slots = bulk.get(data.polygons, "material_index", np.int32)
    is_baked = np.array([bool(each) for each in materials]).take(slots, mode="clip")
    own = next((layer for layer in data.uv_layers if layer.active_render), None)
    uvs = bulk.get(own.uv, "vector", np.float32, 2) if own else None
    layer = data.uv_layers.new(name=_UV_MAP, do_init=False)
    if not layer:
        raise Error(f'baking "{like.name}" needs one more UV map; remove one that is not used')
    data.uv_layers.active = layer
    with _alone(data, like) as item:
        if uvs is not None and _are_apart(data, uvs, is_baked):
            bulk.put(layer.uv, "vector", uvs, np.float32)
            return _bake(item, materials, size, shown), None
        _unwrap(data, is_baked)
        unwrapped = bulk.get(data.uv_layers[_UV_MAP].uv, "vector", np.float32, 2)
        return _bake(item, materials, size, shown), unwrapped


def bake_again(
    data: Mesh,
    like: Object,
    materials: Sequence[Material | None],
    size: Sequence[int],
    shown: Shown,
) -> _parts.Array:
    """Returns something else of those slots, on the UVs that `bake_mesh` gave this mesh."""
    with _alone(data, like) as item:
        return _bake(item, materials, size, shown)

"""Makes danglymeshes and animmeshes of meshes."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Context, Object
from mathutils import Vector

from oldbones import Error

from ....blender import bulk, drivers
from ....blender.fields import Tree
from ....blender.nodes import new_geometry_tree
from ....editing import clip_list
from ....scene import models, playback, stored
from ....scene.clips import clip_fps, clip_range, scene_fps
from . import keying, node, objects
from .node import Node

_GROUP = "constraints"
_MODIFIER = f"{stored.DISPLAY_PREFIX}UV scroll"
# The game loops these clips by itself. Any other kind of model has "default".
_LOOPS = {"tile": "animloop01", "effect": "duration"}
# A clip that is made or lengthened for scrolling lasts so many seconds.
_SECONDS = 4


def _node_of(item: Object, node_type: str) -> Node:
    found = node.of_object(item)
    if not (found and item.data.vertices):
        raise Error(f'"{item.name}" has no vertices, or its bone was deleted')
    if any(each.type == "ARMATURE" and each.object for each in item.modifiers):
        raise Error(
            f'"{item.name}" is a skin, which can be no {node_type}; parent it to one bone instead'
        )
    models.require_local(item, item.data, found.block.id_data)
    return found


def make_danglymesh(item: Object, fixed: str, cursor: Vector) -> None:
    """Loosens its vertices more the further they are from the top, the bottom or the cursor."""
    own = _node_of(item, "danglymesh")
    matrix = np.array(item.matrix_world)
    points = bulk.get(item.data.vertices, "co", np.float32, 3) @ matrix[:3, :3].T + matrix[:3, 3]
    away = {
        "TOP": -points[:, 2],
        "BOTTOM": points[:, 2],
        "CURSOR": np.linalg.norm(points - cursor, axis=1),
    }[fixed]
    length = float(np.ptp(away))
    if length < 1e-6:
        raise Error(
            f'all of "{item.name}" is equally far from that end; fix it at the 3D cursor instead'
        )
    steps = np.rint(255 * (away - away.min()) / length)
    group = item.vertex_groups.get(_GROUP) or item.vertex_groups.new(name=_GROUP)
    for step in np.unique(steps).tolist():
        group.add(np.flatnonzero(steps == step).tolist(), step / 255, "REPLACE")
    if own.type != "danglymesh":
        own.settings.node_type = "danglymesh"
        own.settings.displacement = round(min(0.15 * length / models.around(item).unit, 0.5), 3)


def _show_scrolling(own: Node, item: Object) -> None:
    if _MODIFIER in item.modifiers:
        return
    tree = Tree(new_geometry_tree(f"{item.name} UV scroll"))
    name = next(layer.name for layer in item.data.uv_layers if layer.active_render)
    offsets = [tree.add("ShaderNodeValue") for _ in objects.SCROLL]
    for offset, path in zip(offsets, map(own.path, objects.SCROLL), strict=True):
        drivers.drive(offset.socket.driver_add("default_value"), "offset", own.owner, offset=path)
    uvs = tree.attribute(name, "FLOAT_VECTOR") + tree.vector(offsets[0], offsets[1], 0)
    tree.finish(tree.store(tree.inputs["Geometry"], name, uvs, "FLOAT2", "CORNER"))
    item.modifiers.new(_MODIFIER, "NODES").node_group = tree.tree


def make_animmesh(context: Context, item: Object, scroll: Sequence[float]) -> None:
    """Has its texture slide by so many of its own widths and heights over the active clip."""
    own, model = _node_of(item, "animmesh"), models.around(item)
    if any(scroll) and not item.data.uv_layers:
        raise Error(f'"{item.name}" has no UV map to scroll; unwrap it first')
    own.settings.node_type = "animmesh"
    if not any(scroll):
        return
    if not model.action:
        name = _LOOPS.get(model.home.oldbones_nwn.classification.lower(), "default")
        frames = round(_SECONDS * scene_fps(context.scene))
        clip_list.add(context, model, name, frames).oldbones.loop = True
    action = models.require_action(model)
    start, end = clip_range(action)
    if end - start <= 1:
        end = start + round(_SECONDS * clip_fps(action, context.scene))
        action.use_frame_range, action.frame_start, action.frame_end = True, start, end
        playback.fit_frame_range(context, action)
    for name, amount in zip(objects.SCROLL, scroll, strict=True):
        for curve in own.curves().get(name, ()):
            curve.keyframe_points.clear()
        keying.key(own, name, end, (amount,))
        for point in keying.key(own, name, start, (0,))[0].keyframe_points:
            point.interpolation = "LINEAR"
    _show_scrolling(own, item)

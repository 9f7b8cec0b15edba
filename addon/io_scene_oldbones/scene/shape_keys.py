"""Adds, orders and deletes the shape keys that are a model's vertex frames."""

from typing import TYPE_CHECKING

import bpy
from bpy.types import ID, Action, Context, Object, ShapeKey

from ..blender import compat, data_paths
from ..blender.overrides import temporarily
from .models import SceneModel
from .names import displayable

if TYPE_CHECKING:
    from oldbones._parts import Array


def add(item: Object, name: str, positions: "Array") -> bpy.types.ShapeKey:
    block = item.shape_key_add(name=displayable(name) or "frame", from_mix=False)
    block.value = 0
    block.points.foreach_set("co", positions.ravel())
    return block


def reorder(context: Context, item: Object, blocks: list[ShapeKey]) -> None:
    """Puts the shape keys into the order of `blocks`, which are all but the Basis."""
    keys = item.data.shape_keys.key_blocks
    first = next((i for i, block in enumerate(blocks) if keys[i + 1] != block), len(blocks))
    # Each move would have Blender evaluate the object with all its shape keys, if it were shown.
    with (
        temporarily(item, hide_viewport=True),
        context.temp_override(object=item, active_object=item),
    ):
        for name in [block.name for block in blocks[first:]]:
            item.active_shape_key_index = keys.find(name)
            bpy.ops.object.shape_key_move(type="BOTTOM")
    item.active_shape_key_index = 0


def used_by(owner: ID, action: Action) -> set[str]:
    """Returns the data paths of the shape keys that the Action raises."""
    from ..blender import fcurves

    return {c.data_path for c in compat.fcurves(action, owner) if fcurves.values(c).any()}


def drop_unused(model: SceneModel, paths: set[str]) -> None:
    """Deletes those shape keys that no clip shows, since export would write stray frames."""
    item = model.shaped
    if not (item and model.has_only_vertex_frames):
        return
    for action in model.actions:
        paths = paths - used_by(model.animated, action)
    for action in model.actions if paths else ():
        holder = compat.curve_holder(action, model.animated)
        for fcurve in (c for c in compat.fcurves(action, model.animated) if c.data_path in paths):
            holder.fcurves.remove(fcurve)
    for block in item.data.shape_keys.key_blocks[1:]:
        if data_paths.shape_path(block.name) in paths:
            item.shape_key_remove(block)


def showing(item: Object) -> ShapeKey | None:
    block = max(item.data.shape_keys.key_blocks[1:], key=lambda block: block.value, default=None)
    return block if block and block.value > 0 else None

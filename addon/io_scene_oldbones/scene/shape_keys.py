"""Adds, orders and deletes the shape keys that are a model's vertex frames."""

from itertools import islice
from typing import TYPE_CHECKING

import bpy
from bpy.types import ID, Action, Context, Object, ShapeKey

from ..blender import compat, data_paths
from ..blender.overrides import temporarily
from .models import SceneModel
from .names import displayable

if TYPE_CHECKING:
    from oldbones._parts import Array


def points(block: ShapeKey) -> "Array":
    import numpy as np

    from ..blender import bulk

    return bulk.get(block.points, "co", np.float32, 3)


def add(item: Object, name: str, positions: "Array") -> bpy.types.ShapeKey:
    block = item.shape_key_add(name=displayable(name) or "frame", from_mix=False)
    block.value = 0
    block.points.foreach_set("co", positions.ravel())
    return block


def _fewest_moves(order: list[int]) -> list[tuple[int, str]]:
    """Returns the keys to move, with their directions. `order` has their indices as they should be.

    Blender moves a key only by one place or to either end, and each move is slow.
    """
    wrong = [place for place, index in enumerate(order) if place != index]
    if not wrong:
        return []
    first, end = wrong[0], wrong[-1] + 1
    plans = [
        [(index, "BOTTOM") for index in order[first:]],
        [(index, "TOP") for index in reversed(order[:end])],
    ]
    steps = (
        (index, "UP")
        for place, index in enumerate(order[first:end], first)
        for later in order[place + 1 : end]
        if later < index
    )
    return min([*plans, list(islice(steps, len(order) + 1))], key=len)


def reorder(context: Context, item: Object, blocks: list[ShapeKey]) -> None:
    """Puts the shape keys into the order of `blocks`, which are all but the Basis."""
    keys = item.data.shape_keys.key_blocks
    names = keys.keys()[1:]
    indices = {name: index for index, name in enumerate(names)}
    moves = _fewest_moves([indices[block.name] for block in blocks])
    was_selected = item.select_get()
    # Each move would have Blender evaluate the object with all its shape keys, if it were shown.
    with (
        temporarily(item, hide_viewport=True),
        context.temp_override(object=item, active_object=item),
    ):
        for index, direction in moves:
            item.active_shape_key_index = keys.find(names[index])
            # From the first place it would go on to replace the Basis.
            if direction == "BOTTOM" or item.active_shape_key_index > 1:
                bpy.ops.object.shape_key_move(type=direction)
    item.active_shape_key_index = 0
    if was_selected:
        item.select_set(True)  # Blender deselects what is hidden.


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


def framed(context: Context, model: SceneModel) -> Object | None:
    """Returns the mesh whose vertex frames the tools edit: the active one, or one showing any."""
    found = [each for each in model.meshes if each.data.shape_keys]
    if (active := context.view_layer.objects.active) in found:
        return active
    return model.shaped or next(filter(showing, found), None)

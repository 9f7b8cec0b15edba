"""Remembers how a vertex frame was before the artist edited it, so that the edit can be told.

This is kept outside Blender's undo history. So whether an edit has been carried to other frames is
told by whether those still are as they were.
"""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import bpy
from bpy.types import Object, ShapeKey

if TYPE_CHECKING:
    from oldbones._parts import Array


class Carry(NamedTuple):
    #: This is how the edited frame was then.
    offsets: "Array"
    #: This names the frame that changed most, and has how it was before.
    witness: str
    unchanged: "Array"


@dataclass
class Edit:
    """Holds shapes as offsets from the Basis, which an edit of the Basis leaves as they are."""

    frame: str
    offsets: "Array"
    carries: list[Carry] = field(default_factory=list)


# This has each mesh's last edit, by its session id.
_edits: dict[int, Edit] = {}


def offsets_of(block: ShapeKey) -> "Array":
    """In edit mode, they are still those from before it."""
    from . import shape_keys

    return shape_keys.points(block) - shape_keys.points(block.id_data.reference_key)


def differ(first: "Array", second: "Array") -> "Array":
    """Tells which vertices are apart by more than rounding."""
    gaps = abs(first - second).max(axis=1, initial=0)
    return gaps > 1e-6 * max(1, float(abs(first).max(initial=0)))


def last_of(item: Object) -> Edit | None:
    edit = _edits.get(item.data.session_uid)
    return edit if edit and edit.frame in item.data.shape_keys.key_blocks else None


def begin(item: Object, frame: str, offsets: "Array") -> Edit:
    _edits[item.data.session_uid] = edit = Edit(frame, offsets)
    return edit


def uncarried_from(item: Object, edit: Edit) -> "Array":
    """Returns how the frame was when it was last carried, or else before the edit."""
    keys = item.data.shape_keys.key_blocks
    while edit.carries:
        _, witness, unchanged = edit.carries[-1]
        now = offsets_of(keys[witness]) if witness in keys else None
        if now is None or now.shape != unchanged.shape or differ(now, unchanged).any():
            return edit.carries[-1].offsets
        edit.carries.pop()  # It was undone.
    return edit.offsets


def is_being_edited(item: Object | None) -> bool:
    return bool(item and item.type == "MESH" and item.mode in ("EDIT", "SCULPT"))


@bpy.app.handlers.persistent
def notice(*_: Any) -> None:
    """Notes a frame as editing begins. Coming back to the same one goes on with the same edit."""
    item = bpy.context.view_layer.objects.active
    if is_being_edited(item) and item.data.shape_keys and item.active_shape_key_index:
        block, edit = item.active_shape_key, last_of(item)
        if not (edit and edit.frame == block.name and len(edit.offsets) == len(block.points)):
            begin(item, block.name, offsets_of(block))


@bpy.app.handlers.persistent
def forget_all(*_: Any) -> None:
    _edits.clear()

"""Leaves edit mode for a while, and forgets the vertex frame that it was entered on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Context

# These are the session ids of the objects that are in edit mode on one frame.
editing: set[int] = set()
_edited: set[int] = set()


@bpy.app.handlers.persistent
def return_to_basis(*_: Any) -> None:
    """Makes the Basis active after a frame was edited, or a later Tab would edit it again."""
    for item in bpy.data.objects if editing else ():
        if item.session_uid in editing and item.mode != "EDIT":
            editing.remove(item.session_uid)
            _edited.add(item.session_uid)
            item.active_shape_key_index = 0


@bpy.app.handlers.persistent
def resume(*_: Any) -> None:
    """Notices that undo or redo has gone back into edit mode on a frame."""
    for item in bpy.data.objects if _edited else ():
        if item.session_uid in _edited and item.mode == "EDIT" and item.active_shape_key_index:
            editing.add(item.session_uid)


@contextmanager
def outside_edit_mode(context: Context) -> Iterator[None]:
    """Leaves edit mode for a while. In it an object's data is out of date, and unreadable."""
    item = context.view_layer.objects.active
    if not item or item.mode != "EDIT":
        yield
        return
    before = editing.copy()
    editing.clear()
    bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    finally:
        bpy.ops.object.mode_set(mode="EDIT")
        editing.update(before)

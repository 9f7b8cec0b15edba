"""Editing one vertex frame."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import ID, Context, Object, ShapeKey

from oldbones import Error

from .. import models
from . import Reporting

# The session ids of the objects that are in edit mode on one frame.
editing: set[int] = set()


def showing_frame(item: Object) -> ShapeKey | None:
    block = max(item.data.shape_keys.key_blocks[1:], key=lambda block: block.value, default=None)
    return block if block and block.value > 0 else None


@bpy.app.handlers.persistent
def return_to_basis(*_: Any) -> None:
    """Or a later Tab would edit that frame again, whichever is showing by then."""
    for item in bpy.data.objects if editing else ():
        if item.session_uid in editing and item.mode != "EDIT":
            editing.remove(item.session_uid)
            item.active_shape_key_index = 0


@contextmanager
def outside_edit_mode(context: Context) -> Iterator[None]:
    """In edit mode an object's data is out of date, and its attributes can't be read."""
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


class OLDBONES_OT_edit_frame(Reporting):
    """Edit the frame that is showing. Plain Tab edits the Basis, which moves every frame"""

    bl_idname = "oldbones.edit_frame"
    bl_label = "Edit This Frame"
    bl_options = {"UNDO"}

    def changed(self, model: models.SceneModel) -> list[ID | None]:
        return [model.animated]

    def run(self, context: Context) -> None:
        model = models.require_active(context)
        item = model.shaped
        if context.screen and context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        block = item and showing_frame(item)
        if not (item and block):
            raise Error(f'"{model.name}" shows no vertex frame now')
        name = block.name
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        models.make_active(context, models.SceneModel(None, [item]))
        item.active_shape_key_index = item.data.shape_keys.key_blocks.find(name)
        bpy.ops.object.mode_set(mode="EDIT")
        editing.add(item.session_uid)


CLASSES = (OLDBONES_OT_edit_frame,)

"""Enters edit mode on one vertex frame."""

import bpy
from bpy.types import ID, Context

from oldbones import Error

from ...blender import edit_mode
from ...scene import models, shape_keys
from .base import Reporting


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
        block = item and shape_keys.showing(item)
        if not (item and block):
            raise Error(f'"{model.name}" shows no vertex frame now')
        name = block.name
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        models.make_active(context, models.SceneModel(None, [item]))
        item.active_shape_key_index = item.data.shape_keys.key_blocks.find(name)
        bpy.ops.object.mode_set(mode="EDIT")
        edit_mode.editing.add(item.session_uid)

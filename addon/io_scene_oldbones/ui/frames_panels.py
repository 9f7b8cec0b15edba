"""Draws the panels that change the active clip's frames and timing."""

from bpy.types import Context, Panel

from ..scene import models
from ..scene.clips import clip_fps, clip_seconds, scene_fps
from .panels import OfClip


class OLDBONES_PT_frames(OfClip, Panel):
    bl_label = "Frames"

    def draw(self, context: Context) -> None:
        column = self.layout.column(align=True)
        row = column.row(align=True)
        row.operator("oldbones.insert_frame", text="Insert", icon="ADD")
        row.operator("oldbones.delete_frame", text="Delete", icon="REMOVE")
        row = column.row(align=True)
        row.operator("oldbones.copy_frame", text="Copy")
        row.operator("oldbones.paste_frame", text="Paste").insert = False
        row.operator("oldbones.paste_frame", text="Paste After").insert = True
        column.operator("oldbones.make_in_betweens", icon="IPO_LINEAR")
        if models.require_active(context).rig:
            column.operator_menu_enum("oldbones.set_all_frames", "channel")


class OLDBONES_PT_timing(OfClip, Panel):
    bl_label = "Timing"

    def draw(self, context: Context) -> None:
        action = models.require_active(context).action
        if not action:
            return
        seconds = clip_seconds(action, context.scene)
        fps, played = clip_fps(action, context.scene), scene_fps(context.scene)
        column = self.layout.column(align=True)
        column.label(text=f"{seconds * fps:.5g} frames, {seconds:.4g} s", icon="TIME")
        if rate := action.oldbones.rate:
            column.label(text=f"{seconds * rate:.5g} frames in the file", icon="BLANK1")
        if abs(fps - played) > 1e-3:
            box = self.layout.box()
            box.label(text=f"The keys are for {fps:.5g} fps,", icon="ERROR")
            box.label(text=f"the scene plays {played:.5g}", icon="BLANK1")
            box.operator("oldbones.match_scene_rate")
        self.layout.operator_menu_enum("oldbones.resample_clip", "operation", text="Change Timing")

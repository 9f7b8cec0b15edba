"""The sidebar's panels that serve every game."""

from typing import Any

from bpy.types import Context, NlaTrack, Panel, UILayout, UIList

from . import models
from .operators import frames


class Sidebar:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "oldbones"


class OLDBONES_UL_clips(UIList):
    def draw_item(
        self,
        context: Context,
        layout: UILayout,
        _data: Any,
        track: NlaTrack,
        _icon: int,
        _active: Any,
        _name: str,
    ) -> None:
        action = track.strips[0].action if track.strips else None
        if not action:
            layout.label(text=track.name)
            return
        split = layout.split(factor=0.6)
        split.prop(
            action,
            "name",
            text="",
            emboss=False,
            icon="FILE_REFRESH" if action.oldbones.loop else "FORWARD",
        )
        length = split.row(align=True)
        length.alignment = "RIGHT"
        if action.oldbones.inherited:
            length.label(icon="LINKED")
        length.label(text=f"{models.clip_seconds(action, context.scene):.2f} s")


class OLDBONES_PT_clips(Sidebar, Panel):
    bl_label = "Clips"

    def draw(self, context: Context) -> None:
        layout = self.layout
        model = models.find_active(context)
        if not (model and model.collection):
            layout.operator("import_scene.oldbones", text="Import a Model", icon="IMPORT")
            return
        layout.label(text=model.name, icon="OUTLINER_COLLECTION")
        data = model.animated and model.animated.animation_data
        if data:
            layout.template_list(
                "OLDBONES_UL_clips",
                "",
                data,
                "nla_tracks",
                model.collection.oldbones,
                "clip_index",
                rows=8,
            )
        if model.action and model.action.oldbones.inherited:
            layout.label(text=f"Inherited from {model.action.oldbones.inherited}", icon="LINKED")
        if model.shaped:
            block = frames.showing_frame(model.shaped)
            layout.operator("oldbones.edit_frame", icon="EDITMODE_HLT")
            layout.label(text=f"Showing: {block.name if block else 'Basis'}", icon="SHAPEKEY_DATA")


class OLDBONES_PT_timing(Sidebar, Panel):
    bl_label = "Timing"

    @classmethod
    def poll(cls, context: Context) -> bool:
        model = models.find_active(context)
        return bool(model and model.action)

    def draw(self, context: Context) -> None:
        action = models.require_active(context).action
        if not action:
            return
        seconds = models.clip_seconds(action, context.scene)
        fps, scene_fps = models.clip_fps(action, context.scene), models.scene_fps(context.scene)
        column = self.layout.column(align=True)
        column.label(text=f"{seconds * fps:.5g} frames, {seconds:.4g} s", icon="TIME")
        if rate := action.oldbones.rate:
            column.label(text=f"{seconds * rate:.5g} frames in the file", icon="BLANK1")
        if abs(fps - scene_fps) > 1e-3:
            box = self.layout.box()
            box.label(text=f"Keys are laid at {fps:.5g} fps,", icon="ERROR")
            box.label(text=f"the scene plays {scene_fps:.5g}", icon="BLANK1")
            box.operator("oldbones.match_scene_rate")
        self.layout.operator_menu_enum("oldbones.resample_clip", "operation", text="Change Timing")


CLASSES = (OLDBONES_UL_clips, OLDBONES_PT_clips, OLDBONES_PT_timing)

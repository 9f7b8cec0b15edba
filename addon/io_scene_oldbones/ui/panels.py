"""Draws the sidebar's panels that serve every game."""

import textwrap
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from bpy.types import Action, Context, NlaTrack, Panel, UI_UL_list, UILayout, UIList

from ..scene import models, shape_keys
from ..scene.clips import clip_fps, clip_seconds, scene_fps


class Sidebar:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "oldbones"


class OfModel(Sidebar):
    """Shows a panel while the active model is one that it `suits`."""

    suits: Callable[[models.SceneModel], object] = bool

    @classmethod
    def poll(cls, context: Context) -> bool:
        model = models.find_active(context)
        return bool(model and cls.suits(model))


class OfClip(OfModel):
    suits = attrgetter("action")


class Rows:
    """Gives a list's `draw_row` the few of Blender's many arguments that it needs."""

    def draw_item(
        self: Any, context: Context, layout: UILayout, _: Any, row: Any, _i: int, _a: Any, _p: str
    ) -> None:
        self.draw_row(context, layout, row)


def draw_text(layout: UILayout, context: Context, text: str) -> None:
    """Draws text over as many labels as it needs, since a label is one line."""
    letters = context.region.width / (6.2 * context.preferences.system.ui_scale) - 10
    column = layout.column(align=True)
    column.scale_y = 0.8
    for line in textwrap.wrap(text, max(int(letters), 12)):
        column.label(text=line, translate=False)


def _action_on(track: NlaTrack) -> Action | None:
    return track.strips[0].action if track.strips else None


class OLDBONES_UL_clips(Rows, UIList):
    def draw_row(self, context: Context, layout: UILayout, track: NlaTrack) -> None:
        action = _action_on(track)
        if not action:
            layout.label(text=track.name)
            return
        split = layout.split(factor=0.58)
        row = split.row(align=True)
        icon = "FILE_REFRESH" if action.oldbones.loop else "FORWARD"
        row.prop(action.oldbones, "loop", text="", emboss=False, icon=icon)
        row.prop(action, "name", text="", emboss=False)
        length = split.row(align=True)
        length.alignment = "RIGHT"
        if action.oldbones.inherited:
            length.label(icon="LINKED")
        seconds = clip_seconds(action, context.scene)
        frames = seconds * (action.oldbones.rate or clip_fps(action, context.scene))
        length.label(text=f"{frames:.0f} f, {seconds:.2f} s")

    def filter_items(self, _: Context, data: Any, name: str) -> tuple[list[int], list[int]]:
        """Filters by the Actions' names, since a track keeps its own when its Action is renamed."""
        if not (self.filter_name or self.use_filter_sort_alpha):
            return [], []
        named = [_action_on(track) or track for track in getattr(data, name)]
        flags = UI_UL_list.filter_items_by_name(self.filter_name, self.bitflag_filter_item, named)
        return flags, UI_UL_list.sort_items_by_name(named) if self.use_filter_sort_alpha else []


class OLDBONES_PT_clips(OfModel, Panel):
    bl_label = "Clips"
    suits = attrgetter("animated")

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        data = model.animated and model.animated.animation_data
        if data:
            state = context.window_manager.oldbones
            layout.template_list(
                "OLDBONES_UL_clips", "", data, "nla_tracks", state, "clip_index", rows=6
            )
            if not data.nla_tracks:
                draw_text(layout, context, "Your Actions are listed here once you stash them.")
        if model.animated:
            row = layout.row(align=True)
            row.operator("oldbones.add_clip", text="Add", icon="ADD")
            row.operator("oldbones.duplicate_clip", text="", icon="DUPLICATE")
            row.operator("oldbones.move_clip", text="", icon="TRIA_UP").by = -1
            row.operator("oldbones.move_clip", text="", icon="TRIA_DOWN").by = 1
            row.operator("oldbones.delete_clip", text="", icon="TRASH")
        if model.action and model.action.oldbones.inherited:
            layout.label(text=f"Inherited from {model.action.oldbones.inherited}", icon="LINKED")
        if model.shaped:
            block = shape_keys.showing(model.shaped)
            layout.operator("oldbones.edit_frame", icon="EDITMODE_HLT")
            layout.label(text=f"Showing: {block.name if block else 'Basis'}", icon="SHAPEKEY_DATA")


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


class OLDBONES_UL_findings(Rows, UIList):
    def draw_row(self, _: Context, layout: UILayout, finding: Any) -> None:
        icon = "CANCEL" if finding.is_error else "ERROR"
        layout.label(text=f"{finding.name}: {finding.code}", icon=icon, translate=False)
        if finding.repair:
            layout.label(icon="TOOL_SETTINGS")


class OLDBONES_PT_checks(Sidebar, Panel):
    bl_label = "Checks"
    bl_order = 10

    def draw(self, context: Context) -> None:
        layout, state = self.layout, context.window_manager.oldbones
        model = models.find_active(context)
        row = layout.row(align=True)
        if model and model.record:
            row.operator("oldbones.check", icon="CHECKMARK")
        row.operator_menu_enum("oldbones.check", "format", text="Check For")
        if state.checked:
            layout.label(text=f"{state.checked}: {len(state.findings) or 'nothing'} found")
        if state.findings:
            layout.template_list(
                "OLDBONES_UL_findings", "", state, "findings", state, "finding_index", rows=3
            )
            chosen = min(max(state.finding_index, 0), len(state.findings) - 1)
            draw_text(layout, context, state.findings[chosen].message)
            row = layout.row(align=True)
            if state.findings[chosen].repair:
                row.operator("oldbones.repair", icon="TOOL_SETTINGS").finding = chosen
            if any(each.repair for each in state.findings):
                row.operator("oldbones.repair", text="Repair All")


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

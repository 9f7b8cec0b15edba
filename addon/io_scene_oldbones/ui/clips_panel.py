"""Draws the list of a model's clips."""

from operator import attrgetter
from typing import Any

from bpy.types import Action, Context, NlaTrack, Panel, UI_UL_list, UILayout, UIList

from ..scene import models, shape_keys
from ..scene.clips import clip_fps, clip_seconds
from .panels import OfModel, Rows, draw_text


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

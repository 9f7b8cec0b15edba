"""Draws a Tomb Raider clip's links, below the list of clips.

The panel has the same rows for every clip, so nothing moves as links are followed or played.
"""

import re
from typing import Any

from bpy.types import Action, Context, Panel, UILayout, UIList

from ...scene import models
from ...ui.panels import OfModel
from . import following, names
from .fields import active_clip, chosen_row, draw_table, labelled


def _draw_follow(layout: UILayout, link: Any, change: int, emboss: bool = True) -> None:
    button = layout.row(align=True)
    button.enabled = bool(link.next_clip)
    button.operator("oldbones.follow_link", text="", icon="FORWARD", emboss=emboss).change = change


def _misses(link: Any) -> bool:
    """Tells whether it leads to a frame that its clip does not have."""
    target = link.next_clip
    return bool(target) and not 0 <= link.next_frame <= target.oldbones_tomb.last_frame


def choose_row(action: Action, message: str) -> None:
    """Goes by how csrc/formats/tomb/checks.c names a state change or a command."""
    clip = action.oldbones_tomb
    for index, row in enumerate(clip.dispatches):
        if re.search(rf" to {row.goal} at frames {row.low} to {max(row.low, row.high)}\b", message):
            clip.dispatches_index = index
            if _misses(row) or not row.next_clip:
                return
    for index, row in enumerate(clip.commands):
        if re.search(rf"\b{row.title} (is at frame {row.frame} )?of ", message):
            clip.commands_index = index


def _draw_link(layout: UILayout, text: str, link: Any, change: int) -> None:
    row = labelled(layout, text)
    row.prop(link, "next_name", text="", placeholder="Not set")
    _draw_follow(row, link, change)
    row = labelled(layout, "")
    row.alert = _misses(link)
    row.prop(link, "next_frame", text="At Frame")


class OLDBONES_UL_dispatches(UIList):
    def draw_item(
        self, _: Context, layout: UILayout, _d: Any, row: Any, _i: int, _a: Any, _p: str, index: int
    ) -> None:
        split = layout.split(factor=0.62, align=True)
        split.alert = _misses(row)
        split.label(text=row.goal_name, translate=False)
        end = split.row(align=True)
        end.alignment = "RIGHT"
        end.label(text=f"{row.low}-{row.high}")
        _draw_follow(end, row, index, emboss=False)

    def filter_items(self, _: Context, clip: Any, name: str) -> tuple[list[int], list[int]]:
        wanted = self.filter_name.lower()
        rows = getattr(clip, name) if wanted else ()
        found = (wanted in f"{row.goal_name} {row.next_name}".lower() for row in rows)
        return [self.bitflag_filter_item * is_found for is_found in found], []


class OLDBONES_PT_tomb_links(OfModel, Panel):
    bl_label = "Links"
    bl_parent_id = "OLDBONES_PT_clips"
    suits = staticmethod(lambda model: model.game == "tomb" and model.action)

    def draw(self, context: Context) -> None:
        layout, clip = self.layout, active_clip(context)
        column = layout.column(align=True)
        model, top = models.require_active(context), column.row()
        top.label(text=names.clip_title(model, clip.id_data), translate=False)
        back = top.row()
        back.enabled, back.ui_units_x = bool(following.last_place(model)), 3
        back.operator("oldbones.go_back", icon="BACK")
        column.separator(factor=0.5)
        labelled(column, "State").prop(clip, "state_name", text="")
        _draw_link(column, "Next", clip, -1)
        column.label(text="State Changes")
        draw_table(column, clip, "dispatches", rows=5)
        column = layout.column(align=True)
        if not (row := chosen_row(clip, "dispatches")):
            for text in ("Add one with +, so that the game", "can leave this clip early.", "", ""):
                column.label(text=text)
            column.active = False
            return
        labelled(column, "Goal").prop(row, "goal_name", text="")
        window = labelled(column, "In")
        window.prop(row, "low", text="From")
        window.prop(row, "high", text="To")
        _draw_link(column, "Play", row, clip.dispatches_index)

"""Draws the list of a model's clips."""

from fnmatch import fnmatchcase
from operator import attrgetter
from typing import Any

from bpy.types import Action, Context, NlaTrack, Panel, UILayout, UIList

from ..scene import models
from ..scene.clip_rows import ClipRows, seconds_text, show_as
from .panels import OfModel, Rows, draw_text, shortened

# Blender filters a list just before it draws its rows, so this holds what those share.
_drawn: list[ClipRows] = []
# These are in Blender's units: a digit, all else beside a row's name, and all beside a label.
_FIGURE_WIDTH, _MARGINS, _PANEL_MARGINS = 0.36, 6.3, 2.4


def _action_on(track: NlaTrack) -> Action | None:
    return track.strips[0].action if track.strips else None


def _is_found(rows: ClipRows, track: NlaTrack, search: str) -> bool:
    """Tells whether each word is in the clip's name or label, or is its number."""
    action = _action_on(track)
    text = (f"{action.name} {rows.label(action)}" if action else track.name).lower()
    return all(
        fnmatchcase(text, f"*{word}*") or (action and rows.matches(action, word))
        for word in search.lower().split()
    )


def _title(rows: ClipRows, track: NlaTrack) -> str:
    action = _action_on(track)
    return str(rows.stand_in(action) or action.name if action else track.name).lower()


class OLDBONES_UL_clips(Rows, UIList):
    def draw_row(self, context: Context, layout: UILayout, track: NlaTrack) -> None:
        action, rows = _action_on(track), _drawn[0]
        if not action:
            layout.label(text=track.name, translate=False)
            return
        own, row = action.oldbones, layout.row(align=True)
        icon = "CHECKBOX_HLT" if own.export else "CHECKBOX_DEHLT"
        row.prop(own, "export", text="", emboss=False, icon=icon)
        name = row.row(align=True)
        name.active = own.export
        figure, label = rows.figure(action), rows.stand_in(action)
        width = _FIGURE_WIDTH * (len(figure) + 1)
        text = shortened(context, label or action.name, _MARGINS + width + bool(own.inherited))
        # The active row has its whole name, since a double-click edits what is shown.
        is_name = not label and (
            text == action.name or track.id_data.animation_data.action == action
        )
        show_as(action, text)
        shown = (action, "name") if is_name else (own, "label")
        name.prop(*shown, text="", emboss=False, icon="LINKED" if own.inherited else "NONE")
        if figure:
            cell = name.row(align=True)
            cell.alignment, cell.ui_units_x = "RIGHT", width
            cell.label(text=figure, translate=False)
        row.prop(own, "loop", text="", emboss=False, icon="FILE_REFRESH" if own.loop else "FORWARD")

    def filter_items(self, context: Context, data: Any, name: str) -> tuple[list[int], list[int]]:
        """Goes by the Actions, since a track keeps its own name when its Action is renamed."""
        rows = ClipRows(models.require_active(context), context.scene)
        _drawn[:] = [rows]
        tracks, flags, order = getattr(data, name), [], []
        if self.filter_name:
            flags = [
                self.bitflag_filter_item * _is_found(rows, t, self.filter_name) for t in tracks
            ]
        if self.use_filter_sort_alpha:
            titles = [_title(rows, track) for track in tracks]
            ranked = sorted(range(len(titles)), key=titles.__getitem__)
            order = sorted(range(len(ranked)), key=ranked.__getitem__)
        return flags, order


def _describe(rows: ClipRows, action: Action) -> str:
    """Says in one line what the active clip's row has no room for."""
    if action.oldbones.inherited:
        return f"Inherited from {action.oldbones.inherited}"
    if not action.oldbones.export:
        return "Unticked, so it is not exported"
    length, number = seconds_text(rows.seconds(action)), rows.number(action)
    if rows.counts_frames:
        word = "Frames" if "-" in number else "Frame"
        return f"{word} {number} of the file, {length}" if number else "Its kind has no such clip"
    if label := rows.label(action):
        return f"{action.name}: {label}"
    return f"Animation {number}, {length}" if number else f"{action.name}, {length}"


class OLDBONES_PT_clips(OfModel, Panel):
    bl_label = "Clips"
    suits = attrgetter("animated")

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        data = model.animated and model.animated.animation_data
        row = layout.row(align=True)
        row.operator("oldbones.add_clip", text="Add", icon="ADD")
        tools = row.row(align=True)
        tools.enabled = bool(model.action)
        if model.game:
            tools.operator("oldbones.use_clip_as", text="Use As")
        tools.operator("oldbones.duplicate_clip", text="", icon="DUPLICATE")
        tools.operator("oldbones.move_clip", text="", icon="TRIA_UP").by = -1
        tools.operator("oldbones.move_clip", text="", icon="TRIA_DOWN").by = 1
        tools.operator("oldbones.delete_clip", text="", icon="TRASH")
        if not (data and data.nla_tracks):
            draw_text(layout, context, "Your Actions are listed here once you stash them.")
            return
        state = context.window_manager.oldbones
        layout.template_list(
            "OLDBONES_UL_clips", "", data, "nla_tracks", state, "clip_index", rows=6
        )
        rows = _drawn.pop() if _drawn else ClipRows(model, context.scene)
        text = _describe(rows, model.action) if model.action else "Click a clip to play it"
        layout.label(text=shortened(context, text, _PANEL_MARGINS), translate=False)

"""Draws the sidebar's panels for a Tomb Raider clip, with the buttons of their tables."""

from typing import Any

from bpy.props import EnumProperty
from bpy.types import Context, Panel, UILayout, UIList

from oldbones import Error

from ...scene import models
from ...ui.operators.base import Editing
from ...ui.panels import OfClip, OfModel, Rows
from . import boxes, commands, frame_rate, state_machine
from .fields import (
    active_clip,
    chosen_row,
    draw_box,
    draw_fields,
    draw_offset,
    draw_table,
    labelled,
)

_OPERANDS = {
    commands.SET_POSITION: ("right", "down", "forward"),
    commands.JUMP: ("fall_speed", "forward_speed"),
    commands.SOUND: ("frame", "sound", "surroundings"),
    commands.EFFECT: ("frame", "effect", "foot"),
    commands.NO_BLEND: ("frame",),
}
_TABLES = [
    ("DISPATCHES", "State Changes", "The ways out of the clip before its end"),
    ("COMMANDS", "Commands", "What the game does as it plays the clip"),
    ("BOXES", "Boxes", "The changes to its collision boxes"),
]
_WHERE = {"FIRST": ", land", "SECOND": ", water", "QUICKSAND": ", sand", "UNDER_WATER": ", under"}
_FEET = {"FIRST": ", left", "SECOND": ", right"}
_NAMED = {
    commands.SOUND: ("sound", "SOUND", _WHERE),
    commands.EFFECT: ("effect", "SHADERFX", _FEET),
}
_SIDES = {"GROW": "margins", "SET": "corners"}


class OLDBONES_OT_add_row(Editing):
    """Add a state change or a row of boxes for the whole clip, or a command at the current frame"""

    bl_idname = "oldbones.add_row"
    bl_label = "Add"

    table: EnumProperty(name="Table", description="Which of the clip's tables", items=_TABLES)

    def run(self, context: Context) -> None:
        clip, name = active_clip(context), self.table.lower()
        action, row = clip.id_data, getattr(clip, name).add()
        along = context.scene.frame_current - action.frame_range[0]
        frame = max(0, round(along / commands.frames_a_tick(action)))
        if self.table == "COMMANDS":
            row.frame = frame
        elif self.table == "BOXES":
            model = models.require_active(context)
            row.low = row.high = frame
            row.corners = boxes.key_box(context, model) if model.rig else row.corners
        else:
            row.high, row.next_clip = clip.last_frame + 1, action
        setattr(clip, f"{name}_index", len(getattr(clip, name)) - 1)


class OLDBONES_OT_remove_row(Editing):
    """Remove the chosen row"""

    bl_idname = "oldbones.remove_row"
    bl_label = "Remove"

    table: EnumProperty(name="Table", description="Which of the clip's tables", items=_TABLES)

    def run(self, context: Context) -> None:
        clip, name = active_clip(context), self.table.lower()
        rows, index = getattr(clip, name), getattr(clip, f"{name}_index")
        if not 0 <= index < len(rows):
            raise Error("choose a row first")
        if self.table == "COMMANDS":
            rows[index].remove_marker()
        rows.remove(index)
        setattr(clip, f"{name}_index", max(0, min(index, len(rows) - 1)))


class OLDBONES_OT_fit_frame_rate(Editing):
    """Make the Frame Rate as fine as the keys need, so that all of them reach the game"""

    bl_idname = "oldbones.fit_frame_rate"
    bl_label = "Fit Frame Rate to Keys"

    def run(self, context: Context) -> None:
        clip = active_clip(context)
        clip.frame_rate = frame_rate.needed(clip.id_data, clip.frame_rate)


class OLDBONES_UL_commands(Rows, UIList):
    def draw_row(self, _: Context, layout: UILayout, row: Any) -> None:
        split = layout.split(factor=0.17)
        split.label(text=str(row.frame) if row.is_timed else "end")
        text, icon = row.title, "DOT"
        if row.operation in _NAMED:
            field, icon, conditions = _NAMED[row.operation]
            named = getattr(row, field)
            text = (text if named.isdecimal() else named) + conditions.get(row.condition, "")
        split.label(text=text, icon=icon, translate=False)


class OLDBONES_UL_boxes(Rows, UIList):
    def draw_row(self, _: Context, layout: UILayout, row: Any) -> None:
        split = layout.split(factor=0.3)
        split.label(text="all" if row.whole else f"{row.low}-{row.high}")
        split.label(text=row.kind.title())


def _draw_blending(layout: UILayout, link: Any, *more: str) -> None:
    column = layout.column(align=True)
    for name in (*more, "blend_frames"):
        column.prop(link, name)
    if link.blend_frames:
        draw_fields(layout, link, ("blend_shape", "start_handle", "end_handle"))


class ClipPart(OfClip):
    bl_parent_id = "OLDBONES_PT_tomb"


class OLDBONES_PT_tomb_machine(OfModel, Panel):
    bl_label = "State Machine"
    bl_parent_id = "OLDBONES_PT_tomb"
    suits = staticmethod(lambda model: model.action and model.collection and model.rig)

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        settings = model.home.oldbones_tomb
        labelled(layout, "Goal").prop(settings, "goal_name", text="")
        row = layout.row(align=True)
        if models.require_rig(model).session_uid in state_machine.playing:
            row.operator("oldbones.play_machine", text="Stop", icon="PAUSE")
        else:
            row.operator("oldbones.play_machine", icon="PLAY")
        row.operator("oldbones.step_machine", icon="FRAME_NEXT")
        row.operator("oldbones.reset_machine", icon="LOOP_BACK")
        layout.prop(settings, "view_follows")
        labelled(layout, "State").label(text=active_clip(context).state_name, translate=False)


def _draw_frame_rate(layout: UILayout, clip: Any) -> None:
    rate = clip.frame_rate if clip.has_chosen_rate else 0
    needed = rate and frame_rate.needed(clip.id_data, rate)
    row = layout.row(align=True)
    row.alert = needed != rate
    row.prop(clip, "frame_rate", text="Rate Loses Keys" if row.alert else "Frame Rate")
    if row.alert:
        button = row.row(align=True)
        button.ui_units_x = 2.5
        button.operator("oldbones.fit_frame_rate", text=f"Use {needed}")


class OLDBONES_PT_tomb_clip(ClipPart, Panel):
    bl_label = "Animation"

    def draw(self, context: Context) -> None:
        clip = active_clip(context)
        column = self.layout.column(align=True)
        _draw_frame_rate(column, clip)
        for name in clip.SPEEDS:
            column.prop(clip, name)
        draw_fields(self.layout, clip, ("travel",))
        row = self.layout.row(align=True)
        row.operator("oldbones.split_clip")
        row.operator("oldbones.repair_links")


class OLDBONES_PT_tomb_commands(ClipPart, Panel):
    bl_label = "Commands"

    def draw(self, context: Context) -> None:
        layout, clip = self.layout, active_clip(context)
        buttons = layout.row(align=True)
        buttons.operator("oldbones.add_sound")
        buttons.operator("oldbones.replace_commands", text="Find, Replace")
        draw_table(layout, clip, "commands")
        if row := chosen_row(clip, "commands"):
            column = layout.column(align=True)
            for name in ("kind", *_OPERANDS.get(row.operation, ())):
                is_number = row.bl_rna.properties[name].type == "INT"
                column.prop(row, name, **({} if is_number else {"text": ""}))
            if row.operation == commands.SET_POSITION:
                draw_offset(layout, row.operands)


class OLDBONES_PT_tomb_blending(ClipPart, Panel):
    bl_label = "TombEngine's Blending"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout, clip = self.layout, active_clip(context)
        for name in ("root_moves", "root_turns"):
            row = layout.split(factor=0.5)
            row.label(text=clip.bl_rna.properties[name].name)
            row.row(align=True).prop(clip, name, text="", toggle=True)
        layout.label(text="Into the next animation:")
        _draw_blending(layout, clip)
        if change := chosen_row(clip, "dispatches"):
            layout.label(text=f"To {change.goal_name}:", translate=False)
            _draw_blending(layout, change, "next_high_frame")


class OLDBONES_PT_tomb_key_boxes(ClipPart, Panel):
    bl_label = "Collision Boxes"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout, clip = self.layout, active_clip(context)
        layout.operator("oldbones.change_boxes", icon="CUBE")
        draw_table(layout, clip, "boxes")
        if row := chosen_row(clip, "boxes"):
            frames = () if row.whole else ("low", "high")
            margin = ("margin",) if row.kind == "GROW" else ()
            draw_fields(layout, row, ("kind", "whole", *frames, *margin))
            if row.kind in _SIDES:
                draw_box(layout, row, _SIDES[row.kind])

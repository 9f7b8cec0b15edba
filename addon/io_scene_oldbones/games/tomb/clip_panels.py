"""Draws the sidebar's panels for a Tomb Raider clip, with the buttons of their tables."""

from typing import Any

from bpy.props import EnumProperty
from bpy.types import Context, Panel, UILayout, UIList

from oldbones import Error

from ...scene import models
from ...scene.clips import clip_seconds
from ...ui.operators.base import Editing
from ...ui.panels import OfClip, Rows
from . import commands, state_machine
from .fields import draw_fields, draw_offset

_OPERANDS = {
    commands.SET_POSITION: ("right", "down", "forward"),
    commands.JUMP: ("fall_speed", "forward_speed"),
    commands.SOUND: ("frame", "sound", "condition"),
    commands.EFFECT: ("frame", "number", "condition"),
    commands.NO_BLEND: ("frame",),
}
_TABLES = [("DISPATCHES", "State Changes", ""), ("COMMANDS", "Commands", "")]


def _clip(context: Context) -> Any:
    return models.require_action(models.require_active(context)).oldbones_tomb


class OLDBONES_OT_add_row(Editing):
    """Add a state change for the whole clip, or a command at the current frame"""

    bl_idname = "oldbones.add_row"
    bl_label = "Add"

    table: EnumProperty(name="Table", items=_TABLES)

    def run(self, context: Context) -> None:
        clip, name = _clip(context), self.table.lower()
        action, row = clip.id_data, getattr(clip, name).add()
        if self.table == "COMMANDS":
            along = context.scene.frame_current - action.frame_range[0]
            row.frame = max(0, round(along / commands.frames_a_tick(action)))
        else:
            ticks = round(clip_seconds(action, context.scene) * commands.TICKS)
            row.high, row.next_clip = ticks + (not action.oldbones.loop), action
        setattr(clip, f"{name}_index", len(getattr(clip, name)) - 1)


class OLDBONES_OT_remove_row(Editing):
    """Remove the chosen row"""

    bl_idname = "oldbones.remove_row"
    bl_label = "Remove"

    table: EnumProperty(name="Table", items=_TABLES)

    def run(self, context: Context) -> None:
        clip, name = _clip(context), self.table.lower()
        rows, index = getattr(clip, name), getattr(clip, f"{name}_index")
        if not 0 <= index < len(rows):
            raise Error("choose a row first")
        if self.table == "COMMANDS":
            rows[index].remove_marker()
        rows.remove(index)
        setattr(clip, f"{name}_index", max(0, min(index, len(rows) - 1)))


def _draw_table(layout: UILayout, clip: Any, name: str) -> Any:
    """Returns the chosen row, if there is one."""
    row = layout.row()
    row.template_list(f"OLDBONES_UL_{name}", "", clip, name, clip, f"{name}_index", rows=2)
    buttons = row.column(align=True)
    buttons.operator("oldbones.add_row", text="", icon="ADD").table = name.upper()
    buttons.operator("oldbones.remove_row", text="", icon="REMOVE").table = name.upper()
    rows, index = getattr(clip, name), getattr(clip, f"{name}_index")
    return rows[index] if 0 <= index < len(rows) else None


class OLDBONES_UL_dispatches(Rows, UIList):
    def draw_row(self, _: Context, layout: UILayout, row: Any) -> None:
        split = layout.split(factor=0.45)
        split.label(text=f"{row.goal} in {row.low}-{row.high}")
        split.label(text=row.next_clip.name if row.next_clip else f"number {row.next_number}")


class OLDBONES_UL_commands(Rows, UIList):
    def draw_row(self, _: Context, layout: UILayout, row: Any) -> None:
        split = layout.split(factor=0.2)
        split.label(text=str(row.frame) if row.is_timed else "end")
        split.label(text=f"sound {row.sound}" if row.operation == commands.SOUND else row.title)


class ClipPart(OfClip):
    bl_parent_id = "OLDBONES_PT_tomb"


class OLDBONES_PT_tomb_clip(ClipPart, Panel):
    bl_label = "Animation"

    def draw(self, context: Context) -> None:
        clip = _clip(context)
        first = ("state", "frame_rate", "next_clip", "next_frame")
        draw_fields(self.layout, clip, (*first, *clip.ATTRIBUTES[1:]))


class OLDBONES_PT_tomb_dispatches(ClipPart, Panel):
    bl_label = "State Changes"

    def draw(self, context: Context) -> None:
        if row := _draw_table(self.layout, _clip(context), "dispatches"):
            draw_fields(self.layout, row, ("goal", "low", "high", "next_clip", "next_frame"))


class OLDBONES_PT_tomb_commands(ClipPart, Panel):
    bl_label = "Commands"

    def draw(self, context: Context) -> None:
        if row := _draw_table(self.layout, _clip(context), "commands"):
            draw_fields(self.layout, row, ("kind", *_OPERANDS.get(row.operation, ())))
            if row.operation == commands.SET_POSITION:
                draw_offset(self.layout, row.operands)
        self.layout.operator("oldbones.add_sound", icon="SOUND")


class OLDBONES_PT_tomb_machine(ClipPart, Panel):
    bl_label = "State Machine"

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        if not (model.collection and model.rig):
            return
        clip = _clip(context)
        draw_fields(layout, model.collection.oldbones_tomb, ("goal",))
        row = layout.row(align=True)
        if model.rig.session_uid in state_machine.playing:
            row.operator("oldbones.play_machine", text="Stop", icon="PAUSE")
        else:
            row.operator("oldbones.play_machine", icon="PLAY")
        row.operator("oldbones.step_machine", icon="FRAME_NEXT")
        row.operator("oldbones.reset_machine", icon="LOOP_BACK")
        goals = ", ".join(map(str, sorted({each.goal for each in clip.dispatches})))
        layout.label(text=f"In state {clip.state}; leads to {goals or 'no other'}")

"""Draws the sidebar's panels for a Tomb Raider clip, with the buttons of their tables."""

from typing import Any

from bpy.props import EnumProperty
from bpy.types import Context, Panel, UILayout, UIList

from oldbones import Error

from ...scene import models
from ...ui.operators.base import Editing
from ...ui.panels import OfClip, Rows
from . import boxes, commands, names, state_machine
from .fields import draw_fields, draw_offset

_OPERANDS = {
    commands.SET_POSITION: ("right", "down", "forward"),
    commands.JUMP: ("fall_speed", "forward_speed"),
    commands.SOUND: ("frame", "sound", "condition"),
    commands.EFFECT: ("frame", "effect", "condition"),
    commands.NO_BLEND: ("frame",),
}
_TABLES = [
    ("DISPATCHES", "State Changes", ""),
    ("COMMANDS", "Commands", ""),
    ("BOXES", "Boxes", ""),
]
_SIDES = {"GROW": "margins", "SET": "corners"}


def _clip(context: Context) -> Any:
    return models.require_action(models.require_active(context)).oldbones_tomb


class OLDBONES_OT_add_row(Editing):
    """Add a state change or a row of boxes for the whole clip, or a command at the current frame"""

    bl_idname = "oldbones.add_row"
    bl_label = "Add"

    table: EnumProperty(name="Table", items=_TABLES)

    def run(self, context: Context) -> None:
        clip, name = _clip(context), self.table.lower()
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
        if row.operation == commands.SOUND:
            split.label(text=f"sound {row.sound}")
        else:
            split.label(
                text=f"effect {row.effect}" if row.operation == commands.EFFECT else row.title
            )


class OLDBONES_UL_boxes(Rows, UIList):
    def draw_row(self, _: Context, layout: UILayout, row: Any) -> None:
        split = layout.split(factor=0.3)
        split.label(text="all" if row.whole else f"{row.low}-{row.high}")
        split.label(text=row.kind.title())


def _draw_blending(layout: UILayout, link: Any, *more: str) -> None:
    curve = ("blend_shape", "start_handle", "end_handle") if link.blend_frames else ()
    draw_fields(layout, link, (*more, "blend_frames", *curve))


class ClipPart(OfClip):
    bl_parent_id = "OLDBONES_PT_tomb"


class OLDBONES_PT_tomb_clip(ClipPart, Panel):
    bl_label = "Animation"

    def draw(self, context: Context) -> None:
        clip = _clip(context)
        first = ("state_name", "frame_rate", "next_clip", "next_frame")
        draw_fields(self.layout, clip, (*first, *clip.SPEEDS, "travel"))
        row = self.layout.row(align=True)
        row.operator("oldbones.split_clip")
        row.operator("oldbones.repair_links")


class OLDBONES_PT_tomb_blending(ClipPart, Panel):
    bl_label = "TombEngine's Blending"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        _draw_blending(self.layout, _clip(context))
        draw_fields(self.layout, _clip(context), ("root_moves", "root_turns"))


class OLDBONES_PT_tomb_dispatches(ClipPart, Panel):
    bl_label = "State Changes"

    def draw(self, context: Context) -> None:
        if row := _draw_table(self.layout, _clip(context), "dispatches"):
            draw_fields(self.layout, row, ("goal_name", "low", "high", "next_clip", "next_frame"))
            self.layout.label(text="For TombEngine:")
            _draw_blending(self.layout, row, "next_high_frame")


class OLDBONES_PT_tomb_commands(ClipPart, Panel):
    bl_label = "Commands"

    def draw(self, context: Context) -> None:
        if row := _draw_table(self.layout, _clip(context), "commands"):
            draw_fields(self.layout, row, ("kind", *_OPERANDS.get(row.operation, ())))
            if row.operation == commands.SET_POSITION:
                draw_offset(self.layout, row.operands)
        self.layout.operator("oldbones.add_sound", icon="SOUND")
        self.layout.operator("oldbones.replace_commands", icon="VIEWZOOM")


class OLDBONES_PT_tomb_key_boxes(ClipPart, Panel):
    bl_label = "Collision Boxes"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        if row := _draw_table(self.layout, _clip(context), "boxes"):
            frames = () if row.whole else ("low", "high")
            margin = ("margin",) if row.kind == "GROW" else ()
            draw_fields(self.layout, row, ("kind", "whole", *frames, *margin))
            column = self.layout.column(align=True)
            for index, side in enumerate(("-X", "-Y", "-Z", "+X", "+Y", "+Z")):
                if row.kind in _SIDES:
                    column.prop(row, _SIDES[row.kind], index=index, text=side)
        self.layout.operator("oldbones.change_boxes", icon="CUBE")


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
        states, column = names.states(), layout.column(align=True)
        goals = sorted({each.goal for each in clip.dispatches})
        column.label(text=f"In state {names.label(clip.state, states)}", translate=False)
        column.label(text="Leads to:" if goals else "Leads to no other")
        for goal in goals:
            column.label(text=names.label(goal, states), icon="BLANK1", translate=False)

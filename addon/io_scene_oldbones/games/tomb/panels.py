"""Draws the sidebar's panels for Tomb Raider, with the buttons of their tables."""

from collections.abc import Iterable
from typing import Any

from bpy.props import EnumProperty
from bpy.types import Context, Panel, UILayout, UIList

from oldbones import Error

from ...scene import models
from ...scene.clips import clip_seconds
from ...ui.operators.base import Editing
from ...ui.panels import OfClip, OfModel, Rows
from . import commands, state_machine
from .mesh_tree import CLICK, SECTOR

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


def _draw_fields(layout: UILayout, block: Any, names: Iterable[str]) -> None:
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    for name in names:
        column.prop(block, name)


def _draw_offset(layout: UILayout, units: Iterable[float]) -> None:
    column = layout.column(align=True)
    for word, size in (("Sectors", SECTOR), ("Clicks", CLICK)):
        numbers = ", ".join(f"{round(each / size, 2) + 0:g}" for each in units)
        column.label(text=f"{word}: {numbers}")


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


class OLDBONES_PT_tomb(OfModel, Panel):
    bl_label = "Tomb Raider"
    suits = staticmethod(lambda model: model.game == "tomb")

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        if not model.collection:
            return
        is_static = model.record.get("kind", "" if model.rig else "STATIC") == "STATIC"
        own = ("visibility", "collision") if is_static else ("root_motion",)[: bool(model.rig)]
        _draw_fields(layout, model.collection.oldbones_tomb, ("slot_name", *own, "show_boxes"))
        offered = {"remove": model.is_imported, "partner": model.rig}
        _draw_fields(layout, model.collection.oldbones, filter(offered.get, offered))
        item = context.view_layer.objects.active
        if item and item.active_material:
            _draw_fields(layout, item.active_material.oldbones_tomb, ("blend_mode", "two_sided"))


class ClipPart(OfClip):
    bl_parent_id = "OLDBONES_PT_tomb"


class OLDBONES_PT_tomb_clip(ClipPart, Panel):
    bl_label = "Animation"

    def draw(self, context: Context) -> None:
        clip = _clip(context)
        first = ("state", "frame_rate", "next_clip", "next_frame")
        _draw_fields(self.layout, clip, (*first, *clip.ATTRIBUTES[1:]))


class OLDBONES_PT_tomb_dispatches(ClipPart, Panel):
    bl_label = "State Changes"

    def draw(self, context: Context) -> None:
        if row := _draw_table(self.layout, _clip(context), "dispatches"):
            _draw_fields(self.layout, row, ("goal", "low", "high", "next_clip", "next_frame"))


class OLDBONES_PT_tomb_commands(ClipPart, Panel):
    bl_label = "Commands"

    def draw(self, context: Context) -> None:
        if row := _draw_table(self.layout, _clip(context), "commands"):
            _draw_fields(self.layout, row, ("kind", *_OPERANDS.get(row.operation, ())))
            if row.operation == commands.SET_POSITION:
                _draw_offset(self.layout, row.operands)
        self.layout.operator("oldbones.add_sound", icon="SOUND")


class OLDBONES_PT_tomb_machine(ClipPart, Panel):
    bl_label = "State Machine"

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        if not (model.collection and model.rig):
            return
        clip = _clip(context)
        _draw_fields(layout, model.collection.oldbones_tomb, ("goal",))
        row = layout.row(align=True)
        if model.rig.session_uid in state_machine.playing:
            row.operator("oldbones.play_machine", text="Stop", icon="PAUSE")
        else:
            row.operator("oldbones.play_machine", icon="PLAY")
        row.operator("oldbones.step_machine", icon="FRAME_NEXT")
        row.operator("oldbones.reset_machine", icon="LOOP_BACK")
        goals = ", ".join(map(str, sorted({each.goal for each in clip.dispatches})))
        layout.label(text=f"In state {clip.state}; leads to {goals or 'no other'}")


class OLDBONES_PT_tomb_tree(OfModel, Panel):
    bl_label = "Mesh Tree"
    bl_parent_id = "OLDBONES_PT_tomb"
    bl_options = {"DEFAULT_CLOSED"}
    suits = staticmethod(lambda model: model.rig and model.rig.mode != "EDIT")

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        rig = models.require_rig(model)
        row = layout.row(align=True)
        for name in ("Add", "Move", "Remove"):
            row.operator(f"oldbones.{name.lower()}_limb", text=name)
        if bone := models.active_bone(context, rig):
            parent, head = bone.parent, rig.pose.bones[bone.name].head
            offset = bone.head_local - parent.head_local if parent else head
            origin = parent.name if parent else "the origin"
            layout.label(text=f"{bone.name}, from {origin}", icon="BONE_DATA")
            _draw_offset(layout, offset / model.unit)

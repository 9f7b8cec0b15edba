"""Lists the active clip's events, which are its Action's markers, and edits them."""

from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Action, Context, Event, Panel, TimelineMarker, UILayout, UIList

from oldbones import Error
from oldbones._nwn_clips import EVENTS

from ...blender import undo
from ...scene import models
from ...scene.clips import clip_range
from ...ui.operators.base import Editing, Reporting
from ...ui.panels import OfModel

_NAME_BYTES = 31


def _active(action: Action) -> TimelineMarker | None:
    markers = action.pose_markers
    return markers[markers.active_index] if markers.active_index < len(markers) else None


def _require_event(action: Action, index: int) -> TimelineMarker:
    """Returns the event at an index, where one below 0 stands for the active event."""
    marker = _active(action) if index < 0 else next(iter(action.pose_markers[index:]), None)
    if not marker:
        raise Error(f'"{action.name}" has no such event; it has {len(action.pose_markers)}')
    return marker


def _changed(context: Context, action: Action) -> None:
    """Makes an inherited clip the model's own, since the supermodel's has other events."""
    action.oldbones.inherited = ""
    action.update_tag()
    for area in context.screen.areas if context.screen else ():
        area.tag_redraw()


def _stop_playing(context: Context) -> None:
    if context.screen and context.screen.is_animation_playing:
        bpy.ops.screen.animation_cancel(restore_frame=False)


def _offered(_: object, __: Context, ___: str) -> list[str]:
    return [f"{name}: {effect}" for name, effect in EVENTS.items()]


def _get_name(group: Any) -> str:
    marker = _active(group.id_data)
    return str(marker.name) if marker else ""


def _set_name(group: Any, text: str) -> None:
    name = text.partition(": ")[0].strip()
    if name and (marker := _active(group.id_data)):
        marker.name = name


def _renamed(group: Any, context: Context) -> None:
    _changed(context, group.id_data)
    undo.after_search("Event")


class Events:
    """Gives a clip's settings the active event's name, since a marker's own has no search."""

    event: StringProperty(
        name="Event",
        description="What the game does at this frame. Click to choose another of its events",
        get=_get_name,
        set=_set_name,
        update=_renamed,
        search=_offered,
        options=set(),
    )


class _OfEvent:
    index: IntProperty(
        name="Index",
        description="The event's place among the clip's markers; -1 is the active event",
        default=-1,
        min=-1,
        options={"SKIP_SAVE"},
    )


class OLDBONES_OT_add_event(Editing):
    """Have the game do something at the current frame of the clip, such as play a footstep"""

    bl_idname = "oldbones.add_event"
    bl_label = "Add Event"
    bl_property = "event"

    name: StringProperty(
        name="Name", description="The event, which may be one of your own", options={"SKIP_SAVE"}
    )
    event: EnumProperty(
        description="The search's choice, in place of a name",
        items=[(name, f"{name}: {effect}", effect) for name, effect in EVENTS.items()],
        options={"HIDDEN", "SKIP_SAVE"},
    )

    def invoke(self, context: Context, _: Event) -> set[str]:
        if self.properties.name:
            return self.execute(context)
        # The event is meant for the frame that shows now, and not for where playing gets to.
        _stop_playing(context)
        context.window_manager.invoke_search_popup(self)
        return {"INTERFACE"}

    def run(self, context: Context) -> None:
        action = models.require_action(models.require_active(context))
        name = self.properties.name or self.event
        if name.split() != [name] or len(name.encode()) > _NAME_BYTES:
            raise Error(f'an event\'s name is one word of up to {_NAME_BYTES} bytes, not "{name}"')
        frame, (start, end) = context.scene.frame_current, clip_range(action)
        if not round(start) <= frame <= round(end):
            raise Error(
                f'frame {frame} is outside "{action.name}", so the game would never get there; '
                f"go to a frame from {round(start)} to {round(end)}"
            )
        markers = action.pose_markers
        markers.new(name).frame = frame
        markers.active_index = len(markers) - 1
        _changed(context, action)


class OLDBONES_OT_remove_event(Editing, _OfEvent):
    """Take the active event out of the clip"""

    bl_idname = "oldbones.remove_event"
    bl_label = "Remove Event"

    def run(self, context: Context) -> None:
        action = models.require_action(models.require_active(context))
        markers = action.pose_markers
        markers.remove(_require_event(action, self.index))
        markers.active_index = max(min(markers.active_index, len(markers) - 1), 0)
        _changed(context, action)


class OLDBONES_OT_go_to_event(Reporting, _OfEvent):
    """Stop playing, and show the frame at which this event happens"""

    bl_idname = "oldbones.go_to_event"
    bl_label = "Go to Event"
    bl_options = {"UNDO"}

    def run(self, context: Context) -> None:
        action = models.require_action(models.require_active(context))
        marker = _require_event(action, self.index)
        _stop_playing(context)
        if not action.library:
            action.pose_markers.active_index = action.pose_markers[:].index(marker)
        context.scene.frame_set(marker.frame)


class OLDBONES_UL_events(UIList):
    def draw_item(
        self,
        _: Context,
        layout: UILayout,
        action: Action,
        marker: TimelineMarker,
        _icon: int,
        _data: Any,
        _name: str,
        index: int,
    ) -> None:
        start, end = clip_range(action)
        row = layout.row(align=True)
        row.operator("oldbones.go_to_event", text="", icon="MARKER_HLT", emboss=False).index = index
        row.prop(marker, "name", text="", emboss=False)
        cell = row.row(align=True)
        cell.ui_units_x, cell.alert = 2.6, not round(start) <= marker.frame <= round(end)
        cell.prop(marker, "frame", text="")


class OLDBONES_PT_nwn_events(OfModel, Panel):
    bl_label = "Events"
    bl_parent_id = "OLDBONES_PT_clips"
    suits = staticmethod(lambda model: model.game == "nwn" and model.action)

    def draw(self, context: Context) -> None:
        layout, action = self.layout, models.require_action(models.require_active(context))
        row = layout.row(align=True)
        add = row.row(align=True)
        add.ui_units_x = 3
        add.operator("oldbones.add_event", text="Add", icon="ADD")
        row = row.row(align=True)
        row.enabled = bool(_active(action))
        row.prop(action.oldbones_nwn, "event", text="")
        row.operator("oldbones.remove_event", text="", icon="TRASH")
        markers = action.pose_markers
        layout.template_list(
            "OLDBONES_UL_events",
            "",
            action,
            "pose_markers",
            markers,
            "active_index",
            rows=3,
            maxrows=3,
        )

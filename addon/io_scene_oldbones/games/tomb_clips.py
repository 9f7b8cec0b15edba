"""A Tomb Raider animation's link, state changes and commands, on its Action.

Frames are the game's ticks from the clip's start, whatever the scene's rate.
"""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    IntProperty,
    IntVectorProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Action, PropertyGroup

from .. import models, tables

if TYPE_CHECKING:
    from oldbones._parts import Attributes, Clip, Event

TICKS = 30
SOUND, EFFECT, NO_BLEND = 5, 6, 7


def _numbers(attributes: "Attributes", name: str) -> Any:
    return attributes.get(name, (0,))


def _frames_a_tick(action: Action) -> float:
    return models.clip_fps(action, bpy.context.scene) / TICKS


def _get_rate(group: PropertyGroup) -> int:
    rate = group.id_data.oldbones.rate
    return round(TICKS / rate) if rate else 1


def _set_rate(group: PropertyGroup, ticks: int) -> None:
    group.id_data.oldbones.rate = TICKS / ticks


def _speed(name: str, description: str) -> Any:
    """The preview's drivers only see a change if the Action is tagged."""
    return FloatProperty(
        name=name,
        description=description,
        precision=3,
        options=set(),
        update=lambda group, _: group.id_data.update_tag(),
    )


class Link:
    next_clip: PointerProperty(type=Action, name="Next Animation", options=set())
    next_frame: IntProperty(name="Next Frame", soft_min=0, options=set())
    next_number: IntProperty(
        description="The file's number for a next animation that is not this model's",
        options={"HIDDEN"},
    )
    had_clip: BoolProperty(options={"HIDDEN"})

    def show_link(self, attributes: "Attributes", numbering: tables.Numbering) -> None:
        if "next_animation" not in attributes:
            return
        number, gone = _numbers(attributes, "next_animation")[0], "removed" in attributes
        self.next_clip = None if gone else numbering.actions.get(number)
        self.next_number, self.had_clip = number, gone or bool(self.next_clip)
        self.next_frame = _numbers(attributes, "next_frame")[0]

    def read_link(self: Any, numbering: tables.Numbering) -> "Attributes":
        clip = self.next_clip
        if not (clip or self.is_property_set("next_number")):
            return {}
        number = numbering.numbers.get(clip, self.next_number)
        link: Attributes = {"next_animation": (number,), "next_frame": (self.next_frame,)}
        if clip not in numbering.numbers and (clip or self.had_clip):
            link["removed"] = (1,)
        return link


class OldbonesTombDispatch(Link, PropertyGroup):
    goal: IntProperty(name="Goal State", soft_min=0, options=set())
    low: IntProperty(name="Low Frame", soft_min=0, options=set())
    high: IntProperty(
        name="High Frame",
        description="Inclusive. One past the last frame lets the clip be left as it ends",
        soft_min=0,
        options=set(),
    )
    origin: IntVectorProperty(size=2, default=(-1, -1), options={"HIDDEN"})

    def show(self, event: "Event", numbering: tables.Numbering) -> None:
        attributes = event.attributes
        self.goal, self.origin = _numbers(attributes, "goal")[0], attributes["origin"]
        self.low = round(event.time * TICKS)
        backwards = _numbers(attributes, "backwards")[0]
        self.high = round((event.time + event.duration) * TICKS) - backwards
        self.show_link(attributes, numbering)

    def read(self, numbering: tables.Numbering) -> "Event":
        from oldbones._parts import Event

        attributes: Attributes = {"goal": (self.goal,), "origin": tuple(self.origin)}
        if self.high < self.low:
            attributes["backwards"] = (self.low - self.high,)
        return Event(
            name=f"goal {self.goal}",
            time=self.low / TICKS,
            duration=max(self.high - self.low, 0) / TICKS,
            attributes=attributes | self.read_link(numbering),
        )


class OldbonesTombCommand(PropertyGroup):
    operation: IntProperty(default=SOUND, options={"HIDDEN"})
    operands: IntVectorProperty(description="Without the frame", size=3, options=set())
    laid_frame: IntProperty(description="Its frame, until its marker moves", options={"HIDDEN"})
    marker: StringProperty(options={"HIDDEN"})
    origin: IntProperty(default=-1, options={"HIDDEN"})

    @property
    def is_timed(self) -> bool:
        return bool(SOUND <= self.operation <= NO_BLEND)

    def _place(self, frame: int) -> int:
        action = self.id_data
        return round(action.frame_range[0] + frame * _frames_a_tick(action))

    def current_frame(self) -> int:
        action = self.id_data
        marker = action.pose_markers.get(self.marker)
        if not marker or marker.frame == self._place(self.laid_frame):
            return int(self.laid_frame)
        return round((marker.frame - action.frame_range[0]) / _frames_a_tick(action))

    def remove_marker(self) -> None:
        markers = self.id_data.pose_markers
        if self.marker and self.marker in markers:
            markers.remove(markers[self.marker])
        self.marker = ""

    def lay(self, frame: int, label: str) -> None:
        """Markers hold no properties, so each row knows its own by a name that is unique."""
        self.remove_marker()
        self.laid_frame = frame
        if self.is_timed:
            markers = self.id_data.pose_markers
            while label in markers:
                label += "'"
            markers.new(label).frame = self._place(frame)
            self.marker = label

    def show(self, event: "Event") -> None:
        self.operation = _numbers(event.attributes, "command")[0]
        self.operands = (*_numbers(event.attributes, "operands"), 0)[:3]
        self.origin = _numbers(event.attributes, "origin")[0]
        self.lay(round(event.time * TICKS), event.name)

    def read(self, seconds: float) -> "Event":
        from oldbones._parts import Event

        return Event(
            name=self.marker.rstrip("'") or "command",
            time=self.current_frame() / TICKS if self.is_timed else 0,
            duration=0 if self.is_timed else seconds,
            attributes={
                "command": (self.operation,),
                "operands": tuple(self.operands),
                "origin": (self.origin,),
            },
        )


class OldbonesTombClip(Link, PropertyGroup):
    ATTRIBUTES = ("state", "speed", "acceleration", "side_speed", "side_acceleration")

    state: IntProperty(name="State ID", soft_min=0, max=65535, options=set())
    frame_rate: IntProperty(
        name="Frame Rate",
        description="Frames from one key of the file to the next",
        min=1,
        max=255,
        get=_get_rate,
        set=_set_rate,
        options=set(),
    )
    speed: _speed("Speed", "Units forward a frame")
    acceleration: _speed("Acceleration", "Added to the speed each frame")
    side_speed: _speed("Side Speed", "Units to the right a frame")
    side_acceleration: _speed("Side Acceleration", "Added to the side speed each frame")
    dispatches: CollectionProperty(type=OldbonesTombDispatch)
    commands: CollectionProperty(type=OldbonesTombCommand)

    def show_clip(self, clip: "Clip", numbering: tables.Numbering) -> None:
        self.show_link(clip.attributes, numbering)
        for command in self.commands:
            command.remove_marker()
        for rows in filter(len, (self.commands, self.dispatches)):
            rows.clear()
        for event in clip.events:
            if "goal" in event.attributes:
                self.dispatches.add().show(event, numbering)
            elif "command" in event.attributes:
                self.commands.add().show(event)

    def read_clip(self, numbering: tables.Numbering) -> tuple["Attributes", list["Event"]]:
        seconds = models.clip_seconds(self.id_data, bpy.context.scene) if self.commands else 0
        events = [row.read(numbering) for row in self.dispatches]
        return self.read_link(numbering), events + [row.read(seconds) for row in self.commands]

    def marker_names(self) -> set[str]:
        return {command.marker for command in self.commands}


CLASSES = (OldbonesTombDispatch, OldbonesTombCommand, OldbonesTombClip)

"""Holds a Tomb Raider animation's link, state changes and commands on its Action.

Frames are the game's ticks from the clip's start, whatever the scene's rate.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    IntProperty,
    IntVectorProperty,
    PointerProperty,
)
from bpy.types import Action, PropertyGroup

from ...scene import clip_links, models, stored
from ...scene.clips import clip_seconds
from .commands import TICKS, OldbonesTombCommand, frames_a_tick

if TYPE_CHECKING:
    from oldbones._parts import Attributes, Clip, Event


def _numbers(attributes: "Attributes", name: str) -> Any:
    return attributes.get(name, (0,))


def _get_rate(group: PropertyGroup) -> int:
    rate = group.id_data.oldbones.rate
    return round(TICKS / rate) if rate else 1


def _set_rate(group: PropertyGroup, ticks: int) -> None:
    group.id_data.oldbones.rate = TICKS / ticks


def _speed(name: str, description: str) -> Any:
    """Makes a property that tags its Action, or the preview's drivers would not see a change."""
    return FloatProperty(
        name=name,
        description=description,
        precision=3,
        options=set(),
        update=lambda group, _: group.id_data.update_tag(),
    )


def _is_of_the_model(_: PropertyGroup, action: Action) -> bool:
    model = models.find_active(bpy.context)
    data = model and model.animated and model.animated.animation_data
    return bool(data and any(s.action == action for t in data.nla_tracks for s in t.strips))


class Link:
    next_clip: PointerProperty(
        type=Action,
        name="Next Animation",
        poll=_is_of_the_model,
        update=lambda link, _: stored.guard_pointers(link.id_data),
        options=set(),
    )
    next_frame: IntProperty(name="Next Frame", soft_min=0, options=set())
    next_number: IntProperty(
        description="The file's number for a next animation that is not this model's",
        options={"HIDDEN"},
    )
    had_clip: BoolProperty(options={"HIDDEN"})

    def write_link(self, attributes: "Attributes", numbering: clip_links.Numbering) -> None:
        if "next_animation" not in attributes:
            return
        number, gone = _numbers(attributes, "next_animation")[0], "removed" in attributes
        self.next_clip = None if gone else numbering.actions.get(number)
        self.next_number, self.had_clip = number, gone or bool(self.next_clip)
        self.next_frame = _numbers(attributes, "next_frame")[0]

    def read_link(self: Any, numbering: clip_links.Numbering) -> "Attributes":
        clip = self.next_clip and numbering.own(self.next_clip)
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

    def write(self, event: "Event", numbering: clip_links.Numbering) -> None:
        attributes = event.attributes
        self.goal, self.origin = _numbers(attributes, "goal")[0], attributes["origin"]
        self.low = round(event.time * TICKS)
        backwards = _numbers(attributes, "backwards")[0]
        self.high = round((event.time + event.duration) * TICKS) - backwards
        self.write_link(attributes, numbering)

    def read(self, numbering: clip_links.Numbering) -> "Event":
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
    dispatches_index: IntProperty(name="State Change", options=set())
    commands_index: IntProperty(name="Command", options=set())

    def write_clip(self, clip: "Clip", numbering: clip_links.Numbering) -> None:
        self.write_link(clip.attributes, numbering)
        for command in self.commands:
            command.remove_marker()
        for rows in filter(len, (self.commands, self.dispatches)):
            rows.clear()
        for event in clip.events:
            if "goal" in event.attributes:
                self.dispatches.add().write(event, numbering)
            elif "command" in event.attributes:
                self.commands.add().write(event)

    def read_clip(self, numbering: clip_links.Numbering) -> tuple["Attributes", list["Event"]]:
        seconds = clip_seconds(self.id_data, bpy.context.scene) if self.commands else 0
        events = [row.read(numbering) for row in self.dispatches]
        return self.read_link(numbering), events + [row.read(seconds) for row in self.commands]

    def marker_names(self) -> set[str]:
        return {command.marker for command in self.commands}

    def move_frames(self, edited: Action, moved: Callable[[float], float]) -> None:
        """Moves links, windows and commands. Frame 0 of a link or window stays the start."""
        ratio = frames_a_tick(edited)

        def tick(old: int) -> int:
            return round(moved(old * ratio) / ratio)

        for link in (self, *self.dispatches):
            if link.next_clip == edited and link.next_frame > 0:
                link.next_frame = tick(link.next_frame)
        if self.id_data != edited:
            return
        for row in self.dispatches:
            # A window takes in frames that are put in at its end, and no neighbour of a lost one.
            low = max(tick(row.low), tick(row.low - 1) + 1) if row.low > 0 else row.low
            high = max(tick(row.high), tick(row.high + 1) - 1)
            row.low, row.high = low, max(low, high) if row.low <= row.high else high
        for command in (each for each in self.commands if each.is_timed):
            command.frame = tick(command.frame)

    def relink(self, instead: Callable[[Action], Action]) -> None:
        for link in (self, *self.dispatches):
            if link.next_clip and (other := instead(link.next_clip)) != link.next_clip:
                link.next_clip = other

    def follow_loop(self) -> None:
        """Sets the link to match the Loop flag. To the engine, a loop links to its own start."""
        action = self.id_data
        if self.next_clip and action.oldbones.loop:
            self.next_clip, self.next_frame = action, 0
        elif self.next_clip == action and self.next_frame == 0:
            self.next_frame = round(clip_seconds(action, bpy.context.scene) * TICKS)

"""Holds a Tomb Raider animation's link, state changes and commands on its Action.

Frames are the game's ticks from the clip's start, whatever the scene's rate.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    IntVectorProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Action, Context, PropertyGroup

from ...scene import clip_links, models, stored
from ...scene.clips import clip_seconds
from . import blending, frame_rate, names
from .commands import TICKS, OldbonesTombCommand
from .key_boxes import OldbonesTombBox

if TYPE_CHECKING:
    from oldbones._parts import Attributes, Clip, Event

_TRAVELS = [
    ("AUTOMATIC", "Automatic", "As speed in a creature's walk or loop that has no speeds", 0),
    ("SPEED", "As Speed", "Add the root's travel to the speeds, and take it out of the keys", 1),
    ("KEYS", "In the Keys", "Leave the root's travel in the keys", 2),
]
_STATE = "What the game takes the object to be doing in this clip, which decides the code that runs"
_GOAL = "The game takes this change while it asks for this state"
_NEXT = "The game goes on with this clip"
_OF_DISPATCH = ("blend_frames", "blend_curve", "next_span")


def _numbers(attributes: "Attributes", name: str) -> Any:
    return attributes.get(name, (0,))


def _own_rate(group: PropertyGroup) -> int:
    rate = group.id_data.oldbones.rate
    return round(TICKS / rate) if rate else 1


def _get_rate(group: PropertyGroup) -> int:
    rate = _own_rate(group)
    return rate if group.has_chosen_rate else frame_rate.needed(group.id_data, rate)


def _set_rate(group: PropertyGroup, ticks: int) -> None:
    """Only a rate that thins out the keys on purpose holds against those that come later."""
    action = group.id_data
    action.oldbones.rate = TICKS / ticks
    group.has_chosen_rate = not frame_rate.is_active(action) or (
        frame_rate.needed(action, ticks) != ticks
    )


def _speed(name: str, description: str) -> Any:
    """Makes a property that tags its Action, or the preview's drivers would not see a change."""
    return FloatProperty(
        name=name,
        description=description,
        precision=2,
        options=set(),
        update=lambda group, _: group.id_data.update_tag(),
    )


def _is_of_the_model(_: PropertyGroup, action: Action) -> bool:
    model = models.find_active(bpy.context)
    data = model and model.animated and model.animated.animation_data
    return bool(data and any(s.action == action for t in data.nla_tracks for s in t.strips))


def _set_next_high_frame(row: Any, frame: int) -> None:
    row.next_span = frame - row.next_frame


def _get_next_name(link: Any) -> str:
    model = models.find_active(bpy.context)
    if link.next_clip:
        return names.clip_title(model, link.next_clip) if model else str(link.next_clip.name)
    if not link.is_property_set("next_number"):
        return ""
    return "A removed clip" if link.had_clip else f"Another model's ({link.next_number})"


def _set_next_name(link: Any, text: str) -> None:
    model = models.find_active(bpy.context)
    if not model or text == link.next_name:
        return
    actions = model.actions
    number = names.number_in(text, names.clips(model))
    if not text:
        # A state change back into its own clip is never what clearing the field means.
        link.next_clip = link.next_clip if hasattr(link, "goal") else link.id_data
    elif text in bpy.data.actions and bpy.data.actions[text] in actions:
        link.next_clip = bpy.data.actions[text]
    elif number is not None and number < len(actions):
        link.next_clip = actions[number]


def _search_clips(link: Any, context: Context, text: str) -> list[str]:
    model = models.find_active(context)
    return names.offered(names.clips(model), text, link.next_name) if model else []


class Link(blending.Blending):
    next_clip: PointerProperty(
        type=Action,
        name="Next Animation",
        description=_NEXT,
        poll=_is_of_the_model,
        update=lambda link, _: stored.guard_pointers(link.id_data),
        options=set(),
    )
    next_name: StringProperty(
        name="Next Animation",
        description=f"{_NEXT}. Type a number or part of a name. An empty Next is the clip itself",
        get=_get_next_name,
        set=_set_next_name,
        update=names.undo_step("Next Animation"),
        search=_search_clips,
        options=set(),
    )
    next_frame: IntProperty(
        name="Next Frame",
        description="The game enters the next animation at this frame, counted from that one's "
        "start",
        soft_min=0,
        options=set(),
    )
    next_number: IntProperty(
        description="The file's number for a next animation that is not this model's",
        options={"HIDDEN"},
    )
    had_clip: BoolProperty(options={"HIDDEN"})

    def write_link(self, attributes: "Attributes", numbering: clip_links.Numbering) -> None:
        if "next_animation" not in attributes:
            return
        number, gone = (_numbers(attributes, name)[0] for name in ("next_animation", "removed"))
        self.next_clip = None if gone else numbering.actions.get(number)
        self.next_number, self.had_clip = number, bool(gone or self.next_clip)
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
    goal: IntProperty(name="Goal State", description=_GOAL, soft_min=0, options=set())
    low: IntProperty(
        name="Low Frame",
        description="The first frame at which the game takes this change",
        soft_min=0,
        options=set(),
    )
    high: IntProperty(
        name="High Frame",
        description="The last frame at which the game takes this change. One past the clip's last"
        " lets it be left as it ends",
        soft_min=0,
        options=set(),
    )
    origin: IntVectorProperty(size=2, default=(-1, -1), options={"HIDDEN"})
    next_span: IntProperty(description="Next High Frame less Next Frame", options={"HIDDEN"})
    next_high_frame: IntProperty(
        name="Next High Frame",
        description="TombEngine goes to Next Frame from Low Frame, to this from High Frame, and "
        "in proportion between them",
        min=0,
        max=65535,
        get=lambda row: max(row.next_frame + row.next_span, 0),
        set=_set_next_high_frame,
        options=set(),
    )
    goal_name: names.named("Goal State", _GOAL, "goal", names.states)

    def write(self, event: "Event", numbering: clip_links.Numbering) -> None:
        attributes = event.attributes
        self.goal, self.origin = _numbers(attributes, "goal")[0], attributes["origin"]
        self.low = round(event.time * TICKS)
        backwards = _numbers(attributes, "backwards")[0]
        self.high = round((event.time + event.duration) * TICKS) - backwards
        self.write_link(attributes, numbering)
        for name in attributes.keys() & _OF_DISPATCH:
            setattr(self, name, attributes[name] if name == "blend_curve" else attributes[name][0])

    def read(self, numbering: clip_links.Numbering) -> "Event":
        from oldbones._parts import Event

        attributes: Attributes = {"goal": (self.goal,), "origin": tuple(self.origin)}
        if self.high < self.low:
            attributes["backwards"] = (self.low - self.high,)
        for name in filter(self.is_property_set, _OF_DISPATCH):
            value = getattr(self, name)
            attributes[name] = tuple(value) if name == "blend_curve" else (value,)
        return Event(
            name=f"goal {self.goal}",
            time=self.low / TICKS,
            duration=max(self.high - self.low, 0) / TICKS,
            attributes=attributes | self.read_link(numbering),
        )


class OldbonesTombClip(Link, PropertyGroup):
    SPEEDS = ("speed", "acceleration", "side_speed", "side_acceleration")
    ATTRIBUTES = (
        "state",
        *SPEEDS,
        "blend_frames",
        "blend_curve",
        "root_flags",
        "no_boxes",
        "followed_to",
    )
    SHOWING = ("dispatches_index", "commands_index", "boxes_index")

    state: IntProperty(name="State ID", description=_STATE, soft_min=0, max=65535, options=set())
    state_name: names.named("State ID", _STATE, "state", names.states)
    frame_rate: IntProperty(
        name="Frame Rate",
        description="The file has a key every so many frames, and the game blends between them",
        min=1,
        max=255,
        get=_get_rate,
        set=_set_rate,
        options=set(),
    )
    has_chosen_rate: BoolProperty(options={"HIDDEN"})
    speed: _speed(
        "Speed", "The game moves the object forward by so many units a frame. A sector is 1,024"
    )
    acceleration: _speed("Acceleration", "The game adds this to the speed each frame")
    side_speed: _speed(
        "Side Speed", "The game moves the object to its right by so many units a frame"
    )
    side_acceleration: _speed(
        "Side Acceleration", "The game adds this to the side speed each frame"
    )
    travel: EnumProperty(
        name="Root Travel",
        description="What export does with the way that the root goes along the floor",
        items=_TRAVELS,
        options=set(),
    )
    root_flags: IntProperty(options={"HIDDEN"})
    root_moves: blending.root_flags(
        "Root Moves It", "TombEngine moves the object as the root moves along these axes", 0
    )
    root_turns: blending.root_flags(
        "Root Turns It", "TombEngine turns the object as the root turns about these axes", 3
    )
    no_boxes: BoolProperty(description="The file's boxes are all empty", options={"HIDDEN"})
    followed_to: IntProperty(
        description="The last frame that its tables and the links into it are meant for",
        default=-1,
        options={"HIDDEN"},
    )
    boxes: CollectionProperty(type=OldbonesTombBox)
    boxes_index: IntProperty(
        name="Boxes",
        description="Click a row to edit what it does to the collision boxes",
        options=set(),
    )
    dispatches: CollectionProperty(type=OldbonesTombDispatch)
    commands: CollectionProperty(type=OldbonesTombCommand)
    dispatches_index: IntProperty(
        name="State Change",
        description="A goal state, and the frames in which the game leaves the clip for it. Click"
        " to edit it",
        options=set(),
    )
    commands_index: IntProperty(
        name="Command",
        description="The frame of a command, and what the game does there. Click to edit it",
        options=set(),
    )

    @property
    def last_frame(self) -> int:
        ticks = round(clip_seconds(self.id_data, bpy.context.scene) * TICKS)
        return max(ticks - self.id_data.oldbones.loop, 0)

    def write_clip(self, clip: "Clip", numbering: clip_links.Numbering) -> None:
        last_frame = max(round(clip.seconds * TICKS) - clip.loop, 0)
        if "stored_keys" in clip.attributes and self.followed_to < 0:
            self.followed_to = last_frame
        self.write_link(clip.attributes, numbering)
        for command in self.commands:
            command.remove_marker()
        for rows in filter(len, (self.commands, self.dispatches, self.boxes)):
            rows.clear()
        for event in clip.events:
            if "goal" in event.attributes:
                self.dispatches.add().write(event, numbering)
            elif "command" in event.attributes:
                self.commands.add().write(event)
            elif "box_edit" in event.attributes:
                self.boxes.add().write(event, last_frame)

    def read_clip(self, numbering: clip_links.Numbering) -> tuple["Attributes", list["Event"]]:
        timed = [*self.commands, *self.boxes]
        seconds = clip_seconds(self.id_data, bpy.context.scene) if timed else 0
        events = [row.read(numbering) for row in self.dispatches]
        attributes = self.read_link(numbering)
        # A clip of release 0.1 does not tell who chose its rate, so there the writer guesses.
        is_known = self.followed_to >= 0 or "origin" not in stored.clip_record(self.id_data)
        if _own_rate(self) > 1 and (is_known or self.has_chosen_rate):
            attributes["fixed_rate"] = (int(self.has_chosen_rate),)
        if self.travel != "AUTOMATIC":
            attributes["travel"] = (next(each[3] for each in _TRAVELS if each[0] == self.travel),)
        return attributes, events + [row.read(seconds) for row in timed]

    def marker_names(self) -> set[str]:
        return {command.marker for command in self.commands}

    def targets(self) -> set[Action]:
        return {link.next_clip for link in (self, *self.dispatches)} - {None}

    def clear_settings(self) -> None:
        self.blend_frames, self.blend_curve, self.root_flags = 0, blending.STRAIGHT, 0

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

"""Holds an animation's commands, with their operands by name."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import EnumProperty, IntProperty, IntVectorProperty, StringProperty
from bpy.types import Action, PropertyGroup

from ...scene import models
from ...scene.clips import clip_fps
from . import names, sounds

if TYPE_CHECKING:
    from oldbones._parts import Event

TICKS = 30
SET_POSITION, JUMP, FREE_HANDS, KILL, SOUND, EFFECT, NO_BLEND = range(1, 8)
KINDS = [
    ("SET_POSITION", "Set Position", "At the end, move the object", SET_POSITION),
    ("JUMP", "Jump", "At the end, start a jump", JUMP),
    ("FREE_HANDS", "Free Hands", "At the end, free Lara's hands", FREE_HANDS),
    ("KILL", "Kill", "At the end, deactivate the object", KILL),
    ("SOUND", "Sound", "At a frame, play a sound", SOUND),
    ("EFFECT", "Effect", "At a frame, run a flip effect", EFFECT),
    ("NO_BLEND", "No Blend", "At a frame, TombEngine does not blend", NO_BLEND),
]
_CONDITIONS = [
    ("ALWAYS", "Always", "Wherever the object is", 0),
    ("FIRST", "On Land / Left Foot", "A sound on land only; an effect at the left foot", 1),
    ("SECOND", "In Water / Right Foot", "A sound in water only; an effect at the right foot", 2),
    ("QUICKSAND", "In Quicksand", "TombEngine plays it only in quicksand. It needs a .wad2", 3),
    ("UNDER_WATER", "Under Water", "TombEngine plays it only under water. It needs a .wad2", 4),
    ("BOTH", "Both Bits", "A .wad can say both of the first two", 5),
]
_SURROUNDINGS = [
    _CONDITIONS[0],
    ("FIRST", "On Land", "The game plays it only out of the water", 1),
    ("SECOND", "In Water", "The game plays it only in the water, as when Lara wades", 2),
    *_CONDITIONS[3:],
]
_FEET = [
    ("ALWAYS", "No Foot", "As for all effects but a footprint", 0),
    ("FIRST", "Left Foot", "A footprint goes under the left foot", 1),
    ("SECOND", "Right Foot", "A footprint goes under the right foot", 2),
    _CONDITIONS[5],
]


def frames_a_tick(action: Action) -> float:
    return clip_fps(action, bpy.context.scene) / TICKS


def _operand(make: Any, index: int, **options: Any) -> Any:
    def put(row: "OldbonesTombCommand", value: int) -> None:
        row.operands[index] = value
        row.set_frame(row.current_frame())

    return make(get=lambda row: row.operands[index], set=put, options=set(), **options)


def _set_kind(row: "OldbonesTombCommand", operation: int) -> None:
    if operation != row.operation:
        frame = row.current_frame()
        row.operation, row.operands = operation, (0, 0, 0)
        row.set_frame(frame)


def _sound_names(_: int | None) -> dict[int, str]:
    model = models.find_active(bpy.context)
    return sounds.names(model.source if model else None)


class OldbonesTombCommand(PropertyGroup):
    operation: IntProperty(default=SOUND, options={"HIDDEN"})
    operands: IntVectorProperty(description="Without the frame", size=3, options=set())
    laid_frame: IntProperty(description="Its frame, until its marker moves", options={"HIDDEN"})
    marker: StringProperty(options={"HIDDEN"})
    origin: IntProperty(default=-1, options={"HIDDEN"})

    kind: EnumProperty(
        name="Command",
        description="What the game does, at a frame or as the clip ends",
        items=KINDS,
        get=lambda row: row.operation,
        set=_set_kind,
        options=set(),
    )
    frame: IntProperty(
        name="Frame",
        description="The game runs it at this frame, counted from the clip's start",
        get=lambda row: row.current_frame(),
        set=lambda row, frame: row.set_frame(frame),
        soft_min=0,
        options=set(),
    )
    right: _operand(
        IntProperty,
        0,
        name="Right",
        description="As the clip ends, the game moves the object so many units to its right",
    )
    down: _operand(
        IntProperty,
        1,
        name="Down",
        description="As the clip ends, the game moves the object so many units down. A click is "
        "256",
    )
    forward: _operand(
        IntProperty,
        2,
        name="Forward",
        description="As the clip ends, the game moves the object so many units forward. A sector "
        "is 1,024",
    )
    fall_speed: _operand(
        IntProperty,
        0,
        name="Fall Speed",
        description="The jump starts with so many units down a frame, so negative is up",
    )
    forward_speed: _operand(
        IntProperty,
        1,
        name="Forward Speed",
        description="The object flies so many units forward a frame",
    )
    number: _operand(
        IntProperty,
        0,
        name="Number",
        description="The game's number for the sound or the flip effect",
        min=0,
        max=0x3FFF,
    )
    condition: _operand(
        EnumProperty,
        1,
        name="When",
        description="Where the game plays a sound, or which foot leaves a footprint",
        items=_CONDITIONS,
    )
    surroundings: _operand(
        EnumProperty,
        1,
        name="Where",
        description="Where the game plays the sound",
        items=_SURROUNDINGS,
    )
    foot: _operand(
        EnumProperty, 1, name="Foot", description="The foot that leaves the footprint", items=_FEET
    )
    sound: names.named("Sound", "The sound that the game plays", "number", _sound_names)
    effect: names.named("Effect", "The flip effect that the game runs", "number", names.effects)

    @property
    def title(self) -> str:
        word = next((kind[1].lower() for kind in KINDS if kind[3] == self.operation), "command")
        return f"{word} {self.number}" if self.operation in (SOUND, EFFECT) else word

    @property
    def is_timed(self) -> bool:
        return bool(SOUND <= self.operation <= NO_BLEND)

    def _marker_frame(self, frame: int) -> int:
        action = self.id_data
        return round(action.frame_range[0] + frame * frames_a_tick(action))

    def current_frame(self) -> int:
        action = self.id_data
        marker = action.pose_markers.get(self.marker)
        if not marker or marker.frame == self._marker_frame(self.laid_frame):
            return int(self.laid_frame)
        return round((marker.frame - action.frame_range[0]) / frames_a_tick(action))

    def remove_marker(self) -> None:
        markers = self.id_data.pose_markers
        if self.marker and self.marker in markers:
            markers.remove(markers[self.marker])
        self.marker = ""

    def set_frame(self, frame: int) -> None:
        """Sets the frame, and marks it.

        Markers hold no properties, so a row knows its own by name.
        """
        self.remove_marker()
        self.laid_frame = frame
        if self.is_timed:
            markers, label = self.id_data.pose_markers, self.title
            while label in markers:
                label += "'"
            markers.new(label).frame = self._marker_frame(frame)
            self.marker = label

    def write(self, event: "Event") -> None:
        self.operation = event.attributes["command"][0]
        self.operands = (*event.attributes.get("operands", ()), 0, 0, 0)[:3]
        self.origin = event.attributes["origin"][0]
        self.set_frame(round(event.time * TICKS))

    def read(self, seconds: float) -> "Event":
        from oldbones._parts import Event

        return Event(
            name=self.title,
            time=self.current_frame() / TICKS if self.is_timed else 0,
            duration=0 if self.is_timed else seconds,
            attributes={
                "command": (self.operation,),
                "operands": tuple(self.operands),
                "origin": (self.origin,),
            },
        )

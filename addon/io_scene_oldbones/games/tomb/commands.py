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
    ("ALWAYS", "Always", "", 0),
    ("FIRST", "On Land / Left Foot", "A sound on land only; an effect at the left foot", 1),
    ("SECOND", "In Water / Right Foot", "A sound in water only; an effect at the right foot", 2),
    ("QUICKSAND", "In Quicksand", "Only in a .wad2", 3),
    ("UNDER_WATER", "Under Water", "Only in a .wad2", 4),
    ("BOTH", "Both Bits", "A .wad can say both of the first two", 5),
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


def _sound_names() -> dict[int, str]:
    model = models.find_active(bpy.context)
    return sounds.names(model.source if model else None)


class OldbonesTombCommand(PropertyGroup):
    operation: IntProperty(default=SOUND, options={"HIDDEN"})
    operands: IntVectorProperty(description="Without the frame", size=3, options=set())
    laid_frame: IntProperty(description="Its frame, until its marker moves", options={"HIDDEN"})
    marker: StringProperty(options={"HIDDEN"})
    origin: IntProperty(default=-1, options={"HIDDEN"})

    kind: EnumProperty(
        name="Command", items=KINDS, get=lambda row: row.operation, set=_set_kind, options=set()
    )
    frame: IntProperty(
        name="Frame",
        get=lambda row: row.current_frame(),
        set=lambda row, frame: row.set_frame(frame),
        soft_min=0,
        options=set(),
    )
    right: _operand(IntProperty, 0, name="Right")
    down: _operand(IntProperty, 1, name="Down")
    forward: _operand(IntProperty, 2, name="Forward")
    fall_speed: _operand(IntProperty, 0, name="Fall Speed", description="Negative is up")
    forward_speed: _operand(IntProperty, 1, name="Forward Speed")
    number: _operand(IntProperty, 0, name="Number", min=0, max=0x3FFF)
    condition: _operand(EnumProperty, 1, name="When", items=_CONDITIONS)
    sound: names.named("Sound", "number", _sound_names)
    effect: names.named("Effect", "number", names.effects)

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

"""Holds the rows that change the collision boxes of a clip's keys. Export applies them in order."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty
from bpy.types import PropertyGroup

from .commands import TICKS

if TYPE_CHECKING:
    from oldbones._parts import Event

KINDS = [
    ("GROW", "Grow or Shrink", "Move the sides outwards, or inwards by a negative margin", 0),
    ("SET", "Set", "Give the keys this box", 1),
    ("REMOVE", "Remove", "Empty the boxes, so that nothing collides with the object", 2),
    ("FIT", "Fit", "Put the boxes round the meshes, whatever the file has", 3),
]
EMPTY = (0.0,) * 6


def _set_margin(row: Any, margin: float) -> None:
    row.margins = (margin,) * 6


class OldbonesTombBox(PropertyGroup):
    kind: EnumProperty(
        name="Boxes",
        description="What the row does to the boxes that the game collides with",
        items=KINDS,
        options=set(),
    )
    whole: BoolProperty(
        name="Whole Clip",
        description="Change the boxes of all the clip's keys, and not only of a range of frames",
        default=True,
        options=set(),
    )
    low: IntProperty(
        name="Low Frame", description="The first frame whose box is changed", min=0, options=set()
    )
    high: IntProperty(
        name="High Frame", description="The last frame whose box is changed", min=0, options=set()
    )
    margins: FloatVectorProperty(
        name="Sides",
        description="How far each side of the collision box moves outwards, in the file's units",
        precision=0,
        size=6,
        options=set(),
    )
    margin: FloatProperty(
        name="Margin",
        description="How far all sides of the collision box move outwards, in the file's units",
        precision=0,
        get=lambda row: sum(row.margins) / 6,
        set=_set_margin,
        options=set(),
    )
    corners: FloatVectorProperty(
        name="Corners",
        description="The lowest and the highest corner of the box that the game collides with, in"
        " the file's units",
        precision=0,
        size=6,
        options=set(),
    )

    def write(self, event: "Event", last_frame: int) -> None:
        self.kind = KINDS[int(event.attributes["box_edit"][0])][0]
        self.low, self.high = (round(t * TICKS) for t in (event.time, event.time + event.duration))
        self.whole = self.low == 0 and self.high >= last_frame
        setattr(self, "corners" if self.kind == "SET" else "margins", event.attributes["box_sides"])

    def read(self, seconds: float) -> "Event":
        from oldbones._parts import Event

        low, high = sorted((self.low, self.high))
        return Event(
            name=f"{self.kind.lower()} boxes",
            time=0 if self.whole else low / TICKS,
            duration=seconds if self.whole else (high - low) / TICKS,
            attributes={
                "box_edit": (next(kind[3] for kind in KINDS if kind[0] == self.kind),),
                "box_sides": tuple(self.corners if self.kind == "SET" else self.margins),
            },
        )


def _grown(box: Sequence[float], margins: Sequence[float]) -> list[float]:
    lows = [box[axis] - margins[axis] for axis in range(3)]
    highs = [box[axis] + margins[axis] for axis in range(3, 6)]
    middles = [(low + high) / 2 for low, high in zip(lows, highs, strict=True)]
    return [*map(min, lows, middles), *map(max, highs, middles)]


def shown(
    clip: Any, frame: float, box: Sequence[float], fit: Callable[[], Sequence[float]]
) -> Sequence[float]:
    """Returns what the clip's rows make of a frame's box, for the viewport."""
    box = EMPTY if clip.no_boxes else box
    for row in clip.boxes:
        if not (row.whole or min(row.low, row.high) <= frame <= max(row.low, row.high)):
            continue
        if row.kind == "GROW":
            box = _grown(box, row.margins) if any(box) else box
        elif row.kind == "FIT":
            box = fit()
        else:
            box = row.corners[:] if row.kind == "SET" else EMPTY
    return box

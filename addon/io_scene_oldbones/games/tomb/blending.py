"""Holds how TombEngine fades from one animation into the next, and its flags for root motion."""

from typing import Any

from bpy.props import BoolVectorProperty, EnumProperty, FloatVectorProperty, IntProperty

# A curve is its start, its end, and the handle of each.
STRAIGHT = (0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0)
_SHAPES = {
    "Linear": STRAIGHT,
    "Ease In": (0, 0, 1, 1, 0.5, 0, 1, 1),
    "Ease Out": (0, 0, 1, 1, 0, 0, 0.5, 1),
    "Ease In and Out": (0, 0, 1, 1, 0.5, 0, 0.5, 1),
}
_PACES = {
    "Linear": "goes evenly",
    "Ease In": "starts slowly",
    "Ease Out": "ends slowly",
    "Ease In and Out": "starts and ends slowly",
    "Custom": "goes by the two handles",
}
_CURVES = list(_SHAPES.values())


def _get_shape(link: Any) -> int:
    curve = tuple(link.blend_curve)
    return _CURVES.index(curve) if curve in _CURVES else len(_CURVES)


def _set_shape(link: Any, number: int) -> None:
    if number < len(_CURVES):
        link.blend_curve = _CURVES[number]


def _handle(name: str, first: int) -> Any:
    def put(link: Any, point: tuple[float, float]) -> None:
        link.blend_curve[first : first + 2] = point

    return FloatVectorProperty(
        name=name,
        description="Bends the fade: a share of its time, and of the next animation's pose",
        size=2,
        soft_min=0,
        soft_max=1,
        get=lambda link: link.blend_curve[first : first + 2],
        set=put,
        options=set(),
    )


def root_flags(name: str, description: str, first: int) -> Any:
    """Makes a property that shows three bits of `root_flags`, one for each of the game's axes."""

    def put(clip: Any, axes: tuple[bool, ...]) -> None:
        bits = sum(is_on << axis for axis, is_on in enumerate(axes))
        clip.root_flags = clip.root_flags & ~(7 << first) | bits << first

    return BoolVectorProperty(
        name=name,
        description=f"{description}. X is right, Y is vertical and Z is forward",
        subtype="XYZ",
        get=lambda clip: [bool(clip.root_flags >> first + axis & 1) for axis in range(3)],
        set=put,
        options=set(),
    )


class Blending:
    blend_frames: IntProperty(
        name="Blend Frames",
        description="TombEngine fades into the next animation over so many frames",
        min=0,
        max=65535,
        options=set(),
    )
    blend_curve: FloatVectorProperty(size=8, default=STRAIGHT, options={"HIDDEN"})
    blend_shape: EnumProperty(
        name="Curve",
        description="How quickly TombEngine's fade into the next animation starts and ends",
        items=[
            (name.upper().replace(" ", "_"), name, f"The fade {pace}")
            for name, pace in _PACES.items()
        ],
        get=_get_shape,
        set=_set_shape,
        options=set(),
    )
    start_handle: _handle("Start Handle", 4)
    end_handle: _handle("End Handle", 6)

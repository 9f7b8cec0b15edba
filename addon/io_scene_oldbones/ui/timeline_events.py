"""Draws the active clip's events over the Timeline, which shows only the scene's own markers."""

from collections.abc import Callable, Iterator

import bpy
from bpy.types import Context

from ..scene import models

_COLOUR, _BACKING = (1.0, 0.75, 0.25, 1.0), (0.1, 0.1, 0.1, 1.0)
# These are in pixels: a marker's half width, a line of text, and the rows that Blender keeps for
# its scroll bar and for the scene's markers.
_SIZE, _LINE, _SCROLL_BAR, _SCENE_MARKERS = 5, 13, 11, 42
# The frame numbers take up so many pixels at the top.
_SCRUBBING = 23
_MOST_LINES = 3


def shown(context: Context) -> dict[int, list[str]]:
    """Returns the names of the events at each frame, unless the editor shows them itself."""
    space, model = context.space_data, models.find_active(context)
    is_own = space.mode in ("ACTION", "SHAPEKEY") and space.show_pose_markers
    action = model.action if model and model.game and space.show_markers and not is_own else None
    found: dict[int, list[str]] = {}
    # Ticks at a name's end only tell like markers apart.
    for marker in action.pose_markers if action else ():
        found.setdefault(marker.frame, []).append(marker.name.rstrip("'"))
    return dict(sorted(found.items()))


def labels(
    events: list[tuple[float, list[str]]], lines: int, width_of: Callable[[str], float], edge: float
) -> Iterator[tuple[float, int, str]]:
    """Yields the place, the line and the text of labels that are whole and don't touch.

    The lowest line has the markers too. Names that find no room join the next label, or are counted
    in it if they would reach the next marker or the editor's `edge`.
    """
    ends, left_out = [float("-inf")] * max(lines, 1), list[str]()
    for index, (x, names) in enumerate(events):
        following = events[index + 1][0] if index + 1 < len(events) else float("inf")
        text = ", ".join(left_out + names)
        if left_out and x + width_of(text) > min(following, edge):
            text = f"{', '.join(names)} +{len(left_out)}"
        end = x + width_of(text)
        free = (n for n, taken in enumerate(ends) if taken <= x and (n or end <= following))
        line = next(free, None)
        left_out = left_out + names if line is None else []
        if line is not None:
            ends[line] = end
            yield x, line, text


def draw() -> None:
    context = bpy.context
    events = shown(context)
    if not events:
        return
    import blf
    import gpu
    from gpu_extras.batch import batch_for_shader

    region, scale = context.region, context.preferences.system.ui_scale
    size, line, top = _SIZE * scale, _LINE * scale, region.height - _SCRUBBING * scale
    floor = (_SCENE_MARKERS if context.scene.timeline_markers else _SCROLL_BAR) * scale
    floor = max(min(floor, top - line), 0)
    blf.size(0, 11 * scale)
    blf.color(0, *_COLOUR)
    places = [region.view2d.view_to_region(frame, 0, clip=False)[0] for frame in events]
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")

    def fill(colour: tuple[float, ...], *corners: tuple[float, float]) -> None:
        shader.uniform_float("color", colour)
        batch_for_shader(shader, "TRI_STRIP", {"pos": corners}).draw(shader)

    def width_of(text: str) -> float:
        return float(blf.dimensions(0, text)[0] + 2 * (size + scale))

    for x in places:
        fill(_COLOUR, (x - size, floor), (x + size, floor), (x, floor + 2 * size))
        fill(_COLOUR, (x - scale, floor), (x + scale, floor), (x, top))
    named = list(zip(places, events.values(), strict=True))
    lines = min(int((top - floor) / line), _MOST_LINES)
    for x, row, text in labels(named, lines, width_of, region.width):
        # The backing keeps the keys behind a name from showing through it.
        left, right, y = x + size, x + width_of(text) - size, floor + row * line
        fill(_BACKING, (left, y), (right, y), (left, y + line), (right, y + line))
        blf.position(0, left + scale, y + 3 * scale, 0)
        blf.draw(0, text)

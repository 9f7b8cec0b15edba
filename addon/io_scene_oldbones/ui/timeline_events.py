"""Draws the active clip's events over the Timeline, which shows only the scene's own markers."""

import bpy
from bpy.types import Context

from ..scene import models

_COLOUR = (1.0, 0.75, 0.25, 1.0)
# These are in pixels: a marker's half width, a line of text, and the rows that Blender keeps for
# its scroll bar and for the scene's markers.
_SIZE, _LINE, _SCROLL_BAR, _SCENE_MARKERS = 5, 13, 6, 42
# The frame numbers take up so many pixels at the top.
_SCRUBBING = 23


def shown(context: Context) -> dict[int, str]:
    """Returns the names of the events at each frame, unless the editor shows them itself."""
    space, model = context.space_data, models.find_active(context)
    is_own = space.mode in ("ACTION", "SHAPEKEY") and space.show_pose_markers
    action = model.action if model and model.game and space.show_markers and not is_own else None
    found: dict[int, list[str]] = {}
    for marker in action.pose_markers if action else ():
        found.setdefault(marker.frame, []).append(marker.name)
    return {frame: ", ".join(found[frame]) for frame in sorted(found)}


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
    corners: list[tuple[float, float]] = []
    places = [region.view2d.view_to_region(frame, 0, clip=False)[0] for frame in events]
    for x, following, name in zip(
        places, [*places[1:], float("inf")], events.values(), strict=True
    ):
        corners += [(x - size, floor), (x + size, floor), (x, floor + 2 * size)]
        corners += [(x - scale, floor), (x + scale, floor), (x, top)]
        # A name ends at the next marker, as those of Blender's own do.
        room, text = following - x - 2 * size, name
        while text and blf.dimensions(0, text)[0] > room:
            text = text[:-1]
        blf.position(0, x + size + scale, floor + scale, 0)
        blf.draw(0, text)
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    shader.uniform_float("color", _COLOUR)
    batch_for_shader(shader, "TRIS", {"pos": corners}).draw(shader)

"""Aims a 3D viewport at objects, and sets what its Local View shows."""

import math
from collections.abc import Iterable

import bpy
from bpy.types import Area, Context, Object, Region
from mathutils import Vector

# A viewport sees 36 mm to each side of its lens, along its longer edge.
_HALF_SENSOR = 36
_MARGIN, _LEAST_RADIUS = 1.1, 0.01


def of_screen(context: Context) -> list[Area]:
    return (
        [area for area in context.screen.areas if area.type == "VIEW_3D"] if context.screen else []
    )


def nearest(context: Context) -> Area | None:
    """Returns the viewport that the button is in, or else the largest."""
    areas = of_screen(context)
    largest = max(areas, key=lambda area: area.width * area.height, default=None)
    return context.area if context.area in areas else largest


def _main_region(area: Area) -> Region:
    return [region for region in area.regions if region.type == "WINDOW"][-1]


def frame(area: Area, points: Iterable[Vector]) -> None:
    """Moves the view so that it shows the points, and keeps its direction."""
    axes = list(zip(*points, strict=True))
    low, high = Vector(map(min, axes)), Vector(map(max, axes))
    space, region = area.spaces.active, _main_region(area)
    shorter, longer = sorted((max(region.width, 1), max(region.height, 1)))
    half_angle = math.atan(_HALF_SENSOR / space.lens * shorter / longer)
    view = space.region_3d
    if view.view_perspective == "CAMERA":
        view.view_perspective = "PERSP"
    view.view_location = (low + high) / 2
    view.view_distance = (
        _MARGIN * max((high - low).length / 2, _LEAST_RADIUS) / math.sin(half_angle)
    )


def pan(context: Context, way: Vector) -> None:
    """Moves all viewports of the window, but for those that look through a camera."""
    for view in (area.spaces.active.region_3d for area in of_screen(context)):
        if view.view_perspective != "CAMERA":
            view.view_location += way


def toggle_local_view(context: Context, area: Area) -> None:
    """Leaves Local View for the view that it was entered from, or enters it with the selection."""
    is_on = bool(area.spaces.active.local_view)
    with context.temp_override(area=area, region=_main_region(area)):
        bpy.ops.view3d.localview(frame_selected=is_on)


def show_only(context: Context, area: Area, objects: list[Object]) -> None:
    """Sets the objects of a Local View that is on."""
    space, wanted = area.spaces.active, set(objects)
    for item in context.view_layer.objects[:]:
        # Blender 4.3's `local_view_get` can be out of date, so each object is set.
        item.local_view_set(space, item in wanted)

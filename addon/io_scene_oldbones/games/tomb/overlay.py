"""Draws the active model's boxes, spheres and lights in the viewport."""

import math

import bpy
from bpy.types import Context
from mathutils import Matrix, Quaternion, Vector

from ...scene import models
from ...scene.models import SceneModel
from . import boxes, spheres
from .mesh_tree import SECTOR

_Lines = tuple[tuple[float, ...], list[Vector]]

_BOX_COLOURS = ((1, 0.8, 0.1, 1), (1, 0.25, 0.2, 1))
_SPHERE_COLOUR, _ACTIVE_COLOUR, _LIGHT_COLOUR = (0.15, 0.5, 0.7, 1), (1, 1, 1, 1), (1, 1, 0.7, 1)
_EDGES = [(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]
_ANGLES = [(step + end) * math.tau / 48 for step in range(48) for end in (0, 1)]
_RING = [Vector((math.cos(angle), math.sin(angle), 0)) for angle in _ANGLES]


def _outline(context: Context, space: Matrix, centre: Vector, radius: float) -> list[Vector]:
    """Returns the ends of the lines of a ring round the sphere, which faces the viewer."""
    view = context.region_data.view_rotation if context.region_data else Quaternion()
    centre, radius = space @ centre, radius * space.median_scale
    return [centre + view @ point * radius for point in _RING]


def lines_of(context: Context, model: SceneModel) -> list[_Lines]:
    """Returns each colour, with the ends of its lines in world space."""
    settings, found = model.home.oldbones_tomb, list[_Lines]()
    if settings.show_boxes:
        for corners, colour in zip(boxes.corners_of(context, model), _BOX_COLOURS, strict=False):
            found.append((colour, [corners[end] for edge in _EDGES for end in edge]))
        for light in settings.lights if model.objects else ():
            centre, radius = Vector(light.position) * model.unit, light.radius * SECTOR * model.unit
            found.append(
                (_LIGHT_COLOUR, _outline(context, model.objects[0].matrix_world, centre, radius))
            )
    if settings.show_spheres and (rig := model.rig) and rig.mode != "EDIT":
        for posed in rig.pose.bones:
            if sphere := spheres.sphere_of(model, posed.bone):
                is_active = posed.bone == rig.data.bones.active
                lines = _outline(context, rig.matrix_world @ posed.matrix, *sphere)
                found.append((_ACTIVE_COLOUR if is_active else _SPHERE_COLOUR, lines))
    return found


def draw() -> None:
    model = models.find_active(bpy.context)
    found = lines_of(bpy.context, model) if model and model.collection else []
    if not found:
        return
    import gpu
    from gpu_extras.batch import batch_for_shader

    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", 1.5)
    for colour, lines in found:
        shader.uniform_float("color", colour)
        batch_for_shader(shader, "LINES", {"pos": lines}).draw(shader)

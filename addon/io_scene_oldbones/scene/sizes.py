"""Measures a model that was made in Blender against the usual size of its kind."""

from mathutils import Vector

from oldbones import Error

from . import registry, scope
from .models import SceneModel
from .visibility import is_shown

# A model that is so many times too large or too small was probably built in other units.
_FAR = 4


def metres_in_game(model: SceneModel) -> float:
    """Returns the longest side of the box around its visible objects, as the game would have it."""
    shown = (o for o in model.objects if o.type in scope.GEOMETRY and is_shown(o))
    corners = [item.matrix_world @ Vector(corner) for item in shown for corner in item.bound_box]
    sides = (max(axis) - min(axis) for axis in zip(*corners, strict=True))
    return float(max(sides, default=0) / model.unit_for(1))


def misfit(model: SceneModel) -> str:
    """Says that it is far from the size of its kind, or returns nothing."""
    kind = registry.kind_of(model.record)
    metres = metres_in_game(model) if kind else 0
    if not (kind and metres) or 1 / _FAR <= metres / kind.metres <= _FAR:
        return ""
    return f"It measures {metres:.3g} m, but most of its kind about {kind.metres:g} m"


def fit(model: SceneModel) -> None:
    kind, metres = registry.kind_of(model.record), metres_in_game(model)
    if not (kind and metres):
        raise Error(f'"{model.name}" must be made with Make Game Model, and have visible faces')
    model.home.oldbones.scale *= kind.metres / metres

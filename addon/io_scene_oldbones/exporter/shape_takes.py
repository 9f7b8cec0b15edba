"""Samples the curves of shape keys for FBX takes, only at the frames where they change."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from bpy.types import Action, FCurve, Mesh, Object

from oldbones import _curves, _parts
from oldbones._fbx_takes import Curve, Take

from ..blender import bulk, compat, data_paths, fcurves
from ..scene.clips import clip_range
from ..scene.models import SceneModel


class Shape(NamedTuple):
    """Stands for a shape key of a mesh that is sent."""

    mesh: Mesh
    name: str
    #: Clips key it by this data path, if at all.
    path: str
    #: It has this weight in a clip that does not key it.
    rest: float
    limits: tuple[float, float]


def _driving_path(fcurve: FCurve, rig: Object) -> str:
    """Returns the rig's property that a driver only copies, as an import's does, or nothing."""
    targets = [target for variable in fcurve.driver.variables for target in variable.targets]
    is_copy = fcurve.driver.expression == "weight" and [each.id for each in targets] == [rig]
    return str(targets[0].data_path) if is_copy and not fcurve.mute else ""


def paths_of(model: SceneModel, item: Object) -> list[str] | None:
    """Returns the data path by which clips key each shape key but the Basis, if they do.

    It is None if only Blender can tell the weights, as with an artist's own drivers.
    """
    keys = item.data.shape_keys
    if not keys.use_relative:
        return None
    paths = [data_paths.shape_path(name) for name in keys.key_blocks.keys()[1:]]
    if not model.rig:
        return paths if keys == model.animated else [""] * len(paths)
    drivers = keys.animation_data.drivers if keys.animation_data else ()
    driven = {each.data_path: _driving_path(each, model.rig) for each in drivers}
    return [driven.get(path, "") for path in paths] if all(driven.values()) else None


def _changing(fcurve: FCurve, at: _parts.Array) -> _parts.Array:
    """Returns which of the frames `at` to sample: both ends, and those around each change."""
    if fcurve.modifiers or fcurve.extrapolation != "CONSTANT":
        return np.arange(len(at))
    frames, values = bulk.get(fcurve.keyframe_points, "co", np.float32, 2).T
    is_bent = bulk.get(fcurve.keyframe_points, "interpolation", np.uint8)[:-1] >= _curves.BEZIER
    moves = np.flatnonzero((values[1:] != values[:-1]) | is_bent)
    starts = np.searchsorted(at, frames[moves], "right").clip(1) - 1
    ends = np.searchsorted(at, frames[moves + 1]).clip(max=len(at) - 1) + 1
    return np.unique(np.concatenate([[0, len(at) - 1], *map(np.arange, starts, ends)]))


def read(
    model: SceneModel, shapes: list[Shape], frames: dict[Action, int], rate: int
) -> list[Take]:
    """Returns a take for each clip, which is to last that many frames."""
    by_path, owner, takes = defaultdict(list), model.animated, []
    for shape in shapes:
        by_path[shape.path].append(shape)
    raised = [shape for shape in shapes if shape.rest]
    for action, count in frames.items():
        at, seconds = np.linspace(*clip_range(action), count + 1), np.arange(count + 1) / rate
        curves = {
            (shape.mesh.name, shape.name): Curve(seconds[[0, -1]], np.full(2, shape.rest))
            for shape in raised
        }
        for fcurve in filter(fcurves.is_live, compat.fcurves(action, owner) if shapes else ()):
            for shape in by_path.get(fcurve.data_path, ()):
                chosen = _changing(fcurve, at)
                weights = np.fromiter(map(fcurve.evaluate, at[chosen].tolist()), float)
                curves[shape.mesh.name, shape.name] = Curve(
                    seconds[chosen], weights.clip(*shape.limits)
                )
        takes.append(Take(count / rate, {k: c for k, c in curves.items() if c.weights.any()}))
    return takes

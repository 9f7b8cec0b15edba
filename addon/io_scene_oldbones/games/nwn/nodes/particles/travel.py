"""Works out where an object is on other frames, from F-curves, without playing the scene."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import FCurve, Object, PoseBone
from mathutils import Euler, Matrix, Quaternion

from oldbones._parts import Array

from .....blender import compat, fcurves
from .....scene import actions, poses


def sampled(curves: Sequence[FCurve], rest: Sequence[float], frames: Array) -> Array:
    """Returns a property's components on each frame. Blender has no bulk call for that."""
    values = np.tile(np.array(rest, float), (len(frames), 1))
    if curves:
        distinct, places = np.unique(frames, return_inverse=True)
        for curve in curves:
            if curve.array_index < len(rest) and fcurves.is_live(curve):
                found = np.fromiter(map(curve.evaluate, distinct.tolist()), float)
                values[:, curve.array_index] = found[places]
    return values


def _rotation(mode: str, values: list[float]) -> Quaternion | Euler:
    if mode == "QUATERNION":
        return Quaternion(values).normalized()
    return Quaternion(values[1:], values[0]) if mode == "AXIS_ANGLE" else Euler(values, mode)


class Travel:
    """Knows the world matrices of objects and bones on those frames. It ignores constraints."""

    def __init__(self, frames: Array) -> None:
        self.frames, self._places = np.unique(frames, return_inverse=True)
        self._worlds: dict[Object | PoseBone, Array] = {}
        self._curves: dict[Object, dict[str, list[FCurve]]] = {}

    def _curves_of(self, item: Object) -> dict[str, list[FCurve]]:
        if item not in self._curves:
            action, found = actions.active(item), self._curves.setdefault(item, {})
            for curve in compat.fcurves(action, item) if action else ():
                found.setdefault(curve.data_path, []).append(curve)
        return self._curves[item]

    def _basis(self, holder: Any) -> Array:
        mode, curves = holder.rotation_mode, self._curves_of(holder.id_data)
        names = ("location", poses.rotation_name(mode), "scale")
        keyed = [curves.get(holder.path_from_id(name), []) for name in names]
        if not any(keyed):
            return np.array(holder.matrix_basis)
        columns = (
            sampled(own, getattr(holder, name)[:], self.frames).tolist()
            for name, own in zip(names, keyed, strict=True)
        )
        rows = zip(*columns, strict=True)
        return np.array([Matrix.LocRotScale(at, _rotation(mode, r), size) for at, r, size in rows])

    def _above(self, holder: Any) -> Array:
        if isinstance(holder, PoseBone):
            rest, parent = holder.bone.matrix_local, holder.parent
            rest = parent.bone.matrix_local.inverted() @ rest if parent else rest
            return self._world(parent or holder.id_data) @ np.array(rest)
        parent, offset = holder.parent, holder.matrix_parent_inverse
        if not parent:
            return np.identity(4)
        if bone := holder.parent_type == "BONE" and parent.pose.bones.get(holder.parent_bone):
            parent, offset = bone, Matrix.Translation((0, bone.bone.length, 0)) @ offset
        return self._world(parent) @ np.array(offset)

    def _world(self, holder: Any) -> Array:
        if holder not in self._worlds:
            self._worlds[holder] = self._above(holder) @ self._basis(holder)
        return self._worlds[holder]

    def of(self, item: Object) -> tuple[Array, Array]:
        """Returns its location and its Euler rotation on each frame."""
        matrices = self._world(item).reshape(-1, 4, 4)
        rotations = np.array([Matrix(each).to_euler() for each in matrices.tolist()])
        places = self._places if len(matrices) > 1 else np.zeros_like(self._places)
        return matrices[places, :3, 3], rotations[places]

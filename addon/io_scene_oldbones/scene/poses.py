"""Reads and blends poses. A pose has the value of each channel that a clip can key."""

from typing import TypeAlias

from bpy.types import ID, Action, Object, PoseBone
from mathutils import Quaternion

from ..blender import compat, data_paths

#: Its keys are a data path and an index.
Pose: TypeAlias = dict[tuple[str, int], float]

_ROTATIONS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}


def rotation_name(mode: str) -> str:
    return _ROTATIONS.get(mode, "rotation_euler")


def of_bone(bone: PoseBone | Object, *names: str) -> Pose:
    return {
        (bone.path_from_id(name), index): value
        for name in names
        for index, value in enumerate(getattr(bone, name))
    }


def showing(owner: ID) -> Pose:
    """Returns the pose that is showing, with changes that are not keyed yet."""
    if owner.id_type == "KEY":
        return {(block.path_from_id("value"), 0): block.value for block in owner.key_blocks[1:]}
    pose: Pose = {}
    for bone in owner.pose.bones if owner.pose else [owner]:
        pose |= of_bone(bone, "location", rotation_name(bone.rotation_mode), "scale")
    action = owner.animation_data and owner.animation_data.action
    for fcurve in compat.fcurves(action, owner) if action else ():
        path, index = fcurve.data_path, fcurve.array_index
        if data_paths.resolves(owner, path) and not isinstance(
            value := owner.path_resolve(path), str
        ):
            pose[path, index] = float(value[index] if hasattr(value, "__len__") else value)
    return pose


def keyed(owner: ID, action: Action, frame: float) -> Pose:
    return {(c.data_path, c.array_index): c.evaluate(frame) for c in compat.fcurves(action, owner)}


def _rotations(pose: Pose) -> dict[str, Quaternion]:
    paths = {path for path, _ in pose if path.endswith("rotation_quaternion")}
    return {p: Quaternion([pose.get((p, i), float(i == 0)) for i in range(4)]) for p in paths}


def _with_rotations(pose: Pose, rotations: dict[str, Quaternion]) -> Pose:
    return pose | {(path, i): rotation[i] for path, rotation in rotations.items() for i in range(4)}


def nearest(pose: Pose, neighbour: Pose) -> Pose:
    """Returns the same pose, with the quaternions that take the short way from the neighbour's."""
    near = _rotations(neighbour)
    far = {
        p: -rotation
        for p, rotation in _rotations(pose).items()
        if rotation.dot(near.get(p, Quaternion())) < 0
    }
    return _with_rotations(pose, far)


def between(first: Pose, last: Pose, factor: float, stepped: bool) -> Pose:
    """Blends two poses. If `stepped`, a custom property, such as a sprite, changes halfway."""
    mixed = {
        key: v
        + (last.get(key, v) - v) * (round(factor) if stepped and key[0][-1] == "]" else factor)
        for key, v in first.items()
    }
    starts, ends = _rotations(first), _rotations(last)
    rotations = {
        path: rotation.normalized().slerp(ends[path].normalized(), factor)
        for path, rotation in starts.items()
        if ends.get(path, rotation) != rotation
    }
    return _with_rotations(last | mixed, rotations)

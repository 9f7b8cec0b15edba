"""A pose: the value of each channel that a clip can key."""

from typing import TypeAlias

from bpy.types import ID, Action, PoseBone
from mathutils import Quaternion

from ..blender import compat, data_paths

#: By data path and index.
Pose: TypeAlias = dict[tuple[str, int], float]

_ROTATIONS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}


def rotation_name(mode: str) -> str:
    return _ROTATIONS.get(mode, "rotation_euler")


def of_bone(bone: PoseBone, *names: str) -> Pose:
    return {
        (bone.path_from_id(name), index): value
        for name in names
        for index, value in enumerate(getattr(bone, name))
    }


def showing(owner: ID) -> Pose:
    """With changes that are not keyed yet."""
    if owner.id_type == "KEY":
        return {(block.path_from_id("value"), 0): block.value for block in owner.key_blocks[1:]}
    pose: Pose = {}
    for bone in owner.pose.bones:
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


def _turns(pose: Pose) -> dict[str, Quaternion]:
    paths = {path for path, _ in pose if path.endswith("rotation_quaternion")}
    return {p: Quaternion([pose.get((p, i), float(i == 0)) for i in range(4)]) for p in paths}


def _with_turns(pose: Pose, turns: dict[str, Quaternion]) -> Pose:
    return pose | {(path, i): turn[i] for path, turn in turns.items() for i in range(4)}


def nearest(pose: Pose, neighbour: Pose) -> Pose:
    """The same pose, with the quaternions that take the short way from the neighbour's."""
    near = _turns(neighbour)
    far = {p: -turn for p, turn in _turns(pose).items() if turn.dot(near.get(p, Quaternion())) < 0}
    return _with_turns(pose, far)


def between(first: Pose, last: Pose, share: float, stepped: bool) -> Pose:
    """In a stepped model a custom property is a choice, such as a sprite, and changes halfway."""
    mixed = {
        key: v + (last.get(key, v) - v) * (round(share) if stepped and key[0][-1] == "]" else share)
        for key, v in first.items()
    }
    starts, ends = _turns(first), _turns(last)
    turns = {
        path: turn.normalized().slerp(ends[path].normalized(), share)
        for path, turn in starts.items()
        if ends.get(path, turn) != turn
    }
    return _with_turns(last | mixed, turns)

"""Writes a clip's tracks into an Action, in each bone's own mode of rotation."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from bpy.types import Action, Object, PoseBone
from mathutils import Euler, Quaternion

from oldbones import _core, _curves, _parts

from ..blender import compat
from ..importer.clips import address_in, write_curves
from ..scene import fcurve_io, poses, turns
from ..scene.skeleton import Skeleton


def _in_mode(rotations: _parts.Array, mode: str) -> _parts.Array:
    """Blender converts rotations only one at a time, and only so keeps angles from jumping."""
    rows: list[Sequence[float]] = []
    for rotation in map(Quaternion, rotations.tolist()):
        if mode == "AXIS_ANGLE":
            axis, angle = rotation.to_axis_angle()
            rows.append((angle, *axis))
        else:
            rows.append(rotation.to_euler(mode, rows[-1] if rows else Euler()))
    return np.array(rows)


def _leave_quaternions(action: Action, rig: Object, bone: PoseBone) -> None:
    """Keys every frame, since angles blend along other ways than quaternions do."""
    holder, path = compat.curve_holder(action, rig), bone.path_from_id("rotation_quaternion")
    old = list(filter(None, (holder.fcurves.find(path, index=index) for index in range(4))))
    if not old:
        return
    turn = turns.Turn(old)
    frames = np.union1d(turn.frames, np.arange(np.ceil(turn.frames[0]), turn.frames[-1]))
    rotations = (
        turns.along_arcs(turn.frames, turn.values, frames) if frames[1:].size else turn.values
    )
    columns = _in_mode(rotations, bone.rotation_mode).T
    for fcurve in old:
        holder.fcurves.remove(fcurve)
    path, make = (
        bone.path_from_id(poses.rotation_name(bone.rotation_mode)),
        compat.curve_maker(holder),
    )
    curves = _curves.joined([_curves.linear(frames.tolist(), each) for each in columns])
    fcurve_io.write([make(path, index, bone.name) for index in range(len(columns))], curves)


def curves_of(
    model: _parts.Model, clip: _parts.Clip, spaces: _parts.BoneSpaces, start: float = 0
) -> _parts.CurveBatch:
    """Returns the curves of a clip of that model."""
    handle = _core.to_handle(_parts.Document(format="", models=[replace(model, clips=[clip])]))
    batch = _core.curves_of_clip(handle, 0, 0, spaces, False)
    batch.curves = _curves.shifted(batch.curves, start)
    return batch


def write(
    action: Action,
    rig: Object,
    batch: _parts.CurveBatch,
    bones: Skeleton,
    meshes: Sequence[Object] = (),
) -> None:
    """The Action must have none of these curves yet."""
    write_curves(action, rig, batch, address_in(bones, meshes))
    for bone in (each for each in rig.pose.bones if each.rotation_mode != "QUATERNION"):
        _leave_quaternions(action, rig, bone)

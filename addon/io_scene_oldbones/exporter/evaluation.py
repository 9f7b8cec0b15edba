"""Has Blender evaluate the scene, clip by clip, and puts everything back."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Bone, Depsgraph, Object
from mathutils import Matrix

from oldbones import _parts, _sampling

from ..blender import bulk, compat, data_paths
from ..blender.overrides import posing, temporarily
from ..scene import playback
from ..scene.skeleton import Skeleton
from .clip_sources import ClipSpan, assigned

_NEUTRAL = {**playback.POSE_AT_REST, "scale": (1, 1, 1), "value": (0,)}

Channel = tuple[ID, str, int]


def _get(owner: ID, path: str, index: int) -> Any:
    value = owner.path_resolve(path)
    return value[index] if hasattr(value, "__len__") and not isinstance(value, str) else value


def _set(owner: ID, path: str, index: int, value: Any) -> None:
    if _get(owner, path, index) == value:
        return
    whole = owner.path_resolve(path)
    if hasattr(whole, "__len__") and not isinstance(whole, str):
        whole[index] = value
    elif path.endswith('"]'):
        above, _, name = path.rpartition('["')
        (owner.path_resolve(above) if above else owner)[json.loads(f'"{name[:-1]}')] = value
    else:
        above, _, name = path.rpartition(".")
        setattr(owner.path_resolve(above) if above else owner, name, value)


def keyed_channels(owners: list[ID], spans: list[ClipSpan]) -> set[Channel]:
    return {
        (owner, curve.data_path, curve.array_index)
        for owner in owners
        for action in {*assigned(owner), *(span.action_of(owner) for span in spans)} - {None}
        for curve in compat.fcurves(action, owner)
    }


def _neutral(path: str, index: int, present: Any) -> Any:
    """Returns a channel's value in a clip that does not key it."""
    name = path.rpartition("].")[2]
    inner = path.startswith(("pose.bones[", "key_blocks[")) and name in _NEUTRAL
    return _NEUTRAL[name][index] if inner and ".constraints[" not in path else present


class Evaluator:
    def __init__(self, owners: list[ID], spans: list[ClipSpan]) -> None:
        self.scene = bpy.context.scene
        self.owners = owners
        self.total, self.done = len(spans), 0
        self.values = {
            channel: _get(*channel)
            for channel in keyed_channels(owners, spans)
            if data_paths.resolves(*channel[:2])
        }
        self.poses = [
            (owner.pose.bones, name, bulk.get(owner.pose.bones, name, np.float32, width))
            for owner in owners
            for name, width in playback.POSE_WIDTHS.items()
            if getattr(owner, "pose", None)
        ]

    def _restore(self, frame: int, subframe: float) -> None:
        self.scene.frame_set(frame, subframe=subframe)
        # This comes last, since what was posed but not yet keyed has just been overwritten.
        for channel, value in self.values.items():
            _set(*channel, value)
        for bones, name, values in self.poses:
            bulk.put(bones, name, values, np.float32)
            bones.id_data.update_tag()
        bpy.context.window_manager.progress_end()

    @contextmanager
    def running(self) -> Iterator[None]:
        bpy.context.window_manager.progress_begin(0, 100)
        with ExitStack() as stack:
            stack.enter_context(posing([o for o in self.owners if isinstance(o, Object)], "POSE"))
            stack.callback(self._restore, self.scene.frame_current, self.scene.frame_subframe)
            yield

    @contextmanager
    def _playing(self, span: ClipSpan) -> Iterator[None]:
        with ExitStack() as stack:
            for owner, action in (span.playing or {}).items():
                if not (owner.animation_data or action):
                    continue
                if not owner.animation_data:
                    stack.callback(owner.animation_data_clear)
                data = owner.animation_data_create()
                stack.enter_context(temporarily(data, use_tweak_mode=False))
                stack.enter_context(temporarily(data, use_nla=False, action_influence=1))
                stack.enter_context(compat.playing(data, action))
            for (owner, path, index), value in self.values.items() if span.playing else ():
                _set(owner, path, index, _neutral(path, index, value))
            yield

    @contextmanager
    def play(self, span: ClipSpan, times: _parts.Array) -> Iterator[Iterator[Depsgraph]]:
        """Gives the scene at each time."""

        def graphs() -> Iterator[Depsgraph]:
            for index, frame in enumerate(span.frames(times).round(4).tolist()):
                playback.go_to(self.scene, frame)
                progress = (self.done + index / len(times)) / self.total
                bpy.context.window_manager.progress_update(100 * progress)
                yield bpy.context.evaluated_depsgraph_get()
            self.done += 1

        with self._playing(span):
            yield graphs()


@dataclass
class Joint:
    """Names the object or bone behind a node."""

    item: Object
    bone: Bone | None
    #: This leads from the node's space to that of the object or bone.
    correction: Matrix
    #: Its F-curves alone don't tell where it is, so Blender must evaluate it.
    evaluated: bool


class Recorder:
    """Notes where each joint is, moment by moment."""

    def __init__(self, skeleton: Skeleton, joints: list[Joint], space: Matrix | None) -> None:
        """Takes the matrix from the world to the model's space, or None for the armature's."""
        self.skeleton, self.joints, self.space = skeleton, joints, space
        self.worlds: dict[Object, list[Matrix]] = {joint.item: [] for joint in joints}
        self.poses: dict[Object, list[_parts.Array]] = {j.item: [] for j in joints if j.bone}

    def note(self, graph: Depsgraph) -> None:
        for item, worlds in self.worlds.items():
            evaluated = item.evaluated_get(graph)
            worlds.append(self.space @ evaluated.matrix_world if self.space else Matrix())
            if item in self.poses:
                self.poses[item].append(bulk.get(evaluated.pose.bones, "matrix", np.float32, 16))

    def _matrices(self, index: int) -> _parts.Array:
        joint = self.joints[index]
        matrices = np.array(self.worlds[joint.item])
        if joint.bone:
            row = joint.item.pose.bones.find(joint.bone.name)
            posed = np.array([pose[row] for pose in self.poses[joint.item]])
            matrices = matrices @ posed.reshape(-1, 4, 4).transpose(0, 2, 1)
        matrices = matrices @ np.array(joint.correction)
        matrices[:, :3, 3] /= self.skeleton.unit
        return matrices

    def tracks(
        self, times: _parts.Array, wanted: Iterable[int], warnings: list[str]
    ) -> list[_parts.Track]:
        found, said = _sampling.tracks_of_matrices(
            self.skeleton.nodes, wanted, times, self._matrices
        )
        warnings += said
        return found

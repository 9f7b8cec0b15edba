"""Has Blender evaluate the scene, clip by clip, and puts everything back."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Depsgraph, Object

from oldbones import _parts

from ..blender import bulk, compat, data_paths
from ..blender.overrides import posing, temporarily
from ..scene import playback
from .clip_sources import Take, assigned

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


def keyed_channels(owners: list[ID], takes: list[Take]) -> set[Channel]:
    return {
        (owner, curve.data_path, curve.array_index)
        for owner in owners
        for action in {*assigned(owner), *(take.action_of(owner) for take in takes)} - {None}
        for curve in compat.fcurves(action, owner)
    }


def _neutral(path: str, index: int, present: Any) -> Any:
    """Where a clip that does not key it has a bone or a shape key."""
    name = path.rpartition("].")[2]
    inner = path.startswith(("pose.bones[", "key_blocks[")) and name in _NEUTRAL
    return _NEUTRAL[name][index] if inner and ".constraints[" not in path else present


class Player:
    def __init__(self, owners: list[ID], takes: list[Take]) -> None:
        self.scene = bpy.context.scene
        self.owners = owners
        self.total, self.done = len(takes), 0
        self.values = {
            channel: _get(*channel)
            for channel in keyed_channels(owners, takes)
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
        # Last, since what was posed but not yet keyed has just been overwritten.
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
    def _playing(self, take: Take) -> Iterator[None]:
        with ExitStack() as stack:
            for owner, action in (take.playing or {}).items():
                if not (owner.animation_data or action):
                    continue
                if not owner.animation_data:
                    stack.callback(owner.animation_data_clear)
                data = owner.animation_data_create()
                stack.enter_context(temporarily(data, use_tweak_mode=False))
                stack.enter_context(temporarily(data, use_nla=False, action_influence=1))
                stack.enter_context(compat.playing(data, action))
            for (owner, path, index), value in self.values.items() if take.playing else ():
                _set(owner, path, index, _neutral(path, index, value))
            yield

    @contextmanager
    def play(self, take: Take, times: _parts.Array) -> Iterator[Iterator[Depsgraph]]:
        """Gives the scene at each time."""

        def moments() -> Iterator[Depsgraph]:
            for index, frame in enumerate(take.frames(times).round(4).tolist()):
                playback.go_to(self.scene, frame)
                share = (self.done + index / len(times)) / self.total
                bpy.context.window_manager.progress_update(100 * share)
                yield bpy.context.evaluated_depsgraph_get()
            self.done += 1

        with self._playing(take):
            yield moments()

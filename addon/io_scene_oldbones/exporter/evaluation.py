"""Has Blender evaluate the scene, at rest and clip by clip, and puts everything back."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy
import numpy as np
from bpy.types import ID, Depsgraph, Object

from ..blender import bulk, compat, data_paths, dependencies
from ..blender.overrides import posing, temporarily
from ..scene import models, playback, scope
from .animation import Animation
from .clip_sources import ClipSpan


def _rest_pose(rig: Object) -> None:
    """Puts the imported bones to rest, as each of the file's clips finds them."""
    for posed in (each for each in rig.pose.bones if each.bone.oldbones.record):
        for name, rest in (
            *playback.POSE_AT_REST.items(),
            ("scale", posed.bone.oldbones.posed_scale),
        ):
            setattr(posed, name, rest)


class Evaluator:
    def __init__(self, animation: Animation, blocks: list[ID]) -> None:
        self.scene, self.owners = bpy.context.scene, animation.owners
        self.rigs = [block for block in blocks if getattr(block, "pose", None)]
        self.simulates = any(map(dependencies.is_simulated, blocks))
        channels = [
            (owner, path)
            for owner in self.owners
            for path in animation.keyed_paths(owner)
            if data_paths.resolves(owner, path)
        ]
        self.held = {channel: animation.held(*channel) for channel in channels}
        self.has_moved = False

    @contextmanager
    def running(self) -> Iterator[None]:
        """Lets the scene be changed by the other methods, until it is left."""
        frame, subframe = self.scene.frame_current, self.scene.frame_subframe
        values = {channel: data_paths.values_at(*channel) for channel in self.held}
        poses = [
            (rig.pose.bones, name, bulk.get(rig.pose.bones, name, np.float32, width))
            for rig in self.rigs
            for name, width in playback.POSE_WIDTHS.items()
        ]
        # Blender deselects an object that a clip hides.
        selected = bpy.context.view_layer.objects.selected[:]
        with playback.paused():
            try:
                yield
            finally:
                if self.has_moved:
                    self.scene.frame_set(frame, subframe=subframe)
                else:
                    bpy.context.view_layer.update()
                # This comes last, since what was posed but not yet keyed has just been overwritten.
                for (owner, path), components in values.items():
                    data_paths.set_values(owner, path, components)
                for bones, name, numbers in poses:
                    bulk.put(bones, name, numbers, np.float32)
                    bones.id_data.update_tag()
                bpy.context.view_layer.update()
                for item in selected:
                    item.select_set(True)

    def graph_at(self, frame: float) -> Depsgraph:
        self.has_moved = True
        playback.go_to(self.scene, round(frame, 4))
        return bpy.context.evaluated_depsgraph_get()

    def _assign(self, stack: ExitStack, owner: ID, action: bpy.types.Action | None) -> None:
        if not owner.animation_data:
            stack.callback(owner.animation_data_clear)
        data = owner.animation_data_create()
        stack.enter_context(temporarily(data, use_tweak_mode=False))
        alone = {"use_nla": False, "action_influence": 1, "action_blend_type": "REPLACE"}
        stack.enter_context(temporarily(data, **alone, action_extrapolation="HOLD"))
        stack.enter_context(compat.playing(data, action))

    def _hold(self) -> None:
        for (owner, path), components in self.held.items():
            data_paths.set_values(owner, path, components)
        for rig in filter(models.has_imported_bones, self.rigs):
            _rest_pose(rig)

    @contextmanager
    def at_rest(self, position: str, frame: float | None) -> Iterator[Depsgraph]:
        """Gives the scene at that frame, with no Action playing and nothing hidden for a while."""
        with ExitStack() as stack:
            for owner in self.owners:
                self._assign(stack, owner, None)
                for driver in owner.animation_data.drivers:
                    if driver.data_path in scope.VISIBILITY:
                        stack.enter_context(temporarily(driver, mute=True))
                        stack.enter_context(temporarily(owner, **{driver.data_path: False}))
            self._hold()
            for owner, path in (each for each in self.held if each[1] in scope.VISIBILITY):
                setattr(owner, path, False)
            stack.enter_context(posing(self.rigs, position))
            yield bpy.context.evaluated_depsgraph_get() if frame is None else self.graph_at(frame)

    @contextmanager
    def playing(self, span: ClipSpan) -> Iterator[None]:
        """Sets the scene up so that `graph_at` shows the span."""
        with ExitStack() as stack:
            for owner in () if span.playing is None else self.owners:
                self._assign(stack, owner, span.action_of(owner))
            if span.top_track:
                data = span.top_track.id_data.animation_data
                stack.enter_context(temporarily(data, use_tweak_mode=False))
                stack.enter_context(compat.playing(data, None))
                for track in data.nla_tracks[data.nla_tracks[:].index(span.top_track) + 1 :]:
                    stack.enter_context(temporarily(track, mute=True))
            self._hold()
            stack.enter_context(posing(self.rigs, "POSE"))
            # A simulation knows a frame only once it has run through all before it.
            first = min(self.scene.frame_start, math.floor(span.start))
            for frame in range(first, math.ceil(span.end) + 1) if self.simulates else ():
                self.graph_at(frame)
            yield

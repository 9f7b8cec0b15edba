"""Has Blender evaluate the scene, at rest and clip by clip, and puts everything back."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy
from bpy.types import ID, Depsgraph, Object, Scene

from ..blender import compat, data_paths, dependencies
from ..blender.overrides import outside_tweak_mode, posing, temporarily
from ..scene import models, playback, scope
from . import unkeyed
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
        self._animation = animation
        self.rigs = [block for block in blocks if getattr(block, "pose", None)]
        self.simulates = any(map(dependencies.is_simulated, blocks))
        channels = [
            (owner, path)
            for owner in self.owners
            for path in animation.keyed_paths(owner)
            if data_paths.resolves(owner, path)
        ]
        self.held = {channel: animation.held(*channel) for channel in channels}
        #: These are the channels that no bulk call sets.
        self._others = [
            (owner, path)
            for owner, path in channels
            if not (owner in self.rigs and playback.is_pose_channel(path))
        ]
        self.has_moved = False
        self._held_poses: list[unkeyed.Pose] | None = None
        self._unkeyed = unkeyed.Unkeyed()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Lets the scene be changed by the other methods, until it is left."""
        frame, subframe = self.scene.frame_current, self.scene.frame_subframe
        # Markers choose the camera.
        camera = self.scene.camera
        for block in dict.fromkeys([*self.owners, *self.rigs]):
            self._unkeyed.note(block, self._animation.keyed_paths(block))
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
                self._unkeyed.put_back()
                if self.scene.camera != camera:
                    self.scene.camera = camera
                bpy.context.view_layer.update()
                for item in selected:
                    item.select_set(True)

    def graph_at(self, frame: float, scene: Scene | None = None) -> Depsgraph:
        """Goes to the frame in the artist's scene, or else in that temporary one."""
        if not (scene or self.has_moved):
            self._unkeyed.note_all_others()
            self.has_moved = True
        playback.go_to(scene or self.scene, round(frame, 4))
        if scene:
            return scene.view_layers[0].depsgraph
        return bpy.context.evaluated_depsgraph_get()

    def _assign(self, stack: ExitStack, owner: ID, action: bpy.types.Action | None) -> None:
        if not owner.animation_data:
            stack.callback(owner.animation_data_clear)
        data = owner.animation_data_create()
        stack.enter_context(outside_tweak_mode(data))
        alone = {"use_nla": False, "action_influence": 1, "action_blend_type": "REPLACE"}
        stack.enter_context(temporarily(data, **alone, action_extrapolation="HOLD"))
        stack.enter_context(compat.playing(data, action))

    def _hold(self) -> None:
        is_first = self._held_poses is None
        for owner, path in self.held if is_first else self._others:
            data_paths.set_values(owner, path, self.held[owner, path])
        if self._held_poses is not None:
            unkeyed.put_poses(self._held_poses)
            return
        for rig in filter(models.has_imported_bones, self.rigs):
            _rest_pose(rig)
        self._held_poses = unkeyed.poses_of(self.rigs)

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
                stack.enter_context(compat.without_muted_strips(owner.animation_data))
            if span.top_track:
                data = span.top_track.id_data.animation_data
                stack.enter_context(outside_tweak_mode(data))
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

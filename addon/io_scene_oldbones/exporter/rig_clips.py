"""Plays Actions on any armature, and returns its bones and their motion for retargeting."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

import bpy
import numpy as np
from bpy.types import Action, Depsgraph, Object, Scene

from oldbones import _core, _matrices, _parts
from oldbones._parts import Array

from ..blender import bulk, dependencies
from ..blender.hierarchy import parents_first
from ..blender.overrides import temporarily
from ..scene import clip_links, stored
from ..scene.actions import clip_name
from . import frame_handlers, isolation
from .animation import Animation
from .clip_sources import ClipSpan
from .clips import events_of
from .evaluation import Evaluator

# Whatever the scene's rate, a clip is looked at about as often as the games show it.
_RATE = 30


def _rigid(matrices: Array) -> Array:
    """Takes the scale and the shear out of matrices, which a stretching bone would pass on."""
    left, _, right = np.linalg.svd(matrices[..., :3, :3])
    axes = left @ right
    rigid = matrices.astype(np.float64)
    rigid[..., :3, :3] = axes * np.sign(np.linalg.det(axes))[..., None, None]
    return rigid


def _in_world(rig: Object, columns: Array) -> Array:
    found: Array = np.array(rig.matrix_world) @ columns.reshape(-1, 4, 4).transpose(0, 2, 1)
    return found


class RigReader:
    """Has a node for each bone, in the world's space and with the bone's own axes."""

    def __init__(self, rig: Object) -> None:
        self.rig = rig
        self.bones = parents_first(rig.data.bones[:])
        indices = {bone: index for index, bone in enumerate(self.bones)}
        self.parents = [indices.get(bone.parent, _parts.NONE) for bone in self.bones]
        self._posed = [rig.pose.bones.find(bone.name) for bone in self.bones]

    def nodes(self, shown: Object | None = None) -> list[_parts.Node]:
        """Returns them at rest, where the armature stands now or as the evaluated one does."""
        rows = np.array([bone.matrix_local for bone in self.bones]).reshape(-1, 4, 4)
        world = _rigid(np.array((shown or self.rig).matrix_world) @ rows)
        above = np.concatenate([world, np.identity(4)[None]])[self.parents]
        parts = map(_matrices.decomposed, np.linalg.inv(above) @ world)
        return [
            _parts.Node(name=bone.name, parent=parent, translation=tuple(at), rotation=tuple(turn))
            for bone, parent, (at, turn, _) in zip(self.bones, self.parents, parts, strict=True)
        ]

    def _pose(self, graph: Depsgraph) -> Array:
        shown = self.rig.evaluated_get(graph)
        return _in_world(shown, bulk.get(shown.pose.bones, "matrix", np.float32, 16))[self._posed]

    def _tracks(self, nodes: list[_parts.Node], times: Array, poses: Array) -> list[_parts.Track]:
        still = np.broadcast_to(np.identity(4), (len(times), 1, 4, 4))
        columns = np.concatenate([_rigid(poses), still], 1).transpose(0, 1, 3, 2)
        pairs = (columns[:, [index, parent]] for index, parent in enumerate(self.parents))
        return [
            track
            for index, (node, pair) in enumerate(zip(nodes, pairs, strict=True))
            for track in _core.tracks_of_poses(node, index, times, pair.astype(np.float32))[0]
        ]

    @contextmanager
    def _stage(self, blocks: list[bpy.types.ID]) -> Iterator[Scene | None]:
        """Gives a scene without the armature's meshes, if it moves there as it does here."""
        is_plain = not any(isolation.reads_outside(each, blocks) for each in blocks)
        with ExitStack() as stack:
            stack.enter_context(temporarily(self.rig, hide_viewport=False))
            if is_plain and not (frame_handlers.are_foreign() or self.rig.is_library_indirect):
                stack.enter_context(frame_handlers.suspended())
                scene = isolation.temporary_scene(stack)
                scene.collection.objects.link(self.rig)
                yield scene
            else:
                yield None

    def read(self, actions: Sequence[Action], fps: float) -> _parts.Model:
        """Returns a clip for each Action, with at least `fps` keys a second."""
        scene, rig = bpy.context.scene, self.rig
        spans = [ClipSpan.of_action(each, scene, {rig: each}) for each in actions]
        blocks = list(dict.fromkeys([rig, *dependencies.Uses().closure([rig], set())]))
        evaluator = Evaluator(Animation([rig], spans, is_plain=False), blocks)
        model = _parts.Model(name=rig.name)
        with evaluator.running(), self._stage(blocks) as stage:
            for action, span in zip(actions, spans, strict=True):
                shares = np.linspace(0, 1, max(round(span.seconds * (fps or _RATE)), 1) + 1)
                with evaluator.playing(span):
                    first = evaluator.graph_at(span.start, stage)
                    model.nodes = model.nodes or self.nodes(rig.evaluated_get(first))
                    frames = (span.start + shares * (span.end - span.start)).tolist()
                    poses = np.array([self._pose(evaluator.graph_at(f, stage)) for f in frames])
                tracks = self._tracks(model.nodes, shares * span.seconds, poses)
                model.clips.append(_described(action, span, tracks))
        return model


def _described(action: Action, span: ClipSpan, tracks: list[_parts.Track]) -> _parts.Clip:
    clip = clip_links.without_keys(action, clip_links.Numbering({action: 0}), bpy.context.scene)
    clip.events += events_of(action, stored.clip_record(action), span.start, span.speed)
    clip.name, clip.seconds, clip.tracks = clip_name(action), span.seconds, tracks
    return clip

"""Gives clips the motion that F-curves don't tell, in the best way that the format has for it.

That is keys of nodes where those can show it, and else vertex frames.
"""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from oldbones import _deforming, _parts, _sampling
from oldbones._parts import Channel

from ..blender.steps import Steps
from . import frame_handlers
from .clip_sources import ClipSpan
from .contents import MOVING_PATHS
from .evaluation import Evaluator
from .isolation import Isolation
from .joint_matrices import JointMatrices
from .nodes import Hierarchy
from .pieces import Piece, give_own_node
from .recording import Recorder, Recording
from .sampled_frames import NOISE, SampledFrames

# A skin that is only compared with Blender's mesh is looked at so often in each clip.
_CHECKS = 5


class Motion:
    def __init__(self, hierarchy: Hierarchy, pieces: list[Piece], isolation: Isolation) -> None:
        self.hierarchy, self.pieces, self.exporting = hierarchy, pieces, hierarchy.exporting
        self.options = self.exporting.options
        self.blinking = [piece for piece in pieces if piece.blinks and self.options.alpha_node]
        for piece in self.blinking:
            self._give_alpha_node(piece)
        for piece in (each for each in pieces if each.blinks and each not in self.blinking):
            piece.cause, piece.follows_skin = "its keyed visibility", False
        self.evaluated = [i for i, joint in enumerate(hierarchy.joints) if joint.evaluated]
        #: These tracks were made from samples.
        self.new_tracks: list[_parts.Track] = []
        self.frames = SampledFrames(hierarchy, pieces)
        self._isolation = isolation
        self._joints = cache(partial(JointMatrices, hierarchy))

    def _give_alpha_node(self, piece: Piece) -> None:
        hierarchy, nodes = self.hierarchy, self.hierarchy.skeleton.nodes
        base = piece.scene_mesh.base
        is_own = base and piece.node >= 0 and nodes[piece.node].origin == base.node
        if is_own or piece.item in hierarchy.described:
            return
        give_own_node(hierarchy, piece)
        nodes[-1].attributes = dict(self.options.alpha_node or {})

    def watch_handlers(self, span: ClipSpan, evaluator: Evaluator) -> None:
        """Has the meshes sampled that a frame handler moves in that clip."""
        unwatched = [piece for piece in self.pieces if piece.follows_skin or not piece.cause]
        slack = 10 * NOISE * self.frames.size
        for piece in frame_handlers.moved_pieces(unwatched, evaluator, span, slack):
            piece.cause, piece.follows_skin = "a frame change handler", False

    def _travels(self, span: ClipSpan) -> bool:
        """Tells whether an imported model moves as a whole in this clip."""
        contents = self.hierarchy.contents
        top = contents.top
        curves = self.hierarchy.animation.curves(span.action_of(top), top) if top else {}
        is_keyed = any(path.startswith(MOVING_PATHS) for path in curves)
        return bool(top) and (
            is_keyed
            or contents.is_steered(top)
            or (span.playing is None and self.hierarchy.moves(top))
        )

    def _has_lost_scale(self, clip: _parts.Clip) -> bool:
        """Tells whether it scales a node in a way that only vertex frames can show."""
        if self.exporting.bakes_frames or not self.exporting.holds_frames:
            return False
        for track in (each for each in clip.tracks if each.channel == Channel.SCALE):
            values = track.values.reshape(-1, 3)
            lost = np.ptp(values, axis=1) if self.options.scales_evenly else abs(values - 1)
            if lost.max() > 1e-3:
                return True
        return False

    def _needs_joints(self, span: ClipSpan, clip: _parts.Clip) -> bool:
        is_layered = span.is_layered(self.hierarchy.animation.owners)
        return bool(
            self.evaluated or is_layered or self._travels(span) or self._has_lost_scale(clip)
        )

    def needs_scene(self, span: ClipSpan, clip: _parts.Clip) -> bool:
        """Tells whether Blender must play the clip."""
        if clip.inherited and not self.exporting.is_foreign:
            return False
        is_shaped = self.blinking or any(piece.cause for piece in self.pieces)
        return bool(is_shaped or self._needs_joints(span, clip))

    def times_of(self, span: ClipSpan, clip: _parts.Clip, base: _parts.Clip | None) -> _parts.Array:
        rate, seconds = self.options.rate, max(clip.seconds, 0)
        has_frames = self.exporting.remasters and self.exporting.base_model.wraps
        if not (self.exporting.bakes_frames or (has_frames and base)):
            return _sampling.times_at_rate(seconds, rate or span.fps)
        if span.frame_count or (base and clip.rate and self.exporting.base_model.wraps):
            return np.arange(max(1, round(seconds * clip.rate))) / clip.rate
        if base and self.exporting.base_model.wraps and base.seconds:
            return base.tracks[0].times * (seconds / base.seconds)
        is_converted = self.exporting.is_foreign and self.exporting.scene_model.is_imported
        own = replace(clip, seconds=seconds, rate=0 if is_converted else clip.rate)
        return _sampling.times_of_frames(own, rate, self.options.finer)

    def _as_held(self, matrices: _parts.Array, has_fixed_root: bool) -> _parts.Array:
        """Returns what the format's nodes can have of the matrices. A root's come first."""
        if not (self.exporting.target and matrices.size):
            return matrices.copy()
        held = _deforming.as_held(matrices, self.options.scales_evenly)
        if has_fixed_root and self.options.has_fixed_root:
            held[:, 0] = self.hierarchy.skeleton.matrix(0)
        return held

    def _add_node_tracks(
        self, recorder: Recorder, clip: _parts.Clip, recording: Recording, nodes: list[int]
    ) -> Steps[None]:
        skeleton = self.hierarchy.skeleton
        family = _sampling.Family(skeleton.nodes, nodes)
        times, matrices = recording.times, recording.matrices[:, family.members]
        if not self.options.rate:
            joints, size = self._joints(tuple(family.members)), self.frames.size
            times, matrices = yield from recorder.refine(times, matrices, joints, family, size)
        matrices = self._as_held(matrices, recorder.travels and family.members[0] == 0)
        matrices[..., :3, 3] /= skeleton.unit
        found, said = family.tracks(times, matrices)
        self.exporting.warnings += said
        replaced = {index: skeleton.nodes[index] for index in nodes}
        slack = NOISE * self.frames.size / skeleton.unit / 4
        self.new_tracks += _sampling.replace_tracks(clip, replaced, found, times, slack)

    def _add_property_tracks(self, clip: _parts.Clip, recording: Recording) -> None:
        for (owner, path), values in recording.values.items():
            binding = self.hierarchy.bindings[owner][path]
            scaled = values * binding.factor
            self._set_property(
                clip, _sampling.track_of_values(binding.target, recording.times, scaled)
            )
        for piece, hidden in recording.hidden.items():
            node = self.hierarchy.skeleton.nodes[piece.node]
            alpha = np.where(hidden, 0, np.ravel(node.attributes.get("alpha", 1))[0])
            changes = np.append(0, np.flatnonzero(np.diff(alpha)) + 1)
            target = _parts.Target(channel=Channel.PROPERTY, target=piece.node, property="alpha")
            track = _sampling.track_of_values(target, recording.times[changes], alpha[changes])
            self._set_property(clip, replace(track, interpolation=_parts.Interpolation.STEP))

    def _set_property(self, clip: _parts.Clip, track: _parts.Track) -> None:
        own = (Channel.PROPERTY, track.target, track.property)
        clip.tracks = [t for t in clip.tracks if (t.channel, t.target, t.property) != own] + [track]

    def _keyed_properties(self) -> list[tuple[object, str]]:
        return [
            (owner, path)
            for owner, own in self.hierarchy.bindings.items()
            for path, binding in own.items()
            if binding.target.channel == Channel.PROPERTY
            and path in self.hierarchy.animation.keyed_paths(owner)
        ]

    def _add_jointed(
        self, recorder: Recorder, clip: _parts.Clip, times: _parts.Array
    ) -> Steps[None]:
        span, nodes = recorder.span, self.hierarchy.skeleton.nodes
        is_layered = span.is_layered(self.hierarchy.animation.owners)
        sampled = [p for p in self.pieces if p.cause or (is_layered and p.has_keys)]
        needs_joints = self._needs_joints(span, clip)
        if not (needs_joints or self.blinking) and all(piece.follows_skin for piece in sampled):
            times = np.linspace(0, times[-1], _CHECKS)
        properties = self._keyed_properties() if is_layered else []
        joints = self._joints(range(len(nodes)))
        recording = yield from recorder.record(times, joints, sampled, self.blinking, properties)
        held = self._as_held(recording.matrices, recorder.travels)
        differing = set(np.flatnonzero((held != recording.matrices).any((0, 2, 3))).tolist())
        wanted = [
            index
            for index, node in enumerate(nodes)
            if is_layered or index in self.evaluated or differing & {index, node.parent}
        ]
        if wanted and needs_joints:
            yield from self._add_node_tracks(recorder, clip, recording, wanted)
        self._add_property_tracks(clip, recording)
        self.frames.note(clip, recording, held, differing)

    def _has_tags(self) -> bool:
        """Tells whether the file keeps some nodes beside its frames, which must then have keys."""
        nodes = self.hierarchy.skeleton.nodes if self.exporting.has_surfaces else []
        return any(n.origin != _parts.NONE or n.name.lower().startswith("tag_") for n in nodes)

    def add_to(
        self, clip: _parts.Clip, span: ClipSpan, base: _parts.Clip | None, evaluator: Evaluator
    ) -> Steps[None]:
        times = self.times_of(span, clip, base)
        with evaluator.playing(span):
            recorder = Recorder(
                self.hierarchy, evaluator, self._isolation, span, self._travels(span)
            )
            if self._has_tags() or not self.exporting.bakes_frames:
                yield from self._add_jointed(recorder, clip, times)
                return
            # The scene is played anyway, and its vertices are exact.
            recording = yield from recorder.record(times, self._joints(()), self.pieces, [], [])
        clip.tracks = []
        for piece, points in recording.shapes.items():
            self.frames.add(piece, clip, times, points)

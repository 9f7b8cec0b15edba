"""Reads an imported model's Actions as clips."""

from dataclasses import replace

from bpy.types import Action, FCurve

from oldbones import Culprit, _base_clips, _parts
from oldbones._errors import about
from oldbones._parts import Channel

from ..blender import data_paths
from ..scene import clip_links, settings, stored
from ..scene.clips import clip_fps, clip_name, clip_range, clip_seconds
from . import controls, tracks
from .clip_sources import ClipSpan
from .context import ExportContext, base_part
from .evaluation import Evaluator, Joint, Recorder
from .meshes import SceneMesh


def events_of(
    action: Action, record: stored.ClipRecord, start: float, fps: float
) -> list[_parts.Event]:
    """Returns an event for each marker. One that has not moved keeps its exact time."""
    events_before = record.get("events", []) if start == 0 else []
    taken = clip_links.marker_names(action)
    markers = [(m.name, m.frame) for m in action.pose_markers if m.name not in taken]
    events = []
    for label, frame, name, time in events_before:
        if (label, frame) in markers:
            markers.remove((label, frame))
            events.append(_parts.Event(name=name, time=time))
    return events + [_parts.Event(name=name, time=(frame - start) / fps) for name, frame in markers]


class ClipReader:
    def __init__(
        self, exporting: ExportContext, meshes: list[SceneMesh], is_for_export: bool = False
    ) -> None:
        self.exporting = exporting
        self.is_for_export = is_for_export
        self.meshes = meshes
        self.bindings = tracks.bindings_of(exporting, meshes)
        self.spaces = exporting.skeleton.bone_spaces(1)
        self._frame_origins = [[frame.origin for frame in m.mesh.frames] for m in meshes]
        self._mesh_indices = {mesh.mesh.origin: index for index, mesh in enumerate(meshes)}
        self._owner = exporting.scene_model.animated
        self._identities = {binding.identity for binding in self.bindings.values()}
        self.numbering = clip_links.Numbering.of(exporting.scene_model)

    def _base_of(self, action: Action) -> _parts.Clip | None:
        clips = self.exporting.base_model.clips
        return base_part(clips, {"origin": self.numbering.numbers[action]})

    def _keep_frame_tracks(
        self, clip: _parts.Clip, base: _parts.Clip, changed: set[str]
    ) -> set[int]:
        """Reuses the base's track of frames for each mesh whose curves are all unchanged.

        Returns the indices of those meshes. Their frames are one track in the file, but many
        curves.
        """
        wraps = self.exporting.base_model.wraps
        # Editing a rig's frames would need new shape keys and drivers, so there they stay weights.
        if (self.exporting.scene_model.rig and not self.is_for_export) or (
            wraps and clip.seconds != base.seconds
        ):
            return set()
        kept = set()
        for before in (track for track in base.tracks if track.channel == Channel.FRAME):
            prefix, index = (
                f"{Channel.WEIGHT:d}/{before.target}/",
                self._mesh_indices.get(before.target),
            )
            if index is not None and not any(identity.startswith(prefix) for identity in changed):
                _base_clips.follow_frames(clip, before, index, self._frame_origins[index], wraps)
                kept.add(index)
        return kept

    def _keyed_by(self, action: Action) -> tuple[list[tracks.Keyed], list[FCurve]]:
        return tracks.keyed_by(action, self._owner, self.bindings)

    def fingerprints(self, action: Action) -> dict[str, str]:
        return tracks.fingerprints(self._keyed_by(action)[0], *clip_range(action))

    def read(self, action: Action) -> tuple[_parts.Clip, list[FCurve]]:
        """Returns the clip, and the Action's curves that are no part of it."""
        scene, base = self.exporting.scene, self._base_of(action)
        record = stored.clip_record(action)
        start, end = clip_range(action)
        spaces = replace(self.spaces, fps=clip_fps(action, scene))
        linked, described = clip_links.read(action, self.numbering)
        clip = _parts.Clip(
            name=clip_name(action) if base or "origin" not in record else action.name,
            origin=base.origin if base else _parts.NONE,
            seconds=clip_seconds(action, scene),
            rate=action.oldbones.rate,
            loop=action.oldbones.loop,
            events=events_of(action, record, start, spaces.fps) + described,
            attributes=settings.read(action, base.attributes if base else {}) | linked,
        )
        if not base:
            clip.attributes["number"] = (self.numbering.numbers[action],)
        if clip.rate and not self.exporting.base_model.wraps:
            # The game blends towards a key that lies past the end.
            end = max(end, min(action.curve_frame_range[1], end + spaces.fps / clip.rate))
        keyed, others = self._keyed_by(action)
        imported = record.get("tracks", {}) if base and start == 0 else {}
        now = (
            tracks.fingerprints(keyed, start, end)
            if imported
            else {each.binding.identity: "new" for each in keyed}
        )
        keys = (imported.keys() & self._identities) | now.keys()
        changed = {key for key in keys if imported.get(key) != now.get(key)}
        if (
            base
            and action.oldbones.inherited
            and not changed
            and _base_clips.same_but_for_tracks(clip, base)
        ):
            clip.inherited = base.inherited
            if self.is_for_export and not self.exporting.is_foreign:
                return clip, others
        kept = self._keep_frame_tracks(clip, base, changed) if base and imported else set()
        if kept:
            keyed = [
                each
                for each in keyed
                if each.binding.target.channel != Channel.WEIGHT
                or each.binding.target.target not in kept
            ]
        before = {
            _base_clips.identity(t, t.target, t.frame): t for t in (base.tracks if base else ())
        }
        unedited = [
            None
            if not binding.trusted or binding.identity in changed
            else before.get(binding.identity)
            for binding, _ in keyed
        ]
        edited = [each for each, track in zip(keyed, unedited, strict=True) if not track]
        with about(f'the Action "{action.name}"', Culprit("clip", action.name)):
            fitted = iter(tracks.fit(edited, spaces, start, end))
        clip.tracks += [
            _base_clips.retargeted(track, each.binding.target) if track else next(fitted)
            for each, track in zip(keyed, unedited, strict=True)
        ]
        return clip, others


def _add_evaluated(exporting: ExportContext, clips: list[_parts.Clip]) -> None:
    """Replaces the tracks of bones that constraints or drivers move."""
    model, skeleton = exporting.scene_model, exporting.skeleton
    evaluated = controls.evaluated_bones(model.rig, exporting.left_out) if model.rig else set()
    nodes = [index for index, bone in enumerate(skeleton.bones) if bone in evaluated]
    if not (nodes and clips):
        return
    joints = [
        Joint(model.rig, bone, bone.matrix_local.inverted() @ skeleton.matrix(index), False)
        for index, bone in enumerate(skeleton.bones)
    ]
    spans = [
        ClipSpan(a.name, *clip_range(a), clip_fps(a, exporting.scene), {model.rig: a})
        for a in model.actions
    ]
    evaluator = Evaluator([model.rig], spans)
    with evaluator.running():
        for span, clip in zip(spans, clips, strict=True):
            if clip.inherited:
                continue
            times = exporting.options.sample_times(span.seconds, span.fps)
            recorder = Recorder(skeleton, joints, None)
            with evaluator.play(span, times) as graphs:
                for graph in graphs:
                    recorder.note(graph)
            clip.tracks = [
                t for t in clip.tracks if t.channel > Channel.SCALE or t.target not in nodes
            ] + recorder.tracks(times, nodes, exporting.warnings)


def read_all(exporting: ExportContext, meshes: list[SceneMesh]) -> list[_parts.Clip]:
    reader = ClipReader(exporting, meshes, is_for_export=True)
    steering = tuple(data_paths.bone_path(bone.name) for bone in exporting.left_out)
    clips = []
    for action in exporting.scene_model.actions:
        clip, others = reader.read(action)
        clips.append(clip)
        # Those of a deleted bone or shape key move nothing in Blender either.
        paths = [
            c.data_path
            for c in others
            if data_paths.resolves(exporting.scene_model.animated, c.data_path)
        ]
        paths = [
            path for path in paths if not path.startswith(steering) and ".constraints[" not in path
        ]
        if paths:
            exporting.warnings.append(
                f'the Action "{action.name}" keys {paths[0]}, which is not exported'
            )
    _add_evaluated(exporting, clips)
    return clips

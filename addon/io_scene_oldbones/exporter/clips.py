"""Actions as clips."""

from dataclasses import replace
from itertools import groupby

import numpy as np
from bpy.types import Action, FCurve

from oldbones import _parts
from oldbones._errors import about
from oldbones._parts import Channel

from ..blender import data_paths
from ..scene import channels, clip_links, settings, stored
from ..scene.clips import clip_fps, clip_name, clip_range, clip_seconds
from . import controls, tracks
from .clip_sources import Take
from .context import Gathering, base_part
from .evaluation import Player
from .joints import Joint, Recorder
from .meshes import SceneMesh


def _longest_run(origins: list[int], own: set[int]) -> list[int]:
    """The most frames in a row that are a clip's own, with any new ones between them."""
    best: list[int] = []
    start = 0
    for fits, group in groupby(origins, (own | {_parts.NONE}).__contains__):
        run = list(group)
        kept = [i for i, origin in enumerate(run, start) if origin != _parts.NONE] if fits else []
        if kept and kept[-1] - kept[0] >= len(best):
            best = list(range(kept[0], kept[-1] + 1))
        start += len(run)
    return best


def _follow_frames(
    clip: _parts.Clip, before: _parts.Track, target: int, origins: list[int], wraps: bool
) -> None:
    """Gives the clip its old track, over the frames as the list of shape keys now has them."""
    run = _longest_run(origins, set(before.values.astype(int).tolist()))
    times = before.times
    if len(run) != len(times) and not wraps:
        times = np.linspace(times[0], times[-1], len(run))
    elif len(run) != len(times):
        step = clip.seconds / len(times)
        times, clip.seconds = step * np.arange(len(run)), step * len(run)
    if run:
        clip.tracks.append(replace(before, target=target, times=times, values=np.array(run)))


def events_of(
    action: Action, record: stored.Record, start: float, fps: float
) -> list[_parts.Event]:
    """Markers stand on whole frames, so one that has not moved keeps its time in the file."""
    laid = record.get("events", []) if start == 0 else []
    taken = clip_links.marker_names(action)
    markers = [(m.name, m.frame) for m in action.pose_markers if m.name not in taken]
    events = []
    for shown, frame, name, time in laid:
        if (shown, frame) in markers:
            markers.remove((shown, frame))
            events.append(_parts.Event(name=name, time=time))
    return events + [_parts.Event(name=name, time=(frame - start) / fps) for name, frame in markers]


def _aimed_at(track: _parts.Track, target: _parts.Target) -> _parts.Track:
    if track.target == target.target and track.frame == target.frame:
        return track
    return replace(track, target=target.target, frame=target.frame)


def _same_but_for_tracks(clip: _parts.Clip, base: _parts.Clip) -> bool:
    return all(
        getattr(clip, name) == getattr(base, name)
        for name in ("name", "seconds", "events", "attributes")
    )


class ClipReader:
    def __init__(
        self, gathering: Gathering, meshes: list[SceneMesh], for_file: bool = False
    ) -> None:
        self.gathering = gathering
        self.for_file = for_file
        self.meshes = meshes
        self.bindings = tracks.bindings_of(gathering, meshes)
        self.stage = gathering.skeleton.stage(1)
        self._frame_origins = [[frame.origin for frame in m.mesh.frames] for m in meshes]
        self._mesh_places = {mesh.mesh.origin: index for index, mesh in enumerate(meshes)}
        self._owner = gathering.scene_model.animated
        self._identities = {binding.identity for binding in self.bindings.values()}
        self.numbering = clip_links.Numbering.of(gathering.scene_model)

    def _base_of(self, action: Action) -> _parts.Clip | None:
        clips = self.gathering.base_model.clips
        return base_part(clips, {"origin": self.numbering.numbers[action]})

    def _keep_frame_tracks(
        self, clip: _parts.Clip, base: _parts.Clip, changed: set[str]
    ) -> set[int]:
        """A mesh's frames are one track but many curves. Returns the meshes where none changed."""
        wraps = self.gathering.base_model.wraps
        # Editing a rig's frames would need new shape keys and drivers, so there they stay weights.
        if (self.gathering.scene_model.rig and not self.for_file) or (
            wraps and clip.seconds != base.seconds
        ):
            return set()
        kept = set()
        for before in (track for track in base.tracks if track.channel == Channel.FRAME):
            prefix, index = (
                f"{Channel.WEIGHT:d}/{before.target}/",
                self._mesh_places.get(before.target),
            )
            if index is not None and not any(identity.startswith(prefix) for identity in changed):
                _follow_frames(clip, before, index, self._frame_origins[index], wraps)
                kept.add(index)
        return kept

    def _keyed_by(self, action: Action) -> tuple[list[tracks.Keyed], list[FCurve]]:
        return tracks.keyed_by(action, self._owner, self.bindings)

    def fingerprints(self, action: Action) -> dict[str, str]:
        return tracks.fingerprints(self._keyed_by(action)[0], *clip_range(action))

    def read(self, action: Action) -> tuple[_parts.Clip, list[FCurve]]:
        """The clip, and the Action's curves that are no part of it."""
        scene, base = self.gathering.scene, self._base_of(action)
        record = stored.recall(action)
        start, end = clip_range(action)
        stage = replace(self.stage, fps=clip_fps(action, scene))
        linked, described = clip_links.read(action, self.numbering)
        clip = _parts.Clip(
            name=clip_name(action) if base or "origin" not in record else action.name,
            origin=base.origin if base else _parts.NONE,
            seconds=clip_seconds(action, scene),
            rate=action.oldbones.rate,
            loop=action.oldbones.loop,
            events=events_of(action, record, start, stage.fps) + described,
            attributes=settings.read(action, base.attributes if base else {}) | linked,
        )
        if not base:
            clip.attributes["number"] = (self.numbering.numbers[action],)
        if clip.rate and not self.gathering.base_model.wraps:
            # The game blends towards a key that lies past the end.
            end = max(end, min(action.curve_frame_range[1], end + stage.fps / clip.rate))
        keyed, others = self._keyed_by(action)
        laid = record.get("tracks", {}) if base and start == 0 else {}
        now = (
            tracks.fingerprints(keyed, start, end)
            if laid
            else {each.binding.identity: "new" for each in keyed}
        )
        keys = (laid.keys() & self._identities) | now.keys()
        changed = {key for key in keys if laid.get(key) != now.get(key)}
        if base and action.oldbones.inherited and not changed and _same_but_for_tracks(clip, base):
            clip.inherited = base.inherited
            if self.for_file and not self.gathering.is_foreign:
                return clip, others
        kept = self._keep_frame_tracks(clip, base, changed) if base and laid else set()
        if kept:
            keyed = [
                each
                for each in keyed
                if each.binding.target.channel != Channel.WEIGHT
                or each.binding.target.target not in kept
            ]
        before = {channels.identity(t, t.target, t.frame): t for t in (base.tracks if base else ())}
        unedited = [
            None
            if not binding.trusted or binding.identity in changed
            else before.get(binding.identity)
            for binding, _ in keyed
        ]
        edited = [each for each, track in zip(keyed, unedited, strict=True) if not track]
        with about(f'the Action "{action.name}"'):
            fitted = iter(tracks.fit(edited, stage, start, end))
        clip.tracks += [
            _aimed_at(track, each.binding.target) if track else next(fitted)
            for each, track in zip(keyed, unedited, strict=True)
        ]
        return clip, others


def _add_evaluated(gathering: Gathering, clips: list[_parts.Clip]) -> None:
    """Replaces the tracks of bones that constraints or drivers move."""
    model, skeleton = gathering.scene_model, gathering.skeleton
    evaluated = controls.evaluated_bones(model.rig, gathering.left_out) if model.rig else set()
    nodes = [index for index, bone in enumerate(skeleton.bones) if bone in evaluated]
    if not (nodes and clips):
        return
    joints = [
        Joint(model.rig, bone, bone.matrix_local.inverted() @ skeleton.matrix(index), False)
        for index, bone in enumerate(skeleton.bones)
    ]
    takes = [
        Take(
            a.name,
            *clip_range(a),
            clip_fps(a, gathering.scene),
            {model.rig: a},
        )
        for a in model.actions
    ]
    player = Player([model.rig], takes)
    with player.running():
        for take, clip in zip(takes, clips, strict=True):
            if clip.inherited:
                continue
            times = gathering.options.moments(take.seconds, take.fps)
            recorder = Recorder(skeleton, joints, None)
            with player.play(take, times) as moments:
                for graph in moments:
                    recorder.note(graph)
            clip.tracks = [
                t for t in clip.tracks if t.channel > Channel.SCALE or t.target not in nodes
            ] + recorder.tracks(times, nodes, gathering.warnings)


def gather_all(gathering: Gathering, meshes: list[SceneMesh]) -> list[_parts.Clip]:
    reader = ClipReader(gathering, meshes, for_file=True)
    steering = tuple(data_paths.bone_path(bone.name) for bone in gathering.left_out)
    clips = []
    for action in gathering.scene_model.actions:
        clip, others = reader.read(action)
        clips.append(clip)
        # Those of a deleted bone or shape key move nothing in Blender either.
        paths = [
            c.data_path
            for c in others
            if data_paths.resolves(gathering.scene_model.animated, c.data_path)
        ]
        paths = [
            path for path in paths if not path.startswith(steering) and ".constraints[" not in path
        ]
        if paths:
            gathering.warnings.append(
                f'the Action "{action.name}" keys {paths[0]}, which is not exported'
            )
    _add_evaluated(gathering, clips)
    return clips

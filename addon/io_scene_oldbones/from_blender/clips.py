"""Actions as clips."""

from dataclasses import replace
from itertools import groupby

import numpy as np
from bpy.types import Action, FCurve

from oldbones import _core, _parts
from oldbones._errors import about
from oldbones._parts import Channel

from .. import channels, compat, curves, games, models, stored
from . import tracks
from .gathering import Gathering, base_part
from .meshes import SceneMesh

# How closely tracks follow curves: in metres for a bone's location, else in the value's own terms.
TOLERANCE = 1e-4


def _longest_run(frames: list[_parts.Frame], own: set[int]) -> list[int]:
    """The most frames in a row that are a clip's own, with any new ones between them."""
    best: list[int] = []
    allowed = own | {_parts.NONE}
    for fits, group in groupby(range(len(frames)), lambda index: frames[index].origin in allowed):
        kept = [index for index in group if fits and frames[index].origin != _parts.NONE]
        if kept and kept[-1] - kept[0] >= len(best):
            best = list(range(kept[0], kept[-1] + 1))
    return best


def _follow_frames(clip: _parts.Clip, before: _parts.Track, target: int, mesh: _parts.Mesh) -> None:
    """Gives the clip its old track, over the frames as the list of shape keys now has them."""
    run = _longest_run(mesh.frames, set(before.values.astype(int).tolist()))
    times = before.times
    if len(run) != len(times):
        step = clip.seconds / len(times)
        times, clip.seconds = step * np.arange(len(run)), step * len(run)
    if run:
        clip.tracks.append(replace(before, target=target, times=times, values=np.array(run)))


def _events(action: Action, record: stored.Record, start: float, fps: float) -> list[_parts.Event]:
    """Markers stand on whole frames, so one that has not moved keeps its time in the file."""
    laid = record.get("events", []) if start == 0 else []
    markers = [(marker.name, marker.frame) for marker in action.pose_markers]
    events = []
    for shown, frame, name, time in laid:
        if (shown, frame) in markers:
            markers.remove((shown, frame))
            events.append(_parts.Event(name=name, time=time))
    return events + [_parts.Event(name=name, time=(frame - start) / fps) for name, frame in markers]


def _fingerprints(sets: list[tuple[tracks.Binding, _parts.CurveSet]]) -> dict[str, str]:
    return {binding.identity: curves.fingerprint(found.curves) for binding, found in sets}


class ClipReader:
    def __init__(self, gathering: Gathering, meshes: list[SceneMesh]) -> None:
        self.gathering = gathering
        self.meshes = meshes
        self.bindings = tracks.bindings_of(gathering, meshes)
        self.stage = gathering.skeleton.stage(1)
        self._identities = {binding.identity for binding in self.bindings.values()}
        self._claimed: set[int] = set()

    def _base_of(self, action: Action) -> _parts.Clip | None:
        base = base_part(self.gathering.base_model.clips, self.gathering.recall(action))
        # A duplicated Action has its original's record.
        if not base or base.origin in self._claimed:
            return None
        self._claimed.add(base.origin)
        return base

    def _keep_frame_track(
        self, clip: _parts.Clip, base: _parts.Clip, laid: dict[str, str], now: dict[str, str]
    ) -> bool:
        """Vertex frames are one track but many curves, all of which must be unchanged."""
        alive = {
            identity: content for identity, content in laid.items() if identity in self._identities
        }
        before = next((track for track in base.tracks if track.channel == Channel.FRAME), None)
        shaped = [
            i
            for i, mesh in enumerate(self.meshes)
            if mesh.item == self.gathering.scene_model.shaped
        ]
        if not (before and shaped and laid and alive == now and clip.seconds == base.seconds):
            return False
        _follow_frames(clip, before, shaped[0], self.meshes[shaped[0]].mesh)
        return True

    def fingerprints(self, action: Action) -> dict[str, str]:
        fcurves = compat.fcurves(action, self.gathering.scene_model.animated)
        sets, _ = tracks.read_sets(fcurves, self.bindings, *models.clip_range(action))
        return _fingerprints(sets)

    def read(self, action: Action) -> tuple[_parts.Clip, list[FCurve]]:
        """The clip, and the Action's curves that are no part of it."""
        scene, base = self.gathering.scene, self._base_of(action)
        record = stored.recall(action)
        start, end = models.clip_range(action)
        stage = replace(self.stage, fps=models.clip_fps(action, scene))
        clip = _parts.Clip(
            name=models.clip_name(action) if base else action.name,
            origin=base.origin if base else _parts.NONE,
            seconds=models.clip_seconds(action, scene),
            rate=action.oldbones.rate,
            loop=action.oldbones.loop,
            events=_events(action, record, start, stage.fps),
            attributes=games.read_attributes(action, base.attributes if base else {}),
        )
        fcurves = compat.fcurves(action, self.gathering.scene_model.animated)
        sets, others = tracks.read_sets(fcurves, self.bindings, start, end)
        laid = record.get("tracks", {}) if base and start == 0 else {}
        now = _fingerprints(sets)
        if base and self._keep_frame_track(clip, base, laid, now):
            return clip, others
        before = {channels.identity(t, t.target, t.frame): t for t in (base.tracks if base else ())}
        for binding, found in sets:
            identity = binding.identity
            if binding.trusted and identity in before and now[identity] == laid.get(identity):
                clip.tracks.append(
                    replace(before[identity], target=found.target, frame=found.frame)
                )
            else:
                with about(f'the Action "{action.name}"'):
                    clip.tracks.append(_core.fit_track(found, stage, start, end, TOLERANCE))
        return clip, others


def gather_all(gathering: Gathering, meshes: list[SceneMesh]) -> list[_parts.Clip]:
    reader = ClipReader(gathering, meshes)
    clips = []
    for action in gathering.scene_model.actions:
        clip, others = reader.read(action)
        clips.append(clip)
        # Those of a deleted shape key are expected.
        paths = [c.data_path for c in others if not c.data_path.startswith("key_blocks[")]
        if paths:
            gathering.warnings.append(
                f'the Action "{action.name}" keys {paths[0]}, which is not exported'
            )
    return clips

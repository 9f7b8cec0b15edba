"""Gives a clip that comes back from an editor the tracks that its file had."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import compress, groupby, islice

import numpy as np

from . import _core, _parts
from ._messages import coded

# This is OB_TELLING_CLIPS of csrc/retarget/usual_pose.h.
TELLING_CLIPS = 24


def _longest_run(origins: list[int], own: set[int]) -> list[int]:
    """Returns the most frames in a row that are a clip's own, with any new ones between them."""
    best: list[int] = []
    start = 0
    for fits, group in groupby(origins, (own | {_parts.NONE}).__contains__):
        run = list(group)
        kept = [i for i, origin in enumerate(run, start) if origin != _parts.NONE] if fits else []
        if kept and kept[-1] - kept[0] >= len(best):
            best = list(range(kept[0], kept[-1] + 1))
        start += len(run)
    return best


def follow_frames(
    clip: _parts.Clip, before: _parts.Track, target: int, origins: list[int], wraps: bool
) -> None:
    """Gives the clip its old track, over the frames as the list of shape keys now has them."""
    run = _longest_run(origins, set(before.values.astype(int).tolist()))
    times = before.times
    if before.values.flat[0] > before.values.flat[-1] and wraps:
        run = run[::-1]  # A Quake III player's clip may play its frames backwards.
    if len(run) != len(times) and not wraps:
        times = np.linspace(times[0], times[-1], len(run))
    elif len(run) != len(times):
        step = clip.seconds / len(times)
        times, clip.seconds = step * np.arange(len(run)), step * len(run)
    if run:
        clip.tracks.append(replace(before, target=target, times=times, values=np.array(run)))


def _frames_of(clip: _parts.Clip, mesh: int) -> list[int]:
    """Returns the mesh's frames that the clip shows, in their order."""
    found: set[int] = set()
    for track in (each for each in clip.tracks if each.target == mesh):
        if track.channel == _parts.Channel.FRAME:
            found.update(track.values.astype(int).ravel().tolist())
        elif track.channel == _parts.Channel.WEIGHT and track.values.any():
            found.add(track.frame)
    return sorted(found)


def name_new_frames(model: _parts.Model, clip: _parts.Clip) -> None:
    """Has a new clip's own frames follow its name, which is all that its file holds of that."""
    for index, mesh in enumerate(model.meshes):
        frames = [mesh.frames[each] for each in _frames_of(clip, index)]
        is_own = all(frame.origin == _parts.NONE for frame in frames)
        if is_own and not all(f.name.removeprefix(clip.name).isdecimal() for f in frames):
            for number, frame in enumerate(frames, 1):
                frame.name = f"{clip.name}{number:0{max(len(str(len(frames))), 2)}}"


def drop_unshown_frames(model: _parts.Model, mesh: int, frames: set[int]) -> None:
    """Removes those of these frames of a mesh that no clip shows."""
    whole, weighted = _parts.Channel.FRAME, _parts.Channel.WEIGHT
    is_kept = ~np.isin(np.arange(len(model.meshes[mesh].frames)), list(frames))
    for clip in model.clips:
        is_kept[_frames_of(clip, mesh)] = True
    numbers = np.cumsum(is_kept) - 1
    for clip in model.clips:
        tracks, clip.tracks = clip.tracks, []
        for track in tracks:
            if track.target != mesh or track.channel not in (whole, weighted):
                clip.tracks.append(track)
            elif track.channel == whole:
                clip.tracks.append(replace(track, values=numbers[track.values.astype(int)]))
            elif is_kept[track.frame]:
                clip.tracks.append(replace(track, frame=int(numbers[track.frame])))
    kept = list(compress(model.meshes[mesh].frames, is_kept))
    model.meshes[mesh] = replace(model.meshes[mesh], frames=kept)


def retargeted(track: _parts.Track, target: _parts.Target) -> _parts.Track:
    if track.target == target.target and track.frame == target.frame:
        return track
    return replace(track, target=target.target, frame=target.frame)


def same_but_for_tracks(clip: _parts.Clip, base: _parts.Clip) -> bool:
    return all(
        getattr(clip, name) == getattr(base, name)
        for name in ("name", "seconds", "events", "attributes")
    )


def identity(target: _parts.Target, target_origin: int, frame_origin: int) -> str:
    """Names a track by the indices of its parts in the file, which no renaming changes."""
    return f"{int(target.channel)}/{target_origin}/{frame_origin}/{target.property}"


def give_blending(events: list[_parts.Event], base: _parts.Clip) -> None:
    """Gives state changes their file's blending, which an older .blend file does not hold."""
    by_origin = {event.attributes.get("origin"): event.attributes for event in base.events}
    for event in (each for each in events if "goal" in each.attributes):
        before = by_origin.get(event.attributes["origin"], {})
        for name in before.keys() & {"blend_frames", "blend_curve", "next_span"}:
            event.attributes.setdefault(name, before[name])


def for_node_count(document: _parts.Document, count: int, warnings: list[str]) -> _core.Handle:
    """Fits a file that is only a clip to a rig of so many bones, by dropping further tracks."""
    model = document.models[0]
    if len(model.nodes) != count:
        warnings.append(
            coded(
                "other-rig", f"it rotates {len(model.nodes)} meshes, but the rig has {count} bones"
            )
        )
    model.clips[0].tracks = [track for track in model.clips[0].tracks if track.target < count]
    return _core.to_handle(document)


def without_rounding(tracks: list[_parts.Track], before: list[_parts.Track]) -> list[_parts.Track]:
    """Returns the earlier track for each that has come back to it, but for rounding."""
    earlier = {identity(each, each.target, each.frame): each for each in before}

    def chosen(track: _parts.Track) -> _parts.Track:
        old = earlier.get(identity(track, track.target, track.frame))
        if not old or (old.times.shape, old.values.shape) != (
            track.times.shape,
            track.values.shape,
        ):
            return track
        slack = 1e-5 * max(float(abs(old.values).max()), 1e-3)
        is_back = (
            np.allclose(old.times, track.times) and abs(old.values - track.values).max() <= slack
        )
        return old if is_back else track

    return list(map(chosen, tracks))


def telling(clips: Iterable[list[_parts.Track]], nodes: Mapping[int, int]) -> list[_parts.Clip]:
    """Returns as little of the clips as tells the core how they usually pose those nodes."""

    def starts(tracks: list[_parts.Track]) -> list[_parts.Track]:
        turns = (t for t in tracks if t.channel == _parts.Channel.ROTATION and t.target in nodes)
        return [replace(track, target=nodes[track.target]) for track in turns]

    return [_parts.Clip(name="", seconds=0, tracks=starts(t)) for t in islice(clips, TELLING_CLIPS)]


def note_frame_names(model: _parts.Model, base: _parts.Model) -> None:
    """Has each clip that moves bones in place of its file's vertex frames remember their names."""
    if any(mesh.frames for mesh in model.meshes):
        return
    for clip in (each for each in model.clips if each.origin != _parts.NONE):
        old = base.clips[clip.origin]
        runs = [track for track in old.tracks if track.channel == _parts.Channel.FRAME]
        if runs and old.name == clip.name:
            frames = base.meshes[runs[0].target].frames
            names = "".join(f"{frames[int(number)].name}\n" for number in runs[0].values.ravel())
            clip.attributes = clip.attributes | {"frame_names": names}

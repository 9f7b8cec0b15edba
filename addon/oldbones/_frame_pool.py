"""Lets one clip's vertex frames be replaced without renumbering those of all other clips."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from . import _parts
from ._parts import Channel


def tracks_on(clip: _parts.Clip, mesh: int) -> list[_parts.Track]:
    return [t for t in clip.tracks if t.channel >= Channel.FRAME and t.target == mesh]


def frames_in(tracks: Iterable[_parts.Track], also_idle: bool = False) -> set[int]:
    """Returns the frames that the tracks show. An idle one has a weight that is always 0."""
    found: set[int] = set()
    for track in tracks:
        if track.channel == Channel.FRAME:
            found.update(map(int, track.values.ravel().tolist()))
        elif also_idle or track.values.any():
            found.add(track.frame)
    return found


def renumbered(
    tracks: Iterable[_parts.Track], mesh: int, numbers: Mapping[int, int]
) -> list[_parts.Track]:
    """Gives that mesh's frames new numbers in the tracks, and drops a weight that has none."""
    found = []
    for track in tracks:
        if track.channel < Channel.FRAME or track.target != mesh:
            found.append(track)
        elif track.channel == Channel.FRAME:
            values = [numbers[int(each)] for each in track.values.ravel().tolist()]
            found.append(replace(track, values=np.array(values, np.float32)))
        elif track.frame in numbers:
            found.append(replace(track, frame=numbers[track.frame]))
    return found


class FramePool:
    """New frames go to the end of the mesh's list, and old ones stay in it until `tidy`."""

    def __init__(self, model: _parts.Model, index: int) -> None:
        self.model, self.index, self.mesh = model, index, model.meshes[index]
        #: The frames that are still in use sort by these.
        self.places: dict[int, tuple[int, ...]] = {i: (i,) for i in range(len(self.mesh.frames))}
        #: This counts the clips that show each frame.
        self.users = Counter(frame for clip in model.clips for frame in self.shown_by(clip))

    def shown_by(self, clip: _parts.Clip) -> set[int]:
        return frames_in(tracks_on(clip, self.index))

    def named_by(self, clip: _parts.Clip) -> list[int]:
        """Returns the frames that a clip's tracks name, in the mesh's order."""
        named = frames_in(tracks_on(clip, self.index), also_idle=True)
        return sorted(named & self.places.keys(), key=self.places.__getitem__)

    def only_in(self, clip: _parts.Clip) -> set[int]:
        return {frame for frame in self.shown_by(clip) if self.users[frame] == 1}

    def exchange(self, old: list[int], new: list[_parts.Frame]) -> list[int]:
        """Puts frames where others were, or else last, and returns their numbers."""
        frames = self.mesh.frames
        if len(old) == len(new):
            for number, frame in zip(old, new, strict=True):
                frames[number] = frame
            return old
        place = self.places[old[0]] if old else (len(frames),)
        for number in old:
            del self.places[number]
        numbers = list(range(len(frames), len(frames) + len(new)))
        self.places |= {number: (*place, number) for number in numbers}
        frames += new
        return numbers

    def tidy(self) -> None:
        """Gives the mesh its frames in their order, and the clips those numbers. That ends it."""
        order = sorted(self.places, key=self.places.__getitem__)
        if order != list(range(len(self.mesh.frames))):
            numbers = {old: new for new, old in enumerate(order)}
            self.mesh.frames = [self.mesh.frames[each] for each in order]
            for clip in self.model.clips:
                clip.tracks = renumbered(clip.tracks, self.index, numbers)

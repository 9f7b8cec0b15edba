"""Gives views of a clip's tracks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _parts, _values
from ._errors import ArgumentError, CantHoldError, MissingError
from ._named import listing
from ._node import Node, require_even_scale
from ._parts import Array, Channel, Interpolation
from ._properties import settings_of_node

if TYPE_CHECKING:
    from ._clip import Clip

_TRANSFORMS = {"translation": 3, "rotation": 4, "scale": 3}
#: This is the channel of the track that says which of a mesh's vertex frames shows.
_FRAME = "frame"


def _channel_of(track: _parts.Track, model: _parts.Model) -> str:
    if track.channel == Channel.WEIGHT:
        return model.meshes[track.target].frames[track.frame].name
    return (
        track.property if track.channel == Channel.PROPERTY else Channel(track.channel).name.lower()
    )


def _holder_of(track: _parts.Track, model: _parts.Model) -> _parts.Part:
    return (model.meshes if track.channel >= Channel.FRAME else model.nodes)[track.target]


class Track:
    """Holds the k keys of one channel. Arrays are read-only, and assigning one is an edit."""

    __slots__ = ("_channel", "_clip", "_holder", "_place")

    def __init__(self, clip: Clip, place: int) -> None:
        model, record = clip._draft.record, clip._record.tracks[place]
        self._clip, self._place = clip, place
        self._holder, self._channel = _holder_of(record, model), _channel_of(record, model)

    def __repr__(self) -> str:
        return f"<oldbones.Track {self.node!r}, {self.channel!r}, {len(self.times)} keys>"

    def _is(self, track: _parts.Track) -> bool:
        model = self._clip._draft.record
        return (
            _holder_of(track, model) is self._holder and _channel_of(track, model) == self._channel
        )

    @property
    def _record(self) -> _parts.Track:
        """An edit of the clip's timing makes new records, so it is looked for each time."""
        tracks = self._clip._record.tracks
        if not any(map(self._is, tracks[self._place : self._place + 1])):
            self._place = next((i for i, each in enumerate(tracks) if self._is(each)), len(tracks))
        if self._place == len(tracks):
            raise MissingError(f"the track {self.node!r}, {self.channel!r} has been removed")
        return tracks[self._place]

    @property
    def node(self) -> str:
        """The name of the node that it moves, or for vertex frames and morphs that of the mesh."""
        return self._holder.name

    @property
    def channel(self) -> str:
        """It is "translation", "rotation", "scale", a property, "frame" or a morph's name."""
        return self._channel

    @property
    def interpolation(self) -> str:
        """How the game gets from key to key: "step", "linear", "slerp" or "bezier"."""
        return Interpolation(self._record.interpolation).name.lower()

    @property
    def times(self) -> Array:
        """The keys' times in seconds, (k,)."""
        return _values.shown(self._record.times, np.float64)

    @times.setter
    def times(self, value: ArrayLike) -> None:
        self._set(value, self.values, len(self.times))

    @property
    def values(self) -> Array:
        """The keys' values, a row each. They take the place of the node's own.

        A rotation is x, y, z, w, and a frame is a position in `Mesh.frames`.
        """
        if self._record.channel == Channel.FRAME:
            self._clip._draft.tidy_frames()
        track = self._record
        return _values.shown(track.values.reshape(len(track.times), -1)[:, : track.width])

    @values.setter
    def values(self, value: ArrayLike) -> None:
        self._set(self.times, value, len(self.times))

    def _set(self, times: ArrayLike, values: ArrayLike, count: int | str) -> None:
        if self._record.channel == Channel.FRAME:
            self._clip._draft.tidy_frames()
        with self._clip._changing():
            track = _with_keys(self._clip, self._record, times, values, count)
            self._clip._record.tracks[self._place] = track


def _with_keys(
    clip: Clip, track: _parts.Track, times: ArrayLike, values: ArrayLike, count: int | str
) -> _parts.Track:
    at = _values.floats(times, (count,), "a track's times", np.float64)
    first, last = min([0, *track.times[:1]]), max([clip.seconds + 1e-6, *track.times[-1:]])
    if not len(at):
        raise ArgumentError("a track needs a key; remove one with del")
    if (np.diff(at) < 0).any() or at[0] < first or at[-1] > last:
        raise ArgumentError(
            f"a track needs times that never fall, from 0 to the clip's {clip.seconds:g} s; "
            "retime gives it another length"
        )
    is_flat = track.width == 1 and np.ndim(values) == 1
    shape = (len(at),) if is_flat else (len(at), track.width)
    rows = _values.floats(values, shape, "a track's values").reshape(len(at), -1)
    if track.channel == Channel.ROTATION:
        rows = _values.unit_length(rows, "a rotation")
    elif track.channel == Channel.SCALE:
        require_even_scale(clip._game, rows)
    elif track.channel == Channel.FRAME:
        end = len(clip._draft.record.meshes[track.target].frames)
        _values.integers(rows, rows.shape, "a track's frames", end)
    if track.interpolation != Interpolation.BEZIER:
        return replace(track, times=at, values=rows)
    if len(at) != len(track.times):
        return replace(track, times=at, values=rows, interpolation=_straight(track.channel))
    handles = track.values.reshape(len(at), -1)[:, track.width :]
    return replace(track, times=at, values=np.hstack([rows, handles]))


def _straight(channel: int) -> int:
    return Interpolation.SLERP if channel == Channel.ROTATION else Interpolation.LINEAR


def _empty_track(node: Node, channel: str) -> _parts.Track:
    """Returns a track without keys, if the format can key that."""
    keyable = settings_of_node(node._format, node._record)
    widths = _TRANSFORMS | {name: each.width for name, each in keyable.items() if each.is_keyable}
    if channel not in widths:
        raise MissingError(f"{node!r} has no channel {channel!r}; it has: {listing([*widths])}")
    if channel in _TRANSFORMS:
        node._require(f"{channel} keys")
    if node._game == "tomb" and channel == "translation" and node.parent:
        raise CantHoldError("the format moves only the root; rotate the other nodes instead")
    kind = Channel[channel.upper()] if channel in _TRANSFORMS else Channel.PROPERTY
    return _parts.Track(
        channel=kind,
        target=node._index,
        property="" if channel in _TRANSFORMS else channel,
        interpolation=Interpolation.STEP if node._game == "picotron" else _straight(kind),
        width=widths[channel],
        times=np.empty(0),
        values=np.empty(0),
    )


class Tracks(Sequence[Track]):
    """Gives a clip's tracks by position, or by a node and a channel.

    `tracks[node, channel] = times, values` sets any number of keys, and `del` removes a track.
    """

    __slots__ = ("_clip",)

    def __init__(self, clip: Clip) -> None:
        self._clip = clip

    def __repr__(self) -> str:
        return repr(list(self))

    def __len__(self) -> int:
        return len(self._clip._record.tracks)

    def __iter__(self) -> Iterator[Track]:
        return iter([Track(self._clip, place) for place in range(len(self))])

    def _place_of(self, key: object) -> int | None:
        if not (isinstance(key, tuple) and len(key) == 2):
            raise ArgumentError(f"a track goes by a node and a channel, not by {key!r}")
        model, (node, channel) = self._clip._draft.record, key
        for place, track in enumerate(self._clip._record.tracks):
            holder = _holder_of(track, model)
            is_own = holder is node._record if isinstance(node, Node) else holder.name == node
            if is_own and _channel_of(track, model) == channel:
                return place
        return None

    def __contains__(self, key: object) -> bool:
        key = (key.node, key.channel) if isinstance(key, Track) else key
        return isinstance(key, tuple) and self._place_of(key) is not None

    @overload
    def __getitem__(self, key: int | tuple[Node | str, str]) -> Track: ...
    @overload
    def __getitem__(self, key: slice) -> list[Track]: ...
    def __getitem__(self, key: int | tuple[Node | str, str] | slice) -> Track | list[Track]:
        if isinstance(key, slice):
            return list(self)[key]
        place = key if isinstance(key, int) else self._place_of(key)
        if place is None or not -len(self) <= place < len(self):
            names = listing([f"({each.node}, {each.channel})" for each in self])
            raise MissingError(f"there is no track {key!r}; there are: {names}")
        return Track(self._clip, place % len(self))

    def __setitem__(self, key: tuple[Node | str, str], keys: tuple[ArrayLike, ArrayLike]) -> None:
        if not (isinstance(keys, Track) or (isinstance(keys, tuple | list) and len(keys) == 2)):
            raise ArgumentError("a track is given as its times and its values")
        times, values = (keys.times, keys.values) if isinstance(keys, Track) else keys
        if self._place_of(key) is not None:
            self[key]._set(times, values, "k")
            return
        clip, nodes = self._clip, self._clip._model.nodes
        node = key[0] if isinstance(key[0], Node) and key[0] in nodes else nodes[str(key[0])]
        with clip._changing():
            track = _with_keys(clip, _empty_track(node, key[1]), times, values, "k")
            clip._record.tracks.append(track)

    def __delitem__(self, key: int | tuple[Node | str, str]) -> None:
        track = self[key]
        self._clip._draft.tidy_frames()
        with self._clip._changing():
            if track.channel == _FRAME and self._clip._draft.record.wraps:
                raise CantHoldError("its frames are all that the clip is; remove the clip instead")
            del self._clip._record.tracks[track._place]

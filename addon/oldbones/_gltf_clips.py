"""Reads a glTF's animations as clips."""

from typing import Any

import msgspec
import numpy as np

from . import _parts
from ._errors import DamagedError, printable
from ._gltf_file import File, Names, item, name_of, stood_up
from ._gltf_meshes import Morphing
from ._parts import Array, Channel, Interpolation

_CHANNELS = {
    "translation": Channel.TRANSLATION,
    "rotation": Channel.ROTATION,
    "scale": Channel.SCALE,
    "weights": Channel.WEIGHT,
}
_INTERPOLATIONS = {
    "STEP": Interpolation.STEP,
    "LINEAR": Interpolation.LINEAR,
    "CUBICSPLINE": Interpolation.BEZIER,
}
# A track takes about so much memory besides its keys.
_TRACK_BYTES = 1024


class _Event(msgspec.Struct):
    name: str
    time: float
    duration: float = 0


def _as_bezier(values: Array, times: Array) -> Array:
    """Takes each key's slope before it, its value and its slope after it."""
    before, own, after = values.reshape(len(times), 3, -1).transpose(1, 0, 2)
    thirds = np.diff(times, prepend=times[0], append=times[-1])[:, None] / 3
    return np.stack([own, -before * thirds[:-1], after * thirds[1:]], 1).astype(np.float32)


def _weight_track(
    morphing: Morphing, frame: int, interpolation: int, times: Array, values: Array
) -> _parts.Track:
    return _parts.Track(
        channel=Channel.WEIGHT,
        target=morphing.mesh,
        frame=frame,
        interpolation=interpolation,
        width=1,
        times=times,
        values=values,
    )


class _ClipReader:
    def __init__(self, file: File, places: dict[int, int], morphing: dict[int, Morphing]) -> None:
        self.file, self.places, self.morphing = file, places, morphing
        self._times: dict[int, Array] = {}
        #: Clips key the weights of these nodes of the file.
        self.morphed: set[int] = set()

    def _times_of(self, sampler: Any, place: str) -> Array:
        if sampler.input not in self._times:
            times = self.file.floats(sampler.input, (1,), f"{place}'s input")
            self._times[sampler.input] = times[:, 0].astype(float)
        return self._times[sampler.input]

    def _tracks(
        self, node: int, channel: Channel, sampler: Any, times: Array, place: str
    ) -> list[_parts.Track]:
        interpolation = _INTERPOLATIONS.get(sampler.interpolation)
        if interpolation is None:
            raise DamagedError(printable(f"{place}: {sampler.interpolation} is no interpolation"))
        is_cubic, rotates = interpolation == Interpolation.BEZIER, channel == Channel.ROTATION
        count, place = len(times) * (3 if is_cubic else 1), f"{place}'s output"
        if channel == Channel.WEIGHT:
            morphing = self.morphing[node]
            values = self.file.floats(sampler.output, (1,), place, count * len(morphing.weights))
            keys = _as_bezier(values, times) if is_cubic else values.reshape(count, 1, -1)
            frames = np.flatnonzero(keys.any((0, 1)) | (morphing.weights != 0)).tolist()
            self.file.spend(len(frames) * (_TRACK_BYTES + times.nbytes), place)
            self.morphed.add(node)
            return [_weight_track(morphing, i, interpolation, times, keys[..., i]) for i in frames]
        self.file.spend(_TRACK_BYTES, place)
        values = self.file.floats(sampler.output, (3 + rotates,), place, count)
        values = stood_up(values, channel == Channel.SCALE)
        keys = _as_bezier(values, times) if is_cubic else values[:, None]
        if rotates:
            keys /= np.sqrt((keys[:, :1] ** 2).sum(2, keepdims=True))
        is_arc = rotates and interpolation == Interpolation.LINEAR
        return [
            _parts.Track(
                channel=channel,
                target=self.places[node],
                interpolation=Interpolation.SLERP if is_arc else interpolation,
                width=3 + rotates,
                times=times,
                values=keys,
            )
        ]

    def read(self, index: int, name: str) -> tuple[_parts.Clip, set[int]]:
        """Returns the clip, and the nodes of the file whose weights it keys."""
        animation, extras = (
            self.file.gltf.animations[index],
            self.file.gltf.animations[index].extras,
        )
        rows, ends = {}, []
        for number, channel in enumerate(animation.channels):
            place = f"animations[{index}].channels[{number}]"
            sampler = item(animation.samplers, channel.sampler, place)
            ends.append(times := self._times_of(sampler, place))
            node = channel.target and channel.target.node
            kind = channel.target and _CHANNELS.get(channel.target.path)
            if node is not None and kind is not None:
                item(self.file.gltf.nodes, node, f"{place}.target.node")
                if node in (self.morphing if kind == Channel.WEIGHT else self.places):
                    rows[node, kind] = (sampler, times, place)
        loop = (extras or {}).get("loop")
        # Editors write their frame 1 as the first key, so only our own files start at 0 for sure.
        start = 0 if isinstance(loop, bool) else min((float(own[0]) for own in ends), default=0)
        end = max((float(own[-1]) for own in ends), default=0)
        clip = _parts.Clip(name=name, seconds=end - start, loop=loop is True)
        for (node, kind), (sampler, times, place) in rows.items():
            clip.tracks += self._tracks(node, kind, sampler, times - start, place)
        try:
            events = msgspec.convert((extras or {}).get("events", ()), list[_Event])
        except (msgspec.ValidationError, UnicodeError):  # Another program means something else.
            events = []
        clip.events = [
            _parts.Event(name=name_of(e.name, "event"), time=e.time - start, duration=e.duration)
            for e in events
        ]
        return clip, {node for node, kind in rows if kind == Channel.WEIGHT}

    def hold_weights(self, clip: _parts.Clip, keyed: set[int]) -> None:
        """Has a clip show the default weights of the meshes that only other clips key."""
        for morphing in (self.morphing[node] for node in sorted(self.morphed - keyed)):
            frames = np.flatnonzero(morphing.weights).tolist()
            self.file.spend(_TRACK_BYTES * (1 + len(frames)), "animations")
            clip.tracks += [
                _weight_track(morphing, i, Interpolation.LINEAR, np.zeros(1), morphing.weights[[i]])
                for i in frames
            ]


def read_clips(
    file: File, places: dict[int, int], morphing: dict[int, Morphing]
) -> list[_parts.Clip]:
    """Returns its clips. `places` has the model's node for each of the file's."""
    reader, names = _ClipReader(file, places, morphing), Names()
    rows = [
        reader.read(index, names.claim(name_of(animation.name, f"Anim_{index}")))
        for index, animation in enumerate(file.gltf.animations)
    ]
    for clip, keyed in rows:
        reader.hold_weights(clip, keyed)
    return [clip for clip, _ in rows]

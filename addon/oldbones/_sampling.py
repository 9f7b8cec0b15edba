"""Makes tracks of motion that was sampled at many moments."""

import math
from dataclasses import replace

import numpy as np

from . import _core, _parts
from ._parts import Array, Channel

#: The game's blend between two keys may stray this far from the motion, in metres.
TOLERANCE_METRES = 2e-4


def times_at_rate(seconds: float, rate: float) -> Array:
    """Returns so many times a second, and the end."""
    return np.append(np.arange(math.ceil(seconds * rate - 0.01)) / rate, seconds)


def times_of_frames(clip: _parts.Clip, rate: float, finer: int = 1) -> Array:
    """Returns the moments that baking may take as frames, with `finer` times as many steps.

    `ob_frame_moments` chooses among them, once it knows whether the clip is a cycle.
    """
    count = max(1, int((clip.rate or rate) * clip.seconds + 0.5))
    times = np.linspace(0, clip.seconds, finer * count + 1)
    is_spread = clip.rate and not clip.loop
    return np.union1d(times, np.linspace(0, clip.seconds, count)) if is_spread else times


class Family:
    """Holds some nodes and their parents, as `members`.

    Its methods take a row for each time, with each member's matrix in the model's space.
    """

    def __init__(self, nodes: list[_parts.Node], wanted: list[int]) -> None:
        self.nodes, self.wanted = nodes, wanted
        parents = [nodes[index].parent for index in wanted]
        self.members = sorted({*wanted, *parents} - {_parts.NONE})
        columns = {index: column for column, index in enumerate([*self.members, _parts.NONE])}
        self._pairs = np.array([[columns[index] for index in own] for own in (wanted, parents)]).T

    def _with_parents(self, matrices: Array) -> Array:
        world = np.broadcast_to(np.identity(4), (len(matrices), 1, 4, 4))
        return np.concatenate([matrices, world], 1)[:, self._pairs]

    def in_parents(self, matrices: Array) -> Array:
        """Returns the wanted nodes' matrices in their parents' spaces."""
        own, parents = np.moveaxis(self._with_parents(matrices), 2, 0)
        is_flat = abs(np.linalg.det(parents)) < 1e-18
        return np.linalg.inv(np.where(is_flat[..., None, None], np.identity(4), parents)) @ own

    def tracks(self, times: Array, matrices: Array) -> tuple[list[_parts.Track], list[str]]:
        """Returns the tracks of the wanted nodes, and warnings."""
        found, warnings = [], []
        pairs = self._with_parents(matrices).transpose(1, 0, 2, 4, 3)
        for index, columns in zip(self.wanted, pairs, strict=True):
            tracks, said = _core.tracks_of_poses(self.nodes[index], index, times, columns)
            found += tracks
            warnings += said
        return found, warnings


def _scales(matrices: Array) -> Array:
    return np.linalg.norm(matrices[..., :3, :3], axis=-2, keepdims=True)


def stray_between(first: Array, middle: Array, last: Array, reach: float) -> Array:
    """Returns how far the blend of two poses lies from the real one halfway between them.

    Each has a row for each interval, with nodes' matrices in their parents' spaces. A rotation
    counts as at `reach` from its node.
    """
    sizes = _scales(first), _scales(last)
    axes = first[..., :3, :3] / sizes[0].clip(1e-12) + last[..., :3, :3] / sizes[1].clip(1e-12)
    # The rotation nearest to the mean of two is the one halfway between them.
    left, _, right = np.linalg.svd(axes)
    blended = left @ right * (sizes[0] + sizes[1]) / 2
    turned = abs(blended - middle[..., :3, :3]).max((-1, -2)) * reach
    moved = np.linalg.norm(((first + last) / 2 - middle)[..., :3, 3], axis=-1)
    return (turned + moved).max(1)


def values_at(track: _parts.Track, times: Array) -> Array:
    samples = np.empty((len(times), track.width), np.float32)
    values = np.ascontiguousarray(track.values, np.float32)
    _core.sample(track.times, values, times, samples, track.width, False, track.interpolation)
    return samples


def _plays_alike(
    tracks: list[_parts.Track | None], rest: tuple[float, ...], times: Array, slack: float
) -> bool:
    a, b = (values_at(track, times) if track else np.array([rest]) for track in tracks)
    gaps = np.linalg.norm(a - b, axis=1)
    if len(rest) == 4:
        gaps = np.minimum(gaps, np.linalg.norm(a + b, axis=1))
    return bool(gaps.max() <= slack)


def replace_tracks(
    clip: _parts.Clip,
    nodes: dict[int, _parts.Node],
    sampled: list[_parts.Track],
    times: Array,
    slack: float,
) -> list[_parts.Track]:
    """Gives those nodes the sampled tracks, and returns the ones that it took.

    A track that the clip has already stays if it plays alike, within `slack` for a translation.
    """
    old, new = (
        {(t.target, t.channel): t for t in tracks if t.channel <= Channel.SCALE}
        for tracks in (clip.tracks, sampled)
    )
    taken, dropped = list[_parts.Track](), set[int]()
    for index, channel in dict.fromkeys([*new, *(key for key in old if key[0] in nodes)]):
        node, pair = nodes[index], [old.get((index, channel)), new.get((index, channel))]
        rest = (node.translation, node.rotation, node.scale)[channel]
        if not _plays_alike(pair, rest, times, slack if channel == Channel.TRANSLATION else 5e-4):
            dropped.add(id(pair[0]))
            taken += filter(None, pair[1:])
    clip.tracks = [track for track in clip.tracks if id(track) not in dropped] + taken
    return taken


def drop_needless_keys(model: _parts.Model, tracks: list[_parts.Track], metres: float) -> None:
    """Reduces those of its tracks that move nodes, since sampling makes very many keys."""
    chosen = set(map(id, tracks))
    for clip in model.clips:
        dense = [t for t in clip.tracks if id(t) in chosen and t.channel <= Channel.SCALE]
        if dense:
            alone = _parts.Clip(name=clip.name, seconds=clip.seconds, tracks=dense)
            meshes = [replace(mesh, frames=[], face_materials=np.empty(0)) for mesh in model.meshes]
            part = _parts.Model(name="", nodes=model.nodes, meshes=meshes, clips=[alone])
            handle = _core.to_handle(_parts.Document(format="", models=[part]))
            handle, _ = _core.reduce_quickly(handle, 0, 0, tolerance=TOLERANCE_METRES / metres)
            gone = set(map(id, dense))
            clip.tracks = [track for track in clip.tracks if id(track) not in gone]
            clip.tracks += _core.to_parts(handle).models[0].clips[0].tracks


def clamped(track: _parts.Track, low: float, high: float) -> _parts.Track:
    """Returns a track of one number between two limits, with a key where it meets one."""
    values, times = track.values.ravel(), track.times
    if low <= values.min() and values.max() <= high:
        return track
    for limit in (low, high) if track.interpolation == _parts.Interpolation.LINEAR else ():
        keys = np.flatnonzero((values[:-1] - limit) * (values[1:] - limit) < 0)
        shares = (limit - values[keys]) / (values[keys + 1] - values[keys])
        times = np.insert(times, keys + 1, times[keys] + shares * (times[keys + 1] - times[keys]))
        values = np.insert(values, keys + 1, limit)
    return replace(track, times=times, values=values.clip(low, high))


def track_of_values(target: _parts.Target, times: Array, values: Array) -> _parts.Track:
    """Returns a track that blends straight from each of the values to the next."""
    return _parts.Track(
        channel=target.channel,
        target=target.target,
        property=target.property,
        interpolation=_parts.Interpolation.LINEAR,
        width=values.size // len(times),
        times=times,
        values=values,
    )

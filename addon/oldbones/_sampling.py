"""Makes tracks of motion that was sampled at many moments."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from . import _core, _parts

_TOLERANCE_METRES = 2e-4


def times_at_rate(seconds: float, rate: float) -> _parts.Array:
    """Returns so many times a second, and the end."""
    return np.append(np.arange(math.ceil(seconds * rate - 0.01)) / rate, seconds)


def tracks_of_matrices(
    nodes: list[_parts.Node],
    wanted: Iterable[int],
    times: _parts.Array,
    matrices_of: Callable[[int], _parts.Array],
) -> tuple[list[_parts.Track], list[str]]:
    """Returns the tracks of the `wanted` nodes, and warnings.

    `matrices_of` gives a node's matrix in the model's space at each time.
    """
    found, warnings = [], []
    at_rest = np.broadcast_to(np.identity(4), (len(times), 4, 4))
    for index in wanted:
        node = nodes[index]
        pair = [matrices_of(index), matrices_of(node.parent) if node.parent >= 0 else at_rest]
        columns = np.stack(pair, 1).transpose(0, 1, 3, 2)
        tracks, said = _core.tracks_of_poses(node, index, times, columns)
        found += tracks
        warnings += said
    return found, warnings


def with_fewer_keys(document: _parts.Document) -> _core.Handle:
    """Drops the keys that the first model's clips don't need. Sampling makes very many."""
    handle, tolerance = _core.to_handle(document), _TOLERANCE_METRES / document.metres_per_unit
    for clip in range(len(document.models[0].clips)):
        handle, _ = _core.reduce(handle, 0, clip, tolerance=tolerance)
    return handle


def track_of_frames(mesh: int, times: _parts.Array, frame_count: int) -> _parts.Track:
    """Returns the track that shows a mesh's last frames, one at each of the times."""
    return _parts.Track(
        channel=_parts.Channel.FRAME,
        target=mesh,
        interpolation=_parts.Interpolation.LINEAR,
        width=1,
        times=times,
        values=np.arange(frame_count - len(times), frame_count),
    )

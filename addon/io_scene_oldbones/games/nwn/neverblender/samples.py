"""Makes an animmesh's vertex frames of its absolute shape keys and its sampled UV maps."""

import re

import numpy as np
from bpy.types import Object

from oldbones import _parts, _sampling

from ....exporter.animation import Animation
from ....exporter.clip_sources import ClipSpan
from ....exporter.pieces import Piece
from . import values
from .keys import Keys

#: A UV map named so, with a clip's name and a number after it, is a sample of that clip.
UV_PREFIX = "animtverts."


def has_shapes(item: Object) -> bool:
    keys = item.type == "MESH" and item.data.shape_keys
    return bool(keys) and not keys.use_relative and values.type_of(item) == "animmesh"


def uv_maps_of(item: Object, mesh: _parts.Mesh) -> dict[str, list[_parts.Array]]:
    """Returns the UVs of each sample, by the name of its clip."""
    found: dict[str, list[_parts.Array]] = {}
    for each in mesh.uv_sets if values.type_of(item) == "animmesh" else ():
        if match := re.fullmatch(re.escape(UV_PREFIX) + r"(.+?)(\.\d+)*", each.name):
            found.setdefault(match[1], []).append(each.uvs)
    return found


def _blended(samples: _parts.Array, positions: _parts.Array) -> _parts.Array:
    """Returns what lies at each position among the samples, which may be between two."""
    before = np.floor(positions).astype(int)
    after, shares = np.minimum(before + 1, len(samples) - 1), (positions - before)[:, None, None]
    return samples[before] * (1 - shares) + samples[after] * shares


def _stretched(samples: _parts.Array, count: int) -> _parts.Array:
    return _blended(samples, np.linspace(0, len(samples) - 1, count))


class Sampler:
    """Gives one mesh its frames. In each clip they are spread evenly, wherever the keys stand."""

    def __init__(self, piece: Piece, index: int, uvs: dict[str, list[_parts.Array]]) -> None:
        self.mesh, self.index, self.uvs = piece.mesh, index, uvs
        self.keys = (
            piece.item.data.shape_keys if piece.has_keys and has_shapes(piece.item) else None
        )
        self.shapes = self.mesh.positions[None]
        if self.keys:
            self.shapes = np.array([self.mesh.positions, *(f.positions for f in self.mesh.frames)])
            self.mesh.frames = []

    def _shapes_in(self, span: ClipSpan, animation: Animation) -> _parts.Array:
        if not self.keys:
            return self.shapes[:0]
        curves = animation.curves(span.action_of(self.keys), self.keys).get("eval_time", [])
        times = Keys.of(curves, (0,)).between(span.start, span.end).values[:, 0]
        stops = [block.frame for block in self.keys.key_blocks]
        return _blended(self.shapes, np.interp(times, stops, np.arange(len(stops))))

    def add_to(self, clip: _parts.Clip, span: ClipSpan, animation: Animation) -> None:
        shapes, uvs = self._shapes_in(span, animation), self.uvs.get(span.name, [])
        count, first = max(len(shapes), len(uvs)), len(self.mesh.frames)
        is_moved = any(
            t.channel >= _parts.Channel.FRAME and t.target == self.index for t in clip.tracks
        )
        if not count or is_moved:
            return
        shapes = _stretched(shapes if len(shapes) else self.shapes[:1], count)
        maps = _stretched(np.array(uvs), count) if uvs else np.empty((count, 0))
        self.mesh.frames += [
            _parts.Frame(name=f"{clip.name}_{number}", positions=shape, uvs=own)
            for number, (shape, own) in enumerate(zip(shapes, maps, strict=True))
        ]
        target = _parts.Target(channel=_parts.Channel.FRAME, target=self.index)
        times = np.linspace(0, clip.seconds, count)
        clip.tracks.append(_sampling.track_of_values(target, times, first + np.arange(count)))

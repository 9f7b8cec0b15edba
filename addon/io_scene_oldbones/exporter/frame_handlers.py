"""Deals with the scripts that run at each change of frame, and that may move anything."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np
from bpy.types import Depsgraph

from oldbones import _deforming, _parts

from . import meshes
from .clip_sources import ClipSpan
from .evaluation import Evaluator
from .pieces import Piece, evaluated_mesh

_ADD_ON = __name__.rsplit(".", 2)[0]
_HANDLERS = (bpy.app.handlers.frame_change_pre, bpy.app.handlers.frame_change_post)
# A clip is looked at so far through. They are uneven, since a cycle repeats at even shares.
_SHARES = (0.37, 0.83)


def are_foreign() -> bool:
    """Tells whether there are any but our own."""
    modules = (getattr(each, "__module__", "") for own in _HANDLERS for each in own)
    return any(not str(module).startswith(f"{_ADD_ON}.") for module in modules)


@contextmanager
def suspended() -> Iterator[None]:
    before = [list(each) for each in _HANDLERS]
    try:
        for handlers in _HANDLERS:
            handlers.clear()
        yield
    finally:
        for handlers, own in zip(_HANDLERS, before, strict=True):
            handlers[:0] = own


def _points(piece: Piece, graph: Depsgraph) -> _parts.Array:
    with evaluated_mesh(piece.item, graph) as data:
        points = meshes.positions_of(data) if data else np.empty((0, 3), np.float32)
    return _deforming.moved(points, np.array(piece.item.evaluated_get(graph).matrix_world))


def moved_pieces(
    pieces: list[Piece], evaluator: Evaluator, span: ClipSpan, slack: float
) -> set[Piece]:
    """Returns those whose vertices lie elsewhere on a frame once the handlers have run on it."""
    found = set()
    with evaluator.playing(span):
        for share in _SHARES:
            frame = round(span.start + share * (span.end - span.start))
            with suspended():
                graph = evaluator.graph_at(frame)
                without = [_points(piece, graph) for piece in pieces]
            graph = evaluator.graph_at(frame)
            for piece, old in zip(pieces, without, strict=True):
                new = _points(piece, graph)
                if new.shape != old.shape or abs(new - old).max(initial=0) > slack:
                    found.add(piece)
    return found

"""Outlines the ground that a model stands on, for the walkmesh of a placeable or a door.

Lengths are in metres, and outlines run counter-clockwise.
"""

from itertools import combinations

import numpy as np

from ._parts import Array

# A creature walks over what is lower than the first, and under what is higher than the second.
_ANKLE, _HEAD = 0.02, 1.8
_SIDES = 8
_THINNEST = 0.02

Mesh = tuple[Array, list[list[int]]]


def rectangle(low: Array, high: Array) -> Array:
    return _outline(np.array([(x, y) for x in (low[0], high[0]) for y in (low[1], high[1])]))


def _in_the_way(triangles: Array) -> Array:
    """Returns X and Y of the corners of the triangles, once they are cut to a creature's height."""
    starts, ends = triangles.reshape(-1, 3), np.roll(triangles, 1, axis=1).reshape(-1, 3)
    found = [starts[(starts[:, 2] >= _ANKLE) & (starts[:, 2] <= _HEAD)]]
    for height in (_ANKLE, _HEAD):
        crosses = (starts[:, 2] < height) != (ends[:, 2] < height)
        start, run = starts[crosses], (ends - starts)[crosses]
        found.append(start + run * ((height - start[:, 2]) / run[:, 2])[:, None])
    points: Array = np.concatenate(found)[:, :2]
    return points


def _outline(points: Array) -> Array:
    """Returns the smallest octagon round the points, without the sides that have no length."""
    if np.ptp(points, axis=0).min() < _THINNEST:
        padding = np.where(np.ptp(points, axis=0) < _THINNEST, _THINNEST / 2, 0)
        points = np.concatenate([points - padding, points + padding])
    angles = np.arange(_SIDES) * 2 * np.pi / _SIDES
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    reaches = (points @ normals.T).max(axis=0)
    pairs = np.stack([normals, np.roll(normals, -1, axis=0)], axis=1)
    corners = np.linalg.solve(pairs, np.column_stack([reaches, np.roll(reaches, -1)])[..., None])
    outline: Array = corners[..., 0].round(4)
    return outline.compress(np.linalg.norm(outline - np.roll(outline, 1, 0), axis=1) > 1e-3, 0)


def _touch(a: Array, b: Array) -> bool:
    return bool((a.min(axis=0) <= b.max(axis=0)).all() and (b.min(axis=0) <= a.max(axis=0)).all())


def outlines(parts: list[Array]) -> list[Array]:
    """Returns one for each group of parts that touch. A part has three corners a triangle."""
    found = [_outline(points) for points in map(_in_the_way, parts) if len(points)]
    while pair := next(
        (pair for pair in combinations(range(len(found)), 2) if _touch(*(found[i] for i in pair))),
        None,
    ):
        found[pair[0]] = _outline(np.concatenate([found[pair[0]], found.pop(pair[1])]))
    return found


def flat(shapes: list[Array], height: float = 0) -> Mesh:
    """Returns the points and faces of the outlines, lying at that height."""
    points = np.concatenate(shapes)
    ends = np.cumsum([len(shape) for shape in shapes]).tolist()
    faces = [list(range(end - len(shape), end)) for shape, end in zip(shapes, ends, strict=True)]
    return np.column_stack([points, np.full(len(points), height)]), faces


def walls(shapes: list[Array], height: float) -> Mesh:
    """Returns the outlines drawn up from the ground to that height, with lids."""
    (top, lids), bottom = flat(shapes, height), flat(shapes)[0]
    edges = ((a, b) for lid in lids for a, b in zip(lid, lid[1:] + lid[:1], strict=True))
    return np.concatenate([top, bottom]), lids + [
        [a + len(top), b + len(top), b, a] for a, b in edges
    ]

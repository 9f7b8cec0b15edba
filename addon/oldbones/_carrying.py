"""Carries a change of one vertex frame over to others, turning it as the surface turns."""

import numpy as np

from ._parts import Array


def fades(count: int, fade: int) -> Array:
    """Returns the shares of so many frames on one side of the edit, the nearest first."""
    fade = min(fade, count)
    along = np.minimum(np.arange(count, 0, -1) / (fade + 1), 1)
    return np.asarray(along * along * (3 - 2 * along))


def _welded(shapes: Array) -> tuple[Array, Array]:
    """Returns one vertex of each set that lies together in all shapes, and each vertex's set."""
    # Adding zero makes a negative zero like any other.
    rows = np.ascontiguousarray(shapes.transpose(1, 0, 2)).reshape(shapes.shape[1], -1) + 0.0
    whole = rows.view(np.dtype((np.void, rows.shape[1] * rows.itemsize))).ravel()
    _, firsts, sets = np.unique(whole, return_index=True, return_inverse=True)
    return firsts, sets


def _summed(values: Array, owners: Array) -> Array:
    """Adds up the rows of each owner. The owners are sorted."""
    return np.add.reduceat(values, np.flatnonzero(np.diff(owners, prepend=-1)), axis=0)


def _turns(shapes: Array, edges: Array, moved: Array) -> Array:
    """Returns how the surface around each moved vertex turns from the first shape to each other.

    That is the rotation which best fits its edges and its neighbours'. One vertex's own would
    shake with the coarse grid that games store vertices on.
    """
    count = shapes.shape[1]
    # Each vertex is its own neighbour, so that one without edges has a row too.
    pairs = np.concatenate([edges, edges[:, ::-1], np.arange(count).repeat(2).reshape(-1, 2)])
    froms, tos = np.divmod(np.unique(pairs[:, 0].astype(np.int64) * count + pairs[:, 1]), count)
    is_own = np.isin(froms, moved)
    near = np.unique(tos[is_own])
    is_near = np.isin(froms, near)
    points = shapes.transpose(1, 0, 2)
    sides = points[tos[is_near]] - points[froms[is_near]]
    spreads = _summed(sides[:, 1:, :, None] * sides[:, :1, None, :], froms[is_near])
    spreads = _summed(spreads[np.searchsorted(near, tos[is_own])], froms[is_own])
    # Where the edges leave the turn open, as along a line, this picks the smallest.
    sizes = abs(spreads).max(axis=(2, 3), keepdims=True)
    spreads = spreads / np.where(sizes > 0, sizes, 1) + np.float32(1e-5) * np.identity(3, "f")
    left, _, right = np.linalg.svd(spreads)
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None]
    return np.asarray(left @ right)


def carried(
    before: Array, after: Array, edges: Array, frames: Array, shares: Array
) -> tuple[Array, Array]:
    """Returns the edited frame with its seams closed, and the other frames with their shares of it.

    Vertices that lie together in all these frames move as the one that was moved furthest.
    """
    shapes = np.concatenate([before[None], frames])
    firsts, sets = _welded(shapes)
    offsets = after - before
    order = np.lexsort((np.linalg.norm(offsets, axis=1), sets))
    leaders = order[np.flatnonzero(np.diff(sets[order], append=-1))]
    moved = np.flatnonzero(offsets[leaders].any(axis=1))
    vertices = np.flatnonzero(np.isin(sets, moved))
    closed, frames = after.copy(), frames.copy()
    closed[vertices] = after[leaders[sets[vertices]]]
    if len(moved) and len(frames):
        turns = _turns(shapes[:, firsts], sets[edges], moved)
        turned = np.einsum("vfij,vj,f->fvi", turns, offsets[leaders[moved]], shares)
        frames[:, vertices] += turned[:, np.searchsorted(moved, sets[vertices])]
    return closed, frames

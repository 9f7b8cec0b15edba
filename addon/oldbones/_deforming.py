"""Finds what nodes and a skin can show of a mesh's sampled shapes, and makes frames of the rest.

All matrices and points are in the model's space. `movers` has a row for each time, with a matrix
for each node that leads from its rest to its pose. The last of a row is for no node.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from . import _core, _parts
from ._parts import Array

_NEAR = 1e-4


def _shifted(points: Array, offset: Array) -> Array:
    """Adds the offset in place, axis by axis, since NumPy is slow along rows of three."""
    for axis in range(3):
        points[..., axis] += offset[..., axis]
    return points


def moved(points: Array, matrix: Array) -> Array:
    """Returns the points through one matrix, or through one for each point."""
    if matrix.ndim == 2:
        return _shifted(points @ matrix[:3, :3].T, matrix[:3, 3])
    return np.einsum("vij,vj->vi", matrix[:, :3, :3], points) + matrix[:, :3, 3]


def moved_in_time(points: Array, matrices: Array) -> Array:
    """Returns the points through each time's matrix. They may be others at each time."""
    return _shifted(points @ matrices[:, :3, :3].transpose(0, 2, 1), matrices[:, None, :3, 3])


def _is_surely_held(axes: Array, keeps_even_scale: bool) -> Array:
    """Tells for each node whether its axes are always square and of a length that it can have."""
    squares = axes @ axes.swapaxes(-1, -2)
    square = squares[..., 0, 0] if keeps_even_scale else np.ones(axes.shape[:2])
    errors = abs(squares - square[..., None, None] * np.identity(3)).max((2, 3))
    volumes = (np.cross(axes[..., 0], axes[..., 1]) * axes[..., 2]).sum(-1)
    return ((errors < _NEAR / 10 * np.sqrt(square)) & (volumes > 0)).all(0)


def as_held(matrices: Array, keeps_even_scale: bool) -> Array:
    """Returns the matrices without the scale and shear that a format's nodes can't have.

    A node keeps its own if they are always near enough to that.
    """
    held = matrices.copy()
    nodes = np.flatnonzero(~_is_surely_held(matrices[..., :3, :3], keeps_even_scale))
    own = matrices[:, nodes, :3, :3]
    left, scales, right = np.linalg.svd(own)
    axes = left @ right
    # A mirror is a scale too.
    signs = np.sign(np.linalg.det(axes))[..., None, None]
    axes *= np.cbrt(scales.prod(-1))[..., None, None] if keeps_even_scale else signs
    is_far = ~(abs(axes - own).max((0, 2, 3)) < _NEAR)
    held[:, nodes[is_far], :3, :3] = axes[:, is_far]
    return held


def _of_vertices(mesh: _parts.Mesh, movers: Array) -> Iterator[Array]:
    """Yields for each time the matrix that moves the mesh, or for a skin one for each vertex."""
    skin = mesh.skin
    if not len(skin.nodes):
        yield from movers[:, mesh.node]
        return
    weights = np.zeros((len(mesh.positions), len(skin.nodes) + 1))
    vertices = np.repeat(np.arange(len(weights)), np.diff(skin.starts))
    np.add.at(weights, (vertices, skin.slots.astype(int)), skin.weights)
    weights[:, -1] = np.diff(skin.starts) == 0
    for row in movers[:, [*skin.nodes, mesh.node]]:
        yield (weights @ row.reshape(-1, 16)).reshape(-1, 4, 4)


def shapes_at(mesh: _parts.Mesh, tracks: list[_parts.Track], times: Array) -> Array:
    """Returns the mesh's vertices in its own space, as those tracks mix its frames at each time."""
    if not tracks:
        return np.broadcast_to(mesh.positions, (len(times), *mesh.positions.shape))
    alone = replace(mesh, node=_parts.NONE, skin=_parts.Skin(), face_materials=np.empty(0))
    clip = _parts.Clip(name="", seconds=times[-1], tracks=[replace(t, target=0) for t in tracks])
    model = _parts.Model(name="", meshes=[alone], clips=[clip])
    handle = _core.to_handle(_parts.Document(format="", models=[model]))
    return np.array([_core.pose(handle, 0, 0, time).positions for time in times.tolist()])


def posed(mesh: _parts.Mesh, shapes: Array, movers: Array) -> Array:
    """Returns where the nodes put the points of each time's resting shape."""
    rows = zip(shapes, _of_vertices(mesh, movers), strict=True)
    return np.array([moved(shape, matrix) for shape, matrix in rows])


def unposed(mesh: _parts.Mesh, shapes: Array, movers: Array) -> Array:
    """Returns the resting points that the nodes would move into each of the shapes."""
    nudge = 1e-9 * np.identity(4)  # Nothing can be undone that was scaled away.
    rows = zip(shapes, _of_vertices(mesh, movers), strict=True)
    return np.array([moved(shape, np.linalg.inv(matrix + nudge)) for shape, matrix in rows])


def collapse_hidden(shapes: Array, starts: list[int], rest: Array) -> None:
    """Puts each run of vertices into one point while it is hidden, which NaN stands for.

    That is its centre at the nearest time when it shows, so that it does not fly as it shrinks.
    """
    for start, end in zip(starts, [*starts[1:], len(rest)], strict=True):
        part = shapes[:, start:end]
        is_hidden = np.isnan(part[:, :1, 0]).any(1)
        shown, hidden = np.flatnonzero(~is_hidden), np.flatnonzero(is_hidden)
        if not len(shown):
            part[:] = rest[start:end].mean(0)
        elif len(hidden):
            nearest = shown[abs(hidden[:, None] - shown).argmin(1)]
            part[hidden] = part[nearest].mean(1, keepdims=True)


def add_frames(mesh: _parts.Mesh, name: str, shapes: Array, noise: float) -> Array:
    """Adds the shapes as frames, and returns each one's index. A held shape is one frame."""
    # A few vertices show most changes, and only a shape in doubt is compared whole.
    some = shapes[:, :: max(1, shapes.shape[1] // 16)]
    is_new = np.append(True, abs(some[1:] - some[:-1]).max((1, 2), initial=0) > noise)
    last = 0
    for index in range(1, len(shapes)):
        if not (is_new[index] and last == index - 1):
            is_new[index] = abs(shapes[index] - shapes[last]).max() > noise
        last = index if is_new[index] else last
    indices = len(mesh.frames) - 1 + np.cumsum(is_new)
    kept = (shapes if is_new.all() else shapes[is_new]).astype(np.float32)
    # The core borrows what is read-only, and would copy anything else.
    kept.flags.writeable = False
    mesh.frames += [
        _parts.Frame(name=f"{name}{number}", positions=shape)
        for number, shape in enumerate(kept, 1)
    ]
    return indices

"""Lets a mesh's faces be read and replaced as triangles, although some may have four corners."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from . import _parts
from ._parts import Array, Domain


def triangles_of(mesh: _parts.Mesh) -> tuple[Array, Array]:
    """Returns the three corners of each triangle, and its face. A quad is cut from its first."""
    starts = np.asarray(mesh.face_starts, int)
    counts = np.diff(starts) - 2
    faces = np.repeat(np.arange(len(counts)), counts)
    second = np.arange(len(faces)) - np.repeat(np.cumsum(counts) - counts, counts) + 1
    first = starts[faces]
    return np.column_stack([first, first + second, first + second + 1]), faces


def _picked(values: Array, count: int, picks: Array) -> Array:
    return values.reshape(count, -1)[picks] if len(values) else values


def with_triangles(
    mesh: _parts.Mesh, vertices: Array, corners: Array, faces: Array, is_joined: Array
) -> tuple[_parts.Mesh, Array]:
    """Returns the mesh with other triangles, and which of their corners it has.

    Each has three `vertices`, and takes its other values from old `corners` and an old face.
    One that `is_joined` makes a quad with the triangle before it.
    """
    is_kept = np.ones(corners.shape, bool)
    is_kept[is_joined, :2] = False
    counts = (len(mesh.positions), len(mesh.face_starts) - 1, len(mesh.corners))
    picks = (np.arange(counts[0]), faces[~is_joined], corners[is_kept])

    def pick(values: Array, domain: int) -> Array:
        return _picked(np.asarray(values), counts[domain], picks[domain])

    starts = np.cumsum(np.append(0, is_kept.sum(1)))
    origins = mesh.face_origins if len(mesh.face_origins) else np.arange(counts[1])
    layers = [each for each in mesh.layers if each.name != "tangent"]
    changed = replace(
        mesh,
        corners=vertices[is_kept],
        face_starts=starts[np.append(~is_joined, True)],
        face_materials=pick(mesh.face_materials, Domain.FACE).ravel(),
        face_origins=pick(origins, Domain.FACE).ravel(),
        uv_sets=[replace(each, uvs=pick(each.uvs, Domain.CORNER)) for each in mesh.uv_sets],
        frames=[replace(each, uvs=pick(each.uvs, Domain.CORNER)) for each in mesh.frames],
        layers=[
            replace(
                each,
                values=pick(each.values, each.domain).ravel(),
                floats=pick(each.floats, each.domain),
            )
            for each in layers
        ],
    )
    return changed, is_kept


def is_second_half(faces: Array) -> Array:
    return np.asarray(np.diff(faces, prepend=-1) == 0)


def fit_for_corner_values(mesh: _parts.Mesh, values: Array) -> tuple[_parts.Mesh, Array]:
    """Returns the mesh and a row for each corner, of `values` for each corner of each triangle.

    A quad whose halves disagree becomes two faces.
    """
    corners, faces = triangles_of(mesh)
    is_half, before = is_second_half(faces), np.roll(values, 1, axis=0)
    is_joined = is_half & (values[:, :2] == before[:, ::2]).all((1, 2))
    changed, is_kept = with_triangles(mesh, mesh.corners[corners], corners, faces, is_joined)
    return mesh if np.array_equal(is_joined, is_half) else changed, values[is_kept]


def _counterparts(old: Array, new: Array) -> Array:
    """Returns the old triangle that each new one stands for, or NONE.

    That is one of the same vertices, and else the one in its place if their number is the same.
    """
    by_vertices = defaultdict(list)
    for index, row in reversed(list(enumerate(np.sort(old).tolist()))):
        by_vertices[tuple(row)].append(index)
    found = []
    for index, row in enumerate(np.sort(new).tolist()):
        alike = by_vertices.get(tuple(row)) or [index if len(old) == len(new) else _parts.NONE]
        found.append(alike.pop() if alike[1:] else alike[0])
    return np.array(found, int)


def with_other_triangles(mesh: _parts.Mesh, new: Array) -> _parts.Mesh:
    """Returns the mesh with these triangles. Each keeps the UVs and material of its counterpart.

    One that has none takes them from other faces at its vertices.
    """
    corners, faces = triangles_of(mesh)
    old = mesh.corners[corners]
    match = _counterparts(old, new)
    some_corner = np.zeros(len(mesh.positions), int)
    some_corner[mesh.corners] = np.arange(len(mesh.corners))
    is_at = old[match][:, None, :] == new[:, :, None]
    own = np.take_along_axis(corners[match], np.where(is_at.any(2), is_at.argmax(2), range(3)), 1)
    own = np.where(match[:, None] >= 0, own, some_corner[new])
    own_faces = np.searchsorted(mesh.face_starts, own[:, 0], "right") - 1
    is_same = (match >= 0) & (old[match] == new).all(1)
    follows = is_same & np.roll(is_same, 1) & (np.diff(match, prepend=len(old)) == 1)
    changed, is_kept = with_triangles(
        mesh, new, own, own_faces, follows & is_second_half(faces)[match]
    )
    # The normals of a face that was turned over turn with it.
    is_rolled = np.any([(np.roll(old[match], n, 1) == new).all(1) for n in range(3)], axis=0)
    is_flipped = (match >= 0) & is_at.any(2).all(1) & ~is_rolled
    for layer in (each for each in changed.layers if each.name == "normal"):
        signs = np.where(np.broadcast_to(is_flipped[:, None], new.shape)[is_kept], -1, 1)
        layer.floats = layer.floats * signs[:, None].astype(np.float32)
    return changed

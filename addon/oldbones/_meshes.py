"""Builds the arrays of a mesh's faces and weights from those that an editor has."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from . import _core, _parts
from ._parts import Array


def cut_faces(
    sizes: Array, whole: Array, corners: Array, faces: Array
) -> tuple[Array, Array, Array]:
    """Replaces each face that is not `whole` by its triangles, of which `corners` has a row each.

    `faces` has the face of each triangle. Returns where each new face starts, and the old corner
    and the old face that each new one stands for.
    """
    corners, faces = corners[~whole[faces]].ravel(), faces[~whole[faces]]
    corners = np.concatenate([np.flatnonzero(np.repeat(whole, sizes)), corners])
    sizes = np.concatenate([sizes[whole], np.full(len(faces), 3)])
    faces = np.concatenate([np.flatnonzero(whole), faces])
    # This puts them back into the order of the faces.
    corners = corners[np.argsort(np.repeat(faces, sizes), kind="stable")]
    order = np.argsort(faces, kind="stable")
    return np.append(0, np.cumsum(sizes[order])), corners, faces[order]


def skin(
    nodes: Sequence[int],
    binds: Array,
    unit: float,
    count: int,
    vertices: Array,
    slots: Array,
    weights: Array,
) -> _parts.Skin:
    """Returns a normalised skin for `count` vertices.

    Each weight has a vertex, in whose order they are, and a slot in `nodes`.
    """
    binds = binds.reshape(-1, 4, 4)
    binds[:, :3, 3] /= unit
    return _parts.Skin(
        nodes=np.array(nodes),
        inverse_binds=binds.transpose(0, 2, 1),
        starts=np.searchsorted(vertices, np.arange(count + 1)),
        slots=slots,
        weights=weights / np.bincount(vertices, weights)[vertices],
    )


def _vertex_normals(mesh: _parts.Mesh) -> Array:
    a, b, c = (mesh.positions[mesh.corners[mesh.face_starts[:-1] + i]] for i in range(3))
    normals = np.zeros_like(mesh.positions)
    np.add.at(
        normals, mesh.corners, np.repeat(np.cross(b - a, c - a), np.diff(mesh.face_starts), 0)
    )
    return normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-30)


def _weight_marks(skin: _parts.Skin, count: int) -> Array:
    """Returns a number for each vertex, which differs if their weights do."""
    if not len(skin.nodes):
        return np.zeros(count)
    vertices = np.repeat(np.arange(count), np.diff(skin.starts))
    return np.bincount(vertices, skin.weights * np.sin(skin.slots + 1), count).round(5)


def without_doubles(mesh: _parts.Mesh) -> _parts.Mesh:
    """Welds the vertices that always lie together, as those that glTF splits at every seam do.

    The two sides of a sheet stay apart, or their normals would cancel out.
    """
    count = len(mesh.positions)
    if not len(mesh.corners):
        return mesh
    own = [each.floats.reshape(count, -1) for each in mesh.layers if each.width and not each.domain]
    rows = np.column_stack([mesh.positions, _weight_marks(mesh.skin, count), *own]) + 0.0
    _, firsts, groups = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    if len(firsts) == count:
        return mesh
    leaders, normals, indices = firsts[groups.ravel()], _vertex_normals(mesh), np.arange(count)
    is_copy = (leaders != indices) & ((normals * normals[leaders]).sum(1) > -0.9)
    # This is how csrc/mesh/split.h marks a copy.
    welded = _core.weld_mesh(replace(mesh, vertex_origins=np.where(is_copy, -2 - leaders, indices)))
    return replace(welded, vertex_origins=np.full(len(welded.positions), _parts.NONE))

"""Builds the arrays of a mesh's faces and weights from those that an editor has."""

from collections.abc import Sequence

import numpy as np

from . import _parts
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
    nodes: Sequence[int], binds: Array, unit: float, rows: Sequence[Sequence[tuple[int, float]]]
) -> _parts.Skin:
    """Returns a normalised skin. Each vertex has a row of weights, with their slots in `nodes`."""
    entries = np.array([entry for row in rows for entry in row]).reshape(-1, 2)
    binds = binds.reshape(-1, 4, 4)
    binds[:, :3, 3] /= unit
    lengths = [len(row) for row in rows]
    totals = np.repeat([sum(weight for _, weight in row) for row in rows], lengths)
    return _parts.Skin(
        nodes=np.array(nodes),
        inverse_binds=binds.transpose(0, 2, 1),
        starts=np.cumsum([0, *lengths]),
        slots=entries[:, 0],
        weights=entries[:, 1] / totals,
    )

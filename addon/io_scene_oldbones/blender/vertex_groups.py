"""Reads the weights of vertex groups, for which Blender has no bulk call."""

from collections.abc import Sequence
from itertools import chain

import bmesh
import numpy as np
from bpy.types import Mesh

from oldbones._parts import Array


def read(data: Mesh, groups: Sequence[int]) -> tuple[Array, Array, Array]:
    """Returns each weight above 0 in the groups of those indices, in the order of the vertices.

    The three arrays have its vertex, its group's place among `groups`, and the weight itself.
    """
    mesh = bmesh.new()
    try:
        # A BMesh gives all of a vertex's weights in one call.
        mesh.from_mesh(data, face_normals=False, vertex_normals=False)
        layer = mesh.verts.layers.deform.active
        rows = [vertex[layer].items() for vertex in mesh.verts] if layer else []
    finally:
        mesh.free()
    pairs = np.fromiter(chain.from_iterable(chain.from_iterable(rows)), float).reshape(-1, 2)
    vertices = np.repeat(np.arange(len(rows)), np.fromiter(map(len, rows), int))
    indices, weights = pairs[:, 0].astype(int), pairs[:, 1]
    places = np.full(max(indices.max(initial=0), *groups, 0) + 1, -1)
    places[list(groups)] = np.arange(len(groups))
    is_wanted = (places[indices] >= 0) & (weights != 0)
    return vertices[is_wanted], places[indices[is_wanted]], weights[is_wanted]

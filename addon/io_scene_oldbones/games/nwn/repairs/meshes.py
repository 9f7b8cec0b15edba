"""Mends the weights, edges and UVs of meshes."""

from collections.abc import Iterator
from contextlib import contextmanager

import bmesh
from bmesh.types import BMesh, BMVert
from bpy.types import Context, Object

from ....scene import stored
from ....scene.culprits import Culprit

_MOST_WEIGHTS = 4
# From here on a float has no fraction.
_JUNK = 2**24


@contextmanager
def editing(item: Object) -> Iterator[BMesh]:
    """Changes an object's mesh, unless the block raises."""
    mesh = bmesh.new()
    try:
        mesh.from_mesh(item.data)
        yield mesh
        mesh.to_mesh(item.data)
        item.data.update()
    finally:
        mesh.free()


def make_new(mesh: BMesh, vertices: list[BMVert]) -> None:
    """Keeps export from taking the vertices for copies of the file's, which it would weld."""
    if origins := mesh.verts.layers.int.get(stored.VERTEX_ORIGINS):
        for vertex in vertices:
            vertex[origins] = 0


def normalise(_: Context, culprit: Culprit) -> None:
    for item in culprit.meshes():
        rigs = [m.object for m in item.modifiers if m.type == "ARMATURE" and m.object]
        bones = {g.index for g in item.vertex_groups for rig in rigs if g.name in rig.data.bones}
        # Blender has no bulk call for weights.
        for vertex in item.data.vertices:
            weights = sorted(
                (g for g in vertex.groups if g.group in bones), key=lambda g: -g.weight
            )
            total = sum(each.weight for each in weights[:_MOST_WEIGHTS])
            if total > 0 and (abs(total - 1) > 1e-3 or weights[_MOST_WEIGHTS:]):
                for rank, each in enumerate(weights):
                    each.weight = each.weight / total if rank < _MOST_WEIGHTS else 0
        item.data.update()


def split_crowded_edges(_: Context, culprit: Culprit) -> None:
    """Takes each face after an edge's second off the mesh, which leaves the others closed."""
    for item in culprit.meshes():
        with editing(item) as mesh:
            spare = {face: 0 for edge in mesh.edges for face in edge.link_faces[2:]}
            for face in spare:
                parted = bmesh.ops.split(mesh, geom=[face], use_only_faces=True)["geom"]
                make_new(mesh, [each for each in parted if isinstance(each, BMVert)])


def clear_junk_uvs(_: Context, culprit: Culprit) -> None:
    import numpy as np

    from ....blender import bulk

    for layer in (each for item in culprit.meshes() for each in item.data.uv_layers):
        uvs = bulk.get(layer.uv, "vector", np.float32, 2)
        bulk.put(layer.uv, "vector", np.where(abs(uvs) < _JUNK, uvs, 0), np.float32)
        layer.id_data.update()

"""Takes a mesh into its file's space, with the base's values for all that was not edited."""

from dataclasses import replace

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from oldbones import _core, _parts

from ..blender.hierarchy import tail_matrix
from ..scene import shading
from .context import Gathering
from .meshes import SceneMesh, moved

_IDENTITY = np.identity(4)


def _placement(gathering: Gathering, item: Object, node: int) -> _parts.Array:
    """From the object's space to that of its node, at rest."""
    rig = gathering.scene_model.rig
    if not rig:
        # A parent outside the model only carries it about, as a player does a weapon.
        first = gathering.scene_model.meshes[0]
        laid = Vector(gathering.scene_model.record.get("place", (0, 0, 0)))
        if item == first and first.matrix_basis.translation != laid:
            gathering.warnings.append(
                f'where "{item.name}" stands in the scene is not exported; '
                "apply its location to move it in the file"
            )
        return np.array(Matrix.Translation(-first.matrix_basis.translation) @ item.matrix_basis)
    if item.parent != rig:
        within = rig.matrix_world.inverted_safe() @ item.matrix_world
    else:
        within = item.matrix_parent_inverse @ item.matrix_basis
        if bone := item.parent_type == "BONE" and rig.data.bones.get(item.parent_bone):
            within = tail_matrix(bone) @ within
    return np.array(gathering.skeleton.matrix(node).inverted_safe() @ within)


def _layer(mesh: _parts.Mesh | None, name: str) -> _parts.Layer | None:
    return next((layer for layer in mesh.layers if layer.name == name), None) if mesh else None


def _keep_normals(mesh: _parts.Mesh, base: _parts.Mesh | None, strays: list[int]) -> None:
    """Blender rounds them. `strays` are corners to take from the base whatever Blender says."""
    layer, before = _layer(mesh, "normal"), _layer(base, "normal")
    if not layer or not len(mesh.corners):
        return
    normals = layer.floats.reshape(-1, 3).copy()
    kept = np.zeros(len(normals), np.bool_)
    if base and before and len(before.floats):
        old = before.floats.reshape(-1, 3)
        shifts = base.face_starts.take(mesh.face_origins, mode="clip") - mesh.face_starts[:-1]
        corners = np.arange(len(normals)) + np.repeat(
            shifts, mesh.face_starts[1:] - mesh.face_starts[:-1]
        )
        old = old.take(corners, axis=0, mode="clip")
        kept = shading.alike(normals, old)
        kept[strays] = True
        if kept.all():
            layer.floats = old
            return
        normals[kept] = old[kept]
    # Corners of one vertex that differ only by rounding would each need a vertex in the file.
    leaders = np.zeros(len(mesh.positions), int)
    order = np.argsort(kept, kind="stable")
    leaders[mesh.corners[order]] = order
    shared = normals[leaders[mesh.corners]]
    layer.floats = np.where((shading.alike(normals, shared) & ~kept)[:, None], shared, normals)


def _shares(skin: _parts.Skin, nodes: _parts.Array, node_count: int) -> _parts.Array:
    """Each vertex's share of each node."""
    table = np.zeros((len(skin.starts) - 1, node_count))
    vertices = np.repeat(np.arange(len(table)), np.diff(skin.starts))
    np.add.at(table, (vertices, nodes[skin.slots]), skin.weights.clip(0, 1))
    return table / table.sum(1, keepdims=True).clip(1e-20)


def _keep_weights(gathering: Gathering, mesh: _parts.Mesh, before: _parts.Skin) -> None:
    """Blender reorders and normalises them."""
    places = gathering.nodes_by_origin
    nodes = np.array([places.get(origin, _parts.NONE) for origin in before.nodes.tolist()])
    if len(nodes) and nodes.min() >= 0:
        count = len(gathering.skeleton.nodes)
        if np.allclose(
            _shares(mesh.skin, mesh.skin.nodes, count), _shares(before, nodes, count), atol=1e-6
        ):
            mesh.skin = replace(before, nodes=nodes)


def _keep_tangents(mesh: _parts.Mesh, base: _parts.Mesh) -> None:
    """Blender holds none. Without them the writer works them out."""
    pairs = zip(mesh.uv_sets, base.uv_sets, strict=False)
    if (tangents := _layer(base, "tangent")) and all(
        np.array_equal(a.uvs, b.uvs) for a, b in pairs
    ):
        mesh.layers.append(tangents)


def convert(gathering: Gathering, scene_mesh: SceneMesh) -> _parts.Mesh:
    item, base = scene_mesh.item, scene_mesh.base
    matrix = _placement(gathering, item, scene_mesh.mesh.node)
    noise = 1e-4 if gathering.scene_model.rig else 1e-7
    in_place = abs(matrix - _IDENTITY).max() <= noise
    welded = _core.weld_mesh(scene_mesh.mesh)
    same_vertices = base and np.array_equal(welded.vertex_origins, np.arange(len(base.positions)))
    trusted = same_vertices and in_place and gathering.same_unit
    frames, kept = welded.frames, scene_mesh.unchanged_frames if trusted else set()
    welded.frames = [frame for index, frame in enumerate(frames) if index not in kept]
    mesh = moved(welded, _IDENTITY if in_place else matrix, gathering.unit)
    same_faces = base and np.array_equal(mesh.corners, base.corners)
    same_shape = trusted and scene_mesh.rest_unchanged
    mesh.positions = base.positions if base and same_shape else mesh.positions
    edited = iter(mesh.frames)
    for index, frame in enumerate(frames):
        if base and index in kept:
            before = base.frames[frame.origin]
            frame.positions = before.positions
            frame.normals = before.normals if same_faces else frame.normals
        else:
            frames[index] = next(edited)
    mesh.frames = frames
    strays = gathering.recall(item.data)["stray_normals"] if same_shape and same_faces else []
    _keep_normals(mesh, base, strays)
    if base and same_vertices and len(mesh.skin.nodes):
        _keep_weights(gathering, mesh, base.skin)
    if base and same_shape and same_faces:
        _keep_tangents(mesh, base)
    return mesh

"""Gives a mesh that comes back from an editor its file's own values for all that was not edited."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from . import _core, _normals, _parts


class Unedited(NamedTuple):
    """Says what the editor knows to be as it was imported."""

    positions: bool = False
    #: These are indices among the mesh's present frames.
    frames: Collection[int] = ()
    #: The editor could not hold the normals of these corners, so it has no say in them.
    lost_normals: Sequence[int] = ()


def _layer(mesh: _parts.Mesh | None, name: str) -> _parts.Layer | None:
    return next((layer for layer in mesh.layers if layer.name == name), None) if mesh else None


def _keep_normals(mesh: _parts.Mesh, base: _parts.Mesh | None, lost: Sequence[int]) -> None:
    """Takes the base's normals where they were only rounded, and at the `lost` corners."""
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
        kept = _normals.alike(normals, old)
        kept[list(lost)] = True
        if kept.all():
            layer.floats = old
            return
        normals[kept] = old[kept]
    # Corners of one vertex that differ only by rounding would each need a vertex in the file.
    leaders = np.zeros(len(mesh.positions), int)
    order = np.argsort(kept, kind="stable")
    leaders[mesh.corners[order]] = order
    shared = normals[leaders[mesh.corners]]
    layer.floats = np.where((_normals.alike(normals, shared) & ~kept)[:, None], shared, normals)


def _shares(skin: _parts.Skin, nodes: _parts.Array) -> tuple[_parts.Array, _parts.Array]:
    """Returns for each weight a number that tells its vertex and node, and its normalised value."""
    vertices = np.repeat(np.arange(len(skin.starts) - 1, dtype=np.int64), np.diff(skin.starts))
    weights = skin.weights.clip(0, 1)
    totals = np.bincount(vertices, weights).clip(1e-20)
    return (vertices << 32) + nodes[skin.slots], weights / totals[vertices]


def _binds(skin: _parts.Skin, before: _parts.Skin, used: _parts.Array) -> _parts.Array:
    """Returns the base's inverse binds, but the editor's for each bone that rests elsewhere now."""
    old, (slots, own) = (
        before.inverse_binds.reshape(-1, 16),
        np.nonzero(used[:, None] == skin.nodes),
    )
    new = old.copy()
    new[slots] = skin.inverse_binds.reshape(-1, 16)[own]
    slack = np.full(16, 5e-4)
    slack[12:] *= max(abs(old[:, 12:]).max(), 1)
    return np.where((abs(new - old) <= slack).all(1, keepdims=True), old, new).ravel()


def _keep_weights(mesh: _parts.Mesh, before: _parts.Skin, nodes: Mapping[int, int]) -> None:
    """Takes the base's skin if the weights were only reordered and normalised."""
    used = np.array([nodes.get(origin, _parts.NONE) for origin in before.nodes.tolist()])
    if len(used) and used.min() >= 0:
        pairs, shares = _shares(mesh.skin, mesh.skin.nodes)
        old_pairs, old_shares = _shares(before, used)
        every, rows = np.unique(np.concatenate([pairs, old_pairs]), return_inverse=True)
        now = np.bincount(rows[: len(pairs)], shares, len(every))
        if np.allclose(now, np.bincount(rows[len(pairs) :], old_shares, len(every)), atol=1e-6):
            mesh.skin = replace(before, nodes=used, inverse_binds=_binds(mesh.skin, before, used))


def _keep_tangents(mesh: _parts.Mesh, base: _parts.Mesh) -> None:
    """Takes the base's tangents if the UVs are the same. Otherwise the writer works them out."""
    pairs = zip(mesh.uv_sets, base.uv_sets, strict=False)
    if (tangents := _layer(base, "tangent")) and all(
        np.array_equal(a.uvs, b.uvs) for a, b in pairs
    ):
        mesh.layers.append(tangents)


def keep_layers(mesh: _parts.Mesh, base: _parts.Mesh, names: Collection[str]) -> None:
    """Takes those of the base's layers, which the editor lacks. A new vertex or face has zeros."""
    origins = (mesh.vertex_origins, mesh.face_origins)
    for layer in (
        each for each in base.layers if each.name in names and not _layer(mesh, each.name)
    ):
        picks = origins[layer.domain]
        rows = (layer.floats if layer.width else layer.values).reshape(-1, layer.width or 1)
        rows = np.vstack([rows, np.zeros((1, rows.shape[1]), rows.dtype)])
        picked = rows[np.where((picks >= 0) & (picks < len(rows)), picks, -1)]
        mesh.layers.append(
            replace(layer, floats=picked) if layer.width else replace(layer, values=picked.ravel())
        )


def transformed(mesh: _parts.Mesh, matrix: _parts.Array, unit: float) -> _parts.Mesh:
    """Returns the mesh through the matrix, and in the file's units."""
    return _core.move_mesh(mesh, matrix.T * (1 / unit, 1 / unit, 1 / unit, 1))


def match_frames(now: list[tuple[str, str]], imported: list[tuple[str, str]]) -> list[int]:
    """Returns each frame's origin, going by its name and its fingerprint, and then by either."""
    origins = [_parts.NONE] * len(now)
    clues: tuple[Callable[[tuple[str, str]], Hashable], ...] = (
        tuple,
        lambda s: s[1],
        lambda s: s[0],
    )
    for clue in clues:
        taken = set(origins)
        free = defaultdict(list)
        for origin in reversed(range(len(imported))):
            if origin not in taken:
                free[clue(imported[origin])].append(origin)
        for index, shape in enumerate(now):
            if origins[index] == _parts.NONE and free[clue(shape)]:
                origins[index] = free[clue(shape)].pop()
    return origins


def restored(
    mesh: _parts.Mesh,
    base: _parts.Mesh | None,
    unedited: Unedited,
    matrix: _parts.Array,
    unit: float,
    nodes: Mapping[int, int],
    has_own_normals: bool = True,
) -> _parts.Mesh:
    """Returns the mesh in its file's space, with the vertices welded that import had split.

    `nodes` has the index of each node by its origin.
    Without `has_own_normals` the file has none for corners, and they only tell its sharp edges.
    """
    welded = _core.weld_mesh(mesh)
    same_vertices = base and np.array_equal(welded.vertex_origins, np.arange(len(base.positions)))
    frames, unedited = welded.frames, unedited if same_vertices else Unedited()
    welded.frames = [frame for index, frame in enumerate(frames) if index not in unedited.frames]
    mesh = transformed(welded, matrix, unit)
    same_faces = base and np.array_equal(mesh.corners, base.corners)
    mesh.positions = base.positions if base and unedited.positions else mesh.positions
    edited = iter(mesh.frames)
    for index, frame in enumerate(frames):
        if base and index in unedited.frames:
            before = base.frames[frame.origin]
            frame.positions = before.positions
            frame.normals = before.normals if same_faces else frame.normals
        else:
            frames[index] = next(edited)
    mesh.frames = frames
    same_surface = unedited.positions and same_faces
    if has_own_normals:
        _keep_normals(mesh, base, unedited.lost_normals if same_surface else ())
    if base and same_vertices and len(mesh.skin.nodes):
        _keep_weights(mesh, base.skin, nodes)
    if base and same_surface:
        _keep_tangents(mesh, base)
    return mesh


def keep_baked_frames(model: _parts.Model, base: _parts.Model) -> None:
    """Gives frames that were baked again their file's names, and its values where they still hold.

    Both models are one mesh, whose clips are runs of frames.
    """
    mesh, old = model.meshes[0], base.meshes[0]
    origins = mesh.vertex_origins
    is_known = (origins >= 0) & (origins < len(old.positions))
    same_faces = np.array_equal(mesh.corners, old.corners)
    for clip in (clip for clip in model.clips if clip.origin != _parts.NONE):
        now, before = (each.tracks[0].values.ravel() for each in (clip, base.clips[clip.origin]))
        for index, origin in zip(now, before, strict=True) if len(now) == len(before) else ():
            frame, was = mesh.frames[int(index)], old.frames[int(origin)]
            frame.name, frame.origin = was.name, was.origin
            if is_known.any():
                points = was.positions.take(origins, axis=0, mode="clip")
                noise = 1e-4 * np.ptp(was.positions, axis=0).max()
                kept = is_known & (abs(points - frame.positions).max(1) <= noise)
                frame.positions = np.where(kept[:, None], points, frame.positions)
                frame.normals = was.normals if same_faces and kept.all() else frame.normals

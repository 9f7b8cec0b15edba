"""Gives a view of one mesh."""

from __future__ import annotations

from dataclasses import fields, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from . import _core, _faces, _parts, _values
from ._errors import ArgumentError, CantHoldError
from ._formats import FORMATS
from ._part import Part
from ._parts import Array, Domain

if TYPE_CHECKING:
    from ._material import Material
    from ._model import Model
    from ._node import Node

# The games take so many nodes for one vertex.
_MOST_WEIGHTS = {"nwn": 4, "tomb": 4}


def _without(layers: list[_parts.Layer], *names: str) -> list[_parts.Layer]:
    return [layer for layer in layers if layer.name not in names]


def _turned_normals(mesh: _parts.Mesh, normals: Array, positions: Array) -> Array:
    """Turns normals with their faces. Corners of one vertex that shared a normal still do."""
    has_moved = (positions != mesh.positions).any(1)[mesh.corners]
    starts = mesh.face_starts
    turns = np.repeat(np.maximum.reduceat(has_moved, starts[:-1]), np.diff(starts))
    turned = _core.corner_normals(replace(mesh, frames=[]), positions).reshape(-1, 3)
    rows = np.column_stack([mesh.corners, normals])
    groups = np.unique(rows, axis=0, return_inverse=True)[1].ravel()
    sums = np.column_stack([np.bincount(groups, axis) for axis in turned.T])
    shared = sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-20)
    is_changed = np.bincount(groups, turns) > 0
    return np.where(is_changed[groups, None], shared[groups], normals).astype(np.float32)


def _with_moved_vertices(mesh: _parts.Mesh, positions: Array) -> _parts.Mesh:
    layers = [
        replace(each, floats=_turned_normals(mesh, each.floats.reshape(-1, 3), positions))
        if each.name == "normal" and len(each.floats)
        else each
        for each in _without(mesh.layers, "tangent")
    ]
    return replace(mesh, positions=positions, layers=layers)


def _table_of(skin: _parts.Skin, node_count: int) -> Array:
    table = np.zeros((len(skin.starts) - 1, node_count), np.float32)
    vertices = np.repeat(np.arange(len(table)), np.diff(skin.starts))
    np.add.at(table, (vertices, skin.nodes[skin.slots]), skin.weights)
    return table


def _skin_of(table: Array, old: _parts.Skin, is_changed: Array, binds: Array) -> _parts.Skin:
    """Returns a skin in which other vertices keep their entries. `binds` has each node's."""
    old_nodes = np.asarray(old.nodes, int)
    old_vertices = np.repeat(np.arange(len(old.starts) - 1), np.diff(old.starts).astype(int))
    stays = ~is_changed[old_vertices]
    vertices, nodes = np.nonzero(table * is_changed[:, None])
    further = np.setdiff1d(nodes, old_nodes)
    slot_of = np.zeros(table.shape[1], int)
    slot_of[[*old_nodes, *further]] = range(len(old_nodes) + len(further))
    owners = np.append(old_vertices[stays], vertices)
    order = np.argsort(owners, kind="stable")
    return _parts.Skin(
        nodes=np.append(old_nodes, further),
        inverse_binds=np.append(old.inverse_binds, binds[further].transpose(0, 2, 1)),
        starts=np.searchsorted(owners[order], np.arange(len(table) + 1)),
        slots=np.append(old.slots[stays], slot_of[nodes]).astype(int)[order],
        weights=np.append(old.weights[stays], table[vertices, nodes])[order],
    )


class Mesh(Part):
    """Holds v vertices and t triangles. Arrays are read-only, and assigning one is an edit."""

    __slots__ = ("_record",)
    _KIND = "mesh"

    def __init__(self, model: Model, record: _parts.Mesh) -> None:
        super().__init__(model)
        self._record = record

    def __repr__(self) -> str:
        counts = f"{len(self.positions)} vertices, {len(self.triangles)} triangles"
        frames = f", {len(self.frame_names)} frames" if self.frame_names else ""
        return f"<oldbones.Mesh {self.name!r}, {counts}{frames}>"

    def _take(self, mesh: _parts.Mesh) -> None:
        for field in fields(mesh):
            setattr(self._record, field.name, getattr(mesh, field.name))

    @property
    def _is_only_frames(self) -> bool:
        return FORMATS[self._format].vertex_frames == "ALL"

    @property
    def _frames(self) -> list[_parts.Frame]:
        self._draft.tidy_frames()
        return self._record.frames

    @property
    def name(self) -> str:
        """Its name. In Neverwinter Nights that is its node's."""
        return self._record.name

    @name.setter
    def name(self, name: str) -> None:
        if self._game == "nwn" and self.node:
            self.node.name = name
        elif name != self.name:
            with self._editing("names of meshes"):
                name = self._free_name(name, self._model.meshes)
                self._model.meshes._renaming(self, name)
                self._record.name = name

    @property
    def node(self) -> Node | None:
        """The node in whose space its vertices are. Without one they are in the model's."""
        index = self._record.node
        return self._model.nodes[index] if index != _parts.NONE else None

    @property
    def materials(self) -> list[Material]:
        """The materials that its faces show."""
        every, own = self._model.materials, self._record.face_materials
        return [every[each] for each in np.unique(own).tolist()] if len(own) else every[:1]

    @property
    def positions(self) -> Array:
        """Its vertices at rest, (v, 3). Those of a Quake model are its first frame."""
        frames = self._frames if self._is_only_frames else []
        return _values.shown(frames[0].positions if frames else self._record.positions).reshape(
            -1, 3
        )

    @positions.setter
    def positions(self, value: ArrayLike) -> None:
        with self._editing("vertices"):
            new = _values.floats(value, self.positions.shape, "its positions")
            if self._is_only_frames and self._frames:
                self._set_frame(0, new)
            elif not np.array_equal(new, self.positions):
                self._take(_with_moved_vertices(self._record, new))

    def _set_frame(self, index: int, positions: Array) -> None:
        frame = self._record.frames[index]
        if not np.array_equal(positions, frame.positions):
            # Without normals, the writer works out those around the vertices that have moved.
            self._record.frames[index] = replace(frame, positions=positions, normals=np.empty(0))
            if index == 0 and self._is_only_frames:
                self._record.positions = positions

    @property
    def frames(self) -> Array:
        """Its vertices in each of f vertex frames or morph targets, (f, v, 3)."""
        frames = [frame.positions for frame in self._frames]
        return _values.shown(frames).reshape(len(frames), len(self._record.positions), 3)

    @frames.setter
    def frames(self, value: ArrayLike) -> None:
        with self._editing("vertices"):
            shape = (len(self._frames), len(self._record.positions), 3)
            for index, positions in enumerate(_values.floats(value, shape, "its frames")):
                self._set_frame(index, positions)

    @property
    def frame_names(self) -> tuple[str, ...]:
        """The name of each of its `frames`."""
        return tuple(frame.name for frame in self._frames)

    def _by_triangle(self, values: Array, width: int) -> Array:
        return _values.shown(values.reshape(-1, width)[_faces.triangles_of(self._record)[0]])

    @property
    def triangles(self) -> Array:
        """The vertices of each triangle, counter-clockwise, (t, 3). A quad counts as two.

        Any number may be assigned. One that was there before keeps its UVs and its material.
        """
        corners = _faces.triangles_of(self._record)[0]
        return _values.shown(np.asarray(self._record.corners)[corners], np.int32)

    @triangles.setter
    def triangles(self, value: ArrayLike) -> None:
        with self._editing("faces"):
            new = _values.integers(value, ("t", 3), "its triangles", len(self.positions))
            if np.array_equal(new, self.triangles):
                return
            if not (len(new) and len(self.triangles)):
                raise CantHoldError("it can neither lose all its faces, nor gain its first")
            self._draft.tidy_frames()
            self._take(_faces.with_other_triangles(self._record, new))
            for frame in self._record.frames if self._is_only_frames else ():
                frame.normals = np.empty(0)

    @property
    def uvs(self) -> Array | None:
        """The first UV map at each corner of each triangle, (t, 3, 2), with v upward. Or None."""
        sets = self._record.uv_sets
        return self._by_triangle(sets[0].uvs, 2) if sets else None

    @uvs.setter
    def uvs(self, value: ArrayLike) -> None:
        with self._editing("UVs"):
            new = _values.floats(value, (len(self.triangles), 3, 2), "its UVs")
            if self.uvs is not None and np.array_equal(new, self.uvs):
                return
            self._draft.tidy_frames()
            mesh, uvs = _faces.fit_for_corner_values(self._record, new)
            first = _parts.UvSet(name=mesh.uv_sets[0].name if mesh.uv_sets else "UVMap", uvs=uvs)
            layers = _without(mesh.layers, "tangent")
            self._take(replace(mesh, uv_sets=[first, *mesh.uv_sets[1:]], layers=layers))

    @property
    def normals(self) -> Array:
        """The normal at each corner of each triangle at rest, (t, 3, 3)."""
        frames = self._frames if self._is_only_frames else []
        if frames and len(frames[0].normals):
            return _values.shown(frames[0].normals.reshape(-1, 3)[self.triangles])
        mesh = replace(self._record, positions=self.positions, frames=[])
        return self._by_triangle(_core.corner_normals(mesh, np.empty(0)), 3)

    @normals.setter
    def normals(self, value: ArrayLike) -> None:
        with self._editing("normals of corners"):
            new = _values.floats(value, (len(self.triangles), 3, 3), "its normals")
            is_same = (new == self.normals).all(2, keepdims=True)
            if is_same.all():
                return
            if self._record.attributes.get("shaded", (0,))[0]:
                raise CantHoldError("it is lit by its colours, so the file holds no normals for it")
            new = np.where(is_same, new, _values.unit_length(np.where(is_same, 1, new), "a normal"))
            self._draft.tidy_frames()
            mesh, normals = _faces.fit_for_corner_values(self._record, new)
            layer = _parts.Layer(name="normal", domain=Domain.CORNER, width=3, floats=normals)
            self._take(replace(mesh, layers=[*_without(mesh.layers, "normal", "tangent"), layer]))

    @property
    def weights(self) -> Array | None:
        """Each vertex's weight for each of the model's n nodes, (v, n), or None if it is no skin.

        A row that is assigned is scaled to add up to 1.
        """
        skin = self._record.skin
        return _values.shown(_table_of(skin, len(self._model.nodes))) if len(skin.nodes) else None

    @weights.setter
    def weights(self, value: ArrayLike) -> None:
        mesh, old = self._record, self.weights
        with self._editing("weights"):
            new = _values.floats(
                value, (len(self.positions), len(self._model.nodes)), "its weights"
            )
            is_changed = np.ones(len(new), bool) if old is None else (new != old).any(1)
            rows, most = new[is_changed], _MOST_WEIGHTS.get(self._game, new.shape[1])
            if (rows < 0).any() or not rows.any(1).all():
                raise ArgumentError("each vertex needs a weight above 0, and can have none below")
            if np.count_nonzero(rows, axis=1).max(initial=0) > most:
                raise CantHoldError(f"the game takes at most {most} weights for a vertex")
            kind = self.node.properties.get("node_type") if self.node else None
            if (
                old is None
                and self._game not in ("cal3d", "gltf")
                and kind not in ("trimesh", "skin")
            ):
                raise CantHoldError("a mesh of its kind can't become a skin")
            self._draft.bind_again()
            rest = self._draft.rest_matrices()
            table = new / np.where(is_changed, new.sum(1), 1)[:, None]
            mesh.skin = _skin_of(
                table, mesh.skin, is_changed, np.linalg.pinv(rest) @ rest[mesh.node]
            )
            if kind and self.node:
                self.node._record.attributes["node_type"] = "skin"

"""Reads the meshes of a Neverblender model, with their skins, constraints and surfaces."""

import numpy as np
from bpy.types import Mesh, Object

from oldbones import _parts
from oldbones._parts import Domain

from ....blender import bulk
from ....exporter import meshes, vertex_frames
from ....exporter.causes import Causes
from ....exporter.pieces import Piece, PieceReader
from . import samples, values
from .nodes import TreeContents, TreeHierarchy, is_for_nwn

_SMOOTHINGS = values.Choice.of("SEPR SING AUTO", default=2)
_FURTHER_UV_MAPS = ("tverts1", "tverts2", "tverts3")
_NONWALK = 7


class TreeCauses(Causes):
    def classify(self, item: Object) -> Piece:
        piece = super().classify(item)
        if samples.has_shapes(item) and self.exporting.holds_frames:
            piece.has_keys, piece.cause = True, ""
        # Neverblender's meshes are hidden only to get them out of the way.
        piece.blinks = False
        return piece


def _set_layer(mesh: _parts.Mesh, layer: _parts.Layer) -> None:
    mesh.layers = [*(each for each in mesh.layers if each.name != layer.name), layer]


def _choose_uv_maps(mesh: _parts.Mesh, item: Object, data: Mesh) -> None:
    """Keeps the active map, those that an import made of a file's others, and the samples."""
    active = data.uv_layers.active.name if data.uv_layers.active else ""
    maps = {each.name: each for each in mesh.uv_sets} if values.is_drawn(item) else {}
    sampled = [name for name in maps if name.startswith(samples.UV_PREFIX)]
    plain = sorted((name for name in maps if name not in sampled), key=lambda name: name != active)
    first = (plain or sampled)[:1]
    further = [name for name in _FURTHER_UV_MAPS if name in plain[1:]]
    mesh.uv_sets = [maps[name] for name in (*first, *further)]


def _give_colours(mesh: _parts.Mesh, data: Mesh) -> None:
    """The game has one colour a vertex, as the colour picker shows it."""
    attribute = data.color_attributes.active_color or next(iter(data.color_attributes), None)
    if not attribute:
        return
    field = "color_srgb" if attribute.data_type == "BYTE_COLOR" else "color"
    colours = found = bulk.get(attribute.data, field, np.float32, 4)
    if attribute.domain == "CORNER":
        colours = np.ones((len(data.vertices), 4), np.float32)
        colours[bulk.get(data.loops, "vertex_index", np.int32)] = found
    _set_layer(mesh, _parts.Layer(name="colour", domain=Domain.VERTEX, width=4, floats=colours))


def _groups_by_edges(piece: Piece, data: Mesh) -> _parts.Array:
    """Returns the smoothing groups of a mesh with custom normals, for games that read none."""
    groups = np.array(data.calc_smooth_groups(use_bitflags=True)[0], np.int64).astype(np.int32)
    by_corner = np.repeat(groups, bulk.get(data.polygons, "loop_total", np.int32))
    return by_corner[piece.scene_mesh.corners][piece.mesh.face_starts[:-1]]


def _give_face_layers(piece: Piece, data: Mesh) -> None:
    """Gives faces their smoothing groups and surfaces. They still have their slots' numbers."""
    item, mesh = piece.item, piece.mesh
    slots, is_aabb = mesh.face_materials, values.type_of(item) == "aabb"
    smoothing = "SEPR" if is_aabb else values.of(item).word("smoothgroup", _SMOOTHINGS)
    if smoothing != "AUTO" or data.has_custom_normals:
        alike = np.full(len(slots), smoothing == "SING", np.int32)
        groups = _groups_by_edges(piece, data) if smoothing == "AUTO" else alike
        _set_layer(mesh, _parts.Layer(name="smoothing", domain=Domain.FACE, values=groups))
    if not any(layer.name == "surface" for layer in mesh.layers):
        # A .pwk or .dwk has no slots for surfaces unless the artist has added them.
        surfaces = np.where(slots, slots, _NONWALK) if values.is_in_walkmesh(item) else slots
        _set_layer(mesh, _parts.Layer(name="surface", domain=Domain.FACE, values=surfaces))


class TreePieceReader(PieceReader):
    hierarchy: TreeHierarchy
    contents: TreeContents

    def _attach(self, piece: Piece, data: Mesh) -> None:
        super()._attach(piece, data)
        item, mesh = piece.item, piece.mesh
        mesh.name = self.contents.names[item]
        if not is_for_nwn(self.exporting):
            mesh.uv_sets = [s for s in mesh.uv_sets if not s.name.startswith(samples.UV_PREFIX)]
            return
        self.hierarchy.uv_samples[item] = samples.uv_maps_of(item, mesh)
        _choose_uv_maps(mesh, item, data)
        _give_colours(mesh, data)
        _give_face_layers(piece, data)
        group = values.of(item).text("constraints")
        if values.type_of(item) == "danglymesh" and group in item.vertex_groups:
            weights = vertex_frames.group_weights(item, data, group)
            layer = _parts.Layer(name="constraints", domain=Domain.VERTEX, width=1, floats=weights)
            _set_layer(mesh, layer)

    def _skin(self, piece: Piece, data: Mesh) -> None:
        item, hierarchy = piece.item, self.hierarchy
        if piece.rig or values.type_of(item) != "skin":
            super()._skin(piece, data)
            return
        bones = self.contents.bones_of(item)
        # The root never moves, and the skin's own node stands in for it.
        nodes = {name: hierarchy.node_of[bone] for name, bone in bones.items()}
        nodes = {name: piece.node if node < 0 else node for name, node in nodes.items()}
        nodes = {name: node for name, node in nodes.items() if node >= 0}
        if nodes:
            piece.mesh.skin = meshes.skin(hierarchy.skeleton, item, data, nodes, piece.node)
        elif item.vertex_groups:
            self.exporting.warnings.append(
                f'no vertex group of the skin "{item.name}" is named after an object of the model, '
                "so it is rigid; rename the groups, or parent those objects to the model"
            )

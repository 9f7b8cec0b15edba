"""Reads mesh objects as the core's meshes."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Material, Mesh, Object

from oldbones import _base_meshes, _files, _meshes, _parts
from oldbones._parts import Domain

from ..blender import bulk, vertex_groups
from ..scene import shading, stored
from ..scene.names import name_of
from ..scene.skeleton import Skeleton
from . import vertex_frames
from .context import ExportContext, base_part


@dataclass
class SceneMesh:
    """Holds a mesh with the vertices that Blender has, in its object's space and units."""

    item: Object
    mesh: _parts.Mesh
    base: _parts.Mesh | None
    unedited: _base_meshes.Unedited
    #: This has the material of each slot. Faces have slot numbers until materials are read.
    materials: list[Material | None]
    #: These say which of Blender's corners the mesh's are.
    corners: _parts.Array | slice
    has_sharp_edges: bool = False
    #: This is a temporary copy of Blender's mesh, if a material must be baked on it.
    copy: Mesh | None = None


def _ints(data: Mesh, name: str, domain: str) -> _parts.Array:
    attribute = data.attributes.get(name)
    if not attribute or attribute.data_type != "INT" or attribute.domain != domain:
        return np.empty(0, np.int32)
    return bulk.get(attribute.data, "value", np.int32)


def positions_of(data: Mesh) -> _parts.Array:
    """Returns the vertices' positions. As an attribute they are copied in one piece."""
    items, field = (
        (data.attributes["position"].data, "vector") if data.vertices else (data.vertices, "co")
    )
    return bulk.get(items, field, np.float32, 3)


def _origins(data: Mesh, name: str, domain: str, count: int) -> _parts.Array:
    stamps = _ints(data, name, domain)
    return stamps - 1 if len(stamps) else np.full(count, _parts.NONE)


def _faces(
    data: Mesh, quads: bool | None
) -> tuple[_parts.Array, _parts.Array | slice, _parts.Array | slice]:
    """Returns where each face starts, and which of Blender's corners and faces they are."""
    starts = np.full(len(data.polygons) + 1, len(data.loops), np.int32)
    bulk.foreach_get(data.polygons, "loop_start", starts[:-1])
    sizes = starts[1:] - starts[:-1]
    whole = sizes <= (4 if quads else 3)
    if whole.all():
        return starts, slice(None), slice(None)
    # Blender cuts concave faces and n-gons the way it shows them.
    corners = bulk.get(data.loop_triangles, "loops", np.int32, 3)
    faces = bulk.get(data.loop_triangle_polygons, "value", np.int32)
    return _meshes.cut_faces(sizes, whole, corners, faces)


def _uv_sets(data: Mesh, corners: _parts.Array | slice) -> list[_parts.UvSet]:
    layers = sorted(data.uv_layers, key=lambda layer: not layer.active_render)
    return [
        _parts.UvSet(name=layer.name, uvs=bulk.get(layer.uv, "vector", np.float32, 2)[corners])
        for layer in layers
    ]


def _layers(data: Mesh, picks: tuple[_parts.Array | slice, ...]) -> list[_parts.Layer]:
    layers = []
    for attribute in data.attributes:
        name = attribute.name.removeprefix(stored.LAYER_PREFIX)
        is_layer = attribute.domain in stored.DOMAINS and attribute.data_type == "INT"
        if is_layer and name not in (attribute.name, "smoothing"):
            domain = stored.DOMAINS.index(attribute.domain)
            values = _ints(data, attribute.name, attribute.domain)[picks[domain]]
            layers.append(_parts.Layer(name=name, domain=domain, values=values))
    masks = shading.read_groups(data, _ints(data, stored.LAYER_PREFIX + "smoothing", "FACE"))
    if len(masks):
        values = masks[picks[Domain.FACE]]
        layers.append(_parts.Layer(name="smoothing", domain=Domain.FACE, values=values))
    return layers


def _colours(data: Mesh, corners: _parts.Array | slice) -> tuple[Domain, int, _parts.Array]:
    attribute = data.color_attributes.get(stored.COLOURS) or data.color_attributes[0]
    colours = bulk.get(attribute.data, "color", np.float32, 4)
    if attribute.domain == "POINT":
        return Domain.VERTEX, 4, colours
    return Domain.CORNER, 4, colours[corners]


def _float_layers(
    exporting: ExportContext, item: Object, data: Mesh, corners: _parts.Array | slice
) -> list[_parts.Layer]:
    found = []
    if data.has_custom_normals or (exporting.splits_sharp_edges and shading.has_sharp_edges(data)):
        found.append(("normal", Domain.CORNER, 3, shading.read_normals(data)[corners]))
    if data.color_attributes:
        found.append(("colour", *_colours(data, corners)))
    for name in filter(item.vertex_groups.get, exporting.options.weight_layers):
        found.append((name, Domain.VERTEX, 1, vertex_frames.group_weights(item, data, name)))
    return [_parts.Layer(name=n, domain=d, width=w, floats=floats) for n, d, w, floats in found]


def _face_slots(data: Mesh, count: int) -> _parts.Array:
    indices = _ints(data, "material_index", "FACE")
    return indices.clip(0, count - 1) if len(indices) else np.zeros(len(data.polygons), np.int32)


def skin(
    skeleton: Skeleton, item: Object, data: Mesh, nodes: dict[str, int], node: int
) -> _parts.Skin:
    """Reads the weights. `nodes` are those of the vertex groups, and `node` is the mesh's own."""
    used = [group for group in item.vertex_groups if group.name in nodes]
    vertices, groups, weights = vertex_groups.read(data, [group.index for group in used])
    bones = [nodes[group.name] for group in used]
    binds = np.array([skeleton.matrix(bone).inverted() @ skeleton.matrix(node) for bone in bones])
    return _meshes.skin(bones, binds, skeleton.unit, len(data.vertices), vertices, groups, weights)


def read(
    exporting: ExportContext,
    shown: Object,
    data: Mesh,
    shapes: list[_parts.Array] | None = None,
) -> SceneMesh:
    """Reads `data`, which is the object's own mesh, or what Blender has evaluated for it.

    `shown` has its material slots. `shapes` has its vertices for each shape key, the Basis first.
    """
    item = shown.original
    record = stored.mesh_record(item.data, exporting.model_id) if item.type == "MESH" else {}
    base = base_part(exporting.base_model.meshes, record)
    positions = shapes[0] if shapes else positions_of(data)
    starts, corners, faces = _faces(data, exporting.target and exporting.target.holds_quads)
    frames, unchanged = (
        vertex_frames.read(item, shapes[1:], record, base.frames if base else [])
        if shapes
        else ([], set())
    )
    for frame in frames:
        if uvs := data.attributes.get(f"{stored.FRAME_UVS}{frame.origin}"):
            frame.uvs = bulk.get(uvs.data, "vector", np.float32, 3)[corners, :2]
    materials = [s.material and s.material.original for s in shown.material_slots] or [None]
    mesh = _parts.Mesh(
        name=name_of(item, record),
        origin=base.origin if base else _parts.NONE,
        positions=positions,
        face_starts=starts,
        corners=_ints(data, ".corner_vert", "CORNER")[corners],
        face_materials=_face_slots(data, len(materials))[faces],
        vertex_origins=_origins(data, stored.VERTEX_ORIGINS, "POINT", len(positions)),
        face_origins=_origins(data, stored.FACE_ORIGINS, "FACE", len(data.polygons))[faces],
        uv_sets=_uv_sets(data, corners),
        layers=_layers(data, (slice(None), faces, corners))
        + _float_layers(exporting, item, data, corners),
        frames=frames,
        attributes=dict(base.attributes) if base else {},
    )
    is_sharp = exporting.splits_sharp_edges and shading.has_sharp_edges(data)
    is_same = _files.fingerprint(positions) == record.get("positions")
    unedited = _base_meshes.Unedited(is_same, unchanged, record.get("stray_normals", ()))
    return SceneMesh(item, mesh, base, unedited, materials, corners, is_sharp)

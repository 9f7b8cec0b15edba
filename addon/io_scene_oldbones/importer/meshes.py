"""Builds mesh objects, with a shape key for each vertex frame."""

from itertools import pairwise

import bpy
import numpy as np
from bpy.types import Mesh, Object, VertexGroup

from oldbones import _core, _files, _parts

from ..blender import bulk
from ..blender.hierarchy import parent_to_bone
from ..scene import settings, shading, shape_keys, stored
from ..scene.names import displayable
from . import shape_drivers
from .context import ImportContext


def _add_ints(data: Mesh, name: str, domain: str, values: _parts.Array) -> None:
    bulk.put(data.attributes.new(name, "INT", domain).data, "value", values, np.int32)


def _fill(data: Mesh, mesh: _parts.Mesh, positions: _parts.Array) -> None:
    face_count = len(mesh.face_starts) - 1
    data.vertices.add(len(positions))
    data.loops.add(len(mesh.corners))
    data.polygons.add(face_count)
    if len(positions):
        bulk.put(data.attributes["position"].data, "vector", positions, np.float32)
        _add_ints(data, stored.VERTEX_ORIGINS, "POINT", mesh.vertex_origins + 1)
    if not face_count:
        return
    bulk.put(data.attributes[".corner_vert"].data, "value", mesh.corners, np.int32)
    bulk.put(data.polygons, "loop_start", mesh.face_starts[:-1], np.int32)
    _add_ints(data, stored.FACE_ORIGINS, "FACE", np.arange(1, face_count + 1))
    for uv_set in mesh.uv_sets:
        layer = data.uv_layers.new(name=uv_set.name, do_init=False)
        bulk.put(layer.uv, "vector", uv_set.uvs, np.float32)
    for frame in mesh.frames:
        if len(frame.uvs):
            # With two components it would be a UV map, of which a mesh has only eight.
            attribute = data.attributes.new(
                f"{stored.FRAME_UVS}{frame.origin}", "FLOAT_VECTOR", "CORNER"
            )
            bulk.put(attribute.data, "vector", np.pad(frame.uvs, ((0, 0), (0, 1))), np.float32)
    data.update(calc_edges=True)


def _add_to_group(group: VertexGroup, vertices: _parts.Array, weights: _parts.Array) -> None:
    """Sets weights. Blender has no bulk call, but takes all vertices of one weight at once."""
    order = np.argsort(weights)
    values, starts = np.unique(weights[order], return_index=True)
    ordered, bounds = vertices[order].tolist(), [*starts.tolist(), len(order)]
    for weight, (start, end) in zip(values.tolist(), pairwise(bounds), strict=True):
        group.add(ordered[start:end], weight, "ADD")


def _add_layers(item: Object, mesh: _parts.Mesh) -> list[int]:
    """Returns the corners whose normals Blender can't hold."""
    data = item.data
    layers = {layer.name: layer for layer in mesh.layers if len(layer.values) or len(layer.floats)}
    for name, layer in layers.items():
        if not layer.width:
            _add_ints(data, stored.LAYER_PREFIX + name, stored.DOMAINS[layer.domain], layer.values)
        elif name == "colour":
            colours = data.color_attributes.new(stored.COLOURS, "FLOAT_COLOR", "POINT")
            bulk.put(colours.data, "color", layer.floats, np.float32)
        elif layer.width == 1:
            _add_to_group(
                item.vertex_groups.new(name=name), np.arange(len(layer.floats)), layer.floats
            )
    if "normal" in layers:
        return shading.write_normals(data, layers["normal"].floats.reshape(-1, 3))
    if "smoothing" in layers:
        shading.write_groups(data, layers["smoothing"].values)
    return []


def _add_materials(importing: ImportContext, data: Mesh, mesh: _parts.Mesh) -> None:
    used, slots = np.unique(mesh.face_materials, return_inverse=True)
    for material in [importing.materials[index] for index in used] or importing.materials[:1]:
        data.materials.append(material)
    if len(used) > 1:
        _add_ints(data, "material_index", "FACE", slots)


def _add_frames(
    item: Object, frames: list[_parts.Frame], unit: np.float32
) -> list[tuple[str, str]]:
    """Returns each frame's name in Blender and its fingerprint."""
    taken = any(frame.name == "Basis" for frame in frames)
    item.shape_key_add(name="Basis (all frames)" if taken else "Basis", from_mix=False)
    records = []
    for frame in frames:
        positions = frame.positions * unit
        records.append(
            (shape_keys.add(item, frame.name, positions).name, _files.fingerprint(positions))
        )
    return records


def _attach(importing: ImportContext, rig: Object, item: Object, mesh: _parts.Mesh) -> None:
    skeleton, skin = importing.skeleton, mesh.skin
    item.parent, item.matrix_parent_inverse = rig, skeleton.matrix(mesh.node)
    if len(skin.nodes):
        vertices = np.repeat(np.arange(len(skin.starts) - 1), np.diff(skin.starts))
        for slot, node in enumerate(skin.nodes):
            group, own = item.vertex_groups.new(name=skeleton.bones[node].name), skin.slots == slot
            _add_to_group(group, vertices[own], skin.weights[own])
        modifier = item.modifiers.new("Armature", "ARMATURE")
        modifier.object = rig
        modifier.use_deform_preserve_volume = "keeps_volume" in mesh.attributes
    elif mesh.node >= 0:
        parent_to_bone(item, rig, skeleton.bones[mesh.node], skeleton.matrix(mesh.node))
    if mesh.frames:
        shape_drivers.drive_from(importing, rig, skeleton.bones[max(mesh.node, 0)].name, item, mesh)


def build(importing: ImportContext, mesh: _parts.Mesh) -> Object:
    split = _core.split_mesh(mesh)
    unit = np.float32(importing.unit)
    name = displayable(mesh.name) or "mesh"
    data = bpy.data.meshes.new(name)
    positions = split.positions * unit
    _fill(data, split, positions)
    _add_materials(importing, data, split)
    item = bpy.data.objects.new(name, data)
    importing.collection.objects.link(item)
    lost_normals = _add_layers(item, split)
    frames = _add_frames(item, split.frames, unit) if split.frames else []
    record = stored.MeshRecord(shown=item.name, positions=_files.fingerprint(positions))
    importing.remember(data, mesh, record | {"frames": frames, "stray_normals": lost_normals})
    settings.write(data, mesh.attributes)
    if importing.rig:
        _attach(importing, importing.rig, item, split)
    else:
        item.location = importing.location
    return item

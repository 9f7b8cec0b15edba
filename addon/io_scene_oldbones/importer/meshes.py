"""Builds mesh objects, with a shape key for each vertex frame."""

from dataclasses import replace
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
    used = sorted(set(mesh.face_materials.tolist()))
    for material in [importing.materials[index] for index in used] or importing.materials[:1]:
        data.materials.append(material)
    if len(used) > 1:
        _add_ints(data, "material_index", "FACE", np.searchsorted(used, mesh.face_materials))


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


def add_weights(item: Object, skin: _parts.Skin, names: list[str]) -> None:
    """Adds a vertex group for each of the skin's nodes, which have those names."""
    vertices = np.repeat(np.arange(len(skin.starts) - 1), np.diff(skin.starts))
    for slot, node in enumerate(skin.nodes):
        group, own = item.vertex_groups.new(name=names[node]), skin.slots == slot
        _add_to_group(group, vertices[own], skin.weights[own])


def _attach(importing: ImportContext, rig: Object, item: Object, mesh: _parts.Mesh) -> None:
    skeleton, skin = importing.skeleton, mesh.skin
    item.parent, item.matrix_parent_inverse = rig, skeleton.matrix(mesh.node)
    if len(skin.nodes):
        add_weights(item, skin, [bone.name for bone in skeleton.bones])
        modifier = item.modifiers.new("Armature", "ARMATURE")
        modifier.object = rig
        modifier.use_deform_preserve_volume = "keeps_volume" in mesh.attributes
    elif mesh.node >= 0:
        parent_to_bone(item, rig, skeleton.bones[mesh.node], skeleton.matrix(mesh.node))
    if mesh.frames:
        shape_drivers.drive_from(importing, rig, skeleton.bones[max(mesh.node, 0)].name, item, mesh)


def _name_of(mesh: _parts.Mesh) -> str:
    return displayable(mesh.name) or "mesh"


def _split(mesh: _parts.Mesh) -> _parts.Mesh:
    """Gives faces that Blender can't hold their own vertices. Most meshes have none such."""
    split = _core.split_mesh(replace(mesh, frames=[]))
    if mesh.frames and len(split.positions) > len(mesh.positions):
        return _core.split_mesh(mesh)
    split.frames = mesh.frames
    return split


def _new_data(importing: ImportContext, mesh: _parts.Mesh) -> tuple[Mesh, _parts.Mesh]:
    """Returns Blender's mesh, and the core's with the same vertices."""
    data, split = bpy.data.meshes.new(_name_of(mesh)), _split(mesh)
    _fill(data, split, split.positions * np.float32(importing.unit))
    _add_materials(importing, data, split)
    return data, split


def _new_object(importing: ImportContext, data: Mesh, split: _parts.Mesh) -> Object:
    unit = np.float32(importing.unit)
    item = bpy.data.objects.new(_name_of(split), data)
    importing.collection.objects.link(item)
    lost_normals = _add_layers(item, split)
    frames = _add_frames(item, split.frames, unit) if split.frames else []
    record = stored.MeshRecord(
        shown=item.name, positions=_files.fingerprint(split.positions * unit)
    )
    importing.remember(data, split, record | {"frames": frames, "stray_normals": lost_normals})
    settings.write(data, split.attributes)
    if importing.rig:
        _attach(importing, importing.rig, item, split)
    else:
        item.location = importing.location
    return item


def build(importing: ImportContext, mesh: _parts.Mesh) -> Object:
    return _new_object(importing, *_new_data(importing, mesh))


def build_all(imports: list[ImportContext]) -> None:
    """Makes the objects last, since Blender visits each object whenever a mesh gets a material."""
    made = [[_new_data(each, mesh) for mesh in each.model.meshes] for each in imports]
    for importing, own in zip(imports, made, strict=True):
        importing.meshes = [_new_object(importing, data, split) for data, split in own]

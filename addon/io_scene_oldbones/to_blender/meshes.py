"""Mesh objects, with a shape key for each vertex frame."""

import bpy
import numpy as np
from bpy.types import Material, Mesh, Object
from mathutils import Matrix

from oldbones import _core, _parts

from .. import bulk, stored
from .building import Building

DOMAINS = ("POINT", "FACE", "CORNER")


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
    if len(mesh.face_materials):
        _add_ints(data, "material_index", "FACE", mesh.face_materials)
    for uv_set in mesh.uv_sets:
        bulk.put(
            data.uv_layers.new(name=uv_set.name, do_init=False).uv, "vector", uv_set.uvs, np.float32
        )
    for layer in mesh.layers:
        _add_ints(data, stored.LAYER_PREFIX + layer.name, DOMAINS[layer.domain], layer.values)
    data.update(calc_edges=True)


def add_shape(item: Object, name: str, positions: _parts.Array) -> bpy.types.ShapeKey:
    block = item.shape_key_add(name=stored.shown(name) or "frame", from_mix=False)
    block.value = 0
    block.points.foreach_set("co", positions.ravel())
    return block


def _add_frames(
    item: Object, frames: list[_parts.Frame], unit: np.float32
) -> list[tuple[str, str]]:
    """Returns each frame's name in Blender and its fingerprint."""
    taken = any(frame.name == "Basis" for frame in frames)
    item.shape_key_add(name="Basis (all frames)" if taken else "Basis", from_mix=False)
    records = []
    for frame in frames:
        positions = frame.positions * unit
        records.append((add_shape(item, frame.name, positions).name, stored.fingerprint(positions)))
    return records


def _add_weights(building: Building, item: Object, skin: _parts.Skin) -> None:
    groups = [
        item.vertex_groups.new(name=building.skeleton.bones[node].name) for node in skin.nodes
    ]
    vertices = np.repeat(np.arange(len(skin.starts) - 1), np.diff(skin.starts))
    # Blender has no bulk call for weights, but takes all vertices of one weight at once.
    order = np.lexsort((skin.weights, skin.slots))
    slots, weights = skin.slots[order], skin.weights[order]
    starts = np.flatnonzero(
        np.r_[True, (np.diff(slots) != 0) | (np.diff(weights) != 0)][: len(order)]
    )
    ordered = vertices[order].tolist()
    for start, end in zip(starts.tolist(), [*starts[1:].tolist(), len(order)], strict=False):
        groups[slots[start]].add(ordered[start:end], float(weights[start]), "ADD")
    item.modifiers.new("Armature", "ARMATURE").object = building.rig


def _hang(building: Building, item: Object, mesh: _parts.Mesh) -> None:
    item.parent = building.rig
    place = building.skeleton.matrix(mesh.node)
    if len(mesh.skin.nodes):
        _add_weights(building, item, mesh.skin)
    elif mesh.node >= 0:
        bone = building.skeleton.bones[mesh.node]
        item.parent_type, item.parent_bone = "BONE", bone.name
        # A bone's children hang from its tail.
        place = (bone.matrix_local @ Matrix.Translation((0, bone.length, 0))).inverted() @ place
    item.matrix_parent_inverse = place


def build(building: Building, mesh: _parts.Mesh, slots: list[Material]) -> Object:
    split = _core.split_mesh(mesh)
    unit = np.float32(building.unit)
    name = stored.shown(mesh.name) or "mesh"
    data = building.keep(bpy.data.meshes.new(name))
    positions = split.positions * unit
    _fill(data, split, positions)
    for material in slots:
        data.materials.append(material)
    item = building.keep(bpy.data.objects.new(name, data))
    building.collection.objects.link(item)
    frames = _add_frames(item, split.frames, unit) if split.frames else []
    building.remember(
        data, mesh, shown=item.name, positions=stored.fingerprint(positions), frames=frames
    )
    if building.rig:
        _hang(building, item, split)
    return item

"""Mesh objects as the core's meshes."""

from dataclasses import dataclass, replace

import numpy as np
from bpy.types import Material, Mesh, Object
from mathutils import Matrix

from oldbones import _core, _parts

from .. import bulk, stored
from ..to_blender.meshes import DOMAINS
from . import shapes
from .gathering import Gathering, base_part


@dataclass
class SceneMesh:
    """A mesh with the vertices that Blender has, in its object's space and units."""

    item: Object
    mesh: _parts.Mesh
    base: _parts.Mesh | None
    rest_unchanged: bool
    unchanged_frames: set[int]


def _ints(data: Mesh, name: str, domain: str) -> _parts.Array:
    attribute = data.attributes.get(name)
    if not attribute or attribute.data_type != "INT" or attribute.domain != domain:
        return np.empty(0, np.int32)
    return bulk.get(attribute.data, "value", np.int32)


def _origins(data: Mesh, name: str, domain: str, count: int) -> _parts.Array:
    stamps = _ints(data, name, domain)
    return stamps - 1 if len(stamps) else np.full(count, _parts.NONE)


def _faces(data: Mesh) -> tuple[_parts.Array, _parts.Array | slice, _parts.Array | slice]:
    """Where each face starts, and which of Blender's corners and faces they are."""
    starts = np.append(bulk.get(data.polygons, "loop_start", np.int32), len(data.loops))
    if len(data.loops) == 3 * len(data.polygons):
        return starts, slice(None), slice(None)
    # Blender cuts concave faces and n-gons the way it shows them.
    corners = bulk.get(data.loop_triangles, "loops", np.int32, 3).ravel()
    faces = bulk.get(data.loop_triangle_polygons, "value", np.int32)
    return np.arange(0, len(corners) + 1, 3), corners, faces


def _uv_sets(data: Mesh, corners: _parts.Array | slice) -> list[_parts.UvSet]:
    layers = sorted(data.uv_layers, key=lambda layer: not layer.active_render)
    return [
        _parts.UvSet(name=layer.name, uvs=bulk.get(layer.uv, "vector", np.float32, 2)[corners])
        for layer in layers
    ]


def _layers(data: Mesh, picks: tuple[_parts.Array | slice, ...]) -> list[_parts.Layer]:
    layers = []
    for attribute in data.attributes:
        if (
            attribute.name.startswith(stored.LAYER_PREFIX)
            and attribute.domain in DOMAINS
            and attribute.data_type == "INT"
        ):
            domain = DOMAINS.index(attribute.domain)
            values = _ints(data, attribute.name, attribute.domain)[picks[domain]]
            layers.append(
                _parts.Layer(
                    name=attribute.name.removeprefix(stored.LAYER_PREFIX),
                    domain=domain,
                    values=values,
                )
            )
    return layers


def _face_materials(item: Object, slots: dict[Material, int]) -> _parts.Array:
    numbers = np.array([slots.get(slot.material, 0) for slot in item.material_slots] or [0])
    indices = _ints(item.data, "material_index", "FACE")
    indices = indices if len(indices) else np.zeros(len(item.data.polygons), np.int32)
    return numbers[indices.clip(0, len(numbers) - 1)]


def _skin(gathering: Gathering, item: Object, node: int) -> _parts.Skin:
    skeleton = gathering.skeleton
    nodes = {bone.name: index for index, bone in enumerate(skeleton.bones)}
    used = [group for group in item.vertex_groups if group.name in nodes]
    slots = {group.index: slot for slot, group in enumerate(used)}
    # Blender has no bulk call for weights.
    rows = [
        [(slots[g.group], g.weight) for g in v.groups if g.group in slots and g.weight]
        for v in item.data.vertices
    ]
    entries = np.array([entry for row in rows for entry in row]).reshape(-1, 2)
    binds = np.array(
        [skeleton.matrix(nodes[group.name]).inverted() @ skeleton.matrix(node) for group in used]
    ).reshape(-1, 4, 4)
    binds[:, :3, 3] /= gathering.unit
    lengths = [len(row) for row in rows]
    totals = np.repeat([sum(weight for _, weight in row) for row in rows], lengths)
    return _parts.Skin(
        nodes=np.array([nodes[group.name] for group in used]),
        inverse_binds=binds.transpose(0, 2, 1),
        starts=np.cumsum([0, *lengths]),
        slots=entries[:, 0],
        weights=entries[:, 1] / totals,  # as Blender's modifier does
    )


def _attach(
    gathering: Gathering, item: Object, mesh: _parts.Mesh, base: _parts.Mesh | None
) -> None:
    skeleton = gathering.skeleton
    if item.parent_type == "BONE":
        names = [bone.name for bone in skeleton.bones]
        mesh.node = names.index(item.parent_bone) if item.parent_bone in names else _parts.NONE
    elif base and base.node >= 0:
        origins = [node.origin for node in skeleton.nodes]
        mesh.node = origins.index(base.node) if base.node in origins else _parts.NONE
    if any(modifier.type == "ARMATURE" for modifier in item.modifiers):
        mesh.skin = _skin(gathering, item, mesh.node)


def gather(gathering: Gathering, item: Object, slots: dict[Material, int]) -> SceneMesh:
    data = item.data
    record = gathering.recall(data)
    base = base_part(gathering.base_model.meshes, record)
    keys = data.shape_keys
    positions = (
        shapes.points_of(keys.reference_key)
        if keys
        else bulk.get(data.vertices, "co", np.float32, 3)
    )
    starts, corners, faces = _faces(data)
    frames, unchanged = (
        shapes.gather(item, record, base.frames if base else []) if keys else ([], set())
    )
    mesh = _parts.Mesh(
        name=stored.name_of(item, record),
        origin=base.origin if base else _parts.NONE,
        positions=positions,
        face_starts=starts,
        corners=bulk.get(data.loops, "vertex_index", np.int32)[corners],
        face_materials=_face_materials(item, slots)[faces] if slots else np.empty(0),
        vertex_origins=_origins(data, stored.VERTEX_ORIGINS, "POINT", len(positions)),
        face_origins=_origins(data, stored.FACE_ORIGINS, "FACE", len(data.polygons))[faces],
        uv_sets=_uv_sets(data, corners),
        layers=_layers(data, (slice(None), faces, corners)),
        frames=frames,
        attributes=dict(base.attributes) if base else {},
    )
    if gathering.scene_model.rig:
        _attach(gathering, item, mesh, base)
    return SceneMesh(
        item, mesh, base, stored.fingerprint(positions) == record.get("positions"), unchanged
    )


def _placement(gathering: Gathering, item: Object, node: int) -> _parts.Array:
    """From the object's space to that of its node, at rest."""
    rig = gathering.scene_model.rig
    if not rig:
        # A parent outside the model only carries it about, as a player does a weapon.
        if item.matrix_basis.translation.length:
            gathering.warnings.append(
                f'where "{item.name}" stands in the scene is not exported; '
                "apply its location to move it in the file"
            )
        return np.array(item.matrix_basis.to_3x3().to_4x4())
    if item.parent != rig:
        within = rig.matrix_world.inverted_safe() @ item.matrix_world
    else:
        within = item.matrix_parent_inverse @ item.matrix_basis
        if bone := item.parent_type == "BONE" and rig.data.bones.get(item.parent_bone):
            within = bone.matrix_local @ Matrix.Translation((0, bone.length, 0)) @ within
    return np.array(gathering.skeleton.matrix(node).inverted_safe() @ within)


def _turn_faces_over(mesh: _parts.Mesh) -> None:
    sizes = np.diff(mesh.face_starts)
    firsts = np.repeat(mesh.face_starts[:-1], sizes)
    order = firsts + (firsts - np.arange(len(firsts))) % np.repeat(sizes, sizes)
    mesh.corners = mesh.corners[order]
    for uv_set in mesh.uv_sets:
        uv_set.uvs = uv_set.uvs[order]
    for layer in mesh.layers:
        if layer.domain == _parts.Domain.CORNER:
            layer.values = layer.values[order]


def for_file(gathering: Gathering, scene_mesh: SceneMesh) -> _parts.Mesh:
    """Welded and in the file's space, with the base's values for all that was not edited."""
    item, base = scene_mesh.item, scene_mesh.base
    for modifier in item.modifiers:
        if modifier.type != "ARMATURE" or not gathering.scene_model.rig:
            gathering.warnings.append(
                f'the modifier "{modifier.name}" of "{item.name}" is not exported'
            )
    mesh = _core.weld_mesh(scene_mesh.mesh)
    matrix = _placement(gathering, item, mesh.node)
    in_place = np.allclose(
        matrix, np.identity(4), rtol=0, atol=1e-4 if gathering.scene_model.rig else 1e-7
    )
    if not in_place and np.linalg.det(matrix) < 0:
        _turn_faces_over(mesh)

    def converted(positions: _parts.Array) -> _parts.Array:
        placed = positions if in_place else positions @ matrix[:3, :3].T + matrix[:3, 3]
        return placed / np.float32(gathering.unit)

    trusted = (
        base
        and in_place
        and gathering.same_unit
        and np.array_equal(mesh.vertex_origins, np.arange(len(base.positions)))
    )
    same_faces = base and np.array_equal(mesh.corners, base.corners)
    mesh.positions = (
        base.positions
        if base and trusted and scene_mesh.rest_unchanged
        else converted(mesh.positions)
    )
    for index, frame in enumerate(mesh.frames):
        if base and trusted and index in scene_mesh.unchanged_frames:
            before = base.frames[frame.origin]
            normals = before.normals if same_faces else frame.normals
            mesh.frames[index] = replace(frame, positions=before.positions, normals=normals)
        else:
            frame.positions = converted(frame.positions)
    return mesh


def in_place(gathering: Gathering, scene_mesh: SceneMesh) -> _parts.Mesh:
    """In the file's units, but with Blender's vertices, and its shape keys' names and places."""
    mesh, unit = scene_mesh.mesh, np.float32(gathering.unit)
    blocks = scene_mesh.item.data.shape_keys.key_blocks[1:] if mesh.frames else []
    frames = [
        _parts.Frame(name=block.name, origin=index, positions=frame.positions / unit)
        for index, (block, frame) in enumerate(zip(blocks, mesh.frames, strict=True))
    ]
    return replace(mesh, positions=mesh.positions / unit, frames=frames)

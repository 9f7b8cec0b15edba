"""Reads an artist's meshes: how each one moves, and what it looks like at rest."""

from dataclasses import dataclass, field

import numpy as np
from bpy.types import Depsgraph, Material, Modifier, Object

from oldbones import CantHoldError, Culprit, _base_meshes, _core, _parts

from ...blender import bulk
from .. import controls, meshes
from ..context import ExportContext
from .nodes import Hierarchy, is_similar

# These modifiers change with time by themselves, or may.
_SIMULATIONS = {"CLOTH", "SOFT_BODY", "OCEAN", "EXPLODE", "DYNAMIC_PAINT", "FLUID"}
_TIME_DEPENDENT = _SIMULATIONS | {"WAVE", "BUILD", "NODES", "MESH_CACHE", "MESH_SEQUENCE_CACHE"}
_OBJECT_FIELDS = ("object", "target", "mirror_object", "offset_object", "origin", "object_from")


@dataclass
class OwnMesh:
    item: Object
    node: int
    #: This is the armature that skins it.
    rig: Object | None
    #: This says whether clips key its shape keys, and nothing else changes its shape.
    morphs: bool
    #: This names what changes its shape more than a skin and shape keys can tell, if anything.
    deformed_by: str
    mesh: _parts.Mesh = field(init=False)
    #: These are blender's vertices at each moment that was evaluated, in the object's space at
    #: rest.
    shapes: list[_parts.Array] = field(default_factory=list)


def _changes_in_time(hierarchy: Hierarchy, item: Object, modifier: Modifier) -> bool:
    if modifier.type == "NODES" and modifier.name.startswith(("Smooth by Angle", "Auto Smooth")):
        return False
    others = filter(None, (getattr(modifier, name, None) for name in _OBJECT_FIELDS))
    return (
        modifier.type in _TIME_DEPENDENT
        or _is_keyed(hierarchy, item, modifier)
        or any(
            other.animation_data
            or other.type in ("ARMATURE", "LATTICE", "CURVE")
            or hierarchy.node_of.get(other, _parts.NONE) != hierarchy.node_of[item]
            for other in others
            if isinstance(other, Object)
        )
    )


def _is_plain_skin(hierarchy: Hierarchy, item: Object, modifier: Modifier) -> bool:
    rig = modifier.object
    fancy = modifier.use_deform_preserve_volume or modifier.use_bone_envelopes
    return (
        not (fancy or modifier.vertex_group or _is_keyed(hierarchy, item, modifier))
        and is_similar(hierarchy.rests[rig])
        and hierarchy.node_of[item] == hierarchy.node_of[rig]
        and all(bone.bbone_segments == 1 for bone in rig.data.bones if bone.use_deform)
    )


def _is_keyed(hierarchy: Hierarchy, item: Object, modifier: Modifier) -> bool:
    paths = (*hierarchy.keyed_paths(item), *controls.driven_paths(item))
    return any(path.startswith(modifier.path_from_id()) for path in paths)


def _shape_keys(hierarchy: Hierarchy, item: Object, modified: bool) -> tuple[bool, str]:
    """Tells whether F-curves alone move its shape keys, and else names them as what deforms it."""
    keys = getattr(item.data, "shape_keys", None)
    keyed = hierarchy.keyed_paths(keys) if keys else set()
    driven = controls.driven_paths(keys)
    if not (keys and (keyed or driven)):
        return False, ""
    plain = (
        item.type == "MESH"
        and keys.use_relative
        and not (driven or modified or item.show_only_shape_key)
        and all(
            not block.mute and (block.path_from_id("value") in keyed or not block.value)
            for block in keys.key_blocks[1:]
        )
    )
    return plain, "" if plain else "its shape keys"


def classify(hierarchy: Hierarchy, item: Object) -> OwnMesh:
    active = [modifier for modifier in item.modifiers if modifier.show_viewport]
    skins = [m for m in active if m.type == "ARMATURE" and m.object in hierarchy.rests]
    others = [modifier for modifier in active if modifier not in skins[:1]]
    morphs, deformed_by = _shape_keys(hierarchy, item, bool(others))
    culprits = [modifier for modifier in others if _changes_in_time(hierarchy, item, modifier)]
    if skins:
        culprits += active[active.index(skins[0]) + 1 :]
        culprits += [] if _is_plain_skin(hierarchy, item, skins[0]) else skins[:1]
    if culprits:
        deformed_by = f'the modifier "{culprits[0].name}"'
    rig = skins[0].object if skins else None
    return OwnMesh(item, hierarchy.node_of[item], rig, morphs and not deformed_by, deformed_by)


def read(
    exporting: ExportContext,
    hierarchy: Hierarchy,
    own_mesh: OwnMesh,
    graph: Depsgraph,
    slots: dict[Material | None, int],
    with_shape_keys: bool,
) -> None:
    """Reads the mesh and its skin. The graph must have all armatures at rest."""
    item, evaluated = own_mesh.item, own_mesh.item.evaluated_get(graph)
    data = (
        item.data
        if with_shape_keys
        else evaluated.to_mesh(preserve_all_data_layers=True, depsgraph=graph)
    )
    try:
        own_mesh.mesh = meshes.read_data(exporting, item, data, slots, with_shape_keys).mesh
        own_mesh.mesh.node = own_mesh.node
        if own_mesh.rig:
            bones = (bone.name for bone in own_mesh.rig.data.bones if bone.use_deform)
            nodes = {name: hierarchy.node_of[own_mesh.rig, name] for name in bones}
            nodes = {name: node for name, node in nodes.items() if node >= 0}
            own_mesh.mesh.skin = meshes.skin(hierarchy.skeleton, item, data, nodes, own_mesh.node)
    finally:
        evaluated.to_mesh_clear()


def note_shape(
    hierarchy: Hierarchy, own_mesh: OwnMesh, graph: Depsgraph, with_travel: bool
) -> None:
    evaluated = own_mesh.item.evaluated_get(graph)
    positions = bulk.get(evaluated.to_mesh().vertices, "co", np.float32, 3)
    evaluated.to_mesh_clear()
    if len(positions) != len(own_mesh.mesh.positions):
        raise CantHoldError(
            f'"{own_mesh.item.name}" has {len(positions)} vertices at frame '
            f"{graph.scene.frame_current}, but {len(own_mesh.mesh.positions)} at rest; apply the "
            "modifier that changes their number, or move it above those that deform",
            culprit=Culprit("mesh", own_mesh.item.name),
        )
    if with_travel:
        matrix = np.array(
            hierarchy.rests[own_mesh.item].inverted() @ hierarchy.space @ evaluated.matrix_world
        )
        positions = positions @ matrix[:3, :3].T + matrix[:3, 3]
    own_mesh.shapes.append(positions)


def in_file(hierarchy: Hierarchy, own_mesh: OwnMesh) -> _parts.Mesh:
    own_mesh.mesh.frames += [
        _parts.Frame(name="frame", positions=shape) for shape in own_mesh.shapes
    ]
    within = (
        hierarchy.skeleton.matrix(own_mesh.mesh.node).inverted() @ hierarchy.rests[own_mesh.item]
    )
    return _base_meshes.transformed(
        _core.weld_mesh(own_mesh.mesh), np.array(within), hierarchy.skeleton.unit
    )

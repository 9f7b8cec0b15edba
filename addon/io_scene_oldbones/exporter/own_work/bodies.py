"""An artist's meshes: how each one moves, and what it looks like at rest."""

from dataclasses import dataclass, field

import numpy as np
from bpy.types import Depsgraph, Material, Modifier, Object

from oldbones import Error, _core, _parts

from ...blender import bulk
from .. import controls, meshes
from ..context import Gathering
from .nodes import Survey, is_similar

# These follow the clock by themselves, or may.
_LIVING = {"WAVE", "CLOTH", "SOFT_BODY", "OCEAN", "NODES", "MESH_CACHE", "MESH_SEQUENCE_CACHE"}
_LIVING |= {"EXPLODE", "DYNAMIC_PAINT", "FLUID", "BUILD"}
_OBJECT_FIELDS = ("object", "target", "mirror_object", "offset_object", "origin", "object_from")


@dataclass
class Body:
    item: Object
    node: int
    #: The armature that skins it.
    rig: Object | None
    #: Whether clips key its shape keys, and nothing else changes its shape.
    morphs: bool
    #: Why its shape is more than a skin and shape keys can tell, if it is.
    deformed_by: str
    mesh: _parts.Mesh = field(init=False)
    #: Blender's vertices at each moment that was evaluated, in the object's space at rest.
    shapes: list[_parts.Array] = field(default_factory=list)


def _is_alive(survey: Survey, item: Object, modifier: Modifier) -> bool:
    if modifier.type == "NODES" and modifier.name.startswith(("Smooth by Angle", "Auto Smooth")):
        return False
    others = filter(None, (getattr(modifier, name, None) for name in _OBJECT_FIELDS))
    return (
        modifier.type in _LIVING
        or _is_keyed(survey, item, modifier)
        or any(
            other.animation_data
            or other.type in ("ARMATURE", "LATTICE", "CURVE")
            or survey.carriers.get(other, _parts.NONE) != survey.carriers[item]
            for other in others
            if isinstance(other, Object)
        )
    )


def _is_plain_skin(survey: Survey, item: Object, modifier: Modifier) -> bool:
    rig = modifier.object
    fancy = modifier.use_deform_preserve_volume or modifier.use_bone_envelopes
    return (
        not (fancy or modifier.vertex_group or _is_keyed(survey, item, modifier))
        and is_similar(survey.rests[rig])
        and survey.carriers[item] == survey.carriers[rig]
        and all(bone.bbone_segments == 1 for bone in rig.data.bones if bone.use_deform)
    )


def _is_keyed(survey: Survey, item: Object, modifier: Modifier) -> bool:
    paths = (*survey.keyed_paths(item), *controls.driven_paths(item))
    return any(path.startswith(modifier.path_from_id()) for path in paths)


def _shape_keys(survey: Survey, item: Object, modified: bool) -> tuple[bool, str]:
    """Whether they can be read from their F-curves; else what it is about them that moves."""
    keys = getattr(item.data, "shape_keys", None)
    keyed = survey.keyed_paths(keys) if keys else set()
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


def classify(survey: Survey, item: Object) -> Body:
    active = [modifier for modifier in item.modifiers if modifier.show_viewport]
    skins = [m for m in active if m.type == "ARMATURE" and m.object in survey.rests]
    others = [modifier for modifier in active if modifier not in skins[:1]]
    morphs, deformed_by = _shape_keys(survey, item, bool(others))
    culprits = [modifier for modifier in others if _is_alive(survey, item, modifier)]
    if skins:
        culprits += active[active.index(skins[0]) + 1 :]
        culprits += [] if _is_plain_skin(survey, item, skins[0]) else skins[:1]
    if culprits:
        deformed_by = f'the modifier "{culprits[0].name}"'
    rig = skins[0].object if skins else None
    return Body(item, survey.carriers[item], rig, morphs and not deformed_by, deformed_by)


def read(
    gathering: Gathering,
    survey: Survey,
    body: Body,
    graph: Depsgraph,
    slots: dict[Material | None, int],
    with_shape_keys: bool,
) -> None:
    """The graph has all armatures at rest."""
    item, shown = body.item, body.item.evaluated_get(graph)
    data = (
        item.data
        if with_shape_keys
        else shown.to_mesh(preserve_all_data_layers=True, depsgraph=graph)
    )
    try:
        body.mesh = meshes.read(gathering, item, data, slots, with_shape_keys).mesh
        body.mesh.node = body.node
        if body.rig:
            bones = (bone.name for bone in body.rig.data.bones if bone.use_deform)
            nodes = {name: survey.carriers[body.rig, name] for name in bones}
            nodes = {name: node for name, node in nodes.items() if node >= 0}
            body.mesh.skin = meshes.skin(survey.skeleton, item, data, nodes, body.node)
    finally:
        shown.to_mesh_clear()


def note_shape(survey: Survey, body: Body, graph: Depsgraph, with_travel: bool) -> None:
    shown = body.item.evaluated_get(graph)
    positions = bulk.get(shown.to_mesh().vertices, "co", np.float32, 3)
    shown.to_mesh_clear()
    if len(positions) != len(body.mesh.positions):
        raise Error(
            f'"{body.item.name}" has {len(positions)} vertices at frame '
            f"{graph.scene.frame_current}, but {len(body.mesh.positions)} at rest; apply the "
            "modifier that changes their number, or move it above those that deform"
        )
    if with_travel:
        matrix = np.array(survey.rests[body.item].inverted() @ survey.space @ shown.matrix_world)
        positions = positions @ matrix[:3, :3].T + matrix[:3, 3]
    body.shapes.append(positions)


def in_file(survey: Survey, body: Body) -> _parts.Mesh:
    body.mesh.frames += [_parts.Frame(name="frame", positions=shape) for shape in body.shapes]
    within = survey.skeleton.matrix(body.mesh.node).inverted() @ survey.rests[body.item]
    return meshes.moved(_core.weld_mesh(body.mesh), np.array(within), survey.skeleton.unit)

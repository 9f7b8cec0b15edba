"""Mends the names, parents and axes of nodes."""

import re
from itertools import count
from typing import Any

import bpy
from bpy.types import Bone, Context, Object
from mathutils import Matrix, Quaternion, Vector

from oldbones import Error

from ....blender.hierarchy import parent_to_bone, parents_first, tail_matrix
from ....blender.overrides import temporarily
from ....scene import models, stored
from ....scene.culprits import Culprit
from ....scene.models import SceneModel
from ....scene.names import without_number

_LONGEST_NAME, _LONGEST_CLIP_NAME = 31, 16
_JOINT = re.compile(r"rootdummy|(torso|neck|head|pelvis|[lr](thigh|shin|foot))_g", re.I)
# Each of an arm's bones ends at the next joint.
_NEXT_JOINTS = {"bicep_g": "forearm_g", "forearm_g": "hand_g"}
_DOWN = Vector((0, 0, -1))


def _cut(name: str, size: int) -> str:
    return name.encode()[:size].decode(errors="ignore")


def _free_name(name: str, others: list[Any], longest: int) -> str:
    taken = {without_number(other.name).lower() for other in others}
    tails = ("" if number == 1 else f"_{number}" for number in count(1))
    names = (_cut(name, longest - len(tail)) + tail for tail in tails)
    return next(each for each in names if each.lower() not in taken)


def _all_nodes(model: SceneModel) -> list[Any]:
    return [*model.objects, *(model.rig.data.bones if model.rig else ())]


def rename_node(culprit: Culprit, node: Bone | Object, name: str) -> None:
    """Renames a node. An imported mesh is one node with its bone, and follows it."""
    for item in culprit.meshes() if isinstance(node, Bone) else ():
        if item.parent_bone == node.name and stored.peek(item.data):
            item.name = name
    node.name = name


def has_long_name(kind: str, name: str) -> bool:
    return kind == "node" and len(name.encode()) > _LONGEST_NAME


def shorten_name(_: Context, culprit: Culprit) -> None:
    for node in culprit.bones() or culprit.objects():
        others = _all_nodes(culprit.holder)
        rename_node(culprit, node, _free_name(culprit.name, others, _LONGEST_NAME))


def number_namesakes(_: Context, culprit: Culprit) -> None:
    if culprit.kind == "clip":
        for action in culprit.actions()[1:]:
            action.name = _free_name(culprit.name, bpy.data.actions[:], _LONGEST_CLIP_NAME)
        return
    # The game looks for a dummy such as `head`, which must keep its name before a mesh.
    bones = sorted(culprit.bones(), key=lambda bone: bone.oldbones_nwn.node_type != "dummy")
    for bone in bones[1:]:
        others = _all_nodes(culprit.holder)
        rename_node(culprit, bone, _free_name(culprit.name, others, _LONGEST_NAME))


def _set_parents(context: Context, rig: Object, parents: dict[str, str]) -> None:
    """Gives bones other parents, by their names. They stay where they rest."""
    from ....importer import armature

    mode = rig.mode
    with temporarily(rig, hide_viewport=False), armature.editing(context, [rig]):
        for name, parent in parents.items():
            bone = rig.data.edit_bones[name]
            bone.use_connect, bone.parent = False, rig.data.edit_bones.get(parent)
    if mode == "POSE" and context.view_layer.objects.active == rig:
        bpy.ops.object.mode_set(mode="POSE")


def _rest_space(item: Object) -> Matrix:
    """Returns the matrix that the object's own transform is relative to, with bones at rest."""
    if not item.parent:
        return Matrix()
    bone = item.parent_type == "BONE" and item.parent.data.bones.get(item.parent_bone)
    above = item.parent.matrix_world @ (tail_matrix(bone) if bone else Matrix())
    return above @ item.matrix_parent_inverse


def _hang(item: Object, parent: Object | None, bone: str = "") -> None:
    """Gives an object another parent. It stays where it is, and its keys mean what they did."""
    if not parent:
        matrix = item.matrix_world.copy()
        item.parent, item.matrix_world = None, matrix
        return
    space = parent.matrix_world.inverted_safe() @ _rest_space(item)
    if bone:
        parent_to_bone(item, parent, parent.data.bones[bone], space)
    else:
        item.parent, item.parent_type = parent, "OBJECT"
        item.matrix_parent_inverse = space


def adopt(context: Context, culprit: Culprit) -> None:
    rig = models.require_rig(culprit.model)
    root = min(
        rig.data.bones, key=lambda bone: stored.peek(bone).get("origin", len(rig.data.bones))
    )
    orphans = (bone for bone in culprit.bones() if not bone.parent and bone != root)
    _set_parents(context, rig, {bone.name: root.name for bone in orphans})


def lift(context: Context, culprit: Culprit) -> None:
    bones = [bone for bone in culprit.bones() if bone.parent]
    if bones:
        parents = {b.name: b.parent.parent.name if b.parent.parent else "" for b in bones}
        _set_parents(context, models.require_rig(culprit.model), parents)
        return
    for item in (each for each in culprit.objects() if each.parent):
        if item.parent_type == "BONE":
            above = item.parent.data.bones[item.parent_bone].parent
            _hang(item, item.parent, above.name if above else "")
        else:
            is_on_bone = item.parent.parent_type == "BONE"
            _hang(item, item.parent.parent, item.parent.parent_bone if is_on_bone else "")


def _tile_dummy(model: SceneModel, rig: Object) -> str:
    """Returns the name of the bone that a tile's moving parts hang under, and adds that."""
    from ..nodes import adding

    # Export gives the dummy of a renamed tile its new name.
    names = [f"{each}a" for each in (model.record.get("name"), without_number(model.name)) if each]
    wanted = {name.lower() for name in names}
    found = next((bone for bone in rig.data.bones if bone.name.lower() in wanted), None)
    return str((found or adding.add_node(model, names[0], (0, 0, 0))).name)


def hang_under_tile_dummy(context: Context, culprit: Culprit) -> None:
    """Moves an imported node. Export does as much for all that is new."""
    if not (culprit.model.is_imported and culprit.bones()):
        raise Error("put the dummy at the origin, without a parent, rotation or scale")
    rig = models.require_rig(culprit.model)
    dummy = _tile_dummy(culprit.model, rig)
    shared = parents_first([rig.data.bones[dummy]])
    chains = ([b for b in parents_first([bone]) if b not in shared] for bone in culprit.bones())
    _set_parents(context, rig, {chain[0].name: dummy for chain in chains if chain})


def add_target(_: Context, culprit: Culprit) -> None:
    from ..nodes import adding

    model = culprit.model
    ahead, name = Vector((0, 0, model.unit_for(1))), _cut(culprit.name, _LONGEST_NAME - 7)
    for emitter in [bone.name for bone in culprit.bones()]:
        rig = models.require_rig(model)
        place = models.node_matrix(rig.data.bones[emitter]) @ ahead
        place = adding.to_rig(model, rig).inverted_safe() @ place
        target = adding.add_node(model, f"{name}_target", place, emitter, "reference")
        target.oldbones_nwn.refmodel = "fx_ref"
    for item in () if culprit.bones() else culprit.objects():
        target = bpy.data.objects.new(f"{name}_target", None)
        model.home.objects.link(target)
        target.parent, target.location = item, ahead
        target.oldbones_nwn.node_type, target.oldbones_nwn.refmodel = "reference", "fx_ref"


def _give_axes(bone: Bone, axes: Quaternion) -> None:
    """Turns a bone's node to these axes in the armature's space. The bone itself stays."""
    bone.oldbones.twist = axes.inverted() @ bone.matrix_local.to_quaternion()


def _axes_of(bone: Bone) -> Quaternion:
    return models.node_matrix(bone).to_quaternion()


def _is_turned(bone: Bone) -> bool:
    return bool(abs(_axes_of(bone).w) < 0.998)  # This is 7 degrees, which the game's joints have.


def straighten_joints(_: Context, culprit: Culprit) -> None:
    if not culprit.model.is_imported:
        raise Error("export sets the axes of your own bones once they have the supermodel's names")
    bones = {bone.name.lower(): bone for bone in models.require_rig(culprit.model).data.bones}
    for name, bone in bones.items():
        end = bones.get(name[0] + _NEXT_JOINTS[name[1:]]) if name[1:] in _NEXT_JOINTS else None
        along = (end.head_local - bone.head_local).normalized() if end else _DOWN
        if end and along.dot(_axes_of(bone) @ _DOWN) < 0.75:
            hangs = along.dot(_DOWN) >= 0.75
            _give_axes(bone, Quaternion() if hangs else _DOWN.rotation_difference(along))
        elif _JOINT.fullmatch(name) and _is_turned(bone):
            _give_axes(bone, Quaternion())


def apply_rotation(_: Context, culprit: Culprit) -> None:
    if not culprit.bones():
        raise Error("use Object > Apply > Rotation on it")
    for bone in (each for each in culprit.bones() if each.parent):
        _give_axes(bone, _axes_of(bone.parent))

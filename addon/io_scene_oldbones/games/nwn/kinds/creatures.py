"""Gives a creature or a robe its skeleton, its supermodel and the nodes that the game looks for."""

import re

import numpy as np
from bpy.types import Bone, Context, Object
from mathutils import Vector

from oldbones import Error, _core, _parts
from oldbones._nwn_clips import BY_KIND
from oldbones._parts import Array

from ....blender import compat
from ....editing import clip_list
from ....importer import armature
from ....scene import settings
from ....scene.actions import clip_name
from ....scene.models import SceneModel
from ..nodes import adding
from ..space import Space
from ..supermodels import loading

# The game's human is so many metres tall.
_HEIGHT = 1.95
# A hook lies this share of the creature's height along its bone.
_INTO_BONE = 0.05
# Each hook hangs on the first bone that matches a pattern, and else stands at its place in the
# model's box. There it hangs on the nearest bone, unless it has no patterns.
_HOOKS = {
    "head": (("^head_g$", "head(?!.*(end|top))"), (0.5, 0.5, 0.95)),
    "impact": (("^torso_g$", "chest", "torso", "spine", "body"), (0.5, 0.5, 0.6)),
    "rhand": (("^rhand_g$", r"right.?hand|hand[._ ]r(?![a-z])|\br.hand"), (0.9, 0.8, 0.5)),
    "lhand": (("^lhand_g$", r"left.?hand|hand[._ ]l(?![a-z])|\bl.hand"), (0.1, 0.8, 0.5)),
    "headconjure": ((), (0.5, 0.5, 1.15)),
    "handconjure": ((), (0.5, 1.1, 0.75)),
}


def _humanoid() -> tuple[list[_parts.Node], Array]:
    """Returns the nodes of the game's human, and where each rests."""
    empty = _core.to_handle(_parts.Document(format="nwn-ascii"))
    (file,) = _core.make(empty, "humanoid", {})
    handle = _core.read(file.bytes, file.name, {})[0]
    places = _core.pose(handle, 0, -1, 0).matrices.reshape(-1, 4, 4)[:, 3, :3]
    return _core.to_parts(handle).models[0].nodes, places


def _is_joint(name: str) -> bool:
    return name == "rootdummy" or name.endswith("_g")


def _inherit(context: Context, model: SceneModel, is_robe: bool) -> list[str]:
    """Gives it the humanoids' supermodel. That of a robe like pfh0_robe003 is its wearer."""
    wearer = re.match(r"(?i)p[mf][a-z]\d+(?=_)", model.name)
    usual = (wearer[0] if wearer else "pmh0") if is_robe else "a_ba"
    chosen = {"supermodel": model.home.oldbones_nwn.supermodel or usual}
    settings.write(model.home, chosen if is_robe else chosen | {"kind": "FULL"})
    return loading.reload(context, SceneModel.of(model.collection))


def _drop_starters(context: Context, model: SceneModel) -> None:
    """Deletes the clips of a simple creature that nothing was keyed in."""
    for action in model.actions:
        is_empty = not (compat.fcurves(action, model.animated) or model.counterparts(action))
        if is_empty and clip_name(action) in BY_KIND["SIMPLE"]:
            clip_list.delete(context, model, action)


def add_skeleton(context: Context, model: SceneModel, kind: str) -> list[str]:
    """Adds the joints, and moves the hooks that the model has already to their places on them."""
    space, (nodes, places) = Space(model), _humanoid()
    if model.rig and any(_is_joint(bone.name.lower()) for bone in model.rig.data.bones):
        raise Error(f'"{model.name}" has bones named like the game\'s joints already')
    is_worn = kind in ("ROBE", "BODY_PART")
    size = 1 if is_worn else max(space.bounds()[1][2], 0.1) / _HEIGHT
    rig = model.rig or adding.give_rig(model)
    inward = rig.matrix_world.inverted_safe() @ space.to_world
    heads = [inward @ Vector(place * size) for place in places]
    with armature.editing(context, [rig]):
        bones = rig.data.edit_bones
        for index, node in list(enumerate(nodes))[1:]:
            if is_worn and not _is_joint(node.name):
                continue
            bone = bones.get(node.name) or bones.new(node.name)
            children = (at for at, each in enumerate(nodes) if each.parent == index)
            aims = [places[at] - places[index] for at in children if _is_joint(nodes[at].name)]
            offset = _tail_offset(node.name, aims) * size
            bone.head, bone.tail = heads[index], inward @ Vector(places[index] * size + offset)
            bone.parent = bones.get(nodes[node.parent].name)
            bone.use_deform = node.name.endswith("_g")
    for node in nodes[1:]:
        # A bone with a setting is exported even if it deforms nothing.
        if (bone := rig.data.bones.get(node.name)) and not bone.use_deform:
            bone.oldbones_nwn.node_type = "dummy"
    _drop_starters(context, SceneModel.of(model.collection))
    return [] if kind == "BODY_PART" else _inherit(context, model, kind == "ROBE")


def _tail_offset(name: str, aims: list[Array]) -> Array:
    """Returns where a bone points. Automatic weights go by that, though the game does not."""
    ends = {"pelvis_g": (0, 0, -0.18), "foot_g": (0, 0.2, -0.1), "hand_g": (0, 0, -0.16)}
    usual = (0, 0, 0.2 if name == "head_g" else 0.06)
    if end := ends.get(name) or ends.get(name[1:]):
        return np.array(end)
    return aims[0] if aims and name != "rootdummy" else np.array(usual)


def _named(rig: Object, patterns: tuple[str, ...]) -> Bone | None:
    bones = [bone for bone in rig.data.bones if bone.use_deform]
    found = (b for pattern in patterns for b in bones if re.search(pattern, b.name, re.I))
    return next(found, None)


def _nearest(rig: Object, place: Vector) -> Bone | None:
    bones = (bone for bone in rig.data.bones if bone.use_deform)
    return min(bones, key=lambda b: (rig.matrix_world @ b.head_local - place).length, default=None)


def _add_hooks(space: Space) -> None:
    low, high = space.bounds()
    for name, (patterns, share) in _HOOKS.items():
        model = SceneModel.of(space.model.collection)
        rig = model.rig
        nodes = [*model.objects, *(rig.data.bones if rig else ())]
        if any(node.name.lower() == name for node in nodes):
            continue
        place, bone = space.to_world @ Vector(low + (high - low) * share), None
        if rig and (bone := _named(rig, patterns)):
            head, tail = rig.matrix_world @ bone.head_local, rig.matrix_world @ bone.tail_local
            # A bone's length can't be trusted, since some importers make it up.
            place = head + (tail - head).normalized() * _INTO_BONE * (high - low)[2] * space.metre
        elif rig and patterns:
            bone = _nearest(rig, place)
        place = rig.matrix_world.inverted_safe() @ place if rig and model.is_imported else place
        adding.add_node(model, name, place, bone.name if bone else "").use_deform = False


def set_up(context: Context, space: Space, is_robe: bool) -> list[str]:
    model = space.model
    names = {bone.name.lower() for bone in model.rig.data.bones} if model.rig else set()
    if is_robe and not names:
        return add_skeleton(context, model, "ROBE")
    if not is_robe:
        _add_hooks(space)
    if not (
        is_robe or model.is_imported or model.home.oldbones_nwn.is_property_set("shadow_meshes")
    ):
        model.home.oldbones_nwn.shadow_meshes = True
    if not model.is_imported and (is_robe or {"torso_g", "pelvis_g"} & names):
        return _inherit(context, model, is_robe)
    return []

"""Adds nodes to a model, as bones."""

from collections.abc import Sequence
from itertools import chain, count

import bpy
from bpy.types import ID, Action, Bone, Object
from mathutils import Matrix, Vector

from oldbones import Error

from ....blender import compat
from ....blender.overrides import temporarily
from ....importer import armature
from ....scene import actions, models, playback, settings, stored
from ....scene.clips import clip_range
from ....scene.models import SceneModel
from ....scene.names import without_number
from . import display

# A new bone is so many metres long.
_LENGTH = 0.15


def _stand_in_for(action: Action, rig: Object) -> Action:
    """Returns an Action without keys, which takes over the clip's name, events and settings."""
    name, record = actions.clip_name(action), stored.clip_record(action).copy()
    action.name = f"{name} objects"
    new = compat.new_action(name, rig)
    new.use_frame_range, new.use_cyclic = True, action.use_cyclic
    new.frame_start, new.frame_end = clip_range(action)
    new.oldbones.fps, new.oldbones.loop = action.oldbones.fps, action.oldbones.loop
    settings.write(new, settings.read(action, {}))
    for marker in action.pose_markers[:]:
        new.pose_markers.new(marker.name).frame = marker.frame
        action.pose_markers.remove(marker)
    record["name"], record["shown"] = name, new.name
    stored.remember(new, record)
    return new


def give_rig(model: SceneModel) -> Object:
    """Adds an armature. It lists the clips from then on, and the objects still play their parts."""
    owner, showing = model.animated, model.action
    clips: dict[Action, dict[ID, Action]] = {
        action: model.counterparts(action) | {owner: action} for action in model.actions
    }
    name = without_number(model.name)
    rig = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    rig.show_in_front, rig.data.display_type = True, "STICK"
    model.home.objects.link(rig)
    bpy.context.view_layer.update()  # Blender crashes on an Action for a rig that has no pose yet.
    for action, playing in clips.items():
        name = actions.clip_name(action)
        listed = _stand_in_for(action, rig)
        for other, own in (playing | {rig: listed}).items():
            playback.bind(other, own, name)
        if action == showing:
            compat.assign_action(rig.animation_data, listed)
            playback.see_action(rig)
    return rig


def to_rig(model: SceneModel, rig: Object) -> Matrix:
    """Returns the matrix from the model's space to its armature's."""
    return Matrix() if model.is_imported else rig.matrix_world.inverted_safe()


def place_at_rest(model: SceneModel, parent: Bone | None, place: Vector) -> Vector:
    """Returns the `location` for a node below that bone to show at that place in the world."""
    rig = models.require_rig(model)
    place = rig.matrix_world.inverted_safe() @ place
    if parent:
        place = parent.matrix_local @ rig.pose.bones[parent.name].matrix.inverted_safe() @ place
    return to_rig(model, rig).inverted_safe() @ place


def free_name(model: SceneModel, wanted: str) -> str:
    """Returns a name that none of the model's nodes has, in any letter case."""
    blocks = (*model.objects, *(model.rig.data.bones if model.rig else ()))
    taken = {block.name.lower() for block in blocks}
    names = chain([wanted], (f"{wanted}{number:02}" for number in count(2)))
    return next(name for name in names if name.lower() not in taken)


def add_node(
    model: SceneModel,
    name: str,
    location: Sequence[float],
    parent: str = "",
    node_type: str = "dummy",
) -> Bone:
    """Adds an upright bone whose node rests with the model's axes.

    `location` is in the armature's space for an imported model, and else in the world's. Without
    `parent` it hangs under the root. Bones that the caller holds are no longer valid afterwards.
    """
    model = SceneModel.of(model.collection) if model.collection and not model.rig else model
    if not (model.rig or model.record):
        raise Error(f'"{model.name}" is no model yet; use Make Game Model first')
    if parent and not (model.rig and parent in model.rig.data.bones):
        raise Error(f'"{model.name}" has no node "{parent}"')
    models.require_local(model.collection, model.rig, model.rig and model.rig.data)
    rig = model.rig or give_rig(model)
    bpy.context.view_layer.update()
    if model.is_imported and not parent and rig.data.bones:
        parent = rig.data.bones[0].name
    space, mode = to_rig(model, rig), rig.mode
    head = space @ Vector(location)
    tail = space @ (Vector(location) + Vector((0, 0, model.unit_for(_LENGTH))))
    axes = space.to_3x3().normalized()
    with temporarily(rig, hide_viewport=False), armature.editing(bpy.context, [rig]):
        edited = rig.data.edit_bones.new(name)
        edited.head, edited.tail = head, tail
        edited.align_roll(axes @ Vector((0, -1, 0)))
        edited.parent = rig.data.edit_bones.get(parent)
        edited.use_deform = node_type == "dummy"
        name = edited.name
    if mode == "POSE" and bpy.context.view_layer.objects.active == rig:
        bpy.ops.object.mode_set(mode="POSE")
    bone = rig.data.bones[name]
    bone.oldbones.twist = display.UPRIGHT
    bone.oldbones_nwn.node_type = node_type
    return bone

"""Edits the mesh tree. Keys are relative to each bone, so every clip outlives these changes."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
from bpy.props import FloatVectorProperty, StringProperty
from bpy.types import ArmatureEditBones, Context, Event, Object
from mathutils import Vector

from oldbones import Error

from ...blender import compat, data_paths
from ...blender.hierarchy import parent_to_bone, select_bone
from ...scene import models
from ...scene.models import SceneModel
from ...ui.operators.base import Editing

SECTOR, CLICK = 1024, 256


@contextmanager
def _editing(context: Context, model: SceneModel, rig: Object) -> Iterator[ArmatureEditBones]:
    mode = rig.mode
    bpy.ops.object.mode_set(mode="OBJECT")
    models.make_active(context, model)
    bpy.ops.object.mode_set(mode="EDIT")
    try:
        yield rig.data.edit_bones
    finally:
        bpy.ops.object.mode_set(mode=mode)


def _bone_names(_: object, context: Context, __: str) -> list[str]:
    model = models.find_active(context)
    return list(model.rig.data.bones.keys()) if model and model.rig else []


def _loose_meshes(_: object, context: Context, __: str) -> list[str]:
    meshes = (item for item in context.scene.objects if item.type == "MESH")
    return [item.name for item in meshes if not models.is_in_model(item)]


class OLDBONES_OT_add_limb(Editing):
    """Add a mesh to the tree where it stands now. It rotates about its origin"""

    bl_idname = "oldbones.add_limb"
    bl_label = "Add Mesh"

    mesh: StringProperty(
        name="Object",
        description="The mesh that becomes a limb of the moveable",
        search=_loose_meshes,
        options={"SKIP_SAVE"},
    )
    parent: StringProperty(
        name="Parent",
        description="The limb that the game turns it with",
        search=_bone_names,
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, _: Event) -> set[str]:
        model = models.find_active(context)
        if model and model.rig and (bone := models.active_bone(context, model.rig)):
            self.parent = bone.name
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Context) -> None:
        model = models.require_active(context)
        rig = models.require_rig(model)
        parent = models.require_bone(context, rig, self.parent)
        if self.mesh not in _loose_meshes(self, context, ""):
            raise Error(f'there is no mesh object "{self.mesh}" outside the models')
        item, parent_name = bpy.data.objects[self.mesh], parent.name
        posed = rig.matrix_world @ rig.pose.bones[parent_name].matrix
        at_rest = parent.matrix_local @ posed.inverted() @ item.matrix_world
        with _editing(context, model, rig) as bones:
            bone = bones.new(item.name)
            bone.parent, bone.head = bones[parent_name], at_rest.translation
            bone.tail, name = bone.head + Vector((0, bone.parent.length, 0)), bone.name
        item.matrix_basis.identity()
        parent_to_bone(item, rig, rig.data.bones[name], at_rest)
        if model.collection:
            model.collection.objects.link(item)
            for other in (c for c in item.users_collection if c != model.collection):
                other.objects.unlink(item)
        select_bone(rig, rig.data.bones[name])


class OLDBONES_OT_remove_limb(Editing):
    """Delete the active bone with its mesh and its keys. Its children go to its parent"""

    bl_idname = "oldbones.remove_limb"
    bl_label = "Remove Mesh"

    bone: StringProperty(
        name="Bone",
        description="The limb to delete; empty is the active one",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> list[str]:
        model = models.require_active(context)
        rig = models.require_rig(model)
        bone = models.require_bone(context, rig, self.bone)
        if not bone.parent:
            raise Error(f'"{bone.name}" is the root, which the tree can\'t do without')
        name = bone.name
        for action in model.actions:
            for fcurve in compat.fcurves(action, rig):
                if fcurve.data_path.startswith(data_paths.bone_path(name)):
                    compat.curve_holder(action, rig).fcurves.remove(fcurve)
        with _editing(context, model, rig) as bones:
            bpy.data.batch_remove([item for item in rig.children if item.parent_bone == name])
            bones.remove(bones[name])
        return ["later meshes have new numbers; engines know some by number, such as a head"]


class OLDBONES_OT_move_limb(Editing):
    """Move the active bone with its children, or give it another parent, in all clips"""

    bl_idname = "oldbones.move_limb"
    bl_label = "Move Mesh"

    bone: StringProperty(
        name="Bone",
        description="The limb to move; empty is the active one",
        search=_bone_names,
        options={"SKIP_SAVE"},
    )
    parent: StringProperty(
        name="Parent",
        description="The limb that the game turns it with; empty keeps it",
        search=_bone_names,
        options={"SKIP_SAVE"},
    )
    by: FloatVectorProperty(
        name="By",
        description="How far the limb moves on its parent, in clicks; a sector has four",
        subtype="XYZ",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, _: Event) -> set[str]:
        model = models.find_active(context)
        if model and model.rig and (bone := models.active_bone(context, model.rig)):
            self.bone = bone.name
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Context) -> None:
        model = models.require_active(context)
        rig = models.require_rig(model)
        bone = models.require_bone(context, rig, self.bone)
        branch = [each.name for each in (bone, *bone.children_recursive)]
        parent = self.parent and models.require_bone(context, rig, self.parent).name
        if parent in branch:
            raise Error(f'"{bone.name}" can\'t be parented to "{parent}", which is below it')
        shift = Vector(self.by) * CLICK * (model.unit if model.record else 1 / SECTOR)
        with _editing(context, model, rig) as bones:
            if parent:
                bones[branch[0]].parent = bones[parent]
            for name in branch:
                bones[name].translate(shift)

"""A layer is a bone with a plane. The plane's mesh has a face for each sprite of the bank, and a
modifier keeps the one that the pose bone's `sprite` names."""

import bpy
import numpy as np
from bpy.types import Bone, Context, Mesh, NodeTree, Object, PoseBone
from mathutils import Matrix, Vector

from oldbones import Error, _sprites

from ...blender import data_paths, drivers
from ...blender.hierarchy import parent_to_bone
from ...blender.nodes import add_node, new_geometry_tree
from ...importer import meshes
from ...importer.context import ImportContext
from ...scene import models, settings, stored
from ...scene.models import SceneModel

NUMBERS = f"{stored.LAYER_PREFIX}sprite"
# This is in pixels, as in csrc/formats/picotron/layers.c.
_LAYER_GAP = 1 / 16


def _picker(rig: Object, bone: Bone) -> NodeTree:
    tree = new_geometry_tree(f"{rig.name} {bone.name}")
    wanted = add_node(tree, "ShaderNodeValue", 3, 1).outputs[0]
    path = data_paths.property_path(bone.name, "sprite")
    drivers.drive(wanted.driver_add("default_value"), "floor(sprite + 0.5)", rig, sprite=path)
    other = add_node(tree, "FunctionNodeCompare", 2, 1)
    other.operation = "NOT_EQUAL"
    delete = add_node(tree, "GeometryNodeDeleteGeometry", 1, 0)
    delete.domain = "FACE"
    tree.links.new(wanted, other.inputs[0])
    tree.links.new(add_node(tree, "GeometryNodeInputIndex", 3, 2).outputs[0], other.inputs[1])
    tree.links.new(other.outputs[0], delete.inputs["Selection"])
    tree.links.new(add_node(tree, "NodeGroupInput", 2, 0).outputs[0], delete.inputs["Geometry"])
    tree.links.new(delete.outputs[0], add_node(tree, "NodeGroupOutput", 0, 0).inputs[0])
    return tree


def _set_up_bone(bone: PoseBone) -> None:
    settings.set_posed(bone, "sprite", (-1,))
    bone.lock_rotation = bone.lock_scale = (True, True, True)


def _attach(item: Object, rig: Object, bone: Bone) -> None:
    item.name, item.lock_location = f"{rig.name} {bone.name}", (True, True, True)
    parent_to_bone(item, rig, bone, Matrix.Translation(bone.head_local))
    item.modifiers.new(stored.SPRITE_PICKER, "NODES").node_group = _picker(rig, bone)


def build_all(importing: ImportContext) -> None:
    if not (rig := importing.rig):
        raise Error("it is Picotron data that holds no sprites or animations")
    for bone in rig.pose.bones:
        _set_up_bone(bone)
    if not importing.materials:
        return
    cells = np.reshape(importing.model.attributes["cells"], (-1, 4))
    first = meshes.build(importing, _sprites.as_mesh(cells, importing.document.images[0]))
    for index, bone in enumerate(importing.skeleton.bones):
        item = bpy.data.objects.new("layer", first.data) if index else first
        if index:
            importing.collection.objects.link(item)
        _attach(item, rig, bone)


def sprites_of(model: SceneModel) -> Mesh | None:
    """Returns the mesh that its layers share."""
    planes = (item.data for item in model.meshes if item.parent_type == "BONE")
    return next((data for data in planes if NUMBERS in data.attributes), None)


def add(context: Context, model: SceneModel, sprites: Mesh) -> PoseBone:
    """Adds a layer in front of the others."""
    rig, unit = models.require_rig(model), model.unit
    depth = min(bone.head_local.y for bone in rig.data.bones) - _LAYER_GAP * unit
    active, mode = context.view_layer.objects.active, rig.mode
    context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    made = rig.data.edit_bones.new(f"layer {len(rig.data.edit_bones) + 1}")
    made.head = (0, depth, 0)
    made.tail = made.head + Vector((0, 0, rig.data.edit_bones[0].length))
    name = made.name
    bpy.ops.object.mode_set(mode=mode)
    context.view_layer.objects.active = active
    bone = rig.data.bones[name]
    bone.oldbones.twist = bone.matrix_local.to_quaternion()
    _set_up_bone(rig.pose.bones[name])
    item = bpy.data.objects.new("layer", sprites)
    model.home.objects.link(item)
    _attach(item, rig, bone)
    return rig.pose.bones[name]

"""Builds each model's armature, with a bone for each node."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np
from bpy.types import Context, Object
from mathutils import Vector

from ..blender import bulk
from ..scene import settings
from ..scene.names import displayable
from ..scene.skeleton import Skeleton, built_scale
from .context import ImportContext


def _off_poles(vector: Vector, parent: Vector) -> Vector:
    """Nudges a bone off -Y and off its parent's reverse, where Blender's maths is unsteady."""
    direction, nudge = vector.normalized(), vector.orthogonal().normalized() * 0.15
    while min(direction.y, direction.dot(parent.normalized())) < -0.995:
        direction = (direction + nudge).normalized()
    return direction * vector.length


def _bone_vectors(skeleton: Skeleton) -> list[Vector]:
    """Returns each bone's head-to-tail vector: towards its children, or on from its parent."""
    heads = [matrix.translation for matrix in skeleton.matrices]
    shortest = max(0.02 * max(head.length for head in heads), 0.01)
    reaches: list[list[Vector]] = [[] for _ in heads]
    for index, node in enumerate(skeleton.nodes):
        if node.parent >= 0 and (heads[index] - heads[node.parent]).length > shortest:
            reaches[node.parent].append(heads[index] - heads[node.parent])
    vectors: list[Vector] = []
    for node, matrix, reach in zip(skeleton.nodes, skeleton.matrices, reaches, strict=True):
        vector = sum(reach, Vector()) / max(len(reach), 1)
        onward = vectors[node.parent] if node.parent >= 0 else Vector((0, 0, 1))
        if node.attributes.get("node_type") == "emitter":
            # It points the way that its particles leave.
            vector = matrix.col[2].xyz * 2 * shortest
        elif vector.length < shortest or node.parent < 0:
            vector = onward.normalized() * 2 * shortest
        vectors.append(_off_poles(vector, onward))
    return vectors


def _new_rig(importing: ImportContext) -> Object:
    name = importing.collection.name
    data = bpy.data.armatures.new(name)
    data.display_type = "STICK"
    rig = bpy.data.objects.new(name, data)
    rig.show_in_front, rig.location = True, importing.location
    importing.collection.objects.link(rig)
    return rig


def _add_bones(importing: ImportContext, rig: Object) -> list[str]:
    skeleton = importing.skeleton
    bones: list[bpy.types.EditBone] = []
    for node in skeleton.nodes:
        bones.append(rig.data.edit_bones.new(displayable(node.name) or "node"))
        if node.parent >= 0:
            bones[-1].parent = bones[node.parent]
    # Setting one bone's head or tail has Blender look through all the others.
    heads = np.array([matrix.translation for matrix in skeleton.matrices], np.float32)
    tails = heads + np.array(_bone_vectors(skeleton), np.float32)
    bulk.put(rig.data.edit_bones, "head", heads, np.float32)
    bulk.put(rig.data.edit_bones, "tail", tails, np.float32)
    return [bone.name for bone in bones]


def _describe_bones(importing: ImportContext, rig: Object, names: list[str]) -> None:
    skeleton = importing.skeleton
    # Blender would search all bones for each name.
    bones = dict(rig.data.bones.items())
    for node, matrix, name in zip(skeleton.nodes, skeleton.matrices, names, strict=True):
        bone = bones[name]
        # Keys go against the matrix that Blender really holds.
        bone.oldbones.twist = (matrix.inverted() @ bone.matrix_local).to_quaternion()
        bone.oldbones.built_scale = built_scale(node)
        bone.oldbones.posed_scale = [value / built_scale(node) for value in node.scale]
        if bone.oldbones.posed_scale[:] != (1, 1, 1):
            rig.pose.bones[name].scale = bone.oldbones.posed_scale
        settings.write(bone, node.attributes)
        importing.remember(bone, node)
        skeleton.bones.append(bone)


@contextmanager
def editing(context: Context, rigs: list[Object]) -> Iterator[None]:
    """Edits the rigs in a scene of their own, since each operator evaluates all of its scene."""
    scene = bpy.data.scenes.new("oldbones")
    try:
        layer = scene.view_layers[0]
        for rig in rigs:
            scene.collection.objects.link(rig)
        for rig in rigs:
            rig.select_set(True, view_layer=layer)
        layer.objects.active = rigs[0]
        with context.temp_override(scene=scene, view_layer=layer, active_object=rigs[0]):
            bpy.ops.object.mode_set(mode="EDIT")
            try:
                yield
            finally:
                bpy.ops.object.mode_set(mode="OBJECT")
    finally:
        bpy.data.scenes.remove(scene)


def build_all(imports: list[ImportContext]) -> None:
    """Enters edit mode once for all of a file's armatures."""
    rigs = [(importing, _new_rig(importing)) for importing in imports if importing.model.nodes]
    if not rigs:
        return
    with editing(imports[0].context, [rig for _, rig in rigs]):
        names = [_add_bones(importing, rig) for importing, rig in rigs]
    for (importing, rig), bone_names in zip(rigs, names, strict=True):
        importing.rig = rig
        _describe_bones(importing, rig, bone_names)

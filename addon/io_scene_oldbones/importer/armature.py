"""One armature a model, with a bone for each node."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
from bpy.types import Context, Object
from mathutils import Vector

from ..scene import settings
from ..scene.names import displayable
from ..scene.skeleton import Skeleton, built_scale
from .context import Building


def _off_poles(vector: Vector, parent: Vector) -> Vector:
    """Blender's maths is unsteady for a bone that points along -Y, or back along its parent."""
    direction, nudge = vector.normalized(), vector.orthogonal().normalized() * 0.15
    while min(direction.y, direction.dot(parent.normalized())) < -0.995:
        direction = (direction + nudge).normalized()
    return direction * vector.length


def _bone_vectors(skeleton: Skeleton) -> list[Vector]:
    """From each bone's head to its tail: towards its children, or on from its parent."""
    heads = [place.translation for place in skeleton.places]
    shortest = max(0.02 * max(head.length for head in heads), 0.01)
    reaches: list[list[Vector]] = [[] for _ in heads]
    for index, node in enumerate(skeleton.nodes):
        if node.parent >= 0 and (heads[index] - heads[node.parent]).length > shortest:
            reaches[node.parent].append(heads[index] - heads[node.parent])
    vectors: list[Vector] = []
    for node, reach in zip(skeleton.nodes, reaches, strict=True):
        vector = sum(reach, Vector()) / max(len(reach), 1)
        onward = vectors[node.parent] if node.parent >= 0 else Vector((0, 0, 1))
        if vector.length < shortest or node.parent < 0:
            vector = onward.normalized() * 2 * shortest
        vectors.append(_off_poles(vector, onward))
    return vectors


def _new_rig(building: Building) -> Object:
    name = building.collection.name
    data = bpy.data.armatures.new(name)
    data.display_type = "STICK"
    rig = bpy.data.objects.new(name, data)
    rig.show_in_front, rig.location = True, building.place
    building.collection.objects.link(rig)
    return rig


def _add_bones(building: Building, rig: Object) -> list[str]:
    skeleton = building.skeleton
    bones: list[bpy.types.EditBone] = []
    for node, place, vector in zip(
        skeleton.nodes, skeleton.places, _bone_vectors(skeleton), strict=True
    ):
        bone = rig.data.edit_bones.new(displayable(node.name) or "node")
        bone.head = place.translation
        bone.tail = place.translation + vector
        bone.parent = bones[node.parent] if node.parent >= 0 else None
        bones.append(bone)
    return [bone.name for bone in bones]


def _describe_bones(building: Building, rig: Object, names: list[str]) -> None:
    skeleton = building.skeleton
    for node, place, name in zip(skeleton.nodes, skeleton.places, names, strict=True):
        bone = rig.data.bones[name]
        # Keys go against the matrix that Blender really holds.
        bone.oldbones.twist = (place.inverted() @ bone.matrix_local).to_quaternion()
        bone.oldbones.built_scale = built_scale(node)
        bone.oldbones.posed_scale = [value / built_scale(node) for value in node.scale]
        rig.pose.bones[name].scale = bone.oldbones.posed_scale
        settings.show(bone, node.attributes)
        building.remember(bone, node)
        skeleton.bones.append(bone)


@contextmanager
def _editing(context: Context, rigs: list[Object]) -> Iterator[None]:
    """In a scene of their own, since Blender evaluates all of a scene around each operator."""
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


def build_all(buildings: list[Building]) -> None:
    """Enters edit mode once for all of a file's armatures."""
    rigs = [(building, _new_rig(building)) for building in buildings if building.model.nodes]
    if not rigs:
        return
    with _editing(buildings[0].context, [rig for _, rig in rigs]):
        names = [_add_bones(building, rig) for building, rig in rigs]
    for (building, rig), bone_names in zip(rigs, names, strict=True):
        building.rig = rig
        _describe_bones(building, rig, bone_names)

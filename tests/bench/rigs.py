"""Builds a textured, skinned character with clips, as an artist would have it."""

import re
from itertools import pairwise

import bpy
import numpy as np
from bl_ext.user_default.oldbones.blender import bulk, compat
from mathutils import Vector

#: Each limb is a tube round a chain of bones, from its start to its end.
_LIMBS = {
    "spine": ((0, 0, 0.9), (0, 0, 1.75)),
    "leg_l": ((0.1, 0, 0.9), (0.15, -0.05, 0)),
    "leg_r": ((-0.1, 0, 0.9), (-0.15, -0.05, 0)),
    "arm_l": ((0.1, 0, 1.4), (0.8, 0, 1.2)),
    "arm_r": ((-0.1, 0, 1.4), (-0.8, 0, 1.2)),
}
_RINGS, _RADIUS, _TEXTURE_SIZE, _FRAMES_A_KEY = 40, 0.07, 1024, 4


def _link(name, data):
    item = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(item)
    return item


def _armature(links):
    rig = bpy.context.view_layer.objects.active = _link("rig", bpy.data.armatures.new("rig"))
    bpy.ops.object.mode_set(mode="EDIT")
    bones = rig.data.edit_bones
    for limb, (start, end) in _LIMBS.items():
        parent = bones.get("spine0")
        for number, (head, tail) in enumerate(pairwise(np.linspace(start, end, links + 1))):
            bone = bones.new(f"{limb}{number}")
            bone.head, bone.tail, bone.parent, parent = head, tail, parent, bone
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def _tube(start, end, sides):
    along = (Vector(end) - Vector(start)).normalized()
    across = along.orthogonal().normalized()
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    ring = np.outer(np.cos(angles), across) + np.outer(np.sin(angles), along.cross(across))
    return np.linspace(start, end, _RINGS)[:, None] + _RADIUS * ring


def _mesh(sides):
    limb, ring, side = np.indices((len(_LIMBS), _RINGS - 1, sides)).reshape(3, -1, 1)
    ring, side = ring + np.array([0, 0, 1, 1]), side + np.array([0, 1, 1, 0])
    points = np.reshape([_tube(*ends, sides) for ends in _LIMBS.values()], (-1, 3))
    data = bpy.data.meshes.new("body")
    data.from_pydata(points, [], ((limb * _RINGS + ring) * sides + side % sides).tolist())
    data.shade_smooth()
    uvs = np.dstack([(limb + side / sides) / len(_LIMBS), ring / (_RINGS - 1)])
    bulk.put(data.uv_layers.new().uv, "vector", uvs, np.float32)
    return data


def _skin(body, rig, sides, links):
    body.parent = body.modifiers.new("Armature", "ARMATURE").object = rig
    places = np.linspace(0, links - 1, _RINGS)
    for index, limb in enumerate(_LIMBS):
        for number in range(links):
            group = body.vertex_groups.new(name=f"{limb}{number}")
            weights = 1 - abs(places - number)
            for ring in np.flatnonzero(weights > 0):
                first = (index * _RINGS + ring) * sides
                group.add(range(first, first + sides), weights[ring], "REPLACE")


def _material(random):
    """Its image has gradients and grain, and so as many colours as a painted one."""
    y, x = np.indices((_TEXTURE_SIZE, _TEXTURE_SIZE)) / _TEXTURE_SIZE
    waves = np.dstack([np.sin(9 * x), np.sin(7 * y), np.sin(11 * (x + y))])
    colours = 0.45 + 0.25 * waves + random.uniform(-0.03, 0.03, waves.shape)
    image = bpy.data.images.new("skin", _TEXTURE_SIZE, _TEXTURE_SIZE)
    image.pixels.foreach_set(np.dstack([colours, np.ones_like(x)]).astype(np.float32).ravel())
    image.pack()
    material = bpy.data.materials.new("skin")
    tree = compat.node_tree(material)
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image = image
    tree.links.new(node.outputs[0], tree.nodes["Principled BSDF"].inputs[0])
    return material


def _add_clip(rig, name, length, bend, random):
    """Adds a cycle of Bezier keys, in which each bone sways."""
    action = compat.new_action(name, rig)
    new = compat.curve_maker(compat.curve_holder(action, rig))
    frames = np.arange(0, length + 1, _FRAMES_A_KEY)
    for bone in rig.pose.bones:
        axis = bend * np.sin(2 * np.pi * (frames[:, None] / 36 + random.random(3)))
        values = np.column_stack([np.sqrt(1 - (axis**2).sum(1)), axis])
        for index, column in enumerate(values.T):
            curve = new(bone.path_from_id("rotation_quaternion"), index, bone.name)
            curve.keyframe_points.add(len(frames))
            bulk.put(curve.keyframe_points, "co", np.column_stack([frames, column]), np.float32)
            curve.update()
    compat.add_muted_track(rig.animation_data_create(), action, name)


def build(vertices=1, frames=1, bones=1, clips=1):
    """Has so many times 1,000 vertices, 36 frames a clip, 20 bones and 4 clips."""
    random, sides, links = np.random.default_rng(0), 5 * vertices, 4 * bones
    rig, body = _armature(links), _link("body", _mesh(sides))
    _skin(body, rig, sides, links)
    body.data.materials.append(_material(random))
    for number in range(4 * clips):
        # Quake takes digits for the number of a frame.
        name = "move" + chr(ord("a") + number // 26) + chr(ord("a") + number % 26)
        _add_clip(rig, name, 36 * frames, 0.4 / links, random)


def add_ik():
    """Has a leg reach for an Empty, or else the longest chain. Tells whether there is one."""
    rigs = [item for item in bpy.context.scene.objects if item.type == "ARMATURE"]
    inner = [bone for rig in rigs for bone in rig.pose.bones if bone.parent and bone.children]
    legs = [bone for bone in inner if re.search("leg|shin|calf", bone.name, re.IGNORECASE)]
    bone = max(legs or inner, key=lambda each: len(each.parent_recursive), default=None)
    if bone:
        target = _link("target", None)
        near = bone.bone.tail_local.lerp(bone.parent.bone.head_local, 0.2)
        bpy.context.view_layer.update()
        target.location = bone.id_data.matrix_world @ near
        constraint = bone.constraints.new("IK")
        constraint.target, constraint.chain_count = target, 2
    return bool(bone)

"""The bare Blender calls that read a scene's models into arrays, and that make them from those.

They leave out all of the game's own data, lights, drivers and modifiers.
"""

from types import SimpleNamespace as Plain

import bpy
import numpy as np
from bl_ext.user_default.oldbones.blender import bulk, compat
from bl_ext.user_default.oldbones.scene import models

_FIELDS = {
    "INT": ("value", np.int32, 1),
    "FLOAT2": ("vector", np.float32, 2),
    "FLOAT_VECTOR": ("vector", np.float32, 3),
    "FLOAT_COLOR": ("color", np.float32, 4),
}


def _get(items, field, count, kind):
    values = np.empty(count, kind)
    items.foreach_get(field, values)
    return values


def _read_mesh(item):
    data = item.data
    layers = [
        (a.name, a.data_type, a.domain, bulk.get(a.data, *_FIELDS[a.data_type]).ravel())
        for a in data.attributes
        if a.data_type in _FIELDS and a.name != ".corner_edge"
    ]
    blocks = data.shape_keys.key_blocks if data.shape_keys else ()
    weights = {}
    for vertex in data.vertices if item.vertex_groups else ():
        for share in vertex.groups:
            weights.setdefault((share.group, share.weight), []).append(vertex.index)
    size = len(data.vertices)
    return Plain(
        name=item.name,
        bone=item.parent_bone,
        matrix=item.matrix_parent_inverse.copy(),
        vertices=size,
        corners=len(data.loops),
        starts=_get(data.polygons, "loop_start", len(data.polygons), np.int32),
        layers=layers,
        normals=data.has_custom_normals and bulk.get(data.corner_normals, "vector", np.float32, 3),
        shapes=[(block.name, _get(block.points, "co", 3 * size, np.float32)) for block in blocks],
        groups=[group.name for group in item.vertex_groups],
        weights=weights,
        materials=[material.name for material in data.materials],
    )


def _read_curves(action, owner):
    curves = []
    for curve in compat.fcurves(action, owner):
        keys = curve.keyframe_points
        count = len(keys)
        points = _get(keys, "co", 2 * count, np.float32)
        kinds = _get(keys, "interpolation", count, np.uint8)
        curves.append((curve.data_path, curve.array_index, count, points, kinds))
    return curves


def _read_model(model):
    bones = model.rig.data.bones if model.rig else ()
    return Plain(
        name=model.name,
        bones=[(bone.name, bone.parent and bone.parent.name) for bone in bones],
        ends={
            end: _get(bones, f"{end}_local", 3 * len(bones), np.float32)
            for end in (("head", "tail") if bones else ())
        },
        meshes=list(map(_read_mesh, model.meshes)),
        clips=[(action.name, _read_curves(action, model.animated)) for action in model.actions],
    )


def _picture_of(material):
    nodes = material.node_tree.nodes if material.node_tree else ()
    return next((n.image.name for n in nodes if n.type == "TEX_IMAGE" and n.image), None)


def read():
    return Plain(
        models=[_read_model(models.SceneModel.of(each)) for each in bpy.data.collections],
        materials={material.name: _picture_of(material) for material in bpy.data.materials},
        images={i.name: i.packed_file and i.packed_file.data for i in bpy.data.images},
    )


def _make_materials(scene):
    images = {name: bpy.data.images.new(name, 1, 1) for name in scene.images}
    for name, data in scene.images.items():
        if data:
            images[name].pack(data=data, data_len=len(data))
    materials = {name: bpy.data.materials.new(name) for name in scene.materials}
    for name, texture in scene.materials.items():
        tree = compat.node_tree(materials[name])
        if texture:
            node = tree.nodes.new("ShaderNodeTexImage")
            node.image = images[texture]
            tree.links.new(node.outputs[0], tree.nodes["Principled BSDF"].inputs[0])
    return materials


def _make_rigs(scene, collections):
    rigs = {}
    for model in (model for model in scene.models if model.bones):
        rigs[model.name] = rig = bpy.data.objects.new(model.name, bpy.data.armatures.new("rig"))
        collections[model.name].objects.link(rig)
    for rig in rigs.values():
        rig.select_set(True)
        bpy.context.view_layer.objects.active = rig
    if rigs:
        bpy.ops.object.mode_set(mode="EDIT")
        for model in scene.models:
            bones = {}
            for name, parent in model.bones:
                bones[name] = rigs[model.name].data.edit_bones.new(name)
                bones[name].parent = bones.get(parent)
            for end, points in model.ends.items():
                rigs[model.name].data.edit_bones.foreach_set(end, points)
        bpy.ops.object.mode_set(mode="OBJECT")
    return rigs


def _make_mesh(mesh, materials):
    data = bpy.data.meshes.new(mesh.name)
    data.vertices.add(mesh.vertices)
    data.loops.add(mesh.corners)
    data.polygons.add(len(mesh.starts))
    data.polygons.foreach_set("loop_start", mesh.starts)
    for name, kind, domain, values in mesh.layers:
        attribute = data.attributes.get(name) or data.attributes.new(name, kind, domain)
        attribute.data.foreach_set(_FIELDS[kind][0], values)
    data.update(calc_edges=True)
    if mesh.normals is not False:
        data.normals_split_custom_set(mesh.normals.tolist())
    for name in mesh.materials:
        data.materials.append(materials[name])
    return data


def _make_object(mesh, data, rig):
    item = bpy.data.objects.new(mesh.name, data)
    for name, points in mesh.shapes:
        item.shape_key_add(name=name, from_mix=False).points.foreach_set("co", points)
    groups = [item.vertex_groups.new(name=name) for name in mesh.groups]
    for (group, weight), vertices in mesh.weights.items():
        groups[group].add(vertices, weight, "REPLACE")
    item.parent, item.matrix_parent_inverse = rig, mesh.matrix
    if mesh.bone:
        item.parent_type, item.parent_bone = "BONE", mesh.bone
    return item


def _make_actions(clips, owner):
    """Copies an Action where another has the same curves, which is faster than adding each."""
    actions, firsts = [], {}
    for name, curves in clips:
        layout = tuple(curve[:2] for curve in curves)
        if layout in firsts:
            action = firsts[layout].copy()
            action.name = name
        else:
            action = firsts[layout] = compat.new_action(name, owner)
            new = compat.curve_holder(action, owner).fcurves.new
            for path, index in layout:
                new(path, index=index)
        actions.append(action)
    for action, (_, curves) in zip(actions, clips, strict=True):
        made = compat.fcurves(action, owner)
        for curve, (_, _, count, points, kinds) in zip(made, curves, strict=True):
            keys = curve.keyframe_points
            keys.add(count)
            keys.foreach_set("co", points)
            keys.foreach_set("interpolation", kinds)
            curve.update()
    return actions


def make_fcurves(scene, owner):
    """Is the second floor: only the Actions with their F-curves, for one armature."""
    for model in scene.models:
        _make_actions(model.clips, owner)


def make(scene):
    materials = _make_materials(scene)
    collections = {model.name: bpy.data.collections.new(model.name) for model in scene.models}
    for collection in collections.values():
        bpy.context.scene.collection.children.link(collection)
    rigs = _make_rigs(scene, collections)
    # Giving a mesh a material takes longer once there are objects.
    made = [[(mesh, _make_mesh(mesh, materials)) for mesh in m.meshes] for m in scene.models]
    for model, meshes in zip(scene.models, made, strict=True):
        rig = rigs.get(model.name)
        items = [_make_object(mesh, data, rig) for mesh, data in meshes]
        for item in items:
            collections[model.name].objects.link(item)
        if model.clips:
            owner = rig or items[0].data.shape_keys
            for action in _make_actions(model.clips, owner):
                compat.add_muted_track(owner.animation_data_create(), action, action.name)
    # Blender does this after every operator.
    bpy.context.view_layer.update()

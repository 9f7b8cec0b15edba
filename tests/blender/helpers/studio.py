"""Scenes as an artist would build them, with nothing of oldbones in them."""

import bmesh
import bpy
import numpy as np
import scene


def link(name, data=None):
    item = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(item)
    return item


def material(name, colour, pictured=False):
    made = bpy.data.materials.new(name)
    tree = scene.module("blender.compat").node_tree(made)
    base = tree.nodes["Principled BSDF"].inputs["Base Color"]
    base.default_value = colour
    if pictured:
        node = tree.nodes.new("ShaderNodeTexImage")
        node.image = bpy.data.images.new(name, 16, 16)
        node.image.pixels = list(colour) * 256
        tree.links.new(node.outputs[0], base)
    return made


def prisms(name, *places, sides=5):
    """One for each (x, y, z), with n-gons for its ends."""
    mesh, data = bmesh.new(), bpy.data.meshes.new(name)
    mesh.loops.layers.uv.new()
    for place in places:
        made = bmesh.ops.create_cone(
            mesh,
            cap_ends=True,
            segments=sides,
            radius1=0.08,
            radius2=0.05,
            depth=0.3,
            calc_uvs=True,
        )
        bmesh.ops.translate(mesh, verts=made["verts"], vec=place)
    mesh.to_mesh(data)
    return link(name, data)


def key(holder, name, *frames_and_values):
    for frame, value in frames_and_values:
        setattr(holder, name, value)
        holder.keyframe_insert(name, frame=frame)


def keep(owner, name):
    """Puts the active Action aside."""
    action = owner.animation_data.action
    action.name, action.use_fake_user = name, True
    owner.animation_data.action = None
    return action


def _bones(rig):
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    rows = [("hips", None, (0, 0, 1), (0, 0, 1.4))]
    for side, x in (("L", 0.2), ("R", -0.2)):
        rows += [
            (f"thigh.{side}", "hips", (x, 0, 1), (x, -0.05, 0.5)),
            (f"shin.{side}", f"thigh.{side}", (x, -0.05, 0.5), (x, 0, 0)),
            (f"foot ik.{side}", None, (x, 0, 0), (x, -0.2, 0)),
        ]
    for name, parent, head, tail in rows:
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail, bone.use_deform = head, tail, " ik" not in name
        bone.parent = rig.data.edit_bones.get(parent or "")
    bpy.ops.object.mode_set(mode="OBJECT")


def walker(ik=True):
    """Legs with a mirror modifier, two materials, and three Actions of one second at 24 fps."""
    rig = link("Walker", bpy.data.armatures.new("Walker"))
    _bones(rig)
    body = prisms("Body", (0.2, 0, 1.2), (0.2, 0, 0.75), (0.2, 0, 0.25))
    for index, name in enumerate(("hips", "thigh.L", "shin.L")):
        body.vertex_groups.new(name=name).add(range(10 * index, 10 * index + 10), 1, "REPLACE")
    for name in ("thigh.R", "shin.R"):
        body.vertex_groups.new(name=name)
    body.data.materials.append(material("Red", (1, 0, 0, 1), pictured=True))
    body.data.materials.append(material("Blue", (0, 0, 1, 1)))
    body.data.polygons.foreach_set("material_index", [0] * 7 + [1] * 14)
    body.modifiers.new("Mirror", "MIRROR")
    body.modifiers.new("Armature", "ARMATURE").object = body.parent = rig
    bones = rig.pose.bones
    for side in "LR" if ik else "":
        solver = bones[f"shin.{side}"].constraints.new("IK")
        solver.target, solver.subtarget, solver.chain_count = rig, f"foot ik.{side}", 2
    bones["thigh.L"].rotation_mode = "XYZ"
    key(bones["hips"], "location", (1, (0, 0, 0)), (13, (0, -0.3, 0)), (25, (0, -0.1, 0)))
    keep(rig, "crouch")
    key(bones["foot ik.L"], "location", (1, (0, 0, 0.1)), (25, (0, 0.5, 0.4)))
    key(bones["thigh.L"], "rotation_euler", (1, (0, 0, 0)), (25, (0.7, 0.1, 0)))
    keep(rig, "kick")
    key(bones["hips"], "rotation_quaternion", (1, (1, 0, 0, 0)), (25, (0.9, 0.1, 0.4, 0)))
    keep(rig, "twist")
    rest(rig)
    return rig


def rest(rig):
    for bone in rig.pose.bones:
        bone.matrix_basis.identity()


def shown(frame):
    """Of all that is drawn, in the world's space."""
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    graph = bpy.context.evaluated_depsgraph_get()
    items = [
        o.evaluated_get(graph) for o in bpy.context.scene.objects if o.type in ("MESH", "FONT")
    ]
    return np.array(
        [o.matrix_world @ v.co for o in items if not o.hide_render for v in o.to_mesh().vertices]
    )


def state():
    """All that an export might disturb."""
    bpy.context.view_layer.update()
    current = bpy.context.scene
    owners = [*bpy.data.objects, *bpy.data.shape_keys]
    return (
        (
            current.name,
            current.frame_current,
            current.render.fps,
            bpy.context.view_layer.objects.active,
        ),
        sorted(block.name for block in (*scene.blocks(), *bpy.data.scenes)),
        [(o.select_get(), np.round(o.matrix_basis, 6).tolist()) for o in bpy.data.objects],
        [o.animation_data and (o.animation_data.action, o.animation_data.use_nla) for o in owners],
        [
            np.round(b.matrix_basis, 6).tolist()
            for o in bpy.data.objects
            if o.pose
            for b in o.pose.bones
        ],
        [data.pose_position for data in bpy.data.armatures],
        [block.value for keys in bpy.data.shape_keys for block in keys.key_blocks],
    )


def make_linear(owner):
    for curve in scene.fcurves(owner):
        for point in curve.keyframe_points:
            point.interpolation = "LINEAR"


def push_down(owner, start=1, **fields):
    """Moves the active Action to a new NLA track that plays."""
    data = owner.animation_data
    strip = data.nla_tracks.new().strips.new(data.action.name, start, data.action)
    data.action = None
    for name, value in fields.items():
        setattr(strip, name, value)
    return strip


def shape_key(item, name="wide", factor=3):
    if not item.data.shape_keys:
        item.shape_key_add(name="Basis")
    block = item.shape_key_add(name=name, from_mix=False)
    block.value = 0
    for point in block.data:
        point.co.x *= factor
    return block


def geometry_nodes(item):
    """Returns a new modifier's nodes and links, and the two sockets for them to connect."""
    tree = scene.module("blender.nodes").new_geometry_tree("nodes")
    item.modifiers.new("Nodes", "NODES").node_group = tree
    ends = tree.nodes.new("NodeGroupInput").outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0]
    return tree.nodes, tree.links, *ends


def instance_of(*items, location=(0, 0, 0)):
    """Moves the objects out of the scene into a collection, and returns an instance of that."""
    group = bpy.data.collections.new("Parts")
    for item in items:
        bpy.context.scene.collection.objects.unlink(item)
        group.objects.link(item)
    empty = link("Instance")
    empty.instance_type, empty.instance_collection, empty.location = "COLLECTION", group, location
    return empty


def lattice_around(item):
    lattice = link("Cage", bpy.data.lattices.new("Cage"))
    item.modifiers.new("Lattice", "LATTICE").object = lattice
    lattice.data.points[0].co_deform.x -= 0.8
    return lattice

"""Builds scenes as Neverblender leaves them, with its settings as plain custom properties."""

import bpy
import scene

DANGLY, SKIN, AABB, EMITTER, ANIMMESH = range(1, 6)
REFERENCE, DWK, PWK = 1, 3, 4
SQUARE = [(0, 0, 0), (1, 0, 0), (1, 2, 0), (0, 2, 0)]


def add(name, parent=None, data=None, at=(0, 0, 0), **settings):
    item = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(item)
    item.parent, item.location = parent, at
    if settings:
        item["nvb"] = settings
    return item


def root(name="m", **settings):
    scene.set_fps(30)
    item = add(name, **{"imporder": 0, **settings})
    bpy.context.view_layer.objects.active = item
    return item


def mesh(name, parent, at=(0, 0, 0), points=SQUARE, faces=((0, 1, 2), (0, 2, 3)), **settings):
    data = bpy.data.meshes.new(name)
    data.from_pydata(points, [], faces)
    data.shade_smooth()
    data.uv_layers.new(name="tverts0")
    return add(name, parent, data, at, **settings)


def emitter(name, parent, **settings):
    """Returns its particle settings."""
    item = mesh(name, parent, meshtype=EMITTER)
    particles = item.modifiers.new("particles", "PARTICLE_SYSTEM").particle_system.settings
    particles["nvb"], item.hide_render = settings, True
    return particles


def clip(name, start, end, **settings):
    return {"name": name, "frameStart": start, "frameEnd": end, **settings}


def key(owner, path, keys):
    """Keys the values by their frames. The path need not lead anywhere, as without the add-on."""
    compat, data = scene.module("blender.compat"), owner.animation_data_create()
    if not data.action:
        compat.assign_action(data, compat.new_action(owner.name, owner))
    make = compat.curve_maker(compat.curve_holder(data.action, owner))
    rows = [value if isinstance(value, tuple) else (value,) for value in keys.values()]
    for index, values in enumerate(zip(*rows, strict=True)):
        points = make(path, index, "").keyframe_points
        for frame, value in zip(keys, values, strict=True):
            points.insert(frame, value)


def material(item, texture, diffuse=(1, 1, 1), alpha=1, glow=(0, 0, 0)):
    """Gives it the nodes of an import whose picture was not found.

    Returns their tree, and the data paths of the alpha and of the self-illumination.
    """
    made = bpy.data.materials.new(texture)
    made["nvb"] = {"mtr": {"use": 0}}
    item.data.materials.append(made)
    tree = scene.module("blender.compat").node_tree(made)
    shader = tree.nodes["Principled BSDF"].inputs
    kinds = ("TexImage", "MixRGB", "Math", "RGB", "MixRGB")
    image, tint, fade, light, lit = (tree.nodes.new(f"ShaderNode{kind}") for kind in kinds)
    image.image = bpy.data.images.new(texture, 4, 4)
    tint.blend_type = lit.blend_type = fade.operation = "MULTIPLY"
    tint.inputs[0].default_value = shader["Emission Strength"].default_value = 1
    tint.inputs[1].default_value, light.outputs[0].default_value = (*diffuse, 1), (*glow, 1)
    fade.inputs[1].default_value = alpha
    for source, target in (
        (image.outputs["Color"], tint.inputs[2]),
        (tint.outputs[0], shader["Base Color"]),
        (image.outputs["Alpha"], fade.inputs[0]),
        (fade.outputs[0], shader["Alpha"]),
        (tint.outputs[0], lit.inputs[1]),
        (light.outputs[0], lit.inputs[2]),
        (lit.outputs[0], shader["Emission Color"]),
    ):
        tree.links.new(source, target)
    return tree, *(
        each.path_from_id("default_value") for each in (fade.inputs[1], light.outputs[0])
    )

"""Compares the scene before and after a step of undo."""

import hashlib

import bpy
import loop
import numpy as np
import scene
import snapshot
import user
from every_game import active


def is_playing():
    return bpy.context.screen.is_animation_playing


async def stop(go_back=False):
    """Stops playback where it is, or with Esc where it started."""
    await user.press("ESC" if go_back else "SPACE")
    assert not is_playing()


def shown():
    """Returns the clip, the frame and the frame range."""
    stage, action = bpy.context.scene, active().action
    return action and action.name, stage.frame_current, stage.frame_start, stage.frame_end


def _digest(items, name, width):
    values = np.empty(len(items) * width, np.float32)
    items.foreach_get(name, values)
    return hashlib.md5(values).hexdigest()


def _settings(group):
    """Returns what a data-block or a group holds of the extension's properties."""
    found, is_ours = {}, isinstance(group, bpy.types.PropertyGroup)
    for field in group.bl_rna.properties:
        name = field.identifier
        # A clip's home is only noted once the clip is watched.
        if name in ("rna_type", "home") or not (is_ours or name.startswith("oldbones")):
            continue
        value = getattr(group, name)
        if isinstance(value, bpy.types.PropertyGroup):
            found[name] = _settings(value)
        elif field.type == "COLLECTION":
            found[name] = list(map(_settings, value))
        elif isinstance(value, bpy.types.ID):
            found[name] = value.name
        else:
            found[name] = tuple(value) if getattr(field, "is_array", False) else value
    return found


def _curves(action):
    bags = [bag for layer in getattr(action, "layers", ()) for bag in layer.strips[0].channelbags]
    return [curve for bag in bags for curve in bag.fcurves] or getattr(action, "fcurves", ())


def _is_ours(attribute):
    return "oldbones" in attribute.name or attribute.name == scene.module("scene.stored").COLOURS


def _values(attribute):
    return [tuple(each.color) if hasattr(each, "color") else each.value for each in attribute.data]


def _face_layers(mesh):
    faces = scene.bmesh.from_edit_mesh(mesh).faces
    return {name: [face[layer] for face in faces] for name, layer in faces.layers.int.items()}


def state():
    """Adds keys, markers, vertices and the games' settings to a snapshot."""
    found = snapshot.snapshot()
    # In Blender 5.2 undo leaves the image that is painted on, and so its count of users.
    found["blocks"] |= {image.session_uid: image.name for image in bpy.data.images}
    # Redo does not bring back the brush's palette. A timer does, a moment later.
    found["blocks"] |= {each.session_uid: each.name for each in bpy.data.palettes if each.colors}
    for block in scene.blocks():
        found[type(block).__name__, block.name] = _settings(block)
    for action in bpy.data.actions:
        keys = [(c.data_path, _digest(c.keyframe_points, "co", 2)) for c in _curves(action)]
        markers = [(marker.name, marker.frame) for marker in action.pose_markers]
        found["keys", action.name] = keys, markers, tuple(action.frame_range)
    for mesh in bpy.data.meshes:
        frames = mesh.shape_keys.key_blocks if mesh.shape_keys else ()
        # The Basis's value has no effect, and Blender 5.2 changes it on redo.
        values = [each.value for each in frames[1:]]
        shapes = [(each.name, _digest(each.points, "co", 3)) for each in frames], values
        found["vertices", mesh.name] = _digest(mesh.vertices, "co", 3), shapes
        found["skins", mesh.name] = [face.material_index for face in mesh.polygons]
        # In edit mode the attributes have no values, and the working copy has them.
        own = [] if mesh.is_editmode else [a for a in mesh.attributes if _is_ours(a)]
        found["layers", mesh.name] = sorted((each.name, _values(each)) for each in own)
        found["edited", mesh.name] = mesh.is_editmode and _face_layers(mesh)
    for material in bpy.data.materials:
        nodes = material.node_tree.nodes if material.node_tree else ()
        images = [each.image.name for each in nodes if getattr(each, "image", None)]
        found["nodes", material.name] = len(nodes), images
    view = loop.area().spaces.active
    found["in view"] = {item.name for item in bpy.data.objects if item.visible_get(viewport=view)}
    for rig in bpy.data.armatures:
        found["bones", rig.name] = [(bone.name, tuple(bone.head_local)) for bone in rig.bones]
        found["spheres", rig.name] = list(map(_settings, rig.bones))
    for item in bpy.data.objects:
        found["offset", item.name] = tuple(item.delta_location)
        found["names", item.name] = item.material_slots.keys(), item.vertex_groups.keys()
        found["shown", item.name] = item.modifiers.keys(), item.display_type
    for source in (each for each in bpy.data.palettes if "oldbones_bytes" in each):
        found["files", source.name] = scene.module("scene.sources").companions_of(source)
    return found


def _require(expected):
    now = state()
    names = [name for name in expected | now if expected.get(name) != now.get(name)]
    assert not names, f"{names} differ: {now.get(names[0])} is not {expected.get(names[0])}"


async def require_one_step(before):
    """Requires that the scene is no longer that `state`, and that undo and redo go to and fro."""
    after = state()
    assert after != before, "nothing has changed"
    await user.undo()
    _require(before)
    await user.redo()
    _require(after)

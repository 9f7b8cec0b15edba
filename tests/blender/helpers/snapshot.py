"""All that a user could notice of a scene, as values that `==` compares."""

import bpy
import scene


def _plain(value):
    if isinstance(value, bpy.types.ID):
        return value.name
    if hasattr(value, "keys"):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, str | bytes) or not hasattr(value, "__len__"):
        return value
    return [_plain(each) for each in value]


def _animation(owner):
    data = owner.animation_data
    if not data:
        return None
    tracks = [(t.name, t.mute, [_plain(s.action) for s in t.strips]) for t in data.nla_tracks]
    return _plain(data.action), tracks, [driver.data_path for driver in data.drivers]


def _object(item):
    bones = item.pose.bones if item.pose else ()
    keys = getattr(item.data, "shape_keys", None)
    return {
        "state": (item.mode, item.select_get(), item.hide_get(), item.active_shape_key_index),
        "place": (_plain(item.parent), _plain(item.matrix_basis)),
        "pose": [(bone.name, _plain(bone.matrix_basis), _plain(bone)) for bone in bones],
        "animation": (_animation(item), keys and _animation(keys)),
    }


def _users(block):
    """Blender 4.2 miscounts those of an image whenever a material is copied."""
    return None if isinstance(block, bpy.types.Image) and bpy.app.version < (4, 4) else block.users


def snapshot():
    context, stage = bpy.context, bpy.context.scene
    context.view_layer.update()
    blocks = [*scene.blocks(), *bpy.data.shape_keys, *bpy.data.scenes]
    return {
        "blocks": {block.session_uid: (block.name, _users(block)) for block in blocks},
        "scene": (stage.name, stage.render.fps, stage.render.fps_base),
        "frames": (stage.frame_start, stage.frame_end, stage.frame_current),
        "active": (_plain(context.view_layer.objects.active), context.mode),
        "editing a frame": set(scene.module("blender.edit_mode").editing),
    } | {item.name: _object(item) for item in stage.objects}

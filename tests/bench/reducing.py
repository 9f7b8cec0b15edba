"""Compares `Clip.reduce` with Blender's Decimate at equal error. docs/time.md has the method."""

import time

import bpy
import numpy as np
import scenes
from bl_ext.user_default.oldbones.blender import compat
from bl_ext.user_default.oldbones.scene import models, playback

import oldbones
from oldbones import _core

#: Decimate runs with each of these as its Max Error Margin.
MARGINS = (0.0003, 0.001, 0.003)
CLIPS_A_FILE = 7


def _shown(model, frames):
    """Returns the vertices and the bones' heads at each frame, as Blender plays them."""
    poses = []
    for frame in frames:
        bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
        graph = bpy.context.evaluated_depsgraph_get()
        lists = [(item.evaluated_get(graph), "co") for item in model.meshes]
        parts = []
        for item, name in [*lists, (model.rig.evaluated_get(graph), "head")]:
            rows = item.data.vertices if name == "co" else item.pose.bones
            points, matrix = np.empty((len(rows), 3), np.float32), np.array(item.matrix_world)
            rows.foreach_get(name, points.ravel())
            parts.append(points @ matrix[:3, :3].T + matrix[:3, 3])
        poses.append(np.concatenate(parts))
    return np.array(poses)


def _decimate(rig, margin):
    window = bpy.context.window_manager.windows[0]
    area = window.screen.areas[0]
    area.type = "GRAPH_EDITOR"
    filters = area.spaces.active.dopesheet
    filters.show_only_selected, filters.show_hidden = False, True
    with bpy.context.temp_override(window=window, area=area, region=area.regions[-1]):
        bpy.ops.graph.reveal()
        bpy.ops.graph.select_all(action="SELECT")
        bpy.ops.graph.decimate(mode="ERROR", remove_error_margin=margin)


def _bone_keys(action, rig):
    ends = (".location", ".rotation_quaternion", ".scale")
    curves = compat.fcurves(action, rig)
    return sum(len(curve.keyframe_points) for curve in curves if curve.data_path.endswith(ends))


def decimated(path, names):
    """Yields a clip's name, its keys, the margin, the keys left, and the worst error in metres."""
    scenes.clear()
    scenes.load(path)
    model = models.require_active(bpy.context)
    for name in names:
        action = bpy.data.actions[name]
        frames = np.arange(action.frame_range[0], action.frame_range[1] + 0.01, 0.5)
        playback.show_clip(model.rig, action)
        before, keys = _shown(model, frames), _bone_keys(action, model.rig)
        for margin in MARGINS:
            copy = action.copy()
            playback.show_clip(model.rig, copy)
            _decimate(model.rig, margin)
            error = np.linalg.norm(_shown(model, frames) - before, axis=2).max()
            yield name, keys, margin, _bone_keys(copy, model.rig), float(error)
            playback.show_clip(model.rig, action)
            bpy.data.actions.remove(copy)


def chosen_clips(path):
    """Returns the name of the clip with most keys, and of others evenly down the ranks."""
    model = _core.to_parts(oldbones.load(path)._contents.handle).models[0]
    own = [clip for clip in model.clips if not (clip.inherited or clip.rate) and clip.seconds > 0]
    own.sort(key=lambda clip: -sum(len(track.times) for track in clip.tracks))
    return [clip.name for clip in own[:: -(-len(own) // CLIPS_A_FILE) or 1]]

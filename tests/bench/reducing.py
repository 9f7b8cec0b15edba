"""Compares `Clip.reduce` with Blender's Decimate at equal error. docs/time.md has the method."""

import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import bpy
import numpy as np
import scenes
from bl_ext.user_default.oldbones.blender import compat
from bl_ext.user_default.oldbones.scene import models, playback

import oldbones
from oldbones import _core
from oldbones._parts import Channel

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


def _chosen_clips(path):
    """Returns the name of the clip with most keys, and of others evenly down the ranks."""
    clips = _parts_of(oldbones.load(path)).clips
    own = [clip for clip in clips if not (clip.inherited or clip.rate) and clip.seconds > 0]
    own.sort(key=lambda clip: -sum(len(track.times) for track in clip.tracks))
    return [clip.name for clip in own[:: -(-len(own) // CLIPS_A_FILE) or 1]]


def _parts_of(document):
    return _core.to_parts(document._contents.handle).models[0]


def _decimated(model, names):
    """Yields each clip's name, a decimated copy for each margin, and its error in metres."""
    for number, name in enumerate(names):
        action = bpy.data.actions[name]
        frames = np.arange(action.frame_range[0], action.frame_range[1] + 0.01, 0.5)
        playback.show_clip(model.rig, action)
        before = _shown(model, frames)
        for place, margin in enumerate(MARGINS):
            copy = action.copy()
            copy.name, copy.use_fake_user = f"decimated{number}_{place}", True
            playback.show_clip(model.rig, copy)
            _decimate(model.rig, margin)
            yield name, copy, np.linalg.norm(_shown(model, frames) - before, axis=2).max()


def _reduced(path, name, metres, saved):
    """Returns the counts of a clip's keys, the share of the tolerance used, and the seconds."""
    document = oldbones.load(path)
    model, tolerance = document.models[0], metres / document.metres_per_unit
    clip = model.clips[name]
    times = np.linspace(0, clip.seconds, 101)
    before = np.array([model.pose(clip, each).vertices for each in times])
    start = time.process_time()
    clip.reduce(tolerance)
    taken = time.process_time() - start
    after = np.array([model.pose(clip, each).vertices for each in times])
    tracks = next(each for each in _parts_of(document).clips if each.name == name).tracks
    document.save(saved)
    counts = {
        "curves": sum(len(t.times) * t.width for t in tracks if t.channel <= Channel.SCALE),
        "file": oldbones.load(saved).models[0].clips[name].key_count,
    }
    return counts, np.linalg.norm(after - before, axis=2).max(initial=0) / tolerance, taken


def _row(path, title):
    names = _chosen_clips(path)
    if not names:
        return None
    scenes.clear()
    scenes.load(path)
    model = models.require_active(bpy.context)
    ours, theirs, shares, seconds = Counter(), Counter(), [], []
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        cases = [case for case in _decimated(model, names) if case[2] > 1e-6]
        scenes.export(oldbones.load(path).format, Path(first) / path.name)
        exported = oldbones.load(Path(first) / path.name).models[0].clips
        for name, copy, error in cases:
            counts, share, taken = _reduced(path, name, float(error), Path(second) / path.name)
            ours.update(counts)
            theirs.update(curves=_bone_keys(copy, model.rig), file=exported[copy.name].key_count)
            shares.append(share)
            seconds.append(taken)
    return cases and {
        "Work": title,
        "Clips": len(names),
        "File: ours": ours["file"],
        "File: Decimate": theirs["file"],
        "F-curves: ours": ours["curves"],
        "F-curves: Decimate": theirs["curves"],
        "Tolerance used": f"{max(shares):.0%}",
        "Slowest, ms": 1000 * max(seconds),
    }


def rows(files):
    for name, path in files.items():
        yield f"`{name}`", partial(_row, path)

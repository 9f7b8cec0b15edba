"""Drops two of three keys from 30 fps clips, and measures how well straight blends and curves bring
them back. docs/time.md has the method."""

from functools import partial

import bpy
import numpy as np
import scenes

import oldbones
from oldbones import _core, _parts

FPS, STRIDE = 30, 3
CLIPS_A_FILE = 40
#: A BVH file has no unit, so its skeleton is taken to be this many metres tall.
HEIGHT = 1.7


def _captured(path):
    """Returns a BVH file's skeleton and motion at 30 fps, as a handle and its metres a unit."""
    scenes.clear()
    bpy.ops.import_anim.bvh(filepath=str(path), update_scene_fps=True)
    scene, rig = bpy.context.scene, bpy.context.object
    bones = sorted(rig.pose.bones, key=lambda bone: len(bone.parent_recursive))
    step = round(scene.render.fps / scene.render.fps_base / FPS)
    rows = []
    # The first frame is often a T-pose.
    for frame in range(2, int(rig.animation_data.action.frame_range[1]), step):
        scene.frame_set(frame)
        local = [b.parent.matrix.inverted() @ b.matrix if b.parent else b.matrix for b in bones]
        rows.append([[*m.translation, *np.roll(m.to_quaternion(), -1)] for m in local])
    keys, times = np.array(rows), np.arange(len(rows)) / FPS
    channels = [
        (_parts.Channel.TRANSLATION, _parts.Interpolation.LINEAR, keys[..., :3]),
        (_parts.Channel.ROTATION, _parts.Interpolation.SLERP, keys[..., 3:]),
    ]
    tracks = [
        _parts.Track(
            channel=channel,
            target=index,
            interpolation=interpolation,
            width=values.shape[2],
            times=times,
            values=values[:, index].copy(),
        )
        for channel, interpolation, values in channels
        for index in range(len(bones))
    ]
    nodes = [
        _parts.Node(name=b.name, parent=bones.index(b.parent) if b.parent else -1) for b in bones
    ]
    clip = _parts.Clip(name=path.stem, seconds=times[-1], tracks=tracks)
    model = _parts.Model(name=path.stem, nodes=nodes, clips=[clip])
    tall = np.ptp([bone.tail.z for bone in bones])
    return _core.to_handle(_parts.Document(format="", models=[model])), HEIGHT / tall


def _points(handle, clip, times):
    poses = [_core.pose(handle, 0, clip, time) for time in times]
    rows = [
        p.positions if p.positions.size else p.matrices.reshape(-1, 16)[:, 12:15] for p in poses
    ]
    return np.array(rows).reshape(len(times), -1, 3)


def _is_dense(clip):
    """Tells whether at least half of the clip's moving tracks have a key on every frame."""
    counts = [len(track.times) for track in clip.tracks if len(track.times) > 2]
    frames = clip.seconds * FPS
    return not clip.inherited and frames >= 9 and counts and np.median(counts) >= frames - 1


def _misses(handle, clip, seconds):
    """Returns each way's mean and worst error in the dropped poses, and how far it sinks."""
    times = np.arange(int(seconds * FPS + 0.01) // STRIDE * STRIDE + 1) / FPS
    truth, dropped = _points(handle, clip, times), np.arange(len(times)) % STRIDE > 0
    handle = _core.trim(handle, 0, clip, 0, times[-1])[0]
    sparse = _core.resample_to_rate(handle, 0, clip, FPS / STRIDE, False)[0]
    found = {}
    for way, smooth in {"straight": False, "smooth": True}.items():
        dense = _core.resample_to_rate(sparse, 0, clip, FPS, smooth)[0]
        found["Joints", way] = _points(dense, clip, times)
        found["Vertices", way] = oldbones.resample(
            times[~dropped], truth[~dropped], times, smooth=smooth
        )
    floor = truth[~dropped, :, 2].min()
    gaps = {key: np.linalg.norm(each - truth, axis=2)[dropped] for key, each in found.items()}
    return {
        key: (gaps[key].mean(), gaps[key].max(), max(0, floor - found[key][..., 2].min()))
        for key in found
    }


def _row(path, title):
    if path.suffix.lower() == ".bvh":
        handle, metres = _captured(path)
    else:
        document = oldbones.load(path)
        handle, metres = document._contents.handle, document.metres_per_unit
    clips = _core.to_parts(handle).models[0].clips
    dense = [(index, clip.seconds) for index, clip in enumerate(clips) if _is_dense(clip)]
    misses = [_misses(handle, *each) for each in dense[:: len(dense) // CLIPS_A_FILE + 1]]
    if not misses:
        return None

    def pair(kind, figure, combine):
        values = [[each[kind, way][figure] for each in misses] for way in ("straight", "smooth")]
        return " / ".join(f"{combine(own) * metres * 1000:.1f}" for own in values)

    return {
        "Work": title,
        "Clips": len(misses),
        "Joints: mean": pair("Joints", 0, np.mean),
        "Joints: worst": pair("Joints", 1, np.mean),
        "Joints: sinks": pair("Joints", 2, max),
        "Vertices: mean": pair("Vertices", 0, np.mean),
        "Vertices: sinks": pair("Vertices", 2, max),
    }


def rows(models, art):
    for name, path in (models | art).items():
        if path.suffix.lower() == ".bvh" or name in models:
            yield f"`{name}`", partial(_row, path)

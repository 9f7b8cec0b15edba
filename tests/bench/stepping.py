"""Plays the frames that a Quake export writes: as its floor, and on the timeline for the peers."""

from typing import NamedTuple

import bpy
import numpy as np
from bl_ext.user_default.oldbones.blender import compat
from bl_ext.user_default.oldbones.exporter import clip_sources
from bl_ext.user_default.oldbones.scene import actions

_QUAKE_FPS = 10


class Take(NamedTuple):
    #: This gives the Action that each data-block plays. It is empty for the timeline as it is.
    playing: dict
    frames: list[float]


def takes(counts):
    """Returns a take for each of the scene's clips, of which the file has so many frames."""
    scene = bpy.context.scene
    owners = actions.owners_of(item for item in scene.objects if item.visible_get())
    spans = clip_sources.find(scene, owners, "ACTIONS") or [clip_sources.whole_timeline(scene)]
    found = []
    for span, count in zip(spans, counts, strict=True):
        # A cycle does not show its first pose again.
        is_closed = count > int(span.seconds * _QUAKE_FPS + 0.5)
        frames = np.linspace(span.start, span.end, count, endpoint=is_closed).tolist()
        playing = (span.playing or {}).items()
        found.append(Take({o: action for o, action in playing if o.animation_data}, frames))
    return found


def step(takes, meshes):
    """Is the floor. Returns the meshes' vertices and matrices at each frame."""
    scene, read = bpy.context.scene, []
    for playing, frames in takes:
        for owner, action in playing.items():
            owner.animation_data.use_nla = False
            if action:
                compat.assign_action(owner.animation_data, action)
            else:
                owner.animation_data.action = None
        for frame in frames:
            scene.frame_set(int(frame // 1), subframe=frame % 1)
            graph = bpy.context.evaluated_depsgraph_get()
            for item in meshes:
                shown = item.evaluated_get(graph)
                positions = shown.data.attributes["position"].data
                points = np.empty(3 * len(positions), np.float32)
                positions.foreach_get("vector", points)
                read.append((points, shown.matrix_world.copy()))
    return read


def _empty_track(owner):
    data = owner.animation_data
    data.action, data.use_nla = None, True
    for track in data.nla_tracks[:]:
        data.nla_tracks.remove(track)
    return data.nla_tracks.new()


def lay_end_to_end(takes):
    """Makes each frame of the takes a whole frame of the timeline, from frame 1."""
    scene, start = bpy.context.scene, 1
    tracks = {owner: _empty_track(owner) for owner in takes[0].playing}
    for playing, frames in takes:
        for owner, action in ((owner, action) for owner, action in playing.items() if action):
            strip = tracks[owner].strips.new(action.name, start, action)
            # A strip can't be empty, so a single pose gets half a frame.
            last = frames[-1] if frames[1:] else frames[0] + 0.5
            strip.action_frame_start, strip.action_frame_end = frames[0], last
            strip.scale = max(len(frames) - 1, 0.5) / (last - frames[0])
        start += len(frames)
    scene.frame_start, scene.frame_end = 1, start - 1

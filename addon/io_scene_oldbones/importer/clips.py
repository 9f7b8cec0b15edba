"""Builds an Action for each clip."""

from collections.abc import Callable, Sequence

import bpy
from bpy.types import ID, Action, Object

from oldbones import _base_clips, _core, _curves, _parts, seconds_to_frames
from oldbones._parts import Channel

from ..blender import compat, data_paths
from ..scene import channels, clip_links, fcurve_io, playback, settings, stored
from ..scene.models import SceneModel
from ..scene.names import displayable
from ..scene.skeleton import Skeleton
from .context import ImportContext

#: It gives a curve set's data path, the index of its first curve, and its group's name.
Address = Callable[[_parts.CurveSet], tuple[str, int, str]]


def address_in(skeleton: Skeleton, objects: Sequence[Object]) -> Address:
    shapes = [channels.weight_paths(item) for item in objects]
    names = [bone.name if bone else "" for bone in skeleton.bones]
    paths = list(map(data_paths.bone_path, names))

    def address(curve_set: _parts.CurveSet) -> tuple[str, int, str]:
        channel, target = curve_set.channel, curve_set.target
        if channel in channels.POSE_NAMES:
            return f"{paths[target]}.{channels.POSE_NAMES[channel]}", 0, names[target]
        if channel == Channel.WEIGHT:
            return shapes[target][curve_set.frame], 0, ""
        return data_paths.property_path(names[target], curve_set.property), 0, names[target]

    return address


def _add_keyed_properties(rig: Object, importing: ImportContext) -> None:
    tracks = (track for clip in importing.model.clips for track in clip.tracks)
    for node, name, width in {
        (t.target, t.property, t.width) for t in tracks if t.channel == Channel.PROPERTY
    }:
        bone = rig.pose.bones[importing.skeleton.bones[node].name]
        settings.set_posed(bone, name, settings.rest_value(bone.bone, name) or (0.0,) * width)


def write_curves(action: Action, owner: ID, batch: _parts.CurveBatch, address: Address) -> None:
    new = compat.curve_maker(compat.curve_holder(action, owner))
    fcurves = []
    for curve_set in batch.sets:
        path, first, group = address(curve_set)
        fcurves += [new(path, index, group) for index in range(first, first + curve_set.width)]
    fcurve_io.write(fcurves, batch.curves)


def write_timing(
    action: Action, clip: _parts.Clip, fps: float, start: float = 0
) -> stored.ClipRecord:
    """Sets the range, the flags and the markers. Returns what the Action's record needs of them."""
    plain = [event for event in clip.events if not event.attributes]
    frames = seconds_to_frames(
        [max(clip.seconds, 0), *(event.time for event in plain)], fps
    ).tolist()
    action.use_frame_range = True
    action.frame_start, action.frame_end = start, start + frames[0]
    action.oldbones.fps, action.oldbones.rate, action.oldbones.loop = fps, clip.rate, clip.loop
    action.oldbones.inherited = displayable(clip.inherited)
    events = []
    for event, frame in zip(plain, frames[1:], strict=True):
        marker = action.pose_markers.new(displayable(event.name))
        marker.frame = round(start + frame)
        events.append([marker.name, marker.frame, event.name, event.time])
    return {
        "seconds": clip.seconds,
        "range": [action.frame_start, action.frame_end],
        "last_key": action.curve_frame_range[1],
        "events": events,
    }


def build_all(importing: ImportContext, model: SceneModel) -> None:
    owner = model.animated
    if not (owner and importing.model.clips):
        return
    if model.rig:
        _add_keyed_properties(model.rig, importing)
    data = owner.animation_data_create()
    spaces = importing.skeleton.bone_spaces(importing.fps)
    address = address_in(importing.skeleton, importing.meshes)
    actions: list[bpy.types.Action] = []
    for index, clip in enumerate(importing.model.clips):
        batch = _core.curves_of_clip(
            importing.handle, importing.index, index, spaces, importing.options.snap_keys
        )
        name = displayable(clip.name) or "clip"
        action = compat.new_action(name, owner)
        write_curves(action, owner, batch, address)
        identities = [_base_clips.identity(each, each.target, each.frame) for each in batch.sets]
        fingerprints = _curves.fingerprints(batch.curves, [each.width for each in batch.sets])
        tracks = dict(zip(identities, fingerprints, strict=True))
        record = write_timing(action, clip, importing.fps) | {"tracks": tracks}
        if any("goal" in event.attributes for event in clip.events):
            record["has_blending"] = True
        importing.remember(action, clip, record)
        settings.write(action, clip.attributes)
        compat.add_muted_track(data, action, name)
        actions.append(action)
    numbering = clip_links.Numbering({action: index for index, action in enumerate(actions)})
    for action, clip in zip(actions, importing.model.clips, strict=True):
        clip_links.write(action, clip, numbering)
    # All of a new model is at rest, so nothing needs resetting.
    compat.assign_action(data, actions[0])
    playback.see_action(owner)

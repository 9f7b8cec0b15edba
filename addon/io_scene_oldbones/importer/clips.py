"""Builds an Action for each clip."""

from collections import Counter
from collections.abc import Callable, Sequence

from bpy.types import ID, Action, FCurve, Object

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
#: It has the address and the width of each of a clip's curve sets.
_Layout = tuple[tuple[tuple[str, int, str], int], ...]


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


def _layout_of(batch: _parts.CurveBatch, address: Address) -> _Layout:
    return tuple((address(each), each.width) for each in batch.sets)


def _add_curves(action: Action, owner: ID, layout: _Layout) -> list[FCurve]:
    new = compat.curve_maker(compat.curve_holder(action, owner))
    return [
        new(path, index, group)
        for (path, first, group), width in layout
        for index in range(first, first + width)
    ]


def write_curves(action: Action, owner: ID, batch: _parts.CurveBatch, address: Address) -> None:
    fcurve_io.write(_add_curves(action, owner, _layout_of(batch, address)), batch.curves)


def _new_actions(
    names: list[str], owner: ID, layouts: list[_Layout]
) -> list[tuple[Action, list[FCurve]]]:
    """Returns Actions with their F-curves, which have no keys yet.

    Blender compares each new F-curve with all before it, so alike Actions are copied.
    """
    made, counts = [], Counter(layouts)
    firsts: dict[_Layout, tuple[Action, list[int]]] = {}
    for name, layout in zip(names, layouts, strict=True):
        if first := firsts.get(layout):
            action, order = first[0].copy(), first[1]
            action.name = name
            listed = compat.fcurves(action, owner)
            made.append((action, [listed[place] for place in order]))
        else:
            action = compat.new_action(name, owner)
            fcurves = _add_curves(action, owner, layout)
            made.append((action, fcurves))
            if counts[layout] > 1:
                # Blender may list them in another order, by their groups.
                places = {each: place for place, each in enumerate(compat.fcurves(action, owner))}
                firsts[layout] = action, [places[each] for each in fcurves]
    return made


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
    clips, snaps = importing.model.clips, importing.options.snap_keys
    batches = [
        _core.curves_of_clip(importing.handle, importing.index, index, spaces, snaps)
        for index in range(len(clips))
    ]
    names = [displayable(clip.name) or "clip" for clip in clips]
    made = _new_actions(names, owner, [_layout_of(batch, address) for batch in batches])
    actions = [action for action, _ in made]
    for clip, batch, name, (action, fcurves) in zip(clips, batches, names, made, strict=True):
        fcurve_io.write(fcurves, batch.curves)
        identities = [_base_clips.identity(each, each.target, each.frame) for each in batch.sets]
        fingerprints = _curves.fingerprints(batch.curves, [each.width for each in batch.sets])
        tracks = dict(zip(identities, fingerprints, strict=True))
        record = write_timing(action, clip, importing.fps) | {"tracks": tracks}
        if any("goal" in event.attributes for event in clip.events):
            record["has_blending"] = True
        importing.remember(action, clip, record)
        settings.write(action, clip.attributes)
        compat.add_muted_track(data, action, name)
    numbering = clip_links.Numbering({action: index for index, action in enumerate(actions)})
    for action, clip in zip(actions, clips, strict=True):
        clip_links.write(action, clip, numbering)
    # All of a new model is at rest, so nothing needs resetting.
    compat.assign_action(data, actions[0])
    playback.see_action(owner)

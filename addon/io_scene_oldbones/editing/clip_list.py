"""Adds, moves and deletes a model's clips. Their order is that of the NLA tracks."""

from collections.abc import Sequence

import bpy
from bpy.types import ID, Action, Context, NlaTrack

from oldbones import Error, _core

from ..blender import compat, data_paths
from ..scene import clip_links, playback, poses, shape_keys, stored
from ..scene.actions import clip_name
from ..scene.clips import frame_step, scene_fps
from ..scene.models import SceneModel
from ..scene.names import displayable

_STRIP_SETTINGS = (
    "action_frame_start",
    "action_frame_end",
    "scale",
    "repeat",
    "frame_start_ui",
    "blend_type",
    "extrapolation",
    "use_reverse",
    "mute",
)


def owner_of(model: SceneModel) -> ID:
    if not model.animated:
        raise Error(f'"{model.name}" has no armature and no shape keys to animate')
    return model.animated


def _tracks_with(owner: ID, action: Action) -> list[NlaTrack]:
    tracks = owner.animation_data.nla_tracks
    return [track for track in tracks if any(strip.action == action for strip in track.strips)]


def _append(context: Context, model: SceneModel, action: Action) -> None:
    owner = owner_of(model)
    data = owner.animation_data_create()
    playback.keep_active(data)
    compat.add_muted_track(data, action, action.name)
    playback.show_clip(owner, action)
    give_own_frames(context, model, action)
    playback.fit_frame_range(context, action)


def give_own_frames(
    context: Context, model: SceneModel, action: Action, names: Sequence[str] = ()
) -> None:
    """Gives each of a clip's frames a shape key of its own, if its file stores vertex frames."""
    if model.has_only_vertex_frames and model.shaped:
        from . import retiming

        retiming.edit(context, model, action, _core.conform_frames, names)
        playback.show_clip(model.animated, action)


def is_stepped(model: SceneModel) -> bool:
    """Tells whether no key of the model blends into the next, as with sprites."""
    from ..blender import fcurves

    found_curves = (c for action in model.actions for c in compat.fcurves(action, model.animated))
    return fcurves.are_stepped(found_curves)


def add(
    context: Context,
    model: SceneModel,
    name: str,
    frames: int,
    rate: float = 0,
    *,
    to_animate: bool = False,
) -> Action:
    """Adds a clip that holds the pose that is showing, for so many of the file's frames.

    One `to_animate` also keys the bones at rest, which a later key would move from the start on.
    """
    owner = owner_of(model)
    pose = poses.showing(owner)
    rate = rate or (model.action.oldbones.rate if model.action else 0)
    fps = scene_fps(context.scene)
    action = compat.new_action(name, owner)
    action.oldbones.fps, action.oldbones.rate = fps, rate
    action.use_frame_range, action.frame_end = True, frames * frame_step(action, fps)
    holder = compat.curve_holder(action, owner)
    stepped = is_stepped(model)
    keys_rest = to_animate and not stepped and owner.id_type == "OBJECT"
    for (path, index), value in pose.items():
        is_held = keys_rest and path.rpartition(".")[2].startswith(("location", "rotation_"))
        if is_held or value != playback.rest_of(owner, path, index):
            key = holder.fcurves.new(path, index=index).keyframe_points.insert(0, value)
            key.interpolation = "CONSTANT" if stepped else key.interpolation
    stored.remember(action, {"name": name, "shown": action.name})
    _append(context, model, action)
    return action


def show_first(context: Context, model: SceneModel) -> None:
    for action in model.actions[:1]:
        playback.choose_clip(context, model.animated, action)


def duplicate(context: Context, model: SceneModel, original: Action, name: str) -> Action:
    action = original.copy()
    name = name or f"{clip_name(original)}_copy"
    action.name, action.oldbones.inherited = displayable(name), ""
    action.oldbones.export = True
    record = stored.clip_record(original) | {"name": name, "shown": action.name, "tracks": {}}
    record.pop("model", None)
    record.pop("origin", None)
    stored.remember(action, record)
    clip_links.relink(action, original)
    for other, each in model.counterparts(original).items():
        # A slot of the same Action came along with the copy.
        copy = action if each == original else each.copy()
        playback.keep_active(other.animation_data)
        compat.add_muted_track(other.animation_data, copy, action.name)
    _append(context, model, action)
    return action


def _put_after(owner: ID, track: NlaTrack, previous: NlaTrack) -> None:
    """Moves a track to follow another. Blender's API can't do that, so it is made again."""
    if len(track.strips) != 1 or track.strips[0].fcurves or track.strips[0].modifiers:
        raise Error(f'the track "{track.name}" is more than one plain strip; use the NLA editor')
    data, old = owner.animation_data, track.strips[0]
    made = compat.add_muted_track(data, old.action, old.name, previous)
    for setting in _STRIP_SETTINGS:
        setattr(made.strips[0], setting, getattr(old, setting))
    name, strip_name, made.mute = track.name, old.name, track.mute
    data.nla_tracks.remove(track)
    made.name, made.strips[0].name = name, strip_name


def move(model: SceneModel, action: Action, position: int) -> None:
    owner, actions = owner_of(model), model.actions
    if not 0 <= position < len(actions):
        raise Error(f"a clip's position must be from 0 to {len(actions) - 1}, not {position}")
    if actions[position] == action:
        return
    playback.keep_active(owner.animation_data)
    other = _tracks_with(owner, actions[position])[0]
    _put_after(owner, _tracks_with(owner, action)[0], other)
    if position < actions.index(action):
        _put_after(owner, other, _tracks_with(owner, action)[0])


def order_frames(context: Context, model: SceneModel) -> None:
    """Sorts the shape keys by their clips, since a file of vertex frames takes that order."""
    if not (model.shaped and model.has_only_vertex_frames):
        return
    numbers: dict[str, int] = {}
    for number, action in reversed(list(enumerate(model.actions))):
        numbers |= dict.fromkeys(shape_keys.used_by(model.animated, action), number)
    ranks, rank = {}, 0
    for block in model.shaped.data.shape_keys.key_blocks[1:]:
        rank = ranks[block] = numbers.get(data_paths.shape_path(block.name), rank)
    shape_keys.reorder(context, model.shaped, sorted(ranks, key=ranks.__getitem__))


def _take_off(owner: ID, action: Action) -> None:
    data = owner.animation_data
    if data.action == action:
        data.action = None
    for track in _tracks_with(owner, action):
        for strip in [strip for strip in track.strips if strip.action == action]:
            track.strips.remove(strip)
        if not track.strips:
            data.nla_tracks.remove(track)


def delete(context: Context, model: SceneModel, action: Action) -> None:
    owner, actions = owner_of(model), model.actions
    if len(actions) == 1 and model.shaped and model.has_only_vertex_frames:
        raise Error("a model of vertex frames needs one clip")
    position, paths = actions.index(action), shape_keys.used_by(owner, action)
    playing = {owner: action} | model.counterparts(action)
    actions.remove(action)
    if actions:
        neighbour = actions[min(position, len(actions) - 1)]
        playback.choose_clip(context, owner, neighbour)
    for other, each in playing.items():
        _take_off(other, each)
    for each in set(playing.values()):
        # A linked duplicate of the rig may play it too.
        if not bpy.data.user_map(subset=[each], value_types={"OBJECT", "KEY"})[each]:
            bpy.data.actions.remove(each)
    shape_keys.drop_unused(model, paths)

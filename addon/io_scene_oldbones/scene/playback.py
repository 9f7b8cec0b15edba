"""Shows one clip of a model."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import (
    ID,
    Action,
    AnimData,
    Collection,
    Context,
    Depsgraph,
    FCurve,
    PropertyGroup,
    Scene,
)

from ..blender import compat, data_paths, undo
from . import actions, models, scope, settings, stored
from .clips import clip_range
from .models import SceneModel

# This has the Action that each animated block had when last seen, both by session id.
_last_seen: dict[int, int] = {}
_paused: list[bool] = []
# A clip of up to so many frames only holds a pose, and one with particles is played for so many.
_POSE_FRAMES, _HELD_FRAMES = 2, 120
POSE_AT_REST = {
    "location": (0, 0, 0),
    "rotation_quaternion": (1, 0, 0, 0),
    "rotation_euler": (0, 0, 0),
    "rotation_axis_angle": (0, 0, 1, 0),
}
POSE_WIDTHS = {name: len(rest) for name, rest in POSE_AT_REST.items()} | {"scale": 3}


def _setting_at_rest(owner: ID, path: str) -> tuple[float, ...] | None:
    """Returns the rest value of a keyed setting of a bone or object, or None for any other path."""
    above, _, name = path[:-2].rpartition('["')
    if not (path.endswith('"]') and owner.id_type == "OBJECT"):
        return None
    if above.startswith("pose.bones["):
        return settings.rest_value(owner.path_resolve(above).bone, name)
    return settings.rest_value(owner, name) if not above and settings.are_set(owner) else None


def rest_of(owner: ID, path: str, index: int) -> float:
    """Returns a channel's value in a clip that does not key it."""
    bone_path, _, name = path.rpartition("].")
    if owner.id_type == "KEY":
        return 0.0
    if name in POSE_AT_REST and bone_path:
        return float(POSE_AT_REST[name][index])
    if name == "scale" and bone_path:
        return float(owner.path_resolve(f"{bone_path}]").bone.oldbones.posed_scale[index])
    value: Any = _setting_at_rest(owner, path) or owner.path_resolve(path)
    return float(value[index] if hasattr(value, "__len__") else value)


def is_pose_channel(path: str) -> bool:
    """Tells whether the data path leads to a bone's location, rotation or scale."""
    name = path.rpartition("].")[2]
    return path.startswith("pose.bones[") and name in POSE_WIDTHS and ".constraints[" not in path


def value_without(owner: ID, fcurve: FCurve, key: int = 0) -> float:
    """Returns a channel's value while that curve is off: its rest, or else that key's."""
    path, name = fcurve.data_path, fcurve.data_path.rpartition("].")[2]
    is_setting = path.startswith('["') and _setting_at_rest(owner, path)
    if is_pose_channel(path) or is_setting or (owner.id_type == "KEY" and name == "value"):
        return rest_of(owner, path, fcurve.array_index)
    keys = fcurve.keyframe_points
    if path == "scale" and keys and not keys[key].co.y:
        # An object that grows out of nothing has no shape at its first key.
        return float(max((each.co.y for each in keys), key=abs))
    return float(keys[key].co.y if keys else fcurve.evaluate(0))


def _leave_action(owner: ID) -> None:
    """Takes back what the active Action does to the object itself, which Blender would leave."""
    action = actions.active(owner)
    for fcurve in compat.fcurves(action, owner) if action and owner.id_type == "OBJECT" else ():
        path, index = fcurve.data_path, fcurve.array_index
        if not path.startswith("pose.bones[") and data_paths.resolves(owner, path):
            values = data_paths.values_at(owner, path)
            if index < len(values) and isinstance(values[index], int | float):
                values[index] = type(values[index])(value_without(owner, fcurve))
                data_paths.set_values(owner, path, values)


def _never_keyed(owner: ID) -> Callable[[str], bool]:
    """Returns a test for the channels of an artist's own that no clip keys, whose pose is meant."""
    own = actions.assigned(owner)
    bones = owner.data.bones if getattr(owner, "pose", None) else ()
    if any(bone.oldbones.record for bone in bones) or any(map(_is_imported, own)):
        return lambda _: False
    paths = {curve.data_path for action in own for curve in compat.fcurves(action, owner)}
    return lambda path: path not in paths


def _is_imported(action: Action) -> bool:
    return "origin" in stored.peek(action)


def reset_unkeyed(owner: ID, action: Action | None) -> None:
    """Puts to rest the channels that the Action doesn't key, which Blender leaves as they were."""
    if not (owner.id_type == "KEY" or getattr(owner, "pose", None)):
        return
    curves, stays = compat.fcurves(action, owner) if action else [], _never_keyed(owner)
    keyed = {(curve.data_path, curve.array_index) for curve in curves}
    if owner.id_type == "KEY":
        for block in owner.key_blocks:
            path = block.path_from_id("value") if block.value else ""
            if path and (path, 0) not in keyed and not stays(path):
                block.value = 0
        return
    for bone in owner.pose.bones:
        path = bone.path_from_id()
        for name, rest in (*POSE_AT_REST.items(), ("scale", bone.bone.oldbones.posed_scale)):
            values = getattr(bone, name)
            for index, value in enumerate(rest):
                if values[index] != value and (f"{path}.{name}", index) not in keyed:
                    values[index] = values[index] if stays(f"{path}.{name}") else value
        for name in bone.keys():  # noqa: SIM118 (a pose bone can't be iterated)
            rest = settings.rest_value(bone.bone, name)
            if rest and (data_paths.property_path(bone.name, name), 0) not in keyed:
                settings.set_posed(bone, name, rest)
    owner.update_tag()


def see_action(owner: ID) -> bool:
    """Notes the block's Action, and tells whether that is another than when last seen."""
    action = owner.animation_data.action
    now = action.session_uid if action else 0
    before = _last_seen.get(owner.session_uid, now)
    _last_seen[owner.session_uid] = now
    return bool(before != now)


def _follow_action(owner: ID, always: bool = False) -> None:
    if see_action(owner) or always:
        reset_unkeyed(owner, owner.animation_data.action)


@contextmanager
def paused() -> Iterator[None]:
    """Lets an export change Actions for a while without any pose being reset."""
    _paused.append(True)
    try:
        yield
    finally:
        _paused.pop()


def is_paused() -> bool:
    return bool(_paused)


@bpy.app.handlers.persistent
def reset_changed_models(*_: Any) -> None:
    """Notices Actions that were changed in Blender's own editors, or by a script."""
    for collection in () if _paused else bpy.data.collections:
        if models.is_model(collection) and not collection.library:
            for owner in (model.animated for model in models.in_collection(collection)):
                if owner and owner.animation_data:
                    _follow_action(owner)


@bpy.app.handlers.persistent
def forget_actions(*_: Any) -> None:
    """Undo brings a pose back with its Action, and that pose must not be reset."""
    _last_seen.clear()


@bpy.app.handlers.persistent
def unmark_edited_clips(_: Scene, graph: Depsgraph) -> None:
    """Makes an inherited clip the model's own once its keys change. Export checks for itself."""
    updated = (update.id.original for update in graph.updates)
    for action in (
        block for block in updated if isinstance(block, Action) and block.oldbones.inherited
    ):
        from . import fcurve_io

        rig = graph.view_layer.objects.active
        if rig and rig.animation_data and rig.animation_data.action == action:
            imported = set(stored.clip_record(action).get("tracks", {}).values())
            if not fcurve_io.fingerprints_by_path(compat.fcurves(action, rig)) <= imported:
                action.oldbones.inherited = ""


def keep_active(data: AnimData) -> None:
    """Gives the active Action a track if it has none, or it would be lost when another plays."""
    if data.use_tweak_mode:
        data.use_tweak_mode = False
    action = data.action
    if action and action.oldbones.preview:
        bpy.data.actions.remove(action)
    elif action and not any(s.action == action for t in data.nla_tracks for s in t.strips):
        compat.add_muted_track(data, action, action.name)


def bind(owner: ID, action: Action, clip_name: str) -> None:
    """Makes the Action the block's part of that clip, by an NLA track of the clip's name."""
    tracks = [track for track, strip in actions.strips_of(owner) if strip.action == action]
    if tracks:
        tracks[0].name = clip_name
    else:
        compat.add_muted_track(owner.animation_data_create(), action, clip_name)


def _show_alone(owner: ID, action: Action | None) -> None:
    keep_active(owner.animation_data)
    _leave_action(owner)
    if action:
        compat.assign_action(owner.animation_data, action)
    else:
        owner.animation_data.action = None
    _follow_action(owner, always=True)


def _lead_partner(collection: Collection) -> None:
    model, partner = SceneModel.of(collection), SceneModel.of(collection.oldbones.partner)
    if model.action:
        for action in partner.actions[model.actions.index(model.action) :][:1]:
            _show_alone(partner.animated, action)


def _lead_counterparts(owner: ID, action: Action) -> None:
    """Has the other objects and shape keys of the model play their part of the clip."""
    model = models.find_active(bpy.context)
    if not (model and model.record and model.animated == owner):
        return
    if not model.is_imported or any(actions.assigned(o) for o in model.objects if o != owner):
        playing = model.counterparts(action)
        bound = {other for each in model.actions for other in model.counterparts(each)}
        for other in bound | playing.keys():
            _show_alone(other, playing.get(other))


def show_clip(owner: ID, action: Action) -> None:
    _show_alone(owner, action)
    _lead_counterparts(owner, action)
    for collection in getattr(owner, "users_collection", ()):
        if collection.oldbones.partner:
            _lead_partner(collection)


def take_partner(group: PropertyGroup, _: Context) -> None:
    rig, name = SceneModel.of(group.id_data).rig, f"{stored.DISPLAY_PREFIX}partner"
    for item in bpy.data.objects:
        if (old := item.constraints.get(name)) and old.target == rig:
            item.constraints.remove(old)
    other = group.partner and SceneModel.of(group.partner).rig
    if rig and other:
        # Two that name each other must not follow each other.
        if not rig.constraints.get(name):
            constraint = other.constraints.new("COPY_TRANSFORMS")
            constraint.name, constraint.target = name, rig
        _lead_partner(group.id_data)


def is_pose(action: Action) -> bool:
    start, end = clip_range(action)
    return end - start <= _POSE_FRAMES


def fit_frame_range(context: Context, action: Action) -> None:
    start, end = clip_range(action)
    first, last = math.floor(start + 0.01), math.ceil(end - 0.01)
    scene = context.scene
    scene.frame_start = first
    # A loop's last frame is its first again.
    scene.frame_end = max(first, last - 1 if action.oldbones.loop else last)
    model = models.find_active(context) if is_pose(action) else None
    if model and any(map(scope.is_preview, model.objects)):
        scene.frame_end = first + _HELD_FRAMES - 1
    scene.frame_current = first


def choose_clip(context: Context, owner: ID, action: Action) -> None:
    show_clip(owner, action)
    fit_frame_range(context, action)


def go_to(scene: Scene, frame: float) -> None:
    scene.frame_set(math.floor(frame), subframe=frame % 1)


def _active_owner() -> ID | None:
    model = models.find_active(bpy.context)
    return model.animated if model else None


def active_track_index(_: PropertyGroup) -> int:
    owner = _active_owner()
    data = owner and owner.animation_data
    if not data:
        return -1
    for index, track in enumerate(data.nla_tracks):
        if track.strips and track.strips[0].action == data.action:
            return index
    return -1


def play_track(group: PropertyGroup, index: int) -> None:
    owner = _active_owner()
    tracks = owner.animation_data.nla_tracks if owner and owner.animation_data else ()
    if not (0 <= index < len(tracks) and tracks[index].strips and tracks[index].strips[0].action):
        return
    context, action = bpy.context, tracks[index].strips[0].action
    is_other = index != active_track_index(group)
    if is_other:
        undo.keep_frame(context)
    choose_clip(context, owner, action)
    # Blender makes no step for a property of the window manager.
    if is_other:
        undo.push(f"Clip {action.name}")
    start_playing(context)


def start_playing(context: Context) -> None:
    if not bpy.app.background and context.screen and not context.screen.is_animation_playing:
        bpy.ops.screen.animation_play()

"""Puts a file that is only a clip onto the active model's rig."""

from contextlib import ExitStack

import bpy
from bpy.types import Action, Context

from oldbones import Error, _base_clips, _core, _parts

from ..blender import compat
from ..scene import clip_links, models, playback, settings, skeleton, stored
from ..scene.clips import scene_fps
from ..scene.models import SceneModel
from ..scene.names import displayable
from . import clips, rollback
from .context import Options


def _bone_spaces(bones: skeleton.Skeleton, fps: float) -> _parts.BoneSpaces:
    """Takes the file's rotations to be about the model's own axes, wherever the bones point."""
    spaces = [
        _parts.Bone(
            translation=tuple(bone.head_local / bones.unit),
            twist=skeleton.to_xyzw(bone.matrix_local.to_quaternion()),
            unit=bones.unit,
        )
        for bone in bones.bones
    ]
    return _parts.BoneSpaces(fps=fps, bones=spaces)


def _clear(action: Action, model: SceneModel, with_markers: bool) -> None:
    holder = compat.curve_holder(action, model.animated)
    if not holder:
        raise Error("the active Action has no keys to replace; add the clip instead")
    for fcurve in list(holder.fcurves):
        holder.fcurves.remove(fcurve)
    for marker in list(action.pose_markers) if with_markers else ():
        action.pose_markers.remove(marker)


def _replace_action(new: Action, old: Action) -> None:
    name, new.use_fake_user = old.name, old.use_fake_user
    old.user_remap(new)
    bpy.data.actions.remove(old)
    new.name = name


def put(
    context: Context,
    document: _parts.Document,
    options: Options,
    warnings: list[str],
    undo: ExitStack,
) -> SceneModel:
    model = models.find_active(context)
    if not (model and model.rig):
        raise Error("it holds only an animation; click the rig that it is for first")
    action = None if options.clip == "ADD" else model.action
    if options.clip != "ADD" and not action:
        raise Error(f'"{model.name}" has no active clip to replace')
    models.require_local(action)
    rollback.note_rig(undo, model.rig)
    own_unit = 1 if options.units == "FILE" else options.metres_per_unit or document.metres_per_unit
    bones = skeleton.read(model.rig, model.unit if model.record else own_unit, model.id, [])
    part, fps = document.models[0], scene_fps(context.scene)
    handle = _base_clips.for_node_count(document, len(bones.bones), warnings)
    batch = _core.curves_of_clip(handle, 0, 0, _bone_spaces(bones, fps), options.snap_keys)

    clip, number = part.clips[0], model.actions.index(action) if action else len(model.actions)
    first = -number if part.attributes.get("relative_links") == (1,) else 0
    kept = clip_links.read(action, clip_links.Numbering.of(model)) if action else None
    # The file does not say which number it had, so only now is it known whether it loops.
    link = (clip.attributes["next_animation"], clip.attributes["next_frame"])
    loops = link == ((number + first,), (0,))
    loops = action.oldbones.loop if action and options.clip == "MOTION" else loops
    clip.seconds += (loops - clip.loop) / 30
    clip.loop = loops
    replaced = action
    if action:
        action = action.copy()  # A failure must leave the old one whole.
        _clear(action, model, options.clip == "REPLACE")
    else:
        action = compat.new_action(displayable(clip.name), model.rig)
        compat.add_muted_track(model.rig.animation_data_create(), action, action.name)
    clips.write_curves(action, model.rig, batch, clips.address_in(bones, []))
    timing = clips.write_timing(action, clip, fps)
    stored.remember(action, stored.clip_record(action) | timing | {"tracks": {}})
    if kept and options.clip == "MOTION":
        clip.attributes, clip.events = kept
        clip_links.write(action, clip, clip_links.Numbering.of(model))
    else:
        stored.remember(action, stored.clip_record(action) | {"has_blending": True})
        clip_links.clear_settings(action)
        settings.write(action, clip.attributes)
        numbers = {each: first + index for index, each in enumerate(model.actions)}
        clip_links.write(action, clip, clip_links.Numbering(numbers))
    for bone in model.rig.pose.bones:
        if bone.rotation_mode != "QUATERNION":
            warnings.append(f'"{bone.name}" does not rotate by quaternions, and ignores the keys')
    if replaced:
        playback.reset_unkeyed(model.rig, action)
        playback.fit_frame_range(context, action)
        _replace_action(action, replaced)
    else:
        playback.choose_clip(context, model.rig, action)
    return model

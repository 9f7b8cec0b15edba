"""Turns a model's shape keys into an armature, weights and Actions of bones."""

from contextlib import ExitStack

import bpy
import numpy as np
from bpy.types import Action, Context, Object
from mathutils import Matrix

from oldbones import Error, Fit, _core, _parts, _sampling
from oldbones._formats import FORMATS

from ..blender import bulk, compat
from ..blender.overrides import temporarily
from ..exporter.meshes import positions_of
from ..importer import armature, clips
from ..scene import actions, models, playback, stored
from ..scene.clips import clip_fps, clip_range, frame_step
from ..scene.models import SceneModel
from ..scene.skeleton import Skeleton
from . import reskinning
from .reskinning import Change

# An artist's own model faces -Y, which is so many quarter turns from +X.
_USUAL_FACING = 3


def _frames_of(context: Context, model: SceneModel, action: Action) -> _parts.Array:
    """Returns the frames of the timeline that get a key: the game's, or else every one."""
    start, end = clip_range(action)
    if model.is_imported and not action.oldbones.rate:
        curves = compat.fcurves(action, model.animated)
        keys = (bulk.get(each.keyframe_points, "co", np.float32, 2)[:, 0] for each in curves)
        return np.unique(np.concatenate([[start, end], *keys]).clip(start, end).round(3))
    step = frame_step(action, clip_fps(action, context.scene))
    return np.append(np.arange(start, end - step / 100, step), end)


def _sampled(
    context: Context, model: SceneModel, items: list[Object], space: Matrix
) -> _parts.Model:
    """Plays each clip, and returns the meshes with a frame for each shape that it shows."""
    scene, owner = context.scene, model.animated
    matrices = [space @ item.matrix_world for item in items]
    sampled = _parts.Model(
        name=model.name, meshes=list(map(reskinning.surface_of, items, matrices))
    )
    with ExitStack() as stack:
        stack.callback(playback.go_to, scene, scene.frame_current_final)
        stack.callback(playback.show_clip, owner, model.action or model.actions[0])
        for item in items:
            stack.enter_context(temporarily(item, hide_viewport=False, show_only_shape_key=False))
            for modifier in item.modifiers:
                stack.enter_context(temporarily(modifier, show_viewport=False))
        for action in model.actions:
            playback.show_clip(owner, action)
            frames = _frames_of(context, model, action)
            for frame in frames.tolist():
                playback.go_to(scene, frame)
                graph = context.evaluated_depsgraph_get()
                for item, matrix, mesh in zip(items, matrices, sampled.meshes, strict=True):
                    points = reskinning.moved(positions_of(item.evaluated_get(graph).data), matrix)
                    mesh.frames.append(_parts.Frame(name="", positions=points))
            times = frames / clip_fps(action, scene)
            numbers = np.arange(len(sampled.meshes[0].frames))[-len(frames) :]
            targets = (
                _parts.Target(channel=_parts.Channel.FRAME, target=i) for i in range(len(items))
            )
            tracks = [_sampling.track_of_values(each, times, numbers) for each in targets]
            sampled.clips.append(_parts.Clip(name=action.name, seconds=times[-1], tracks=tracks))
    return sampled


def _new_rig(
    context: Context, model: SceneModel, nodes: list[_parts.Node]
) -> tuple[Object, Skeleton]:
    data = bpy.data.armatures.new(model.name)
    rig = bpy.data.objects.new(f"{model.name} rig", data)
    rig.show_in_front = True
    model.home.objects.link(rig)
    skeleton = Skeleton(1)
    with armature.editing(context, [rig]):
        for node in nodes:
            skeleton.add(node)
            bone = data.edit_bones.new(node.name)
            bone.tail = (0, node.attributes["bone_length"][0], 0)
            bone.matrix = skeleton.matrices[-1]
            bone.parent = data.edit_bones[nodes[node.parent].name] if node.parent >= 0 else None
    skeleton.bones = [data.bones[node.name] for node in nodes]
    main, extras = data.collections.new("Main"), data.collections.new("Extras")
    for bone in skeleton.bones:
        (extras if "_extra" in bone.name else main).assign(bone)
    # They follow the main bones, and would only be in the way of posing those.
    extras.is_visible = False
    return rig, skeleton


def _move_clips(
    change: Change,
    context: Context,
    model: SceneModel,
    rig: Object,
    skeleton: Skeleton,
    fitted: _parts.Model,
) -> None:
    handle, data = reskinning.handle_of(fitted), rig.animation_data_create()
    twists = [
        (matrix.inverted() @ bone.matrix_local).to_quaternion()
        for matrix, bone in zip(skeleton.matrices, skeleton.bones, strict=True)
    ]
    address, showing = clips.address_in(skeleton, ()), model.action or model.actions[0]
    for index, old in enumerate(model.actions):
        new = compat.emptied_copy(old, rig)
        spaces = skeleton.bone_spaces(clip_fps(old, context.scene), twists)
        clips.write_curves(new, rig, _core.curves_of_clip(handle, 0, index, spaces, False), address)
        if record := stored.clip_record(old):
            new.frame_start, new.frame_end = clip_range(old)
            stored.remember(new, record | {"tracks": {}, "last_key": new.curve_frame_range[1]})
        compat.add_muted_track(data, new, actions.clip_name(old))
        change.succeed(old, new)
        if old == showing:
            compat.assign_action(data, new)
    playback.see_action(rig)


def fit(context: Context, model: SceneModel, bones: int) -> Fit:
    """Gives the model an armature in place of its shape keys. A failure changes nothing."""
    if model.rig and model.is_imported and FORMATS[model.format].holds_empties:
        raise Error(
            f'"{model.name}" has an armature already, for its tags; to fit a skeleton, export it '
            "as MD5 and import that, or convert its file with --bones on the command line"
        )
    if model.rig:
        raise Error(f'"{model.name}" has an armature already')
    if not (model.shaped and model.actions):
        raise Error(f'"{model.name}" has no clips of shape keys to fit a skeleton to')
    items = [item for item in model.meshes if item.data.shape_keys]
    models.require_local(model.collection, *items, *(item.data for item in items))
    facing = FORMATS[model.format].facing if model.is_imported else _USUAL_FACING
    with reskinning.changing(context) as change:
        place = Matrix.Translation(model.shaped.matrix_world.translation)
        sampled = _sampled(context, model, items, place.inverted())
        found = _core.fit_skeleton(reskinning.handle_of(sampled), 0, bones, facing)
        rig, skeleton = _new_rig(context, model, found.model.nodes)
        rig.matrix_world = place
        _move_clips(change, context, model, rig, skeleton, found.model)
        for item, mesh in zip(items, found.model.meshes, strict=True):
            points = reskinning.moved(mesh.positions, item.matrix_world.inverted_safe() @ place)
            reskinning.put_points(change.without_shape_keys(item), points)
            change.skin(item, rig, mesh.skin, [bone.name for bone in skeleton.bones])
        models.make_active(context, models.around(rig))
    return Fit(len(skeleton.bones), found.error, found.worst, found.size)

"""Lets new meshes take the place of a model's own, with their weights or their shape keys."""

from contextlib import ExitStack

import bpy
import numpy as np
from bpy.types import Collection, Context, Object
from mathutils import Matrix

from oldbones import Error, _core, _parts, _sampling

from ..blender import bulk, compat, vertex_groups
from ..blender.hierarchy import parents_first
from ..blender.overrides import temporarily
from ..scene import actions, models, playback, shape_keys, skeleton
from ..scene.clips import clip_range
from ..scene.models import SceneModel
from . import reskinning
from .reskinning import Change


def _moves(model: SceneModel, but: Object) -> bool:
    others = [item for item in model.meshes if item != but]
    return bool(others and (model.rig or any(item.data.shape_keys for item in others)))


def _old_model(context: Context, new: Object) -> SceneModel:
    """Returns the model that is selected too, or that it is in, or else the scene's only one."""
    selected = [item for item in context.view_layer.objects.selected if item != new]
    for items in selected, [new], context.scene.objects:
        around = (models.around(item.find_armature() or item) for item in items)
        found = {model.name: model for model in around if _moves(model, new)}
        if len(found) > 1:
            raise Error(
                "several models could be meant; select the old one too, and the new mesh last"
            )
        if found:
            return found.popitem()[1]
        if lone := [o for o in selected if o.type == "MESH" and o.data.shape_keys]:
            return models.around(lone[0])
    raise Error("select the new mesh, in a scene that has a model with an armature or shape keys")


def _skinned(model: SceneModel, old: list[Object], space: Matrix) -> _parts.Model:
    rig = models.require_rig(model)
    bones, places = skeleton.Skeleton(1), dict[str, int]()
    for bone in parents_first(rig.data.bones):
        places[bone.name] = len(places)
        parent = places[bone.parent.name] if bone.parent else _parts.NONE
        bones.add(skeleton.node_at(bones, bone.name, parent, bone.matrix_local))
    found = []
    for item in old:
        mesh = reskinning.surface_of(item, space @ item.matrix_world)
        groups = {g.index: places[g.name] for g in item.vertex_groups if g.name in places}
        if item.find_armature() == rig and item.parent_type != "BONE" and groups:
            vertices, slots, weights = vertex_groups.read(item.data, list(groups))
            own = list(groups.values())
        elif item.parent == rig and item.parent_bone in places:
            vertices, own = np.arange(len(mesh.positions)), [places[item.parent_bone]]
            slots, weights = np.zeros_like(vertices), np.ones(len(vertices))
        else:
            continue
        mesh.skin = _parts.Skin(
            nodes=np.array(own),
            inverse_binds=np.array(
                [bones.matrices[each].inverted().transposed() for each in own]
            ).reshape(-1, 16),
            starts=np.searchsorted(vertices, np.arange(len(mesh.positions) + 1)),
            slots=slots,
            weights=weights / np.bincount(vertices, weights)[vertices],
        )
        found.append(mesh)
    if not found:
        raise Error(f'no mesh of "{model.name}" moves with its bones')
    return _parts.Model(name=model.name, nodes=bones.nodes, meshes=found)


def _shrinking(context: Context, model: SceneModel, nodes: list[_parts.Node]) -> list[_parts.Clip]:
    """Returns a clip that has the bones as in the first frame, and then at their smallest."""
    rig, least = models.require_rig(model), dict[str, float]()
    for curve in (each for action in model.actions for each in compat.fcurves(action, rig)):
        if curve.data_path.endswith("].scale"):
            values = bulk.get(curve.keyframe_points, "co", np.float32, 2)[:, 1]
            least[curve.data_path] = abs(values).min(initial=least.get(curve.data_path, 1))
    if min(least.values(), default=1) >= 0.5:
        return []
    tracks = []
    with ExitStack() as stack:
        stack.callback(playback.go_to, context.scene, context.scene.frame_current_final)
        stack.callback(playback.show_clip, rig, model.action or model.actions[0])
        playback.show_clip(rig, model.actions[0])
        playback.go_to(context.scene, clip_range(model.actions[0])[0])
        for index, node in enumerate(nodes):
            bone = rig.pose.bones[node.name]
            above = bone.parent.bone.matrix_local if bone.parent else Matrix()
            own = above.inverted() @ bone.bone.matrix_local @ bone.matrix_basis
            place, (w, *axis), size = own.decompose()
            keys = {
                _parts.Channel.TRANSLATION: [place] * 2,
                _parts.Channel.ROTATION: [(*axis, w)] * 2,
                _parts.Channel.SCALE: [size, [least.get(bone.path_from_id("scale"), 1)] * 3],
            }
            for channel, pair in keys.items():
                target = _parts.Target(channel=channel, target=index)
                tracks.append(_sampling.track_of_values(target, np.arange(2.0), np.array(pair)))
                tracks[-1].interpolation = _parts.Interpolation.STEP
    return [_parts.Clip(name="shrinking", seconds=1, tracks=tracks)]


def _framed(model: SceneModel, item: Object, space: Matrix) -> _parts.Model:
    """Each frame is what one shape key shows alone."""
    matrix, rest = space @ item.matrix_world, reskinning.rest_of(item)
    mesh = reskinning.surface_of(item, matrix)
    for block in item.data.shape_keys.key_blocks[1:]:
        points = shape_keys.points(block) - (shape_keys.points(block.relative_key) - rest)
        mesh.frames.append(
            _parts.Frame(name=block.name, positions=reskinning.moved(points, matrix))
        )
    return _parts.Model(name=model.name, meshes=[mesh])


def _give_frames(item: Object, old: Object, frames: list[_parts.Frame], back: Matrix) -> None:
    keys = old.data.shape_keys
    item.shape_key_add(name=keys.reference_key.name, from_mix=False)
    for frame, was in zip(frames, keys.key_blocks[1:], strict=True):
        block = shape_keys.add(item, frame.name, reskinning.moved(frame.positions, back))
        block.slider_min, block.slider_max, block.value = was.slider_min, was.slider_max, was.value
    data = item.data.shape_keys.animation_data_create()
    for track, strip in actions.strips_of(keys):
        compat.add_muted_track(data, strip.action, track.name)
    if action := actions.active(keys):
        compat.assign_action(data, action)
    playback.see_action(item.data.shape_keys)


def _move_into(change: Change, item: Object, collection: Collection) -> None:
    for other in item.users_collection:
        other.objects.unlink(item)
        change.undo.callback(other.objects.link, item)
    collection.objects.link(item)
    change.undo.callback(collection.objects.unlink, item)


def _set_aside(
    change: Change, context: Context, model: SceneModel, old: list[Object]
) -> Collection:
    aside = bpy.data.collections.new(f"{model.name} (old mesh)")
    context.scene.collection.children.link(aside)
    for item in old:
        change.parent(item, None)
        for modifier in (each for each in item.modifiers if each.type == "ARMATURE"):
            change.set(modifier, object=None)
        _move_into(change, item, aside)
    aside.hide_viewport = aside.hide_render = True
    return aside


def replace_meshes(context: Context) -> tuple[Collection, list[str]]:
    """Has the active mesh take over, with the selected ones that are no part of the model.

    Returns the hidden collection that has the old meshes, and warnings.
    """
    active = context.view_layer.objects.active
    if not (active and active.type == "MESH"):
        raise Error("select the new mesh first")
    model = _old_model(context, active)
    selected = [o for o in context.view_layer.objects.selected if o.type == "MESH" and o != active]
    new = [active, *(item for item in selected if item not in model.meshes)]
    own = [item for item in model.meshes if item != active]
    old = [item for item in own if item in selected] or own
    models.require_local(model.collection, *new, *old, *(item.data for item in new))
    for item in (o for o in new if any(each.type == "MIRROR" for each in o.modifiers)):
        raise Error(f'both halves of "{item.name}" would move alike; apply its Mirror first')
    rig, home, warnings = model.rig, model.home, list[str]()
    with reskinning.changing(context) as change:
        if rig:
            with temporarily(rig.data, pose_position="REST"):
                context.view_layer.update()
                space = rig.matrix_world.inverted_safe()
                source = _skinned(model, old, space)
            source.clips = _shrinking(context, model, source.nodes)
            old = [item for item in old if item.name in {mesh.name for mesh in source.meshes}]
        else:
            old = [item for item in old if item.data.shape_keys]
            if len(old) != 1:
                raise Error(
                    "select the one mesh with shape keys that is to go, and the new mesh last"
                )
            space = Matrix.Translation(-old[0].matrix_world.translation)
            source = _framed(model, old[0], space)
        handle = reskinning.handle_of(source)
        for item in new:
            matrix = space @ item.matrix_world
            surface = reskinning.surface_of(item, matrix)
            result, said = _core.replace_mesh(handle, 0, surface)
            warnings += said
            data, points = change.without_shape_keys(item), result.meshes[0].positions
            if (has_grown := (points != surface.positions).any(1, keepdims=True)).any():
                grown = reskinning.moved(points, matrix.inverted_safe())
                reskinning.put_points(data, np.where(has_grown, grown, reskinning.rest_of(item)))
            if model.has_only_vertex_frames:
                # Such a model is exported about its mesh's origin.
                change.move_origin(item, old[0].matrix_world.translation)
            if rig:
                change.skin(item, rig, result.meshes[0].skin, [node.name for node in source.nodes])
            else:
                back = (space @ item.matrix_world).inverted_safe()
                _give_frames(item, old[0], result.meshes[0].frames, back)
            _move_into(change, item, home)
        aside = _set_aside(change, context, model, old)
        context.view_layer.update()
        context.view_layer.objects.active = active
        active.select_set(True)
    return aside, warnings

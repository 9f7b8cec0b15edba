"""Changes the timing of an Action: the core edits its clip, whose keys are then written again."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from bpy.types import Action, Context, FCurve, Object

from oldbones import Error, _core, _curves, _parts
from oldbones._parts import Channel

from ..blender import compat, fcurves
from ..exporter.tracks import TOLERANCE
from ..importer.clips import address_in, write_timing
from ..importer.shape_drivers import drive_shape
from ..scene import (
    clip_links,
    fcurve_io,
    growth,
    inherited_clips,
    poses,
    shape_keys,
    stored,
)
from ..scene.clips import clip_fps, clip_range, clip_seconds, scene_fps
from ..scene.models import SceneModel
from ..scene.names import displayable
from ..scene.shape_keys import add
from .editable import Editable
from .tables import Tables

# A loop of even keys ends one of these after its last frame.
_TICKS = 30


def _key_end_of_loop(model: SceneModel, action: Action, last_frame: float) -> None:
    """Makes curves that stop short of a loop's end lead from its last frame to its first pose."""
    start, end = clip_range(action)
    owner = model.animated
    last = poses.keyed(owner, action, last_frame)
    first = poses.nearest(poses.keyed(owner, action, start), last)
    for fcurve in filter(fcurves.is_live, compat.fcurves(action, owner)):
        key, frames = (fcurve.data_path, fcurve.array_index), fcurves.frames(fcurve)
        if len(frames) > 1 and frames[-1] < end - 0.01 and not fcurve.modifiers:
            if frames[-1] < last_frame - 0.01:
                fcurves.set_key(fcurve, last_frame, last[key])
            fcurves.set_key(fcurve, end, first[key])


def _stretch(model: SceneModel, action: Action, record: stored.ClipRecord, factor: float) -> None:
    start, end = clip_range(action)
    for owner, each in ({model.animated: action} | model.counterparts(action)).items():
        for fcurve in compat.fcurves(each, owner):
            fcurves.stretch(fcurve, start, factor)
        each.update_tag()
    for marker in action.pose_markers:
        marker.frame = round(start + (marker.frame - start) * factor)
    for event in record.get("events", []):
        event[1] = round(start + (event[1] - start) * factor)
    if action.use_frame_range:
        action.frame_end = start + (end - start) * factor


def _update_record(
    action: Action, record: stored.ClipRecord, seconds: float, time_factor: float
) -> None:
    """Brings the record up to date with keys and markers that were stretched."""
    record |= {
        "seconds": seconds,
        "range": list(action.frame_range),
        "last_key": action.curve_frame_range[1],
    }
    for event in record.get("events", []):
        event[3] *= time_factor
    stored.remember(action, record)
    action.oldbones.home = ""


def stretch(context: Context, model: SceneModel, action: Action, seconds: float) -> None:
    """Retimes the curves themselves, which keeps an artist's handles and easings.

    The core says how long the game can have the clip, and what becomes of its rate and tables.
    """
    old, fps = clip_seconds(action, context.scene), clip_fps(action, context.scene)
    tables = Tables(context.scene, model, action)
    has_even_keys = action.oldbones.rate and compat.curve_holder(action, model.animated)
    if has_even_keys:
        handle, index, _ = _as_document(Editable(context, model), action, tables)
    else:
        handle, index = tables.as_document(), 0
    clips = _core.to_parts(_core.retime(handle, 0, index, seconds=seconds)[0]).models[0].clips
    seconds, record = clips[index].seconds, deepcopy(stored.clip_record(action))
    action.oldbones.inherited, action.oldbones.rate = "", clips[index].rate
    if old > 0:
        if has_even_keys and action.oldbones.loop:
            _key_end_of_loop(model, action, clip_range(action)[1] - fps / _TICKS)
        _stretch(model, action, record, seconds / old)
    else:
        action.use_frame_range = True
        action.frame_end = action.frame_start + seconds * fps
    if record:
        _update_record(action, record, seconds, seconds / old if old > 0 else 1)
    growth.settle(context.scene, model, action)
    tables.write(clips, index)


def match_scene_rate(context: Context, model: SceneModel) -> None:
    """Moves all clips' keys to the scene's frame rate. Unedited tracks stay unedited."""
    fps = scene_fps(context.scene)
    reader = Editable(context, model).reader
    for span in reader.animation.spans:
        action = span.action
        if not (action and action.oldbones.fps):
            continue
        record = deepcopy(stored.clip_record(action))
        seconds = clip_seconds(action, context.scene)
        before = reader.fingerprints(span)
        is_inherited = inherited_clips.is_noted(action) and inherited_clips.is_unedited(
            action, model.animated
        )
        clip = clip_links.without_keys(action, reader.numbering, context.scene)
        _stretch(model, action, record, fps / action.oldbones.fps)
        action.oldbones.fps = fps
        clip_links.write(action, clip, reader.numbering)
        after = reader.fingerprints(span)
        imported = record.get("tracks", {})
        record["tracks"] = {
            key: after[key] if before.get(key) == old else old for key, old in imported.items()
        }
        _update_record(action, record, seconds, 1)
        if is_inherited:
            inherited_clips.note(action, model.animated)


def _replace_shapes(
    context: Context, item: Object, frames: list[_parts.Frame], unit: float
) -> None:
    """Makes the shape keys those frames, whose origins are the keys' present indices."""
    keys = item.data.shape_keys.key_blocks
    old = dict(enumerate(keys[1:]))
    names = {index: block.name for index, block in old.items()}
    # A frame that two clips shared is there twice. The clip that was not edited keeps its key.
    blocks = [old.pop(f.origin, None) if names.get(f.origin) == f.name else None for f in frames]
    blocks = [block or old.pop(f.origin, None) for block, f in zip(blocks, frames, strict=True)]
    for block in old.values():
        item.shape_key_remove(block)
    renamed = [
        (b, f) for b, f in zip(blocks, frames, strict=True) if b and names[f.origin] != f.name
    ]
    for block, _ in renamed:
        block.name = "~"  # This frees the name, which another may want.
    for block, frame in renamed:
        block.name = displayable(frame.name)
    ordered = [
        block or add(item, frame.name, frame.positions * np.float32(unit))
        for block, frame in zip(blocks, frames, strict=True)
    ]
    shape_keys.reorder(context, item, ordered)


def _point_at_driven_shapes(
    rig: Object, items: list[Object], edited: _parts.Model, batch: _parts.CurveBatch, unit: float
) -> None:
    """Has the curves of an armature's vertex frames name shape keys, and adds those that are new.

    The keys stay in their order, since other clips may share them.
    """
    taken = set[tuple[int, int]]()
    for curves in (each for each in batch.sets if each.channel == Channel.WEIGHT):
        item, frame = items[curves.target], edited.meshes[curves.target].frames[curves.frame]
        curves.frame = frame.origin
        if frame.origin == _parts.NONE or (curves.target, frame.origin) in taken:
            curves.frame = len(item.data.shape_keys.key_blocks) - 1
            block = add(item, frame.name, frame.positions * np.float32(unit))
            bone = rig.pose.bones[item.parent_bone or 0]
            names = (f"{stored.SHAPE_PREFIX}new {number}" for number in count())
            drive_shape(rig, bone.name, next(n for n in names if n not in bone), block)
        taken.add((curves.target, curves.frame))


def _plain_tracks(found_curves: list[FCurve], action: Action, fps: float) -> list[_parts.Track]:
    """Returns a track for each curve that is no channel of the model, so that it moves along."""
    start, end = clip_range(action)
    sets = [
        _parts.CurveSet(channel=Channel.PROPERTY, target=0, property=str(index), width=1)
        for index in range(len(found_curves))
    ]
    batch = _parts.CurveBatch(sets=sets, curves=fcurve_io.read(found_curves, start, end))
    return _core.tracks_of_curves(batch, _parts.BoneSpaces(fps=fps), start, end, TOLERANCE)


def _curves_along(model: SceneModel, action: Action) -> list[tuple[Any, FCurve]]:
    """Returns the curves that its other data-blocks play in the clip, each with what holds it."""
    playing = model.counterparts(action).items()
    holders = filter(None, (compat.curve_holder(each, owner) for owner, each in playing))
    return [(holder, c) for holder in holders for c in holder.fcurves if fcurves.is_live(c)]


def _as_document(
    editable: Editable, action: Action, tables: Tables
) -> tuple[_core.Handle, int, list[FCurve]]:
    """Returns the model as Blender holds it, the clip's index, and its plain curves."""
    exporting, reader = editable.exporting, editable.reader
    model = exporting.scene_model
    # Curves in any other rotation mode stay in it.
    reader.bindings[reader.main] = {
        path: binding
        for path, binding in reader.bindings[reader.main].items()
        if binding.target.channel != Channel.ROTATION
        or binding.target.rotation_mode == "QUATERNION"
    }
    # Other clips matter where they share the frames.
    actions = model.actions if model.shaped else [action]
    read = [reader.read(span) for span in reader.animation.spans if span.action in actions]
    clip, others = read[actions.index(action)]
    others = [
        fcurve
        for fcurve in others
        if fcurve.is_valid and not (model.shaped and model.has_only_vertex_frames)
    ]
    others += [fcurve for _, fcurve in _curves_along(model, action)]
    nodes = editable.skeleton.nodes
    plain = _plain_tracks(others, action, clip_fps(action, exporting.scene))
    clip.tracks += [replace(track, target=len(nodes)) for track in plain]
    part = replace(
        exporting.base_model,
        nodes=[*nodes, _parts.Node(name="")],
        meshes=editable.meshes_in_place(),
        materials=[],
        clips=[clip for clip, _ in read] + tables.others,
    )
    document = _parts.Document(format=model.format, models=[part])
    return _core.to_handle(document), actions.index(action), others


def require_keys(model: SceneModel, action: Action) -> None:
    if not compat.curve_holder(action, model.animated):
        raise Error(f'the Action "{action.name}" has no keys')


def edit(
    context: Context,
    model: SceneModel,
    action: Action,
    operation: Callable[..., tuple[_core.Handle, Iterable[str]]],
    frame_names: Sequence[str] = (),
    /,
    **arguments: float,
) -> list[str]:
    """Applies one of the core's operations, and returns its warnings.

    The clip's vertex frames get `frame_names`, if it ends up with as many.
    """
    owner = model.animated
    require_keys(model, action)
    editable = Editable(context, model)
    exporting, bones = editable.exporting, editable.skeleton
    tables = Tables(context.scene, model, action)
    handle, index, others = _as_document(editable, action, tables)
    if "tolerance" in arguments:
        arguments["tolerance"] /= exporting.unit
    conform = [_core.conform_frames] if exporting.base_model.wraps else []
    steps: list[Callable[..., Any]] = [*conform, partial(operation, **arguments), *conform]
    warnings = []
    for step in steps:
        handle, said = step(handle, 0, index)
        warnings += said
    fps = clip_fps(action, context.scene)
    batch = _core.curves_of_clip(handle, 0, index, bones.bone_spaces(fps), False)
    edited = _core.to_parts(handle).models[0]
    for track in edited.clips[index].tracks:
        if track.channel == Channel.FRAME and len(track.values) == len(frame_names):
            for number, name in zip(track.values, frame_names, strict=True):
                edited.meshes[track.target].frames[int(number)].name = name
    start = action.frame_range[0]
    batch.curves = _curves.shifted(batch.curves, start)

    # Nothing can fail from here on, so the scene may change.
    plain = [(c.data_path, c.array_index, c.group.name if c.group else "") for c in others]
    holder, along = compat.curve_holder(action, owner), _curves_along(model, action)
    holders = [holder] * (len(others) - len(along)) + [each for each, _ in along]
    for other, fcurve in along:
        other.fcurves.remove(fcurve)
    for fcurve in filter(fcurves.is_live, list(holder.fcurves)):
        holder.fcurves.remove(fcurve)
    for marker in list(action.pose_markers):
        action.pose_markers.remove(marker)
    if model.shaped:
        _replace_shapes(
            context,
            model.shaped,
            edited.meshes[model.meshes.index(model.shaped)].frames,
            exporting.unit,
        )
    elif model.rig and conform:
        _point_at_driven_shapes(model.rig, model.meshes, edited, batch, exporting.unit)
    own = address_in(bones, model.meshes)
    spare = len(bones.nodes)

    def make_curves(curves: _parts.CurveSet) -> list[FCurve]:
        if curves.channel == Channel.PROPERTY and curves.target == spare:
            number = int(curves.property)
            return [compat.curve_maker(holders[number])(*plain[number])]
        path, first, group = own(curves)
        return [compat.curve_maker(holder)(path, first + i, group) for i in range(curves.width)]

    fcurve_io.write([each for curves in batch.sets for each in make_curves(curves)], batch.curves)
    timing = write_timing(action, edited.clips[index], fps, start)
    stored.remember(action, stored.clip_record(action) | timing | {"tracks": {}})
    action.oldbones.home = ""
    tables.write(edited.clips, index)
    return warnings

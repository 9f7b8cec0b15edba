"""Puts the scene back when an import fails. Blender's own undo may be off, or have no window."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Action, Context, Object

from ..blender import bulk, compat, edit_mode
from ..scene import models, playback

# An import can make data-blocks of these kinds.
_KINDS = ["objects", "collections", "meshes", "armatures", "lights", "actions", "materials"]
_KINDS += ["hair_curves", "node_groups", "images", "palettes", "texts"]


def _blocks() -> set[ID]:
    return {block for kind in _KINDS for block in getattr(bpy.data, kind)}


def _remove_all_but(context: Context, kept: set[ID]) -> None:
    bpy.data.batch_remove(_blocks() - kept)
    context.view_layer.update()  # Otherwise the view layer still lists them.


def _note(undo: ExitStack, owner: Any, *names: str) -> None:
    for name in reversed(names):
        undo.callback(setattr, owner, name, getattr(owner, name))


def _select(context: Context, selected: list[Object], active: Object | None, mode: str) -> None:
    objects = context.view_layer.objects
    for item in set(selected) ^ set(objects.selected):
        item.select_set(item in selected)
    objects.active = active
    if active and active.mode != mode:
        bpy.ops.object.mode_set(mode=mode)


@contextmanager
def on_failure(context: Context) -> Iterator[ExitStack]:
    """Gives the steps that a failure takes, last first, for more to be added."""
    objects, before = context.view_layer.objects, _blocks()
    active = objects.active
    with ExitStack() as undo:
        undo.callback(edit_mode.editing.update, edit_mode.editing.copy())
        undo.callback(_select, context, objects.selected[:], active, active and active.mode)
        if active and active.session_uid in edit_mode.editing:
            _note(undo, active, "active_shape_key_index")
        _note(undo, context.scene.render, "fps", "fps_base")
        _note(undo, context.scene, "frame_start", "frame_end", "frame_current")
        undo.callback(_remove_all_but, context, before)
        yield undo
        undo.pop_all()


def _set_clips(rig: Object, track_count: int, action: Action | None) -> None:
    data = rig.animation_data
    if action and data.action != action:
        compat.assign_action(data, action)
    elif not action:
        data.action = None
    for track in data.nla_tracks[:][track_count:]:
        data.nla_tracks.remove(track)
    playback.see_action(rig)


def _set_properties(rig: Object, before: dict[str, dict[str, Any]]) -> None:
    for bone in rig.pose.bones:
        for name in set(bone.keys()) - before[bone.name].keys():
            del bone[name]
        for name, value in before[bone.name].items():
            if isinstance(value, float):
                bone[name] = value


def note_rig(undo: ExitStack, rig: Object) -> None:
    """Notes how to put the rig back, before it gains meshes or clips."""
    models.require_local(rig)
    bones = rig.pose.bones
    undo.callback(rig.update_tag)
    undo.callback(_set_properties, rig, {bone.name: dict(bone.items()) for bone in bones})
    for name, width in playback.POSE_WIDTHS.items():
        undo.callback(bulk.put, bones, name, bulk.get(bones, name, np.float32, width), np.float32)
    if data := rig.animation_data:
        # A preview is deleted when another clip is chosen.
        action = data.action if data.action and not data.action.oldbones.preview else None
        undo.callback(_set_clips, rig, len(data.nla_tracks), action)
    else:
        undo.callback(rig.animation_data_clear)

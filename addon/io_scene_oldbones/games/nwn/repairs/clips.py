"""Mends the settings, lengths and keys of clips."""

from typing import Any

from bpy.types import Action, Context

from oldbones import _core

from ....blender import compat, data_paths
from ....scene import models, playback
from ....scene.clips import clip_fps, clip_range, clip_seconds
from ....scene.culprits import Culprit

_USUAL_TRANSTIME = 0.25


def _own(actions: list[Action]) -> list[Action]:
    own = [action for action in actions if not action.oldbones.inherited]
    models.require_local(*own)
    return own


def _actions(culprit: Culprit) -> list[Action]:
    return _own(culprit.actions())


def mend_transtime(context: Context, culprit: Culprit) -> None:
    for action in _actions(culprit):
        half = round(clip_seconds(action, context.scene) / 2, 3)
        stated = max(action.oldbones_nwn.transtime, 0)
        action.oldbones_nwn.transtime = min(stated, half, _USUAL_TRANSTIME)


def root_at_model(_: Context, culprit: Culprit) -> None:
    model = culprit.model
    # Export makes the root of an artist's own model, and names that where no other is named.
    root = model.rig.data.bones[0].name if model.is_imported and model.rig else ""
    for action in _actions(culprit):
        action.oldbones_nwn.animroot = root


def lengthen(context: Context, culprit: Culprit) -> None:
    for action in _actions(culprit):
        start, end = clip_range(action)
        shortest = start + clip_fps(action, context.scene) / 30
        action.use_frame_range, action.frame_start = True, start
        action.frame_end = max(end, action.curve_frame_range[1], shortest)


def _edit(context: Context, culprit: Culprit, operation: Any, **arguments: float) -> list[str]:
    from ....editing import retiming

    model, showing, warnings = culprit.model, culprit.model.action, []
    for action in _actions(culprit):
        warnings += retiming.edit(context, model, action, operation, **arguments)
    if showing:
        playback.choose_clip(context, model.animated, showing)
    return warnings


def close_loop(context: Context, culprit: Culprit) -> list[str]:
    return _edit(context, culprit, _core.close_loop)


def resample(context: Context, culprit: Culprit) -> list[str]:
    return _edit(context, culprit, _core.resample_to_rate, fps=30, smooth=False)


def drop_position_keys(_: Context, culprit: Culprit) -> None:
    from ....blender import fcurves

    rig, actions = models.require_rig(culprit.model), culprit.model.actions
    joints = (bone for bone in rig.data.bones if bone.parent and bone.parent.parent)
    still = {f"{data_paths.bone_path(bone.name)}.location" for bone in joints}
    for curve in (each for action in actions for each in compat.fcurves(action, rig)):
        if curve.data_path in still and not fcurves.holds(curve, [0], 1e-4 * culprit.model.unit):
            still.remove(curve.data_path)
    for action in _own(actions):
        for curve in [each for each in compat.fcurves(action, rig) if each.data_path in still]:
            compat.curve_holder(action, rig).fcurves.remove(curve)

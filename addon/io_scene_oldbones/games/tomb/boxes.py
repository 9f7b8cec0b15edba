"""Finds the boxes that the game has for a model."""

from collections.abc import Sequence
from itertools import product

from bpy.types import Context
from mathutils import Vector

from oldbones import _core

from ...blender import compat
from ...scene import models, stored
from ...scene.clips import clip_fps, frame_step
from ...scene.models import SceneModel
from . import imported_file, key_boxes
from .commands import frames_a_tick


def _stored_box(context: Context, model: SceneModel) -> Sequence[float] | None:
    """Returns the file's box for this frame, while the clip has the keys that it came with."""
    import numpy as np

    from ...scene import fcurve_io

    action = model.action
    if not (action and model.source and action.oldbones.rate):
        return None
    imported = set(stored.clip_record(action).get("tracks", {}).values())
    if fcurve_io.fingerprints_by_path(compat.fcurves(action, model.rig)) != imported:
        return None
    clip = stored.clip_record(action).get("origin", -1)
    boxes = _core.key_boxes(imported_file.handle_of(model.source), model.record["origin"], clip)
    step = frame_step(action, clip_fps(action, context.scene))
    key = (context.scene.frame_current_final - action.frame_range[0]) / step
    keys = np.arange(len(boxes))
    return [float(np.interp(key, keys, side)) for side in boxes.T] if len(boxes) else None


def _fitted_box(context: Context, model: SceneModel) -> Sequence[float]:
    """Returns the box round the meshes as they are posed, as export fits it for an edited clip."""
    import numpy as np

    from ...blender import bulk

    graph = context.evaluated_depsgraph_get()
    into = models.require_rig(model).matrix_world.inverted()
    points = [np.zeros((0, 3))]
    for item in (o for o in model.objects if o.type == "MESH" and not o.hide_viewport):
        evaluated = item.evaluated_get(graph)
        matrix = np.array(into @ evaluated.matrix_world) / model.unit
        points.append(
            bulk.get(evaluated.data.vertices, "co", np.float32, 3) @ matrix[:3, :3].T
            + matrix[:3, 3]
        )
    cloud = np.concatenate(points)
    return [*cloud.min(0), *cloud.max(0)] if len(cloud) else [0] * 6


def key_box(context: Context, model: SceneModel) -> Sequence[float]:
    """Returns a moveable's box for this frame, as export will write it."""
    box, action = _stored_box(context, model) or _fitted_box(context, model), model.action
    if not action:
        return box
    frame = (context.scene.frame_current_final - action.frame_range[0]) / frames_a_tick(action)
    return key_boxes.shown(action.oldbones_tomb, frame, box, lambda: _fitted_box(context, model))


def corners_of(context: Context, model: SceneModel) -> list[list[Vector]]:
    """Returns the eight corners of each box, in world space."""
    if not (model.collection and model.objects):
        return []
    settings = model.collection.oldbones_tomb
    boxes = [key_box(context, model)] if model.rig else [settings.visibility, settings.collision]
    matrix, unit = (model.rig or model.objects[0]).matrix_world, model.unit
    return [
        [matrix @ (Vector(c) * unit) for c in product(*zip(box[:3], box[3:], strict=True))]
        for box in boxes
    ]

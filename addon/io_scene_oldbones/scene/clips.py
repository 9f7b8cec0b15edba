"""Tells a clip's name, rate, range and length from its Action."""

from bpy.types import Action, Scene

from oldbones import Error

from . import models, stored
from .actions import clip_name

#: Keys this near, in frames, are one key to Blender.
SAME_FRAME = 0.011


def scene_fps(scene: Scene) -> float:
    return float(scene.render.fps / scene.render.fps_base)


def clip_fps(action: Action, scene: Scene) -> float:
    return float(action.oldbones.fps or scene_fps(scene))


def frame_step(action: Action, fps: float) -> float:
    """Returns how many of the timeline's frames lie between two of the file's."""
    return float(round(fps / action.oldbones.rate, 4)) if action.oldbones.rate else 1.0


def clip_range(action: Action) -> tuple[float, float]:
    """Returns the Action's manual range. Left alone, it follows keys that were moved or added."""
    start, end = action.frame_range
    record = stored.clip_record(action)
    if [start, end] == record.get("range"):
        last_key, imported_last_key = action.curve_frame_range[1], record["last_key"]
        # Where keys stand at a fixed rate, the last may be up to one step off the end.
        step = action.oldbones.fps / action.oldbones.rate + 0.01 if action.oldbones.rate else 0
        if last_key < imported_last_key or last_key > max(end, imported_last_key):
            if abs(end - imported_last_key) <= step:
                end = max(start, last_key + end - imported_last_key)
            elif last_key > imported_last_key:
                end = last_key
    return start, end


def clip_seconds(action: Action, scene: Scene) -> float:
    start, end = clip_range(action)
    record = stored.clip_record(action)
    if [start, end] == record.get("range"):
        return float(record["seconds"])
    return (end - start) / clip_fps(action, scene)


def find_clip(model: models.SceneModel, name: str, index: int = 0) -> Action:
    actions = model.actions
    if name:
        found = [a for a in actions if name == a.name] or [
            a for a in actions if name == clip_name(a)
        ]
    else:
        found = [actions[index]] if -len(actions) <= index < len(actions) else []
    if not found:
        known = ", ".join(map(clip_name, actions)) or "none"
        raise Error(f'"{model.name}" has no clip {name or index!r}; it has: {known}')
    return found[0]

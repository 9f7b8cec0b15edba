"""What an Action tells of its clip: the name, the rate, the range and the length."""

from bpy.types import Action, Scene

from oldbones import Error

from . import models, stored
from .names import name_of


def scene_fps(scene: Scene) -> float:
    return float(scene.render.fps / scene.render.fps_base)


def clip_name(action: Action) -> str:
    return name_of(action, stored.recall(action))


def clip_fps(action: Action, scene: Scene) -> float:
    return float(action.oldbones.fps or scene_fps(scene))


def frame_step(action: Action, fps: float) -> float:
    """The timeline's frames from one of the file's to the next."""
    return float(round(fps / action.oldbones.rate, 4)) if action.oldbones.rate else 1.0


def clip_range(action: Action) -> tuple[float, float]:
    """The Action's manual range. Left alone, it follows keys that were stretched or added."""
    start, end = action.frame_range
    record = stored.recall(action)
    if [start, end] == record.get("range"):
        last_key, laid_last_key = action.curve_frame_range[1], record["last_key"]
        # Where keys stand at a fixed rate, the last may be up to one step off the end.
        step = action.oldbones.fps / action.oldbones.rate + 0.01 if action.oldbones.rate else 0
        if last_key < laid_last_key or last_key > max(end, laid_last_key):
            if abs(end - laid_last_key) <= step:
                end = max(start, last_key + end - laid_last_key)
            elif last_key > laid_last_key:
                end = last_key
    return start, end


def clip_seconds(action: Action, scene: Scene) -> float:
    start, end = clip_range(action)
    record = stored.recall(action)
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

"""Tells what an emitter's particles depend on, besides its own settings and keys."""

import math
from typing import NamedTuple

from bpy.types import Scene

from .....scene import actions
from .....scene.clips import clip_fps, clip_range, scene_fps
from .....scene.models import SceneModel

# Births are noted up to a multiple of this frame, so that scrubbing seldom needs more.
_STRIDE = 256
# They are noted for no more frames than this.
_MOST_FRAMES = 20000


class Timeline(NamedTuple):
    #: These are the clip's first and last frame, and the scene's.
    start: float
    end: float
    shown: tuple[int, int]
    #: Births are noted up to this frame.
    last: int
    fps: float
    loops: bool
    #: The emitter has run before the clip began, as a torch has and a spell has not.
    has_past: bool
    detonations: tuple[int, ...]
    #: A metre in the game is so many of Blender's units.
    unit: float

    @classmethod
    def of(cls, model: SceneModel, scene: Scene) -> "Timeline":
        owner = model.animated
        action = actions.active(owner) if owner else None
        shown = (scene.frame_start, scene.frame_end)
        if scene.use_preview_range:
            shown = (scene.frame_preview_start, scene.frame_preview_end)
        start, end = clip_range(action) if action else (min(shown[0], 0), shown[1])
        end = min(end, start + _MOST_FRAMES)
        last = _STRIDE * (max(math.ceil(end), shown[1], scene.frame_current) // _STRIDE + 1)
        loops = bool(action and (action.oldbones.loop or action.use_cyclic))
        kind = model.collection.oldbones_nwn.classification if model.collection else ""
        markers = action.pose_markers if action else ()
        return cls(
            start,
            end,
            shown,
            min(last, math.floor(start) + _MOST_FRAMES),
            clip_fps(action, scene) if action else scene_fps(scene),
            loops,
            loops or not (action and kind.lower().startswith("effect")),
            tuple(marker.frame for marker in markers if marker.name.lower() == "detonate"),
            model.unit if model.game == "nwn" else model.unit_for(1),
        )

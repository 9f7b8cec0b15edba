"""Follows a clip's links to the clip and frame that they lead to, and goes back."""

import os
from typing import NamedTuple

import bpy
from bpy.props import IntProperty
from bpy.types import ID, Action, Context

from oldbones import Error

from ...scene import clip_links, models, playback
from ...scene.models import SceneModel
from ...ui.operators.base import Showing
from . import state_machine
from .commands import frames_a_tick


class _Place(NamedTuple):
    #: This is the Action's session id, which outlasts renaming and undo.
    clip: int
    frame: float


# Each version has the places that links were followed from, by the session id of each model's
# owner. The scene names its version, so undo and redo bring back the history of their step.
_versions: dict[str, dict[int, list[_Place]]] = {}
_VERSION = "oldbones_followed"


def _histories() -> dict[int, list[_Place]]:
    return _versions.get(bpy.context.scene.get(_VERSION, ""), {})


def _history(model: SceneModel) -> list[tuple[Action, float]]:
    """Leaves out the clips that have been deleted since."""
    places = _histories().get(model.animated.session_uid, []) if model.animated else []
    clips = {action.session_uid: action for action in model.actions} if places else {}
    return [(clips[each.clip], each.frame) for each in places if each.clip in clips]


def _keep(owner: ID, history: list[tuple[Action, float]]) -> None:
    version, places = os.urandom(8).hex(), [_Place(a.session_uid, frame) for a, frame in history]
    _versions[version] = _histories() | {owner.session_uid: places}
    bpy.context.scene[_VERSION] = version


def last_place(model: SceneModel) -> tuple[Action, float] | None:
    """Returns where Back leads."""
    return next(reversed(_history(model)), None)


def _show(context: Context, model: SceneModel, action: Action, frame: float) -> None:
    """Stops all that plays, or the frame would be gone before it is seen."""
    if context.screen and context.screen.is_animation_playing:
        bpy.ops.screen.animation_cancel(restore_frame=False)
    if model.rig:
        state_machine.playing.discard(model.rig.session_uid)
    playback.choose_clip(context, model.animated, action)
    playback.go_to(context.scene, frame)


class OLDBONES_OT_follow_link(Showing):
    """Show the clip and the frame that the game goes on with. Back returns here"""

    bl_idname = "oldbones.follow_link"
    bl_label = "Follow Link"

    change: IntProperty(
        name="State Change",
        description="The row to follow, from 0; -1 is the clip's Next Animation",
        default=-1,
        min=-1,
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        model = models.require_active(context)
        action = models.require_action(model)
        clip = action.oldbones_tomb
        if self.change >= len(clip.dispatches):
            raise Error(f'"{action.name}" has no state change {self.change}')
        link = clip.dispatches[self.change] if self.change >= 0 else clip
        numbering = clip_links.Numbering.of(model)
        target = link.next_clip and numbering.own(link.next_clip)
        if target not in numbering.numbers:
            raise Error(f'this link of "{action.name}" leads to no clip of "{model.name}"')
        if self.change >= 0 and not action.library:
            clip.dispatches_index = self.change
        _keep(model.animated, [*_history(model), (action, context.scene.frame_current_final)])
        frame = target.frame_range[0] + link.next_frame * frames_a_tick(target)
        _show(context, model, target, frame)


class OLDBONES_OT_go_back(Showing):
    """Return to the clip and the frame that the last link was followed from"""

    bl_idname = "oldbones.go_back"
    bl_label = "Back"

    def run(self, context: Context) -> None:
        model = models.require_active(context)
        if not (place := last_place(model)):
            raise Error(f'no link of "{model.name}" has been followed')
        _keep(model.animated, _history(model)[:-1])
        _show(context, model, *place)

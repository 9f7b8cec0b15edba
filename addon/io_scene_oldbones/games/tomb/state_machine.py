"""Plays the state machine in the viewport. The core takes the steps."""

import math
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import IntProperty
from bpy.types import Context, Event
from mathutils import Matrix, Vector

from oldbones import Error, _core

from ...blender import undo, viewports
from ...scene import clip_links, models, playback
from ...scene.models import SceneModel
from ...ui.operators.base import Showing
from . import root_motion
from .commands import TICKS, frames_a_tick

if TYPE_CHECKING:
    from oldbones import _parts

# These have each rig's last tick, and the rigs that are playing, by their session ids.
_ticks: dict[int, "_parts.Tick"] = {}
playing: set[int] = set()
# These are the rigs whose run is in no step of undo yet.
_unrecorded: set[int] = set()
# This has the tick of each place that a rig has stopped at, to go on from there after undo.
_stops: dict[tuple[float, ...], "_parts.Tick"] = {}


def _place(rig: bpy.types.Object) -> tuple[float, ...]:
    return rig.session_uid, *rig.delta_location, rig.delta_rotation_euler.z


def _note_stops() -> None:
    for rig in bpy.data.objects if _ticks else ():
        if tick := _ticks.get(rig.session_uid):
            _stops[_place(rig)] = tick


def _end_run() -> None:
    """Makes what the machine has played one step of undo."""
    _note_stops()
    if _unrecorded:
        _unrecorded.clear()
        undo.push("Play State Machine")


@bpy.app.handlers.persistent
def _before_undo(*_: Any) -> None:
    """Has undo take back a run that is going on, and not the edit before it."""
    _end_run()


@bpy.app.handlers.persistent
def _go_on_from_here(*_: Any) -> None:
    playing.clear()
    _unrecorded.clear()
    _ticks.clear()
    for rig in bpy.data.objects if _stops else ():
        if tick := _stops.get(_place(rig)):
            _ticks[rig.session_uid] = tick


_CALLBACKS = (
    (bpy.app.handlers.undo_pre, _before_undo),
    (bpy.app.handlers.undo_post, _go_on_from_here),
    (bpy.app.handlers.redo_post, _go_on_from_here),
)


def _tables_of(context: Context, model: SceneModel) -> _core.Handle:
    """Returns the model's clips without their keys, which is all that the state machine needs."""
    from oldbones import _parts

    from ...exporter.context import ExportContext, Options

    numbering = clip_links.Numbering.of(model)
    clips = [clip_links.without_keys(each, numbering, context.scene) for each in numbering.numbers]
    # Its game and its slot say which of the engines' routines plays it.
    base = ExportContext(context.scene, model, Options()).base_model
    part = _parts.Model(name=model.name, clips=clips, attributes=base.attributes)
    return _core.to_handle(_parts.Document(format="trle-wad", models=[part]))


def _moveable(context: Context) -> SceneModel:
    model = models.require_active(context)
    if not (model.collection and model.rig and model.action):
        raise Error(f'"{model.name}" is no moveable with an armature and a clip')
    return model


def _follow(context: Context, model: SceneModel, before: Vector) -> None:
    """Moves the view as far as the rig has gone from that offset."""
    rig = models.require_rig(model)
    if model.home.oldbones_tomb.view_follows:
        above = rig.parent.matrix_world @ rig.matrix_parent_inverse if rig.parent else Matrix()
        viewports.pan(context, above.to_3x3() @ (rig.delta_location - before))


def _advance(context: Context, model: SceneModel, handle: _core.Handle, count: int) -> None:
    """Takes steps from what is showing, so a click on a clip or the timeline is followed."""
    from oldbones import _parts

    rig, actions, action = models.require_rig(model), model.actions, models.require_action(model)
    settings = model.home.oldbones_tomb
    if settings.root_motion:
        settings.root_motion = False
    tick = _ticks.get(rig.session_uid) or _parts.Tick(clip=0, frame=0)
    along = context.scene.frame_current_final - action.frame_range[0]
    tick.clip, tick.frame = actions.index(action), max(0, round(along / frames_a_tick(action)))
    tick = _ticks[rig.session_uid] = _core.step(handle, 0, tick, settings.goal, count)[-1]
    if actions[tick.clip] != action:
        action = actions[tick.clip]
        playback.choose_clip(context, rig, action)
    before = rig.delta_location.copy()
    rig.delta_location = Vector(tick.position) * rig.scale * model.unit
    _follow(context, model, before)
    rig.delta_rotation_euler.z = math.pi * tick.turned
    playback.go_to(context.scene, action.frame_range[0] + tick.frame * frames_a_tick(action))


class OLDBONES_OT_step_machine(Showing):
    """Go on as the engine would while it asks for the goal state"""

    bl_idname = "oldbones.step_machine"
    bl_label = "Step"

    ticks: IntProperty(
        name="Ticks",
        description="So many of the game's frames, at 30 a second",
        default=1,
        min=1,
        max=100000,
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        model = _moveable(context)
        _advance(context, model, _tables_of(context, model), self.ticks)
        _note_stops()


class OLDBONES_OT_reset_machine(Showing):
    """Stop, and put the model back where it stood"""

    bl_idname = "oldbones.reset_machine"
    bl_label = "Reset"

    def run(self, context: Context) -> None:
        model = _moveable(context)
        rig = models.require_rig(model)
        playing.discard(rig.session_uid)
        has_moved, before = _ticks.pop(rig.session_uid, None), rig.delta_location.copy()
        rig.delta_location.z = rig.delta_rotation_euler.z = 0
        root_motion.show(rig, model.unit, model.home.oldbones_tomb.root_motion)
        if has_moved:
            _follow(context, model, before)


class OLDBONES_OT_play_machine(Showing):
    """Play the state machine, or stop it. The goal state can be changed as it plays"""

    bl_idname = "oldbones.play_machine"
    bl_label = "Play"
    bl_options: set[str] = set()

    @classmethod
    def register(cls) -> None:
        for callbacks, callback in _CALLBACKS:
            callbacks.append(callback)

    @classmethod
    def unregister(cls) -> None:
        for callbacks, callback in _CALLBACKS:
            callbacks.remove(callback)

    def execute(self, context: Context) -> set[str]:
        result = super().execute(context)
        return {"RUNNING_MODAL"} if getattr(self, "_timer", None) else result

    def run(self, context: Context) -> None:
        model = _moveable(context)
        self._rig = models.require_rig(model).session_uid
        if self._rig in playing:
            playing.discard(self._rig)
            return
        if bpy.app.background:
            raise Error("playing needs a window; scripts have oldbones.step_machine")
        if context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        undo.keep_frame(context)
        self._handle, self._count = _tables_of(context, model), len(model.actions)
        self._timer = context.window_manager.event_timer_add(1 / TICKS, window=context.window)
        self._done = 0
        playing.add(self._rig)
        _unrecorded.add(self._rig)
        context.window_manager.modal_handler_add(self)

    def modal(self, context: Context, event: Event) -> set[str]:
        model = models.find_active(context)
        same = model and model.action and model.rig and model.rig.session_uid == self._rig
        stopped = event.type == "ESC" or self._rig not in playing or not self.poll(context)
        if stopped or not (model and same) or len(model.actions) != self._count:
            self.cancel(context)
            _end_run()
            return {"FINISHED"}
        # A slow viewport skips ticks, so the speed stays the game's.
        due = int(self._timer.time_duration * TICKS)
        if event.type == "TIMER" and due > self._done:
            _advance(context, model, self._handle, min(due - self._done, TICKS))
            self._done = due
        return {"PASS_THROUGH"}

    def cancel(self, context: Context) -> None:
        playing.discard(self._rig)
        context.window_manager.event_timer_remove(self._timer)
        for area in context.screen.areas if context.screen else ():
            area.tag_redraw()

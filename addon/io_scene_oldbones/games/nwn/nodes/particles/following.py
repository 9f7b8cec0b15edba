"""Notices what changes the particles: another clip, edited keys, a turned view, their switch."""

from contextlib import ExitStack
from functools import partial
from typing import Any

import bpy
from bpy.app import handlers
from bpy.props import BoolProperty
from bpy.types import ID, Context, Depsgraph, Object, PropertyGroup, Scene
from mathutils import Euler

from .....blender import compat
from .....scene import actions, models, playback, stored
from .. import node
from . import preview
from .timeline import Timeline

# This has what each viewport was last drawn with, by its address.
_views: dict[int, tuple[Euler, list[int]]] = {}
# This has fingerprints of each Action's curves as last seen, by its and its player's session id.
_keys: dict[int, dict[int, object]] = {}
_undo = ExitStack()


def _chain(item: Object | None) -> list[Object]:
    return [item, *_chain(item.parent)] if item else []


def _by_owner(scene: Scene) -> dict[Object | None, list[Object]]:
    """Returns the particles that are showing, by their emitters' armatures or Empties."""
    found: dict[Object | None, list[Object]] = {}
    for item in preview.all_in(scene):
        if not (item.hide_viewport or item.library or (item.parent and item.parent.mode == "EDIT")):
            found.setdefault(item.parent, []).append(item)
    return found


def _refresh(scene: Scene, owner: Object | None, shown: list[Object], edited: set[ID]) -> None:
    """Notes the history of each of the owner's emitters anew if that is out of date."""
    model = owner and models.around(owner)
    if model and model.collection and stored.refusal(model.collection):
        return
    timeline = model and Timeline.of(model, scene)
    playing = list(filter(None, map(actions.active, _chain(owner))))
    state = repr((timeline, [action.name for action in playing]))
    is_stale = not edited.isdisjoint([*playing, *(o.data for o in _chain(owner) if o.pose)])
    for item in (each for each in shown if is_stale or each.get(preview.NOTED_FOR) != state):
        item[preview.NOTED_FOR], own = state, node.of_object(item)
        if timeline and own and own.type == "emitter":
            preview.refresh(item, own, timeline)
        else:
            preview.clear(item)  # Its emitter was deleted.


def _is_idle() -> bool:
    return playback.is_paused() or not bpy.data.hair_curves or bpy.app.is_job_running("RENDER")


@handlers.persistent
def _follow_edits(scene: Scene, graph: Depsgraph) -> None:
    if _is_idle():
        return
    edited = {update.id.original for update in graph.updates}
    for block in edited:
        _keys.pop(block.session_uid, None)
        # An emitter may have been duplicated.
        if isinstance(block, Object) and (block.type == "EMPTY" or block.data in edited):
            preview.add_missing(block)
    for owner, shown in _by_owner(scene).items():
        # Those of an import wait until they are looked at, so that it is quick.
        if started := [item for item in shown if preview.NOTED_FOR in item]:
            _refresh(scene, owner, started, edited)


def _rekeyed(items: set[Object]) -> set[ID]:
    """Returns those of their Actions whose keys are not as they were last seen."""
    from .....scene import fcurve_io

    found = set()
    for item in items:
        if action := actions.active(item):
            now = fcurve_io.fingerprints_by_path(compat.fcurves(action, item))
            seen = _keys.setdefault(action.session_uid, {})
            if seen.get(item.session_uid) != now:
                seen[item.session_uid] = now
                found.add(action)
    return found


def _follow_all(scene: Scene) -> None:
    by_owner = {} if _is_idle() else _by_owner(scene)
    edited = _rekeyed({item for owner in by_owner for item in _chain(owner)}) if by_owner else set()
    for owner, shown in by_owner.items():
        _refresh(scene, owner, shown, edited)


@handlers.persistent
def _follow_frame(scene: Scene, *_: Any) -> None:
    """Catches up with a script, which can change keys and the frame with no update in between."""
    screen = bpy.context.screen
    if not (screen and screen.is_animation_playing):
        _follow_all(scene)


def _show_to(rotation: Euler, are_new: bool) -> None:
    from . import tree

    if are_new:
        _follow_all(bpy.context.scene)
    tree.face(rotation)


def _follow_view() -> None:
    """Turns the particles to the viewport that was last turned. Drawing may not change data."""
    view = bpy.context.region_data
    if not view or _is_idle():
        return
    rotation = view.view_matrix.inverted_safe().to_euler()
    blocks = [each.session_uid for each in (*bpy.data.hair_curves, *bpy.data.node_groups)]
    before = _views.get(view.as_pointer(), (None, None))
    if before != (rotation, blocks):
        _views[view.as_pointer()] = (rotation, blocks)
        bpy.app.timers.register(partial(_show_to, rotation, blocks != before[1]))


@handlers.persistent
def _forget(*_: Any) -> None:
    _views.clear()
    _keys.clear()


def _switch(group: Any, _: Context) -> None:
    """Also gives their particles to emitters that have none, as those of an older .blend."""
    scene = group.id_data
    for item in scene.objects[:] if group.show_particles else ():
        preview.add_missing(item)
    for item in preview.all_in(scene):
        preview.switch(item, group.show_particles)
        item[preview.NOTED_FOR] = ""


class OldbonesNwnScene(PropertyGroup):
    ATTRIBUTES = ()

    show_particles: BoolProperty(
        name="Show Particles",
        description="Emitters show their particles, much as the game will. They are never exported",
        default=True,
        options=set(),
        update=_switch,
    )

    @classmethod
    def register(cls) -> None:
        rows: list[tuple[str, Any]] = [
            ("depsgraph_update_post", _follow_edits),
            ("frame_change_pre", _follow_frame),
        ]
        rows += [(name, _forget) for name in ("load_post", "undo_post", "redo_post")]
        for name, callback in rows:
            getattr(handlers, name).append(callback)
            _undo.callback(getattr(handlers, name).remove, callback)
        space = bpy.types.SpaceView3D
        drawing = space.draw_handler_add(_follow_view, (), "WINDOW", "POST_VIEW")
        _undo.callback(space.draw_handler_remove, drawing, "WINDOW")

    @classmethod
    def unregister(cls) -> None:
        _undo.close()


POINTERS = ((Scene, "oldbones_nwn", OldbonesNwnScene),)

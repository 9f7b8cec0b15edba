"""Notices what changes the particles: another clip, edited keys, a turned view, their switch."""

from contextlib import ExitStack
from functools import partial
from typing import Any

import bpy
from bpy.app import handlers
from bpy.props import BoolProperty
from bpy.types import Action, Armature, Context, Depsgraph, Object, PropertyGroup, Scene

from .....scene import actions, models, playback, stored
from .. import node
from . import preview
from .timeline import Timeline

# This has the rotation that each viewport was last drawn with.
_views: dict[int, Any] = {}
_undo = ExitStack()


def _movers(item: Object | None) -> list[Action | Armature | None]:
    """Returns the Actions and armatures that place the object."""
    if not item:
        return []
    return [actions.active(item), item.data if item.pose else None, *_movers(item.parent)]


@handlers.persistent
def refresh(scene: Scene, graph: Depsgraph | None = None) -> None:
    """Notes the history of each emitter anew if that is out of date."""
    if playback.is_paused():
        return
    shown = [o for o in preview.all_in(scene) if o.parent and not (o.hide_viewport or o.library)]
    is_edit = shown and graph and graph.mode == "VIEWPORT"
    edited = {update.id.original for update in graph.updates} if graph and is_edit else set()
    for owner in {item.parent for item in shown if item.parent.mode != "EDIT"}:
        model, movers = models.around(owner), list(filter(None, _movers(owner)))
        if model.collection and stored.refusal(model.collection):
            continue
        timeline = Timeline.of(model, scene)
        state = repr((*timeline, *(each.name for each in movers)))
        is_stale = not edited.isdisjoint(movers)
        for item in (each for each in shown if each.parent == owner):
            if is_stale or item.get(preview.NOTED_FOR) != state:
                item[preview.NOTED_FOR] = state
                preview.refresh(item, node.of_object(item), timeline)


def _follow_view() -> None:
    """Turns the particles to the viewport that was last turned. Drawing may not change data."""
    view = bpy.context.region_data
    if not (view and bpy.data.hair_curves):
        return
    from . import tree

    rotation = view.view_matrix.inverted_safe().to_euler()
    state = (rotation[:], len(bpy.data.node_groups))
    if _views.get(view.as_pointer()) != state and not bpy.app.is_job_running("RENDER"):
        _views[view.as_pointer()] = state
        bpy.app.timers.register(partial(tree.face, rotation))


@handlers.persistent
def _forget_views(*_: Any) -> None:
    _views.clear()


def _switch(group: Any, _: Context) -> None:
    """Also gives their particles to emitters that have none, as those of an older .blend."""
    scene = group.id_data
    for item in scene.objects[:] if group.show_particles else ():
        bones = item.data.bones if item.pose else ()
        for each in (node.Node(item, bone) for bone in bones or [None]):
            if each.type == "emitter" and not item.library:
                preview.show(each)
    for item in preview.all_in(scene):
        preview.switch(item, group.show_particles)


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
        changes = ("depsgraph_update_post", "frame_change_pre", "frame_change_post")
        rows = [(name, refresh) for name in changes]
        rows += [(name, _forget_views) for name in ("load_post", "undo_post", "redo_post")]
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

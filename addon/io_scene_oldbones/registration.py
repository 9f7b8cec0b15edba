"""Registers all that the extension adds to Blender.

Modules that need numpy are imported by the operators that use them, to keep Blender's start quick.
"""

from collections.abc import Callable
from contextlib import ExitStack
from types import ModuleType

import bpy
from bpy.app import handlers
from bpy.types import SpaceDopeSheetEditor, SpaceView3D, bpy_struct

from .blender import compat, edit_mode, undo
from .games import cal3d, nwn, picotron, quake, tomb
from .scene import (
    bone_match,
    destinations,
    growth,
    keying,
    last_exports,
    playback,
    preferences,
    properties,
    registry,
    reports,
    sources,
    user_games,
    vertex_edits,
)
from .scene.whole_model import lock_generated
from .ui import (
    checks_panel,
    clips_panel,
    frames_panels,
    model_panel,
    models_panel,
    painting,
    remastering,
    retarget_panel,
    timeline_events,
    window_state,
)
from .ui.browser import games as game_list
from .ui.browser import operators as browsing
from .ui.browser import panel as browser
from .ui.browser import shelf
from .ui.operators import (
    checking,
    clips,
    conflicts,
    edit_frame,
    export_again,
    exporting,
    frames,
    gltf_fbx,
    importing,
    making,
    repairing,
    report_list,
    retargeting,
    timing,
    viewing,
)


def _classes_of(module: ModuleType) -> list[type]:
    """Returns the Blender classes that the module defines, in the order of their definitions."""
    classes = (each for each in vars(module).values() if isinstance(each, type))
    return [c for c in classes if c.__module__ == module.__name__ and issubclass(c, bpy_struct)]


_GAMES = [game.GAME for game in (quake, nwn, tomb, cal3d, picotron)]
registry.GAMES.update((game.name, game) for game in _GAMES)

_MODULES = (
    *(user_games, preferences),
    *(properties, keying, report_list, repairing, window_state, making, viewing),
    *(models_panel, model_panel, checks_panel, clips_panel, painting, frames_panels),
    *(bone_match, retargeting, retarget_panel),
    *(importing, conflicts, export_again, gltf_fbx, clips, frames, timing, edit_frame),
    remastering,
    *(module for game in _GAMES for module in game.modules),
    *(game_list, browsing, browser),
)
_CLASSES = [
    *(cls for module in _MODULES for cls in _classes_of(module)),
    *map(exporting.file_handler, exporting.Exporter.__subclasses__()),
    checking.check_operator(),
    making.make_operator(),
]
_POINTERS = (
    *properties.POINTERS,
    *window_state.POINTERS,
    *bone_match.POINTERS,
    *models_panel.POINTERS,
    *browser.POINTERS,
    *(pointer for game in _GAMES for pointer in game.pointers),
)
# Each row has a list of handlers or a menu, and the function to append to it.
_CALLBACKS = (
    (handlers.depsgraph_update_post, playback.reset_changed_models),
    (handlers.depsgraph_update_post, playback.unmark_edited_clips),
    (handlers.frame_change_pre, playback.reset_changed_models),
    (handlers.depsgraph_update_post, edit_mode.return_to_basis),
    (handlers.depsgraph_update_post, growth.follow_keys),
    (handlers.depsgraph_update_post, keying.choose_keying_set),
    (handlers.depsgraph_update_post, vertex_edits.notice),
    *((handlers.load_post, each.forget_all) for each in (growth, vertex_edits, painting)),
    *(
        (each, forget)
        for each in (handlers.undo_post, handlers.redo_post)
        for forget in (painting.forget_blocks, growth.forget_all)
    ),
    (handlers.depsgraph_update_post, lock_generated),
    (handlers.frame_change_post, undo.note_playback),
    *(
        (each, forget)
        for each in (handlers.undo_pre, handlers.redo_pre)
        for forget in (playback.forget_actions, undo.forget_playback)
    ),
    *((each, edit_mode.resume) for each in (handlers.undo_post, handlers.redo_post)),
    *((after_reading, sources.migrate) for after_reading in compat.AFTER_READING),
    (handlers.save_pre, sources.migrate),
    *((each, sources.keep_paths_relative) for each in (handlers.load_post, handlers.save_pre)),
    (handlers.save_pre, sources.clear_old_paths),
    *((handlers.save_pre, each.store_all) for each in (last_exports, destinations)),
    *((handlers.load_post, each.forget_all) for each in (last_exports, destinations, reports)),
    (handlers.depsgraph_update_post, reports.notice_edits),
    (handlers.frame_change_post, reports.notice_frame),
    (handlers.animation_playback_pre, reports.notice_playback),
    *((each, reports.notice_undo) for each in (handlers.undo_post, handlers.redo_post)),
    (bpy.types.TOPBAR_MT_file_import, importing.draw_menu),
    (bpy.types.TOPBAR_MT_file_import, browsing.draw_menu),
    (preferences.SECTIONS, game_list.draw_list),
    (bpy.types.TOPBAR_MT_file_export, exporting.draw_menu),
    (bpy.types.TOPBAR_MT_render, picotron.panels.draw_menu),
)
# Turning the extension off waits at most so many seconds for the browser's thread.
_PATIENCE = 3
_undo = ExitStack()
unregister = _undo.close


def _run_command(arguments: list[str]) -> int:
    from .cli import command

    return command.main(arguments)


def _stop_timer(timer: Callable[[], float]) -> None:
    if bpy.app.timers.is_registered(timer):
        bpy.app.timers.unregister(timer)


def register() -> None:
    command = bpy.utils.register_cli_command("oldbones", _run_command)
    _undo.callback(bpy.utils.unregister_cli_command, command)
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
        _undo.callback(bpy.utils.unregister_class, cls)
    for owner, name, group in _POINTERS:
        setattr(owner, name, bpy.props.PointerProperty(type=group))
        _undo.callback(delattr, owner, name)
    for callbacks, callback in _CALLBACKS:
        callbacks.append(callback)
        _undo.callback(callbacks.remove, callback)
    _undo.enter_context(browsing.wheel_keys())
    _undo.callback(shelf.close, _PATIENCE)
    bpy.app.timers.register(painting.follow_brush, first_interval=1, persistent=True)
    _undo.callback(_stop_timer, painting.follow_brush)
    for draw in filter(None, (game.draw_overlay for game in _GAMES)):
        handler = SpaceView3D.draw_handler_add(draw, (), "WINDOW", "POST_VIEW")
        _undo.callback(SpaceView3D.draw_handler_remove, handler, "WINDOW")
    handler = SpaceDopeSheetEditor.draw_handler_add(
        timeline_events.draw, (), "WINDOW", "POST_PIXEL"
    )
    _undo.callback(SpaceDopeSheetEditor.draw_handler_remove, handler, "WINDOW")

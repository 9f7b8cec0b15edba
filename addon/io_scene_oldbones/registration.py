"""All that the extension adds to Blender.

Modules that need numpy are imported by the operators that use them, to keep Blender's start quick.
"""

import bpy

from . import games
from .blender import compat, edit_mode
from .games.quake import skins
from .scene import images, last_exports, playback, properties, sources
from .ui import panels, window_state
from .ui.operators import (
    checking,
    clips,
    edit_frame,
    exporting,
    frame_tools,
    gltf_fbx,
    importing,
    timing,
)

_CLASSES = (
    *properties.CLASSES,
    *window_state.CLASSES,
    *checking.CLASSES,
    *frame_tools.CLASSES,
    *importing.CLASSES,
    *gltf_fbx.CLASSES,
    *clips.CLASSES,
    *timing.CLASSES,
    *edit_frame.CLASSES,
    *skins.CLASSES,
    *panels.CLASSES,
    *games.CLASSES,
)
_HANDLERS = (
    (bpy.app.handlers.depsgraph_update_post, playback.reset_changed_models),
    (bpy.app.handlers.depsgraph_update_post, playback.adopt_edited_clips),
    (bpy.app.handlers.frame_change_pre, playback.reset_changed_models),
    (bpy.app.handlers.depsgraph_update_post, edit_mode.return_to_basis),
    *((handlers, sources.migrate) for handlers in compat.AFTER_READING),
    (bpy.app.handlers.save_pre, sources.migrate),
    (bpy.app.handlers.save_pre, images.clear_old_paths),
    (bpy.app.handlers.save_pre, last_exports.store_all),
    (bpy.app.handlers.load_post, last_exports.forget_all),
)
_MENUS = (
    (bpy.types.TOPBAR_MT_file_import, importing.draw_menu),
    (bpy.types.TOPBAR_MT_file_export, exporting.draw_menu),
)
_POINTERS = (*properties.POINTERS, *window_state.POINTERS, *games.POINTERS)
_commands: list[object] = []


def _run_command(arguments: list[str]) -> int:
    from .cli import command

    return command.main(arguments)


def register() -> None:
    _commands.append(bpy.utils.register_cli_command("oldbones", _run_command))
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    for owner, name, group in _POINTERS:
        setattr(owner, name, bpy.props.PointerProperty(type=group))
    for entries, entry in (*_HANDLERS, *_MENUS):
        entries.append(entry)
    games.start()


def unregister() -> None:
    games.stop()
    bpy.utils.unregister_cli_command(_commands.pop())
    for entries, entry in (*_HANDLERS, *_MENUS):
        entries.remove(entry)
    for owner, name, _ in _POINTERS:
        delattr(owner, name)
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)

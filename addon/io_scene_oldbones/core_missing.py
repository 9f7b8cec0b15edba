"""Takes the extension's place when its core can't be used, and says which zip to get."""

import sys
import textwrap
from contextlib import ExitStack

import bpy
from bpy.app import timers
from bpy.props import StringProperty
from bpy.types import AddonPreferences, Context, Menu, Operator, Panel, UILayout

from .core_check import ADVICE

_TITLE = "oldbones Can't Run"
_MESSAGE = " ".join(ADVICE)
_MENUS = (bpy.types.TOPBAR_MT_file_import, bpy.types.TOPBAR_MT_file_export)
_undo = ExitStack()
unregister = _undo.close


def _draw(layout: UILayout, width: int) -> None:
    """Draws the advice. A label is one line, so the text is broken at `width` letters."""
    for text, is_cause in ((" ".join(ADVICE[:-1]), False), (ADVICE[-1], True)):
        column = layout.column(align=True)
        column.active = not is_cause
        for line in textwrap.wrap(text, width, break_on_hyphens=False):
            column.label(text=line)


class OldbonesMissingPreferences(AddonPreferences):
    bl_idname = __package__

    def draw(self, _: Context) -> None:
        self.layout.label(text=_TITLE, icon="ERROR")
        _draw(self.layout, 70)


class OLDBONES_PT_missing(Panel):
    bl_label = _TITLE
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "oldbones"

    def draw(self, _: Context) -> None:
        _draw(self.layout, 34)


class IMPORT_SCENE_OT_oldbones_missing(Operator):
    bl_idname = "import_scene.oldbones"
    bl_label = _TITLE
    bl_description = _MESSAGE

    filepath: StringProperty(options={"HIDDEN"})

    def execute(self, _: Context) -> set[str]:
        self.report({"ERROR"}, "\n".join(ADVICE))
        return {"CANCELLED"}


_CLASSES = (OldbonesMissingPreferences, OLDBONES_PT_missing, IMPORT_SCENE_OT_oldbones_missing)


def _draw_menu(menu: Menu, _: Context) -> None:
    menu.layout.operator(IMPORT_SCENE_OT_oldbones_missing.bl_idname, icon="ERROR")


def _pop_up() -> None:
    manager = bpy.context.window_manager
    with bpy.context.temp_override(window=manager.windows[-1]):
        manager.popup_menu(lambda menu, _: _draw(menu.layout, 70), title=_TITLE, icon="ERROR")


def register() -> None:
    print(_MESSAGE, file=sys.stderr)
    command = bpy.utils.register_cli_command("oldbones", lambda _: 1)
    _undo.callback(bpy.utils.unregister_cli_command, command)
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
        _undo.callback(bpy.utils.unregister_class, cls)
    for menu in _MENUS:
        menu.append(_draw_menu)
        _undo.callback(menu.remove, _draw_menu)
    if not bpy.app.background:
        timers.register(_pop_up, first_interval=1)
        _undo.callback(lambda: timers.is_registered(_pop_up) and timers.unregister(_pop_up))

"""Gives game code what it needs: a weapon's call, frame numbers, a player's clips."""

import bpy
from bpy.props import EnumProperty
from bpy.types import Context, Panel, Text

from oldbones import _core

from ...editing import clip_list
from ...scene import models, playback, scope
from ...scene.actions import clip_name
from ...scene.clips import clip_seconds
from ...scene.models import SceneModel
from ...scene.names import without_number
from ...ui.operators import exporting
from ...ui.operators.base import Editing, Reporting
from ...ui.panels import OfModel, draw_text
from .figures import is_quake3_player

FPS = 10
_CODE_FILES = {"md2": ".h", "quake-mdl": ".qc"}
ORDERS = [
    ("LIST", "As Listed", "The clips keep their order, unless the model's kind has one"),
    ("WEAPON", "View Weapon", "In Quake II activate, fire, idle, deactivate; in Quake idle, fire"),
    ("PLAYER", "Player", "A player's 20 clips, each stretched to its fixed length"),
]


def _format_of(model: SceneModel) -> str:
    return "quake-mdl" if model.format in ("quake-mdl", "md3", "md5") else "md2"


def _text_name(model: SceneModel) -> str:
    return without_number(model.name)[:59] + _CODE_FILES[_format_of(model)]


class OLDBONES_OT_write_game_code(Reporting):
    """Put the game code for the frames on the clipboard, and in the Text Editor"""

    bl_idname = "oldbones.write_game_code"
    bl_label = "Game Code"
    bl_options = {"UNDO"}

    order: EnumProperty(
        name="Order",
        description="The order that you will export the clips in, which numbers their frames",
        items=ORDERS,
    )

    def run(self, context: Context) -> None:
        model = scope.find(context, "AUTO")
        format = _format_of(model)
        save = exporting.dry_run(context, model, format, order=self.order, header=True)
        text = bpy.data.texts.get(_text_name(model)) or bpy.data.texts.new(_text_name(model))
        text.from_string(
            save.encode().files[save.path.with_suffix(_CODE_FILES[format]).name].decode()
        )
        context.window_manager.clipboard = text.as_string()


class OLDBONES_OT_mark_weapon_frame(Editing):
    """Mark the current frame as one where the weapon fires, or where idling may pause"""

    bl_idname = "oldbones.mark_weapon_frame"
    bl_label = "Mark Frame"

    kind: EnumProperty(
        name="Kind",
        description="Which list of frames in the game's code it goes into",
        items=[
            ("FIRE", "Fire", "The weapon fires its shot on this frame"),
            ("PAUSE", "Pause", "Idling may rest on this frame for a while"),
        ],
    )

    def run(self, context: Context) -> None:
        markers = models.require_action(models.require_active(context)).pose_markers
        name, frame = self.kind.lower(), context.scene.frame_current
        if old := next((m for m in markers if (m.name, m.frame) == (name, frame)), None):
            markers.remove(old)
        else:
            markers.new(name).frame = frame
        for area in context.screen.areas if context.screen else ():
            area.tag_redraw()


class OLDBONES_OT_set_up_player(Editing):
    """Add those of a player's 20 clips that are missing, at their lengths, and order them all"""

    bl_idname = "oldbones.set_up_player"
    bl_label = "Set Up Player"

    def run(self, context: Context) -> list[str]:
        model = models.require_active(context)
        present = {clip_name(action).lower(): action for action in model.actions}
        warnings = []
        for position, clip in enumerate(_core.player_clips(_format_of(model))):
            name, count = clip.name, clip.frames
            action = next((present[n] for n in (name, *clip.spellings) if n in present), None)
            action = action or clip_list.add(context, model, name, count, FPS)
            clip_list.move(model, action, position)
            frames = round(clip_seconds(action, context.scene) * FPS)
            if frames != count:
                warnings.append(
                    f'"{action.name}" has {frames} frames, not {count}; '
                    "export with Order: Player to stretch it"
                )
        clip_list.order_frames(context, model)
        playback.choose_clip(context, model.animated, model.actions[0])
        return warnings


def _call_in(text: Text) -> list[str]:
    lines = (line.body.strip() for line in text.lines)
    return [line for line in lines if "_frames" in line and not line.startswith(("#", "$"))]


class OLDBONES_PT_quake_code(OfModel, Panel):
    bl_label = "Game Code"
    bl_options = {"DEFAULT_CLOSED"}
    suits = staticmethod(
        lambda model: model.animated and model.game == "quake" and not is_quake3_player(model)
    )

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        if model.action:
            layout.prop(model.action.oldbones_quake, "role")
        if model.action and _format_of(model) == "md2":
            row = layout.row(align=True)
            for kind in ("Fire", "Pause"):
                mark = row.operator("oldbones.mark_weapon_frame", text=kind, icon="MARKER")
                mark.kind = kind.upper()
        layout.operator("oldbones.set_up_player", icon="COMMUNITY")
        layout.operator_menu_enum("oldbones.write_game_code", "order", icon="TEXT")
        text = bpy.data.texts.get(_text_name(model))
        for line in _call_in(text) if text else ():
            draw_text(layout, context, line)

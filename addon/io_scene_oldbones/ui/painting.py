"""Paints a paletted skin in the game's colours, with its panel and the timer that follows a brush.

Solid shading and the Image Editor show an image itself, whatever a material's nodes make of it. So
it is the painted pixels that change. Blender has no handler for a stroke.
"""

import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import ID, Context, Panel

from oldbones import Error
from oldbones._formats import FORMATS

from ..blender import undo
from ..scene import destinations, models, playback, registry, sources
from ..scene.models import SceneModel
from .operators import exporting
from .operators.base import Reporting
from .panels import OfModel

if TYPE_CHECKING:
    from oldbones._parts import Array

    from ..editing.painting import Canvas, Colouring

# The timer waits at least so many seconds, and so many times as long as it has worked.
_IDLE, _BUSY, _REST = 0.25, 0.05, 4
# These go by their images' session ids. The first pixels outlast a session, as undo does.
_canvases: dict[int, "Canvas"] = {}
_first_pixels: dict[int, "Array"] = {}


def has_palette(model: SceneModel) -> bool:
    # The engines that show a replacement show its skins in full colour.
    is_paletted = model.game and registry.GAMES[model.game].has_palette
    return bool(is_paletted and model.meshes and not FORMATS[model.format].replaces)


def _colouring(context: Context, model: SceneModel) -> "Colouring":
    """Goes by the model's last export, or else by the usual one into its own file."""
    from ..editing.painting import Colouring
    from ..exporter.context import Options

    last, target = destinations.recall(model.collection), registry.targets().get(model.format)
    if last and not (target and last.exporter == target.exporter.bl_idname):
        last = None
    own = sources.source_path(model.source) if model.source else Path(bpy.path.abspath("//model"))
    path = last.path if last else own
    options: dict[str, Any] = {"format": model.format}
    if target:
        chosen = (last.options if last else {}) | {"filepath": str(path)}
        options = target.exporter.game_options(
            exporting.with_defaults(target.exporter, **chosen), model
        )
    return Colouring(context.scene, model, Options(**options), path)


def _offer_palette(context: Context, colouring: "Colouring") -> None:
    from ..editing.painting import brush_palette

    for image, material in list(colouring.skins().items())[:1]:
        context.scene.tool_settings.image_paint.palette = brush_palette(colouring, image, material)


def _is_painting(context: Context) -> bool:
    item = context.view_layer.objects.active
    areas = (area for window in context.window_manager.windows for area in window.screen.areas)
    return bool(item and item.mode == "TEXTURE_PAINT") or any(
        area.type == "IMAGE_EDITOR" and area.spaces.active.mode == "PAINT" for area in areas
    )


class _Session:
    """Holds what is slow to find out about the model that is being painted."""

    colouring: "Colouring | None" = None
    #: It holds while these stay the same.
    facts: Any = None


def _follow(context: Context, model: SceneModel) -> None:
    from ..editing.painting import Canvas

    facts = (model, destinations.recall(model.collection))
    if not _Session.colouring or facts != _Session.facts:
        _Session.colouring, _Session.facts = _colouring(context, model), facts
        if not context.scene.tool_settings.image_paint.palette:
            _offer_palette(context, _Session.colouring)
    for image, material in _Session.colouring.skins().items():
        key = image.session_uid
        if key not in _canvases:
            _canvases[key] = Canvas(image, _first_pixels.get(key))
            _first_pixels[key] = _canvases[key].unpainted[0]
        elif image.is_dirty and _canvases[key].follow(_Session.colouring, image, material):
            for window in context.window_manager.windows:
                for area in window.screen.areas:
                    area.tag_redraw()


def follow_brush() -> float:
    """Is a timer, and so returns how long to wait."""
    context, began = bpy.context, time.monotonic()
    model = models.find_active(context) if _is_painting(context) else None
    if playback.is_paused():
        return _IDLE
    if not (model and has_palette(model) and model.home.oldbones.game_colours):
        _canvases.clear()
        forget_blocks()
        return _IDLE
    # Export reports what is wrong with the model's files.
    with suppress(Error):
        _follow(context, model)
    return max(_BUSY, _REST * (time.monotonic() - began))


@bpy.app.handlers.persistent
def forget_blocks(*_: Any) -> None:
    """Lets go of all data-blocks, which undo may replace."""
    _Session.colouring = _Session.facts = None


@bpy.app.handlers.persistent
def forget_all(*_: Any) -> None:
    forget_blocks()
    _canvases.clear()
    _first_pixels.clear()


def _paletted_model(context: Context) -> SceneModel:
    model = models.require_active(context)
    if not has_palette(model):
        raise Error(f'"{model.name}" has no skin with a palette; Quake and Picotron models do')
    return model


class OLDBONES_OT_paint_skin(Reporting):
    """Paint on the model in Texture Paint mode, with the game's palette for the brush"""

    bl_idname = "oldbones.paint_skin"
    bl_label = "Paint Skin"
    bl_options = {"UNDO"}

    def run(self, context: Context) -> None:
        model = _paletted_model(context)
        item = context.object if context.object in model.meshes else model.meshes[0]
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        colouring = _colouring(context, model)
        if not colouring.skins():
            raise Error(f'"{model.name}" shows no plain image; give its material an Image Texture')
        _offer_palette(context, colouring)
        models.make_active(context, SceneModel(None, [item]))
        undo.enter_texture_paint()
        follow_brush()


class OLDBONES_OT_convert_skin(Reporting):
    """Show all of each skin as the game will, by a copy of its image in the palette's colours"""

    bl_idname = "oldbones.convert_skin"
    bl_label = "Convert Whole Skin"
    bl_options = {"UNDO"}

    def changed(self, model: SceneModel) -> list[ID | None]:
        return [slot.material for item in model.meshes for slot in item.material_slots]

    def run(self, context: Context) -> None:
        from ..editing.painting import convert

        count = convert(_colouring(context, _paletted_model(context)))
        self.inform(f"Images converted: {count}" if count else "It has the game's colours already")


class OLDBONES_PT_painting(OfModel, Panel):
    bl_label = "Painting"
    suits = staticmethod(has_palette)

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        if context.mode == "PAINT_TEXTURE":
            row = layout.row(align=True)
            row.operator("oldbones.finish_editing", text="Done", icon="CHECKMARK")
            row.popover("OLDBONES_PT_palette", icon="COLOR")
        else:
            layout.operator("oldbones.paint_skin", icon="BRUSH_DATA")
        layout.prop(model.home.oldbones, "game_colours")
        if not model.is_imported:
            layout.operator("oldbones.convert_skin")


class OLDBONES_PT_palette(Panel):
    """Choose one of the game's colours for the brush"""

    # It opens over the sidebar, which has no room for it, and is as wide as a ramp of 16 colours.
    bl_label = "Palette"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_ui_units_x = 16

    def draw(self, context: Context) -> None:
        self.layout.template_palette(context.tool_settings.image_paint, "palette")

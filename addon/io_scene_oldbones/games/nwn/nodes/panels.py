"""Draws the panels of the active node."""

from collections.abc import Callable, Iterable
from typing import Any

import bpy
from bpy.types import Context, Panel, UILayout

from ....scene import models
from ....ui.panels import Sidebar, draw_text
from .. import keywords, labels
from ..panels import Part
from . import node, objects
from .node import Node

# Each of an emitter's sub-panels has these settings.
SECTIONS = {
    "Birth": "update birthrate spawntype lifeexp loop xsize ysize blastradius blastlength",
    "Motion": "velocity randvel spread mass particlerot affectedbywind bounce bounce_co splat "
    "inherit inherit_part inherit_local inheritvel",
    "Look": "render_mode blurlength deadspace blend colorstart colorend alphastart alphaend "
    "sizestart sizeend sizestart_y sizeend_y m_istinted renderorder",
    "Texture": "texture xgrid ygrid framestart frameend fps random chunkname",
    "Target": "p2p p2p_sel p2p_bezier2 p2p_bezier3 combinetime grav drag threshold "
    "lightningdelay lightningradius lightningscale",
    "Without Effect": "colormid alphamid sizemid sizemid_y percentstart percentmid percentend "
    "twosidedtex inheritcolor",
}
_OPEN = ("Birth", "Look")
# These settings of an emitter apply only if its others are so.
_CONDITIONS: dict[str, Callable[[Any], object]] = {
    "spawntype": lambda own: own.update.lower() == "fountain",
    "loop": lambda own: own.update.lower() == "single",
    "blastradius blastlength": lambda own: own.update.lower() == "explosion",
    "lightningdelay lightningradius lightningscale": lambda own: own.update.lower() == "lightning",
    "bounce_co splat": lambda own: own.bounce,
    "blurlength deadspace": lambda own: own.render_mode.lower() == "motion_blur",
    "framestart frameend fps random": lambda own: own.xgrid * own.ygrid > 1,
    "p2p_sel": lambda own: own.p2p,
    "p2p_bezier2 p2p_bezier3 combinetime": lambda own: own.p2p and own.p2p_sel == 1,
    "grav drag threshold": lambda own: own.p2p and own.p2p_sel != 1,
}
# An artist's lamp has these itself.
_OF_LAMP = ("color", "multiplier", "shadow")


def applying(names: Iterable[str], settings: Any) -> list[str]:
    idle = [each.split() for each, holds in _CONDITIONS.items() if not holds(settings)]
    return [name for name in names if not any(name in each for each in idle)]


def _draw_values(layout: UILayout, own: Node, names: Iterable[str]) -> None:
    """Draws each value as the active clip has it: keyed, or else at rest with a dot to key it."""
    layout.use_property_decorate = False
    column, keyed = layout.column(align=True), own.curves()
    is_lamp = own.owner.type == "LIGHT"
    keyable = () if is_lamp else [setting.name for setting in keywords.keyable(own.type)]
    for name in names:
        # A number's or a tick box's label is whole only if it has all the row.
        field = own.settings.bl_rna.properties[name]
        is_beside = field.type in ("STRING", "ENUM") or getattr(field, "is_array", False)
        row = column.row(align=True)
        row.use_property_split = is_beside
        if name in keyed and name in own.posed:
            row.prop(own.posed, f'["{name}"]', text=labels.LABELS[name].name)
            row.prop_decorator(own.posed, f'["{name}"]', index=0)
            row = column.row(align=True)
            row.active, row.use_property_split = False, is_beside
            row.prop(own.settings, name, text="In Other Clips")
        else:
            row.prop(
                bpy.context.scene.oldbones_nwn_at_rest if name in keyable else own.settings, name
            )
        if name in keyable and name not in keyed:
            dot = row.operator("oldbones.key_node_value", text="", icon="DECORATE", emboss=False)
            dot.setting = name
        else:
            row.label(icon="BLANK1")


def _draw_emitter(layout: UILayout, own: Node) -> None:
    for title, names in SECTIONS.items():
        header, body = layout.panel(f"oldbones emitter {title}", default_closed=title not in _OPEN)
        header.label(text=title)
        if body and title == "Texture":
            body.template_ID(own.settings, "image", open="image.open")
        if body:
            _draw_values(body, own, applying(names.split(), own.settings))


def _draw_lamp(layout: UILayout, own: Node) -> None:
    column = layout.column()
    column.use_property_split = True
    for name in ("color", "energy", "use_shadow"):
        column.prop(own.owner.data, name)


def _draw_scrolling(layout: UILayout, own: Node) -> None:
    column = layout.column(align=True)
    column.use_property_split = column.use_property_decorate = True
    for name, axis in zip(objects.SCROLL, "UV", strict=True):
        if name in own.curves() and name in own.posed:
            column.prop(own.posed, f'["{name}"]', text=f"Scroll {axis}")


class OLDBONES_PT_nwn_node(Part, Sidebar, Panel):
    bl_label = "Node"

    def draw(self, context: Context) -> None:
        layout, own = self.layout, node.active(context)
        row = layout.row()
        row.menu("OLDBONES_MT_add_node", icon="ADD")
        row.prop(context.scene.oldbones_nwn, "show_particles", text="", icon="PARTICLES")
        if not own or own.owner not in models.require_active(context).objects:
            layout.label(text="Select a mesh, lamp, Empty or bone")
            return
        icon = "BONE_DATA" if own.bone else "OBJECT_DATA"
        layout.label(text=own.block.name, icon=icon, translate=False)
        names = [setting.name for setting in keywords.of(own.type)]
        if own.owner.type == "LIGHT":
            _draw_lamp(layout, own)
            _draw_values(layout, own, (name for name in names if name not in _OF_LAMP))
            return
        shown = labels.TYPES[own.type][0]
        layout.prop_menu_enum(own.settings, "node_type", text=shown)
        if own.settings.node_type not in (own.type, "dummy"):
            draw_text(layout, context, f"Such an object can only be a {shown.lower()} here.")
        if own.type == "emitter":
            _draw_emitter(layout, own)
        else:
            _draw_scrolling(layout, own)
            _draw_values(layout, own, names)

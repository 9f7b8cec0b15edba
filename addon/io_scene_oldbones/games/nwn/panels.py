"""Draws the sidebar's panels for Neverwinter Nights."""

from typing import Any

from bpy.types import Context, Panel, UILayout

from ...scene import models
from ...ui.panels import OfClip, OfModel
from . import keywords


def draw_settings(layout: UILayout, block: Any, owner: str) -> None:
    layout.use_property_split, layout.use_property_decorate = True, False
    column = layout.column(align=True)
    for setting in keywords.of(owner):
        column.prop(block.oldbones_nwn, setting.name)


class OLDBONES_PT_nwn(OfModel, Panel):
    bl_label = "Neverwinter Nights"
    suits = staticmethod(lambda model: model.game == "nwn")

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        layout.use_property_split, layout.use_property_decorate = True, False
        column = layout.column(align=True)
        for name in ("classification", "ignorefog", "shadow_meshes", "for_original_game"):
            column.prop(model.home.oldbones_nwn, name)
        column = layout.column(align=True)
        column.operator("oldbones.nwn_set_up", icon="ADD")
        column.operator("oldbones.attach_model", icon="LINKED")


class Part:
    bl_parent_id = "OLDBONES_PT_nwn"


class OLDBONES_PT_nwn_clip(Part, OfClip, Panel):
    bl_label = "Clip"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        draw_settings(self.layout, models.require_active(context).action, "clip")
        self.layout.operator("oldbones.overlay_clip", icon="NLA")

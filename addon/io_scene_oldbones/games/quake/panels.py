"""Draws the sidebar's panel for Quake and Quake II."""

from bpy.types import Context, Panel, PropertyGroup, UILayout

from ...scene import models
from ...ui.panels import OfModel
from .weapon import OLDBONES_OT_attach_weapon

_FLAGS = {
    0: "Rocket Trail",
    1: "Grenade Trail",
    2: "Blood Trail",
    3: "Spin",
    4: "Green Tracer",
    5: "Small Blood Trail",
    6: "Orange Tracer",
    7: "Purple Tracer",
    14: "See-Through (QuakeSpasm)",
}


def _draw_md2(layout: UILayout, model: models.SceneModel, settings: PropertyGroup) -> None:
    material = model.meshes and model.meshes[0].active_material
    if material:
        layout.prop(material.oldbones, "listed")
        if material.oldbones.listed:
            layout.prop(material.oldbones, "texture")
    layout.row().prop(settings, "skin_size")
    layout.prop(settings, "hd")
    layout.operator(OLDBONES_OT_attach_weapon.bl_idname, icon="LINKED")


def _draw_mdl(layout: UILayout, model: models.SceneModel, settings: PropertyGroup) -> None:
    if model.action:
        layout.prop(model.action.oldbones_quake, "group")
    column = layout.column(align=True)
    for bit, label in _FLAGS.items():
        column.prop(settings, "flag_bits", index=bit, text=label)
    layout.prop(settings, "sync")
    layout.column().prop(settings, "eye")


_DRAWERS = {"md2": _draw_md2, "quake-mdl": _draw_mdl}


class OLDBONES_PT_quake(OfModel, Panel):
    bl_label = "Quake"
    suits = staticmethod(lambda model: model.game == "quake")

    def draw(self, context: Context) -> None:
        model = models.require_active(context)
        if model.meshes:
            material = model.meshes[0].active_material
            text = material.name if material else "No Skin"
            self.layout.menu("OLDBONES_MT_skins", text=text, icon="TEXTURE")
        if model.collection:
            _DRAWERS[model.format](self.layout, model, model.collection.oldbones_quake)

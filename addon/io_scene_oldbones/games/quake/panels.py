"""Draws the sidebar's panel for Quake and Quake II."""

from bpy.types import Context, Material, Menu, Panel, PropertyGroup, UILayout

from oldbones._formats import FORMATS

from ...scene import models
from ...ui.panels import OfModel
from . import figures
from .properties import engine_items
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


def _draw_md2(layout: UILayout, material: Material | None, settings: PropertyGroup) -> None:
    if material:
        layout.prop(material.oldbones, "listed")
        row = layout.row()
        row.enabled = material.oldbones.listed
        row.prop(material.oldbones, "texture", text="", placeholder="The skin's path")
    column = layout.column(align=True)
    column.label(text="Skin Size:")
    column.row(align=True).prop(settings, "skin_size", text="")
    layout.prop(settings, "hd")


def _draw_mdl(layout: UILayout, material: Material | None, settings: PropertyGroup) -> None:
    if material:
        layout.prop(material.oldbones_quake, "joins_group")
        column = layout.column(align=True)
        column.label(text=f"Team colours of {material.name}:", translate=False)
        column.row(align=True).prop(material.oldbones_quake, "team", expand=True)
        for name in ("Shirt", "Trousers"):
            column.template_ID(
                material.oldbones_quake, f"{name.lower()}_mask", open="image.open", text=name
            )
    header, body = layout.panel("oldbones quake flags", default_closed=True)
    header.label(text="Effects and Header")
    if body:
        column = body.column(align=True)
        for bit, label in _FLAGS.items():
            column.prop(settings, "flag_bits", index=bit, text=label)
        body.prop(settings, "sync")
        body.column().prop(settings, "eye")
        body.prop(settings, "rapo")


def _draw_md3(layout: UILayout, material: Material | None, _: PropertyGroup) -> None:
    if material:
        layout.prop(material.oldbones, "texture", text="", placeholder="The skin's path")


def _draw_player(layout: UILayout, model: models.SceneModel) -> None:
    if model.action and model.action.oldbones.loop:
        layout.prop(model.action.oldbones_quake, "loop_frames")
    for name in ("sex", "footsteps", "head_offset", "fixed_legs", "fixed_torso"):
        layout.column().prop(model.home.oldbones_quake, name)


_DRAWERS = {"md2": _draw_md2, "md3": _draw_md3, "quake-mdl": _draw_mdl}


class OLDBONES_MT_quake_engines(Menu):
    """Choose the engine whose limits count, for skins, sharp edges and the checks"""

    bl_label = "Engine"

    def draw(self, context: Context) -> None:
        model = models.require_active(context)
        for name, *_ in engine_items(model.format):
            self.layout.prop_enum(model.home.oldbones_quake, "engine", name)


class OLDBONES_PT_quake(OfModel, Panel):
    bl_label = "Quake"
    suits = staticmethod(lambda model: model.game == "quake")

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        settings = model.home.oldbones_quake
        engine = layout.enum_item_name(settings, "engine", settings.engine)
        layout.menu("OLDBONES_MT_quake_engines", text=engine, icon="SETTINGS")
        if not model.is_imported:
            layout.prop(settings, "keeps_origin")
        has_parts = len(model.objects) > 1 and not FORMATS[model.format].replaces
        if has_parts and context.object in model.objects:
            is_player = figures.kind_of(model) == "PLAYER" and model.format == "md2"
            usual = figures.file_of(context.object, is_player)
            row = layout.split(factor=0.35)
            row.label(text="Own File")
            row.prop(context.object.oldbones_quake, "file", text="", placeholder=usual)
        if model.action and model.format == "quake-mdl":
            layout.prop(model.action.oldbones_quake, "group")
        item = context.object if context.object in model.meshes else next(iter(model.meshes), None)
        material = item.active_material if item else None
        if item:
            row = layout.row(align=True)
            row.menu(
                "OLDBONES_MT_skins", text=material.name if material else "No Skin", icon="TEXTURE"
            )
            row.operator("oldbones.add_skin", text="", icon="ADD")
        if draw := _DRAWERS.get(model.format):
            draw(layout, material, settings)
        if figures.is_quake3_player(model):
            _draw_player(layout, model)
        if model.format == "md2" and model.shaped:
            layout.operator(OLDBONES_OT_attach_weapon.bl_idname, icon="LINKED")

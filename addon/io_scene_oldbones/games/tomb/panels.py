"""Draws the sidebar's panels for a Tomb Raider model and its meshes."""

from typing import Any

from bpy.types import Context, Panel, UILayout, UIList

from ...scene import models
from ...ui.panels import OfModel, Rows
from . import spheres
from .fields import draw_box, draw_fields, draw_offset


def _is_static(model: models.SceneModel) -> bool:
    return model.record.get("kind", "" if model.rig else "STATIC") == "STATIC"


class OLDBONES_PT_tomb(OfModel, Panel):
    bl_label = "Tomb Raider"
    suits = staticmethod(lambda model: model.game == "tomb")

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        if not model.collection:
            return
        settings = model.collection.oldbones_tomb
        draw_fields(layout, settings, ("slot_name",))
        if model.rig:
            draw_fields(layout, model.collection.oldbones, ("partner",))
        column = layout.column(align=True)
        if model.rig and not _is_static(model):
            column.prop(settings, "root_motion")
        column.prop(settings, "show_boxes")
        if model.is_imported:
            column.prop(model.collection.oldbones, "remove")
        for name in ("visibility", "collision") if _is_static(model) else ():
            layout.label(text=settings.bl_rna.properties[name].name)
            draw_box(layout, settings, name)


class Rare(OfModel):
    """Is closed at first, and comes after the clip's panels."""

    bl_parent_id = "OLDBONES_PT_tomb"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 1


class OLDBONES_PT_tomb_mesh(Rare, Panel):
    bl_label = "Mesh and Material"

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        item = context.view_layer.objects.active
        if not (item and item.type == "MESH"):
            layout.label(text="Click one of its meshes")
            return
        layout.operator("oldbones.set_effect", icon="SHADERFX")
        offered = {"hidden": model.rig, "shaded": item.data.color_attributes}
        draw_fields(layout, item.data.oldbones_tomb, filter(offered.get, offered))
        if item.active_material:
            draw_fields(layout, item.active_material.oldbones_tomb, ("blending", "two_sided"))


class OLDBONES_PT_tomb_tree(Rare, Panel):
    bl_label = "Mesh Tree"
    suits = staticmethod(lambda model: model.rig and model.rig.mode != "EDIT")

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        rig = models.require_rig(model)
        row = layout.row(align=True)
        for name in ("Add", "Move", "Remove"):
            row.operator(f"oldbones.{name.lower()}_limb", text=name)
        if bone := models.active_bone(context, rig):
            parent, head = bone.parent, rig.pose.bones[bone.name].head
            offset = bone.head_local - parent.head_local if parent else head
            origin = parent.name if parent else "the origin"
            layout.label(text=f"{bone.name}, from {origin}", icon="BONE_DATA")
            draw_offset(layout, offset / model.unit)
            limbs = (o for o in rig.children if o.parent_bone == bone.name and o.type == "MESH")
            for item in (each for each in limbs if each.data.oldbones_tomb.hidden):
                layout.prop(item.data.oldbones_tomb, "hidden", text=f"{item.name} Is Hidden")


class OLDBONES_PT_tomb_spheres(Rare, Panel):
    bl_label = "Collision Spheres"
    suits = staticmethod(lambda model: model.collection and model.rig and model.rig.mode != "EDIT")

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        draw_fields(layout, model.home.oldbones_tomb, ("show_spheres",))
        row = layout.row(align=True)
        row.operator("oldbones.fit_spheres", text="Fit All")
        row.operator("oldbones.reset_spheres", text="Reset All")
        if not (bone := models.active_bone(context, models.require_rig(model))):
            return
        layout.label(text=bone.name, icon="BONE_DATA")
        row = layout.row(align=True)
        row.operator("oldbones.fit_spheres", text="Fit").bone = bone.name
        row.operator("oldbones.reset_spheres", text="Reset").bone = bone.name
        if spheres.sphere_of(model, bone):
            draw_fields(layout, bone.oldbones_tomb, ("sphere_centre", "sphere_radius"))
        else:
            layout.label(text="Export fits its sphere")


class OLDBONES_UL_lights(Rows, UIList):
    def draw_row(self, _: Context, layout: UILayout, row: Any) -> None:
        layout.label(text=f"{row.intensity:.2g} over {row.radius:.3g} sectors", icon="LIGHT_POINT")


class OLDBONES_PT_tomb_static(Rare, Panel):
    bl_label = "Static"
    suits = staticmethod(lambda model: model.collection and _is_static(model))

    def draw(self, context: Context) -> None:
        layout, static = self.layout, models.require_active(context).home.oldbones_tomb
        draw_fields(layout, static, ("shatter", "shatter_sound", "ambient_light"))
        row = layout.row()
        row.template_list(
            "OLDBONES_UL_lights", "", static, "lights", static, "lights_index", rows=3, maxrows=3
        )
        buttons = row.column(align=True)
        buttons.operator("oldbones.add_light", text="", icon="ADD")
        buttons.operator("oldbones.remove_light", text="", icon="REMOVE")
        layout.operator("oldbones.bake_lights", icon="LIGHT")
        if 0 <= static.lights_index < len(static.lights):
            draw_fields(
                layout, static.lights[static.lights_index], ("position", "radius", "intensity")
            )


class OLDBONES_UL_sprites(Rows, UIList):
    def draw_row(self, _: Context, layout: UILayout, row: Any) -> None:
        layout.label(text=f"Slot {row.slot}", icon_value=layout.icon(row.image) if row.image else 0)
        layout.prop(row, "image", text="")


class OLDBONES_UL_animated_textures(Rows, UIList):
    def draw_row(self, _: Context, layout: UILayout, row: Any) -> None:
        layout.prop(row, "name", text="", emboss=False)
        layout.label(text=f"{row.frames} frames")


class OLDBONES_PT_tomb_wad(Rare, Panel):
    bl_label = "Wad"
    suits = staticmethod(lambda model: model.source and model.source.oldbones_tomb.is_shown)

    def draw(self, context: Context) -> None:
        layout, source = self.layout, models.require_active(context).source
        assert source
        wad = source.oldbones_tomb
        draw_fields(layout, wad, ("notes",))
        for name in ("sprites", "animated_textures"):
            if getattr(wad, name):
                layout.label(text=name.replace("_", " ").title())
                layout.template_list(
                    f"OLDBONES_UL_{name}", "", wad, name, wad, f"{name}_index", rows=3, maxrows=3
                )
        if 0 <= wad.animated_textures_index < len(wad.animated_textures):
            chosen = wad.animated_textures[wad.animated_textures_index]
            draw_fields(layout, chosen, chosen.SETTINGS)

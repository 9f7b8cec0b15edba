"""Draws the sidebar's panels for a Tomb Raider model and its meshes."""

from bpy.types import Context, Panel

from ...scene import models
from ...ui.panels import OfModel
from .fields import draw_fields, draw_offset


class OLDBONES_PT_tomb(OfModel, Panel):
    bl_label = "Tomb Raider"
    suits = staticmethod(lambda model: model.game == "tomb")

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        if not model.collection:
            return
        is_static = model.record.get("kind", "" if model.rig else "STATIC") == "STATIC"
        own = ("visibility", "collision") if is_static else ("root_motion",)[: bool(model.rig)]
        draw_fields(layout, model.collection.oldbones_tomb, ("slot_name", *own, "show_boxes"))
        offered = {"remove": model.is_imported, "partner": model.rig}
        draw_fields(layout, model.collection.oldbones, filter(offered.get, offered))
        item = context.view_layer.objects.active
        if item and item.active_material:
            draw_fields(layout, item.active_material.oldbones_tomb, ("blend_mode", "two_sided"))


class OLDBONES_PT_tomb_tree(OfModel, Panel):
    bl_label = "Mesh Tree"
    bl_parent_id = "OLDBONES_PT_tomb"
    bl_options = {"DEFAULT_CLOSED"}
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

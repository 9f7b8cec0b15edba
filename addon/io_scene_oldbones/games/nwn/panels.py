"""Draws the sidebar's panels for Neverwinter Nights."""

from typing import Any

from bpy.types import Bone, Context, Panel, UILayout

from ...scene import models
from ...ui.panels import OfClip, OfModel, Sidebar
from . import keywords, nodes


def _draw_settings(layout: UILayout, block: Any, owner: str) -> None:
    layout.use_property_split, layout.use_property_decorate = True, False
    column = layout.column(align=True)
    for setting in keywords.of(owner):
        column.prop(block.oldbones_nwn, setting.name)


def _active_node(context: Context) -> Bone | None:
    model, item = models.find_active(context), context.view_layer.objects.active
    if not (model and model.rig and item) or model.rig.mode == "EDIT":
        return None
    return model.rig.data.bones.active if item == model.rig else nodes.bone_of(model.rig, item)


class OLDBONES_PT_nwn(OfModel, Panel):
    bl_label = "Neverwinter Nights"
    suits = staticmethod(lambda model: model.game == "nwn")

    def draw(self, context: Context) -> None:
        _draw_settings(self.layout, models.require_active(context).collection, "model")
        self.layout.operator("oldbones.attach_model", icon="LINKED")


class Part:
    bl_parent_id = "OLDBONES_PT_nwn"


class OLDBONES_PT_nwn_clip(Part, OfClip, Panel):
    bl_label = "Clip"

    def draw(self, context: Context) -> None:
        _draw_settings(self.layout, models.require_active(context).action, "clip")
        self.layout.operator("oldbones.overlay_clip", icon="NLA")


class OLDBONES_PT_nwn_node(Part, Sidebar, Panel):
    bl_label = "Node"

    def draw(self, context: Context) -> None:
        bone = _active_node(context)
        if not bone:
            self.layout.label(text="Select a mesh, lamp or bone")
            return
        self.layout.label(text=bone.name, icon="BONE_DATA")
        self.layout.prop(bone.oldbones_nwn, "node_type")
        _draw_settings(self.layout, bone, bone.oldbones_nwn.node_type)


class OLDBONES_PT_nwn_keyed(Part, Sidebar, Panel):
    bl_label = "Keyed Values"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        bone = _active_node(context)
        return bool(bone and any(s.keyable for s in keywords.of(bone.oldbones_nwn.node_type)))

    def draw(self, context: Context) -> None:
        bone, rig = _active_node(context), models.require_active(context).rig
        self.layout.use_property_split = True
        posed = rig.pose.bones[bone.name] if rig and bone else {}
        for setting in keywords.of(bone.oldbones_nwn.node_type if bone else ""):
            if setting.keyable and setting.name in posed:
                self.layout.prop(posed, f'["{setting.name}"]', text=setting.name)


class OLDBONES_PT_nwn_material(Part, Sidebar, Panel):
    bl_label = "Material"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        item = context.view_layer.objects.active
        return bool(item and item.active_material)

    def draw(self, context: Context) -> None:
        material = context.view_layer.objects.active.active_material
        self.layout.prop(material.oldbones, "texture", text="bitmap")
        _draw_settings(self.layout, material, "material")

"""Draws the sidebar's panel for Cal3D."""

from bpy.types import Context, Panel

from ...scene import models
from ...ui.panels import OfModel
from . import properties


class OLDBONES_PT_cal3d_material(OfModel, Panel):
    bl_label = "Cal3D Material"
    suits = staticmethod(lambda model: model.game == "cal3d" and model.meshes)

    def draw(self, context: Context) -> None:
        layout, meshes = self.layout, models.require_active(context).meshes
        item = context.object if context.object in meshes else meshes[0]
        material = item.active_material
        if not material:
            layout.label(text=f"{item.name} has no material", translate=False)
            return
        layout.label(text=material.name, icon="MATERIAL", translate=False)
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(material.oldbones, "texture", text="Map")
        for name in properties.OldbonesCal3dMaterial.ATTRIBUTES:
            layout.prop(material.oldbones_cal3d, name)

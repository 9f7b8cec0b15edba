"""Draws the sidebar's panel for Cal3D."""

from bpy.types import Context, Panel

from ...scene import models
from ...ui.panels import Sidebar
from . import properties


class OLDBONES_PT_cal3d_material(Sidebar, Panel):
    bl_label = "Cal3D Material"

    @classmethod
    def poll(cls, context: Context) -> bool:
        model, item = models.find_active(context), context.view_layer.objects.active
        ours = model and model.format == "cal3d"
        return bool(ours and item and item.active_material)

    def draw(self, context: Context) -> None:
        material = context.view_layer.objects.active.active_material
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        self.layout.prop(material.oldbones, "texture", text="Map")
        for name in properties.OldbonesCal3dMaterial.ATTRIBUTES:
            self.layout.prop(material.oldbones_cal3d, name)

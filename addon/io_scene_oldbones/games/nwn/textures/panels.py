"""Draws the panel of the active material."""

from bpy.types import Context, Panel

from ....ui.panels import Sidebar
from ..panels import Part, draw_settings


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
        draw_settings(self.layout, material, "material")

"""Draws the panel of the active material."""

from bpy.types import Context, Panel

from oldbones._plt_layers import LAYERS

from ....ui.panels import Sidebar
from ..panels import Part, draw_settings
from . import plt_tools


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


class OLDBONES_PT_nwn_plt(Part, Sidebar, Panel):
    bl_label = "PLT"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(plt_tools.active_material(context))

    def draw(self, context: Context) -> None:
        layout, material = self.layout, plt_tools.active_material(context)
        if not (material and plt_tools.is_layered(material)):
            layout.operator("oldbones.make_plt", icon="COLOR")
            return
        layout.operator("oldbones.paint_plt_shades", icon="BRUSH_DATA")
        column, own = layout.column(align=True), material.oldbones_plt.layers
        for number, (layer, name) in enumerate(zip(LAYERS, plt_tools.IDENTIFIERS, strict=True)):
            row = column.row(align=True)
            row.label(text=layer.name)
            if number < len(own) and own[number].palette:
                row.prop(own[number], "row", text="")
            row.operator("oldbones.paint_plt_layer", text="", icon="BRUSH_DATA").layer = name
            row.operator("oldbones.assign_plt_layer", text="", icon="FACESEL").layer = name
        if not (own and all(each.palette for each in own)):
            layout.operator("oldbones.find_palettes", icon="VIEWZOOM")

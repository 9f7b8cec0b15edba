"""Holds the operators that make and paint a PLT."""

from typing import TYPE_CHECKING, Any

from bpy.props import EnumProperty
from bpy.types import Context, Material

from oldbones import Error
from oldbones._plt_layers import LAYERS

from ....blender.nodes import LAYERED, drawing_nodes, role_of
from ....scene import models
from ....ui.operators.base import Dialog, Reporting

if TYPE_CHECKING:
    from ....blender.shaders import Look

IDENTIFIERS = [layer.name.upper().replace(" ", "_") for layer in LAYERS]


def _layer_property() -> Any:
    items = [
        (identifier, layer.name, f"The game dyes it in the wearer's {layer.name.lower()} colour")
        for identifier, layer in zip(IDENTIFIERS, LAYERS, strict=True)
    ]
    return EnumProperty(
        name="Layer",
        description="Which of its ten colours the game dyes it in",
        items=items,
        default="CLOTH_1",
    )


def active_material(context: Context) -> Material | None:
    item = context.view_layer.objects.active
    return item.active_material if item and item.type == "MESH" else None


def is_layered(material: Material | None) -> bool:
    return bool(material) and any(role_of(node) == LAYERED for node in drawing_nodes(material))


class OnPlt:
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls: Any, context: Context) -> bool:
        cls.poll_message_set("the active material has no PLT")
        return is_layered(active_material(context))

    def looks(self, context: Context) -> tuple["Look", "Look"]:
        from ....blender import maps

        material = active_material(context)
        if not (found := maps.layered_images(material)):
            raise Error("the PLT needs an image node for its shades, and one for its layers")
        models.require_local(material, *(look.image for look in found))
        return found


class OLDBONES_OT_make_plt(Dialog, Reporting):
    """Turn the material's colours into shades and layers, which the game can dye"""

    bl_idname = "oldbones.make_plt"
    bl_label = "Make PLT"
    bl_options = {"UNDO"}

    layer: _layer_property()

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("choose a mesh whose material has no PLT yet, outside edit mode")
        material = active_material(context)
        return bool(material) and not (is_layered(material) or context.mode.startswith("EDIT"))

    def run(self, context: Context) -> None:
        from . import plt_editing

        models.require_local(material := active_material(context))
        plt_editing.make(context, material, IDENTIFIERS.index(self.layer))


class OLDBONES_OT_paint_plt_shades(OnPlt, Reporting):
    """Paint how light each pixel is. The game takes that shade of the layer's colour"""

    bl_idname = "oldbones.paint_plt_shades"
    bl_label = "Paint Shades"

    def run(self, context: Context) -> None:
        from . import plt_editing

        image = self.looks(context)[0].image
        plt_editing.start_painting(context, context.view_layer.objects.active, image)
        plt_editing.set_brush(context, (0.5, 0.5, 0.5), is_hard=False)


class OLDBONES_OT_paint_plt_layer(OnPlt, Reporting):
    """Paint where the game dyes the texture in this layer's colour"""

    bl_idname = "oldbones.paint_plt_layer"
    bl_label = "Paint Layer"

    layer: _layer_property()

    def run(self, context: Context) -> None:
        from . import plt_editing

        image = self.looks(context)[1].image
        plt_editing.start_painting(context, context.view_layer.objects.active, image)
        plt_editing.set_brush(context, LAYERS[IDENTIFIERS.index(self.layer)].key, is_hard=True)


class OLDBONES_OT_assign_plt_layer(OnPlt, Reporting):
    """Have the game dye the selected faces in this layer's colour"""

    bl_idname = "oldbones.assign_plt_layer"
    bl_label = "Assign Layer to Faces"
    # It makes its own steps of undo, which hold pixels.
    bl_options: set[str] = set()

    layer: _layer_property()

    def run(self, context: Context) -> None:
        from . import plt_editing

        objects = context.view_layer.objects
        items = [i for i in objects if i == objects.active or (i.type, i.mode) == ("MESH", "EDIT")]
        layer = IDENTIFIERS.index(self.layer)
        plt_editing.assign(items, active_material(context), self.looks(context)[1], layer)


class OLDBONES_OT_find_palettes(OnPlt, Reporting):
    """Look for the game's palettes, such as pal_skin01.tga, to show the colours that it dyes in"""

    bl_idname = "oldbones.find_palettes"
    bl_label = "Find Palettes"

    def run(self, context: Context) -> None:
        from . import plt, plt_editing

        models.require_local(material := active_material(context))
        if not (palettes := plt_editing.find_palettes(context)):
            raise Error(
                "there is no pal_skin01.tga or other palette; put the game's beside the model, "
                "or name their folder in the preferences' Search Folders"
            )
        plt.set_palettes(material, palettes)

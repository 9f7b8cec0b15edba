"""Holds the settings of a material, and the colours that its PLT is shown in."""

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty
from bpy.types import Context, Image, PropertyGroup

from .. import groups

OldbonesNwnMaterial = groups.group("OldbonesNwnMaterial", __name__, groups.properties("material"))


def _dye(self: PropertyGroup, _: Context) -> None:
    from . import plt

    plt.dye(self.id_data)


class OldbonesPltLayer(PropertyGroup):
    palette: PointerProperty(
        type=Image,
        name="Palette",
        description="The game's texture that has this layer's colours. Without it a tint is shown",
        update=_dye,
    )
    row: IntProperty(
        name="Colour",
        description="The colour to show, by its number in the toolset. It is not exported: "
        "in the game each creature or item chooses its own",
        min=0,
        max=175,
        options=set(),
        update=_dye,
    )


class OldbonesPlt(PropertyGroup):
    ATTRIBUTES = frozenset[str]()

    layers: CollectionProperty(
        type=OldbonesPltLayer, name="Layers", description="How each of the ten layers is shown"
    )


POINTERS = (
    (bpy.types.Material, "oldbones_nwn", OldbonesNwnMaterial),
    (bpy.types.Material, "oldbones_plt", OldbonesPlt),
)

"""Quake II MD2 and Quake MDL."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    EnumProperty,
    FloatVectorProperty,
    IntProperty,
    IntVectorProperty,
    StringProperty,
)
from bpy.types import Context, Material, Object, Panel, PropertyGroup, UILayout

from .. import models
from ..operators.exporting import Exporter, ExportOptions
from ..panels import Sidebar
from . import quake_code
from .quake_weapon import OLDBONES_OT_attach_weapon

if TYPE_CHECKING:
    from ..to_blender.building import Building

FORMATS = ("md2", "quake-mdl")
RENUMBERING = "game code that knows their frames by number must follow"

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
_BITS = 16


def _get_bits(settings: PropertyGroup) -> list[bool]:
    return [bool(settings.flags >> bit & 1) for bit in range(_BITS)]


def _set_bits(settings: PropertyGroup, bits: list[bool]) -> None:
    settings.flags = settings.flags >> _BITS << _BITS | sum(
        on << bit for bit, on in enumerate(bits)
    )


def build_materials(building: "Building") -> list[Material]:
    from . import quake_skins

    return quake_skins.build_all(building)


def finish_import(building: "Building", objects: list[Object]) -> None:
    """Every skin gets a slot, also those that no face shows."""
    for item in objects:
        for material in building.materials[len(item.data.materials) :]:
            item.data.materials.append(material)


class OldbonesQuakeModel(PropertyGroup):
    ATTRIBUTES = ("skin_size", "hd", "flags", "sync", "eye")

    skin_size: IntVectorProperty(
        name="Skin Size",
        description="The grid that UVs are stored on; 0 is the picture's size",
        size=2,
        options=set(),
    )
    hd: BoolProperty(
        name="HD", description="Store 16 bits a coordinate, which few engines read", options=set()
    )
    flags: IntProperty(name="Flags", options=set())
    flag_bits: BoolVectorProperty(
        name="Flags", size=_BITS, get=_get_bits, set=_set_bits, options=set()
    )
    sync: IntProperty(
        name="Sync Type",
        description="0: groups of all copies play together. 1: each starts at random",
        soft_min=0,
        soft_max=1,
        options=set(),
    )
    eye: FloatVectorProperty(
        name="Eye", description="In the file's units", subtype="XYZ", options=set()
    )


class OldbonesQuakeClip(PropertyGroup):
    ATTRIBUTES = ("group", "role")

    role: EnumProperty(
        name="Role",
        description="What the clip is to a Quake II view weapon",
        items=[
            ("AUTO", "By Name", "Guessed from the clip's name"),
            *((role.upper(), role, "") for role in ("Activate", "Fire", "Idle", "Deactivate")),
        ],
        options=set(),
    )
    group: BoolProperty(
        name="Frame Group",
        description="In a Quake MDL the clip is one frame to game code, and loops by itself",
        options=set(),
    )


def _tenths(seconds: float, _: float) -> Any:
    """The game plays ten frames a second, so a clip is stretched to whole ones."""
    import numpy as np

    return np.linspace(0, seconds, max(1, int(10 * seconds + 0.5)) + 1)


class QuakeOptions(ExportOptions):
    largest_skin: IntVectorProperty(
        name="Largest Skin",
        description="For the skin that all materials are drawn into. id's engines take 480 rows",
        size=2,
        default=(512, 480),
        min=16,
        max=8192,
    )

    def quake_settings(self, **for_writer: Any) -> dict[str, Any]:
        for_writer["largest_skin"] = tuple(self.largest_skin)
        return {"frames": "ALL", "moments": _tenths, "for_writer": for_writer}


class EXPORT_SCENE_OT_oldbones_md2(Exporter, QuakeOptions):
    """Export a model as a Quake II MD2"""

    bl_idname = "export_scene.oldbones_md2"
    bl_label = "Export MD2"
    menu_text = "Quake II (.md2)"
    filename_ext = ".md2"

    filter_glob: StringProperty(default="*.md2", options={"HIDDEN"})
    skins: EnumProperty(
        name="Skins",
        items=[
            (
                "CHANGED",
                "Changed",
                "Write new and painted skins as PCX, and copy others that the folder lacks",
            ),
            ("ALL", "All as PCX", "Write every skin as PCX, and name it so in the model"),
            ("NONE", "None", "Name the skins in the model, but write no picture"),
        ],
    )

    order: EnumProperty(name="Order", items=quake_code.ORDERS)
    header: BoolProperty(
        name="Header", description="Also write a .h of FRAME_ numbers, with a weapon's call"
    )

    def settings(self, model: models.SceneModel) -> dict[str, Any]:
        # A skin that no file has yet must be laid out and named, even if it is not written.
        is_new = self.skins == "NONE" and model.record.get("format") != "md2"
        pictures = "ALL" if is_new else self.skins
        own = {"format": "md2", "pictures": pictures, "writes_pictures": self.skins != "NONE"}
        return self.quake_settings(order=self.order, header=(int(self.header),)) | own


class EXPORT_SCENE_OT_oldbones_quake_mdl(Exporter, QuakeOptions):
    """Export a model as a Quake MDL"""

    bl_idname = "export_scene.oldbones_quake_mdl"
    bl_label = "Export Quake MDL"
    menu_text = "Quake (.mdl)"
    filename_ext = ".mdl"

    filter_glob: StringProperty(default="*.mdl", options={"HIDDEN"})
    fullbright: BoolProperty(
        name="Fullbright Colours",
        description="Let painted pixels take the colours that glow in the dark",
    )

    def settings(self, _: models.SceneModel) -> dict[str, Any]:
        own = {"format": "quake-mdl", "pictures": "ALL"}
        return self.quake_settings(fullbright=(int(self.fullbright),)) | own


def _draw_md2(layout: UILayout, model: models.SceneModel, settings: PropertyGroup) -> None:
    material = model.meshes[0].active_material
    if material:
        layout.prop(material.oldbones, "listed")
        if material.oldbones.listed:
            layout.prop(material.oldbones, "texture")
    layout.row().prop(settings, "skin_size")
    layout.prop(settings, "hd")
    layout.operator(OLDBONES_OT_attach_weapon.bl_idname, icon="LINKED")


def _draw_mdl(layout: UILayout, model: models.SceneModel, settings: PropertyGroup) -> None:
    if model.action:
        layout.prop(model.action.oldbones_quake, "group")
    column = layout.column(align=True)
    for bit, label in _FLAGS.items():
        column.prop(settings, "flag_bits", index=bit, text=label)
    layout.prop(settings, "sync")
    layout.column().prop(settings, "eye")


_DRAWERS = {"md2": _draw_md2, "quake-mdl": _draw_mdl}


class OLDBONES_PT_quake(Sidebar, Panel):
    bl_label = "Quake"

    @classmethod
    def poll(cls, context: Context) -> bool:
        model = models.find_active(context)
        return bool(model and model.meshes and model.record.get("format") in _DRAWERS)

    def draw(self, context: Context) -> None:
        model = models.require_active(context)
        material = model.meshes[0].active_material
        self.layout.menu(
            "OLDBONES_MT_skins", text=material.name if material else "No Skin", icon="TEXTURE"
        )
        if model.collection:
            _DRAWERS[model.record["format"]](self.layout, model, model.collection.oldbones_quake)


CLASSES = (
    OldbonesQuakeModel,
    OldbonesQuakeClip,
    EXPORT_SCENE_OT_oldbones_md2,
    EXPORT_SCENE_OT_oldbones_quake_mdl,
    OLDBONES_OT_attach_weapon,
    OLDBONES_PT_quake,
    *quake_code.CLASSES,
)
POINTERS = (
    (bpy.types.Collection, "oldbones_quake", OldbonesQuakeModel),
    (bpy.types.Action, "oldbones_quake", OldbonesQuakeClip),
)

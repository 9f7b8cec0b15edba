"""Picotron."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import FloatProperty, StringProperty
from bpy.types import Context, Material, Object, Panel, PropertyGroup

from oldbones import Error, _formats

from .. import clip_facts, models, stored
from ..operators.exporting import Exporter, ExportOptions
from ..panels import Sidebar
from . import picotron_tools
from .picotron_tools import FORMATS

if TYPE_CHECKING:
    from ..to_blender.building import Building

__all__ = ["FORMATS"]

RENUMBERING = ""


def build_materials(building: "Building") -> list[Material]:
    from . import picotron_layers

    return [picotron_layers.build_material(building, part) for part in building.model.materials]


def finish_import(building: "Building", _: list[Object]) -> None:
    from . import picotron_layers

    if not building.rig:
        raise Error("it is Picotron data that holds no sprites or animations")
    picotron_layers.build_all(building, building.rig)


class OldbonesPicotronLayer(PropertyGroup):
    ATTRIBUTES = ("sprite",)

    sprite: FloatProperty(
        description="What the layer shows in a clip that does not key it; -1 is nothing",
        default=-1,
        options=set(),
    )


class EXPORT_SCENE_OT_oldbones_picotron(Exporter, ExportOptions):
    """Export sprite animations for Picotron, with their .gfx if it changed"""

    bl_idname = "export_scene.oldbones_picotron"
    bl_label = "Export Picotron Sprites"
    menu_text = "Picotron (.anim, .anm, .gfx)"
    filename_ext = ".anim"
    check_extension = None  # it tells the format
    pointless = frozenset({"clip_source", "deform_only", "forward", "origin"})

    filter_glob: StringProperty(default="*.anim;*.anm;*.gfx", options={"HIDDEN"})

    def settings(self, model: models.SceneModel) -> dict[str, Any]:
        if not model.source and any(stored.SPRITE_PICKER in o.modifiers for o in model.meshes):
            raise Error(
                f'"{model.name}" has lost the sprites that it was imported with; '
                "its layers must stay in their collection, and be appended with it"
            )
        format = _formats.choose(Path(self.filepath), FORMATS[0], None)
        return {
            "format": format if format in FORMATS else FORMATS[0],
            "pictures": "ALL",
            "quads": True,
        }


class OLDBONES_PT_picotron(Sidebar, Panel):
    bl_label = "Picotron"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(models.find_active(context))

    def draw(self, context: Context) -> None:
        layout, model = self.layout, models.require_active(context)
        if model.record.get("format") not in FORMATS:
            layout.operator("oldbones.render_sprites", icon="RENDER_ANIMATION")
            return
        if not (model.rig and model.action):
            layout.label(text="Add a clip to place sprites in")
            return
        rate = model.action.oldbones.rate or clip_facts.clip_fps(model.action, context.scene)
        text = f"Ticks a Frame: {60 / rate:.3g}"
        layout.operator("oldbones.set_ticks", text=text, icon="TIME").ticks = round(60 / rate)
        layout.operator("oldbones.add_sprite", icon="ADD")
        for bone in reversed(model.rig.pose.bones):
            if bone.get("sprite", -1) >= 0:
                row = layout.row(align=True)
                row.label(text=f"{bone.name}: sprite {bone['sprite']:.0f}")
                for tool, icon in (("move", "VIEW_PAN"), ("swap", "IMAGE_DATA"), ("remove", "X")):
                    row.operator(f"oldbones.{tool}_sprite", text="", icon=icon).layer = bone.name


CLASSES = (
    OldbonesPicotronLayer,
    EXPORT_SCENE_OT_oldbones_picotron,
    *picotron_tools.CLASSES,
    OLDBONES_PT_picotron,
)
POINTERS = ((bpy.types.Bone, "oldbones_picotron", OldbonesPicotronLayer),)

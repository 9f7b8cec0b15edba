"""Exports models for Quake II and Quake."""

from typing import Any

from bpy.props import (
    BoolProperty,
    EnumProperty,
    IntVectorProperty,
    StringProperty,
)

from ...scene import models
from ...ui.operators.exporting import Exporter, ExportProperties
from . import game_code


class QuakeOptions(ExportProperties):
    largest_skin: IntVectorProperty(
        name="Largest Skin",
        description="For the skin that all materials are drawn into. id's engines take 480 rows",
        size=2,
        default=(512, 480),
        min=16,
        max=8192,
    )
    every_frame: BoolProperty(
        name="Every Frame",
        description="Write each of the scene's frames as one frame, whatever the scene's rate",
    )


def _quake_options(chosen: Any, **for_writer: Any) -> dict[str, Any]:
    for_writer["largest_skin"] = tuple(chosen.largest_skin)
    own = {"rate": game_code.FPS, "bake_size": 256, "every_frame": chosen.every_frame}
    # A player's clips are stretched to their fixed lengths after they are sampled.
    return own | {
        "for_writer": for_writer,
        "finer": 4 if for_writer.get("order") == "PLAYER" else 1,
    }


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
            ("CHANGED", "Changed", "Write new and painted skins as PCX, and copy missing others"),
            ("ALL", "All as PCX", "Write every skin as PCX, and name it so in the model"),
            ("NONE", "None", "Name the skins in the model, but write no image"),
        ],
    )

    order: EnumProperty(name="Order", items=game_code.ORDERS)
    header: BoolProperty(
        name="Header", description="Also write a .h of FRAME_ numbers, with a weapon's call"
    )

    @classmethod
    def game_options(cls, chosen: Any, model: models.SceneModel) -> dict[str, Any]:
        # A skin that no file has yet must be laid out and named, even if it is not written.
        is_new = chosen.skins == "NONE" and not (model.is_imported and model.format == "md2")
        textures = "ALL" if is_new else chosen.skins
        own = {"format": "md2", "textures": textures, "writes_textures": chosen.skins != "NONE"}
        return _quake_options(chosen, order=chosen.order, header=(int(chosen.header),)) | own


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

    @classmethod
    def game_options(cls, chosen: Any, _: models.SceneModel) -> dict[str, Any]:
        own = {"format": "quake-mdl", "textures": "ALL"}
        return _quake_options(chosen, fullbright=(int(chosen.fullbright),)) | own

"""Exports models for Quake II and Quake."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from bpy.props import (
    BoolProperty,
    EnumProperty,
    IntVectorProperty,
    StringProperty,
)
from bpy.types import Context, Image, Material, Object

from oldbones import _files, _players
from oldbones._messages import coded

from ...blender.steps import Steps
from ...scene import models, sources
from ...ui.operators.exporting import Exporter, ExportProperties
from . import figures, game_code, weapon
from .properties import engine_items

if TYPE_CHECKING:
    from ...exporter.context import Options
    from ...exporter.run import Export


class QuakeOptions(ExportProperties):
    largest_skin: IntVectorProperty(
        name="Largest Skin",
        description="For the skin that all materials are drawn into; 0 goes by the engine",
        size=2,
        subtype="XYZ",
        min=0,
        max=8192,
    )
    every_frame: BoolProperty(
        name="Every Frame",
        description="Write each of the scene's frames as one frame, whatever the scene's rate",
    )
    order: EnumProperty(
        name="Order",
        description="How the clips follow each other, since game code plays frames by number",
        items=game_code.ORDERS,
    )


def engine_property(format: str) -> Any:
    every, *engines = engine_items(format)
    usual = ("MODEL", "The Model's", "As its Quake panel says, or else all engines", 0)
    return EnumProperty(
        name="Engine",
        description="The engine whose limits count, for skins, sharp edges and warnings",
        items=[usual, (*every[:3], 1), *engines],
    )


def _quake_options(
    chosen: Any, model: models.SceneModel, format: str, **for_writer: Any
) -> dict[str, Any]:
    kind, is_own = figures.kind_of(model), chosen.engine == "MODEL" and model.record
    is_player = chosen.order == "PLAYER" or (chosen.order, kind) == ("LIST", "PLAYER")
    is_unstated = chosen.order == "LIST" and not kind
    holds_weapons = is_player or (is_unstated and figures.is_in_players_folder(chosen.filepath))

    def mesh_attributes(item: Object) -> dict[str, str]:
        file = figures.file_of(item, holds_weapons and format == "md2")
        return {"file": file} if file else {}

    for_writer |= {
        "largest_skin": tuple(chosen.largest_skin),
        "order": chosen.order,
        "header": (int(chosen.header),),
        "kind": kind,
        "keeps_origin": (int(figures.keeps_origin(chosen, model)),),
        "engine": model.home.oldbones_quake.engine if is_own else chosen.engine,
    }
    return {
        "format": format,
        "rate": game_code.FPS,
        "bake_size": 256,
        "every_frame": chosen.every_frame,
        "for_writer": for_writer,
        "mesh_attributes": mesh_attributes,
        # A player's clips are stretched to their fixed lengths after they are sampled.
        "finer": 4 if is_player else 1,
    }


def _team_masks(material: Material) -> list[Image | bool]:
    own = material.oldbones_quake
    masks = {"SHIRT": own.shirt_mask, "TROUSERS": own.trousers_mask}
    return [own.team == team or mask or False for team, mask in masks.items()]


class EXPORT_SCENE_OT_oldbones_md2(Exporter, QuakeOptions):
    """Export a model as a Quake II MD2"""

    bl_idname = "export_scene.oldbones_md2"
    bl_label = "Export MD2"
    menu_text = "Quake II (.md2)"
    filename_ext = ".md2"

    filter_glob: StringProperty(default="*.md2", options={"HIDDEN"})
    skins: EnumProperty(
        name="Skins",
        description="Which images are written beside the model, where the game loads them",
        items=[
            ("CHANGED", "Changed", "Write new and painted skins as PCX, and copy missing others"),
            ("ALL", "All as PCX", "Write every skin as PCX, and name it so in the model"),
            ("NONE", "None", "Name the skins in the model, but write no image"),
        ],
    )

    engine: engine_property("md2")
    header: BoolProperty(
        name="Header", description="Also write a .h of FRAME_ numbers, with a weapon's call"
    )

    @classmethod
    def game_options(cls, chosen: Any, model: models.SceneModel) -> dict[str, Any]:
        # A skin that no file has yet must be laid out and named, even if it is not written.
        is_new = chosen.skins == "NONE" and not (model.is_imported and model.format == "md2")
        textures = "ALL" if is_new else chosen.skins
        own = {"textures": textures, "writes_textures": chosen.skins != "NONE"}
        return (
            _quake_options(
                chosen,
                model,
                "md2",
                names_all=(int(chosen.skins == "ALL" or not model.is_imported),),
            )
            | own
        )

    @classmethod
    def read_scene(
        cls, context: Context, chosen: Any, model: models.SceneModel, path: Path, options: "Options"
    ) -> "Steps[Export]":
        """Reads a player together with the weapons of his own folder that play along."""
        from ...exporter import run

        export = yield from run.read_file(context, model, path, options)
        home = sources.source_path(model.source).parent if model.source else None
        is_player = _players.is_player(export.save.document, path.name)
        for held in weapon.attached_to(model):
            own = sources.source_path(held.source)
            goes_along = is_player and _players.is_held(own) and own.parent == home
            stays = not goes_along or _files.is_same(own.parent, path.parent)
            target = own if stays else path.with_name(own.name)
            plain = {
                "filepath": str(target),
                "order": "LIST",
                "header": False,
                "every_frame": False,
            }
            theirs = cls.game_options(SimpleNamespace(**vars(chosen) | plain), held)
            its_options = replace(options, clips=(), clip_source="ACTIONS", **theirs)
            part = yield from run.read_file(context, held, target, its_options)
            if not stays:
                export.save.held.append(part.save)
                export.spared = {*export.spared, *part.spared}
            elif goes_along:
                export.along = [*export.along, part]
            elif part.save.is_edited() and not part.save.is_on_disk():
                export.save.warnings.append(
                    coded(
                        "weapon-edits-lost",
                        f'the edits of "{held.name}" are not exported; export it by itself',
                    )
                )
        return export


class EXPORT_SCENE_OT_oldbones_quake_mdl(Exporter, QuakeOptions):
    """Export a model as a Quake MDL"""

    bl_idname = "export_scene.oldbones_quake_mdl"
    bl_label = "Export Quake MDL"
    menu_text = "Quake (.mdl)"
    filename_ext = ".mdl"

    filter_glob: StringProperty(default="*.mdl", options={"HIDDEN"})
    fullbright: BoolProperty(
        name="Fullbright Colours",
        description="Let new pixels take the colours that glow, also without an emission",
    )
    engine: engine_property("quake-mdl")
    header: BoolProperty(name="Header", description="Also write a .qc of QuakeC's $frame lines")

    @classmethod
    def game_options(cls, chosen: Any, model: models.SceneModel) -> dict[str, Any]:
        own = {"textures": "ALL", "team_masks": _team_masks}
        return (
            _quake_options(chosen, model, "quake-mdl", fullbright=(int(chosen.fullbright),)) | own
        )

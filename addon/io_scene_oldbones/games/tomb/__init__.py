"""Adds Tomb Raider."""

from typing import TYPE_CHECKING

from bpy.types import Material

from ...scene.registry import ExportTarget, Game, Kind
from . import (
    boxes,
    clip_panels,
    clip_tools,
    commands,
    export,
    key_boxes,
    links,
    mesh_tree,
    panels,
    properties,
    root_motion,
    sounds,
    state_machine,
)
from .export import EXPORT_SCENE_OT_oldbones_wad

if TYPE_CHECKING:
    from ...importer.context import ImportContext


def _build_materials(importing: "ImportContext") -> list[Material]:
    from . import materials

    return materials.build_all(importing)


def _show_root_motion(importing: "ImportContext") -> None:
    if importing.options.root_motion and importing.model.clips:
        importing.collection.oldbones_tomb.root_motion = True


GAME = Game(
    name="tomb",
    modules=(
        commands,
        key_boxes,
        links,
        properties,
        export,
        sounds,
        mesh_tree,
        state_machine,
        clip_tools,
        panels,
        clip_panels,
    ),
    pointers=properties.POINTERS,
    targets={
        "trle-wad": ExportTarget(EXPORT_SCENE_OT_oldbones_wad, "Tomb Raider (.wad)"),
        "wad2": ExportTarget(EXPORT_SCENE_OT_oldbones_wad, "Tomb Raider (.wad2)"),
    },
    kinds=(
        Kind("TOMB", "MOVEABLE", "wad2", 1.5, {"static": (0,)}),
        Kind("TOMB", "STATIC", "wad2", 2, {"static": (1,)}),
    ),
    without_previews=root_motion.taken_off,
    build_materials=_build_materials,
    finish_import=_show_root_motion,
    draw_overlay=boxes.draw,
    renumbering="links follow, but engines start some clips by number, such as deaths",
)

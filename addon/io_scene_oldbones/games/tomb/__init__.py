"""Adds Tomb Raider."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from bpy.types import Material

from ...scene.registry import ExportTarget, Game, Kind
from . import (
    clip_panels,
    clip_tools,
    commands,
    contents,
    dialog,
    effects,
    export,
    following,
    key_boxes,
    lights,
    link_panels,
    links,
    mesh_tree,
    names,
    overlay,
    panels,
    properties,
    root_motion,
    sounds,
    sphere_gizmos,
    spheres,
    state_machine,
)
from .export import EXPORT_SCENE_OT_oldbones_wad

if TYPE_CHECKING:
    from ...importer.context import ImportContext


def _build_materials(importing: "ImportContext") -> list[Material]:
    from . import materials

    return materials.build_all(importing)


def _finish_export(hierarchy: Any, scene_meshes: Sequence[Any], model: Any) -> None:
    from . import finishing

    finishing.finish(hierarchy, scene_meshes, model)


def _finish_import(importing: "ImportContext") -> None:
    contents.show(importing)
    lights.show(importing.collection, importing.model.attributes)
    if importing.options.root_motion and importing.model.clips:
        importing.collection.oldbones_tomb.root_motion = True


GAME = Game(
    name="tomb",
    modules=(
        *(commands, key_boxes, links, lights, spheres, contents, properties),
        *(export, sounds, effects, mesh_tree, state_machine, clip_tools, sphere_gizmos),
        *(dialog, following, link_panels, panels, clip_panels),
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
    is_undrawn=lambda item: item.type == "MESH" and item.data.oldbones_tomb.hidden,
    finish_import=_finish_import,
    splits_sharp_edges=True,
    finish_export=_finish_export,
    read_contents=contents.read,
    can_be_event=lambda _: True,
    clip_label=names.clip_label,
    choose_row=link_panels.choose_row,
    draw_overlay=overlay.draw,
    renumbering="links follow, but engines start some clips by number, such as deaths",
)

"""Adds Neverwinter Nights."""

from typing import TYPE_CHECKING

from bpy.types import Material

from ...scene.registry import ExportTarget, Game, Kind
from . import export, nodes, panels, previews, properties, standard_clips
from .export import EXPORT_SCENE_OT_oldbones_nwn

if TYPE_CHECKING:
    from ...importer.context import ImportContext

# Each kind has its usual size in metres, its classification, and whose standard clips it has.
_KINDS = {
    "CREATURE": (1.9, "Character", "SIMPLE"),
    "PLACEABLE": (1.5, "Character", "PLACEABLE"),
    "DOOR": (3, "Door", "DOOR"),
    "TILE": (10, "Tile", "TILE"),
    "BODY_PART": (0.4, "Character", "OTHER"),
    "ROBE": (1.5, "Character", "OTHER"),
    "ITEM": (1, "Item", "OTHER"),
    "EFFECT": (2, "Effect", "EFFECT"),
}


def _build_materials(importing: "ImportContext") -> list[Material]:
    from . import materials

    return [materials.build(importing, part) for part in importing.model.materials]


def _show_settings(importing: "ImportContext") -> None:
    if not importing.rig:
        return
    rig, bones, model = importing.rig, importing.skeleton.bones, importing.model
    for bone in bones:
        nodes.set_up_bone(rig, bone)
    for item, mesh in zip(importing.meshes, model.meshes, strict=True):
        nodes.set_up_mesh(rig, bones[mesh.node], item, model.is_companion)


GAME = Game(
    name="nwn",
    modules=(properties, export, previews, panels, standard_clips),
    pointers=(*properties.POINTERS, *standard_clips.POINTERS),
    targets={
        "nwn-ascii": ExportTarget(
            EXPORT_SCENE_OT_oldbones_nwn, "Neverwinter Nights", {"encoding": "ASCII"}
        ),
        "nwn-binary": ExportTarget(EXPORT_SCENE_OT_oldbones_nwn, chosen={"encoding": "BINARY"}),
    },
    kinds=[
        Kind("NWN", kind, "nwn-ascii", metres, {"classification": classification, "kind": clips})
        for kind, (metres, classification, clips) in _KINDS.items()
    ],
    is_undrawn=nodes.is_undrawn,
    build_materials=_build_materials,
    finish_import=_show_settings,
)

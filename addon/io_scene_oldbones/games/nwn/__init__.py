"""Adds Neverwinter Nights."""

from ...scene.registry import ExportTarget, Game, Kind
from . import export, nodes, panels, previews, properties, standard_clips, textures
from .export import EXPORT_SCENE_OT_oldbones_nwn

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


GAME = Game(
    name="nwn",
    modules=(
        properties,
        export,
        previews,
        panels,
        *nodes.MODULES,
        *textures.MODULES,
        standard_clips,
    ),
    pointers=(*properties.POINTERS, *nodes.POINTERS, *textures.POINTERS, *standard_clips.POINTERS),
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
    is_undrawn=nodes.display.is_undrawn,
    build_materials=textures.build_materials,
    finish_import=nodes.finish_import,
    finish_export=nodes.finish_export,
)

"""Adds Quake's MDL and Quake II's MD2."""

from typing import TYPE_CHECKING

from bpy.types import Material

from ...scene.registry import ExportTarget, Game, Kind
from . import (
    clip_numbers,
    export,
    figures,
    game_code,
    md3_export,
    md5_export,
    panels,
    properties,
    simplifying,
    skins,
    weapon,
)

if TYPE_CHECKING:
    from oldbones._core import Handle
    from oldbones._loading import Source

    from ...importer.context import ImportContext
    from ...scene.models import SceneModel

_FORMATS = {"QUAKE": "quake-mdl", "QUAKE2": "md2", "MD3": "md3", "MD5": "md5"}
# A player is 56 units tall, and an item's box 32 wide.
_METRES = {"MONSTER": 1.75, "PLAYER": 1.75, "VIEW_WEAPON": 0.8, "ITEM": 1}


def _build_materials(importing: "ImportContext") -> list[Material]:
    from . import materials, md3_skins, md5_import

    if importing.document.format == "md3":
        return [md3_skins.build_material(importing, part) for part in importing.model.materials]
    if importing.document.format == "md5":
        return [md5_import.build_material(importing, part) for part in importing.model.materials]
    return materials.build_all(importing)


def _add_skin_slots(importing: "ImportContext") -> None:
    """Gives every skin a material slot, also those that no face shows."""
    from . import md3_skins, md5_import

    own = {"md3": md3_skins.add_skin_slots, "md5": md5_import.add_skin_slots}
    if add := own.get(importing.document.format):
        add(importing)
        return
    for item in importing.meshes:
        for material in importing.materials[len(item.data.materials) :]:
            item.data.materials.append(material)


def _read_for_rig(source: "Source", host: "SceneModel", unit: float) -> tuple["Handle", list[str]]:
    from . import md5_import

    return md5_import.for_armature(source, host, unit)


GAME = Game(
    name="quake",
    modules=(properties, export, md3_export, md5_export, skins, weapon, panels, game_code),
    pointers=properties.POINTERS,
    targets={
        "md2": ExportTarget(export.EXPORT_SCENE_OT_oldbones_md2, "Quake II"),
        "quake-mdl": ExportTarget(export.EXPORT_SCENE_OT_oldbones_quake_mdl, "Quake"),
        "md3": ExportTarget(md3_export.EXPORT_SCENE_OT_oldbones_md3, "MD3"),
        "md5": ExportTarget(md5_export.EXPORT_SCENE_OT_oldbones_md5, "MD5"),
    },
    kinds=[
        *(
            Kind(game, kind, format, metres)
            for game, format in _FORMATS.items()
            for kind, metres in _METRES.items()
        ),
        Kind("MD3", figures.QUAKE3_PLAYER, "md3", _METRES["PLAYER"]),
    ],
    has_palette=True,
    repairs=simplifying.REPAIRS,
    build_materials=_build_materials,
    finish_import=_add_skin_slots,
    read_for_rig=_read_for_rig,
    can_be_event=lambda name: name.lower() in ("fire", "pause"),
    renumbering="game code that knows their frames by number must follow",
    frame_numbers=clip_numbers.frame_numbers,
    frames_a_second=game_code.FPS,
    standard_clips=clip_numbers.standard_clips,
)

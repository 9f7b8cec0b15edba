"""Adds Cal3D."""

from typing import TYPE_CHECKING

from bpy.types import Material

from ...scene.registry import ExportTarget, Game, Kind
from . import export, panels, properties
from .export import EXPORT_SCENE_OT_oldbones_cal3d

if TYPE_CHECKING:
    from ...importer.context import ImportContext


def _build_materials(importing: "ImportContext") -> list[Material]:
    from . import materials

    return [materials.build(importing, part) for part in importing.model.materials]


GAME = Game(
    name="cal3d",
    modules=(properties, panels, export),
    pointers=properties.POINTERS,
    targets={
        "cal3d": ExportTarget(EXPORT_SCENE_OT_oldbones_cal3d, "Cal3D"),
        "cal3d-xml": ExportTarget(EXPORT_SCENE_OT_oldbones_cal3d, chosen={"encoding": "XML"}),
    },
    kinds=(Kind("CAL3D", "CHARACTER", "cal3d", 1.8),),
    build_materials=_build_materials,
    renumbering="game code that knows animations by their order in the .cfg must follow",
)

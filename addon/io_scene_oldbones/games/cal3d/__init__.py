"""Adds Cal3D."""

from typing import TYPE_CHECKING

from bpy.types import Material

from ...scene.registry import ExportTarget, Game, Kind
from . import export, panels, properties
from .export import EXPORT_SCENE_OT_oldbones_cal3d

if TYPE_CHECKING:
    from oldbones._core import Handle
    from oldbones._loading import Source

    from ...importer.context import ImportContext
    from ...scene.models import SceneModel


def _build_materials(importing: "ImportContext") -> list[Material]:
    from . import materials

    return [materials.build(importing, part) for part in importing.model.materials]


def _finish_import(importing: "ImportContext") -> None:
    from . import reading

    reading.note_guesses(importing)


def _read_base(source: "Source", model: "SceneModel") -> tuple["Handle", float | None]:
    from . import reading

    return reading.as_imported(source, model)


def _read_for_rig(source: "Source", host: "SceneModel", unit: float) -> tuple["Handle", list[str]]:
    from . import reading

    return reading.for_armature(source, host, unit)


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
    finish_import=_finish_import,
    read_base=_read_base,
    read_for_rig=_read_for_rig,
    renumbering="game code that knows animations by their order in the .cfg must follow",
)

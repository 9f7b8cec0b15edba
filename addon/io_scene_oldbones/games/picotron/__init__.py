"""Adds Picotron."""

from typing import TYPE_CHECKING

from bpy.types import Material

from ...scene.registry import Game
from . import export, panels, properties, tools

if TYPE_CHECKING:
    from ...importer.context import ImportContext


def _build_materials(importing: "ImportContext") -> list[Material]:
    from . import materials

    return [materials.build(importing, part) for part in importing.model.materials]


def _build_layers(importing: "ImportContext") -> None:
    from . import layers

    layers.build_all(importing)


GAME = Game(
    name="picotron",
    modules=(properties, export, tools, panels),
    pointers=properties.POINTERS,
    exporter=export.EXPORT_SCENE_OT_oldbones_picotron,
    has_palette=True,
    build_materials=_build_materials,
    finish_import=_build_layers,
    can_be_event=lambda _: True,
)

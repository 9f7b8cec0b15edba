"""Adds the nodes that only Neverwinter Nights has, with their settings."""

from typing import TYPE_CHECKING

from . import display, panels, properties

if TYPE_CHECKING:
    from ....importer.context import ImportContext

MODULES = (properties, panels)
POINTERS = properties.POINTERS


def finish_import(importing: "ImportContext") -> None:
    if not importing.rig:
        return
    rig, bones, model = importing.rig, importing.skeleton.bones, importing.model
    for bone in bones:
        display.set_up_bone(rig, bone)
    for item, mesh in zip(importing.meshes, model.meshes, strict=True):
        display.set_up_mesh(rig, bones[mesh.node], item, model.is_companion)

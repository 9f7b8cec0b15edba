"""Neverwinter Nights."""

from typing import TYPE_CHECKING, Any

from bpy.props import EnumProperty, StringProperty
from bpy.types import Material, Object

from .. import models
from ..operators.exporting import Exporter, ExportOptions
from . import nwn_clips, nwn_nodes, nwn_panels, nwn_previews, nwn_settings

if TYPE_CHECKING:
    from ..to_blender.building import Building

FORMATS = nwn_settings.FORMATS
RENUMBERING = ""


def build_materials(building: "Building") -> list[Material]:
    from . import nwn_materials

    return [nwn_materials.build(building, material) for material in building.model.materials]


def finish_import(building: "Building", objects: list[Object]) -> None:
    if not building.rig:
        return
    for bone in building.skeleton.bones:
        nwn_nodes.equip(building.rig, bone)
    for item, mesh in zip(objects, building.model.meshes, strict=True):
        nwn_nodes.dress(
            building.rig, building.skeleton.bones[mesh.node], item, building.model.aside
        )


def _half_frames(seconds: float, fps: float) -> Any:
    from ..from_blender.gathering import steps

    return steps(seconds, 2 * fps)


class EXPORT_SCENE_OT_oldbones_nwn(Exporter, ExportOptions):
    """Export a model for Neverwinter Nights, with its walkmeshes"""

    bl_idname = "export_scene.oldbones_nwn"
    bl_label = "Export NWN Model"
    menu_text = "Neverwinter Nights (.mdl)"
    filename_ext = ".mdl"
    check_extension = None  # a walkmesh by itself has another

    filter_glob: StringProperty(default="*.mdl;*.wok;*.pwk;*.dwk", options={"HIDDEN"})
    encoding: EnumProperty(
        name="Encoding",
        items=[
            (
                "MODEL",
                "As Imported",
                "The encoding that the model came with; text for your own work",
            ),
            ("ASCII", "Text", "The game compiles it as it loads"),
            (
                "BINARY",
                "Compiled",
                "It loads faster, but needs the supermodels to number its parts",
            ),
        ],
    )

    def settings(self, model: models.SceneModel) -> dict[str, Any]:
        own = (
            model.record.get("format")
            if self.encoding == "MODEL"
            else f"nwn-{self.encoding.lower()}"
        )
        return {
            "format": own if own in FORMATS else FORMATS[0],
            "pictures": "CHANGED",
            "names_pictures": True,
            "weight_layers": ("constraints",),
            "frames": "SOME",
            "empties": True,
            "moments": _half_frames,
            "reduces": True,
        }


CLASSES = (
    *nwn_settings.CLASSES,
    EXPORT_SCENE_OT_oldbones_nwn,
    *nwn_previews.CLASSES,
    *nwn_panels.CLASSES,
    *nwn_clips.CLASSES,
)
POINTERS = (*nwn_settings.POINTERS, *nwn_clips.POINTERS)

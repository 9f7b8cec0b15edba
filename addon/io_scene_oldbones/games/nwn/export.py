"""The exporter for Neverwinter Nights."""

from typing import TYPE_CHECKING, Any

from bpy.props import EnumProperty, StringProperty

from ...scene import models
from ...ui.operators.exporting import Exporter, ExportOptions
from . import FORMATS

if TYPE_CHECKING:
    pass


def _half_frames(seconds: float, fps: float) -> Any:
    from ...exporter.context import steps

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

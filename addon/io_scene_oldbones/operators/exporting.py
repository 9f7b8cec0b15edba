"""The base of each game's exporter."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty
from bpy.types import Context, Event, Menu
from bpy_extras.io_utils import ExportHelper

from .. import models, properties, stored
from . import Reporting
from .frames import outside_edit_mode

if TYPE_CHECKING:
    from ..from_blender import Options


class ExportOptions(ExportHelper):
    units: EnumProperty(
        name="Units",
        items=[
            (
                "MODEL",
                "As Imported",
                "The units that the model came with; metres for your own work",
            ),
            ("METERS", "Metres", "One unit of Blender is a metre in the game"),
            ("FILE", "File's Own", "One unit of Blender is one unit of the file"),
        ],
    )
    metres_per_unit: FloatProperty(
        name="Metres per Unit",
        description="The size of the file's unit; 0 goes by Units",
        min=0,
        precision=5,
    )
    fresh: BoolProperty(name="Encode Anew", description="Reuse none of the imported file's bytes")


class Exporter(Reporting):
    """A subclass also takes ExportOptions, and has a `menu_text` and a `filename_ext`."""

    bl_options = {"PRESET"}

    def settings(self, model: models.SceneModel) -> dict[str, Any]:
        """The fields of from_blender.Options that the game decides."""
        raise NotImplementedError

    def write(
        self, context: Context, model: models.SceneModel, path: Path, options: "Options"
    ) -> list[str]:
        from .. import from_blender

        return from_blender.export_file(context, model, path, options)

    def invoke(self, context: Context, _: Event) -> set[str]:
        model = models.find_active(context)
        if model and not self.properties.filepath:
            name = stored.without_number(model.name)
            self.filepath = (
                Path(name).stem if model.record.get("aside") else name
            ) + self.filename_ext
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> list[str]:
        from .. import from_blender

        model = models.require_active(context)
        options = from_blender.Options(
            units=self.units,
            metres_per_unit=self.metres_per_unit,
            fresh=self.fresh,
            search=properties.search_folders(context),
            **self.settings(model),
        )
        path = Path(bpy.path.abspath(self.filepath))
        with outside_edit_mode(context):
            warnings = self.write(context, model, path, options)
        self.report({"INFO"}, f"Exported {path.name}")
        return warnings


def draw_menu(menu: Menu, _: Context) -> None:
    for exporter in Exporter.__subclasses__():
        if exporter.is_registered:
            menu.layout.operator(exporter.bl_idname, text=exporter.menu_text)

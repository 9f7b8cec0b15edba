"""The base of each game's exporter."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event, FileHandler, Menu
from bpy_extras.io_utils import ExportHelper

from oldbones import Error

from .. import exporters, models, properties, scope
from ..edit_mode import outside_edit_mode
from . import Reporting

if TYPE_CHECKING:
    from ..from_blender import Encoded, Options

_AXES = [(name, name if "-" in name else f"+{name}", "") for name in ("-Y", "Y", "-X", "X")]


class ToFile(ExportHelper):
    # Blender's would be in presets, and choosing one would aim the export at another file.
    filepath: StringProperty(
        name="File Path", maxlen=1024, subtype="FILE_PATH", options={"SKIP_PRESET"}
    )

    def invoke(self, context: Context, _: Event) -> set[str]:
        model = models.find_active(context)
        if model and not self.properties.filepath:
            self.filepath = models.file_name(model, self.filename_ext)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


class ExportOptions(ToFile):
    scope: EnumProperty(
        name="Export",
        items=[
            ("AUTO", "Active Model", "The active imported model; if there is none, the scene"),
            ("SELECTION", "Selection", "The selected objects, and their armatures"),
            ("COLLECTION", "Active Collection", "With the collections in it"),
            ("SCENE", "Scene", "All visible objects"),
        ],
    )
    collection: StringProperty(
        name="Collection",
        description="The collection to export, whatever the scope",
        options={"HIDDEN", "SKIP_SAVE", "SKIP_PRESET"},
    )
    clip_source: EnumProperty(
        name="Clips From",
        items=[
            ("ACTIONS", "Actions", "In the order of their NLA tracks, then of their names"),
            ("NLA", "NLA Strips", "With their scale, repeat and direction"),
            ("MARKERS", "Markers", "The timeline, from each marker to the next"),
        ],
    )
    clips: StringProperty(
        name="Clips",
        description="The only clips, in their order, with commas between; empty is all",
        options={"SKIP_SAVE"},
    )
    deform_only: BoolProperty(
        name="No Control Bones",
        description="Leave out bones that don't deform, and those that constraints only aim at",
        default=True,
    )
    forward: EnumProperty(
        name="Faces",
        description="Where the model looks in Blender. It is turned to look as the game's do",
        items=[("MODEL", "As Imported", "-Y for your own work"), *_AXES],
    )
    origin: EnumProperty(
        name="Origin",
        description="Of your own work",
        items=[("WORLD", "World", ""), ("OBJECT", "Object", "The armature, or the first object")],
    )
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
    #: The shared options that mean nothing to this game, which the dialog leaves out.
    pointless = frozenset[str]()

    def settings(self, model: models.SceneModel) -> dict[str, Any]:
        """The fields of from_blender.Options that the game decides."""
        raise NotImplementedError

    def encode(
        self, context: Context, model: models.SceneModel, path: Path, options: "Options"
    ) -> "Encoded":
        from .. import from_blender

        return from_blender.encode_file(context, model, path, options)

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        hidden = {"filepath", "rna_type", *self.pointless}
        if context.space_data.type == "PROPERTIES":  # there, the collection is the scope
            hidden.add("scope")
        for each in self.properties.bl_rna.properties:
            if not each.is_hidden and each.identifier not in hidden:
                layout.prop(self, each.identifier)

    def _options(self, context: Context, model: models.SceneModel) -> "Options":
        from .. import from_blender

        shared = (
            "units",
            "metres_per_unit",
            "fresh",
            "clip_source",
            "deform_only",
            "forward",
            "origin",
        )
        return from_blender.Options(
            **{name: getattr(self, name) for name in shared},
            clips=models.names_in(self.clips),
            search=properties.search_folders(context),
            **self.settings(model),
        )

    def run(self, context: Context) -> None:
        from oldbones import _saving

        if not self.filepath:
            raise Error("it needs a filepath")
        path = Path(bpy.path.abspath(self.filepath))
        with outside_edit_mode(context):
            model = scope.find(context, self.scope, self.collection)
            encoded = self.encode(context, model, path, self._options(context, model))
        if exporters.dry_runs:
            exporters.dry_runs[-1].update(encoded.files)
            return
        _saving.write(path, encoded.files)
        self.warn(encoded.warnings)
        others = "".join(f", {name}" for name in encoded.files if name != path.name)
        notes = f"; warnings: {len(encoded.warnings)}" if encoded.warnings else ""
        self.inform(f"Exported {path.name}{others}; clips: {encoded.clip_count}{notes}")


def collection_exporter(exporter: type[Exporter]) -> type:
    """Offers it in a collection's Exporters panel."""
    name = f"IO_FH_{exporter.bl_idname.partition('.')[2]}"
    fields = {
        "bl_idname": name,
        "bl_label": exporter.menu_text,
        "bl_export_operator": exporter.bl_idname,
        "bl_file_extensions": exporter.filename_ext,
    }
    return type(name, (FileHandler,), fields)


def draw_menu(menu: Menu, _: Context) -> None:
    for exporter in Exporter.__subclasses__():
        if exporter.is_registered:
            menu.layout.operator(exporter.bl_idname, text=exporter.menu_text)
    menu.layout.operator("export_scene.oldbones_modern")

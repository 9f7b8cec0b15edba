"""The base of each game's exporter."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event, FileHandler, Menu
from bpy_extras.io_utils import ExportHelper

from oldbones import Error
from oldbones._errors import ConflictError

from ...blender.edit_mode import outside_edit_mode
from ...scene import models, preferences, scope
from .. import exporters
from .base import Reporting

if TYPE_CHECKING:
    from ...exporter.run import Export, Options

_AXES = [(name, name if "-" in name else f"+{name}", "") for name in ("-Y", "Y", "-X", "X")]
_IF_CHANGED = [
    ("MERGE", "Merge", "Keep the file's changes and yours, and stop if both changed one part"),
    ("BLENDER", "Merge, Prefer Blender", "Keep your version of a part that both changed"),
    ("FILE", "Merge, Prefer File", "Keep the file's version of a part that both changed"),
    ("REPLACE", "Replace", "Undo all that the file has gained since the import"),
]
_LISTED_CONFLICTS = 12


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
    if_changed: EnumProperty(
        name="If Changed",
        description="What to do if the imported file was changed elsewhere, and you export into it",
        items=_IF_CHANGED,
        options={"SKIP_SAVE"},
    )


class Exporter(Reporting):
    """A subclass also takes ExportOptions, and has a `menu_text` and a `filename_ext`."""

    bl_options = {"PRESET"}
    #: The shared options that mean nothing to this game, which the dialog leaves out.
    pointless = frozenset[str]()

    def settings(self, model: models.SceneModel) -> dict[str, Any]:
        """The fields of run.Options that the game decides."""
        raise NotImplementedError

    def encode(
        self, context: Context, model: models.SceneModel, path: Path, options: "Options"
    ) -> "Export":
        from ...exporter import run

        return run.encode_file(context, model, path, options)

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
        from ...exporter import run

        shared = (
            "units",
            "metres_per_unit",
            "fresh",
            "clip_source",
            "deform_only",
            "forward",
            "origin",
        )
        return run.Options(
            **{name: getattr(self, name) for name in shared},
            clips=models.names_in(self.clips),
            search=preferences.search_folders(context),
            **self.settings(model),
        )

    def _offer_choice(self, context: Context, parts: list[str]) -> None:
        """Opens a menu whose entries run this export again."""
        own = self.properties.bl_rna.properties
        names = (
            each.identifier for each in own if self.properties.is_property_set(each.identifier)
        )
        values = {name: getattr(self, name) for name in names if name != "rna_type"}
        values = {n: v if isinstance(v, str | int | float) else v[:] for n, v in values.items()}
        operator = self.bl_idname

        def draw(menu: Menu, _: Context) -> None:
            for part in parts[:_LISTED_CONFLICTS]:
                menu.layout.label(text=part[:1].upper() + part[1:])
            if len(parts) > _LISTED_CONFLICTS:
                menu.layout.label(text=f"And {len(parts) - _LISTED_CONFLICTS} more")
            menu.layout.separator()
            menu.layout.operator_context = "EXEC_DEFAULT"
            for choice, label, _description in _IF_CHANGED[1:3]:
                button = menu.layout.operator(operator, text=label)
                for name, value in (values | {"if_changed": choice}).items():
                    setattr(button, name, value)

        title = "Not exported: changed both here and in the file"
        context.window_manager.popup_menu(draw, title=title, icon="ERROR")

    def run(self, context: Context) -> None:
        from ...exporter import writing

        if not self.filepath:
            raise Error("it needs a filepath")
        path = Path(bpy.path.abspath(self.filepath))
        with outside_edit_mode(context):
            model = scope.find(context, self.scope, self.collection)
            export = self.encode(context, model, path, self._options(context, model))
        if exporters.dry_runs:
            exporters.dry_runs[-1].update(export.save.encode().files)
            return
        try:
            result = writing.write(export, self.if_changed)
        except ConflictError as conflict:
            if self.options.is_invoke:
                self._offer_choice(context, conflict.parts)
                self.warn([f"{conflict}; nothing is written"])
                return
            raise Error(
                f"{conflict}. Nothing is written; choose whose version to keep under If Changed "
                "(if_changed)"
            ) from None
        self.warn(result.warnings)
        merged = "; kept the file's other changes" if result.is_merged else ""
        notes = f"; warnings: {len(result.warnings)}" if result.warnings else ""
        self.report_written(result.written, f"; clips: {export.clip_count}{merged}{notes}")
        if result.is_noted and not bpy.app.background:
            # This marks the .blend as unsaved. Saving it keeps the note of this export.
            bpy.ops.ed.undo_push(message=self.bl_label)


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

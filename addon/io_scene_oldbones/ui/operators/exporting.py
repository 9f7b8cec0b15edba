"""Gives each game's exporter its base class, and runs one without a dialog."""

import json
import os
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, FileHandler, Menu, UILayout

from oldbones import Error, _core
from oldbones._contents import Contents
from oldbones._errors import ConflictError
from oldbones._formats import FORMATS

from ...blender import undo
from ...blender.edit_mode import outside_edit_mode
from ...blender.steps import Steps, finish
from ...scene import destinations, models, preferences, registry, scope, sources
from ..panels import draw_text
from . import outcome
from .base import Cancellable, Reporting
from .file_dialog import ToFile, draw_option, target_of, unit_switch

if TYPE_CHECKING:
    from oldbones._saving import Save

    from ...exporter.context import Options
    from ...exporter.run import Export

_AXES = [
    (name[1:] if "+" in name else name, name, f"In Blender it looks along {name}")
    for name in ("-Y", "+Y", "-X", "+X")
]
IF_CHANGED = [
    ("MERGE", "Merge", "Keep the file's changes and yours, and stop if both changed one part"),
    ("BLENDER", "Merge, Prefer Blender", "Keep your version of a part that both changed"),
    ("FILE", "Merge, Prefer File", "Keep the file's version of a part that both changed"),
    ("REPLACE", "Replace", "Undo all that the file has gained since the import"),
]
_PASSED_ON = "units metres_per_unit fresh clip_source deform_only forward origin"
_NOT_REPEATED = {"filepath", "filter_glob", "check_existing", "scope", "collection", "if_changed"}
# These only show other properties in the dialog.
_NOT_REPEATED |= {"file_type", "has_unit", "archive"}
_MOST_NAMED = 6


class ExportProperties(ToFile):
    scope: EnumProperty(
        name="Export",
        description="Which objects go into the file",
        items=[
            ("AUTO", "Automatic", "The active model; without one, all visible objects of no model"),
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
        description="What in the scene becomes the game's animations",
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
        name="Only Deform Bones",
        description="Leave out bones that don't deform, and those that constraints only aim at",
        default=True,
    )
    forward: EnumProperty(
        name="Forward",
        description="Where the model looks in Blender. It is rotated to look as the game's do",
        items=[("MODEL", "Model's Own", "-Y for your own work"), *_AXES],
    )
    origin: EnumProperty(
        name="Origin",
        description="The point of your own work that the game stands it on",
        items=[
            ("WORLD", "World", "The scene's origin"),
            ("OBJECT", "Object", "The armature, or the first object"),
        ],
    )
    units: EnumProperty(
        name="Units",
        description="How large the model is in the game",
        items=[
            ("MODEL", "Model's Own", "The units that it came with; metres for your own work"),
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
    has_unit: unit_switch()
    fresh: BoolProperty(name="Re-encode All", description="Reuse none of the imported file's bytes")
    if_changed: EnumProperty(
        name="If Changed",
        description="What to do if the imported file was changed elsewhere, and you export into it",
        items=IF_CHANGED,
        options={"SKIP_SAVE"},
    )


def _draw_names(layout: UILayout, names: list[str], icon: str) -> None:
    for name in names[:_MOST_NAMED]:
        layout.label(text=name, icon=icon, translate=False)
    if len(names) > _MOST_NAMED:
        layout.label(text=f"And {len(names) - _MOST_NAMED} more", icon="BLANK1")


class Exporter(Cancellable):
    """Exports to one game.

    A subclass also takes ExportProperties, and has a `menu_text` and a `filename_ext`.
    """

    bl_options = {"PRESET"}
    #: These shared options mean nothing to this game, so the dialog leaves them out.
    unused = frozenset[str]()

    @classmethod
    def game_options(cls, chosen: Any, model: models.SceneModel) -> dict[str, Any]:
        """Returns the fields of `exporter.context.Options` that the game decides."""
        raise NotImplementedError

    @classmethod
    def read_scene(
        cls, context: Context, chosen: Any, model: models.SceneModel, path: Path, options: "Options"
    ) -> "Steps[Export]":
        from ...exporter import run

        return run.read_file(context, model, path, options)

    def taken(self, _: Context, model: models.SceneModel) -> tuple[str, list[str]]:
        """Says what the export would take, and names its parts."""
        names = [o.name for o in scope.taken(model) if o.type in scope.GEOMETRY or o.is_instancer]
        whose = f'the model "{model.name}"' if model.record else "these objects"
        return f"Takes {whose}:" if names else "Takes no faces", names

    def _draw_taken(self, layout: UILayout, context: Context) -> None:
        try:
            text, names = self.taken(context, scope.find(context, self.scope))
        except Error as error:
            text, names = f"Takes nothing: {error}", []
        # A text without a list keeps its height, so that choosing an option moves no other.
        draw_text(layout, context, text, least=0 if names else 3)
        _draw_names(layout, names, "OBJECT_DATA")

    def draw_option(self, layout: UILayout, name: str) -> None:
        draw_option(layout, self, name)

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        hidden = {"filepath", "rna_type", *self.unused}
        if context.space_data.type == "PROPERTIES":  # There, the collection is the scope.
            hidden.add("scope")
        else:
            self._draw_taken(layout.box().column(align=True), context)
        if "file_type" in self.properties.bl_rna.properties:
            layout.prop(self, "file_type")
        for each in self.properties.bl_rna.properties:
            if not each.is_hidden and each.identifier not in hidden:
                self.draw_option(layout, each.identifier)

    @classmethod
    def prepare(cls, context: Context, chosen: Any) -> "Steps[Export]":
        """Does all but write. `chosen` has the values of the operator's properties."""
        from ...exporter.context import Options

        if not chosen.filepath:
            raise Error("it needs a filepath")
        if chosen.archive:
            chosen.filepath, chosen.archive = str(target_of(chosen)), ""
        with outside_edit_mode(context):
            model = scope.find(context, chosen.scope, chosen.collection)
            options = Options(
                **{name: getattr(chosen, name) for name in _PASSED_ON.split()},
                clips=models.names_in(chosen.clips),
                search=preferences.search_folders(context),
                **cls.game_options(chosen, model),
            )
            path = Path(bpy.path.abspath(chosen.filepath))
            return (yield from cls.read_scene(context, chosen, model, path, options))

    @classmethod
    def to_repeat(cls, chosen: Any, export: "Export") -> dict[str, Any]:
        """Returns the properties that make the same export again, before it is written."""
        options = {name: v for name, v in vars(chosen).items() if name not in _NOT_REPEATED}
        if other := options.get("other"):
            with suppress(ValueError):  # On Windows it may be on another drive.
                options["other"] = os.path.relpath(bpy.path.abspath(other), export.save.path.parent)
        return options

    @classmethod
    def export(cls, context: Context, chosen: Any, reporter: Reporting) -> Steps[None]:
        from ...exporter import writing

        try:
            export = yield from cls.prepare(context, chosen)
            options = cls.to_repeat(chosen, export)
            result = writing.write(export, chosen.if_changed)
        except Error as error:
            outcome.tell_refusal(context, reporter, chosen, error)
            if not isinstance(error, ConflictError):
                raise
            _ask_whose(cls, chosen, error, reporter)
            return
        merged = "; kept the file's other changes" if result.is_merged else ""
        details = f"; clips: {_clips_written(export)}{merged}"
        outcome.tell_written(
            context,
            reporter,
            export.model,
            export.save.format,
            result.written,
            list(result.warnings),
            details,
        )
        destination = destinations.Destination(export.save.path.absolute(), cls.bl_idname, options)
        collection = export.model.collection if export.model.record else None
        # Objects that are no model are found again only by their scope.
        scoped = options if collection else options | {"scope": chosen.scope}
        destinations.note_for_dialog(export.model, destination._replace(options=scoped))
        is_new = collection and destinations.note(collection, destination)
        if is_new or result.is_noted:
            # Saving the .blend keeps the note of this export.
            undo.mark_unsaved()

    def steps(self, context: Context) -> Steps[None]:
        chosen = json.loads(json.dumps(self.as_keywords(), default=list))
        return self.export(context, SimpleNamespace(**chosen), self)


def _clips_written(export: "Export") -> int:
    """Counts the file's clips. In one of only vertex frames they may not be the scene's."""
    if FORMATS[export.save.format].vertex_frames == "ALL":
        with suppress(Error):
            encoded = export.save.encode()
            skimmed = _core.skim(encoded.data, encoded.name, encoded.by_lookup())
            return len(Contents(skimmed, []).models[0].clips)
    return export.clip_count


def _ask_whose(
    exporter: type[Exporter], chosen: Any, conflict: ConflictError, reporter: Reporting
) -> None:
    if not reporter.options.is_invoke:
        advice = "choose whose version to keep under If Changed (if_changed)"
        raise Error(f"{conflict}. Nothing is written; {advice}") from None
    # A report would open a second popup over the dialog.
    bpy.ops.oldbones.settle_conflict(
        "INVOKE_DEFAULT",
        exporter=exporter.bl_idname,
        chosen=json.dumps(vars(chosen)),
        parts="\n".join(conflict.parts),
    )


def exporters() -> list[type[Exporter]]:
    return [each for each in Exporter.__subclasses__() if each.is_registered]


def exporter_named(idname: str) -> type[Exporter]:
    return next(each for each in exporters() if each.bl_idname == idname)


def with_defaults(exporter: type[Exporter], **chosen: Any) -> SimpleNamespace:
    """Returns the values of all its properties."""
    operator = getattr(bpy.ops.export_scene, exporter.bl_idname.partition(".")[2])
    defaults = {
        each.identifier: each.default_array[:] if getattr(each, "is_array", False) else each.default
        for each in operator.get_rna_type().properties
        if each.type != "POINTER"
    }
    return SimpleNamespace(**defaults | chosen)


def prepare(context: Context, format: str, path: Path, **chosen: Any) -> "Export":
    """Does all of an export but write, with the exporter's defaults for all that is not chosen."""
    target = registry.targets()[format]
    values = with_defaults(target.exporter, **{**target.chosen, **chosen}, filepath=str(path))
    return finish(target.exporter.prepare(context, values))


def dry_run(context: Context, model: models.SceneModel, format: str, **chosen: Any) -> "Save":
    """Prepares an export of the active model into its own file, or beside the .blend."""
    path = Path(bpy.path.abspath("//")) / models.file_name(model, FORMATS[format].extensions[0])
    if model.source and model.format == format:
        path = sources.source_path(model.source)
    return prepare(context, format, path, **chosen).save


def file_handler(exporter: type[Exporter]) -> type:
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
    for exporter in exporters():
        menu.layout.operator(exporter.bl_idname, text=exporter.menu_text)
    menu.layout.operator("export_scene.oldbones_modern")

"""Starts an export's dialog at the model's own file and options, and offers its formats."""

from collections.abc import Mapping
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Event, UILayout
from bpy_extras.io_utils import ExportHelper

from oldbones import Error, _archives, _files
from oldbones._formats import FORMATS

from ...scene import destinations, models, registry, scope, sources
from ...scene.models import SceneModel
from ...scene.names import displayable
from . import into_archive

# A custom unit starts at so many metres, which is an inch.
_FIRST_UNIT = 0.0254


def _browser() -> Any:
    """Returns the settings of the file browser that is drawing or changing a property, or None."""
    space = bpy.context.space_data
    return space.params if space and space.type == "FILE_BROWSER" else None


def format_menu(formats: Mapping[str, tuple[str, str]]) -> Any:
    """Returns the property `file_type`, which shows and changes the extension of the file's name.

    `formats` has each extension's label and tooltip. Nothing is stored but the name.
    """
    extensions = list(formats)

    def chosen(operator: Any) -> int:
        suffix = Path(operator.filepath).suffix.lower()
        return extensions.index(suffix) if suffix in extensions else 0

    def choose(operator: Any, index: int) -> None:
        def renamed(name: str) -> str:
            suffix = Path(name).suffix
            return (
                name.removesuffix(suffix if suffix.lower() in formats else "") + extensions[index]
            )

        operator.filepath = renamed(operator.filepath)
        if browser := _browser():
            browser.filename = renamed(browser.filename)

    return EnumProperty(
        name="Format",
        description="What to write. It follows the extension of the file's name, and changes it",
        items=[(e[1:].upper(), f"{label} ({e})", tip) for e, (label, tip) in formats.items()],
        get=chosen,
        set=choose,
        options={"HIDDEN", "SKIP_SAVE"},
    )


def unit_switch() -> Any:
    """Returns the property `has_unit`, which stands for a `metres_per_unit` other than 0."""

    def switch(operator: Any, is_on: bool) -> None:
        operator.metres_per_unit = (operator.metres_per_unit or _FIRST_UNIT) if is_on else 0

    return BoolProperty(
        name="Custom Unit",
        description="Say yourself how long the file's unit is, instead of the game's usual",
        get=lambda operator: operator.metres_per_unit > 0,
        set=switch,
        options={"HIDDEN", "SKIP_SAVE"},
    )


def draw_option(layout: UILayout, operator: Any, name: str) -> None:
    """Draws one of a dialog's options. The size of a unit shows only once it is wanted."""
    if name == "metres_per_unit":
        layout.prop(operator, "has_unit")
    if name != "metres_per_unit" or operator.metres_per_unit:
        layout.prop(operator, name)
    if name == "archive" and (member := replaced_member(operator)):
        # Blender colours only the name of a file that it can see itself.
        row = layout.row()
        row.alert = True
        row.label(text=f"Overwrites {displayable(member)}", icon="ERROR", translate=False)


def replaced_member(chosen: Any) -> str:
    """Names the archive's member that an export would replace, if there is one."""
    with suppress(Error):
        target = target_of(chosen)
        if (inside := _archives.split(target)) and _files.is_file(target):
            return inside.name
    return ""


def target_of(chosen: Any) -> Path:
    """Returns the path that an export's `filepath` and `archive` stand for."""
    path = Path(bpy.path.abspath(chosen.filepath))
    if not chosen.archive.strip():
        return path
    target = path.parent / bpy.path.abspath(chosen.archive.strip()) / path.name
    if not _archives.split(target):
        kinds = ", ".join(_archives.NEW_FORMATS)
        raise Error(f'Into Archive names no archive; "{chosen.archive}" has none of {kinds}')
    return target


class ToFile(ExportHelper):
    # Blender's own property would be in presets, and choosing one would aim at another file.
    filepath: StringProperty(
        name="File Path",
        description="The file to write. Those that go with it are written beside it",
        maxlen=1024,
        subtype="FILE_PATH",
        options={"SKIP_PRESET"},
    )
    # Blender's file browser can't enter an archive, so that part of the path has its own field.
    archive: StringProperty(
        name="Into Archive",
        description="A PAK, PK3 or HAK in this folder, and the folder in it, as in pak1.pak/progs",
        search=into_archive.suggestions,
        options={"SKIP_SAVE", "SKIP_PRESET"},
    )

    def _first_path(self, model: SceneModel | None) -> Path:
        """Returns the file that the model came from if this writes such, or else a new one."""
        if model and model.source:
            own = sources.source_path(model.source)
            is_own_game = registry.exporter_of(model.format) is type(self)
            patterns = self.filter_glob.split(";")
            if is_own_game and any(fnmatch(own.name.lower(), each) for each in patterns):
                return own
            if is_own_game and (other := FORMATS[model.format].saved_as):
                return Path(bpy.path.abspath("//"), own.stem + FORMATS[other].extensions[0])
        name = models.file_name(model, self.filename_ext) if model else f"model{self.filename_ext}"
        return Path(bpy.path.abspath("//"), name)

    def _start_with(self, options: Mapping[str, Any]) -> None:
        """Replaces what Blender kept from the last call, which may be another model's."""
        own = self.properties
        for each in own.bl_rna.properties:
            name = each.identifier
            if each.is_hidden or each.type == "POINTER" or own.is_property_set(name):
                continue
            if name in options:
                setattr(own, name, options[name])
            else:
                own.property_unset(name)

    def invoke(self, context: Context, _: Event) -> set[str]:
        try:
            model = scope.find(context, "AUTO")
        except Error:
            model = None
        last = destinations.last_with(model, type(self).bl_idname) if model else None
        path = last.path if last else self._first_path(model)
        self._start_with((last.chosen() if last else {}) | into_archive.parted(path))
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

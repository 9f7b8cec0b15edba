"""Writes wads, and single animations."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import EnumProperty, StringProperty
from bpy.types import Context

from oldbones import Error, _core, _files, _formats, _slots
from oldbones._formats import WRITABLE, writable

from ...scene import models, sources
from ...scene.models import SceneModel
from ...scene.names import displayable
from ...ui.operators.exporting import Exporter, ExportProperties
from ...ui.operators.file_dialog import format_menu
from .commands import TICKS
from .dialog import WadDialog
from .slots import search_list

if TYPE_CHECKING:
    from ...blender.steps import Steps
    from ...exporter.context import Options
    from ...exporter.run import Export

_WRITTEN = [each for each in WRITABLE.values() if each.game == "tomb"]
WADS = [each.name for each in _WRITTEN if each.holds_many]
_EXTENSIONS = [each.extensions[0] for each in _WRITTEN]


def _search_wads(chosen: Any, _: Context, text: str) -> list[str]:
    """Offers the wads and folders beside the file, or in the typed folder, and the imported wads.

    Blender can't open a second file browser over the dialog.
    """
    typed = text[: max(map(text.rfind, "/\\")) + 1]
    folder = (
        Path(bpy.path.abspath(typed)) if typed else Path(bpy.path.abspath(chosen.filepath)).parent
    )
    found = [sources.source_path(each) for each in bpy.data.palettes if "oldbones_bytes" in each]
    folders = []
    with suppress(OSError):
        found += (entries := sorted(folder.iterdir()))
        folders = [f"{each}{os.sep}" for each in entries if each.is_dir() and each.name[0] != "."]
    wads = (path for path in found if path.suffix.lower() == Path(chosen.filepath).suffix.lower())
    return list(map(displayable, (*dict.fromkeys(map(str, wads)), *folders)))


def _game_for(chosen: Any, model: SceneModel, format: str) -> str | None:
    """Returns the chosen game where it applies. The dialog keeps it from one export to the next."""
    own = model.source and chosen.target == "SOURCE" and sources.source_path(model.source)
    goes_back = own and _files.is_same(own, Path(chosen.filepath))
    return str(chosen.game) if chosen.game in _slots.games_of(format) and not goes_back else None


class EXPORT_SCENE_OT_oldbones_wad(WadDialog, Exporter, ExportProperties):
    """Export a Tomb Raider .wad or .wad2, or the active clip as an .anim or .trw"""

    bl_idname = "export_scene.oldbones_wad"
    bl_label = "Export Wad"
    menu_text = "Tomb Raider (.wad, .wad2, .anim, .trw)"
    filename_ext = ".wad"
    check_extension = None  # The extension tells the format.

    filter_glob: StringProperty(default="*.wad;*.wad2;*.anim;*.trw", options={"HIDDEN"})
    file_type: format_menu(
        {
            ".wad": ("Wad", "For the Level Editor of Tomb Raider 4, and TRNG"),
            ".wad2": ("Wad2", "For Tomb Editor and TombEngine"),
            ".anim": ("WadTool Animation", "Only the active clip"),
            ".trw": ("WadMerger Animation", "Only the active clip"),
        }
    )
    target: EnumProperty(
        name="Target",
        description="Which other models the saved wad holds",
        items=[
            (
                "SOURCE",
                "Imported Wad",
                "The active model's whole wad or level, or your work in the one named",
            ),
            ("OTHER", "Another Wad", "A copy of another wad, with the selected models put in"),
            ("NEW", "New Wad", "Only the selected models"),
        ],
    )
    other: StringProperty(
        name="Other Wad",
        description="The wad to put them into; by default the one being saved",
        search=_search_wads,
    )
    slots: StringProperty(
        name="Slots",
        description="For the selected models in the order of their names, with commas between, "
        "such as ANIMATING1, PLANT0. Empty: their own, or those of their names, or free ones",
        search=search_list,
        options={"SKIP_SAVE"},
    )
    game: EnumProperty(
        name="Game",
        description="Whose slots a new wad has. A .wad is for Tomb Raider 4 or TRNG",
        items=[
            ("MODEL", "Model's Own", "Tomb Raider 4 for your own work"),
            ("TR4", "Tomb Raider 4", "The models get the slots and the sounds of Tomb Raider 4"),
            ("TRNG", "TRNG", "The models get the slots and the sounds of TRNG"),
            ("TEN", "TombEngine", "The models get the slots and the sounds of TombEngine"),
            ("TR1", "Tomb Raider 1", "The models get the slots and the sounds of Tomb Raider 1"),
            ("TR2", "Tomb Raider 2", "The models get the slots and the sounds of Tomb Raider 2"),
            ("TR3", "Tomb Raider 3", "The models get the slots and the sounds of Tomb Raider 3"),
            ("TR5", "Tomb Raider 5", "The models get the slots and the sounds of Tomb Raider 5"),
            ("TR1X", "TR1X", "The models get the slots and the sounds of TR1X"),
            ("TR2X", "TR2X", "The models get the slots and the sounds of TR2X"),
        ],
    )
    last_slot: StringProperty(
        description="The slot that a model which was made in Blender went into the last time",
        options={"HIDDEN", "SKIP_SAVE", "SKIP_PRESET"},
    )

    @classmethod
    def game_options(cls, chosen: Any, model: SceneModel) -> dict[str, Any]:
        path = Path(chosen.filepath)
        if path.suffix.lower() not in _EXTENSIONS:
            raise Error(f"{path}: its extension must be one of {', '.join(_EXTENSIONS)}")
        format = _formats.choose(path, WADS[0], None)
        return {
            "format": format,
            "textures": "ALL" if format in WADS else "NONE",
            "rate": TICKS,
            "for_writer": _slots.options_for(_game_for(chosen, model, format)),
        }

    @classmethod
    def read_scene(
        cls, context: Context, chosen: Any, model: SceneModel, path: Path, options: "Options"
    ) -> "Steps[Export]":
        from . import reading

        if options.format not in WADS:
            return reading.read_clip(context, model, path, options)
        if chosen.target == "SOURCE" and model.is_imported and writable(model.format) in WADS:
            if chosen.slots:
                raise Error("in its own wad, a model's slot is chosen in the sidebar")
            return super().read_scene(context, chosen, model, path, options)
        by_selection = chosen.scope == "AUTO" and not chosen.collection and model.record
        wanted = (by_selection and models.selected(context)) or [model]
        other = Path(bpy.path.abspath(chosen.other)) if chosen.other else path
        slots, into = models.names_in(chosen.slots), other if chosen.target == "OTHER" else None
        if chosen.last_slot and model.collection:
            # The wad may have gained other models since, which stay.
            into = path if reading.slots_in(path) - {chosen.last_slot} else None
            if not (slots or model.collection.oldbones_tomb.slot_name):
                slots = (chosen.last_slot,)
        elif chosen.target == "SOURCE" and reading.must_add(path, wanted, slots):
            into = path
        return reading.read_into(context, wanted, path, options, into, slots)

    @classmethod
    def to_repeat(cls, chosen: Any, export: "Export") -> dict[str, Any]:
        from . import reading

        repeated, path = super().to_repeat(chosen, export), export.save.path
        repeated.pop("file_format", None)  # The path tells it.
        if not export.model.is_imported and export.save.format in WADS:
            is_other = chosen.other and chosen.target == "OTHER"
            other = Path(bpy.path.abspath(chosen.other)) if is_other else path
            before = reading.slots_in(other) if export.save.options["into"] else set()
            now = {model.name for model in _core.to_parts(export.save.read_back()).models}
            named = [*models.names_in(chosen.slots), export.model.home.oldbones_tomb.slot_name]
            slots = (*(now - before), *map(str.upper, named), chosen.last_slot, export.model.name)
            repeated |= {"other": "", "last_slot": next(filter(None, slots))}
        return repeated

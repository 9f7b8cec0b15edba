"""Holds what the shared code knows of each game. registration.py fills it in from `games/`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from types import ModuleType
from typing import Any, Generic, NamedTuple, TypeVar

from bpy.types import Material, Object

from oldbones._formats import FORMATS, writable

# This stands for `importer.context.ImportContext`, which is in a later layer.
_Importing = TypeVar("_Importing")


class ExportTarget(NamedTuple):
    """Says how a format is exported without a dialog, as by the checks and by `blender -c`."""

    #: This is a subclass of `ui.operators.exporting.Exporter`.
    exporter: type[Any]
    #: The Checks panel offers the format under this label, if it has one.
    label: str = ""
    #: These are the exporter's properties that differ from their defaults.
    chosen: Mapping[str, str] = {}


class Kind(NamedTuple):
    """Describes one kind of model that Make Game Model offers."""

    #: This and `identifier` are the operator's `game` and `kind`.
    game: str
    identifier: str
    format: str
    #: Its longest side usually measures so many metres.
    metres: float
    #: A new model starts with these settings and attributes.
    attributes: Mapping[str, Any] = {}
    #: It adds what the game needs of the kind. It gets the context and the `SceneModel`, and
    #: returns warnings.
    set_up: Callable[[Any, Any], list[str]] | None = None
    #: Without this it can be made from Empties, or from nothing.
    needs_faces: bool = True

    @property
    def label(self) -> str:
        return self.identifier.replace("_", " ").title()


class StandardClip(NamedTuple):
    """Describes a clip that Use As offers."""

    name: str
    #: A model may have it under one of these names instead.
    spellings: Sequence[str] = ()
    #: This says what the clip is for, or what it needs.
    note: str = ""


class Game(NamedTuple, Generic[_Importing]):
    #: This is the `game` of its formats in the core.
    name: str
    #: The property groups, operators and panels that these define are registered, in this order.
    modules: Sequence[ModuleType]
    #: Each row has a type of block, the name of a pointer on it, and that pointer's property group.
    pointers: Sequence[tuple[type, str, Any]]
    #: It returns a Blender material for each of the model's.
    build_materials: Callable[[_Importing], list[Material]]
    #: These go by their formats' names.
    targets: Mapping[str, ExportTarget] = {}
    #: This is the exporter of a game that has no targets, since nothing is converted to it.
    exporter: type[Any] | None = None
    #: The first of each game is its usual one.
    kinds: Sequence[Kind] = ()
    #: It tells whether a mesh is hidden only because the game does not draw it either.
    is_undrawn: Callable[[Object], bool] = lambda _: False
    #: While its context lasts, the previews that move a model about are off.
    without_previews: Callable[[Any], AbstractContextManager[Any]] = nullcontext
    #: It adds what only this game has, once the rig and the meshes are there.
    finish_import: Callable[[_Importing], None] | None = None
    #: It reads a model's `Source` again with the guesses that the import made. It returns the
    #: handle, and the metres per unit if those are not the document's.
    read_base: Callable[[Any, Any], tuple[Any, float | None]] | None = None
    #: It reads the `Source` of a standalone part for the selected model, which has this unit. It
    #: returns the handle and the warnings.
    read_for_rig: Callable[[Any, Any, float], tuple[Any, list[str]]] | None = None
    #: Its formats have one normal a vertex, so the writer splits vertices by Blender's shading.
    splits_sharp_edges: bool = False
    #: It adds what only this game has to a model that is exported to it. It gets the
    #: `exporter.nodes.Hierarchy`, the `exporter.meshes.SceneMesh` of each mesh, and the model.
    finish_export: Callable[[Any, Sequence[Any], Any], None] | None = None
    #: It names and reads the textures of a game whose materials have maps. It gets the
    #: `exporter.context.ExportContext` and an `exporter.looks.ShownMaterial` of each material
    #: that faces show, and returns a further material for each texture.
    read_textures: Callable[[Any, Sequence[Any]], list[Any]] | None = None
    #: It returns the fields of `exporter.context.Options` with which a `SceneModel` of the game is
    #: read for glTF.
    gltf_options: Callable[[Any], dict[str, Any]] = lambda _: {}
    #: It returns the attributes of a material that only glTF's writer needs.
    gltf_attributes: Callable[[Material], dict[str, Any]] = lambda _: {}
    #: It returns the attributes of the imported file's document as they are now, from the
    #: `exporter.context.ExportContext`.
    read_contents: Callable[[Any], dict[str, Any]] | None = None
    #: It tells whether a marker of that name, in an Action, would reach the game as an event.
    can_be_event: Callable[[str], bool] = lambda _: False
    #: It tells whether a root and the objects below it are a model that another add-on has set up.
    is_tree: Callable[[Sequence[Object]], bool] = lambda _: False
    #: It returns the subclass of `exporter.model.ModelReader` that reads such a model.
    tree_reader: Callable[[], type[Any]] | None = None
    #: Its skins are indices into a palette, which `_core.paletted` chooses.
    has_palette: bool = False
    #: It draws over the viewport.
    draw_overlay: Callable[[], None] | None = None
    #: This ends the warning that clips have new numbers. Without it there is no such warning.
    renumbering: str = ""
    #: It returns what the game calls the clip at a number, from the `SceneModel`, the Action and
    #: that number, or nothing.
    clip_label: Callable[[Any, Any, int], str] = lambda _model, _action, _number: ""
    #: It returns the first and last number that the file gives the frames of each of those Actions
    #: of a `SceneModel`, in a game that counts frames.
    frame_numbers: Callable[[Any, Sequence[Any]], Mapping[Any, tuple[int, int]]] | None = None
    #: Such a game plays so many frames a second.
    frames_a_second: float = 0
    #: It returns the clips that the game asks such a `SceneModel` for.
    standard_clips: Callable[[Any], Sequence[StandardClip]] = lambda _: ()
    #: It chooses the row of an Action's tables that a message is about.
    choose_row: Callable[[Any, str], None] = lambda _action, _message: None
    #: Each `culprits.Repair` mends what the checks find, and goes by the finding's code.
    repairs: Mapping[str, Any] = {}


GAMES: dict[str, Game[Any]] = {}
#: This stands in where a scene is read for no file.
NO_GAME: Game[Any] = Game("", (), (), lambda _: [])


def game_of(format: str) -> Game[Any]:
    return GAMES[FORMATS[format].game]


def kinds() -> list[Kind]:
    return [kind for game in GAMES.values() for kind in game.kinds]


def kind_of(record: Mapping[str, Any]) -> Kind | None:
    """Returns the kind that a model was made as, from its record."""
    wanted = (record.get("format"), record.get("kind"))
    return next((kind for kind in kinds() if (kind.format, kind.identifier) == wanted), None)


def targets() -> dict[str, ExportTarget]:
    return {format: each for game in GAMES.values() for format, each in game.targets.items()}


def exporter_of(format: str) -> type[Any] | None:
    """Returns the exporter that writes a model of that format back."""
    game, format = game_of(format), writable(format)
    return game.targets[format].exporter if format in game.targets else game.exporter

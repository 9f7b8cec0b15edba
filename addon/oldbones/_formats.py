"""Exposes the core's table of formats, and chooses among them."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from . import _core
from ._errors import ArgumentError
from ._messages import Message, coded


class Format(NamedTuple):
    """Holds the facts about one format. csrc/formats/format.h explains each further."""

    name: str
    title: str
    #: The usual extension comes first.
    extensions: list[str]
    game: str
    #: Its models look this many quarter turns from +X.
    facing: int
    #: Clips last whole frames of this rate, unless it is 0.
    key_rate: float
    metres_per_unit: float
    #: This says how much of its animation is stored as vertex frames.
    vertex_frames: Literal["ALL", "SOME", "NONE"]
    #: This is empty, unless it is read only. Then it names the format that holds its models.
    saved_as: str
    #: A file holds several models.
    holds_many: bool
    #: It is for modern engines, and takes any game's models with their looks and behaviour.
    remasters: bool
    #: Engines show it in the place of another format of its game, which is laid out otherwise.
    replaces: bool
    #: A file is one clip, without meshes.
    is_only_clip: bool
    #: Faces may have four corners.
    holds_quads: bool
    #: Faces can be two-sided, by a flag or as their program likes.
    shows_backs: bool
    #: Keys may stand at any time, so the file gains by fewer of them.
    sparse_keys: bool
    #: Materials are a list, and not described on each mesh or face.
    lists_materials: bool
    #: Nodes that only mark a place are of use to the game.
    holds_empties: bool
    #: Materials have further maps, such as of normals.
    holds_maps: bool
    #: Its models name texture files.
    names_textures: bool
    #: The game has one pool of textures, so a model's own don't travel with it.
    pools_textures: bool
    #: The game's other formats name the same texture files.
    shares_textures: bool
    #: A model's own bytes hold the name of each texture that it uses.
    spells_out_textures: bool
    #: Files near a model may go with it, though it names none.
    adopts_files: bool
    #: A model that names no skin gets the likeliest image beside it.
    guesses_skin: bool
    #: It names files by paths, which may lead into other folders.
    uses_paths: bool
    #: Its skins have paths in a Quake II folder, and twins as TGA.
    uses_game_folder: bool
    #: These are empty, or the path of its palette in a game, and the folder that mods lie beside.
    palette_path: str
    base_folder: str
    #: Its sprites are in the folder `gfx` of a Picotron cartridge.
    uses_cartridge: bool
    #: Files of these extensions only list a model's parts.
    list_extensions: list[str]
    #: Files of these extensions may be parts of several models.
    part_extensions: list[str]
    #: The game finds files of these extensions by a texture's name.
    texture_note_extensions: list[str]
    #: Files of these extensions name further textures.
    material_extensions: list[str]
    #: Companions of these extensions hold sounds, which the document has no part for.
    sound_extensions: list[str]

    @property
    def is_read_only(self) -> bool:
        return bool(self.saved_as)


FORMATS = {fields["name"]: Format(**fields) for fields in _core.formats()}
WRITABLE = {name: each for name, each in FORMATS.items() if not each.is_read_only}


def writable(format: str) -> str:
    """Returns the format itself, or the one that its models are saved in if it is read only."""
    return FORMATS[format].saved_as or format


def are_kin(source: str, target: str) -> bool:
    """Tells whether a model is converted between two formats, though they are of one game."""
    ours, theirs = FORMATS[source], FORMATS[target]
    return source != target and ours.game == theirs.game and (ours.replaces or theirs.replaces)


def batch_extension(path: Path) -> str:
    """Returns the extension of a file's output in a batch that names no format."""
    own = next((each for each in FORMATS.values() if path.suffix.lower() in each.extensions), None)
    return FORMATS[own.saved_as].extensions[0] if own and own.is_read_only else path.suffix


def of_game(game: str) -> tuple[str, ...]:
    """Returns the names of a game's formats, in the table's order."""
    return tuple(name for name, each in FORMATS.items() if each.game == game)


def usual_extensions(chosen: Callable[[Format], object]) -> tuple[str, ...]:
    """Returns the usual extension of each format that passes the test, once each.

    That is the one which a save gives it, so a format that is read only counts with all of its own.
    """
    return all_extensions(
        lambda each: each.extensions[: None if each.is_read_only else 1] if chosen(each) else []
    )


def all_extensions(listed: Callable[[Format], list[str]]) -> tuple[str, ...]:
    """Returns the extensions that one field lists in any format, once each."""
    return tuple(dict.fromkeys(end for each in FORMATS.values() for end in listed(each)))


USUAL_EXTENSIONS = usual_extensions(lambda each: True)
GAME_EXTENSIONS = usual_extensions(lambda each: not each.remasters)
LIST_EXTENSIONS = all_extensions(lambda each: each.list_extensions)


def input_extensions(target: str | None) -> tuple[str, ...]:
    """Returns the kinds of file that a folder stands for.

    A batch that makes glTF takes none, since those may be its own earlier outputs.
    """
    return GAME_EXTENSIONS if target in FORMATS and FORMATS[target].remasters else USUAL_EXTENSIONS


def engines() -> dict[str, str]:
    """Returns the titles of all formats' engines, by their names in lower case."""
    return {name.lower(): title for each in FORMATS for name, title in _core.engines(each).items()}


def aimed_at(engine: str | None) -> dict[str, str]:
    """Returns the options that choose an engine, for a writer or for the checks."""
    if engine is not None and str(engine).lower() not in engines():
        raise ArgumentError(f"no engine is named {engine!r}; use {', '.join(engines())}")
    return {"engine": engine} if engine else {}


def choose(path: Path, own: str, asked: str | None, source: Path | None = None) -> str:
    """Returns the format to save in. A name that ends like the `source`'s keeps its own format.

    Content tells a file's format, so that holds for any extension but another game's.
    """
    if asked is not None:
        if asked not in FORMATS:
            raise ArgumentError(
                f"no format is named {asked!r}; use {', '.join(WRITABLE)}", subject=path
            )
        others = (each for each in FORMATS.values() if each.remasters and each.name != asked)
        if FORMATS[asked].remasters and any(path.suffix.lower() in e.extensions for e in others):
            reason = f"a file of the format {asked} must end in {FORMATS[asked].extensions[0]}"
            raise ArgumentError(reason, subject=path)
        return asked
    fitting = [name for name, each in FORMATS.items() if path.suffix.lower() in each.extensions]
    kin = [name for name in fitting if own in FORMATS and FORMATS[name].game == FORMATS[own].game]
    ends_alike = source is not None and path.suffix.lower() == source.suffix.lower()
    if ends_alike and own in FORMATS and (kin or not fitting):
        return own
    if not fitting:
        extensions = ", ".join(usual_extensions(lambda each: not each.is_read_only))
        advice = f"use {extensions}, or name one"
        if path.suffix.lower() in (".fbx", ".blend"):
            advice += "; only `blender -c oldbones convert` writes this kind"
        raise ArgumentError(f"its extension tells no format; {advice}", subject=path)
    return own if own in fitting else (kin or fitting)[0]


def engine_warnings(engine: str | None, format: str) -> list[Message]:
    """Warns of an engine of the other Quake. A format without engines has no use for any."""
    own = [name.lower() for name in _core.engines(format)]
    if not (engine and own) or engine.lower() in own:
        return []
    title, others = engines()[engine.lower()], ", ".join(own)
    text = f"{title} loads no {FORMATS[format].title}, so the limits of all these count: {others}"
    return [coded("other-engine", text)]

"""Our data in a .blend file. Later versions must still read it: see docs/architecture.md."""

import json
import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import bpy
from bpy.types import ID, Palette, Text

from oldbones import Error
from oldbones._files import fingerprint as fingerprint
from oldbones._loading import Source, key_of

VERSION = 2

# Each vertex's and face's place in the file plus one, so that new geometry's 0 means none.
VERTEX_ORIGINS = ".oldbones_vertex"
FACE_ORIGINS = ".oldbones_face"
LAYER_PREFIX = "oldbones_"
# A vertex frame's own UVs, followed by the frame's origin.
FRAME_UVS = "oldbones_uv_"
COLOURS = "Colour"
# On a pose bone: the weight of one of its mesh's shape keys, which a driver passes on.
SHAPE_PREFIX = "shape "
# Starts the names of modifiers that only show what the game does.
DISPLAY_PREFIX = "oldbones "
# Such a modifier, without which a mesh shows all its sprites at once.
SPRITE_PICKER = f"{DISPLAY_PREFIX}sprite"
# On an object that only shows a part of another model, as Lara wears her skin.
BORROWED = "oldbones_borrowed"
# On an image that the core decoded: the bytes of its file.
PICTURE_FILE = "oldbones_file"
# The longest name of a data-block, before Blender 5.0 and since.
_NAME_BYTES = (63, 255)
# The longest path of an image.
PATH_BYTES = 1023

Record: TypeAlias = dict[str, Any]

_parsed = lru_cache(1024)(json.loads)
_encode = json.JSONEncoder(separators=(",", ":")).encode


def remember(block: Any, **fields: Any) -> None:
    block.oldbones.record = _encode({"version": VERSION, **fields})


def peek(block: Any) -> Record:
    """The block's record, of whatever version. Others share it, so change only a copy."""
    text = block.oldbones.record
    return _parsed(text) if text else {}


def _too_late(block: Any, version: int) -> str:
    message = f'"{block.name}" was saved by a later version of oldbones; update the extension'
    return message if version > VERSION else ""


def refusal(block: Any) -> str:
    """Why its record can't be read, if so."""
    return _too_late(block, peek(block).get("version", VERSION))


def recall(block: Any, model_id: str | None = None) -> Record:
    """The block's record. With a model's id: an empty one if the block came with another model."""
    record = peek(block)
    if reason := _too_late(block, record.get("version", VERSION)):
        raise Error(reason)
    return record if model_id is None or record.get("model") == model_id else {}


def guard_pointers(block: ID) -> None:
    """Blender 5.0 leaves pointers to a deleted block dangling in one without custom properties."""
    if "oldbones_version" not in block:
        block["oldbones_version"] = VERSION


def hold_path(path: Path, holder: Text | None = None) -> Text:
    """Returns an empty Text with that path.

    Make Paths Relative and Find Missing Files reach no custom property. Of the data-blocks that
    they do reach, only a Text is neither loaded nor packed.
    """
    holder = holder or bpy.data.texts.new(f".oldbones {shown(path.name)}")
    holder.use_fake_user, holder.filepath = False, shown(str(path))
    if bpy.data.filepath and bpy.context.preferences.filepaths.use_relative_paths:
        with suppress(ValueError):  # On Windows it may be on another drive.
            holder.filepath = bpy.path.relpath(holder.filepath)
    return holder


def path_in(holder: Text | None) -> Path | None:
    if not holder:
        return None
    return Path(os.path.normpath(bpy.path.abspath(holder.filepath, library=holder.library)))


def _keep_path(block: Palette, path: Path) -> None:
    block["oldbones_version"] = VERSION
    block["oldbones_name"] = json.dumps(path.name)
    block["oldbones_file"] = hold_path(path)


def _find_added_sounds(block: Palette) -> None:
    """Add Sound appends to a wad's list, so the file beside the wad then has only its start."""
    for name, data in companions_of(block).items():
        if name.endswith(".sam"):
            with suppress(Error):
                now = Source.at(source_path(block)).companions
                if name in now and data != now[name] and data.startswith(now[name]):
                    keep_originals(block, now)


@bpy.app.handlers.persistent
def migrate(*_: object) -> None:
    """Version 1 kept an imported file's absolute path in a string, and no originals."""
    for block in bpy.data.palettes:
        if block.get("oldbones_version") == 1 and not block.library:
            _keep_path(block, source_path(block))
            del block["oldbones_path"]
            _find_added_sounds(block)


@bpy.app.handlers.persistent
def clear_old_paths(*_: object) -> None:
    """Blender saves what is left of an image's absolute path behind its shorter, relative one."""
    for image in bpy.data.images:
        if peek(image) and not (image.library or image.packed_file):
            path = image.filepath_raw
            image.filepath_raw = "_" * PATH_BYTES
            image.filepath_raw = path


def keep_source(source: Source) -> Palette:
    """A palette holds the bytes because the dependency graph copies most other kinds of block."""
    block = bpy.data.palettes.new(f".oldbones {shown(source.path.name)}")
    block.use_fake_user = False
    _keep_path(block, source.path)
    block["oldbones_bytes"] = source.data
    keep_companions(block, source.companions)
    return block


def keep_companions(block: Palette, companions: dict[str, bytes]) -> None:
    block["oldbones_companions"] = json.dumps(list(companions))
    for index, data in enumerate(companions.values()):
        # Blender cuts bytes at their first zero when it assigns over others.
        block.pop(f"oldbones_companion_{index}", None)
        block[f"oldbones_companion_{index}"] = data


def keep_originals(block: Palette, companions: dict[str, bytes]) -> None:
    """Notes a wad's files as they were imported, before a sound is first added to them."""
    if "oldbones_originals" not in block:
        kept = {Path(name).suffix: data for name, data in companions.items()}
        block["oldbones_originals"] = {end: kept[end] for end in kept.keys() & {".sam", ".sfx"}}


def originals_of(block: Palette) -> dict[str, bytes]:
    stem = key_of(source_path(block).stem)
    return {stem + end: data for end, data in block.get("oldbones_originals", {}).items()}


def companions_of(block: Palette) -> dict[str, bytes]:
    if reason := _too_late(block, block["oldbones_version"]):
        raise Error(reason)
    names = json.loads(block["oldbones_companions"])
    return {name: block[f"oldbones_companion_{index}"] for index, name in enumerate(names)}


def source_path(block: Palette) -> Path:
    """Where the imported file is looked for now. It has the name that it was imported under."""
    if "oldbones_path" in block:  # A linked block of version 1 can't be migrated.
        return Path(json.loads(block["oldbones_path"]))
    held = path_in(block.get("oldbones_file"))
    return (held.parent if held else Path(bpy.path.abspath("//"))) / json.loads(
        block["oldbones_name"]
    )


def source_of(block: Palette) -> Source:
    companions = companions_of(block)
    return Source(source_path(block), block["oldbones_bytes"], companions)


def shown(name: str) -> str:
    """A name from a file as Blender can hold it. Bytes that are not UTF-8 are taken as Latin-1."""
    if name.isprintable():
        return name
    letters = (
        chr(ord(letter) - 0xDC00) if "\udc80" <= letter <= "\udcff" else letter for letter in name
    )
    return "".join(letter if letter.isprintable() else "?" for letter in letters)


def without_number(name: str) -> str:
    """Without the .001 that Blender adds to a name that is taken."""
    return re.sub(r"\.\d{3,}$", "", name)


def _is_still(name: str, before: str) -> bool:
    """Blender numbers a copy, and cuts a long name until it is free."""
    stem = without_number(name)
    is_full = any(0 <= limit - len(name.encode()) < 12 for limit in _NAME_BYTES)
    return stem == without_number(before) or (is_full and before.startswith(stem))


def name_of(block: Any, record: Record) -> str:
    """The file's own name for a block, unless it was renamed."""
    unchanged = "shown" in record and _is_still(block.name, record["shown"])
    return str(record["name"] if unchanged else block.name)

"""Keeps the imported file's bytes and path in the .blend file."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from bpy.types import Palette, Text

from oldbones import Error

from .names import displayable
from .stored import VERSION, newer_version, peek

if TYPE_CHECKING:
    from oldbones._loading import Source

# This has where each relative path led when it was set, opened or last saved.
_relative_paths: dict[int, Path | None] = {}


def hold_path(path: Path, holder: Text | None = None) -> Text:
    """Returns an empty Text with that path.

    Make Paths Relative and Find Missing Files reach no custom property. Of the data-blocks that
    they do reach, only a Text is neither loaded nor packed.
    """
    holder = holder or bpy.data.texts.new(f".oldbones {displayable(path.name)}")
    holder.use_fake_user, holder.filepath = False, displayable(str(path))
    if bpy.data.filepath and bpy.context.preferences.filepaths.use_relative_paths:
        with suppress(ValueError):  # On Windows it may be on another drive.
            holder.filepath = bpy.path.relpath(holder.filepath)
            _relative_paths[holder.session_uid] = path_in(holder)
    return holder


def path_in(holder: Text | None) -> Path | None:
    if not holder:
        return None
    return Path(os.path.normpath(bpy.path.abspath(holder.filepath, library=holder.library)))


@bpy.app.handlers.persistent
def keep_paths_relative(*_: object) -> None:
    """Makes a path relative again after Find Missing Files, which gives a Text an absolute one."""
    before = _relative_paths.copy()
    _relative_paths.clear()
    for holder in filter(None, (each.get("oldbones_file") for each in bpy.data.palettes)):
        path = path_in(holder)
        if path and not holder.library and before.get(holder.session_uid, path) != path:
            hold_path(path, holder)
        if holder.filepath.startswith("//"):
            _relative_paths[holder.session_uid] = path


def _keep_path(block: Palette, path: Path) -> None:
    block["oldbones_version"] = VERSION
    block["oldbones_name"] = json.dumps(path.name)
    block["oldbones_file"] = hold_path(path)


def _find_added_sounds(block: Palette) -> None:
    """Notes a wad's original sounds if Add Sound has appended to the stored list."""
    from oldbones._loading import Source

    for name, data in companions_of(block).items():
        if name.endswith(".sam"):
            with suppress(Error):
                now = Source.at(source_path(block)).companions
                if name in now and data != now[name] and data.startswith(now[name]):
                    keep_originals(block, now)


@bpy.app.handlers.persistent
def migrate(*_: object) -> None:
    """Updates sources of version 1, which kept an absolute path in a string, and no originals."""
    for block in bpy.data.palettes:
        if block.get("oldbones_version") == 1 and not block.library:
            _keep_path(block, source_path(block))
            block["oldbones_first_version"] = 1
            del block["oldbones_path"]
            _find_added_sounds(block)


def keep_source(source: "Source") -> Palette:
    """Stores the file in a palette, since the dependency graph copies most other blocks."""
    block = bpy.data.palettes.new(f".oldbones {displayable(source.path.name)}")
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
    from oldbones._loading import key_of

    stem = key_of(source_path(block).stem)
    return {stem + end: data for end, data in block.get("oldbones_originals", {}).items()}


def companions_of(block: Palette) -> dict[str, bytes]:
    if reason := newer_version(block, block["oldbones_version"]):
        raise Error(reason)
    names = json.loads(block["oldbones_companions"])
    return {name: block[f"oldbones_companion_{index}"] for index, name in enumerate(names)}


def source_path(block: Palette) -> Path:
    """Returns where the imported file is looked for now, under the name that it came with."""
    if "oldbones_path" in block:  # A linked block of version 1 can't be migrated.
        return Path(json.loads(block["oldbones_path"]))
    held = path_in(block.get("oldbones_file"))
    return (held.parent if held else Path(bpy.path.abspath("//"))) / json.loads(
        block["oldbones_name"]
    )


def source_of(block: Palette) -> "Source":
    from oldbones._loading import Source

    companions = companions_of(block)
    data = block["oldbones_bytes"]
    is_quakes = data[:4] in (b"IDP2", b"IDPO")
    if is_quakes and block.get("oldbones_first_version", block["oldbones_version"]) == 1:
        companions["oldbones version 1"] = b""  # csrc/formats/quake/clips.h explains this.
    return Source(source_path(block), data, companions)


# This is the longest path of an image.
PATH_BYTES = 1023


@bpy.app.handlers.persistent
def clear_old_paths(*_: object) -> None:
    """Wipes what is left of an image's absolute path behind its relative one: Blender saves it."""
    for image in bpy.data.images:
        if peek(image) and not (image.library or image.packed_file):
            path = image.filepath_raw
            image.filepath_raw = "_" * PATH_BYTES
            image.filepath_raw = path

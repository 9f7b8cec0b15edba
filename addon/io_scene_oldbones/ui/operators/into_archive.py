"""Lets an export's dialog aim into an archive, which Blender's file browser can't enter.

The dialog shows the archive's folder, and the option `archive` has the way from there.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context

from oldbones import Error, _archives, _files

from ...scene.names import displayable

_MOST_FOLDERS = 30


def _can_change(archive: Path) -> bool:
    with suppress(Error):
        _files.draft_of(archive)
        return archive.is_file()
    return False


def suggestions(chosen: Any, _: Context, _text: str) -> list[str]:
    """Returns the mods' archives in the dialog's folder, and their folders with such models."""
    path, found = Path(bpy.path.abspath(chosen.filepath)), []
    with suppress(OSError, Error):
        for each in sorted(path.parent.iterdir()):
            if each.suffix.lower() in _archives.NEW_FORMATS and _can_change(each):
                keys = (k for k in _archives.opened(each).keys if k.endswith(path.suffix.lower()))
                folders = sorted({key.rpartition("/")[0] for key in keys} - {""})[:_MOST_FOLDERS]
                found += [each.name, *(f"{each.name}/{folder}" for folder in folders)]
    return list(map(displayable, found))


def parted(path: Path) -> dict[str, str]:
    """Returns the dialog's properties for a path.

    For one in an archive that has gone or must stay as it is, they lead beside the .blend file.
    """
    archives = (each for each in path.parents if each.suffix.lower() in _archives.EXTENSIONS)
    archive = next((each for each in archives if not os.path.isdir(each)), None)
    if archive and _can_change(archive):
        way = path.parent.relative_to(archive.parent).as_posix()
        return {
            "filepath": displayable(str(archive.with_name(path.name))),
            "archive": displayable(way),
        }
    path = Path(bpy.path.abspath("//"), path.name) if archive else path
    return {"filepath": displayable(str(path)), "archive": ""}

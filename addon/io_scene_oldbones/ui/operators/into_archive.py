"""Lets an export's dialog aim into an archive, which Blender's file browser can't enter.

The dialog shows the archive's folder, and the option `archive` has the way from there.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty
from bpy.types import Context

from oldbones import Error

from ...scene.names import displayable

_MOST_FOLDERS = 30


def _can_change(archive: Path) -> bool:
    from oldbones import _files

    with suppress(Error):
        _files.draft_of(archive)
        return archive.is_file()
    return False


def _suggestions(chosen: Any, _: Context, _text: str) -> list[str]:
    """Returns the mods' archives in the dialog's folder, and their folders that hold such models."""
    from oldbones import _archives

    path, found = Path(bpy.path.abspath(chosen.filepath)), []
    with suppress(OSError, Error):
        for each in sorted(path.parent.iterdir()):
            if each.suffix.lower() in _archives.NEW_FORMATS and _can_change(each):
                keys = (k for k in _archives.opened(each).keys if k.endswith(path.suffix.lower()))
                folders = sorted({key.rpartition("/")[0] for key in keys} - {""})[:_MOST_FOLDERS]
                found += [each.name, *(f"{each.name}/{folder}" for folder in folders)]
    return list(map(displayable, found))


def option() -> Any:
    return StringProperty(
        name="Into Archive",
        description="A PAK, PK3 or HAK in this folder to put the files into, with any folder "
        "within it, such as pak1.pak/progs. Empty writes loose files",
        search=_suggestions,
        options={"SKIP_SAVE", "SKIP_PRESET"},
    )


def joined(filepath: str, archive: str) -> str:
    """Returns the path that the dialog's file and its option `archive` stand for."""
    from oldbones import _files

    if not (filepath and archive.strip()):
        return filepath
    path = Path(bpy.path.abspath(filepath))
    target = path.parent / archive.strip().replace("\\", "/") / path.name
    if not _files.is_member(target):
        raise Error(
            f'Into Archive has "{archive}"; expected a name such as pak1.pak/progs or my.hak'
        )
    return str(target)


def parted(path: Path, has_option: bool) -> dict[str, str]:
    """Returns the dialog's properties for a path.

    For one in an archive that has gone or must stay as it is, they lead beside the .blend file.
    """
    from oldbones import _archives

    archives = (each for each in path.parents if each.suffix.lower() in _archives.EXTENSIONS)
    archive = next((each for each in archives if not os.path.isdir(each)), None)
    if archive and has_option and _can_change(archive):
        way = path.parent.relative_to(archive.parent).as_posix()
        return {
            "filepath": displayable(str(archive.with_name(path.name))),
            "archive": displayable(way),
        }
    path = Path(bpy.path.abspath("//"), path.name) if archive else path
    return {"filepath": displayable(str(path))}

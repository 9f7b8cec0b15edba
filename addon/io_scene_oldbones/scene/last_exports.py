"""Remembers each imported file's last export, to tell later edits from others' changes.

An export changes the disk, which undo does not take back. So this is kept outside Blender's data,
and is copied into the .blend only as that is saved.
"""

import json
from pathlib import Path
from typing import NamedTuple

import bpy
from bpy.types import Palette

from oldbones import _files
from oldbones._loading import LastSave

from . import sources

# A source remembers its own file, and the one other wad that it was last exported to.
_OWN, _OTHER = "oldbones_export", "oldbones_other_export"


class _Export(NamedTuple):
    path: Path
    last: LastSave


_unsaved: dict[tuple[int, str], _Export] = {}


def _recall(source: Palette, slot: str) -> _Export | None:
    if (source.session_uid, slot) in _unsaved:
        return _unsaved[source.session_uid, slot]
    if slot not in source:
        return None
    kept = source[slot]
    notes = json.loads(kept["notes"])
    companions = {name: kept[str(index)] for index, name in enumerate(notes.pop("companions"))}
    last = LastSave(kept["bytes"], companions, **notes)
    return _Export(sources.path_in(kept.get("file")) or Path(), last)


def is_own_file(source: Palette, path: Path) -> bool:
    """Tells whether that is the imported file, or has its name and the imported one has gone."""
    own = sources.source_path(source)
    return _files.is_same(own, path) or (own.name == path.name and not own.exists())


def find(source: Palette, path: Path) -> LastSave | None:
    """Returns None if the file is neither the imported one nor known from an export."""
    if is_own_file(source, path):
        own = _recall(source, _OWN)
        return own.last if own else LastSave()
    other = _recall(source, _OTHER)
    return other.last if other and _files.is_same(other.path, path) else None


def note(source: Palette, path: Path, last: LastSave) -> None:
    slot = _OWN if is_own_file(source, path) else _OTHER
    _unsaved[source.session_uid, slot] = _Export(path.absolute(), last)


@bpy.app.handlers.persistent
def store_all(*_: object) -> None:
    local = {each.session_uid: each for each in bpy.data.palettes if not each.library}
    for (uid, slot), (path, last) in _unsaved.items():
        if not (source := local.get(uid)):
            continue
        notes = {"textures": last.textures, "echoes": last.echoes, "yielded": last.yielded}
        notes["companions"] = [*last.companions]
        kept: dict[str, object] = {
            str(index): data for index, data in enumerate(last.companions.values())
        }
        kept |= {"bytes": last.data, "notes": json.dumps(notes)}
        holder = source[slot].get("file") if slot in source else None
        if slot == _OTHER and not (holder and sources.path_in(holder) == path):
            holder = sources.hold_path(path, holder)
        # Blender cuts bytes at their first zero when it assigns over others.
        source.pop(slot, None)
        source[slot] = kept | ({"file": holder} if holder else {})


@bpy.app.handlers.persistent
def forget_all(*_: object) -> None:
    _unsaved.clear()

"""Remembers each imported file's last export, to tell later edits from others' changes.

An export changes the disk, which undo does not take back. So this is kept outside Blender's data,
and is copied into the .blend only as that is saved.
"""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from bpy.types import Palette

from . import sources

if TYPE_CHECKING:
    from oldbones._loading import LastSave

# A source remembers its own file, and the one other wad that it was last exported to.
_OWN, _OTHER = "oldbones_export", "oldbones_other_export"


_unsaved: dict[tuple[int, str], tuple[Path, "LastSave"]] = {}


def recall(source: Palette, is_own: bool) -> "tuple[Path, LastSave] | None":
    """Returns the last export into the source's own file, or else into another wad."""
    from oldbones._loading import LastSave

    slot = _OWN if is_own else _OTHER
    if (source.session_uid, slot) in _unsaved or slot not in source:
        return _unsaved.get((source.session_uid, slot))
    kept = source[slot]
    notes = json.loads(kept["notes"])
    companions = {name: kept[str(index)] for index, name in enumerate(notes.pop("companions"))}
    return sources.path_in(kept.get("file")) or Path(), LastSave(kept["bytes"], companions, **notes)


def note(source: Palette, is_own: bool, path: Path, last: "LastSave") -> None:
    _unsaved[source.session_uid, _OWN if is_own else _OTHER] = (path.absolute(), last)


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

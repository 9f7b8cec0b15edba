"""Remembers where and how each model was last exported, so that one click does it again.

Like `last_exports`, this is kept outside Blender's undo history until the .blend is saved.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

import bpy
from bpy.types import Collection

from . import sources

_STORED = "oldbones_destination"


class Destination(NamedTuple):
    path: Path
    #: These are the operator's idname and its other properties. They hold no absolute path.
    exporter: str
    options: dict[str, Any]


_unsaved: dict[int, Destination] = {}


def recall(collection: Collection | None) -> Destination | None:
    if not collection:
        return None
    if collection.session_uid in _unsaved or _STORED not in collection:
        return _unsaved.get(collection.session_uid)
    kept = collection[_STORED]
    path = sources.path_in(kept.get("file"))
    return Destination(path, kept["exporter"], json.loads(kept["options"])) if path else None


def note(collection: Collection, destination: Destination) -> bool:
    """Returns whether that is news."""
    is_new = destination != recall(collection)
    _unsaved[collection.session_uid] = destination
    return is_new


@bpy.app.handlers.persistent
def store_all(*_: object) -> None:
    for collection in bpy.data.collections:
        if not collection.library and (noted := _unsaved.get(collection.session_uid)):
            holder = collection[_STORED].get("file") if _STORED in collection else None
            if not (holder and sources.path_in(holder) == noted.path):
                holder = sources.hold_path(noted.path)
            options = json.dumps(noted.options)
            collection[_STORED] = {"file": holder, "exporter": noted.exporter, "options": options}


@bpy.app.handlers.persistent
def forget_all(*_: object) -> None:
    _unsaved.clear()

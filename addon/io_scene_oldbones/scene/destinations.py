"""Remembers where and how each model was last exported, so that one click does it again.

Like `last_exports`, this is kept outside Blender's undo history until the .blend is saved.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

import bpy
from bpy.types import Collection

from . import sources
from .models import SceneModel

_STORED = "oldbones_destination"


class Destination(NamedTuple):
    path: Path
    #: These are the operator's idname and its other properties. They hold no absolute path.
    exporter: str
    options: dict[str, Any]

    def chosen(self) -> dict[str, Any]:
        """Returns the options as the operator takes them, with the whole path of another wad."""
        other = self.options.get("other")
        return self.options | ({"other": str(self.path.parent / other)} if other else {})


_unsaved: dict[int, Destination] = {}
# This has each exporter's last export of a model, or of other objects, since the .blend was opened.
_by_exporter: dict[tuple[int, str], Destination] = {}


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


def _key_of(model: SceneModel, exporter: str) -> tuple[int, str]:
    return (model.collection or model.rig or model.objects[0]).session_uid, exporter


def note_for_dialog(model: SceneModel, destination: Destination) -> None:
    _by_exporter[_key_of(model, destination.exporter)] = destination


def last_with(model: SceneModel, exporter: str) -> Destination | None:
    """Returns the model's last export with that exporter, even if another has run since."""
    last = _by_exporter.get(_key_of(model, exporter)) or recall(model.collection)
    return last if last and last.exporter == exporter else None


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
    _by_exporter.clear()

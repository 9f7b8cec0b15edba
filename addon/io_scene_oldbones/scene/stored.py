"""Our data in a .blend file. Later versions must still read it: see docs/architecture.md."""

import json
from functools import lru_cache
from typing import Any, TypeAlias

from bpy.types import ID

from oldbones import Error
from oldbones._files import fingerprint as fingerprint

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


DOMAINS = ("POINT", "FACE", "CORNER")

"""Reads and writes our records in a .blend file. See "Data in .blend files" in the docs."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Protocol, TypedDict, TypeVar, cast

from bpy.types import ID

from oldbones import Error

VERSION = 2

# These hold each vertex's and face's index in the file plus one, so new geometry's 0 means none.
VERTEX_ORIGINS = ".oldbones_vertex"
FACE_ORIGINS = ".oldbones_face"
LAYER_PREFIX = "oldbones_"
# This starts the name of a vertex frame's own UVs, and the frame's origin ends it.
FRAME_UVS = "oldbones_uv_"
COLOURS = "Colour"
# This starts the name of a pose bone's property that drives one of its mesh's shape keys.
SHAPE_PREFIX = "shape "
# This starts the names of modifiers that only show what the game does.
DISPLAY_PREFIX = "oldbones "
# Without this modifier a mesh shows all its sprites at once.
SPRITE_PICKER = f"{DISPLAY_PREFIX}sprite"
# This marks an object that only shows a part of another model, as Lara wears her skin.
BORROWED = "oldbones_borrowed"
# An image that the core decoded keeps the bytes of its file under this name.
IMAGE_FILE = "oldbones_file"


class PartRecord(TypedDict, total=False):
    """Says which part of a file a block was imported from.

    Its keys are stored, and can't change.
    """

    version: int
    #: This is a fingerprint of the file, then a slash and the model's index there.
    model: str
    #: This is the part's index in the file, and its name there.
    origin: int
    name: str
    #: This is the name that Blender gave the block.
    shown: str


class ModelRecord(PartRecord, total=False):
    """Describes a model. One that was made in Blender has only a format and a kind."""

    format: str
    #: This is the identifier of a `registry.Kind`.
    kind: str
    #: This says how many of Blender's units one of the file's is.
    unit: float
    #: Where a file does not say, the import took it to have these axes, and a unit of these metres.
    axes: int
    metres: float
    #: This is the location that the import gave it.
    place: Sequence[float]
    #: These are `wraps` and `is_companion` of `_parts.Model`.
    wraps: bool
    aside: bool


class MeshRecord(PartRecord, total=False):
    #: These hold a fingerprint of the vertices, and each shape key's name with its fingerprint.
    positions: str
    frames: list[tuple[str, str]]
    #: These are the corners whose normals Blender could not hold.
    stray_normals: list[int]


class ClipRecord(PartRecord, total=False):
    #: This is the clip's exact length, while the Action keeps this frame range and this last key.
    seconds: float
    range: list[float]
    last_key: float
    #: Each row has a marker's name and frame, then its event's name and time.
    events: list[list[Any]]
    #: This has a fingerprint of each track's curves, by `_base_clips.identity`.
    tracks: dict[str, str]
    #: Its state changes hold their own blending, which those of release 0.1 left to the file.
    has_blending: bool
    #: An inherited clip that was loaded after the import came with these settings.
    settings: dict[str, Any]


class MaterialRecord(PartRecord, total=False):
    """Describes a material of Neverwinter Nights. Those of release 0.1 have none of these keys."""

    #: Only an MD3's has this, which is the number of the surface that it is a skin of.
    surface: int
    #: These are the name of the texture in each slot, and the slots whose files were found.
    textures: list[str]
    found: list[int]
    #: Its colours were a PLT.
    is_layered: bool
    #: These are the stem of its MTR file if it had one, and that file's bytes as Latin-1.
    mtr_name: str
    mtr: str
    #: These are the bytes of its texture's TXI file if it had one, as Latin-1.
    txi: str


class ImageRecord(PartRecord, total=False):
    #: These hold the name of its own file, if any, and a fingerprint of the file that Blender
    #: reads.
    file: str
    content: str
    #: It shows the TGA that goes with that file.
    is_twin: bool
    #: It shows the file that its part is linked to, which had this fingerprint.
    linked: str


_Record = TypeVar("_Record", covariant=True)
_parsed = lru_cache(1024)(json.loads)
_encode = json.JSONEncoder(separators=(",", ":")).encode


def remember(block: Any, record: PartRecord) -> None:
    block.oldbones.record = _encode({"version": VERSION, **record})


def peek(block: Any) -> Any:
    """Returns the block's record, of whatever version. Others share it, so change only a copy."""
    text = block.oldbones.record
    return _parsed(text) if text else {}


def newer_version(block: Any, version: int) -> str:
    message = f'"{block.name}" was saved by a later version of oldbones; update the extension'
    return message if version > VERSION else ""


def refusal(block: Any) -> str:
    """Says why the block's record can't be read, or returns nothing."""
    return newer_version(block, peek(block).get("version", VERSION))


def recall(block: Any, model_id: str | None = None) -> PartRecord:
    """Returns the block's record, or an empty one if it came with another model than that."""
    record = peek(block)
    if reason := newer_version(block, record.get("version", VERSION)):
        raise Error(reason)
    return record if model_id is None or record.get("model") == model_id else {}


class _Recall(Protocol[_Record]):
    def __call__(self, block: Any, model_id: str | None = None) -> _Record: ...


model_record = cast(_Recall[ModelRecord], recall)
mesh_record = cast(_Recall[MeshRecord], recall)
clip_record = cast(_Recall[ClipRecord], recall)
material_record = cast(_Recall[MaterialRecord], recall)
image_record = cast(_Recall[ImageRecord], recall)


def guard_pointers(block: ID) -> None:
    """Gives it a custom property. Without one, Blender 5.0 leaves its pointers dangling."""
    if "oldbones_version" not in block:
        block["oldbones_version"] = VERSION


DOMAINS = ("POINT", "FACE", "CORNER")

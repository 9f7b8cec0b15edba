"""Makes Blender images of the core's and of files, and reads them back."""

from pathlib import Path

import bpy
import numpy as np
from bpy.types import Image

from oldbones import DamagedError, _files, _parts, _png, _textures
from oldbones._resolver import folded

from ..blender import image_data
from . import stored
from .names import displayable, without_number
from .stored import ImageRecord


def _packed(name: str, data: bytes, file_name: str) -> Image:
    image = bpy.data.images.new(displayable(name), 1, 1)
    image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    image.filepath_raw = f"//{file_name or bpy.path.clean_name(image.name) + '.png'}"
    return image


def _loaded(path: Path, data: bytes) -> Image:
    """Has Blender open a file. It can't reach a member of an archive, so that is packed."""
    if not _files.is_member(path):
        return bpy.data.images.load(str(path))
    if not data:
        raise DamagedError("it is empty", subject=path)
    return _packed(path.name, data, displayable(path.name))


def from_part(part: _parts.Image, file_id: str = "", file_name: str = "") -> Image:
    """Makes an image of a packed PNG, which Blender decodes only when it is shown."""
    png = _png.encode(part, 0)
    image = _packed(part.name, png, "")
    record = ImageRecord(model=file_id, shown=image.name, origin=part.origin, file=file_name)
    stored.remember(image, record | {"content": _files.fingerprint(png)})
    return image


def from_pixels(name: str, rgba: _parts.Array, file_name: str = "") -> Image:
    part = _parts.Image(name=name, width=rgba.shape[1], height=rgba.shape[0], pixels=rgba)
    return from_part(part, file_name=file_name)


def from_file(path: Path) -> Image:
    data = _files.read(path)
    if _textures.needs_our_decoder(path, data):
        image = from_part(_textures.decode(path, data), file_name=path.name)
        image[stored.IMAGE_FILE] = data
    else:
        image = _loaded(path, data)
        record = ImageRecord(model="", origin=_parts.NONE, file=path.name)
        stored.remember(image, record | {"content": _files.fingerprint(data)})
    return image


def decoded(path: Path) -> _parts.Image:
    """Returns a file's pixels as `from_file` would show them, and leaves no image behind."""
    data = _files.read(path)
    if _textures.needs_our_decoder(path, data):
        return _textures.decode(path, data)
    image = _loaded(path, data)
    try:
        width, height = image.size
        if not width:
            raise DamagedError("it is no image that Blender can read", subject=path)
        pixels = image_data.pixels_of(image)
        return _parts.Image(name=path.stem, width=width, height=height, pixels=pixels)
    finally:
        bpy.data.images.remove(image)


def with_twin(path: Path, twin: Path) -> Image:
    """Makes an image that stands for a PCX, but shows the twin that has all of its colours."""
    image = from_part(decoded(twin), file_name=path.name)
    image[stored.IMAGE_FILE] = _files.read(path)
    stored.remember(image, stored.image_record(image) | {"is_twin": True})
    return image


def imported_file(image: Image) -> tuple[str, str]:
    """Returns the lower-case name and the fingerprint of the file that it was imported from."""
    record, data = stored.image_record(image), image.get(stored.IMAGE_FILE)
    return folded(record["file"]), _files.fingerprint(data) if data else record["content"]


def is_unchanged(image: Image) -> bool:
    """Tells whether it is as it was imported. One whose file has gone holds no edits either."""
    record = stored.image_record(image)
    if not record or image.is_dirty or image.source != "FILE":
        return False
    data = image_data.file_bytes(image)
    return data is None or _files.fingerprint(data) == record["content"]


def original_file(image: Image) -> bytes | None:
    """Returns the bytes of the file that an unchanged image was imported from."""
    return image.get(stored.IMAGE_FILE) or image_data.file_bytes(image)


def _decoded_original(image: Image) -> _parts.Image | None:
    data, record = image.get(stored.IMAGE_FILE), stored.image_record(image)
    is_shown = data and not record.get("is_twin")
    return _textures.decode(Path(record["file"]), data) if is_shown else None


def read(image: Image, base: _parts.Image | None) -> _parts.Image | None:
    """Returns it as the core's image, or None if Blender has no pixels for it."""
    original = base or _decoded_original(image)
    if original and is_unchanged(image):
        return original
    if not image.size[0]:
        return None
    return _parts.Image(
        name=without_number(image.name),
        origin=base.origin if base else _parts.NONE,
        width=image.size[0],
        height=image.size[1],
        pixels=image_data.pixels_of(image),
        palette=original.palette if original else np.empty(0),
    )

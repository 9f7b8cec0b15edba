"""Decodes PNG, JPEG and the other common kinds of picture through Pillow.

The extension leaves these to Blender, whose Python has no Pillow.
"""

import io
import re
from importlib import import_module
from typing import TYPE_CHECKING

from . import _parts
from ._errors import DamagedError, Error, LimitError, UnknownFormatError, printable

if TYPE_CHECKING:
    from PIL.Image import Image

EXTENSIONS = (".png", ".bmp", ".jpg", ".jpeg", ".tif", ".tiff", ".webp")
_MOST_PIXELS = 8192 * 8192
# These are Pillow's names for the kinds, and how their files start. No other plugin sees our files.
_SIGNATURES = {
    "Png": rb"\x89PNG",
    "Jpeg": rb"\xff\xd8\xff",
    "Bmp": rb"BM",
    "Tiff": rb"II[*+]\0|MM\0[*+]",
    "WebP": rb"RIFF....WEBP",
}


def _opened(kind: str, data: bytes) -> "Image":
    """Reads only the header. `Image.open` would print a warning for what our limit refuses."""
    try:
        plugin = import_module(f"PIL.{kind}ImagePlugin")
    except ImportError:
        raise UnknownFormatError(
            "Pillow is needed to read it; install that with pip, or save the image as TGA"
        ) from None
    picture: Image = getattr(plugin, f"{kind}ImageFile")(io.BytesIO(data))
    return picture


def _rgba(picture: "Image") -> _parts.Array:
    import numpy as np  # It is slow to import, and most saves decode no picture.

    if picture.mode != "F" and not picture.mode.startswith("I"):
        return np.array(picture.convert("RGBA"))
    # Pillow would cut grey of more than 8 bits off at 255, and not scale it.
    levels = np.asarray(picture)
    rgba = np.full((*levels.shape, 4), 255, np.uint8)
    grey = np.nan_to_num(levels) * 255 + 0.5 if picture.mode == "F" else levels >> 8
    rgba[..., :3] = grey.clip(0, 255).astype(np.uint8)[..., None]
    if "transparency" in picture.info:
        rgba[levels == picture.info["transparency"], 3] = 0
    return rgba


def decode(data: bytes, name: str) -> _parts.Image:
    """Returns the pixels as RGBA. The content tells the kind, since files are often misnamed.

    As in the games and in Blender, a JPEG is not turned by its EXIF tag.
    """
    kind = next((k for k, start in _SIGNATURES.items() if re.match(start, data, re.DOTALL)), None)
    if not kind:
        raise DamagedError("byte 0: expected a PNG, JPEG, BMP, TIFF or WebP image")
    try:
        picture = _opened(kind, data)
        if picture.width * picture.height > _MOST_PIXELS:
            raise LimitError(
                f"it is {picture.width} x {picture.height}, "
                "and passes the limit of 8192 x 8192 pixels; scale it down"
            )
        pixels = _rgba(picture)
    except (Error, MemoryError):
        raise
    except Exception as error:  # Pillow raises a dozen classes for a damaged file.
        raise DamagedError(
            f"the {kind.upper()} image is damaged, or of a rare kind: {printable(str(error))}"
        ) from error
    return _parts.Image(name=name, width=pixels.shape[1], height=pixels.shape[0], pixels=pixels)

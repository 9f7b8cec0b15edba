"""Works on colours as a shader does, for pixels that are stored as bytes of sRGB."""

import numpy as np

from . import _core, _parts
from ._parts import Array

# A pixel glows if it emits at least this share of its brightness, in sRGB.
_GLOWING_SHARE = 0.7
_PLAIN_SIZE = 4


def to_srgb(linear: Array) -> Array:
    linear = linear.clip(0, 1)
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def to_linear(srgb: Array) -> Array:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def tinted(pixels: Array, tint: tuple[float, ...]) -> Array:
    """Returns bytes of sRGB and alpha with their linear colours multiplied."""
    linear = to_linear(np.arange(256) / 255)
    levels = (to_srgb(np.outer(tint, linear)) * 255 + 0.5).astype(np.uint8)
    height, width = pixels.shape[:2]
    image = _parts.Image(name="", width=width, height=height, pixels=pixels)
    return _core.with_levels(image, levels.tobytes()).pixels.reshape(pixels.shape)


def plain_pixels(colour: Array) -> Array:
    """Returns a small solid image of one sRGB colour."""
    rgba = (255 * np.append(colour, 1) + 0.5).astype(np.uint8)
    return np.tile(rgba, (_PLAIN_SIZE, _PLAIN_SIZE, 1))


def resized(pixels: Array, shape: Array) -> Array:
    """Returns the nearest pixels for so many rows and columns."""
    rows, columns = (
        np.arange(new) * old // new for new, old in zip(shape, pixels.shape[:2], strict=True)
    )
    return pixels[rows][:, columns]


def with_layer(skin: Array, layer: Array) -> tuple[Array, Array]:
    """Returns a skin with its fullbright layer added as the engines do, and which pixels glow."""
    shape = np.maximum(skin.shape[:2], layer.shape[:2])
    skin, layer = resized(skin, shape), resized(layer, shape)
    skin[..., :3] += np.minimum(layer[..., :3], 255 - skin[..., :3])
    return skin, glowing_parts(skin, layer)


def mask_of(glows: Array) -> Array:
    """Returns the pixels of a mask that tells Quake's writers only what glows."""
    mask = np.zeros((*glows.shape, 4), np.uint8)
    mask[..., 2], mask[..., 3] = 255 * glows, 255
    return mask


def glowing_parts(colours: Array, emitted: Array) -> Array:
    """Returns which of the pixels owe their colour to an emission."""
    glow = emitted[..., :3].max(2)
    return np.asarray((glow > 0) & (glow >= _GLOWING_SHARE * colours[..., :3].max(2)))

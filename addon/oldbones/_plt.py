"""Colours the layered textures of Neverwinter Nights, and tells their layers apart."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from . import _core, _parts
from ._plt_layers import LAYERS

#: Most palettes make the one shade above this transparent.
LIGHTEST = 254
#: A painted face gets its layer so many pixels beyond its edges, where no other face lies.
_MARGIN = 2


class Plt(NamedTuple):
    """Holds each pixel's shade and layer, in rows from the top."""

    shades: _parts.Array
    layers: _parts.Array

    @classmethod
    def of(cls, image: _parts.Image) -> "Plt":
        pixels = image.pixels.reshape(image.height, image.width, 4)
        return cls(pixels[..., 0], pixels[..., 1])

    def as_rgba(self) -> _parts.Array:
        """Returns the pixels as the core's writer takes them."""
        blank = np.zeros_like(self.shades)
        return np.dstack([self.shades, self.layers, blank, ~blank])

    def without_holes(self, original: "Plt | None") -> "Plt":
        """Darkens the transparent shade, except where the original had it."""
        is_alike = original and original.shades.shape == self.shades.shape
        limit = np.maximum(original.shades, LIGHTEST) if original and is_alike else LIGHTEST
        return self._replace(shades=np.minimum(self.shades, limit))


def coloured(image: _parts.Image, palettes: Mapping[str, _parts.Image]) -> _parts.Image:
    """Gives each layer the first colours of its palette, or its tint if that is not there."""
    ramps = np.full((len(LAYERS), 256, 4), 255, np.uint8)
    for ramp, layer in zip(ramps, LAYERS, strict=True):
        ramp[:, :3] = np.outer(np.arange(256), layer.tint) // 255
        if palette := palettes.get(layer.palette):
            columns = np.minimum(np.arange(256), LIGHTEST) * palette.width // 256
            ramp[:, :3] = palette.pixels.reshape(-1, 4)[columns, :3]
    plt = Plt.of(image)
    return replace(image, pixels=ramps[plt.layers, plt.shades])


def nearest_layers(linear: _parts.Array) -> _parts.Array:
    """Returns the layer whose key is nearest to each linear colour of a layer map."""
    layers = np.zeros(linear.shape[:2], np.uint8)
    least = np.full(linear.shape[:2], np.inf, np.float32)
    for number, layer in enumerate(LAYERS):
        key = np.array(layer.key, np.float32)
        distance = key @ key - 2 * (linear[..., :3] @ key)
        layers[distance < least] = number
        np.minimum(least, distance, out=least)
    return layers


def under_faces(
    chosen: _parts.Array, others: _parts.Array, width: int, height: int
) -> _parts.Array:
    """Tells which pixels belong to the chosen triangles. Both kinds are given by their UVs."""
    inside, taken = (
        np.frombuffer(_core.covered_pixels(uvs, width, height), bool).reshape(height, width)
        for uvs in (chosen, others)
    )
    near = inside
    for axis in (0, 1) * _MARGIN:
        near = near | np.roll(near, 1, axis) | np.roll(near, -1, axis)
    return np.where(taken, inside, near)

"""Draws the presets' pictures. They are white, so that an emitter's colours tint them."""

from collections.abc import Callable

import bpy
import numpy as np
from bpy.types import Image

from oldbones import _parts
from oldbones._parts import Array

from ....scene import images

# A picture, or one cell of a grid, is so many pixels wide.
_CELL = 64
# These run from -1 to 1, to the right and upwards.
_Y, _X = np.mgrid[1 : -1 : _CELL * 1j, -1 : 1 : _CELL * 1j]


def _soft(values: Array) -> Array:
    values = values.clip(0, 1)
    return values * values * (3 - 2 * values)


def _clouds(seed: int) -> Array:
    """Returns smooth noise around 0, as a sum of waves that grow finer and fainter."""
    turns = np.arange(1, 25)[:, None, None]
    angle, length = 2.4 * turns + seed, 2 + 0.5 * turns
    along = _X * np.cos(angle) + _Y * np.sin(angle)
    return np.asarray((np.sin(length * along + (seed + 1.7) * turns**2) / length).sum(0))


def _puff(seed: int) -> Array:
    within = 1 - np.hypot(_X, _Y)
    return _soft(within * (1.35 + 0.8 * _clouds(seed))) * (0.85 + 0.2 * _clouds(seed + 9))


def _flame(seed: int) -> Array:
    height = (_Y + 1) / 2
    sway = 0.2 * height * np.sin(5 * height + 1.6 * seed) + 0.12 * height * _clouds(seed)
    width = 1.9 * np.sqrt(height) * (1 - height) + 1e-6
    return _soft(1 - abs(_X - sway) / width) * _soft(4 * height) * (0.9 + 0.2 * _clouds(seed + 5))


def _spark() -> Array:
    within = (1 - np.hypot(_X, _Y)).clip(0, 1)
    return np.asarray(0.6 * within**2 + _soft(2.2 * within - 1))


def _grid(cell: Callable[[int], Array]) -> Array:
    return np.block([[cell(0), cell(1)], [cell(2), cell(3)]])


DRAWINGS = {"puff": lambda: _grid(_puff), "flame": lambda: _grid(_flame), "spark": _spark}


def image(drawing: str) -> Image:
    """Returns the picture, which all emitters of the file share."""
    name = f"ob_{drawing}"
    if found := bpy.data.images.get((name, None)):
        return found
    alpha = DRAWINGS[drawing]()
    pixels = np.full((*alpha.shape, 4), 255, np.uint8)
    pixels[..., 3] = np.rint(255 * alpha.clip(0, 1))
    part = _parts.Image(name=name, width=len(alpha), height=len(alpha), pixels=pixels)
    return images.from_part(part)

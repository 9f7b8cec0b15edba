"""Checks the numbers that a script assigns, and hands arrays out read-only."""

import numpy as np
from numpy.typing import ArrayLike

from ._errors import ArgumentError
from ._parts import Array

#: A shape has a size for each axis, or a word for one of any size.
Shape = tuple[int | str, ...]


def shown(values: ArrayLike, kind: type | None = np.float32) -> Array:
    """Returns the values as an array that can't be changed in place."""
    view = np.asarray(values, kind).view()
    view.flags.writeable = False
    return view


def _of_shape(value: ArrayLike, shape: Shape, what: str) -> Array:
    try:
        given = np.asarray(value)
    except ValueError:
        given = np.empty(0, object)
    if given.dtype.kind not in "biuf":
        raise ArgumentError(
            f"{what} must be {'numbers in the shape of an array' if shape else 'a number'}"
        )
    fits = given.ndim == len(shape) and all(
        isinstance(wanted, str) or size == wanted
        for size, wanted in zip(given.shape, shape, strict=True)
    )
    if not fits:
        wanted = f"({', '.join(map(str, shape))}{',' * (len(shape) == 1)})"
        raise ArgumentError(f"{what} must have the shape {wanted}, not {given.shape}")
    return given


def floats(value: ArrayLike, shape: Shape, what: str, kind: type = np.float32) -> Array:
    """Returns a copy of finite numbers, which the script can no longer change."""
    given = _of_shape(value, shape, what)
    if not (abs(given.astype(float)) <= np.finfo(np.float32).max).all():
        raise ArgumentError(f"{what} must be finite")
    return shown(np.array(given, kind, order="C"), kind)


def integers(value: ArrayLike, shape: Shape, what: str, end: int) -> Array:
    """Returns a copy of whole numbers from 0 to below `end`."""
    given = _of_shape(value, shape, what)
    if not ((given >= 0) & (given < end)).all() or (given != given.astype(np.int64)).any():
        raise ArgumentError(f"{what} must be whole numbers from 0 to {end - 1}")
    return shown(np.array(given, np.int32, order="C"), np.int32)


def unit_length(vectors: Array, what: str) -> Array:
    """Returns the vectors at a length of 1. Those that have it already keep their bits."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    if not (lengths > 1e-12).all():
        raise ArgumentError(f"{what} must not have a length of 0")
    return shown(np.where(abs(lengths - 1) < 1e-5, vectors, vectors / lengths))


def pixels(value: ArrayLike) -> Array:
    """Returns rows of RGBA bytes, of such or of RGB."""
    given = _of_shape(value, ("height", "width", "3 or 4"), "an image")
    if given.shape[2] not in (3, 4) or not given.size or given.dtype.kind == "f":
        raise ArgumentError("an image must have the shape (height, width, 3 or 4), and be bytes")
    rgba = np.full((*given.shape[:2], 4), 255, np.uint8)
    rgba[..., : given.shape[2]] = integers(given, given.shape, "an image's levels", 256)
    return shown(rgba, np.uint8)

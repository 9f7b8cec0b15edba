"""Compares normals that have been rounded."""

import numpy as np

from . import _parts

# Blender stores a custom normal in 32 bits, relative to the surface. This is about two degrees.
_ALIKE = 0.9995


def _dots(a: _parts.Array, b: _parts.Array) -> _parts.Array:
    return np.einsum("ij,ij->i", a, b, dtype=float)


def normalized(vectors: _parts.Array) -> _parts.Array:
    return vectors / np.sqrt(_dots(vectors, vectors) + 1e-40)[:, None]


def alike(a: _parts.Array, b: _parts.Array) -> _parts.Array:
    return _dots(a, b) > _ALIKE * np.sqrt(_dots(a, a) * _dots(b, b))

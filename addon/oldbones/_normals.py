"""Compares normals that have been rounded."""

import numpy as np

from ._parts import Array

# Blender stores a custom normal in 32 bits, relative to the surface. This is about two degrees.
_ALIKE = 0.9995


def _dots(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", a, b, dtype=float))


def normalized(vectors: Array) -> Array:
    return np.asarray(vectors / np.sqrt(_dots(vectors, vectors) + 1e-40)[:, None])


def alike(a: Array, b: Array) -> Array:
    """Tells for each pair of normals whether they differ by no more than rounding."""
    return np.asarray(_dots(a, b) > _ALIKE * np.sqrt(_dots(a, a) * _dots(b, b)))

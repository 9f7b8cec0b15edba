"""Makes Blender's bulk calls, which are only fast with buffers of exactly its own types."""

from typing import Any

import numpy as np
from bpy.types import bpy_prop_collection
from mathutils import Matrix
from numpy.typing import ArrayLike

from oldbones._parts import Array

# Looking these up on a collection costs more than calling them for a few keys.
foreach_get, foreach_set = bpy_prop_collection.foreach_get, bpy_prop_collection.foreach_set


def get(items: Any, field: str, dtype: type, width: int = 1) -> Array:
    values: Array = np.empty(len(items) * width, dtype)
    foreach_get(items, field, values)
    return values.reshape(-1, width) if width > 1 else values


def put(items: Any, field: str, values: ArrayLike, dtype: type) -> None:
    foreach_set(items, field, np.ascontiguousarray(values, dtype).ravel())


def rows_of(matrix: Matrix) -> tuple[tuple[float, ...], ...]:
    """Returns a 4 by 4 matrix's numbers, far sooner than NumPy could read them before Blender 5."""
    return matrix[0][:], matrix[1][:], matrix[2][:], matrix[3][:]

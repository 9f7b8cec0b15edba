"""Blender's bulk calls, which are only fast with buffers of exactly its own types."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from oldbones._parts import Array


def get(items: Any, field: str, dtype: type, width: int = 1) -> Array:
    values: Array = np.empty(len(items) * width, dtype)
    items.foreach_get(field, values)
    return values.reshape(-1, width) if width > 1 else values


def put(items: Any, field: str, values: ArrayLike, dtype: type) -> None:
    items.foreach_set(field, np.ascontiguousarray(values, dtype).ravel())

"""Converts frames and seconds, and samples keys.

numpy is imported late, to keep `oldbones info` quick.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal, SupportsFloat, overload

from . import _core
from ._errors import ArgumentError, validating_arguments

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._parts import Array

DEFAULT_FPS = 30


def _convert(times: ArrayLike, fps: SupportsFloat, to_frames: bool) -> Any:
    import numpy as np

    with validating_arguments():
        rate = float(fps)
        converted = np.array(times, np.float64, order="C")
    if not 0 < rate < math.inf:
        raise ArgumentError(f"the frame rate must be positive and finite, not {rate:g}")
    if not np.isfinite(converted).all():
        raise ArgumentError("a time must be finite")
    _core.convert_times(converted, rate, to_frames)
    return converted if converted.ndim else float(converted)


@overload
def seconds_to_frames(seconds: float, fps: SupportsFloat = DEFAULT_FPS) -> float: ...
@overload
def seconds_to_frames(seconds: ArrayLike, fps: SupportsFloat = DEFAULT_FPS) -> Any: ...
def seconds_to_frames(seconds: ArrayLike, fps: SupportsFloat = DEFAULT_FPS) -> Any:
    """Converts a time, or an array of them, from seconds to frames.

    A time within 0.01 frame of a whole frame is that frame.
    """
    return _convert(seconds, fps, True)


@overload
def frames_to_seconds(frames: float, fps: SupportsFloat = DEFAULT_FPS) -> float: ...
@overload
def frames_to_seconds(frames: ArrayLike, fps: SupportsFloat = DEFAULT_FPS) -> Any: ...
def frames_to_seconds(frames: ArrayLike, fps: SupportsFloat = DEFAULT_FPS) -> Any:
    """Converts a time, or an array of them, from frames to seconds."""
    return _convert(frames, fps, False)


def _value_shape(times: Array, values: Array, kind: str) -> tuple[int, ...]:
    if times.ndim != 1:
        raise ArgumentError(f"times must be a list of numbers, but its shape is {times.shape}")
    if values.shape[:1] != times.shape:
        raise ArgumentError(f"there are {len(times)} times, but values has shape {values.shape}")
    if kind == "rotation" and values.shape[1:] != (4,):
        raise ArgumentError(f"rotations are rows of x y z w, but values has shape {values.shape}")
    if kind == "bezier" and values.shape[1:2] != (3,):
        raise ArgumentError(
            f"a bezier key is its value and two handles, but values has shape {values.shape}"
        )
    return tuple(values.shape[2 if kind == "bezier" else 1 :])


def resample(
    times: ArrayLike,
    values: ArrayLike,
    at: ArrayLike,
    kind: Literal["step", "linear", "rotation", "bezier"] = "linear",
    *,
    smooth: bool = False,
) -> Array:
    """Returns the keys' values at other times. Ends are held, and two keys at one time are a jump.

    `values` has one entry of any shape for each of the sorted `times`. Rotations are rows x y z w,
    and follow the shorter arc. A bezier key is its value, then its in and out handles as offsets.
    With `smooth`, linear keys and rotations follow curves that never overshoot them.
    The result is float32 if the values are, else float64.
    """
    import numpy as np

    from ._parts import Interpolation

    kinds = {
        "step": Interpolation.STEP,
        "linear": Interpolation.LINEAR,
        "rotation": Interpolation.SLERP,
        "bezier": Interpolation.BEZIER,
    }
    if kind not in kinds:
        raise ArgumentError(f"kind must be one of {', '.join(kinds)}, not {kind!r}")
    with validating_arguments():
        wide = np.asarray(values).dtype != np.float32
        keys = np.require(values, np.float64 if wide else np.float32, ["C", "A"])
        key_times, wanted = (
            np.require(times, np.float64, ["C", "A"]),
            np.require(at, np.float64, ["C", "A"]),
        )
        shape = _value_shape(key_times, keys, kind)
        if wanted.size > _core.MAX_KEYS:
            raise ArgumentError(f"{wanted.size} samples would pass the limit of 16 million keys")
        samples = np.empty(wanted.shape + shape, keys.dtype)
        _core.sample(key_times, keys, wanted, samples, math.prod(shape), wide, kinds[kind], smooth)
    return samples

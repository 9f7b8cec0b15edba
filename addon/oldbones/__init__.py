"""Reads, retimes and writes the animated models of classic games."""

# This comes first, so that Python reports a missing core as that, and not as a circular import.
from ._core import Handle as _Handle  # noqa: F401

# isort: split
from ._clip import Clip
from ._document import Document, Finding, load
from ._errors import (
    ArgumentError,
    CantHoldError,
    Culprit,
    DamagedError,
    Error,
    LimitError,
    OutOfMemoryError,
    UnknownFormatError,
)
from ._machine import StateMachine, Tick
from ._model import Model, Pose
from ._time import frames_to_seconds, resample, seconds_to_frames

__version__ = "0.1.0"

__all__ = [
    "ArgumentError",
    "CantHoldError",
    "Clip",
    "Culprit",
    "DamagedError",
    "Document",
    "Error",
    "Finding",
    "LimitError",
    "Model",
    "OutOfMemoryError",
    "Pose",
    "StateMachine",
    "Tick",
    "UnknownFormatError",
    "frames_to_seconds",
    "load",
    "resample",
    "seconds_to_frames",
]

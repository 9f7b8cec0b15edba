"""Reads, retimes and writes the animated models of classic games."""

from importlib import import_module
from typing import TYPE_CHECKING

# The core loads at once, so that a missing one is reported as that.
from ._core import Handle as _Handle  # noqa: F401
from ._errors import (
    AccessError,
    ArgumentError,
    CantHoldError,
    ConflictError,
    Culprit,
    DamagedError,
    Error,
    FileError,
    LimitError,
    MissingError,
    MissingFileError,
    OutOfMemoryError,
    OverwriteError,
    UnknownFormatError,
)
from ._messages import Message

if TYPE_CHECKING:
    from ._clip import Clip
    from ._document import Document, Finding, load
    from ._machine import StateMachine, Tick
    from ._model import Model, Pose
    from ._time import frames_to_seconds, resample, seconds_to_frames

__version__ = "0.2.0"

__all__ = [
    "AccessError",
    "ArgumentError",
    "CantHoldError",
    "Clip",
    "ConflictError",
    "Culprit",
    "DamagedError",
    "Document",
    "Error",
    "FileError",
    "Finding",
    "LimitError",
    "Message",
    "MissingError",
    "MissingFileError",
    "Model",
    "OutOfMemoryError",
    "OverwriteError",
    "Pose",
    "StateMachine",
    "Tick",
    "UnknownFormatError",
    "frames_to_seconds",
    "load",
    "resample",
    "seconds_to_frames",
]


def __getattr__(name: str) -> object:
    """Imports the API's modules on first use. Blender starts without waiting for them."""
    for module in ("_document", "_model", "_machine", "_time") if name in __all__ else ():
        if found := getattr(import_module(f".{module}", __name__), name, None):
            globals()[name] = found
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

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
    from ._clip import Clip, Clips
    from ._diff import Difference, diff
    from ._document import Document, Finding, load
    from ._fit import Fit
    from ._from_frames import from_frames
    from ._game import Game, GameModel, open_game
    from ._machine import StateMachine, Tick
    from ._material import Material
    from ._mesh import Mesh
    from ._model import Model, Pose
    from ._named import Named
    from ._node import Node
    from ._properties import Properties
    from ._time import frames_to_seconds, resample, seconds_to_frames
    from ._tracks import Track, Tracks

__version__ = "0.2.0"

__all__ = [
    "AccessError",
    "ArgumentError",
    "CantHoldError",
    "Clip",
    "Clips",
    "ConflictError",
    "Culprit",
    "DamagedError",
    "Difference",
    "Document",
    "Error",
    "FileError",
    "Finding",
    "Fit",
    "Game",
    "GameModel",
    "LimitError",
    "Material",
    "Mesh",
    "Message",
    "MissingError",
    "MissingFileError",
    "Model",
    "Named",
    "Node",
    "OutOfMemoryError",
    "OverwriteError",
    "Pose",
    "Properties",
    "StateMachine",
    "Tick",
    "Track",
    "Tracks",
    "UnknownFormatError",
    "diff",
    "frames_to_seconds",
    "from_frames",
    "load",
    "open_game",
    "resample",
    "seconds_to_frames",
]
# Each name is looked for in these modules in turn, so those that need numpy come last.
_MODULES = (
    *("_document", "_model", "_machine", "_time", "_game", "_diff", "_from_frames"),
    *("_node", "_mesh", "_material", "_tracks"),
)


def __getattr__(name: str) -> object:
    """Imports the API's modules on first use. Blender starts without waiting for them."""
    for module in _MODULES if name in __all__ else ():
        if found := getattr(import_module(f".{module}", __name__), name, None):
            globals()[name] = found
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

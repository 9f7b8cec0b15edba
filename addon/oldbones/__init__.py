"""Read, retime and write the animated models of classic games."""

from ._core import Error
from ._document import Document, Finding, load
from ._machine import StateMachine, Tick
from ._model import Clip, Model, Pose
from ._time import frames_to_seconds, resample, seconds_to_frames

__version__ = "0.1.0"

__all__ = [
    "Clip",
    "Document",
    "Error",
    "Finding",
    "Model",
    "Pose",
    "StateMachine",
    "Tick",
    "frames_to_seconds",
    "load",
    "resample",
    "seconds_to_frames",
]

"""Plays a game's state machine."""

from collections.abc import Sequence
from typing import NamedTuple

from . import _core
from ._clip import Clip
from ._errors import validating_arguments


class Tick(NamedTuple):
    clip: Clip
    frame: int
    state: int
    #: The model has travelled this far, in the file's units.
    position: tuple[float, ...]


class StateMachine:
    """Plays a model's clips as its game would. Get one from `Model.state_machine`."""

    def __init__(self, clips: Sequence[Clip], clip: Clip, frame: int) -> None:
        from ._parts import Tick as CoreTick

        self._clips, self._contents, self._model = clips, clip._contents, clip._model
        self._now = CoreTick(clip=clip._index, frame=frame)

    def step(self, goal: int, ticks: int = 1) -> list[Tick]:
        """Advances as the engine would while it wants the state `goal`, and returns each tick."""
        with validating_arguments():
            steps = _core.step(self._contents.handle, self._model, self._now, goal, ticks)
        self._now = steps[-1] if steps else self._now
        return [Tick(self._clips[s.clip], s.frame, s.state, s.position) for s in steps]

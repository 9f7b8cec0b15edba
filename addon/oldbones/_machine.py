"""Plays a game's state machine."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from . import _core
from ._errors import validating_arguments

if TYPE_CHECKING:
    from ._model import Clip, Model


class Tick(NamedTuple):
    clip: Clip
    frame: int
    state: int
    #: The model has travelled this far, in the file's units.
    position: tuple[float, ...]


class StateMachine:
    """Plays a model's clips as its game would. Get one from `Model.state_machine`."""

    def __init__(self, model: Model, clip: Clip, frame: int) -> None:
        from ._parts import Tick as CoreTick

        self._model = model
        self._now = CoreTick(clip=clip._index, frame=frame)

    def step(self, goal: int, ticks: int = 1) -> list[Tick]:
        """Advances as the engine would while it wants the state `goal`, and returns each tick."""
        model = self._model
        with validating_arguments():
            steps = _core.step(model._contents.handle, model._index, self._now, goal, ticks)
        self._now = steps[-1] if steps else self._now
        return [Tick(model.clips[s.clip], s.frame, s.state, s.position) for s in steps]

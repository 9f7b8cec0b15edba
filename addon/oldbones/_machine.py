"""Plays a game's state machine."""

from typing import TYPE_CHECKING, NamedTuple

from . import _core
from ._clip import Clip
from ._errors import validating_arguments

if TYPE_CHECKING:
    from ._model import Model


class Tick(NamedTuple):
    """Holds what a state machine plays on one tick."""

    clip: Clip
    frame: int
    state: int
    #: The model has travelled this far, in the file's units.
    position: tuple[float, ...]


class StateMachine:
    """Plays a model's clips as its game would. Get one from `Model.state_machine`."""

    def __init__(self, model: "Model", clip: Clip, frame: int) -> None:
        from ._parts import Tick as CoreTick

        self._model, self._clip = model, clip
        self._now = CoreTick(clip=clip._index, frame=frame)

    def __repr__(self) -> str:
        return f"<oldbones.StateMachine in {self._clip.name!r}, at frame {self._now.frame}>"

    def step(self, goal: int, ticks: int = 1) -> list[Tick]:
        """Advances as the engine would while it wants the state `goal`, and returns each tick."""
        model = self._model
        self._now.clip = self._clip._index  # Others may have been added or removed since.
        with validating_arguments():
            steps = _core.step(model._contents.handle, model._index, self._now, goal, ticks)
        self._now = steps[-1] if steps else self._now
        self._clip = model.clips[self._now.clip]
        return [Tick(model.clips[s.clip], s.frame, s.state, s.position) for s in steps]

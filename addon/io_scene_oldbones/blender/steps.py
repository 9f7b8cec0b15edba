"""Runs long work that is written as a generator, which yields how far it is from 0 to 1.

Closing the generator cancels the work, and its `with` blocks then put the scene back.
"""

import math
import time
from collections.abc import Generator
from contextlib import closing
from typing import Generic, TypeAlias, TypeVar

import bpy

_Result = TypeVar("_Result")
Steps: TypeAlias = Generator[float, None, _Result]


def as_part(steps: Steps[_Result], index: int, count: int) -> Steps[_Result]:
    """Runs work that is one of `count` like parts of a whole."""
    with closing(steps):
        try:
            while True:
                yield (index + next(steps)) / count
        except StopIteration as stop:
            return stop.value


class Work(Generic[_Result]):
    def __init__(self, steps: Steps[_Result]) -> None:
        self.steps, self.share = steps, 0.0
        self.result: _Result

    def advance(self, seconds: float) -> bool:
        """Works for about so long, with progress at the cursor, and tells whether it is done."""
        manager, end = bpy.context.window_manager, time.monotonic() + seconds
        manager.progress_begin(0, 100)
        try:
            while time.monotonic() < end:
                self.share = next(self.steps)
                manager.progress_update(100 * self.share)
        except StopIteration as stop:
            self.result = stop.value
            return True
        except KeyboardInterrupt:
            self.steps.close()
            raise
        finally:
            manager.progress_end()
        return False


def finish(steps: Steps[_Result]) -> _Result:
    work = Work(steps)
    work.advance(math.inf)
    return work.result

"""Clocks and memory gauges. Linux only."""

import ctypes
import gc
import re
import tempfile
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

MB = 1e6


class Effort(NamedTuple):
    """Says how long one row may take."""

    #: A row has at most so many turns.
    runs: int
    #: No turn starts that would take the row past so many seconds.
    budget: float
    #: A peer's run is stopped after so many seconds.
    patience: float


class Cost(NamedTuple):
    ms: float
    #: Resident memory rose by at most so much.
    megabytes: float


def _status(field):
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def resident():
    """Gives freed memory back first, so that no run is spared its pages by the one before it."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    return _status("VmRSS") / MB


def cost_of(work, clock=time.process_time):
    before = resident()
    Path("/proc/self/clear_refs").write_text("5")  # This restarts the peak.
    start = clock()
    work()
    return Cost(1000 * (clock() - start), max(_status("VmHWM") / MB - before, 0.0))


def milliseconds(work, before=lambda: None, clock=time.process_time, runs=4):
    """Returns the best of some runs. `before` is not timed."""
    return min((before(), cost_of(work, clock).ms)[1] for _ in range(runs))


class LeftOutError(Exception):
    """A contender can't do the work, and the race goes on without it."""


class Race(NamedTuple):
    best: dict[str, Cost]
    runs: int
    #: These are the reasons of those that were left out.
    left_out: dict[str, str]


def race(contenders, effort):
    """Runs the contenders turn about, since a shared machine is slow for seconds at a time.

    Each is a function that returns a context manager. That sets up, gives the work to time, and
    then checks its result.
    """
    costs, left_out = {name: [] for name in contenders}, {}
    start, runs, last = time.monotonic(), 0, 0
    while not runs or (runs < effort.runs and time.monotonic() - start + last <= effort.budget):
        began = time.monotonic()
        for name in list(costs):
            try:
                with contenders[name]() as work:
                    costs[name].append(cost_of(work))
            except LeftOutError as reason:
                left_out[name] = str(reason)
                del costs[name]
        runs, last = runs + 1, time.monotonic() - began
    best = {name: Cost(*map(min, zip(*own, strict=True))) for name, own in costs.items()}
    return Race(best, runs, left_out)


def plainly(work):
    """Returns a contender that needs no setting up."""
    return lambda: nullcontext(work)


@contextmanager
def scratch_file(name):
    """Gives a path in an empty folder, so that an export also writes the model's images."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder, name)

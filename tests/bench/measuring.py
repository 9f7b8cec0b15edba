"""Clocks, memory gauges and tables. Linux only."""

import ctypes
import gc
import re
import time
from pathlib import Path

MB = 1e6


def _release_memory():
    """So that no run is spared the cost of new memory by the one before it."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)


def milliseconds(work, before=None, clock=time.process_time, runs=4):
    """The best of some runs. `before` is not timed."""
    times = []
    for _ in range(runs):
        if before:
            before()
        _release_memory()
        start = clock()
        work()
        times.append(1000 * (clock() - start))
    return min(times)


def best_of(rounds, measure):
    """The least of each figure of a table. A shared machine is slow for seconds at a time."""
    best = {}
    for _ in range(rounds):
        for name, row in measure().items():
            kept = best.setdefault(name, {})
            kept |= {column: min(new, kept.get(column, new)) for column, new in row.items()}
    return best


def _status(field):
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def _resident():
    _release_memory()
    return _status("VmRSS")


def megabytes(work):
    """How far resident memory rises at most, and how much of that the result keeps."""
    start = _resident()
    Path("/proc/self/clear_refs").write_text("5")  # restarts the peak
    result = work()
    peak, kept = _status("VmHWM"), _resident()
    del result
    return max(peak - start, 0) / MB, max(kept - start, 0) / MB


def _cell(value):
    if isinstance(value, str):
        return value
    return "-" if value is None else f"{value:.{(value < 100) + (value < 1)}f}"


def print_table(title, rows):
    """`rows` are dicts of figures, by name."""
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    lines = [["", *columns]]
    lines += [[name, *(_cell(row.get(c)) for c in columns)] for name, row in rows.items()]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print(f"\n{title}")
    for name, *cells in lines:
        print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ", flush=True)

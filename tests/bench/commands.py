"""Times whole commands by the wall clock."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

from measuring import milliseconds

_SAMPLES = Path(__file__).parents[2] / "samples"
_COPIES = 100


def _timed(*arguments, runs):
    command = [sys.executable, "-m", "oldbones", *map(str, arguments)]
    return milliseconds(
        lambda: subprocess.run(command, check=True, capture_output=True),
        clock=time.perf_counter,
        runs=runs,
    )


def measure(creature, scratch):
    """`creature` is a Neverwinter Nights model, of which a folder is made."""
    folder = scratch / "folder"
    folder.mkdir()
    for number in range(_COPIES):
        shutil.copy(creature, folder / f"m{number}.mdl")
    rows = {"oldbones info": {"ms": _timed("info", _SAMPLES / "quake2/knight.md2", runs=15)}}
    for format in ("nwn-binary", "md2"):
        convert = ("convert", folder, f"{scratch}/out/", "--format", format, "--jobs")
        one, two = (_timed(*convert, jobs, runs=3) for jobs in (1, 2))
        rows[f"convert {_COPIES} files to {format}"] = {
            "ms": one,
            "ms on two cores": two,
            "gain": f"{one / two:.2f}",
        }
    return rows

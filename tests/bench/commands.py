"""Times whole commands by the wall clock."""

import itertools
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from measuring import milliseconds

import oldbones

_SAMPLES = Path(__file__).parents[2] / "samples"
_COPIES = 100
_MANY = 20_000


def _timed(*arguments, runs, cache=""):
    variables = os.environ | {"OLDBONES_CACHE": str(cache)}
    command = [sys.executable, "-m", "oldbones", *map(str, arguments)]
    return milliseconds(
        lambda: subprocess.run(command, check=True, capture_output=True, env=variables),
        clock=time.perf_counter,
        runs=runs,
    )


def _among(count, creature, scratch):
    """Times the library in folders of that many files, once it has met them."""
    source, target = folders = [scratch / f"{name}{count}" for name in ("from", "to")]
    for folder in folders:
        folder.mkdir()
        for number in range(count):
            (folder / f"other{number}.mdl").touch()
    path, numbers = shutil.copy(creature, source), itertools.count()
    return milliseconds(
        lambda: oldbones.load(path).save(target / f"m{next(numbers)}.mdl", "nwn-binary"), runs=40
    )


def measure(creature, scratch):
    """`creature` is a Neverwinter Nights model, of which a folder is made."""
    folder = scratch / "folder"
    folder.mkdir()
    for number in range(_COPIES):
        shutil.copy(creature, folder / f"m{number}.mdl")
    knight = _SAMPLES / "quake2/knight.md2"
    rows = {
        "oldbones info": {"ms": _timed("info", knight, runs=15)},
        "oldbones info --json": {"ms": _timed("info", knight, "--json", runs=15)},
    }
    for format in ("nwn-binary", "md2"):
        convert = ("convert", folder, f"{scratch}/out/", "--format", format)
        one, two = (_timed(*convert, "--jobs", jobs, runs=5) for jobs in (1, 2))
        rows[f"convert {_COPIES} files to {format}"] = {
            "ms": one,
            "ms on two cores": two,
            "gain": f"{one / two:.2f}",
        }
    rows["The same with --update, all up to date"] = {
        "ms on two cores": _timed(*convert, "--update", runs=5, cache=scratch / "cache")
    }
    for count in (_COPIES, _MANY):
        rows[f"Compile one more among {count:,} files"] = {"ms": _among(count, creature, scratch)}
    return rows

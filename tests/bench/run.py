"""All benchmarks: run.py ZIP ROUNDS [FOLDER_OR_FILE...]. With none, on our samples scaled up."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import commands
import resampling
import scaled
from measuring import best_of, print_table

from oldbones import _batch
from oldbones._formats import USUAL_EXTENSIONS

HERE = Path(__file__).parent
_IN_BLENDER = HERE.parents[1] / "scripts/in_blender.py"


def in_library(path):
    """Each in a process of its own, so that none finds memory that another has freed."""
    ran = subprocess.run([sys.executable, HERE / "library.py", path], stdout=subprocess.PIPE)
    return json.loads(ran.stdout or "{}")


def in_blender(archive, script, scratch, *arguments):
    results = scratch / "results.json"
    command = [sys.executable, _IN_BLENDER, archive, HERE / script, results, *arguments]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return json.loads(results.read_text())


def measure_files(archive, rounds, files, scratch):
    """`files` are paths by their names in the tables."""
    library = best_of(rounds, lambda: {name: in_library(path) for name, path in files.items()})
    print_table("The library (CPU ms)", library)
    found = {}

    def measure_extension():
        found.update(in_blender(archive, "extension.py", scratch, *files.values()))
        return {name: found["rows"].get(str(path), {}) for name, path in files.items()}

    blender = best_of(rounds, measure_extension)
    print_table(f"Blender {found['blender']} (CPU ms)", blender)
    return library, blender


def growth(rows):
    names = list(rows)
    return {
        large.rpartition(" ")[0]: {
            column: value / rows[small][column]
            for column, value in rows[large].items()
            if value and rows[small].get(column)
        }
        for small, large in zip(names[::2], names[1::2], strict=True)
    }


def measure_samples(archive, rounds, scratch):
    files = {
        f"{format} {what} x{times}": scaled.write(scratch, format, what, times)
        for format, what, least in scaled.CASES
        for times in (least, 10 * least)
    }
    library, blender = measure_files(archive, rounds, files, scratch)
    print_table("The library at ten times as much (factor)", growth(library))
    print_table("Blender at ten times as much (factor)", growth(blender))
    rows = commands.measure(files["nwn-ascii frames x10"], scratch)
    rows["enable the extension"] = {"ms": in_blender(archive, "enabling.py", scratch)}
    print_table("Commands (wall clock)", rows)
    print_table("Resampling 100,000 keys to a million samples (CPU ms)", resampling.measure())


def main(archive, rounds, *places):
    # Without its cache Python would compile the source at every start, which users' don't.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        if places:
            found = _batch.find(map(Path, places), USUAL_EXTENSIONS)
            files = {str(job.relative): job.input for job in found}
            measure_files(archive, int(rounds), files, Path(scratch))
        else:
            measure_samples(archive, int(rounds), Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])

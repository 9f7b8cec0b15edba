"""Measures the library on one file, and prints JSON: library.py FILE RUNS."""

import json
import sys
from functools import partial
from pathlib import Path

from measuring import MB, cost_of, milliseconds, resident, scratch_file

import oldbones
from oldbones import _core, _saving  # noqa: F401 (numpy's own memory is not a document's)
from oldbones._loading import Source


def measure(path, out, runs):
    source = Source.at(path)
    size = (len(source.data) + sum(map(len, source.companions.values()))) / MB
    textures = sum(image.pixels.nbytes for image in _core.to_parts(source.read()[0]).images)
    before = resident()
    document = oldbones.load(path)
    kept = max(resident() - before - textures / MB, 0.0)
    peak = cost_of(lambda: oldbones.load(path).save(out, fresh=True)).megabytes
    load = milliseconds(partial(oldbones.load, path), runs=runs)
    return {
        "Files' MB": size,
        "Load": load,
        "MB/s": 1000 * size / load,
        "Save": milliseconds(partial(document.save, out), runs=runs),
        "Save fresh": milliseconds(partial(document.save, out, fresh=True), runs=runs),
        "Document's MB": kept,
        "Peak MB": peak,
    }


if __name__ == "__main__":
    file = Path(sys.argv[1])
    with scratch_file(file.name) as written:
        try:
            print(json.dumps(measure(file, written, int(sys.argv[2]))))
        except oldbones.Error as error:
            sys.exit(str(error))

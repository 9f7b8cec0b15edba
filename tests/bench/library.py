"""Measures the library on one file, and prints JSON: library.py FILE."""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from measuring import MB, megabytes, milliseconds

import oldbones
from oldbones import _core, _saving  # noqa: F401 (numpy's own memory is not a document's)
from oldbones._loading import Source


def resample(document):
    for model in document.models:
        for clip in model.clips:
            if not clip.inherited_from:
                clip.resample(fps=60)


def measure(path, out):
    source = Source.at(path)
    size = len(source.data) + sum(map(len, source.companions.values()))
    textures = sum(image.pixels.nbytes for image in _core.to_parts(source.read()[0]).images)
    kept = megabytes(lambda: oldbones.load(path))[1] - textures / MB
    loaded = [oldbones.load(path)]

    def reload():
        loaded[0] = oldbones.load(path)

    figures = {
        "file MB": size / MB,
        "document MB": max(kept, 0),
        "peak MB": megabytes(lambda: oldbones.load(path).save(out, fresh=True))[0],
        "read": milliseconds(lambda: oldbones.load(path)),
        "write": milliseconds(lambda: loaded[0].save(out)),
        "write again": milliseconds(lambda: loaded[0].save(out, fresh=True)),
    }
    with suppress(oldbones.Error):  # as for sprites
        figures["resample"] = milliseconds(lambda: resample(loaded[0]), reload)
    return figures


if __name__ == "__main__":
    file = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        try:
            print(json.dumps(measure(file, Path(folder, file.name))))
        except oldbones.Error as error:
            sys.exit(str(error))

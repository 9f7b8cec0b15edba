"""Measures saving as .glb, beside loading the file and compressing its textures."""

import zlib
from contextlib import suppress
from pathlib import Path

from measuring import MB, milliseconds, scratch_file

import oldbones
from oldbones import _core, _observing, _textures
from oldbones._formats import FORMATS


def _floor(path, runs):
    """Returns the ms to load the file, to decode its texture files and to compress all pixels."""
    document, reading = oldbones.load(path), {}
    with _observing.into(reading):
        handle, _ = _textures.with_decoded(document._contents.handle, document._source, True)
    read = (each.path for each in reading if each.kind == "bytes")
    files = [Path(each) for each in read if _textures.is_image_file(each)]
    pixels = [image.pixels.tobytes() for image in _core.to_parts(handle).images]

    def work():
        oldbones.load(path)
        with suppress(oldbones.Error):
            list(map(_textures.decode, files))
        list(map(zlib.compress, pixels))

    return milliseconds(work, runs=runs)


def _row(path, runs):
    with scratch_file("model.glb") as out:
        ours = milliseconds(lambda: oldbones.load(path).save(out), runs=runs)
        return {"To .glb": ours, "Floor": _floor(path, runs), "MB": out.stat().st_size / MB}


def measure(paths, runs):
    """Returns a row for each file that glTF can hold, and the sums for each game and for all."""
    rows, sums = {}, {}
    for name, path in paths.items():
        try:
            rows[f"`{name}`"] = row = _row(path, runs)
        except oldbones.CantHoldError:
            continue
        for title in (f"All of {FORMATS[oldbones.load(path).format].game}", "All files"):
            total = sums.setdefault(title, dict.fromkeys(row, 0))
            total |= {column: total[column] + value for column, value in row.items()}
    rows |= dict(sorted(sums.items(), reverse=True))
    return {title: row | {"x floor": row["To .glb"] / row["Floor"]} for title, row in rows.items()}

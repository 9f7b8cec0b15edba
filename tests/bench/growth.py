"""Measures how time and memory grow with ten times as much of one thing."""

import tempfile
from contextlib import contextmanager
from functools import cache, partial
from itertools import product
from pathlib import Path

import imported
import own_work
import rigs
import scaled
from measuring import plainly, race, scratch_file

import oldbones
from oldbones._formats import FORMATS

_CONVERTED_TO = ("md2", "quake-mdl", "md5", "nwn-ascii", "nwn-binary", "wad2", "cal3d")
_SENT = (("md2", "frames"), ("quake-mdl", "clips"), ("nwn-ascii", "clips"))
#: Memory is handed out in pieces, so a smaller peak tells nothing of its growth.
_LEAST_MEGABYTES = 1


@contextmanager
def _saving(format, file, fresh=False):
    document = oldbones.load(file.path)
    with scratch_file(file.path.stem + FORMATS[format].extensions[0]) as out:
        yield lambda: document.save(out, format, fresh=fresh)


@contextmanager
def _resampling(file):
    clips = [clip for model in oldbones.load(file.path).models for clip in model.clips]
    yield lambda: [clip.resample(fps=60) for clip in clips]


def _converts(format, what, other):
    # A compiled skin has a row for each node, so that file grows with the square of their number.
    is_square = (format, what, other) == ("cal3d", "bare nodes", "nwn-binary")
    loses_frames = FORMATS[format].vertex_frames == "ALL" and FORMATS[other].vertex_frames == "NONE"
    return FORMATS[other].game != FORMATS[format].game and not (is_square or loses_frames)


def _paths(format, what):
    """Returns what can be done with a file, each as a function from it to a context manager."""
    others = (other for other in _CONVERTED_TO if _converts(format, what, other))
    return {
        "Load": lambda file: plainly(partial(oldbones.load, file.path))(),
        "Save": partial(_saving, format, fresh=True),
        "Resample": _resampling,
        **{f"Convert to {other}": partial(_saving, other) for other in others},
        "Import": imported.File.importing,
        "Floor of import": imported.File.importing_bare,
        "Export": lambda file: file.exporting(edits=0),
        "Export edited": lambda file: file.exporting(edits=None),
    }


def _row(effort, kind, small, large, title):
    result = race({"small": small, "large": large}, effort)
    small, large = result.best.values()
    is_told = small.megabytes >= _LEAST_MEGABYTES
    return {
        "Work": title,
        "Kind": kind,
        "ms": small.ms,
        "ms at ten times": large.ms,
        "Time's factor": large.ms / small.ms,
        "MB": small.megabytes,
        "MB at ten times": large.megabytes,
        "Memory's factor": large.megabytes / small.megabytes if is_told else None,
        "Runs": result.runs,
    }


def _rig_rows(effort):
    for has_ik, what in product((False, True), ("vertices", "frames", "bones", "clips")):
        works = [own_work.Work(partial(rigs.build, **{what: n}), has_ik) for n in (1, 10)]
        for format in own_work.TARGETS:
            title = f"{own_work.title('our rig', has_ik, format)}: {what}"
            pair = (partial(work.exporting, format) for work in works)
            yield title, partial(_row, effort, "Export own work", *pair)


def _file_rows(effort, folder):
    @cache
    def file(*case):
        return imported.File(scaled.write(folder, *case))

    def contender(path, *case):
        return lambda: path(file(*case))

    for format, what, least in scaled.CASES:
        for name, path in _paths(format, what).items():
            pair = (contender(path, format, what, times) for times in (least, 10 * least))
            kind = name.partition(" to ")[0]
            yield f"{name}: {format}, {what}", partial(_row, effort, kind, *pair)
    for format, what, least in (case for case in scaled.CASES if case[:2] in _SENT):
        path = partial(imported.File.sending, name="model.fbx")
        pair = (contender(path, format, what, times) for times in (least, 10 * least))
        yield f"Send to FBX: {format}, {what}", partial(_row, effort, "Send to FBX", *pair)
    for format, what, least in {case[0]: case for case in reversed(scaled.CASES)}.values():
        paths = (partial(imported.File.importing, times=times) for times in (1, 10))
        pair = (contender(path, format, what, least) for path in paths)
        yield f"Import: {format}, files", partial(_row, effort, "Import ten files", *pair)


def rows(effort):
    """Yields each row's title, and a function that measures it."""
    yield from _rig_rows(effort)
    with tempfile.TemporaryDirectory() as folder:
        yield from _file_rows(effort, Path(folder))

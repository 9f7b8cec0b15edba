"""Finds the files that a command's paths stand for."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from . import _core, _files
from ._batch import Job
from ._errors import Error
from ._formats import LIST_EXTENSIONS
from ._listing import is_apple_double


def _may_be_model(path: Path) -> bool:
    """Tells a list of a model's parts from a game's settings, which have the same extension."""
    if not os.path.isfile(path):
        return not os.path.exists(path)  # The job of a broken link will say what is wrong.
    if path.suffix.lower() not in LIST_EXTENSIONS:
        return True
    try:
        return bool(_core.needs(_files.read(path), path.name, False))
    except Error:
        return True


def _leads_to_folder(entry: os.DirEntry[str]) -> bool:
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()


def _walk(
    top: Path, below: Path, extensions: Collection[str], barred: set[_files.Identity]
) -> Iterator[Job]:
    """Follows links, but enters no folder that is `barred`, and none that it is within."""
    try:
        with os.scandir(top / below) as found:
            entries = sorted((entry.name, _leads_to_folder(entry)) for entry in found)
    except OSError as error:
        yield Job(top / below, below, f"{top / below}: {error.strerror}")
        return
    barred = barred | _files.identities([top / below])
    for name, is_folder in entries:
        if is_folder:
            if _files.identity(top / below / name) not in barred:
                yield from _walk(top, below / name, extensions, barred)
        elif name[name.rfind(".") :].lower() in extensions and not is_apple_double(name):
            path = top / below / name
            yield from [Job(path, below / name)] if _may_be_model(path) else ()


def find(paths: Iterable[Path], extensions: Collection[str], output: str = "") -> list[Job]:
    """Returns a job for each path.

    A folder stands for all files of those extensions in and below it, but for those in `output`.
    """
    jobs = []
    barred = _files.identities([Path(output)] if output else [])
    for path in paths:
        if not os.path.isdir(path):
            jobs.append(Job(path, Path(path.name)))
            continue
        missing = f"{path}: it holds no file of the kinds {', '.join(extensions)}"
        jobs += list(_walk(path, Path(), extensions, barred)) or [Job(path, Path(), missing)]
    return jobs


def is_single(inputs: Sequence[Path], output: str = "") -> bool:
    into_folder = os.path.isdir(output) or output.endswith(("/", os.sep))
    return len(inputs) == 1 and not os.path.isdir(inputs[0]) and not into_folder

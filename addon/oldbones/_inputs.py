"""Finds the files that a command's paths stand for."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from . import _archives, _files, _layers, _model_kinds, _players
from ._batch import Job
from ._errors import UnknownFormatError
from ._formats import LIST_EXTENSIONS, USUAL_EXTENSIONS
from ._listing import is_apple_double
from ._resolver import Resolver


def _may_be_model(path: Path) -> bool:
    """Tells a list of a model's parts from a game's settings, which have the same extension."""
    if not os.path.isfile(path):
        return not os.path.exists(path)  # The job of a broken link will say what is wrong.
    return path.suffix.lower() not in LIST_EXTENSIONS or _model_kinds.is_model(path)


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


def stands_for_many(path: Path) -> bool:
    """Tells whether it is a folder, an archive, or a folder in an archive.

    An archive under a model's extension is left to the model's reader, which says what it is.
    """
    is_named_as_model = path.suffix.lower() in USUAL_EXTENSIONS
    return _files.is_folder(path) or (not is_named_as_model and _archives.is_archive(path))


def _of_game(path: Path, extensions: Collection[str], output: str) -> list[Job] | None:
    """Returns the jobs of an archive or of a game that has some, and None for a plain folder."""
    resolver, target = Resolver(Path()), _archives.split(Path(output), as_folder=True)
    layers = _layers.own(resolver, path)
    if target and os.path.isdir(path):
        layers = [each for each in layers if not _files.is_same(each, target.archive)]
    if all(map(os.path.isdir, layers)):
        return None
    from ._game import Contents

    contents = Contents(layers, [Path(output)] if output else [])
    errors, is_folder = contents.errors, os.path.isdir(path)
    if is_folder:  # Many other programs have files that end in .pak.
        errors = [each for each in errors if not isinstance(each, UnknownFormatError)]
    jobs = [Job(each.path or path, Path(), str(each)) for each in errors]
    game = _layers.of_game(resolver, [path]) if len(layers) > 1 else []
    for model in contents.models(extensions):
        jobs.append(Job(model.path, model.path.relative_to(model.source)))
        jobs[-1].game = game
    return jobs


def _why_empty(path: Path, extensions: Collection[str]) -> str:
    haks = Resolver(Path()).entry(path, "hak")
    hint = f"; a HAK counts only with its module, so name that or {haks}" if haks else ""
    return f"{path}: it holds no file of the kinds {', '.join(extensions)}{hint}"


def find(paths: Iterable[Path], extensions: Collection[str], output: str = "") -> list[Job]:
    """Returns a job for each path.

    A folder stands for all files of those extensions in and below it, but for those in `output`.
    An archive counts as a folder, and a game's folder stands for the files that its engine takes.
    A mod's file takes the place of its namesake in the game, if that is named after the mod.
    """
    jobs, replaced = [], set[tuple[Path, str]]()
    barred = _files.identities([Path(output)] if output else [])
    for path in paths:
        if not stands_for_many(path):
            jobs.append(Job(path, Path(path.name)))
            continue
        found = _of_game(path, extensions, output)
        found = list(_walk(path, Path(), extensions, barred)) if found is None else found
        found = [job for job in found if not _players.goes_with_legs(job.input)]
        keys, own = (
            [_archives.key_of(job.relative.as_posix()) for job in found],
            _layers.whole(path),
        )
        jobs += [job for job, key in zip(found, keys, strict=True) if (own, key) not in replaced]
        jobs += [] if found else [Job(path, Path(), _why_empty(path, extensions))]
        bases = filter(os.path.isdir, _layers.behind_mod(Resolver(Path()), own))
        replaced.update((base, key) for base in bases for key in keys if key)
    return jobs


def _is_folder_to_be(output: Path) -> bool:
    """Tells whether it is a folder, or an archive, which need not exist yet."""
    is_new = output.suffix.lower() in _archives.NEW_FORMATS and not os.path.exists(output)
    return is_new or stands_for_many(output)


def is_single(inputs: Sequence[Path], output: str = "") -> bool:
    into_folder = bool(output) and (
        output.endswith(("/", os.sep)) or _is_folder_to_be(Path(output))
    )
    return len(inputs) == 1 and not stands_for_many(inputs[0]) and not into_folder

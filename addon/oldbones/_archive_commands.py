"""Does the work of the commands `list`, `extract` and `pack`."""

import argparse
import errno
import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import translate
from functools import partial
from pathlib import Path
from typing import NamedTuple

from . import _archives, _batch, _files, _layers
from ._batch import Finish, Job
from ._errors import ArgumentError, CantHoldError, Error, OverwriteError, file_error, printable
from ._game import Contents, require_game, warnings_of
from ._listing import folded, is_device, legible
from ._messages import Message, coded
from ._resolver import Resolver

# Quake and its usual ports refuse a PAK of more files, and Quake II one of twice as many.
_MOST_IN_A_PAK = 2048


class _File(NamedTuple):
    name: str
    source: Path
    #: Only a model has one, and only if that was asked for.
    kind: str | None = None

    @property
    def path(self) -> Path:
        return self.source.joinpath(*_archives.steps_of(self.name))

    def require_plain_name(self) -> None:
        if _archives.leads_outside(self.name):
            reason = f'the name "{printable(self.name)}" would lead out of the folder'
            raise CantHoldError(f"{reason}, so it is left out", subject=self.source)


def _chosen(files: list[_File], patterns: list[str]) -> list[_File]:
    """Returns those that a pattern fits, by their whole name or by its last part."""
    wanted = [folded(each.replace("\\", "/")) for words in patterns for each in words.split(",")]
    if not any(wanted):
        return files
    keys = [_archives.key_of(each.name) for each in files]
    found = set[int]()
    for pattern in filter(None, wanted):
        fits = re.compile(translate(pattern)).match
        if not (own := [i for i, k in enumerate(keys) if fits(k) or fits(k.rpartition("/")[2])]):
            raise ArgumentError(f"no file's name fits {printable(pattern)}")
        found.update(own)
    return [files[index] for index in sorted(found)]


def _files_in(
    layers: list[Path], options: argparse.Namespace, barred: Path | None = None
) -> tuple[list[_File], list[Error]]:
    contents = Contents(layers, [barred] if barred else [])
    if options.models:
        files = [_File(each.name, each.source, each.kind) for each in contents.models()]
    else:
        files = [_File(*each) for each in contents.winners().values()]
    return files, contents.errors


def _inputs(
    options: argparse.Namespace, output: Path, is_packing: bool = False
) -> tuple[list[_File], list[Error]]:
    """Returns the files that the inputs stand for. Of two with one name the earlier counts."""
    found, errors = dict[str, _File](), list[Error]()
    for path in options.inputs:
        if _files.is_file(path) and not _archives.is_archive(path):
            files = [_File(path.name, path.parent)]
        else:
            require_game(path)
            layers = _layers.own(Resolver(Path()), path)
            # A mod that is packed into itself gives its loose files, and not its other archives.
            is_own = path in layers and _archives.split(output, True) and _is_within(output, path)
            if is_packing and path in layers:
                # A loose file is the edit of its namesake in the folder's archives.
                layers.insert(0, layers.pop(layers.index(path)))
                Contents([path], [output]).require_distinct_names()
            files, skipped = _files_in([path] if is_own else layers, options, output)
            files = [each for each in files if not (is_own and each.path in layers)]
            errors += skipped
        for each in files:
            found.setdefault(_archives.key_of(each.name), each)
    return _chosen(list(found.values()), options.only), errors


def _is_within(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _warn(warnings: list[Message]) -> None:
    sys.stderr.writelines(f"warning: {printable(each)}\n" for each in warnings)


def _sizes(files: list[_File]) -> Iterator[int | None]:
    """Yields each one's size, or None if its BIF can't be opened."""
    archives = {source: _archives.split(source, True) for source in {each.source for each in files}}
    opened = {source: inside and inside.opened() for source, inside in archives.items()}
    lost = set[tuple[Path, int]]()  # Each BIF that is missing is looked for only once.
    for each in files:
        size, inside, archive = None, archives[each.source], opened[each.source]
        with suppress(Error):
            if inside and archive:
                name = f"{inside.name}/{each.name}" if inside.name else each.name
                place = archive.places[_archives.key_of(name)]
                if (bif := (each.source, archive.member(place).extra)) not in lost:
                    lost.add(bif)
                    size = archive.size(place)
                    lost.remove(bif)
            else:
                size = _files.size(each.path)
        yield size


def list_files(options: argparse.Namespace) -> int:
    for path in options.inputs:
        require_game(path)
    files, errors = _files_in([*_layers.of_game(Resolver(Path()), options.inputs)], options)
    files = _chosen(files, options.only)
    warnings = warnings_of(errors)
    rows = zip(files, _sizes(files), strict=True)
    if options.json:
        listed = [
            {"name": each.name, "size": size, "source": str(each.source)}
            | ({"kind": each.kind} if options.models else {})
            for each, size in rows
        ]
        print(json.dumps({"files": listed, **_batch.warnings_as_json(warnings)}))
        return 0
    _warn(warnings)
    if not options.long:
        sys.stdout.writelines(f"{printable(each.name)}\n" for each in files)
        return 0
    for each, size in rows:
        kind = f"{each.kind:<10} " if options.models else ""
        print(
            printable(f"{'?' if size is None else size:>10}  {kind}{each.name:<40} {each.source}")
        )
    return 0


class _Extractor:
    def __init__(self, options: argparse.Namespace) -> None:
        self._folder, self._options = Path(options.output), options
        self._inputs = _files.identities(options.inputs)

    def job_for(self, file: _File) -> Job:
        steps = _archives.steps_of(file.name if sys.platform == "linux" else legible(file.name))
        job = Job(file.path, Path(*steps))
        job.is_dry_run = self._options.dry_run
        try:
            file.require_plain_name()
            if any(map(is_device, steps)):
                raise CantHoldError("Windows allows no file of that name", subject=job.input)
        except Error as error:
            job.input, job.error = file.source, str(error)
        return job

    def _write(self, job: Job, path: Path) -> None:
        if not _is_within(path, self._folder):
            raise OverwriteError(f"a link on the way to {path} leads out of {self._folder}")
        data = _files.read(job.input)
        job.output = path
        if os.path.isfile(path) and _files.holds(path, data):
            job.is_up_to_date = True
            return
        if os.path.lexists(path) and not self._options.overwrite:
            raise OverwriteError(f"{path} is already there; add --overwrite to replace it")
        if _files.identity(path) in self._inputs:
            raise OverwriteError(f"{path} is an input; choose another folder")
        if not job.is_dry_run:
            path.parent.mkdir(parents=True, exist_ok=True)
            _files.replace_all({path: data})
        job.written = [path]

    def work(self, job: Job) -> Finish:
        return Finish(partial(self._write, job, self._folder / job.relative), is_independent=True)


def _require_room(folder: Path, files: list[_File]) -> None:
    """Refuses at once what would fill the disk, as members that overlap or unpack hugely can."""
    there = next(each for each in (folder, *folder.absolute().parents) if os.path.exists(each))
    needed, free = sum(filter(None, _sizes(files))), shutil.disk_usage(there).free
    if needed > free:
        reason = (
            f"the files have {needed:,} bytes, but only {free:,} are free; choose some with --only"
        )
        raise file_error(errno.ENOSPC, reason, folder)


def extract(options: argparse.Namespace) -> int:
    folder = Path(options.output)
    if os.path.isfile(folder) or _archives.split(folder, as_folder=True):
        raise ArgumentError("the last name must be a folder to unpack into", subject=folder)
    for path in (each for each in options.inputs if not _files.is_member(each)):
        require_game(path)
    files, errors = _inputs(options, folder)
    _require_room(folder, files)
    extractor = _Extractor(options)
    jobs = [Job(error.path or folder, Path(), str(error)) for error in errors]
    jobs += map(extractor.job_for, files)
    return _batch.run(jobs, extractor.work, False, options.json, _batch.all_cores())


def pack(options: argparse.Namespace) -> int:
    from ._archive_writers import New

    if not (inside := _archives.split(Path(options.output), as_folder=True)):
        kinds = ", ".join(_archives.NEW_FORMATS)
        raise ArgumentError(f"the last name must be an archive: {kinds}", subject=options.output)
    path = inside.archive
    draft = _files.draft_of(path, options.fresh)
    files, errors = _inputs(options, path, is_packing=True)
    files = [each for each in files if not _files.is_same(each.path, path)]
    if errors or not files:
        raise errors[0] if errors else ArgumentError("there is no file to pack", subject=path)
    folder = _archives.steps_of(inside.name)
    if folder and [folded(each.name) for each in files] == [folded(folder[-1])]:
        folder.pop()  # The last name is the member's own.
    taken: dict[str, _File] = {}
    for each in files:
        each.require_plain_name()
        # Neverwinter Nights has one pool of names, and no folders.
        steps = _archives.steps_of(each.name)[-1 if draft.format == "erf" else 0 :]
        name, size = "/".join([*folder, *steps]), _files.size(each.path)
        if (rival := taken.setdefault(_archives.key_of(name), each)) is not each:
            reason = f"{rival.path} and {each.path} would have one name in it; rename either"
            raise CantHoldError(reason, subject=path)
        draft.check(name, size)
        draft.add(New(name, size, partial(_files.read, each.path)))
    warnings, count = [], len(draft.keys)
    if draft.format == "pak" and count > _MOST_IN_A_PAK:
        text = f"it has {count} files, but Quake opens a PAK of 2048 and Quake II one of 4096"
        warnings.append(coded("pak-too-full", text))
    if not options.dry_run:
        with _files.making_folders(reversed(path.parents)):
            _files.replace_all({path: draft.write})
    if options.json:
        names = [each.name for each in draft.added.values()]
        result = {"output": str(path), "would_pack" if options.dry_run else "packed": names}
        print(json.dumps({**result, "members": count, **_batch.warnings_as_json(warnings)}))
        return 0
    _warn(warnings)
    verb = "would write" if options.dry_run else "wrote"
    print(printable(f"{verb} {path}: {len(files)} packed, {count - len(files)} kept"))
    return 0

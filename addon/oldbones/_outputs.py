"""Gives each file of a command its output, and refuses those that would destroy an input."""

import argparse
import os
from collections.abc import Callable, Collection, Iterator
from itertools import chain, count
from pathlib import Path

from . import _archives, _core, _files, _gltf, _originals, _usage
from ._batch import Job
from ._contents import Contents
from ._document import Document, load
from ._errors import Error, OverwriteError, printable
from ._formats import FORMATS, LIST_EXTENSIONS, USUAL_EXTENSIONS, all_extensions, batch_extension
from ._messages import coded
from ._records import Records
from ._resolver import Resolver, folded
from ._saving import Save

# No model uses a file of these kinds as a part or a texture. Blender's command writes the scenes.
_SCENES = {".glb", ".fbx", ".blend"}
_GLTF = all_extensions(lambda each: each.extensions if each.remasters else [])
_REPLACEMENTS = all_extensions(lambda each: each.extensions if each.replaces else [])
_ORIGINALS = (*FORMATS["quake-mdl"].extensions, *FORMATS["md2"].extensions)
_WHOLE_MODELS = _SCENES | {*USUAL_EXTENSIONS} - {*all_extensions(lambda each: each.part_extensions)}


def _triangle_counts(document: Document) -> set[int]:
    return {
        model.counts["triangles"] for model in document._contents.models if not model.is_companion
    }


def _may_be_second_input(first: Path, second: Path, gives: Callable[[Path, Path], bool]) -> bool:
    """Returns whether `second` is a model of its own, as when a shell has expanded *.md2.

    An earlier output of the same command has the input's triangles. Beside the input, where its
    variants are too, it must be just what the command `gives`.
    """
    if first.suffix.lower() != second.suffix.lower() or not all(
        map(_files.is_file, (first, second))
    ):
        return False
    if not any(second.suffix.lower() in each.extensions for each in FORMATS.values()):
        return _files.size(second) > 0
    data = _files.read(second)
    if not _core.format_of(data) or (
        second.suffix.lower() not in LIST_EXTENSIONS and _files.holds(first, data)
    ):
        return False
    try:
        theirs, ours = load(second), load(first)
    except Error:
        return True
    if not _triangle_counts(theirs) <= _triangle_counts(ours):
        return True
    if _files.identity(first.parent) != _files.identity(second.parent):
        return False
    return not (_files.holds(first, data) or gives(first, second))


def _files_used_by(jobs: list[Job], search: list[Path]) -> set[_files.Identity]:
    start = Resolver(Path())
    resolvers = ((job.input, start.only_from(job.input.parent, search)) for job in jobs)
    uses = (_usage.files_of(path, resolver) for path, resolver in resolvers if _files.is_file(path))
    return _files.identities(use.path for each in uses for use in each)


def _why_no_folder(output: str) -> str:
    """Says why the last name can't be the folder of several outputs, if it can't."""
    if os.path.isdir(output):
        return ""
    if os.path.exists(output):
        return f"{output} is a file, but several inputs need a folder last"
    if os.path.splitext(output)[1].lower() in _SCENES | {*USUAL_EXTENSIONS}:  # noqa: PTH122
        return f"{output} is a model's name, but several inputs need a folder last, and --format"
    return ""


def _relative(job: Job, inside: _archives.Inside | None) -> Path:
    """Returns its path below the output. A member of one archive keeps its place in another."""
    if inside and inside.archive.suffix.lower() in _archives.NWN_EXTENSIONS:
        return Path(job.relative.name)
    member = _archives.split(job.input) if inside and not inside.name else None
    return Path(member.name) if member else job.relative


def _replaces_source(source: Path, output: Path) -> bool:
    """Tells whether the output is an artist's glTF, as when a model is converted back."""
    suffix = output.suffix.lower()
    return suffix in _GLTF and suffix != source.suffix.lower() and _gltf.is_anothers(output)


def _without_replacements(aimed: Collection[tuple[Job, Path]]) -> Iterator[tuple[Job, Path]]:
    """Leaves out each MD3 or MD5 whose original has the same output, since that has lost least."""
    originals = {
        folded(str(path)): job for job, path in aimed if job.input.suffix.lower() in _ORIGINALS
    }
    for job, path in aimed:
        if job.input.suffix.lower() in _REPLACEMENTS and (own := originals.get(folded(str(path)))):
            text = f"it is left out, since {path} is made of its original, {own.input}"
            job.warnings.append(coded("nothing-chosen", printable(text)))
            job.output, job.is_left_out = None, True
        else:
            yield job, path


def aim(
    jobs: list[Job],
    options: argparse.Namespace,
    single: bool,
    extension: str | None,
    records: Records | None,
    gives: Callable[[Path, Path], bool] = lambda _input, _output: False,
) -> None:
    """Sets each job's output, or its error.

    `gives` tells whether the command makes a file that exists, byte for byte, of an input.
    """
    output, overwrite = Path(options.output), options.overwrite
    inside = _archives.split(output, as_folder=True)
    if not (single or inside) and (objection := _why_no_folder(os.fspath(options.output))):
        for job in jobs:
            job.error = f"{job.input}: {objection}"
    inputs = _files.identities(job.input for job in jobs)
    aimed, firsts = {}, dict[str, str]()
    is_for_engines = options.format in FORMATS and FORMATS[options.format].remasters
    for job in (job for job in jobs if not job.error):
        relative = _relative(job, inside)
        suffix = extension or batch_extension(job.input)
        path = output if single else output / relative.with_suffix(suffix)
        path = path if single else _originals.place_in_batch(job.input, path)
        first = firsts.setdefault(folded(str(path)), job.input.suffix.lower())
        if is_for_engines and first != job.input.suffix.lower():
            # A game may have a model in two formats, and no engine looks for it by its name.
            path = path.with_stem(f"{path.stem}_{job.input.suffix[1:].lower()}")
        is_list = path.suffix.lower() in LIST_EXTENSIONS
        if not single and is_list and _files.identity(path) not in inputs:
            # The parts of two models may have one name.
            path = path.with_suffix("") / path.name
        job.output, job.is_dry_run, aimed[id(job)] = path, options.dry_run, (job, path)
    if any(p.suffix.lower() not in _WHOLE_MODELS and _files.is_file(p) for _, p in aimed.values()):
        inputs |= _files_used_by(jobs, list(map(Path, options.search)))
    taken: dict[str, Job] = {}
    for job, path in _without_replacements(aimed.values()):
        rival = taken.setdefault(folded(str(path)), job)
        if rival is not job:
            job.error = f"{job.input}: {path} is already the output of {rival.input}"
        elif _files.identity(path) in inputs and not overwrite:
            job.error = f"{path} is an input; add --overwrite to replace it"
        elif not overwrite and _replaces_source(job.input, path):
            job.error = f"{path} was written by another program; add --overwrite to replace it"
        elif not single or overwrite or (records and records.has_made(job)):
            continue
        elif _may_be_second_input(job.input, path, gives):
            job.error = (
                f"{path} is another model, and may be meant as an input; "
                "add a folder as the last name, or --overwrite to replace it"
            )


def _textures_named(document: Document) -> set[str]:
    return set(filter(None, _core.texture_names(document._contents.handle, document.format)))


def _points(document: Document, kind: str) -> set[tuple[float, ...]]:
    """Returns all "positions" or all "uvs" of its meshes, rounded as a text format may."""
    arrays = (getattr(mesh, kind) for model in document.models for mesh in model.meshes)
    rows = (each.reshape(-1, each.shape[-1]) for each in arrays if each is not None and each.size)
    return {tuple(point) for each in rows for point in each.round(4).tolist()}


def _may_be_version_of(old: Document, new: Document) -> bool:
    """Tells whether a model may have come of an earlier version of another, by what edits leave.

    The names of clips and nodes tell nothing, since a game asks the same of all its characters.
    """
    if (
        FORMATS[old.format].game != FORMATS[new.format].game
        or _triangle_counts(old) <= _triangle_counts(new)
        or _textures_named(old) & _textures_named(new)
    ):
        return True
    pairs = ((_points(old, kind), _points(new, kind)) for kind in ("uvs", "positions"))
    return any(2 * len(one & other) > min(len(one), len(other)) for one, other in pairs)


def require_no_stranger(source: Path, save: Save) -> None:
    """Refuses a batch's output that would replace an unrelated model of the input's kind."""
    path = save.path
    if source.suffix.lower() != path.suffix.lower() or not _files.is_file(path):
        return
    try:
        if _files.holds(path, save.encode().data) or _may_be_version_of(load(path), load(source)):
            return
    except Error:  # A damaged output is made again.
        return
    raise OverwriteError(f"{path} is another model; add --overwrite to replace it")


def require_no_lost_models(save: Save) -> None:
    """Refuses to replace a file of several models by one that lacks some of them."""
    if not (FORMATS[save.format].holds_many and _files.is_file(save.path)):
        return
    try:
        there = [model.name for model in load(save.path).models]
    except Error:
        return
    written = {model.name for model in Contents(save.read_back(), []).models}
    lost = [name for name in there if name not in written]
    if lost and len(there) > 1:
        names = ", ".join(lost[:3]) + (f" and {len(lost) - 3} more" if lost[3:] else "")
        raise OverwriteError(
            f"{save.path} would lose {names}; choose another name, or add --overwrite"
        )


def for_each_model(
    names: list[str], output: Path, extension: str, inputs: set[_files.Identity]
) -> list[Path]:
    """Gives each model of one input a file of its own, in a folder of the output's name."""
    folder, paths = output.with_suffix(""), dict[str, Path]()
    for name in names:
        numbered = chain([name], (f"{name}_{number}" for number in count(2)))
        free = next(each for each in numbered if each.lower() not in paths)
        path = paths[free.lower()] = folder / f"{free}{extension}"
        if _files.identity(path) in inputs:
            raise OverwriteError(
                f"{path} is an input, or the output of another; choose another folder"
            )
    return list(paths.values())

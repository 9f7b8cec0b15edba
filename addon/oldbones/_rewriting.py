"""Does the work of the commands that write, such as `convert` and `resample`."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from . import (
    _choosing,
    _each_model,
    _files,
    _formats,
    _gltf_options,
    _observing,
    _outputs,
    _places,
    _saving,
)
from ._batch import Finish, Job
from ._choosing import NoMatchError
from ._clip import Clip
from ._document import Document, load
from ._errors import ArgumentError, Error, OverwriteError
from ._formats import FORMATS
from ._messages import Message, coded, from_file, noted
from ._neighbours import Neighbours
from ._observing import Observations, Question
from ._ownership import Claims
from ._records import Record, Records
from ._resolver import folded
from ._saving import Encoded, Save

_Written = tuple[list[Path], list[Message]]


def _change_timing(clip: Clip, options: argparse.Namespace) -> None:
    if options.trim:
        start, end = options.trim
        # A start outside the clip is an error, which should tell the times as they were given.
        clip.trim(start, min(end, clip.seconds) if 0 <= start < clip.seconds else end)
    if options.reverse:
        clip.reverse()
    if options.loop:
        clip.close_loop()
    elif options.loop is not None:
        clip.loop = False
    if options.seconds is not None:
        clip.retime(options.seconds)
    elif options.speed is not None and clip.seconds > 0:
        clip.retime(clip.seconds / options.speed)
    if options.fps is not None or options.frames is not None:
        clip.resample(fps=options.fps, frames=options.frames, smooth=options.smooth)
    if options.tolerance is not None:
        clip.reduce(options.tolerance)


def _picks(
    document: Document, options: argparse.Namespace
) -> tuple[list[int] | None, list[int] | None]:
    """Returns the only models and clips that `convert` is to write."""
    models, clips = _choosing.models(document, options.model), None
    if options.clips is not None:
        if len(models) != 1:
            raise ArgumentError("clips can be chosen of one model only; choose the model too")
        clips = _choosing.clips_to_save(document, document.models[models[0]], options.clips)
    return models if options.model else None, clips


def _resample(document: Document, options: argparse.Namespace, single: bool) -> None:
    """Changes the chosen clips. A batch saves a file without any too, so its tree is whole."""
    try:
        clips = _choosing.clips_to_edit(document, options.model, options.clips)
        cause = "it has none of its own"
    except NoMatchError as error:
        if single:
            raise
        clips, cause = [], error.reason
    if not clips:
        document.warnings.append(coded("nothing-chosen", f"no clip is changed, since {cause}"))
    for clip in clips:
        _change_timing(clip, options)


def _remaster(document: Document, options: argparse.Namespace) -> None:
    """A new mesh comes after a skeleton, and so gets the old one's weights."""
    if options.bones is None and not options.mesh:
        return
    model = document.models[0]
    if options.bones is not None:
        text = f"it has got {model.fit_skeleton(options.bones)}"
        document.warnings.append(noted("skeleton-fitted", text))
    if options.mesh:
        new = load(options.mesh, options.search)
        document.warnings.extend(from_file(options.mesh.name, each) for each in new.warnings)
        model.replace_mesh(new.models[0])


def _scale(document: Document, options: argparse.Namespace) -> None:
    """A walkmesh is scaled with its model."""
    if factor := getattr(options, "scale", None):
        matrix = [[factor, 0, 0, 0], [0, factor, 0, 0], [0, 0, factor, 0], [0, 0, 0, 1]]
        for index in _choosing.models(document, options.model):
            document.models[index].transform(matrix)


def _goes_apart(document: Document, options: argparse.Namespace, single: bool) -> bool:
    """Tells whether each of its models gets a file."""
    is_for_engines = options.format and FORMATS[options.format].remasters
    is_batch = options.command == "convert" and not single
    return bool(is_for_engines and is_batch and len(_choosing.models(document, options.model)) > 1)


def _prepared(
    document: Document, path: Path, options: argparse.Namespace, single: bool = True
) -> Save:
    models = clips = None
    if options.command == "resample":
        _resample(document, options, single)
    elif options.command != "convert":
        from . import _motion_commands

        _remaster(document, options)
        made = getattr(_motion_commands, options.command)(document, options)
        format = _formats.choose(path, document.format, options.format, document._source.path)
        if FORMATS[format].is_only_clip:
            models, clips = [made[0]._model._index], [clip._index for clip in made]
    else:
        _remaster(document, options)
        _scale(document, options)
        if not _goes_apart(document, options, single):
            models, clips = _picks(document, options)
    choices = (
        options.format_version,
        options.engine,
        options.game,
        _gltf_options.of_command(options),
    )
    return document._prepare_save(path, options.format, options.fresh, models, clips, *choices)


class Rewriter:
    """Gives each job its output. `work` then does one job."""

    def __init__(self, jobs: list[Job], single: bool, options: argparse.Namespace) -> None:
        self._options, self._single = options, single
        self._records = Records(options) if options.update else None
        extension = FORMATS[options.format].extensions[0] if options.format else None
        _outputs.aim(jobs, options, single, extension, self._records, self._gives)
        inputs = [job.input for job in jobs]
        self._claims = Claims(Neighbours(inputs, not single))
        self._claims.outputs = {job.output.absolute() for job in jobs if job.output}
        self._claims.planned = {} if options.dry_run else None
        inputs = [*inputs, mesh] if (mesh := getattr(options, "mesh", None)) else inputs
        self._inputs = set() if options.overwrite else _files.identities(inputs)
        self._claims.kept = set(self._inputs)
        # Earlier jobs have written these companions, and files of these names and extensions.
        self._companions: set[_files.Identity] = set()
        self._names: set[str] = set()
        self._extensions: set[str] = set()
        # A thread that has asked one of these too soon did not find an earlier job's file.
        self._answered: set[Question] = set()

    def _gives(self, source: Path, output: Path) -> bool:
        """Tells whether the output is this command's, as it stands or with another `--seconds`."""
        options = self._options
        tries = [options]
        with suppress(Error):
            if options.command == "resample":
                clips = _choosing.clips_to_edit(load(output), options.model, options.clips)
                seconds = max((clip.seconds for clip in clips), default=1)
                tries += [argparse.Namespace(**vars(options) | {"seconds": seconds})]
            saves = (_prepared(load(source, each.search), output, each) for each in tries)
            return any(save.is_on_disk() for save in saves)
        return False

    def _encoded(self, job: Job) -> tuple[list[Save], Observations]:
        reading, options = Observations(), self._options
        with _observing.into(reading):
            document = load(job.input, [*job.game, *options.search])
            job.warnings = document.warnings
            saves = [_prepared(document, job.output or job.input, options, self._single)]
            if _goes_apart(document, options, self._single):
                saves = _each_model.saves_of(document, saves[0], options, self._inputs)
            for save in saves:
                _places.require_own_game(save.path, FORMATS[save.format])
                save.encode()
        return saves, reading

    def _claim(self, paths: list[Path]) -> None:
        self._companions.update(_files.identities(paths[1:]))
        self._claims.kept.update(_files.identities(paths))

    def _require_unclaimed(self, output: Path, data: bytes) -> None:
        path, planned = output.absolute(), self._claims.planned
        if planned and path in planned:
            is_taken = not self._claims.is_planned(path, data)
        else:
            is_taken = _files.identity(path) in self._companions and not _files.holds(path, data)
        if is_taken:
            raise OverwriteError(f"{output} was already written for another model")

    def _require_nothing_lost(self, job: Job, save: Save) -> None:
        if self._options.overwrite or (self._records and self._records.has_made(job)):
            return
        _outputs.require_no_lost_models(save)
        if not self._single:
            _outputs.require_no_stranger(job.input, save)

    def _has_missed_a_file(self, reading: Observations) -> bool:
        return any(answer is None and each in self._answered for each, answer in reading.items())

    def _write(self, job: Job, saves: list[Save], reading: Observations) -> None:
        source, overwrite = saves[0].source, self._options.overwrite
        # An earlier file of the batch may have replaced one that this has read.
        is_stale = source and overwrite and not self._single and source.has_changed()
        if is_stale or self._has_missed_a_file(reading):
            saves, reading = self._encoded(job)
        for save in saves:
            self._require_unclaimed(save.path, save.encode().data)
            self._require_nothing_lost(job, save)
        self._put(
            job, saves[0].path, [partial(each.write, self._claims) for each in saves], reading
        )

    def _write_alone(self, job: Job, files: dict[Path, Encoded], reading: Observations) -> None:
        if self._has_missed_a_file(reading):
            self._write(job, *self._encoded(job))
            return
        for path, file in files.items():
            self._require_unclaimed(path, file.data)

        def write(path: Path) -> _Written:
            return _saving.write(path, files[path], self._claims), files[path].warnings

        self._put(job, next(iter(files)), [partial(write, path) for path in files], reading)

    def _put(
        self, job: Job, first: Path, writes: list[Callable[[], _Written]], reading: Observations
    ) -> None:
        writing, warnings = Observations(), list[Message]()
        folders = [] if job.is_dry_run or first == job.output else [first.parent]
        with _observing.into(writing if self._records else None), _files.making_folders(folders):
            for write in writes:
                written, said = write()
                job.written += written
                warnings += [each for each in said if each not in warnings]
        job.warnings += warnings
        self._claim(job.written)
        self._names.update(folded(path.name) for path in job.written)
        self._extensions.update(path.suffix.lower() for path in job.written)
        if job.is_dry_run:
            return
        places = map(Path.absolute, job.written)
        self._answered.update([Question("entry", str(p.parent), folded(p.name)) for p in places])
        if self._records:
            read = (Path(each.path) for each in writing if each.kind == "bytes")
            shared = [path for path in read if _files.identity(path) in self._companions]
            self._records.keep(job, reading, writing, shared)

    def _skip(self, job: Job, record: Record) -> None:
        if record.may_depend_on(self._names, self._extensions) and not record.is_current():
            self._write(job, *self._encoded(job))
            return
        job.is_up_to_date, job.warnings = True, record.warnings
        self._claim(list(map(Path, record.made)))

    def work(self, job: Job) -> Finish | None:
        if self._records and (record := self._records.current(job)):
            return Finish(partial(self._skip, job, record))
        try:
            saves, reading = self._encoded(job)
        except NoMatchError as error:
            if self._single:
                raise
            job.warnings.append(coded("nothing-chosen", f"it is left out, since {error.reason}"))
            return None
        with _observing.into(reading):
            is_independent = all(map(Save.is_one_file, saves)) and not self._options.overwrite
        if not is_independent:
            return Finish(partial(self._write, job, saves, reading))
        for save in saves:
            self._require_nothing_lost(job, save)
        # Only the bytes wait, so this thread's next file takes over the document's memory.
        files = {save.path: save.encode() for save in saves}
        return Finish(partial(self._write_alone, job, files, reading), True)

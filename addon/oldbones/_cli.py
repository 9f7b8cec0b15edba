"""Implements the `oldbones` command."""

import argparse
import errno
import io
import json
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import __version__, _batch, _core, _files, _slots
from ._batch import Job
from ._clip import Clip
from ._document import Document, load
from ._errors import ArgumentError, Error, about, printable
from ._formats import FORMATS, USUAL_EXTENSIONS, engines

if TYPE_CHECKING:
    from ._saving import Save


class Parser(argparse.ArgumentParser):
    """This parser takes flags only in full, since a new one could break a script that shortens
    another.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)


def _names(lists: Sequence[str] | None) -> list[str] | None:
    return None if lists is None else [name for names in lists for name in names.split(",")]


def _made(document: Document, options: argparse.Namespace) -> str:
    chosen = {"model": (document.models[options.model]._index,)} if options.model else {}
    frames = {"fire": tuple(options.fire), "pause": tuple(options.pause)}
    with about(document._source.path):
        (file,) = _core.make(document._contents.handle, options.make, {**chosen, **frames})
    lines = file.bytes.decode(errors="replace").rstrip().split("\n")
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in lines)


def _run(jobs: list[Job], work: _batch.Work, single: bool, options: argparse.Namespace) -> int:
    """Runs a batch. It shows a bar only for several files on a terminal, so logs stay clean."""
    progress = None
    if len(jobs) > 1 and sys.stderr.isatty():
        from tqdm import tqdm

        progress = tqdm
    return _batch.run(jobs, work, single, options.json, options.jobs, progress)


def _check(options: argparse.Namespace) -> int:
    def work(job: Job) -> None:
        document = load(job.input, options.search)
        findings = document.check(options.engine)
        job.warnings = document.warnings
        job.facts["findings"] = [finding._asdict() for finding in findings]
        job.is_faulty = any(options.strict or each.severity == "error" for each in findings)
        lines = (f"{each.severity}: {each.message} [{each.code}]" for each in findings)
        job.text = "\n".join(map(printable, lines))

    jobs, single = _batch.find(options.inputs, USUAL_EXTENSIONS), _batch.is_single(options.inputs)
    return _run(jobs, work, single, options)


def _describe(job: Job, options: argparse.Namespace) -> None:
    document = load(job.input, options.search)
    if options.make:
        job.text = job.facts[options.make] = _made(document, options)
        return
    job.facts, job.warnings = document.summary(), document.warnings
    clips = job.facts["clips"]
    lines = [f"{name:<10} {value}" for name, value in {**job.facts, "clips": len(clips)}.items()]
    for clip in clips:
        line = f"  {printable(clip['name']):<16} {clip['seconds']:>7.3f} s"
        lines.append(line + "  loop" if clip["loop"] else line)
    if len(document.models) > 1:
        lines.insert(2, f"  {printable(', '.join(model.name for model in document.models))}")
    job.text = "\n".join(lines)


def _info(options: argparse.Namespace) -> int:
    jobs, single = _batch.find(options.inputs, USUAL_EXTENSIONS), _batch.is_single(options.inputs)
    if single and options.json:
        _describe(jobs[0], options)
        print(json.dumps({**jobs[0].facts, "warnings": jobs[0].warnings}))
        return 0
    return _run(jobs, lambda job: _describe(job, options), single, options)


def _gives(options: argparse.Namespace, source: Path, output: Path) -> bool:
    """Tells whether the output is this command's, as it stands or with another `--seconds`."""
    tries = [options]
    with suppress(Error):
        if options.prepare is _resampled:
            lengths = {clip.seconds for clip in _chosen_clips(load(output), options)}
            tries += [argparse.Namespace(**vars(options) | {"seconds": max(lengths, default=1)})]
        saves = (each.prepare(load(source, each.search), output, each) for each in tries)
        return any(save.is_on_disk() for save in saves)
    return False


def _rewrite(options: argparse.Namespace) -> int:
    from . import _outputs  # These need numpy, which is slow to import.
    from ._ownership import Claims
    from ._neighbours import Neighbours

    def start(job: Job) -> "Save":
        document = load(job.input, options.search)
        job.warnings = document.warnings
        save: Save = options.prepare(document, job.output or job.input, options)
        save.encode()
        return save

    def finish(job: Job, save: "Save") -> None:
        # An earlier file of the batch may have replaced one that this has read.
        if save.source and options.overwrite and not single and save.source.has_changed():
            save = start(job)
        if _files.identity(save.path) in companions and not _files.holds(
            save.path, save.encode().data
        ):
            raise Error(f"{save.path} was already written for another model")
        if not options.overwrite:
            _outputs.require_no_lost_models(save)
        job.written, warnings = save.write(claims)
        job.warnings += warnings
        companions.update(_files.identities(job.written[1:]))
        claims.kept.update(_files.identities(job.written))

    jobs = _batch.find(options.inputs, USUAL_EXTENSIONS)
    single = _batch.is_single(options.inputs, options.output)
    extension = FORMATS[options.format].extensions[0] if options.format else None
    output, search = Path(options.output), list(map(Path, options.search))
    gives = partial(_gives, options)
    _outputs.aim(jobs, output, single, extension, options.overwrite, search, gives)
    inputs = [job.input for job in jobs]
    claims, companions = Claims(Neighbours(inputs, not single)), set[_files.Identity]()
    claims.outputs = {job.output.absolute() for job in jobs if job.output}
    if not options.overwrite:
        claims.kept = _files.identities(inputs)
    return _run(jobs, lambda job: partial(finish, job, start(job)), single, options)


def _converted(document: Document, path: Path, options: argparse.Namespace) -> "Save":
    models, clips = _names(options.model and [options.model]), _names(options.clips)
    version = options.format_version
    return document._prepare_save(
        path, options.format, options.fresh, models, clips, version, options.engine, options.game
    )


def _chosen_clips(document: Document, options: argparse.Namespace) -> list[Clip]:
    wanted, names = _names(options.model and [options.model]), _names(options.clips)
    models = [document.models[name] for name in wanted] if wanted else document.models
    clips = [clip for model in models for clip in model.clips]
    if names is None:
        return [clip for clip in clips if not clip.inherited_from]
    known = dict.fromkeys(clip.name for clip in clips)
    handle = document._contents.handle
    names = [name if name in known else _slots.spelt_out(handle, name) for name in names]
    for name in names:
        if name not in known:
            raise ArgumentError(f"there is no clip {name!r}; there are: {', '.join(known)}")
    return [clip for clip in clips if clip.name in names]


def _resampled(document: Document, path: Path, options: argparse.Namespace) -> "Save":
    for clip in _chosen_clips(document, options):
        if options.seconds is not None:
            clip.retime(options.seconds)
        elif options.fps is not None or options.frames is not None:
            clip.resample(fps=options.fps, frames=options.frames)
        if options.tolerance is not None:
            clip.reduce(options.tolerance)
    version = options.format_version
    return document._prepare_save(
        path,
        options.format,
        options.fresh,
        version=version,
        engine=options.engine,
        game=options.game,
    )


def _resample(options: argparse.Namespace) -> int:
    if {options.fps, options.seconds, options.frames, options.tolerance} == {None}:
        raise ArgumentError("resample needs --fps, --seconds, --frames or --tolerance")
    return _rewrite(options)


def _reading_options() -> Parser:
    reading = Parser(add_help=False)
    reading.add_argument("inputs", type=Path, nargs="+", metavar="IN", help="files or folders")
    reading.add_argument(
        "--search",
        action="append",
        default=[],
        metavar="FOLDER",
        help="look for supermodels and textures here too",
    )
    reading.add_argument("--json", action="store_true", help="print one JSON object")
    reading.add_argument(
        "--jobs", type=int, default=_batch.all_cores(), metavar="N", help="files at a time"
    )
    return reading


def _parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="oldbones", description="Read, retime and write the animated models of classic games."
    )
    parser.add_argument("--version", action="version", version=f"oldbones {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    reading = _reading_options()

    info = commands.add_parser("info", parents=[reading], help="show what files hold")
    made = info.add_mutually_exclusive_group()
    for name, text in (
        ("graph", "Tomb Raider: print the state machines for Graphviz"),
        ("weapon", "Quake II: print a view weapon's Weapon_Generic call"),
        ("header", "Quake II: print the FRAME_ numbers. Quake: the $frame lines"),
    ):
        made.add_argument(f"--{name}", dest="make", action="store_const", const=name, help=text)
    info.add_argument("--model", metavar="NAME", help="the only one for --graph")
    for name in ("fire", "pause"):
        info.add_argument(
            f"--{name}",
            type=lambda text: [int(number) for number in text.split(",")],
            default=[],
            metavar="N,N",
            help=f"the {name} frames for --weapon",
        )
    info.set_defaults(run=_info)

    aimed = Parser(add_help=False, parents=[reading])
    aimed.add_argument(
        "--engine", type=str.lower, choices=engines(), help="Quake: go by this one's limits alone"
    )
    check = commands.add_parser("check", parents=[aimed], help="find what the game would get wrong")
    check.add_argument("--strict", action="store_true", help="fail on warnings too")
    check.set_defaults(run=_check)

    writing = Parser(add_help=False, parents=[aimed])
    writing.add_argument("output", metavar="OUT", help="a file, or for several a folder")
    writing.add_argument("--format", choices=FORMATS, help="if the output's extension doesn't tell")
    writing.add_argument("--format-version", type=int, metavar="N", help="of Cal3D files")
    writing.add_argument(
        "--game", type=str.upper, choices=_slots.GAMES, help="whose slots a wad gets"
    )
    writing.add_argument("--model", metavar="NAME", help="only this model (or A,B)")
    writing.add_argument("--clips", nargs="+", metavar="NAME", help="only these (or A,B)")
    writing.add_argument("--fresh", action="store_true", help="encode every part again")
    writing.add_argument(
        "--overwrite", action="store_true", help="let an output replace an input, or another model"
    )

    convert = commands.add_parser("convert", parents=[writing], help="save files in any format")
    convert.set_defaults(run=_rewrite, prepare=_converted)

    resample = commands.add_parser("resample", parents=[writing], help="change clips' timing")
    timing = resample.add_mutually_exclusive_group()
    timing.add_argument("--fps", type=float, metavar="N", help="write N keys a second")
    timing.add_argument("--seconds", type=float, metavar="S", help="stretch each to S seconds")
    timing.add_argument("--frames", type=int, metavar="N", help="give each clip N frames")
    resample.add_argument(
        "--tolerance", type=float, metavar="D", help="then drop keys, within D of the file's units"
    )
    resample.set_defaults(run=_resample, prepare=_resampled)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows takes only the letters of one language.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status: int = options.run(options)
        sys.stdout.flush()
    except Error as error:
        print(printable(f"error: {error}"), file=sys.stderr)
        return 1
    except OSError as error:
        if error.errno != errno.EPIPE and (os.name, error.errno) != ("nt", errno.EINVAL):
            raise
        # The reader, such as `head`, has had enough. Python must not flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status

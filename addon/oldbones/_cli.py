"""Defines the `oldbones` command. Each subcommand imports only what it needs, to start soon."""

import argparse
import json
import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from . import __version__, _batch, _gltf_options, _inputs, _slots
from ._archive_arguments import add_archive_commands
from ._arguments import Command, Parser, add_common, add_paths, status_of
from ._batch import Job
from ._document import load
from ._errors import ArgumentError, printable
from ._formats import USUAL_EXTENSIONS, WRITABLE, engines, input_extensions
from ._motion_arguments import RETARGETED_PICKS, add_retargeting, add_source_model

_MANY_FILES = 16
_TIMINGS = ("fps", "frames", "seconds", "speed", "trim", "reverse", "loop", "tolerance")


def _keep_freed_memory() -> None:
    """Stops glibc from handing each file's memory back, only to fetch it again page by page."""
    import ctypes

    trim_threshold, top_pad, mmap_threshold = -1, -2, -3
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        for option, megabytes in ((trim_threshold, 64), (top_pad, 8), (mmap_threshold, 16)):
            set_option(option, megabytes << 20)


def _run(jobs: list[Job], work: _batch.Work, single: bool, options: argparse.Namespace) -> int:
    """Runs a batch. It shows a bar only for several files on a terminal, so logs stay clean."""
    if len(jobs) >= _MANY_FILES and sys.platform == "linux":
        _keep_freed_memory()
    progress = None
    if len(jobs) > 1 and sys.stderr.isatty():
        from tqdm import tqdm

        progress = tqdm
    return _batch.run(jobs, work, single, options.json, options.jobs, progress)


def _check(options: argparse.Namespace) -> int:
    def work(job: Job) -> None:
        document = load(job.input, [*job.game, *options.search])
        findings = document.check(options.engine)
        job.warnings = document.warnings
        job.facts["findings"] = [finding._asdict() for finding in findings]
        job.is_faulty = any(options.strict or each.severity == "error" for each in findings)
        job.has_findings = any(each.severity == "warning" for each in findings)
        lines = (f"{each.severity}: {each.message} [{each.code}]" for each in findings)
        job.text = "\n".join(map(printable, lines))

    jobs = _inputs.find(options.inputs, USUAL_EXTENSIONS)
    return _run(jobs, work, _inputs.is_single(options.inputs), options)


def _info(options: argparse.Namespace) -> int:
    from ._describing import describe

    jobs, single = _inputs.find(options.inputs, USUAL_EXTENSIONS), _inputs.is_single(options.inputs)
    if single and options.json:
        describe(jobs[0], options)
        print(json.dumps({**jobs[0].facts, **_batch.warnings_as_json(jobs[0].warnings)}))
        return 0
    return _run(jobs, partial(describe, options=options), single, options)


def _rewrite(options: argparse.Namespace) -> int:
    from ._rewriting import Rewriter

    jobs = _inputs.find(options.inputs, input_extensions(options.format), options.output)
    single = _inputs.is_single(options.inputs, options.output)
    return _run(jobs, Rewriter(jobs, single, options).work, single, options)


def _resample(options: argparse.Namespace) -> int:
    if all(getattr(options, name) is None for name in _TIMINGS):
        *flags, last = (f"--{name}" for name in _TIMINGS)
        raise ArgumentError(f"resample needs {', '.join(flags)} or {last}")
    if options.smooth and options.fps is None and options.frames is None:
        raise ArgumentError("--smooth needs --fps or --frames, to say where the new keys go")
    if options.speed is not None and not 0 < options.speed < math.inf:
        raise ArgumentError("--speed must be positive and finite; to play backwards, add --reverse")
    return _rewrite(options)


def _diff(options: argparse.Namespace) -> int:
    from ._diff import diff

    paths = (options.first, options.second)
    first, second = documents = [load(path, options.search) for path in paths]
    differences = diff(first, second)
    pairs = zip(paths, documents, strict=True)
    warnings = [f"{path}: {each}" for path, document in pairs for each in document.warnings]
    if options.json:
        listed = [each._asdict() for each in differences]
        print(json.dumps({"differences": listed, "warnings": warnings}))
    else:
        sys.stderr.writelines(f"warning: {printable(each)}\n" for each in warnings)
        sys.stdout.writelines(f"{each}\n" for each in differences)
    return int(bool(differences))


def _frame_numbers(text: str) -> list[int]:
    try:
        return [int(number) for number in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected numbers such as 6,9, not {text!r}") from None


def _factor(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"expected a positive number such as 1.5, not {text!r}")


def _span(text: str) -> tuple[float, float]:
    with suppress(ValueError):
        start, end = text.split(",")
        if start or end:
            return float(start or 0), float(end or math.inf)
    expected = "expected two times in seconds, such as 0.2,0.6, of which one may be left out"
    raise argparse.ArgumentTypeError(f"{expected}, not {text!r}")


def _add_batch(command: Command, writes: bool = False) -> None:
    add_paths(command, writes)
    cores = _batch.all_cores()
    command.add_argument("--jobs", type=int, default=cores, metavar="N", help="files at a time")


def _add_engine(command: Command) -> None:
    text = "Quake: go by this one's limits alone"
    command.add_argument("--engine", type=str.lower, choices=engines(), help=text)


def _add_writing(command: Command, is_retargeting: bool = False) -> None:
    _add_batch(command, writes=True)
    _add_engine(command)
    add, command.takes_words_of_clips = command.add_argument, True
    add("--format", choices=WRITABLE, help="if the output's extension doesn't tell")
    add("--format-version", type=int, metavar="N", help="of Cal3D files")
    add("--game", type=str.upper, choices=_slots.GAMES, help="whose slots a wad gets")
    texts = ("only these models: names, or patterns such as 'DOOR*'", "only these clips, likewise")
    texts = RETARGETED_PICKS if is_retargeting else texts
    add("--model", metavar="A,B", help=texts[0])
    add("--clips", nargs="+", action="extend", metavar="A,B", help=texts[1])
    add("--fresh", action="store_true", help="encode every part again")
    _gltf_options.add_arguments(command)


def _add_remastering(command: Command) -> None:
    add = command.add_argument_group("remastering a Quake model").add_argument
    add("--bones", type=int, metavar="N", help="fit a skeleton of at most N bones to its frames")
    add("--mesh", type=Path, metavar="FILE", help="let this file's mesh take over its motion")


def _add_info(commands: Any) -> None:
    examples = [
        ("Count a model's parts, and list its clips", "knight.md2"),
        ("List each clip's events and root motion, and the files needed", "squire.mdl --json"),
        ("Draw a moveable's state machine", "crypt.wad --model SKELETON --graph"),
    ]
    info = commands.add_parser("info", help="show what files hold", examples=examples)
    _add_batch(info)
    made = info.add_mutually_exclusive_group()
    for name, text in (
        ("graph", "Tomb Raider: print the state machines for Graphviz"),
        ("weapon", "Quake II: print a view weapon's Weapon_Generic call"),
        ("header", "Quake II: print the FRAME_ numbers. Quake: the $frame lines"),
    ):
        made.add_argument(f"--{name}", dest="make", action="store_const", const=name, help=text)
    info.add_argument("--model", metavar="A,B", help="only these models: names or patterns")
    for name in ("fire", "pause"):
        text = f"the {name} frames for --weapon"
        info.add_argument(f"--{name}", type=_frame_numbers, default=[], metavar="N,N", help=text)
    info.set_defaults(run=_info)


def _add_check(commands: Any) -> None:
    examples = [
        ("Check all models in and below a folder", "models"),
        ("Check for one engine, and fail on warnings too", "knight.md2 --engine yamagi --strict"),
    ]
    text = "find what the game would get wrong"
    check = commands.add_parser("check", help=text, examples=examples)
    _add_batch(check)
    _add_engine(check)
    check.add_argument("--strict", action="store_true", help="fail on warnings too")
    check.set_defaults(run=_check)


def _add_convert(commands: Any) -> None:
    examples = [
        ("Convert one model", "squire.mdl squire.md2"),
        ("Compile what has changed in a folder", "models compiled --format nwn-binary --update"),
        ("Take some clips of one model", "crypt.wad bones.md2 --model 'SKEL*' --clips '*_00[01]'"),
        ("Take a whole game to glTF", "models out --format glb --texture-folder out/textures"),
        ("Fit a skeleton to vertex frames", "knight.md2 rigged.glb --bones 32"),
        ("See what would be written", "models out --format md2 --dry-run"),
    ]
    convert = commands.add_parser("convert", help="save files in any format", examples=examples)
    _add_writing(convert)
    text = "make it F times as large, about its origin"
    convert.add_argument("--scale", type=_factor, metavar="F", help=text)
    _add_remastering(convert)
    convert.set_defaults(run=_rewrite, command="convert")


def _add_resample(commands: Any) -> None:
    examples = [
        ("Play some clips twice as fast", "knight.md2 fast.md2 --clips 'run,att*' --speed 2"),
        ("Make a loop of a clip's start", "knight.md2 cut.md2 --clips wave --trim 0,0.6 --loop"),
        ("Fit curves through the keys", "knight.md2 smooth.md2 --fps 60 --smooth"),
    ]
    resample = commands.add_parser("resample", help="change clips' timing", examples=examples)
    _add_writing(resample)
    timing = resample.add_argument_group("changes, which are made in this order")
    add = timing.add_argument
    add("--trim", type=_span, metavar="START,END", help="keep the part between these seconds")
    add("--reverse", action="store_true", default=None, help="play backwards")
    loop = partial(timing.add_mutually_exclusive_group().add_argument, dest="loop", default=None)
    loop("--loop", action="store_true", help="make it a loop that ends as it starts")
    loop("--no-loop", action="store_false", help="let it play once")
    length, keys = timing.add_mutually_exclusive_group(), timing.add_mutually_exclusive_group()
    length.add_argument("--speed", type=float, metavar="F", help="play F times as fast")
    length.add_argument("--seconds", type=float, metavar="S", help="stretch each to S seconds")
    keys.add_argument("--fps", type=float, metavar="N", help="write N keys a second")
    keys.add_argument("--frames", type=int, metavar="N", help="give each clip N frames")
    add("--smooth", action="store_true", help="take those from curves through the old keys")
    add("--tolerance", type=float, metavar="D", help="drop keys, within D of the file's units")
    resample.set_defaults(run=_resample, command="resample")


def _add_retarget(commands: Any) -> None:
    examples = [
        (
            "Put all of one model's clips on another",
            "squire.mdl out.mdl --from crypt.wad2 --from-model SKELETON",
        ),
        (
            "Give one clip a new motion",
            "squire.mdl out.mdl --from knight.mdl --clips ctaunt --name crun --replace",
        ),
    ]
    text = "put other models' clips on a model"
    retarget = commands.add_parser("retarget", help=text, examples=examples)
    _add_writing(retarget, is_retargeting=True)
    add_retargeting(retarget)
    _add_remastering(retarget)
    retarget.set_defaults(run=_rewrite, command="retarget")


def _match(options: argparse.Namespace) -> int:
    from ._motion_commands import print_match

    return print_match(options)


def _add_match(commands: Any) -> None:
    examples = [("See which bone would move which", "knight.mdl crypt.wad2 --from-model SKELETON")]
    text = "print how retarget matches bones, as JSON for --match"
    match = commands.add_parser("match", help=text, examples=examples)
    match.add_argument("target", type=Path, metavar="IN", help="the model that is to get clips")
    match.add_argument("source", type=Path, metavar="FROM", help="the model that has them")
    match.add_argument("--model", metavar="NAME", help=RETARGETED_PICKS[0])
    add_source_model(match)
    add_common(match)
    match.set_defaults(run=_match)


def _add_mirror(commands: Any) -> None:
    examples = [
        (
            "Add a left-handed copy of a clip",
            "knight.mdl out.mdl --clips ca1slashr --name ca1slashl",
        )
    ]
    mirror = commands.add_parser(
        "mirror", help="exchange left and right in clips", examples=examples
    )
    _add_writing(mirror)
    _add_remastering(mirror)
    mirror.add_argument("--name", help="add the mirror image under this name, and keep the clip")
    mirror.add_argument("--replace", action="store_true", help="put it into the clip of that name")
    mirror.set_defaults(run=_rewrite, command="mirror")


def _add_diff(commands: Any) -> None:
    examples = [
        ("List what the second file has changed", "knight.mdl squire.mdl"),
        ("The same, for a script", "knight.mdl squire.mdl --json"),
    ]
    description = "The status is 0 if the files hold the same, 1 if not, and 2 for an error."
    text = "list how two files differ"
    diff = commands.add_parser("diff", help=text, description=description, examples=examples)
    diff.add_argument("first", type=Path, metavar="A", help="the old file")
    diff.add_argument("second", type=Path, metavar="B", help="the new file")
    add_common(diff)
    diff.set_defaults(run=_diff, trouble=2)


def _parser() -> Parser:
    examples = [
        ("See what a file holds", "info knight.md2"),
        ("Convert a folder of models", "convert models out --format md2"),
        ("See a command's options and examples", "resample --help"),
    ]
    description = "Read, retime and write the animated models of classic games."
    parser = Parser(examples, prog="oldbones", description=description)
    parser.add_argument("--version", action="version", version=f"oldbones {__version__}")
    parser.set_defaults(trouble=1)
    commands = parser.add_subparsers(required=True, metavar="COMMAND", parser_class=Command)
    for add in (
        _add_info,
        _add_check,
        _add_convert,
        _add_resample,
        _add_retarget,
        _add_match,
        _add_mirror,
        _add_diff,
        add_archive_commands,
    ):
        add(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    for folder in (each for each in options.search if not _inputs.stands_for_many(Path(each))):
        print(printable(f"warning: --search {folder}: there is no such folder"), file=sys.stderr)
    return status_of(partial(options.run, options), options.json, options.trouble)

"""The `oldbones` command."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from . import __version__, _core
from ._document import Document, load
from ._errors import ArgumentError, printable
from ._model import Clip


def _warn(path: Path, warnings: Sequence[str]) -> None:
    for warning in warnings:
        print(printable(f"warning: {path}: {warning}"), file=sys.stderr)


def _info(options: argparse.Namespace) -> None:
    document = load(options.file, options.search)
    summary = document.summary()
    if options.json:
        print(json.dumps({**summary, "warnings": document.warnings}))
        return
    clips = summary.pop("clips")
    for name, value in {**summary, "clips": len(clips)}.items():
        print(f"{name:<10} {value}")
    for clip in clips:
        line = f"  {printable(clip['name']):<16} {clip['seconds']:>7.3f} s"
        print(line + "  loop" if clip["loop"] else line)
    _warn(options.file, document.warnings)


def _load_input(options: argparse.Namespace) -> Document:
    document = load(options.input, options.search)
    if options.output.exists() and options.output.samefile(options.input) and not options.overwrite:
        raise ArgumentError(f"{options.output} is the input; add --overwrite to replace it")
    return document


def _save_output(document: Document, options: argparse.Namespace) -> None:
    _warn(options.input, document.warnings)
    _warn(options.output, document.save(options.output, options.format, options.fresh))


def _convert(options: argparse.Namespace) -> None:
    _save_output(_load_input(options), options)


def _chosen_clips(document: Document, lists: Sequence[str] | None) -> list[Clip]:
    clips = [clip for model in document.models for clip in model.clips]
    if lists is None:
        return [clip for clip in clips if not clip.inherited_from]
    names = [name for names in lists for name in names.split(",")]
    known = dict.fromkeys(clip.name for clip in clips)
    for name in names:
        if name not in known:
            raise ArgumentError(f"there is no clip {name!r}; there are: {', '.join(known)}")
    return [clip for clip in clips if clip.name in names]


def _resample(options: argparse.Namespace) -> None:
    if all(
        value is None for value in (options.fps, options.seconds, options.frames, options.tolerance)
    ):
        raise ArgumentError("resample needs --fps, --seconds, --frames or --tolerance")
    document = _load_input(options)
    for clip in _chosen_clips(document, options.clips):
        if options.seconds is not None:
            clip.retime(options.seconds)
        elif options.fps is not None or options.frames is not None:
            clip.resample(fps=options.fps, frames=options.frames)
        if options.tolerance is not None:
            clip.reduce(options.tolerance)
    _save_output(document, options)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="oldbones", description="Read, retime and write the animated models of classic games."
    )
    parser.add_argument("--version", action="version", version=f"oldbones {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    reading = argparse.ArgumentParser(add_help=False)
    reading.add_argument(
        "--search",
        action="append",
        default=[],
        metavar="FOLDER",
        help="look for supermodels here too",
    )

    info = commands.add_parser("info", parents=[reading], help="show what a file holds")
    info.add_argument("file", type=Path)
    info.add_argument("--json", action="store_true", help="print one JSON object")
    info.set_defaults(run=_info)

    writing = argparse.ArgumentParser(add_help=False, parents=[reading])
    writing.add_argument("input", type=Path)
    writing.add_argument("output", type=Path)
    names = [name for name, *_ in _core.formats()]
    writing.add_argument("--format", choices=names, help="if the output's extension doesn't tell")
    writing.add_argument("--fresh", action="store_true", help="encode every part anew")
    writing.add_argument("--overwrite", action="store_true", help="let the output be the input")

    convert = commands.add_parser("convert", parents=[writing], help="save a file in any format")
    convert.set_defaults(run=_convert)

    resample = commands.add_parser("resample", parents=[writing], help="change clips' timing")
    timing = resample.add_mutually_exclusive_group()
    timing.add_argument("--fps", type=float, metavar="N", help="lay N keys a second")
    timing.add_argument("--seconds", type=float, metavar="S", help="stretch each to S seconds")
    timing.add_argument("--frames", type=int, metavar="N", help="give each clip N frames")
    resample.add_argument("--clips", nargs="+", metavar="NAME", help="only these (or A,B)")
    resample.add_argument(
        "--tolerance", type=float, metavar="D", help="then drop keys, within D of the file's units"
    )
    resample.set_defaults(run=_resample)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python must not flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except _core.Error as error:
        print(printable(f"error: {error}"), file=sys.stderr)
        return 1
    return 0

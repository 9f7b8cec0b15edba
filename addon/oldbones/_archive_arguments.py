"""Defines the words of `list`, `extract` and `pack`, with Blender and without."""

import argparse
from pathlib import Path
from typing import Any

from ._arguments import Command


def _run(options: argparse.Namespace) -> int:
    from . import _archive_commands

    return int(getattr(_archive_commands, options.work)(options))


def _add(commands: Any, name: str, text: str, examples: list[tuple[str, str]]) -> Command:
    command: Command = commands.add_parser(name, help=text, examples=examples)
    add = command.add_argument
    add(
        "inputs",
        type=Path,
        nargs="+",
        metavar="IN",
        help="archives, games or folders; the first wins",
    )
    text = "only these files: names, or patterns such as 'progs/*'"
    add("--only", action="append", default=[], metavar="A,B", help=text)
    add("--models", action="store_true", help="only the models")
    add("--json", action="store_true", help="print one JSON object")
    command.set_defaults(run=_run, work=name, search=[])
    return command


def add_archive_commands(commands: Any) -> None:
    examples = [
        ("List an archive's files", "pak0.pak"),
        (
            "List a game's models, with their kinds and where each comes from",
            "game --models --long",
        ),
    ]
    command = _add(commands, "list", "list the files of archives or of a game", examples)
    command.add_argument("--long", action="store_true", help="add sizes and sources")
    command.set_defaults(work="list_files")

    dry_run = "say what would be written, and write nothing"
    examples = [
        ("Unpack an archive", "pak0.pak unpacked"),
        ("Take some files out of a game", "game unpacked --only '*.md2,*.pcx'"),
    ]
    add = _add(commands, "extract", "unpack archives or a game", examples).add_argument
    add("output", metavar="OUT", help="the folder to unpack into")
    add("--overwrite", action="store_true", help="replace files that differ")
    add("--dry-run", action="store_true", help=dry_run)

    examples = [
        ("Pack a folder's files", "models mod.pk3"),
        ("Put one file into a folder of an archive", "knight.md2 mod.pak/models/knight"),
    ]
    add = _add(commands, "pack", "put files into a PAK, PK3 or HAK", examples).add_argument
    add("output", metavar="OUT", help="the archive, which keeps its other files")
    add("--fresh", action="store_true", help="keep none of its other files")
    add("--dry-run", action="store_true", help=dry_run)

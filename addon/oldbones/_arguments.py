"""Parses a command's words, and turns what ends it into a line and a status."""

import argparse
import errno
import io
import json
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import _files
from ._errors import Error, printable
from ._formats import USUAL_EXTENSIONS

_INTERRUPTED = 130


class Parser(argparse.ArgumentParser):
    """This parser takes flags only in full, since a new one could break a script that shortens
    another. Its help ends with the `examples`, each a purpose and the words after `prog`.
    """

    def __init__(self, examples: Sequence[tuple[str, str]] = (), **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        self.examples = examples

    def format_help(self) -> str:
        lines = [f"  # {purpose}\n  {self.prog} {words}\n" for purpose, words in self.examples]
        return super().format_help() + ("\nexamples:\n" if lines else "") + "".join(lines)


def _looks_like_path(word: str) -> bool:
    is_model = word.lower().endswith(USUAL_EXTENSIONS) and _files.is_taken(Path(word))
    return is_model or word.endswith(("/", os.sep))


def _with_one_word_of_clips(words: list[str]) -> tuple[list[str], list[str]]:
    """Ties each --clips to the word after it. Also returns the further words that it could take."""
    tied, further, is_open = list[str](), list[str](), False
    for word in words:
        if tied[-1:] == ["--clips"] and not word.startswith("-"):
            tied[-1], is_open = f"--clips={word}", True
            continue
        is_open = is_open and not word.startswith("-")
        tied.append(word)
        further += [word] if is_open else []
    return tied, further


def _with_negative_values_tied(words: Sequence[str]) -> list[str]:
    """Ties a word such as -1,2 to --trim, since Python would take it for an option."""
    tied: list[str] = []
    for word in words:
        is_value = tied[-1:] == ["--trim"] and re.match(r"-[\d.]", word)
        tied.append(f"{tied.pop()}={word}" if is_value else word)
    return tied


def _list_before_a_word(words: list[str]) -> str | None:
    """Returns an option that takes a list with commas, if a plain word follows its value."""
    for at, word in enumerate(words):
        option, is_tied, _ = word.partition("=")
        following = words[at + (1 if is_tied else 2) :]
        if option in ("--clips", "--model") and following and not following[0].startswith("-"):
            return option
    return None


class Command(Parser):
    """This parser of one command takes options before, between and after the paths."""

    #: With this, words after the first of --clips are clips too, unless they are needed as paths.
    takes_words_of_clips = False
    _is_parsing = False

    def _parse(self, words: list[str]) -> tuple[argparse.Namespace, list[str]]:
        self._is_parsing = True
        try:
            # Python's way of mixing options and paths loses the "--" that ends the options.
            end = words.index("--") if "--" in words else len(words)
            paths = (f".{os.sep}{w}" if w.startswith("-") else w for w in words[end + 1 :])
            return self.parse_known_intermixed_args([*words[:end], *paths])
        finally:
            self._is_parsing = False

    def _require_inputs(self, inputs: list[Path], option: str) -> None:
        """Stops where a name may have been taken for an input, which makes OUT a folder."""
        for path in inputs if len(inputs) > 1 else ():
            if not _files.is_taken(path):
                remedy = f"to give {option} several names, put commas between them: {option} A,B"
                self.error(printable(f"{path}: there is no such input; {remedy}"))

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self._is_parsing:
            return super().parse_known_args(args, namespace)
        args = _with_negative_values_tied(args)
        tied, further = _with_one_word_of_clips(args)
        options, unknown = self._parse(tied)
        may_be_clips = further and self.takes_words_of_clips
        has_paths = may_be_clips and len(options.inputs) > len(further)
        if has_paths and not any(map(_looks_like_path, further)):
            options, unknown = self._parse(args)
        if "output" in options and (option := _list_before_a_word(tied)):
            self._require_inputs(options.inputs, option)
        return options, unknown


def add_common(command: argparse.ArgumentParser) -> None:
    text = "look for supermodels and textures in this folder, archive or game too"
    command.add_argument("--search", action="append", default=[], metavar="FOLDER", help=text)
    command.add_argument("--json", action="store_true", help="print one JSON object")


def add_paths(command: argparse.ArgumentParser, writes: bool) -> None:
    """Adds the paths and the options that mean the same with Blender as without it."""
    add = command.add_argument
    add("inputs", type=Path, nargs="+", metavar="IN", help="files, folders, archives or games")
    add_common(command)
    if writes:
        add("output", metavar="OUT", help="a file, or for several a folder or an archive")
        text = "let an output replace an input, or another model"
        add("--overwrite", action="store_true", help=text)
        add("--update", action="store_true", help="skip outputs that are up to date")
        add("--dry-run", action="store_true", help="say what would be written, and write nothing")


def _abandon_output() -> None:
    """Keeps Python from failing on the same output again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def status_of(run: Callable[[], int], as_json: bool, trouble: int = 1) -> int:
    """Runs a command. An error or Ctrl+C gives one line, and no traceback.

    With `as_json` an error is also printed as an object, where the result would have been.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows takes only the letters of one language.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = run()
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        status, line = _INTERRUPTED, "interrupted"
    except Error as error:
        status, line = trouble, f"error: {error}"
    except OSError as error:
        subject = error.filename or "standard output"
        status, line = trouble, f"error: {subject}: {error.strerror or error}"
        if error.errno == errno.EPIPE or (os.name, error.errno) == ("nt", errno.EINVAL):
            line = ""  # The reader, such as `head`, has had enough.
    if as_json and line.startswith("error: "):
        with suppress(OSError):
            print(json.dumps({"error": line.removeprefix("error: ")}))
    _abandon_output()
    with suppress(OSError):
        sys.stderr.write(line and f"{printable(line)}\n")
    return status

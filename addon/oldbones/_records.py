"""Remembers what each output was made from, so that `--update` can tell if it is up to date.

The records lie in the user's cache, since they hold paths, and an output's folder may be shipped.
"""

import argparse
import json
import os
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from . import _archives, _files, _observing
from ._batch import Job
from ._errors import Error, about
from ._messages import Facts, Message, coded
from ._observing import Answer, Observations, Question
from ._resolver import Resolver, folded, summary_of

# Any other option may change what is written, so a new one counts unless it is listed here.
_WITHOUT_EFFECT = {"inputs", "output", "jobs", "json", "dry_run", "update", "overwrite"}
_CODE = (".py", ".so", ".pyd")


def _folder() -> Path:
    if chosen := os.environ.get("OLDBONES_CACHE"):
        return Path(chosen)
    usual = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    home = Path("~/Library/Caches" if sys.platform == "darwin" else "~/.cache")
    return Path(usual or os.path.expanduser(home), "oldbones")  # noqa: PTH111


def _digest(answer: Answer) -> str | None:
    return _files.fingerprint(answer) if isinstance(answer, bytes) else answer


def _answer_now(question: Question, resolver: Resolver) -> str | None:
    path, found = Path(question.path), Observations()
    with _observing.into(found), suppress(Error):
        if question.kind == "entry":
            resolver.entry(path, question.detail)
        elif question.kind == "names":
            resolver.listing(path, question.detail.split())
        elif _files.is_file(path):
            _files.read(path)
    return _digest(found.get(question))


def _allow_for_output(seen: Observations, path: Path) -> None:
    """Gives the answers that an output has itself changed, by being made, their new values."""
    inside = _archives.split(path)
    folders = [each for each in path.parents if inside and inside.archive in each.parents]
    made = {each: f"{each.name}/" for each in (path.parent, *folders)}
    made |= {each: each.name for each in (path, *([inside.archive] if inside else []))}
    for place, answer in made.items():
        question = Question("entry", str(place.parent), folded(place.name))
        if question in seen and seen[question] is None:
            seen[question] = answer
    for question in seen if inside else ():
        ends = tuple(question.detail.split())
        is_beside = inside and question[:2] == ("names", str(inside.archive.parent))
        if inside and is_beside and folded(inside.archive.name).endswith(ends):
            others = Resolver(Path()).entries(inside.archive.parent, ends)
            seen[question] = summary_of(sorted({each.name for each in (*others, inside.archive)}))


class Record(NamedTuple):
    recipe: str
    input: str
    #: The work got these answers from the disk.
    answers: list[tuple[Question, str | None]]
    #: This has the fingerprint of each file that it wrote, by its absolute path.
    made: dict[str, str | None]
    warnings: list[Message]

    def _holds(self, answers: Iterable[tuple[Question, str | None]]) -> bool:
        resolver = Resolver(Path())
        return all(_answer_now(question, resolver) == answer for question, answer in answers)

    def outputs_are_untouched(self) -> bool:
        return self._holds((Question("bytes", path), each) for path, each in self.made.items())

    def is_current(self) -> bool:
        return self._holds(self.answers) and self.outputs_are_untouched()

    def may_depend_on(self, names: Collection[str], extensions: Collection[str]) -> bool:
        """Tells whether writing files of these folded names could have changed any answer."""
        paths = [*self.made, *(q.path for q, _ in self.answers if q.kind == "bytes")]
        entries = (q.detail for q, _ in self.answers if q.kind == "entry")
        listed = (end for q, _ in self.answers if q.kind == "names" for end in q.detail.split())
        asked = (*entries, *(folded(Path(path).name) for path in paths))
        return any(name in names for name in asked) or any(end in extensions for end in listed)


class Records:
    """Holds the records of one command. It is made of `code` and of `further` settings too."""

    def __init__(
        self, options: argparse.Namespace, code: Iterable[Path] = (), further: object = None
    ) -> None:
        values = {k: v for k, v in vars(options).items() if k not in _WITHOUT_EFFECT}
        values = {name: getattr(value, "__name__", value) for name, value in values.items()}
        values["search"] = [str(Path(folder).absolute()) for folder in options.search]
        settings = ascii([sorted(values.items()), further, bool(find_spec("PIL"))])
        folders = [Path(__file__).parent, *code]
        files = (path for each in folders for path in sorted(each.rglob("*")))
        program = (_files.read(path) for path in files if path.suffix in _CODE)
        self._recipe = _files.fingerprint(settings.encode(), *program)

    def _recipe_of(self, job: Job) -> str:
        """A job's game was opened before its work was observed, so its layers are added here."""
        return _files.fingerprint(ascii([self._recipe, *map(str, job.game)]).encode())

    def _place(self, job: Job) -> Path:
        output = os.fsencode((job.output or job.input).absolute())
        return _folder() / "outputs" / f"{_files.fingerprint(output)}.json"

    def _last(self, job: Job) -> Record | None:
        """Returns the record of the job's output, if that was last made from the job's input."""
        try:
            record = Record(**(stored := json.loads(self._place(job).read_bytes())))
            answers = [(Question(*question), answer) for question, answer in record.answers]
            warnings = [Message(text, Facts(*facts)) for text, facts in stored["warnings"]]
        except (OSError, ValueError, TypeError):
            return None
        is_ours = record.input == str(job.input.absolute())
        return record._replace(answers=answers, warnings=warnings) if is_ours else None

    def has_made(self, job: Job) -> bool:
        """Tells whether the output is what an earlier command made of some version of the input."""
        record = self._last(job)
        return bool(record and record.outputs_are_untouched())

    def current(self, job: Job) -> Record | None:
        """Returns the job's record if its output is up to date."""
        record = self._last(job)
        is_current = record and record.recipe == self._recipe_of(job) and record.is_current()
        return record if is_current else None

    def keep(
        self, job: Job, reading: Observations, writing: Observations, shared: Iterable[Path] = ()
    ) -> None:
        """Records a job that is done, with what it learnt while it read and while it wrote.

        `shared` has the files that it would have written, had an earlier job not done so.
        """
        if not _files.is_file(job.input):  # A pipe can't be read a second time.
            return
        paths, resolver = [path.absolute() for path in (*job.written, *shared)], Resolver(Path())
        made = {str(path): _answer_now(Question("bytes", str(path)), resolver) for path in paths}
        seen = {q: a for q, a in writing.items() if not (q.kind == "bytes" and q.path in made)}
        # A file that was read and then replaced keeps its old answer, since the input has changed.
        seen |= reading
        for path in paths:
            _allow_for_output(seen, path)
        answers = [(question, _digest(answer)) for question, answer in seen.items()]
        record = Record(
            self._recipe_of(job), str(job.input.absolute()), answers, made, job.warnings
        )
        stored = record._asdict() | {"warnings": [(each, each.facts) for each in job.warnings]}
        place = self._place(job)
        try:
            with about(place.parent):
                place.parent.mkdir(parents=True, exist_ok=True)
                # A record that is cut short is no JSON, and so counts as none.
                place.write_text(json.dumps(stored), "ascii")
        except Error as error:
            job.warnings.append(coded("no-record", f"--update will make it again, since {error}"))

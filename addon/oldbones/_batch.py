"""Does one job on many files, and goes on past those that fail."""

import json
import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TextIO, TypeAlias

from . import _archives, _files
from ._errors import ArgumentError, Error, about, printable
from ._messages import Message

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

# Each thread may have this many files ready while an earlier one is not yet finished.
_AHEAD = 4


class Job:
    """This is no dataclass, since that module takes a tenth of the time of `oldbones info`."""

    def __init__(self, input: Path, relative: Path, error: str | None = None) -> None:
        self.input = input
        #: This is its path below the folder that was given, or its name.
        self.relative = relative
        self.error = error
        #: These are the layers of the game that it was found in.
        self.game: Sequence[Path] = ()
        self.output: Path | None = None
        self.warnings: list[Message] = []
        self.written: list[Path] = []
        #: With this, `written` has the files that would be, and nothing is.
        self.is_dry_run = False
        self.is_up_to_date = False
        #: These hold what the work found, for JSON and as text.
        self.facts: dict[str, Any] = {}
        self.text = ""
        #: With this it counts as failed, though the work was done.
        self.is_faulty = False
        #: With this it counts as warned of, though `text` has the warnings.
        self.has_findings = False
        #: With this no work is done on it.
        self.is_left_out = False


class Finish(NamedTuple):
    """Holds the last step of a job. These steps run one by one, in the order of the files, so a
    batch names and writes its files in the same way with any number of threads.
    """

    step: Callable[[], None]
    #: Steps that follow each other may overlap if all have this. They mostly wait for the disk.
    is_independent: bool = False


#: Work runs on any thread.
Work: TypeAlias = Callable[[Job], Finish | None]


class Progress(Protocol):
    """This is what a batch needs of a progress bar. The class `tqdm` is one."""

    def __call__(
        self, done: Iterable[Job], /, *, total: int, unit: str, leave: bool
    ) -> Iterable[Job]:
        """Yields the same jobs, and draws the bar meanwhile."""

    def write(self, text: str, /, file: TextIO | None = None) -> None:
        """Prints a line without breaking the bar."""


class _Runner:
    def __init__(self, work: Work, single: bool) -> None:
        self._work, self._single = work, single
        self._folders_made: set[Path] = set()

    def _attempt(self, job: Job, step: Callable[[], Finish | None]) -> Finish | None:
        try:
            return None if job.error or job.is_left_out else step()
        except Error as error:
            named = error.subject in (str(job.input), str(job.input.absolute()))
            job.error = str(error) if named or self._single else f"{job.input}: {error}"
        except OSError as error:
            other = "" if error.filename in (None, str(job.input)) else f"{error.filename}: "
            job.error = f"{job.input}: {other}{error.strerror or error}"
        return None

    def _start(self, job: Job) -> Finish | None:
        folder = None if job.is_dry_run else job.output and job.output.parent
        if (
            folder
            and folder not in self._folders_made
            and (not self._single or _files.exists(job.input))
        ):
            inside = _archives.split(folder, as_folder=True)
            with about(on_disk := inside.archive.parent if inside else folder):
                on_disk.mkdir(parents=True, exist_ok=True)
            self._folders_made.add(folder)
        return self._work(job)

    def _one_by_one(self, jobs: list[Job]) -> Iterator[Job]:
        for job in jobs:
            if finish := self._attempt(job, partial(self._start, job)):
                self._attempt(job, finish.step)
            yield job

    def _started(self, jobs: list[Job], pool: "Executor", ahead: int) -> Iterator[Finish | None]:
        pending: deque[Future[Finish | None]] = deque()
        for job in jobs:
            pending.append(pool.submit(self._attempt, job, partial(self._start, job)))
            # Each result holds its files in memory until it is finished.
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def _side_by_side(self, jobs: list[Job], workers: int) -> Iterator[Job]:
        """The core works without the GIL, so threads use all cores."""
        from concurrent.futures import ThreadPoolExecutor

        ahead = _AHEAD * workers
        starters, finishers = ThreadPoolExecutor(workers), ThreadPoolExecutor(ahead)
        finishing: deque[tuple[Job, Future[Finish | None]]] = deque()

        def until_left(count: int) -> Iterator[Job]:
            while finishing and (len(finishing) > count or finishing[0][1].done()):
                job, future = finishing.popleft()
                future.result()
                yield job

        try:
            for job, finish in zip(jobs, self._started(jobs, starters, ahead), strict=True):
                if finish and finish.is_independent:
                    finishing.append((job, finishers.submit(self._attempt, job, finish.step)))
                    yield from until_left(ahead)
                    continue
                yield from until_left(0)
                if finish:
                    self._attempt(job, finish.step)
                yield job
            yield from until_left(0)
        finally:
            for pool in (starters, finishers):
                pool.shutdown(cancel_futures=True)

    def finished(self, jobs: list[Job], workers: int) -> Generator[Job, None, None]:
        is_serial = len(jobs) == 1 or workers == 1
        yield from self._one_by_one(jobs) if is_serial else self._side_by_side(jobs, workers)


def warnings_as_json(warnings: list[Message]) -> dict[str, Any]:
    """Returns the texts, and under a key of their own the fields of each."""
    details = [
        {
            "code": each.code,
            "severity": each.severity,
            "model": each.model,
            "culprit": each.culprit and each.culprit._asdict(),
        }
        for each in warnings
    ]
    return {"warnings": warnings, "warning_details": details}


def _as_json(job: Job) -> dict[str, Any]:
    output: dict[str, Any] = {}
    if job.output:
        output = {"output": str(job.output), "written": [], "up_to_date": job.is_up_to_date}
        output["would_write" if job.is_dry_run else "written"] = list(map(str, job.written))
    said = {**warnings_as_json(job.warnings), "error": job.error}
    return {"input": str(job.input), **output, **job.facts, **said}


def _report(job: Job, single: bool, say: Callable[..., None]) -> None:
    if job.text:
        say(job.text if single else f"{printable(str(job.input))}\n{job.text}\n")
    for warning in job.warnings:
        say(printable(f"warning: {job.input}: {warning}"), file=sys.stderr)
    for path in job.written:
        say(printable(f"{'would write' if job.is_dry_run else 'wrote'} {path}"))
    if job.is_up_to_date:
        say(printable(f"up to date {job.output}"))
    if job.error:
        say(printable(f"error: {job.error}"), file=sys.stderr)


def all_cores() -> int:
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return len(usable) or os.cpu_count() or 1


def _once_written(jobs: list[Job], done: Iterable[Job]) -> Iterable[Job]:
    """An archive that the outputs go into is written once, and no job is done before that."""
    output = next((job.output for job in jobs if job.output), None)
    if output and (inside := _archives.split(output)):
        with _files.gathering(inside.archive):
            return list(done)
    return done


def run(
    jobs: list[Job],
    work: Work,
    single: bool,
    as_json: bool,
    workers: int,
    progress: Progress | None = None,
) -> int:
    """Does the work on each job, prints what came of it, and returns the exit status."""
    if workers < 1:
        raise ArgumentError("--jobs must be at least 1")
    with closing(_Runner(work, single).finished(jobs, workers)) as done:
        shown = progress(done, total=len(jobs), unit="file", leave=False) if progress else done
        for job in _once_written(jobs, shown):
            if not as_json:
                _report(job, single, progress.write if progress else print)
    failed = sum(job.error is not None or job.is_faulty for job in jobs)
    if as_json:
        files = [_as_json(job) for job in jobs]
        print(json.dumps({"files": files, "done": len(jobs) - failed, "failed": failed}))
    elif not single:
        warned = sum(bool(job.warnings) or job.has_findings for job in jobs)
        skipped = sum(job.is_up_to_date for job in jobs)
        done_text = f"{len(jobs) - failed} done" + (f" ({skipped} up to date)" if skipped else "")
        print(f"{done_text}, {warned} with warnings, {failed} failed", file=sys.stderr)
    return int(failed > 0)

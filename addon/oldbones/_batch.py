"""Does one job on many files, and goes on past those that fail."""

import json
import os
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TextIO, TypeAlias

from . import _core, _files
from ._errors import ArgumentError, Error, about, printable
from ._formats import LIST_EXTENSIONS
from ._messages import Message

# Each thread may have this many files ready while an earlier one is not yet finished.
_AHEAD = 4


@dataclass
class Job:
    input: Path
    #: This is its path below the folder that was given, or its name.
    relative: Path
    output: Path | None = None
    warnings: list[Message] = field(default_factory=list)
    error: str | None = None
    written: list[Path] = field(default_factory=list)
    #: These hold what the work found, for JSON and as text.
    facts: dict[str, Any] = field(default_factory=dict)
    text: str = ""
    #: With this it counts as failed, though the work was done.
    is_faulty: bool = False


#: Work runs on any thread. It may return a last step, and those run one by one in the order of the
#: files. So a batch names and writes its files in the same way with any number of threads.
Finish: TypeAlias = Callable[[], None]
Work: TypeAlias = Callable[[Job], Finish | None]


class Progress(Protocol):
    """This is what a batch needs of a progress bar. The class `tqdm` is one."""

    def __call__(
        self, done: Iterable[Job], /, *, total: int, unit: str, leave: bool
    ) -> Iterable[Job]:
        """Yields the same jobs, and draws the bar meanwhile."""

    def write(self, text: str, /, file: TextIO | None = None) -> None:
        """Prints a line without breaking the bar."""


def _may_be_model(path: Path) -> bool:
    """Tells a list of a model's parts from a game's settings, which have the same extension."""
    if path.suffix.lower() not in LIST_EXTENSIONS or not path.is_file():
        return path.is_file()
    try:
        return bool(_core.needs(_files.read(path), path.name, False))
    except Error:
        return True  # its job will say what is wrong


def find(paths: Iterable[Path], extensions: Collection[str]) -> list[Job]:
    """Returns a job for each path.

    A folder stands for all files of those extensions in and below it.
    """
    jobs = []
    for path in paths:
        if not path.is_dir():
            jobs.append(Job(path, Path(path.name)))
            continue
        found = (each for each in sorted(path.rglob("*")) if each.suffix.lower() in extensions)
        inside = [Job(each, each.relative_to(path)) for each in found if _may_be_model(each)]
        missing = f"{path}: it holds no file of the kinds {', '.join(extensions)}"
        jobs += inside or [Job(path, Path(), error=missing)]
    return jobs


def is_single(inputs: Sequence[Path], output: str | None = None) -> bool:
    into_folder = output is not None and (Path(output).is_dir() or output.endswith(("/", os.sep)))
    return len(inputs) == 1 and not inputs[0].is_dir() and not into_folder


def _attempt(job: Job, step: Callable[[], Finish | None], single: bool) -> Finish | None:
    try:
        return None if job.error else step()
    except Error as error:
        named = error.subject in (str(job.input), str(job.input.absolute()))
        job.error = str(error) if named or single else f"{job.input}: {error}"
        return None


def _started(
    jobs: list[Job], start: Callable[[Job], Finish | None], workers: int
) -> Iterator[Finish | None]:
    """Yields the results in order. The core works without the GIL, so threads use all cores."""
    if len(jobs) == 1 or workers == 1:
        yield from map(start, jobs)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool, pending = ThreadPoolExecutor(workers), deque[Future[Finish | None]]()
    try:
        for job in jobs:
            pending.append(pool.submit(start, job))
            # Each result holds its files in memory until it is finished.
            if len(pending) > _AHEAD * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _finished(jobs: list[Job], work: Work, single: bool, workers: int) -> Iterator[Job]:
    def start(job: Job) -> Finish | None:
        if job.output and (not single or job.input.exists()):
            with about(job.output.parent):
                job.output.parent.mkdir(parents=True, exist_ok=True)
        return work(job)

    started = _started(jobs, lambda job: _attempt(job, lambda: start(job), single), workers)
    for finish, job in zip(started, jobs, strict=True):
        if finish:
            _attempt(job, finish, single)
        yield job


def _as_json(job: Job) -> dict[str, Any]:
    output = (
        {"output": str(job.output), "written": list(map(str, job.written))} if job.output else {}
    )
    said = {"warnings": job.warnings, "error": job.error}
    return {"input": str(job.input), **output, **job.facts, **said}


def all_cores() -> int:
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return len(usable) or os.cpu_count() or 1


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
    done: Iterable[Job] = _finished(jobs, work, single, workers)
    say: Callable[..., None] = print
    if progress:
        done, say = progress(done, total=len(jobs), unit="file", leave=False), progress.write
    for job in done:
        if as_json:
            continue
        if job.text:
            say(job.text if single else f"{printable(str(job.input))}\n{job.text}\n")
        for warning in job.warnings:
            say(printable(f"warning: {job.input}: {warning}"), file=sys.stderr)
        for path in job.written:
            say(printable(f"wrote {path}"))
        if job.error:
            say(printable(f"error: {job.error}"), file=sys.stderr)
    failed = sum(job.error is not None or job.is_faulty for job in jobs)
    if as_json:
        files = [_as_json(job) for job in jobs]
        print(json.dumps({"files": files, "done": len(jobs) - failed, "failed": failed}))
    elif not single:
        warned = sum(bool(job.warnings) for job in jobs)
        summary = f"{len(jobs) - failed} done, {warned} with warnings, {failed} failed"
        print(summary, file=sys.stderr)
    return int(failed > 0)

"""Notes what a piece of work learns from the disk, which is all that its result can depend on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, NamedTuple, TypeAlias


class Question(NamedTuple):
    #: It asks for a file's "bytes", for a folder's "entry" of one name, or for its "names" with
    #: some extensions. The file or the folder may be in an archive.
    kind: Literal["bytes", "entry", "names"]
    path: str
    detail: str = ""


#: None says that there was no such thing, or that it could not be read.
Answer: TypeAlias = bytes | str | None
Observations: TypeAlias = dict[Question, Answer]

_present: ContextVar[Observations | None] = ContextVar("observations", default=None)


@contextmanager
def into(observations: Observations | None) -> Iterator[None]:
    """Collects what this thread learns meanwhile. With None, that is kept from any collection."""
    before = _present.set(observations)
    try:
        yield
    finally:
        _present.reset(before)


def note(make: Callable[[], tuple[Question, Answer]]) -> None:
    """Keeps the first answer to a question. `make` is only called while someone observes."""
    if (observations := _present.get()) is not None:
        observations.setdefault(*make())

"""Reads a file together with its companions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from . import _core, _files
from ._errors import about
from ._resolver import Resolver

# The core refuses a chain of more than 64, so there is no point in reading on.
_MOST_COMPANIONS = 80


def find_companions(
    names: Iterable[str], resolver: Resolver, known: Mapping[str, bytes] | None = None
) -> dict[str, bytes]:
    """Those that can be found, and all that they need in turn. Their names are in lower case."""
    found: dict[str, bytes] = {}
    wanted = list(names)
    while wanted and len(found) < _MOST_COMPANIONS:
        name = wanted.pop()
        key = name.encode("utf-8", "surrogateescape").lower().decode("utf-8", "surrogateescape")
        if key in found:
            continue
        if known and key in known:
            found[key] = known[key]
        elif path := resolver.find(name):
            found[key] = _files.read(path)
        else:
            continue
        wanted += _core.needs(found[key], name, True)
    return found


@dataclass(frozen=True)
class Source:
    """All the bytes that a document is read from."""

    path: Path
    data: bytes
    companions: dict[str, bytes]

    @classmethod
    def at(cls, path: Path, search: Iterable[Path] = ()) -> "Source":
        data = _files.read(path)
        with about(path):
            names = _core.needs(data, path.name, False)
        return cls(path.absolute(), data, find_companions(names, Resolver(path.parent, search)))

    def read(self) -> tuple[_core.Handle, list[str]]:
        with about(self.path):
            return _core.read(self.data, self.path.name, self.companions)

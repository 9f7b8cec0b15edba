"""Collects the changes to an archive until it is written, and refuses those to a game's own."""

import os
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import IO, BinaryIO

from . import _archive_writers, _archives, _core, _members
from ._archive_writers import New
from ._archives import Archive
from ._errors import ArgumentError, CantHoldError, LimitError, OverwriteError, about
from ._listing import Listing, folded

# This has how many PAKs come with each of id's and its partners' folders, counted from pak0.
_STOCK_PAKS = {"id1": 2, "baseq2": 3, "ctf": 2}
_STOCK_PAKS |= dict.fromkeys(("hipnotic", "rogue", "xatrix", "dopa", "mg1"), 1)


def _is_stock(path: Path) -> bool:
    name, folder = folded(path.name), folded(path.parent.name)
    if name in (f"pak{number}.pak" for number in range(_STOCK_PAKS.get(folder, 0))):
        return True
    if folder == "texturepacks" and Listing(path.parent.parent).spelling("chitin.key"):
        return True
    above = (each for each in path.parents[:2] if folded(each.name) == "data")
    return name.endswith((".kpf", ".nwm")) or any(
        Listing(each).spelling("nwn_base.key") for each in above
    )


def _present(path: Path, is_fresh: bool) -> Archive:
    """Returns the archive that is to be changed, or an empty one that has no file."""
    if os.path.exists(path):
        old = _archives.opened(path) if not is_fresh or path.suffix.lower() == ".key" else None
        spellings = (Path(os.path.normpath(path.absolute())), Path(os.path.realpath(path)))
        if (old is not None and old.format == "key") or any(map(_is_stock, spellings)):
            raise OverwriteError(
                "it is one of the game's own archives, which oldbones never changes; "
                "save into a mod's folder, or into an archive of your own",
                subject=path,
            )
        if old is not None:
            return old
    elif (namesake := Listing(path.parent).spelling(path.name)) not in (None, path.name):
        reason = f"{namesake} is beside it, which the game can't tell from it; use that spelling"
        raise OverwriteError(reason, subject=path)
    if not (format := _archives.NEW_FORMATS.get(path.suffix.lower())):
        kinds = ", ".join(_archives.NEW_FORMATS)
        raise ArgumentError(f"its extension tells no kind of archive; use {kinds}", subject=path)
    return Archive(path.absolute(), (), format, b"", b"", b"")


class Draft(Archive):
    """Reads as the archive will once it is written. With `is_fresh` it starts out empty."""

    def __init__(self, path: Path, is_fresh: bool = False) -> None:
        self._old = old = _present(path, is_fresh)
        super().__init__(path, old.stamp, old.format, b"", b"", b"")
        self.names, self.keys, self.places = old.names[:], old.keys[:], dict(old.places)
        self.added: dict[str, New] = {}
        self._lock = threading.RLock()
        self._spool: IO[bytes] | None = None
        # The folders are listed now, since a batch's other threads would meet them half made.
        self._folders = self.folders

    def size(self, place: int) -> int:
        new = self.added.get(self.keys[place])
        return new.size if new else self._old.size(place)

    def read(self, place: int) -> bytes:
        new = self.added.get(self.keys[place])
        return new.read() if new else self._old.read(place)

    def check(self, name: str, size: int = 0) -> None:
        """Raises an error if no member can have that name or size."""
        key = _archives.key_of(name)
        with about(self.path / name):
            if _archives.leads_outside(name):
                raise CantHoldError("its name would lead out of the folder that it is unpacked in")
            _members.require_within_limit(size)
            if key in self.places:
                return
            above = (key[:at] for at, letter in enumerate(key) if letter == "/")
            if key in self._folders or any(each in self.places for each in above):
                raise CantHoldError("the archive would have a file and a folder of one name")
            if len(self.keys) >= _core.MAX_MEMBERS:
                raise LimitError("it passes the limit of 1,048,576 members an archive")
            _archive_writers.require_name(self.format, name)

    def add(self, new: New) -> None:
        """Adds a member that has passed `check`. One that it replaces keeps its spelling."""
        key = _archives.key_of(new.name)
        with self._lock:
            if key in self.places:
                self.added[key] = new._replace(name=self.names[self.places[key]])
                return
            self.added[key] = new
            self.names.append(new.name)
            self.keys.append(key)
            self.places[key] = len(self.keys) - 1
            _archives.add_to_folders(self._folders, key, new.name)

    def _spooled(self, name: str, data: bytes) -> New:
        """Keeps the bytes in a temporary file, so that a batch's memory does not grow."""

        def read() -> bytes:
            with self._lock:
                spool.seek(start)
                return spool.read(size)

        with self._lock, about(self.path):
            spool = self._spool = self._spool or tempfile.TemporaryFile(dir=self.path.parent)  # noqa: SIM115
            start, size = spool.seek(0, os.SEEK_END), len(data)
            spool.write(data)
            spool.flush()
        return New(name, size, read)

    def put_aside(self, members: Mapping[str, bytes]) -> None:
        """Adds all of these or none, for a `write` that comes later."""
        for new in [self._spooled(name, data) for name, data in members.items()]:
            self.add(new)

    def put(self, members: Mapping[str, bytes]) -> None:
        for name, data in members.items():
            self.add(New(name, len(data), data.__bytes__))

    def write(self, out: BinaryIO) -> None:
        _archive_writers.write(self._old, self.added, out)

    def close(self) -> None:
        if self._spool:
            self._spool.close()

"""Tells which names a folder holds right now, in a time that does not grow with the folder.

A large folder is listed once and then watched. One that ignores letter case is asked for each name
instead. Any other is listed each time, since a folder's date does not show every change.
"""

import os
import sys
import threading
import unicodedata
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from . import _files

if TYPE_CHECKING:
    from ._watching import Watcher

_Value = TypeVar("_Value")

# A folder of this many entries is large.
_LARGE = 64
# Starting to watch costs about as much as listing this many names.
_WORTH_WATCHING = 4000
_MOST_FOLDERS = 64
_MOST_CHANGES = 1 << 16

# Bytes that are not UTF-8 reach us as surrogates. In a file's name they are most likely Windows'.
_WESTERN = dict(enumerate(bytes(range(128, 256)).decode("cp1252", "surrogateescape"), 0xDC80))


def legible(name: str) -> str:
    return name.translate(_WESTERN)


def folded(name: str) -> str:
    """Returns a form of a name that is equal for all its spellings.

    Letter case is ignored, and so is macOS' storing a letter and its accent apart.
    """
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", legible(name).lower())


def _extension(key: str) -> str:
    return key[key.rfind(".") :] if "." in key else ""


class Listing:
    """Holds the names in one folder. Of several spellings of a name, the last in order counts."""

    def __init__(self, entries: Iterable[os.DirEntry[str]] = ()) -> None:
        #: With this it follows the folder, and `take_changes` tells of files' contents too.
        self.is_watched = False
        #: The watcher has reported these names, and they are yet to be looked at.
        self.reported: set[str] = set()
        self._lock = threading.RLock()
        # This has the spellings of each folded name, grouped by extension.
        self._names: dict[str, dict[str, tuple[str, ...]]] = {}
        self._folders_and_links: set[str] = set()
        self._memos: dict[Hashable, Any] = {}
        self._changes: dict[tuple[str, ...], set[str]] = {}
        for entry in entries:
            self._set(entry.name, True, not entry.is_file(follow_symlinks=False))

    def __len__(self) -> int:
        return sum(map(len, self._names.values()))

    def _set(self, name: str, exists: bool, may_be_folder: bool) -> None:
        key = folded(name)
        names = self._names.setdefault(_extension(key), {})
        old = names.get(key, ())
        if exists != (name in old):
            self._memos.clear()
            names[key] = (*old, name) if exists else tuple(each for each in old if each != name)
            if not names[key]:
                del names[key]
        (self._folders_and_links.add if may_be_folder else self._folders_and_links.discard)(name)

    def catch_up(self, folder: Path) -> None:
        with self._lock:
            for name in self.reported:
                path = f"{folder}{os.sep}{name}"
                exists = os.path.lexists(path)
                is_plain = os.path.isfile(path) and not os.path.islink(path)  # noqa: PTH113, PTH114
                self._set(name, exists, exists and not is_plain)
                for extensions, changes in self._changes.items():
                    if folded(name).endswith(extensions):
                        changes.add(name)
            self.reported.clear()

    def spelling(self, name: str) -> str | None:
        key = folded(name)
        with self._lock:
            return max(self._names.get(_extension(key), {}).get(key, ()), default=None)

    def names(self, extensions: Iterable[str]) -> list[str]:
        with self._lock:
            groups = (self._names.get(each, {}) for each in set(extensions))
            return sorted(max(spellings) for group in groups for spellings in group.values())

    def has_any(self, extension: str) -> bool:
        return bool(self._names.get(extension))

    def possible_folders(self) -> list[str]:
        """Returns the names of all but the plain files."""
        with self._lock:
            return sorted(self._folders_and_links)

    def memo(self, key: Hashable, make: Callable[[], _Value]) -> _Value:
        """Returns a value that follows from the names, and makes it again once they change."""
        with self._lock:
            if key not in self._memos:
                self._memos[key] = make()
            value: _Value = self._memos[key]
            return value

    def take_changes(self, extensions: tuple[str, ...]) -> list[str]:
        """Returns the names that have changed in any way since the last call, and at first all."""
        with self._lock:
            changes, self._changes[extensions] = self._changes.get(extensions), set()
            return self.names(extensions) if changes is None else sorted(changes)


def _read(folder: Path) -> Listing:
    try:
        with os.scandir(folder) as entries:
            return Listing(entries)
    except (OSError, ValueError):
        return Listing()


def _ignores_case(folder: Path) -> bool:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            other = folder / entry.name.swapcase()
            if entry.name.isascii() and other.name != entry.name:
                return os.path.lexists(other) and other.name not in os.listdir(folder)  # noqa: PTH208
    return False


class _Known:
    """Holds what this process knows of one large folder."""

    def __init__(self, ignores_case: bool) -> None:
        self.ignores_case = ignores_case
        self.names_listed = 0
        self.watch: int | None = None
        self.listing: Listing | None = None


class _LargeFolders:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._watcher: Watcher | None = None
        # The one that was asked for last comes last.
        self._known: dict[_files.Identity, _Known] = {}

    def leave_to_parent(self) -> None:
        """Starts afresh after a fork, where two processes would take each other's events."""
        if self._watcher:
            self._watcher.close()
        self._lock, self._watcher, self._known = threading.Lock(), None, {}

    def _unwatch(self, known: _Known) -> None:
        if self._watcher and known.watch is not None:
            self._watcher.remove(known.watch)
        known.watch = known.listing = None

    def _take_reports(self, watcher: "Watcher") -> None:
        from ._watching import ALL

        watched = {each.watch: each for each in self._known.values() if each.listing is not None}
        for watch, name in watcher.changes():
            for known in watched.values() if watch == ALL else filter(None, [watched.get(watch)]):
                listing = known.listing
                if name and listing is not None and len(listing.reported) < _MOST_CHANGES:
                    listing.reported.add(name)
                else:
                    self._unwatch(known)

    def _start_watching(self, folder: Path, identity: _files.Identity, known: _Known) -> None:
        from ._watching import Watcher

        self._watcher = self._watcher or Watcher()
        # The watch comes first, so that nothing happens unseen between the two.
        known.watch = self._watcher.add(folder)
        if known.watch is None:
            return
        listing = _read(folder)
        if len(listing) and _files.identity(folder) == identity:
            known.listing, listing.is_watched = listing, True
        else:
            self._unwatch(known)

    def _watched(self, folder: Path, identity: _files.Identity, known: _Known) -> Listing | None:
        try:
            if self._watcher:
                self._take_reports(self._watcher)
            if known.listing is None and known.names_listed >= _WORTH_WATCHING:
                self._start_watching(folder, identity, known)
            if known.listing is not None:
                known.listing.catch_up(folder)
        except BaseException:
            # Ctrl+C may have come between reading events and noting them.
            for each in self._known.values():
                self._unwatch(each)
            raise
        return known.listing

    def listing(self, folder: Path) -> Listing:
        identity = _files.identity(folder)
        if not identity:
            return Listing()
        with self._lock:
            if known := self._known.pop(identity, None):
                self._known[identity] = known
                may_watch = sys.platform == "linux" and not known.ignores_case
                if may_watch and (found := self._watched(folder, identity, known)) is not None:
                    return found
        listing = _read(folder)
        with self._lock:
            if len(listing) >= _LARGE:
                if identity not in self._known:
                    self._known[identity] = _Known(_ignores_case(folder))
                self._known[identity].names_listed += len(listing)
            if len(self._known) > _MOST_FOLDERS:
                self._unwatch(self._known.pop(next(iter(self._known))))
        return listing

    def ignores_case(self, folder: Path) -> bool:
        identity = _files.identity(folder) if self._known else None
        known = self._known.get(identity) if identity else None
        return bool(known and known.ignores_case)


_large_folders = _LargeFolders()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_large_folders.leave_to_parent)


def _stored_name(path: Path) -> str:
    """Returns how the system spells a file that it has found in another case, if it tells."""
    with suppress(OSError):
        if sys.platform == "win32" and not path.is_symlink():
            return path.resolve().name
        if sys.platform == "darwin" and not path.is_symlink() and path.is_file():
            import fcntl

            with path.open("rb") as file:
                spelt = fcntl.fcntl(file, fcntl.F_GETPATH, bytes(1024))
            return Path(os.fsdecode(spelt.partition(b"\0")[0])).name
    return ""


class View:
    """Looks at one folder for the length of one piece of work."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._listing: Listing | None = None
        self._ignores_case = _large_folders.ignores_case(folder)

    @property
    def listing(self) -> Listing:
        if self._listing is None:
            self._listing = _large_folders.listing(self._folder)
        return self._listing

    def spelling(self, name: str) -> str | None:
        """Returns the name as the folder has it, or None if it has it in no spelling."""
        if self._ignores_case and self._listing is None and name.isascii():
            if not os.path.lexists(self._folder / name):
                return None
            if folded(stored := _stored_name(self._folder / name)) == folded(name):
                return stored
        return self.listing.spelling(name)

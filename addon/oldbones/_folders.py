"""Tells which names a folder holds right now, in a time that does not grow with the folder.

A large folder is listed once and then watched. One that ignores letter case is asked for each name
instead. Any other is listed each time, since a folder's date does not show every change.
"""

import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from . import _archives, _files
from ._listing import Listing, WatchedListing, folded

if TYPE_CHECKING:
    from ._watching import Watcher

# A folder of this many entries is large.
_LARGE = 64
# Starting and ending a watch costs about as much as listing this many names.
_WORTH_WATCHING = 40_000
# A folder of this many is watched from the second look on.
_HUGE = 4000
_MOST_FOLDERS = 64
_MOST_CHANGES = 1 << 16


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
        self.listing: WatchedListing | None = None


class _LargeFolders:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._watcher: Watcher | None = None
        # The one that was asked for last comes last.
        self._known: dict[_files.Identity, _Known] = {}
        self._any_ignores_case = False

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
        listing = WatchedListing(folder)
        if len(listing) and _files.identity(folder) == identity:
            known.listing = listing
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
            return Listing(folder)
        with self._lock:
            if known := self._known.pop(identity, None):
                self._known[identity] = known
                may_watch = sys.platform == "linux" and not known.ignores_case
                if may_watch and (found := self._watched(folder, identity, known)) is not None:
                    return found
        listing = Listing(folder)
        with self._lock:
            if len(listing) >= _LARGE:
                if identity not in self._known:
                    self._known[identity] = _Known(_ignores_case(folder))
                    self._any_ignores_case |= self._known[identity].ignores_case
                self._known[identity].names_listed += (
                    len(listing) if len(listing) < _HUGE else _WORTH_WATCHING
                )
            if len(self._known) > _MOST_FOLDERS:
                self._unwatch(self._known.pop(next(iter(self._known))))
        return listing

    def ignores_case(self, folder: Path) -> bool:
        identity = _files.identity(folder) if self._any_ignores_case else None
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
            self._listing = _archives.listing_at(self._folder)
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

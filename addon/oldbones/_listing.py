"""Holds the names in one folder, and finds them in any spelling."""

import os
import sys
import threading
import unicodedata
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

_Value = TypeVar("_Value")

# Bytes that are not UTF-8 reach us as surrogates. In a file's name they are most likely Windows'.
_WESTERN = dict(enumerate(bytes(range(128, 256)).decode("cp1252", "surrogateescape"), 0xDC80))
# Windows takes these for devices, with any extension.
_DEVICES = {"con", "prn", "aux", "nul"} | {f"{p}{n}" for p in ("com", "lpt") for n in range(10)}


def is_device(name: str) -> bool:
    return sys.platform == "win32" and name.partition(".")[0].strip().lower() in _DEVICES


def legible(name: str) -> str:
    return name.translate(_WESTERN)


def folded(name: str) -> str:
    """Returns a form of a name that is equal for all its spellings.

    Letter case is ignored, and so is macOS' storing a letter and its accent apart.
    """
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", legible(name).lower())


def is_apple_double(name: str) -> bool:
    """Tells whether it is one of the files in which macOS keeps another file's attributes."""
    return name.startswith("._")


def _extension(key: str) -> str:
    return key[key.rfind(".") :] if "." in key else ""


def _all_but_plain_files(folder: Path) -> set[str]:
    with suppress(OSError), os.scandir(folder) as entries:
        return {entry.name for entry in entries if not entry.is_file(follow_symlinks=False)}
    return set()


class Listing:
    """Holds the names as they were when it was made. Of several spellings, the last counts."""

    def __init__(self, folder: Path) -> None:
        try:
            self._first_names = sorted(os.listdir(folder))  # noqa: PTH208
        except (OSError, ValueError):
            self._first_names = []
        self._folder = folder
        fold = str.lower if "".join(self._first_names).isascii() else folded
        self._spellings = dict(zip(map(fold, self._first_names), self._first_names, strict=True))
        self._lock = threading.RLock()
        self._memos: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self._spellings)

    def spelling(self, name: str) -> str | None:
        return self._spellings.get(folded(name))

    def _keys_with(self, extensions: tuple[str, ...]) -> Iterable[str]:
        return (key for key in self._spellings if key.endswith(extensions))

    def names(self, extensions: Iterable[str]) -> list[str]:
        with self._lock:
            keys = self._keys_with(tuple(extensions))
            return sorted(self._spellings[key] for key in keys if not is_apple_double(key))

    def has_any(self, extension: str) -> bool:
        with self._lock:
            return not all(map(is_apple_double, self._keys_with((extension,))))

    def possible_folders(self) -> list[str]:
        return sorted(_all_but_plain_files(self._folder))

    def memo(self, key: Hashable, make: Callable[[], _Value]) -> _Value:
        """Returns a value that follows from the names, and makes it again once they change."""
        with self._lock:
            if key not in self._memos:
                self._memos[key] = make()
            value: _Value = self._memos[key]
            return value


class WatchedListing(Listing):
    """Follows a folder by its watcher's reports. No question takes longer for unrelated files."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        #: The watcher has reported these names, and they are yet to be looked at.
        self.reported: set[str] = set()
        self._possible_folders = _all_but_plain_files(folder)
        self._changes: dict[tuple[str, ...], set[str]] = {}
        # This has all spellings of each folded name, grouped by extension.
        self._groups: dict[str, dict[str, set[str]]] = {}
        for name in self._first_names:
            key = folded(name)
            self._groups.setdefault(_extension(key), {}).setdefault(key, set()).add(name)

    def _keys_with(self, extensions: tuple[str, ...]) -> Iterable[str]:
        return (key for extension in set(extensions) for key in self._groups.get(extension, ()))

    def possible_folders(self) -> list[str]:
        with self._lock:
            return sorted(self._possible_folders)

    def _set(self, name: str, exists: bool) -> None:
        key = folded(name)
        group = self._groups.setdefault(_extension(key), {})
        if exists == (name in group.get(key, ())):
            return
        self._memos.clear()
        group[key] = group.get(key, set()) ^ {name}
        if group[key]:
            self._spellings[key] = max(group[key])
        else:
            del group[key], self._spellings[key]

    def catch_up(self, folder: Path) -> None:
        """Looks at each reported name, since the reports of two swapped names would mislead."""
        with self._lock:
            for name in self.reported:
                path = f"{folder}{os.sep}{name}"
                self._set(name, exists := os.path.lexists(path))
                self._possible_folders.discard(name)
                if exists and (os.path.islink(path) or os.path.isdir(path)):
                    self._possible_folders.add(name)
                for extensions, changes in self._changes.items():
                    if folded(name).endswith(extensions):
                        changes.add(name)
            self.reported.clear()

    def take_changes(self, extensions: tuple[str, ...]) -> list[str]:
        """Returns the names that have changed in any way since the last call, and at first all."""
        with self._lock:
            changes, self._changes[extensions] = self._changes.get(extensions), set()
            return self.names(extensions) if changes is None else sorted(changes)


class MemberListing(Listing):
    """Holds the names in one folder of an archive. Of several spellings, the first counts."""

    def __init__(self) -> None:
        self._spellings = {}
        self._lock = threading.RLock()
        self._memos = {}
        self._folders: list[str] = []

    def add(self, key: str, name: str, is_folder: bool) -> None:
        with self._lock:
            self._spellings.setdefault(key, name)
            self._folders += [name] if is_folder else ()
            self._memos.clear()

    def possible_folders(self) -> list[str]:
        with self._lock:
            return sorted(self._folders)

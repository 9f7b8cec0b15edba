"""Opens archives, and finds the member that a path leads to.

An index is read once, and again when its file changes. No file stays open between two reads, since
Windows could not replace it.
"""

import errno
import os
import stat
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeAlias

from . import _core, _members
from ._errors import (
    DamagedError,
    Error,
    LimitError,
    UnknownFormatError,
    about,
    file_error,
    printable,
)
from ._listing import Listing, MemberListing, folded
from ._members import Member

#: A new archive gets the format that goes with its extension.
NEW_FORMATS = {
    ".pak": "pak",
    ".pk3": "zip",
    ".pkz": "zip",
    ".zip": "zip",
    ".hak": "erf",
    ".erf": "erf",
}
EXTENSIONS = (*NEW_FORMATS, ".kpf", ".mod", ".nwm", ".key", ".bif")
#: These are Neverwinter Nights' archives that can be written. They have no folders.
NWN_EXTENSIONS = (".hak", ".erf", ".mod")
_ZIP_STARTS = (b"PK\3\4", b"PK\5\6")
# A file's dates move in steps, so one that is younger than this may change again unnoticed.
_SETTLING_NANOSECONDS = 30_000_000
_MOST_KEPT = 1024
_MOST_MEMBERS_KEPT = 2 * _core.MAX_MEMBERS

_Stamp: TypeAlias = tuple[int, ...]


def _stamp(status: os.stat_result) -> _Stamp:
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def steps_of(name: str) -> list[str]:
    return [step for step in name.replace("\\", "/").split("/") if step not in ("", ".")]


def leads_outside(name: str) -> bool:
    """Tells whether a member's name, taken for a path, could leave a folder on any system."""
    # Windows drops the spaces and dots at the end of a name.
    climbs = ".." in name and any(not step.strip(". ") for step in steps_of(name))
    return climbs or ":" in name or name.startswith(("/", "\\"))


def key_of(name: str) -> str:
    """Returns the form by which a member is found. No path leads to one that `leads_outside`."""
    return ("/" if leads_outside(name) else "") + folded("/".join(steps_of(name)))


def _split(names: bytes) -> list[str]:
    return names.decode("utf-8", "surrogateescape").split("\0")[:-1]


def _keys_of(names: bytes) -> list[str]:
    """Returns the `key_of` each name, without a call for each where all are plain."""
    marks = (b"\\", b":", b"..", b"./", b"//", b"\0/", b"/\0", b".\0")
    if names.isascii() and not names.startswith(b"/") and not any(each in names for each in marks):
        return _split(names.lower())
    return list(map(key_of, _split(names)))


def add_to_folders(folders: dict[str, MemberListing], key: str, name: str) -> None:
    """Lists a member in its folder, and each folder that is new in the one above."""
    is_folder = False
    while key and not key.startswith("/"):
        key, _, last = key.rpartition("/")
        name, _, spelt = name.rpartition("/")
        if key in folders:
            folders[key].add(last, spelt, is_folder)
            return
        folders[key] = MemberListing()
        folders[key].add(last, spelt, is_folder)
        is_folder = True


class Archive:
    """Holds an archive's index. A member goes by its place in that."""

    def __init__(
        self, path: Path, stamp: _Stamp, format: str, table: bytes, names: bytes, bifs: bytes
    ) -> None:
        self.path, self.stamp, self.format, self._table = path, stamp, format, table
        #: These are spelt as they are stored.
        self.names = _split(names)
        self.keys = _keys_of(names)
        #: This has each member's place by its key. Of two with one name the first counts.
        self.places = dict(zip(self.keys[::-1], range(len(self.keys))[::-1], strict=True))
        self.places.pop("", None)
        self._bif_names = _split(bifs)
        self._bifs: dict[int, Path] = {}

    def __len__(self) -> int:
        return len(self._table) // _members.LAYOUT.size

    def member(self, place: int) -> Member:
        return Member(*_members.LAYOUT.unpack_from(self._table, place * _members.LAYOUT.size))

    @cached_property
    def folders(self) -> dict[str, MemberListing]:
        """Gives the names in each of its folders, by the folder's key. The top one's is empty."""
        folders = {"": MemberListing()}
        for key, name in zip(self.keys, self.names, strict=True):
            add_to_folders(folders, key, name if name == key else "/".join(steps_of(name)))
            if len(folders) > _core.MAX_MEMBERS:
                reason = "it passes the limit of 1,048,576 folders an archive"
                raise LimitError(reason, subject=self.path)
        return folders

    @contextmanager
    def file(self) -> Iterator[BinaryIO]:
        with self.path.open("rb") as file:
            if _stamp(os.fstat(file.fileno()))[2:4] != self.stamp[2:4]:
                reason = "another program changed it while it was in use; try again"
                raise file_error(errno.EAGAIN, reason, self.path)
            yield file

    def _find_bif(self, name: str) -> Path:
        """A KEY names its BIFs from the game's folder, and a translated BIF comes first."""
        steps = [step for step in steps_of(name) if step != ".."]
        home = self.path.parent
        root = home.parent if folded(home.name) == "data" else home
        for start, further in ((root, ["lang", "en", *steps]), (root, steps), (home, steps[-1:])):
            path: Path | None = start
            for step in further:
                spelt = path and Listing(path).spelling(step)
                path = path / spelt if path and spelt else None
            if path and os.path.isfile(path):
                return path
        reason = f"its data is in {printable('/'.join(steps))}, which is not in {root}"
        raise file_error(errno.ENOENT, reason)

    def _resolved(self, place: int) -> tuple["Archive", Member]:
        """Returns the file that holds a member's bytes, and where."""
        member = self.member(place)
        if member.packing != _members.IN_BIF:
            return self, member
        if member.extra not in self._bifs:
            self._bifs[member.extra] = self._find_bif(self._bif_names[member.extra])
        bif = _indexed(self._bifs[member.extra])
        if bif.format != "bif" or member.offset >= len(bif):
            reason = f"it has no entry {member.offset}, so it does not go with {self.path.name}"
            raise DamagedError(reason, subject=bif.path)
        return bif, bif.member(member.offset)

    def size(self, place: int) -> int:
        return self._resolved(place)[1].size

    def _subject(self, place: int) -> Path:
        return Path(f"{self.path}{os.sep}{printable(self.names[place])}")

    def _read(self, place: int) -> bytes:
        try:
            holder, member = self._resolved(place)
        except FileNotFoundError as error:
            raise file_error(errno.ENOENT, str(error), self._subject(place)) from None
        with holder.file() as file:
            return _members.read(file, member)

    def read(self, place: int) -> bytes:
        with about(self._subject(place)):
            return self._read(place)


class _ZipArchive(Archive):
    def __init__(self, path: Path, stamp: _Stamp) -> None:
        from ._zips import Zip  # It is slow to import.

        self.path, self.stamp = path, stamp
        self._zip = Zip(self.file, stamp[2])
        super().__init__(path, stamp, "zip", b"", self._zip.names, b"")

    def __len__(self) -> int:
        return len(self._zip.infos)

    def member(self, place: int) -> Member:
        info = self._zip.infos[place]
        return Member(info.header_offset, info.compress_size, info.file_size, _members.STORED, 0)

    def _read(self, place: int) -> bytes:
        return self._zip.read(place)


_lock = threading.Lock()
# The one that was asked for last comes last.
_kept: dict[Path, Archive] = {}
#: A batch has changed these and not yet written them. They go by their real paths.
drafts: dict[str, Archive] = {}


def _keep(archive: Archive) -> None:
    with _lock:
        _kept[archive.path] = archive
        while len(_kept) > _MOST_KEPT or sum(map(len, _kept.values())) > _MOST_MEMBERS_KEPT:
            del _kept[next(iter(_kept))]


def _indexed(path: Path) -> Archive:
    def read(offset: int, count: int) -> bytes:
        file.seek(offset)
        return file.read(count)

    with about(path):
        now, status, whole = time.time_ns(), path.stat(), Path(path).absolute()
        with _lock:
            if (known := _kept.pop(whole, None)) is not None and known.stamp == _stamp(status):
                _kept[whole] = known
                return known
        if not stat.S_ISREG(status.st_mode):
            raise UnknownFormatError("it is no plain file, so it can't be opened as an archive")
        with path.open("rb") as file:
            if file.read(4) in _ZIP_STARTS:
                archive: Archive = _ZipArchive(whole, _stamp(status))
            else:
                archive = Archive(whole, _stamp(status), *_core.read_index(read, status.st_size))
    if min(abs(now - date) for date in archive.stamp[3:]) > _SETTLING_NANOSECONDS:
        _keep(archive)
    return archive


def opened(path: Path) -> Archive:
    """Returns the archive as it is now, with all that a running batch has put into it."""
    if drafts and (draft := drafts.get(os.path.realpath(path))) is not None:
        return draft
    archive = _indexed(path)
    if archive.format == "bif":
        reason = (
            "this is a BioWare BIF archive, which holds no names; open the KEY file that lists it"
        )
        raise UnknownFormatError(reason, subject=path)
    return archive


def is_archive(path: Path) -> bool:
    """Tells whether a file is an archive, or has the extension of one."""
    if not os.path.isfile(path):
        return False
    if path.suffix.lower() in EXTENSIONS:
        return True
    with suppress(OSError), path.open("rb") as file:
        head = file.read(64)
        # A text may start with the same letters.
        return (head.startswith(_ZIP_STARTS) or _core.has_index(head)) and b"\0" in head
    return False


class Inside(NamedTuple):
    """Holds the two halves of a path that leads through an archive."""

    archive: Path
    #: This is empty for the archive itself.
    name: str

    @property
    def key(self) -> str:
        return key_of(self.name)

    def opened(self) -> Archive | None:
        """Returns the archive. For all but a read, one that can't be opened holds nothing."""
        try:
            return opened(self.archive)
        except Error:
            return None


def split(path: Path, as_folder: bool = False) -> Inside | None:
    """Returns the archive that a path leads through, which may be one that is yet to be made.

    With `as_folder` the path may also end at the archive.
    """
    found, place = None, os.fspath(path) if as_folder else os.path.dirname(path)  # noqa: PTH120
    while place and not os.path.isdir(place):
        if os.path.exists(place):
            found = place if is_archive(Path(place)) else None
            break
        found = place if os.path.splitext(place)[1].lower() in NEW_FORMATS else found  # noqa: PTH122
        above = os.path.dirname(place)  # noqa: PTH120
        place = "" if above == place else above
    if not found:
        return None
    name = os.path.normpath(path.relative_to(found)).replace(os.sep, "/")
    return Inside(Path(found), "" if name == "." else name)


def member_at(path: Path) -> tuple[Archive, int] | None:
    inside = split(path)
    archive = inside.opened() if inside else None
    place = archive.places.get(inside.key) if inside and archive is not None else None
    return None if archive is None or place is None else (archive, place)


def listing_at(folder: Path) -> Listing | None:
    """Returns the names in an archive, or in a folder of one."""
    inside = split(folder, as_folder=True)
    archive = inside.opened() if inside else None
    return archive.folders.get(inside.key) if inside and archive is not None else None

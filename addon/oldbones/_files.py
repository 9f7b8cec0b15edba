"""Reads files, and writes them so that a failure leaves the old ones whole.

Every path here may lead through an archive, as in id1/pak0.pak/progs/ogre.mdl.
"""

import errno
import os
import shutil
import stat
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias

from . import _archives, _observing
from ._errors import Error, about, file_error
from ._members import require_within_limit

if TYPE_CHECKING:
    from ._packing import Draft

#: It is a device and a file's number on that, or an archive's real path and a key in that.
Identity: TypeAlias = tuple[int, int] | tuple[str, str]
#: This stands for a file's bytes, which it writes into an open file.
_Content: TypeAlias = bytes | Callable[[BinaryIO], None]

_CHUNK_BYTES = 1 << 20
# Windows' "access denied" and "sharing violation".
_IN_USE = (5, 32)


def _read(path: Path) -> bytes:
    if inside := _archives.split(path):
        archive = _archives.opened(inside.archive)
        if (place := archive.places.get(inside.key)) is None:
            raise file_error(errno.ENOENT, "its archive has no such file", path)
        return archive.read(place)
    with about(path), path.open("rb") as file:
        status = os.fstat(file.fileno())
        require_within_limit(status.st_size)
        if stat.S_ISREG(status.st_mode):
            return file.read()
        data = bytearray()  # a pipe tells no size
        while chunk := file.read(_CHUNK_BYTES):
            data += chunk
            require_within_limit(len(data))
        return bytes(data)


def read(path: Path) -> bytes:
    data = None
    try:
        return (data := _read(path))
    finally:
        _observing.note(lambda: (_observing.Question("bytes", str(path.absolute())), data))


def is_file(path: Path) -> bool:
    return os.path.isfile(path) or _archives.member_at(path) is not None


def is_member(path: Path) -> bool:
    """Tells whether a path leads into an archive, so that no other program can open it."""
    return _archives.split(path) is not None


def is_folder(path: Path) -> bool:
    """Tells whether it is a folder, on disk or in an archive. An archive itself is none."""
    return os.path.isdir(path) or (is_member(path) and _archives.listing_at(path) is not None)


def exists(path: Path) -> bool:
    return identity(path) is not None


def is_taken(path: Path) -> bool:
    """Tells whether anything has that name, even a link that leads nowhere."""
    return os.path.lexists(path) or _identity_in_archive(path) is not None


def size(path: Path) -> int:
    with about(path):
        member = _archives.member_at(path)
        return member[0].size(member[1]) if member else path.stat().st_size


def fingerprint(*buffers: Any) -> str:
    """Returns 64 bits of SHA-256. Blender files store these, so the recipe can't change."""
    import hashlib  # It is slow to import, and most commands don't need it.

    digest = hashlib.sha256()
    for buffer in buffers:
        digest.update(buffer)
    return digest.hexdigest()[:16]


def _identity_in_archive(path: Path) -> Identity | None:
    inside = _archives.split(path, as_folder=True)
    archive = inside.opened() if inside else None
    if (
        inside
        and archive is not None
        and (inside.key in archive.places or inside.key in archive.folders)
    ):
        return os.path.realpath(inside.archive), inside.key
    return None


def identity(path: Path) -> Identity | None:
    """Returns what tells a file from others however its path is spelt, or None if absent."""
    try:
        status = path.stat()
    except OSError:
        return _identity_in_archive(path)
    except ValueError:
        return None
    return status.st_dev, status.st_ino


def identities(paths: Iterable[Path]) -> set[Identity]:
    return set(filter(None, map(identity, paths)))


def is_same(first: Path, second: Path) -> bool:
    """Returns whether two paths lead to one file.

    Two hard links are not the same, since replacing one leaves the other.
    """
    real = {os.path.realpath(path).lower() for path in (first, second)}
    return len(real) == 1 and identity(first) == identity(second)


def holds(path: Path, data: bytes) -> bool:
    try:
        return is_file(path) and size(path) == len(data) and read(path) == data
    except Error:
        return False


def _temporary_name() -> str:
    return f".oldbones-{os.urandom(8).hex()}.tmp"


def _rename(path: Path, target: Path) -> None:
    """Moves a file over another, and tries again for a second if either is in use.

    Windows can't rename an open file, and its virus scanners open new files for a moment.
    """
    for pause in (0.02, 0.05, 0.1, 0.3, 0.5, 0):
        try:
            path.replace(target)
            return
        except OSError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        time.sleep(pause)
    raise file_error(errno.EACCES, "access is denied; another program may have it open", target)


class _Replacement:
    """Holds a file's new bytes beside it, and a way back to its old ones."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.target = Path(os.path.realpath(path))
        self.draft, self.backup = (self.target.parent / _temporary_name() for _ in range(2))
        self.existed = False

    def check(self) -> None:
        with suppress(FileNotFoundError):
            mode = self.target.stat().st_mode
            self.existed = True
            # A rename would replace any of these without a word.
            if stat.S_ISDIR(mode):
                raise file_error(errno.EISDIR, "it is a folder", self.path)
            if not stat.S_ISREG(mode):
                raise file_error(errno.EINVAL, "it is a device or pipe", self.path)
            if not os.access(self.target, os.W_OK):
                raise file_error(errno.EACCES, "it is read-only", self.path)

    def prepare(self, content: _Content) -> None:
        self.check()
        with self.draft.open("xb") as file:
            with suppress(OSError):  # the target may be new, or its disk may know no permissions
                shutil.copymode(self.target, self.draft)
            if callable(content):
                content(file)
            else:
                file.write(content)
            file.flush()
            os.fsync(file.fileno())

    def back_up(self) -> None:
        if self.existed:
            shutil.copy2(self.target, self.backup)

    def undo(self) -> None:
        if self.draft.exists():
            return
        if self.existed:
            _rename(self.backup, self.target)
        else:
            self.target.unlink()


def _undo_all(replacements: list[_Replacement], cause: BaseException) -> None:
    """Puts the old files back. Any that can't be leave the list, so that their backups stay."""
    stuck = []
    for each in list(replacements):
        try:
            each.undo()
        except OSError:
            replacements.remove(each)
            old = f", and the old one is {each.backup}" if each.existed else ""
            stuck.append(f"{each.path} is already the new file{old}")
    if stuck:
        reason = "; ".join([str(cause) or "it was interrupted", *stuck])
        raise file_error(getattr(cause, "errno", errno.EINTR), reason) from cause


@contextmanager
def making_folders(folders: Iterable[Path]) -> Iterator[None]:
    """Makes those that are missing, and removes them again if the work fails."""
    made = []
    try:
        for folder in folders:
            if not (folder.is_dir() or _archives.split(folder, as_folder=True)):
                with about(folder):
                    folder.mkdir()
                made.append(folder)
        yield
    except BaseException:
        for folder in made:
            with suppress(OSError):
                folder.rmdir()
        raise


def replace_all(files: Mapping[Path, _Content]) -> None:
    """Writes all of these files of the disk, or none.

    Each is written out beside its target, and then they are renamed in order.
    """
    replacements = [_Replacement(path) for path in files]
    try:
        for each in replacements:
            with about(each.path):
                each.prepare(files[each.path])
                if each is not replacements[-1]:
                    each.back_up()
        try:
            for each in replacements:
                with about(each.path):
                    _rename(each.draft, each.target)
        except BaseException as error:
            if replacements[-1].draft.exists():
                _undo_all(replacements, error)
            raise
    finally:
        for each in replacements:
            for path in (each.draft, each.backup):
                with suppress(OSError):
                    path.unlink()


# Two threads must not both start from the same old archive.
_changing_archives = threading.RLock()


def _checked_drafts(
    files: Mapping[Path, bytes],
) -> tuple[dict[Path, bytes], dict["Draft", dict[str, bytes]]]:
    """Divides files into those of the disk and the members of each archive."""
    loose, drafts, members = {}, dict[Path, "Draft"](), dict["Draft", dict[str, bytes]]()
    for path, data in files.items():
        if not (inside := _archives.split(path)):
            loose[path] = data
            continue
        if inside.archive not in drafts:
            drafts[inside.archive] = draft_of(inside.archive)
        drafts[inside.archive].check(inside.name, len(data))
        members.setdefault(drafts[inside.archive], {})[inside.name] = data
    return loose, members


def _require_free(path: Path) -> None:
    with about(path):
        _Replacement(path).check()


def draft_of(archive: Path, is_fresh: bool = False) -> "Draft":
    """Returns an archive's draft, or raises the error that says why it can't be changed."""
    from ._packing import Draft  # It needs zipfile, which is slow to import.

    if isinstance(draft := _archives.drafts.get(os.path.realpath(archive)), Draft):
        return draft
    draft = Draft(archive, is_fresh)
    _require_free(archive)
    return draft


def require_replaceable(files: Mapping[Path, bytes]) -> None:
    """Raises the error that `write_all` would for whatever is in a file's way."""
    for path in _checked_drafts(files)[0]:
        _require_free(path)


def write_all(files: Mapping[Path, bytes]) -> None:
    """Writes all of the files or none. An archive is written anew, with its other members."""
    if not any(map(is_member, files)):
        replace_all(files)
        return
    with _changing_archives:
        loose, members = _checked_drafts(files)
        gathered = [draft for draft in members if draft in _archives.drafts.values()]
        now = {draft.path: draft.write for draft in members if draft not in gathered}
        for draft in members:
            (draft.put_aside if draft in gathered else draft.put)(members[draft])
        replace_all({**loose, **now})


@contextmanager
def gathering(archive: Path) -> Iterator[None]:
    """Writes an archive once, at the end, however many saves go into it meanwhile.

    Until then this process reads it as it will be. After an error it stays as it was.
    """
    draft, real = draft_of(archive), os.path.realpath(archive)
    _archives.drafts[real] = draft
    try:
        yield
        if draft.added:
            replace_all({archive: draft.write})
    finally:
        del _archives.drafts[real]
        draft.close()

"""Reads files, and writes them so that a failure leaves the old ones whole."""

import errno
import os
import shutil
import stat
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

from . import _core, _observing
from ._errors import LimitError, about, file_error

Identity: TypeAlias = tuple[int, int]

_CHUNK_BYTES = 1 << 20
# Windows' "access denied" and "sharing violation".
_IN_USE = (5, 32)


def _require_within_limit(size: int) -> None:
    if size > _core.MAX_FILE_BYTES:
        raise LimitError("it passes the limit of 1 GiB a file")


def _read(path: Path) -> bytes:
    with about(path), path.open("rb") as file:
        status = os.fstat(file.fileno())
        _require_within_limit(status.st_size)
        if stat.S_ISREG(status.st_mode):
            return file.read()
        data = bytearray()  # a pipe tells no size
        while chunk := file.read(_CHUNK_BYTES):
            data += chunk
            _require_within_limit(len(data))
        return bytes(data)


def read(path: Path) -> bytes:
    data = None
    try:
        return (data := _read(path))
    finally:
        _observing.note(lambda: (_observing.Question("bytes", str(path.absolute())), data))


def fingerprint(*buffers: Any) -> str:
    """Returns 64 bits of SHA-256. Blender files store these, so the recipe can't change."""
    import hashlib  # It is slow to import, and most commands don't need it.

    digest = hashlib.sha256()
    for buffer in buffers:
        digest.update(buffer)
    return digest.hexdigest()[:16]


def identity(path: Path) -> Identity | None:
    """Returns what tells a file from others however its path is spelt, or None if absent."""
    try:
        status = path.stat()
    except (OSError, ValueError):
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
        return path.is_file() and path.stat().st_size == len(data) and read(path) == data
    except OSError:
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

    def prepare(self, data: bytes) -> None:
        self.check()
        with self.draft.open("xb") as file:
            with suppress(OSError):  # the target may be new, or its disk may know no permissions
                shutil.copymode(self.target, self.draft)
            file.write(data)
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
            if not folder.is_dir():
                with about(folder):
                    folder.mkdir()
                made.append(folder)
        yield
    except BaseException:
        for folder in made:
            with suppress(OSError):
                folder.rmdir()
        raise


def require_replaceable(paths: Iterable[Path]) -> None:
    """Raises the error that `write_all` would for whatever is in a file's way."""
    for path in paths:
        with about(path):
            _Replacement(path).check()


def write_all(files: Mapping[Path, bytes]) -> None:
    """Writes all of the files or none.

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

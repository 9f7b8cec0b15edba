"""Reading files, and writing them so that a failure leaves the old ones whole."""

import os
import shutil
import stat
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from . import _core
from ._errors import FileError, about

_TEMPORARY = ".oldbones-{}.tmp"
_NAME_BYTES = 6
# No save takes so long, so such a file was left by one that was killed.
_STALE_SECONDS = 24 * 60 * 60
_CHUNK_BYTES = 1 << 20


def _require_within_limit(size: int) -> None:
    if size > _core.MAX_FILE_BYTES:
        raise _core.Error("it passes the limit of 1 GiB a file")


def read(path: Path) -> bytes:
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


def holds(path: Path, data: bytes) -> bool:
    try:
        return path.is_file() and path.stat().st_size == len(data) and read(path) == data
    except OSError:
        return False


@cache
def _clear_stale(folder: Path) -> None:
    """Once for each folder, so that a batch does not list it for every file."""
    with suppress(OSError):
        for path in folder.glob(_TEMPORARY.format("[0-9a-f]" * 2 * _NAME_BYTES)):
            status = path.lstat()
            # A second name for an old file is as old as that, but linking it counts as a change.
            if time.time() - max(status.st_mtime, status.st_ctime) > _STALE_SECONDS:
                path.unlink()


class _Replacement:
    """A file's new bytes beside it, and a way back to its old ones."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.target = Path(os.path.realpath(path))
        self.draft, self.backup = (
            self.target.parent / _TEMPORARY.format(os.urandom(_NAME_BYTES).hex()) for _ in range(2)
        )
        self.existed = False

    def prepare(self, data: bytes) -> None:
        with suppress(FileNotFoundError):
            mode = self.target.stat().st_mode
            self.existed = True
            # A rename would replace any of these without a word.
            if not stat.S_ISREG(mode):
                raise _core.Error(f"it is a {'folder' if stat.S_ISDIR(mode) else 'device or pipe'}")
            if not os.access(self.target, os.W_OK):
                raise FileError(f"{self.path}: it is read-only")
        _clear_stale(self.target.parent)
        with self.draft.open("xb") as file:
            with suppress(OSError):  # the target may be new, or its disk may know no permissions
                shutil.copymode(self.target, self.draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())

    def back_up(self) -> None:
        if self.existed:
            try:
                os.link(self.target, self.backup)
            except OSError:  # as on FAT
                shutil.copy2(self.target, self.backup)

    def undo(self) -> None:
        if self.draft.exists():
            return
        if self.existed:
            self.backup.replace(self.target)
        else:
            self.target.unlink()


def _undo_all(replacements: list[_Replacement], cause: BaseException) -> None:
    """Any that can't be undone leave the list, so that their backups stay."""
    stuck = []
    for each in list(replacements):
        try:
            each.undo()
        except OSError:
            replacements.remove(each)
            old = f", and the old one is {each.backup}" if each.existed else ""
            stuck.append(f"{each.path} is already the new file{old}")
    if stuck:
        raise FileError("; ".join([str(cause) or "it was interrupted", *stuck])) from cause


def write_all(files: Mapping[Path, bytes]) -> None:
    """All or none: each is written out beside its target, and then they are renamed in order."""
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
                    each.draft.replace(each.target)
        except BaseException as error:
            if replacements[-1].draft.exists():
                _undo_all(replacements, error)
            raise
    finally:
        for each in replacements:
            for path in (each.draft, each.backup):
                with suppress(OSError):
                    path.unlink()

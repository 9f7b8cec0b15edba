"""Asks Linux which entries of some folders have changed.

The kernel queues an event before the call that caused it returns, so no answer is ever behind.
"""

import ctypes
import os
import struct
from collections.abc import Iterator
from pathlib import Path

# These are inotify's bits. A file is written, its status is set, it is closed after writing, moved
# out, moved in, created or deleted; or the folder itself is deleted.
_EVENTS = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400
_ONLY_FOLDER = 0x1000000
_EVENT = struct.Struct("iIII")
#: This stands for all watches, when more has happened than the kernel's queue can hold.
ALL = -1

# Only this kernel changes these file systems. It hears nothing of what others do to a shared one.
_LOCAL = {
    0xEF53: "ext4",
    0x58465342: "xfs",
    0x9123683E: "btrfs",
    0x2FC12FC1: "zfs",
    0xF2F52010: "f2fs",
    0xCA451A4E: "bcachefs",
    0x01021994: "tmpfs",
    0x794C7630: "overlay",
}


class Watcher:
    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None)
        self._queue: int = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)

    def add(self, folder: Path) -> int | None:
        """Returns the number of a new watch, or None if the folder can't be watched."""
        path, status = os.fsencode(folder), (ctypes.c_ulong * 64)()
        if self._queue < 0 or self._libc.statfs(path, status) or status[0] not in _LOCAL:
            return None
        watch: int = self._libc.inotify_add_watch(self._queue, path, _EVENTS | _ONLY_FOLDER)
        return watch if watch >= 0 else None

    def remove(self, watch: int) -> None:
        self._libc.inotify_rm_watch(self._queue, watch)

    def changes(self) -> Iterator[tuple[int, str]]:
        """Yields the watch and the entry's name of each. The folder's own have an empty name."""
        while self._queue >= 0:
            try:
                events = os.read(self._queue, 1 << 16)
            except BlockingIOError:
                return
            end = 0
            while end < len(events):
                watch, _, _, size = _EVENT.unpack_from(events, end)
                end += _EVENT.size + size
                yield watch, os.fsdecode(events[end - size : end].rstrip(b"\0"))

    def close(self) -> None:
        if self._queue >= 0:
            os.close(self._queue)

"""Reads a PK3 or another zip through zipfile, and turns its errors into ours."""

import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import BinaryIO

from . import _core, _members
from ._errors import DamagedError, Error, LimitError, UnknownFormatError, printable

_LONGEST_NAME = 1024
_LARGEST_DIRECTORY = 256 << 20
# These are bits of a member's flags.
_ENCRYPTED, _UTF8 = 1, 0x800


def encoding_of(info: zipfile.ZipInfo) -> str:
    return "utf-8" if info.flag_bits & _UTF8 else "cp437"


def stored_name(info: zipfile.ZipInfo) -> bytes:
    """Returns the bytes of a member's name, which are what the games go by."""
    name = info.orig_filename
    return name.encode("ascii" if name.isascii() else encoding_of(info)).partition(b"\0")[0]


@contextmanager
def own_errors(what: str) -> Iterator[None]:
    try:
        yield
    except Error:
        raise
    except (zipfile.BadZipFile, ValueError, NotImplementedError, EOFError, zlib.error) as error:
        cause = printable(str(error)) or "it is cut short"
        raise DamagedError(f"{what} can't be read ({cause}); the archive is damaged") from None


class _Reopening:
    """Stands for a file that is opened for each read, since Windows can't replace an open one."""

    def __init__(self, opening: Callable[[], AbstractContextManager[BinaryIO]], size: int) -> None:
        self._opening, self._size, self._place = opening, size, 0
        #: While this is set, what is read is the directory, and is held to the limits.
        self.lists_members = True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._place

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._place = min(max(offset + (0, self._place, self._size)[whence], 0), self._size)
        return self._place

    def read(self, count: int = -1) -> bytes:
        count = self._size - self._place if count < 0 else min(count, self._size - self._place)
        if self.lists_members and count > _LARGEST_DIRECTORY:
            raise LimitError(f"byte {self._place}: its directory passes the limit of 256 MiB")
        with self._opening() as file:
            file.seek(self._place)
            data = file.read(count)
        if self.lists_members and data.count(b"PK\1\2") > _core.MAX_MEMBERS:
            raise LimitError(f"byte {self._place}: it passes the limit of 1,048,576 members")
        self._place += len(data)
        return data


class Zip:
    """Holds a zip's directory, without the entries of its folders."""

    def __init__(self, opening: Callable[[], AbstractContextManager[BinaryIO]], size: int) -> None:
        file = _Reopening(opening, size)
        with own_errors("its directory"):
            self._zip = zipfile.ZipFile(file)
        file.lists_members = False
        infos = self._zip.infolist()
        self.infos = [each for each in infos if each.filename[-1:] not in ("", "/", "\\")]
        names = list(map(stored_name, self.infos))
        if max(map(len, names), default=0) > _LONGEST_NAME:
            raise LimitError("a name in its directory passes the limit of 1,024 bytes")
        #: Each name ends in a NUL.
        self.names = b"\0".join([*names, b""])

    def read(self, place: int) -> bytes:
        info = self.infos[place]
        if info.flag_bits & _ENCRYPTED:
            raise UnknownFormatError("it is encrypted; unpack it with its password")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnknownFormatError(
                "it is compressed in a way that the games don't read; unpack it"
            )
        _members.require_within_limit(max(info.file_size, info.compress_size))
        with own_errors(f"byte {info.header_offset} of its archive: it"):
            # One byte more than was promised has it compare the checksum, and unpack no further.
            data = self._zip.open(info).read(info.file_size + 1)
            if len(data) != info.file_size:
                raise EOFError
        return data

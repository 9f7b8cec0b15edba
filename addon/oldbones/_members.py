"""Reads the bytes of one member of a PAK or of BioWare's archives, and unpacks them."""

import struct
import zlib
from typing import BinaryIO, NamedTuple

from . import _core
from ._errors import DamagedError, LimitError, UnknownFormatError

# csrc/archives/index.h explains these ways of packing, and the fields of a member.
STORED, XRES, IN_BIF, UNKNOWN = range(4)
LAYOUT = struct.Struct("<3Q2I")
_XRES_HEADER = struct.Struct("<4s3I")


class Member(NamedTuple):
    offset: int
    stored_size: int
    size: int
    packing: int
    extra: int


def require_within_limit(size: int) -> None:
    if size > _core.MAX_FILE_BYTES:
        raise LimitError("it passes the limit of 1 GiB a file")


def _damaged(member: Member, cause: str) -> DamagedError:
    return DamagedError(f"byte {member.offset} of its archive: {cause}; the archive is damaged")


def _inflated(member: Member, data: bytes) -> bytes:
    try:
        # One byte more than was promised is enough to tell a lie, however large.
        return zlib.decompressobj().decompress(data, member.size + 1)
    except zlib.error as error:
        raise _damaged(member, f"it can't be unpacked ({error})") from None


def _from_zstd(member: Member, data: bytes) -> bytes:
    try:
        import zstandard
    except ImportError:  # A Linux distribution's Blender may come without it.
        raise UnknownFormatError(
            "it is compressed with zstd, which needs the Python package zstandard; install that"
        ) from None
    try:
        with zstandard.ZstdDecompressor().stream_reader(data) as stream:
            return stream.read(member.size + 1)
    except zstandard.ZstdError as error:
        raise _damaged(member, f"it can't be unpacked ({error})") from None


def _from_xres(member: Member, data: bytes) -> bytes:
    if len(data) < _XRES_HEADER.size or not data.startswith(b"XRES"):
        raise _damaged(member, 'expected "XRES"')
    _, version, algorithm, size = _XRES_HEADER.unpack_from(data)
    if version != 3 or algorithm > 2:
        raise UnknownFormatError(
            f"it is compressed with algorithm {algorithm} of version {version}; "
            "expected zlib or zstd, of version 3"
        )
    rest = data[_XRES_HEADER.size :]
    if size == 0 or algorithm == 0:
        return rest[:size]
    # The algorithm's own version comes first, and for zstd the number of a dictionary.
    if algorithm == 1:
        return _inflated(member, rest[4:])
    return _from_zstd(member, rest[8:])


def read(file: BinaryIO, member: Member) -> bytes:
    if member.packing == UNKNOWN:
        raise UnknownFormatError("it is compressed in a way that the games don't read; unpack it")
    require_within_limit(max(member.size, member.stored_size))
    file.seek(member.offset)
    data = file.read(member.stored_size)
    if member.packing == XRES:
        data = _from_xres(member, data)
    if len(data) != member.size:
        raise _damaged(member, f"it does not unpack to the {member.size} bytes that it claims")
    return data

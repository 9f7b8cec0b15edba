"""Lays out a PAK, a zip or an ERF. Old members are copied as they are stored, piece by piece."""

import hashlib
import os
import struct
import zipfile
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import BinaryIO, NamedTuple

from . import _core, _zips
from ._archives import Archive, key_of
from ._errors import CantHoldError, DamagedError, LimitError
from ._members import Member

_CHUNK_BYTES = 1 << 20
# The games keep an offset in a signed number of 32 bits.
_LARGEST = (1 << 31) - 1
_PAK_ENTRY = struct.Struct("<56s2I")
_PAK_NAME_BYTES = 55
_ZIP_NAME_BYTES = 1024
_ZIP_HEADER = struct.Struct("<4s22x2H")
_ERF_HEADER = struct.Struct("<8s6I128s")
_ERF_NAME_BYTES = 16
_NO_DESCRIPTION = 0xFFFFFFFF
_TYPES = _core.resource_types()


class New(NamedTuple):
    """Stands for a member that is yet to be written."""

    name: str
    size: int
    read: Callable[[], bytes]


#: These are the new members, by their keys.
_Added = dict[str, New]


def _stored(name: str) -> bytes:
    return name.encode("utf-8", "surrogateescape")


def _resource(name: str) -> tuple[bytes, int]:
    """Returns the name and the type that an ERF stores."""
    stem, _, extension = name.lower().rpartition(".")
    if "/" in name:
        raise CantHoldError("a HAK has no folders; put the file at its top")
    is_number = extension.isascii() and extension.isdigit() and int(extension) < 0xFFFF
    if not stem or not (extension in _TYPES or is_number):
        raise CantHoldError("a HAK holds only the game's kinds of file, and this is none of them")
    if len(_stored(stem)) > _ERF_NAME_BYTES or not stem.isascii():
        raise CantHoldError("a HAK holds names of up to 16 ASCII characters; rename it")
    return _stored(stem), _TYPES.get(extension) or int(extension if is_number else 0)


def require_name(format: str, name: str) -> None:
    if format == "erf":
        _resource(name)
    elif len(_stored(name)) > _ZIP_NAME_BYTES:
        raise LimitError("its name passes the limit of 1,024 bytes")
    elif format == "pak" and len(_stored(name)) > _PAK_NAME_BYTES:
        raise CantHoldError(
            f"a PAK holds paths of up to 55 characters, and this has {len(_stored(name))}; "
            "shorten it, or use a .pk3"
        )


def _copy(source: BinaryIO | None, start: int, size: int, out: BinaryIO) -> None:
    assert source
    source.seek(start)
    while size:
        if not (chunk := source.read(min(size, _CHUNK_BYTES))):
            raise DamagedError(f"byte {start}: a member is cut short; the archive is damaged")
        out.write(chunk)
        size -= len(chunk)


def _in_order(old: Archive, added: _Added) -> Iterator[tuple[int | None, New | None]]:
    """Yields each member's old place, and its new content. One that is replaced keeps its place."""
    for place, key in enumerate(old.keys):
        if key not in added or old.places[key] == place:
            yield place, added.get(key)
    yield from ((None, new) for key, new in added.items() if key not in old.places)


class _Data:
    """Writes the members' bytes of a PAK or an ERF. Those that shared their bytes still do."""

    def __init__(self, source: BinaryIO | None, out: BinaryIO) -> None:
        self._source, self._out = source, out
        self._copied: dict[tuple[int, int], int] = {}

    def _make_room(self, size: int) -> int:
        if self._out.tell() + size > _LARGEST:
            raise CantHoldError("it would pass the 2 GiB that the game can read; use two archives")
        return self._out.tell()

    def put(self, data: bytes) -> int:
        start = self._make_room(len(data))
        self._out.write(data)
        return start

    def keep(self, member: Member) -> int:
        if (span := (member.offset, member.stored_size)) not in self._copied:
            self._copied[span] = self._make_room(member.stored_size)
            _copy(self._source, *span, self._out)
        return self._copied[span]


def _write_pak(old: Archive, source: BinaryIO | None, added: _Added, out: BinaryIO) -> None:
    out.write(bytes(12))
    data, directory = _Data(source, out), bytearray()
    for place, new in _in_order(old, added):
        if new:
            content = new.read()
            directory += _PAK_ENTRY.pack(_stored(new.name), data.put(content), len(content))
        elif place is not None:
            member = old.member(place)
            directory += _PAK_ENTRY.pack(_stored(old.names[place]), data.keep(member), member.size)
    start = data.put(bytes(directory))
    out.seek(0)
    out.write(struct.pack("<4s2I", b"PACK", start, len(directory)))


def _read_at(source: BinaryIO | None, start: int, size: int) -> bytes:
    if not source or not 0 <= start < source.seek(0, os.SEEK_END):
        return b""
    source.seek(start)
    return source.read(min(size, _core.MAX_FILE_BYTES))


def _write_erf(old: Archive, source: BinaryIO | None, added: _Added, out: BinaryIO) -> None:
    """An old one keeps its kind, version, date and description. A new one has no date."""
    kind = b"HAK V1.0" if old.path.suffix.lower() == ".hak" else b"ERF V1.0"
    blank = _ERF_HEADER.pack(kind, *[0] * 6, struct.pack("<3I", 0, 0, _NO_DESCRIPTION))
    header = _ERF_HEADER.unpack(_read_at(source, 0, _ERF_HEADER.size) or blank)
    kind, texts, text_size, count, text_start, key_start, place_start, rest = header
    key_size, place_size = (44, 16) if kind.endswith(b"E1.0") else (24, 8)
    # Some of BioWare's own files give too large a size for the description.
    text_size = min(text_size, key_start - text_start) if text_start <= key_start else text_size
    description = _read_at(source, text_start, text_size) if texts else b""
    old_keys = _read_at(source, key_start, count * key_size)
    old_places = _read_at(source, place_start, count * place_size)

    members = list(_in_order(old, added))
    text_start, key_start = _ERF_HEADER.size, _ERF_HEADER.size + len(description)
    place_start = key_start + len(members) * key_size
    out.seek(place_start + len(members) * place_size)
    data, keys, places = _Data(source, out), bytearray(), bytearray()
    for number, (place, new) in enumerate(members):
        if new:
            (name, type), content = _resource(new.name), new.read()
            digest = hashlib.sha1(content, usedforsecurity=False).digest() if key_size > 24 else b""
            keys += struct.pack("<16s2I", name, number, type) + digest
            size = len(content)
            places += struct.pack("<4I", data.put(content), size, 0, size)[:place_size]
        elif place is not None:
            member = old.member(place)
            key = old_keys[member.extra * key_size : (member.extra + 1) * key_size]
            keys += key[:16] + struct.pack("<I", number) + key[20:]
            places += struct.pack("<I", data.keep(member))
            places += old_places[member.extra * place_size + 4 : (member.extra + 1) * place_size]
    out.seek(0)
    numbers = (texts, len(description), len(members), text_start, key_start, place_start)
    out.write(_ERF_HEADER.pack(kind, *numbers, rest) + description + keys + places)


class _KeptInfo(zipfile.ZipInfo):
    """Keeps the bytes of a name that is not marked as UTF-8, which zipfile would encode anew."""

    __slots__ = ()

    def _encodeFilenameFlags(self) -> tuple[bytes, int]:
        return self.orig_filename.encode(_zips.encoding_of(self)), self.flag_bits


def _start_of_data(source: BinaryIO, start: int) -> int:
    """Returns where the bytes of a zip's member start, which is after a header of its own."""
    header = _read_at(source, start, _ZIP_HEADER.size)
    if len(header) < _ZIP_HEADER.size or not header.startswith(b"PK\3\4"):
        raise DamagedError(f"byte {start}: expected a member's header; the archive is damaged")
    return start + len(header) + int(sum(_ZIP_HEADER.unpack(header)[1:]))


def _keep_zipped(
    source: BinaryIO, added: _Added, out: BinaryIO
) -> tuple[list[zipfile.ZipInfo], bytes]:
    """Copies the entries that stay without unpacking them. Returns them, and the zip's comment."""
    with _zips.own_errors("its directory"), zipfile.ZipFile(source) as old:
        infos, comment = old.infolist(), old.comment
    kept, copied = [], dict[int, int]()
    for info in infos:
        name = _zips.stored_name(info).decode("utf-8", "surrogateescape")
        if not info.is_dir() and key_of(name) in added:
            continue
        if (start := info.header_offset) not in copied:
            end = _start_of_data(source, start) + info.compress_size
            if info.flag_bits & 8:  # The checksum and the sizes follow the data, perhaps marked.
                end += 4 * (_read_at(source, end, 4) == b"PK\7\10")
                end += 20 if _read_at(source, start + 4, 1) >= b"\x2d" else 12
            copied[start] = out.tell()
            _copy(source, start, end - start, out)
        info.header_offset, info.__class__ = copied[start], _KeptInfo
        kept.append(info)
    return kept, comment


def _write_zip(_old: Archive, source: BinaryIO | None, added: _Added, out: BinaryIO) -> None:
    kept, comment = _keep_zipped(source, added, out) if source else ([], b"")
    with zipfile.ZipFile(out, "w") as archive:
        archive.filelist, archive.comment = kept, comment
        for new in added.values():
            # Without a date or a system of its own, the same files always give the same archive.
            info = zipfile.ZipInfo(_stored(new.name).decode("utf-8", "replace"))
            info.create_system, info.external_attr = 3, 0o100644 << 16
            archive.writestr(info, new.read(), zipfile.ZIP_DEFLATED)


def write(old: Archive, added: _Added, out: BinaryIO) -> None:
    """Writes an archive with these members added or replaced. `old` may have no file yet."""
    writer = {"pak": _write_pak, "zip": _write_zip, "erf": _write_erf}[old.format]
    with old.file() if old.stamp else nullcontext() as source:
        writer(old, source, added, out)

"""Reads texts from a GFF file, in which a Neverwinter Nights module lists its HAKs."""

import struct

from ._errors import DamagedError

_TEXT = 10


def texts(data: bytes, label: str) -> list[str]:
    """Returns the values of all text fields with that label, in the order of the file."""
    found = []
    try:
        fields, count, labels, _, values = struct.unpack_from("<5I", data, 16)
        for kind, number, offset in struct.iter_unpack("<3I", data[fields : fields + 12 * count]):
            stored = data[labels + 16 * number : labels + 16 * (number + 1)]
            if kind == _TEXT and stored.partition(b"\0")[0] == label.encode():
                (size,), start = (
                    struct.unpack_from("<I", data, values + offset),
                    values + offset + 4,
                )
                found.append(data[start : start + min(size, 255)].decode("cp1252", "replace"))
    except struct.error:
        raise DamagedError("a table of this GFF file is cut short") from None
    return found

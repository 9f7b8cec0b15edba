"""A part's name in its file, and what Blender makes of that name."""

import re
from typing import Any

from oldbones._files import fingerprint as fingerprint

from .stored import Record

# The longest name of a data-block, before Blender 5.0 and since.
_NAME_BYTES = (63, 255)


def displayable(name: str) -> str:
    """A name from a file as Blender can hold it. Bytes that are not UTF-8 are taken as Latin-1."""
    if name.isprintable():
        return name
    letters = (
        chr(ord(letter) - 0xDC00) if "\udc80" <= letter <= "\udcff" else letter for letter in name
    )
    return "".join(letter if letter.isprintable() else "?" for letter in letters)


def without_number(name: str) -> str:
    """Without the .001 that Blender adds to a name that is taken."""
    return re.sub(r"\.\d{3,}$", "", name)


def _is_still(name: str, before: str) -> bool:
    """Blender numbers a copy, and cuts a long name until it is free."""
    stem = without_number(name)
    is_full = any(0 <= limit - len(name.encode()) < 12 for limit in _NAME_BYTES)
    return stem == without_number(before) or (is_full and before.startswith(stem))


def name_of(block: Any, record: Record) -> str:
    """The file's own name for a block, unless it was renamed."""
    unchanged = "shown" in record and _is_still(block.name, record["shown"])
    return str(record["name"] if unchanged else block.name)

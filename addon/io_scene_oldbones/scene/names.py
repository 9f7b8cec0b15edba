"""Maps a part's name in its file to the name that Blender can hold, and back."""

import re
from typing import Any

from .stored import PartRecord

# This is the longest name of a data-block, before Blender 5.0 and since.
_NAME_BYTES = (63, 255)


def displayable(name: str) -> str:
    """Returns a name from a file as Blender can hold it. Bytes that aren't UTF-8 are Latin-1."""
    if name.isprintable():
        return name
    letters = (
        chr(ord(letter) - 0xDC00) if "\udc80" <= letter <= "\udcff" else letter for letter in name
    )
    return "".join(letter if letter.isprintable() else "?" for letter in letters)


def without_number(name: str) -> str:
    """Returns the name without the .001 that Blender adds to one that is taken."""
    return re.sub(r"\.\d{3,}$", "", name)


def _is_still(name: str, before: str) -> bool:
    """Tells whether only Blender has changed the name: it numbers copies and cuts long names."""
    stem = without_number(name)
    is_full = any(0 <= limit - len(name.encode()) < 12 for limit in _NAME_BYTES)
    return stem == without_number(before) or (is_full and before.startswith(stem))


def name_of(block: Any, record: PartRecord) -> str:
    """Returns the file's own name for a block, unless it was renamed."""
    unchanged = "shown" in record and _is_still(block.name, record["shown"])
    return str(record["name"] if unchanged else block.name)

"""Names a clip's vertex frames after some were put in or taken out, so the others keep theirs.

Game code knows frames by their names, and a file's reader tells its clips by them.
"""

import re
import string
from collections.abc import Collection
from itertools import count, islice

from ..scene.names import without_number


def _may_start_clip(name: str) -> bool:
    """Tells whether its number may be all that parts it from the clip before, as in pain201."""
    return bool(re.search(r"\d0+[01]$", name))


def _fresh(names: list[str], clip: str, taken: Collection[str], wanted: int) -> list[str]:
    """Returns names that go on from the clip's highest number."""
    plain = list(map(without_number, names))
    stem = plain[0].rstrip(string.digits)
    digits = [name[len(name.rstrip(string.digits)) :] for name in plain]
    stem, first = stem if digits[0] else clip, max(int(each or 0) for each in digits) + 1
    candidates = (f"{stem}{number:0{len(digits[0])}}" for number in count(first))
    free = (name for name in candidates if name not in taken and not _may_start_clip(name))
    return list(islice(free, wanted))


def spliced(
    names: list[str], index: int, added: int, clip: str, taken: Collection[str]
) -> tuple[list[str], bool]:
    """Returns the names once frames are added at `index`, or taken away if `added` is negative.

    It also tells whether they stayed with their places, and not with their poses.
    """
    new = _fresh(names, clip, taken, max(added, 0))
    if index == 0 and _may_start_clip(without_number(names[0])):
        return [*names, *new][: len(names) + added], True
    return [*names[:index], *new, *names[index + max(-added, 0) :]], False

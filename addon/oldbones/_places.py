"""Tells whether a game would use a model in the place where it is saved."""

from pathlib import Path

from . import _archives, _files, _layers
from ._errors import CantHoldError, printable
from ._formats import Format
from ._messages import Message, coded
from ._resolver import Resolver


def require_own_game(path: Path, format: Format) -> None:
    """Refuses another game's model in a HAK, and one of Neverwinter Nights in a PAK."""
    inside = _archives.split(path)
    kind = inside and inside.archive.suffix.lower()
    is_nwn = format.game == "nwn"
    if (kind == ".pak" and is_nwn) or (kind in _archives.NWN_EXTENSIONS and not is_nwn):
        remedy = "quake-mdl or md2" if is_nwn else "nwn-binary or nwn-ascii"
        reason = f"the game of a {kind} file loads no {format.title}; choose the format {remedy}"
        raise CantHoldError(reason, subject=path)


def warnings_for(path: Path, format: Format) -> list[Message]:
    """Warns if a stronger archive of the same Quake folder has a file of that name."""
    if not format.base_folder:
        return []
    path = _layers.whole(path)
    inside = _archives.split(path)
    folder = inside.archive.parent if inside else next(_layers.above_models(path.parent), None)
    if not folder:
        return []
    own = inside.archive if inside else folder
    stronger = _layers.stronger_than(Resolver(folder), folder, own)
    members = (each / path.relative_to(own) for each in stronger)
    if not (member := next(filter(_files.is_file, members), None)):
        return []
    text = f"the game takes {member} instead; save it there, or into a mod's folder"
    return [coded("hidden-by-archive", printable(text))]

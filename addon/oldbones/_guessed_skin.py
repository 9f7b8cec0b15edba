"""Takes the skin of an MD2 that names none along into another folder.

The copy is named like the new file, since that name wins the guess whatever else is in the folder.
"""

from dataclasses import replace
from pathlib import Path

from . import _core, _files, _players, _textures, _usage
from ._errors import Error, printable
from ._loading import Source
from ._messages import Message, coded
from ._ownership import Claims, Folder
from ._parts import Companion
from ._resolver import Resolver, folded


def _as_shown(resolver: Resolver, skin: Path) -> list[Path]:
    """Returns the skin, and the twins that are shown in its place."""
    return [skin, *_textures.twins_of(resolver, skin)]


def copies(
    document: _core.Handle, as_read: _core.Handle | None, source: Source, target: Path
) -> tuple[list[Companion], list[Message]]:
    """Returns the copies of the skin and of its twins, and warnings. A player needs none."""
    if (
        _core.format_of(source.data) != "md2"
        or any(any(_core.texture_names(each, "md2")) for each in (document, as_read) if each)
        or _players.is_player(document, target.name)
        or _files.is_same(source.path.parent, target.parent)
    ):
        return [], []
    here = Resolver(source.path.parent)
    skin = _textures.likeliest_skin(here, source.path.stem)
    is_held = _players.is_held(source.path) and here.entry(here.folder, _players.PLAYER)
    # Any other image beside a player's weapon is a skin of the player.
    if not skin or (is_held and folded(skin.stem) != folded(source.path.stem)):
        return [], []
    try:
        files = {target.stem + each.suffix: _files.read(each) for each in _as_shown(here, skin)}
    except Error as error:
        return [], [coded("texture-not-copied", printable(f"a texture is not copied: {error}"))]
    return [Companion(wanted=name, name=name, bytes=data) for name, data in files.items()], []


def with_players_skins(
    claims: Claims, document: _core.Handle, companions: list[Companion], target: Path
) -> Claims:
    """Counts the earlier copies of a player's skins as his own, though he names none of them."""
    if not (folded(target.name) == _players.PLAYER and _files.is_file(target)):
        return claims
    resolver, names = Resolver(target.parent), {folded(c.name) for c in companions if c.is_copy}
    skins = _players.skins_in(resolver) if _players.is_player(document, target.name) else []
    files = (each for skin in skins for each in _as_shown(resolver, skin))
    own = _files.identities(each for each in files if folded(each.name) in names)
    return replace(claims, own=claims.own | own)


def _objection(files: list[Companion], folder: Folder) -> str:
    """Says why the model can't show these files in that folder, or returns nothing if it can."""
    target, resolver = folder.target, folder.resolver
    uses = _usage.files_of(target, resolver) if _files.is_file(target) else []
    own = folder.claims.own | _files.identities(use.path for use in uses)
    folder, ours = Folder(target, replace(folder.claims, own=own)), Path(files[0].name)
    ends = _textures.EXTENSIONS[: _textures.EXTENSIONS.index(ours.suffix.lower())]
    for end in _textures.TWINS if ours.suffix.lower() == ".pcx" else ends:
        other = resolver.entry(target.parent, ours.stem + end)
        if other and not any(folded(each.name) == folded(other.name) for each in files):
            return f"{ours} would be hidden by {other.name}"
    said = ((each.name, folder.objection(each, each.name)) for each in files)
    return next((f"{name} {objection}" for name, objection in said if objection), "")


def settled(files: list[Companion], folder: Folder) -> tuple[list[Companion], list[Message]]:
    """Returns the copies if they may be written, or else a warning. No other name would serve."""
    if files and (objection := _objection(files, folder)):
        text = f"it names no skin, and the one that it showed is not copied, since {objection}"
        return [], [coded("skin-not-copied", printable(text))]
    return files, []

"""Holds the one rule for which files a save may replace.

It may replace the file that the user named, and a companion that belongs to that file alone: one
that its present version uses, and no other model does. Any other file that differs is kept. The
companion then takes a name made from the model's, or the save is refused if the game fixes it.
"""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path

from . import _cartridge, _files, _layers, _mtr, _textures, _usage
from ._errors import CantHoldError, OverwriteError, printable
from ._listing import is_device, legible
from ._neighbours import Neighbours
from ._parts import Companion, Naming, Occasion
from ._resolver import Resolver, folded, parts_of

_OF_THIS_WORK = "is a source or an output of this same work"


#: It has the companions that go by another's name, by the name that the other wants.
_Following = dict[str, list[Companion]]


@dataclass
class Claims:
    """Holds what the caller knows of the files around a save."""

    neighbours: Neighbours = field(default_factory=Neighbours)
    #: No companion replaces these files, whoever uses them. An artist's source images are such.
    kept: set[_files.Identity] = field(default_factory=set)
    #: These files are the target's own, though it may not name them.
    own: set[_files.Identity] = field(default_factory=set)
    #: The same work makes these absolute paths of inputs of their own, so no player brings them.
    outputs: set[Path] = field(default_factory=set)
    #: With this it is a dry run, and each save only adds its files' fingerprints by absolute path.
    planned: dict[Path, str] | None = None

    def is_planned(self, path: Path, data: bytes) -> bool:
        known = self.planned and self.planned.get(path)
        return bool(known) and known == _files.fingerprint(data)


def _spare_names(companion: Companion) -> Iterator[str]:
    numbers = (f"_{number}" if number > 1 else "" for number in count(1))
    return (companion.spare_start + number + companion.spare_end for number in numbers)


def _reference_to(companion: Companion, name: str) -> str:
    """Returns how the model would look the companion up under that name, without any folders."""
    if name == companion.name or not companion.reference:
        return companion.reference
    suffix = Path(companion.reference).suffix.lower()
    if not _textures.is_image_file(name):
        return name
    return Path(name).stem + (suffix if suffix in _textures.EXTENSIONS else "")


def refusal(companion: Companion, objection: str) -> OverwriteError:
    """Returns the error for a companion that can have neither its own name nor another."""
    name, remedy = companion.name, "move it away, or save under another name"
    if companion.folder:
        name = f"{companion.folder}/{name}"
        remedy = "to replace it, save the sprites under that name first"
    return OverwriteError(
        printable(f"{name} {objection}, but the model needs a file of just that name; {remedy}")
    )


def _by_leader(companions: Sequence[Companion]) -> _Following:
    found: _Following = {}
    for each in (each for each in companions if each.naming == Naming.FOLLOWING):
        found.setdefault(each.spare_start, []).append(each)
    return found


class Folder:
    """Describes the target's folder as it is before the save."""

    def __init__(self, target: Path, claims: Claims, source: Path | None = None) -> None:
        self.target = target.absolute()
        #: The model was read from this file.
        self.source = source
        self.claims = claims
        self.resolver = Resolver(self.target.parent)
        #: Other models of the same save will write these files, which go by their folded names.
        self.pending: dict[str, bytes] = {}
        #: In a game with one pool of names, these folders hold more of that pool.
        self.pool: Sequence[Path] = ()

    @cached_property
    def _present(self) -> set[_files.Identity]:
        """Identifies the files that the target's present version uses."""
        uses = (
            _usage.files_of(self.target, self.resolver, False)
            if _files.is_file(self.target)
            else []
        )
        return _files.identities(use.path for use in uses) | self.claims.own

    @cached_property
    def _in_game(self) -> Resolver:
        """Also looks in the game that the target belongs to, whose files need no copies."""
        return self.resolver.only_from(self.target.parent, _layers.behind(self.target.parent))

    def path_of(self, name: str, folder: str = "") -> Path:
        """Returns the file of that name in any letter case, or else where it would be made."""
        # The name may come from a model's file, so it must be a name and no more.
        if Path(name).name != name or name in ("", ".."):
            raise CantHoldError(f'"{printable(name)}" is a path, not the name of a file beside it')
        if is_device(name):
            raise CantHoldError(
                f'Windows allows no file named "{printable(name)}"; rename that part'
            )
        # Only Linux takes any bytes for a name.
        home = Path(os.path.normpath(self.target.parent / folder)) if folder else self.target.parent
        new = home / (name if sys.platform == "linux" else legible(name))
        found = self.resolver.entry(new.parent, name)
        return new if _files.is_taken(new) else found or new

    def _other_uses(self, path: Path) -> Iterator[tuple[Path, _usage.Use]]:
        for model, use in self.claims.neighbours.uses_of(path, self.target.parent):
            if _files.is_same(model, self.target):
                continue
            if _files.identity(model) not in self._present:
                yield model, use
            elif _mtr.is_mtr(model.name) and not _mtr.is_mtr(path.name):
                # The target's own MTR file is no other model, but others may go through it.
                sharing = (each for each, own in self._other_uses(model) if own.path == model)
                yield from ((each, use) for each in sharing)

    def _is_own(self, path: Path, companion: Companion) -> bool:
        if _files.identity(path) in self._present:
            return True
        pattern = companion.own_pattern.encode()
        return bool(
            pattern
            and _files.is_file(self.target)
            and re.fullmatch(pattern, _files.read(path), re.S)
        )

    def _serves_other_code(self, bank: Path, companion: Companion) -> bool:
        own = self.source and Resolver(self.source.parent).find(companion.reference)
        is_edited = own and _files.is_same(own, bank)
        return not is_edited and _cartridge.is_run_by_code(bank, self.resolver)

    def _why_kept(self, path: Path, companion: Companion) -> str:
        """Says why a file that exists and differs must stay, if it must."""
        real, target = (Path(os.path.realpath(each)) for each in (path, self.target))
        if real.parent not in (Path(os.path.realpath(path.parent)), target.parent):
            return f"is a link to {real}, outside its folder"
        if not _files.exists(path):  # It is a link to a file that is yet to be made.
            return ""
        if not _files.is_file(path):
            return "is a folder" if _files.is_folder(path) else "is a device or pipe"
        if _files.identity(path) in self.claims.kept:
            return _OF_THIS_WORK
        if not self._is_own(path, companion):
            return "is already there, and is not this model's own"
        if companion.folder and self._serves_other_code(path, companion):
            return "holds the sprites of a cartridge that this model is not from"
        users = (
            model
            for model, use in self._other_uses(path)
            if _files.identity(path) == _files.identity(use.path)
        )
        return next((f"is also used by {model.name}" for model in users), "")

    def _hiding_mtr(self, path: Path) -> Path | None:
        """Returns another's MTR file that would show a different texture in this one's place."""
        mtr = self.resolver.entry(path.parent, f"{path.stem}.mtr")
        if not (mtr and _files.is_file(mtr)) or _files.identity(mtr) in self._present:
            return None
        shown = _mtr.textures_in(_files.read(mtr))[0]
        return mtr if folded(shown) not in ("", folded(path.stem)) else None

    def _why_not_pooled(self, path: Path, companion: Companion) -> str:
        """Says why a new file would change other models of a game with one pool of names."""
        if not self.pool or companion.naming != Naming.FREE:
            return ""
        is_wanted = folded(path.name) == folded(companion.wanted)
        if is_wanted and companion.is_pooled:
            return "has a name that other models may show"
        if mtr := self._hiding_mtr(path):
            return f"would be hidden by {mtr}"
        if is_wanted and companion.replaces_stock:
            return ""
        for folder in (each for each in self.pool if not _files.is_same(each, path.parent)):
            finder = self.resolver.only_from(folder)
            texture = finder.find(path.stem, _textures.NWN_KINDS, as_spelt=False)
            # An MTR file would also apply to the texture of its name.
            other = finder.entry(folder, path.name) or texture
            if other and not _textures.shows_the_same(other, companion):
                return f"would take the place of {other}"
        return ""

    def _why_not_new(self, path: Path, companion: Companion) -> str:
        """Says why a new image must not have this path, if it must not.

        It could hide an image of another kind that another model shows, or be taken for the twin
        of an MD2's skin.
        """
        if not (_textures.is_image_file(path.name) and _textures.find(self.resolver, path.stem)):
            return ""
        for model, use in self._other_uses(path):
            is_false_twin = (
                companion.naming != Naming.FOLLOWING
                and model.suffix.lower() in _usage.GAME_FOLDER_USERS
                and folded(use.path.name) == folded(f"{path.stem}.pcx")
                and path.suffix.lower() in _textures.TWINS
            )
            if use.path.parent == path.parent and (
                is_false_twin or _textures.prefers(use.name, path, use.path)
            ):
                return f"would hide {use.path.name} from {model.name}"
        return ""

    def _found_by(self, reference: str, name: str, resolver: Resolver | None = None) -> Path | None:
        find = _textures.find if _textures.is_image_file(name) else Resolver.find
        resolver = resolver or self.resolver
        found = find(resolver, reference)
        steps = [folded(step) for step in parts_of(reference)[:-1]]
        home = _layers.whole(self.target.parent)
        if not (found and steps and [folded(each) for each in home.parts[-len(steps) :]] == steps):
            return found
        # The path leads to the target's folder, so a namesake further up is of another game.
        folder = _layers.whole(found.parent)
        is_in_game = folder == home or any(map(folder.is_relative_to, resolver.search))
        return found if is_in_game else None

    def _namesakes(self, path: Path) -> list[Path]:
        """Returns the images that Quake II's engines would show in a PCX's place."""
        return list(
            filter(
                None, (self.resolver.entry(path.parent, path.stem + end) for end in _textures.TWINS)
            )
        )

    def _has_occasion(self, companion: Companion) -> bool:
        if companion.occasion == Occasion.ALWAYS:
            return True
        path = self.path_of(companion.name)
        if companion.occasion == Occasion.IF_HIDDEN:
            return bool(self._namesakes(path))
        if companion.occasion == Occasion.IF_OUTDATED:
            return _files.is_file(path) and not self._why_kept(path, companion)
        is_own = companion.occasion == Occasion.IF_OWN and not self._why_kept(path, companion)
        return is_own or not (_files.is_taken(path) or path in (self.claims.planned or ()))

    def _followers(self, leader: Companion, following: _Following) -> list[Companion]:
        """Returns the companions that go by the leader's name, and that there is occasion for.

        A copy that is in its place already only gains those that it lacks.
        """
        followers = [
            replace(each, name=Path(leader.name).stem + each.spare_end)
            for each in following.get(leader.wanted, ())
        ]
        if followers and leader.is_copy and self.is_needless(leader):
            is_beside = _files.is_file(self.path_of(leader.name))
            outdating = (Occasion.IF_HIDDEN, Occasion.IF_OUTDATED)
            lacking = (each for each in followers if each.occasion not in outdating and is_beside)
            followers = [replace(each, occasion=Occasion.IF_ABSENT) for each in lacking]
        return list(filter(self._has_occasion, followers))

    def with_occasion(self, companions: Sequence[Companion]) -> list[Companion]:
        """Returns the companions without those that this folder gives no occasion for."""
        leaders = (each for each in companions if each.naming != Naming.FOLLOWING)
        wanted, following = filter(self._has_occasion, leaders), _by_leader(companions)
        return [each for leader in wanted for each in (leader, *self._followers(leader, following))]

    def with_present_lines(self, companion: Companion) -> Companion:
        """Returns an MTR file with the further lines of the one that it replaces."""
        path = _mtr.is_mtr(companion.name) and self.path_of(companion.name)
        if not (path and _files.is_file(path)):
            return companion
        return replace(companion, bytes=_mtr.updated(_files.read(path), companion.bytes))

    def is_needless(self, companion: Companion) -> bool:
        """Returns whether the model would find these very bytes without the companion."""
        may_be_elsewhere = companion.is_copy and not companion.folder
        found = may_be_elsewhere and self._found_by(companion.reference, companion.name)
        if may_be_elsewhere and not found:
            found = self._found_by(companion.reference, companion.name, self._in_game)
        path = found or self.path_of(companion.name, companion.folder)
        return _files.holds(path, companion.bytes) or self.claims.is_planned(path, companion.bytes)

    def objection(self, companion: Companion, name: str) -> str:
        """Says why the companion can't have that name, or returns nothing if it can."""
        path, reference = self.path_of(name, companion.folder), _reference_to(companion, name)
        if self.pending.get(folded(name), companion.bytes) != companion.bytes:
            return "is another file of this same save"
        if path in (self.claims.planned or ()):
            return "" if self.claims.is_planned(path, companion.bytes) else _OF_THIS_WORK
        # The game's own folder comes before any other, so nothing hides a file there.
        found = None if companion.folder else self._found_by(reference, name)
        if found and found != path and not _files.is_same(found, path):
            if companion.is_copy and _files.holds(found, companion.bytes):
                return ""
            if found.parent != path.parent or not _textures.prefers(reference, path, found):
                return f"would be hidden by {found}"
        if not _files.is_taken(path):
            return self._why_not_pooled(path, companion) or self._why_not_new(path, companion)
        return "" if _files.holds(path, companion.bytes) else self._why_kept(path, companion)

    def _strange_layer(
        self, skin: Companion, followers: list[Companion], following: _Following
    ) -> Path | None:
        """Returns a fullbright layer that the engines would add to a new skin, but is not its."""
        ends = (Path(each.spare_end).stem for each in following.get(skin.wanted, ()))
        takes_layer = any(end in _textures.GLOW_ENDS for end in ends)
        if not takes_layer or skin.naming != Naming.FREE or self.is_needless(skin):
            return None
        own = {folded(each.name) for each in followers}
        layers = _textures.glows_of(self.resolver, self.path_of(skin.name))
        return next((each for each in layers if folded(each.name) not in own), None)

    def _objection_to_all(self, leader: Companion, name: str, following: _Following) -> str:
        """Says why a companion and those that go by its name can't have that one."""
        named = replace(leader, name=name, reference=_reference_to(leader, name))
        followers = self._followers(named, following)
        path = self.path_of(name)
        if layer := self._strange_layer(named, followers, following):
            return f"would have {layer.name} drawn over it"
        may_be_hidden = leader.wanted in following and path.suffix.lower() != ".png"
        if may_be_hidden and not (leader.is_copy or _files.exists(path)):
            strangers = (p for p in self._namesakes(path) if p.suffix.lower() != ".tga")
            if other := next(
                (p for p in strangers if _files.identity(p) not in self._present), None
            ):
                return f"would be hidden by {other}"
        said = (self.objection(each, each.name) for each in followers)
        return self.objection(leader, name) or next(filter(None, said), "")

    def former_name(self, companion: Companion, taken: set[str]) -> str | None:
        """Returns the spare name that the target's present version has for it, if any.

        Going back to the wanted name would leave the file of the spare one behind.
        """
        if companion.naming in (Naming.FIXED, Naming.FOLLOWING):
            return None
        names = takewhile(lambda name: _files.exists(self.path_of(name)), _spare_names(companion))
        for name in (name for name in names if folded(name) not in taken):
            if _files.identity(self.path_of(companion.wanted)) in self._present:
                break
            if _files.identity(self.path_of(name)) in self._present:
                return name
        return None

    def new_name(
        self, companion: Companion, taken: set[str], objection: str, following: _Following
    ) -> str:
        if companion.naming == Naming.FIXED:
            raise refusal(companion, objection)
        names = (name for name in _spare_names(companion) if folded(name) not in taken)
        return next(
            name for name in names if not self._objection_to_all(companion, name, following)
        )

    def renames(self, companions: Sequence[Companion], tried: set[str]) -> dict[str, str]:
        """Returns new names for those that can't have their own, by the names that they wanted.

        `tried` holds the names that were given out before, and gains these.
        """
        tried |= {folded(self.target.name), *(folded(each.name) for each in companions)}
        names, following = {}, _by_leader(companions)
        # What a further model file of the target's own uses is the target's own too.
        for each in (
            each for each in companions if each.naming == Naming.FIXED and each.own_pattern
        ):
            if _files.is_file(path := self.path_of(each.name)) and self._is_own(path, each):
                self._present.update(_files.identities([path]))
        for companion in (
            c for c in companions if c.naming != Naming.FOLLOWING and self._has_occasion(c)
        ):
            name = companion.name == companion.wanted and self.former_name(companion, tried)
            if not name and (
                objection := self._objection_to_all(companion, companion.name, following)
            ):
                name = self.new_name(companion, tried, objection, following)
            if name:
                names[companion.wanted] = name
                tried.add(folded(name))
        return names

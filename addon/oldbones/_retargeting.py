"""Has the core retarget a clip, for the library and for the extension alike."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from . import _core, _files, _holding, _parts
from ._errors import ArgumentError, DamagedError, about, printable
from ._messages import Message, about_part
from ._motion_arguments import TRAVELS
from ._named import listing
from ._parts import NONE, Channel
from ._time import DEFAULT_FPS

#: It has the target's node for some of the source's, or None for those that are to move nothing.
Bones = Mapping[str, str | None]


class Rig:
    """Is a model's skeleton and the keys of its nodes. An artist's scene has no format."""

    def __init__(self, model: _parts.Model, format: str) -> None:
        self.name, self.format = model.name, format
        self.names = [node.name for node in model.nodes]
        self.clips = [
            replace(clip, tracks=[t for t in clip.tracks if t.channel <= Channel.SCALE])
            for clip in model.clips
        ]
        bare = replace(model, meshes=[], materials=[], clips=self.clips)
        self.handle = _core.to_handle(_parts.Document(format=format, models=[bare]))

    def index(self, name: object) -> int:
        """Finds a node, if need be in another letter case."""
        if name in self.names:
            return self.names.index(name)
        alike = (i for i, each in enumerate(self.names) if each.lower() == str(name).lower())
        if (found := next(alike, None)) is None:
            raise ArgumentError(
                f'"{printable(self.name)}" has no bone {name!r}; it has: {listing(self.names)}'
            )
        return found


class Match:
    """Says which of the source's nodes each of the target's follows."""

    def __init__(self, target: Rig, source: Rig, bones: Bones | None = None) -> None:
        if not isinstance(bones, Mapping | None):
            raise ArgumentError("bones must be a dict of the source's node: the model's node")
        found = _core.match_bones(target.handle, source.handle)
        self.target, self.source, self.sources = target, source, found.sources.copy()
        given = {source.index(a): b and target.index(b) for a, b in (bones or {}).items()}
        pairs = {theirs: ours for theirs, ours in given.items() if isinstance(ours, int)}
        self.sources[np.isin(self.sources, list(given))] = NONE
        for theirs, ours in pairs.items():
            if self.sources[ours] in pairs:
                names = listing([source.names[i] for i in (self.sources[ours], theirs)])
                raise ArgumentError(f'"{printable(target.names[ours])}" can\'t follow both {names}')
            self.sources[ours] = theirs
        self.is_sensible = (found.is_sensible or bool(pairs)) and (self.sources != NONE).any()
        #: A clip of the one is a clip of the other as it is.
        self.is_same = found.is_same and np.array_equal(self.sources, found.sources)

    def as_bones(self) -> dict[str, str | None]:
        ours = dict(zip(self.sources.tolist(), self.target.names, strict=True))
        return {name: ours.get(index) for index, name in enumerate(self.source.names)}

    def require_sense(self) -> None:
        if self.is_sensible:
            return
        ours = [n for n, each in zip(self.target.names, self.sources, strict=True) if each == NONE]
        theirs = [name for name, each in self.as_bones().items() if not each]
        raise ArgumentError(
            f'"{printable(self.source.name)}" and "{printable(self.target.name)}" are not both '
            f"humanoids, and share too few names, so match their bones yourself; there is no place "
            f"for {listing(theirs)}, and nothing moves {listing(ours)}"
        )

    def retarget(
        self,
        clip: int,
        name: str,
        travel: str,
        replaced: int = NONE,
        fps: float = DEFAULT_FPS,
    ) -> tuple[_parts.Clip, list[Message]]:
        """Returns one of the source's clips for the target, in place of the clip `replaced`."""
        if travel not in TRAVELS:
            raise ArgumentError(f"travel must be {listing(TRAVELS)}, not {travel!r}")
        self.require_sense()
        format = self.target.format
        made, warnings = _core.retarget(
            *(self.source.handle, 0, clip),
            target=self.target.handle,
            what=name,
            sources=self.sources,
            replaced=replaced,
            travel=TRAVELS.index(travel),
            fps=fps,
        )
        if format and not _holding.holds(format, "events"):
            made.events = []
        return made, warnings + self._lost_events(self.source.clips[clip], made)

    def _lost_events(self, given: _parts.Clip, made: _parts.Clip) -> list[Message]:
        """State changes are not missed, since they lead to the source's other clips."""
        kept = {event.name for event in made.events}
        lost = [e.name for e in given.events if e.name not in kept and "goal" not in e.attributes]
        names = listing([*dict.fromkeys(lost)])
        text = f'these events of "{printable(given.name)}" are left out: {names}'
        return [about_part("events-lost", "clip", made.name, text)] if lost else []


def free_name(format: str, wanted: str, taken: Iterable[str]) -> str:
    """Returns a name like the wanted one that the format holds, and that no other clip has."""
    stem = "".join(each if each.isalnum() else "_" for each in wanted).strip("_") or "clip"
    room = _holding.longest_name(format, "clip") if format else len(stem.encode()) + 9
    used = {name.lower() for name in taken}
    if wanted.lower() not in used and (not format or _holding.is_name(format, "clip", wanted)):
        return wanted
    endings = ("", *(f"_{number}" for number in range(2, len(used) + 2)))
    names = (
        stem.encode()[: room - len(end)].decode(errors="ignore").rstrip("_") + end
        for end in endings
    )
    return next(name for name in names if name.lower() not in used)


def read_bones(path: Path) -> dict[str, str | None]:
    """Reads a saved match, which is a JSON object."""
    with about(str(path)):
        try:
            bones = json.loads(_files.read(path))
        except (ValueError, RecursionError) as error:
            raise DamagedError(f"it is no JSON: {error}") from None
        if not (isinstance(bones, dict) and all(isinstance(b, str | None) for b in bones.values())):
            raise DamagedError('expected pairs of bones, such as {"LeftArm": "arm.L"}')
    return bones


def bones_text(bones: Bones) -> str:
    return json.dumps(bones, indent=2) + "\n"

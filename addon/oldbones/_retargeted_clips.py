"""Puts a retargeted clip into a model of the library."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _clip_copies, _holding
from ._clip import Clip, taking
from ._errors import ArgumentError
from ._parts import Channel
from ._retargeting import Bones, Match, Rig, free_name

if TYPE_CHECKING:
    from ._model import Model


def rig_of(model: Model) -> Rig:
    return Rig(model._draft.record, model._contents.format)


def match_of(target: Model, source: Model) -> dict[str, str | None]:
    if not isinstance(source, type(target)):
        raise ArgumentError(f"expected a Model, such as other.models[0], not {source!r}")
    return Match(rig_of(target), rig_of(source)).as_bones()


def _replace(old: Clip, clip: Clip, match: Match, travel: str) -> Clip:
    """The first try tells the new length, to which the links into the clip are then moved."""
    model = old._model
    made, _ = match.retarget(clip._index, old.name, travel, old._index)
    if made.seconds != old.seconds and min(made.seconds, old.seconds) > 0:
        old.retime(made.seconds)
        match.target = rig_of(model)
    made, warnings = match.retarget(clip._index, old.name, travel, old._index)
    if match.is_same and travel == "game" and not made.rate:
        made.tracks = match.source.clips[clip._index].tracks[:]
    with old._changing():
        record = old._record
        made.tracks += [t for t in record.tracks if t.channel > Channel.SCALE]
        record.tracks, record.seconds, record.rate = made.tracks, made.seconds, made.rate
        record.events, record.attributes = made.events, made.attributes
    model._contents.warnings += warnings
    return old


def add(
    model: Model,
    clip: Clip,
    name: str | None,
    bones: Bones | None,
    travel: str,
    replace: bool,
    hint: str | None = None,
) -> Clip:
    """Does the work of `Model.retarget`. Without a name the clip gets one like the `hint`."""
    clips, format = model.clips, model._contents.format
    with taking(clip):
        match = Match(rig_of(model), rig_of(clip._model), bones)
        if replace:
            return _replace(clips[hint or clip.name if name is None else name], clip, match, travel)
        _clip_copies.require_room(model._draft)
        if name is not None:
            name = clips._free_name(name)
        elif _holding.holds(format, "names of clips"):
            name = free_name(format, hint or clip.name, (each.name for each in clips))
        else:
            name = clips._name_for(clip, None)
        if match.is_same and travel == "game":
            return clips._put(*_clip_copies.copy_for(model._draft, clip._draft, clip._record, name))
        made, warnings = match.retarget(clip._index, name, travel)
    _clip_copies.give_number(made, model._draft)
    return clips._put(made, warnings)

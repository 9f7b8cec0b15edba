"""Gives a clip's settings, of which some refer to other parts of its model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _links
from ._properties import Properties, Special, settings_of

if TYPE_CHECKING:
    from ._clip import Clip


def _next_animation(clip: Clip) -> Special:
    """A script knows clips by their present positions, and a link by the number that each had."""
    clips, record, draft = clip._model.clips, clip._record, clip._draft

    def get(number: int) -> int:
        if _links.target_of(record.attributes) != number:
            return clip._index  # Its target is gone, so a save has it lead to its own start.
        every = draft.record.clips
        if 0 <= number < len(every) and _links.number_of(every[number]) == number:
            return number
        return next((i for i, c in enumerate(every) if _links.number_of(c) == number), number)

    def put(position: int) -> int:
        number = _links.number_of(clips[position]._record)
        _links.lead(record.attributes, number, _links.integer(record.attributes, "next_frame", 0))
        draft.sources.note(record)
        return number

    return Special(get, put)


def of(clip: Clip) -> Properties:
    specials = {"animroot": Special(put=lambda name: name and clip._model.nodes[name].name)}
    # A file of one clip has links into a wad that it does not know.
    if clip._game == "tomb" and "needs_rig" not in clip._draft.record.attributes:
        specials["next_animation"] = _next_animation(clip)
    settings = settings_of(clip._format, "clip")
    return Properties(clip._format, clip._record, settings, clip._changing, specials)

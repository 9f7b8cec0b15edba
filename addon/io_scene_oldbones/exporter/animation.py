"""Knows what the clips key, and the value that each channel holds while a clip does not key it."""

from typing import Any, TypeAlias

import numpy as np
from bpy.types import ID, Action, FCurve

from ..blender import bulk, compat, data_paths, fcurves
from ..scene import actions, playback
from .clip_sources import ClipSpan

#: It has the curves that play by their data paths, each with its index.
Curves: TypeAlias = dict[str, list[tuple[int, FCurve]]]


def curves_of(action: Action | None, owner: ID) -> Curves:
    holder = action and compat.curve_holder(action, owner)
    if not holder:
        return {}
    every = holder.fcurves
    flags = [(holder.groups, "mute"), (every, "mute"), (every, "is_empty")]
    all_live = not any(bulk.get(items, flag, np.bool_).any() for items, flag in flags)
    found: Curves = {}
    for fcurve, index in zip(every, bulk.get(every, "array_index", np.int32).tolist(), strict=True):
        if all_live or fcurves.is_live(fcurve):
            found.setdefault(fcurve.data_path, []).append((index, fcurve))
    return found


class Animation:
    def __init__(self, owners: list[ID], spans: list[ClipSpan]) -> None:
        self.owners = [
            owner
            for owner in owners
            if owner.animation_data or any(s.action_of(owner) for s in spans)
        ]
        self.spans = spans
        self._curves: dict[tuple[Action | None, ID], Curves] = {}
        self._paths: dict[ID, set[str]] = {}
        #: This has the curves that the scene plays now, whose channels follow the playhead.
        self._playing: dict[ID, list[Curves]] = {}
        for owner in self.owners:
            now = [actions.active(owner), *(s.action for _, s in actions.live_strips(owner))]
            self._playing[owner] = [self.curves(action, owner) for action in now]

    def curves(self, action: Action | None, owner: ID) -> Curves:
        if (action, owner) not in self._curves:
            self._curves[action, owner] = curves_of(action, owner)
        return self._curves[action, owner]

    def keyed_paths(self, owner: ID | None) -> set[str]:
        if owner not in self._playing:
            return set()
        if owner not in self._paths:
            played = [self.curves(span.action_of(owner), owner) for span in self.spans]
            self._paths[owner] = set().union(*played, *self._playing[owner])
        return self._paths[owner]

    def held(self, owner: ID, path: str) -> list[Any]:
        """Returns a property's components in a clip that does not key them.

        They stay as Blender shows them, unless they only are so because of the playhead.
        """
        values = data_paths.values_at(owner, path)
        for curves in self._playing.get(owner, ()):
            for index, fcurve in curves.get(path, ()):
                if index < len(values) and isinstance(values[index], int | float):
                    values[index] = type(values[index])(playback.value_without(owner, fcurve))
        return values

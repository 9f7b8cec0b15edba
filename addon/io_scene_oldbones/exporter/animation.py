"""Knows what the clips key, and the value that each channel holds while a clip does not key it."""

import re
from typing import Any, TypeAlias

import numpy as np
from bpy.types import ID, Action, FCurve

from ..blender import bulk, compat, data_paths, fcurves
from ..scene import actions, playback
from .clip_sources import ClipSpan

#: It has the curves that play by their data paths, each with its index.
Curves: TypeAlias = dict[str, list[tuple[int, FCurve]]]

_STANDING = re.compile(r"idle|stand|stnd|pause|default|closed", re.I)
# Such a clip brings the model in from elsewhere, and ends where it rests.
_ARRIVING = re.compile(r"(?<![a-z])(activ|appear|deploy|draw|equip|raise|select|spawn)", re.I)


def _restfulness(action: Action) -> tuple[bool, bool, int, str]:
    """Sorts first the clip that is likeliest to start at rest."""
    name = actions.clip_name(action)
    is_standing = bool(_STANDING.search(name))
    return bool(_ARRIVING.search(name)), not is_standing, len(name) * is_standing, name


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
    def __init__(
        self, owners: list[ID], spans: list[ClipSpan], is_firm: bool = False, is_plain: bool = True
    ) -> None:
        """With `is_firm`, what any clip keys has one value at rest, whichever clip is showing.

        In a plain scene nothing resets a pose between clips, so bones and shape keys keep theirs.
        """
        self._as_posed = ("pose.bones[", "key_blocks[") if is_plain else ()
        self.owners = [
            owner
            for owner in owners
            if owner.animation_data or any(s.action_of(owner) for s in spans)
        ]
        self.spans = spans
        self._curves: dict[tuple[Action | None, ID], Curves] = {}
        self._paths: dict[ID, set[str]] = {}
        self._held: dict[tuple[ID, str], list[Any]] = {}
        #: This has the curves that the scene plays now, whose channels follow the playhead.
        self._playing: dict[ID, list[Curves]] = {}
        #: This has the Actions that tell the values at rest, the most telling one last.
        self._telling: dict[ID, list[Action]] = {}
        for owner in self.owners:
            now = [actions.active(owner), *(s.action for _, s in actions.live_strips(owner))]
            self._playing[owner] = [self.curves(action, owner) for action in now]
            if is_firm and any(span.playing for span in spans):
                every = {*actions.assigned(owner), *(span.action_of(owner) for span in spans)}
                self._telling[owner] = sorted(filter(None, every), key=_restfulness, reverse=True)

    def curves(self, action: Action | None, owner: ID) -> Curves:
        if (action, owner) not in self._curves:
            self._curves[action, owner] = curves_of(action, owner)
        return self._curves[action, owner]

    def keyed_paths(self, owner: ID | None) -> set[str]:
        if owner not in self._playing:
            return set()
        if owner not in self._paths:
            played = [self.curves(span.action_of(owner), owner) for span in self.spans]
            played += [self.curves(action, owner) for action in self._telling.get(owner, ())]
            self._paths[owner] = set().union(*played, *self._playing[owner])
        return self._paths[owner]

    def held(self, owner: ID, path: str) -> list[Any]:
        """Returns a property's components in a clip that does not key them.

        They stay as Blender shows them, unless they only are so because of the playhead or, if the
        rest is firm, of a clip that was showing before.
        """
        if (owner, path) not in self._held:
            self._held[owner, path] = self._find_held(owner, path)
        return self._held[owner, path]

    def _find_held(self, owner: ID, path: str) -> list[Any]:
        values = data_paths.values_at(owner, path)
        sources = [(curves, 0) for curves in self._playing.get(owner, ())]
        for action in () if path.startswith(self._as_posed) else self._telling.get(owner, ()):
            key = -1 if _ARRIVING.search(actions.clip_name(action)) else 0
            sources.append((self.curves(action, owner), key))
        for curves, key in sources:
            for index, fcurve in curves.get(path, ()):
                if index < len(values) and isinstance(values[index], int | float):
                    values[index] = type(values[index])(playback.value_without(owner, fcurve, key))
        return values

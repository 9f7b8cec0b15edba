"""Replaces a clip's events by pairs of a time and a name."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from . import _holding, _links, _parts, _values
from ._errors import ArgumentError, CantHoldError
from ._formats import FORMATS

_COMMANDS = {"sound": 5, "effect": 6}
_COMMAND = re.compile(r"(sound|effect) (\d{1,5})")
# Tomb Raider's commands keep their condition in the bits above their number.
_COMMAND_END = 1 << 14


def _pair(event: object) -> tuple[float, str]:
    if not (isinstance(event, tuple | list) and len(event) == 2):
        raise ArgumentError(f"an event is a pair of seconds and a name, not {event!r}")
    time = _values.floats(event[0], (), "an event's time", np.float64)
    return float(time), _holding.require_text(event[1], "an event's name")


def _new(format: str, time: float, name: str) -> _parts.Event:
    command = _COMMAND.fullmatch(name)
    if FORMATS[format].game == "tomb" and not (command and int(command[2]) < _COMMAND_END):
        raise CantHoldError(
            f'a new event is a command such as "sound 17" or "effect 32", which "{name}" is not'
        )
    event = _parts.Event(name=_holding.require_name(format, "event", name), time=time)
    if command and FORMATS[format].game == "tomb":
        event.attributes = {"command": (_COMMANDS[command[1]],), "operands": (int(command[2]), 0)}
    return event


def replaced(format: str, clip: _parts.Clip, events: Iterable[object]) -> list[_parts.Event]:
    """One that was there before keeps all else that its file says of it, also at another time."""
    if isinstance(events, str) or not isinstance(events, Iterable):
        raise ArgumentError(f"events are pairs of seconds and a name, not {events!r}")
    pairs, left = list(map(_pair, events)), clip.events[:]

    def take(name: str, time: float | None) -> _parts.Event | None:
        alike = (i for i, e in enumerate(left) if e.name == name and time in (None, e.time))
        index = next(alike, None)
        return None if index is None else left.pop(index)

    unmoved, found = [take(name, time) for time, name in pairs], []
    for (time, name), event in zip(pairs, unmoved, strict=True):
        if not event:
            _holding.require(format, "events")
            if not 0 <= time <= clip.seconds + 1e-6:
                raise ArgumentError(
                    f'the event "{name}" at {time:g} s lies outside the clip\'s {clip.seconds:g} s'
                )
            moved = take(name, None)
            if moved and "command" in moved.attributes and moved.duration > 1 / _links.TICKS:
                raise CantHoldError(f'the game runs "{name}" at the end, so it has no time')
            event = replace(moved, time=time) if moved else _new(format, time, name)
        found.append(event)
    return found

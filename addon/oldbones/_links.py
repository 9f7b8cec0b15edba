"""Knows the links between a Tomb Raider model's clips, which go by the clips' numbers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from . import _parts

TICKS = 30
#: No file has an animation of this number or a higher one, so a new clip can be known by it.
FIRST_NEW_NUMBER = 1 << 20


def integer(attributes: _parts.Attributes, name: str, fallback: int = _parts.NONE) -> int:
    return int(attributes.get(name, (fallback,))[0])


def number_of(clip: _parts.Clip) -> int:
    return integer(clip.attributes, "number", clip.origin)


def target_of(link: _parts.Attributes) -> int:
    return _parts.NONE if integer(link, "removed", 0) else integer(link, "next_animation")


def links_of(clip: _parts.Clip) -> Iterator[_parts.Attributes]:
    """Yields the link at the clip's end, and those of its state changes."""
    every = (clip.attributes, *(event.attributes for event in clip.events))
    return (each for each in every if "next_animation" in each)


def lead(link: _parts.Attributes, number: int, frame: int) -> None:
    link.pop("removed", None)
    link |= {"next_animation": (number,), "next_frame": (frame,)}


class Sources:
    """Finds the clips that lead to another."""

    def __init__(self, clips: Iterable[_parts.Clip]) -> None:
        self._by_target: dict[int, dict[int, _parts.Clip]] = defaultdict(dict)
        for clip in clips:
            self.note(clip)

    def note(self, clip: _parts.Clip) -> None:
        """Takes in a clip's present links. One that it no longer has does no harm."""
        for link in links_of(clip):
            self._by_target[target_of(link)][id(clip)] = clip

    def of(self, clip: _parts.Clip) -> list[_parts.Clip]:
        number = number_of(clip)
        found = self._by_target.get(number, {}) if number != _parts.NONE else {}
        return [each for each in found.values() if each is not clip]

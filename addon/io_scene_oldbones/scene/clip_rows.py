"""Tells what the list shows of each clip: its number or frames in the game, and its label."""

import re
from functools import cached_property

from bpy.types import Action, Scene

from . import actions, registry
from .clips import clip_seconds
from .models import SceneModel

# A reader names a clip so where its file has only numbers, and Blender may add one of its own.
_ONLY_NUMBER = re.compile(r".*_\d{3,}(\.\d{3,})?")
# This has the text that each Action was last drawn with, by its session id.
_labels: dict[int, str] = {}


class ClipRows:
    """Works out only what is asked for, since a list shows few of its clips at a time."""

    def __init__(self, model: SceneModel, scene: Scene) -> None:
        self.model, self.scene = model, scene
        self.game = registry.GAMES.get(model.game)

    @cached_property
    def numbers(self) -> dict[Action, int]:
        """Returns each exported clip's place, in a game that goes by number."""
        listed = self.model.actions if self.game and self.game.renumbering else ()
        return {action: number for number, action in enumerate(actions.ticked(listed))}

    @cached_property
    def _frames(self) -> dict[Action, str] | None:
        if not (self.game and self.game.frame_numbers):
            return None
        found = self.game.frame_numbers(self.model, list(self.numbers))
        return {a: f"{low}-{high}" if high > low else f"{low}" for a, (low, high) in found.items()}

    @property
    def counts_frames(self) -> bool:
        return self._frames is not None

    def number(self, action: Action) -> str:
        """Returns what game code knows the clip by. One that is not exported has nothing."""
        if self._frames is not None:
            return self._frames.get(action, "")
        return str(self.numbers.get(action, ""))

    def frames(self, action: Action) -> range:
        """Returns the numbers of the clip's frames, in a game that counts them."""
        low, _, high = self.number(action).partition("-")
        return range(int(low), int(high or low) + 1) if self.counts_frames and low else range(0)

    def seconds(self, action: Action) -> float:
        """Returns how long the game plays it. A frame group has its own times."""
        count = len(self.frames(action))
        if self.game and count > 1:
            return count / self.game.frames_a_second
        return clip_seconds(action, self.scene)

    def figure(self, action: Action) -> str:
        """Returns its number, or its length where the game has no numbers."""
        if self.game and self.game.renumbering:
            return self.number(action)
        return seconds_text(clip_seconds(action, self.scene))

    def label(self, action: Action) -> str:
        if not (self.game and action in self.numbers):
            return ""
        return self.game.clip_label(self.model, action, self.numbers[action])

    def stand_in(self, action: Action) -> str:
        """Returns the label, if that is to be shown in place of the name."""
        return self.label(action) if _ONLY_NUMBER.fullmatch(action.name) else ""

    def matches(self, action: Action, word: str) -> bool:
        """Tells whether a word of the search is the clip's number, or one of its frames'."""
        low, _, high = self.number(action).partition("-")
        return bool(low and word.isdecimal()) and int(low) <= int(word) <= int(high or low)


def seconds_text(seconds: float) -> str:
    return f"{round(seconds, 2 if seconds < 10 else 1):g} s"


def show_as(action: Action, text: str) -> None:
    _labels[action.session_uid] = text


def label_of(action: Action) -> str:
    return _labels.get(action.session_uid) or str(action.name)


def rename(action: Action, name: str) -> None:
    """Takes what was typed over a label as the clip's name."""
    if name and name != label_of(action):
        action.name = name

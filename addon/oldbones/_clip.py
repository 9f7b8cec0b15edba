"""Gives views of a model's clips."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

from . import _core, _holding
from ._errors import (
    ArgumentError,
    CantHoldError,
    Culprit,
    MissingError,
    about,
    printable,
    validating_arguments,
)
from ._formats import FORMATS
from ._messages import Message
from ._named import Named
from ._part import Part
from ._time import DEFAULT_FPS, frames_to_seconds

if TYPE_CHECKING:
    from . import _parts
    from ._contents import ClipOutline
    from ._model import Model
    from ._properties import Properties
    from ._tracks import Tracks


class Events(list[tuple[float, str]]):
    """Is a list that refuses changes, since they would not reach the clip."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("assign the events to change them, as in clip.events += [(0.5, 'hit')]")

    append = extend = insert = remove = pop = clear = sort = reverse = _refuse
    __setitem__ = __delitem__ = __imul__ = _refuse

    def __iadd__(self, more: Iterable[Any]) -> list[Any]:  # type: ignore[override,misc]
        return [*self, *more]

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class Clip(Part):
    """Stands for one animation. Its methods, and assignments, change its document.

    Any edit of a clip that is inherited makes it the model's own.
    """

    __slots__ = ("_first", "_is_removed", "_own")
    _KIND = "clip"

    def __init__(self, model: Model, first: int, own: _parts.Clip | None = None) -> None:
        """It is the clip that the file had at the position `first`, or else `own`."""
        super().__init__(model)
        self._first, self._own, self._is_removed = first, own, False

    def __repr__(self) -> str:
        return f"<oldbones.Clip {self.name!r}, {self.seconds:g} s>"

    @property
    def _record(self) -> _parts.Clip:
        if self._is_removed:
            raise MissingError(f'the clip "{printable(self.name)}" has been removed')
        return self._own or self._draft.first_clips[self._first]

    @property
    def _facts(self) -> _parts.Clip | ClipOutline:
        """Returns what has its name and length, without starting a draft."""
        contents = self._model._contents
        if not contents.started:
            return contents.models[self._model._index].clips[self._first]
        return self._own or self._draft.first_clips[self._first]

    @property
    def _index(self) -> int:
        return self._model.clips._position(self._model._own(self))

    @contextmanager
    def _changing(self, what: str = "") -> Iterator[None]:
        record = self._record
        with self._editing(what):
            yield
        record.inherited = ""

    @property
    def name(self) -> str:
        """Its name. In Quake's formats its frames follow a new one."""
        return self._facts.name

    @name.setter
    def name(self, name: str) -> None:
        if name == self.name:
            return
        clips, record = self._model.clips, self._record
        with self._changing("names of clips"):
            name = clips._free_name(name, self)
            clips._drop_inherited(name, self)
            clips._renaming(self, name)
            record.name = name
            if FORMATS[self._format].vertex_frames == "ALL":
                self._draft.naming[id(record)] = record

    @property
    def seconds(self) -> float:
        """Its length, which `retime` and `trim` change."""
        return self._facts.seconds

    @property
    def loop(self) -> bool:
        """Whether it repeats. Only the files of Tomb Raider and Picotron's .anim hold this."""
        return self._facts.loop

    @loop.setter
    def loop(self, loop: bool) -> None:
        from . import _links

        if loop is self.loop:
            return
        record = self._record
        with self._editing():
            if loop not in (False, True):
                raise ArgumentError(f"loop must be True or False, not {loop!r}")
            if loop != record.loop and "next_animation" in record.attributes:
                last = round(record.seconds * _links.TICKS)
                _links.lead(record.attributes, _links.number_of(record), 0 if loop else last)
            record.loop = bool(loop)

    @property
    def inherited_from(self) -> str | None:
        """Names the supermodel whose file has the clip, or is None."""
        return self._facts.inherited or None

    @property
    def key_count(self) -> int:
        """Counts the keys of all the clip's tracks together. A vertex frame is one key."""
        facts = self._facts
        return facts.keys if isinstance(facts, tuple) else sum(len(t.times) for t in facts.tracks)

    @property
    def events(self) -> list[tuple[float, str]]:
        """Lists the time in seconds and the name of each event. Assign a list to change them."""
        facts = self._facts
        if isinstance(facts, tuple):
            return Events(facts.events)
        return Events((event.time, event.name) for event in facts.events)

    @events.setter
    def events(self, events: Iterable[tuple[float, str]]) -> None:
        from . import _events

        record = self._record
        with self._editing():
            new = _events.replaced(self._format, record, events)
        if new != record.events:
            record.events, record.inherited = new, ""

    @property
    def tracks(self) -> Tracks:
        """Its tracks, by position or as in `tracks["head", "rotation"]`."""
        from ._tracks import Tracks

        return Tracks(self)

    @property
    def properties(self) -> Properties:
        """The game's own settings for a clip."""
        from . import _clip_properties

        return _clip_properties.of(self)

    def _edit(
        self, edit: Callable[..., tuple[_core.Handle, list[Message]]], **numbers: float
    ) -> None:
        record = self._record
        with self._editing(), validating_arguments():
            self._model._contents.warnings += self._draft.change_timing(
                record, lambda handle: edit(handle, 0, 0, **numbers)
            )

    def resample(
        self, fps: float | None = None, *, frames: int | None = None, smooth: bool = False
    ) -> None:
        """Gives the clip evenly spaced keys: `fps` a second, or `frames` frames over its length.

        With `smooth` they lie on curves through the old keys, which keep out of the floor.
        """
        if fps is not None and frames is None:
            self._edit(_core.resample_to_rate, fps=fps, smooth=smooth)
        elif frames is not None and fps is None:
            self._edit(_core.resample_to_frames, frames=frames, smooth=smooth)
        else:
            raise ArgumentError("resample takes either fps or frames")

    def retime(
        self, seconds: float | None = None, *, frames: float | None = None, fps: float | None = None
    ) -> None:
        """Stretches the clip to a length in seconds or in frames.

        Frames count at `fps`. Its default is the clip's own rate in Quake and Picotron, and else
        30.
        """
        if seconds is None and frames is not None:
            own = self._draft.record.wraps and self._facts.rate
            seconds = frames_to_seconds(frames, own or DEFAULT_FPS if fps is None else fps)
        elif seconds is None or frames is not None:
            raise ArgumentError("retime takes either seconds or frames")
        self._edit(_core.retime, seconds=seconds)

    def reverse(self) -> None:
        """Makes the clip play backwards."""
        self._edit(_core.reverse)

    def trim(self, start: float = 0, end: float | None = None) -> None:
        """Keeps the part between two times in seconds."""
        self._edit(_core.trim, start=start, end=self.seconds if end is None else end)

    def close_loop(self) -> None:
        """Makes the clip a loop that ends as it starts."""
        self._edit(_core.close_loop)

    def mirror(self) -> None:
        """Exchanges left and right, in the keys and in the events. Twice changes nothing."""
        with self._changing():
            self._draft.mirror(self._record)

    def reduce(self, tolerance: float) -> None:
        """Drops keys while no point strays further than `tolerance`, in the file's units.

        The keys that are left may change, to stand for those that went.
        """
        self._edit(_core.reduce, tolerance=tolerance)


def taking(clip: Clip) -> AbstractContextManager[None]:
    """Blames errors on a clip that a caller has handed over."""
    if not isinstance(clip, Clip):
        raise ArgumentError(f"expected a Clip, such as other.clips[{clip!r}]")
    return about(f'clip "{printable(clip.name)}"', Culprit("clip", clip.name))


class Clips(Named[Clip]):
    """Gives a model's clips by position or by name, and adds and removes them."""

    __slots__ = ("_model",)

    def __init__(self, model: Model, count: int, spelt_out: Callable[[str], str]) -> None:
        super().__init__("clip", [Clip(model, index) for index in range(count)], spelt_out)
        self._model = model

    def _free_name(self, name: str, own: Clip | None = None) -> str:
        """An inherited clip's name is free, since the model's own takes its place."""
        name = _holding.require_name(self._model._contents.format, "clip", name)
        self._require_free(name, but=lambda clip: clip is own or clip.inherited_from)
        return name

    def _drop(self, clip: Clip) -> None:
        from . import _clip_copies

        _clip_copies.remove(self._model._draft, self._remove(clip))
        clip._is_removed = self._model._draft.draft.has_edits = True

    def _drop_inherited(self, name: str, but: Clip | None = None) -> None:
        for clip in [each for each in self._alike(name) if each is not but and each.inherited_from]:
            self._drop(clip)

    def _name_for(self, clip: Clip, name: str | None) -> str:
        model, format = self._model, self._model._contents.format
        if name is None and not _holding.holds(format, "names of clips"):
            return f"{model.name}_{len(self):03}"  # A .wad's clips go by their numbers.
        _holding.require(format, "names of clips")
        return self._free_name(clip.name if name is None else name)

    def add(self, clip: Clip, name: str | None = None) -> Clip:
        """Adds a copy of a clip, of this model or of another of its game, and returns it.

        Tracks go to the nodes of the same names, or in Tomb Raider and Picotron of the same
        positions. Vertex frames need as many vertices.
        """
        from . import _clip_copies

        with taking(clip):
            name = self._name_for(clip, name)
            copy, warnings = _clip_copies.copy_for(
                self._model._draft, clip._draft, clip._record, name
            )
        return self._put(copy, warnings)

    def _put(self, copy: _parts.Clip, warnings: list[Message]) -> Clip:
        """Adds a clip after the model's own."""
        from . import _clip_copies

        draft = self._model._draft
        self._drop_inherited(copy.name)
        position = len(self)
        while position and self[position - 1].inherited_from:
            position -= 1
        _clip_copies.insert(draft, position, copy)
        self._insert(position, added := Clip(self._model, position, copy))
        self._model._contents.warnings += warnings
        draft.draft.has_edits = True
        return added

    def remove(self, clip: Clip | int | str) -> None:
        """Removes a clip, with the vertex frames that no other shows."""
        own, format = self._model._own(clip), FORMATS[self._model._contents.format]
        with own._editing():
            if own.inherited_from:
                raise ArgumentError(f"it is in the file of the supermodel {own.inherited_from}")
            if len(self) == 1 and _holding.needs_a_clip(format.name):
                raise CantHoldError(f"{format.title} needs a clip, and this is its last")
            self._drop(own)

"""Opens a game and draws its thumbnails on a thread, so that the browser never waits for either.

One other thread, Blender's own, calls all the methods here. The worker runs only while it has work.
"""

import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future
from pathlib import Path
from typing import NamedTuple

from . import _catalogue, _parts, _textures, _thumbnails
from ._catalogue import Catalogue, Entry
from ._errors import Error
from ._thumbnails import Picture, Thumbnails


class _Request(NamedTuple):
    """Asks Blender's thread to decode an image that only Blender can."""

    path: Path
    data: bytes
    answer: "Future[_parts.Image]"


def _reason(error: Exception) -> str:
    return error.reason if isinstance(error, Error) else f"{type(error).__name__}: {error}"


class Browsing:
    def __init__(self, places: Sequence[Path], folder: Path, decode: _textures.Decode) -> None:
        self.catalogue = Catalogue()
        #: This says why the game can't be opened, or which of its archives can't.
        self.problem = ""
        self._places, self._folder, self._decode = places, folder, decode
        self._thumbnails: Thumbnails | None = None
        self._is_opened = self._is_listed = self._is_stopped = False
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._wanted: deque[Entry] = deque()
        #: These are being drawn, or wait in `_done`.
        self._started: set[Entry] = set()
        #: These wads and levels have yet to be listed.
        self._files: deque[Entry] = deque()
        #: The worker adds to this. None says that the list is complete.
        self._done: deque[Catalogue | tuple[Entry, Picture] | _Request | None] = deque()
        self.want([])

    @property
    def is_listing(self) -> bool:
        """Tells whether the catalogue may still grow."""
        return not self._is_listed

    @property
    def is_busy(self) -> bool:
        return self._thread is not None or bool(self._done)

    def want(self, entries: list[Entry]) -> None:
        """Asks for these thumbnails in this order, and for no others that were asked for before."""
        with self._lock:
            self._wanted = deque(each for each in entries if each not in self._started)
            if not (self._thread or self._is_stopped) and (self._wanted or not self._is_opened):
                self._thread = threading.Thread(target=self._work, name="oldbones", daemon=True)
                self._thread.start()

    def results(self) -> tuple[bool, list[tuple[Entry, Picture]]]:
        """Catches up with the worker. Returns whether there is any news, and the new thumbnails."""
        count, pictures = len(self._done), []
        for result in (self._done.popleft() for _ in range(count)):
            if result is None:
                self._is_listed = True
            elif isinstance(result, Catalogue):
                self.catalogue.extend(result)
            elif isinstance(result, _Request):
                try:
                    result.answer.set_result(self._decode(result.path, result.data))
                except Exception as error:  # The worker must not wait for ever.
                    result.answer.set_exception(error)
            else:
                self._started.discard(result[0])
                pictures.append(result)
        return count > 0, pictures

    def stop(self, seconds: float = 0) -> None:
        """Has the worker end after its present step, and waits at most so long for that."""
        with self._lock:
            self._is_stopped, thread = True, self._thread
            for each in list(self._done):
                if isinstance(each, _Request):
                    each.answer.cancel()
        if thread:
            thread.join(seconds)

    # The rest runs on the worker.

    def _decoded(self, path: Path, data: bytes) -> _parts.Image:
        request = _Request(path, data, Future())
        with self._lock:
            if self._is_stopped:
                raise CancelledError
            self._done.append(request)
        return request.answer.result()

    def _open(self) -> None:
        try:
            game = _catalogue.opened(self._places)
            single, many = _catalogue.files_of(game)
            self._thumbnails = Thumbnails(game, self._folder, self._decoded)
            self._files += many
            self.problem = next(iter(game.warnings), "")
            self._done.append(Catalogue.of(single))
        except Exception as error:  # The panel tells of it, and a thread could only print it.
            self.problem = str(error) if isinstance(error, Error) else _reason(error)
        self._is_opened = True
        if not self._files:
            self._done.append(None)
        _thumbnails.prune(self._folder)

    def _list(self, thumbnails: Thumbnails, file: Entry) -> None:
        try:
            entries = thumbnails.models_in(file)
        except Exception:  # The file stands for itself, and its thumbnail gives the reason.
            entries = [file]
        self._done.append(Catalogue.of(entries))
        if not self._files:
            self._done.append(None)

    def _draw(self, thumbnails: Thumbnails, entry: Entry) -> None:
        try:
            picture = thumbnails.picture(entry)
        except Exception as error:  # One model's failure must not end the work on the others.
            picture = Picture(problem=_reason(error))
        self._done.append((entry, picture))

    def _work(self) -> None:
        if not self._is_opened:
            self._open()
        while True:
            with self._lock:
                if self._is_stopped or not (self._thumbnails and (self._wanted or self._files)):
                    self._thread = None
                    return
                step = self._draw if self._wanted else self._list
                entry = (self._wanted or self._files).popleft()
                if step == self._draw:
                    self._started.add(entry)
            step(self._thumbnails, entry)

"""Each game's exporters, settings, panels, and what it adds to an import."""

from typing import Any

from ..scene import settings
from ..ui.operators.exporting import Exporter, collection_exporter
from . import cal3d, nwn, picotron, quake, tomb
from .tomb import boxes

_GAMES = (quake, nwn, tomb, cal3d, picotron)

CLASSES = tuple(cls for game in _GAMES for cls in game.CLASSES)
CLASSES += tuple(collection_exporter(cls) for cls in CLASSES if issubclass(cls, Exporter))
POINTERS = tuple(pointer for game in _GAMES for pointer in game.POINTERS)
settings.GROUPS[:] = POINTERS
start, stop = boxes.start_drawing, boxes.stop_drawing


def of_format(format: str) -> Any:
    """Its module has `build_materials`, `finish_import`, and the advice `RENUMBERING`."""
    return next(game for game in _GAMES if format in game.FORMATS)

"""Adds the nodes that only Neverwinter Nights has, with their settings."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import display as display
from . import operators, panels, properties
from .particles import following

if TYPE_CHECKING:
    from ....importer.context import ImportContext

MODULES = (properties, following, operators, panels)
POINTERS = (*properties.POINTERS, *following.POINTERS)


def finish_import(context: "ImportContext") -> None:
    from . import importing

    importing.finish(context)


def finish_export(hierarchy: Any, _: Sequence[Any], model: Any) -> None:
    from . import exporting

    exporting.add_pictures(hierarchy, model)
    exporting.add_scrolling(model)

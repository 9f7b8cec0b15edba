"""Adds the nodes that only Neverwinter Nights has, with their settings."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import at_rest, operators, panels, properties
from . import display as display
from .particles import following

if TYPE_CHECKING:
    from ....importer.context import ImportContext

MODULES = (properties, at_rest, following, operators, panels)
POINTERS = (*properties.POINTERS, *at_rest.POINTERS, *following.POINTERS)


def finish_import(context: "ImportContext") -> None:
    from . import importing

    importing.finish(context)


def finish_export(hierarchy: Any, _: Sequence[Any], model: Any) -> None:
    from . import exporting

    exporting.add_pictures(hierarchy, model)
    exporting.add_scrolling(model)

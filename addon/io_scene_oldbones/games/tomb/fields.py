"""Draws the rows that the panels for Tomb Raider share."""

from collections.abc import Iterable
from typing import Any

from bpy.types import UILayout

from .mesh_tree import CLICK, SECTOR


def draw_fields(layout: UILayout, block: Any, names: Iterable[str]) -> None:
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    for name in names:
        column.prop(block, name)


def draw_offset(layout: UILayout, units: Iterable[float]) -> None:
    column = layout.column(align=True)
    for word, size in (("Sectors", SECTOR), ("Clicks", CLICK)):
        numbers = ", ".join(f"{round(each / size, 2) + 0:g}" for each in units)
        column.label(text=f"{word}: {numbers}")

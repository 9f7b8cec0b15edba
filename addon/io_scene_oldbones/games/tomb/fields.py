"""Draws the rows that the panels for Tomb Raider share."""

from collections.abc import Iterable
from typing import Any

from bpy.types import Context, UILayout

from ...scene import models
from .mesh_tree import CLICK, SECTOR


def draw_fields(layout: UILayout, block: Any, names: Iterable[str]) -> None:
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    for name in names:
        column.prop(block, name)


def labelled(layout: UILayout, text: str) -> UILayout:
    """Returns a row with a short label, which leaves the most room for a name."""
    split = layout.split(factor=0.2, align=True)
    split.label(text=text)
    return split.row(align=True)


def draw_box(layout: UILayout, block: Any, name: str) -> None:
    """Draws a box's six sides, with the two of each axis in a row."""
    column = layout.column(align=True)
    for index, axis in enumerate("XYZ"):
        row = column.row(align=True)
        row.prop(block, name, index=index, text=f"-{axis}")
        row.prop(block, name, index=index + 3, text=f"+{axis}")


def active_clip(context: Context) -> Any:
    return models.require_action(models.require_active(context)).oldbones_tomb


def chosen_row(clip: Any, name: str) -> Any:
    """Returns the chosen row of one of the clip's tables, if there is one."""
    rows, index = getattr(clip, name), getattr(clip, f"{name}_index")
    return rows[index] if 0 <= index < len(rows) else None


def draw_table(layout: UILayout, clip: Any, name: str, rows: int = 3) -> None:
    """Draws a list that does not grow with its rows, so what is below it stays in its place."""
    row = layout.row()
    row.template_list(
        f"OLDBONES_UL_{name}", "", clip, name, clip, f"{name}_index", rows=rows, maxrows=rows
    )
    buttons = row.column(align=True)
    buttons.operator("oldbones.add_row", text="", icon="ADD").table = name.upper()
    buttons.operator("oldbones.remove_row", text="", icon="REMOVE").table = name.upper()


def draw_offset(layout: UILayout, units: Iterable[float]) -> None:
    column = layout.column(align=True)
    for word, size in (("Sectors", SECTOR), ("Clicks", CLICK)):
        numbers = ", ".join(f"{round(each / size, 2) + 0:g}" for each in units)
        column.label(text=f"{word}: {numbers}")

"""Gives the sidebar's panels and lists their base classes."""

import textwrap
from collections.abc import Callable
from operator import attrgetter
from typing import Any

import blf
from bpy.types import Context, UILayout

from ..scene import models


class Sidebar:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "oldbones"


class OfModel(Sidebar):
    """Shows a panel while the active model is one that it `suits`."""

    suits: Callable[[models.SceneModel], object] = bool

    @classmethod
    def poll(cls, context: Context) -> bool:
        model = models.find_active(context)
        return bool(model and cls.suits(model))


class OfClip(OfModel):
    suits = attrgetter("action")


class Rows:
    """Gives a list's `draw_row` the few of Blender's many arguments that it needs."""

    def draw_item(
        self: Any, context: Context, layout: UILayout, _: Any, row: Any, _i: int, _a: Any, _p: str
    ) -> None:
        self.draw_row(context, layout, row)


def draw_text(layout: UILayout, context: Context, text: str, least: int = 0) -> None:
    """Draws text over as many labels as it needs, or `least`, since a label is one line."""
    letters = context.region.width / (6.2 * context.preferences.system.ui_scale) - 10
    column = layout.column(align=True)
    column.scale_y = 0.8
    lines = textwrap.wrap(text, max(int(letters), 12))
    for line in lines + [""] * (least - len(lines)):
        column.label(text=line, translate=False)


def shortened(context: Context, text: str, units: float) -> str:
    """Cuts the middle out of a text that is wider than the sidebar less so many of Blender's units.

    Blender would cut off the end, where like names differ.
    """
    scale = context.preferences.system.ui_scale
    blf.size(0, context.preferences.ui_styles[0].widget.points * scale)
    room, cut, kept = context.region.width - 20 * scale * units, text, len(text)
    while kept > 4 and blf.dimensions(0, cut)[0] > room:
        kept -= 1
        head, tail = text[: kept // 2].rstrip(), text[kept // 2 - kept :].lstrip()
        cut = f"{head}\N{HORIZONTAL ELLIPSIS}{tail}"
    return cut

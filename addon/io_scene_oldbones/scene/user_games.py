"""Defines a game of the user's, as the preferences keep it."""

import os
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, StringProperty
from bpy.types import Context, PropertyGroup


def _note_change(_: PropertyGroup, context: Context) -> None:
    """Blender notices no change in a group, and so would not save the preferences."""
    context.preferences.is_dirty = True


def _make_absolute(place: Any, context: Context) -> None:
    """Blender's file browser gives a path from the open .blend, which no other could follow."""
    if place.path.startswith("//"):
        place.path = os.path.abspath(bpy.path.abspath(place.path))  # noqa: PTH100
    _note_change(place, context)


class OldbonesPlace(PropertyGroup):
    path: StringProperty(
        name="Path",
        description="An archive or a folder, whose files win over those of the game",
        subtype="FILE_PATH",
        update=_make_absolute,
    )


class OldbonesGame(PropertyGroup):
    name: StringProperty(
        name="Name", description="What the browser calls this game", update=_note_change
    )
    path: StringProperty(
        name="Game",
        description="The folder of an install or a mod, or an archive",
        subtype="FILE_PATH",
        update=_make_absolute,
    )
    more: CollectionProperty(type=OldbonesPlace)
    is_searched: BoolProperty(
        name="Search for Missing Files",
        description="Let every import and export look here last for supermodels, textures "
        "and palettes",
        update=_note_change,
    )

    def places(self) -> tuple[Path, ...]:
        """Returns where its files are, the strongest first."""
        paths = (each.path for each in (*self.more, self))
        return tuple(Path(path).absolute() for path in paths if path)

"""Holds what the sidebar shows and no .blend file needs."""

import bpy
from bpy.props import CollectionProperty, IntProperty, StringProperty
from bpy.types import PropertyGroup

from ..scene import playback
from .operators import checking


class OldbonesWindow(PropertyGroup):
    clip_index: IntProperty(
        name="Clip",
        description="Click a clip to play it",
        get=playback.active_track_index,
        set=playback.play_track,
    )
    checked: StringProperty(description="The model that the findings are about")
    checked_for: StringProperty(description="The format that it was checked for")
    findings: CollectionProperty(type=checking.OldbonesFinding)
    finding_index: IntProperty(
        name="Finding", description="Click to select the culprit", update=checking.select_culprit
    )


POINTERS = ((bpy.types.WindowManager, "oldbones", OldbonesWindow),)

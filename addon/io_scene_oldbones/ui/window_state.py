"""Holds what the sidebar shows and no .blend file needs."""

import bpy
from bpy.props import IntProperty
from bpy.types import PropertyGroup

from ..scene import playback, reports


class OldbonesWindow(PropertyGroup):
    clip_index: IntProperty(
        name="Clip",
        description="Click a clip to play it",
        get=playback.active_track_index,
        set=playback.play_track,
    )

    @property
    def findings(self) -> list[reports.Entry]:
        """Gives a script the messages that the Checks panel lists."""
        report = reports.current(bpy.context)
        return list(report.entries) if report else []


POINTERS = ((bpy.types.WindowManager, "oldbones", OldbonesWindow),)

"""Holds the settings of a model and of its clips."""

import bpy

from . import groups

OldbonesNwnCollection = groups.group("OldbonesNwnCollection", __name__, groups.properties("model"))
OldbonesNwnAction = groups.group("OldbonesNwnAction", __name__, groups.properties("clip"))
POINTERS = (
    (bpy.types.Collection, "oldbones_nwn", OldbonesNwnCollection),
    (bpy.types.Action, "oldbones_nwn", OldbonesNwnAction),
)

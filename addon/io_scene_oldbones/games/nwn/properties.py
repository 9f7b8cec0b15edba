"""Holds the settings of a model and of its clips."""

import bpy
from bpy.props import BoolProperty

from . import events, groups, supermodels

_MODEL = groups.properties("model") | {
    "supermodel": groups.properties("model", update=supermodels.follow)["supermodel"],
    "for_original_game": BoolProperty(
        name="Original Game",
        description="Export splits skins into pieces of 17 bones, which version 1.69 needs",
        options=set(),
    ),
    "shadow_meshes": BoolProperty(
        name="Shadow Meshes",
        description="Export adds undrawn meshes that cast the shadow, since a skin casts none",
        options=set(),
    ),
}

OldbonesNwnCollection = groups.group("OldbonesNwnCollection", __name__, _MODEL)
OldbonesNwnAction = groups.group(
    "OldbonesNwnAction", __name__, groups.properties("clip"), events.Events
)
POINTERS = (
    (bpy.types.Collection, "oldbones_nwn", OldbonesNwnCollection),
    (bpy.types.Action, "oldbones_nwn", OldbonesNwnAction),
)

"""Holds the settings of a material."""

import bpy

from .. import groups

OldbonesNwnMaterial = groups.group("OldbonesNwnMaterial", __name__, groups.properties("material"))
POINTERS = ((bpy.types.Material, "oldbones_nwn", OldbonesNwnMaterial),)

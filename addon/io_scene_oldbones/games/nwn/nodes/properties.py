"""Holds the settings of a node, which is a bone or an artist's own object."""

import bpy
from bpy import props
from bpy.types import Context, PropertyGroup

from ....scene import settings
from .. import groups, keywords
from . import display, objects


def _node_changed(group: PropertyGroup, _: Context) -> None:
    if not settings.is_importing():
        display.follow_settings(group)


_TYPE = props.EnumProperty(
    name="Type",
    items=[(name, name, "") for name in keywords.NODE_TYPES],
    options=set(),
    update=_node_changed,
)
_SETTINGS = {"node_type": _TYPE, **groups.properties(*keywords.NODE_TYPES, update=_node_changed)}

OldbonesNwnBone = groups.group("OldbonesNwnBone", __name__, dict(_SETTINGS))
OldbonesNwnObject = groups.group(
    "OldbonesNwnObject", __name__, dict(_SETTINGS), objects.ObjectSettings
)
POINTERS = (
    (bpy.types.Bone, "oldbones_nwn", OldbonesNwnBone),
    (bpy.types.Object, "oldbones_nwn", OldbonesNwnObject),
)

"""Lets the key I work on a value at rest, by showing the active node's values through the scene.

Blender tells an operator which property is under the mouse only if that has a path, and the
settings of a bone have none. The scene stores nothing of them.
"""

from typing import Any

import bpy
from bpy.types import Context

from .. import groups, keywords
from . import node

_POINTER = "oldbones_nwn_at_rest"


def _forwarded(setting: keywords.Setting) -> Any:
    def get(_: Any) -> Any:
        own = node.active(bpy.context)
        nothing = (0.0,) * 3 if setting.kind == "colour" else 0.0
        return getattr(own.settings, setting.name) if own else nothing

    def put(_: Any, value: Any) -> None:
        if own := node.active(bpy.context):
            setattr(own.settings, setting.name, value)

    return groups.property_of(setting, get=get, set=put)


def hovered(context: Context) -> str:
    """Returns the name of the value at rest that is under the mouse, or nothing."""
    _, path, _ = getattr(context, "property", None) or (None, "", 0)
    pointer, _, name = path.partition(".")
    return name if pointer == _POINTER else ""


OldbonesNwnAtRest = groups.group(
    "OldbonesNwnAtRest",
    __name__,
    {each.name: _forwarded(each) for each in keywords.of(*keywords.NODE_TYPES) if each.keyable},
)
POINTERS = ((bpy.types.Scene, _POINTER, OldbonesNwnAtRest),)

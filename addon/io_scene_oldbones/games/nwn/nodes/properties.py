"""Holds the settings of a node, which is a bone or an artist's own object."""

from pathlib import Path
from typing import Any

import bpy
from bpy import props
from bpy.types import Context

from ....scene import settings, stored
from ....scene.names import without_number
from .. import groups, keywords, labels
from . import display, node, objects, presets


def _node_changed(group: Any, context: Context) -> None:
    for each in () if settings.is_importing() else node.with_settings(group, context):
        display.follow_settings(each)


def _type_changed(group: Any, context: Context) -> None:
    for each in () if settings.is_importing() else node.with_settings(group, context):
        presets.start(each)
    _node_changed(group, context)


def _name_of(image: bpy.types.Image) -> str:
    return Path(without_number(image.name)).stem


def _image_changed(group: Any, context: Context) -> None:
    stored.guard_pointers(group.id_data)
    if group.image and not settings.is_importing():
        group.texture = _name_of(group.image)
    else:
        _node_changed(group, context)


def _texture_changed(group: Any, context: Context) -> None:
    """Lets go of the picture once another texture is named, such as one of the game's."""
    if group.image and group.texture != _name_of(group.image) and not settings.is_importing():
        group.image = None
    else:
        _node_changed(group, context)


class Pictured:
    image: props.PointerProperty(
        type=bpy.types.Image,
        name="Picture",
        description="The particles' picture, which is exported as their texture",
        options=set(),
        update=_image_changed,
    )


def _settings() -> dict[str, Any]:
    node_type = props.EnumProperty(
        name="Type",
        description="What the node is in the game",
        items=[(name, *labels.TYPES[name]) for name in keywords.NODE_TYPES],
        options=set(),
        update=_type_changed,
    )
    found = groups.properties(*keywords.NODE_TYPES, update=_node_changed)
    texture = groups.properties("emitter", update=_texture_changed)["texture"]
    return {"node_type": node_type, **found, "texture": texture}


OldbonesNwnBone = groups.group("OldbonesNwnBone", __name__, _settings(), Pictured)
OldbonesNwnObject = groups.group(
    "OldbonesNwnObject", __name__, _settings(), Pictured, objects.ObjectSettings
)
POINTERS = (
    (bpy.types.Bone, "oldbones_nwn", OldbonesNwnBone),
    (bpy.types.Object, "oldbones_nwn", OldbonesNwnObject),
)

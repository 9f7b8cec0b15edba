"""Makes property groups from the core's own table of keywords."""

from typing import Any

import bpy
from bpy import props
from bpy.types import Context, PropertyGroup

from ...scene import settings
from . import keywords, nodes

_SUGGESTIONS = {
    "classification": ("Character", "Tile", "Effect", "Door", "Item", "Other"),
    "renderhint": ("None", "NormalAndSpecMapped", "NormalTangents"),
    "update": ("Fountain", "Single", "Explosion", "Lightning"),
    "blend": ("Normal", "Lighten", "Punch-Through"),
    "render_mode": (
        "Normal",
        "Linked",
        "Motion_Blur",
        "Billboard_to_Local_Z",
        "Billboard_to_World_Z",
        "Aligned_to_World_Z",
        "Aligned_to_Particle_Dir",
    ),
}


def _node_changed(group: PropertyGroup, _: Context) -> None:
    if not settings.is_importing():
        nodes.follow_settings(group)


def _property(setting: keywords.Setting, **options: Any) -> Any:
    # Clips key the pose bone, never these.
    options |= {
        "name": setting.name,
        "options": set(),
        "description": f"The keyword {setting.name}",
    }
    if setting.kind == "text":
        if choices := _SUGGESTIONS.get(setting.name):
            options["search"] = lambda _self, _context, _text: choices
        return props.StringProperty(**options)
    if setting.kind == "colour":
        return props.FloatVectorProperty(
            subtype="COLOR", default=[setting.fallback] * 3, soft_min=0, soft_max=1, **options
        )
    make, cast = {
        "bool": (props.BoolProperty, bool),
        "int": (props.IntProperty, int),
        "float": (props.FloatProperty, float),
    }[setting.kind]
    return make(default=cast(setting.fallback), **options)


def _group(name: str, properties: dict[str, Any]) -> type:
    return type(
        name, (PropertyGroup,), {"__annotations__": properties, "ATTRIBUTES": frozenset(properties)}
    )


def _properties(*owners: str, **options: Any) -> dict[str, Any]:
    return {setting.name: _property(setting, **options) for setting in keywords.of(*owners)}


_TYPE = props.EnumProperty(
    name="Type",
    items=[(name, name, "") for name in keywords.NODE_TYPES],
    options=set(),
    update=_node_changed,
)

POINTERS = tuple(
    (owner, "oldbones_nwn", _group(f"OldbonesNwn{owner.__name__}", properties))
    for owner, properties in (
        (bpy.types.Collection, _properties("model")),
        (bpy.types.Action, _properties("clip")),
        (bpy.types.Material, _properties("material")),
        (
            bpy.types.Bone,
            {"node_type": _TYPE, **_properties(*keywords.NODE_TYPES, update=_node_changed)},
        ),
    )
)
CLASSES = tuple(group for _, _, group in POINTERS)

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
    fields = {"__annotations__": properties, "ATTRIBUTES": frozenset(properties)}
    return type(name, (PropertyGroup,), fields | {"__module__": __name__})


def _properties(*owners: str, **options: Any) -> dict[str, Any]:
    return {setting.name: _property(setting, **options) for setting in keywords.of(*owners)}


_TYPE = props.EnumProperty(
    name="Type",
    items=[(name, name, "") for name in keywords.NODE_TYPES],
    options=set(),
    update=_node_changed,
)

OldbonesNwnCollection = _group("OldbonesNwnCollection", _properties("model"))
OldbonesNwnAction = _group("OldbonesNwnAction", _properties("clip"))
OldbonesNwnMaterial = _group("OldbonesNwnMaterial", _properties("material"))
OldbonesNwnBone = _group(
    "OldbonesNwnBone",
    {"node_type": _TYPE, **_properties(*keywords.NODE_TYPES, update=_node_changed)},
)
POINTERS = (
    (bpy.types.Collection, "oldbones_nwn", OldbonesNwnCollection),
    (bpy.types.Action, "oldbones_nwn", OldbonesNwnAction),
    (bpy.types.Material, "oldbones_nwn", OldbonesNwnMaterial),
    (bpy.types.Bone, "oldbones_nwn", OldbonesNwnBone),
)

"""Makes property groups from the core's own table of keywords."""

from typing import Any

from bpy import props
from bpy.types import PropertyGroup

from . import keywords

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


def group(name: str, module: str, properties: dict[str, Any], *bases: type) -> type:
    """Returns a group that exports the properties, but not those that its bases have."""
    fields = {"__annotations__": properties, "ATTRIBUTES": frozenset(properties)}
    return type(name, (*bases, PropertyGroup), fields | {"__module__": module})


def properties(*owners: str, **options: Any) -> dict[str, Any]:
    return {setting.name: _property(setting, **options) for setting in keywords.of(*owners)}

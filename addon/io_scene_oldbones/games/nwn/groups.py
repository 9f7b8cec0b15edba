"""Makes property groups from the core's own table of keywords."""

from typing import Any

from bpy import props
from bpy.types import PropertyGroup

from . import keywords, labels

SUGGESTIONS = {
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


def property_of(setting: keywords.Setting, **options: Any) -> Any:
    # Clips key the pose bone, never these.
    label = labels.LABELS[setting.name]
    options |= {"name": label.name, "options": set(), "description": labels.tooltip(setting.name)}
    if setting.kind == "text":
        if choices := SUGGESTIONS.get(setting.name):
            options["search"] = lambda _self, _context, _text: choices
        return props.StringProperty(**options)
    if setting.kind == "bool":
        return props.BoolProperty(default=bool(setting.fallback), **options)
    options |= {"soft_min": label.least, "soft_max": label.most, "subtype": label.subtype}
    if setting.kind == "colour":
        return props.FloatVectorProperty(default=[setting.fallback] * 3, **options)
    if setting.kind == "int":
        return props.IntProperty(default=int(setting.fallback), **options)
    return props.FloatProperty(default=setting.fallback, **options)


def group(name: str, module: str, properties: dict[str, Any], *bases: type) -> type:
    """Returns a group that exports the properties, but not those that its bases have."""
    fields = {"__annotations__": properties, "ATTRIBUTES": frozenset(properties)}
    return type(name, (*bases, PropertyGroup), fields | {"__module__": module})


def properties(*owners: str, **options: Any) -> dict[str, Any]:
    return {setting.name: property_of(setting, **options) for setting in keywords.of(*owners)}

"""Holds the settings of a Quake model and of its clips."""

import bpy
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    EnumProperty,
    FloatVectorProperty,
    IntProperty,
    IntVectorProperty,
)
from bpy.types import PropertyGroup

_BITS = 16


def _get_bits(settings: PropertyGroup) -> list[bool]:
    return [bool(settings.flags >> bit & 1) for bit in range(_BITS)]


def _set_bits(settings: PropertyGroup, bits: list[bool]) -> None:
    settings.flags = settings.flags >> _BITS << _BITS | sum(
        on << bit for bit, on in enumerate(bits)
    )


class OldbonesQuakeModel(PropertyGroup):
    ATTRIBUTES = ("skin_size", "hd", "flags", "sync", "eye")

    skin_size: IntVectorProperty(
        name="Skin Size",
        description="The grid that UVs are stored on; 0 is the skin's size",
        size=2,
        options=set(),
    )
    hd: BoolProperty(
        name="HD", description="Store 16 bits a coordinate, which few engines read", options=set()
    )
    flags: IntProperty(name="Flags", options=set())
    flag_bits: BoolVectorProperty(
        name="Flags", size=_BITS, get=_get_bits, set=_set_bits, options=set()
    )
    sync: IntProperty(
        name="Sync Type",
        description="0: groups of all copies play together. 1: each starts at random",
        soft_min=0,
        soft_max=1,
        options=set(),
    )
    eye: FloatVectorProperty(
        name="Eye", description="In the file's units", subtype="XYZ", options=set()
    )


class OldbonesQuakeClip(PropertyGroup):
    ATTRIBUTES = ("group", "role")

    role: EnumProperty(
        name="Role",
        description="What the clip is to a Quake II view weapon",
        items=[
            ("AUTO", "By Name", "Guessed from the clip's name"),
            *((role.upper(), role, "") for role in ("Activate", "Fire", "Idle", "Deactivate")),
        ],
        options=set(),
    )
    group: BoolProperty(
        name="Frame Group",
        description="In a Quake MDL the clip is one frame to game code, and loops by itself",
        options=set(),
    )


POINTERS = (
    (bpy.types.Collection, "oldbones_quake", OldbonesQuakeModel),
    (bpy.types.Action, "oldbones_quake", OldbonesQuakeClip),
)

"""Holds the settings of a Quake model and of its clips, skins and objects."""

import zlib
from functools import cache

import bpy
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    EnumProperty,
    FloatVectorProperty,
    IntProperty,
    IntVectorProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context, PropertyGroup

from oldbones import _core, _formats

from ...scene import stored

_BITS = 16


@cache
def engine_items(*formats: str) -> list[tuple[str, str, str, int]]:
    """Lists those formats' engines. Blender stores their numbers, so each comes from its name."""
    titles = {name: title for each in formats for name, title in _core.engines(each).items()}
    rows = [
        (name, title, f"Keep within the limits of {title}", zlib.crc32(name.encode()) >> 12)
        for name, title in titles.items()
    ]
    return [("ALL", "All Engines", "Keep within the limits of id's own, and warn of any", 0), *rows]


def _get_bits(settings: PropertyGroup) -> list[bool]:
    return [bool(settings.flags >> bit & 1) for bit in range(_BITS)]


def _set_bits(settings: PropertyGroup, bits: list[bool]) -> None:
    settings.flags = settings.flags >> _BITS << _BITS | sum(
        on << bit for bit, on in enumerate(bits)
    )


class OldbonesQuakeModel(PropertyGroup):
    ATTRIBUTES = (
        "skin_size",
        "hd",
        "flags",
        "sync",
        "eye",
        "rapo",
        "sex",
        "footsteps",
        "head_offset",
        "fixed_legs",
        "fixed_torso",
    )

    skin_size: IntVectorProperty(
        name="Skin Size",
        description="The grid that UVs are stored on; 0 is the skin's size",
        size=2,
        options=set(),
    )
    hd: BoolProperty(
        name="HD", description="Store 16 bits a coordinate, which few engines read", options=set()
    )
    rapo: BoolProperty(
        name="Hexen II (RAPO)",
        description="Write the layout of Hexen II's mission pack, which Quake's engines don't read",
        options=set(),
    )
    engine: EnumProperty(
        name="Engine",
        description="The engine whose limits count, for skins, sharp edges and the checks",
        items=engine_items(*_formats.of_game("quake")),
        options=set(),
    )
    keeps_origin: BoolProperty(
        name="Keep Origin",
        description="Leave the model where it is in Blender, and not where the game draws its kind",
        options=set(),
    )
    flags: IntProperty(
        name="Flags",
        description="The trails and other effects that the game adds, as the file's number",
        options=set(),
    )
    flag_bits: BoolVectorProperty(
        name="Effects",
        description="The game gives it this trail in flight, spins it, or leaves holes in its skin",
        size=_BITS,
        get=_get_bits,
        set=_set_bits,
        options=set(),
    )
    sync: IntProperty(
        name="Sync Type",
        description="0: groups of all copies play together. 1: each starts at random",
        soft_min=0,
        soft_max=1,
        options=set(),
    )
    eye: FloatVectorProperty(
        name="Eye",
        description="Where its eyes are, in the file's units. The game does not use this",
        subtype="XYZ",
        precision=1,
        step=100,
        options=set(),
    )
    sex: EnumProperty(
        name="Sex",
        description="How Quake III's messages speak of the player",
        items=[
            ("MALE", "Male", "The game says he"),
            ("FEMALE", "Female", "The game says she"),
            ("NEUTER", "Neuter", "The game says it"),
        ],
        options=set(),
    )
    footsteps: EnumProperty(
        name="Footsteps",
        description="The sound of the player's steps in Quake III",
        items=[
            ("NORMAL", "Normal", "They sound like plain shoes"),
            ("BOOT", "Boot", "They sound like heavy boots"),
            ("FLESH", "Flesh", "They sound like bare feet"),
            ("MECH", "Mech", "They sound like a machine"),
            ("ENERGY", "Energy", "They hum like a field of energy"),
        ],
        options=set(),
    )
    head_offset: FloatVectorProperty(
        name="Head Offset",
        description="Moves the head in Quake III's status bar, in the file's units",
        subtype="XYZ",
        precision=1,
        step=100,
        options=set(),
    )
    fixed_legs: BoolProperty(
        name="Fixed Legs",
        description="The legs always turn with the torso, and don't lean",
        options=set(),
    )
    fixed_torso: BoolProperty(
        name="Fixed Torso",
        description="The torso does not bend as the player looks up and down",
        options=set(),
    )


class OldbonesQuakeClip(PropertyGroup):
    ATTRIBUTES = ("group", "role", "loop_frames")

    loop_frames: IntProperty(
        name="Loop Frames",
        description="Quake III repeats only so many of the clip's last frames; 0 is all of them",
        min=0,
        options=set(),
    )
    role: EnumProperty(
        name="Role",
        description="What the clip is to a view weapon",
        items=[
            ("AUTO", "By Name", "Guessed from the clip's name"),
            ("ACTIVATE", "Activate", "It plays as the player raises the weapon"),
            ("FIRE", "Fire", "It plays for each shot"),
            ("IDLE", "Idle", "It repeats while the player holds the weapon"),
            ("DEACTIVATE", "Deactivate", "It plays as the player puts the weapon away"),
        ],
        options=set(),
    )
    group: BoolProperty(
        name="Frame Group",
        description="In a Quake MDL the clip is one frame to game code, and loops by itself",
        options=set(),
    )


def _guard_masks(settings: PropertyGroup, _: Context) -> None:
    stored.guard_pointers(settings.id_data)


class OldbonesQuakeSkin(PropertyGroup):
    ATTRIBUTES = ("joins_group",)

    joins_group: BoolProperty(
        name="Group with Previous",
        description="It is a further picture of the skin before it. The game shows ten a second",
        options=set(),
    )
    team: EnumProperty(
        name="Team Colour",
        description="The game gives the whole material this colour of the player's",
        items=[
            ("NONE", "None", "It keeps its colours, but for the masks"),
            ("SHIRT", "Shirt", "It takes the player's top colour"),
            ("TROUSERS", "Trousers", "It takes the player's bottom colour"),
        ],
        options=set(),
    )
    shirt_mask: PointerProperty(
        name="Shirt Mask",
        description="The skin has the shirt's colour where this image is light",
        type=bpy.types.Image,
        update=_guard_masks,
    )
    trousers_mask: PointerProperty(
        name="Trousers Mask",
        description="The skin has the trousers' colour where this image is light",
        type=bpy.types.Image,
        update=_guard_masks,
    )


class OldbonesQuakePart(PropertyGroup):
    ATTRIBUTES = ()

    file: StringProperty(
        name="Own File",
        description="With a name such as weapon, it and its children go into a file of their own",
        options=set(),
    )


POINTERS = (
    (bpy.types.Material, "oldbones_quake", OldbonesQuakeSkin),
    (bpy.types.Object, "oldbones_quake", OldbonesQuakePart),
    (bpy.types.Collection, "oldbones_quake", OldbonesQuakeModel),
    (bpy.types.Action, "oldbones_quake", OldbonesQuakeClip),
)

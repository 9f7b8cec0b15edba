"""Declares what all games keep on Blender's data-blocks. stored.py has the records."""

import bpy
from bpy.props import (
    BoolProperty,
    FloatProperty,
    FloatVectorProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import PropertyGroup

from . import clip_links, clip_rows, playback


class Recorded:
    record: StringProperty(
        description="Which part of which file this is, and fingerprints of it as it was imported",
        options={"HIDDEN"},
    )


class OldbonesPart(Recorded, PropertyGroup):
    pass


class OldbonesModel(Recorded, PropertyGroup):
    SHOWING = ("game_colours",)

    source: PointerProperty(type=bpy.types.Palette, description="Holds the imported file's bytes")
    scale: FloatProperty(
        name="Scale",
        description="The game gets the model so many times as large as it is here",
        default=1,
        min=1e-6,
        precision=3,
        options=set(),
    )
    remove: BoolProperty(
        name="Remove from File",
        description="Export leaves this model out of the file that it came from",
        options=set(),
    )
    game_colours: BoolProperty(
        name="Game Colours",
        description="What you paint takes the palette's colours at once, as the game will show it",
        default=True,
        options=set(),
    )
    partner: PointerProperty(
        type=bpy.types.Collection,
        name="Plays With",
        description="A model that stands in the same place, and plays its clip of the same number",
        poll=lambda group, other: other != group.id_data and bool(other.oldbones.record),
        update=playback.take_partner,
        options=set(),
    )


class OldbonesClip(Recorded, PropertyGroup):
    fps: FloatProperty(description="The frame rate that the keys are for; 0 is the scene's own")
    rate: FloatProperty(description="Frames a second in a format that stores every frame, else 0")
    inherited: StringProperty(
        description="The supermodel that has this clip. It is not exported unless it is edited"
    )
    home: StringProperty(
        description="The range that the clip had before it grew with its keys", options={"HIDDEN"}
    )
    preview: BoolProperty(
        description="The Action only shows other clips together, and is none itself"
    )
    export: BoolProperty(
        name="Export",
        description="The clip goes into exported files. Unticked, it stays only in this .blend",
        default=True,
        options=set(),
    )
    label: StringProperty(
        name="Clip",
        description="The clip's name, or what the game uses it for. Double-click to rename it",
        get=lambda clip: clip_rows.label_of(clip.id_data),
        set=lambda clip, name: clip_rows.rename(clip.id_data, name),
        options=set(),
    )
    loop: BoolProperty(
        name="Loop",
        description="The clip leads back to its start, so that the game can repeat it",
        options=set(),
        update=lambda clip, _: clip_links.follow_loop(clip.id_data),
    )


class OldbonesMaterial(Recorded, PropertyGroup):
    texture: StringProperty(name="Path", description="The texture's path as the game looks for it")
    listed: BoolProperty(
        name="Name in File",
        description="The model names this skin. A player's skins are chosen in the game instead",
        default=True,
        options=set(),
    )


class OldbonesBone(Recorded, PropertyGroup):
    twist: FloatVectorProperty(
        description="The rotation from the node's axes to the bone's", size=4, default=(1, 0, 0, 0)
    )
    built_scale: FloatProperty(
        description="The node's scale that the rest pose has built in", default=1
    )
    posed_scale: FloatVectorProperty(
        description="The rest of the node's scale, which the bone has when it is not keyed",
        size=3,
        default=(1, 1, 1),
    )


POINTERS = (
    (bpy.types.Collection, "oldbones", OldbonesModel),
    (bpy.types.Light, "oldbones", OldbonesPart),
    (bpy.types.Mesh, "oldbones", OldbonesPart),
    (bpy.types.Image, "oldbones", OldbonesPart),
    (bpy.types.Action, "oldbones", OldbonesClip),
    (bpy.types.Material, "oldbones", OldbonesMaterial),
    (bpy.types.Bone, "oldbones", OldbonesBone),
)

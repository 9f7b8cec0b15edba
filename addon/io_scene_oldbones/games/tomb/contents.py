"""Holds what a .wad2 has beside its models: its notes, sprites and animated textures."""

from typing import TYPE_CHECKING, Any

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Image, PropertyGroup

from ...scene.names import displayable

if TYPE_CHECKING:
    from ...exporter.context import ExportContext
    from ...importer.context import ImportContext

# csrc/formats/tomb/wad2_contents.h explains the rows.
_SPRITE_ROW, _FRAME_ROW = 6, 10
_TYPES = {
    "Frames": "Each face steps through the frames, from its own",
    "P-Frames": "All faces show the same frame, in TRNG",
    "UV Rotate": "The texture scrolls",
    "River Rotate": "The texture scrolls as one picture over many faces, in TRNG",
    "Half Rotate": "Half of the texture scrolls, in TRNG",
    "Video": "TombEngine plays a video on the faces",
}


class OldbonesTombSprite(PropertyGroup):
    slot: IntProperty(
        name="Slot", description="The game finds its sprites by this number", options=set()
    )
    image: PointerProperty(
        type=Image,
        name="Image",
        description="The picture that the game draws for the sprite",
        options=set(),
    )


class OldbonesTombAnimatedTexture(PropertyGroup):
    SETTINGS = ("type", "fps", "uv_rotate", "direction", "speed")

    type_number: IntProperty(options={"HIDDEN"})
    type: EnumProperty(
        name="Type",
        description="How the game animates the texture",
        items=[
            (name.upper().replace(" ", "_").replace("-", "_"), name, tip)
            for name, tip in _TYPES.items()
        ],
        get=lambda row: row.type_number,
        set=lambda row, number: setattr(row, "type_number", number),
        options=set(),
    )
    fps: FloatProperty(
        name="Frames a Second",
        description="The game shows so many of the texture's frames a second",
        precision=1,
        soft_min=0,
        options=set(),
    )
    uv_rotate: IntProperty(
        name="UV Rotate",
        description="The classic engines scroll the texture by so many pixels a frame",
        options=set(),
    )
    direction: FloatProperty(
        name="Direction",
        description="TombEngine scrolls the texture this way, in degrees",
        precision=0,
        options=set(),
    )
    speed: FloatProperty(
        name="Speed", description="How fast TombEngine scrolls the texture", options=set()
    )
    frames: IntProperty(name="Frames", description="The texture has so many frames", options=set())


class OldbonesTombWad(PropertyGroup):
    ATTRIBUTES = ()

    is_shown: BoolProperty(description="The import filled this in", options={"HIDDEN"})
    notes: StringProperty(
        name="Notes",
        description="WadTool shows this text with the wad. The game does not read it",
        options=set(),
    )
    sprites: CollectionProperty(type=OldbonesTombSprite)
    sprites_index: IntProperty(
        name="Sprite",
        description="A flat picture that the game draws, as for sparks or the sky",
        options=set(),
    )
    animated_textures: CollectionProperty(type=OldbonesTombAnimatedTexture)
    animated_textures_index: IntProperty(
        name="Animated Texture",
        description="Click a set of frames to edit how the game animates it",
        options=set(),
    )


def show(importing: "ImportContext") -> None:
    from ...importer import materials

    wad = importing.collection.oldbones.source.oldbones_tomb
    contents: dict[str, Any] = importing.document.attributes
    if wad.is_shown or importing.document.format != "wad2":
        return
    wad.is_shown, wad.notes = True, displayable(contents.get("notes", ""))
    rows = contents.get("sprites", ())
    for slot, image in zip(rows[::_SPRITE_ROW], rows[1::_SPRITE_ROW], strict=True):
        sprite = wad.sprites.add()
        sprite.slot, sprite.image = (
            slot,
            materials.embedded(importing, image) if image >= 0 else None,
        )
    while settings := contents.get(f"animated_texture{(number := len(wad.animated_textures))}"):
        row = wad.animated_textures.add()
        row.name = displayable(contents[f"animated_texture_name{number}"])
        row.type_number, row.uv_rotate = int(settings[0]), int(settings[2])
        row.fps, row.direction, row.speed = settings[1], settings[3], settings[4]
        row.frames = len(contents[f"animated_texture_frames{number}"]) // _FRAME_ROW


def read(exporting: "ExportContext") -> dict[str, Any]:
    """Returns the document's attributes, and adds the images of sprites that were changed."""
    from ...exporter import textures

    assert exporting.base
    wad = exporting.base.block.oldbones_tomb
    contents: dict[str, Any] = dict(exporting.base.document.attributes)
    texts = {"notes": wad.notes} if wad.is_shown else {}
    rows = list(contents.get("sprites", ()))
    for start, sprite in zip(range(0, len(rows), _SPRITE_ROW), wad.sprites, strict=False):
        index = textures.index_of(exporting, sprite.image, "", False) if sprite.image else None
        rows[start + 1] = rows[start + 1] if index is None else index
    for number, row in enumerate(wad.animated_textures):
        texts[f"animated_texture_name{number}"] = row.name
        settings = (row.type_number, row.fps, row.uv_rotate, row.direction, row.speed)
        contents[f"animated_texture{number}"] = tuple(map(float, settings))
    edited = {n: text for n, text in texts.items() if text != displayable(contents.get(n, ""))}
    return contents | edited | ({"sprites": tuple(rows)} if rows else {})

"""Gives what is painted on a skin the colours that the game's writer would choose for it."""

from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Image, Material, Palette, Scene

from oldbones import _colours, _core, _parts, _saving
from oldbones._formats import FORMATS
from oldbones._resolver import Resolver

from ..blender import image_data
from ..blender.nodes import image_nodes
from ..blender.shaders import Look
from ..exporter import looks, masks, textures
from ..exporter.context import ExportContext, Options
from ..scene import images, settings, stored
from ..scene.actions import clip_name
from ..scene.models import SceneModel


class Colouring:
    """Asks the writer what it would make of a model's skins, on their way to that path."""

    def __init__(self, scene: Scene, model: SceneModel, options: Options, path: Path) -> None:
        self.exporting, self.model = ExportContext(scene, model, options), model
        self.name = path.name
        self.options = options.for_writer | _saving.game_options(
            Resolver(path.parent), FORMATS[model.format]
        )
        base, name = self.exporting.base, FORMATS[model.format].palette_path
        # The palette that an MDL was read with serves outside a game's folder.
        if base and (own := base.source.companions.get(name)):
            self.options.setdefault("palette", own)
        self._parts: dict[Image, _parts.Image | None] = {}

    def skins(self) -> dict[Image, Material]:
        """Returns the images that go out as they are, and not tinted or baked into others."""
        found: dict[Image, Material] = {}
        self.exporting.looks.clear()
        slots = (slot for item in self.model.meshes for slot in item.material_slots)
        for material in dict.fromkeys(slot.material for slot in slots if slot.material):
            look = looks.of(self.exporting, material)
            if isinstance(look, Look):
                look = [look.image] if look.image and look.tint == Look().tint else []
            # Today's engines show a twin in all its colours.
            own = (each for each in look if not stored.image_record(each).get("is_twin"))
            found |= {each: material for each in own if each.size[0] and not each.library}
        return found

    def _part(self, image: Image) -> _parts.Image | None:
        """Returns it as export first read it, which tells the palette that it came with."""
        if image not in self._parts:
            index = textures.index_of(self.exporting, image, "", False)
            self._parts[image] = None if index is None else self.exporting.images[index]
        return self._parts[image]

    def matched(
        self, image: Image, material: Material, pixels: _parts.Array, with_mask: bool = True
    ) -> _parts.Image:
        """Returns those pixels of the image as indices into the game's palette."""
        exporting, (height, width) = self.exporting, pixels.shape[:2]
        part = self._part(image) or _parts.Image(name="", width=0, height=0, pixels=pixels)
        count = len(exporting.images)
        has_mask = with_mask and masks.attributes_of(exporting, material, None)
        shown = [
            replace(part, width=width, height=height, pixels=pixels),
            *exporting.images[count:],
        ]
        del exporting.images[count:]
        skin = _parts.Material(
            name="",
            origin=exporting.recall(material).get("origin", _parts.NONE),
            texture=material.oldbones.texture,
            images=np.array([0]),
            attributes={"mask": (1,)} if has_mask else {},
        )
        model = _parts.Model(
            name="",
            materials=[skin],
            clips=[_parts.Clip(name=clip_name(each), seconds=0) for each in self.model.actions],
            attributes=settings.read(self.model.collection, exporting.base_model.attributes),
        )
        document = _parts.Document(format=self.model.format, models=[model], images=shown)
        return _core.paletted(_core.to_handle(document), self.name, self.options)

    def shown(self, image: Image, material: Material, pixels: _parts.Array) -> _parts.Array:
        """Returns the colours that the game shows for them. Without holes their alpha stays."""
        matched = self.matched(image, material, pixels)
        colours = matched.palette[matched.pixels.reshape(pixels.shape[:2])]
        if matched.palette[:, 3].min() == 255:
            colours[..., 3] = pixels[..., 3]
        return np.asarray(colours)


class Canvas:
    """Follows one image while it is painted."""

    def __init__(self, image: Image, first: _parts.Array | None) -> None:
        self.seen = image_data.pixels_of(image)
        is_same_size = first is not None and first.shape == self.seen.shape
        #: A pixel that is as in one of these was not painted, or undo has taken that back.
        self.unpainted = [first if first is not None and is_same_size else self.seen, self.seen]

    def follow(self, colouring: Colouring, image: Image, material: Material) -> bool:
        """Gives newly painted pixels the game's colours, and tells whether any changed."""
        now = image_data.pixels_of(image)
        if now.shape != self.seen.shape:
            self.seen, self.unpainted = now, [now]
        is_new = np.all([(now != each).any(2) for each in (self.seen, *self.unpainted)], 0)
        self.seen = now
        if not is_new.any():
            return False
        shown = colouring.shown(image, material, now)
        is_new &= (shown != now).any(2)
        if is_new.any():
            _put(image, is_new, shown)
            self.seen = image_data.pixels_of(image)
        return bool(is_new.any())


def _put(image: Image, where: _parts.Array, pixels: _parts.Array) -> None:
    """Sets those pixels. The arguments have the top row first."""
    values, colours = image_data.floats_of(image), pixels[where] / np.float32(255)
    if image_data.is_linear(image):
        colours[:, :3] = _colours.to_linear(colours[:, :3])
    values[::-1][where] = colours
    image.pixels.foreach_set(np.ascontiguousarray(values[..., : image.channels]).ravel())
    image.update()


def convert(colouring: Colouring) -> int:
    """Has the materials show copies of their images in the game's colours; returns how many."""
    count = 0
    for image, material in colouring.skins().items():
        # An imported skin keeps what was not painted, whichever colours that has.
        if colouring.model.is_imported and stored.image_record(image):
            continue
        now = image_data.pixels_of(image)
        shown = colouring.shown(image, material, now)
        if (shown != now)[now[..., 3] > 0].any():
            copy = images.from_pixels(image.name, shown)
            copy.oldbones.record, image.use_fake_user, count = "", True, count + 1
            slots = (slot for item in colouring.model.meshes for slot in item.material_slots)
            for node in (n for slot in slots if slot.material for n in image_nodes(slot.material)):
                node.image = copy if node.image == image else node.image
    return count


def brush_palette(colouring: Colouring, image: Image, material: Material) -> Palette:
    """Returns a palette of the colours that a brush can give the skin, in the game's order."""
    colours = colouring.matched(image, material, np.zeros((1, 1, 4), np.uint8)).palette
    # A mask or an emission is what asks for the reserved colours, so the material's is left out.
    kept = colouring.matched(image, material, colours[None], with_mask=False)
    usable = colours[(kept.palette[kept.pixels.ravel()] == colours).all(1) & (colours[:, 3] > 0)]
    values = np.array(list(dict.fromkeys(map(tuple, usable[:, :3].tolist())))) / 255
    if bpy.types.PaletteColor.bl_rna.properties["color"].subtype != "COLOR_GAMMA":
        values = _colours.to_linear(values)
    name = f"{colouring.model.name} colours"
    palette = bpy.data.palettes.get((name, None)) or bpy.data.palettes.new(name)
    palette.colors.clear()
    for colour in values.tolist():
        palette.colors.new().color = colour
    return palette

"""Gets the pixels of a material's maps, for a target that takes them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from bpy.types import Image

from oldbones import _colours, _parts, _textures

from ..blender import baking, image_data, maps, shaders
from ..blender.maps import Map
from ..blender.shaders import Look
from ..scene.names import without_number
from . import looks, textures
from .context import ExportContext
from .looks import ShownMaterial, bake_size

NORMALS, HEIGHT, GLOW = 1, 4, 5
_TITLES = ("colours", "normal map", "specular map", "roughness map", "height map", "glow map")


class Picture(NamedTuple):
    """Describes what a slot shows."""

    #: It adds the pixels to the document, and returns their index if there are any.
    add: Callable[[], int | None]
    #: It goes by this name unless it has one in the game. Without one it is named after its slot.
    name: str = ""
    #: This is the image that it comes from, and whether that image's file would do for it.
    image: Image | None = None
    is_whole: bool = False
    is_layered: bool = False


def stem_of(image: Image) -> str:
    return Path(without_number(image.name)).stem


def _values(found: Map, slot: int) -> _parts.Array:
    """Returns a map's bytes. The game reads red, and of a normal map also green."""
    rgba, factor = image_data.values_of(found.look.image), found.look.tint[0]
    if slot == NORMALS and factor != 1:
        normals = factor * (2 * rgba[..., :3] - 1)
        normals[..., 2] = 1 + min(max(factor, 0), 1) * (2 * rgba[..., 2] - 2)
        lengths = np.linalg.norm(normals, axis=2, keepdims=True).clip(1e-6)
        rgba[..., :3] = normals / lengths / 2 + 0.5
    elif slot != NORMALS and (found.channel != 0 or factor != 1):
        grey = image_data.grey_of(rgba) if found.channel is None else rgba[..., found.channel]
        rgba[..., :3] = factor * grey[..., None]
    rgba[..., 3] = 1
    return image_data.as_bytes(rgba, is_linear=False)


class MapReader:
    def __init__(self, exporting: ExportContext) -> None:
        self.exporting = exporting
        self._indices: dict[Hashable, int | None] = {}

    def add(self, key: Hashable, pixels: Callable[[], _parts.Array]) -> int | None:
        """Returns the index of the pixels, which are read once for each key."""
        if key not in self._indices:
            rgba, self._indices[key] = pixels(), len(self.exporting.images)
            part = _parts.Image(name="map", width=rgba.shape[1], height=rgba.shape[0], pixels=rgba)
            self.exporting.images.append(part)
        return self._indices[key]

    def _colours(self, look: Look) -> int | None:
        index = textures.index_of(self.exporting, look.image, "", copies=False)
        if index is None:
            return None
        part = self.exporting.images[index]
        pixels = part.pixels.reshape(part.height, part.width, -1)
        is_clear = pixels.shape[2] > 1 and not look.uses_alpha and pixels[..., 3].min() < 255
        if look.tint == Look().tint and not is_clear:
            return index
        rgba = pixels if pixels.shape[2] > 1 else part.palette[pixels[..., 0]]
        opaque = np.array((0, 0, 0, 255), np.uint8)
        return self.add((look.image, look.tint), lambda: _colours.tinted(rgba, look.tint) | opaque)

    def of_colours(self, look: Look) -> Picture:
        is_whole = look.tint == Look().tint
        name = stem_of(look.image) if is_whole else ""
        return Picture(lambda: self._colours(look), name, look.image, is_whole)

    def _baked(self, shown: ShownMaterial, found: Map, slot: int, flat: Look | None) -> Picture:
        shader = maps.principled(shown.material)
        assert shader
        kinds: dict[int, baking.Shown] = {NORMALS: "NORMAL", GLOW: "GLOW"}
        kind = kinds.get(slot, "NUMBER")
        socket = found.socket if kind == "NUMBER" else None

        def bake() -> _parts.Array:
            with baking.showing(
                shown.material, shader.socket.node, shader.groups, socket, bool(flat)
            ) as stand_in:
                if shown.bake and not flat:
                    return shown.bake(stand_in, kind)
                return baking.bake_flat(stand_in, "", bake_size([shown.material], 4), kind)

        return Picture(lambda: self.add((shown.number, slot), bake))

    def _lies_like_colours(self, shown: ShownMaterial, look: Look) -> bool:
        colours = looks.of(self.exporting, shown.material)
        if shown.bake or not isinstance(colours, Look) or colours.colour:
            colours = Look()
        elif not colours.image:
            colours = Look(uv_map=shaders.flat_uv_map(shown.material) or "")
        first, second = (
            (each.uv_map or shown.usual_uv_map, np.array(each.mapping or np.identity(4)))
            for each in (look, colours)
        )
        return not shown.has_new_uvs and first[0] == second[0] and np.allclose(first[1], second[1])

    def _of_values(self, found: Map, slot: int) -> Picture:
        image: Image = found.look.image
        key = (image, slot == NORMALS, found.channel, found.look.tint)

        def add() -> int | None:
            if image.size[0]:
                return self.add(key, lambda: _values(found, slot))
            return textures.index_of(self.exporting, image, "", copies=False)

        is_whole = not found.channel and found.look.tint == Look().tint
        return Picture(add, stem_of(image) if is_whole else "", image, is_whole)

    def _map(self, shown: ShownMaterial, found: Map, slot: int) -> Picture | None:
        """Returns a map on the UVs of the material's colours, or warns if there is none."""
        shader, name = maps.principled(shown.material), shown.material.name
        can_bake = shader and (slot == NORMALS or found.groups == shader.groups)
        look = found.look if found.look.image else maps.flat_look(found)
        is_aligned = look and self._lies_like_colours(shown, look)
        if shown.bake and can_bake and not is_aligned:
            return self._baked(shown, found, slot, None)
        if not (look and (found.look.image or can_bake)):
            self.exporting.warnings.append(
                f'the {_TITLES[slot]} of "{name}" is not made of images, so it is left out; '
                "bake it to one"
            )
            return None
        if not is_aligned:
            self.exporting.warnings.append(
                f'the {_TITLES[slot]} of "{name}" has other UVs than its colours, but the game '
                "gives it theirs; map both alike"
            )
        if not found.look.image:
            return self._baked(shown, found, slot, look)
        return self.of_colours(look) if slot == GLOW else self._of_values(found, slot)

    def further(self, shown: ShownMaterial) -> list[Picture | None]:
        """Returns what the slots after the first show."""
        found = dict(enumerate(maps.of(shown.material), 1))
        if shown.bake and (height := found[HEIGHT]) and not height.look.image:
            # The game shades by normals, which is what such bumps are for.
            found[NORMALS], found[HEIGHT] = Map(Look(), None, height.groups), None
        return [each and self._map(shown, each, slot) for slot, each in found.items()]


def read_maps(exporting: ExportContext, shown: Sequence[ShownMaterial]) -> list[_parts.Material]:
    """Returns a further material for each map, with its pixels, as glTF's writer takes them."""
    reader, found = MapReader(exporting), []
    for each in shown:
        each.part.attributes |= exporting.game.gltf_attributes(each.material)
        for slot, picture in enumerate(reader.further(each), 1):
            if picture and (index := picture.add()) is not None:
                name = picture.name or f"{each.part.name} {_TITLES[slot]}"
                exporting.images[index] = replace(exporting.images[index], name=name)
                attributes: _parts.Attributes = {"map_of": (each.number, slot)}
                found.append(
                    _parts.Material(name=name, images=np.array([index]), attributes=attributes)
                )
    # Blender names an image after its file, with the extension.
    for index, image in enumerate(exporting.images):
        if _textures.is_image_file(image.name):
            exporting.images[index] = replace(image, name=Path(image.name).stem)
    return found

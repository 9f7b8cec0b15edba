"""Gives a glTF's materials what a game can show: one image or colour each, and perhaps maps."""

from dataclasses import replace

import numpy as np

from . import _colours, _parts, _textures
from ._errors import LimitError
from ._formats import Format
from ._gltf_materials import EMISSION_SLOT
from ._parts import Array

_MOST_BYTES = 2 << 30
# Faces in plain colours get squares of so many pixels each way, in an image with so many a row.
_SWATCH, _SWATCHES = 4, 32


class _Painter:
    def __init__(self, model: _parts.Model, images: list[_parts.Image], target: Format) -> None:
        self.old_images, self.target = images, target
        self.images: list[_parts.Image] = []
        self.maps: list[_parts.Material] = []
        self._bytes = 0
        # Materials that look alike share their images.
        self._painted_by: dict[object, _parts.Material] = {}
        self._map_images: dict[int, Array] = {}
        #: This has the image in each slot of each old material.
        self._old_maps: dict[int, dict[int, int]] = {}
        for each in (each for each in model.materials if "map_of" in each.attributes):
            owner, slot = map(int, each.attributes["map_of"])
            self._old_maps.setdefault(owner, {})[slot] = int(each.images[0])

    def _add(self, name: str, pixels: Array) -> Array:
        """Returns a material's list of images."""
        self._bytes += pixels.nbytes
        if self._bytes > _MOST_BYTES:
            raise LimitError("its materials' images pass the limit of 2 GiB of memory")
        pixels.flags.writeable = False  # The core then borrows them.
        height, width = pixels.shape[:2]
        self.images.append(_parts.Image(name=name, width=width, height=height, pixels=pixels))
        return np.array([len(self.images) - 1])

    def _colours_of(self, image: int | None, tint: Array, mode: str) -> Array:
        """Returns the image times the tint, with the alpha that its mode lets count."""
        if image is None:
            pixels = _colours.plain_pixels(tint[:3])
        else:
            pixels = _textures.rgba_of(self.old_images[image])
            pixels = _colours.tinted(pixels, tuple(_colours.to_linear(tint[:3]))).copy()
        levels = np.arange(256)
        alphas = {"BLEND": levels * tint[3] + 0.5, "MASK": 255 * (levels >= 128)}
        pixels[..., 3] = alphas.get(mode, np.full(256, 255)).astype(np.uint8)[pixels[..., 3]]
        return pixels

    def _with_glow(self, part: _parts.Material, pixels: Array, emitted: Array) -> Array:
        """Lets the emission count where it is brighter, and tells a game with masks where."""
        shape = np.maximum(pixels.shape[:2], emitted.shape[:2])
        pixels, emitted = (_colours.resized(each, shape) for each in (pixels, emitted))
        pixels[..., :3] = np.maximum(pixels[..., :3], emitted[..., :3])
        if self.target.vertex_frames == "ALL" or self.target.replaces:
            mask = _colours.mask_of(_colours.glowing_parts(pixels, emitted))
            part.attributes["mask"] = tuple(self._add("mask", mask).tolist())
        return pixels

    def _painted(
        self, name: str, image: int | None, glow: int | None, tint: Array, mode: str, has_maps: bool
    ) -> _parts.Material:
        """Returns a material with an image, or with only a colour if that will do."""
        part, pixels = _parts.Material(name=name), self._colours_of(image, tint, mode)
        if glow is not None:
            pixels = self._with_glow(part, pixels, _textures.rgba_of(self.old_images[glow]))
        if image is None and not has_maps and (pixels == (*pixels[0, 0, :3], 255)).all():
            colour = tint[:3] if glow is None else pixels[0, 0, :3] / 255
            part.attributes["colour"] = tuple(colour.tolist())
        elif image is not None and glow is None and (tint == 1).all():
            part.images = self._add(self.old_images[image].name, pixels)
        else:
            part.images = self._add(name, pixels)
        return part

    def paint(self, material: _parts.Material, index: int, new_index: int) -> _parts.Material:
        own = material.attributes
        tint, mode = own.get("tint", (1, 1, 1, 1)), str(own.get("alpha_mode"))
        image = int(material.images[0]) if len(material.images) else None
        maps = self._old_maps.get(index, {})
        glow = None if self.target.holds_maps else maps.get(EMISSION_SLOT)
        for slot, old in maps.items() if self.target.holds_maps else ():
            if old not in self._map_images:
                own_map = self.old_images[old]
                self._map_images[old] = self._add(own_map.name, _textures.rgba_of(own_map))
            self.maps.append(_parts.Material(name=material.name, images=self._map_images[old]))
            self.maps[-1].attributes["map_of"] = (new_index, slot)
        has_maps = bool(maps) and self.target.holds_maps
        recipe = (image, glow, tint, mode, has_maps)
        if recipe not in self._painted_by:
            painted = self._painted(material.name, image, glow, np.array(tint), mode, has_maps)
            self._painted_by[recipe] = painted
        part = self._painted_by[recipe]
        kept = {"variant": own["variant"]} if "variant" in own else {}
        if own.get("two_sided") == (1,) and self.target.shows_backs:
            kept["two_sided"] = (1,)
        return replace(part, name=material.name, attributes=part.attributes | kept)

    def paint_vertex_colours(self, model: _parts.Model) -> None:
        """Moves the vertex colours of meshes without textures into an image, a colour a face."""
        plain = np.array([each.attributes.get("colour", (-1,) * 3) for each in model.materials])
        meshes, rows = [], []
        for mesh in model.meshes:
            layer = next((each for each in mesh.layers if each.name == "colour"), None)
            if layer and (own := plain[mesh.face_materials]).min() >= 0:
                corners = layer.floats.reshape(-1, 4)[mesh.corners, :3]
                means = np.add.reduceat(corners, mesh.face_starts[:-1]) / 3
                meshes.append(mesh)
                rows.append(_colours.to_srgb(_colours.to_linear(means) * _colours.to_linear(own)))
        if not meshes:
            return
        for steps in (255, 31, 15, 9):
            levels = (np.concatenate(rows) * steps).round()
            found, cells = np.unique(levels, axis=0, return_inverse=True)
            if len(found) <= _SWATCHES**2:
                break
        side = int(np.ceil(np.sqrt(len(found))))
        swatches = np.full((side, side, 4), 255, np.uint8)
        swatches[..., :3] = np.resize(found * 255 / steps + 0.5, (side, side, 3))
        pixels = swatches.repeat(_SWATCH, 0).repeat(_SWATCH, 1)
        model.materials.append(
            _parts.Material(name=model.name, images=self._add(model.name, pixels))
        )
        row, column = np.divmod(cells.ravel(), side)
        uvs = np.column_stack([column + 0.5, side - row - 0.5]) / side
        ends = np.cumsum([len(each) for each in rows])
        for mesh, own in zip(meshes, np.split(uvs, ends[:-1]), strict=True):
            mesh.uv_sets = [_parts.UvSet(name="UVMap", uvs=own.repeat(3, 0))]
            mesh.face_materials = np.full(len(own), len(model.materials) - 1)
            mesh.layers = [each for each in mesh.layers if each.name != "colour"]


def fit(
    model: _parts.Model, images: list[_parts.Image], target: Format
) -> tuple[list[_parts.Image], list[str]]:
    """Replaces the model's materials. Returns their images, and names what the game can't have."""
    painter = _Painter(model, images, target)
    has_skins = target.vertex_frames == "ALL" or target.replaces
    shown = {index for mesh in model.meshes for index in np.unique(mesh.face_materials).tolist()}
    skins = {i for i, each in enumerate(model.materials) if "variant" in each.attributes} - shown
    kept = sorted(shown | skins if has_skins else shown)
    lost = ["further skins"] if skins and not has_skins else []
    sides = (model.materials[index].attributes.get("two_sided") for index in shown)
    if (1,) in sides and not target.shows_backs:
        lost.append("the backs of two-sided faces")
    numbers = np.zeros(len(model.materials), int)
    numbers[kept] = range(len(kept))
    materials = [
        painter.paint(model.materials[index], index, new) for new, index in enumerate(kept)
    ]
    model.materials = materials + painter.maps
    model.meshes = [replace(m, face_materials=numbers[m.face_materials]) for m in model.meshes]
    if target.vertex_frames == "ALL" and not skins:
        painter.paint_vertex_colours(model)
    return painter.images, lost

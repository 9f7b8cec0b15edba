"""Gives a glTF's materials what a game can show: one image or colour each, and perhaps maps."""

from dataclasses import replace

import numpy as np

from . import _colours, _parts, _textures
from ._formats import Format
from ._parts import Array

#: These are the slots in the attribute `map_of`.
NORMAL_SLOT, EMISSION_SLOT = 1, 5
_PLAIN_SIZE = 4
# Faces in plain colours get squares of so many pixels each way, in an image with so many a row.
_SWATCH, _SWATCHES = 4, 32


def _plain(linear: Array) -> Array:
    rgba = np.append(_colours.to_srgb(linear[:3]), linear[3:] if len(linear) > 3 else 1)
    return np.tile((255 * rgba + 0.5).astype(np.uint8), (_PLAIN_SIZE, _PLAIN_SIZE, 1))


class _Painter:
    def __init__(self, model: _parts.Model, images: list[_parts.Image], target: Format) -> None:
        self.old_images, self.target = images, target
        self.images: list[_parts.Image] = []
        self.maps: list[_parts.Material] = []
        self._indices: dict[object, int] = {}
        self._old_maps = {
            tuple(each.attributes["map_of"]): int(each.images[0])
            for each in model.materials
            if "map_of" in each.attributes
        }

    def _add(self, name: str, pixels: Array, recipe: object = None) -> Array:
        """Returns a material's list of images. Materials with one recipe share their image."""
        if recipe is None or recipe not in self._indices:
            self._indices[recipe] = len(self.images)
            height, width = pixels.shape[:2]
            self.images.append(_parts.Image(name=name, width=width, height=height, pixels=pixels))
        return np.array([self._indices[recipe]])

    def _pixels(self, image: int | None, factor: Array) -> Array:
        """Returns an image, or else white, with its colours times the factor."""
        if image is None:
            return _plain(factor[:3])
        pixels = _textures.rgba_of(self.old_images[image])
        is_tinted = abs(factor[:3] - 1).max() > 1e-3
        return _colours.tinted(pixels, tuple(factor[:3])) if is_tinted else pixels

    def _colours_of(self, material: _parts.Material, image: int | None, factor: Array) -> Array:
        pixels, mode = self._pixels(image, factor), material.attributes.get("alpha_mode")
        alphas = np.arange(256) / 255 * factor[3] if mode in ("MASK", "BLEND") else np.ones(256)
        if mode == "MASK":
            alphas = alphas >= np.ravel(material.attributes["alpha_cutoff"])[0]
        pixels = pixels.copy()
        pixels[..., 3] = (255 * alphas + 0.5).astype(np.uint8)[pixels[..., 3]]
        return pixels

    def _with_glow(self, part: _parts.Material, pixels: Array, emitted: Array) -> Array:
        """Lets the emission count where it is brighter, and tells a game with masks where."""
        shape = np.maximum(pixels.shape[:2], emitted.shape[:2])
        pixels, emitted = (_colours.resized(each, shape) for each in (pixels, emitted))
        pixels[..., :3] = np.maximum(pixels[..., :3], emitted[..., :3])
        if self.target.vertex_frames == "ALL":
            mask = np.zeros_like(pixels)
            mask[..., 2], mask[..., 3] = 255 * _colours.glowing_parts(pixels, emitted), 255
            part.attributes["mask"] = tuple(self._add("mask", mask).tolist())
        return pixels

    def _add_map(self, owner: int, slot: int, name: str, pixels: Array, recipe: object) -> None:
        images = self._add(name, pixels, recipe)
        self.maps.append(_parts.Material(name=name, images=images))
        self.maps[-1].attributes["map_of"] = (owner, slot)

    def paint(self, material: _parts.Material, index: int, new_index: int) -> _parts.Material:
        own, part = material.attributes, _parts.Material(name=material.name)
        part.attributes = {"variant": own["variant"]} if "variant" in own else {}
        factor = np.array(own.get("base_colour", (1, 1, 1, 1)), float)
        emission = np.array(own.get("emission", (0, 0, 0)), float)
        image = int(material.images[0]) if len(material.images) else None
        normals, glow = (self._old_maps.get((index, s)) for s in (NORMAL_SLOT, EMISSION_SLOT))
        pixels, map_count = self._colours_of(material, image, factor), len(self.maps)
        recipe = (image, *factor, own.get("alpha_mode"), own.get("alpha_cutoff"))
        if self.target.holds_maps and normals is not None:
            normal_map = self._pixels(normals, np.ones(3))
            self._add_map(new_index, NORMAL_SLOT, "", normal_map, (NORMAL_SLOT, normals))
        if emission.any() and self.target.holds_maps:
            emitted = self._pixels(glow, emission)
            self._add_map(new_index, EMISSION_SLOT, "", emitted, (EMISSION_SLOT, glow, *emission))
        elif emission.any():
            pixels = self._with_glow(part, pixels, self._pixels(glow, emission))
            recipe += (glow, *emission)
        is_plain = image is None and len(self.maps) == map_count and (pixels == pixels[0, 0]).all()
        if is_plain and pixels[0, 0, 3] == 255:
            part.attributes["colour"] = tuple((pixels[0, 0, :3] / 255).tolist())
        else:
            is_as_it_was = image is not None and (factor == 1).all() and not emission.any()
            name = self.old_images[image or 0].name if is_as_it_was else material.name
            part.images = self._add(name, pixels, recipe)
        return part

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
    painter, has_skins = _Painter(model, images, target), target.vertex_frames == "ALL"
    shown = {index for mesh in model.meshes for index in np.unique(mesh.face_materials).tolist()}
    skins = {i for i, each in enumerate(model.materials) if "variant" in each.attributes} - shown
    kept = sorted(shown | skins if has_skins else shown)
    numbers = np.zeros(len(model.materials), int)
    numbers[kept] = range(len(kept))
    materials = [
        painter.paint(model.materials[index], index, new) for new, index in enumerate(kept)
    ]
    model.materials = materials + painter.maps
    model.meshes = [replace(m, face_materials=numbers[m.face_materials]) for m in model.meshes]
    if has_skins and not skins:
        painter.paint_vertex_colours(model)
    return painter.images, ["further skins"] if skins and not has_skins else []

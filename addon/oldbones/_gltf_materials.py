"""Reads the materials that a glTF's faces show, and decodes their images.

csrc/formats/gltf/attributes.h explains the attributes that they get.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, TypeVar

import msgspec
import numpy as np
import pygltflib

from . import _gltf_container, _parts, _pillow
from ._colours import plain_pixels, tinted, to_srgb
from ._errors import Error, OutOfMemoryError, printable
from ._gltf_file import File, Names, item, name_of, numbers, typed
from ._messages import Message, about_part
from ._parts import Array

_Extension = TypeVar("_Extension")
#: These are the slots in the attribute `map_of`.
NORMAL_SLOT, EMISSION_SLOT = 1, 5
# Blender shows faces without a material in this grey.
_BLANK = (0.8, 0.8, 0.8, 1.0)
_OLDER_SHADING = "KHR_materials_pbrSpecularGlossiness"


class _Transform(msgspec.Struct, rename="camel", frozen=True):
    offset: tuple[float, float] = (0, 0)
    rotation: float = 0
    scale: tuple[float, float] = (1, 1)
    tex_coord: int | None = None


class _Strength(msgspec.Struct, rename="camel"):
    emissive_strength: float = 1


class _Diffuse(msgspec.Struct, rename="camel"):
    diffuse_factor: list[float] | None = None
    diffuse_texture: pygltflib.TextureInfo | None = None


class _Source(msgspec.Struct):
    source: int | None = None


class _Mapping(msgspec.Struct):
    material: int
    variants: list[int]


class _Variants(msgspec.Struct):
    mappings: list[_Mapping] = []


def _extension(owner: Any, name: str, kind: type[_Extension], place: str) -> _Extension:
    """Returns an extension's values, which are its defaults if the owner lacks it."""
    return typed((owner.extensions or {}).get(name, {}), kind, f"{place}.extensions.{name}")


def _transform_of(texture: Any, place: str) -> _Transform:
    own = _extension(texture, "KHR_texture_transform", _Transform, place)
    uv_map = texture.texCoord or 0 if own.tex_coord is None else own.tex_coord
    return msgspec.structs.replace(own, tex_coord=uv_map)


def _emission_of(material: Any, place: str) -> tuple[float, ...]:
    strength = _extension(material, "KHR_materials_emissive_strength", _Strength, place)
    factor = numbers(material.emissiveFactor, (0, 0, 0), f"{place}.emissiveFactor")
    factor = numbers((factor * strength.emissive_strength).tolist(), (0, 0, 0), place)
    return tuple(factor.clip(0).tolist())


def _steeper(normal_map: Array, strength: float) -> Array:
    pixels = normal_map.copy()
    for row in pixels:  # All rows at once would take many times the image's memory.
        normals = (row[:, :3] / 127.5 - 1) * (strength, strength, 1)
        row[:, :3] = 127.5 * normals / np.linalg.norm(normals, axis=1, keepdims=True) + 128
    return pixels


def _cut_out(pixels: Array, least_alpha: float) -> Array:
    pixels = pixels.copy()
    pixels[..., 3] = (pixels[..., 3] >= 255 * least_alpha) * np.uint8(255)
    return pixels


@dataclass
class _Read:
    part: _parts.Material
    #: This says where its images lie on the mesh.
    transform: _Transform = field(default_factory=lambda: _Transform(tex_coord=0))
    repeats: bool = True
    #: This has the image of each further map, by its slot.
    maps: dict[int, int] = field(default_factory=dict)
    #: This has the material that takes its place in each variant, by the file's indices.
    variants: dict[int, int] = field(default_factory=dict)


class MaterialReader:
    def __init__(self, file: File) -> None:
        self.file = file
        self.images: list[_parts.Image] = []
        self.warnings: list[Message] = []
        self._read: list[_Read] = []
        self._names = Names()
        self._changes: dict[object, int] = {}
        # These two go by the file's indices.
        self._indices: dict[int | None, int] = {}
        self._images: dict[int, int | None] = {}

    def _decoded(self, index: int, material: str) -> _parts.Image | None:
        image, place = self.file.gltf.images[index], f"images[{index}]"
        path = _gltf_container.file_name(image.uri or "", "images")
        name = name_of(image.name or (path and PurePosixPath(path).stem), f"Image_{index}")
        stored = None if image.uri else self.file.view(image.bufferView, f"{place}.bufferView")
        try:
            data = self.file.linked(image.uri, "images", "its") if stored is None else bytes(stored)
            if data is not None:
                return _pillow.decode(data, name)
            text = f'the texture "{printable(path or "")}" was not found'
            self.warnings.append(about_part("texture-missing", "material", material, text))
        except OutOfMemoryError:
            raise
        except Error as error:
            text = printable(f"{path or place}: {error}")
            self.warnings.append(about_part("texture-unreadable", "material", material, text))
        return None

    def _add_image(self, name: str, pixels: Array, place: str) -> int:
        self.file.spend(pixels.nbytes, place)
        # The core borrows what is read-only, and would copy anything else.
        pixels.flags.writeable = False
        height, width = pixels.shape[:2]
        self.images.append(_parts.Image(name=name, width=width, height=height, pixels=pixels))
        return len(self.images) - 1

    def _changed(self, index: int, change: Callable[[Array, Any], Array], by: Any) -> int:
        """Returns the index of an image that is made of another, once for all who ask alike."""
        if (index, change, by) not in self._changes:
            image = self.images[index]
            pixels = change(image.pixels, by)
            self._changes[index, change, by] = self._add_image(image.name, pixels, "materials")
        return self._changes[index, change, by]

    def _image_of(self, shown: Any, material: str, place: str) -> int | None:
        """Returns the index of a texture's image in the document, if that can be read."""
        texture = item(self.file.gltf.textures, shown.index, place)
        place, source = f"textures[{shown.index}]", texture.source
        if source is None:
            source = _extension(texture, "EXT_texture_webp", _Source, place).source
        if source is not None and source not in self._images:
            item(self.file.gltf.images, source, f"{place}.source")
            image = self._decoded(source, material)
            place = f"images[{source}]"
            self._images[source] = (
                self._add_image(image.name, image.pixels, place) if image else None
            )
        return None if source is None else self._images[source]

    def _add_textures(self, read: _Read, textures: dict[int, Any], place: str) -> None:
        """Takes its textures by their slots. All must lie on the mesh as the first does."""
        gltf, first = self.file.gltf, next(iter(textures.values()))
        read.transform = _transform_of(first, place)
        index = item(gltf.textures, first.index, place).sampler
        if index is not None:
            sampler = item(gltf.samplers, index, f"textures[{first.index}].sampler")
            read.repeats = {sampler.wrapS, sampler.wrapT} <= {pygltflib.REPEAT, None}
            read.part.attributes |= {
                "pixelated": (int(sampler.magFilter == pygltflib.NEAREST),),
                "clamped": (int(sampler.wrapS == sampler.wrapT == pygltflib.CLAMP_TO_EDGE),),
            }
        for slot, texture in textures.items():
            if _transform_of(texture, place) != read.transform:
                self.file.unread["maps that lie on other UVs than the colours"] = None
            elif (image := self._image_of(texture, read.part.name, place)) is not None:
                if slot == NORMAL_SLOT and texture.scale not in (None, 1):
                    image = self._changed(image, _steeper, texture.scale)
                read.maps[slot] = image
        if 0 in read.maps:
            read.part.images = np.array([read.maps.pop(0)])

    def _add_emission(self, read: _Read, material: Any, place: str) -> None:
        """Makes its factor and its map into one map. One whose map is missing does not glow."""
        factor = _emission_of(material, place)
        if EMISSION_SLOT in read.maps and factor != (1, 1, 1):
            read.maps[EMISSION_SLOT] = self._changed(read.maps[EMISSION_SLOT], tinted, factor)
        elif any(factor) and not material.emissiveTexture:
            pixels = plain_pixels(to_srgb(np.array(factor)))
            read.maps[EMISSION_SLOT] = self._add_image(f"{read.part.name}_glow", pixels, place)

    def _add_colour(self, read: _Read, material: Any, rgba: Array, place: str) -> None:
        """Only a material that blends keeps its factor's alpha. A cut-out is cut at half."""
        part, mode = read.part, material.alphaMode
        opacity = rgba[3] if mode == "BLEND" else 1
        if mode == "MASK":
            given = None if material.alphaCutoff is None else [material.alphaCutoff]
            least = numbers(given, [0.5], f"{place}.alphaCutoff")[0] / max(rgba[3], 1e-9)
            if not len(part.images):
                mode, opacity = ("BLEND", 0) if least > 1 else ("OPAQUE", 1)
            elif least != 0.5:
                part.images = np.array([self._changed(part.images[0], _cut_out, least)])
        part.attributes |= {
            "tint": (*to_srgb(rgba[:3]).round(9).tolist(), float(opacity)),
            "alpha_mode": mode if mode in ("MASK", "BLEND") else "OPAQUE",
        }

    def _material(self, index: int, place: str) -> _Read:
        material, place = item(self.file.gltf.materials, index, place), f"materials[{index}]"
        name = self._names.claim(name_of(material.name, f"Material_{index}"))
        read = _Read(_parts.Material(name=name))
        read.part.attributes["two_sided"] = (int(bool(material.doubleSided)),)
        surface = material.pbrMetallicRoughness or pygltflib.PbrMetallicRoughness()
        colour, texture = surface.baseColorFactor, surface.baseColorTexture
        if _OLDER_SHADING in (material.extensions or ()):
            diffuse = _extension(material, _OLDER_SHADING, _Diffuse, place)
            colour, texture = diffuse.diffuse_factor, diffuse.diffuse_texture
        glow = material.emissiveTexture if any(_emission_of(material, place)) else None
        textures = {0: texture, NORMAL_SLOT: material.normalTexture, EMISSION_SLOT: glow}
        if textures := {slot: each for slot, each in textures.items() if each}:
            self._add_textures(read, textures, place)
        self._add_emission(read, material, place)
        rgba = numbers(colour, (1, 1, 1, 1), f"the colour of {place}").clip(0, 1)
        self._add_colour(read, material, rgba, place)
        is_matt = surface.metallicFactor == 0 and surface.roughnessFactor == 1
        if surface.metallicRoughnessTexture or not is_matt:
            self.file.unread_details["metalness and roughness"] = None
        if material.occlusionTexture:
            self.file.unread_details["occlusion maps"] = None
        if "KHR_materials_unlit" in (material.extensions or ()):
            self.file.unread_details["unlit shading"] = None
        return read

    def _index(self, index: int | None, place: str) -> int:
        if index not in self._indices:
            self._indices[index] = len(self._read)
            if index is None:
                blank = _parts.Material(name=self._names.claim("none"))
                blank.attributes = {"tint": _BLANK, "alpha_mode": "OPAQUE", "two_sided": (0,)}
            self._read.append(_Read(blank) if index is None else self._material(index, place))
        return self._indices[index]

    def index_of(self, primitive: Any, place: str) -> int:
        """Returns the index of a primitive's material in the model."""
        index = self._index(primitive.material, f"{place}.material")
        for each in _extension(primitive, "KHR_materials_variants", _Variants, place).mappings:
            self.file.spend(64 * len(each.variants), place)
            item(self.file.gltf.materials, each.material, f"a variant of {place}")
            self._read[index].variants |= dict.fromkeys(each.variants, each.material)
        return index

    def uv_map_of(self, material: int) -> int | None:
        return self._read[material].transform.tex_coord

    def placed(self, material: int, uvs: Array) -> Array:
        """Returns where the file's UVs lie on the material's images, with v upward."""
        read = self._read[material]
        cos, sin = np.cos(read.transform.rotation), np.sin(read.transform.rotation)
        uvs = uvs * read.transform.scale @ np.array([[cos, -sin], [sin, cos]])
        uvs = (uvs + read.transform.offset) * (1, -1) + (0, 1)
        if not read.repeats and abs(uvs - 0.5).max() > 0.501:
            self.file.unread["the clamping or mirroring of textures"] = None
        return uvs.astype(np.float32)

    def _add_variants(self, meshes: list[_parts.Mesh]) -> None:
        """Marks the skins. A game can swap only one material, so it is the one on most faces."""
        faces = Counter[int]()
        for mesh in meshes:
            indices, counts = np.unique(mesh.face_materials, return_counts=True)
            faces.update(dict(zip(indices.tolist(), counts.tolist(), strict=True)))
        changing = [
            index
            for index, _ in faces.most_common()
            if any(self._indices.get(each) != index for each in self._read[index].variants.values())
        ]
        if changing[1:]:
            self.file.unread["the variants of all materials but one"] = None
        for shown in (self._read[index] for index in changing[:1]):
            shown.part.attributes["variant"] = (1,)
            for index in dict.fromkeys(index for _, index in sorted(shown.variants.items())):
                if self._indices.get(index) != changing[0]:
                    # Skins go by the order of the materials, so one that faces show gets a copy.
                    self._read.append(self._material(index, ""))
                    self._read[-1].part.attributes["variant"] = (1,)

    def finish(self, meshes: list[_parts.Mesh]) -> list[_parts.Material]:
        """Returns the materials that faces show, then the further skins, and last the maps."""
        self._add_variants(meshes)
        maps = [
            _parts.Material(
                name=self._names.claim(
                    f"{read.part.name} {'normals' if slot == NORMAL_SLOT else 'emission'}"
                ),
                images=np.array([image]),
                attributes={"map_of": (index, slot)},
            )
            for index, read in enumerate(self._read)
            for slot, image in read.maps.items()
        ]
        return [read.part for read in self._read] + maps

"""Reads the materials that a glTF's faces show, and decodes their images.

csrc/formats/gltf/attributes.h explains the attributes that they get.
"""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, TypeVar

import msgspec
import numpy as np
import pygltflib

from . import _gltf_container, _parts, _pillow
from ._errors import Error, OutOfMemoryError
from ._gltf_file import File, Names, item, name_of, numbers, typed
from ._gltf_looks import EMISSION_SLOT, NORMAL_SLOT
from ._messages import Message, about_part
from ._parts import Array

_Extension = TypeVar("_Extension")
# Blender shows faces without a material in this grey.
_BLANK = (0.6038, 0.6038, 0.6038, 1.0)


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
            text = f'the texture "{path}" was not found'
            self.warnings.append(about_part("texture-missing", "material", material, text))
        except OutOfMemoryError:
            raise
        except Error as error:
            text = f"{path or place}: {error}"
            self.warnings.append(about_part("texture-unreadable", "material", material, text))
        return None

    def _add_image(self, image: _parts.Image, place: str) -> int:
        self.file.spend(image.pixels.nbytes, place)
        # The core borrows what is read-only, and would copy anything else.
        image.pixels.flags.writeable = False
        self.images.append(image)
        return len(self.images) - 1

    def _image_of(self, shown: Any, material: str, place: str) -> int | None:
        """Returns the index of a texture's image in the document, if it has one that can be read."""
        texture = item(self.file.gltf.textures, shown.index, place)
        place, source = f"textures[{shown.index}]", texture.source
        if source is None:
            source = _extension(texture, "EXT_texture_webp", _Source, place).source
        if source is not None and source not in self._images:
            item(self.file.gltf.images, source, f"{place}.source")
            image = self._decoded(source, material)
            self._images[source] = self._add_image(image, f"images[{source}]") if image else None
        return None if source is None else self._images[source]

    def _with_strength(self, index: int, strength: float, place: str) -> int:
        """Returns the index of a normal map whose slopes are so many times as steep."""
        image = self.images[index]
        self.file.spend(8 * image.pixels.nbytes, place)
        normals = image.pixels[..., :3] / np.float32(127.5) - 1
        normals[..., :2] *= strength
        normals /= np.linalg.norm(normals, axis=2, keepdims=True).clip(1e-9)
        pixels = image.pixels.copy()
        pixels[..., :3] = 127.5 * normals + 128
        own = _parts.Image(name=image.name, width=image.width, height=image.height, pixels=pixels)
        return self._add_image(own, place)

    def _add_textures(self, read: _Read, textures: dict[int, Any], place: str) -> None:
        """Takes its textures by their slots. All must lie on the mesh as the first does."""
        gltf, first = self.file.gltf, next(iter(textures.values()))
        read.transform = _transform_of(first, place)
        index = item(gltf.textures, first.index, place).sampler
        if index is not None:
            sampler = item(gltf.samplers, index, f"textures[{first.index}].sampler")
            read.repeats = {sampler.wrapS, sampler.wrapT} <= {pygltflib.REPEAT, None}
            read.part.attributes["nearest"] = (int(sampler.magFilter == pygltflib.NEAREST),)
        for slot, texture in textures.items():
            if _transform_of(texture, place) != read.transform:
                self.file.unread["maps that lie on other UVs than the colours"] = None
            elif (image := self._image_of(texture, read.part.name, place)) is not None:
                if slot == NORMAL_SLOT and texture.scale not in (None, 1):
                    image = self._with_strength(image, texture.scale, place)
                read.maps[slot] = image
        if 0 in read.maps:
            read.part.images = np.array([read.maps.pop(0)])

    def _material(self, index: int, place: str) -> _Read:
        material, place = item(self.file.gltf.materials, index, place), f"materials[{index}]"
        extensions = material.extensions or {}
        surface = material.pbrMetallicRoughness or pygltflib.PbrMetallicRoughness()
        colour, texture = surface.baseColorFactor, surface.baseColorTexture
        if (older := "KHR_materials_pbrSpecularGlossiness") in extensions:
            diffuse = _extension(material, older, _Diffuse, place)
            colour, texture = diffuse.diffuse_factor, diffuse.diffuse_texture
        strength = _extension(material, "KHR_materials_emissive_strength", _Strength, place)
        emission = numbers(material.emissiveFactor, (0, 0, 0), f"{place}.emissiveFactor")
        emission = numbers((emission * strength.emissive_strength).tolist(), (0, 0, 0), place)
        read = _Read(
            _parts.Material(name=self._names.claim(name_of(material.name, f"Material_{index}")))
        )
        textures = {0: texture, NORMAL_SLOT: material.normalTexture}
        textures[EMISSION_SLOT] = material.emissiveTexture if emission.any() else None
        if textures := {slot: each for slot, each in textures.items() if each}:
            self._add_textures(read, textures, place)
        if EMISSION_SLOT in textures.keys() - read.maps.keys():
            emission *= 0  # Without its map it would glow all over.
        cutoff = 0.5 if material.alphaCutoff is None else material.alphaCutoff
        read.part.attributes |= {
            "base_colour": tuple(numbers(colour, (1, 1, 1, 1), place).clip(0, 1).tolist()),
            "emission": tuple(emission.clip(0).tolist()),
            "alpha_mode": material.alphaMode
            if material.alphaMode in ("MASK", "BLEND")
            else "OPAQUE",
            "alpha_cutoff": tuple(numbers([cutoff], [0.5], f"{place}.alphaCutoff").tolist()),
            "two_sided": (int(bool(material.doubleSided)),),
            "unlit": (int("KHR_materials_unlit" in extensions),),
        }
        if (
            surface.metallicRoughnessTexture
            or surface.metallicFactor
            or surface.roughnessFactor != 1
        ):
            self.file.unread_details["metalness and roughness"] = None
        if material.occlusionTexture:
            self.file.unread_details["occlusion maps"] = None
        return read

    def _index(self, index: int | None, place: str) -> int:
        if index not in self._indices:
            self._indices[index] = len(self._read)
            if index is None:
                blank = _parts.Material(name=self._names.claim("none"))
                blank.attributes["base_colour"] = _BLANK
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

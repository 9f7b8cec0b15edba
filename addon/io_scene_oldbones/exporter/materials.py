"""Reads materials, and bakes those that are no plain image or colour."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path, PureWindowsPath

import numpy as np
from bpy.types import Image, Material

from oldbones import _colours, _parts, _textures
from oldbones._formats import FORMATS
from oldbones._messages import about_part

from ..blender import baking, maps, shaders
from ..blender.nodes import image_nodes
from ..blender.shaders import Look
from ..scene import images as scene_images
from ..scene import settings, stored
from ..scene.materials import main_slot
from ..scene.names import displayable, without_number
from . import looks, masks, pictures, textures
from .context import ExportContext, base_part
from .looks import ShownMaterial, bake_size
from .meshes import SceneMesh

_USUAL_SECONDS = 0.1
_BLANK = (0.8, 0.8, 0.8)
# No game has more, and a material shows only the first.
_MOST_UV_MAPS = 4


def _texture_path(
    exporting: ExportContext, material: Material, base: _parts.Material | None
) -> str:
    """Returns the texture's path. One from the disk's root is private, and is cut to its name."""
    typed: str = material.oldbones.texture
    if base and typed == displayable(base.texture):
        return base.texture
    path = PureWindowsPath(typed)
    if not (path.anchor or typed.startswith("~")):
        return typed
    exporting.warnings.append(
        about_part(
            "path",
            "material",
            material.name,
            f'the path of "{material.name}" must lead down from the game\'s folder, '
            f"so only {path.name} is written",
        )
    )
    return path.name


def _as_srgb(colour: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(_colours.to_srgb(np.array(colour)).tolist())


class MaterialReader:
    """Lists a model's materials in the order of their slots, and gives faces numbers and UVs."""

    def __init__(self, exporting: ExportContext, scene_meshes: list[SceneMesh]) -> None:
        self.exporting, self.scene_meshes = exporting, scene_meshes
        self.parts: list[_parts.Material] = []
        has_one_skin = exporting.bakes_frames and not exporting.has_surfaces
        #: This says whether the faces need more than one image as it is, where a game has one skin.
        self.needs_atlas = has_one_skin and not self._shows_one_image()
        #: This says which pixels of a baked image glow, by the image's index.
        self._glows: dict[int, _parts.Array] = {}
        self._shown_parts: dict[int, ShownMaterial] = {}
        self._copies = exporting.options.textures == "CHANGED" and not self.needs_atlas

    def _copies_file(self, material: Material, texture: str) -> bool:
        """Tells whether an image's file may serve as it is. One to be named needs a path."""
        return self._copies and bool(texture or not material.oldbones.listed)

    def _note_glow(
        self, baked: list[Material], image: int, bake: Callable[[], _parts.Array]
    ) -> None:
        if self.exporting.options.team_masks and any(map(shaders.may_glow, baked)):
            self._glows[image] = _colours.glowing_parts(self.exporting.images[image].pixels, bake())

    def _with_mask(
        self, material: Material, part: _parts.Material, keeps_uvs: bool = True
    ) -> _parts.Material:
        is_preview = not isinstance(self.exporting.looks.get(material), Look)
        glow = self._glows.get(part.images[0]) if len(part.images) else None
        glow = np.zeros((1, 1), bool) if is_preview and glow is None else glow
        part.attributes |= masks.attributes_of(self.exporting, material, glow, keeps_uvs)
        return part

    def _shows_one_image(self) -> bool:
        shown = set(self._shown)
        if len(shown) != 1 or self.exporting.options.textures == "NONE":
            return len(shown) <= 1
        material = shown.pop()
        look = looks.of(self.exporting, material) if material else []
        is_baked = any(each.copy for each in self.scene_meshes)
        return not (is_baked or (isinstance(look, Look) and look.colour))

    def _described(self, material: Material) -> tuple[_parts.Material, _parts.Material | None]:
        """Returns the material without its images, and the base's."""
        exporting = self.exporting
        base = base_part(exporting.base_model.materials, exporting.recall(material))
        part = _parts.Material(
            name=exporting.name_of(material),
            origin=base.origin if base else _parts.NONE,
            texture=_texture_path(exporting, material, base),
            attributes=settings.read(material, base.attributes if base else {}),
        )
        if not material.oldbones.listed:
            part.attributes["listed"] = (0,)
        return part, base

    def _add_baked(self, name: str, pixels: _parts.Array) -> int:
        height, width = pixels.shape[:2]
        image = _parts.Image(name=without_number(name), width=width, height=height, pixels=pixels)
        self.exporting.images.append(image)
        return len(self.exporting.images) - 1

    def _baked(self, material: Material, image: int, keeps_uvs: bool = True) -> _parts.Material:
        """Returns the material with an image that has all of its textures and its colour."""
        part, base = self._described(material)
        self._spare_images_of(material)
        if "diffuse" in part.attributes:
            part.attributes["diffuse"] = (1.0, 1.0, 1.0)
        if not (base and keeps_uvs):
            name = self.exporting.images[image].name
            part.origin, part.texture = (
                _parts.NONE,
                name if self.exporting.options.names_textures else "",
            )
        return replace(part, images=np.array([image]))

    def _spare_images_of(self, material: Material) -> None:
        self.exporting.spared.update(node.image for node in image_nodes(material))

    def _image_of(self, material: Material, look: Look, texture: str) -> int | None:
        """Returns the index of its image, tinted, and opaque unless its alpha is used."""
        is_tinted = any(abs(factor - 1) > 1e-3 for factor in look.tint)
        index = textures.index_of(
            self.exporting,
            look.image,
            texture,
            self._copies_file(material, texture) and not is_tinted,
        )
        if index is None:
            return None
        part = self.exporting.images[index]
        pixels = part.pixels.reshape(part.height, part.width, -1)
        if is_tinted:
            pixels = _colours.tinted(
                pixels if pixels.shape[2] > 1 else part.palette[pixels[..., 0]], look.tint
            )
        is_clear = pixels.shape[2] > 1 and not look.uses_alpha and pixels[..., 3].min() < 255
        if is_clear:
            pixels = pixels | np.array((0, 0, 0, 255), np.uint8)
        if not (is_tinted or is_clear):
            return index
        return self._add_baked(material.name if is_tinted else part.name, pixels)

    def _name_texture(self, part: _parts.Material, image: Image) -> None:
        options = self.exporting.options
        if options.names_textures and not part.texture:
            # An image that is copied as it is must be named in full.
            copied = options.names_extensions and stored.image_record(image).get("file")
            part.texture = copied or Path(without_number(image.name)).stem

    def _with_layer(self, skin: Image, layer: Image, texture: str, copies: bool) -> int | None:
        """Returns the index of the sum of a skin and its fullbright layer, unless their files
        can serve as they are.
        """
        exporting, name = self.exporting, stored.image_record(layer)["file"]
        is_its = Path(name).stem.rpartition("_")[0].lower() == Path(texture).stem.lower()
        copies = copies and is_its and all(map(scene_images.is_unchanged, (skin, layer)))
        index = textures.index_of(exporting, skin, texture, copies)
        if index is None or not (glow := scene_images.read(layer, None)):
            return index
        lit = exporting.images[index]
        pixels, glows = _colours.with_layer(_textures.rgba_of(lit), _textures.rgba_of(glow))
        index = self._add_baked(lit.name, pixels)
        self._glows[index] = glows
        return index

    def _read_imported(self, material: Material, images: list[Image]) -> _parts.Material:
        part, base = self._described(material)
        is_animated = base is not None and len(base.image_ends) > 0
        images = images[: None if is_animated else 1]
        if images:
            self._name_texture(part, images[0])
        elif not base or self.exporting.is_foreign:
            colour = shaders.look_of(material).colour or material.diffuse_color[:3]
            part.attributes["colour"] = _as_srgb(colour)
        copies = self._copies_file(material, part.texture)
        layer = not self.exporting.remasters and looks.fullbright_layer(self.exporting, material)
        found = (
            self._with_layer(each, layer, part.texture, copies)
            if layer
            else textures.index_of(self.exporting, each, part.texture, copies)
            for each in images
        )
        part.images = np.array([index for index in found if index is not None])
        if base and is_animated:
            even = _USUAL_SECONDS * np.arange(1, len(part.images) + 1)
            part.image_ends = base.image_ends if len(base.image_ends) == len(even) else even
        return part

    def _is_left_to_game(self, material: Material, look: Look | list[Image]) -> bool:
        """Tells whether the game's `read_textures` takes its image as it is."""
        if not looks.game_reads_textures(self.exporting):
            return False
        if looks.is_converted(self.exporting):
            return bool(maps.layered_images(material))
        return bool(look.image and look.tint == Look().tint if isinstance(look, Look) else look)

    def _read(self, material: Material, is_shown: bool) -> _parts.Material:
        if self.exporting.options.textures == "NONE":
            return self._described(material)[0]
        look = looks.of(self.exporting, material)
        if self._is_left_to_game(material, look):
            return self._described(material)[0]
        if not isinstance(look, Look):
            return self._read_imported(material, look)
        part, base = self._described(material)
        if look.image:
            self._name_texture(part, look.image)
            index = self._image_of(material, look, part.texture)
            if index is not None and look.tint != Look().tint:
                return self._baked(material, index)
            part.images = np.array([] if index is None else [index])
        elif look.colour:
            part.attributes["colour"] = _as_srgb(look.colour)
            # A path that was typed names a texture of the game's, but an imported one is outdated.
            part.origin, part.texture = _parts.NONE, "" if base else part.texture
        elif is_shown:
            size, uv_map = bake_size([material], 4), shaders.flat_uv_map(material) or ""
            pixels = baking.bake_flat(material, uv_map, size, self._colours_of([material]))
            image = self._add_baked(material.name, pixels)
            self._note_glow(
                [material], image, partial(baking.bake_flat, material, uv_map, size, "GLOW")
            )
            return self._baked(material, image)
        return part

    def _colours_of(self, materials: list[Material]) -> baking.Shown:
        is_apart = (
            looks.glows_apart(self.exporting, each) for each in materials if shaders.may_glow(each)
        )
        return "BASE" if looks.has_maps(self.exporting) and all(is_apart) else "COLOUR"

    def _note_shown(
        self, scene_mesh: SceneMesh, numbers: list[int], baked: list[int], has_new_uvs: bool
    ) -> None:
        uv_map = next((each.name for each in scene_mesh.mesh.uv_sets), "")
        for slot in (slot for slot in _slots(scene_mesh) if scene_mesh.materials[slot]):
            material, number = scene_mesh.materials[slot], numbers[slot]
            base = base_part(self.exporting.base_model.materials, self.exporting.recall(material))
            shown = ShownMaterial(material, self.parts[number], number, base, uv_map)
            if slot in baked:
                image = self.exporting.images[shown.part.images[0]]
                bake = partial(_bake_in_slot, scene_mesh, slot, [image.width, image.height])
                shown = shown._replace(bake=bake, has_new_uvs=has_new_uvs)
            self._shown_parts.setdefault(number, shown)

    def _bake_on(self, scene_mesh: SceneMesh, slots: list[int]) -> tuple[int, _parts.Array | None]:
        """Returns the index of the image, and each corner's UVs on it if they are new."""
        baked = [each if slot in slots else None for slot, each in enumerate(scene_mesh.materials)]
        size = bake_size(list(filter(None, baked)), self.exporting.options.bake_size)
        job = (scene_mesh.copy, scene_mesh.item, baked, [max(size)] * 2)
        pixels, uvs = baking.bake_mesh(*job, self._colours_of(list(filter(None, baked))))
        image = self._add_baked(scene_mesh.item.name, pixels)
        self._note_glow(list(filter(None, baked)), image, partial(baking.bake_again, *job, "GLOW"))
        return image, None if uvs is None else uvs[scene_mesh.corners]

    def _give_uvs(
        self, scene_mesh: SceneMesh, baked: list[int], unwrapped: _parts.Array | None
    ) -> None:
        """Makes the first UV map the one that each face's image lies on."""
        mesh, changes = scene_mesh.mesh, []
        for slot, material in enumerate(scene_mesh.materials):
            look = self.exporting.looks.get(material)
            if slot in baked:
                changes += [] if unwrapped is None else [(slot, unwrapped)]
            elif isinstance(look, Look) and not look.colour:
                look = look if look.image else Look(uv_map=shaders.flat_uv_map(material) or "")
                changes += (
                    [(slot, looks.uvs_for(mesh, look))] if look.uv_map or look.mapping else []
                )
        if changes:
            uvs = looks.uvs_for(mesh, Look()).copy()
            for slot, own in changes:
                corners = looks.corners_in(mesh, slot)
                uvs[corners] = own[corners]
            mesh.uv_sets[:1] = [_parts.UvSet(name="UVMap", uvs=uvs)]
        if not scene_mesh.base and (baked or self.exporting.bakes_frames):
            # Whatever the materials show of these is in their images now.
            mesh.layers = [layer for layer in mesh.layers if layer.name != "colour"]
            mesh.uv_sets = mesh.uv_sets[:1]
        elif not scene_mesh.base:
            mesh.uv_sets = mesh.uv_sets[:_MOST_UV_MAPS]

    def _can_have_skins(self) -> bool:
        exporting, model = self.exporting, self.exporting.scene_model
        if exporting.remasters:
            return FORMATS[model.format].vertex_frames == "ALL"
        has_skins = exporting.bakes_frames or bool(exporting.target and exporting.target.replaces)
        return has_skins and model.game in ("", exporting.game.name)

    def _spare(self, scene_mesh: SceneMesh) -> list[Material]:
        """Returns the materials in its slots that no face of the model shows."""
        return [each for each in scene_mesh.materials if each and each not in self._shown]

    @cached_property
    def _shown(self) -> set[Material | None]:
        return {each.materials[slot] for each in self.scene_meshes for slot in _slots(each)}

    def _report_lost_skins(self) -> None:
        skins = self._skins()
        for each in self.scene_meshes if self._can_have_skins() else ():
            spare = (m for m in self._spare(each) if "surface" not in stored.material_record(m))
            lost = [m.name for m in spare if m not in skins and m.oldbones.listed]
            if lost and _slots(each):
                names = '", "'.join(lost)
                self.exporting.warnings.append(
                    about_part(
                        "unused skin",
                        "object",
                        each.item.name,
                        f'no face of "{each.item.name}" shows "{names}", '
                        "which gives no further skin",
                    )
                )

    def _skins(self) -> list[Material]:
        """Returns the materials that a Quake model can show in each other's place.

        They are the slots of its first mesh that has several, but shows only one on all its faces.
        Failing that, a Quake model's spare slots replace the material that covers most of a mesh.
        """
        exporting, game = self.exporting, self.exporting.scene_model.game
        if not self._can_have_skins():
            return []
        own = [m for m in self.scene_meshes if not exporting.options.mesh_attributes(m.item)]
        plain = [
            each for each in own or self.scene_meshes if len(_slots(each)) == 1 and not each.copy
        ]
        chosen = [each for each in plain if len(each.materials) > 1]
        for each in own or self.scene_meshes if game and not chosen else ():
            spare = [] if each.copy else self._spare(each)
            if spare and (main := _main_material(each)):
                return [m for m in dict.fromkeys(each.materials) if m == main or m in spare]
        chosen = chosen or plain
        skins = [material for each in chosen[:1] for material in each.materials if material]
        # In a plain scene the slot that shows comes first, unless they are named as skins.
        if skins and not (game or all(each.name.lower().startswith("skin") for each in skins)):
            shown = chosen[0].materials[_slots(chosen[0])[0]]
            skins = sorted(skins, key=lambda each: each != shown) if shown else []
        return skins

    def read(self) -> list[_parts.Material]:
        exporting, scene_meshes = self.exporting, self.scene_meshes
        baked = [looks.baked_on_mesh(exporting, each) if each.copy else [] for each in scene_meshes]
        self._report_lost_skins()
        rows = list(zip(scene_meshes, baked, strict=True))
        used = dict.fromkeys(
            [*self._skins(), *(m for each in scene_meshes for m in each.materials if m)]
        )
        shown = {
            each.materials[slot] for each, own in rows for slot in _slots(each) if slot not in own
        }
        # A skin that no face shows now is wanted too.
        skins = {m for m in self._skins() if shaders.flat_uv_map(m) is not None}
        self.parts = [
            self._with_mask(each, self._read(each, each in shown | skins)) for each in used
        ]
        for material in used if self.needs_atlas else ():
            self._spare_images_of(material)
        numbers: dict[Material | None, int] = {material: i for i, material in enumerate(used)}
        shows_none = (self.needs_atlas or exporting.has_surfaces) and None in shown
        if shows_none or not exporting.scene_model.has_only_vertex_frames:
            numbers[None] = len(self.parts)
            self.parts.append(_parts.Material(name="none", attributes={"colour": _BLANK}))
        for material in self._skins():
            self.parts[numbers[material]].attributes["variant"] = (1,)
        read_textures = pictures.read_maps if exporting.remasters else exporting.game.read_textures
        for scene_mesh, slots in rows:
            indices = [numbers.get(material, 0) for material in scene_mesh.materials]
            image, uvs = self._bake_on(scene_mesh, slots) if slots else (0, None)
            for slot in slots:
                indices[slot] = len(self.parts)
                material = scene_mesh.materials[slot]
                self.parts.append(
                    self._with_mask(material, self._baked(material, image, False), uvs is None)
                )
            if read_textures:
                self._note_shown(scene_mesh, indices, slots, uvs is not None)
            self._give_uvs(scene_mesh, slots, uvs)
            mesh = scene_mesh.mesh
            mesh.face_materials = (
                np.take(indices, mesh.face_materials) if self.parts else np.empty(0)
            )
        if read_textures and exporting.options.textures != "NONE":
            self.parts += read_textures(exporting, list(self._shown_parts.values()))
        return self.parts


def _bake_in_slot(
    scene_mesh: SceneMesh, slot: int, size: list[int], material: Material, shown: baking.Shown
) -> _parts.Array:
    materials = [material if each == slot else None for each in range(len(scene_mesh.materials))]
    return baking.bake_again(scene_mesh.copy, scene_mesh.item, materials, size, shown)


def _slots(scene_mesh: SceneMesh) -> list[int]:
    """Returns the slots that faces use."""
    return np.flatnonzero(np.bincount(scene_mesh.mesh.face_materials)).tolist()


def _main_material(scene_mesh: SceneMesh) -> Material | None:
    """Returns the material that covers more than half of the mesh, if one does."""
    mesh = scene_mesh.mesh
    starts, points = mesh.face_starts, mesh.positions[mesh.corners]
    if not len(points):
        return None
    following = np.arange(1, len(points) + 1)
    following[starts[1:] - 1] = starts[:-1]
    areas = np.linalg.norm(
        np.add.reduceat(np.cross(points, points[following]), starts[:-1]), axis=1
    )
    slot = main_slot(mesh.face_materials, areas)
    return None if slot is None else scene_mesh.materials[slot]

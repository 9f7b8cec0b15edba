"""Gives a view of one material."""

from __future__ import annotations

from dataclasses import replace
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from . import _core, _holding, _parts, _textures, _values
from ._errors import CantHoldError
from ._part import Part
from ._parts import Array
from ._properties import Properties, Special, settings_of
from ._resolver import Resolver
from ._textures import rgba_of

if TYPE_CHECKING:
    from ._model import Model


def _require_blend_of_wad(mode: int) -> int:
    if mode not in (0, 2):
        raise CantHoldError("a .wad has only the blend modes 0, opaque, and 2, additive")
    return mode


class Material(Part):
    """Is a skin or a texture with its settings."""

    __slots__ = ("_decoded", "_record")
    _KIND = "material"

    def __init__(self, model: Model, record: _parts.Material) -> None:
        super().__init__(model)
        self._record = record
        #: This has the images that were read from files, by the names of their textures.
        self._decoded: dict[str, tuple[_parts.Image | None, _parts.Image | None]] = {}

    def __repr__(self) -> str:
        texture = f", texture {self.texture!r}" if self.texture else ""
        return f"<oldbones.Material {self.name!r}{texture}>"

    @property
    def name(self) -> str:
        """Its name. Only Cal3D's files hold one, and the others are made up."""
        return self._record.name

    @name.setter
    def name(self, name: str) -> None:
        if name != self.name:
            with self._editing("names of materials"):
                name = self._free_name(name, self._model.materials)
                self._model.materials._renaming(self, name)
                self._record.name = name

    @property
    def _embedded(self) -> _parts.Image | None:
        indices = self._record.images
        return self._draft.draft.document.images[int(indices[0])] if len(indices) else None

    @property
    def _folder(self) -> str:
        """Cal3D's maps are named from the folder of their material's file."""
        return str(self._record.attributes.get("folder", ""))

    @property
    def texture(self) -> str:
        """Its image as the file names it, or "" if the file holds the image itself or has none.

        A new name leads to another file. It renames none.
        """
        link = self._embedded.link if self._embedded and self._game == "tomb" else ""
        return link or self._record.texture.removeprefix(self._folder)

    @texture.setter
    def texture(self, name: str) -> None:
        if name == self.texture:
            return
        with self._editing("textures"):
            name = name if name == "" else _holding.require_name(self._format, "texture", name)
            if PureWindowsPath(name).anchor:
                raise CantHoldError(f'"{name}" is an absolute path, which no other machine has')
            if self._game == "tomb":
                if not self._embedded:
                    raise CantHoldError("it has no image that could be linked to a file")
                self._embedded.link = name
            elif self._format in ("md2", "md3") and not name:
                raise CantHoldError("a skin of an MD2 needs a path")
            else:
                if self._game == "nwn":
                    self._leave_nwn_texture(name)
                # The path becomes an MD5's shader, in place of the one that numbers its skins.
                if self._record.attributes.pop("md5_shader", None) is not None:
                    self._record.images = self._record.images[:0]
                self._record.texture = name and self._folder + name

    def _leave_nwn_texture(self, name: str) -> None:
        if _textures.is_image_file(name) and not _textures.is_image_file(self.texture):
            raise CantHoldError(f'the game adds the extension itself, so leave it out of "{name}"')
        # The writer takes along the MTR and TXI files that went by this name.
        self._record.attributes.setdefault("former_name", self.texture)

    def _require_no_plt(self) -> None:
        source = self._model._contents.source
        resolver = source and Resolver(source.path.parent, source.search)
        path = resolver and self.texture and _textures.find(resolver, self.texture)
        if path and path.suffix.lower() == ".plt":
            raise CantHoldError(
                f"its texture is {path.name}, whose layers the game dyes; for fixed colours give "
                "it another texture first"
            )

    def _from_file(self) -> tuple[_parts.Image | None, _parts.Image | None]:
        """Returns the image of its texture, and the mask of its fullbright layer."""
        contents, texture = self._model._contents, self._record.texture
        if texture not in self._decoded and contents.source:
            model = _parts.Model(name=self._model.name, materials=[self._record])
            alone = _core.to_handle(_parts.Document(format=self._format, models=[model]))
            handle, warnings = _textures.with_decoded(alone, contents.source)
            contents.warnings += [each for each in warnings if each not in contents.warnings]
            found = _core.to_parts(handle)
            own = found.models[0].materials[0]
            image = found.images[own.images[0]] if len(own.images) else None
            mask = own.attributes.get("mask")
            self._decoded[texture] = image, found.images[int(mask[0])] if mask else None
        return self._decoded.get(texture, (None, None))

    @property
    def image(self) -> Array | None:
        """Its RGBA bytes, (height, width, 4), the top row first.

        It is None if there are none, or if their file can't be found or read, which adds a warning.
        An image that is assigned is saved in the model's file or beside it, for all materials of
        that texture.
        """
        image = self._embedded or self._from_file()[0]
        return _values.shown(rgba_of(image), None) if image else None

    @image.setter
    def image(self, value: ArrayLike) -> None:
        images, old = self._draft.draft.document.images, self._embedded
        with self._editing("images"):
            pixels = _values.pixels(value)
            height, width = pixels.shape[:2]
            if (
                old
                and self._game not in ("nwn", "cal3d", "gltf")
                and self._format not in ("md2", "md3", "md5")
            ):
                if (old.width, old.height) != (width, height):
                    raise CantHoldError(
                        f"the file's UVs count in texels, so its image must stay {old.width} wide "
                        f"and {old.height} high, not {width} and {height}"
                    )
                if not np.array_equal(pixels, rgba_of(old)):
                    images[int(self._record.images[0])] = replace(old, pixels=pixels, link="")
                return
            is_named_on_saving = self._game in ("nwn", "cal3d", "gltf") or self._format == "md5"
            if not (self._record.texture or is_named_on_saving):
                raise CantHoldError("it has no texture whose image could be replaced")
            self._require_no_plt()
            mask = self._from_file()[1] if self._format == "md3" and not old else None
            images += [mask] if mask else []
            images.append(_parts.Image(name=self.name, width=width, height=height, pixels=pixels))
            every = (each for m in self._draft.draft.document.models for each in m.materials)
            texture = self._record.texture.lower()
            for each in every:
                if each is self._record or (texture and each.texture.lower() == texture):
                    each.images = np.array([len(images) - 1])
                    each.attributes |= {"mask": (len(images) - 2,)} if mask else {}

    @property
    def properties(self) -> Properties:
        """The game's own settings for a material."""
        settings = settings_of(self._format, "material")
        specials = (
            {"blend_mode": Special(put=_require_blend_of_wad)} if self._format == "trle-wad" else {}
        )
        return Properties(self._format, self._record, settings, self._editing, specials)

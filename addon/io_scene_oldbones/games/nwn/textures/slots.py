"""Decides for each of a material's six textures whether it has changed, and what it is called."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import numpy as np

from oldbones import _colours, _mtr, _parts, _textures
from oldbones._resolver import folded

from ....blender import image_data, maps
from ....exporter import looks, textures
from ....exporter.looks import ShownMaterial
from ....exporter.pictures import Picture
from ....scene import images, stored
from .pictures import PictureReader

# Maps need a texture, so a plain colour becomes one of so many pixels each way.
_PLAIN_SIZE = 4


def _file_of(picture: Picture | None) -> Path | None:
    """Returns the name of the file that the picture's image was imported from."""
    file = picture and picture.image and stored.image_record(picture.image).get("file")
    return Path(file) if file else None


class SlotReader:
    """Makes a further material of each texture that the writer must know of."""

    def __init__(self, pictures: PictureReader, shown: ShownMaterial) -> None:
        self.pictures, self.exporting = pictures, pictures.exporting
        self.shown, self.part = shown, shown.part
        self.record = stored.material_record(shown.material)
        #: This says whether the material is still part of the model that it came with.
        self.is_at_home = bool(shown.base) and not self.exporting.is_foreign
        stated = str(self.part.attributes.get("materialname", ""))
        imported = self.record.get("mtr_name", "")
        was_stated = shown.base.attributes.get("materialname", "") if shown.base else imported
        #: This says whether the game would still take the MTR file that it was imported with.
        self.has_its_mtr = "mtr" in self.record and (
            stated == was_stated or not (stated or shown.base)
        )

    def _former_name(self, slot: int, file: Path | None) -> str:
        """Returns the slot's name in the game. A record of release 0.1 leaves it to the image."""
        if "textures" in self.record:
            return self.record["textures"][slot]
        if not (self.shown.base and self.is_at_home):
            return ""
        own = _mtr.textures_of(self.shown.base, b"")[slot]
        return file.stem if file and not _textures.is_file_of(own, file.name) else own

    def _typed_name(self, slot: int, former: str) -> str:
        """Returns the name that the artist has given the slot in the Material panel, if any."""
        name = _mtr.textures_of(self.part, b"")[slot]
        old = _mtr.textures_of(self.shown.base, b"")[slot] if self.shown.base else ""
        imported = (former, old, self.record.get("name", "") if slot == 0 else "")
        return "" if folded(name) in map(folded, imported) else name

    def _as_file(self, picture: Picture, file: Path, typed: str, former: str) -> str:
        """Returns the name under which an imported image's own file will do, if it will."""
        exporting = self.exporting
        if not picture.is_whole or looks.is_converted(exporting):
            return ""
        is_former = _textures.is_file_of(former, file.name)
        is_in_place = is_former and self.is_at_home
        # Another game's TGA may be stored in a way that this one misreads.
        kinds = _textures.NWN_KINDS if is_former else (".dds", ".plt")
        if (typed or not is_in_place) and file.suffix.lower() not in kinds:
            return ""
        name = typed or (former if is_former else file.stem)
        if not textures.copy_along(exporting, picture.image, name):
            return ""
        if not is_in_place and name in exporting.copies:
            exporting.copies[name] = replace(exporting.copies[name], is_moved=True)
        return name

    def _new_name(self, slot: int, picture: Picture, file: Path | None, former: str) -> str:
        """Returns the name for pixels that must be written. Paint keeps its texture's name."""
        is_painted = file and _textures.is_file_of(former, file.name)
        is_baked = former and not (picture.image or picture.name == "" or self.shown.has_new_uvs)
        name = former if is_painted or is_baked else picture.name
        was_layered = slot == 0 and self.record.get("is_layered", False)
        was_layered |= bool(slot == 0 and file and file.suffix.lower() == ".plt")
        if was_layered and not picture.is_layered:
            self.exporting.warnings.append(
                f'"{self.shown.material.name}" has a picture in place of its PLT, which the game '
                "can't dye; press Make PLT"
            )
        # The game could prefer the old file, which is of another kind.
        if name and folded(name) == folded(former) and was_layered != picture.is_layered:
            return f"{name[:14]}_{'p' if picture.is_layered else 't'}"
        return name

    def _takes_stock_name(self, name: str, picture: Picture, file: Path | None) -> bool:
        """Tells whether the game is known to have another picture of that name."""
        if file and _textures.is_file_of(name, file.name):
            return not (picture.is_whole and images.is_unchanged(picture.image))
        return folded(name) in self.pictures.stock_names

    def _texture(self, slot: int, picture: Picture | None) -> _parts.Material | None:
        """Returns the slot's texture, which has no name if it was removed, or None to leave it."""
        file = _file_of(picture)
        former = self._former_name(slot, file)
        typed = self._typed_name(slot, former)
        part = _parts.Material(name=self.part.name, texture=typed)
        part.attributes = {"map_of": (self.shown.number, slot), "former_name": former}
        if not picture:
            return part if slot in self.record.get("found", ()) else None
        if file:
            self.exporting.file_images[picture.image] = None
            if name := self._as_file(picture, file, typed, former):
                is_cleared = slot == 0 and not self.part.texture and "textures" in self.record
                is_as_it_was = self.is_at_home and name == former and not is_cleared
                return (
                    None if is_as_it_was and not self.has_its_mtr else replace(part, texture=name)
                )
        part.texture = typed or self._new_name(slot, picture, file, former)
        if self._takes_stock_name(part.texture, picture, file):
            part.attributes["former_name"] = part.texture
        if (index := picture.add()) is not None:
            part.images = np.array([index])
        part.attributes["is_layered"] = (int(picture.is_layered),)
        return part

    def _plain_colours(self, has_maps: bool, has_new_maps: bool) -> Picture | None:
        """Settles a material without a picture. One that has maps needs a picture all the same."""
        attributes, former = self.part.attributes, self._former_name(0, None)
        is_removed = 0 in self.record.get("found", ())
        if self._typed_name(0, former) or (former and not is_removed):
            return None
        shader = maps.principled(self.shown.material) if self.record else None
        if shader and (chosen := shader.input("Base Color").value):
            attributes["diffuse"] = tuple(_colours.to_srgb(np.array(chosen)).tolist())
        if not (has_new_maps or (has_maps and is_removed)):
            return None
        colour = (1, 1, 1) if "diffuse" in attributes else attributes.pop("colour", (1, 1, 1))
        rgba = np.full((_PLAIN_SIZE, _PLAIN_SIZE, 4), (*colour, 1), float)
        pixels = image_data.as_bytes(rgba, is_linear=False)
        return Picture(lambda: self.pictures.add(colour, lambda: pixels))

    def read(self) -> Iterator[_parts.Material]:
        shown, part = self.shown, self.part
        further, colours = self.pictures.further(shown), self.pictures.colours(shown)
        if not colours:
            new = (each for each in further if each and not _file_of(each))
            colours = self._plain_colours(any(further), any(new))
        # Another game's own skins go through its conversion.
        keeps_image = len(part.images) > 0 and looks.is_converted(self.exporting)
        if len(part.images) and not keeps_image:
            part.texture = PureWindowsPath(shown.material.oldbones.texture).name
            part.images = np.empty(0)
        for slot, picture in list(enumerate([colours, *further]))[keeps_image:]:
            if texture := self._texture(slot, picture):
                yield texture
        if self.has_its_mtr:
            part.attributes["mtr_name"] = self.record["mtr_name"]
            part.attributes["mtr"] = self.record["mtr"].encode("latin-1")

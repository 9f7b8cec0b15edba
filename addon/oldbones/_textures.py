"""Finds and decodes the textures that a model's materials name."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import NamedTuple, TypeAlias

from . import _core, _files, _mtr, _parts, _pillow, _skin_ranks
from ._errors import Culprit, Error, UnknownFormatError, about, printable
from ._formats import FORMATS
from ._loading import Source
from ._messages import Message, about_part, coded
from ._plt_layers import LAYERS
from ._resolver import Resolver, folded

# A TGA beside a DDS is often only a small stand-in.
EXTENSIONS = (
    ".pcx",
    ".dds",
    ".plt",
    ".png",
    ".tga",
    ".bmp",
    ".jpg",
    ".jpeg",
    ".tif",
    ".tiff",
    ".webp",
)
#: Neverwinter Nights names a texture without an extension, and takes the first of these kinds.
NWN_KINDS = (".dds", ".plt", ".tga")
#: A material can name any file above its folder, so only these may leave with a model.
COPIED_EXTENSIONS = (*EXTENSIONS, ".raw", ".gif", ".rgb", ".sgi", ".psd")
#: Today's Quake II engines show such a file of a PCX's name in its place.
TWINS = (".tga", ".png", ".jpg")
#: A fullbright layer has one of these after the stem of its skin.
GLOW_ENDS = ("_glow", "_luma")
_GLOW_SLOT = 5
_MAGENTA = (255, 0, 255, 255)
#: Such a function stands in for Pillow, and gets a file's path and bytes.
Decode: TypeAlias = Callable[[Path, bytes], _parts.Image]


class _Decoder(NamedTuple):
    read: Callable[[bytes, str], _parts.Image]
    blender_reads_it: bool = False


def _read_plt(data: bytes, name: str, palettes: dict[str, _parts.Image]) -> _parts.Image:
    from . import _plt  # It needs numpy, which is slow to import.

    return _plt.coloured(_core.read_plt(data, name), palettes)


_DECODERS = {
    ".pcx": _Decoder(_core.read_pcx),
    ".dds": _Decoder(_core.read_dds),
    ".plt": _Decoder(lambda data, name: _read_plt(data, name, {})),
    ".tga": _Decoder(_core.read_tga, blender_reads_it=True),
    **dict.fromkeys(_pillow.EXTENSIONS, _Decoder(_pillow.decode, blender_reads_it=True)),
}


def _misleads_blender(tga: bytes) -> bool:
    """Tells whether a TGA has interleaved rows, one bit of alpha, or a fourth byte of padding."""
    if len(tga) < 18:
        return False
    depth, alpha_bits, is_coded = tga[16], tga[17] & 0x0F, tga[2] > 8
    if tga[17] & 0xC0 or (depth, alpha_bits) == (16, 1):
        return True
    first_alpha = 18 + tga[0] + is_coded + 3
    with suppress(Error):
        if (depth, alpha_bits) == (32, 0) and tga[first_alpha : first_alpha + 1] == b"\0":
            return bool(_core.read_tga(tga, "").pixels.flat[3::4].min() == 255)
    return False


def needs_our_decoder(path: Path, data: bytes) -> bool:
    """Returns whether the core must decode this file, because Blender can't."""
    if _kind(path) == ".tga":
        return _misleads_blender(data)
    decoder = _DECODERS.get(path.suffix.lower())
    return decoder is not None and not decoder.blender_reads_it


def decode(path: Path, data: bytes | None = None) -> _parts.Image:
    data = _files.read(path) if data is None else data
    with about(path):
        if _kind(path) not in _DECODERS:
            raise UnknownFormatError("oldbones reads no image of this kind; save it as PNG or TGA")
        return _DECODERS[_kind(path)].read(data, path.stem)


def is_image_file(name: str) -> bool:
    return name.lower().endswith(COPIED_EXTENSIONS)


def is_file_of(texture: str, name: str) -> bool:
    """Returns whether a texture's name leads to a file of this one."""
    spelt = PureWindowsPath(texture)
    return folded(Path(name).stem) in (folded(spelt.name), folded(spelt.stem))


def _extensions_for(texture: str) -> list[str]:
    """Returns the kinds of file that a texture's name stands for, the preferred one first."""
    own = [Path(texture).suffix.lower()] if is_image_file(texture) else NWN_KINDS
    return list(dict.fromkeys([*own, *EXTENSIONS]))


def find(resolver: Resolver, texture: str) -> Path | None:
    """Returns a texture's file. For a name without an extension, a kind that the game reads wins
    in any folder. Among those the nearer folder wins, as a hak does over the game's own files.
    """
    read = None if is_image_file(texture) else resolver.find(texture, NWN_KINDS, as_spelt=False)
    return read or resolver.find(texture, _extensions_for(texture))


def palettes(resolver: Resolver) -> dict[str, Path]:
    """Returns those of the palettes for a PLT that can be found, by their names."""
    names = dict.fromkeys(layer.palette for layer in LAYERS)
    return {name: path for name in names if (path := find(resolver, name))}


def _as_shown(resolver: Resolver, path: Path, other: Decode | None = None) -> _parts.Image:
    if other and _kind(path) in _pillow.EXTENSIONS:
        return other(path, _files.read(path))
    if _kind(path) != ".plt":
        return decode(path)
    found = {name: decode(p) for name, p in palettes(resolver).items()}
    with about(path):
        return _read_plt(_files.read(path), path.stem, found)


def shows_the_same(path: Path, file: _parts.File) -> bool:
    """Returns whether a file on disk is that one, or has the same colours in another encoding."""
    if _files.holds(path, file.bytes):
        return True
    with suppress(Error):
        if {_kind(path), _kind(Path(file.name))} <= {".tga", ".dds"}:
            old, new = decode(path), decode(Path(file.name), file.bytes)
            return old.width == new.width and old.pixels.tobytes() == new.pixels.tobytes()
    return False


def fingerprint(name: str, data: bytes) -> str:
    """Returns what tells versions of a texture apart. An MTR file's other lines can be merged."""
    names = " ".join(_mtr.textures_in(data)) if _mtr.is_mtr(name) else None
    return _files.fingerprint(data if names is None else names.encode("utf-8", "surrogateescape"))


def linked_file(resolver: Resolver, link: str) -> Path | None:
    """Returns the image at exactly that path from the model's folder, in any letter case."""
    path = PureWindowsPath(link)
    found: Path | None = None if path.anchor or not is_image_file(link) else resolver.folder
    for step in path.parts:
        found = found and (found.resolve().parent if step == ".." else resolver.entry(found, step))
    return found if found and _files.is_file(found) else None


def broken_links(document: _core.Handle, source: Path, target: Path) -> list[Message]:
    """Warns of each file that a wad's textures find from its old folder, but not from its new."""
    old, new = Resolver(source.parent), Resolver(target.parent)
    images = _core.to_parts(document).images if old.folder != new.folder else []
    return [
        coded(
            "link-broken",
            printable(
                f"{link} is not there from the new folder, so the editor shows the wad's copy of it"
            ),
        )
        for link in dict.fromkeys(image.link for image in images if image.link)
        if linked_file(old, link) and not linked_file(new, link)
    ]


def twins_of(resolver: Resolver, path: Path) -> list[Path]:
    """Returns the files in full colour that go with an MD2's PCX, in the engines' order."""
    ends = TWINS if _kind(path) == ".pcx" else ()
    found = (resolver.entry(path.parent, path.stem + end) for end in ends)
    return [twin for twin in found if twin and _files.is_file(twin)]


def _is_blanked(layer: Path) -> bool:
    """Tells whether it is the one black pixel that a save leaves of an outdated layer."""
    with suppress(Error):
        return _files.size(layer) < 64 and _files.read(layer)[18:30] == b"oldbones" + bytes(4)
    return False


def glows_of(resolver: Resolver, path: Path) -> list[Path]:
    """Returns the files that may be a skin's fullbright layer, in the engines' order."""
    names = (path.stem + end + kind for end in GLOW_ENDS for kind in (*TWINS, ".pcx"))
    found = (resolver.entry(path.parent, name) for name in names)
    return [glow for glow in found if glow and _files.is_file(glow) and not _is_blanked(glow)]


def glow_of(resolver: Resolver, path: Path) -> Path | None:
    """Returns the fullbright layer that Quake's engines add to a replacement's skin."""
    return next(iter(glows_of(resolver, path)), None)


def of_surface(resolver: Resolver, material: _parts.Material) -> Path | None:
    """Returns the image that Quake's engines find by the name of an MD3's surface."""
    ends = ("_0_0", "_0", "") if "surface" in material.attributes and material.name else ()
    names = (f"{top}/{material.name}{end}.tga" for end in ends for top in ("progs", "textures"))
    return next(filter(None, (find(resolver, name) for name in names)), None)


def prefers(texture: str, first: Path, second: Path) -> bool:
    """Returns whether `find` would take the first of two files that differ only in extension."""
    order = _extensions_for(texture)
    ranks = [order.index(s) if s in order else len(order) for s in map(_kind, (first, second))]
    return ranks[0] < ranks[1]


def _kind(path: Path) -> str:
    return path.suffix.lower()


def in_folder(resolver: Resolver, model_name: str) -> list[Path]:
    """Returns the images beside a model, with the likeliest skin first."""
    return _skin_ranks.ranked(resolver, model_name, EXTENSIONS)


def likeliest_skin(resolver: Resolver, model_name: str) -> Path | None:
    return _skin_ranks.first(resolver, model_name, EXTENSIONS)


def need_decoding(source: str, target: str) -> bool:
    """Returns whether saving one format as another needs the pixels of the textures."""
    ours, theirs = FORMATS[source], FORMATS[target]
    return source != target and not (ours.game == theirs.game and ours.shares_textures)


def as_in_editor(pixels: _parts.Array, copy: _parts.Image) -> _parts.Array:
    """Returns a linked file's pixels as Tomb Editor shows them in place of the wad's copy.

    Magenta is a hole. Faces count in pixels, so they show the same ones of another size.
    """
    rows, columns = range(copy.height), range(copy.width)
    pixels = pixels.take(rows, 0, mode="clip").take(columns, 1, mode="clip")
    pixels[(pixels == _MAGENTA).all(2), 3] = 0
    return pixels


def _unreadable(error: Error, culprit: Culprit | None = None) -> Message:
    kind, name = culprit or ("model", "")
    return about_part("texture-unreadable", kind, name, printable(str(error)))


def _follow_links(document: _parts.Document, resolver: Resolver) -> list[Message]:
    """Gives a wad's textures the pixels of the files that they link to, and returns warnings."""
    warnings = []
    for index, copy in enumerate(document.images):
        if copy.link and (path := linked_file(resolver, copy.link)):
            try:
                pixels = as_in_editor(rgba_of(decode(path)), copy)
                document.images[index] = replace(copy, pixels=pixels, link="")
            except Error as error:
                warnings.append(_unreadable(error))
    return warnings


def rgba_of(image: _parts.Image) -> _parts.Array:
    """Returns its pixels as rows of RGBA, whether or not it has a palette."""
    pixels = image.pixels.reshape(image.height, image.width, -1)
    return pixels if pixels.shape[2] == 4 else image.palette.take(pixels[..., 0], 0, mode="clip")


class _Decoding:
    """Gives a document's materials the pixels of their files, each of which is decoded once."""

    def __init__(
        self, document: _parts.Document, resolver: Resolver, with_maps: bool, other: Decode | None
    ) -> None:
        self.document, self.resolver, self.with_maps = document, resolver, with_maps
        self._other = other
        self.format = FORMATS[document.format]
        self.warnings: list[Message] = []
        self._indices: dict[Path, int | None] = {}
        self._sums: dict[int, int] = {}

    def _index_of(self, path: Path, culprit: Culprit) -> int | None:
        if path not in self._indices:
            try:
                image = _as_shown(self.resolver, path, self._other)
                self._indices[path] = len(self.document.images)
                self.document.images.append(replace(image, origin=_parts.NONE))
            except Error as error:
                self._indices[path] = None
                self.warnings.append(_unreadable(error, culprit))
        return self._indices[path]

    def guess_skin(self, model: _parts.Model) -> None:
        if skin := likeliest_skin(self.resolver, model.name):
            text = f"it names no skin, so {printable(skin.name)} is taken"
            self.warnings.append(coded("skin-guessed", text))
            model.materials.append(_parts.Material(name=skin.stem, texture=skin.name))

    def _images_of(self, texture: str, culprit: Culprit) -> _parts.Array:
        """Returns the index of the texture's image, or none if that can't be had."""
        import numpy as np  # It is slow to import, and a save in the same game needs none.

        if not (path := find(self.resolver, texture)):
            text = f'the texture "{printable(texture)}" was not found'
            self.warnings.append(about_part("texture-missing", *culprit, text))
            return np.empty(0, int)
        # Like today's engines, it passes over a twin that is damaged.
        twins = twins_of(self.resolver, path) if self.format.uses_game_folder else []
        indices = (self._index_of(each, culprit) for each in (*twins, path))
        return np.array([*islice((each for each in indices if each is not None), 1)], int)

    def _add_layer(self, material: _parts.Material, layer: Path, culprit: Culprit) -> None:
        """Gives it the sum of its skin and that one's layer, and a mask of what glows."""
        from . import _colours  # It needs numpy, which is slow to import.

        skin, images = int(material.images[0]), self.document.images
        if (glow := self._index_of(layer, culprit)) is None:
            return
        if skin not in self._sums:
            self._sums[skin] = len(images)
            pixels, glows = _colours.with_layer(rgba_of(images[skin]), rgba_of(images[glow]))
            height, width = glows.shape
            for name, each in ((images[skin].name, pixels), ("mask", _colours.mask_of(glows))):
                images.append(_parts.Image(name=name, width=width, height=height, pixels=each))
        material.images[0] = self._sums[skin]
        material.attributes["mask"] = (self._sums[skin] + 1,)

    def fill(self, material: _parts.Material, number: int) -> list[_parts.Material]:
        """Returns a further material for each of its maps, if the target takes those."""
        names, culprit = [material.texture], Culprit("material", material.name)
        if self.format.material_extensions:
            try:
                names = _mtr.textures_of(material, _mtr.read(self.resolver, material) or b"")
                if self.with_maps and (hints := self.resolver.find(f"{names[0]}.txi")):
                    material.attributes["txi"] = _files.read(hints)
            except Error as error:
                self.warnings.append(_unreadable(error, culprit))
        glow = None
        if self.format.replaces:
            own = find(self.resolver, names[0]) or of_surface(self.resolver, material)
            if own and not find(self.resolver, names[0]):
                names = [f"{own.parent.name}/{own.name}"]
            if own and not len(material.images) and (glow := glow_of(self.resolver, own)):
                names += [*[""] * (_GLOW_SLOT - 1), f"{glow.parent.name}/{glow.name}"]
        if names[0] and not len(material.images):
            material.images = self._images_of(names[0], culprit)
            # Ironwail adds no layer to an MD5's skin, so that has all its colours already.
            is_added = self.format.name == "md3" and not self.with_maps
            if glow and is_added and len(material.images):
                self._add_layer(material, glow, culprit)
        return [
            _parts.Material(
                name=name,
                images=self._images_of(name, culprit),
                attributes={"map_of": (number, slot)},
            )
            for slot, name in enumerate(names)
            if slot and name and self.with_maps
        ]


def with_decoded(
    handle: _core.Handle, source: Source, with_maps: bool = False, other: Decode | None = None
) -> tuple[_core.Handle, list[Message]]:
    """Returns the document with the pixels of each texture that we can decode, and warnings.

    `with_maps` adds normal maps and the like, and the files that say how a texture is drawn.
    """
    document = _core.materials_of(handle)
    resolver = Resolver(source.path.parent, source.search)
    warnings = _follow_links(document, resolver)
    decoding = _Decoding(document, resolver, with_maps, other)
    for model in document.models:
        if decoding.format.guesses_skin and not model.materials:
            decoding.guess_skin(model)
        for number, material in enumerate(model.materials[:]):
            model.materials += decoding.fill(material, number)
    warnings = list(dict.fromkeys(warnings + decoding.warnings))
    return _core.with_materials(handle, document), warnings


def to_copy(
    handle: _core.Handle, format: str, resolver: Resolver, given: Iterable[_parts.Copy]
) -> tuple[list[_parts.Copy], list[Message]]:
    """Returns the files of the textures that a document only names, and warnings.

    The resolver starts at the target, and then searches where the source's files are. The `given`
    files come before those that it finds.
    """
    copies, warnings = {copy.texture: copy for copy in given}, []
    there = resolver.only_from(resolver.folder)
    here = resolver.search and resolver.only_from(resolver.search[0], resolver.search[1:])
    for texture in dict.fromkeys(filter(None, _core.texture_names(handle, format))):
        own = find(here, texture) if here else None
        is_pooled = FORMATS[format].pools_textures
        if is_pooled:
            other, copy = find(there, texture), copies.get(texture)
            if copy and not is_file_of(texture, copy.name):
                # A new name is for that picture, unless it is the name of another.
                if own or other:
                    del copies[texture]
                continue
            # Such a texture goes along only so that the model doesn't show another's.
            if not other or (here and own and (own.parent != here.folder or own == other)):
                continue
            if copy:
                copies[texture] = replace(copy, is_moved=True)
        if not own or texture in copies:
            continue
        if not is_image_file(own.name):
            warnings.append(
                coded(
                    "texture-not-copied", f'"{printable(texture)}" is no image, so it is not copied'
                )
            )
            continue
        try:
            copies[texture] = _parts.Copy(
                texture=texture, name=own.name, bytes=_files.read(own), is_moved=is_pooled
            )
        except Error as error:
            warnings.append(
                coded("texture-not-copied", printable(f"a texture is not copied: {error}"))
            )
    return list(copies.values()), warnings

"""PNG, JPEG and TGA files become the right pixels, on every path that needs them."""

import io
import shutil
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import oldbones
from oldbones import _core, _textures
from support import KNIGHT_MD2, SAMPLES, folders, tga, wad2

RED, GREEN = (255, 0, 0, 255), (0, 255, 0, 255)


def encoded(picture, kind="PNG", **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def pixels(data, name="a.png"):
    image = _textures.decode(Path(name), data)
    return image.pixels.reshape(image.height, image.width, 4)


def colours(path):
    """The commonest colour of each image that the model shows."""
    document = oldbones.load(path)
    images = _core.to_parts(_textures.with_decoded(document._base, document._source)[0]).images
    return [tuple(np.median(_textures.rgba_of(each), (0, 1)).tolist()) for each in images]


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "options", "wanted"),
    [
        ("RGBA", (1, 2, 3, 4), "PNG", {}, (1, 2, 3, 4)),
        ("RGB", (1, 2, 3), "PNG", {"transparency": (1, 2, 3)}, (1, 2, 3, 0)),
        ("P", (9, 8, 7), "PNG", {"transparency": b"\x80"}, (9, 8, 7, 128)),
        ("1", 1, "PNG", {}, (255, 255, 255, 255)),
        ("LA", (70, 90), "PNG", {}, (70, 70, 70, 90)),
        ("I;16", 0x4040, "PNG", {}, (64, 64, 64, 255)),
        ("I;16", 0x4040, "PNG", {"transparency": 0x4040}, (64, 64, 64, 0)),
        ("F", 0.2, "TIFF", {}, (51, 51, 51, 255)),
        ("L", 128, "JPEG", {}, (128, 128, 128, 255)),
        ("CMYK", (0, 255, 255, 0), "JPEG", {"quality": 100}, RED),
        ("RGB", (1, 2, 3), "BMP", {}, (1, 2, 3, 255)),
        ("RGB", (1, 2, 3), "WEBP", {"lossless": True}, (1, 2, 3, 255)),
    ],
)
def test_every_mode_becomes_rgba_whatever_the_file_is_called(mode, colour, kind, options, wanted):
    found = pixels(encoded(Image.new(mode, (3, 2), colour), kind, **options))
    assert found.tolist() == [[list(wanted)] * 3] * 2


def test_a_jpeg_is_not_turned_since_uvs_mean_its_stored_pixels():
    picture, tags = Image.new("L", (32, 16)), Image.Exif()
    picture.paste(255, (0, 0, 8, 8))
    tags[0x112] = 6
    found = pixels(encoded(picture, "JPEG", exif=tags), "a.jpg")
    assert (found.shape, found[0, 0, 0], found[-1, 0, 0]) == ((16, 32, 4), 255, 0)


@pytest.mark.filterwarnings("error")
def test_a_damaged_or_huge_picture_is_refused_by_name():
    noise = Image.frombytes("L", (64, 64), np.random.default_rng(0).bytes(4096))
    png, jpeg = encoded(noise), encoded(noise, "JPEG")
    for data in (b"", b"text", png[:20], png[:2000], jpeg[:20], jpeg[:1000]):
        with pytest.raises(oldbones.DamagedError, match=r"^a\.png: "):
            pixels(data)
    header = b"IHDR" + struct.pack(">II", 10000, 10000) + png[24:29]
    with pytest.raises(oldbones.LimitError, match="10000 x 10000"):
        pixels(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


@pytest.mark.parametrize(
    ("sample", "old", "new", "target"),
    [
        ("quake2/knight.md2", "knight.pcx", "knight.jpg", "a.cfg"),
        ("nwn/knight.mdl", "knight.tga", "knight.png", "a.md2"),
        ("cal3d/banner.cfg", "banner.tga", "banner.png", "a.wad2"),
    ],
)
def test_a_conversion_takes_the_picture(sample, old, new, target, tmp_path):
    folder = shutil.copytree((SAMPLES / sample).parent, tmp_path / "in")
    (folder / old).unlink()
    Image.new("RGB", (64, 64), GREEN[:3]).save(folder / new)
    warnings = oldbones.load(folder / Path(sample).name).save(tmp_path / target)
    assert not [each for each in warnings if each.code in ("texture-missing", "texture-unreadable")]
    assert any(np.allclose(each, GREEN, atol=2) for each in colours(tmp_path / target))


def test_the_first_twin_that_can_be_read_stands_for_a_pcx(tmp_path):
    for path in (KNIGHT_MD2, KNIGHT_MD2.with_suffix(".pcx")):
        shutil.copy(path, tmp_path)
    (tmp_path / "knight.tga").write_bytes(b"damaged")
    Image.new("RGB", (8, 8), RED[:3]).save(tmp_path / "knight.png")
    Image.new("RGB", (8, 8), GREEN[:3]).save(tmp_path / "knight.jpg")
    (tmp_path / "out").mkdir()
    warnings = oldbones.load(tmp_path / "knight.md2").save(tmp_path / "out/a.cfg")
    assert [w.culprit.kind for w in warnings if w.code == "texture-unreadable"] == ["material"]
    assert colours(tmp_path / "out/a.cfg") == [RED]


@pytest.mark.parametrize("target", ["b.wad", "b.cfg"])
def test_a_wad_gives_the_pixels_of_the_file_that_it_links_to(target, tmp_path):
    def link(parts):
        parts.images[0].link = parts.images[1].link = "Skin.png"

    (tmp_path / "plain.wad2").write_bytes(wad2.full())
    folders.edited(tmp_path / "plain.wad2", link, tmp_path / "a.wad2").write()
    Image.new("RGB", (16, 16), (7, 99, 201)).save(tmp_path / "skin.png")
    warnings = oldbones.load(tmp_path / "a.wad2").save(tmp_path / target, model=0)
    assert "texture-unlinked" not in [each.code for each in warnings]
    document = oldbones.load(tmp_path / target)
    images = _core.to_parts(_textures.with_decoded(document._base, document._source)[0]).images
    assert any((_textures.rgba_of(each) == (7, 99, 201, 255)).all(2).any() for each in images)


def test_without_pillow_a_picture_is_an_error_that_says_so(monkeypatch):
    data = encoded(Image.new("L", (1, 1)))
    monkeypatch.setitem(sys.modules, "PIL.PngImagePlugin", None)
    with pytest.raises(oldbones.UnknownFormatError, match="Pillow"):
        pixels(data)


def test_pillow_is_imported_only_for_a_picture(tmp_path):
    code = "import oldbones, sys; oldbones.load(sys.argv[1]).save(sys.argv[2]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, KNIGHT_MD2, tmp_path / "a.cfg"])
    assert b"oldbones._textures" in modules and b"PIL" not in modules


@pytest.mark.parametrize("name", tga.CASES)
def test_each_bit_of_a_tgas_descriptor_counts(name):
    data, wanted = tga.CASES[name]
    assert pixels(data, "a.tga").tolist() == wanted.tolist()

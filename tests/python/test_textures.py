import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import oldbones
from oldbones import _textures
from support import dds, nwn


def pixels(name, data):
    image = _textures.decode(Path(name), data)
    return image.pixels.reshape(image.height, image.width, 4)


@pytest.mark.parametrize(
    ("fourcc", "size", "channels"),
    [(b"DXT1", 8, 4), (b"DXT3", 16, 4), (b"DXT5", 16, 4), (b"ATI1", 8, 1), (b"ATI2", 16, 2)],
)
def test_dds_agrees_with_pillow_upside_down(fourcc, size, channels):
    random = np.random.default_rng(0)
    for _ in range(50):
        data = nwn.dds(random.bytes(size), fourcc)
        want = np.array(Image.open(io.BytesIO(data)).convert("RGBA"), int)[::-1]
        np.testing.assert_allclose(
            pixels("a.dds", data)[..., :channels], want[..., :channels], atol=1
        )


def test_biowares_dds_and_plt_run_from_the_bottom_up():
    assert pixels("a.dds", nwn.dds(nwn.RED_BELOW_BLUE))[[0, 3], 0].tolist() == [
        [0, 0, 255, 255],
        [255, 0, 0, 255],
    ]
    assert pixels("a.dds", nwn.dds(bytes([64, 0]) + bytes(6) + nwn.RED_BELOW_BLUE, channels=4))[
        3, 0
    ].tolist() == [255, 0, 0, 64]
    shades = np.array([[255], [0]], np.uint8)
    skin, cloth = (pixels("a.plt", nwn.plt(shades, layer)) for layer in (0, 5))
    assert skin[0, 0].tolist() == [0, 0, 0, 255]
    assert skin[1, 0, 0] > skin[1, 0, 2]
    assert cloth[1, 0, 0] < cloth[1, 0, 2]


@pytest.mark.parametrize("name", ["a.dds", "a.plt"])
def test_a_cut_texture_is_refused(name):
    data = (
        nwn.dds(nwn.RED_BELOW_BLUE) if name == "a.dds" else nwn.plt(np.zeros((2, 2), np.uint8), 0)
    )
    for size in range(len(data)):
        with pytest.raises(oldbones.Error, match=f"{name}: byte"):
            pixels(name, data[:size])


def test_our_tga_and_pcx_read_alike_in_pillow():
    tga = np.array(Image.open(nwn.KNIGHT.with_suffix(".tga")), int)
    pcx = np.array(Image.open(nwn.KNIGHT.parents[1] / "quake2/knight.pcx").convert("RGB"), int)
    assert tga.shape == (128, 128, 3)
    # Quake II's palette has only something like each colour.
    assert np.abs(tga - pcx).mean() < 8 < np.abs(tga[::-1] - pcx).mean() / 2


def test_a_24_bit_pcx_agrees_with_pillow():
    want, file = np.random.default_rng(0).integers(0, 256, (5, 7, 3), np.uint8), io.BytesIO()
    Image.fromarray(want).save(file, "PCX")
    np.testing.assert_array_equal(pixels("a.pcx", file.getvalue())[..., :3], want)


@pytest.mark.parametrize(
    "kind", ["rgb", "argb", "565", "l8", "a8l8", "dx28", "dx71", "dx95", "dx98"]
)
def test_further_kinds_of_dds_agree_with_pillow(kind):
    data = dds.make(kind, 254, 130)
    want = np.array(Image.open(io.BytesIO(data)).convert("RGBA"), int)[::-1]
    got = pixels("a.dds", data)
    # They differ in the alpha of a BC7 block that has no mode.
    np.testing.assert_allclose(got[got[..., 3] > 0], want[got[..., 3] > 0], atol=1)


@pytest.mark.parametrize("kind", ["dx2", "YUY2"])
def test_a_dds_of_an_unknown_kind_says_what_is_read(kind):
    with pytest.raises(
        oldbones.Error, match=r"a\.dds: byte \d+: expected DXT1 to DXT5, BC4 to BC7"
    ):
        pixels("a.dds", dds.make(kind, 4, 4))

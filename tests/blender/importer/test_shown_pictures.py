"""An import shows the pixels that a conversion without Blender takes."""

import shutil

import bpy
import numpy as np
import pytest
from helpers import scene

from oldbones import _parts, _png
from support import KNIGHT_MD2, tga


@pytest.mark.parametrize("name", tga.CASES)
def test_each_bit_of_a_tgas_descriptor_counts(name, tmp_path):
    data, wanted = tga.CASES[name]
    (tmp_path / "a.tga").write_bytes(data)
    image = scene.module("scene.images").from_file(tmp_path / "a.tga")
    assert scene.module("blender.image_data").pixels_of(image).tolist() == wanted.tolist()


def test_a_png_twin_is_shown_goes_along_and_gives_way_to_paint(tmp_path):
    def imported(path):
        before = set(bpy.data.images)
        bpy.ops.import_scene.oldbones(filepath=str(path))
        (image,) = set(bpy.data.images) - before
        return image

    for path in (KNIGHT_MD2, KNIGHT_MD2.with_suffix(".pcx")):
        shutil.copy(path, tmp_path)
    pixels = np.tile(np.array([0, 255, 0, 255], np.uint8), 64)
    png = _png.encode(_parts.Image(name="", width=8, height=8, pixels=pixels), 0)
    (tmp_path / "knight.tga").write_bytes(b"damaged")
    (tmp_path / "knight.png").write_bytes(png)
    image = imported(tmp_path / "knight.md2")
    assert image.pixels[:4] == (0, 1, 0, 1)
    (tmp_path / "knight.tga").unlink()
    (tmp_path / "out").mkdir()
    bpy.ops.export_scene.oldbones_md2(filepath=str(tmp_path / "out/knight.md2"))
    assert (tmp_path / "out/knight.png").read_bytes() == png
    image.pixels = [0, 0, 0, 1] * 64
    bpy.ops.export_scene.oldbones_md2(filepath=str(tmp_path / "knight.md2"))
    assert imported(tmp_path / "knight.md2").pixels[:4] == (0, 0, 0, 1)

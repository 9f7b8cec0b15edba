"""A script's edits of a texture keep what the game finds through its MTR file."""

import shutil

import numpy as np
import pytest

import oldbones
from oldbones import _core
from support import judges, nwn


@pytest.fixture
def knight(tmp_path):
    """Our knight, whose texture is called steel and has a normal map."""
    (folder := tmp_path / "in").mkdir()
    (folder / "knight.mdl").write_text(
        nwn.KNIGHT.read_text().replace("bitmap knight", "bitmap steel")
    )
    shutil.copy(nwn.KNIGHT.with_suffix(".tga"), folder / "steel.tga")
    (folder / "steel.mtr").write_text("texture0 steel\ntexture1 dents\n")
    return folder / "knight.mdl"


def maps_of(path):
    """The keywords of the MTR file that the game takes for the first mesh."""
    lines = (line.split() for line in path.read_text().splitlines())
    words = dict(reversed([each for each in lines if len(each) == 2]))
    mtr = path.with_name(f"{words.get('materialname', words['bitmap'])}.mtr")
    return _core.texture_keywords(mtr.read_bytes())


@pytest.mark.parametrize(
    ("own", "normals"), [("", "dents"), ("texture0 gold\ntexture1 rings", "rings")]
)
def test_a_renamed_texture_keeps_its_maps_unless_it_has_its_own(own, normals, knight):
    if own:
        knight.with_name("gold.mtr").write_text(own)
    document = oldbones.load(knight)
    document.models[0].materials[0].texture = "gold"
    document.save(knight)
    assert (maps_of(knight)["texture0"], maps_of(knight)["texture1"]) == ("gold", normals)


def test_paint_reaches_a_second_folder_after_a_save_in_place(knight, tmp_path):
    document = oldbones.load(knight)
    material = document.models[0].materials[0]
    material.image = wanted = material.image[..., :3] // 2
    document.save(knight)
    document.save(other := tmp_path / "knight.mdl")
    assert maps_of(other)["texture1"] == "dents"
    seen = oldbones.load(other).models[0].materials[0].image
    np.testing.assert_array_equal(seen[..., :3], wanted)


def test_to_bytes_names_the_paint_that_it_leaves_out(knight):
    document = oldbones.load(knight)
    document.to_bytes()
    assert "companions-left-out" not in [each.code for each in document.warnings]
    document.models[0].materials[0].image = np.zeros((4, 4, 3), np.uint8)
    document.to_bytes()
    assert (document.warnings[-1].code, ".tga" in document.warnings[-1]) == (
        "companions-left-out",
        True,
    )


def test_a_plt_takes_no_picture_until_it_is_renamed(knight):
    knight.with_name("steel.plt").write_bytes(b"")
    knight.with_name("steel.mtr").unlink()
    document, black = oldbones.load(knight), np.zeros((4, 4, 3), np.uint8)
    material = document.models[0].materials[0]
    with pytest.raises(oldbones.CantHoldError, match=r"steel\.plt"):
        material.image = black
    material.texture, material.image = "soot", black
    document.save(knight)
    assert judges.read("rollnw", knight).meshes[0].material.texture == "soot"
    assert knight.with_name("soot.tga") in document.written

"""The engines add a replacement's fullbright layer to its skin, so each colour is in only one."""

import numpy as np
import pytest
from PIL import Image

import oldbones
from support import KNIGHT_MDL, md3

FULLBRIGHTS = list(range(228, 240))


def pixels(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGB"), int)


def layer_of(skin):
    return skin.with_name(f"{skin.stem}_glow.tga")


def image_of(path):
    return oldbones.load(path).models[0].materials[0].image[..., :3]


def saved(source, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    oldbones.load(source).save(path, **options)
    return path


@pytest.fixture
def lit(tmp_path):
    data = bytearray(KNIGHT_MDL.read_bytes())
    data[88 : 88 + len(FULLBRIGHTS)] = FULLBRIGHTS
    (tmp_path / "lit.mdl").write_bytes(data)
    return tmp_path / "lit.mdl"


@pytest.fixture
def replacement(lit, tmp_path):
    return saved(lit, tmp_path / "one/progs/a.md3")


def require_split(skin, whole):
    lit, glow = pixels(skin), pixels(layer_of(skin))
    assert np.array_equal(lit + glow, whole)
    assert glow.any(2).sum() == len(FULLBRIGHTS) and not lit[glow.any(2)].any()


def test_an_mdl_gets_its_fullbright_colours_back(lit, replacement, tmp_path):
    back = saved(replacement, tmp_path / "back.mdl")
    assert np.array_equal(image_of(back), image_of(lit))
    assert list(back.read_bytes()[88:100]) == FULLBRIGHTS


def test_an_md2_is_not_black_there(lit, replacement, tmp_path):
    back = image_of(saved(replacement, tmp_path / "back.md2"))
    assert back[0, :12] == pytest.approx(image_of(lit)[0, :12].astype(int), abs=40)


@pytest.mark.parametrize("way", [".md3", ".glb", ".md5mesh"])
def test_the_layer_survives_other_formats(way, lit, replacement, tmp_path):
    between = saved(replacement, tmp_path / f"two/progs/a{way}")
    path = saved(between, tmp_path / "three/progs/a.md3")
    require_split(path.with_name("a_0.tga"), image_of(lit))


def test_an_md5_gets_an_lmp_which_alone_glows_in_ironwail(replacement):
    saved(replacement, replacement.with_suffix(".md5mesh"))
    (skin,) = replacement.parent.glob("a_00_00*")
    assert skin.suffix == ".lmp" and list(skin.read_bytes()[8:20]) == FULLBRIGHTS


def test_a_new_mesh_brings_its_glow(lit, replacement, tmp_path):
    document = oldbones.load(KNIGHT_MDL)
    document.models[0].replace_mesh(oldbones.load(replacement).models[0])
    document.save(tmp_path / "b.md3")
    require_split(tmp_path / "b_0.tga", image_of(lit))


def test_a_painted_skin_still_glows(replacement):
    document = oldbones.load(replacement)
    material = document.models[0].materials[0]
    painted = material.image.copy()
    painted[5, 5, :3] = 1, 2, 3
    material.image = painted
    document.save(replacement)
    require_split(replacement.with_name("a_0.tga"), painted[..., :3])


def test_quake_3_gets_one_whole_image(lit, tmp_path):
    skin = saved(lit, tmp_path / "a.md3", engine="quake3").with_name("a_0.tga")
    assert np.array_equal(pixels(skin), image_of(lit)) and not layer_of(skin).exists()


@pytest.mark.parametrize("is_copied", [False, True])
def test_an_earlier_layer_is_not_drawn_over_a_new_skin(is_copied, replacement, tmp_path):
    path = saved(replacement, tmp_path / "two/progs/a.md3")
    plain = saved(KNIGHT_MDL, tmp_path / "plain/progs/b.md3")
    saved(saved(plain, tmp_path / "new/progs/a.md3") if is_copied else plain, path)
    assert np.array_equal(image_of(path), image_of(KNIGHT_MDL))


@pytest.mark.parametrize("name", ["a_0_glow.tga", "a_0_luma.tga"])
def test_a_new_skin_avoids_a_layer_that_the_user_made(name, replacement):
    replacement.with_name(name).write_bytes(md3.picture(9, 9, 9))
    saved(KNIGHT_MDL, replacement)
    assert np.array_equal(image_of(replacement), image_of(KNIGHT_MDL))
    assert replacement.with_name(name).read_bytes() == md3.picture(9, 9, 9)

"""Which file a texture's name stands for, and the textures that the writer adds."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import oldbones
from oldbones import _core, _parts
from oldbones._saving import Save
from support import judges, nwn
from support import nwn_textures as game

RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]


def converted(path, *folders):
    """Returns the pixels of the texture that another game gets."""
    (out := path.parent / "out").mkdir()
    oldbones.load(path, folders).save(out / "m.cfg")
    (written,) = out.glob("*.tga")
    return np.array(Image.open(written).convert("RGB"))


@pytest.mark.parametrize(
    ("first", "second"),
    [("a/wall.tga", "a/wall.png"), ("b/wall.tga", "a/wall.png"), ("a/wall.tga", "b/wall.dds")],
)
def test_the_games_kinds_come_first_and_then_the_nearer_folder(first, second, tmp_path):
    game.picture(tmp_path / first, RED)
    (tmp_path / second).parent.mkdir(exist_ok=True)
    Image.new("RGB", (4, 4), tuple(GREEN)).save(tmp_path / second)
    path = game.model(tmp_path / "a/m.mdl", "bitmap wall")
    assert converted(path, tmp_path / "b")[0, 0].tolist() == RED


@pytest.mark.parametrize(
    "lines", ["bitmap old\nmaterialname shiny", "materialname shiny", "bitmap shiny"]
)
def test_a_conversion_takes_the_mtrs_texture(lines, tmp_path):
    (tmp_path / "shiny.mtr").write_text("Texture0 New // red\n")
    for name, colour in (("old", BLUE), ("shiny", GREEN), ("new", RED)):
        game.picture(tmp_path / f"{name}.tga", colour)
    assert converted(game.model(tmp_path / "m.mdl", lines))[0, 0].tolist() == RED


def test_a_conversion_dyes_a_plt_from_the_palettes_that_it_finds(tmp_path):
    game.write_plt(tmp_path / "robe.plt", [[9, 255]], [[1, 4]])
    game.picture(tmp_path / "robe.tga", BLUE)
    game.picture(tmp_path / "pal_hair01.tga", GREEN)
    colours = converted(game.model(tmp_path / "m.mdl", "bitmap robe"))
    assert colours.tolist() == [[GREEN, [191, 61, 56]]]


def test_an_mtr_keeps_all_but_the_values_that_change():
    text = b"// texture1 no\n  Texture1\tOld // bumps\ntexture2 gone\ntexture0 Same\nfoo 1"
    changes = {"texture0": "same", "texture1": "new", "texture2": "", "texture5": "glow"}
    want = b"// texture1 no\n  Texture1\tnew // bumps\ntexture0 Same\nfoo 1\ntexture5 glow\n"
    assert _core.with_keywords(text, changes) == want


def image(colour):
    pixels = np.tile(np.uint8([*colour, 255]), (2, 2, 1))
    return _parts.Image(name="picture", width=2, height=2, pixels=pixels)


@pytest.mark.parametrize("format", ["", "nwn-ascii"])
def test_an_emitters_and_a_flares_texture_are_written_and_their_nodes_follow(format, tmp_path):
    game.picture(tmp_path / "fire.tga", BLUE)
    game.picture(tmp_path / "halo.tga", BLUE)
    flares = {"node_type": "light", "texturenames": "stock\nhalo"}
    nodes = [
        _parts.Node(name="m" if format else "stand"),
        _parts.Node(name="flame", parent=0, attributes={"node_type": "emitter", "texture": "fire"}),
        _parts.Node(name="lamp", parent=0, attributes=flares),
    ]
    materials = [
        _parts.Material(name=name, texture=name, images=np.array([index]), attributes=own)
        for index, name in enumerate(["fire", "halo"])
        for own in [{"is_for_node": (index + 1,)}]
    ]
    model = _parts.Model(name="m", nodes=nodes, materials=materials)
    document = _parts.Document(format=format, models=[model], images=[image(RED), image(GREEN)])
    for _ in range(2):
        Save(_core.to_handle(document), None, "nwn-ascii", tmp_path / "m.mdl").write()
        words = (tmp_path / "m.mdl").read_text().split()
        assert words[words.index("texture") + 1] == "m_fire"
        assert words[words.index("stock") + 1] == "m_halo"
    colours = [game.colour_of(tmp_path / f"{name}.tga") for name in ("fire", "m_fire", "m_halo")]
    assert colours == [BLUE, RED, GREEN]


def test_an_emitters_new_picture_does_not_take_the_name_that_it_came_with(tmp_path):
    path = game.model(tmp_path / "a/m.mdl")
    emitter = "node emitter flame\nparent m\ntexture fxpa_smoke\nendnode\nendmodelgeom"
    path.write_text(path.read_text().replace("endmodelgeom", emitter))
    base = oldbones.load(path)._base
    document = replace(_core.to_parts(base), images=[image(RED)])
    own = _parts.Material(name="", images=np.array([0]), attributes={"is_for_node": (1,)})
    document.models[0].materials.append(own)
    Save(_core.to_handle(document), base, "nwn-ascii", tmp_path / "m.mdl").write()
    assert "texture m_fxpa_smoke" in (tmp_path / "m.mdl").read_text()
    assert game.colour_of(tmp_path / "m_fxpa_smoke.tga") == RED


@pytest.mark.parametrize("format", ["nwn-ascii", "nwn-binary"])
def test_rollnw_reads_a_model_that_has_gained_a_map(format, tmp_path):
    base = oldbones.load(nwn.KNIGHT)._base
    document = _core.to_parts(base)
    materials = document.models[0].materials
    index = next(i for i, each in enumerate(materials) if each.texture)
    bumps = replace(materials[index], texture="bumps", images=np.array([0]), origin=_parts.NONE)
    materials.append(replace(bumps, attributes={"map_of": (index, 1)}))
    document.images = [image([128, 128, 255])]
    Save(_core.to_handle(document), base, format, tmp_path / "knight.mdl").write()
    lines = (tmp_path / "knight_m.mtr").read_text().splitlines()
    assert lines == ["texture1 bumps", "renderhint NormalAndSpecMapped"]
    meshes = judges.read("rollnw", tmp_path / "knight.mdl").meshes
    assert {mesh.material.texture for mesh in meshes} == {"knight"}

"""An MD2 that names no skin shows the same one in the folder that it is saved to."""

import shutil

import pytest

import oldbones
from oldbones._cli import main
from support import KNIGHT_MD2, nwn, quake
from support.folders import edited, tree

TGA = nwn.KNIGHT.with_suffix(".tga")


@pytest.fixture
def model(tmp_path):
    for name in ("in", "out"):
        (tmp_path / name).mkdir()
    path = tmp_path / "in/elf.md2"
    edited(KNIGHT_MD2, lambda parts: parts.models[0].materials.clear(), path).write()
    shutil.copy(TGA, path.with_name("elf2.tga"))
    return path


def repaint(path):
    data = bytearray(path.read_bytes())
    data[-99] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize("name", ["elf", "fast"])
@pytest.mark.parametrize("has_twin", [False, True])
def test_the_skin_goes_along_and_is_updated(model, name, has_twin, tmp_path):
    if has_twin:
        shutil.copy(KNIGHT_MD2.with_suffix(".pcx"), model.with_name("elf2.pcx"))
    target, skin = tmp_path / f"out/{name}.md2", model.with_name("elf2.tga")
    shutil.copy(KNIGHT_MD2.with_suffix(".pcx"), target.with_name("another.pcx"))
    for _ in range(2):
        assert oldbones.load(model).save(target) == []
        assert target.read_bytes() == model.read_bytes()
        assert target.with_suffix(".tga").read_bytes() == skin.read_bytes()
        assert len(tree(target.parent)) == 3 + has_twin
        repaint(skin)
    (guess, *_) = oldbones.load(target).save(tmp_path / "a.mdl")
    assert f"so {name}." in guess


def test_update_notices_a_painted_skin(model, tmp_path, monkeypatch):
    monkeypatch.setenv("OLDBONES_CACHE", str(tmp_path / "cache"))
    shutil.copy(model, model.with_stem("imp"))
    for _ in range(2):
        repaint(skin := model.with_name("elf2.tga"))
        assert main(["convert", str(model.parent), str(tmp_path / "out"), "--update"]) == 0
        copies = {path.name: path.read_bytes() for path in tmp_path.glob("out/*.tga")}
        assert copies == dict.fromkeys(["elf.tga", "imp.tga"], skin.read_bytes())


@pytest.mark.parametrize("name", ["elf.tga", "elf.pcx"])
def test_a_strangers_image_stays_with_a_warning(model, name, tmp_path):
    (other := tmp_path / "out" / name).write_bytes(b"not ours")
    warnings = oldbones.load(model).save(tmp_path / "out/elf.md2")
    assert [each.code for each in warnings] == ["skin-not-copied"]
    assert (other.read_bytes(), len(tree(other.parent))) == (b"not ours", 2)


def test_a_players_skin_is_updated_too(model, tmp_path):
    player = model.with_stem("tris")
    player.write_bytes(quake.md2(quake.frame_names(quake.PLAYER)))
    skin = shutil.copy(KNIGHT_MD2.with_suffix(".pcx"), player.with_name("grunt.pcx"))
    listings = []
    for _ in range(2):
        repaint(skin)
        oldbones.load(player).save(tmp_path / "out/tris.md2")
        assert (tmp_path / "out/grunt.pcx").read_bytes() == skin.read_bytes()
        listings.append(set(tree(tmp_path / "out")))
    assert listings[0] == listings[1]

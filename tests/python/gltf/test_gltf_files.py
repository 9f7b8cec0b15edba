"""Saves and batches write the right files, and no others."""

import shutil

import pytest

import oldbones
from oldbones._cli import main
from support import KNIGHT_MD2, SAMPLES, nwn, tomb
from support.gltf import Gltf


def convert(*words):
    return main(["convert", *map(str, words)])


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.*"))


@pytest.fixture
def game(tmp_path):
    for name in ("nwn", "tomb"):
        shutil.copytree(SAMPLES / name, tmp_path / "game" / name)
    return tmp_path / "game"


def test_a_gltf_has_its_files_beside_it_under_escaped_names(tmp_path):
    document = oldbones.load(KNIGHT_MD2)
    document.save(tmp_path / "my #1.gltf")
    gltf = Gltf(tmp_path / "my #1.gltf")
    assert gltf["buffers"][0]["uri"] == "my%20%231.bin"
    assert len(gltf.buffer) == gltf["buffers"][0]["byteLength"]
    use = gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    assert (gltf.pixels(use) == document.models[0].materials[0].image).all()
    assert sorted(document.written) == sorted(tmp_path.iterdir())


def test_a_gltf_replaces_no_picture_of_anyone_elses(tmp_path):
    (tmp_path / "knight.png").write_bytes(b"mine")
    oldbones.load(KNIGHT_MD2).save(tmp_path / "a.gltf")
    assert (tmp_path / "knight.png").read_bytes() == b"mine"
    assert Gltf(tmp_path / "a.gltf")["images"][0]["uri"] != "knight.png"


def test_the_same_model_gives_the_same_bytes():
    assert oldbones.load(tomb.CRYPT).to_bytes("glb") == oldbones.load(tomb.CRYPT).to_bytes("glb")


def test_gltfs_options_are_refused_for_a_game(tmp_path):
    with pytest.raises(oldbones.ArgumentError, match=r"join can be chosen only for a \.glb"):
        oldbones.load(nwn.KNIGHT).save(tmp_path / "a.md2", join=True)


def test_sprites_are_refused(tmp_path):
    with pytest.raises(oldbones.CantHoldError, match="sprites"):
        oldbones.load(SAMPLES / "picotron/robot.anim").save(tmp_path / "a.glb")
    assert not files_in(tmp_path)


def test_a_batch_gives_each_model_a_file_and_shares_the_textures(game, tmp_path, capsys):
    out = tmp_path / "out"
    words = (game, out, "--format", "glb", "--texture-folder", out / "textures", "--update")
    assert convert(*words, "--dry-run") == 0
    assert not out.exists()
    assert convert(*words) == 0
    models = [name for name in files_in(out) if name.endswith(".glb")]
    wads = [
        f"tomb/{wad}/{name}.glb"
        for wad in ("crypt", "crypt_wad2")
        for name in ("FURNITURE0", "SKELETON")
    ]
    assert models == ["nwn/knight.glb", "nwn/squire.glb", *wads]
    images = {name: Gltf(out / name)["images"][0]["uri"] for name in models}
    assert images["nwn/knight.glb"] == images["nwn/squire.glb"]
    assert all((out / name).parent.joinpath(uri).is_file() for name, uri in images.items())
    capsys.readouterr()
    assert convert(*words) == 0
    assert "4 up to date" in capsys.readouterr().err


def test_a_batch_takes_only_the_models_that_have_the_clips(game, tmp_path):
    assert (
        convert(game / "tomb/crypt.wad", f"{tmp_path}/out/", "--format", "glb", "--clips", "*_001")
        == 0
    )
    assert files_in(tmp_path / "out") == ["crypt/SKELETON.glb"]
    assert Gltf(tmp_path / "out/crypt/SKELETON.glb").names("animations") == ["SKELETON_001"]


def test_one_named_file_holds_all_the_models(tmp_path):
    assert convert(tomb.CRYPT, tmp_path / "a.glb") == 0
    gltf = Gltf(tmp_path / "a.glb")
    assert [gltf["nodes"][i]["name"] for i in gltf["scenes"][0]["nodes"]] == [
        "SKELETON",
        "FURNITURE0",
    ]

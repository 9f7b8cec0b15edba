"""A glTF goes where it is meant to, and changes no source."""

import shutil

import pytest

import oldbones
from oldbones import _cli
from support import KNIGHT_MD2, KNIGHT_MDL, gltf_scenes, quake
from support.folders import tree


def convert(*words):
    return _cli.main(["convert", *map(str, words)])


def test_converting_back_keeps_the_artists_file(tmp_path, capsys):
    source = gltf_scenes.character().glb()
    (tmp_path / "hero.glb").write_bytes(source)
    assert convert(tmp_path, tmp_path, "--format", "md2") == 0
    assert convert(tmp_path, tmp_path, "--format", "glb") == 1
    assert convert(KNIGHT_MD2, tmp_path / "hero.glb") == 1
    assert capsys.readouterr().err.count("hero.glb was written by another program") == 2
    assert (tmp_path / "hero.glb").read_bytes() == source
    assert convert(KNIGHT_MD2, tmp_path / "hero.glb", "--overwrite") == 0
    assert convert(KNIGHT_MDL, tmp_path / "hero.glb") == 0


def test_a_models_name_is_not_taken_for_a_folder(tmp_path, capsys):
    assert convert(KNIGHT_MD2, KNIGHT_MDL, tmp_path / "all.glb") == 1
    assert "several inputs need a folder" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("name", "format"), [("a.glb", "gltf"), ("a.gltf", "glb")])
def test_the_extension_must_fit_the_container(name, format, tmp_path):
    with pytest.raises(oldbones.ArgumentError, match=f"must end in .{format}"):
        oldbones.load(KNIGHT_MD2).save(tmp_path / name, format)


def test_its_images_do_not_become_the_guessed_skin(tmp_path):
    (tmp_path / "tris.md2").write_bytes(quake.md2(skins=()))
    shutil.copy(KNIGHT_MD2.with_suffix(".pcx"), tmp_path / "skin.pcx")
    assert convert(tmp_path / "tris.md2", tmp_path / "tris.gltf") == 0
    first = tree(tmp_path)
    assert "tris_skin.png" in first
    assert convert(tmp_path / "tris.md2", tmp_path / "tris.gltf") == 0
    assert tree(tmp_path) == first


def test_a_folder_of_textures_is_made_with_those_above_it(tmp_path):
    oldbones.load(KNIGHT_MD2).save(tmp_path / "a.glb", texture_folder=tmp_path / "art/shared")
    assert len(list(tmp_path.glob("art/shared/*.png"))) == 1


def test_a_pointer_of_git_lfs_is_named():
    with pytest.raises(oldbones.UnknownFormatError, match="a pointer of Git LFS"):
        oldbones.load(b"version https://git-lfs.github.com/spec/v1\n", name="a.glb")

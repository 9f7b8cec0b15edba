"""`retarget`, `match` and `mirror` do for files what the library does."""

import json

import numpy as np
import pytest

import oldbones
from oldbones._cli import main
from support import SAMPLES, rigs, walkers

CRYPT, KNIGHT = SAMPLES / "tomb/crypt.wad2", SAMPLES / "nwn/knight.mdl"


def run(*words):
    return main(list(map(str, words)))


def names(path):
    return [clip.name for clip in oldbones.load(path).models[0].clips]


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    for name in ("Slow Walk", "limp"):
        rigs.opened(walkers.parts(naming="mixamo", format="cal3d")).save(folder / f"{name}.glb")
    return sorted(folder.iterdir())


def test_downloads_become_clips_that_are_named_like_their_files(downloads, tmp_path):
    assert run("retarget", KNIGHT, tmp_path / "knight.mdl", "--from", *downloads) == 0
    assert names(tmp_path / "knight.mdl") == [*names(KNIGHT), "Slow_Walk", "limp"]


def test_many_clips_go_in_one_step_and_one_can_be_a_file_of_its_own(tmp_path):
    assert run("retarget", CRYPT, tmp_path / "a.wad2", "--from", KNIGHT, "--clips", "c[rt]*") == 0
    assert names(tmp_path / "a.wad2") == [*names(CRYPT), "crun", "ctaunt"]
    assert run("retarget", CRYPT, tmp_path / "a.anim", "--from", KNIGHT, "--clips", "ctaunt") == 0
    assert names(tmp_path / "a.anim") == ["ctaunt"]


def test_a_printed_match_can_be_changed_and_used(tmp_path, capsys):
    assert run("match", CRYPT, KNIGHT) == 0
    bones = json.loads(capsys.readouterr().out)
    assert (bones["r_arm"], bones["eyes"]) == ("r_arm", None)
    (tmp_path / "bones.json").write_text(json.dumps(bones | {"head": None}), "utf-16")
    words = ("--from", KNIGHT, "--clips", "ctaunt", "--match", tmp_path / "bones.json")
    assert run("retarget", CRYPT, tmp_path / "a.wad2", *words) == 0
    tracks = oldbones.load(tmp_path / "a.wad2").models[0].clips["ctaunt"].tracks
    assert "r_arm" in {t.node for t in tracks} and "head" not in {t.node for t in tracks}


def test_update_notices_a_changed_source(downloads, tmp_path, capsys):
    source = tmp_path / "walk.glb"
    source.write_bytes(downloads[0].read_bytes())
    words = ("retarget", CRYPT, tmp_path / "a.wad2", "--from", source, "--update", "--json")
    run(*words)
    first = (tmp_path / "a.wad2").read_bytes()
    rigs.opened(walkers.parts(seconds=0.5, format="cal3d")).save(tmp_path / "short.glb")
    source.write_bytes((tmp_path / "short.glb").read_bytes())
    assert run(*words) == 0 and (tmp_path / "a.wad2").read_bytes() != first


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (("--from", "walk.fbx"), "blender -c oldbones retarget"),
        (("--from", "absent.glb"), "absent.glb"),
        (("--from", KNIGHT, "--name", "one"), "--name is for one clip"),
        (("--from", KNIGHT, "--clips", "crun", "--name", "run"), "run"),
        (("--from", KNIGHT, "--clips", "crun", "--replace"), "crun"),
        (("--from", KNIGHT, "--match", KNIGHT), "knight.mdl: it is no JSON"),
        (("--from", SAMPLES / "cal3d/banner.cfg"), "there is no place for"),
    ],
)
def test_a_mistake_is_one_line_and_no_file(words, text, tmp_path, capsys):
    assert run("retarget", CRYPT, tmp_path / "a.wad2", *words) == 1
    assert text in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_mirror_adds_the_other_hands_clip(tmp_path):
    words = ("--clips", "ca1slashr", "--name", "ca1slashl")
    assert run("mirror", KNIGHT, tmp_path / "knight.mdl", *words) == 0
    model = oldbones.load(tmp_path / "knight.mdl").models[0]
    right, left = (model.pose(name, 0.3).nodes for name in ("ca1slashr", "ca1slashl"))
    np.testing.assert_allclose(
        left["l_forearm"][:3, 3], right["r_forearm"][:3, 3] * [-1, 1, 1], atol=1e-4
    )

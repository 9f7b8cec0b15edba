"""A large folder is not read again for each file, and yet no answer about it is ever stale."""

import os
import random
import shutil
import sys

import pytest

import oldbones
from oldbones import _files, _folders, _textures
from oldbones._resolver import Resolver
from support import KNIGHT_MD2, KNIGHT_MDL, nwn, picotron, tomb
from support.cal3d import BANNER
from support.folders import copy_sample, edited, paint

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux's folders are watched")


@pytest.fixture(autouse=True)
def watching_at_once(monkeypatch):
    monkeypatch.setattr(_folders, "_WORTH_WATCHING", 1)


def crowded(folder):
    folder.mkdir(exist_ok=True)
    for number in range(70):
        (folder / f"other{number}{('.mdl', '.md2', '.tga', '.cfg', '.gfx')[number % 5]}").touch()
    for _ in range(2):
        Resolver(folder).find("anything")
    return folder


def spied(monkeypatch, module, *names):
    paths = []
    for name in names:
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda p, real=real: paths.append(p) or real(p))
    return paths


@on_linux
@pytest.mark.parametrize(
    "sample", [KNIGHT_MD2, KNIGHT_MDL, nwn.KNIGHT, tomb.CRYPT, BANNER, picotron.ROBOT]
)
def test_no_format_lists_a_large_folder_again(sample, tmp_path, monkeypatch):
    path = copy_sample(sample, tmp_path / "in")
    source, target = crowded(tmp_path / "in"), crowded(tmp_path / "out")
    listed = spied(monkeypatch, os, "listdir", "scandir")
    for name in "aba":
        oldbones.load(path).save(target / f"{name}{path.suffix}")
    assert not {source, target} & set(listed)


def test_every_change_of_names_is_seen_at_once(tmp_path):
    folder, chance = crowded(tmp_path / "a"), random.Random(1)
    names = ["skin.pcx", "SKIN.PCX", "Skin.pcx", "b.pcx", "é.pcx"]
    for _ in range(300):
        first, second = (folder / name for name in chance.sample(names, 2))
        if not first.exists():
            first.touch()
        else:
            first.replace(second) if chance.random() < 0.5 else first.unlink()
        there = {path.name.lower(): path for path in sorted(folder.glob("*.[pP]??"))}
        assert Resolver(folder).find("skin.pcx") == there.get("skin.pcx")
        assert set(Resolver(folder).entries(folder, [".pcx"])) == set(there.values())


def test_a_folder_that_takes_anothers_place_is_itself(tmp_path):
    first, second = crowded(tmp_path / "a"), crowded(tmp_path / "b")
    (second / "skin.pcx").touch()
    shutil.rmtree(first)
    first.mkdir()
    assert not Resolver(first).find("other0.mdl")
    second.replace(first)
    assert Resolver(first).find("skin.pcx") == first / "skin.pcx"


@on_linux
def test_more_changes_than_the_kernel_queues_are_not_lost(tmp_path):
    folder = crowded(tmp_path / "a")
    for _ in range(9000):
        os.utime(f"{folder}/other0.mdl")
        os.utime(f"{folder}/other1.md2")
    (folder / "skin.pcx").touch()
    assert Resolver(folder).find("skin.pcx")


@on_linux
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_takes_no_news_from_its_parent(tmp_path):
    folder = crowded(tmp_path / "a")
    (folder / "skin.pcx").touch()
    if not (child := os.fork()):
        os._exit(0 if Resolver(folder).find("skin.pcx") else 1)
    assert os.waitpid(child, 0)[1] == 0
    assert Resolver(folder).find("skin.pcx")


@on_linux
@pytest.mark.parametrize("how", ["new", "rewritten", "through a link"])
def test_a_model_that_comes_to_share_a_skin_is_seen(how, tmp_path, monkeypatch):
    folder = crowded(tmp_path / "a")
    path, skin, other = copy_sample(KNIGHT_MD2, folder), folder / "knight.pcx", tmp_path / "far.md2"
    (folder / "blunderbuss.md2").unlink()
    other.touch()
    (folder / "linked.md2").symlink_to(other)
    edited(path, paint((255, 0, 0))).write()
    read = spied(monkeypatch, _files, "read")
    assert skin in edited(path, paint((0, 255, 0))).write()[0]
    assert not [each for each in read if each.name.startswith("other")]
    places = {"new": folder / "new.md2", "rewritten": folder / "other1.md2"}
    places.get(how, other).write_bytes(path.read_bytes())
    assert skin not in edited(path, paint((0, 0, 255))).write()[0]


def test_the_likeliest_skin_is_the_first_of_all(tmp_path):
    chance = random.Random(2)
    stems = ["a", "a_red", "a_b", "a_b_red", "a_i", "b", "b_i", "skin", "w_gun"]
    names = [stem + end for stem in stems for end in (".pcx", ".tga", ".md2")]
    for number in range(40):
        (folder := tmp_path / str(number)).mkdir()
        for name in chance.sample(names, 6):
            (folder / name).touch()
        for model in stems:
            ranked = _textures.in_folder(Resolver(folder), model)
            assert _textures.likeliest_skin(Resolver(folder), model) == next(iter(ranked), None)

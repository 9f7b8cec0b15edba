"""Scrub takes sprite n from gfx/<n // 256>.gfx, and a list's default from its index -1."""

import copy

import numpy as np
import pytest

import oldbones
from oldbones import _core
from oldbones._contents import Contents
from support.picotron import HERO, bank, cartridge, sprites


def edited(path, edit):
    document = oldbones.load(path)
    parts = copy.deepcopy(_core.to_parts(document._base))
    edit(parts)
    document._contents = Contents(_core.to_handle(parts), [])
    return document


def paint(parts, number=513):
    x, y = np.reshape(parts.models[0].attributes["cells"], (-1, 4))[number, :2]
    image = parts.images[0]
    image.pixels.reshape(image.height, image.width)[y, x] = 9


def files_below(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def keys(path):
    moves, numbers = _core.to_parts(oldbones.load(path)._base).models[0].clips[0].tracks
    return numbers.values.ravel().tolist(), moves.values.reshape(-1, 3)[:, ::2].tolist()


def test_a_sprite_comes_from_the_bank_of_its_number(tmp_path):
    path = cartridge(tmp_path)
    path.with_suffix(".gfx").write_bytes(bank(30, 31))
    assert oldbones.load(path).warnings == []
    assert [sprites(path)[number].tolist() for number in (1, 513)] == [[[2]], [[6]]]


def test_a_missing_bank_is_named(tmp_path):
    path = cartridge(tmp_path)
    (tmp_path / "gfx" / "2.gfx").unlink()
    assert "put gfx/2.gfx beside it" in oldbones.load(path).warnings[0]


@pytest.mark.parametrize(
    ("target", "banks"),
    [("anm/a.anm", "gfx"), ("a.anm", "gfx"), ("new.p64/art/b/a.anm", "new.p64/gfx")],
)
def test_banks_are_written_where_scrub_looks(target, banks, tmp_path):
    path, out = cartridge(tmp_path / "in"), tmp_path / "out"
    (out / target).parent.mkdir(parents=True)
    assert oldbones.load(path).save(out / target) == []
    assert files_below(out) == {
        target: HERO,
        f"{banks}/0.gfx": bank(1, 2),
        f"{banks}/2.gfx": bank(5, 6),
    }


def test_paint_changes_only_its_own_bank(tmp_path):
    path = cartridge(tmp_path)
    before = files_below(tmp_path)
    assert edited(path, paint).save(path) == []
    assert {name for name, _ in files_below(tmp_path).items() ^ before.items()} == {"gfx/2.gfx"}
    assert [each.tolist() for each in sprites(tmp_path / "gfx" / "2.gfx")] == [[[5]], [[9]]]


@pytest.mark.parametrize(
    ("other", "data"),
    [("anm/foe.anm", HERO), ("anim/foe.anim", b'{anims={},gfx="/ram/cart/gfx/2.gfx"}')],
)
def test_a_bank_that_another_animation_uses_is_replaced_only_by_name(other, data, tmp_path):
    path = cartridge(tmp_path)
    (tmp_path / other).parent.mkdir(exist_ok=True)
    (tmp_path / other).write_bytes(data)
    before, document = files_below(tmp_path), edited(path, paint)
    with pytest.raises(oldbones.Error, match=r"gfx/2\.gfx is also used by foe"):
        document.save(path)
    assert files_below(tmp_path) == before
    document.save(tmp_path / "gfx" / "2.gfx")
    document.save(path)
    assert sprites(path)[513].tolist() == [[9]]


def test_another_cartridges_sprites_stay(tmp_path):
    theirs = cartridge(tmp_path / "theirs")
    before = files_below(tmp_path / "theirs")
    with pytest.raises(oldbones.Error, match="a cartridge that this model is not from"):
        edited(cartridge(tmp_path / "ours"), paint).save(theirs)
    assert files_below(tmp_path / "theirs") == before


def test_formats_of_one_bank_say_what_they_leave(tmp_path):
    document = oldbones.load(cartridge(tmp_path / "in"))
    assert "sprites from 256 on are left out" in document.save(tmp_path / "a.anim")[0]
    with pytest.raises(oldbones.Error, match=r"such as 2\.gfx"):
        document.save(tmp_path / "all.gfx")


DEFAULTS = (
    b'{a={duration={1,1,1},sprite={0,false,[-1]=1},pivot={[2]=userdata("f64",2,"1,2"),'
    b'[-1]=userdata("f64",2,"3,4")}}}'
)


def test_a_frame_without_a_value_takes_the_default(tmp_path):
    path = cartridge(tmp_path, DEFAULTS)
    assert keys(path) == ([0, 1, 1], [[-3, 4], [-1, 2], [-3, 4]])
    oldbones.load(path).save(path.with_stem("same"))
    assert path.with_stem("same").read_bytes() == DEFAULTS


def test_an_emptied_frame_does_not_show_the_default(tmp_path):
    def empty_the_last(parts):
        parts.models[0].clips[0].tracks[1].values[2] = -1

    path = cartridge(tmp_path, DEFAULTS)
    edited(path, empty_the_last).save(path)
    assert b"sprite={0,false,-1,[-1]=1}" in path.read_bytes()
    assert keys(path)[0] == [0, 1, -1]

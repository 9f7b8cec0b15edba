"""A Quake II player is a whole folder."""

import numpy as np
import pytest

import oldbones
from oldbones._cli import main
from support import KNIGHT_MD2, KNIGHT_MDL, quake
from support.folders import keeping, tree

FRAMES = quake.frame_names(quake.PLAYER)


def pcx(shade):
    return quake.pcx(np.zeros((8, 8), int), np.full((256, 3), shade, np.uint8))


def fill(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder


@pytest.fixture
def old(tmp_path):
    fill(tmp_path / "baseq2/models/weapons/g_rail", {"skin.pcx": pcx(4)})
    files = {
        "tris.md2": quake.md2(FRAMES),
        "red.pcx": pcx(1),
        "weapon.md2": quake.md2(FRAMES, skins=[b"players/old/weapon.pcx"]),
        "weapon.pcx": pcx(2),
        "w_bfg.md2": quake.md2(FRAMES),
        "w_bfg.pcx": pcx(3),
        "w_railgun.md2": quake.md2(FRAMES, skins=[b"models/weapons/g_rail/skin.pcx"]),
    }
    return fill(tmp_path / "baseq2/players/old", files)


def convert(old, *options):
    new = old.with_name("new")
    assert main(["convert", str(old / "tris.md2"), str(new / "tris.md2"), *options]) == 0
    return new


def test_his_weapons_go_along_with_their_skins(old):
    with keeping(old):
        new = convert(old)
    first = tree(new)
    assert {name for name, data in tree(old).items() if first.get(name) != data} == {"weapon.md2"}
    assert set(first) == {*tree(old), "red_i.pcx"}
    assert quake.parse(new / "weapon.md2").skins == [b"players/new/weapon.pcx"]
    assert oldbones.load(new / "tris.md2").check() == []
    assert tree(convert(old)) == first


def test_a_changed_weapon_replaces_its_earlier_copy(old):
    convert(old)
    fill(old, {"weapon.md2": quake.md2(FRAMES[:173], skins=[b"players/old/weapon.pcx"])})
    assert len(quake.parse(convert(old) / "weapon.md2").names) == 173


def test_a_strangers_weapon_and_skin_stay(old, capsys):
    new = fill(old.with_name("new"), {"w_bfg.md2": quake.md2(), "weapon.pcx": pcx(9)})
    with keeping(new):
        convert(old)
    assert "w_bfg.md2 stays as it is" in capsys.readouterr().err and "w_bfg.pcx" not in tree(new)
    (skin,) = quake.parse(new / "weapon.md2").skins
    assert (new.parent.parent / skin.decode()).read_bytes() == pcx(2)


def test_a_damaged_weapon_is_reported(old, capsys):
    fill(old, {"w_bfg.md2": b"IDP2"})
    assert "w_railgun.md2" in tree(convert(old))
    assert "a weapon is not copied" in capsys.readouterr().err


def test_a_batch_writes_each_weapon_from_its_own_input(old):
    new = old.with_name("new")
    assert main(["resample", str(old), str(new), "--clips", "run", "--frames", "3"]) == 0
    assert {len(quake.parse(path).names) for path in new.glob("*.md2")} == {195}
    assert quake.parse(new / "weapon.md2").skins == [b"players/new/weapon.pcx"]


def test_check_names_what_his_folder_lacks(old):
    (old / "weapon.md2").unlink()
    (finding,) = oldbones.load(old / "tris.md2").check()
    assert finding.code == "player-files" and "no weapon.md2, no red_i.pcx," in finding.message


def test_the_other_games_engine_is_reported_but_fails_no_batch(capsys, tmp_path):
    files = [str(KNIGHT_MD2), str(KNIGHT_MDL)]
    assert main(["check", "--strict", "--engine", "quakespasm", *files]) == 0
    (warning,) = (line for line in capsys.readouterr().err.splitlines() if "loads no" in line)
    assert "knight.md2: QuakeSpasm loads no Quake II MD2" in warning
    (warning,) = oldbones.load(KNIGHT_MDL).save(tmp_path / "a.mdl", engine="yamagi")
    assert warning.startswith("Yamagi loads no Quake MDL")


def test_a_save_names_the_folder_that_is_missing(tmp_path):
    with pytest.raises(OSError, match=r"there is no folder .*gone; create it"):
        oldbones.load(KNIGHT_MD2).save(tmp_path / "gone/a.md2")

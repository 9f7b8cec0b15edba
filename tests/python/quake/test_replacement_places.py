"""A replacement stands where its original does, and its files go where the engines look."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import oldbones
from oldbones import _cli
from support import KNIGHT_MD2, KNIGHT_MDL, md3, md5, nwn, quake


@pytest.fixture(autouse=True)
def _in_a_game(tmp_path, monkeypatch):
    (tmp_path / "id1/progs").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)


def run(*words):
    return _cli.main(list(map(str, words)))


def first_frame(path):
    return (md3.parse(path).positions if path.suffix == ".md3" else md5.frames_of(path))[0]


def found_in(path):
    return [each.code for each in oldbones.load(path).check()]


@pytest.mark.parametrize("end", [".md3", ".md5mesh"])
@pytest.mark.parametrize(("name", "rise"), [("player", None), ("ogre", 0), ("wizard", 40)])
def test_a_foreign_model_stands_as_its_kind_or_original(name, rise, end):
    path = Path(f"id1/progs/{name}{end}")
    if rise is not None:
        original, matrix = oldbones.load(KNIGHT_MDL), np.identity(4)
        matrix[2, 3] = rise
        original.models[0].transform(matrix)
        original.save(path.with_suffix(".mdl"))
    oldbones.load(nwn.KNIGHT).save(path, clips=[0])
    assert first_frame(path)[:, 2].min() == pytest.approx((rise or 0) - 24, abs=1.5)


def test_the_scale_that_the_check_asks_for_fits(capsys):
    shutil.copy(KNIGHT_MDL, "id1/progs/a.mdl")
    assert run("convert", KNIGHT_MDL, "id1/progs/a.md3", "--scale", 0.25) == 0
    assert "scale it by 4, as convert --scale does" in capsys.readouterr().err
    assert run("convert", "id1/progs/a.md3", "mod/progs/a.md3", "--scale", 4) == 0
    assert found_in("mod/progs/a.md3") == []


@pytest.mark.parametrize("factor", ["0", "-1", "nan", "big"])
def test_a_scale_must_be_positive(factor):
    with pytest.raises(SystemExit):
        run("convert", KNIGHT_MDL, "a.md3", "--scale", factor)


@pytest.mark.parametrize("out", ["mod", "far/away"])
def test_a_quake_2_batch_goes_into_md5_folders(out):
    home = Path("baseq2/players/sir")
    home.mkdir(parents=True)
    (home / "tris.md2").write_bytes(quake.md2())
    shutil.copy(next(KNIGHT_MD2.parent.glob("*.pcx")), home / "desert.pcx")
    assert run("convert", "baseq2", out, "--format", "md5") == 0
    folder = Path(out, "players/sir/md5")
    assert {each.name for each in folder.iterdir()} == {
        "tris.md5mesh",
        "tris.md5anim",
        "desert.png",
    }
    assert oldbones.load(folder / "tris.md5mesh").models[0].materials[0].image is not None
    assert "replacement-place" not in found_in(folder / "tris.md5mesh")


@pytest.mark.parametrize("name", ["tris.md5mesh", "tris.md3"])
def test_the_check_knows_where_q2pro_does_not_look(name):
    path = Path("baseq2/models/flag", name)
    path.parent.mkdir(parents=True)
    oldbones.load(shutil.copy(KNIGHT_MD2, path.with_suffix(".md2"))).save(path)
    assert "replacement-place" in found_in(path)


def test_a_new_md5_has_no_loose_vertices():
    Path("a.md2").write_bytes(quake.md2(triangles=quake.TRIANGLES[1:2]))
    oldbones.load("a.md2").save("a.md5mesh")
    assert "numverts 3\n" in Path("a.md5mesh").read_text()
    assert np.sort(first_frame(Path("a.md5mesh")), 0) == pytest.approx(
        np.sort((old := quake.parse(Path("a.md2"))).positions[0, old.triangles[0]], 0), abs=0.05
    )


def test_a_namesake_in_a_folder_further_up_is_of_another_game():
    run("convert", KNIGHT_MDL, "progs/a.md3")
    run("convert", "progs/a.md3", "copied/progs/a.md3")
    Path("progs/a_0.tga").write_bytes(md3.picture(1, 2, 3))
    run("convert", KNIGHT_MDL, "new/progs/a.md3")
    for game in ("copied", "new"):
        assert [each.name for each in Path(game, "progs").glob("*.tga")] == ["a_0.tga"]


def test_other_poses_are_told_once_and_counted(capsys):
    shutil.copy(KNIGHT_MDL, "id1/progs/a.mdl")
    document = oldbones.load(KNIGHT_MDL)
    frames = quake.parse(KNIGHT_MDL).positions.copy()
    frames[1:, :, 0] += 40
    triangles = np.arange(frames.shape[1] // 3 * 3).reshape(-1, 3)
    surface = md3.Surface("a", frames, (), triangles, np.zeros((frames.shape[1], 2)))
    Path("id1/progs/a.md3").write_bytes(md3.build([surface]))
    run("check", "id1/progs/a.md3", "id1/progs/a.mdl")
    said, count = capsys.readouterr(), len(document.models[0].clips)
    assert said.out.count("[original-pose]") == 1 and f"in {count} of {count} clips" in said.out
    assert "2 done, 1 with warnings" in said.err


def test_a_batch_takes_the_original_and_not_its_replacement(capsys):
    shutil.copy(KNIGHT_MDL, "id1/progs/a.mdl")
    run("convert", "id1/progs/a.mdl", "id1/progs/a.md5mesh", "--bones", 1)
    assert run("convert", "id1", "id1", "--format", "md3") == 0
    wanted = quake.parse(KNIGHT_MDL).positions.max(1)
    assert md3.parse(Path("id1/progs/a.md3")).positions.max(1) == pytest.approx(wanted, abs=0.01)
    capsys.readouterr()
    assert run("convert", "id1", "id1", "--format", "md3") == 1
    assert capsys.readouterr().err.count("error:") == 1


def test_a_player_is_told_of_his_team_colours():
    said = oldbones.load(KNIGHT_MDL).save("player.md3")
    assert [each.code for each in said] == ["team-colours-lost"]

"""Each sample script does its job, as an outside reader sees it."""

import runpy

import numpy as np
import pytest

from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES, cal3d, docs, judges, nwn
from support.judges.comparing import require_same_triangles


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a script in an empty folder, and returns the lines that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(name, *arguments):
        script = str(SAMPLES / "scripts" / f"{name}.py")
        assert docs.status_of(runpy.run_path, script, [script, *map(str, arguments)]) == 0
        return capsys.readouterr().out.splitlines()

    return run


def test_rename_textures(run):
    assert run("rename_textures", nwn.KNIGHT) == ["knight"]
    assert run("rename_textures", nwn.KNIGHT, "kn", "wr", "knight.mdl") == ["wright"]
    assert {mesh.material.texture for mesh in judges.read("rollnw", "knight.mdl").meshes} == {
        "wright"
    }


def test_rename_node(run):
    run("rename_node", cal3d.BANNER, "pole", "staff", "banner.cfg")
    seen = judges.read("libcal3d", "banner.cfg")
    assert seen.nodes["fly 1"].parent == "staff"
    assert ("staff", "rotation") in seen.clips["wave"].tracks


def test_scale_model(run):
    run("scale_model", KNIGHT_MDL, 1.5, "giant.mdl")
    seen, before = (judges.read("assimp", path).corners() for path in ("giant.mdl", KNIGHT_MDL))
    require_same_triangles(positions=(seen, 1.5 * before, 0.5))


def test_read_frames(run):
    lines = run("read_frames", KNIGHT_MD2, "frames.npz")
    assert (len(lines), lines[16].split()[0]) == (53, "run01")
    with np.load("frames.npz") as kept:
        corners = kept["frames"].swapaxes(0, 1)[kept["triangles"]]
    wanted = judges.read("darkplaces", KNIGHT_MD2).corners("frames")
    require_same_triangles(frames=(corners, wanted, 1e-3))


def test_add_event(run):
    run("add_event", nwn.KNIGHT, "crun", 0.25, "hit", "knight.mdl")
    assert (0.25, "hit") in judges.read("rollnw", "knight.mdl").clips["crun"].events


def test_set_supermodel(run):
    run("set_supermodel", nwn.KNIGHT, "a_ba", "knight.mdl")
    assert judges.read("rollnw", "knight.mdl").settings["supermodel"] == "a_ba"


def test_copy_clip(run):
    run("copy_clip", nwn.KNIGHT.with_stem("squire"), nwn.KNIGHT, "crun", "cwalk", "squire.mdl")
    seen, wanted = (
        judges.read("rollnw", "squire.mdl").clips,
        judges.read("rollnw", nwn.KNIGHT).clips,
    )
    assert list(seen) == ["cwalk"]
    np.testing.assert_allclose(
        *(clip.tracks["r_shin", "rotation"][1] for clip in (seen["cwalk"], wanted["crun"])),
        atol=1e-5,
    )


def test_remove_clips(run):
    assert run("remove_clips", nwn.KNIGHT, "c[kt]*", "knight.mdl") == ["ctaunt", "ckdbck"]
    assert list(judges.read("rollnw", "knight.mdl").clips) == ["cpause1", "crun", "ca1slashr"]


def test_build_md2(run):
    run("build_md2", "flag.md2")
    seen = judges.read("darkplaces", "flag.md2", names=["wave10"])
    assert (seen.corners("frames").shape, seen.settings["numbers"]) == ((64, 3, 10, 3), [9])
    assert (seen.corners("normals")[..., 0] > 0).all()


def test_compare_in_memory(run):
    assert run("compare_in_memory", KNIGHT_MD2, KNIGHT_MD2) == []
    run("remove_clips", KNIGHT_MD2, "wave", "knight.md2")
    assert any('clip "wave"' in line for line in run("compare_in_memory", KNIGHT_MD2, "knight.md2"))

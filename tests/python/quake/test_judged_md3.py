"""assimp and DarkPlaces read the MD3 files that we write, and DarkPlaces draws one."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import oldbones
from oldbones import _core
from support import KNIGHT_MDL, judges, md3, quake
from support.judges import drawing


def edited(folder):
    document = oldbones.load(md3.lamp(folder))
    md3.move(document.models[0].meshes[0], (0, 3), (1, 2, 3))
    document.models[0].materials[1].texture = "progs/dark.tga"
    return document


@pytest.mark.parametrize("way", ["edited", "fresh", "converted"])
def test_assimp_reads_every_field(way, tmp_path):
    document = oldbones.load(KNIGHT_MDL) if way == "converted" else edited(tmp_path)
    document.save(tmp_path / "lamp.md3", fresh=way == "fresh")
    seen = judges.read("assimp-md3", tmp_path / "lamp.md3")
    model = document.models[0]
    wanted = _core.to_parts(document._contents.handle).models[0].meshes[0]
    back = _core.to_parts(oldbones.load(tmp_path / "lamp.md3")._contents.handle).models[0]

    def at_corners(field):
        return np.vstack([getattr(each, field)[each.triangles.ravel()] for each in seen.meshes])

    # assimp starts each triangle at the same corner as we do.
    positions = wanted.frames[0].positions[wanted.corners]
    assert at_corners("positions") == pytest.approx(positions, abs=1 / 127)
    assert at_corners("uvs") == pytest.approx(wanted.uv_sets[0].uvs, abs=1e-5)
    normals = back.meshes[0].frames[0].normals[back.meshes[0].corners]
    assert at_corners("normals") == pytest.approx(normals, abs=1e-3)
    assert seen.meshes[-1].material.texture.endswith(back.materials[len(seen.meshes) - 1].texture)
    for name, matrix in model.pose(model.clips[0], 0).nodes.items():
        assert seen.settings[name] == pytest.approx(np.array(matrix), abs=1e-5)


def test_assimp_joins_a_fresh_player_as_we_do(tmp_path):
    document = oldbones.load(md3.player(tmp_path))
    document.save(tmp_path / "lower.md3", fresh=True)
    seen = judges.read("assimp-md3", tmp_path / "lower.md3")
    points = np.unique(np.vstack([each.positions for each in seen.meshes]).round(3), axis=0)
    wanted = document.models[0].pose("BOTH_DEATH1", 0).vertices
    assert points == pytest.approx(np.unique(wanted.round(3), axis=0), abs=1e-3)


def test_darkplaces_plays_each_frame_of_an_edited_file(tmp_path):
    document = edited(tmp_path)
    document.save(tmp_path / "lamp.md3")
    (seen,) = judges.read("darkplaces", tmp_path / "lamp.md3").meshes
    wanted = document.models[0].meshes[0].frames[:, :4]
    assert seen.frames.swapaxes(0, 1) == pytest.approx(wanted, abs=1e-3)


def test_darkplaces_draws_a_replacement_like_its_original(tmp_path):
    original = shutil.copy(KNIGHT_MDL, tmp_path / "knight.mdl")
    (tmp_path / "id1/progs").mkdir(parents=True)
    oldbones.load(original).save(tmp_path / "id1/progs/knight.md3")
    files = {f"progs/{f.name}": f.read_bytes() for f in (tmp_path / "id1/progs").iterdir()}
    (tmp_path / "pak0.pak").write_bytes(quake.pak(files))
    view = drawing.View((90, 0, 4), frame=35)
    old = drawing.draw("darkplaces", original, view).astype(int)
    new = drawing.draw("darkplaces", Path("progs/knight.md3"), view, tmp_path / "pak0.pak")
    shown = old.any(2) | new.any(2)
    assert shown.sum() > 3000 and (old.any(2) != new.any(2)).sum() < 0.02 * shown.sum()
    # DarkPlaces puts an MDL's UVs half a texel off those of id's renderers.
    assert (abs(new - old).max(2)[shown] < 24).mean() > 0.85

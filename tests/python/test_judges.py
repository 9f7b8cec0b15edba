"""The judges and the comparisons themselves fail when they should."""

import sys

import numpy as np
import pytest

from support import KNIGHT_MD2, judges, quake
from support.cal3d import copy_of_banner
from support.judges.comparing import require_corners_among, require_same_triangles
from support.nwn import KNIGHT

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere they may be missing")
TETRAHEDRON = quake.CORNERS[np.array(quake.TRIANGLES)].astype(float)


@on_linux
@pytest.mark.parametrize("judge", ["assimp", "darkplaces"])
def test_a_missing_judge_fails_the_test(judge, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(pytest.fail.Exception, match="is missing"):
        judges.read(judge, KNIGHT_MD2)


@on_linux
@pytest.mark.parametrize("judge", ["assimp", "darkplaces"])
def test_a_quake_file_that_is_refused_fails_the_test(judge, tmp_path):
    (tmp_path / "other.md2").write_bytes(b"IDP9" + quake.md2()[4:])
    with pytest.raises(pytest.fail.Exception, match=r"status|no triangles"):
        judges.read(judge, tmp_path / "other.md2")


def test_a_model_that_rollnw_refuses_fails_the_test(tmp_path):
    (tmp_path / "knight.mdl").write_text(KNIGHT.read_text().replace("parent chest", "parent none"))
    with pytest.raises(pytest.fail.Exception, match="rollnw refuses"):
        judges.read("rollnw", tmp_path / "knight.mdl")


def test_a_part_that_libcal3d_refuses_fails_the_test(tmp_path):
    path = copy_of_banner(tmp_path / "banner")
    path.with_name("dip.caf").unlink()
    with pytest.raises(pytest.fail.Exception, match=r"libcal3d refuses dip\.caf"):
        judges.read("libcal3d", path)


def test_the_order_of_triangles_and_their_first_corners_do_not_count():
    shuffled = np.array([np.roll(each, turn, 0) for turn, each in enumerate(TETRAHEDRON[::-1])])
    require_same_triangles(positions=(shuffled + 0.09, TETRAHEDRON, 0.1))


@pytest.mark.parametrize(
    "seen",
    [TETRAHEDRON + 0.11, TETRAHEDRON[:, ::-1], TETRAHEDRON[:3], TETRAHEDRON[[0, 1, 2, 2]]],
    ids=["moved", "turned over", "one less", "one twice"],
)
def test_other_triangles_differ(seen):
    with pytest.raises(AssertionError, match="positions"):
        require_same_triangles(positions=(seen, TETRAHEDRON, 0.1))


@pytest.mark.parametrize("require", [require_same_triangles, require_corners_among])
@pytest.mark.parametrize("uvs", [TETRAHEDRON[::-1], np.nan * TETRAHEDRON], ids=["swapped", "NaN"])
def test_a_value_must_be_at_its_own_corner(require, uvs):
    with pytest.raises(AssertionError):
        require(positions=(TETRAHEDRON, TETRAHEDRON, 0.1), uvs=(uvs, TETRAHEDRON, 0.1))

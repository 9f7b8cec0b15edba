"""Independent programs read what we encode."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

import oldbones
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES, quake

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="set-up installs them on Linux")

DARKPLACES = shutil.which("darkplaces-server") or "/usr/games/darkplaces-server"


def run(*command, folder):
    subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=60
    )


def obj_triangles(path):
    rows = [line.split() for line in path.read_text().splitlines()]
    points = np.array([row[1:4] for row in rows if row[:1] == ["v"]], float)
    return points[[[int(c.split("/")[0]) - 1 for c in row[1:]] for row in rows if row[:1] == ["f"]]]


def volume(triangles):
    """Positive if the faces are counter-clockwise from outside."""
    return np.linalg.det(triangles).sum() / 6


def with_assimp(path):
    run("assimp", "export", path.name, "seen.obj", folder=path.parent)
    return obj_triangles(path.parent / "seen.obj")


def with_darkplaces(path):
    name = f"progs/{path.name}"
    # It starts no game, and what it would listen on is this machine only.
    settings = [
        "-basedir",
        ".",
        "-nohome",
        "+sv_public",
        "-2",
        "+net_address",
        "127.0.0.1",
        "+net_address_ipv6",
        "::1",
    ]
    run(
        DARKPLACES,
        *settings,
        "+modelprecache",
        name,
        "+modeldecompile",
        name,
        "+quit",
        folder=path.parents[2],
    )
    return obj_triangles(next(path.parent.glob("*.obj")))


@pytest.mark.parametrize("reader", [with_assimp, with_darkplaces])
@pytest.mark.parametrize("source", [KNIGHT_MD2, KNIGHT_MDL], ids=["from md2", "from mdl"])
@pytest.mark.parametrize("name", ["x.md2", "x.mdl"])
def test_fresh_files_load_with_their_triangles_and_winding(reader, source, name, tmp_path):
    path = tmp_path / "id1" / "progs" / name
    path.parent.mkdir(parents=True)
    oldbones.load(source).save(path, fresh=True)
    file = quake.parse(source)
    ours, seen = file.positions[0][file.triangles[:, ::-1]], reader(path)
    assert seen.shape == ours.shape
    assert volume(ours) > 1000
    assert volume(seen) == pytest.approx(volume(ours), rel=0.02)
    # Both turn the model to Y up, which keeps each corner's distance from the origin.
    distances = [np.sort(np.linalg.norm(each, axis=2).ravel()) for each in (seen, ours)]
    np.testing.assert_allclose(*distances, atol=0.3)


@pytest.mark.parametrize("reader", [with_assimp, with_darkplaces])
@pytest.mark.parametrize("source", ["tomb/crypt.wad", "nwn/knight.mdl"])
@pytest.mark.parametrize("format", ["md2", "quake-mdl"])
def test_baked_files_load(reader, source, format, tmp_path):
    path = tmp_path / "id1" / "progs" / f"x.{format[-3:]}"
    path.parent.mkdir(parents=True)
    oldbones.load(SAMPLES / source).save(path, format, model=0)
    seen, file = reader(path), quake.parse(KNIGHT_MD2)
    ours = file.positions[0][file.triangles[:, ::-1]]
    assert seen.shape == ours.shape
    # Its open parts make the volume depend on where it stands, so each is centred.
    volumes = [volume(each - each.mean((0, 1))) for each in (seen, ours)]
    assert volumes[0] == pytest.approx(volumes[1], rel=0.03)

"""Meshes past the game's limits are split into pieces that look the same."""

import numpy as np
import pytest

import oldbones
from oldbones import _core
from support import judges, rigs
from support.nwn import Compiled
from support.nwn_meshes import clip, hills, model, node, rows

both_encodings = pytest.mark.parametrize("format", ["nwn-ascii", "nwn-binary"])


def saved(document, tmp_path, format="nwn-binary"):
    (folder := tmp_path / format).mkdir(exist_ok=True)
    document.save(folder / "m.mdl", format)
    return folder / "m.mdl"


def compiled(source):
    return saved(oldbones.load(source), source.parent)


def meshes_of(path):
    nodes = Compiled(path.read_bytes()).nodes
    return {name: each for name, each in nodes.items() if each.flags & 0x20}


def as_own_work(source):
    """The same model, as if it came from no file."""
    document = _core.to_parts(oldbones.load(source)._contents.handle)
    own = document.models[0]
    for part in (own, *own.nodes, *own.meshes, *own.clips):
        part.origin = -1
    return rigs.opened(document)


def smooth_normals(corners):
    """Weighted by area among all triangles that meet at a place."""
    places, numbers = np.unique(corners.reshape(-1, 3).round(4), axis=0, return_inverse=True)
    crosses = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    sums = np.zeros(places.shape)
    np.add.at(sums, numbers.ravel(), crosses.repeat(3, 0))
    return rigs.unit(sums)[numbers.ravel()].reshape(corners.shape)


@both_encodings
def test_new_mesh_is_split_without_a_seam(format, tmp_path):
    settings = "position 1 2 3\nbitmap grass\nshadow 0\ntilefade 2\nalpha 0.5\n"
    fade = clip(node("trimesh", "land", "alphakey 2\n0 1\n1 0.25\n"))
    source = model(tmp_path / "m.mdl", node("trimesh", "land", settings + hills(76)[1]), fade)
    seen = judges.read("rollnw", saved(as_own_work(source), tmp_path, format))
    assert [(mesh.name, len(mesh.triangles)) for mesh in seen.meshes] == [
        ("land", 75**2),
        ("land_2", 75**2),
    ]
    corners = seen.corners()
    assert np.allclose(seen.posed_corners(seen.rest), corners + np.array([1, 2, 3]), atol=1e-5)
    assert len(np.unique(corners.mean(1).round(3), axis=0)) == 2 * 75**2
    assert np.allclose(seen.corners("normals"), smooth_normals(corners), atol=1e-4)
    assert np.allclose(seen.corners("uvs"), corners[..., :2] / 10, atol=1e-5)
    for mesh in seen.meshes:
        assert np.ptp(mesh.positions, axis=0)[:2].prod() < 0.52 * 8**2
        own = seen.nodes[mesh.name].settings
        assert (own["bitmap"], own["shadow"], own["tilefade"]) == ("grass", 0, 2)
        assert own["alpha"] == [0.5]
        assert seen.clips["go"].tracks[mesh.name, "alpha"][1].ravel().tolist() == [1, 0.25]


def test_unedited_mesh_stays_whole_if_it_can(tmp_path):
    source = model(tmp_path / "m.mdl", node("trimesh", "land", hills(76)[1]))
    assert saved(oldbones.load(source), tmp_path, "nwn-ascii").read_bytes() == source.read_bytes()
    assert [len(mesh.faces) for mesh in meshes_of(compiled(source)).values()] == [2 * 75**2]


def test_compiling_splits_what_it_could_not_hold(tmp_path):
    """Flat shading makes three vertices of each of these 24,200 triangles."""
    points, lists = hills(111)
    lines = [line.split() for line in lists.splitlines()]
    lists = "".join(" ".join([*w[:3], "0", *w[4:]] if len(w) == 8 else w) + "\n" for w in lines)
    lists += rows("colors", points * (0.1, 0.1, 0)) + rows("constraints", 30 * points[:, 0])
    source = model(tmp_path / "m.mdl", node("danglymesh", "land", f"period 7\n{lists}"))
    assert saved(oldbones.load(source), tmp_path, "nwn-ascii").read_bytes() == source.read_bytes()
    file = Compiled(compiled(source).read_bytes())
    pieces = [each for name, each in file.nodes.items() if name != "m"]
    assert sorted(len(piece.faces) for piece in pieces) == [8066, 8067, 8067]
    for piece in pieces:
        count = len(piece.positions)
        colours = np.frombuffer(file.raw, "4u1", count, file.word(piece.at + 0x248))
        assert np.allclose(colours[:, :2], 25.5 * piece.positions[:, :2], atol=0.51)
        constraints = file.array(piece.at + 0x270, "<f4")
        assert np.allclose(constraints, 30 * piece.positions[:, 0], atol=0.01)
        assert np.frombuffer(file.model, "<f4", 1, piece.at + 0x284) == 7


def test_loose_vertices_past_the_limit_are_left_out(tmp_path):
    lists = (
        rows("verts", np.arange(3 * 66000).reshape(-1, 3) % 7) + "faces 1\n0 1 65999 1 0 0 0 1\n"
    )
    (mesh,) = meshes_of(
        compiled(model(tmp_path / "m.mdl", node("trimesh", "dust", lists)))
    ).values()
    assert mesh.positions[mesh.indices[0]].tolist() == [[0, 1, 2], [3, 4, 5], [2, 3, 4]]


def skinned(path, bones_of, count):
    points, lists = hills(30)
    weights = "".join(f"b{a} 0.75 b{b} 0.25\n" for a, b in map(bones_of, points))
    nodes = "".join(node("dummy", f"b{index}") for index in range(count))
    return model(path, nodes + node("skin", "hide", f"{lists}weights {len(points)}\n{weights}"))


def test_skin_of_too_many_bones_is_split(tmp_path):
    def bones_of(point):
        first = 10 * int(point[0] * 1.2) + int(point[1] * 1.2)
        return first, first + 1

    path = compiled(skinned(tmp_path / "m.mdl", bones_of, 101))
    assert len(judges.read("rollnw", path).corners()) == 2 * 29**2
    file, pieces = Compiled(path.read_bytes()), meshes_of(path).values()
    assert len(pieces) == 2
    for piece in pieces:
        bones = np.frombuffer(file.model, "<i2", 64, piece.at + 0x2B0)[piece.slots[:, :2]]
        assert (bones - 1).tolist() == [list(bones_of(point)) for point in piece.positions]
        assert (piece.weights == (0.75, 0.25, 0, 0)).all()


def test_skin_of_64_bones_stays_whole(tmp_path):
    source = skinned(tmp_path / "m.mdl", lambda p: (8 * int(p[0] % 8) + int(p[1] % 8), 0), 70)
    assert list(meshes_of(saved(as_own_work(source), tmp_path))) == ["hide"]


def test_each_piece_of_an_animmesh_has_its_frames(tmp_path):
    points, lists = hills(76)
    uvs = points * (0.1, 0.1, 0)
    samples = rows("animverts", np.vstack([points, 2 * points]))
    samples += rows("animtverts", np.vstack([uvs, 3 * uvs]))
    waves = clip(node("animmesh", "sea", f"sampleperiod 1\n{lists}{samples}"))
    source = model(tmp_path / "m.mdl", node("animmesh", "sea", lists), waves)
    text = saved(as_own_work(source), tmp_path, "nwn-ascii")
    seen = judges.read("rollnw", text)
    assert list(seen.clips["go"].samples) == ["sea", "sea_2"]
    for mesh in seen.meshes:
        assert np.allclose(seen.clips["go"].samples[mesh.name][1][1], 2 * mesh.positions, atol=1e-5)
    file = Compiled(saved(as_own_work(source), tmp_path).read_bytes())
    for name in ("sea", "sea_2"):
        rest, at = file.nodes[name], file.clips["go"][name].at
        moved = np.frombuffer(file.model, "(2,2)<f4", len(rest.uvs), file.word(at + 0x29C))
        assert np.allclose(moved[:, 1], 3 * rest.uvs, atol=1e-5)


@pytest.mark.parametrize(
    "nodes",
    [
        lambda lists: node("aabb", "floor", lists),
        lambda lists: node("dummy", "m_pwk") + node("trimesh", "floor", lists, "m_pwk"),
    ],
)
def test_walkmesh_is_never_split(nodes, tmp_path):
    source = model(tmp_path / "m.mdl", nodes(hills(76)[1]))
    folder = saved(as_own_work(source), tmp_path, "nwn-ascii").parent
    text = "".join(path.read_text() for path in folder.iterdir())
    assert "faces 11250" in text and "floor_2" not in text

"""What the writer does to meshes and rigs that no wad had, so that the game takes them."""

from dataclasses import replace

import numpy as np
import pytest

import oldbones
from oldbones import _parts
from oldbones._parts import Channel, Domain
from support import rigs, tomb, wad2

TEN, TR4 = (18,), (4,)
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


def save(model, path, images=(), **options):
    document = _parts.Document(
        format="", metres_per_unit=1 / 512, models=[model], images=list(images)
    )
    return tomb.save_parts(document, path, **options)


def quad(corners, uvs=SQUARE, **fields):
    return _parts.Mesh(
        name="quad",
        positions=np.column_stack([corners, np.zeros(4)]),
        face_starts=np.array([0, 4]),
        corners=np.arange(4),
        uv_sets=[_parts.UvSet(name="uv", uvs=uvs)],
        **fields,
    )


def noise(size):
    pixels = np.random.default_rng(size).integers(0, 250, (size, size, 4), np.uint8) | (
        0,
        0,
        0,
        255,
    )
    return _parts.Image(name="noise", width=size, height=size, pixels=pixels.astype(np.uint8))


def colour_at(data, point):
    """Clamps each corner to its texture, as both compilers do."""
    points, textures = -wad2.vectors(data, "Pos")[:, [0, 2]], wad2.textures(data)
    for vertices, texture, uvs in wad2.faces(data):
        for corners in ([0, 1, 2], [0, 2, 3])[: len(vertices) - 2]:
            matrix = np.vstack([points[np.take(vertices, corners)].T, np.ones(3)])
            shares = np.linalg.lstsq(matrix, [*point, 1], rcond=None)[0]
            if shares.min() > -1e-6 and np.allclose(matrix @ shares, [*point, 1]):
                x, y = shares @ uvs[corners].clip(0, textures[texture].shape[1::-1])
                return textures[texture][int(y), int(x)]
    raise AssertionError(f"no face covers {point}")


@pytest.mark.parametrize("game", [TEN, TR4])
@pytest.mark.parametrize("size", [16, 200, 600])
@pytest.mark.parametrize(
    "matrix",
    [
        [(1, 0), (0, 1), (0, 0)],
        [(1, 0), (0, 1), (-3, 2)],
        [(3, 0), (0, -2.5), (0.3, 0)],
        [(1.5, 1), (-1, 1.5), (0, 0)],
        [(40, 0), (0, 0.5), (0, 0)],
    ],
    ids=["plain", "shifted", "tiled", "turned", "strip"],
)
def test_every_point_of_a_face_keeps_its_texel(game, size, matrix, tmp_path):
    matrix, image, path = np.array(matrix, float), noise(size), tmp_path / "a.wad2"
    mesh = quad(SQUARE * 1000, SQUARE @ matrix[:2] + matrix[2])
    material = _parts.Material(name="noise", images=np.array([0]))
    save(_parts.Model(name="PLANT0", meshes=[mesh], materials=[material]), path, [image], game=game)
    data = path.read_bytes()
    for place in np.random.default_rng(0).random((25, 2)):
        u, v = (place @ matrix[:2] + matrix[2]) % 1 * size
        if 0.02 < u % 1 < 0.98 and 0.02 < v % 1 < 0.98:
            assert (colour_at(data, place * 1000) == image.pixels[int(size - v), int(u)]).all()
    assert game == TEN or max(np.ptp(uvs, axis=0).max() for _, _, uvs in wad2.faces(data)) <= 256
    points = wad2.vectors(data, "Pos")
    assert len(np.unique(points.round(1), axis=0)) == len(points)


def test_a_texture_that_repeats_without_end_is_refused(tmp_path):
    material = _parts.Material(name="noise", images=np.array([0]))
    model = _parts.Model(name="PLANT0", meshes=[quad(SQUARE, SQUARE * 5000)], materials=[material])
    with pytest.raises(oldbones.CantHoldError, match='"quad" repeats so often'):
        save(model, tmp_path / "a.wad2", [noise(200)])


@pytest.mark.parametrize("turn", range(4))
def test_a_concave_quad_is_cut_at_its_dent(turn, tmp_path):
    dart = np.roll([(0, 0), (100, 0), (20, 20), (0, 100)], turn, 0)
    save(_parts.Model(name="PLANT0", meshes=[quad(dart)]), tmp_path / "a.wad2")
    faces = [vertices for vertices, _, _ in wad2.faces(tmp_path / "a.wad2")]
    assert [len(each) for each in faces] == [3, 3]
    assert all((2 + turn) % 4 in each for each in faces)


def ribbon(count, node=-1, folded=False, height=10):
    """A strip of quads up the Z axis. A folded one zigzags by right angles, and is flat-shaded."""
    rows = np.arange(count + 1)
    points = [(x, height * (row % 2) * folded, height * row) for row in rows for x in (0, 50)]
    flat = [_parts.Layer(name="smoothing", domain=Domain.FACE, values=np.zeros(count, int))]
    return _parts.Mesh(
        name="ribbon",
        node=node,
        positions=np.array(points, float),
        face_starts=4 * rows,
        corners=(2 * rows[:-1, None] + (0, 1, 3, 2)).ravel(),
        layers=flat * folded,
    )


@pytest.mark.parametrize(
    ("count", "game", "vertices"), [(10, TR4, 40), (100, TEN, 400), (100, TR4, 202)]
)
def test_sharp_edges_get_vertices_while_the_engine_has_room(count, game, vertices, tmp_path):
    model = _parts.Model(name="PLANT0", meshes=[ribbon(count, folded=True)])
    warnings = save(model, tmp_path / "a.wad2", game=game)
    assert len(wad2.vectors(tmp_path / "a.wad2", "Pos")) == vertices
    assert ("are smoothed" in warnings) == (vertices < 4 * count)


@pytest.mark.parametrize("name", ["a.wad2", "a.wad"])
def test_a_limb_of_too_many_vertices_goes_on_in_further_meshes(name, tmp_path):
    nodes = [_parts.Node(name="root"), _parts.Node(name="tail", parent=0, translation=(0, 90, 0))]
    turn = [
        rigs.track(Channel.ROTATION, [0, 1], [rigs.about_z(0), rigs.about_z(80)], target=i)
        for i in (0, 1)
    ]
    clips = [_parts.Clip(name="wag", seconds=1, tracks=turn)]
    model = _parts.Model(
        name="DOG", nodes=nodes, meshes=[ribbon(300, 0), ribbon(2, 1)], clips=clips
    )
    assert "goes on in the next 2" in save(model, tmp_path / name)
    meshes = tomb.parts_of(tmp_path / name).models[0].meshes
    assert max(len(mesh.positions) for mesh in meshes) <= 255
    assert [round(mesh.attributes["sphere"][3]) for mesh in meshes] == [1500, 0, 0, 27]
    wanted = (
        rigs.opened(_parts.Document(format="wad2", models=[model])).models[0].pose(0, 1).vertices
    )
    assert rigs.cloud_gap(oldbones.load(tmp_path / name).models[0].pose(0, 1).vertices, wanted) < 2


def test_colours_of_corners_get_vertices_in_every_format(tmp_path):
    colours = np.repeat([(1, 0, 0, 1), (0, 0, 1, 1)], 4, 0).astype(float)
    layer = _parts.Layer(name="colour", domain=Domain.CORNER, width=4, floats=colours)
    mesh = replace(ribbon(2, 0), layers=[layer])
    model = _parts.Model(name="flag", nodes=[_parts.Node(name="flag")], meshes=[mesh])
    save(model, tmp_path / "a.wad2")
    assert sorted(wad2.vectors(tmp_path / "a.wad2", "VxCol")[:, 0]) == [0] * 4 + [1] * 4
    oldbones.load(tmp_path / "a.wad2").save(tmp_path / "a.mdl", format="nwn-ascii")
    assert len(tomb.parts_of(tmp_path / "a.mdl").models[0].meshes[0].positions) == 8


def snake(count, moving):
    """A skinned chain of bones, of which the `moving` ones bend."""
    nodes = [
        _parts.Node(name=f"n{i}", parent=i - 1, translation=(0, 0, 10 * (i > 0)))
        for i in range(count)
    ]
    binds = np.tile(np.identity(4), (count, 1, 1))
    binds[:, 3, 2] = -10 * np.arange(count)
    rows = np.repeat(np.arange(count + 1), 2)
    skin = _parts.Skin(
        nodes=np.arange(count),
        inverse_binds=binds,
        starts=2 * np.arange(len(rows) + 1),
        slots=np.column_stack([rows - 1, rows]).clip(0, count - 1).ravel(),
        weights=np.full(2 * len(rows), 0.5),
    )
    bend = [(0, 0, 0, 1), (0.2, 0, 0, 0.96**0.5)]
    tracks = [rigs.track(Channel.ROTATION, [0, 1], bend, target=i) for i in moving]
    clips = [_parts.Clip(name="coil", seconds=1, tracks=tracks)]
    return _parts.Model(
        name="DOG", nodes=nodes, meshes=[replace(ribbon(count), skin=skin)], clips=clips
    )


def gap(model, path, seconds=1):
    wanted = rigs.opened(_parts.Document(format="wad2", models=[model])).models[0].pose(0, seconds)
    return rigs.cloud_gap(oldbones.load(path).models[0].pose(0, seconds).vertices, wanted.vertices)


def test_tomb_engine_gets_a_skin_over_hidden_parts_and_the_others_only_parts(tmp_path):
    model = snake(4, [1, 2])
    model.meshes.append(replace(ribbon(1, 2, height=3), name="fin"))
    assert not save(model, tmp_path / "a.wad2", game=TEN)
    assert gap(model, tmp_path / "a.wad2") < 0.01
    *limbs, skin = tomb.parts_of(tmp_path / "a.wad2").models[0].meshes
    assert [(len(mesh.face_starts) - 1, mesh.attributes["hidden"]) for mesh in limbs] == [
        (1, (1,)),
        (1, (1,)),
        (2, (1,)),
        (1, (1,)),
    ]
    assert len(skin.face_starts) - 1 == 5
    assert "cut into rigid parts" in save(model, tmp_path / "b.wad2", game=TR4)
    assert not wad2.payloads(tmp_path / "b.wad2", "MovSkin")


def test_of_too_many_bones_those_that_move_stay(tmp_path):
    moving = range(3, 80, 4)
    model = snake(80, moving)
    assert "48 bones of DOG that matter least" in save(model, tmp_path / "a.wad2", game=TEN)
    names = [node.name for node in tomb.parts_of(tmp_path / "a.wad2").models[0].nodes]
    assert len(names) == 32
    assert {f"n{i}" for i in moving} <= set(names)
    assert gap(model, tmp_path / "a.wad2") < 0.1


def test_bones_without_weight_take_no_mesh(tmp_path):
    model = snake(2, [1])
    skin = model.meshes[0].skin
    model.nodes += [_parts.Node(name=f"helper{i}", parent=0) for i in range(40)]
    skin.nodes, skin.inverse_binds = np.arange(42), np.resize(skin.inverse_binds, (42, 4, 4))
    save(model, tmp_path / "a.wad2", game=TEN)
    assert len(tomb.parts_of(tmp_path / "a.wad2").models[0].nodes) == 2


@pytest.mark.parametrize("name", ["a.wad2", "a.wad"])
def test_a_flat_rig_becomes_the_chain_that_it_moves_as(name, tmp_path):
    """As in Rigify, each bone is under a still root, and is keyed to follow its neighbour."""
    nodes = [
        _parts.Node(name="root"),
        *(_parts.Node(name=f"n{i}", parent=0, translation=(0, 0, 300 + 100 * i)) for i in range(3)),
    ]
    times = np.linspace(0, 1, 31)
    point, tracks = np.outer(300 - 150 * times, (0, 0, 1)), []
    for i in range(3):
        angles = 0.5 * (i + 1) * times
        turns = np.column_stack([np.sin(angles / 2), 0 * times, 0 * times, np.cos(angles / 2)])
        tracks += [
            rigs.track(Channel.TRANSLATION, times, point, target=i + 1),
            rigs.track(Channel.ROTATION, times, turns, target=i + 1),
        ]
        point = point + 100 * np.column_stack([0 * times, -np.sin(angles), np.cos(angles)])
    meshes, clip = (
        [ribbon(1, i + 1, height=100) for i in range(3)],
        _parts.Clip(name="crouch", seconds=1, tracks=tracks),
    )
    model = _parts.Model(name="ANIMATING1", nodes=nodes, meshes=meshes, clips=[clip])
    assert "moves only the root" not in save(model, tmp_path / name)
    assert [node.parent for node in tomb.parts_of(tmp_path / name).models[0].nodes] == [-1, 0, 1]
    assert gap(model, tmp_path / name) < 2

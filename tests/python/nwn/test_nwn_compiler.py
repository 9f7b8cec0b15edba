"""Holds the compiler to the rules of the game's own, as an independent parse reads the result."""

import struct

import numpy as np
import pytest

import oldbones
from support import rigs
from support.nwn import (
    CORNERS,
    MERGEABLE,
    TRIANGLE,
    Compiled,
    clip,
    dummies,
    faces,
    merge_meshes,
    node,
    patch,
    rows,
    weights_in,
    write_collar,
    write_creature,
    write_model,
)

SQUARE = (*CORNERS, "1 1 0")
HINT = "renderhint NormalAndSpecMapped"
MOVES = rows("positionkey", "0 0 0 0", "1 0 0 1")


def convert(path, format, folders=(), warnings=None):
    target = path.parent / format / path.name
    target.parent.mkdir(exist_ok=True)
    said = oldbones.load(path, [path.parent, *folders]).save(target, format)
    if warnings is not None:
        warnings += said
    return target


def read(path):
    return Compiled(path.read_bytes())


def recompiled(path, folders=()):
    return read(convert(convert(path, "nwn-ascii", folders), "nwn-binary", folders))


def parts(nodes):
    return {name: each.part for name, each in nodes.items()}


def keeps_its_bytes(path):
    return convert(path, "nwn-binary").read_bytes() == path.read_bytes()


@pytest.fixture
def binary(tmp_path):
    def make(*contents, warnings=None, **options):
        source = write_model(tmp_path / "m.mdl", *contents, **options)
        return convert(source, "nwn-binary", warnings=warnings)

    return make


@pytest.fixture
def mesh(binary):
    return lambda *lines, kind="trimesh": read(binary(node(kind, "a", "m", *lines))).nodes["a"]


def test_equal_corners_join_in_the_order_of_their_first_use(mesh):
    made = mesh(rows("verts", "9 9 9", *SQUARE, "1 -0 0"), faces("3 1 2", "5 4 3"))
    assert made.positions.tolist() == [[0, 1, 0], [0, 0, 0], [1, 0, 0], [1, 1, 0]]
    assert made.indices[0].tolist() == [0, 1, 2, 2, 3, 0]
    assert (made.faces["neighbours"] == -1).all(), "the text's vertex numbers decide"


@pytest.mark.parametrize(
    ("kind", "lines", "count"),
    [
        ("trimesh", "", 4),
        ("trimesh", rows("colors", *["1 1 1"] * 4, "1 0 0"), 5),
        ("trimesh", rows("tangents", *["1 0 0 1"] * 4, "1 0 0 -1"), 5),
        ("trimesh", rows("mirrorlist", "0", "1"), 6),
        ("danglymesh", rows("constraints", *["0"] * 4, "9"), 5),
        ("skin", rows("weights", *["m 1"] * 4, "a 1"), 5),
        ("skin", rows("weights", *["m 0.5 a 0.5"] * 4, "m 0.25 a 0.75"), 5),
        ("animmesh", "", 5),
    ],
)
def test_whatever_differs_keeps_vertices_apart(mesh, kind, lines, count):
    made = mesh(rows("verts", *SQUARE, "1 0 0"), faces("0 1 2", "4 3 2"), lines, kind=kind)
    assert len(made.positions) == count


def test_a_collapsed_face_is_deleted_and_the_rest_are_renumbered(mesh):
    made = mesh(rows("verts", *SQUARE), faces("0 1 2", "1 1 3", "1 3 2"))
    assert made.faces["neighbours"].tolist() == [[-1, 1, -1], [-1, -1, 0]]
    assert made.faces["plane"].tolist() == [[0, 0, 1, 0]] * 2


def test_the_first_face_at_an_edge_is_the_neighbour(mesh):
    made = mesh(rows("verts", *SQUARE, "0 0 1"), faces("0 1 2", "0 1 3", "1 0 4"))
    assert made.faces["neighbours"][:, 0].tolist() == [1, 0, 0]


def test_of_two_lists_of_faces_the_first_counts(mesh):
    assert len(mesh(rows("verts", *SQUARE), faces("0 1 2"), faces("0 1 3", "0 3 2")).faces) == 1


def test_a_corner_takes_the_normal_of_an_earlier_one_in_its_group(mesh):
    fan = rows("faces", "0 1 2 1 0 0 0 1", "0 2 3 3 0 0 0 1", "0 3 1 2 0 0 0 1")
    made = mesh(rows("verts", *CORNERS, "0 0 1"), fan)
    at_tip = made.normals[made.indices[0][::3]]
    np.testing.assert_allclose(at_tip, [[0.5**0.5, 0, 0.5**0.5]] * 3, atol=1e-6)


def test_faces_that_lie_back_to_back_keep_their_own_normals(mesh):
    made = mesh(rows("verts", *CORNERS), faces("0 1 2", "0 2 1"))
    assert made.normals[:, 2].tolist() == [1, 1, 1, -1, -1, -1]


def test_the_box_of_a_mesh_holds_its_origin(binary):
    lines = rows("verts", "2 0 3", "4 0 3", "3 3 3"), faces("0 1 2")
    model = read(binary(node("trimesh", "a", "m", *lines)))
    bounds = struct.unpack_from("<10f", model.model, model.nodes["a"].at + 0x84)
    np.testing.assert_allclose(bounds, [0, 0, 0, 4, 3, 3, 2, 3, 1, 3], atol=1e-6)


MIRRORED = [
    rows("verts", "0 0 0", "0 1 0", "-1 0 0", "1 0 0"),
    rows("tverts", "1 0 0", "1 1 0", "0 0 0", "0 0 0"),
    faces("0 1 2", "0 3 1"),
]


def test_a_mirrored_seam_is_split_and_survives_text(binary):
    path = binary(node("trimesh", "a", "m", HINT, *MIRRORED))
    assert read(path).nodes["a"].faces["vertices"].tolist() == [[0, 1, 2], [0, 3, 1]]
    assert keeps_its_bytes(path)
    for made in (read(path).nodes["a"], recompiled(path).nodes["a"]):
        drawn = np.hstack([made.tangents, made.signs])[made.indices[0]]
        assert drawn.tolist() == [[1, 0, 0, 1]] * 3 + [[-1, 0, 0, -1]] * 3


def test_an_animmesh_is_not_split_at_a_seam(mesh):
    assert len(mesh(HINT, *MIRRORED, kind="animmesh").positions) == 4


def test_a_hint_from_a_material_file_gives_tangents_that_outlive_it(binary, tmp_path):
    (tmp_path / "oak.mtr").write_text(HINT)
    path = binary(node("trimesh", "a", "m", "bitmap oak", TRIANGLE))
    for file in tmp_path.rglob("oak.mtr"):
        file.unlink()
    for model in (read(path), recompiled(path)):
        assert model.word(model.nodes["a"].at + 0xE4) == 0
        assert model.nodes["a"].tangents.tolist() == [[1, 0, 0]] * 3


def test_other_data_in_the_place_of_tangents_is_not_taken_for_them(binary):
    path = binary(node("trimesh", "a", "m", TRIANGLE, rows("tangents", *["0.1 0 0 1"] * 3)))
    assert "tangents" not in convert(path, "nwn-ascii").read_text()
    assert keeps_its_bytes(path)


def boxes_of(model, at):
    """The face and the plane of each, in preorder."""
    *_, left, right, face, plane = struct.unpack_from("<6f2IiI", model.model, at)
    return [
        (face, plane),
        *(box for side in (left, right) if side for box in boxes_of(model, side)),
    ]


@pytest.mark.parametrize(
    ("first_box", "corners", "boxes"),
    [
        ("0 4 0 1 5 0", ["0 1 2", "3 4 5"], [(-1, 16), (1, 0), (0, 0)]),
        ("0 4 0 1 4.5 0", ["0 1 2", "3 4 5"], [(-1, 2), (0, 0), (1, 0)]),
        ("0 4 0 1 5 0", ["0 0 2", "3 4 5"], [(0, 0)]),
    ],
    ids=["as written", "too small", "with a collapsed face"],
)
def test_a_walkmesh_keeps_its_boxes_while_they_fit(binary, first_box, corners, boxes):
    tree = f"aabb 0 0 0 1 5 0 -1\n{first_box} 1\n0 0 0 1 1 0 0"
    points = rows("verts", *CORNERS, "0 4 0", "1 4 0", "0 5 0")
    model = read(binary(node("aabb", "a", "m", points, faces(*corners), tree)))
    assert boxes_of(model, model.word(model.nodes["a"].at + 0x270)) == boxes


def test_a_walkmesh_joins_only_across_edges(mesh):
    points = rows("verts", *SQUARE, "2 0 0")
    made = mesh(points, faces("0 1 2", "1 4 3", "1 3 2"), kind="aabb")
    assert made.indices[0].tolist() == [0, 1, 2, 3, 4, 5, 1, 6, 2]


def test_a_walkmesh_with_new_boxes_in_text_has_no_collapsed_face(tmp_path):
    lines = rows("verts", *SQUARE), faces("0 1 1", "0 1 2")
    source = write_model(tmp_path / "m.mdl", node("aabb", "a", "m", *lines))
    oldbones.load(source).save(source, fresh=True)
    assert "faces 1\n" in source.read_text()
    assert "aabb 0 0 0 1 1 0 0\n" in source.read_text()


def hinted(name, hint):
    return node("trimesh", name, "m", f"transparencyhint {hint}", TRIANGLE)


def test_children_are_sorted_by_hint_but_keep_their_numbers_and_weights(binary):
    skin = node("skin", "s", "d", TRIANGLE, rows("weights", "glass 1", "d 1", "wood 1"))
    path = binary(hinted("glass", 2) + hinted("wood", -1) + dummies("d m") + skin)
    for model in (read(path), recompiled(path)):
        order = [("m", 0), ("d", 3), ("s", 4), ("wood", 2), ("glass", 1)]
        assert list(parts(model.nodes).items()) == order
        assert model.nodes["s"].bones[:4].tolist() == [4, 1, 3, -1]


def test_over_sixteen_equal_children_are_stirred_as_by_the_games_sort(binary):
    names = list(read(binary("".join(hinted(f"n{i}", 1) for i in range(17)))).nodes)[1:]
    # This is what libstdc++'s std::sort makes of 17 equal items.
    assert names == [f"n{i}" for i in (8, *range(16, 8, -1), 0, *range(7, 0, -1))]


def test_a_repeated_name_means_the_first_in_the_tree(binary):
    nodes = dummies("l m", "r m", "hook r", "hook l", "grip l", "grip r", "x hook", "y grip")
    assert list(read(binary(nodes)).nodes) == ["m", "l", "hook", "x", "grip", "y", "r"]


def test_text_that_cannot_name_a_parent_says_so(binary):
    path, warnings = binary(dummies("a m", "b m", "kid b")), []
    patch(path, read(path).nodes["b"].at + 0x20, ord("a"))
    convert(path, "nwn-ascii", warnings=warnings)
    assert any('"kid" on the first node that is called "a"' in each for each in warnings)


@pytest.mark.parametrize("supermodel", ["NULL", "base"])
def test_part_numbers_survive_text(binary, tmp_path, supermodel):
    write_model(tmp_path / "base.mdl", dummies("hips base", "arm hips", "leg hips"))
    nodes = dummies("hips m", "cape m", "fold cape", "arm hips", "tail hips", "hem cape")
    path = binary(nodes + dummies("tip tail", "seam fold", "leg hips"), supermodel=supermodel)
    before, after = read(path), recompiled(path, [tmp_path])
    assert list(parts(after.nodes).items()) == list(parts(before.nodes).items())


def test_a_clips_nodes_are_numbered_by_path(binary):
    nodes, warnings = dummies("A m", "x a", "y x") + node("dummy", "b", "x", MOVES), []
    path = binary(dummies("c m", "a m", "b a"), clip("go", nodes), warnings=warnings)
    assert parts(read(path).clips["go"]) == {"m": 0, "a": 2, "x": -1, "y": 3, "b": 4}
    assert any('"b" under other parents' in each for each in warnings)


@pytest.mark.parametrize(("root", "kept"), [("arm", "m arm hand"), ("ARM", "m arm hand leg")])
def test_a_clip_is_cut_to_its_animroot(binary, root, kept):
    arm, warnings = dummies("arm m", "hand arm"), []
    moves = clip("go", arm + node("dummy", "leg", "m", MOVES), root)
    path = binary(arm + dummies("leg m"), moves, warnings=warnings)
    assert list(read(path).clips["go"]) == kept.split()
    assert any("not under its animroot" in each for each in warnings) == ("leg" not in kept)


def test_a_compiled_clip_that_is_wider_than_its_animroot_stays_so(binary):
    nodes = dummies("arm m") + node("dummy", "leg", "m", MOVES)
    path = binary(dummies("arm m", "leg m"), clip("go", nodes, "ARM"))
    path.write_bytes(path.read_bytes().replace(b"ARM\0", b"arm\0"))
    assert keeps_its_bytes(path)
    assert 8 in recompiled(path).clips["go"]["leg"].keys


def test_controllers_are_those_of_the_text(binary):
    path = binary(node("emitter", "e", "m", "mass 1", "detonate", "mass 2", rows("fpskey", "0 7")))
    for model in (read(path), recompiled(path)):
        assert model.nodes["e"].controllers == [(148, 1), (228, 0xFF), (148, 1), (128, 1)]
    emitter = rigs.parts_of(oldbones.load(path.parent.parent / "m.mdl")).nodes[1]
    assert (*emitter.attributes["mass"], *emitter.attributes["fps"]) == (2, 7)


def test_a_curved_orientation_becomes_keys_that_the_game_can_play(binary, tmp_path):
    curve = rows("orientationbezierkey", "0 0 0 1 0 0 0 1 0 0 0 1 0.5", "1 0 0 1 2 0 0 1 0 0 0 1 0")
    path = binary(dummies("a m"), clip("go", node("dummy", "a", "m", curve)))
    assert read(path).clips["go"]["a"].controllers == [(20, 4)]
    poses = [oldbones.load(each).models[0].pose("go", 0.3) for each in (path, tmp_path / "m.mdl")]
    np.testing.assert_allclose(poses[0].nodes["a"], poses[1].nodes["a"], atol=1e-3)


@pytest.mark.parametrize(("word", "byte"), [("Effects", 1), ("TILE", 2), ("Tiles", 0)])
def test_a_classification_is_a_whole_word(binary, word, byte):
    assert read(binary("", header=f"classification {word}")).model[0x72] == byte


def test_an_emitter_widens_the_radius_and_may_fill_its_chunk_name(binary):
    path = binary(node("emitter", "e", "m", "chunkname abcdefghijklmnop", "twosidedtex 1"))
    model = recompiled(path)
    assert struct.unpack_from("<f", model.model, 0xA0) == (40,)
    assert model.text(model.nodes["e"].at + 0x128, 16) == "abcdefghijklmnop"


def test_a_merged_mesh_keeps_its_triangles(binary):
    path = merge_meshes(binary(MERGEABLE))
    assert keeps_its_bytes(path)
    wall = recompiled(path).nodes["wall"]
    assert wall.positions[wall.indices[0], 0].tolist() == [0, 1, 0, 5, 6, 5]


def test_a_lost_weight_does_not_collapse_its_vertex(mesh):
    made = mesh(TRIANGLE, rows("weights", "gone 0.5 m 0.5", "gone 1", "root 1"), kind="skin")
    assert made.weights.tolist() == [[1, 0, 0, 0]] * 3
    assert made.bones[made.slots[:, 0]].tolist() == [0, 1, 0]


def test_a_body_part_is_bound_to_its_creature(tmp_path):
    write_creature(tmp_path)
    source = write_collar(tmp_path)
    path = convert(source, "nwn-binary")
    skin = read(path).nodes["collar"]
    assert skin.bones[:4].tolist() == [2, 3, 1, -1]
    assert skin.weights[:, :2].tolist() == [[1, 0], [0.25, 0.75], [1, 0]]
    assert skin.bind_offsets.tolist() == [[0, 2, z] for z in (1.5, 0.5, 0, -0.25, 1.5)]
    assert weights_in(convert(path, "nwn-ascii", [tmp_path])) == weights_in(source)


def test_a_body_part_does_not_compile_without_its_creatures_nodes(tmp_path):
    with pytest.raises(oldbones.Error, match=r'"collar".*pmh0\.mdl was not found'):
        convert(write_collar(tmp_path), "nwn-binary")
    write_creature(tmp_path)
    with pytest.raises(oldbones.Error, match=r'"nek_g", which is no node of pmh0\.mdl'):
        convert(write_collar(tmp_path, ["nek_g 1"] * 3), "nwn-binary")


def test_a_compiled_body_part_keeps_its_weights_without_its_creature(tmp_path):
    write_creature(tmp_path)
    path = convert(write_collar(tmp_path), "nwn-binary")
    (tmp_path / "pmh0.mdl").unlink()
    assert keeps_its_bytes(path)
    document = oldbones.load(path)
    assert any("pmh0.mdl" in each for each in document.warnings)
    with pytest.raises(oldbones.Error, match="would lose its weights"):
        convert(path, "nwn-ascii")


def test_an_inherited_clip_is_scaled_by_each_model_on_its_way(tmp_path):
    for name, supermodel, scale in (("top", "NULL", 7), ("mid", "top", 3), ("m", "mid", 0.5)):
        moves = clip(f"of_{name}", node("dummy", "a", name, MOVES), name, name)
        header = f"setanimationscale {scale}"
        path = write_model(
            tmp_path / f"{name}.mdl", dummies(f"a {name}"), moves, supermodel, header
        )
    model = oldbones.load(path).models[0]
    heights = [model.pose(f"of_{name}", 1).nodes["a"][2][3] for name in ("m", "mid", "top")]
    assert heights == [1, 0.5, 1.5]

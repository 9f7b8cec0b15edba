"""Walkmeshes are generated, edited and written beside the model."""

from collections import Counter

import bpy
import numpy as np
import pytest
import scene
import studio
from nwn_nodes import add_cube, model, read_nodes

DIRT, GRASS, STONE, WOOD, NONWALK, LAVA = 1, 3, 4, 5, 7, 15


def faces_of(path):
    """The corners of each face of the file's first walkmesh, and its surface."""
    meshes = [node for node in read_nodes(path).values() if "faces" in node]
    node = next((each for each in meshes if each["type"] == ["aabb"]), meshes[0])
    rows = np.array(node["faces rows"], int)
    return np.array(node["verts rows"])[rows[:, :3]] + node.numbers("position"), rows[:, 7]


def under(path, x, y):
    """The surface and the height of each face at that place."""
    found = []
    for corners, surface in zip(*faces_of(path), strict=True):
        shares = np.linalg.solve(np.vstack([corners[:, :2].T, np.ones(3)]), (x, y, 1))
        if shares.min() > 0:
            found.append((surface, round(shares @ corners[:, 2], 2)))
    return found


def make_tile():
    bpy.ops.mesh.primitive_plane_add(size=10)
    bpy.context.object.data.materials.append(studio.material("short grass", (0, 1, 0, 1)))
    add_cube("wall", location=(-3, 0, 1.5), scale=(0.5, 4, 3))
    add_cube("beam past the edge", location=(5, 0.5, 1), scale=(6, 0.2, 0.2), rotation=(0, 0, 0.1))
    add_cube("lintel", location=(0, -3, 3), scale=(2, 1, 0.5))
    add_cube("stone step", location=(3, 3, 0.1), scale=(2, 2, 0.2))
    ramp = add_cube("wood ramp", location=(3, -2, 0.3), scale=(2, 3, 0.1))
    ramp.rotation_euler.x = 0.2
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.oldbones.make_model(game="NWN", kind="TILE")


def test_a_tiles_walkmesh_is_one_sheet_that_follows_its_floors(tmp_path):
    make_tile()
    path = scene.export(tmp_path / "tzz01.mdl", "nwn")
    wok = path.with_suffix(".wok")
    corners, surfaces = faces_of(wok)
    assert all(map(np.allclose, faces_of(path), (corners, surfaces)))
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2] / 2
    assert areas.min() > 0 and areas.sum() == pytest.approx(100) and len(areas) < 80
    assert [under(wok, *place)[0][0] for place in ((0.1, 0.2), (-3.01, 0.3), (0.1, -3.02))] == [
        GRASS,
        NONWALK,
        GRASS,
    ]
    assert under(wok, 3.1, 3.2) == [(STONE, 0.2)] and under(wok, 3.1, -2.001) == [(WOOD, 0.35)]
    walkable = corners[surfaces != NONWALK]
    edges = Counter(
        frozenset(map(tuple, pair))
        for face in walkable
        for pair in zip(face, np.roll(face, 1, 0), strict=True)
    )
    steps = [edge for edge in edges if all(2 <= x <= 4 and 2 <= y <= 4 for x, y, _ in edge)]
    assert steps and all(edges[edge] == 2 for edge in steps)


def test_surfaces_are_assigned_selected_and_shown_in_their_colours(tmp_path):
    make_tile()
    bpy.ops.oldbones.nwn_edit_walkmesh()
    bpy.ops.oldbones.nwn_surface(surface="STONE", select=True)
    bpy.ops.oldbones.nwn_surface(surface="LAVA")
    bpy.ops.object.mode_set(mode="OBJECT")
    shown = bpy.context.object.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    names = Counter(shown.materials[face.material_index].name for face in shown.polygons)
    wok = scene.export(tmp_path / "tzz01.mdl", "nwn").with_suffix(".wok")
    assert under(wok, 3.1, 3.2) == [(LAVA, 0.2)]
    numbers = Counter(faces_of(wok)[1].tolist())
    wanted = {"Grass": GRASS, "Lava": LAVA, "Wood": WOOD, "Nonwalk": NONWALK}
    assert names == {f"wok_{name}": numbers[number] for name, number in wanted.items()}


@pytest.mark.parametrize("is_typed", [True, False])
def test_a_material_named_for_a_surface_gives_it(tmp_path, is_typed):
    bpy.ops.mesh.primitive_grid_add(size=10, x_subdivisions=2, y_subdivisions=1)
    floor = bpy.context.object
    if is_typed:
        floor.oldbones_nwn.node_type = "aabb"
    for name in ("wok_Wood.001", "wok_Lava"):
        floor.data.materials.append(studio.material(name, (1, 0, 0, 1), pictured=True))
    floor.data.polygons[1].material_index = 1
    path = scene.export(tmp_path / "tzz01.mdl", "nwn")
    assert sorted(each.suffix for each in tmp_path.iterdir()) == [".mdl", ".wok"]
    assert faces_of(path.with_suffix(".wok"))[1].tolist() == [WOOD, WOOD, LAVA, LAVA]
    assert "classification Tile" in path.read_text()


@pytest.mark.parametrize("edited", ["aabb", "wok", "both"])
@pytest.mark.parametrize("encoding", ["ASCII", "BINARY"])
def test_an_imported_tile_and_its_wok_follow_each_other(tmp_path, encoding, edited):
    make_tile()
    path = scene.export(tmp_path / "tzz01.mdl", "nwn", encoding=encoding)
    before = faces_of(path.with_suffix(".wok"))[0]
    scene.clear()
    scene.load(path)
    aabb, wok = scene.module("games.nwn.finding").walkmeshes_of(model())
    for item, rise in {"aabb": [(aabb, 1)], "wok": [(wok, 1)], "both": [(aabb, 1), (wok, 2)]}[
        edited
    ]:
        for vertex in item.data.vertices:
            vertex.co.z += rise
    with scene.listening(said := []):
        scene.export(path, "nwn", encoding="ASCII")
    for each in (path, path.with_suffix(".wok")):
        assert np.allclose(faces_of(each)[0], np.add(before, (0, 0, 1)), atol=1e-5)
    assert any("were edited" in text for text in said) == (edited == "both")


def test_a_wok_is_written_only_for_an_edit_and_never_left_stale(tmp_path):
    make_tile()
    source = scene.export(tmp_path / "tzz01.mdl", "nwn")
    source.with_suffix(".wok").unlink()
    scene.clear()
    scene.load(source)
    (tmp_path / "out").mkdir()
    path, wok = tmp_path / "out/tzz01.mdl", tmp_path / "out/tzz01.wok"
    assert scene.export(path, "nwn").read_bytes() == source.read_bytes() and not wok.exists()
    (aabb,) = scene.module("games.nwn.finding").walkmeshes_of(model())
    for height in (1, 0):
        aabb.data.vertices[0].co.z = height
        scene.export(path, "nwn")
        assert np.allclose(faces_of(wok)[0], faces_of(path)[0], atol=1e-5)


def test_a_placeable_blocks_where_it_stands_and_not_under_its_arch(tmp_path):
    for x in (-1, 1):
        add_cube("post", location=(x, 0, 1), scale=(0.4, 0.4, 2))
    add_cube("beam", location=(0, 0, 2.2), scale=(2.4, 0.4, 0.4))
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.oldbones.make_model(game="NWN", kind="PLACEABLE")
    for item in model().objects:
        item.hide_set(item.name.endswith(("use01", "_wg")))
    pwk = scene.export(tmp_path / "plc_arch.mdl", "nwn").with_suffix(".pwk")
    assert [under(pwk, x, 0.01) for x in (-1.1, 0, 1.1)] == [[(NONWALK, 0)], [], [(NONWALK, 0)]]
    (use,) = (node for name, node in read_nodes(pwk).items() if name == "rch_pwk_use01")
    assert use.numbers("position") == pytest.approx([0, 0.8, 0]) and "orientation" in use


def test_generating_again_replaces_an_imported_walkmesh(tmp_path):
    add_cube("crate", location=(0, 0, 0.5))
    bpy.ops.oldbones.make_model(game="NWN", kind="PLACEABLE")
    path = scene.export(tmp_path / "plc_crate.mdl", "nwn")
    scene.clear()
    scene.load(path).location.x = 7
    bpy.data.objects["crate"].scale.x = 3
    for _ in range(2):
        bpy.ops.oldbones.nwn_make_walkmesh()
    with scene.listening(said := []):
        scene.export(path, "nwn")
    corners = faces_of(path.with_suffix(".pwk"))[0].reshape(-1, 3)
    assert np.allclose([corners.min(axis=0), corners.max(axis=0)], [(-1.5, -0.5, 0), (1.5, 0.5, 0)])
    assert said == [] and len(read_nodes(path.with_suffix(".pwk"))) == 2
    assert "pwk" not in path.read_text()


def test_a_door_laid_out_by_hand_gets_the_games_names(tmp_path):
    root = studio.link("t_gate")
    holder = studio.link("t_gate_dwk")
    holder.parent, holder.location = root, (1, 0, 0)
    for name in ("ga_dwk_wg_closed", "t_gate_wg_open1"):
        add_cube(name).parent = holder
    studio.link("t_gate_dp_closed_01").parent = holder
    studio.link("t_gate_head").parent = add_cube("leaf").parent = root
    path = scene.export(tmp_path / "t_gate.mdl", "nwn")
    dwk = read_nodes(path.with_suffix(".dwk"))
    assert list(dwk) == ["ga_DWK_wg_closed", "te_DWK_wg_open1", "te_DWK_dp_closed_01"]
    assert dwk["te_DWK_dp_closed_01"].numbers("position") == [-1, 0, 0]
    assert list(read_nodes(path)) == ["t_gate", "t_gatehead", "leaf"]
    assert "classification Door" in path.read_text()


def test_no_walkmesh_is_drawn_in_another_game(tmp_path):
    add_cube("leaf", location=(0, 0, 1.5), scale=(2, 0.1, 3))
    bpy.ops.oldbones.make_model(game="NWN", kind="PLACEABLE")
    path = scene.export(tmp_path / "leaf.md2")
    assert int.from_bytes(path.read_bytes()[32:36], "little") == 12

"""Each Repair button mends its finding, and the file that is then exported is sound."""

import bpy
import numpy as np
import pytest
import scene

import oldbones
from support import nwn_faults as faults
from support import nwn_texts as texts

# The other faults need a choice of the artist's, or are mended by the tools of their kinds.
REPAIRED = [
    *("long node name", "missing parent", "second root", "child of a light"),
    *("child of an aabb node", "parents of one name", "clips of one name"),
    *("three faces on an edge", "junk UVs", "normal map", "black diffuse", "long period"),
    *("no displacement", "light weights", "misspelt mode", "no update", "no grid"),
    *("negative size", "lightning's target", "p2p's target", "lightning's birthrate"),
    *("no radius", "priority", "long blend", "negative blend", "late key", "open loop"),
    *("unknown animroot", "keys outside the animroot", "bezier", "instant nightfall"),
    *("rotated joint", "arm held out", "position keys", "robe's rotation"),
    *("moving part of a tile", "use point's name", "capitals of a .dwk", "door's use point"),
    *("collapsed face", "outside the tile", "face that points down", "short of the edge"),
    *("vertices nearly alike", "vertex on another's edge"),
    *("placeable's hooks", "door's hooks", "tile's lights", "no .pwk", "no .dwk", "short legs"),
]


def state():
    return bpy.context.window_manager.oldbones


def codes(**options):
    bpy.ops.oldbones.check(**options)
    return [each.code for each in state().findings]


def repair(code=None):
    """Returns the operator's warnings."""
    said, listed = [], [each.code for each in state().findings]
    with scene.listening(said):
        bpy.ops.oldbones.repair(finding=listed.index(code) if code else -1)
    return said


def exported(path):
    path.parent.mkdir(exist_ok=True)
    scene.export(path, "nwn")
    return oldbones.load(path, [path.parent.parent])


def repaired(name, folder):
    """Returns the faulty model, and what it is exported as after its repair."""
    files, _, finding = faults.FAULTS[name]
    path, code = texts.write(folder, files), finding.split()[1]
    scene.load(path)
    assert code in codes()
    assert repair(code) == []
    assert code not in [each.code for each in state().findings]
    return oldbones.load(path), exported(folder / "out" / path.name)


@pytest.mark.parametrize("name", REPAIRED)
def test_an_imported_model_is_repaired(name, tmp_path):
    assert repaired(name, tmp_path)[1].check() == []


def places(document, clip=None, seconds=0):
    pose = document.models[0].pose(clip, seconds)
    return np.unique(np.round(pose.vertices, 3) + 0, axis=0).tolist()


@pytest.mark.parametrize(
    "name", ["missing parent", "child of a light", "robe's rotation", "three faces on an edge"]
)
def test_the_vertices_stay_where_they_were(name, tmp_path):
    before, after = repaired(name, tmp_path)
    assert places(after) == places(before)


def test_a_tiles_part_still_moves_as_it_did(tmp_path):
    before, after = repaired("moving part of a tile", tmp_path)
    assert places(after, "animloop01", 0.5) == places(before, "animloop01", 0.5)


def test_straightened_joints_stay_in_place_and_keep_the_clips_inherited(tmp_path):
    before, after = (each.models[0] for each in repaired("rotated joint", tmp_path))
    for name, matrix in before.pose().nodes.items():
        assert abs(np.subtract(after.pose().nodes[name], matrix)[:3, 3]).max() < 1e-5
    assert np.allclose(np.array(after.pose().nodes["torso_g"])[:3, :3], np.identity(3), atol=1e-5)
    assert after.clips["pause1"].inherited_from == "a_ba"


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("misspelt mode", "blend Punch-Through"),
        ("negative size", "sizeend 2"),
        ("long blend", "transtime 0.25"),
        ("late key", "length 1"),
        ("light weights", "hips 0.75 tail 0.25"),
        ("p2p's target", "refmodel fx_ref"),
    ],
)
def test_the_value_that_is_written(name, line, tmp_path):
    repaired(name, tmp_path)
    lines = (tmp_path / "out/thing.mdl").read_text().splitlines()
    assert line in [" ".join(each.split()) for each in lines]


def test_repair_all_leaves_what_needs_a_choice(tmp_path):
    ground = texts.floor([(-5, -5), (4.99, -5), (5, 5), (-5, 5)], [(0, 2, 1), (0, 2, 3, 40)])
    jet = texts.emitter(update="Lightning", xgrid=None)
    scene.load(texts.write(tmp_path, texts.tile(ground, more=jet)))
    assert "walkmesh-edge" not in codes()  # Only faces that point up count.
    assert repair() == []
    assert [each.code for each in state().findings] == ["surface"]
    with pytest.raises(RuntimeError, match="needs your choice"):
        repair("surface")


def test_a_repair_that_can_do_nothing_says_why_and_changes_nothing(tmp_path):
    path = texts.write(tmp_path, texts.tile(texts.floor(head="position 30 0 0\n")))
    scene.load(path)
    codes()
    [warning] = repair()
    assert "all of it lies outside" in warning
    exported(tmp_path / "out" / path.name)
    assert (tmp_path / "out" / path.name).read_bytes() == path.read_bytes()


def test_a_click_selects_a_walkmeshs_node_and_repair_still_finds_the_model(tmp_path):
    scene.load(texts.write(tmp_path, faults.FAULTS["use point's name"][0]))
    assert codes() == ["walkmesh-name"]
    bpy.ops.oldbones.select_culprit(finding=0)
    assert bpy.context.view_layer.objects.active.data.bones.active.name == "use_1"
    assert (repair(), state().findings) == ([], [])


def test_a_finding_that_was_mended_by_hand_is_left_alone(tmp_path):
    scene.load(texts.write(tmp_path, faults.FAULTS["long blend"][0]))
    codes()
    bpy.data.actions["wave"].oldbones_nwn.transtime = 0.5
    assert repair("transtime") == []
    assert bpy.data.actions["wave"].oldbones_nwn.transtime == 0.5


def test_repair_needs_a_checked_model(tmp_path):
    scene.load(texts.write(tmp_path, faults.FAULTS["long blend"][0]))
    codes()
    with pytest.raises(RuntimeError, match="there is no finding 7"):
        bpy.ops.oldbones.repair(finding=7)
    scene.clear()
    with pytest.raises(RuntimeError, match="check a model first"):
        bpy.ops.oldbones.repair()


@pytest.mark.parametrize("name", ["cube", "plc_cube", "pmh0_chest099"])
def test_a_plain_cube_is_exported_without_a_word(name, tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    said = []
    with scene.listening(said):
        scene.export(tmp_path / f"{name}.mdl", "nwn")
    assert said == []


def own(name, data=None, parent=None, **settings):
    item = bpy.data.objects.new(name, data)
    bpy.context.collection.objects.link(item)
    item.parent = parent
    for key, value in settings.items():
        setattr(item.oldbones_nwn, key, value)
    return item


def own_tile():
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    cube.name = "tzz01_a01_01"
    bpy.ops.oldbones.make_model(game="NWN", kind="TILE")
    cube.name = "Cube"
    for item in [o for o in bpy.data.objects if o.oldbones_nwn.node_type == "aabb"]:
        bpy.data.objects.remove(item)
    return cube


def test_an_artists_floor_is_repaired_in_the_tiles_space(tmp_path):
    own_tile()
    data = bpy.data.meshes.new("my floor")
    corners = [(-2.49, -3, 0), (2.49, -3, 0), (2.49, 2, 0), (-2.49, 2, 0)]
    data.from_pydata(corners, [], [(3, 2, 1, 0)])
    ground = own("my floor", data, node_type="aabb")
    ground.scale, ground.location = (2, 2, 2), (0, 0.99, 0)
    assert {"walkmesh-down"} <= set(codes())
    for code in ("walkmesh-down", "walkmesh-edge"):
        assert repair(code) == []
    wok = exported(tmp_path / "out/tzz01_a01_01.mdl").models[1]
    assert np.allclose(abs(wok.pose().vertices[:, :2]), 5, atol=1e-5)
    assert not [each for each in codes() if each.startswith("walkmesh")]


def test_an_artists_empty_gets_its_target_and_its_modes(tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    own("bolt", node_type="emitter", update="lightening", texture="spark", birthrate=5)
    assert "emitter-mode" in codes(format="nwn-ascii")
    assert repair() == []
    assert exported(tmp_path / "out/vim_bolt.mdl").check() == []
    assert "node reference bolt_target" in (tmp_path / "out/vim_bolt.mdl").read_text()


def test_the_classification_follows_the_chosen_kind():
    own_tile()
    settings = bpy.context.collection.oldbones_nwn
    settings.classification = "Character"
    assert "classification" in codes()
    assert (repair("classification"), settings.classification) == ([], "Tile")


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *(("PLACEABLE", "plc_box"), ("DOOR", "t_door01"), ("TILE", "tzz01_a01_01")),
        *(("EFFECT", "vim_box"), ("ITEM", "it_box_001"), ("BODY_PART", "pmh0_chest099")),
        *(("CREATURE", "c_box"), ("ROBE", "pmh0_robe099")),
    ],
)
def test_a_model_that_was_just_made_has_no_findings(kind, name):
    bpy.ops.mesh.primitive_cube_add(size=10 if kind == "TILE" else 1)
    bpy.context.object.name = name
    bpy.ops.oldbones.make_model(game="NWN", kind=kind)
    # A robe is told that it has no weights yet, since those are the artist's to paint.
    assert codes() == (["stiff-robe"] if kind == "ROBE" else [])


def test_export_warns_of_a_hook_that_the_artist_deleted(tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.oldbones.make_model(game="NWN", kind="PLACEABLE")
    bpy.data.objects.remove(next(o for o in bpy.data.objects if o.name.endswith("_impact")))
    said = []
    with scene.listening(said):
        scene.export(tmp_path / "plc_box.mdl", "nwn")
    assert [each.partition(",")[0] for each in said] == ["the model has no box_impact"]
    assert (codes(), repair(), codes()) == (["hooks"], [], [])

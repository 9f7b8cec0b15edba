"""Make Game Model gives each kind what the game looks for. rollnw reads the models."""

import bpy
import numpy as np
import pytest
import scene
import studio
from nwn_nodes import add_cube, key, model, read_nodes, written

from support import corpus_files, judges

NAMES = {
    "CREATURE": "c_own",
    "PLACEABLE": "plc_own",
    "DOOR": "t_own01",
    "TILE": "tzz01_a01_01",
    "BODY_PART": "pmh0_chest099",
    "ROBE": "pmh0_robe099",
    "ITEM": "it_own_001",
    "EFFECT": "vfx_own",
}
DOOR_CLIPS = {"closed", "trans", "die", "dead"} | {
    f"{name}{side}" for name in ("opening", "opened", "closing") for side in "12"
}
# Each kind has its further nodes, its clips and the extensions of its files.
NEEDS = {
    "CREATURE": (
        {"head", "impact", "rhand", "lhand", "headconjure", "handconjure"},
        {"cpause1", "cwalk", "crun"},
        set(),
    ),
    "PLACEABLE": (
        {f"own_{end}" for end in ("ground", "impact", "hand", "head", "head_hit")},
        set(),
        {".pwk"},
    ),
    "DOOR": (
        {"sam", *(f"t_own01{end}" for end in ("grnd", "impc", "head", "hhit"))},
        DOOR_CLIPS,
        {".dwk"},
    ),
    "TILE": ({"tzz01_a01_01ml1", "tzz01_a01_01ml2"}, set(), {".wok"}),
    "BODY_PART": (set(), set(), set()),
    "ROBE": ({"rootdummy", "torso_g", "lbicep_g", "rfoot_g"}, set(), set()),
    "ITEM": (set(), set(), set()),
    "EFFECT": (set(), {"impact", "duration", "cessation"}, set()),
}
CLASSIFICATIONS = {"EFFECT": "effect", "TILE": "tile", "DOOR": "door"}


def add_leaf():
    return add_cube("leaf", location=(0, 0, 1.5), scale=(2, 0.1, 3))


@pytest.mark.parametrize("encoding", ["ASCII", "BINARY"])
@pytest.mark.parametrize("kind", NAMES)
def test_each_kind_arrives_with_all_that_it_needs(tmp_path, kind, encoding):
    item = add_leaf() if kind == "DOOR" else add_cube("leaf", location=(0.25, 0, 0.5))
    corners = scene.vertices(0, [item]) * (1 if kind == "TILE" else (-1, -1, 1))
    bpy.ops.oldbones.make_model(game="NWN", kind=kind)
    with scene.listening(said := []):
        path = scene.export(tmp_path / f"{NAMES[kind]}.mdl", "nwn", encoding=encoding)
    seen, (nodes, clips, files) = judges.read("rollnw", path), NEEDS[kind]
    assert any("stays stiff" in text for text in said) if kind == "ROBE" else said == []
    assert next(iter(seen.nodes)) == NAMES[kind] and nodes <= seen.nodes.keys()
    assert set(seen.clips) == clips
    assert {each.suffix for each in tmp_path.iterdir()} == {".mdl", *files}
    assert seen.settings["classification"] == CLASSIFICATIONS.get(kind, "character")
    assert not [name for name in seen.nodes if "pwk" in name or "dwk" in name]
    (drawn,) = (
        p for m, p in zip(seen.meshes, seen.rest.positions, strict=True) if m.name == "leaf"
    )
    assert np.allclose(np.unique(drawn.round(4), axis=0), np.unique(corners.round(4), axis=0))


@pytest.mark.parametrize("kind", NAMES)
def test_setting_up_again_adds_nothing(kind):
    add_leaf()
    bpy.ops.oldbones.make_model(game="NWN", kind=kind)
    before = len(scene.blocks()), sum(len(each.bones) for each in bpy.data.armatures)
    model().collection.name = "renamed"
    bpy.ops.oldbones.nwn_set_up()
    assert (len(scene.blocks()), sum(len(each.bones) for each in bpy.data.armatures)) == before


def leaf_in(seen, clip, at=-1):
    index = [mesh.name for mesh in seen.meshes].index("leaf")
    tracks = seen.clips[clip].tracks
    points = judges.posing.pose(seen, tracks, 9 * (at == -1)).positions[index]
    return np.concatenate([points.min(axis=0), points.max(axis=0)])


def test_a_door_swings_to_both_sides_and_its_walkmesh_follows(tmp_path):
    add_leaf()
    bpy.ops.oldbones.make_model(game="NWN", kind="DOOR")
    seen = judges.read("rollnw", scene.export(tmp_path / "t_own01.mdl", "nwn"))
    dwk = read_nodes(tmp_path / "t_own01.dwk")
    assert np.allclose(leaf_in(seen, "closed"), (-1, -0.05, 0, 1, 0.05, 3), atol=1e-4)
    assert np.allclose(leaf_in(seen, "opened1"), (-1.05, 0, 0, -0.95, 2, 3), atol=1e-4)
    assert np.allclose(leaf_in(seen, "opened2"), (-1.05, -2, 0, -0.95, 0, 3), atol=1e-4)
    for side in "12":
        assert np.allclose(leaf_in(seen, f"opening{side}"), leaf_in(seen, f"opened{side}"))
        assert np.allclose(leaf_in(seen, f"closing{side}", 0), leaf_in(seen, f"opened{side}"))
        assert np.allclose(leaf_in(seen, f"closing{side}"), leaf_in(seen, "closed"), atol=1e-4)
    for state, clip in (("closed", "closed"), ("open1", "opened1"), ("open2", "opened2")):
        points = np.array(dwk[f"01_DWK_wg_{state}"]["verts rows"])
        assert np.allclose(
            [*points.min(axis=0), *points.max(axis=0)], leaf_in(seen, clip), atol=1e-3
        )
    alphas = {name: clip.tracks["sam", "alpha"][1].max() for name, clip in seen.clips.items()}
    assert alphas == dict.fromkeys(DOOR_CLIPS, 0) | {"trans": 0.5}
    assert seen.nodes["sam"].settings["alpha"] == 0


def test_a_door_that_was_animated_keeps_its_motion(tmp_path):
    item = add_leaf()
    studio.key(item, "location", (0, (0, 0, 1.5)), (24, (0, 0, 4.5)))
    item.animation_data.action.name = "opening1"
    scene.go_to(0)
    bpy.ops.oldbones.make_model(game="NWN", kind="DOOR")
    seen = judges.read("rollnw", scene.export(tmp_path / "t_own01.mdl", "nwn"))
    bottoms = {name: round(leaf_in(seen, name)[2], 3) for name in seen.clips}
    shut = {"closed", "closing1", "closing2", "trans"}
    assert bottoms == {name: 0 if name in shut else 3 for name in DOOR_CLIPS}
    assert (
        np.ptp(read_nodes(tmp_path / "t_own01.dwk")["01_DWK_wg_open1"]["verts rows"], axis=0)[0]
        < 0.1
    )


def test_what_moves_in_a_tile_hangs_under_its_dummy(tmp_path):
    add_cube("wall", location=(3, 3, 0.5))
    wheel = add_cube("wheel", location=(0, 0, 2))
    studio.key(wheel, "rotation_euler", (0, (0, 0, 0)), (24, (0, 1, 0)))
    wheel.animation_data.action.name = "animloop01"
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.oldbones.make_model(game="NWN", kind="TILE")
    nodes = written(tmp_path, "tzz01")[""]
    assert [nodes[n]["parent"] for n in ("wheel", "tzz01a", "wall")] == [
        ["tzz01a"],
        ["tzz01"],
        ["tzz01"],
    ]


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize("kind", ["PLACEABLE", "DOOR", "TILE"])
def test_renaming_an_import_renames_what_the_game_finds_by_name(tmp_path, kind, fresh):
    add_leaf()
    bpy.ops.oldbones.make_model(game="NWN", kind=kind)
    old = scene.export(tmp_path / f"{NAMES[kind]}.mdl", "nwn")
    scene.clear()
    scene.load(old).users_collection[0].name = "plc_other"
    new = scene.export(tmp_path / "plc_other.mdl", "nwn", fresh=fresh)
    start = (NAMES[kind][4:], "other") if kind == "PLACEABLE" else (NAMES[kind], "plc_other")
    assert {name.replace(*start) for name in NEEDS[kind][0]} <= read_nodes(new).keys()
    for extension in (".mdl", *NEEDS[kind][2]):
        assert NAMES[kind] not in new.with_suffix(extension).read_text()


def outline(nodes, name):
    """What the game looks for: each node's type, and its name without the letters that it skips."""
    found = {key.lower(): node["type"][0] for key, node in nodes.items()}
    hooks = {(key.removeprefix(name), kind) for key, kind in found.items() if key.startswith(name)}
    states = {
        (key[2:].removesuffix("_01" * (kind != "dummy")), kind)
        for key, kind in found.items()
        if "_dwk_" in key
    }
    return hooks | states | {("", kind) for kind in found.values() if kind == "aabb"}


@pytest.mark.parametrize(
    "stock", corpus_files("nwn", "doors/T_Door21.mdl", "tiles/tcn01_a20_02.mdl")
)
def test_a_door_and_a_tile_are_built_like_the_games_own(tmp_path, stock):
    kind, extension = ("DOOR", ".dwk") if "Door" in stock.name else ("TILE", ".wok")
    add_leaf()
    bpy.ops.oldbones.make_model(game="NWN", kind=kind)
    own = scene.export(tmp_path / "own01.mdl", "nwn")
    name = stock.stem.lower()
    for ours, theirs in (
        (own, stock),
        (own.with_suffix(extension), stock.with_name(name + extension)),
    ):
        assert outline(read_nodes(theirs), name) <= outline(read_nodes(ours), "own01")
    assert judges.read("rollnw", stock).clips.keys() <= judges.read("rollnw", own).clips.keys()


def test_a_lamp_that_hangs_on_the_model_comes_along(tmp_path):
    torch = add_cube("torch")
    flame, _ = (
        studio.link(name, bpy.data.lights.new(name, "POINT")) for name in ("flame", "studio")
    )
    flame.parent = torch
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.oldbones.make_model(game="NWN", kind="ITEM")
    nodes = written(tmp_path)[""]
    assert [name for name, node in nodes.items() if node["type"] == ["light"]] == ["flame"]


@pytest.mark.parametrize("showing", ["opened1", "opened2", "closing1"])
def test_a_door_rests_closed_whichever_clip_is_showing(tmp_path, showing):
    add_leaf()
    bpy.ops.oldbones.make_model(game="NWN", kind="DOOR")
    wanted = written(tmp_path)
    bpy.ops.oldbones.set_clip(name=showing)
    assert written(tmp_path) == wanted


def test_a_clip_puts_back_what_only_others_change(tmp_path):
    add_cube("lamp")
    bpy.ops.oldbones.make_model(game="NWN", kind="PLACEABLE")
    bpy.ops.oldbones.add_node(kind="LIGHT", name="glow")
    for name in ("on", "off"):
        bpy.ops.oldbones.add_clip(name=name)
    key(model().rig.pose.bones["glow"], "radius", {0: 0.0})
    clips = judges.read("rollnw", scene.export(tmp_path / "plc_lamp.mdl", "nwn")).clips
    assert [clip.tracks["glow", "radius"][1].max() for clip in clips.values()] == [5, 0]


def test_another_kind_takes_the_place_of_the_first(tmp_path):
    add_leaf()
    for kind in ("DOOR", "PLACEABLE"):
        bpy.ops.oldbones.make_model(game="NWN", kind=kind)
    with scene.listening(said := []):
        nodes = written(tmp_path, "plc_own")
    assert sorted(each.suffix for each in tmp_path.iterdir()) == [".mdl", ".pwk"] and said == []
    assert list(nodes) == [""]
    assert set(nodes[""]) == {"plc_own", "leaf", "leaf_hinge", *NEEDS["PLACEABLE"][0]}


def test_an_effect_is_made_from_nothing(tmp_path):
    bpy.ops.oldbones.make_model(game="NWN", kind="EFFECT")
    bpy.ops.oldbones.add_node(kind="SPARKS", name="sparks")
    seen = judges.read("rollnw", scene.export(tmp_path / "vim_own.mdl", "nwn"))
    assert (list(seen.nodes), set(seen.clips)) == (["vim_own", "sparks"], NEEDS["EFFECT"][1])


def test_a_creatures_hooks_follow_its_bones_whatever_its_pose(tmp_path):
    rig = studio.walker(ik=False)
    rig.data.bones["shin.L"].name = "b_Head_05"
    rig.pose.bones["hips"].location.x = 3
    rig.select_set(True)
    bpy.ops.oldbones.make_model(game="NWN")
    hooks = [rig.data.bones[name] for name in ("head", "impact", "rhand", "lhand")]
    assert hooks[0].parent.name == "b_Head_05" and all(bone.parent for bone in hooks)
    assert hooks[1].head_local.x == pytest.approx(0, abs=1e-5)


def test_a_robe_plays_the_clips_of_the_wearer_that_it_is_named_for(tmp_path):
    add_cube("cloth")
    bpy.ops.oldbones.make_model(game="NWN", kind="ROBE")
    path = scene.export(tmp_path / "pfe0_robe098.mdl", "nwn")
    assert judges.read("rollnw", path).settings["supermodel"] == "pfe0"


@pytest.mark.parametrize("stock", corpus_files("nwn", "doors/T_Door21.mdl"))
def test_no_node_of_a_renamed_door_keeps_its_old_name(tmp_path, stock):
    scene.load(stock).users_collection[0].name = "t_mine77"
    lines = scene.export(tmp_path / "t_mine77.mdl", "nwn").read_text().lower().splitlines()
    assert not [
        each for each in lines if "door21" in each and each.split()[0] in ("node", "parent")
    ]

"""Ordinary bones play a supermodel's clips, in Blender and in the file that rollnw reads."""

import re
from collections import Counter

import bpy
import numpy as np
import pytest
import scene
import studio
from nwn_humanoid import JOINTS, build, places, shown, write_supermodel
from nwn_nodes import model, written

from support import CORPUS, corpus_files, judges
from support.judges import posing
from support.nwn import KNIGHT, SQUIRE

TIMES = (0, 0.5, 1)
SPINE = {
    "parents": {"rootdummy": "root", "spine": "pelvis_g", "torso_g": "spine", "root": None},
    "extra": {"root": (0, 0, 0), "spine": (0, 0, 1.02)},
}


@pytest.fixture(autouse=True)
def folder(tmp_path):
    """The supermodel lies in the preferences' search folder."""
    write_supermodel(tmp_path / "base.mdl")
    preferences = bpy.context.preferences.addons[scene.EXTENSION].preferences
    preferences.search_folders = str(tmp_path)
    yield tmp_path
    preferences.search_folders = ""


def make(rig, supermodel="base", kind="CREATURE"):
    bpy.ops.oldbones.make_model(game="NWN", kind=kind)
    model().collection.oldbones_nwn.supermodel = supermodel
    return rig


def clips():
    return {action.name: action.oldbones.inherited for action in model().actions}


def played(path, supermodel, clip, seconds):
    """Where the game puts each node: keys replace rest values, under the same parents only."""
    own, base = judges.read("rollnw", path), judges.read("rollnw", supermodel)
    tracks = {}
    for (name, channel), (times, values) in base.clips[clip].tracks.items():
        parents = [each.nodes[name].parent for each in (own, base) if name in each.nodes]
        if len(parents) == 2 and (name == "rootdummy" or parents[0] == parents[1]):
            scale = own.settings["animationscale"] if channel == "translation" else 1
            tracks[name, channel] = (times, values * scale)
    return [posing.pose(own, tracks, each).nodes for each in seconds]


def joints(nodes):
    return np.array([nodes[name][:3, 3] for name in JOINTS])


@pytest.mark.parametrize(
    ("shape", "encoding"),
    [
        ({}, "ASCII"),
        ({"spread": np.pi / 2}, "BINARY"),
        ({"spread": 0.7, "size": 1.5}, "ASCII"),
        ({"turn": 0}, "ASCII"),
        (SPINE, "ASCII"),
    ],
    ids=["hanging", "t-pose", "a-pose of a giant", "facing the game's way", "other parents"],
)
def test_the_joints_move_as_the_supermodels_own(folder, shape, encoding):
    rig, base = make(build(**shape)), folder / "base.mdl"
    path = scene.export(folder / "c_own.mdl", "nwn", encoding=encoding)
    wanted = [joints(each) * shape.get("size", 1) for each in played(base, base, "wave", TIMES)]
    assert np.allclose(list(map(joints, played(path, base, "wave", TIMES))), wanted, atol=1e-3)
    assert not judges.read("rollnw", path).clips
    bpy.ops.oldbones.set_clip(name="wave")
    turn = shape.get("turn", np.pi)
    assert np.allclose([shown(rig, each, turn) for each in TIMES], wanted, atol=2e-3)


@pytest.mark.parametrize("mode", ["XYZ", "AXIS_ANGLE"])
def test_a_scaled_rig_with_other_rotation_modes_shows_them_too(folder, mode):
    rig, base = build(size=100), folder / "base.mdl"
    rig.scale = (0.01,) * 3
    for bone in rig.pose.bones:
        bone.rotation_mode = mode
    make(rig)
    bpy.ops.oldbones.set_clip(name="wave")
    wanted = list(map(joints, played(base, base, "wave", TIMES)))
    assert np.allclose([shown(rig, each) for each in TIMES], wanted, atol=2e-3)


def test_the_models_own_clips_look_the_same_under_the_new_parents(folder):
    rig = build(spread=1, **SPINE)
    for name in ("spine", "pelvis_g", "lbicep_g"):
        turns = (0, (1, 0, 0, 0)), (24, (0.9, 0.3, 0.1, 0.3))
        studio.key(rig.pose.bones[name], "rotation_quaternion", *turns)
    rig.animation_data.action.name = "taunt"
    make(rig)
    seen = judges.read("rollnw", scene.export(folder / "c_own.mdl", "nwn"))
    assert [seen.nodes[name].parent for name in ("rootdummy", "torso_g")] == ["c_own", "rootdummy"]
    for pose in seen.clips["taunt"].poses:
        assert np.allclose(joints(pose.nodes), shown(rig, pose.seconds), atol=2e-3)
    # The game would leave a joint that it does not key as the inherited clip before had it.
    assert {(name, "rotation") for name in JOINTS} <= seen.clips["taunt"].tracks.keys()


def test_a_joint_that_the_rig_lacks_is_added(folder):
    rig = build()
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.remove(rig.data.edit_bones["rootdummy"])
    bpy.ops.object.mode_set(mode="OBJECT")
    make(rig)
    nodes = judges.read("rollnw", scene.export(folder / "c_own.mdl", "nwn")).nodes
    assert [nodes[name].parent for name in ("torso_g", "pelvis_g")] == ["rootdummy"] * 2


def test_the_scale_is_worked_out_unless_it_is_given(folder):
    make(build(size=0.5))
    path = folder / "c_own.mdl"
    assert judges.read("rollnw", scene.export(path, "nwn")).settings["animationscale"] == 0.5
    model().collection.oldbones_nwn.animationscale = 2
    assert judges.read("rollnw", scene.export(path, "nwn")).settings["animationscale"] == 2
    bpy.ops.oldbones.nwn_work_out_scale()
    assert judges.read("rollnw", scene.export(path, "nwn")).settings["animationscale"] == 0.5


def test_another_supermodel_replaces_the_inherited_clips_but_not_an_edited_one(folder):
    write_supermodel(folder / "other.mdl", "bow")
    rig = make(build())
    assert clips() == {"wave": "base"}
    model().collection.oldbones_nwn.supermodel = "other"
    assert clips() == {"bow": "other"}
    assert [marker.name for marker in bpy.data.actions["bow"].pose_markers] == ["hit"]
    scene.fcurves(rig, bpy.data.actions["bow"])[0].keyframe_points[0].co.y += 0.1
    assert list(written(folder, "c_own")) == ["", "bow"]
    model().collection.oldbones_nwn.supermodel = "base"
    assert clips() == {"bow": "", "wave": "base"}
    model().collection.oldbones_nwn.supermodel = ""
    assert clips() == {"bow": ""}


def test_inherited_clips_stay_so_at_another_frame_rate_and_in_a_saved_file(folder):
    make(build())
    scene.set_fps(30)
    bpy.ops.oldbones.match_scene_rate()
    scene.save_and_reopen(folder / "own.blend")
    assert bpy.data.actions["wave"].frame_end == 30
    assert list(written(folder, "c_own")) == [""]


def test_an_import_takes_the_clips_of_its_new_supermodel(folder):
    rig = scene.load(SQUIRE)
    before = clips()
    (folder / "hero.mdl").write_text(
        KNIGHT.read_text().replace("knight", "hero").replace("crun", "cjog")
    )
    bpy.ops.oldbones.set_clip(name="crun")
    wanted = scene.vertices(0.2)
    rig.users_collection[0].oldbones_nwn.supermodel = "hero"
    assert clips() == {n.replace("crun", "cjog"): "hero" * bool(v) for n, v in before.items()}
    bpy.ops.oldbones.set_clip(name="cjog")
    assert np.allclose(scene.vertices(0.2), wanted, atol=2e-3)
    seen = judges.read("rollnw", scene.export(folder / "squire.mdl", "nwn"))
    assert list(seen.clips) == [name for name, owner in before.items() if not owner]


def test_a_missing_supermodel_is_named(folder):
    make(build(), "nowhere")
    with scene.listening(said := []):
        bpy.ops.oldbones.nwn_reload_supermodel()
        scene.export(folder / "c_own.mdl", "nwn")
    assert [text for text in said if "nowhere.mdl" in text][1:]


def test_only_the_root_and_a_moved_joint_get_position_keys(folder):
    rig = make(build())
    bpy.ops.oldbones.add_clip(name="shrug", frames=10)
    for bone in rig.pose.bones:
        for frame in (0, 10):
            bone.location.x = 0.01 * frame * (bone.name == "lbicep_g")
            for name in ("location", "rotation_quaternion", "scale"):
                bone.keyframe_insert(name, frame=frame)
    tracks = judges.read("rollnw", scene.export(folder / "c_own.mdl", "nwn")).clips["shrug"].tracks
    moved = {name for name, channel in tracks if channel != "rotation"}
    assert moved == {"rootdummy", "lbicep_g"}


def test_a_skinned_creature_gets_closed_meshes_that_cast_its_shadow(folder):
    make(build(spread=1))
    seen = judges.read("rollnw", scene.export(folder / "c_own.mdl", "nwn"))
    tubes = [mesh for mesh in seen.meshes if mesh.weights is None]
    assert sorted(seen.nodes[mesh.name].parent for mesh in tubes) == sorted(JOINTS)
    for mesh, points in zip(seen.meshes, seen.rest.positions, strict=True):
        if mesh.weights is not None:
            continue
        node = seen.nodes[mesh.name]
        assert (node.settings["render"], node.settings["shadow"]) == (False, True)
        edges = Counter(
            (a, b) for row in mesh.triangles for a, b in zip(row, np.roll(row, -1), strict=True)
        )
        assert all(count == 1 == edges[b, a] for (a, b), count in edges.items())
        assert np.linalg.det(points[mesh.triangles]).sum() > 0
        reach = abs(points - np.array(places(1)[node.parent])).max(axis=0)
        assert np.allclose(reach, (0.07, 0.07, 0.15), atol=0.03)
    model().collection.oldbones_nwn.shadow_meshes = False
    assert len(judges.read("rollnw", scene.export(folder / "c_own.mdl", "nwn")).meshes) == 1


def test_a_robe_that_was_modelled_with_raised_arms_is_written_with_them_hanging(folder):
    make(build(spread=np.pi / 2), kind="ROBE")
    seen = judges.read("rollnw", scene.export(folder / "pmh0_robe099.mdl", "nwn"))
    assert np.allclose(seen.nodes["lbicep_g"].rotation, (0, 0, 0, 1), atol=1e-6)
    assert np.allclose(joints(seen.rest.nodes), list(places().values()), atol=1e-4)
    (skin,) = seen.meshes
    assert abs(skin.positions[:, 0]).max() == pytest.approx(0.35, abs=0.01)


@pytest.mark.parametrize("path", corpus_files("nwn", "humanoid/a_ba.mdl"))
def test_the_added_skeleton_plays_the_games_clips(folder, path):
    bpy.context.preferences.addons[scene.EXTENSION].preferences.search_folders = str(path.parent)
    bpy.ops.mesh.primitive_cube_add(size=1.95, location=(0, 0, 0.975))
    bpy.ops.oldbones.make_model(game="NWN")
    bpy.ops.oldbones.nwn_add_skeleton()
    assert set(clips().values()) >= {"a_ba", "a_ba_casts"} and all(clips().values())
    bpy.ops.oldbones.set_clip(name="1hslashl")
    stock = CORPUS / "nwn/humanoid/pmh0.mdl"
    own = scene.export(folder / "c_own.mdl", "nwn")
    owner = path.with_stem(clips()["1hslashl"])
    for seconds, a, b in zip(
        TIMES, *(played(each, owner, "1hslashl", TIMES) for each in (own, stock)), strict=True
    ):
        assert np.allclose(joints(a), joints(b), atol=0.03)
        assert np.allclose(shown(model().rig, seconds), joints(a), atol=2e-3)


# Raised arms are lowered to hang as the game's do, which is not quite straight down.
@pytest.mark.parametrize(
    ("part", "carrier", "spread", "slack"),
    [("chest", "torso_g", np.pi / 2, 0.08), ("forel", "lforearm_g", 0, 1e-4)],
)
def test_a_body_part_comes_off_its_skeleton(folder, part, carrier, spread, slack):
    build(spread=spread)
    bpy.ops.oldbones.make_model(game="NWN", kind="BODY_PART")
    nodes = written(folder, f"pmh0_{part}099")[""]
    assert list(nodes) == [f"pmh0_{part}099", "body"]
    points = np.array(nodes["body"]["verts rows"])
    rows = (folder / f"pmh0_{part}099.mdl").read_text().partition("weights ")[2].splitlines()
    bones = np.array([row.split()[0] for row in rows[1 : 1 + len(points)]])
    for name, place in places().items():
        assert np.allclose(
            points[bones == name].mean(axis=0), place - places()[carrier], atol=slack
        )
    write_supermodel(folder / "pmh0.mdl")
    seen = judges.read(
        "rollnw", scene.export(folder / f"pmh0_{part}099.mdl", "nwn", encoding="BINARY")
    )
    assert len(seen.nodes) == 2 and np.allclose(seen.meshes[0].weights.sum(axis=1), 1)


def test_a_repair_splits_a_skin_for_the_original_game(folder):
    extra = {f"tail{number}": (0, -0.1 * number, 0.8) for number in range(1, 9)}
    make(build(extra=extra, parents=dict.fromkeys(extra, "pelvis_g")))
    bpy.ops.oldbones.check()
    bpy.ops.oldbones.repair()
    text = scene.export(folder / "c_own.mdl", "nwn").read_text()
    lists = re.findall(r"(?s)weights \d+\n(.*?)endnode", text)
    bones = [set(re.findall(r"(?m)^\s*(\w+) 1$", each)) for each in lists]
    assert max(map(len, bones)) <= 17 and set().union(*bones) == {*JOINTS, *extra}

"""An artist's first try gives the file that was meant."""

import math

import bpy
import numpy as np
import pytest
import scene
import studio
from painting import cube, dress, exported

from oldbones import _textures
from support import quake
from support.folders import keeping, tree

GAMES = {"QUAKE": "a.mdl", "QUAKE2": "a.md2"}


def make(game, kind):
    for item in bpy.data.objects:
        item.select_set(True)
    bpy.ops.oldbones.make_model(game=game, kind=kind)


def add_clip(item, name, path, start, end):
    studio.key(item, path, (1, start), (10, end))
    studio.keep(item, name)


def files_by_clip_showing(item, path, **options):
    files = set()
    for action in bpy.data.actions[:]:
        item.animation_data.action = action
        if hasattr(action, "slots"):
            item.animation_data.action_slot = action.slots[0]
        for frame in (1, 7):
            bpy.context.scene.frame_set(frame)
            exported(path, **options)
            files.add(path.read_bytes())
    return files


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("kind", ["VIEW_WEAPON", "MONSTER", "PLAYER", "ITEM"])
def test_the_clip_that_is_showing_makes_no_difference(game, kind, tmp_path):
    item = cube(size=0.5)
    add_clip(item, "raise", "location", (0, 0, -2), (0, 0, 0))
    add_clip(item, "lower", "location", (0, 0, 0), (0, 0, -2))
    add_clip(item, "shoot", "rotation_euler", (0, 0, 0), (1, 0, 0))
    add_clip(item, "idle", "scale", (1, 1, 1), (1.1, 1, 1))
    make(game, kind)
    assert len(files_by_clip_showing(item, tmp_path / GAMES[game])) == 1


def test_nor_does_the_pose_that_another_clip_left_behind(tmp_path):
    rig = studio.walker(ik=False)
    make("QUAKE2", "MONSTER")
    exported(path := tmp_path / "a.md2")
    before = path.read_bytes()
    rig.pose.bones["hips"].location.y = -0.4
    exported(path)
    assert path.read_bytes() == before
    assert files_by_clip_showing(rig, path) == {before}


def test_a_weapon_rests_where_it_is_raised_to(tmp_path):
    item = cube(size=0.25)
    add_clip(item, "raise", "location", (0, -1, -2), (0, -1, -0.5))
    add_clip(item, "idle", "scale", (1, 1, 1), (1.1, 1, 1))
    make("QUAKE", "VIEW_WEAPON")
    bpy.ops.oldbones.set_clip(name="raise")
    idle = exported(tmp_path / "v.mdl").positions[0]
    assert idle.mean(0) == pytest.approx((32, 0, -16), abs=0.3)


def test_a_lone_weapons_origin_does_not_follow_its_players_fall(tmp_path):
    body = cube(location=(0, 0, 1))
    add_clip(body, "death", "location", (0, 0, 1), (0, 0, -1))
    cube(size=0.25).parent = body
    options = {"scope": "SELECTION", "order": "PLAYER"}
    assert len(files_by_clip_showing(body, tmp_path / "weapon.md2", **options)) == 1


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        (
            "Sit_Floor_StandUp Jump_Idle Idle Running_Strafe_Right Running_A Walking_A "
            "Death_B_Pose Death_B Death_A Block_Hit Hit_A",
            {
                "stand": "Idle",
                "jump": "Jump_Idle",
                "run": "Running_A",
                "crwalk": "Walking_A",
                "crstnd": "Idle",
                "death3": "Death_A",
                "pain2": "Hit_A",
            },
        ),
        (
            "Idle stand Die death3 CrouchIdle CrouchDeath",
            {"wave": "stand", "death1": "death3", "crstnd": "CrouchIdle", "crdeath": "CrouchDeath"},
        ),
        (
            "StandUp Soldier_Idle Grunt Walk RunBackwards",
            {"stand": "Soldier_Idle", "death1": "Soldier_Idle", "run": "Walk"},
        ),
    ],
)
def test_the_plainest_clip_stands_in(names, chosen, tmp_path):
    item, names = cube(location=(0, 0, 1)), names.split()
    for number, name in enumerate(names):
        add_clip(item, name, "location", (number, 0, 1), (number, 0, 1))
    make("QUAKE2", "PLAYER")
    model = exported(tmp_path / "a.md2")
    places = {role: model.positions[model.names.index(f"{role}01".encode())] for role in chosen}
    assert {role: names[round(at[:, 1].mean() / 32)] for role, at in places.items()} == chosen


def test_the_report_counts_the_files_clips(tmp_path, capfd):
    add_clip(cube(), "stand", "location", (0, 0, 1), (0, 0, 2))
    make("QUAKE2", "PLAYER")
    bpy.ops.export_scene.oldbones_md2(filepath=str(tmp_path / "a.md2"))
    assert "; clips: 20;" in capfd.readouterr().out


@pytest.mark.parametrize(("turns", "groups"), [(1, 1), (0.4, 0)])
def test_an_item_that_ends_as_it_starts_plays_by_itself(turns, groups, tmp_path):
    add_clip(cube(), "spin", "rotation_euler", (0, 0, 0), (0, 0, 2 * math.pi * turns))
    make("QUAKE", "ITEM")
    assert len(exported(tmp_path / "a.mdl").groups) == groups


def test_an_icon_shows_all_of_a_large_head(tmp_path):
    cube((0, 0, 1), "body", size=1, location=(0, 0, 0.5))
    cube((0, 1, 0), "jaw", size=1, location=(0, 0, 1.1)).scale.z = 0.2
    cube((1, 0, 0), "helmet", size=1, location=(0, 0, 1.6)).scale.z = 0.8
    make("QUAKE2", "PLAYER")
    exported(tmp_path / "players/box/tris.md2")
    (icon,) = map(_textures.decode, tmp_path.glob("players/box/*_i.pcx"))
    column = icon.palette[icon.pixels.reshape(32, 32)[:, 16], :3]
    assert column[[12, 27]].argmax(1).tolist() == [0, 1]


def body_with_eyes(size):
    body = cube((0, 0.5, 0), "green")
    make("QUAKE", "MONSTER")
    bpy.ops.oldbones.add_skin()
    body.data.materials[1].node_tree.nodes["Principled BSDF"].inputs[0].default_value = 0, 0, 1, 1
    cube((0.5, 0, 0), "eye", size=size, location=(0, 0, 3))
    body.select_set(True)
    bpy.context.view_layer.objects.active = body
    bpy.ops.object.join()
    return body


def test_skins_outlast_joining_a_detail(tmp_path):
    body = body_with_eyes(0.2)
    model = exported(tmp_path / "a.mdl")
    first, second = (quake.at_faces(model, skin) for skin in model.skins)
    is_eye = model.positions[0][model.triangles].mean(1)[:, 2] > 60
    assert is_eye.sum() == 12 and ((first == second) == is_eye).all() and not model.warnings
    bpy.ops.oldbones.set_skin(index=0)
    bpy.ops.oldbones.add_skin()
    assert {face.material_index for face in body.data.polygons} == {2, 3}
    assert len(exported(tmp_path / "a.mdl").skins) == 3


def test_an_imported_models_skins_outlast_a_detail(tmp_path):
    body = scene.load_bytes(quake.mdl(skins=[None, None]), tmp_path)
    dress(body, (0.5, 0, 0), "eye")
    body.data.polygons[0].material_index = 2
    assert len(exported(tmp_path / "joined.mdl").skins) == 2


def test_a_slot_that_replaces_no_material_is_reported(tmp_path):
    body_with_eyes(2)
    model = exported(tmp_path / "a.mdl")
    assert len(model.skins) == 1
    assert model.warnings == ['no face of "Cube" shows "green", which gives no further skin']


@pytest.fixture
def armed(tmp_path):
    """Returns the file of an imported player whose weapon plays along."""
    cube((0, 1, 0), "gun", size=0.2).name = "weapon"
    dress(cube(location=(0, 0, 1)), (1, 0, 0), "grunt")
    make("QUAKE2", "PLAYER")
    exported(path := tmp_path / "baseq2/players/a/tris.md2")
    scene.clear()
    scene.load(path)
    bpy.ops.oldbones.attach_weapon()
    return path


def lift_weapon():
    for block in bpy.data.objects["weapon"].data.shape_keys.key_blocks:
        for point in block.data:
            point.co.z += 0.5


def weapons_height(player):
    return np.mean(quake.parse(player.with_name("weapon.md2")).positions[..., 2])


@pytest.mark.parametrize("folder", ["a", "b"])
def test_an_added_weapons_edits_go_with_its_player(armed, folder):
    before, target = weapons_height(armed), armed.parent.with_name(folder) / "tris.md2"
    with keeping(armed.parent):
        exported(target)
    for step in (16, 32):
        lift_weapon()
        assert exported(target).warnings == []
        assert weapons_height(target) == pytest.approx(before + step, abs=0.1)
    skins = quake.parse(target.with_name("weapon.md2")).skins
    assert skins == [f"players/{folder}/weapon.pcx".encode()]
    assert set(tree(target.parent)) == set(tree(armed.parent))


def test_an_edited_weapon_replaces_no_strangers(armed):
    target = armed.parent.with_name("b") / "tris.md2"
    target.parent.mkdir()
    target.with_name("weapon.md2").write_bytes(quake.md2())
    with keeping(target.parent):
        assert "weapon.md2 stays as it is" in exported(target).warnings[0]
        lift_weapon()
        with pytest.raises(RuntimeError, match=r"weapon\.md2 is already there"):
            exported(target)


def test_edits_of_a_weapon_that_stays_behind_are_reported(armed, tmp_path):
    assert exported(tmp_path / "body.md2").warnings == []
    lift_weapon()
    with keeping(armed.parent):
        (warning,) = exported(tmp_path / "body.md2").warnings
    assert warning.startswith('the edits of "weapon" are not exported')

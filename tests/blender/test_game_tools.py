"""What the sidebar offers for each game, and the checks."""

import bpy
import numpy as np
import pytest
import scene

import oldbones
from support import KNIGHT_MD2, SAMPLES, nwn, quake
from support.rigs import cloud_gap
from support.tomb import CRYPT, CRYPT2, TUT1, parts_of

ops = bpy.ops.oldbones
STAND, RUN, ATTACK, WAVE, DEATH = range(5)
GUN = SAMPLES / "quake2" / "blunderbuss.md2"
both = pytest.mark.parametrize("source", [CRYPT, CRYPT2], ids=["wad", "wad2"])


def model():
    return scene.module("models").require_active(bpy.context)


def skeleton(source=CRYPT, clip=STAND):
    rig = scene.load(source, models="SKELETON")
    ops.set_clip(index=clip)
    return rig


def written(folder, source=CRYPT):
    return parts_of(scene.export(folder / source.name, "wad")).models[0]


@both
def test_rows_are_added_edited_and_removed(source, tmp_path):
    skeleton(source, WAVE)
    clip = model().action.oldbones_tomb
    bpy.context.scene.frame_set(7)
    for _ in range(3):
        ops.add_row(table="COMMANDS")
    ops.remove_row(table="COMMANDS")
    effect, move = clip.commands
    effect.kind, effect.number, effect.condition = "EFFECT", 32, "SECOND"
    move.kind, move.down, move.forward = "SET_POSITION", -256, 1024
    ops.add_row(table="DISPATCHES")
    clip.dispatches[0].goal, clip.dispatches[0].next_clip = 4, model().actions[DEATH]
    model().actions[DEATH].name = "renamed"
    assert [(m.name, m.frame) for m in model().action.pose_markers] == [("effect 32", 7)]
    goal, effect, move = written(tmp_path, source).clips[WAVE].events
    assert (goal.name, round(goal.duration * 30), goal.attributes["next_animation"]) == (
        "goal 4",
        40,
        (4,),
    )
    assert (round(effect.time * 30), effect.attributes["operands"]) == (7, (32, 2))
    assert move.attributes["operands"] == (0, -256, 1024)


def test_the_loop_flag_is_a_link(tmp_path):
    skeleton()
    model().actions[WAVE].oldbones.loop, model().actions[RUN].oldbones.loop = True, False
    clips = written(tmp_path).clips
    assert [clip.loop for clip in clips] == [True, False, False, True, False]
    assert [clip.seconds for clip in clips] == pytest.approx([1.6, 0.8, 0.7, 1.3, 0.9])


def test_moving_a_clip_warns_and_links_follow(tmp_path):
    skeleton(clip=RUN)
    warnings = []
    with scene.module("operators").listening(warnings):
        ops.move_clip(by=3)
        ops.duplicate_clip()
    assert len(warnings) == 1
    assert "by number, such as deaths" in warnings[0]
    clips = written(tmp_path).clips
    assert [e.attributes["next_animation"][0] for e in clips[STAND].events] == [4, 1, 2]
    assert [clip.attributes["next_animation"][0] for clip in clips[3:]] == [3, 4, 5]


def test_links_to_a_deleted_action_are_cleared(tmp_path):
    skeleton()
    scene.save_and_reopen(tmp_path / "a.blend")
    link = model().actions[STAND].oldbones_tomb.dispatches[1]
    bpy.data.actions.remove(model().actions[ATTACK])
    assert link.next_clip is None
    assert len(written(tmp_path).clips) == 4


def test_a_new_sound_is_named_and_exported(tmp_path):
    skeleton(clip=RUN)
    command = model().action.oldbones_tomb.commands[0]
    assert command.sound == "0"
    ops.add_sound(sample="C:\\sounds\\rattle.wav", number=200)
    command.sound = "rattle"
    scene.load(scene.export(tmp_path / "new.wad", "wad"), models="SKELETON")
    assert model().actions[RUN].oldbones_tomb.commands[0].sound == "200 rattle"


@both
@pytest.mark.parametrize("edit", ["add", "remove", "move"])
def test_the_tree_changes_and_clips_stay_valid(source, edit, tmp_path):
    rig = skeleton(source, ATTACK)
    names, before = rig.data.bones.keys(), scene.vertices(0.3)
    if edit == "add":
        bpy.ops.mesh.primitive_cone_add(vertices=5, radius1=0.1, depth=0.3, location=(0, 0.2, 1))
        before = scene.vertices(0.3)
        bpy.context.view_layer.objects.active = rig
        ops.add_limb(mesh="Cone", parent=names[2])
        np.testing.assert_allclose(scene.vertices(0.3), before, atol=1e-4)
    elif edit == "remove":
        ops.remove_limb(bone=names[1])
    else:
        ops.move_limb(bone=names[-1], parent=names[1], by=(0, 0, 1))
        assert cloud_gap(scene.vertices(0.3), before) > 0.2
    loaded = oldbones.load(scene.export(tmp_path / source.name, "wad")).models[0]
    assert (
        len(parts_of(tmp_path / source.name).models[0].nodes)
        == len(names) + {"add": 1, "remove": -1, "move": 0}[edit]
    )
    for clip in range(5):
        ops.set_clip(index=clip)
        assert cloud_gap(loaded.pose(clip, 0.3).vertices / 512, scene.vertices(0.3)) < 0.01


def test_a_partner_plays_alongside():
    other, rig = skeleton(), skeleton()
    rig.location.x = 3
    rig.users_collection[0].oldbones.partner = other.users_collection[0]
    ops.set_clip(index=WAVE)
    np.testing.assert_allclose(
        scene.vertices(0.5, other.children), scene.vertices(0.5, rig.children), atol=1e-4
    )
    rig.users_collection[0].oldbones.partner = None
    assert not other.constraints


def test_boxes_are_the_files_until_the_clip_changes():
    skeleton(clip=ATTACK)
    boxes = scene.module("games.tomb_boxes")
    for edited in (False, True):
        vertices = scene.vertices(0.3)
        assert (boxes._stored_box(bpy.context, model()) is None) == edited
        corners = np.array(boxes.corners_of(bpy.context, model())[0])
        np.testing.assert_allclose(corners[[0, 7]], [vertices.min(0), vertices.max(0)], atol=0.01)
        model().rig.pose.bones[0].location.x += 1
        ops.set_all_frames(channel="POSITION")


def follow(source, name, start, goals):
    """The viewport against the library, tick by tick. Returns the clips that played."""
    rig = scene.load(source, models=name)
    ops.set_clip(index=start)
    loaded = oldbones.load(source).models[name]
    machine, played = loaded.state_machine(start), []
    for goal, ticks in goals:
        rig.users_collection[0].oldbones_tomb.goal = goal
        for _ in range(ticks // 5):
            ops.step_machine(ticks=5)
            tick = machine.step(goal, 5)[-1]
            assert (model().action.name, bpy.context.scene.frame_current) == (
                tick.clip.name,
                tick.frame,
            )
            assert rig.delta_location[:] == pytest.approx(np.array(tick.position) / 512)
            played.append(tick.state)
    assert rig.delta_location.y < -0.5
    ops.reset_machine()
    assert not any(rig.delta_location)
    return played


def test_the_state_machine_runs_and_stops():
    states = follow(CRYPT, "SKELETON", STAND, [(1, 30), (0, 20)])
    assert (states[0], states[-1]) == (1, 0)


@pytest.mark.skipif(not TUT1.exists(), reason="needs the corpus")
def test_lara_runs_and_stops():
    states = follow(TUT1, "LARA", 103, [(1, 40), (2, 40)])
    assert (states[7], states[-1]) == (1, 2)


def test_a_weapons_call_comes_from_roles_and_markers(tmp_path):
    scene.load(GUN)
    for clip, kind, seconds in (("pow", "FIRE", 0.2), ("idle", "PAUSE", 0.5)):
        ops.set_clip(name=clip)
        scene.go_to(seconds)
        ops.mark_weapon_frame(kind=kind)
    model().action.name, model().action.oldbones_quake.role = "sway", "IDLE"
    ops.move_clip(by=-2)
    ops.write_game_code(order="WEAPON")
    code = bpy.data.texts["blunderbuss.h"].as_string()
    for part in ("(ent, 4, 11, 31, 35,", "fire_frames[] = {7, 0}", "pause_frames[] = {17, 0}"):
        assert part in code
    path = scene.export(tmp_path / GUN.name, order="WEAPON", header=True)
    assert path.with_suffix(".h").read_text() == code
    assert [c.name for c in oldbones.load(path).models[0].clips] == [
        "active",
        "pow",
        "sway",
        "putway",
    ]


def test_a_player_is_set_up_and_fitted(tmp_path):
    scene.load(KNIGHT_MD2)
    model().actions[ATTACK].name = "attak"
    ops.set_up_player()
    assert len(model().actions) == 21
    clips = oldbones.load(scene.export(tmp_path / "tris.md2", order="PLAYER")).models[0].clips
    assert [round(clip.seconds * 10) for clip in clips] == list(quake.PLAYER.values())


def test_standard_clips_are_listed_and_added(tmp_path):
    scene.load(nwn.SQUIRE)
    by_state = scene.module("games.nwn_clips").by_state
    assert model().collection.oldbones_nwn_clips.kind == "SIMPLE"
    before = by_state(model(), "SIMPLE")
    assert [len(names) for names in before.values()] == [37, 5, 0]
    ops.add_standard_clip(name="cwalk", frames=15)
    ops.add_standard_clip(name="crun")
    assert by_state(model(), "SIMPLE")["OWN"] == ["cwalk", "crun"]
    with pytest.raises(RuntimeError, match="already"):
        ops.add_standard_clip(name="cwalk")
    summary = oldbones.load(scene.export(tmp_path / "squire.mdl", "nwn")).summary()
    assert {c["name"]: round(c["seconds"], 3) for c in summary["clips"]} == {
        "crun": 0.8,
        "cwalk": 0.5,
    }


def findings(**options):
    ops.check(**options)
    return bpy.context.window_manager.oldbones


@pytest.mark.parametrize(
    "source", [KNIGHT_MD2, GUN, nwn.KNIGHT, nwn.SQUIRE, CRYPT, CRYPT2], ids=lambda p: p.name
)
def test_our_samples_have_no_errors_and_a_check_writes_nothing(source):
    before = source.stat().st_mtime_ns
    scene.load(source)
    assert not [finding.message for finding in findings().findings if finding.is_error]
    assert source.stat().st_mtime_ns == before


def click(state, kind):
    state.finding_index = next(i for i, each in enumerate(state.findings) if each.kind == kind)
    return state.findings[state.finding_index]


def test_a_click_on_a_finding_selects_its_culprit():
    rig = scene.load(nwn.KNIGHT)
    model().actions[WAVE].oldbones_nwn.transtime = 9
    assert "transtime" in click(findings(), "clip").message
    assert model().action.name == "ctaunt"
    bone = rig.data.bones[1]
    bone.name = "n" * 40
    assert click(findings(), "node").is_error
    assert rig.data.bones.active == bone


def test_a_window_that_cant_match_is_found():
    skeleton()
    model().actions[RUN].oldbones_tomb.dispatches[1].low = 20
    click(findings(), "clip")
    assert model().action == model().actions[RUN]


def test_own_work_is_checked_for_a_chosen_game():
    bpy.ops.mesh.primitive_uv_sphere_add(segments=64, ring_count=20)
    with pytest.raises(RuntimeError, match="choose the game"):
        ops.check()
    assert any("triangles" in each.message for each in findings(format="quake-mdl").findings)

"""A Quake III player's three parts are one model, with the clips of animation.cfg."""

import numpy as np
import pytest

import oldbones
from oldbones import _cli, _core, _parts, _saving
from support import md3, nwn
from support.folders import differences, tree


@pytest.fixture
def lower(tmp_path):
    return md3.player(tmp_path / "game/models/players/pawn")


def rate_of(clip):
    return round(len(clip.tracks[0].times) / clip.seconds)


def shown(model, name, number):
    clip = model.clips[name]
    return model.pose(clip, number / rate_of(clip)).vertices


@pytest.mark.parametrize(
    ("clip", "number", "legs", "torso"),
    [
        ("BOTH_DEATH2", 1, 3, 3),
        ("TORSO_GESTURE", 1, 18, 7),
        ("LEGS_WALKCR", 0, 6, 12),
        ("LEGS_RUN", 0, 10, 12),
        ("LEGS_BACK", 0, 12, 12),
        ("LEGS_TURN", 0, 20, 12),
    ],
)
def test_he_is_assembled_as_the_game_does(lower, clip, number, legs, torso):
    model = oldbones.load(lower).models[0]
    wanted = md3.assembled(lower.parent, legs, torso)
    assert shown(model, clip, number) == pytest.approx(wanted, abs=1e-4)


def test_the_list_gives_rates_loops_and_settings(lower):
    model = oldbones.load(lower).models[0]
    jump, turn, death = (model.clips[name] for name in ("LEGS_JUMP", "LEGS_TURN", "BOTH_DEATH1"))
    assert (rate_of(jump), jump.loop, jump.properties["loop_frames"]) == (18, True, 1)
    assert (rate_of(turn), death.loop, len(model.clips)) == (1, False, 25)
    wanted = {"sex": "FEMALE", "footsteps": "BOOT", "head_offset": (-3, 0, 1.5)}
    assert dict(model.properties) == wanted | {"fixed_legs": False, "fixed_torso": True}
    textures = [each.texture.removeprefix("models/players/pawn/") for each in model.materials]
    assert textures == ["default.tga"] * 3 + ["gold.tga"] * 3


def test_he_keeps_all_his_bytes(lower, tmp_path):
    target = tmp_path / "mod/models/players/pawn/lower.md3"
    target.parent.mkdir(parents=True)
    document = oldbones.load(lower)
    assert document.save(target) == [] and document.check() == []
    assert tree(target.parent) == tree(lower.parent)


def test_an_edit_goes_into_its_own_part(lower):
    before, document = tree(lower.parent), oldbones.load(lower)
    md3.move(document.models[0].meshes["upper"], 8, (0, 0, 1))
    document.save(lower)
    assert list(differences(before, tree(lower.parent))) == ["upper.md3"]
    moved = (
        md3.parse(lower.with_name("upper.md3")).positions - md3.parse(before["upper.md3"]).positions
    )
    assert np.flatnonzero(moved.any((1, 2))).tolist() == [8]


def test_timing_and_settings_change_only_their_words(lower):
    before, document = tree(lower.parent), oldbones.load(lower)
    document.models[0].clips["LEGS_JUMP"].properties["loop_frames"] = 2
    document.save(lower)
    assert list(differences(before, tree(lower.parent))) == ["animation.cfg"]
    text = lower.with_name("animation.cfg").read_bytes().decode()
    assert text == md3.ANIMATIONS.replace("23 3 1 18", "23 3 2 18")
    document.models[0].properties["footsteps"] = "MECH"
    document.save(lower)
    text = lower.with_name("animation.cfg").read_text()
    assert text.startswith("sex f\nfootsteps mech\nheadoffset -3 0 1.5\nfixedtorso\n\n0 2 0 20 //")


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize("name", ["BOTH_DEATH1", "TORSO_GESTURE", "LEGS_RUN"])
def test_the_game_finds_every_clip_after_one_grew(lower, name, fresh):
    document = oldbones.load(lower)
    model = document.models[0]
    model.clips[name].resample(2 * rate_of(model.clips[name]))
    document.save(lower, fresh=fresh)
    rows = md3.rows_of(lower.parent)
    for index, (clip, (first, count, _, rate)) in enumerate(zip(model.clips, rows, strict=True)):
        assert (abs(count), rate) == (round(clip.seconds * rate_of(clip)), rate_of(clip))
        for number in range(int(abs(count))):
            frame = int(first + (number if count > 0 else -count - 1 - number))
            legs = frame if index not in range(6, 13) else int(rows[22, 0])
            wanted = md3.assembled(lower.parent, legs, frame if index < 13 else int(rows[11, 0]))
            assert shown(model, clip.name, number) == pytest.approx(wanted, abs=0.03)


def test_clips_that_shared_a_frame_part_when_one_moves_a_tag(lower):
    document = oldbones.load(lower)
    track = document.models[0].clips["BOTH_DEAD1"].tracks["tag_torso", "translation"]
    track.values = np.add(track.values, (0, 0, 3))
    document.save(lower)
    (death, _, _, _), (dead, _, _, _) = md3.rows_of(lower.parent)[:2].astype(int)
    heights = md3.parse(lower).tags["tag_torso"][:, 0, 2]
    assert (heights[death + 1], heights[dead]) == (2.25, 5.25)


def test_team_arenas_clips_count_the_torsos_frames(lower):
    lower.with_name("animation.cfg").write_text(md3.ANIMATIONS + "14 1 0 15\n")
    model = oldbones.load(lower).models[0]
    wanted = md3.assembled(lower.parent, 18, 14)
    assert shown(model, "TORSO_GETFLAG", 0) == pytest.approx(wanted, abs=1e-4)


def test_a_row_past_the_last_frame_is_cut_and_kept(lower):
    lower.with_name("animation.cfg").write_text(md3.ANIMATIONS.replace("29 1 1 0", "29 9 1 0"))
    before, document = tree(lower.parent), oldbones.load(lower)
    assert [each.code for each in document.warnings] == ["bad-animations"]
    document.save(lower)
    assert tree(lower.parent) == before


@pytest.mark.parametrize("name", ["animation.cfg", "head.md3"])
def test_without_a_file_the_legs_come_alone(lower, name):
    lower.with_name(name).unlink()
    document = oldbones.load(lower)
    assert len(document.models[0].meshes) == 1 and f"there is no {name}" in document.warnings[0]


def test_a_damaged_part_is_named(lower):
    lower.with_name("upper.md3").write_bytes(b"IDP3")
    with pytest.raises(oldbones.DamagedError, match=r"upper\.md3"):
        oldbones.load(lower)


def test_another_players_parts_are_not_replaced(lower, tmp_path):
    (tmp_path / "upper.md3").write_bytes(md3.lamp_files()["lamp.md3"])
    with pytest.raises(oldbones.OverwriteError, match=r"upper\.md3"):
        oldbones.load(lower).save(tmp_path / "lower.md3")


def test_under_another_name_he_is_one_file(lower):
    said = oldbones.load(lower).save(lower.with_name("pawn.md3"))
    assert "player-merged" in [each.code for each in said]
    stored = md3.parse(lower.with_name("pawn.md3"))
    assert stored.positions[0] == pytest.approx(md3.assembled(lower.parent, 0, 0), abs=0.01)
    assert list(stored.tags) == ["tag_torso", "tag_head", "tag_weapon"]


def test_a_missing_icon_is_found_and_drawn_when_saved_fresh(lower):
    lower.with_name("icon_default.tga").unlink()
    gold, document = lower.with_name("icon_gold.tga").read_bytes(), oldbones.load(lower)
    assert [each.message[:28] for each in document.check()] == ["there is no icon_default.tga"]
    document.save(lower, fresh=True)
    assert oldbones.load(lower).check() == []
    assert lower.with_name("icon_gold.tga").read_bytes() == gold


@pytest.mark.parametrize("name", ["run", "Running_A"])
def test_a_rig_is_divided_at_the_bones_that_its_tags_mark(name, tmp_path):
    parts = _core.to_parts(oldbones.load(nwn.KNIGHT)._base)
    model = parts.models[0]
    model.clips[0].name = name
    joints = [node.name for node in model.nodes]
    marks = {"tag_torso": "chest", "tag_head": "head", "tag_weapon": "r_forearm"}
    model.nodes += [_parts.Node(name=n, parent=joints.index(on)) for n, on in marks.items()]
    said = _saving.save(_core.to_handle(parts), None, "md3", tmp_path / "lower.md3")
    assert "LEGS_JUMP" in "".join(said) and "LEGS_RUN" not in "".join(said)
    document = oldbones.load(tmp_path / "lower.md3")
    assert document.check() == []
    counts = {joints[mesh.node]: len(mesh.corners) // 3 for mesh in model.meshes}
    legs = sum(n for name, n in counts.items() if name.endswith(("hips", "thigh", "shin")))
    found = [len(mesh.triangles) for mesh in document.models[0].meshes]
    assert found == [legs, sum(counts.values()) - legs - counts["head"], counts["head"]]


def test_a_new_skin_is_in_all_three_parts_under_its_name(lower, tmp_path):
    oldbones.load(lower).save(tmp_path / "pawn.glb")
    oldbones.load(tmp_path / "pawn.glb").save(tmp_path / "lower.md3")
    names = {path.name for path in tmp_path.glob("*_gold.*")}
    assert names == {"lower_gold.skin", "upper_gold.skin", "head_gold.skin", "icon_gold.tga"}


def test_a_folder_stands_for_him_once(lower, tmp_path):
    assert _cli.main(["resample", str(lower.parent), str(tmp_path / "out"), "--speed", "2"]) == 0
    clips = oldbones.load(tmp_path / "out/lower.md3").models[0].clips
    assert clips["BOTH_DEATH1"].seconds == pytest.approx(0.05)

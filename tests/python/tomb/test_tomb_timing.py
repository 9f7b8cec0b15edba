"""The timing tools keep what a clip means to the game."""

from dataclasses import replace

import numpy as np
import pytest

import oldbones
from oldbones import _core
from support import rigs
from support.tomb import CRYPT, CRYPT2, TUT1, Wad, needs_corpus, parts_of, save_parts

STAND, RUN, ATTACK, WAVE, DEATH = range(5)
TOOLS = {
    "reverse": lambda clip: clip.reverse(),
    "twice": lambda clip: clip.retime(2 * clip.seconds),
    "half": lambda clip: clip.retime(clip.seconds / 2),
    "odd": lambda clip: clip.retime(1.3 * clip.seconds),
    "trim": lambda clip: clip.trim(0.2 * clip.seconds, 0.8 * clip.seconds),
    "close": lambda clip: clip.close_loop(),
    "fps": lambda clip: clip.resample(fps=12),
    "frames": lambda clip: clip.resample(frames=7),
}
every_tool = pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)


def poses(model, index):
    clip = model.clips[index]
    ticks = range(round(30 * clip.seconds) + (not clip.loop))
    return np.array([model.pose(index, tick / 30).vertices for tick in ticks])


def edited(folder, index, tool, source=CRYPT):
    document = oldbones.load(source)
    tool(document.models[0].clips[index])
    said = document.warnings + document.save(folder / f"edited{source.suffix}")
    return folder / f"edited{source.suffix}", " ".join(said)


def changed(folder, index, source=CRYPT, **attributes):
    parts = parts_of(source)
    parts.models[0].clips[index].attributes |= {n: (value,) for n, value in attributes.items()}
    save_parts(parts, folder / source.name, source)
    return folder / source.name


def speeds(path, index):
    """Forward and sideways, on each frame."""
    own = Wad(path).animations[index]
    frames = np.arange(own.end - own.start + 1)[:, None]
    return ([own.speed, own.side] + frames * [own.gain, own.side_gain]) / 65536


def faults(path):
    codes = ("link-frame", "command-frame", "window")
    return {(f.model, f.name, f.code) for f in oldbones.load(path).check() if f.code in codes}


@every_tool
def test_the_file_plays_the_edited_clip_on_every_tick(tool, tmp_path):
    document = oldbones.load(CRYPT2)
    model = document.models[0]
    for clip in model.clips:
        tool(clip)
    assert document.save(tmp_path / "a.wad2") == []
    saved = oldbones.load(tmp_path / "a.wad2").models[0]
    for index in range(5):
        np.testing.assert_allclose(poses(saved, index), poses(model, index), atol=1)


@needs_corpus
@every_tool
def test_every_clip_of_a_stock_wad(tool, tmp_path):
    document, picked = oldbones.load(TUT1), []
    for number, model in enumerate(document.models):
        for index, clip in enumerate(model.clips):
            if clip.seconds >= 0.1 and clip.key_count:
                tool(clip)
                picked.append((number, index))
    document.save(tmp_path / "a.wad")
    assert faults(tmp_path / "a.wad") <= faults(TUT1)
    document.save(tmp_path / "a.wad2")
    saved = oldbones.load(tmp_path / "a.wad2")
    for number, index in picked[::7]:
        got, wanted = (poses(each.models[number], index) for each in (saved, document))
        np.testing.assert_allclose(got, wanted, atol=3)


def test_a_reversed_loop_starts_as_it_did(tmp_path):
    path, said = edited(tmp_path, RUN, TOOLS["reverse"], CRYPT2)
    before, after = (poses(oldbones.load(each).models[0], RUN) for each in (CRYPT2, path))
    np.testing.assert_allclose(after, np.roll(before[::-1], 1, 0), atol=0.1)
    assert said == ""


def test_references_of_a_reversed_loop(tmp_path):
    def frames(path, index):
        return [frame for *_, frame in Wad(path).references(index)]

    path, _ = edited(tmp_path, RUN, TOOLS["reverse"])
    before, after = frames(CRYPT, RUN), frames(path, RUN)
    assert after[-2:] == [24 - frame for frame in before[-2:]]
    assert (after[1:3], after[4:6]) == ([24 - before[2], 24], [24 - before[5], 24 - before[4]])
    assert ("link", RUN, 6) in Wad(CRYPT).references(STAND)
    assert ("link", RUN, 18) in Wad(path).references(STAND)


@pytest.mark.parametrize("name", ["reverse", "twice", "half", "trim"])
def test_a_death_still_lies_still(name, tmp_path):
    wad = Wad(edited(tmp_path, DEATH, TOOLS[name])[0])
    death = wad.animations[DEATH]
    assert (death.next, death.next_frame) == (DEATH, death.end)


def test_links_move_by_the_change_where_all_poses_are_alike(tmp_path):
    parts = parts_of(CRYPT)
    parts.models[0].clips[RUN].tracks.clear()
    save_parts(parts, tmp_path / "still.wad", CRYPT)
    path, said = edited(tmp_path, RUN, TOOLS["twice"], tmp_path / "still.wad")
    assert ("link", RUN, 12) in Wad(path).references(STAND)
    assert said == ""


def test_a_link_from_another_moveable_follows_a_longer_clip(tmp_path):
    parts = parts_of(CRYPT)
    parts.models.append(replace(parts.models[0], origin=-1, attributes={"slot_name": "MUMMY"}))
    save_parts(parts, tmp_path / "two.wad", CRYPT)
    wad = Wad(tmp_path / "two.wad")
    wad.change(5 + WAVE, next=RUN, next_frame=wad.animations[RUN].start + 6)
    path, _ = edited(tmp_path, RUN, TOOLS["twice"], wad.write(tmp_path / "two.wad"))
    assert Wad(path).references(5 + WAVE)[0] == ("link", RUN, 12)


def test_a_link_into_what_is_trimmed_away_is_named(tmp_path):
    path, said = edited(tmp_path, RUN, lambda clip: clip.trim(0.3))
    assert ("link", RUN, 0) in Wad(path).references(STAND)
    assert 'led to frame 6 of "SKELETON_001", which was trimmed away' in said
    assert 'the event "sound 0" at 0.2 s was trimmed away' in said


def test_speeds_go_with_the_poses(tmp_path):
    source = changed(tmp_path, WAVE, speed=10.0, acceleration=0.5, side_speed=-4.0)
    before = speeds(source, WAVE)
    after = {name: speeds(edited(tmp_path, WAVE, t, source)[0], WAVE) for name, t in TOOLS.items()}
    for name in ("twice", "half", "odd", "fps", "frames"):
        np.testing.assert_allclose(after[name].sum(0), before.sum(0), atol=0.1)
    np.testing.assert_allclose(after["twice"][::2], before / 2, atol=0.3)
    np.testing.assert_allclose(after["reverse"], -before[::-1])
    np.testing.assert_allclose(after["trim"], before[8:32])


def test_a_next_high_frame_follows_its_pose(tmp_path):
    parts = parts_of(CRYPT2)
    into_run = parts.models[0].clips[STAND].events[0]
    into_run.attributes["next_span"] = (4,)
    save_parts(parts, tmp_path / "a.wad2", CRYPT2)
    for name, wanted in (("twice", (12, 8)), ("reverse", (18, -4))):
        path, _ = edited(tmp_path, RUN, TOOLS[name], tmp_path / "a.wad2")
        link = parts_of(path).models[0].clips[STAND].events[0].attributes
        assert link["next_frame"] + link["next_span"] == wanted


@pytest.mark.parametrize(
    ("fps", "rate", "words"),
    [
        (15, 2, ""),
        (12, 2, "gets 15 a second in place of 12"),
        (9, 2, "gets 15 a second in place of 9"),
        (60, 1, "gets 30 a second in place of 60"),
        (6, 5, "blend evenly only at 1, 2 and 4"),
    ],
)
def test_a_rate_is_met_by_one_that_a_wad_holds(fps, rate, words, tmp_path):
    path, said = edited(tmp_path, WAVE, lambda clip: clip.resample(fps=fps))
    before, after = Wad(CRYPT).animations[WAVE], Wad(path).animations[WAVE]
    assert (after.rate, after.end - after.start) == (rate, before.end - before.start)
    assert words in said
    assert bool(said) == bool(words)


def test_a_resampled_clip_ends_in_its_pose_though_its_last_key_comes_later(tmp_path):
    path, _ = edited(tmp_path, DEATH, lambda clip: clip.resample(fps=7.5), CRYPT2)
    before, after = (poses(oldbones.load(each).models[0], DEATH) for each in (CRYPT2, path))
    assert (len(after) - 1) % 4
    np.testing.assert_allclose(after[-1], before[-1], atol=0.1)


def test_keys_that_were_moved_off_the_rate_get_a_finer_one(tmp_path):
    parts = parts_of(CRYPT2)
    clip = parts.models[0].clips[RUN]
    clip.tracks = [replace(track, times=track.times + 1 / 30) for track in clip.tracks]
    save_parts(parts, tmp_path / "a.wad2", CRYPT2)
    saved = oldbones.load(tmp_path / "a.wad2").models[0]
    np.testing.assert_allclose(poses(saved, RUN), poses(rigs.opened(parts).models[0], RUN), atol=1)


def test_a_reversed_clip_names_a_command_that_cannot_follow():
    parts = parts_of(CRYPT)
    clip = parts.models[0].clips[ATTACK]
    clip.events[1].name, clip.events[1].attributes["command"] = "jump", (2,)
    document = rigs.opened(parts)
    document.models[0].clips[ATTACK].reverse()
    assert 'its command "jump" still runs at its end' in document.warnings[-1]


def test_a_clip_ends_at_its_last_key_and_keeps_its_bytes(tmp_path):
    wad = Wad(CRYPT)
    wave, last_key = wad.animations[WAVE], (len(wad.keys(WAVE)) - 1) * wad.animations[WAVE].rate
    wad.change(WAVE, end=wave.start + last_key + 2)
    source = wad.write(tmp_path / "late.wad")
    parts = parts_of(source)
    assert round(30 * parts.models[0].clips[WAVE].seconds) == last_key
    # An Action of release 0.1 lasts until the End Frame.
    for ticks in (last_key, last_key + 2):
        parts.models[0].clips[WAVE].seconds = ticks / 30
        save_parts(parts, tmp_path / "a.wad", source)
        assert (tmp_path / "a.wad").read_bytes() == source.read_bytes()


def boxes_of(path, index):
    return _core.key_boxes(oldbones.load(path)._base, 0, index)


@pytest.fixture
def hand_made(tmp_path):
    """The death's boxes reach 500 units further to each side than its meshes."""
    parts = parts_of(CRYPT2)
    boxes = boxes_of(CRYPT2, DEATH) + np.array([-500, 0, 0, 500, 0, 0])
    parts.models[0].clips[DEATH].attributes["given_boxes"] = tuple(boxes.ravel().tolist())
    save_parts(parts, tmp_path / "hand_made.wad2", CRYPT2)
    return tmp_path / "hand_made.wad2"


def test_boxes_made_by_hand_go_with_their_poses(hand_made, tmp_path):
    before = boxes_of(hand_made, DEATH)
    after = boxes_of(edited(tmp_path, DEATH, TOOLS["reverse"], hand_made)[0], DEATH)
    np.testing.assert_allclose(after[-1], before[0], atol=0.1)
    after = boxes_of(edited(tmp_path, DEATH, TOOLS["odd"], hand_made)[0], DEATH)
    assert (after[:, 3] - after[:, 0]).min() > 1000


def test_a_fresh_save_keeps_boxes_unless_their_model_has_changed(hand_made, tmp_path):
    oldbones.load(hand_made).save(tmp_path / "a.wad2", fresh=True)
    np.testing.assert_array_equal(boxes_of(tmp_path / "a.wad2", DEATH), boxes_of(hand_made, DEATH))
    parts = parts_of(hand_made)
    parts.models[0].meshes[0].positions = parts.models[0].meshes[0].positions + 1
    save_parts(parts, tmp_path / "b.wad2")
    np.testing.assert_allclose(
        boxes_of(tmp_path / "b.wad2", DEATH), boxes_of(CRYPT2, DEATH), atol=2
    )


def test_boxes_made_by_hand_follow_a_nudged_mesh(hand_made, tmp_path):
    parts = parts_of(hand_made)
    for mesh in parts.models[0].meshes:
        mesh.positions = mesh.positions + 2
    save_parts(parts, tmp_path / "a.wad2", hand_made)
    gaps = abs(boxes_of(tmp_path / "a.wad2", DEATH) - boxes_of(hand_made, DEATH))
    assert 1 < gaps.max() < 4


def test_a_new_pose_gets_a_fitted_box(hand_made, tmp_path):
    parts = parts_of(hand_made)
    track = parts.models[0].clips[DEATH].tracks[0]
    track.values = track.values + 3000 * (np.arange(len(track.values)) == 2)
    save_parts(parts, tmp_path / "a.wad2", hand_made)
    after, bounds = (
        boxes_of(tmp_path / "a.wad2", DEATH),
        rigs.opened(parts).models[0].pose(DEATH, 0).bounds,
    )
    np.testing.assert_allclose(after[0], np.ravel(bounds), atol=0.1)
    np.testing.assert_array_equal(after[1:], boxes_of(hand_made, DEATH)[1:])


def test_the_boxes_of_an_anim_go_with_its_poses(tmp_path):
    oldbones.load(CRYPT).save(tmp_path / "a.anim", model="SKELETON", clips="SKELETON_004")
    path, said = edited(tmp_path, 0, TOOLS["reverse"], tmp_path / "a.anim")
    before, after = (
        np.frombuffer(parts_of(each).models[0].clips[0].attributes["boxes"], "f").reshape(-1, 6)
        for each in (tmp_path / "a.anim", path)
    )
    assert abs(before[0] - before[-1]).max() > 100
    np.testing.assert_allclose(after[-1], before[0], atol=0.01)
    assert said == ""


@pytest.mark.parametrize(
    "tool",
    [
        lambda clip: clip.retime(0),
        lambda clip: clip.retime(float("nan")),
        lambda clip: clip.resample(fps=-1),
        lambda clip: clip.resample(frames=2.5),
        lambda clip: clip.trim(0.5, 0.2),
        lambda clip: clip.trim(0, 9),
    ],
)
def test_bad_numbers_are_refused(tool):
    with pytest.raises(oldbones.Error, match="must"):
        tool(oldbones.load(CRYPT).models[0].clips[RUN])

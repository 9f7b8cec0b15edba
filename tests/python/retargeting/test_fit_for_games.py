"""A retargeted clip is what its game wants, as outside programs read it."""

import numpy as np
import pytest

import oldbones
from oldbones import _core, _matrices, _parts, _saving
from support import SAMPLES, corpus_files, judges, rigs, walkers
from support.walkers import CYCLE_SECONDS, STANCE, STOCKY, Walker, turn

CRYPT, KNIGHT = SAMPLES / "tomb/crypt.wad2", SAMPLES / "nwn/knight.mdl"
PLANTED = np.arange(int(30 * STANCE * CYCLE_SECONDS) + 1) / 30
STEPS = [_parts.Event(name="snd_footstep", time=0.6)]


def saved(document, path, **options):
    document.save(path, **options)
    return oldbones.load(path).models[0]


def as_moveable(tmp_path, build=STOCKY, slot="BADDY_1"):
    """Returns a wad whose model has hands and feet, and only stands."""
    parts = walkers.parts(build, seconds=0.1, in_place=True, format="")
    parts.models[0].name = slot
    _saving.save(_core.to_handle(parts), None, "wad2", tmp_path / "made.wad2", {})
    return oldbones.load(tmp_path / "made.wad2")


def planted_ankle(model, clip):
    """Returns where the left ankle is while the engine plays the clip and moves the object."""
    ticks = model.state_machine(clip).step(0, len(PLANTED) - 1)
    ways = [(0, 0, 0), *(tick.position for tick in ticks)]
    return walkers.places(model, clip, ["LeftFoot"], PLANTED)[:, 0] + ways


@pytest.mark.parametrize("in_place", [False, True])
def test_in_tomb_raider_travel_is_a_speed_that_holds_the_feet(in_place, tmp_path):
    document = as_moveable(tmp_path)
    document.models[0].retarget(walkers.model(in_place=in_place).clips[0], "stroll")
    model = saved(document, tmp_path / "out.wad2")
    clip = model.clips["stroll"]
    assert clip.properties["speed"] == round(512 * STOCKY.stride / 36)
    assert clip.loop and clip.properties["next_animation"] == 1
    assert walkers.slide(planted_ankle(model, clip)) < 0.005 * 512


def test_a_travelling_clip_that_is_no_loop_leads_to_the_standing_one(tmp_path):
    document = oldbones.load(CRYPT)
    document.models[0].retarget(walkers.model(seconds=1.5).clips[0])
    assert [each.code for each in document.warnings] == ["leads-to-standing"]
    clip = saved(document, tmp_path / "out.wad2").clips["walk"]
    assert (clip.loop, clip.properties["next_animation"], clip.seconds) == (False, 0, 1.5)
    assert clip.properties["speed"] > 0


def test_classic_lara_has_no_side_speed_and_is_moved_by_a_command(tmp_path):
    stage = _matrices.matrix_of(turn(2, 90))
    sideways = walkers.model(stage=stage, format="cal3d").clips[0]
    ways = {}
    for slot in ("LARA", "BADDY_1"):
        as_moveable(tmp_path, slot=slot).save(tmp_path / "old.wad", game="TR4")
        document = oldbones.load(tmp_path / "old.wad")
        document.models[0].retarget(sideways)
        model = saved(document, tmp_path / "out.wad")
        ways[slot] = model.state_machine(1).step(0, 36)[-1].position
        assert ("set position" in dict(model.clips[1].events).values()) == (slot == "LARA")
    for way in ways.values():
        assert way == pytest.approx((512 * STOCKY.stride, 0, 0), abs=18)


def test_replacing_keeps_the_place_and_the_links_and_follows_the_new_length(tmp_path):
    document, before = oldbones.load(CRYPT), oldbones.load(CRYPT).models[0].clips["run"]
    document.models[0].retarget(walkers.model().clips[0], "run", replace=True)
    model = saved(document, tmp_path / "out.wad2")
    clip = model.clips[1]
    assert (len(model.clips), clip.name, clip.seconds, clip.loop) == (5, "run", 1.2, True)
    assert clip.properties["state"] == before.properties["state"]
    assert 0 < clip.properties["speed"] != before.properties["speed"]
    assert [name for _, name in clip.events] == [name for _, name in before.events]
    assert oldbones.diff(oldbones.load(CRYPT), document)[0].kind == "clip"


def test_neverwinter_nights_gets_rotations_one_position_and_a_walk_in_place(tmp_path):
    document = oldbones.load(KNIGHT)
    document.models[0].retarget(walkers.model(events=STEPS).clips[0], "cwalk")
    assert "moves it 0.71 m" in document.warnings[0]
    document.save(tmp_path / "knight.mdl")
    judged = judges.read("rollnw", tmp_path / "knight.mdl").clips["cwalk"]
    assert judged.seconds == pytest.approx(1.2)
    assert judged.events == [(pytest.approx(0.6), "snd_footstep")]
    tracks = oldbones.load(tmp_path / "knight.mdl").models[0].clips["cwalk"].tracks
    (moved,) = (track for track in tracks if track.channel != "rotation")
    assert moved.node == "rootdummy" and np.ptp(moved.values[:, :2]) < 0.05


def test_tomb_raiders_speed_is_travel_elsewhere():
    skeleton, target = oldbones.load(CRYPT).models[0], walkers.model(seconds=0.1)
    run = skeleton.clips["run"]
    made = target.retarget(run, travel="keys")
    way = np.diff(walkers.places(target, made, ["Hips"], [0, made.seconds])[:, 0], axis=0)[0]
    scale = (Walker().thigh + Walker().shin) / 304
    assert way == pytest.approx(
        [0, -30 * run.seconds * run.properties["speed"] * scale, 0], abs=1e-3
    )


def test_events_that_a_game_lacks_are_named():
    document = rigs.opened(walkers.parts(STOCKY, seconds=0.1, format="cal3d"))
    made = document.models[0].retarget(walkers.model(events=STEPS).clips[0])
    assert not made.events and made.name == "walk_2"
    assert document.warnings[-1] == 'these events of "walk" are left out: snd_footstep'


@pytest.mark.parametrize(
    "path", [CRYPT, KNIGHT, SAMPLES / "cal3d/banner.cfg"], ids=lambda p: p.name
)
def test_the_same_skeleton_gets_the_same_keys(path):
    source, target = (oldbones.load(path).models[0] for _ in range(2))
    for clip in list(source.clips):
        made = target.retarget(clip)
        assert (made.seconds, made.loop, made.events) == (clip.seconds, clip.loop, clip.events)
        for got, want in zip(made.tracks, clip.tracks, strict=True):
            assert np.array_equal(got.times, want.times) and np.array_equal(got.values, want.values)


@pytest.mark.parametrize("path", corpus_files("tomb", "wad_stock/tut1.WAD"))
def test_lara_stands_on_the_floor_although_she_rests_with_her_hips_there(path):
    lara = oldbones.load(path).models["LARA"]
    made = lara.retarget(walkers.model().clips[0])
    standing = lara.pose("LARA_103").nodes["foot.L"][2, 3]
    assert walkers.places(lara, made, ["foot.L"], PLANTED)[:, 0, 2] == pytest.approx(
        standing, abs=8
    )

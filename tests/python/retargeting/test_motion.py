"""A retargeted clip shows the source's motion, whatever the two skeletons are like."""

import numpy as np
import pytest

from oldbones import _matrices, _parts
from support import rigs, walkers
from support.walkers import CYCLE_SECONDS, JOINTS, LANKY, STANCE, STOCKY, Walker, turn

TIMES = np.arange(37) / 30
#: The left foot is planted at these times.
PLANTED = TIMES[TIMES <= STANCE * CYCLE_SECONDS]
BRIEF = {"seconds": 0.1}


@pytest.fixture(scope="module")
def source():
    return walkers.model()


def on_stage(degrees, x, y):
    return _matrices.matrix_of(turn(2, degrees), np.array([x, y, 0]))


@pytest.mark.parametrize("build", [STOCKY, LANKY], ids=["stocky", "lanky"])
def test_limbs_point_as_the_sources_and_planted_feet_stay_planted(source, build):
    target = walkers.model(build, naming="unreal", seed=2, **BRIEF)
    made = target.retarget(source.clips[0])
    got = walkers.places(target, made, walkers.named(build, "unreal"), TIMES)
    degrees = walkers.limb_degrees(got, walkers.places(source, 0, JOINTS, TIMES))
    assert np.median(degrees) < 2 and degrees.max() < 15
    ankle = got[: len(PLANTED), JOINTS.index("LeftFoot")]
    assert walkers.slide(ankle) < 1e-4
    assert ankle[:, 2] == pytest.approx(build.ankle, abs=0.002)
    assert got[:, [5, 11], 2].min() > build.ankle - 0.002
    assert -(got[-1] - got[0])[:, 1] == pytest.approx(build.stride, abs=0.002)


@pytest.mark.parametrize(
    "other",
    [
        {"naming": "biped", "seed": 3, "scale": 39},
        {"naming": "nameless", "place": turn(2, 90)},
        {"naming": "mixamo", "seed": 4, "place": turn(2, 33)},
        {"naming": "rigify", "place": turn(0, -90)},
    ],
    ids=["axes and units", "facing +X", "askew", "Y up"],
)
@pytest.mark.parametrize("spread", [90, 0])
def test_the_same_body_in_another_rig_moves_the_same(source, other, spread):
    made = source.retarget(walkers.model(Walker(spread=spread), **other).clips[0])
    for time in TIMES[::6]:
        np.testing.assert_allclose(
            source.pose(made, time).vertices, source.pose(0, time).vertices, atol=2e-3
        )
    source.clips.remove(made)


def test_a_clip_comes_back_from_another_skeleton(source):
    other = walkers.model(Walker(spread=10), naming="cmu", seed=5, scale=0.1, **BRIEF)
    back = source.retarget(other.retarget(source.clips[0]))
    np.testing.assert_allclose(
        *(walkers.places(source, c, JOINTS, TIMES) for c in (back, 0)), atol=1e-3
    )
    source.clips.remove(back)


@pytest.mark.parametrize("stage", [on_stage(70, 3, -2), on_stage(180, 0, 0), on_stage(-12, 0, 0)])
def test_a_capture_starts_at_the_origin_and_walks_forward(source, stage):
    made = source.retarget(walkers.model(naming="cmu", stage=stage).clips[0])
    np.testing.assert_allclose(
        *(walkers.places(source, c, JOINTS, TIMES) for c in (made, 0)), atol=2e-3
    )
    source.clips.remove(made)


def test_a_games_own_clip_keeps_its_heading(source):
    given = walkers.model(naming="cmu", stage=on_stage(90, 0, 0), format="cal3d")
    made = source.retarget(given.clips[0])
    way = np.diff(walkers.places(source, made, ["Hips"], TIMES[[0, -1]])[:, 0], axis=0)[0]
    assert way == pytest.approx([Walker().stride, 0, 0], abs=1e-3)
    source.clips.remove(made)


@pytest.mark.parametrize(
    ("seconds", "loops"), [(1.2, True), (1.2 - 1 / 30, True), (0.8, False), (1.5, False)]
)
def test_a_loop_is_closed_where_the_source_has_one(seconds, loops):
    target = walkers.model(STOCKY, **BRIEF)
    made = target.retarget(walkers.model(seconds=seconds).clips[0], travel="none")
    first, last = (target.pose(made, time).vertices for time in (0, made.seconds))
    assert made.loop == loops and made.seconds == pytest.approx(seconds)
    assert np.allclose(first, last, atol=1e-4) == loops


def test_a_walk_in_place_can_be_made_to_travel():
    target = walkers.model(LANKY, **BRIEF)
    given = walkers.model(in_place=True).clips[0]
    stays, goes = (target.retarget(given, travel=each) for each in ("game", "keys"))
    assert walkers.slide(walkers.places(target, stays, ["Hips"], TIMES)[:, 0]) < 0.1
    assert walkers.slide(walkers.places(target, goes, ["LeftFoot"], PLANTED)[:, 0]) < 0.001


def test_one_bone_of_a_spine_stands_for_several_and_several_share_one():
    def lean(model, clip):
        places = walkers.places(model, clip, ["Hips", "LeftArm", "RightArm"], TIMES)
        trunk = places[:, 1:].mean(1) - places[:, 0]
        return np.degrees(np.arctan2(-trunk[:, 1], trunk[:, 2]))

    many, one = walkers.model(Walker(spine_bones=5)), walkers.model(Walker(spine_bones=1))
    # Like the games' torsos, this one turns where the other's spine begins.
    low = walkers.parts(Walker(spine_bones=1))
    for node in low.models[0].nodes:
        node.translation = tuple(
            np.add(
                node.translation,
                (0, 0, {0: -0.15, 1: 0.15}.get(node.parent, 0) * ("Leg" not in node.name)),
            )
        )
    low = rigs.opened(low).models[0]
    assert abs(lean(low, low.retarget(many.clips[0])) - lean(many, 0)).max() < 0.3
    made = many.retarget(one.clips[0])
    bends = [made.tracks[name, "rotation"].values[0] for name in Walker(spine_bones=5).spine]
    degrees = rigs.degrees_between(bends, [0, 0, 0, 1])
    assert degrees.min() > 1 and np.ptp(degrees) < 0.1


def test_a_skeleton_of_several_trees_stays_together(source):
    parts = walkers.parts(naming="unreal", **BRIEF)
    model = parts.models[0]
    for node in (each for each in model.nodes if each.name.startswith("thigh")):
        node.parent, node.translation = (
            -1,
            tuple(np.add(node.translation, model.nodes[0].translation)),
        )
    target = rigs.opened(parts).models[0]
    got = walkers.places(
        target, target.retarget(source.clips[0]), walkers.named(Walker(), "unreal"), TIMES
    )
    np.testing.assert_allclose(got, walkers.places(source, 0, JOINTS, TIMES), atol=2e-3)


def test_a_pose_of_no_length_stays_one():
    parts = walkers.parts(**BRIEF)
    clip = parts.models[0].clips[0]
    clip.seconds, clip.events = 0, [_parts.Event(name="hit", time=0)]
    given, target = rigs.opened(parts).models[0], walkers.model(LANKY, **BRIEF)
    made = target.retarget(given.clips[0])
    assert (made.seconds, made.loop, made.events) == (0, False, [(0, "hit")])
    got, want = (walkers.places(m, c, JOINTS, [0]) for m, c in ((target, made), (given, 0)))
    assert walkers.limb_degrees(got, want).max() < 10

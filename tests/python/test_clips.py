import numpy as np
import pytest

import oldbones
from oldbones import _parts
from oldbones._parts import Channel
from support import KNIGHT_MD2, KNIGHT_MDL, quake, rigs
from support.rigs import opened, parts_of, track, vertices

SEEDS = range(12)
TIMES = np.linspace(0, 2, 241)


def first_clip(document):
    return document.models[0].clips[0]


def slide(times, xs, seconds, **fields):
    return opened(
        rigs.with_clip(
            [track(Channel.TRANSLATION, times, [[x, 0, 0] for x in xs])], seconds, **fields
        )
    )


def keys(document):
    only = parts_of(document).clips[0].tracks[0]
    return only.times.tolist(), only.values[::3].tolist()


@pytest.mark.parametrize("seed", SEEDS)
def test_retiming_there_and_back_restores_the_times(seed):
    document = opened(rigs.random_tree(seed))
    before, clip = parts_of(document).clips[0], first_clip(document)
    seconds = np.random.default_rng(seed).uniform(0.01, 50)
    clip.retime(seconds)
    assert clip.events[0] == (pytest.approx(seconds / 4), "step")
    clip.retime(frames=60)
    assert clip.seconds == 2
    for old, new in zip(before.tracks, parts_of(document).clips[0].tracks, strict=True):
        np.testing.assert_allclose(new.times, old.times, rtol=1e-14)
        np.testing.assert_array_equal(new.values, old.values)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("tolerance", [0.003, 0.05, 0.5])
def test_reduction_stays_within_its_tolerance(seed, tolerance):
    document = opened(rigs.random_tree(seed, keys=400, wildness=0.002))
    before, count = vertices(document, TIMES), first_clip(document).key_count
    first_clip(document).reduce(tolerance)
    assert np.linalg.norm(vertices(document, TIMES) - before, axis=2).max() <= tolerance
    assert first_clip(document).key_count < count * (0.8 if tolerance < 0.01 else 0.25)


def test_reduction_keeps_corners_and_jumps_and_shrinks_still_tracks():
    document = slide([0, 1, 2, 2, 3, 4, 5], [0, 1, 2, 7, 7, 7, 0], 5)
    first_clip(document).reduce(0.01)
    assert keys(document) == ([0, 2, 2, 4, 5], [0, 2, 7, 7, 0])
    first_clip(document).reduce(10)
    assert keys(document) == ([0], [0])


@pytest.mark.parametrize("seed", SEEDS)
def test_resampled_keys_lie_on_the_motion_with_unit_continuous_rotations(seed):
    document = opened(rigs.random_tree(seed, wildness=0.2))
    grid = np.arange(49) / 24
    before = vertices(document, grid)
    first_clip(document).resample(fps=24)
    np.testing.assert_allclose(vertices(document, grid), before, atol=1e-4)
    rotations = parts_of(document).clips[0].tracks[1].values.reshape(49, 4)
    np.testing.assert_allclose(np.linalg.norm(rotations, axis=1), 1, atol=1e-6)
    assert (rotations[1:] * rotations[:-1]).sum(1).min() >= 0


def test_a_loop_gets_its_closing_key_where_the_game_needs_one():
    document = slide([0, 0.5], [0, 8], 1, loop=True)
    first_clip(document).resample(frames=4)
    assert keys(document) == ([0, 0.25, 0.5, 0.75, 1], [0, 4, 8, 4, 0])


def test_a_length_between_frames_is_kept():
    document = slide([0, 0.25], [0, 5], 0.25)
    first_clip(document).resample(fps=10)
    assert keys(document) == ([0, 0.1, 0.2, 0.25], [0, 2, 4, 5])


def test_a_clip_of_no_length_bears_every_edit():
    document = slide([0], [3], 0)
    clip = first_clip(document)
    for edit in (
        lambda: clip.resample(fps=30),
        lambda: clip.resample(frames=5),
        clip.reverse,
        clip.close_loop,
        lambda: clip.reduce(1),
        lambda: clip.retime(2),
    ):
        edit()
        assert keys(document) == ([0], [3])
    assert clip.seconds == 2


def test_events_move_with_reversing_and_trimming():
    events = [_parts.Event(name="a", time=0.5), _parts.Event(name="window", time=1, duration=2)]
    document = slide([0, 4], [0, 4], 4, events=events)
    first_clip(document).reverse()
    assert first_clip(document).events == [(1, "window"), (3.5, "a")]
    first_clip(document).trim(2, 3.25)
    assert keys(document) == ([0, 1.25], [2, 0.75])
    assert [(e.time, e.duration) for e in parts_of(document).clips[0].events] == [(0, 1)]
    assert '"a" at 3.5 s was trimmed away' in document.warnings[0]


@pytest.mark.parametrize("seconds", [2, 3])
def test_a_closed_loop_ends_as_it_starts(seconds):
    document = slide([0, 1, 2], [5, 9, 6], seconds)
    first_clip(document).close_loop()
    assert first_clip(document).loop
    assert keys(document) == (
        ([0, 1, 2], [5, 9, 5]) if seconds == 2 else ([0, 1, 2, 3], [5, 9, 6, 5])
    )


@pytest.fixture(params=[KNIGHT_MD2, KNIGHT_MDL], ids=["md2", "mdl"])
def edit(request, tmp_path):
    """Edits one clip of the knight, and returns the file before and after."""

    def apply(name, change):
        document = oldbones.load(request.param)
        change(document.models[0].clips[name])
        document.save(tmp_path / request.param.name)
        return quake.parse(request.param), quake.parse(tmp_path / request.param.name)

    return apply


@pytest.mark.parametrize(
    "change",
    [
        lambda c: c.resample(fps=20),
        lambda c: c.resample(frames=16),
        lambda c: c.retime(1.6),
        lambda c: c.retime(frames=16),
    ],
)
def test_a_quake_loop_has_no_doubled_closing_frame_and_other_clips_keep_their_bytes(edit, change):
    before, after = edit("run", change)
    assert after.names[16:32] == [b"run%02d" % i for i in range(1, 17)]
    np.testing.assert_array_equal(after.packed[16:32:2], before.packed[16:24])
    np.testing.assert_allclose(after.positions[31], before.positions[[23, 16]].mean(0), atol=0.17)
    assert after.records[:16] + after.records[32:] == before.records[:16] + before.records[24:]


def test_a_one_shot_ends_on_its_last_pose(edit):
    before, after = edit("death", lambda clip: clip.resample(frames=3))
    np.testing.assert_array_equal(after.packed[-3:], before.packed[[-9, -5, -1]])


def test_reversing_and_trimming_vertex_frames_reuse_them(edit):
    before, after = edit("run", lambda clip: clip.reverse())
    assert after.names == before.names
    np.testing.assert_array_equal(after.packed[16:24], before.packed[23:15:-1])
    before, after = edit("run", lambda clip: clip.trim(0.2, 0.5))
    np.testing.assert_array_equal(after.packed[16:20], before.packed[[18, 19, 20, 24]])


def test_closing_a_quake_loop_drops_a_doubled_frame(edit):
    before, after = edit("attack", lambda clip: clip.close_loop())
    assert len(after.names) == len(before.names) - 1


def test_groups_keep_their_own_times(load_bytes, tmp_path):
    document = load_bytes(quake.mdl([((0.1, 0.2, 0.3, 0.6), [b"a1", b"a2", b"a3", b"a4"])]))
    first_clip(document).retime(1.2)
    first_clip(document).reduce(0.01)
    document.save(tmp_path / "a.mdl")
    np.testing.assert_allclose(quake.parse(tmp_path / "a.mdl").groups, [[0.6, 1.2]])


def test_quake_says_that_it_plays_every_frame_at_its_own_rate(tmp_path):
    document = oldbones.load(KNIGHT_MD2)
    first_clip(document).resample(fps=20)
    first_clip(document).reduce(1)
    assert "stores every frame" in document.warnings[0]
    assert "last 3.2 s there, not 1.6 s" in document.save(tmp_path / "a.md2")[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda c: c.resample(fps=0), "rate must be positive and finite"),
        (lambda c: c.resample(fps=float("inf")), "rate must be positive and finite"),
        (lambda c: c.resample(frames=2.5), "must be whole"),
        (lambda c: c.resample(), "either fps or frames"),
        (lambda c: c.resample(fps=1e8), "16 million keys"),
        (lambda c: c.resample(frames=1_000_000), "2 GiB"),
        (lambda c: c.retime(-1), "length must be positive"),
        (lambda c: c.retime(1e300), "16 million keys"),
        (lambda c: c.reduce(float("nan")), "tolerance must be positive"),
        (lambda c: c.trim(1, 0.5), "start must come before"),
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(change, message):
    document = oldbones.load(KNIGHT_MD2)
    before = document.summary()
    with pytest.raises(oldbones.Error, match=message):
        change(first_clip(document))
    assert document.summary() == before

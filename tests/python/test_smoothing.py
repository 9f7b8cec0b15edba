import numpy as np
import pytest

import oldbones
from oldbones import _parts
from oldbones._parts import Channel, Interpolation
from support import KNIGHT_MD2, rigs
from support.rigs import about_z, degrees_between, opened, parts_of, track, vertices
from support.tomb import CRYPT


def smoothed(tracks, seconds, fps=60, **fields):
    document = opened(rigs.with_clip(tracks, seconds, **fields))
    document.models[0].clips[0].resample(fps, smooth=True)
    return [each.values.reshape(-1, each.width) for each in parts_of(document).clips[0].tracks]


def along_x(times, xs, interpolation=None):
    return track(Channel.TRANSLATION, times, [[x, 0, 0] for x in xs], interpolation)


@pytest.mark.parametrize("seed", range(8))
def test_every_original_pose_is_kept(seed):
    document = opened(rigs.random_tree(seed, wildness=0.2))
    clip, times = document.models[0].clips[0], np.arange(21) / 10
    clip.resample(10)
    before = vertices(document, times)
    floor = vertices(document, np.arange(121) / 60)[..., 2].min()
    clip.resample(frames=120, smooth=True)
    np.testing.assert_allclose(vertices(document, times), before, atol=1e-4)
    assert vertices(document, np.arange(121) / 60)[..., 2].min() >= floor - 1e-3


@pytest.mark.parametrize("seed", range(8))
def test_no_number_leaves_the_range_of_its_two_keys(seed):
    random = np.random.default_rng(seed)
    times, values = random.uniform(0.01, 1, 30).cumsum(), random.integers(-3, 4, (30, 5))
    at = times[:-1, None] + np.diff(times)[:, None] * np.linspace(0, 1, 20)
    curve = oldbones.resample(times, values, at, smooth=True)
    np.testing.assert_allclose(curve[:, 0], values[:-1])
    assert (np.diff(curve, axis=1) * np.diff(values, axis=0)[:, None] >= -1e-12).all()
    assert (curve >= np.minimum(values[:-1], values[1:])[:, None] - 1e-12).all()
    assert (curve <= np.maximum(values[:-1], values[1:])[:, None] + 1e-12).all()


def test_a_fall_and_a_steady_spin_come_out_exact():
    times, at = np.array([0, 0.3, 0.5, 1, 1.2]), np.linspace(0, 1.2, 50)
    np.testing.assert_allclose(
        oldbones.resample(times, times**2, at, smooth=True), at**2, atol=1e-12
    )
    spin = oldbones.resample(times, about_z(200 * times), at, "rotation", smooth=True)
    assert degrees_between(spin, about_z(200 * at)).max() < 0.15
    np.testing.assert_allclose(np.linalg.norm(spin, axis=1), 1)


def test_a_loop_has_no_kink_at_its_seam():
    times = np.arange(8) / 8
    wave = np.sin(2 * np.pi * times + 0.4)
    tracks = [along_x(times, wave), track(Channel.ROTATION, times, about_z(40 * wave))]
    for values in smoothed(tracks, 1, fps=1000, loop=True):
        np.testing.assert_allclose(values[-1], values[0], atol=1e-6)
        np.testing.assert_allclose(values[1] - values[0], values[-1] - values[-2], atol=5e-5)


def test_steps_jumps_and_holds_stay():
    times, xs = [0, 1, 2, 2, 3, 4], [0, 1, 2, 7, 7, 9]
    (curve,) = smoothed([along_x(times, xs)], 4, fps=4)
    assert curve[:13, 0].tolist() == [*np.arange(8) / 4, 7, 7, 7, 7, 7]
    assert 7 < curve[13, 0] < 7.5
    (steps,) = smoothed([along_x(times, xs, Interpolation.STEP)], 4, fps=2)
    assert steps[:, 0].tolist() == [0, 0, 1, 1, 7, 7, 7, 7, 9]


def test_a_keyed_property_is_smoothed():
    alpha = _parts.Track(
        channel=Channel.PROPERTY,
        target=0,
        property="alpha",
        interpolation=Interpolation.LINEAR,
        width=1,
        times=np.arange(3.0),
        values=np.array([0.0, 1, 0]),
    )
    assert smoothed([alpha], 2, fps=2)[0].ravel().tolist() == [0, 0.75, 1, 0.75, 0]


def weighted(rows):
    parts = rigs.with_clip([], len(rows[0]) - 1)
    mesh, clip = parts.models[0].meshes[0], parts.models[0].clips[0]
    for index, row in enumerate(rows):
        mesh.frames.append(_parts.Frame(name=f"shape{index}", positions=mesh.positions + index + 1))
        clip.tracks.append(
            _parts.Track(
                channel=Channel.WEIGHT,
                target=0,
                frame=index,
                interpolation=Interpolation.LINEAR,
                width=1,
                times=np.arange(len(row), dtype=float),
                values=np.array(row, float),
            )
        )
    document = opened(parts)
    document.models[0].clips[0].resample(2, smooth=True)
    return parts_of(document).clips[0].tracks[0].values.tolist(), document.warnings


def test_weights_are_smoothed_unless_they_show_shapes_in_turn():
    assert weighted([[0, 1, 0]]) == ([0, 0.75, 1, 0.75, 0], [])
    values, (warning,) = weighted(np.eye(3))
    assert values == [1, 0.5, 0, 0, 0]
    assert "still blend straight" in warning


@pytest.mark.parametrize("root_moves", [True, False])
def test_a_foot_stays_out_of_the_floor(root_moves):
    """The foot draws up at a steady pace, while the hip's curve runs ahead of it."""
    times, fine = [0, 1, 2], np.linspace(0, 2, 41)
    nodes = [
        _parts.Node(name="hip", origin=0),
        _parts.Node(name="foot", origin=1, parent=0, translation=(0, 0, -1)),
    ]
    if root_moves:
        channel, hip, foot = Channel.TRANSLATION, [0, -1, -1], [-2, -1]
    else:
        channel, hip, foot = Channel.SCALE, [1, 2, 2], [-9, -2]
    tracks = [
        track(channel, times, [[1, 1, z] for z in hip], target=0),
        track(channel, times[:2], [[1, 1, z] for z in foot], target=1),
    ]
    document = opened(rigs.with_clip(tracks, 2, nodes))
    floor = vertices(document, fine)[..., 2].min()
    document.models[0].clips[0].resample(20, smooth=True)
    assert vertices(document, fine)[..., 2].min() >= floor - 1e-4


def test_vertex_frames_keep_their_poses_and_the_floor_and_jerk_less():
    straight, smooth = oldbones.load(KNIGHT_MD2), oldbones.load(KNIGHT_MD2)
    clip = smooth.models[0].clips["run"]
    times = np.arange(round(clip.seconds * 60) + 2) / 60
    clip.resample(60, smooth=True)
    before, after = vertices(straight, times, "run"), vertices(smooth, times, "run")
    np.testing.assert_allclose(after[::6], before[::6], atol=1e-4)
    assert (after.min(0) >= before.min(0) - 1e-4).all()
    jerks = [np.square(np.diff(each, 2, axis=0)).sum() for each in (before, after)]
    assert jerks[1] < jerks[0] / 2


def test_a_wad_gets_curves_on_its_ticks():
    documents = oldbones.load(CRYPT), oldbones.load(CRYPT)
    for smooth, document in enumerate(documents):
        clip = document.models[0].clips[0]
        clip.resample(7.5)
        clip.resample(30, smooth=bool(smooth))
    times = np.arange(round(clip.seconds * 30)) / 30
    straight, curved = (vertices(document, times) for document in documents)
    np.testing.assert_allclose(curved[::4], straight[::4], atol=1e-2)
    assert np.abs(curved - straight).max() > 0.5

from fractions import Fraction

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation, Slerp

import oldbones
from oldbones import frames_to_seconds, resample, seconds_to_frames
from support.rigs import about_z, degrees_between, unit

SEEDS = range(20)


@pytest.mark.parametrize(
    ("seconds", "frames"),
    [
        (1, 30),
        (0.5, 15),
        (0.0333333015, 1),
        (0.566667, 17),
        (1.03333, 31),
        (0.25, 7.5),
        (0, 0),
        (-0.1, -3),
    ],
)
def test_seconds_as_frames(seconds, frames):
    assert seconds_to_frames(seconds) == frames


def test_only_a_hundredth_of_a_frame_is_rounded_away():
    assert seconds_to_frames(1.01 / 30) == 1
    assert seconds_to_frames(1.011 / 30) == 1.011
    assert frames_to_seconds(29.995) == 1


@pytest.mark.parametrize("fps", [10, 24, 30, 60, 23.976, Fraction(30000, 1001)])
def test_going_back_and_forth_never_drifts(fps):
    frames = np.arange(400_000) / 4
    np.testing.assert_array_equal(seconds_to_frames(frames_to_seconds(frames, fps), fps), frames)
    once = seconds = frames_to_seconds(
        seconds_to_frames(np.random.default_rng(0).uniform(0, 999, 100_000), fps), fps
    )
    for _ in range(20):
        seconds = frames_to_seconds(seconds_to_frames(seconds, fps), fps)
    np.testing.assert_array_equal(seconds, once)


def random_keys(seed, shape):
    random = np.random.default_rng(seed)
    times = random.uniform(0.001, 1, random.integers(2, 200)).cumsum()
    at = random.uniform(times[0], times[-1], 500)
    return times, random.normal(size=(len(times), *shape)), np.sort(at) if seed % 2 else at


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_resampling_at_the_keys_returns_the_keys(seed, dtype):
    for kind, shape in (
        ("step", (2,)),
        ("linear", ()),
        ("linear", (3,)),
        ("linear", (5, 3)),
        ("bezier", (3, 2)),
    ):
        times, values, _ = random_keys(seed, shape)
        values = values.astype(dtype)
        samples = resample(times, values, times, kind)
        assert samples.dtype == dtype
        np.testing.assert_array_equal(samples, values[:, 0] if kind == "bezier" else values)
    times, values, _ = random_keys(seed, (4,))
    assert (
        degrees_between(resample(times, values.astype(dtype), times, "rotation"), values).max()
        < 1e-4
    )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("width", [1, 3, 4])
def test_linear_agrees_with_numpy(seed, width):
    times, values, at = random_keys(seed, (width,))
    at = np.r_[-5, at, 999]
    want = np.column_stack([np.interp(at, times, column) for column in values.T])
    np.testing.assert_allclose(resample(times, values, at, "linear"), want, atol=1e-12)


def test_bezier_agrees_with_scipy():
    values, slopes = np.random.default_rng(0).normal(size=(2, 9))
    times, at = 2.0 * np.arange(9), np.linspace(0, 16, 200)
    keys = np.column_stack([values, -slopes * 2 / 3, slopes * 2 / 3])
    np.testing.assert_allclose(
        resample(times, keys, at, "bezier"),
        CubicHermiteSpline(times, values, slopes)(at),
        atol=1e-12,
    )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "spread", [None, 1e-3, 1e-9, 0], ids=["any", "near", "nearly equal", "equal"]
)
def test_rotations_agree_with_scipy_and_stay_unit_length(seed, dtype, spread):
    times, values, at = random_keys(seed, (4,))
    if spread is not None:
        values = (values[0] + spread * values) * (-1) ** np.arange(len(times))[:, None]
    values = unit(values).astype(dtype)
    samples = resample(times, values, at, "rotation")
    assert (
        degrees_between(samples, Slerp(times, Rotation.from_quat(values))(at).as_quat()).max()
        < 0.001
    )
    np.testing.assert_allclose(np.linalg.norm(samples, axis=1), 1, atol=1e-6)


def test_half_turns_agree_with_scipy_and_signs_stay_continuous():
    times, at = np.arange(5.0), np.linspace(0, 4, 400)
    values = about_z(np.array([0, 179.999, 0, 180.001, 100])) * [[1], [-1], [-1], [1], [-1]]
    samples = resample(times, values, at, "rotation")
    assert (
        degrees_between(samples, Slerp(times, Rotation.from_quat(values))(at).as_quat()).max()
        < 0.001
    )
    assert (samples[1:] * samples[:-1]).sum(1).min() > 0.99


def test_jumps_held_ends_and_single_keys():
    at = [-1, 0.5, 1, 1.5, 9]
    assert resample([0, 1, 1, 2], [0, 10, 20, 30], at).tolist() == [0, 5, 20, 25, 30]
    assert resample([0, 1, 1, 2], [0, 10, 20, 30], at, "step").tolist() == [0, 0, 20, 20, 30]
    assert resample([3], [[1, 2]], at).tolist() == [[1, 2]] * 5
    assert resample([0, 1], [[0, 0], [2, 4]], 0.5).tolist() == [1, 2]
    assert resample([0, 1], [0, 1], []).shape == (0,)


def test_times_have_double_precision():
    assert resample([1e9, 1e9 + 1], np.float32([0, 1]), [1e9 + 0.25]).tolist() == [0.25]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: seconds_to_frames(1, 0), "positive and finite"),
        (lambda: frames_to_seconds(1, float("nan")), "positive and finite"),
        (lambda: seconds_to_frames(float("inf")), "finite"),
        (lambda: resample([1, 0], [0, 0], [0]), r"sorted, but times\[1\]"),
        (lambda: resample([0, 1], [0], [0]), "2 times"),
        (lambda: resample([], [], [0]), "at least one key"),
        (lambda: resample([0], [[0, 0, 1]], [0], "rotation"), "x y z w"),
        (lambda: resample([0], [[0, 0, 0, 0]], [0], "rotation"), "no rotation"),
        (lambda: resample([0], [1], [0] * 20 + [np.nan] + [0] * 20), "number 20 of at"),
        (lambda: resample([0], ["one"], [0]), "one"),
        (lambda: resample([0], [0], [0], "cubic"), "kind must be"),
        (lambda: resample([0], [0], np.zeros(16_000_001)), "16 million"),
    ],
)
def test_bad_arguments_get_a_clear_error(call, message):
    with pytest.raises(oldbones.Error, match=message) as caught:
        call()
    assert isinstance(caught.value, ValueError)

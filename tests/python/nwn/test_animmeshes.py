"""After any change of timing, an animmesh's even samples play what the clip does."""

import numpy as np
import pytest

import oldbones
from support import judges
from support.nwn_meshes import played, samples_of, water

TIMES = np.linspace(0, 1, 201)
HEIGHTS = np.interp(np.arange(11), [0, 4, 10], [0, 1, 0])
SHIFTS = np.interp(np.arange(11), [0, 6, 10], [0, 0.9, 0.5])


def edited(source, edit):
    document = oldbones.load(source)
    edit(document.models[0].clips[0])
    (folder := source.parent / "out").mkdir()
    document.save(folder / "m.mdl")
    return folder / "m.mdl"


@pytest.fixture
def source(tmp_path):
    return water(tmp_path / "m.mdl", HEIGHTS, SHIFTS)


@pytest.mark.parametrize(
    ("edit", "seconds", "before", "most"),
    [
        (lambda clip: clip.reduce(1e-3), 1, TIMES, 6),
        (lambda clip: clip.reverse(), 1, 1 - TIMES, 11),
        (lambda clip: clip.retime(0.037), 0.037, TIMES, 11),
        (lambda clip: clip.resample(fps=200), 1, TIMES, 201),
        (lambda clip: clip.resample(frames=5), 1, TIMES, 6),
        (lambda clip: clip.trim(0.25, 0.75), 0.5, 0.25 + TIMES / 2, 11),
        (lambda clip: clip.trim(0, 0.77), 0.77, 0.77 * TIMES, 9),
    ],
)
def test_timing_tools(source, edit, seconds, before, most):
    result = edited(source, edit)
    assert np.allclose(played(result, seconds * TIMES), played(source, before), 0, 1e-3)
    assert len(samples_of(result, "animverts")[1]) <= most


def test_keys_that_no_spacing_meets_are_passed_closely(source):
    result = edited(source, lambda clip: clip.trim(0.1371, 0.7713))
    gaps = abs(played(result, 0.6342 * TIMES) - played(source, 0.1371 + 0.6342 * TIMES))
    assert gaps.max() < 0.004 and len(samples_of(result, "animverts")[1]) <= 78


def test_closed_loop_ends_as_it_starts_between_two_samples(tmp_path):
    source = water(tmp_path / "m.mdl", HEIGHTS, SHIFTS, 0.95, 0.1)
    result = edited(source, lambda clip: clip.close_loop())
    assert np.allclose(played(result, [0.4, 0.9, 0.95]), played(source, [0.4, 0.9, 0]), 0, 1e-5)


@pytest.mark.parametrize("tolerance", [1e-6, 0.003, 0.05, 0.3])
def test_reduction_keeps_its_tolerance(tolerance, tmp_path):
    heights = np.sin(np.linspace(0, 5, 61)).round(6)
    source = water(tmp_path / "m.mdl", heights, np.arange(61) / 100)
    result = edited(source, lambda clip: clip.reduce(tolerance))
    gaps = abs(played(result, TIMES) - played(source, TIMES)).max(1)
    assert gaps[0] <= tolerance + 1e-5 and gaps[1] < 1e-5
    assert (len(samples_of(result, "animverts")[1]) < 61) == (tolerance > 0.004)


def test_reduction_keeps_uvs_that_move_alone(tmp_path):
    source = water(tmp_path / "m.mdl", np.zeros(11), SHIFTS)
    result = edited(source, lambda clip: clip.reduce(10))
    assert np.allclose(played(result, TIMES), played(source, TIMES), 0, 1e-5)


def test_rollnw_reads_the_reduced_samples(source):
    result = edited(source, lambda clip: clip.reduce(1e-3))
    period, samples = judges.read("rollnw", result).clips["go"].samples["water"]
    assert period == pytest.approx(0.2) and np.allclose(samples[:, 0, 2], HEIGHTS[::2])


def test_smooth_samples_pass_through_the_old_ones(source):
    result = edited(source, lambda clip: clip.resample(40, smooth=True))
    assert np.allclose(played(result, TIMES[::20]), played(source, TIMES[::20]), 0, 1e-3)
    assert played(result, [0.35])[0] > played(source, [0.35])[0] + 0.01
    assert played(result, TIMES)[0].max() <= 1

"""Times oldbones.resample beside SciPy and numpy."""

import numpy as np
from measuring import milliseconds
from scipy.spatial.transform import Rotation, Slerp

import oldbones

KEYS, SAMPLES = 100_000, 1_000_000


def _compare(ours, theirs):
    own, other = milliseconds(ours, runs=15), milliseconds(theirs)
    return {"oldbones": own, "peer": other, "factor": other / own}


def _at_times(spacing, times, random):
    rotations = Rotation.from_quat(random.normal(size=(KEYS, 4)))
    quaternions, vectors = rotations.as_quat(), random.normal(size=(KEYS, 3))
    columns = [np.ascontiguousarray(column) for column in vectors.T]
    at = np.linspace(times[0], times[-1], SAMPLES)
    return {
        f"rotations, {spacing} keys (SciPy)": _compare(
            lambda: oldbones.resample(times, quaternions, at, "rotation"),
            lambda: Slerp(times, rotations)(at),
        ),
        f"vectors, {spacing} keys (numpy)": _compare(
            lambda: oldbones.resample(times, vectors, at, "linear"),
            lambda: [np.interp(at, times, column) for column in columns],
        ),
    }


def measure():
    random = np.random.default_rng(0)
    even, uneven = np.arange(KEYS) / 30, random.uniform(0.2, 1.8, KEYS).cumsum() / 30
    return _at_times("even", even, random) | _at_times("uneven", uneven, random)

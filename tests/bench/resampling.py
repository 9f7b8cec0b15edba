"""Times oldbones.resample beside SciPy and numpy: 100,000 keys to 1,000,000 samples."""

import timeit

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

import oldbones

KEYS, SAMPLES = 100_000, 1_000_000


def best_milliseconds(work, runs):
    return 1000 * min(timeit.repeat(work, number=1, repeat=runs))


def compare(title, ours, theirs, target, their_runs):
    own, other = best_milliseconds(ours, 25), best_milliseconds(theirs, their_runs)
    print(f"{title:<34} {own:7.1f} ms {other:8.1f} ms {other / own:7.1f}x   (target {target}x)")


def main():
    random = np.random.default_rng(0)
    even = np.arange(KEYS) / 30
    uneven = random.uniform(0.2, 1.8, KEYS).cumsum() / 30
    rotations = Rotation.from_quat(random.normal(size=(KEYS, 4)))
    quaternions, vectors = rotations.as_quat(), random.normal(size=(KEYS, 3))
    columns = [np.ascontiguousarray(column) for column in vectors.T]
    print(f"{'float64':<34} {'oldbones':>10} {'peer':>11}")
    for spacing, times in (("even", even), ("uneven", uneven)):
        at = np.linspace(times[0], times[-1], SAMPLES)
        compare(
            f"rotations, {spacing} keys (SciPy)",
            lambda times=times, at=at: oldbones.resample(times, quaternions, at, "rotation"),
            lambda times=times, at=at: Slerp(times, rotations)(at),
            30,
            3,
        )
        compare(
            f"vectors, {spacing} keys (numpy)",
            lambda times=times, at=at: oldbones.resample(times, vectors, at, "linear"),
            lambda times=times, at=at: [np.interp(at, times, column) for column in columns],
            2,
            25,
        )


if __name__ == "__main__":
    main()

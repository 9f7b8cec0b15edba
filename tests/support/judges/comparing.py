"""Compares what a judge read with what is wanted. A failure names the field that differs."""

import numpy as np


def require_close(seen, wanted, tolerance, what):
    """Shapes must be equal, and a number that is not one fails."""
    seen, wanted = np.asarray(seen, float), np.asarray(wanted, float)
    assert seen.shape == wanted.shape, f"{what}: the shape is {seen.shape}, not {wanted.shape}"
    gaps = abs(seen - wanted)
    if not (gaps <= tolerance).all():
        at = tuple(map(int, np.unravel_index(np.argmax(gaps - tolerance), gaps.shape)))
        raise AssertionError(f"{what} at {at}: {seen[at]:g} is read, and {wanted[at]:g} is wanted")


def require_same_rotations(seen, wanted, tolerance, what):
    """Of quaternions, whose lengths and signs don't count."""
    seen, wanted = (each / np.linalg.norm(each, axis=-1, keepdims=True) for each in (seen, wanted))
    assert seen.shape == wanted.shape, f"{what}: the shape is {seen.shape}, not {wanted.shape}"
    opposed = (seen * wanted).sum(-1, keepdims=True) < 0
    require_close(np.where(opposed, -seen, seen), wanted, tolerance, what)


def _nearest(rows, others):
    """For each row, the index of the nearest of the others."""
    sizes = (others**2).sum(1)
    pieces = np.array_split(rows, len(rows) // 512 + 1)
    return np.concatenate([(sizes - 2 * piece @ others.T).argmin(1) for piece in pieces])


def _rotated(corners):
    """Each triangle three times, once from each corner. That keeps its winding."""
    return np.concatenate([np.roll(corners, turn, 1) for turn in range(3)])


def _side_by_side(fields, side, leading):
    """All fields of one side in one row for each triangle or corner, in units of the tolerance."""
    scaled = [np.asarray(each[side], float) / each[2] for each in fields.values()]
    return np.concatenate([each.reshape(*each.shape[:leading], -1) for each in scaled], -1)


def require_same_triangles(what="", **fields):
    """Each field is (seen, wanted, tolerance), with arrays by triangle and then by corner.

    Triangles may come in any order, and start at any corner. Their winding counts.
    """
    for name, (seen, wanted, _) in fields.items():
        shapes = np.shape(seen), np.shape(wanted)
        assert shapes[0] == shapes[1], f"{what} {name}: the shape is {shapes[0]}, not {shapes[1]}"
    sides = [_side_by_side(fields, side, 2) for side in (0, 1)]
    # Most files keep the order, which spares the search.
    if any((abs(np.roll(sides[0], turn, 1) - sides[1]) <= 1).all() for turn in range(3)):
        return
    count = len(sides[0])
    for side in (0, 1):
        found = _nearest(
            sides[side].reshape(count, -1), _rotated(sides[1 - side]).reshape(3 * count, -1)
        )
        for name, (*pair, tolerance) in fields.items():
            pair[1 - side] = _rotated(pair[1 - side])[found]
            require_close(*pair, tolerance, f"{what} {name}")


def require_corners_among(what="", **fields):
    """The fields are as above. Each corner that is read must be like some corner that is wanted."""
    seen, wanted = (_side_by_side(fields, side, 2) for side in (0, 1))
    found = _nearest(*(each.reshape(-1, each.shape[-1]) for each in (seen, wanted)))
    for name, (seen, wanted, tolerance) in fields.items():
        seen, wanted = (np.reshape(each, (-1, *np.shape(each)[2:])) for each in (seen, wanted))
        require_close(seen, wanted[found], tolerance, f"{what} {name}")


def half_a_step(frames):
    """The rounding of Quake's vertices on each axis: 255 steps, less one that aligns a box."""
    return np.ptp(frames.reshape(-1, 3), axis=0) / 254 / 2 + 1e-3


def outward_fraction(positions, normals):
    """How many corners, from 0 to 1, have a normal on the front side of their triangle."""
    fronts = np.cross(positions[:, 1] - positions[:, 0], positions[:, 2] - positions[:, 0])
    has_area = fronts.any(-1)
    return ((normals * fronts[:, None]).sum(-1) > 0)[has_area].mean()

"""A biped of tubes with known joints, as vertex frames. He faces +X, with a gun and its flash."""

import numpy as np

import oldbones

# Each bone has its parent and its head.
BONES = {
    "hips": (None, (0, 0, 4)),
    "spine": ("hips", (0, 0, 9)),
    "head": ("spine", (0, 0, 24)),
}
# Each tube has its bones, its far end and its radius. The legs nearly touch.
TUBES = [(["hips", "spine", "head"], (0, 0, 32), 3.5)]
for side, y in (("L", 1), ("R", -1)):
    leg = [f"{name}.{side}" for name in ("thigh", "shin", "foot")]
    arm = [f"{name}.{side}" for name in ("upper_arm", "forearm", "hand")]
    heads = [(0, 2.2 * y, 3), (0.5, 2.2 * y, -9), (0, 2.2 * y, -21)]
    BONES |= dict(zip(leg, zip(["hips", *leg], heads, strict=False), strict=True))
    heads = [(0, 5.5 * y, 21), (0, 6.5 * y, 12), (0, 7 * y, 4)]
    BONES |= dict(zip(arm, zip(["spine", *arm], heads, strict=False), strict=True))
    TUBES += [(leg, (4, 2.2 * y, -24), 2), (arm, (0, 7 * y, -1), 1.3)]
MUZZLE = np.array([10, -7, 1])
NAMES = [f"{clip}{number}" for clip in ("march", "shoot") for number in range(3, 15)]
SIZE = 60


def _tube(line, radius, sides, rings):
    """Returns its points, triangles, UVs and each point's place along the line. It has a seam."""
    along, angle = np.meshgrid(
        np.linspace(0, len(line) - 1, rings * (len(line) - 1) + 1),
        np.arange(sides + 1) % sides * 2 * np.pi / sides,
        indexing="ij",
    )
    centres = np.stack(
        [np.interp(along, range(len(line)), axis) for axis in np.transpose(line)], -1
    )
    ring = np.stack([np.cos(angle), np.sin(angle), 0 * angle], -1)
    grid = np.arange(along.size).reshape(along.shape)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    triangles = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
    triangles = triangles if line[-1][2] > line[0][2] else triangles[:, ::-1]
    uvs = np.stack([grid % (sides + 1) / sides, along / along.max()], -1) * 0.8 + 0.1
    return (centres + radius * ring).reshape(-1, 3), triangles, uvs.reshape(-1, 2), along.ravel()


def turn(axis, angle):
    across = np.cross(np.identity(3), np.array(axis) / np.linalg.norm(axis))
    return np.identity(3) + np.sin(angle) * across + (1 - np.cos(angle)) * across @ across


class Marcher:
    def __init__(self, sides=6, rings=3, swell=0.0):
        parts = [
            (
                *_tube([*(BONES[name][1] for name in bones), end], radius + swell, sides, rings),
                bones,
            )
            for bones, end, radius in TUBES
        ]
        for start, end in ((1, -7, 2), (9, -7, 0)), ((10, -7, 3), (12, -7, -1)):
            parts.append((*_tube([start, end], 1 + swell, sides, 1), ["hand.R"]))
        starts = np.cumsum([0, *(len(part[0]) for part in parts)])
        self.rest = np.concatenate([part[0] for part in parts])
        self.triangles = np.concatenate([p[1] + at for p, at in zip(parts, starts, strict=False)])
        self.uvs = np.concatenate([part[2] for part in parts])
        self.flash = slice(starts[-2], starts[-1])
        self.weights = {name: np.zeros(len(self.rest)) for name in BONES}
        for (*_, along, bones), start in zip(parts, starts, strict=False):
            past = [np.clip((along - k) * 2 + 0.5, 0, 1) for k in range(1, len(bones))]
            for name, here, beyond in zip(bones, [1, *past], [*past, 0], strict=True):
                self.weights[name][start : start + len(along)] = here - beyond

    def posed(self, turns, flash=1):
        """`turns` has a 3x3 matrix for some bones, about their heads."""
        points, matrices = self.rest.copy(), {None: np.identity(4)}
        points[self.flash] = MUZZLE + flash * (points[self.flash] - MUZZLE)
        for name, (parent, head) in BONES.items():
            own = np.identity(4)
            own[:3, :3] = turns.get(name, np.identity(3))
            own[:3, 3] = head - own[:3, :3] @ head
            matrices[name] = matrices[parent] @ own
        return sum(
            weights[:, None] * (points @ matrices[name][:3, :3].T + matrices[name][:3, 3])
            for name, weights in self.weights.items()
        )

    def frames(self, hides=True):
        """He is at rest in the first. With `hides` the flash shows only in two."""
        random = np.random.default_rng(1)
        swings = {name: random.uniform(0.3, 0.9, 3) * (0.4, 1, 0.3) for name in BONES}
        paces = {name: random.uniform(0.3, 0.7, 3) for name in BONES}
        frames = []
        for number in range(len(NAMES)):
            ways = {name: swings[name] * np.sin(paces[name] * number) for name in BONES}
            turns = {name: turn(way, np.linalg.norm(way)) for name, way in ways.items() if number}
            frames.append(self.posed(turns, number in (15, 16) or not hides))
        return np.array(frames)

    def document(self, frames=None, colour=(200, 40, 40)):
        frames = self.frames() if frames is None else frames
        skin = np.full((32, 32, 3), colour, np.uint8)
        return oldbones.from_frames(frames, self.triangles, self.uvs, NAMES[: len(frames)], skin)


def played(model):
    """Returns its vertices at each of the game's frames."""
    return np.array(
        [
            model.pose(clip, number / 10).vertices
            for clip in model.clips
            for number in range(round(clip.seconds * 10))
        ]
    )


def gaps(a, b):
    """Returns the distances as shares of his size."""
    return np.linalg.norm(np.asarray(a) - b, axis=-1) / SIZE

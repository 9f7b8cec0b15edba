"""Builds a jointed model from lathed shapes. It faces +X, in Quake's units."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from oldbones import _parts
from oldbones._parts import Channel, Interpolation

from . import paint

Vector = tuple[float, float, float]
#: Each joint's rotation about X, Y and Z in degrees; "shift" moves the root.
Stance = dict[str, Vector]

KEYS_A_SECOND = 10


def quaternion(degrees: Sequence[float]) -> tuple[float, ...]:
    half = np.radians(degrees) / 2
    (cx, cy, cz), (sx, sy, sz) = np.cos(half), np.sin(half)
    return (
        sx * cy * cz - cx * sy * sz,
        cx * sy * cz + sx * cy * sz,
        cx * cy * sz - sx * sy * cz,
        cx * cy * cz + sx * sy * sz,
    )


def _rotated(points: _parts.Array, degrees: Vector) -> _parts.Array:
    *axis, w = quaternion(degrees)
    twice = 2 * np.cross(axis, points)
    return np.asarray(points + w * twice + np.cross(axis, twice))


@dataclass
class Shape:
    positions: list[_parts.Array] = field(default_factory=list)
    corners: list[int] = field(default_factory=list)
    uvs: list[tuple[float, float]] = field(default_factory=list)


class Puppet:
    def __init__(self, name: str) -> None:
        self.name = name
        self.nodes: list[_parts.Node] = []
        self.shapes: list[Shape] = []
        self.clips: list[_parts.Clip] = []

    def joint(self, name: str, parent: str | None, offset: Vector) -> None:
        """Shapes go on the latest joint."""
        names = [node.name for node in self.nodes]
        self.nodes.append(
            _parts.Node(name=name, parent=names.index(parent) if parent else -1, translation=offset)
        )
        self.shapes.append(Shape())

    def lathe(
        self,
        patch: str,
        profile: Sequence[tuple[float, float]],
        sides: int = 6,
        at: Vector = (0, 0, 0),
        rotation: Vector = (0, 0, 0),
        depth: float = 1,
    ) -> None:
        """Turns a profile of (height, radius), listed from the top, about Z. `depth` scales X."""
        shape = self.shapes[-1]
        left, top, width, height = paint.PATCHES[patch]
        steps = np.hypot(*np.diff(profile, axis=0).T)
        down = np.r_[0, steps.cumsum()] / steps.sum()
        angles = np.pi * (2 * np.arange(sides) / sides - 1)
        rings = []
        for z, radius in profile:
            ring = np.column_stack(
                [depth * radius * np.cos(angles), radius * np.sin(angles), np.full(sides, z)]
            )
            count = sides if radius else 1
            rings.append([len(shape.positions) + side % count for side in range(sides + 1)])
            shape.positions.extend(_rotated(ring[:count], rotation) + at)
        for row, side in np.ndindex(len(profile) - 1, sides):
            quad = [(row, side), (row + 1, side), (row + 1, side + 1), (row, side + 1)]
            for triangle in (quad[:3], [quad[0], *quad[2:]]):
                if len({rings[r][s] for r, s in triangle}) < 3:
                    continue
                for r, s in triangle:
                    x, y = (
                        left + round(s / sides * (width - 1)),
                        top + round(down[r] * (height - 1)),
                    )
                    shape.corners.append(rings[r][s])
                    shape.uvs.append(((x + 0.5) / paint.SIZE, 1 - (y + 0.5) / paint.SIZE))

    def bone(
        self, length: float, radius: float, rotation: Vector = (0, 0, 0), at: Vector = (0, 0, 0)
    ) -> None:
        """A long bone with a knob at each end, hanging down."""
        knob = 1.8 * radius
        profile = [
            (knob, 0),
            (0, knob),
            (-1.3 * knob, radius),
            (1.3 * knob - length, radius),
            (0.4 * knob - length, 0.9 * knob),
            (-length, 0),
        ]
        self.lathe("bone", profile, 5, at, rotation)

    def clip(
        self, name: str, frames: int, stance: Callable[[float], Stance], loop: bool = False
    ) -> None:
        """`stance` is asked for shares of the clip from 0 to 1."""
        times = np.arange(frames + 1) / KEYS_A_SECOND
        stances = [
            stance(min(1, key / (frames if loop else frames - 1))) for key in range(frames + 1)
        ]
        shifts = np.add(
            [each.get("shift", (0, 0, 0)) for each in stances], self.nodes[0].translation
        )
        tracks = [
            _parts.Track(
                channel=Channel.TRANSLATION,
                target=0,
                interpolation=Interpolation.LINEAR,
                width=3,
                times=times,
                values=shifts,
            )
        ]
        for index, node in enumerate(self.nodes):
            if any(node.name in each for each in stances):
                rotations = np.array(
                    [quaternion(each.get(node.name, (0, 0, 0))) for each in stances]
                )
                tracks.append(
                    _parts.Track(
                        channel=Channel.ROTATION,
                        target=index,
                        interpolation=Interpolation.SLERP,
                        width=4,
                        times=times,
                        values=rotations,
                    )
                )
        self.clips.append(
            _parts.Clip(name=name, seconds=frames / KEYS_A_SECOND, loop=loop, tracks=tracks)
        )

    def document(self) -> _parts.Document:
        meshes = [
            _parts.Mesh(
                name=node.name,
                node=index,
                positions=np.array(shape.positions),
                face_starts=np.arange(0, len(shape.corners) + 1, 3),
                corners=np.array(shape.corners),
                uv_sets=[_parts.UvSet(name="UVMap", uvs=np.array(shape.uvs))],
            )
            for index, (node, shape) in enumerate(zip(self.nodes, self.shapes, strict=True))
            if shape.corners
        ]
        material = _parts.Material(name=self.name, images=np.array([0]))
        model = _parts.Model(
            name=self.name, nodes=self.nodes, meshes=meshes, materials=[material], clips=self.clips
        )
        return _parts.Document(
            format="", metres_per_unit=1 / 32, models=[model], images=[paint.skin(self.name)]
        )


def through(*stances: Stance) -> Callable[[float], Stance]:
    """Eases from each stance to the next, evenly spaced."""

    def stance(factor: float) -> Stance:
        index = min(int(factor * (len(stances) - 1)), len(stances) - 2)
        t = factor * (len(stances) - 1) - index
        eased = t * t * (3 - 2 * t)
        first, second = stances[index : index + 2]
        blends = {
            name: np.multiply(first.get(name, (0, 0, 0)), 1 - eased)
            + np.multiply(second.get(name, (0, 0, 0)), eased)
            for name in first | second
        }
        return {name: (x, y, z) for name, (x, y, z) in blends.items()}

    return stance

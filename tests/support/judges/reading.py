"""What a judge tells of a file, as plain values. A field that it can't tell is None or empty.

All follow the document's conventions, whatever the judge's own are: Z is up, front faces are
counter-clockwise, v runs upward, and quaternions are x y z w and turn the usual way.
"""

from dataclasses import dataclass, field

import numpy as np

# Each clip is posed at these shares of its length. They fall between the keys of our samples, and
# on whole frames of an Action that lasts 24, where alone a baked rig is sure to match Blender's.
MOMENTS = (0, 7 / 24, 13 / 24, 19 / 24)


@dataclass(kw_only=True)
class Node:
    parent: str | None
    translation: np.ndarray
    rotation: np.ndarray
    scale: float = 1
    settings: dict = field(default_factory=dict)


@dataclass(kw_only=True)
class Material:
    texture: str = ""
    #: Of a texture within the model's file: RGBA bytes, top row first.
    pixels: np.ndarray | None = None
    #: By "ambient", "diffuse" and "specular": RGB from 0 to 1.
    colours: dict = field(default_factory=dict)
    shininess: float | None = None


@dataclass(kw_only=True)
class Mesh:
    """Its arrays but `triangles` have a row for each of the judge's vertices."""

    name: str = ""
    triangles: np.ndarray
    positions: np.ndarray
    normals: np.ndarray | None = None
    uvs: np.ndarray | None = None
    #: A column for each node. rollnw has four, as it doesn't say whose each weight is.
    weights: np.ndarray | None = None
    #: Positions and normals by vertex, then by frame or morph.
    frames: np.ndarray | None = None
    frame_normals: np.ndarray | None = None
    material: Material | None = None
    settings: dict = field(default_factory=dict)

    def corners(self, name="positions"):
        """That array by triangle, then by corner. This is the same however vertices are shared."""
        return getattr(self, name)[self.triangles]


@dataclass(kw_only=True)
class Pose:
    seconds: float
    #: By name, the 4x4 matrix into the model's space.
    nodes: dict
    #: By mesh, its vertices in the model's space, or None if the judge can't place them.
    positions: list


@dataclass(kw_only=True)
class Clip:
    seconds: float
    #: By the node's name and "translation", "rotation", "scale" or a setting: times and values.
    tracks: dict
    #: Each is (seconds, name).
    events: list = field(default_factory=list)
    #: By mesh, the seconds between its samples, and their positions by sample and vertex.
    samples: dict = field(default_factory=dict)
    #: One for each of MOMENTS.
    poses: list = field(default_factory=list)
    settings: dict = field(default_factory=dict)


@dataclass(kw_only=True)
class Reading:
    """Nodes and clips are by name, in the judge's order."""

    meshes: list
    nodes: dict = field(default_factory=dict)
    clips: dict = field(default_factory=dict)
    rest: Pose | None = None
    settings: dict = field(default_factory=dict)

    def corners(self, name="positions"):
        """Of all meshes together."""
        return np.concatenate([mesh.corners(name) for mesh in self.meshes])

    def posed_corners(self, pose):
        """Of all meshes together, in the model's space."""
        pairs = zip(self.meshes, pose.positions, strict=True)
        return np.concatenate([positions[mesh.triangles] for mesh, positions in pairs])


def rows(values, width, dtype=float):
    """As an array of that width, also if there are none."""
    return np.array(values, dtype).reshape(-1, width)

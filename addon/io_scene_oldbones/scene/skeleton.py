"""Maps an armature to the core's nodes, and back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
from bpy.types import Bone, Object
from mathutils import Matrix, Quaternion, Vector

from oldbones import _parts

from ..blender.hierarchy import parents_first
from . import models, settings, stored
from .names import name_of

# A rest pose is off by up to this after a trip through Blender's single precision.
_NOISE = 2e-5
# A few products of matrices round a position by up to this share of it.
_STEP = 2e-6


def to_quaternion(xyzw: tuple[float, ...]) -> Quaternion:
    return Quaternion((xyzw[3], *xyzw[:3])).normalized()


def to_xyzw(rotation: Quaternion) -> tuple[float, ...]:
    return (*rotation[1:], rotation[0])


def built_scale(node: _parts.Node) -> float:
    """Returns the scale to build into the offsets below a bone, since bones rest without one."""
    x, y, z = node.scale
    return x if x == y == z and 1e-3 < x < 1e3 else 1.0


@dataclass
class Skeleton:
    """Holds nodes with their bones. Parents come before their children."""

    unit: float
    nodes: list[_parts.Node] = field(default_factory=list)
    #: An export also makes nodes of objects, which have None here.
    bones: list[Bone] = field(default_factory=list)
    #: This has each node's axes in the model's space, without scale.
    matrices: list[Matrix] = field(default_factory=list)
    #: This is the scale that is built in at and above each node.
    sizes: list[float] = field(default_factory=list)
    #: This says for each node which of its translation, rotation and scale are still the file's.
    unchanged: dict[int, set[str]] = field(default_factory=dict)

    def above(self, parent: int) -> tuple[Matrix, float]:
        return (self.matrices[parent], self.sizes[parent]) if parent >= 0 else (Matrix(), 1.0)

    def add(self, node: _parts.Node, matrix: Matrix | None = None) -> None:
        parent_matrix, size = self.above(node.parent)
        offset = Vector(node.translation) * (self.unit * size)
        local = Matrix.LocRotScale(offset, to_quaternion(node.rotation), None)
        self.nodes.append(node)
        self.matrices.append(matrix or parent_matrix @ local)
        self.sizes.append(size * built_scale(node))

    def matrix(self, node: int) -> Matrix:
        """Returns the matrix from a node's space, in Blender's units, to the model's."""
        matrix, size = self.above(node)
        return matrix @ Matrix.Scale(size, 4)

    def rounding(self, node: int) -> float:
        """Returns how far single precision may put a point off, in a node's space.

        That grows with the distance from the origin, of the node and of the ends of its bone.
        """
        if node < 0 or not (bone := self.bones[node]):
            return 0
        reach = max(bone.head_local.length, bone.tail_local.length)
        return float(_STEP * reach / self.sizes[node])

    def bone_space(self, index: int, twist: Quaternion, size: float = 1) -> _parts.Bone:
        """Returns how a node's keys become its bone's, in an armature of that scale."""
        node = self.nodes[index]
        return _parts.Bone(
            translation=node.translation,
            rotation=node.rotation,
            twist=to_xyzw(twist),
            unit=self.unit * self.above(node.parent)[1] / size,
            scale=built_scale(node),
        )

    def bone_spaces(self, fps: float, twists: Sequence[Quaternion] = ()) -> _parts.BoneSpaces:
        """Returns the space of each node. `twists` replace the bones' own."""
        twists = twists or [Quaternion(bone.oldbones.twist) for bone in self.bones]
        bones = [self.bone_space(index, twist) for index, twist in enumerate(twists)]
        return _parts.BoneSpaces(fps=fps, bones=bones)


def rigid(matrix: Matrix) -> Matrix:
    """Returns the matrix without its scale and mirror."""
    rotation = matrix.to_3x3() * (-1 if matrix.is_negative else 1)
    return Matrix.LocRotScale(matrix.translation, rotation.to_quaternion().normalized(), None)


def node_at(skeleton: Skeleton, name: str, parent: int, matrix: Matrix) -> _parts.Node:
    parent_matrix, size = skeleton.above(parent)
    local = parent_matrix.inverted() @ matrix
    return _parts.Node(
        name=name,
        parent=parent,
        translation=tuple(local.translation / (skeleton.unit * size)),
        rotation=to_xyzw(local.to_quaternion()),
    )


def _keep_unmoved(node: _parts.Node, before: _parts.Node, reach: float) -> set[str]:
    """Gives the node the file's own values where it has them still, and returns their names."""
    rotation, old = to_quaternion(node.rotation), to_quaternion(before.rotation)
    same = {
        "translation": (Vector(node.translation) - Vector(before.translation)).length
        <= _NOISE * reach,
        "rotation": min((rotation - old).magnitude, (rotation + old).magnitude) <= 5 * _NOISE,
        "scale": (Vector(node.scale) - Vector(before.scale)).length
        <= _NOISE * Vector(node.scale).length,
    }
    kept = set(filter(same.__getitem__, same))
    for name in kept:
        setattr(node, name, getattr(before, name))
    return kept


def read(rig: Object | None, unit: float, model_id: str, base: list[_parts.Node]) -> Skeleton:
    """Returns the nodes of an armature, in its own space."""
    skeleton = Skeleton(unit)
    if rig:
        add_bones(skeleton, rig, model_id, base)
    return skeleton


def add_bones(
    skeleton: Skeleton,
    rig: Object,
    model_id: str,
    base: list[_parts.Node],
    left_out: Collection[Bone] = (),
    rest: Matrix | None = None,
    above: int = _parts.NONE,
) -> dict[Bone, int]:
    """Adds the bones below the node `above`, and returns the node that each moves with.

    `rest` leads from the armature's space to the skeleton's.
    """
    unit = skeleton.unit
    records = {bone: stored.recall(bone, model_id) for bone in rig.data.bones}
    # A duplicated bone has its original's record.
    owners: dict[int, Bone] = {}
    for bone in sorted(records, key=lambda bone: bone.name != records[bone].get("shown")):
        if records[bone] and owners.setdefault(records[bone]["origin"], bone) != bone:
            records[bone] = {}
    indices: dict[Bone, int] = {}
    reach = max([bone.head_local.length for bone in records], default=0) / unit
    as_in_file = sorted(records, key=lambda bone: records[bone].get("origin", np.inf))
    for bone in parents_first(as_in_file):
        parent = indices.get(bone.parent, above)
        if bone in left_out:
            indices[bone] = parent
            continue
        matrix = rigid(rest @ models.node_matrix(bone)) if rest else models.node_matrix(bone)
        node = node_at(skeleton, bone.name, parent, matrix)
        node.scale = tuple(bone.oldbones.built_scale * value for value in bone.oldbones.posed_scale)
        indices[bone] = len(skeleton.nodes)
        record = records[bone]
        if 0 <= record.get("origin", -1) < len(base):
            before = base[record["origin"]]
            node.name, node.origin = name_of(bone, record), record["origin"]
            node.attributes = dict(before.attributes)
            own_reach = max(reach, 1e-3) / skeleton.above(node.parent)[1]
            skeleton.unchanged[indices[bone]] = _keep_unmoved(node, before, own_reach)
            if "rotation" in skeleton.unchanged[indices[bone]]:
                # Its children's offsets are then measured along the axes that the file gives it.
                axes = skeleton.above(parent)[0].to_3x3() @ to_quaternion(node.rotation).to_matrix()
                matrix = Matrix.LocRotScale(matrix.translation, axes, None)
        node.attributes = settings.read(bone, node.attributes)
        skeleton.add(node, matrix)
        skeleton.bones.append(bone)
    return indices

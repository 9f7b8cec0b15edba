"""Orders objects and bones by their parents, and parents objects to bones."""

from collections.abc import Iterable

from bpy.types import Bone, Object
from mathutils import Matrix

from . import compat


def parents_first(items: Iterable[Object | Bone]) -> list[Object | Bone]:
    """Returns the items and all their parents, in their own order as far as the tree allows."""
    placed: dict[Object | Bone, None] = {}
    for item in items:
        chain = []
        while item and item not in placed:
            chain.append(item)
            item = item.parent
        placed.update(dict.fromkeys(reversed(chain)))
    return list(placed)


def tail_matrix(bone: Bone) -> Matrix:
    """Returns the matrix at the bone's tail, which is where its child objects are attached."""
    return bone.matrix_local @ Matrix.Translation((0, bone.length, 0))


def parent_to_bone(item: Object, rig: Object, bone: Bone, matrix: Matrix) -> None:
    """Parents the object to the bone, with that matrix in the armature's space."""
    item.parent, item.parent_type, item.parent_bone = rig, "BONE", bone.name
    item.matrix_parent_inverse = tail_matrix(bone).inverted() @ matrix


def select_bone(rig: Object, bone: Bone) -> None:
    compat.select_only(rig.pose.bones[bone.name])
    rig.data.bones.active = bone

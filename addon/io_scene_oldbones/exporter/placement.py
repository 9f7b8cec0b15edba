"""Finds where each object rests in the model's space, and where that space lies as clips play."""

from bpy.types import Depsgraph, Object
from mathutils import Matrix

from ..blender.hierarchy import tail_matrix
from ..scene import trees
from .contents import Contents


def _basis(item: Object) -> Matrix:
    """Returns its own transform. A scale of nothing would lose its shape, and counts as 1."""
    if item.matrix_basis.determinant():
        return item.matrix_basis
    rotations = {"QUATERNION": item.rotation_quaternion, "AXIS_ANGLE": None}
    rotation = rotations.get(item.rotation_mode, item.rotation_euler)
    return Matrix.LocRotScale(item.location, rotation, [value or 1 for value in item.scale])


def _on_parent(item: Object) -> Matrix:
    """Returns its matrix in its parent's space, with the parent's bones at rest."""
    within = item.matrix_parent_inverse @ _basis(item) if item.parent else _basis(item)
    bone = (
        item.parent_type == "BONE" and item.parent and item.parent.data.bones.get(item.parent_bone)
    )
    return tail_matrix(bone) @ within if bone and not bone.use_relative_parent else within


class Placement:
    """Is made while the scene is at rest. With `is_posed`, its armatures are not."""

    def __init__(self, contents: Contents, centres: bool, is_posed: bool) -> None:
        self.contents, self.is_posed = contents, is_posed
        #: This has each object's matrix in the model's space.
        self.rests: dict[Object, Matrix] = {}
        #: This leads from the world to the model's space.
        self.space = Matrix()
        #: The model's space goes wherever this object does.
        self.top = contents.top or trees.root_of(contents.model)
        if contents.anchor:
            self._anchor(contents.anchor)
        elif self.top:
            self.rests[self.top] = Matrix()
            self.space = self._world(self.top).inverted_safe()
        elif centres and contents.objects:
            self.space = Matrix.Translation(-self._world(contents.objects[0]).translation)
        for item in contents.objects:
            if item.parent in self.rests and self._follows_parent(item):
                self.rests.setdefault(item, self.rests[item.parent] @ _on_parent(item))
            else:
                self.rests.setdefault(item, self.space @ self._world(item))

    def _follows_parent(self, item: Object) -> bool:
        is_free = self.contents.is_steered(item) or (self.is_posed and item.parent_type == "BONE")
        return not (
            (is_free or (item == self.contents.top and item.parent))
            and item.matrix_world.determinant()
        )

    def _world(self, item: Object) -> Matrix:
        if not self._follows_parent(item):
            return item.matrix_world.copy()
        return self._world(item.parent) @ _on_parent(item) if item.parent else _basis(item)

    def _anchor(self, anchor: Object) -> None:
        """Leaves out where an imported model stands in the scene, and how an armature is turned."""
        chain, item = Matrix(), anchor
        while item != self.contents.top:
            chain, item = _on_parent(item) @ chain, item.parent
        chain = _basis(item) @ chain
        if anchor.pose:
            is_unscaled = all(abs(value - 1) < 1e-5 for value in chain.to_scale())
            rest = Matrix() if is_unscaled else Matrix.Diagonal(chain.to_scale()).to_4x4()
        else:
            rest = Matrix.Translation(-chain.translation) @ chain
        self.rests[anchor] = rest
        self.space = rest @ self._world(anchor).inverted_safe()

    def space_in(self, graph: Depsgraph) -> Matrix:
        """Returns the matrix from the world to the model's space, wherever it was carried to."""
        top = self.top
        if not top:
            return self.space
        return self.rests[top] @ top.evaluated_get(graph).matrix_world.inverted_safe()

"""Finds a node in the scene, where it is a bone or an artist's own object."""

from typing import Any, NamedTuple

from bpy.types import Bone, Context, FCurve, Object, PropertyGroup
from mathutils import Matrix

from ....blender import compat, data_paths
from ....blender.hierarchy import parent_to_bone
from ....scene import actions, models, scope, stored
from . import objects


class Node(NamedTuple):
    #: This is the bone's armature, or the object itself. Its Actions key the node's values.
    owner: Object
    bone: Bone | None = None

    @property
    def block(self) -> Bone | Object:
        """Returns what has its settings at rest."""
        return self.bone or self.owner

    @property
    def settings(self) -> Any:
        return self.block.oldbones_nwn

    @property
    def type(self) -> str:
        return str(self.settings.node_type) if self.bone else objects.type_of(self.owner)

    @property
    def posed(self) -> Any:
        """Returns what has the properties that clips key."""
        return self.owner.pose.bones[self.bone.name] if self.bone else self.owner

    def path(self, name: str) -> str:
        return data_paths.property_path(self.bone.name, name) if self.bone else f'["{name}"]'

    def curves(self) -> dict[str, list[FCurve]]:
        """Returns the curves of the values that the active clip keys, by the settings' names."""
        action, prefix = actions.active(self.owner), self.path("")[:-2]
        found: dict[str, list[FCurve]] = {}
        for curve in compat.fcurves(action, self.owner) if action else ():
            if curve.data_path.startswith(prefix):
                found.setdefault(curve.data_path[len(prefix) : -2], []).append(curve)
        return found

    def children(self, kind: str) -> list[Object]:
        name = self.bone.name if self.bone else ""
        return [o for o in self.owner.children if o.type == kind and o.parent_bone == name]

    def align(self, item: Object) -> None:
        """Puts a child on the node's axes. That of a bone leaves them when the tail is moved."""
        item.matrix_basis = Matrix()
        if self.bone:
            parent_to_bone(item, self.owner, self.bone, models.node_matrix(self.bone))
        else:
            item.matrix_parent_inverse = Matrix()

    def attach(self, item: Object) -> None:
        """Puts an object that only shows the node into the model, on the node's axes."""
        for collection in self.owner.users_collection:
            collection.objects.link(item)
        item.parent = self.owner
        self.align(item)
        # Its node is what is exported.
        item.lock_location = item.lock_rotation = item.lock_scale = (True, True, True)


def bone_of(rig: Object, item: Object) -> Bone | None:
    """Returns the node that a mesh or lamp belongs to."""
    if item.parent_type == "BONE":
        return rig.data.bones.get(item.parent_bone)
    # A skin is parented to no bone, but has its node's name in the file.
    name = stored.recall(item.data).get("name") if item.type == "MESH" else None
    return next(
        (bone for bone in rig.data.bones if name and stored.recall(bone).get("name") == name), None
    )


def of_object(item: Object) -> Node | None:
    """Returns the node that the object is or shows. That of an armature is its active bone."""
    if item.pose:
        bone = item.data.bones.active
        return Node(item, bone) if bone and item.mode != "EDIT" else None
    if objects.is_own(item):
        return Node(item)
    if item.parent and item.parent.pose:
        bone = bone_of(item.parent, item)
        return bone and Node(item.parent, bone)
    is_shown = scope.is_preview(item) or item.type == "LIGHT"
    return Node(item.parent) if is_shown and item.parent and item.parent.type == "EMPTY" else None


def active(context: Context) -> Node | None:
    item = context.view_layer.objects.active
    return item and of_object(item)


def with_settings(group: PropertyGroup, context: Context) -> list[Node]:
    """Returns the nodes that have the group. Several armatures may share their bones."""
    block = group.id_data
    if isinstance(block, Object):
        return [Node(block)]
    bone = next((bone for bone in block.bones if bone.oldbones_nwn == group), None)
    rigs = (item for item in context.view_layer.objects[:] if bone and item and item.data == block)
    return [Node(rig, bone) for rig in rigs]

"""Makes nodes of a model's bones, and of its objects that move.

A new node has no scale at rest. Whatever scale or mirror an object has goes into its vertices.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
from bpy.types import ID, Bone, Object
from mathutils import Matrix, Quaternion, Vector

from oldbones import _parts

from ..scene import skeleton
from ..scene.skeleton import Skeleton, node_at, rigid
from . import controls, tracks
from .animation import Animation
from .contents import MOVING_PATHS, Contents
from .context import ExportContext
from .placement import Placement


@dataclass
class Joint:
    """Names the object, bone or instance behind a node."""

    #: Without one, the node stays at the model's origin.
    item: Object | None
    #: This leads from the node's space to that of the object, bone or instance.
    correction: Matrix
    #: Its F-curves alone don't tell where it is, so Blender must evaluate it.
    evaluated: bool
    bone: Bone | None = None
    instance: Hashable = None


def _signed_size(matrix: Matrix) -> float:
    return float(np.cbrt(matrix.to_3x3().determinant()))


def is_similar(matrix: Matrix) -> bool:
    """Tells whether the matrix only moves, rotates, mirrors and scales evenly."""
    axes = np.array(matrix.to_3x3())
    square = _signed_size(matrix) ** 2
    return square > 0 and bool(abs(axes @ axes.T - square * np.identity(3)).max() <= 1e-4 * square)


def _is_identity(matrix: Matrix) -> bool:
    return bool(abs(np.array(matrix) - np.identity(4)).max() <= 1e-5)


def _has_deltas(item: Object) -> bool:
    return bool(
        item.delta_location != Vector()
        or Vector(item.delta_rotation_euler) != Vector()
        or item.delta_rotation_quaternion != Quaternion()
        or item.delta_scale != Vector((1, 1, 1))
    )


class Hierarchy:
    def __init__(
        self,
        exporting: ExportContext,
        contents: Contents,
        animation: Animation,
        placement: Placement,
    ) -> None:
        self.exporting, self.contents, self.animation = exporting, contents, animation
        self.placement, self.rests = placement, placement.rests
        self.skeleton = Skeleton(exporting.unit)
        self.joints: list[Joint] = []
        #: This says how each node's F-curves are read.
        self.spaces: list[_parts.Bone] = []
        self.bindings: dict[ID, dict[str, tracks.Binding]] = {}
        #: This has the node that each object, or bone of an object, moves with.
        self.node_of: dict[Object | tuple[Object, str], int] = {}
        #: These are the bones that only steer others.
        self.left_out: set[Bone] = set()
        #: This has the node that holds each object's settings.
        self.described: dict[Object, int] = {}
        anchor = contents.anchor
        #: An imported armature's bones have no node above them, so they take the motion of these.
        self.above_rig = [
            o for o in contents.objects if anchor and anchor.pose and _is_above(o, anchor)
        ]
        self._add_all()

    def moves(self, item: Object) -> bool:
        """Tells whether it moves on its parent."""
        paths = self.animation.keyed_paths(item)
        return self.contents.is_steered(item) or any(p.startswith(MOVING_PATHS) for p in paths)

    def add(self, joint: Joint, name: str, rest: Matrix, parent: int) -> int:
        """Adds a node for an object or instance that has that matrix at rest, and returns it."""
        matrix = rigid(rest)
        self.skeleton.add(node_at(self.skeleton, name, parent, matrix), matrix)
        self.skeleton.bones.append(None)
        index, size = len(self.joints), joint.item.scale.x if joint.item else 1
        joint.correction = rest.inverted_safe() @ self.skeleton.matrix(index)
        self.joints.append(joint)
        self.spaces.append(_parts.Bone(unit=self.skeleton.unit, scale=1 / (size or 1)))
        return index

    def add_follower(self, name: str, parent: int) -> int:
        """Adds a node that is always where its parent is, and returns it."""
        self.skeleton.add(_parts.Node(name=name, parent=parent))
        self.skeleton.bones.append(None)
        above = self.joints[parent] if parent >= 0 else Joint(None, Matrix(), False)
        self.joints.append(replace(above, evaluated=False))
        self.spaces.append(_parts.Bone(unit=self.skeleton.unit))
        return len(self.joints) - 1

    def describe(self, item: Object, index: int) -> None:
        """Gives the node the object's settings, and the keys of those."""
        group, node = self.contents.nodes[item], self.skeleton.nodes[index]
        self.described[item] = index
        node.attributes = node.attributes | group.node_attributes()
        for keyable in group.keyables():
            bindings = self.bindings.setdefault(keyable.owner, {})
            bindings[keyable.path] = tracks.setting_binding(keyable, index)

    def _add_object(self, item: Object, parent: int) -> int:
        rest, above = self.rests[item], self.skeleton.matrix(parent)
        # Its F-curves then give its transform on its parent's node.
        plain = (
            not self.contents.is_steered(item)
            and item.scale.x > 0
            and is_similar(item.matrix_basis)
            and _is_identity((above @ item.matrix_basis).inverted_safe() @ rest)
            and self.skeleton.above(parent)[1] == 1
            and not _has_deltas(item)
            and not any(path.startswith("delta_") for path in self.animation.keyed_paths(item))
        )
        index = self.add(
            Joint(item, Matrix(), self.moves(item) and not plain), item.name, rest, parent
        )
        if plain:
            self.bindings.setdefault(item, {}).update(tracks.object_bindings(item, index))
        return index

    def _add_bones(self, rig: Object, above: int) -> None:
        exporting, rest, first = self.exporting, self.rests[rig], len(self.joints)
        is_anchor, is_as_it_is = rig == self.contents.anchor, rest == Matrix()
        left_out = set[Bone]()
        if exporting.options.deform_only:
            left_out = controls.control_bones(rig, self.contents.objects)
        if exporting.has_surfaces:
            left_out = {bone for bone in left_out if not bone.name.lower().startswith("tag_")}
        self.left_out |= left_out
        base = exporting.base_model.nodes if is_anchor else []
        placed = None if is_as_it_is else rest
        nodes = skeleton.add_bones(
            self.skeleton, rig, exporting.model_id, base, left_out, placed, above
        )
        self.node_of |= {(rig, bone.name): node for bone, node in nodes.items()}
        evaluated = controls.evaluated_bones(rig, left_out, self.contents.driven_paths(rig))
        is_carried = is_anchor and any(map(self.moves, self.above_rig))
        size, is_direct = (1, True) if is_as_it_is else (_signed_size(rest) or 1, is_similar(rest))
        for index, bone in enumerate(self.skeleton.bones[first:], first):
            node = self.skeleton.nodes[index]
            is_aimed = node.origin == _parts.NONE and bone.oldbones.is_property_set("twist")
            if is_aimed and Vector(node.rotation[:3]).length < 1e-5:
                node.rotation = (0, 0, 0, 1)  # The rest is Blender's rounding.
            correction = (rest @ bone.matrix_local).inverted_safe() @ self.skeleton.matrix(index)
            needs_scene = bone in evaluated or not is_direct or (is_carried and not bone.parent)
            self.joints.append(Joint(rig, correction, needs_scene, bone))
            self.spaces.append(
                self.skeleton.bone_space(index, Quaternion(bone.oldbones.twist), size)
            )
        trusted = exporting.same_unit and is_as_it_is
        found = tracks.bone_bindings(self.skeleton, rig, first, trusted, self.animation)
        self.bindings.setdefault(rig, {}).update(found)

    def _add_all(self) -> None:
        contents, options = self.contents, self.exporting.options
        objects = contents.objects
        parents = {item.parent for item in objects}
        shown = {*contents.drawn, *contents.instancers}
        aimed_at: set[Object] = set()
        if options.deform_only and any(item.type == "EMPTY" for item in objects):
            holders = [*objects, *(bone for o in objects if o.pose for bone in o.pose.bones)]
            aimed_at = {item for holder in holders for item, _ in controls.targets_of(holder)}
        # The imported nodes come first, whatever else there is.
        for item in dict.fromkeys([*self.above_rig, *objects]):
            on_bone = (item.parent, item.parent_bone) if item.parent_type == "BONE" else None
            node = self.node_of.get(on_bone, self.node_of.get(item.parent, _parts.NONE))
            is_shown = item in shown
            is_marker = item.type == "EMPTY" and options.empties and item not in aimed_at
            is_marker = is_marker or item in contents.nodes
            matters = item in parents or item.type == "ARMATURE" or is_shown
            is_fixed = item in self.above_rig or item == contents.top
            if not is_fixed and ((is_marker and not is_shown) or (matters and self.moves(item))):
                node = self._add_object(item, node)
                if item in contents.nodes:
                    self.describe(item, node)
            self.node_of[item] = node
            if item.pose and (item == contents.anchor or item not in self.above_rig):
                self._add_bones(item, node)


def _is_above(item: Object, child: Object | None) -> bool:
    """Tells whether the item is the child itself, or one of its parents."""
    while child and child != item:
        child = child.parent
    return bool(child)

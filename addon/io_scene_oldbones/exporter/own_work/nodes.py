"""Makes nodes of an artist's bones, and of the objects that move.

Nodes have no scale at rest. Whatever scale or mirror an object has goes into its vertices.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from bpy.types import ID, Bone, Object
from mathutils import Matrix, Quaternion, Vector

from oldbones import _parts

from ...blender import data_paths
from ...scene import settings
from ...scene.skeleton import Skeleton, node_at
from .. import controls, tracks
from ..context import Options
from ..evaluation import Channel, Joint

_MOVING_PATHS = ("location", "rotation_", "scale", "delta_")


def _signed_size(matrix: Matrix) -> float:
    return float(np.cbrt(matrix.to_3x3().determinant()))


def is_similar(matrix: Matrix) -> bool:
    """Tells whether the matrix only moves, rotates, mirrors and scales evenly."""
    axes = np.array(matrix.to_3x3())
    square = _signed_size(matrix) ** 2
    return square > 0 and np.allclose(axes @ axes.T, square * np.identity(3), atol=1e-4 * square)


def _rigid(matrix: Matrix) -> Matrix:
    rotation = matrix.to_3x3() * (-1 if matrix.is_negative else 1)
    return Matrix.LocRotScale(matrix.translation, rotation.to_quaternion().normalized(), None)


def _is_identity(matrix: Matrix) -> bool:
    return np.allclose(matrix, np.identity(4), atol=1e-6)


@dataclass
class Hierarchy:
    options: Options
    skeleton: Skeleton
    #: This leads from the world to the model's space.
    space: Matrix
    #: This has each object's matrix in the model's space, with all armatures at rest.
    rests: dict[Object, Matrix]
    keyed: set[Channel]
    joints: list[Joint] = field(default_factory=list)
    #: This says how each node's F-curves are read.
    bones: list[_parts.Bone] = field(default_factory=list)
    bindings: dict[ID, dict[str, tracks.Binding]] = field(default_factory=dict)
    #: This has the node that each object, or bone of an object, moves with.
    node_of: dict[Object | tuple[Object, str], int] = field(default_factory=dict)

    def keyed_paths(self, owner: ID) -> set[str]:
        return {path for block, path, _ in self.keyed if block == owner}

    def _add(self, joint: Joint, rest: Matrix, parent: int) -> _parts.Node:
        matrix = _rigid(rest)
        node = node_at(self.skeleton, (joint.bone or joint.item).name, parent, matrix)
        node.attributes = settings.read(joint.bone, {}) if joint.bone else {}
        self.skeleton.add(node, matrix)
        self.joints.append(replace(joint, correction=rest.inverted_safe() @ matrix))
        return node

    def _bind(self, owner: Object, bone: Bone | None) -> None:
        """Notes the data paths that move the latest node.

        An object's unkeyed values are its own.
        """
        mode = (owner.pose.bones[bone.name] if bone else owner).rotation_mode
        for channel, (name, rest) in tracks.transform_paths(mode, bone).items():
            target = _parts.CurveSet(
                channel=channel, target=len(self.joints) - 1, rotation_mode=mode, width=len(rest)
            )
            path = f"{data_paths.bone_path(bone.name)}.{name}" if bone else name
            values = rest if bone else tuple(getattr(owner, name))
            self.bindings.setdefault(owner, {})[path] = tracks.Binding(target, values, "", False)

    def _moves(self, item: Object) -> bool:
        paths = (*self.keyed_paths(item), *controls.driven_paths(item))
        return self._is_steered(item) or any(path.startswith(_MOVING_PATHS) for path in paths)

    def _is_steered(self, item: Object) -> bool:
        parent = item.parent
        return bool(
            any(not constraint.mute for constraint in item.constraints)
            or item.rigid_body
            or any(path.startswith(_MOVING_PATHS) for path in controls.driven_paths(item))
            or (parent and (item.parent_type.startswith("VERTEX") or parent.type == "CURVE"))
        )

    def _add_object(self, item: Object, parent: int) -> None:
        rest, size = self.rests[item], item.scale.x
        above = self.skeleton.matrix(parent)
        # Its F-curves then give its transform on its parent's node.
        plain = (
            not self._is_steered(item)
            and size > 0
            and is_similar(item.matrix_basis)
            and _is_identity((above @ item.matrix_basis).inverted_safe() @ rest)
            and (item.parent or _is_identity(self.space))
            and item.delta_location == Vector()
            and Vector(item.delta_rotation_euler) == Vector()
            and item.delta_rotation_quaternion == Quaternion()
            and item.delta_scale == Vector((1, 1, 1))
            and not any(path.startswith("delta_") for path in self.keyed_paths(item))
        )
        self._add(Joint(item, None, Matrix(), self._moves(item) and not plain), rest, parent)
        self.bones.append(_parts.Bone(unit=self.skeleton.unit, scale=1 / (size or 1)))
        self._bind(item, None)

    def _is_posed_unkeyed(self, rig: Object, bone: Bone) -> bool:
        posed, path = rig.pose.bones[bone.name], data_paths.bone_path(bone.name)
        return any(
            abs(value - rest[index]) > 1e-6 and (rig, f"{path}.{name}", index) not in self.keyed
            for name, rest in tracks.transform_paths(posed.rotation_mode, bone).values()
            for index, value in enumerate(getattr(posed, name))
        )

    def _add_bones(self, rig: Object, objects: list[Object]) -> None:
        left_out = controls.control_bones(rig, objects) if self.options.deform_only else set()
        evaluated = controls.evaluated_bones(rig, left_out)
        rest = self.rests[rig]
        for bone in sorted(rig.data.bones, key=lambda bone: len(bone.parent_recursive)):
            parent = self.node_of[(rig, bone.parent.name) if bone.parent else rig]
            self.node_of[rig, bone.name] = parent if bone in left_out else len(self.joints)
            if bone in left_out:
                continue
            direct = is_similar(rest) and bone not in evaluated
            joint = Joint(rig, bone, Matrix(), not direct or self._is_posed_unkeyed(rig, bone))
            node = self._add(joint, rest @ bone.matrix_local, parent)
            unit = self.skeleton.unit / (_signed_size(rest) or 1)
            self.bones.append(
                _parts.Bone(translation=node.translation, rotation=node.rotation, unit=unit)
            )
            self._bind(rig, bone)

    def add_all(self, objects: list[Object], exported: set[Object]) -> None:
        """Adds the nodes of all the objects. Parents must come before their children."""
        holders = [*objects, *(bone for o in objects if o.pose for bone in o.pose.bones)]
        aimed_at = {item for holder in holders for item, _ in controls.targets_of(holder)}
        parents = {item.parent for item in objects}
        for item in objects:
            on_bone = (item.parent, item.parent_bone) if item.parent_type == "BONE" else None
            parent = self.node_of.get(on_bone, self.node_of.get(item.parent, _parts.NONE))
            is_control = self.options.deform_only and item in aimed_at
            is_marker = item.type == "EMPTY" and self.options.empties and not is_control
            matters = item in parents or item.type == "ARMATURE" or item in exported
            if is_marker or (matters and self._moves(item)):
                self._add_object(item, parent)
                parent = len(self.joints) - 1
            self.node_of[item] = parent
            if item.type == "ARMATURE":
                self._add_bones(item, objects)

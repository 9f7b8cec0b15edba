"""Notes where joints are as a clip plays, and then works out their nodes' matrices all at once."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
from bpy.types import Depsgraph, Object
from mathutils import Matrix

from oldbones import _parts

from ..blender import bulk
from .instances import Seen
from .nodes import Hierarchy


class JointMatrices:
    def __init__(self, hierarchy: Hierarchy, nodes: Sequence[int]) -> None:
        self.hierarchy, self.nodes = hierarchy, nodes
        self.joints = [hierarchy.joints[index] for index in nodes]
        own = [joint for joint in self.joints if joint.item and not joint.instance]
        self.objects: frozenset[Object] = frozenset(joint.item for joint in own)
        self.bones = frozenset(joint.bone.name for joint in own if joint.bone)
        rigs: set[Object] = {joint.item for joint in own if joint.bone}
        self._rigs = {
            rig: {name: i for i, name in enumerate(rig.pose.bones.keys())} for rig in rigs
        }
        self._corrections = np.array([each.correction for each in self.joints]).reshape(-1, 4, 4)
        self._places = [column for column, joint in enumerate(self.joints) if joint.instance]
        self._last = dict.fromkeys(self.objects, (object(), np.empty(0)))
        self._start()

    def _start(self) -> None:
        self._count = 0
        self._worlds: dict[Object, list[_parts.Array]] = defaultdict(list)
        self._poses: dict[Object, list[_parts.Array]] = defaultdict(list)
        self._instances: dict[int, list[_parts.Array]] = defaultdict(list)

    def _of_instance(self, column: int, seen: dict[Hashable, Seen]) -> _parts.Array:
        joint = self.joints[column]
        if joint.instance in seen:
            return seen[joint.instance].matrix
        rest = self.hierarchy.skeleton.matrix(self.nodes[column])
        return np.array(rest @ joint.correction.inverted_safe())

    def note(self, graph: Depsgraph, space: Matrix, seen: dict[Hashable, Seen]) -> None:
        self._count += 1
        for item in self.objects:
            shown = item.evaluated_get(graph)
            world = space @ shown.matrix_world
            # Making an array of a matrix is slow, and most objects stand still.
            if (rows := bulk.rows_of(world)) != self._last[item][0]:
                self._last[item] = rows, np.array(world)
            self._worlds[item].append(self._last[item][1])
            if item in self._rigs:
                self._poses[item].append(bulk.get(shown.pose.bones, "matrix", np.float32, 16))
        for column in self._places:
            self._instances[column].append(self._of_instance(column, seen))

    def take(self) -> _parts.Array:
        """Returns a row for each moment that was noted since the last call."""
        worlds = {item: np.array(own) for item, own in self._worlds.items()}
        poses = {item: np.array(own) for item, own in self._poses.items()}
        columns = []
        for column, joint in enumerate(self.joints):
            if joint.instance:
                columns.append(np.array(self._instances[column]))
            elif joint.bone:
                own = poses[joint.item][:, self._rigs[joint.item][joint.bone.name]]
                columns.append(worlds[joint.item] @ own.reshape(-1, 4, 4).transpose(0, 2, 1))
            else:
                still = np.broadcast_to(np.identity(4), (self._count, 4, 4))
                columns.append(worlds[joint.item] if joint.item else still)
        rows = np.stack(columns, 1) if columns else np.empty((self._count, 0, 4, 4))
        self._start()
        return np.asarray(rows @ self._corrections)

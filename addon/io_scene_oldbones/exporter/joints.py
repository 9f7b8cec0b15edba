"""Tracks for nodes whose motion Blender has evaluated."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from bpy.types import Bone, Depsgraph, Object
from mathutils import Matrix

from oldbones import _core, _parts

from ..blender import bulk
from ..scene.skeleton import Skeleton


@dataclass
class Joint:
    """The object or bone behind a node."""

    item: Object
    bone: Bone | None
    #: From the node's space to that of the object or bone.
    correction: Matrix
    #: Whether its F-curves don't tell where it is.
    evaluated: bool


class Recorder:
    """Notes where each joint is, moment by moment."""

    def __init__(self, skeleton: Skeleton, joints: list[Joint], space: Matrix | None) -> None:
        """`space` leads from the world to the model's space. None is the armature's own."""
        self.skeleton, self.joints, self.space = skeleton, joints, space
        self.worlds: dict[Object, list[Matrix]] = {joint.item: [] for joint in joints}
        self.poses: dict[Object, list[_parts.Array]] = {j.item: [] for j in joints if j.bone}

    def note(self, graph: Depsgraph) -> None:
        for item, worlds in self.worlds.items():
            shown = item.evaluated_get(graph)
            worlds.append(self.space @ shown.matrix_world if self.space else Matrix())
            if item in self.poses:
                self.poses[item].append(bulk.get(shown.pose.bones, "matrix", np.float32, 16))

    def _matrices(self, index: int, count: int) -> _parts.Array:
        if index < 0:
            return np.broadcast_to(np.identity(4), (count, 4, 4))
        joint = self.joints[index]
        matrices = np.array(self.worlds[joint.item])
        if joint.bone:
            row = joint.item.pose.bones.find(joint.bone.name)
            posed = np.array([pose[row] for pose in self.poses[joint.item]])
            matrices = matrices @ posed.reshape(-1, 4, 4).transpose(0, 2, 1)
        matrices = matrices @ np.array(joint.correction)
        matrices[:, :3, 3] /= self.skeleton.unit
        return matrices

    def tracks(
        self, times: _parts.Array, nodes: Iterable[int], warnings: list[str]
    ) -> list[_parts.Track]:
        found = []
        for index in nodes:
            node = self.skeleton.nodes[index]
            pair = [self._matrices(each, len(times)) for each in (index, node.parent)]
            columns = np.stack(pair, 1).transpose(0, 1, 3, 2)
            tracks, said = _core.tracks_of_poses(node, index, times, columns)
            found += tracks
            warnings += [warning for warning in said if warning not in warnings]
        return found

"""Plays a clip in Blender, and notes where the joints are and what shapes the meshes take."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
from bpy.types import Depsgraph, Object
from mathutils import Matrix

from oldbones import CantHoldError, Culprit, _deforming, _parts, _sampling

from ..blender import bulk, data_paths
from ..blender.steps import Steps
from . import instances
from .clip_sources import ClipSpan
from .evaluation import Evaluator
from .instances import Seen
from .nodes import Hierarchy
from .pieces import Piece, evaluated_mesh, positions_again

# The time between two keys is halved at most so often, which makes a jump in the motion sharp.
_MOST_HALVINGS = 5


def _is_hidden(item: Object) -> bool:
    return bool(item.hide_viewport or item.hide_render)


@dataclass
class Recording:
    """Holds one clip as Blender plays it, in the model's space and Blender's units."""

    times: _parts.Array
    #: This has a row for each time, with each node's matrix.
    matrices: _parts.Array
    #: These have each sampled piece's vertices, and whether each that blinks is hidden.
    shapes: dict[Piece, _parts.Array]
    hidden: dict[Piece, _parts.Array]
    #: This has the values of keyed properties, by their owner and data path.
    values: dict[tuple[object, str], _parts.Array]


@dataclass
class Recorder:
    """Works while its evaluator is playing the span."""

    hierarchy: Hierarchy
    evaluator: Evaluator
    span: ClipSpan
    #: The model travels in this clip, so its space stays where it is at the start.
    travels: bool
    _space: Matrix | None = field(default=None, init=False)

    def _go_to(self, time: float) -> tuple[Depsgraph, Matrix]:
        graph = self.evaluator.graph_at(float(self.span.frames(np.array(time))))
        if not (self.travels and self._space):
            self._space = self.hierarchy.placement.space_in(graph)
        return graph, self._space

    def _matrices(
        self, graph: Depsgraph, space: Matrix, seen: dict[Hashable, Seen]
    ) -> _parts.Array:
        hierarchy, rows = self.hierarchy, []
        worlds: dict[Object | None, _parts.Array] = {None: np.identity(4)}
        poses: dict[Object, dict[str, _parts.Array]] = {}
        for index, joint in enumerate(hierarchy.joints):
            item = joint.item
            if joint.instance:
                rest = np.array(hierarchy.skeleton.matrix(index) @ joint.correction.inverted_safe())
                rows.append(seen[joint.instance].matrix if joint.instance in seen else rest)
                continue
            if item and item not in worlds:
                worlds[item] = np.array(space @ item.evaluated_get(graph).matrix_world)
            if item and joint.bone and item not in poses:
                bones = item.evaluated_get(graph).pose.bones
                columns = bulk.get(bones, "matrix", np.float32, 16).reshape(-1, 4, 4)
                poses[item] = dict(
                    zip(bones.keys(), worlds[item] @ columns.transpose(0, 2, 1), strict=True)
                )
            rows.append(poses[item][joint.bone.name] if joint.bone else worlds[item])
        return np.array(rows).reshape(-1, 4, 4)

    def _corrected(self, rows: list[_parts.Array]) -> _parts.Array:
        corrections = [joint.correction for joint in self.hierarchy.joints]
        return np.array(rows) @ np.array(corrections).reshape(-1, 4, 4)

    def _shape_of_instances(
        self, piece: Piece, seen: dict[Hashable, Seen], when: str
    ) -> _parts.Array:
        parts = []
        for key, instance in piece.instances.items():
            count, now = len(instance.scene_mesh.mesh.positions), seen.get(key)
            if now and len(now.positions) != count:
                raise CantHoldError(
                    f'an instance of "{piece.item.name}" has {len(now.positions)} vertices {when}, '
                    f"but {count} at first; give each instance one mesh throughout",
                    culprit=Culprit("mesh", piece.item.name),
                )
            is_shown = now and not _is_hidden(piece.item)
            parts.append(
                _deforming.moved(now.positions, now.matrix)
                if now and is_shown
                else np.full((count, 3), np.nan)
            )
        return np.concatenate(parts)

    def _shape(
        self, piece: Piece, graph: Depsgraph, space: Matrix, seen: dict[Hashable, Seen]
    ) -> _parts.Array:
        """Returns its vertices, with NaN for those that are hidden."""
        when = f"at frame {graph.scene.frame_current}"
        if piece.instances:
            return self._shape_of_instances(piece, seen, when)
        with evaluated_mesh(piece.item, graph) as data:
            if (piece.blinks and _is_hidden(piece.item)) or not (data and data.vertices):
                return np.full(piece.mesh.positions.shape, np.nan)
            positions = positions_again(piece.scene_mesh, data, when)
        return _deforming.moved(
            positions, np.array(space @ piece.item.evaluated_get(graph).matrix_world, np.float32)
        )

    def _instancers(self, pieces: list[Piece]) -> set[Object]:
        placing = {joint.item for joint in self.hierarchy.joints if joint.instance}
        return placing | {piece.item for piece in pieces if piece.instances}

    def record(
        self,
        times: _parts.Array,
        sampled: list[Piece],
        blinking: list[Piece],
        properties: list[tuple[object, str]],
    ) -> Steps[Recording]:
        instancers, with_joints = (
            self._instancers(sampled),
            not self.hierarchy.exporting.bakes_frames,
        )
        rows, hidden, values = [], [], []
        shapes = {p: np.empty((len(times), len(p.mesh.positions), 3), np.float32) for p in sampled}
        for index, time in enumerate(times.tolist()):
            graph, space = self._go_to(time)
            seen = instances.seen_in(graph, instancers, space)
            rows += [self._matrices(graph, space, seen)] if with_joints else []
            for piece in sampled:
                shapes[piece][index] = self._shape(piece, graph, space, seen)
            hidden.append([_is_hidden(piece.item) for piece in blinking])
            values.append([data_paths.values_at(*channel) for channel in properties])
            yield index / len(times)
        for piece, own in shapes.items():
            counts = [len(each.scene_mesh.mesh.positions) for each in piece.instances.values()]
            rest = _deforming.moved(piece.mesh.positions, np.array(piece.rest))
            _deforming.collapse_hidden(own, np.cumsum([0, *counts[:-1]]).tolist(), rest)
        return Recording(
            times,
            self._corrected(rows) if with_joints else np.empty(0),
            shapes,
            dict(zip(blinking, np.array(hidden).T, strict=True)),
            dict(zip(properties, map(np.array, zip(*values, strict=True)), strict=True)),
        )

    def _matrices_at(self, times: _parts.Array) -> Steps[_parts.Array]:
        instancers, rows = self._instancers([]), []
        for time in times.tolist():
            graph, space = self._go_to(time)
            rows.append(self._matrices(graph, space, instances.seen_in(graph, instancers, space)))
            yield 1
        return self._corrected(rows)

    def refine(
        self, times: _parts.Array, matrices: _parts.Array, nodes: list[int], size: float
    ) -> Steps[tuple[_parts.Array, _parts.Array]]:
        """Adds samples until a straight blend follows Blender, for a model of that size."""
        starts = np.arange(len(times) - 1)
        for _ in range(_MOST_HALVINGS):
            if not len(starts):
                break
            middles = (times[starts] + times[starts + 1]) / 2
            found = yield from self._matrices_at(middles)
            poses = (matrices[starts], found, matrices[starts + 1])
            gaps = _sampling.stray_between(self.hierarchy.skeleton.nodes, nodes, poses, size / 2)
            strays = gaps > 5e-4 * size
            times = np.insert(times, starts + 1, middles)
            matrices = np.insert(matrices, starts + 1, found, axis=0)
            firsts = (starts + np.arange(len(starts)))[strays]
            starts = np.sort(np.concatenate([firsts, firsts + 1]))
        return times, matrices

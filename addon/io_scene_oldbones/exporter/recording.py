"""Plays a clip in Blender, and notes where the joints are and what shapes the meshes take."""

from collections.abc import Hashable, Iterator
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field

import numpy as np
from bpy.types import Depsgraph, Object, Scene
from mathutils import Matrix

from oldbones import CantHoldError, Culprit, _deforming, _parts, _sampling

from ..blender import bulk, data_paths
from ..blender.steps import Steps
from . import instances
from .clip_sources import ClipSpan
from .evaluation import Evaluator
from .instances import Seen
from .isolation import Isolation
from .joint_matrices import JointMatrices
from .nodes import Hierarchy
from .pieces import Piece, evaluated_mesh, positions_again

# The time between two keys is halved at most so often, which makes a jump in the motion sharp.
_MOST_HALVINGS = 5
# So many steps of the joints alone are taken between two reports of progress.
_STEPS_AT_ONCE = 16


def _is_hidden(item: Object, graph: Depsgraph) -> bool:
    shown = item.evaluated_get(graph)
    return bool(shown.hide_viewport or shown.hide_render)


def _is_rigid(piece: Piece) -> bool:
    """Tells whether its vertices are always those that were read at rest."""
    item = piece.item
    return item.type == "MESH" and not (
        piece.cause
        or piece.blinks
        or piece.instances
        or item.modifiers
        or item.data.shape_keys
        or item.data.animation_data
    )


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
    isolation: Isolation
    span: ClipSpan
    #: The model travels in this clip, so its space stays where it is at the start.
    travels: bool
    _space: Matrix | None = field(default=None, init=False)

    def _steps(
        self, times: _parts.Array, scene: Scene | None
    ) -> Iterator[tuple[Depsgraph, Matrix]]:
        """Goes to each time, and yields the matrix from the world to the model's space."""
        for frame in self.span.frames(times).tolist():
            graph = self.evaluator.graph_at(frame, scene)
            if not (self.travels and self._space):
                self._space = self.hierarchy.placement.space_in(graph)
            yield graph, self._space

    def _shape_of_instances(
        self, piece: Piece, graph: Depsgraph, seen: dict[Hashable, Seen], when: str
    ) -> _parts.Array:
        parts, is_hidden = [], _is_hidden(piece.item, graph)
        for key, instance in piece.instances.items():
            count, now = len(instance.scene_mesh.mesh.positions), seen.get(key)
            if now and len(now.positions) != count:
                raise CantHoldError(
                    f'an instance of "{piece.item.name}" has {len(now.positions)} vertices {when}, '
                    f"but {count} at first; give each instance one mesh throughout",
                    culprit=Culprit("mesh", piece.item.name),
                )
            parts.append(
                _deforming.moved(now.positions, now.matrix)
                if now and not is_hidden
                else np.full((count, 3), np.nan)
            )
        return np.concatenate(parts)

    def _shape(
        self, piece: Piece, graph: Depsgraph, space: Matrix, seen: dict[Hashable, Seen]
    ) -> _parts.Array:
        """Returns its vertices, with NaN for those that are hidden."""
        when = f"at frame {graph.scene.frame_current}"
        if piece.instances:
            return self._shape_of_instances(piece, graph, seen, when)
        with evaluated_mesh(piece.item, graph) as data:
            if (piece.blinks and _is_hidden(piece.item, graph)) or not (data and data.vertices):
                return np.full(piece.mesh.positions.shape, np.nan)
            return positions_again(piece.scene_mesh, data, when)

    def _instancers(self, pieces: list[Piece]) -> set[Object]:
        placing = {joint.item for joint in self.hierarchy.joints if joint.instance}
        return placing | {piece.item for piece in pieces if piece.instances}

    def record(
        self,
        times: _parts.Array,
        joints: JointMatrices,
        sampled: list[Piece],
        blinking: list[Piece],
        properties: list[tuple[object, str]],
    ) -> Steps[Recording]:
        instancers, hidden, values = self._instancers(sampled), [], []
        shapes = {p: np.empty((len(times), len(p.mesh.positions), 3), np.float32) for p in sampled}
        worlds: dict[Piece, list[object]] = {piece: [] for piece in sampled if not piece.instances}
        deforming = [piece for piece in sampled if not _is_rigid(piece)]
        objects = [*joints.objects, *instancers, *(piece.item for piece in (*sampled, *blinking))]
        # Blender writes keyed values back to the data-blocks only in the artist's scene.
        with nullcontext() if properties else self.isolation.scene_of(objects) as scene:
            for index, (graph, space) in enumerate(self._steps(times, scene)):
                seen = instances.seen_in(graph, instancers, space)
                joints.note(graph, space, seen)
                for piece in deforming:
                    shapes[piece][index] = self._shape(piece, graph, space, seen)
                for piece, own in worlds.items():
                    own.append(bulk.rows_of(space @ piece.item.evaluated_get(graph).matrix_world))
                hidden.append([_is_hidden(piece.item, graph) for piece in blinking])
                values.append([data_paths.values_at(*channel) for channel in properties])
                yield index / len(times)
        for piece, rows in worlds.items():
            points = shapes[piece] if piece in deforming else piece.mesh.positions
            shapes[piece] = _deforming.moved_in_time(points, np.array(rows, np.float32))
        for piece in (p for p in sampled if p.instances or np.isnan(shapes[p][:, :1]).any()):
            counts = [len(each.scene_mesh.mesh.positions) for each in piece.instances.values()]
            starts = np.cumsum([0, *counts[:-1]]).tolist()
            _deforming.collapse_hidden(shapes[piece], starts, piece.points_at_rest())
        return Recording(
            times,
            joints.take(),
            shapes,
            dict(zip(blinking, np.array(hidden).T, strict=True)),
            dict(zip(properties, map(np.array, zip(*values, strict=True)), strict=True)),
        )

    def _matrices_at(
        self, times: _parts.Array, joints: JointMatrices, scene: Scene | None
    ) -> Steps[_parts.Array]:
        instancers = self._instancers([])
        for index, (graph, space) in enumerate(self._steps(times, scene)):
            joints.note(
                graph, space, instances.seen_in(graph, instancers, space) if instancers else {}
            )
            if index % _STEPS_AT_ONCE == 0:
                yield 1
        return joints.take()

    def refine(
        self,
        times: _parts.Array,
        matrices: _parts.Array,
        joints: JointMatrices,
        family: _sampling.Family,
        size: float,
    ) -> Steps[tuple[_parts.Array, _parts.Array]]:
        """Adds samples until a straight blend follows Blender, for a model of that size.

        `matrices` and `joints` have the family's members.
        """
        starts, local = np.arange(len(times) - 1), family.in_parents(matrices)
        with ExitStack() as stack:
            objects = self.isolation.with_top([*joints.objects, *self._instancers([])])
            if scene := stack.enter_context(self.isolation.scene_of(objects)):
                stack.enter_context(self.isolation.only_bones(objects, joints.bones))
            for _ in range(_MOST_HALVINGS):
                if not len(starts):
                    break
                middles = (times[starts] + times[starts + 1]) / 2
                found = yield from self._matrices_at(middles, joints, scene)
                middle = family.in_parents(found)
                gaps = _sampling.stray_between(local[starts], middle, local[starts + 1], size / 2)
                times = np.insert(times, starts + 1, middles)
                matrices = np.insert(matrices, starts + 1, found, axis=0)
                local = np.insert(local, starts + 1, middle, axis=0)
                firsts = (starts + np.arange(len(starts)))[gaps > 5e-4 * size]
                starts = np.sort(np.concatenate([firsts, firsts + 1]))
        return times, matrices

"""Makes vertex frames of sampled shapes, for the meshes that nodes and skins can't move so."""

from collections import defaultdict
from functools import cache, cached_property
from typing import NamedTuple

import bpy
import numpy as np

from oldbones import _deforming, _parts, _sampling
from oldbones._messages import about_part
from oldbones._parts import Channel

from .nodes import Hierarchy
from .pieces import Piece
from .recording import Recording

# These are shares of the model's size. Less than the first is rounding, and more than the second
# is worth a warning.
NOISE, _NOTICEABLE = 1e-4, 0.01


class _Shapes(NamedTuple):
    """Holds a piece's vertices through one clip, and what the nodes do meanwhile."""

    clip: _parts.Clip
    times: _parts.Array
    points: _parts.Array
    movers: _parts.Array
    #: The nodes and the direct tracks leave it this share of the model's size from those vertices.
    gap: float


class _Rest(NamedTuple):
    """Holds a piece's vertices at rest, and the matrix back to its own space with its scale."""

    points: _parts.Array
    back: _parts.Array
    scale: float

    @classmethod
    def of(cls, piece: Piece) -> "_Rest":
        back = np.array(piece.rest.inverted_safe())
        return cls(piece.points_at_rest(), back, float(np.linalg.norm(back[:3, :3], 2)))


class SampledFrames:
    def __init__(self, hierarchy: Hierarchy, pieces: list[Piece]) -> None:
        self.hierarchy, self.pieces, self.exporting = hierarchy, pieces, hierarchy.exporting
        self.options, self.warn = self.exporting.options, self.exporting.warnings.append
        self._shapes: dict[Piece, list[_Shapes]] = defaultdict(list)
        self._rest = cache(_Rest.of)

    @cached_property
    def size(self) -> float:
        """Returns the diagonal of the model's bounds at rest."""
        points = [piece.points_at_rest() for piece in self.pieces]
        points += [np.array([each.translation for each in self.hierarchy.skeleton.matrices])]
        cloud = np.concatenate([each.reshape(-1, 3) for each in points])
        diagonal = np.linalg.norm(np.ptp(cloud, axis=0)) if len(cloud) else 0
        return float(diagonal or 1)

    def add(
        self, piece: Piece, clip: _parts.Clip, times: _parts.Array, points: _parts.Array
    ) -> None:
        """Has the clip show those vertices, which are in the model's space at rest."""
        index, noise = self.pieces.index(piece), NOISE * self.size
        clip.tracks = [t for t in clip.tracks if t.channel < Channel.FRAME or t.target != index]
        rest = self._rest(piece)
        if all(abs(shape - rest.points).max(initial=0) <= noise for shape in points):
            return
        shapes = _deforming.moved(points.reshape(-1, 3), rest.back).reshape(points.shape)
        name = f"{bpy.path.clean_name(clip.name)}_"
        frames = _deforming.add_frames(piece.mesh, name, shapes, noise * rest.scale / 10)
        target = _parts.Target(channel=Channel.FRAME, target=index)
        clip.tracks.append(_sampling.track_of_values(target, times, frames))

    def _movers(self, matrices: _parts.Array) -> _parts.Array:
        skeleton = self.hierarchy.skeleton
        back = [skeleton.matrix(index).inverted_safe() for index in range(len(skeleton.nodes))]
        still = np.broadcast_to(np.identity(4), (len(matrices), 1, 4, 4))
        return np.concatenate([matrices @ np.array(back).reshape(-1, 4, 4), still], 1)

    def _resting_shapes(self, piece: Piece, clip: _parts.Clip, times: _parts.Array) -> _parts.Array:
        """Returns the shapes that the clip's tracks give it, in the model's space at rest."""
        index = self.pieces.index(piece)
        own = [t for t in clip.tracks if t.channel >= Channel.FRAME and t.target == index]
        return _deforming.moved(_deforming.shapes_at(piece.mesh, own, times), np.array(piece.rest))

    def note(
        self, clip: _parts.Clip, recording: Recording, held: _parts.Array, differing: set[int]
    ) -> None:
        """Compares Blender's shapes with those that the nodes give, with the matrices `held`.

        The nodes in `differing` can't hold all that Blender does with them.
        """
        if not (differing or recording.shapes):
            return
        movers, times = self._movers(held), recording.times
        for piece in self.pieces:
            points = recording.shapes.get(piece)
            if points is None and not differing & {piece.node, *piece.mesh.skin.nodes.tolist()}:
                continue
            shapes = self._resting_shapes(piece, clip, times)
            if points is None:
                points = _deforming.posed(piece.mesh, shapes, self._movers(recording.matrices))
            gap = abs(_deforming.posed(piece.mesh, shapes, movers) - points).max(initial=0)
            self._shapes[piece].append(_Shapes(clip, times, points, movers, gap / self.size))

    def _can_have_frames(self, piece: Piece) -> bool:
        if not len(piece.mesh.skin.nodes):
            return self.exporting.holds_frames
        is_fair = piece.follows_skin or not (piece.cause or piece.has_keys)
        # Without its skin it would stand still in the clips of a supermodel.
        can_lose_skin = not (self.options.inherits_clips or piece.scene_mesh.base)
        return (
            self.exporting.holds_frames
            and not is_fair
            and (self.options.has_morph_targets or can_lose_skin)
        )

    def finish(self) -> None:
        """Gives vertex frames to the meshes that need them, now that all clips are known."""
        for piece, rows in self._shapes.items():
            gap = max(row.gap for row in rows)
            if gap > 10 * NOISE and self._can_have_frames(piece):
                loses_skin = len(piece.mesh.skin.nodes) and not self.options.has_morph_targets
                piece.mesh.skin = _parts.Skin() if loses_skin else piece.mesh.skin
                for row in (each for each in rows if loses_skin or each.gap > 10 * NOISE):
                    shapes = _deforming.unposed(piece.mesh, row.points, row.movers)
                    self.add(piece, row.clip, row.times, shapes)
            elif gap > _NOTICEABLE:
                self.warn(
                    about_part(
                        "not followed",
                        "object",
                        piece.item.name,
                        f"the format can't follow what {piece.cause or 'scaling'} does to "
                        f'"{piece.item.name}", which is off by up to {gap:.0%} '
                        "of the model's size; "
                        "move it only by bones that turn",
                    )
                )

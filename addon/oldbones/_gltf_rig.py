"""Rebuilds a glTF's nodes as the games need them, and as an export from Blender does.

Only joints and what moves stay nodes. They rest in the pose that the skins were bound in, and have
no scale there. Whatever scale or mirror they had goes into the vertices.
"""

from dataclasses import replace

import numpy as np

from . import _core, _deforming, _matrices, _parts, _sampling
from ._messages import Message, as_messages
from ._parts import NONE, Array, Channel, Interpolation

_CHANNELS = (Channel.TRANSLATION, Channel.ROTATION, Channel.SCALE)
_NEAR = 1e-4
# Motion that keys can't follow exactly is sampled so many times a second, and at most so often.
_RATE, _MOST_SAMPLES = 60, 4096
_MIRROR = np.diag([-1.0, -1, -1, 1])


def _values(node: _parts.Node) -> list[Array]:
    return [np.array(each, float) for each in (node.translation, node.rotation, node.scale)]


def _worlds(nodes: list[_parts.Node]) -> Array:
    """Returns each node's matrix in the model's space, and last one for no node."""
    matrices = np.tile(np.identity(4), (len(nodes) + 1, 1, 1))
    for index, node in enumerate(nodes):
        matrices[index] = matrices[node.parent] @ _matrices.composed(*_values(node))
    return matrices


def _binds(mesh: _parts.Mesh) -> Array:
    return mesh.skin.inverse_binds.reshape(-1, 4, 4).transpose(0, 2, 1).astype(float)


def _moved(mesh: _parts.Mesh, matrix: Array) -> _parts.Mesh:
    return _core.move_mesh(mesh, matrix.T)


def _is_sound(matrix: Array) -> bool:
    return bool(np.linalg.cond(matrix[:3, :3]) < 1e7)


def _signed_size(matrix: Array) -> float | None:
    """Returns its scale if it only moves, rotates, mirrors and scales evenly."""
    axes = matrix[:3, :3]
    size = float(np.cbrt(np.linalg.det(axes)))
    is_even = abs(axes @ axes.T - size**2 * np.identity(3)).max() <= _NEAR * size**2
    return size if size and is_even else None


def _is_constant(track: _parts.Track, value: Array) -> bool:
    if track.interpolation == Interpolation.BEZIER:
        return False
    keys, slack = track.values.reshape(-1, track.width), 1e-5 * max(1, *abs(value))
    return bool(abs(keys - value).max() <= slack)


def _times(clip: _parts.Clip, tracks: list[_parts.Track]) -> Array:
    """Returns even steps through the clip, and the times of those tracks' keys and jumps."""
    seconds = max(clip.seconds, 0)
    even = np.linspace(0, seconds, min(int(seconds * _RATE), _MOST_SAMPLES) + 2)
    jumps = [t.times[1:] - 1e-4 for t in tracks if t.interpolation == Interpolation.STEP]
    return np.unique(np.concatenate([even, *(t.times for t in tracks), *jumps]).clip(0, seconds))


def _straightened(clip: _parts.Clip, track: _parts.Track) -> _parts.Track:
    """Returns samples of a cubic spline, which the games can't play."""
    if track.interpolation != Interpolation.BEZIER:
        return track
    times, kind = _times(clip, [track]), Interpolation.LINEAR
    values = _sampling.values_at(track, times)
    if track.channel == Channel.ROTATION:
        values, kind = values / np.linalg.norm(values, axis=1, keepdims=True), Interpolation.SLERP
    return replace(track, interpolation=kind, times=times, values=values)


def turn_mirrored_faces(model: _parts.Model) -> None:
    """Turns over the faces of each mesh that its nodes mirror, for a game that bakes the poses."""
    worlds = _worlds(model.nodes)
    for index, mesh in enumerate(model.meshes):
        if len(mesh.skin.nodes):
            if np.linalg.det(worlds[mesh.skin.nodes[0]] @ _binds(mesh)[0]) < 0:
                binds = (_binds(mesh) @ _MIRROR).transpose(0, 2, 1)
                model.meshes[index] = _moved(mesh, _MIRROR)
                model.meshes[index].skin = replace(mesh.skin, inverse_binds=binds)
        elif np.linalg.det(worlds[mesh.node]) < 0:
            model.nodes.append(_parts.Node(name=mesh.name, parent=mesh.node, scale=(-1, -1, -1)))
            model.meshes[index] = replace(_moved(mesh, _MIRROR), node=len(model.nodes) - 1)


def _skinned_into(mesh: _parts.Mesh, movers: Array) -> _parts.Mesh:
    """Returns the mesh as the matrices of its slots put it."""
    skin = mesh.skin
    used = movers[np.unique(skin.slots)]
    reach = np.append(abs(mesh.positions).max(0), 1)
    size = np.linalg.norm(used[0, :3, :3] @ np.ptp(mesh.positions, axis=0))
    if (abs(used - used[0]) @ reach).max() <= _NEAR * size:
        return _moved(mesh, used[0])
    if np.linalg.det(used[0]) < 0:
        mesh, movers = _moved(mesh, _MIRROR), movers @ _MIRROR
    own = np.zeros((len(mesh.positions), 4, 4))
    vertices = np.repeat(np.arange(len(own)), np.diff(skin.starts))
    np.add.at(own, vertices, movers[skin.slots] * skin.weights[:, None, None])
    layers = []
    for layer in mesh.layers:
        if layer.name == "normal":
            normals = np.einsum(
                "cij,cj->ci", own[mesh.corners, :3, :3], layer.floats.reshape(-1, 3)
            )
            lengths = np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-30)
            layer = replace(layer, floats=normals / lengths)
        layers.append(layer)
    frames = [replace(f, positions=_deforming.moved(f.positions, own)) for f in mesh.frames]
    positions = _deforming.moved(mesh.positions, own)
    return replace(mesh, positions=positions, frames=frames, layers=layers)


class Rig:
    """Holds the new nodes of a model. With `has_empties`, nodes that only mark a place stay too."""

    def __init__(self, model: _parts.Model, has_empties: bool) -> None:
        self.model, self.old = model, model.nodes
        self._defaults = [_values(node) for node in self.old]
        self.kept = self._chosen(has_empties)
        self.rests = self._rests()
        #: This has the new node that each old one moves with, and last one for no node.
        self.places = [NONE] * (len(self.old) + 1)
        self.nodes: list[_parts.Node] = []
        # These have each new node's matrix, and each old node's in its new node's space.
        self._worlds = np.tile(np.identity(4), (len(self.kept) + 1, 1, 1))
        self._within = self.rests.copy()
        self._maps: dict[int, list[tuple[Array, Array | float]] | None] = {}
        for index, node in enumerate(self.old):
            self.places[index] = self.places[node.parent]
            if index in self.kept:
                self._add(index)
            self._within[index] = (
                np.linalg.inv(self._worlds[self.places[index]]) @ self.rests[index]
            )
        self.warnings: list[Message] = []

    def _chosen(self, has_empties: bool) -> set[int]:
        model = self.model
        joints = {joint for mesh in model.meshes for joint in mesh.skin.nodes.tolist()}
        holders = {mesh.node for mesh in model.meshes}
        kept = set[int]()
        for track in (t for clip in model.clips for t in clip.tracks if t.channel <= Channel.SCALE):
            if track.target not in kept and track.target not in joints:
                is_still = _is_constant(track, self._defaults[track.target][track.channel])
                kept.update(() if is_still else [track.target])
        if has_empties:
            armatures = {self.old[joint].parent for joint in joints}
            kept |= set(range(len(self.old))) - holders - armatures
        elif model.meshes:
            carrying = joints | holders
            for index in reversed(range(len(self.old))):
                carrying.update([self.old[index].parent] if index in carrying else ())
            kept &= carrying
        return kept | joints

    def _rests(self) -> Array:
        """Returns each old node's matrix at rest. Without clips, that is the pose which it has."""
        binds: dict[int, list[dict[int, Array]]] = {}
        for mesh in self.model.meshes if self.model.clips else ():
            own = dict(zip(mesh.skin.nodes.tolist(), _binds(mesh), strict=True))
            own = {joint: bind for joint, bind in own.items() if _is_sound(bind)}
            for joint in own:
                binds.setdefault(joint, []).append(own)
        rests = np.tile(np.identity(4), (len(self.old) + 1, 1, 1))
        # The top joint of a skin stays where it is, and tells where the skin's space lies.
        spaces: dict[int, Array] = {}
        for index, node in enumerate(self.old):
            translation, rotation, scale = self._defaults[index]
            # A scale of nothing would lose the shape that a clip may show.
            scale = np.where(scale == 0, 1, scale) if index in self.kept else scale
            rests[index] = rests[node.parent] @ _matrices.composed(translation, rotation, scale)
            skins = binds.get(index, [])
            if bound := next((own for own in skins if id(own) in spaces), None):
                rests[index] = spaces[id(bound)] @ np.linalg.inv(bound[index])
            for own in skins:
                spaces.setdefault(id(own), rests[index] @ own[index])
        return rests

    def _add(self, index: int) -> None:
        old, parent, rest = self.old[index], self.places[index], self.rests[index]
        signs = np.where(np.array(old.scale) < 0, -1, 1)
        rotation = _matrices.decomposed(rest * np.append(signs, 1))[1]
        world = _matrices.composed(rest[:3, 3], rotation, np.ones(3))
        translation, rotation, _ = _matrices.decomposed(np.linalg.inv(self._worlds[parent]) @ world)
        self.places[index], self._worlds[len(self.nodes)] = len(self.nodes), world
        self.nodes.append(
            _parts.Node(
                name=old.name,
                parent=parent,
                translation=tuple(translation.tolist()),
                rotation=tuple(rotation.tolist()),
            )
        )
        # Its new transform is `before`, then its old one, then `after`.
        before, after = self._within[old.parent], (np.linalg.pinv(rest) @ world)[:3, :3]
        size, sizes = _signed_size(before), np.diag(np.diag(after))
        self._maps[index] = None
        if size and abs(after - sizes).max() <= _NEAR * abs(sizes).max():
            turn = _matrices.turning(_matrices.quaternion_of(before[:3, :3] / size))
            self._maps[index] = [(before[:3, :3], before[:3, 3]), (turn, 0), (size * sizes, 0)]

    def mesh(self, mesh: _parts.Mesh) -> _parts.Mesh:
        if not len(mesh.skin.nodes):
            return replace(_moved(mesh, self._within[mesh.node]), node=self.places[mesh.node])
        joints = np.take(self.places, mesh.skin.nodes)
        binds = np.linalg.inv(self._worlds[joints]).transpose(0, 2, 1)
        bound = _skinned_into(mesh, self.rests[mesh.skin.nodes] @ _binds(mesh))
        return replace(bound, skin=replace(mesh.skin, nodes=joints, inverse_binds=binds))

    def _mapped(self, track: _parts.Track, by: Array, offset: Array | float) -> _parts.Track:
        keys = track.values.reshape(-1, track.width) @ by.T + offset
        return replace(track, target=self.places[track.target], values=keys.astype(np.float32))

    def _sampled(
        self, index: int, clip: _parts.Clip, own: list[_parts.Track]
    ) -> list[_parts.Track]:
        """Returns the tracks of a node that an uneven scale keeps from having its own keys."""
        times = _times(clip, own)
        columns = [_sampling.values_at(track, times) for track in own]
        poses = _matrices.composed(*columns)
        poses = self._within[self.old[index].parent] @ poses @ np.linalg.pinv(self._within[index])
        pairs = np.stack([poses, np.broadcast_to(np.identity(4), poses.shape)], 1)
        place = self.places[index]
        tracks, said = _core.tracks_of_poses(self.nodes[place], place, times, pairs.swapaxes(2, 3))
        self.warnings += as_messages(said)
        return tracks

    def _held(self, index: int, channel: Channel) -> _parts.Track:
        """Returns the track that keeps a node as it is where no clip keys it."""
        value = self._defaults[index][channel]
        return _parts.Track(
            channel=channel,
            target=index,
            interpolation=Interpolation.STEP,
            width=len(value),
            times=np.zeros(1),
            values=value,
        )

    def tracks(self, clip: _parts.Clip) -> list[_parts.Track]:
        keyed = {(t.target, t.channel): t for t in clip.tracks if t.channel <= Channel.SCALE}
        found = []
        for index, maps in self._maps.items():
            own = [keyed.get((index, each)) or self._held(index, each) for each in _CHANNELS]
            if not maps:
                found += self._sampled(index, clip, own)
                continue
            rest = _values(self.nodes[self.places[index]])
            for track, change, value in zip(own, maps, rest, strict=True):
                track = self._mapped(_straightened(clip, track), *change)
                found += [] if _is_at_rest(track, value) else [track]
        return found + [track for track in clip.tracks if track.channel > Channel.SCALE]


def _is_at_rest(track: _parts.Track, value: Array) -> bool:
    if track.channel == Channel.SCALE:
        return bool(abs(track.values - 1).max() <= _NEAR)
    is_opposite = track.channel == Channel.ROTATION and track.values.ravel()[:4] @ value < 0
    return _is_constant(track, -value if is_opposite else value)

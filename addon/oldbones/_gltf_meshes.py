"""Reads a glTF's meshes, with their skins and morph targets. Each one's primitives are joined."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pygltflib

from . import _colours, _meshes, _parts
from ._errors import DamagedError
from ._gltf_file import File, Names, item, name_of, numbers, stood_up, stood_up_matrices
from ._gltf_materials import MaterialReader
from ._parts import Array, Channel, Domain


@dataclass
class Morphing:
    """Describes a mesh of the model that has morph targets."""

    mesh: int
    #: Each target has this weight where no clip keys it.
    weights: Array


def is_skinned(file: File, node_index: int) -> bool:
    """Tells whether one of the file's nodes has a mesh with weights, and a skin for those."""
    node = file.gltf.nodes[node_index]
    if node.mesh is None or node.skin is None:
        return False
    primitives = item(file.gltf.meshes, node.mesh, f"nodes[{node_index}].mesh").primitives
    file.spend(64 * len(primitives), f"nodes[{node_index}]")
    return any(each.attributes.JOINTS_0 is not None for each in primitives)


def _triangles(indices: Array, mode: int) -> Array:
    steps = np.arange(max(len(indices) - 2, 0))
    if mode == pygltflib.TRIANGLE_STRIP:
        rows = indices[np.column_stack([steps, steps + 1 + steps % 2, steps + 2 - steps % 2])]
    elif mode == pygltflib.TRIANGLE_FAN:
        rows = indices[np.column_stack([steps + 1, steps + 2, 0 * steps])]
    else:
        rows = indices[: len(indices) // 3 * 3].reshape(-1, 3)
    return np.asarray(rows[(rows != np.roll(rows, 1, 1)).all(1)])


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-30))


class _Primitive:
    """Reads the triangles of one primitive, and the vertices that those use."""

    def __init__(self, file: File, primitive: Any, place: str) -> None:
        self.file, self.primitive, self.place = file, primitive, place
        self.accessors = {k: v for k, v in vars(primitive.attributes).items() if v is not None}
        positions = file.floats(self.accessors["POSITION"], (3,), f"{place}.attributes.POSITION")
        self._count = len(positions)
        indices = np.arange(self._count)
        if primitive.indices is not None:
            indices = file.integers(primitive.indices, 1, f"{place}.indices")[:, 0]
        if indices.max() >= self._count:
            raise DamagedError(f"{place}.indices: expected indices below {self._count}")
        # A strip has three corners for each index, and each corner gets a normal and a UV.
        file.spend(len(indices) * (64 if primitive.mode == pygltflib.TRIANGLES else 192), place)
        corners = _triangles(indices, primitive.mode).ravel()
        is_used = np.bincount(corners, minlength=self._count) > 0
        self._used, self.corners = np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[corners]
        self.positions = stood_up(positions[self._used])

    def _read(self, index: int | None, name: str, widths: tuple[int, ...]) -> Array | None:
        if index is None:
            return None
        return self.file.floats(index, widths, f"{self.place}'s {name}", self._count)[self._used]

    def read(self, name: str, *widths: int) -> Array | None:
        return self._read(self.accessors.get(name), name, widths)

    def _of_target(self, target: int, name: str) -> int | None:
        targets = self.primitive.targets or ()
        return vars(targets[target]).get(name) if target < len(targets) else None

    def accessor_name(self, target: int) -> str | None:
        """Returns a morph target's name, as older exporters give it."""
        index = self._of_target(target, "POSITION")
        return None if index is None else item(self.file.gltf.accessors, index, self.place).name

    def offsets(self, target: int, name: str) -> Array:
        """Returns what a morph target adds to the positions or the normals."""
        found = self._read(self._of_target(target, name), f"target {target}", (3,))
        return np.zeros_like(self.positions) if found is None else stood_up(found)

    def normals(self) -> Array:
        """Returns each corner's normal. Without any in the file, the faces are flat."""
        if (normals := self.read("NORMAL", 3)) is not None:
            return _unit(stood_up(normals))[self.corners]
        a, b, c = self.positions[self.corners.reshape(-1, 3).T]
        return _unit(np.cross(b - a, c - a)).repeat(3, 0)

    def colours(self) -> Array:
        rgba = np.ones((len(self.positions), 4), np.float32)
        if (linear := self.read("COLOR_0", 3, 4)) is not None:
            rgba[:, : linear.shape[1]] = linear.clip(0, 1)
            rgba[:, :3] = _colours.to_srgb(rgba[:, :3])
        return rgba

    def weights(self) -> tuple[Array, Array, Array]:
        """Returns the vertex, the joint and the value of each weight."""
        joints, weights = list[Array](), list[Array]()
        while (name := f"JOINTS_{len(joints)}") in self.accessors:
            if (own := self.read(f"WEIGHTS_{len(joints)}", 4)) is None:
                raise DamagedError(f"{self.place}: it has {name}, but no weights for them")
            place = f"{self.place}'s {name}"
            joints.append(self.file.integers(self.accessors[name], 4, place, self._count))
            weights.append(own)
        shape = (len(self.positions), 1)
        slots = np.hstack(joints)[self._used] if joints else np.zeros(shape, int)
        values = np.hstack(weights) if joints else np.zeros(shape)
        # As in Blender, a vertex without any weight follows the first joint that it names.
        values[~(values > 0).any(1), 0] = 1
        vertices, columns = np.nonzero(values > 0)
        return vertices, slots[vertices, columns], values[vertices, columns]


class MeshReader:
    """Collects the model's meshes. `places` has the model's node for each of the file's."""

    def __init__(self, file: File, materials: MaterialReader, places: dict[int, int]) -> None:
        self.file, self.materials, self.places = file, materials, places
        self.meshes: list[_parts.Mesh] = []
        #: This goes by the file's nodes.
        self.morphing: dict[int, Morphing] = {}

    def _primitives(self, index: int) -> list[_Primitive]:
        found = []
        for number, each in enumerate(self.file.gltf.meshes[index].primitives):
            place = f"meshes[{index}].primitives[{number}]"
            self.file.spend(4096, place)
            if each.mode not in pygltflib.MESH_PRIMITIVE_MODES:
                raise DamagedError(f"{place}: {each.mode} is no mode")
            if each.mode < pygltflib.TRIANGLES:
                self.file.unread["points and lines"] = None
            elif each.attributes.POSITION is not None:
                found.append(_Primitive(self.file, each, place))
        return [each for each in found if len(each.corners)]

    def _layers(self, primitives: list[_Primitive]) -> list[_parts.Layer]:
        if any("NORMAL" in each.accessors for each in primitives):
            normals = np.concatenate([each.normals() for each in primitives])
            layers = [_parts.Layer(name="normal", domain=Domain.CORNER, width=3, floats=normals)]
        else:
            flat = np.zeros(sum(len(each.corners) for each in primitives) // 3, np.int32)
            layers = [_parts.Layer(name="smoothing", domain=Domain.FACE, values=flat)]
        if any("COLOR_0" in each.accessors for each in primitives):
            rgba = np.concatenate([each.colours() for each in primitives])
            if rgba.min() < 0.998:
                layers += [_parts.Layer(name="colour", domain=Domain.VERTEX, width=4, floats=rgba)]
        return layers

    def _uv_sets(self, primitives: list[_Primitive], materials: list[int]) -> list[_parts.UvSet]:
        """Returns the one UV map that each face's material shows its colours on."""
        parts, has_any = [], False
        for each, material in zip(primitives, materials, strict=True):
            name = f"TEXCOORD_{self.materials.uv_map_of(material)}"
            uvs = each.read(name, 2)
            has_any |= uvs is not None
            uvs = np.zeros((len(each.positions), 2), np.float32) if uvs is None else uvs
            parts.append(self.materials.placed(material, uvs)[each.corners])
            if any(own.startswith("TEXCOORD_") and own != name for own in each.accessors):
                self.file.unread_details["further UV maps"] = None
        return [_parts.UvSet(name="UVMap", uvs=np.concatenate(parts))] if has_any else []

    def _frames(self, index: int, primitives: list[_Primitive], rest: Array) -> list[_parts.Frame]:
        targets = [each.primitive.targets or () for each in primitives]
        count = max(map(len, targets))
        self.file.spend(count * (8 * rest.nbytes + 1024 * len(primitives)), f"meshes[{index}]")
        given = (self.file.gltf.meshes[index].extras or {}).get("targetNames")
        given, names = dict(enumerate(given if isinstance(given, list) else ())), Names()
        normals = None
        if all("NORMAL" in each.accessors for each in primitives) and any(
            target.NORMAL is not None for own in targets for target in own
        ):
            normals = stood_up(np.concatenate([each.read("NORMAL", 3) for each in primitives]))
        frames = []
        for target in range(count):
            offsets = np.concatenate([each.offsets(target, "POSITION") for each in primitives])
            name = given.get(target) or primitives[0].accessor_name(target)
            name = names.claim(name_of(name, f"target_{target}"))
            frames.append(_parts.Frame(name=name, positions=rest + offsets))
            if normals is not None:
                offsets = np.concatenate([each.offsets(target, "NORMAL") for each in primitives])
                frames[-1].normals = _unit(normals + offsets)
        return frames

    def _skin(self, index: int, primitives: list[_Primitive], starts: Array) -> _parts.Skin:
        skin, place = self.file.gltf.skins[index], f"skins[{index}]"
        joints = [self.places[each] for each in skin.joints or ()]
        self.file.spend(256 * len(joints), place)
        binds = np.tile(np.identity(4), (len(joints), 1, 1))
        if skin.inverseBindMatrices is not None:
            columns = self.file.floats(skin.inverseBindMatrices, (16,), place)
            if len(columns) < len(joints):
                raise DamagedError(f"{place}: it has fewer inverseBindMatrices than joints")
            binds = stood_up_matrices(columns[: len(joints)])
        rows = [each.weights() for each in primitives]
        vertices = np.concatenate(
            [row[0] + start for row, start in zip(rows, starts, strict=False)]
        )
        slots, weights = (np.concatenate([row[column] for row in rows]) for column in (1, 2))
        if slots.max() >= len(joints):
            raise DamagedError(f"{place}: a vertex names joint {slots.max()} of its {len(joints)}")
        # A vertex may name one joint twice.
        pairs, groups = np.unique(vertices * len(joints) + slots, return_inverse=True)
        vertices, slots = np.divmod(pairs, len(joints))
        weights = np.bincount(groups, weights)
        return _meshes.skin(joints, binds, 1, starts[-1], vertices, slots, weights)

    def add(self, node_index: int, name: str) -> None:
        """Adds the mesh of one of the file's nodes, if it has one with faces."""
        node = self.file.gltf.nodes[node_index]
        primitives = [] if node.mesh is None else self._primitives(node.mesh)
        if not primitives:
            return
        starts = np.cumsum([0, *(len(each.positions) for each in primitives)])
        corners = [each.corners + start for each, start in zip(primitives, starts, strict=False)]
        counts = [len(each) // 3 for each in corners]
        materials = [self.materials.index_of(each.primitive, each.place) for each in primitives]
        positions = np.concatenate([each.positions for each in primitives])
        mesh = _parts.Mesh(
            name=name,
            positions=positions,
            face_starts=3 * np.arange(sum(counts) + 1),
            corners=np.concatenate(corners),
            face_materials=np.repeat(materials, counts),
            uv_sets=self._uv_sets(primitives, materials),
            layers=self._layers(primitives),
            frames=self._frames(node.mesh, primitives, positions),
        )
        if is_skinned(self.file, node_index):
            mesh.skin = self._skin(node.skin, primitives, starts)
        else:
            mesh.node = self.places[node_index]
        if mesh.frames:
            given = node.weights or item(self.file.gltf.meshes, node.mesh, "").weights
            weights = numbers(given, [0] * len(mesh.frames), f"the weights of nodes[{node_index}]")
            self.morphing[node_index] = Morphing(len(self.meshes), weights)
        self.meshes.append(mesh)

    def finish(self, clips: list[_parts.Clip]) -> list[_parts.Mesh]:
        """Returns the meshes. One whose weights no clip keys takes the shape that they give it."""
        keyed = {t.target for clip in clips for t in clip.tracks if t.channel == Channel.WEIGHT}
        for each in self.morphing.values():
            mesh = self.meshes[each.mesh]
            if each.mesh not in keyed and each.weights.any():
                offsets = np.array([frame.positions for frame in mesh.frames]) - mesh.positions
                shift = np.tensordot(each.weights, offsets, 1)
                mesh.positions = mesh.positions + shift
                mesh.frames = [replace(f, positions=f.positions + shift) for f in mesh.frames]
        return self.meshes

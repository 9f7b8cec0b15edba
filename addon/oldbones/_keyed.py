"""Takes a model apart into named parts that two versions of a file can compare and exchange.

A document's parts refer to each other by position, which any added or removed part shifts. Here
they refer to each other by name. Each part is a set of fields that can change independently.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, is_dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from . import _parts
from ._formats import Format
from ._links import FIRST_NEW_NUMBER
from ._parts import NONE, Channel

#: This is a part's name, and how many parts before it have that name too.
Name: TypeAlias = tuple[str, int]
#: This is a part's kind and name.
Key: TypeAlias = tuple[str, Name]

SETTINGS: Key = ("settings", ("", 0))
# Readers note in these attributes where a part lay, or what they worked out from other parts.
_DERIVED = re.compile(r"(.* )?(file|layout)|animations|config|extras|kind|thread")
# Tomb Raider's clips and events hold another clip's number and a frame of it in these attributes.
_LINK, _LINK_FRAME = "next_animation", "next_frame"


def _feed(update: Callable[[Any], None], value: Any) -> None:
    if isinstance(value, np.ndarray):
        update(b"%d[" % value.size)
        update(np.ascontiguousarray(value))
    elif isinstance(value, ImageVersion):
        update(value.identity.encode())
    elif isinstance(value, list | tuple):
        update(b"%d(" % len(value))
        for each in value:
            _feed(update, each)
    elif isinstance(value, dict):
        _feed(update, sorted(item for item in value.items() if not _DERIVED.fullmatch(item[0])))
    elif is_dataclass(value):
        _feed(update, [getattr(value, n) for n in value.__dataclass_fields__ if n != "origin"])
    else:
        update(ascii(value).encode() + b",")


def digest(value: Any) -> str:
    """Returns a hash of the values in it, whatever their origins."""
    hashed = hashlib.sha256()
    _feed(hashed.update, value)
    return hashed.hexdigest()[:16]


@dataclass(eq=False)
class ImageVersion:
    """Stands for an image in one version of a file."""

    image: _parts.Image
    is_ours: bool
    #: This is the index of the common ancestor's image that it is, painted or not.
    ancestor: int | None = None

    @cached_property
    def content(self) -> str:
        return digest([self.image.width, self.image.pixels, self.image.palette])

    @property
    def identity(self) -> str:
        return self.content if self.ancestor is None else f"image {self.ancestor}"


@dataclass(eq=False)
class Field:
    value: Any
    #: This tells whether it changed, where that is not the whole value.
    compared: Any = None

    @cached_property
    def digest(self) -> str:
        return digest(self.value if self.compared is None else self.compared)


@dataclass(eq=False)
class Part:
    #: This is the part as the file has it, with its origin and its derived attributes.
    record: Any
    fields: dict[str, Field]

    def attributes(self) -> _parts.Attributes:
        derived = {n: v for n, v in self.record.attributes.items() if _DERIVED.fullmatch(n)}
        return derived | {n[1:]: each.value for n, each in self.fields.items() if n[0] == "."}


Parts: TypeAlias = dict[Key, Part]


def names_of(names: Iterable[str]) -> list[Name]:
    seen, found = Counter[str](), []
    for name in names:
        found.append((name, seen[name]))
        seen[name] += 1
    return found


def _at(names: Sequence[Name], index: int) -> Name | None:
    return None if index == NONE else names[index]


def _part(record: Any, attributes: dict[str, Any], **fields: Field) -> Part:
    own = {f".{n}": Field(value) for n, value in attributes.items() if not _DERIVED.fullmatch(n)}
    return Part(record, fields | own)


def _link_in(attributes: dict[str, Any]) -> dict[str, Any]:
    return {name: attributes[name] for name in (_LINK, _LINK_FRAME) if name in attributes}


def _without_link(attributes: _parts.Attributes) -> _parts.Attributes:
    return attributes | dict.fromkeys(_link_in(attributes), ())


class _Splitter:
    def __init__(self, model: _parts.Model, images: list[ImageVersion], format: Format) -> None:
        self.model, self.images, self.format = model, images, format
        self.clips = [clip for clip in model.clips if not clip.inherited]
        self.nodes, self.meshes, self.materials, self.clip_names = (
            names_of(part.name for part in parts)
            for parts in (model.nodes, model.meshes, model.materials, self.clips)
        )
        # A vertex frame that a clip shows belongs to that clip, and any other to its mesh.
        self.shown: list[set[int]] = [set() for _ in model.meshes]
        for clip in self.clips if any(mesh.frames for mesh in model.meshes) else ():
            for track in (track for track in clip.tracks if track.channel == Channel.FRAME):
                self.shown[track.target].update(track.values.astype(int).ravel().tolist())

    def _linked(self, attributes: _parts.Attributes) -> dict[str, Any]:
        link = attributes.get(_LINK)
        is_own = isinstance(link, tuple) and 0 <= link[0] < len(self.clips)
        return (
            attributes | {_LINK: self.clip_names[int(link[0])]} if link and is_own else attributes
        )

    def _material(self, material: _parts.Material) -> Part:
        images = [self.images[index] for index in material.images.tolist()]
        look = Field((material.texture, images, material.image_ends))
        return _part(material, material.attributes, look=look)

    def _node(self, node: _parts.Node) -> Part:
        transform = (_at(self.nodes, node.parent), node.translation, node.rotation, node.scale)
        # Digests in .blend files cover the field's name, so that can't change.
        return _part(node, node.attributes, place=Field(transform))

    def _mesh(self, mesh: _parts.Mesh, shown: set[int]) -> Part:
        frames = [frame for index, frame in enumerate(mesh.frames) if index not in shown]
        bones = [self.nodes[index] for index in mesh.skin.nodes.tolist()]
        faces, node = (mesh.face_starts, mesh.corners), _at(self.nodes, mesh.node)
        # In a model of vertex frames the rest positions only repeat the first frame.
        rest = (
            len(mesh.positions) if self.format.vertex_frames == "ALL" and shown else mesh.positions
        )
        weights = (mesh.skin.starts, mesh.skin.slots, mesh.skin.weights)
        shape = (faces, rest, mesh.layers, weights, mesh.attributes, node, bones, frames)
        used, slots = np.unique(mesh.face_materials, return_inverse=True)
        materials = [self._material(self.model.materials[index]) for index in used.tolist()]
        looks = [{name: each.value for name, each in part.fields.items()} for part in materials]
        by_name = [self.materials[index] for index in used.tolist()]
        keys = by_name if self.format.lists_materials else [digest(look) for look in looks]
        # Sorting keeps the comparison from depending on the order of the model's materials.
        ranks = np.argsort(np.argsort([str(key) for key in keys]))
        compared = (faces, mesh.uv_sets, ranks[slots], sorted(keys))
        return Part(
            mesh,
            {
                "shape": Field((mesh, node, bones, frames), shape),
                "texturing": Field((mesh.uv_sets, slots, keys, materials), compared),
            },
        )

    def _track(self, track: _parts.Track) -> tuple[_parts.Track, Name, Any]:
        """Returns the track, its target's name, and the frames that it shows or weights."""
        if track.channel < Channel.FRAME:
            return track, self.nodes[track.target], None
        frames = self.model.meshes[track.target].frames
        if track.channel == Channel.WEIGHT:
            return track, self.meshes[track.target], frames[track.frame].name
        used, values = np.unique(track.values.astype(int), return_inverse=True)
        shown = [frames[index] for index in used.tolist()]
        return replace(track, values=values.ravel()), self.meshes[track.target], shown

    def _clip(self, clip: _parts.Clip) -> Part:
        tracks, timing = list(map(self._track, clip.tracks)), (clip.seconds, clip.rate)
        kinds = ascii([(name, t.channel, t.property, t.interpolation) for t, name, _ in tracks])
        arrays = [(t.times.tobytes(), t.values.tobytes()) for t, _, _ in tracks]
        keys = np.frombuffer(b"".join(each for pair in arrays for each in pair), np.uint8)
        frames = [each for _, _, each in tracks if each is not None]
        # A link's frame follows the clip that it leads to, whatever happens to this one.
        links = [_link_in(self._linked(event.attributes)) for event in clip.events]
        events = [
            replace(event, attributes=_without_link(event.attributes)) for event in clip.events
        ]
        return _part(
            clip,
            self._linked(clip.attributes),
            keys=Field((timing, tracks), (timing, kinds, keys, frames)),
            events=Field(events, (timing, events)),
            links=Field([link for link in links if link]),
            loop=Field(clip.loop),
        )

    def split(self) -> Parts:
        model = self.model
        parts = {SETTINGS: _part(model, model.attributes, name=Field(model.name))}
        materials = model.materials if self.format.lists_materials else []
        for kind, names, made in (
            ("node", self.nodes, map(self._node, model.nodes)),
            ("material", self.materials, map(self._material, materials)),
            ("mesh", self.meshes, map(self._mesh, model.meshes, self.shown)),
            ("clip", self.clip_names, map(self._clip, self.clips)),
        ):
            parts |= {(kind, name): part for name, part in zip(names, made, strict=False)}
        return parts


def split(model: _parts.Model, images: list[ImageVersion], format: Format) -> Parts:
    """Returns a model's parts by their keys. `images` stand for the document's images.

    Where a file does not list materials, but describes each face's, they are a field of the mesh.
    """
    return _Splitter(model, images, format).split()


class _Joiner:
    def __init__(self, parts: Parts, base: Parts, index_of: Callable[[ImageVersion], int]) -> None:
        self.parts, self.base, self.index_of = parts, base, index_of
        self.nodes: dict[Name | None, int] = {None: NONE}
        self.materials: dict[Name | str, int] = {}
        self.meshes: dict[Name, int] = {}
        clips = [name for kind, name in parts if kind == "clip"]
        self.numbers = {
            name: base["clip", name].record.origin if ("clip", name) in base else number
            for number, name in enumerate(clips, FIRST_NEW_NUMBER)
        }
        self.model: _parts.Model = replace(
            self._record(SETTINGS),
            name=parts[SETTINGS].fields["name"].value,
            **{kind: [] for kind in ("nodes", "meshes", "materials", "clips")},
        )

    def _record(self, key: Key) -> Any:
        origin = self.base[key].record.origin if key in self.base else NONE
        part = self.parts[key]
        return replace(part.record, origin=origin, attributes=part.attributes())

    def _linked(self, attributes: dict[str, Any]) -> _parts.Attributes:
        link = attributes.get(_LINK)
        if not (link and isinstance(link[0], str)):
            return attributes
        if link not in self.numbers:
            return attributes | {_LINK: (0,), "removed": (1,)}
        return attributes | {_LINK: (self.numbers[link],)}

    def _add_node(self, name: Name | None) -> int:
        """Adds its parents first."""
        if name is not None and name not in self.nodes:
            node = self._record(("node", name))
            transform = self.parts["node", name].fields["place"].value
            parent, node.translation, node.rotation, node.scale = transform
            node.parent = self._add_node(parent)
            self.nodes[name] = len(self.model.nodes)
            self.model.nodes.append(node)
        return self.nodes[name]

    def _add_material(self, key: Name | str, material: _parts.Material, part: Part) -> int:
        if key not in self.materials:
            material.texture, images, material.image_ends = part.fields["look"].value
            material.images = np.array(list(map(self.index_of, images)), int)
            self.materials[key] = len(self.model.materials)
            self.model.materials.append(material)
        return self.materials[key]

    def _add_mesh(self, name: Name) -> None:
        fields, before = self.parts["mesh", name].fields, self.base.get(("mesh", name))
        own, node, bones, frames = fields["shape"].value
        uv_sets, slots, keys, materials = fields["texturing"].value
        indices = [
            self._add_material(key, replace(part.record), part)
            for key, part in zip(keys, materials, strict=True)
        ]
        mesh = replace(
            own,
            origin=before.record.origin if before else NONE,
            node=self.nodes[node],
            skin=replace(own.skin, nodes=np.array([self.nodes[bone] for bone in bones], int)),
            frames=list(frames),
            uv_sets=uv_sets,
            face_materials=np.array(indices, int)[slots],
            attributes=own.attributes | self.parts["mesh", name].attributes(),
        )
        self.meshes[name] = len(self.model.meshes)
        self.model.meshes.append(mesh)

    def _track(self, track: _parts.Track, target: Name, shown: Any) -> _parts.Track:
        if track.channel < Channel.FRAME:
            return replace(track, target=self.nodes[target])
        frames = self.model.meshes[self.meshes[target]].frames
        if track.channel == Channel.WEIGHT:
            indices = {frame.name: index for index, frame in reversed(list(enumerate(frames)))}
            return replace(track, target=self.meshes[target], frame=indices[shown])
        values = track.values + len(frames)
        frames += shown
        return replace(track, target=self.meshes[target], values=values)

    def _add_clip(self, name: Name) -> None:
        clip, fields = self._record(("clip", name)), self.parts["clip", name].fields
        (clip.seconds, clip.rate), tracks = fields["keys"].value
        clip.tracks, clip.loop = [self._track(*each) for each in tracks], fields["loop"].value
        links = map(self._linked, fields["links"].value)
        clip.events = [
            replace(event, attributes=event.attributes | next(links, {}))
            if _link_in(event.attributes)
            else event
            for event in fields["events"].value
        ]
        if _LINK in clip.attributes:
            clip.attributes = self._linked(clip.attributes) | {"number": (self.numbers[name],)}
        self.model.clips.append(clip)

    def _find_frame_origins(self) -> None:
        """Gives each frame its origin in the base, so that an unchanged one keeps its bytes."""
        for name, index in self.meshes.items():
            before, mesh = self.base.get(("mesh", name)), self.model.meshes[index]
            old = before.record.frames if before else []
            kept = {id(frame) for frame in old}
            origins = {frame.name: frame.origin for frame in old}
            mesh.frames = [
                frame if id(frame) in kept else replace(frame, origin=origins.get(frame.name, NONE))
                for frame in mesh.frames
            ]

    def join(self) -> _parts.Model:
        for name in (name for kind, name in self.parts if kind == "node"):
            self._add_node(name)
        for key in (key for key in self.parts if key[0] == "material"):
            self._add_material(key[1], self._record(key), self.parts[key])
        for name in (name for kind, name in self.parts if kind == "mesh"):
            self._add_mesh(name)
        for name in self.numbers:
            self._add_clip(name)
        self._find_frame_origins()
        return self.model


def join(parts: Parts, base: Parts, index_of: Callable[[ImageVersion], int]) -> _parts.Model:
    """Makes a model whose origins are in `base`. A part that lacks another is a KeyError."""
    return _Joiner(parts, base, index_of).join()

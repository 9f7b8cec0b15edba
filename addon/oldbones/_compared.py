"""Spells out each kind of part as the named values by which two of them are compared."""

import re
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from . import _faces, _parts
from ._clip import Clip
from ._document import Document
from ._frame_pool import frames_in, tracks_on
from ._material import Material
from ._mesh import Mesh
from ._model import Model
from ._node import Node
from ._parts import Channel
from ._textures import rgba_of
from ._tracks import Track

Values: TypeAlias = dict[str, Any]

# These attributes only note how a file was laid out, or repeat what other values say.
_BOOKKEEPING = re.compile(
    r"(.* )?(file|layout)|config|folder|stored(_keys)?|origin|number|animations|followed_to|kind"
    r"|saved|sphere_box|normals|uvs \d+|map( type)? 0|slot_name|materials|differs_from|thread"
    r"|crowded_vertices|removed|former_name"
)


def _others(attributes: _parts.Attributes) -> Values:
    held = ((name, value) for name, value in attributes.items() if len(value))
    return {name: value for name, value in held if not _BOOKKEEPING.fullmatch(name)}


@dataclass(frozen=True)
class Link:
    """Refers to another part, and is alike for its counterpart, even under another name."""

    pair: int
    name: str = field(compare=False)

    def __repr__(self) -> str:
        return repr(self.name)


def of_document(document: Document) -> Values:
    return {"format": document.format, **_others(document._contents.draft.document.attributes)}


def of_model(model: Model) -> Values:
    return {**_others(model._draft.record.attributes), **model.properties}


def of_track(track: Track) -> Values:
    record, mesh = track._record, track._holder
    values: Values = {"times": track.times, "interpolation": track.interpolation}
    if not (record.channel == Channel.FRAME and isinstance(mesh, _parts.Mesh)):
        return values | {"values": record.values.reshape(len(record.times), -1)}
    frames = [mesh.frames[int(each)] for each in record.values.ravel()]
    if track._clip._game == "quake":
        values["frame names"] = [frame.name for frame in frames]
    uvs = np.concatenate([np.ravel(frame.uvs) for frame in frames])
    return values | {"frames": np.array([frame.positions for frame in frames]), "UVs": uvs}


class Reader:
    """`pairs` has a number for each part's record, by its id, which its counterpart has too."""

    def __init__(self, pairs: dict[int, int]) -> None:
        self.pairs = pairs

    def _link(self, part: Node | Material | None) -> Link | None:
        return Link(self.pairs[id(part._record)], part.name) if part else None

    def of_node(self, node: Node) -> Values:
        values = {name: getattr(node, name) for name in ("translation", "rotation", "scale")}
        values["parent"] = self._link(node.parent)
        return {**values, **_others(node._record.attributes), **node.properties}

    def of_material(self, material: Material) -> Values:
        record, images = material._record, material._draft.draft.document.images
        values: Values = {"texture": material.texture, "image times": record.image_ends}
        for number, index in enumerate(record.images, 1):
            values["image" if number == 1 else f"image {number}"] = rgba_of(images[int(index)])
        return {**values, **_others(record.attributes), **material.properties}

    def _of_frames(self, mesh: Mesh) -> Values:
        """Has only the frames that no clip shows in turn. The others count as its track's."""
        clips, index = mesh._draft.record.clips, mesh._model.meshes._position(mesh)
        runs = (t for clip in clips for t in tracks_on(clip, index) if t.channel == Channel.FRAME)
        shown = frames_in(runs)
        loose = [frame for number, frame in enumerate(mesh._frames) if number not in shown]
        return {
            "positions": None if mesh._is_only_frames and mesh._frames else mesh.positions,
            "frames": np.array([frame.positions for frame in loose]),
            "frame_names": [frame.name for frame in loose],
        }

    def of_mesh(self, mesh: Mesh) -> Values:
        record, model, weights = mesh._record, mesh._model, mesh.weights
        corners, faces = _faces.triangles_of(record)
        values = self._of_frames(mesh) | {"triangles": mesh.triangles, "uvs": mesh.uvs}
        values["node"] = self._link(mesh.node)
        if weights is not None:
            values["weights"] = weights[
                :, np.argsort([self.pairs[id(n._record)] for n in model.nodes])
            ]
        if model.materials:
            own = record.face_materials[faces] if len(record.face_materials) else 0 * faces
            values["materials"] = np.array([self.pairs[id(m._record)] for m in model.materials])[
                own
            ]
        for number, each in enumerate(record.uv_sets[1:], 2):
            values[f"UV map {number}"] = each.uvs.reshape(-1, 2)[corners]
        for layer in record.layers:
            rows = (layer.floats if layer.width else layer.values).reshape(-1, layer.width or 1)
            name = "normals" if layer.name == "normal" else layer.name
            values[name] = rows[(slice(None), faces, corners)[layer.domain]]
        return values | _others(record.attributes)

    def of_clip(self, clip: Clip) -> Values:
        record = clip._record
        values = {name: getattr(clip, name) for name in ("seconds", "loop", "inherited_from")}
        more = [(each.duration, _others(each.attributes)) for each in record.events]
        values |= {"events": list(clip.events), "event settings": [*filter(any, more)]}
        return {**values, "rate": record.rate, **_others(record.attributes), **clip.properties}

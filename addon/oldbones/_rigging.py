"""Fits a skeleton to a model of vertex frames, and gives such a model a new mesh."""

from __future__ import annotations

import operator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from . import _core, _gltf, _gltf_fitting, _parts, _textures
from ._errors import ArgumentError, CantHoldError
from ._fit import Fit
from ._formats import FORMATS, Format
from ._material import Material
from ._mesh import Mesh
from ._messages import Message
from ._node import Node

if TYPE_CHECKING:
    from ._model import Model


def _require_frames(model: Model, what: str) -> Format:
    format = FORMATS[model._contents.format]
    if format.game != "quake":
        raise CantHoldError(
            f"only a model of Quake's formats can get {what}, and this is {format.title}; "
            "save it as an MD2 first, or use Blender"
        )
    return format


def _take(model: Model, result: _parts.Model) -> None:
    """Makes the result the model's record, so that views of its clips stay in use."""
    record = model._draft.record
    record.attributes = record.attributes | {"rebuilt": (1,)}
    for clip, new in zip(record.clips, result.clips, strict=False):
        clip.tracks, clip.attributes = new.tracks, new.attributes
    nodes = model.nodes
    for node in result.nodes[len(record.nodes) :]:
        record.nodes.append(node)
        nodes._insert(len(nodes), Node(model, node))


def fit_skeleton(model: Model, bones: int) -> Fit:
    with model._editing():
        format = _require_frames(model, "a skeleton")
        try:
            count = max(-(2**31), min(operator.index(bones), 2**31 - 1))
        except TypeError:
            raise ArgumentError(f"the number of bones must be an int, not {bones!r}") from None
        record = model._draft.record
        if not record.clips:
            raise ArgumentError("there are no clips to fit a skeleton to")
        fit = _core.fit_skeleton(model._contents.handle, model._index, count, format.facing)
        added = len(fit.model.nodes) - len(record.nodes)
        _take(model, fit.model)
        for mesh, new in zip(record.meshes, fit.model.meshes, strict=True):
            mesh.positions, mesh.skin, mesh.frames, mesh.node = (
                new.positions,
                new.skin,
                [],
                new.node,
            )
    return Fit(added, fit.error, fit.worst, fit.size)


def _with_pixels(new: Model, target: Format) -> tuple[_core.Handle, list[Message]]:
    contents = new._contents
    if _gltf.is_format(contents.format):
        return _gltf_fitting.for_game(contents.handle, target)
    assert contents.source
    return _textures.with_decoded(contents.handle, contents.source)


def _own_material(material: _parts.Material, first_image: int) -> _parts.Material:
    """Returns it as an artist's material, without what its old game knows of it."""
    masks = {k: (int(v[0]) + first_image,) for k, v in material.attributes.items() if k == "mask"}
    return _parts.Material(
        name=material.name,
        images=material.images[:1] + first_image,
        attributes={k: v for k, v in material.attributes.items() if k == "colour"} | masks,
    )


def replace_mesh(model: Model, new: Model) -> None:
    with model._editing():
        format = _require_frames(model, "a new mesh")
        if not isinstance(new, type(model)):
            raise ArgumentError(
                f"the new mesh must be a Model, such as load(path).models[0], not {new!r}"
            )
        handle, warnings = _with_pixels(new, format)
        given = _core.to_parts(handle)
        # A document of no format faces -Y, as an artist's scene does.
        turns = format.facing - (FORMATS[given.format].facing if given.format else 3)
        factor = given.metres_per_unit / model._contents.metres_per_unit
        mesh, lost = _core.joined_at_rest(handle, new._index, turns, factor)
        layers = [each for each in mesh.layers if each.name in ("normal", "colour")]
        mesh = replace(mesh, layers=layers, attributes={})
        result, said = _core.replace_mesh(model._contents.handle, model._index, mesh)
        model._contents.warnings += warnings + lost + said
        _take(model, result)
        record, images = model._draft.record, model._contents.draft.document.images
        _, meshes, materials = model._views()
        record.meshes[:] = result.meshes
        meshes._replace_all([Mesh(model, each) for each in record.meshes])
        own = given.models[new._index].materials
        if any(len(each.images) for each in own):
            record.materials[:] = [_own_material(each, len(images)) for each in own]
            images += [replace(each, origin=_parts.NONE) for each in given.images]
            materials._replace_all([Material(model, each) for each in record.materials])
            record.attributes.pop("skin_size", None)
            if not len(mesh.face_materials):
                record.meshes[0].face_materials = np.zeros(len(mesh.face_starts) - 1, int)
        else:
            record.meshes[0].face_materials = record.meshes[0].face_materials[:0]

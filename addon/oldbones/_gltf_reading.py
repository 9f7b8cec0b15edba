"""Reads a glTF's default scene as a document with one model."""

from collections.abc import Mapping
from pathlib import PurePath

import numpy as np

from . import _core, _matrices, _parts
from ._errors import DamagedError, LimitError, printable
from ._gltf_clips import read_clips
from ._gltf_file import EXTENSIONS, File, Names, item, name_of, numbers, stood_up
from ._gltf_materials import MaterialReader
from ._gltf_meshes import MeshReader
from ._messages import Message

_MOST_NODES, _DEEPEST = 65535, 1024


def _parents(file: File) -> list[int]:
    nodes = file.gltf.nodes
    if len(nodes) > _MOST_NODES:
        raise LimitError("nodes: it passes the limit of 65,535 nodes a model")
    parents = [_parts.NONE] * len(nodes)
    for index, node in enumerate(nodes):
        for child in node.children or ():
            if item(parents, child, f"nodes[{index}].children") != _parts.NONE:
                raise DamagedError(f"nodes[{child}]: it has two parents")
            parents[child] = index
    return parents


def _below(file: File, tops: list[int]) -> list[int]:
    """Returns those nodes, each followed by all that hang on it."""
    found: dict[int, None] = {}
    waiting = [(top, 1) for top in reversed(tops)]
    while waiting:
        index, depth = waiting.pop()
        if depth > _DEEPEST:
            raise LimitError(f"nodes[{index}]: it passes the limit of 1,024 levels of nesting")
        if index not in found:
            found[index] = None
            waiting += [(each, depth + 1) for each in file.gltf.nodes[index].children or ()][::-1]
    return list(found)


def _chosen_nodes(file: File, parents: list[int]) -> tuple[list[int], set[int]]:
    """Returns the nodes that the model needs, parents first, and those that the scene shows."""
    gltf = file.gltf
    tops = [index for index, parent in enumerate(parents) if parent == _parts.NONE]
    order = _below(file, tops)
    if len(order) < len(parents):
        stray = min(set(range(len(parents))) - set(order))
        raise DamagedError(f"nodes[{stray}]: its parents go round in a cycle")
    if gltf.scenes:
        tops = item(gltf.scenes, gltf.scene or 0, "scene").nodes or []
        for top in tops:
            item(parents, top, f"scenes[{gltf.scene or 0}].nodes")
    shown = set(_below(file, tops))
    if any(gltf.nodes[index].mesh is not None for index in set(order) - shown):
        file.unread["meshes outside its default scene"] = None
    needed = set(shown)
    for skin in {gltf.nodes[index].skin for index in shown} - {None}:
        for joint in item(gltf.skins, skin, "the skin of a node").joints or ():
            item(parents, joint, f"skins[{skin}].joints")
            needed.add(joint)
    for index in reversed(order):
        needed.update([parents[index]] if index in needed else ())
    return [index for index in order if index in needed], shown


def _node(file: File, index: int, names: Names, parent: int) -> _parts.Node:
    node, place = file.gltf.nodes[index], f"nodes[{index}]"
    if node.matrix:
        columns = numbers(node.matrix, np.identity(4).ravel().tolist(), f"{place}.matrix")
        translation, rotation, scale = _matrices.decomposed(columns.reshape(4, 4).T)
    else:
        translation = numbers(node.translation, (0, 0, 0), f"{place}.translation")
        rotation = numbers(node.rotation, (0, 0, 0, 1), f"{place}.rotation")
        scale = numbers(node.scale, (1, 1, 1), f"{place}.scale")
    mesh = None if node.mesh is None else item(file.gltf.meshes, node.mesh, f"{place}.mesh")
    return _parts.Node(
        name=names.claim(name_of(node.name or (mesh and mesh.name), f"Node_{index}")),
        parent=parent,
        translation=tuple(stood_up(translation).tolist()),
        rotation=tuple(stood_up(rotation / np.linalg.norm(rotation)).tolist()),
        scale=tuple(stood_up(scale, is_size=True).tolist()),
    )


def _note_unread(file: File, shown: set[int]) -> None:
    gltf = file.gltf
    nodes = [gltf.nodes[index] for index in shown]
    if any("KHR_lights_punctual" in (node.extensions or ()) for node in nodes):
        file.unread["lights"] = None
    for name in (each for each in gltf.extensionsUsed if each not in EXTENSIONS):
        is_shading = name.startswith("KHR_materials_")
        (file.unread_details if is_shading else file.unread)[printable(name)] = None
    details = {
        "cameras": any(node.camera is not None for node in nodes),
        "its copyright": gltf.asset.copyright,
        "extras other than loops and events": file.has_other_extras,
    }
    file.unread_details |= dict.fromkeys(name for name, is_there in details.items() if is_there)


def _model(file: File, name: str, materials: MaterialReader) -> _parts.Model:
    parents, names = _parents(file), Names()
    order, shown = _chosen_nodes(file, parents)
    places = {index: place for place, index in enumerate(order)}
    model = _parts.Model(name=name)
    model.nodes = [_node(file, i, names, places.get(parents[i], _parts.NONE)) for i in order]
    meshes = MeshReader(file, materials, places)
    for index in (each for each in order if each in shown):
        meshes.add(index, model.nodes[places[index]].name)
    model.clips = read_clips(file, places, meshes.morphing)
    model.meshes = meshes.finish(model.clips)
    model.materials = materials.finish(model.meshes)
    _note_unread(file, shown)
    model.attributes = {
        "unread": ", ".join(file.unread),
        "unread_details": ", ".join(file.unread_details),
    }
    return model


def read(
    data: bytes, name: str, companions: Mapping[str, bytes], format: str
) -> tuple[_core.Handle, list[Message]]:
    """Does for a glTF what `_core.read` does for a game's file."""
    file = File(data, companions)
    materials = MaterialReader(file)
    # The core refuses any number that is not finite, and names its part.
    with np.errstate(all="ignore"):
        model = _model(file, PurePath(name).stem, materials)
        document = _parts.Document(format=format, models=[model], images=materials.images)
        return _core.to_handle(document), materials.warnings

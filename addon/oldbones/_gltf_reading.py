"""Reads a glTF's default scene as a document with one model."""

from collections.abc import Mapping
from pathlib import PurePath

import numpy as np

from . import _core, _matrices, _parts
from ._errors import DamagedError, LimitError, printable
from ._gltf_clips import read_clips
from ._gltf_file import EXTENSIONS, File, Names, item, name_of, numbers, stood_up
from ._gltf_materials import MaterialReader
from ._gltf_meshes import MeshReader, is_skinned
from ._messages import Message

_MOST_NODES, _DEEPEST = 65535, 1024
# Our writer has these extras for what a game does with the model.
_GAME_DATA = {"additive", "blend_mode", "collision", "settings", "sphere", "state", "tracks"}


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


def _chosen_nodes(file: File, parents: list[int]) -> tuple[list[int], list[int]]:
    """Returns the nodes that the model needs, and those that the scene shows, parents first.

    Only its joints place a skinned mesh, so that needs no node of its own.
    """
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
    needed = {index for index in shown if not is_skinned(file, index)}
    for skin in {gltf.nodes[index].skin for index in shown} - {None}:
        for joint in item(gltf.skins, skin, "the skin of a node").joints or ():
            item(parents, joint, f"skins[{skin}].joints")
            needed.add(joint)
    for index in reversed(order):
        needed.update([parents[index]] if index in needed else ())
    return [index for index in order if index in needed], [
        index for index in order if index in shown
    ]


def _holders(file: File, order: list[int]) -> set[int]:
    """Returns the nodes that our writer has added, since a bone can hold no mesh itself."""
    gltf = file.gltf
    targets = (channel.target for each in gltf.animations for channel in each.channels)
    needed = {target.node for target in targets if target and target.path != "weights"}
    needed.update(joint for skin in gltf.skins for joint in skin.joints or ())
    nodes = ((index, gltf.nodes[index]) for index in order if gltf.skins and index not in needed)
    return {
        index
        for index, node in nodes
        if node.mesh is not None
        and not (node.children or node.matrix or node.translation or node.rotation or node.scale)
    }


def _name_of_node(file: File, index: int) -> str:
    node = file.gltf.nodes[index]
    mesh = None if node.mesh is None else item(file.gltf.meshes, node.mesh, f"nodes[{index}].mesh")
    return name_of(node.name or (mesh and mesh.name), f"Node_{index}")


def _node(file: File, index: int, name: str, parent: int) -> _parts.Node:
    node, place = file.gltf.nodes[index], f"nodes[{index}]"
    if node.matrix:
        columns = numbers(node.matrix, np.identity(4).ravel().tolist(), f"{place}.matrix")
        translation, rotation, scale = _matrices.decomposed(columns.reshape(4, 4).T)
    else:
        translation = numbers(node.translation, (0, 0, 0), f"{place}.translation")
        rotation = numbers(node.rotation, (0, 0, 0, 1), f"{place}.rotation")
        scale = numbers(node.scale, (1, 1, 1), f"{place}.scale")
    return _parts.Node(
        name=name,
        parent=parent,
        translation=tuple(stood_up(translation).tolist()),
        rotation=tuple(stood_up(rotation / np.linalg.norm(rotation)).tolist()),
        scale=tuple(stood_up(scale, is_size=True).tolist()),
    )


def _note_unread(file: File, shown: list[int]) -> None:
    gltf = file.gltf
    nodes = [gltf.nodes[index] for index in shown]
    if any("KHR_lights_punctual" in (node.extensions or ()) for node in nodes):
        file.unread["lights"] = None
    owners = (*nodes, *gltf.animations, *gltf.materials)
    if any(_GAME_DATA.intersection(each.extras or ()) for each in owners):
        file.unread["a game's settings in its extras"] = None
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
    parents, taken = _parents(file), Names()
    order, shown = _chosen_nodes(file, parents)
    names = {i: taken.claim(_name_of_node(file, i)) for i in dict.fromkeys([*order, *shown])}
    # The root of a file of ours stands for its model, whatever the file is called.
    roots = [i for i in order if "metres_per_unit" in (file.gltf.nodes[i].extras or ())]
    holders = _holders(file, order) if roots else set()
    order = [index for index in order if index not in holders]
    places = {index: place for place, index in enumerate(order)}
    model = _parts.Model(name=names[roots[0]] if len(roots) == 1 else name)
    model.nodes = [_node(file, i, names[i], places.get(parents[i], _parts.NONE)) for i in order]
    places |= {index: places.get(parents[index], _parts.NONE) for index in holders}
    meshes = MeshReader(file, materials, places)
    for index in shown:
        meshes.add(index, names[index])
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

"""Adds to an export what nodes have besides their settings: pictures, and scrolling UVs."""

from dataclasses import replace

import numpy as np

from oldbones import _parts
from oldbones._parts import Channel

from ....exporter import textures
from ....exporter.context import base_part
from ....exporter.nodes import Hierarchy
from ....scene import images, stored
from . import objects


def add_pictures(hierarchy: Hierarchy, model: _parts.Model) -> None:
    """Adds a material for each emitter's picture, unless that is the texture that it came with."""
    exporting = hierarchy.exporting
    blocks = dict(enumerate(hierarchy.skeleton.bones))
    blocks |= {index: item for item, index in hierarchy.described.items()}
    for index, node in enumerate(model.nodes if exporting.options.textures != "NONE" else ()):
        is_emitter = node.attributes.get("node_type") == "emitter"
        image = is_emitter and blocks[index].oldbones_nwn.image
        if not image:
            continue
        name = blocks[index].oldbones_nwn.texture
        base = base_part(exporting.base_model.nodes, {"origin": node.origin})
        is_of_file = stored.image_record(image).get("file") and images.is_unchanged(image)
        if is_of_file and base and base.attributes.get("texture") == name:
            continue
        found = textures.index_of(exporting, image, name, copies=True)
        material = _parts.Material(name=name, texture=name, attributes={"is_for_node": (index,)})
        material.images = np.array([] if found is None else [found])
        model.materials.append(material)


def add_scrolling(model: _parts.Model) -> None:
    """Makes each keyed offset of UVs the weight of a frame whose UVs are one texture further."""
    # Of the meshes on a node, the first is that node.
    holders = {mesh.node: index for index, mesh in reversed(list(enumerate(model.meshes)))}
    frames: dict[tuple[int, str], int] = {}
    for clip in model.clips:
        for track in [each for each in clip.tracks if each.property in objects.SCROLL]:
            clip.tracks = [each for each in clip.tracks if each is not track]
            index = holders.get(track.target)
            if index is None or not (model.meshes[index].uv_sets and track.values.any()):
                continue
            mesh, key = model.meshes[index], (index, track.property)
            if key not in frames:
                step = [name == track.property for name in objects.SCROLL]
                uvs = mesh.uv_sets[0].uvs.reshape(-1, 2) + np.array(step, np.float32)
                frames[key] = len(mesh.frames)
                mesh.frames = [
                    *mesh.frames,
                    _parts.Frame(name="scroll", positions=mesh.positions, uvs=uvs),
                ]
            clip.tracks.append(
                replace(track, channel=Channel.WEIGHT, target=index, frame=frames[key], property="")
            )

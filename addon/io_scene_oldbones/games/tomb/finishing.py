"""Adds what only Tomb Raider has to a model that is read from the scene."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from mathutils import Vector

from oldbones import _base_meshes, _parts

from ...exporter.context import ExportContext
from ...exporter.meshes import SceneMesh
from ...exporter.nodes import Hierarchy
from ...scene import settings, stored
from . import commands, lights, spheres

# Blender has no place for these layers of a mesh, and version 1 of our data none for the next.
_UNSHOWN = ("area", "bones", "weights")
_EFFECTS = ("glow", "move")


def _finish_mesh(scene_mesh: SceneMesh, mesh: _parts.Mesh) -> None:
    item, base = scene_mesh.item, scene_mesh.base
    if item.type == "MESH":
        mesh.attributes = settings.read(item.data, mesh.attributes)
    if scene_mesh.has_sharp_edges:
        mesh.attributes["sharp"] = (1,)
    if base:
        is_old = stored.recall(item.data)["version"] == 1
        _base_meshes.keep_layers(mesh, base, _UNSHOWN + (_EFFECTS if is_old else ()))


def _sphere_meshes(hierarchy: Hierarchy) -> list[_parts.Mesh]:
    """Returns each sphere as a mesh without faces, which then moves as its node's others do."""
    found = []
    for node, joint in enumerate(hierarchy.joints):
        if sphere := joint.bone and spheres.own_sphere(joint.bone):
            ends = (sphere.centre, sphere.centre + Vector((sphere.radius, 0, 0)))
            points = [joint.correction.inverted_safe() @ end for end in ends]
            mesh = _parts.Mesh(
                name=joint.bone.name,
                node=node,
                positions=np.array(points) / hierarchy.exporting.unit,
                face_starts=np.zeros(1, int),
                corners=np.zeros(0, int),
                attributes={"is_sphere": (1,)},
            )
            found.append(mesh)
    return found


def _keep_unshown_skin(exporting: ExportContext, model: _parts.Model) -> None:
    """Adds the file's skinned mesh, which version 1 of our data did not have in the scene."""
    base = exporting.base_model
    nodes = {node.origin: index for index, node in enumerate(model.nodes)}
    for mesh in (each for each in base.meshes if "is_skin" in each.attributes):
        bones = np.array([nodes.get(origin, 0) for origin in mesh.skin.nodes.tolist()])
        materials = mesh.face_materials + len(model.materials)
        model.meshes.append(
            replace(mesh, skin=replace(mesh.skin, nodes=bones), face_materials=materials)
        )
        model.materials += base.materials


def _scale_travel(hierarchy: Hierarchy, model: _parts.Model) -> None:
    """Scales an imported model's speeds and Set Positions with it, so that its feet don't slide."""
    exporting, rig = hierarchy.exporting, hierarchy.contents.anchor
    if exporting.is_foreign or not rig:
        return
    sizes = hierarchy.rests[rig].to_scale() * (exporting.scene_model.unit / exporting.unit)
    if np.allclose(sizes, 1, rtol=0, atol=1e-4):
        return
    right, forward, down = sizes
    factors = {"speed": forward, "acceleration": forward}
    factors |= {"side_speed": right, "side_acceleration": right}
    for clip in model.clips:
        for name in factors.keys() & clip.attributes.keys():
            clip.attributes[name] = tuple(
                np.multiply(clip.attributes[name], factors[name]).tolist()
            )
        for event in clip.events:
            if event.attributes.get("command") == (commands.SET_POSITION,):
                way = np.multiply(event.attributes["operands"], (right, down, forward))
                event.attributes["operands"] = tuple(way.round().astype(int).tolist())


def finish(hierarchy: Hierarchy, scene_meshes: Sequence[SceneMesh], model: _parts.Model) -> None:
    exporting = hierarchy.exporting
    for scene_mesh, mesh in zip(scene_meshes, model.meshes, strict=True):
        _finish_mesh(scene_mesh, mesh)
    collection, is_old = (
        exporting.scene_model.collection,
        exporting.scene_model.record.get("version") == 1,
    )
    if is_old:
        _keep_unshown_skin(exporting, model)
    if collection and (collection.oldbones_tomb.lights or not is_old):
        model.attributes = {
            name: value for name, value in model.attributes.items() if name != "lights"
        }
        model.attributes |= {"lights": rows} if (rows := lights.read(collection)) else {}
    model.meshes += _sphere_meshes(hierarchy)
    _scale_travel(hierarchy, model)

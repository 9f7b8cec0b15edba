"""Builds Neverwinter Nights models in the scene, and reads their text without the product."""

import re
from types import SimpleNamespace

import bpy
import numpy as np
import scene


def model():
    return scene.module("scene.models").require_active(bpy.context)


def add_cube(name, **options):
    bpy.ops.mesh.primitive_cube_add(size=1, **options)
    bpy.context.object.name = name
    return bpy.context.object


def make_model(name="crate"):
    item = add_cube(name)
    bpy.ops.oldbones.make_model(game="NWN", kind="ITEM")
    return item


def add_node(*arguments, **options):
    return scene.module("games.nwn.nodes.adding").add_node(model(), *arguments, **options)


def key(holder, name, values):
    """Keys a custom property, with steps between the frames."""
    for frame, value in values.items():
        holder[name] = value
        holder.keyframe_insert(f'["{name}"]', frame=frame)
    for curve in scene.fcurves(holder.id_data):
        for point in curve.keyframe_points if curve.data_path.endswith(f'["{name}"]') else ():
            point.interpolation = "CONSTANT"
    holder.id_data.update_tag()


class Node(dict):
    """Has each keyword's words, and under a list's keyword its rows of numbers."""

    def __init__(self, kind, body):
        super().__init__(type=[kind])
        rows = []
        for first, *rest in filter(None, map(str.split, body.splitlines())):
            if re.match(r"[-\d]", first):
                rows.append([float(word) for word in (first, *rest)])
            else:
                self[first.lower()] = rest
                rows = self[f"{first.lower()} rows"] = []

    def numbers(self, keyword):
        return [float(word) for word in self[keyword]]


def _nodes(text):
    found = re.findall(r"(?ms)^\s*node (\w+) (\S+)$(.*?)^\s*endnode", text)
    return {name: Node(kind, body) for kind, name, body in found}


def written(folder, name="thing", **options):
    """Returns the nodes of each clip, and under "" those of the model."""
    text = scene.export(folder / f"{name}.mdl", "nwn", **options).read_text()
    geometry, *clips = text.split("newanim ")
    return {"": _nodes(geometry)} | {clip.split()[0]: _nodes(clip) for clip in clips}


def add_emitter(kind="FIRE", **values):
    """Returns the pose bone of a new emitter."""
    bpy.ops.oldbones.add_node(kind=kind)
    rig = bpy.context.object
    for name, value in values.items():
        setattr(rig.data.bones.active.oldbones_nwn, name, value)
    return rig.pose.bones[rig.data.bones.active.name]


def particles(frame, name=""):
    """Returns the corners of each particle in the world, and its colour, alpha and UVs."""
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    found = {"position": [], "colour": [], "alpha": [], "uv": []}
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        is_shown = each.is_instance and each.object.type == "MESH"
        if is_shown and each.parent.name.startswith(name) and each.object.data.polygons:
            mesh = each.object.data
            corners = np.array([face.vertices for face in mesh.polygons])
            for key, rows in found.items():
                values = np.array([item.vector for item in mesh.attributes[key].data])
                if key == "position":
                    matrix = np.array(each.matrix_world)
                    values = values @ matrix[:3, :3].T + matrix[:3, 3]
                rows.extend(values[corners])
    found = {key: np.reshape(rows, (-1, 4, 3)) for key, rows in found.items()}
    return SimpleNamespace(centres=found["position"].mean(1), **found)


def read_nodes(path):
    """Returns the nodes of a text model or a walkmesh."""
    return _nodes(path.read_text().split("newanim ")[0])

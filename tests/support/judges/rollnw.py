"""rollnw reads a Neverwinter Nights model, as text or compiled. All names come in lower case."""

import importlib.util
import json
import shutil
import sys

import numpy as np

from .. import ROOT
from . import posing
from .reading import MOMENTS, Clip, Material, Mesh, Node, Reading, rows
from .running import HERE, run, scratch_folder

_CHANNELS = {"position": "translation", "orientation": "rotation"}
# A compiled controller with this bit in its number of columns has two handles after each value.
_BEZIER = 0x10


def _answer(path):
    # Blender's Python may have no rollnw, and set-up's has. -P hides this module from the program.
    python = sys.executable if importlib.util.find_spec("rollnw") else ROOT / ".venv/bin/python"
    with scratch_folder() as folder:
        shutil.copy(path, folder / "model.mdl")
        run(python, "-P", HERE / "rollnw_program.py", "model.mdl", "seen.json", folder=folder)
        return json.loads((folder / "seen.json").read_text())


def _node(node):
    values = {name: np.array(each["values"]) for name, each in node["controllers"].items()}
    return Node(
        parent=node["parent"] and node["parent"].lower(),
        translation=values.pop("position", np.zeros(3)),
        rotation=values.pop("orientation", np.array([0, 0, 0, 1.0])),
        scale=values.pop("scale", [1])[0],
        settings={**node["settings"], **values, "kind": node["kind"]},
    )


def _mesh(node):
    vertices, settings = node["vertices"], node["settings"]
    return Mesh(
        name=node["name"].lower(),
        triangles=rows(node["indices"], 3, int),
        positions=rows(vertices["position"], 3),
        normals=rows(vertices["normal"], 3),
        uvs=rows(vertices["tex_coords"], 2),
        weights=rows(vertices["weights"], 4) if "weights" in vertices else None,
        material=Material(
            texture="" if settings["bitmap"] == "null" else settings["bitmap"],
            colours={name: settings[name] for name in ("ambient", "diffuse", "specular")},
            shininess=settings["shininess"],
        ),
    )


def _keys(controller):
    """A value that a clip gives without a time holds from its start."""
    times, columns = np.array(controller["times"] or [0.0]), controller["columns"]
    width = 3 * (columns - _BEZIER) if columns > _BEZIER else columns
    return times, rows(controller["values"][: len(times) * width], width)


def _clip(clip):
    nodes = {node["name"].lower(): node for node in clip["nodes"]}
    return Clip(
        seconds=clip["seconds"],
        tracks={
            (name, _CHANNELS.get(keyword, keyword)): _keys(controller)
            for name, node in nodes.items()
            for keyword, controller in node["controllers"].items()
        },
        events=[tuple(event) for event in clip["events"]],
        samples={
            name: (node["settings"]["sampleperiod"], rows(points, 3).reshape(-1, count, 3))
            for name, node in nodes.items()
            if (points := node["settings"].get("animverts"))
            and (count := len(node["vertices"]["position"]))
        },
        settings=clip["settings"],
    )


def read(path):
    answer = _answer(path)
    seen = Reading(
        nodes={node["name"].lower(): _node(node) for node in answer["nodes"]},
        meshes=[_mesh(node) for node in answer["nodes"] if node["indices"]],
        clips={clip["name"].lower(): _clip(clip) for clip in answer["clips"]},
        settings=answer["settings"],
    )
    seen.rest = posing.pose(seen, {}, 0)
    for clip in seen.clips.values():
        clip.poses = [posing.pose(seen, clip.tracks, factor * clip.seconds) for factor in MOMENTS]
    return seen

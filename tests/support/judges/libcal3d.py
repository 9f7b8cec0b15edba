"""libcal3d loads, poses and skins a Cal3D character, as libcal3d.cpp asks it to."""

import hashlib
import json
import os
from pathlib import Path

import numpy as np

from .. import ROOT
from . import posing
from .reading import MOMENTS, Clip, Material, Mesh, Node, Pose, Reading, rows
from .running import HERE, run

# The library's quaternions turn the other way.
_CONJUGATE = np.array([-1, -1, -1, 1])


def _program():
    """It is built on first use. Other test runs may do so at once, so it is moved into place."""
    source = HERE / "libcal3d.cpp"
    program = ROOT / "build/judges" / f"libcal3d-{hashlib.sha256(source.read_bytes()).hexdigest()}"
    if not program.exists():
        program.parent.mkdir(parents=True, exist_ok=True)
        new = program.with_suffix(f".{os.getpid()}")
        run("g++", "-Wall", "-Wextra", "-Werror", source, "-lcal3d", "-o", new, folder=ROOT)
        new.replace(program)
    return program


def _listed(path):
    """The files that a .cfg names. The library leaves reading it to each program."""
    files = {"skeleton": None, "mesh": [], "morphs": [], "animation": [], "material": []}
    for line in path.read_text("utf-8", "replace").splitlines():
        key, _, name = (each.strip() for each in line.partition("="))
        if key == "skeleton":
            files[key] = name
        elif key == "morphtarget":
            files["morphs"][-1].append(name)
        elif key == "mesh":
            files[key].append(name)
            files["morphs"].append([])
        elif key in ("animation", "material"):
            files[key].append(name)
    return files


def _matrix(translation, rotation):
    return posing.matrix(translation, rotation * _CONJUGATE)


def _node(bone, names):
    return Node(
        parent=names[bone["parent"]] if bone["parent"] >= 0 else None,
        translation=np.array(bone["translation"]),
        rotation=bone["rotation"] * _CONJUGATE,
        settings={
            "children": [names[child] for child in bone["children"]],
            "inverse_bind": _matrix(bone["space_translation"], bone["space_rotation"]),
        },
    )


def _material(material):
    return Material(
        texture=(material["maps"] or [""])[0],
        colours={
            name: np.divide(material[name], 255) for name in ("ambient", "diffuse", "specular")
        },
        shininess=material["shininess"],
    )


def _mesh(submesh, name, bone_count, materials):
    count = len(submesh["positions"])
    weights = np.zeros((count, bone_count))
    for vertex, bone, weight in submesh.get("influences", []):
        weights[vertex, bone] += weight
    return Mesh(
        name=name,
        triangles=rows(submesh["triangles"], 3, int),
        positions=rows(submesh["positions"], 3),
        normals=rows(submesh["normals"], 3),
        # The first set. Its v runs downward.
        uvs=rows(submesh["uvs"][:count], 2) * (1, -1) + (0, 1) if "uvs" in submesh else None,
        weights=weights,
        frames=rows(submesh.get("morphs", []), 3).reshape(-1, count, 3).swapaxes(0, 1),
        material=dict(enumerate(materials)).get(submesh["material"]),
        settings={name: submesh.get(name, []) for name in ("springs", "masses")},
    )


def _pose(pose, names):
    return Pose(
        seconds=pose["seconds"],
        nodes={name: _matrix(*bone) for name, bone in zip(names, pose["bones"], strict=True)},
        positions=[rows(each, 3) for each in pose["positions"] if each],
    )


def _clip(animation, names):
    tracks = {}
    for track in animation["tracks"]:
        name, times = names[track["bone"]], np.array(track["times"])
        tracks[name, "translation"] = times, np.array(track["translation"])
        tracks[name, "rotation"] = times, track["rotation"] * _CONJUGATE
    poses = [_pose(pose, names) for pose in animation["poses"]]
    return Clip(seconds=animation["seconds"], tracks=tracks, poses=poses)


def read(path):
    """Of a .cfg. Each submesh with vertices is a mesh. Meshes and clips have their files' names."""
    files = _listed(path)
    answer = json.loads(
        run(_program(), json.dumps(files | {"moments": MOMENTS}), folder=path.parent)
    )
    names = [bone["name"] for bone in answer["bones"]]
    materials = [_material(each) for each in answer.get("materials", [])]
    animations = zip(files["animation"], answer.get("animations", []), strict=True)
    return Reading(
        nodes={bone["name"]: _node(bone, names) for bone in answer["bones"]},
        meshes=[
            _mesh(each, Path(files["mesh"][each["mesh"]]).stem, len(names), materials)
            for each in answer.get("submeshes", [])
            if "positions" in each
        ],
        clips={Path(file).stem: _clip(each, names) for file, each in animations},
        rest=_pose(answer["rest"], names),
    )

"""assimp reads the first frame of an MD2 or a Quake MDL, and an MDL's first skin."""

import json
import shutil

import numpy as np

from .reading import Material, Mesh, Reading, rows
from .running import run, scratch_folder


def _material(scene):
    properties = {each["key"]: each["value"] for each in scene["materials"][0]["properties"]}
    if "textures" in scene:
        return Material(pixels=np.array(scene["textures"][0]["data"], np.uint8))
    return Material(texture=properties.get("$tex.file", ""))


def read(path):
    with scratch_folder() as folder:
        model = shutil.copy(path, folder / f"model{path.suffix.lower()}")
        run("assimp", "export", model.name, "seen.json", "-fassjson", folder=folder)
        scene = json.loads((folder / "seen.json").read_text("utf-8", "replace"))
    # Only its root node turns the model to Y up, so the mesh has the file's axes.
    (mesh,) = scene["meshes"]
    seen = Mesh(
        triangles=rows(mesh["faces"], 3, int),
        positions=rows(mesh["vertices"], 3),
        normals=rows(mesh["normals"], 3),
        uvs=rows(mesh["texturecoords"][0], 2) if "texturecoords" in mesh else None,
        material=_material(scene),
    )
    return Reading(meshes=[seen])

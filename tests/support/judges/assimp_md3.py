"""assimp reads the first frame of an MD3, with its tags and the textures of its default skin."""

import json
import shutil

import numpy as np

from .reading import Material, Mesh, Reading, rows
from .running import run, scratch_folder


def _texture(material):
    return next((p["value"] for p in material["properties"] if p["key"] == "$tex.file"), "")


def read(path):
    """The settings have each tag's matrix. A lower.md3 comes with its other parts."""
    with scratch_folder() as folder:
        shutil.copytree(path.parent, folder, dirs_exist_ok=True)
        run("assimp", "export", path.name, "seen.json", "-fassjson", folder=folder)
        scene = json.loads((folder / "seen.json").read_text("utf-8", "replace"))
    tags, places = {}, {}

    def visit(node, matrix):
        tags.setdefault(node["name"], matrix)
        places.update(dict.fromkeys(node.get("meshes", ()), matrix))
        for child in node.get("children", ()):
            visit(child, matrix @ np.reshape(child["transformation"], (4, 4)))

    # Only its root node turns the model to Y up, so we start below that.
    visit(scene["rootnode"], np.identity(4))
    meshes = [
        Mesh(
            triangles=rows(mesh["faces"], 3, int),
            positions=rows(mesh["vertices"], 3) @ places[index][:3, :3].T + places[index][:3, 3],
            normals=rows(mesh["normals"], 3),
            uvs=rows(mesh["texturecoords"][0], 2),
            material=Material(texture=_texture(scene["materials"][mesh["materialindex"]])),
        )
        for index, mesh in enumerate(scene["meshes"])
    ]
    # It lists the surfaces from the last to the first.
    return Reading(meshes=meshes[::-1], settings=tags)

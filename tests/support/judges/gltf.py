"""Has assimp and gltfpack load a glTF. Both check it as they do."""

import re
import shutil

from .running import run, scratch_folder


def _count(said, pattern):
    found = re.search(pattern, said)
    return int(found[1]) if found else 0


def by_assimp(path):
    """Returns its counts of triangles and of clips. Its further steps would refuse a file without
    meshes, so they are off."""
    said = run("assimp", "info", path, "--raw", folder=path.parent)
    return _count(said, r"Faces: +(\d+)"), _count(said, r"Animations: +(\d+)")


def by_gltfpack(path):
    """Returns the same counts."""
    with scratch_folder() as folder:
        model = shutil.copy(path, folder / "model.glb")
        said = run("gltfpack", "-i", model, "-o", "out.glb", "-v", "-noq", folder=folder)
    return _count(said, r"input: .*\((\d+) triangles"), _count(said, r"input: .* (\d+) animations")

"""DarkPlaces' server plays every frame of an MD2 or a Quake MDL, as darkplaces.qc asks it to."""

import shutil

import numpy as np
import pytest

from .reading import Material, Mesh, Reading, rows
from .running import HERE, run, scratch_folder

# It tells no master server of itself, and listens on this machine only, until it quits at once.
_OFFLINE = ("+sv_public", "-2", "+net_address", "127.0.0.1", "+net_address_ipv6", "::1")


def _make_game(folder, names):
    """The least that the engine needs to run game code: the code, and a map of one triangle."""
    files = {
        "progs.src": "id1/progs.dat\ndarkplaces.qc\n",
        "darkplaces.qc": (HERE / "darkplaces.qc").read_text(),
        "id1/maps/floor.obj": "v 0 0 0\nv 64 0 0\nv 0 64 0\nf 1 2 3\n",
        "id1/maps/floor.ent": '{ "classname" "worldspawn" }\n',
        "id1/data/names": "".join(f"{name}\n" for name in names),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    run("fteqcc", folder=folder)


def _answers(path, names):
    """The text of each file that the game code wrote, by its name."""
    server = shutil.which("darkplaces-server") or "/usr/games/darkplaces-server"
    with scratch_folder() as folder:
        _make_game(folder, names)
        model = shutil.copy(path, folder / "id1" / f"model{path.suffix.lower()}")
        commands = ("+set", "judged_model", model.name, "+map", "floor.obj", "+quit")
        said = run(server, "-basedir", ".", "-nohome", *_OFFLINE, *commands, folder=folder)
        answers = {
            file.name: file.read_text("utf-8", "replace") for file in folder.glob("id1/data/*")
        }
    if not answers.get("triangles"):
        pytest.fail(f"DarkPlaces found no triangles in {path.name}:\n{said}", pytrace=False)
    return answers


def read(path, names=()):
    """The settings are each frame number's `seconds`, and the `numbers` of the frames in `names`.

    A name that no frame has gives -1.
    """
    answers = _answers(path, names)

    def numbers(name):
        return np.array(answers[name].split(), float)

    uvs = rows(numbers("uvs"), 3)[:, :2]
    frames, normals = (
        numbers(name).reshape(-1, len(uvs), 3).swapaxes(0, 1) for name in ("positions", "normals")
    )
    # The engine's front faces are clockwise, and its v runs downward.
    mesh = Mesh(
        triangles=rows(numbers("triangles"), 3, int)[:, ::-1],
        positions=frames[:, 0],
        normals=normals[:, 0],
        uvs=uvs * (1, -1) + (0, 1),
        frames=frames,
        frame_normals=normals,
        material=Material(texture=answers["texture"]),
    )
    settings = {"seconds": numbers("lengths"), "numbers": numbers("numbers").astype(int).tolist()}
    return Reading(meshes=[mesh], settings=settings)

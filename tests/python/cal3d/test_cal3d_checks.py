"""Each of Cal3D's checks finds its fault, and names the culprit."""

import numpy as np
import pytest

import oldbones
from oldbones import _parts
from support.cal3d import BANNER
from support.checks import changed, found
from support.folders import copy_sample
from support.tomb import parts_of


def test_the_sample_is_sound():
    assert not found(oldbones.load(BANNER))


def with_weights(*weights):
    """Returns a change that gives every vertex of the first mesh these weights."""

    def change(model):
        mesh = model.meshes[0]
        count, skin = len(mesh.positions), mesh.skin
        skin.starts = len(weights) * np.arange(count + 1)
        skin.slots, skin.weights = np.zeros(len(weights) * count), np.tile(weights, count)

    return change


def with_many_vertices(model):
    mesh = model.meshes[0]
    model.clips.clear()
    model.meshes[0] = _parts.Mesh(
        name=mesh.name,
        node=0,
        positions=np.resize(mesh.positions, (65537, 3)),
        face_starts=mesh.face_starts,
        corners=mesh.corners,
    )


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (with_weights(), "unweighted"),
        (with_weights(0.5, 0.1), "weight-sum"),
        (with_weights(*[0.2] * 5), "many-weights"),
        (with_many_vertices, "many-vertices"),
    ],
)
def test_a_faulty_mesh_is_found(change, code):
    name = parts_of(BANNER).models[0].meshes[0].name
    assert found(changed(BANNER, change)) == [("warning", code, "mesh", name)]


def test_a_material_that_the_cfg_does_not_list_is_found(tmp_path):
    path = copy_sample(BANNER, tmp_path)
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(line for line in lines if not line.startswith("material")))
    assert {finding[1:3] for finding in found(oldbones.load(path))} == {("no-material", "mesh")}


def test_a_clip_that_takes_no_time_is_an_error():
    def shorten(model):
        model.clips[0].seconds = 0

    name = oldbones.load(BANNER).models[0].clips[0].name
    assert found(changed(BANNER, shorten)) == [("error", "no-duration", "clip", name)]

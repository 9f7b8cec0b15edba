"""Blender's bones round what they are given, which must never count as an edit."""

import bpy
import numpy as np
import pytest
import scene

import oldbones
from support.nwn import changed_lines

TRIANGLE = "verts 3\n0 0 0\n0.3 0 0\n0 0.2 0.1\nfaces 1\n0 1 2 1 0 0 0 1\n"


def numbers(values):
    return " ".join(f"{value:g}" for value in values)


def random_model(path, seed):
    """Most nodes lie nearly along an axis, so that many a bone turns back on its parent."""
    random = np.random.default_rng(seed)
    size = 10 ** random.uniform(-4, 3)
    nodes = keyed = "node dummy m\nparent NULL\nendnode\n"
    for index in range(random.integers(3, 7 if seed % 6 else 30)):
        along = np.identity(3)[random.choice([0, 1, 2, 2])] * random.choice([-1, -1, 0, 1])
        place = size * (along + random.normal(0, 1, 3) * random.choice([0, 1e-3, 0.03, 0.1, 1]))
        turn = [*random.normal(0, 1, 3), random.choice([0, 0, 0, 0, 3.14159, 1.5708, 0.7])]
        parent = f"n{random.integers(max(0, index - 2), index)}" if index else "m"
        start = f"n{index}\nparent {parent}\n"
        nodes += f"node trimesh {start}position {numbers(place)}\norientation {numbers(turn)}\n"
        nodes += f"scale {random.choice([1, 1, 1, 0.5, 1.7])}\n{TRIANGLE}endnode\n"
        keyed += f"node dummy {start}positionkey 2\n0 {numbers(place)}\n1 {numbers(2 * place)}\n"
        keyed += f"orientationkey 2\n0 {numbers(turn)}\n1 0 0 1 0.4\nendnode\n"
    path.write_text(
        f"newmodel m\nsetsupermodel m NULL\nbeginmodelgeom m\n{nodes}endmodelgeom m\n"
        f"newanim go m\nlength 1\n{keyed}doneanim go m\ndonemodel m\n"
    )
    return path


def exported(tmp_path, name, exporter="nwn"):
    folder = tmp_path / f"out{len(list(tmp_path.iterdir()))}"
    folder.mkdir()
    return scene.export(folder / name, exporter)


def visit_edit_mode(change=lambda bones: None):
    bpy.ops.object.mode_set(mode="EDIT")
    change(bpy.context.object.data.edit_bones)
    bpy.ops.object.mode_set(mode="OBJECT")


@pytest.mark.parametrize("first", range(0, 120, 30))
def test_random_trees_keep_their_bytes(first, tmp_path):
    for seed in range(first, first + 30):
        scene.clear()
        scene.load(source := random_model(tmp_path / "m.mdl", seed))
        for _ in range(seed % 3):
            visit_edit_mode()
        assert changed_lines(source, exported(tmp_path, "m.mdl")) == ([], []), seed


def test_random_skeletons_of_another_game_keep_their_bytes(tmp_path):
    for seed in range(20):
        (folder := tmp_path / f"in{seed}").mkdir()
        oldbones.load(random_model(folder / "m.mdl", seed)).save(folder / "m.cfg", "cal3d-binary")
        scene.clear()
        scene.load(folder / "m.cfg")
        parts = list(exported(tmp_path, "m.cfg", "cal3d").parent.glob("*.c[sam]f"))
        assert len(parts) > 2
        for part in parts:
            assert part.read_bytes() == (folder / part.name).read_bytes(), (seed, part.name)


@pytest.fixture
def turned_back(tmp_path):
    """The hub's bone points down, against its parent's."""
    nodes = (
        "node dummy m\nparent NULL\nendnode\nnode dummy hub\nparent m\nposition 0 0 0\nendnode\n"
    )
    for name, place in (("left", "0.6 0 -0.0907741"), ("right", "-0.6 0 -0.0913127")):
        nodes += f"node emitter {name}\nparent hub\nposition {place}\nendnode\n"
    source = tmp_path / "m.mdl"
    source.write_text(f"newmodel m\nbeginmodelgeom m\n{nodes}endmodelgeom m\ndonemodel m\n")
    scene.load(source)
    return source


def test_children_of_a_bone_that_turns_back_stay(turned_back, tmp_path):
    assert exported(tmp_path, "m.mdl").read_bytes() == turned_back.read_bytes()


def test_a_move_of_a_twentieth_of_a_millimetre_arrives(turned_back, tmp_path):
    def move(bones):
        bones["left"].head.x += 5e-5
        bones["left"].tail.x += 5e-5

    visit_edit_mode(move)
    removed, (added,) = changed_lines(turned_back, exported(tmp_path, "m.mdl"))
    assert removed == ["position 0.6 0 -0.0907741"]
    assert np.allclose(np.array(added.split()[1:], float), [0.60005, 0, -0.0907741], 0, 1e-6)


def test_a_roll_of_a_twentieth_of_a_degree_arrives(turned_back, tmp_path):
    def roll(bones):
        bones["left"].roll += np.radians(0.05)

    visit_edit_mode(roll)
    removed, (added,) = changed_lines(turned_back, exported(tmp_path, "m.mdl"))
    assert not removed and added.startswith("orientation")
    assert abs(np.degrees(float(added.split()[4]))) == pytest.approx(0.05, abs=0.005)

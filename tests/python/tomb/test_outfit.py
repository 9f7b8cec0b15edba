"""Lara's joints and hair after an edit, judged by the engine's rules for welding."""

from dataclasses import replace

import numpy as np
import pytest

from oldbones import _core, _parts
from support import tomb

SKIN, JOINTS, THIGH, SHIN, HEAD = 2, 3, 1, 2, 14
both = pytest.mark.parametrize("name", ["lara.wad", "lara.wad2"])


def named(parts, name):
    return next(model for model in parts.models if model.name == name)


def welds(path, joint):
    """Returns the limb and the vertex that each vertex of a joint is welded to, if any."""
    parts = tomb.parts_of(path)
    skin, joints = named(parts, "LARA_SKIN"), named(parts, "LARA_SKIN_JOINTS")

    def placed(model, limb):
        points = np.trunc(model.meshes[limb].positions)
        while limb > 0:
            points, limb = (
                points + np.trunc(model.nodes[limb].translation),
                model.nodes[limb].parent,
            )
        return points

    sides = (joint, skin.nodes[joint].parent)
    return [
        [
            (limb, int(i))
            for limb in sides
            for i in np.flatnonzero(abs(placed(skin, limb) - point).max(1) <= 1)
        ]
        for point in placed(joints, joint)
    ]


def without_vertex(mesh, vertex):
    faces = np.split(mesh.corners, mesh.face_starts[1:-1])
    kept = [i for i, face in enumerate(faces) if vertex not in face]
    corners = np.concatenate([faces[i] for i in kept])
    origins = np.delete(np.arange(len(mesh.positions)), vertex)
    return replace(
        mesh,
        positions=mesh.positions[origins],
        vertex_origins=origins,
        corners=corners - (corners > vertex),
        face_starts=np.cumsum([0, *(len(faces[i]) for i in kept)]),
        face_origins=np.array(kept),
        face_materials=mesh.face_materials[kept],
        uv_sets=[],
        layers=[],
    )


@both
@pytest.mark.parametrize("edit", ["grow", "pivot"])
def test_the_joints_follow_the_skin(name, edit, tmp_path):
    source, target = tomb.lara(tmp_path / name), tmp_path / f"new_{name}"
    parts = tomb.parts_of(source)
    skin = parts.models[SKIN]
    if edit == "grow":
        skin.meshes[THIGH].positions = skin.meshes[THIGH].positions * (1.37, 1.37, 1.05)
    else:
        skin.nodes[SHIN].translation = (0, 7, -112)
    assert "follow the skin" in tomb.save_parts(parts, target, source)
    assert sum(map(len, welds(source, SHIN))) == 8
    assert [welds(target, joint) for joint in range(1, 15)] == [
        welds(source, joint) for joint in range(1, 15)
    ]
    ring = tomb.parts_of(target).models[JOINTS].meshes[SHIN].positions[4:8]
    assert abs(ring).max() == pytest.approx(12 if edit == "grow" else 13.5, abs=0.6)


@both
def test_an_unedited_outfit_keeps_its_bytes(name, tmp_path):
    source = tomb.lara(tmp_path / name)
    assert "follow" not in tomb.save_parts(tomb.parts_of(source), tmp_path / f"new_{name}", source)
    assert (tmp_path / f"new_{name}").read_bytes() == source.read_bytes()


@both
def test_a_sharp_edge_does_not_double_a_welded_vertex(name, tmp_path):
    source, target = tomb.lara(tmp_path / name), tmp_path / f"new_{name}"
    parts = tomb.parts_of(source)
    mesh = parts.models[SKIN].meshes[THIGH]
    mesh.layers = [_parts.Layer(name="smoothing", domain=1, values=np.zeros(4, int))]
    mesh.attributes["sharp"] = (1,)
    tomb.save_parts(parts, target, source)
    assert welds(target, SHIN) == welds(source, SHIN)


def test_a_joint_that_was_pulled_off_is_a_finding(tmp_path):
    source = tomb.lara(tmp_path / "lara.wad")
    parts = tomb.parts_of(source)
    mesh = parts.models[JOINTS].meshes[SHIN]
    mesh.positions = mesh.positions * 2
    assert "between shin.L and thigh.L are not welded" in tomb.save_parts(
        parts, tmp_path / "a.wad", source
    )


def test_a_bent_knee_keeps_its_ring(tmp_path):
    gaps = np.linalg.norm(tomb.drawn(tomb.lara(tmp_path / "lara.wad"), 1) - (40, 0, -200), axis=1)
    assert np.sort(gaps)[:4] == pytest.approx([200**0.5] * 4, abs=0.01)


@tomb.needs_corpus
@pytest.mark.parametrize("vertex", [5, 38])
def test_the_ponytail_and_the_neck_keep_their_vertices(vertex, tmp_path):
    parts = tomb.parts_of(tomb.TUT1)
    meshes = named(parts, "LARA_SKIN").meshes
    before, meshes[HEAD] = meshes[HEAD].positions, without_vertex(meshes[HEAD], vertex)
    warnings = tomb.save_parts(parts, tmp_path / "a.wad", tomb.TUT1)
    after = named(tomb.parts_of(tmp_path / "a.wad"), "LARA_SKIN").meshes[HEAD].positions
    assert [i for i in range(37, 41) if (after[i] != before[i]).any()] == [38] * (vertex == 38)
    assert np.linalg.norm(after[38] - before[38]) < 40
    assert ("nearest stand in" in warnings) >= (vertex == 38)
    assert welds(tmp_path / "a.wad", HEAD) == welds(tomb.TUT1, HEAD)


@tomb.needs_corpus
def test_a_limb_of_ones_own_takes_over_the_welds(tmp_path):
    parts = tomb.parts_of(tomb.TUT1)
    meshes = named(parts, "LARA_SKIN").meshes
    old = _core.move_mesh(meshes[THIGH], np.diag([1.1, 1.1, 1, 1]))
    last = len(old.positions) - 1
    meshes[THIGH] = replace(
        old, origin=-1, positions=old.positions[::-1], corners=last - old.corners, attributes={}
    )
    tomb.save_parts(parts, tmp_path / "a.wad", tomb.TUT1)
    for joint in (THIGH, SHIN):
        assert welds(tmp_path / "a.wad", joint) == welds(tomb.TUT1, joint)

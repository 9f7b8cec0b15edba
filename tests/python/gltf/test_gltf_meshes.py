"""Meshes, skins and frames reach glTF in its axes and units, with Tomb Raider's data."""

import numpy as np
import pytest

import oldbones
from oldbones import _parts
from support import KNIGHT_MD2, nwn, rigs, tomb, wad2
from support import nwn_texts as texts


def attribute(gltf, name, part=0):
    return gltf.rows(gltf.primitives[part]["attributes"][name])


def test_a_quake_model_looks_along_z_in_metres(sent):
    ahead = np.array([[[64, 0, 0], [0, 32, 0], [0, 0, 16]]], float)
    gltf = sent(oldbones.from_frames(ahead, [[0, 1, 2]]))
    assert attribute(gltf, "POSITION").tolist() == [[0, 0, 2], [1, 0, 0], [0, 0.5, 0]]


def test_an_nwn_model_looks_along_z(sent, tmp_path):
    path = texts.write(tmp_path, texts.model(texts.node("dummy", "nose", "position 1 2 3\n")))
    assert sent(path).named("nodes", "nose")["translation"] == [-1, 3, 2]


@pytest.mark.parametrize("quantize", [False, True])
def test_each_frames_normals_lie_on_its_own_faces(quantize, sent):
    gltf = sent(KNIGHT_MD2, quantize=quantize)
    part = gltf.primitives[0]
    corners = gltf.rows(part["indices"]).reshape(-1, 3)
    rest = {name: attribute(gltf, name) for name in ("POSITION", "NORMAL")}
    turned = 0
    for target in part["targets"]:
        points, normals = (rest[name] + gltf.rows(target[name]) for name in rest)
        a, b, c = points[corners].transpose(1, 0, 2)
        faces = rigs.unit(np.cross(b - a, c - a))
        assert (rigs.unit(normals)[corners] * faces[:, None]).sum(2).mean() > 0.55
        turned = max(turned, np.abs(gltf.rows(target["NORMAL"])).max())
    assert turned > 0.9


def test_normals_that_point_inward_are_not_believed(sent):
    parts = tomb.parts_of(KNIGHT_MD2)
    for frame in parts.models[0].meshes[0].frames:
        frame.normals = -frame.normals
    gltf = sent(rigs.opened(parts))
    assert np.abs(gltf.rows(gltf.primitives[0]["targets"][0]["NORMAL"])).max() < 0.01


@pytest.mark.parametrize("quantize", [False, True])
def test_all_weights_go_and_add_up_to_one(quantize, sent):
    parts = rigs.with_clip([], 1, [_parts.Node(name=f"bone{i}") for i in range(6)])
    mesh = parts.models[0].meshes[3]
    parts.models[0].meshes = [mesh]
    mesh.skin = _parts.Skin(
        nodes=np.arange(6),
        inverse_binds=np.tile(np.identity(4).ravel(), (6, 1)),
        starts=np.array([0, 6, 9, 9]),
        slots=np.array([0, 1, 2, 3, 4, 5, 2, 2, 1]),
        weights=np.array([1, 2, 3, 4, 5, 6, 0.25, 0.25, 0]),
    )
    gltf = sent(rigs.opened(parts), quantize=quantize)
    joints, weights = (
        np.hstack([attribute(gltf, f"{name}_{i}") for i in range(2)])
        for name in ("JOINTS", "WEIGHTS")
    )
    names = [gltf["nodes"][each]["name"] for each in gltf["skins"][0]["joints"]]
    assert weights.sum(1) == pytest.approx(1, abs=1e-6)
    assert weights[0, :6] == pytest.approx(np.arange(6, 0, -1) / 21, abs=1e-4)
    # A bone that is named twice counts once, and a vertex without weights follows its mesh's node.
    assert [names[row[0]] for row in joints] == ["bone5", "bone2", "bone3"]
    assert (weights[1:, 0] == 1).all()


def test_joining_gives_one_skinned_mesh(sent):
    apart, whole = sent(nwn.KNIGHT), sent(nwn.KNIGHT, join=True)
    assert len(apart["meshes"]) > len(whole["meshes"]) == len(whole["skins"]) == 1


def test_meshes_that_the_game_does_not_draw_stay_out(sent, tmp_path):
    nodes = texts.mesh() + texts.mesh("render 0", name="shadow")
    gltf = sent(texts.write(tmp_path, texts.model(nodes)))
    assert (gltf.names("meshes"), sent.warnings) == (["part"], ["hidden-meshes-lost"])


def test_the_state_machine_is_in_seconds_and_names(sent):
    clips = {each["name"]: each["extras"] for each in sent(tomb.CRYPT)["animations"]}
    attack = clips["SKELETON_002"]
    assert (attack["state"], attack["next"]["clip"], attack["loop"]) == (2, "SKELETON_000", False)
    (change,) = attack["state_changes"]
    assert (change["goal"], change["start"], change["next"]["clip"]) == (1, 0.5, "SKELETON_001")
    assert attack["events"] == [{"name": "sound 8", "time": 0.4, "sound": 8, "condition": 0}]
    assert clips["SKELETON_004"]["events"][-1] == {"name": "kill", "time": 0.9}


def test_a_link_to_a_clip_that_stays_out_has_only_its_number(sent):
    (clip,) = sent(tomb.CRYPT, model="SKELETON", clips=[2])["animations"]
    assert clip["extras"]["next"] == {"number": 0, "time": 0}


def test_root_motion_goes_as_far_as_the_engine_moves_the_model(sent):
    document = oldbones.load(tomb.CRYPT)
    walk = document.models[0].clips[1]
    walk.properties["speed"], walk.properties["acceleration"] = 10, 2
    ticks = round(30 * walk.seconds)
    metres = sum(10 + 2 * tick for tick in range(1, ticks + 1)) / 512
    assert ("SKELETON", "translation") not in sent(document).channels(walk.name)
    gltf = sent(document, root_motion=True)
    assert gltf.channels(walk.name)["SKELETON", "translation"][2][-1] == pytest.approx(
        [0, 0, metres]
    )
    motion = gltf.named("animations", walk.name)["extras"]["root_motion"]
    assert (motion["travel"], "velocity" in motion) == (pytest.approx([0, 0, metres]), False)
    motion = sent(document).named("animations", walk.name)["extras"]["root_motion"]
    way = motion["velocity"][2] * walk.seconds + motion["acceleration"][2] * walk.seconds**2 / 2
    assert way == pytest.approx(metres)


def test_spheres_boxes_and_lights_of_a_wad2_go_along(sent):
    gltf = sent(wad2.full())
    spheres = [
        each["extras"]["sphere"] for each in gltf["nodes"] if "sphere" in each.get("extras", ())
    ]
    assert [each["radius"] * 512 for each in spheres[:2]] == pytest.approx(wad2.RADII[:2])
    assert np.abs(spheres[0]["centre"]) * 512 == pytest.approx(np.abs(wad2.CENTRE))
    (static,) = (each["extras"] for each in gltf["nodes"] if each.get("extras", {}).get("static"))
    assert (np.array(static["collision"]["min"]) <= static["collision"]["max"]).all()
    (light,) = gltf["extensions"]["KHR_lights_punctual"]["lights"]
    assert (light["range"], light["intensity"]) == (2 * wad2.LIGHT[1], wad2.LIGHT[2])

"""A skeleton is fitted to vertex frames, and a new mesh takes over a model's motion."""

import numpy as np
import pytest

import oldbones
from oldbones._cli import main
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES, corpus_files, marcher
from support.gltf import Gltf
from support.judges import gltf as judges
from support.marcher import BONES, Marcher, gaps, played

COARSE, FINE = Marcher(), Marcher(10, 6, swell=0.3)


def fitted(bones=32):
    document = COARSE.document()
    return document, document.models[0], document.models[0].fit_skeleton(bones)


def test_the_error_is_small_and_is_that_of_the_poses():
    _, model, fit = fitted()
    errors = gaps(played(model), COARSE.frames()) * marcher.SIZE
    assert fit.error == pytest.approx(np.sqrt((errors**2).mean()), rel=0.01)
    assert fit.worst == pytest.approx(errors.max(), rel=0.01)
    assert fit.error < 0.001 * fit.size
    assert fit.bones == len(model.nodes) <= 32
    assert f"{fit.bones} bones" in str(fit)


@pytest.mark.parametrize("bones", [16, 32])
def test_a_biped_gets_its_joints_and_their_names(bones):
    _, model, _ = fitted(bones)
    places = model.pose().nodes
    for name, (parent, head) in BONES.items():
        assert gaps(places[name][:3, 3], head) < 0.04, name
        if name.startswith(("thigh", "shin", "foot", "forearm", "hand")):
            assert model.nodes[name].parent.name == parent
    assert [node.name for node in model.nodes if not node.parent] == ["hips"]


def test_weights_are_few_and_local_and_seams_stay_closed():
    _, model, _ = fitted()
    weights = model.meshes[0].weights
    assert (weights > 0).sum(1).max() <= 4
    assert weights.min() >= 0
    assert np.allclose(weights.sum(1), 1, atol=1e-5)
    is_left = [node.name.endswith(".L") for node in model.nodes]
    assert not weights[COARSE.rest[:, 1] < -0.1][:, is_left].any()
    assert np.array_equal(weights[::7], weights[6::7])


def test_a_new_pose_is_the_true_one():
    _, model, _ = fitted()
    clip, rest = model.clips[0], model.pose().nodes
    for track in list(clip.tracks):
        del clip.tracks[track.node, track.channel]
    turns = {"thigh.L": -1.4, "shin.L": 1.5, "upper_arm.R": -1.5, "forearm.L": -1.6}
    for name, angle in turns.items():
        # The quaternion is that of the turn about Y, in the parent's axes, times that at rest.
        axis, (*own, w) = rest[model.nodes[name].parent.name][1, :3], model.nodes[name].rotation
        part, cosine = axis * np.sin(angle / 2), np.cos(angle / 2)
        value = [
            *(cosine * np.array(own) + w * part + np.cross(part, own)),
            cosine * w - part @ own,
        ]
        clip.tracks[name, "rotation"] = [0], [value]
    true = COARSE.posed({name: marcher.turn((0, 1, 0), angle) for name, angle in turns.items()})
    errors = gaps(model.pose(clip).vertices, true)[: COARSE.flash.start]
    assert errors.mean() < 0.01
    assert errors.max() < 0.06


def test_a_flash_that_hides_is_scaled():
    _, model, _ = fitted()
    sizes = np.ptp(played(model)[:, COARSE.flash], axis=1).max(1)
    assert np.flatnonzero(sizes > 0.1).tolist() == [15, 16]


def test_parts_that_all_hide_in_turn_stay_near_between_frames():
    frames = np.array([COARSE.rest] * 4)
    frames[1, COARSE.rest[:, 2] > 3.5], frames[2], frames[3] = 0, 0, 2 * frames[3]
    model = COARSE.document(frames).models[0]
    model.fit_skeleton()
    for seconds in 0.05, 0.15, 0.25:
        assert abs(model.pose(0, seconds).vertices).max() < 2 * marcher.SIZE


def test_rigid_parts_get_no_needless_bones():
    turns = [marcher.turn((1, 2, 3), angle) for angle in np.linspace(0, np.pi, 5)]
    model = COARSE.document(np.array([COARSE.rest @ each for each in turns])).models[0]
    assert model.fit_skeleton().bones == 1


@pytest.mark.parametrize("path", [KNIGHT_MD2, KNIGHT_MDL])
def test_it_saves_with_its_frames_and_skins(path, tmp_path):
    document = oldbones.load(path)
    document.save(before := tmp_path / path.name)
    clip = document.models[0].clips[1]
    fit = document.models[0].fit_skeleton()
    assert clip.tracks[0].channel == "translation"
    document.save(before.with_stem("rigged"))
    old, new = oldbones.load(before).models[0], oldbones.load(before.with_stem("rigged")).models[0]
    assert new.meshes[0].frame_names == old.meshes[0].frame_names
    assert np.array_equal(new.meshes[0].uvs, old.meshes[0].uvs)
    assert abs(new.meshes[0].frames - old.meshes[0].frames).max() < 0.02 * fit.size
    assert dict(new.properties) == dict(old.properties)
    assert len(new.materials) == len(old.materials)
    for ours, theirs in zip(new.materials, old.materials, strict=True):
        assert np.array_equal(ours.image, theirs.image)


def test_clips_of_bones_are_edited_like_others():
    document, model, _ = fitted()
    model.clips["shoot"].name = "fire"
    model.clips.add(model.clips["march"], "back").reverse()
    model.nodes["head"].name = "skull"
    names = oldbones.load(document.to_bytes()).models[0].meshes[0].frame_names
    assert (names[0], names[12], names[24], len(names)) == ("march3", "fire01", "back01", 36)


def test_another_skeletons_clip_is_retargeted_onto_it():
    document, model, _ = fitted()
    run = oldbones.load(SAMPLES / "nwn" / "knight.mdl").models[0].clips["crun"]
    model.retarget(run, "run")
    saved = oldbones.load(document.to_bytes()).models[0]
    assert [clip.name for clip in saved.clips] == ["march", "shoot", "run"]
    toes = saved.meshes[0].frames[len(marcher.NAMES) :, COARSE.rest[:, 2].argmin()]
    assert np.ptp(toes[:, 0]) > 10 > np.ptp(toes[:, 1])


def test_it_saves_as_a_skinned_glb_and_always_alike(tmp_path):
    document, model, fit = fitted()
    document.save(tmp_path / "a.glb")
    assert len(Gltf(tmp_path / "a.glb")["skins"][0]["joints"]) >= fit.bones
    assert judges.by_assimp(tmp_path / "a.glb") == (len(COARSE.triangles), len(model.clips))
    assert fitted()[0].to_bytes("glb") == document.to_bytes("glb")


@pytest.mark.parametrize("bones", [0, 257, 10**30, 2.5, "many"])
def test_a_wrong_number_of_bones_changes_nothing(bones):
    document = oldbones.load(KNIGHT_MD2)
    with pytest.raises(oldbones.ArgumentError, match="number of bones"):
        document.models[0].fit_skeleton(bones)
    assert document.to_bytes() == KNIGHT_MD2.read_bytes()


def test_what_has_a_skeleton_is_refused():
    with pytest.raises(oldbones.ArgumentError, match="has a skeleton already"):
        fitted()[1].fit_skeleton()
    with pytest.raises(oldbones.CantHoldError, match="Quake's formats"):
        oldbones.load(SAMPLES / "nwn" / "knight.mdl").models[0].fit_skeleton()


@pytest.mark.parametrize(
    "path", corpus_files("quake", "lq_soldier/soldier.mdl", "faerie/faerie.md2")
)
def test_real_bipeds(path):
    model = oldbones.load(path).models[0]
    fit = model.fit_skeleton()
    assert fit.error < 0.0025 * fit.size
    assert set(BONES) <= {node.name for node in model.nodes}


@pytest.mark.parametrize("bones", [None, 32])
def test_a_finer_mesh_moves_as_it_truly_would(bones):
    """Its legs are so thick that they reach into each other's old ones."""
    document = COARSE.document(COARSE.frames(hides=False))
    model = document.models[0]
    if bones:
        model.fit_skeleton(bones)
    model.replace_mesh(FINE.document(FINE.rest[None], colour=(40, 40, 200)).models[0])
    errors = gaps(played(model), FINE.frames(hides=False))
    assert errors.mean() < 0.003
    assert errors.max() < 0.04
    assert not document.warnings


def test_the_same_mesh_gets_the_same_frames():
    frames = COARSE.frames(hides=False)
    model = COARSE.document(frames).models[0]
    model.replace_mesh(COARSE.document(frames[:1]).models[0])
    assert gaps(model.meshes[0].frames, frames).max() < 1e-5


def test_a_mesh_that_lies_elsewhere_is_warned_of():
    document = COARSE.document()
    document.models[0].replace_mesh(FINE.document(FINE.rest[None] + 30).models[0])
    assert [each.code for each in document.warnings] == ["mesh-lies-apart"]
    with pytest.raises(oldbones.ArgumentError, match="must be a Model"):
        document.models[0].replace_mesh("fine.glb")


@pytest.mark.parametrize("flags", [[], ["--bones", "20"]])
@pytest.mark.parametrize("name", ["new.mdl", "new.md2"])
def test_the_command_takes_a_mesh_from_a_glb(name, flags, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    COARSE.document(COARSE.frames(hides=False)).save("old.mdl")
    FINE.document(FINE.rest[None], colour=(0, 0, 255)).save("fine.glb")
    assert main(["convert", "old.mdl", name, "--mesh", "fine.glb", *flags]) == 0
    assert ("20 bones, with an error of" in "".join(capsys.readouterr())) == bool(flags)
    model = oldbones.load(name).models[0]
    mesh = model.meshes[0]
    assert list(mesh.frame_names) == marcher.NAMES
    true = FINE.frames(hides=False)[:, FINE.triangles]
    assert gaps(mesh.frames[:, mesh.triangles].mean(2), true.mean(2)).mean() < 0.006
    red, _, blue = np.median(model.materials[0].image[..., :3].reshape(-1, 3), axis=0)
    assert blue > red + 50


@pytest.mark.parametrize(
    ("name", "format"), [("a.wad2", None), ("a.wad", None), ("a.mdl", "nwn-ascii"), ("a.cfg", None)]
)
def test_a_fitted_model_takes_its_clips_to_the_games_of_bones(name, format, tmp_path):
    document = oldbones.load(KNIGHT_MD2)
    old = document.models[0]
    heights = [old.pose(clip, 0.3).bounds[1][2] * document.metres_per_unit for clip in old.clips]
    old.fit_skeleton(bones=16)
    document.save(tmp_path / name, format)
    saved = oldbones.load(tmp_path / name)
    new = saved.models[0]
    got = [new.pose(clip, 0.3).bounds[1][2] * saved.metres_per_unit for clip in new.clips]
    assert got == pytest.approx(heights, abs=0.03)

"""A part that hides by its scale comes through an MD5 for Quake, and through a new mesh."""

import numpy as np
import pytest

import oldbones
from support import KNIGHT_MD2, KNIGHT_MDL, marcher, md5
from support.gltf import Gltf
from support.marcher import Marcher, gaps, played

COARSE, FINE = Marcher(), Marcher(10, 6, swell=0.3)


def fitted(frames=None):
    document = COARSE.document(frames)
    document.models[0].fit_skeleton()
    return document, document.models[0]


def worst_in_md5(document, folder):
    """Returns how far the written files, without any scale, are from the model at worst."""
    (folder / "progs").mkdir()
    warnings = document.save(path := folder / "progs" / "a.md5mesh")
    assert not path.with_suffix(".md5scale").exists()
    mesh, animation = md5.Mesh(path), md5.Animation(path.with_suffix(".md5anim"))
    assert len(mesh.names) <= 256
    assert (oldbones.load(path).models[0].meshes[0].weights > 0).sum(1).max() <= 4
    worst = 0
    for number, wanted in list(enumerate(played(document.models[0])))[::3]:
        apart = gaps(mesh.posed(animation.joints(number))[:, None], wanted)
        worst = max(worst, apart.min(0).max(), apart.min(1).max())
    return worst, [each.code for each in warnings if each.code != "original-missing"]


def test_a_fitted_flash_hides_in_an_md5(tmp_path):
    assert worst_in_md5(fitted()[0], tmp_path) == (pytest.approx(0, abs=1e-4), [])


@pytest.mark.parametrize(("bone", "size"), [("head", (0, 0, 0)), ("forearm.L", (2, 2, 2))])
def test_any_scale_of_a_limb_shows_in_an_md5(bone, size, tmp_path):
    document = COARSE.document(COARSE.frames(hides=False))
    document.models[0].fit_skeleton(16)
    document.models[0].clips[0].tracks[bone, "scale"] = [0, 0.6], [(1, 1, 1), size]
    assert worst_in_md5(document, tmp_path) == (pytest.approx(0, abs=1e-4), [])


@pytest.mark.parametrize("size", [0, 2])
def test_a_scale_keyed_on_a_loaded_md5_shows(size, tmp_path):
    COARSE.document(COARSE.frames(hides=False)).save(tmp_path / "old.md5mesh")
    document = oldbones.load(tmp_path / "old.md5mesh")
    document.models[0].clips[0].tracks["head", "scale"] = [0, 0.6], [(1, 1, 1), (size,) * 3]
    assert worst_in_md5(document, tmp_path) == (pytest.approx(0, abs=1e-4), [])


def test_a_skin_too_large_for_that_still_hides(tmp_path):
    document = FINE.document(FINE.frames(hides=False))
    document.models[0].fit_skeleton()
    document.models[0].clips[0].tracks["hips", "scale"] = [0, 0.3], [(1, 1, 1), (0, 0, 0)]
    worst, codes = worst_in_md5(document, tmp_path)
    assert worst < 0.03
    assert codes == ["scale-lost"]


@pytest.mark.parametrize("bones", [None, 32])
def test_a_copy_of_the_first_frame_keeps_its_flash(bones):
    model = fitted()[1] if bones else COARSE.document().models[0]
    before = played(model)
    model.replace_mesh(COARSE.document(COARSE.frames()[:1]).models[0])
    assert gaps(played(model), before).max() < 0.01


def test_a_kept_flash_on_a_new_body_shows():
    _, model = fitted()
    own = COARSE.triangles[(COARSE.triangles >= COARSE.flash.start).all(1)]
    body = FINE.triangles[(FINE.triangles < FINE.flash.start).all(1)]
    points = np.concatenate([FINE.rest[: FINE.flash.start], COARSE.frames()[0, COARSE.flash]])
    triangles = np.concatenate([body, own - COARSE.flash.start + FINE.flash.start])
    model.replace_mesh(oldbones.from_frames(points[None], triangles).models[0])
    flash = played(model)[:, FINE.flash.start :]
    assert gaps(flash, COARSE.frames()[:, COARSE.flash]).max() < 0.01


@pytest.mark.parametrize("is_shrunk", [False, True])
def test_a_finer_flash_hides_and_its_barrel_stays(is_shrunk):
    frames = COARSE.frames()
    frames[0] = COARSE.posed({}, flash=0.3)
    _, model = fitted(frames)
    points = FINE.posed({}, flash=0.3 if is_shrunk else 1)
    if not is_shrunk:
        shift = model.pose().vertices[COARSE.flash] - COARSE.rest[COARSE.flash]
        points[FINE.flash] += shift.mean(0)
    model.replace_mesh(FINE.document(points[None]).models[0])
    assert gaps(played(model), FINE.frames())[1:].max() < 0.04
    sizes = np.ptp(played(model)[:, FINE.flash], axis=1).max(1)
    assert np.flatnonzero(sizes > 0.1).tolist() == [0, 15, 16]


@pytest.mark.parametrize("path", [KNIGHT_MD2, KNIGHT_MDL])
def test_a_fitted_glb_has_the_numbers_of_its_frames(path, tmp_path):
    document, found = oldbones.load(path), []
    for name in "a.glb", "b.glb":
        document.save(tmp_path / name)
        extras = [each["extras"] for each in Gltf(tmp_path / name)["animations"]]
        found.append([(each["first_frame"], each["last_frame"]) for each in extras])
        if name == "a.glb":
            document.models[0].fit_skeleton(8)
    assert found[0] == found[1]


def test_a_fitted_md3_has_the_names_of_its_frames(tmp_path):
    fitted()[0].save(tmp_path / "a.md3")
    assert list(oldbones.load(tmp_path / "a.md3").models[0].meshes[0].frame_names) == marcher.NAMES

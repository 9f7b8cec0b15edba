import numpy as np
import pytest

import oldbones
from support import CORPUS, tomb
from support.tomb import TUT1, Wad, parts_of, save_parts

pytestmark = tomb.needs_corpus
FOLDER = CORPUS / "tomb"


def files(*patterns):
    found = sorted(path for pattern in patterns for path in FOLDER.glob(pattern))
    return pytest.mark.parametrize("path", found, ids=[path.name for path in found])


@files("anim/*", "trw/*")
def test_one_animation_files_keep_their_bytes(path, tmp_path):
    oldbones.load(path).save(tmp_path / path.name)
    assert (tmp_path / path.name).read_bytes() == path.read_bytes()


@files("wad*/*.[wW][aA][dD]*")
def test_a_converted_wad_poses_alike(path, tmp_path):
    document = oldbones.load(path)
    out = tmp_path / ("a.wad" if document.format == "wad2" else "a.wad2")
    said = document.save(out)
    moved = {text.split()[0] for text in said if "on her back is now" in text}
    converted = oldbones.load(out)
    for name in ("moveables", "statics", "animations", "state_changes"):
        assert converted.summary()[name] == document.summary()[name]
    for model in (model for model in document.models if model.name in converted.models):
        if model.name in moved:
            continue
        for index, clip in enumerate(model.clips[:20]):
            poses = [m.pose(index, clip.seconds / 3) for m in (model, converted.models[model.name])]
            np.testing.assert_allclose(poses[0].vertices, poses[1].vertices, atol=1)


@files("wad*/*.[wW][aA][dD]*")
def test_every_clip_and_mesh_can_be_edited(path, tmp_path):
    """So every generation of chunk is also written."""
    parts = tomb.parts_of(path)
    for model in parts.models:
        for mesh in model.meshes:
            mesh.positions = mesh.positions + 1
        for clip in model.clips:
            clip.attributes |= {"state": (77,), "speed": (1.5,)}
            for event in (event for event in clip.events if event.time > 0):
                event.time += 1 / 30
    out = tmp_path / path.name.lower()
    tomb.save_parts(parts, out, path)
    for want, got in zip(parts.models, tomb.parts_of(out).models, strict=True):
        for a, b in zip(want.meshes, got.meshes, strict=True):
            np.testing.assert_allclose(a.positions, b.positions, atol=1e-3)
            assert np.array_equal(a.uv_sets[0].uvs, b.uv_sets[0].uvs)
        for a, b in zip(want.clips, got.clips, strict=True):
            for name in ("next_animation", "next_frame", "stored_keys"):
                assert b.attributes[name] == a.attributes[name]
            assert (b.attributes["state"], b.attributes["speed"]) == ((77,), (1.5,))
            assert [e.time for e in b.events] == pytest.approx([e.time for e in a.events])
            assert [e.attributes for e in b.events] == [e.attributes for e in a.events]


@pytest.mark.parametrize("clip", [0, 1, 103])
def test_a_longer_animation_of_laras_keeps_every_reference(clip, tmp_path):
    document = oldbones.load(TUT1)
    edited = document.models["LARA"].clips[clip]
    edited.retime(frames=30 * edited.seconds + 10)
    document.save(tmp_path / "a.wad")
    before, after = Wad(TUT1), Wad(tmp_path / "a.wad")
    assert after.animations[444].start == before.animations[444].start + 10
    assert not before.differing(after) & {"samples", "pixels", "meshes", "links", "statics"}
    assert tomb.require_same_poses(TUT1, tmp_path / "a.wad", slack=1) > 3000


ENEMIES = {"BADDY_1", "BADDY_2", "MUMMY", "SMALL_SCORPION", "CROCODILE", "WILD_BOAR", "VON_CROY"}


def test_computed_boxes_are_near_the_stored_ones(tmp_path):
    gaps = []
    for path in FOLDER.glob("wad_stock/*.WAD"):
        document = parts_of(path)
        for clip in (clip for model in document.models for clip in model.clips):
            clip.attributes.pop("box layout", None)
        save_parts(document, tmp_path / "a.wad")
        stored, computed = Wad(path), Wad(tmp_path / "a.wad")
        for model, moveable in zip(document.models, stored.moveables, strict=False):
            for index in range(len(model.clips) if model.name in ENEMIES else 0):
                boxes = [wad.keys(moveable.first + index)[:, :6] for wad in (stored, computed)]
                gaps += np.abs(boxes[0].astype(int) - boxes[1]).max(1).tolist()
    print(f"{len(gaps)} boxes: the worst side is off by a median of {np.median(gaps)} units")
    assert len(gaps) > 1000
    assert np.median(gaps) <= 4


def test_one_model_of_a_wad2_names_what_it_leaves_out(tmp_path):
    source = next(CORPUS.rglob("TEN_Firefly.wad2"))
    assert "sprites" in " ".join(oldbones.load(source).save(tmp_path / "b.wad2", model=0))
    assert not any("left out" in each for each in oldbones.load(source).save(tmp_path / "a.wad2"))

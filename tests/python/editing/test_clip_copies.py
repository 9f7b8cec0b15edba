"""Clips are added, removed and renamed, and what refers to them follows."""

import numpy as np
import pytest

import oldbones
from support import KNIGHT_MD2, KNIGHT_MDL, cal3d, judges, nwn, tomb


def reloaded(document, path):
    document.save(path)
    return oldbones.load(path).models[0]


@pytest.mark.parametrize("path", [KNIGHT_MD2, KNIGHT_MDL], ids=lambda path: path.suffix)
def test_the_engine_finds_frames_under_the_new_names_and_numbers(path, tmp_path):
    document = oldbones.load(path)
    clips = document.models[0].clips
    clips.add(clips["attack"], "chop")
    clips.remove("run")
    clips["death"].name = "fall"
    document.save(tmp_path / path.name)
    names = ["run01", "attack01", "fall01", "chop01"]
    seen, before = (
        judges.read("darkplaces", tmp_path / path.name, names=names),
        judges.read("darkplaces", path),
    )
    assert seen.settings["numbers"] == [-1, 16, 36, 45]
    wanted = before.corners("frames")[:, :, [*range(16), *range(24, 53), *range(24, 31)]]
    np.testing.assert_allclose(seen.corners("frames"), wanted, atol=0.3)


def test_a_copy_is_edited_apart_from_its_original():
    model = oldbones.load(KNIGHT_MD2).models[0]
    before = model.pose("run", 0.1).vertices
    model.clips.add(model.clips["run"], "back").reverse()
    np.testing.assert_array_equal(model.pose("run", 0.1).vertices, before)
    assert abs(model.pose("back", 0.1).vertices - before).max() > 1


def test_tracks_go_to_namesakes_and_the_rest_are_named():
    document, other = oldbones.load(nwn.KNIGHT), oldbones.load(nwn.KNIGHT).models[0]
    other.nodes["r_shin"].name = "peg"
    copy = document.models[0].clips.add(other.clips["crun"], "climp")
    wanted = {(track.node, track.channel) for track in other.clips["crun"].tracks}
    assert {(t.node, t.channel) for t in copy.tracks} == wanted - {("peg", "rotation")} != wanted
    assert document.warnings[-1].code == "missing-nodes"
    assert "peg" in document.warnings[-1]


def test_an_own_clip_takes_the_place_of_an_inherited_one(tmp_path):
    document = oldbones.load(nwn.KNIGHT.with_stem("squire"))
    clips = document.models[0].clips
    with pytest.raises(oldbones.ArgumentError, match="supermodel"):
        clips.remove("crun")
    clips.add(clips["ctaunt"], "crun")
    assert [clip.inherited_from for clip in clips if clip.name == "crun"] == [None]
    document.save(tmp_path / "squire.mdl")
    seen = judges.read("rollnw", tmp_path / "squire.mdl").clips
    assert {name: round(clip.seconds, 3) for name, clip in seen.items()} == {"crun": 1.3}


@pytest.mark.parametrize("path", [tomb.CRYPT, tomb.CRYPT2], ids=lambda path: path.suffix)
def test_links_follow_clips_to_their_new_numbers(path, tmp_path):
    document = oldbones.load(path)
    clips = document.models[0].clips
    added = clips.add(clips[3], None if path == tomb.CRYPT else "salute")
    clips[2].properties["next_animation"] = 5
    added.properties["next_animation"] = 4
    clips[4].properties["next_animation"] = 1
    clips.remove(1)
    saved = reloaded(document, tmp_path / path.name)
    # A clip whose next one is gone leads to its own start.
    for model in (document.models[0], saved):
        links = [clip.properties["next_animation"] for clip in model.clips]
        assert [links[1], links[3], links[4]] == [4, 3, 3]


def test_a_cal3d_clip_gets_and_loses_its_line_in_the_cfg(tmp_path):
    document = oldbones.load(cal3d.BANNER)
    clips = document.models[0].clips
    clips.add(clips["dip"], "bow")
    clips.remove("wave")
    document.save(tmp_path / "banner.cfg")
    assert list(judges.read("libcal3d", tmp_path / "banner.cfg").clips) == ["dip", "bow"]


@pytest.mark.parametrize(
    ("source", "name", "cause"),
    [
        (KNIGHT_MDL, "x", "936 vertices"),
        (nwn.KNIGHT, "x", "save its model as"),
        (KNIGHT_MD2, "run", "run"),
    ],
)
def test_a_clip_that_does_not_fit_changes_nothing(source, name, cause):
    document = oldbones.load(KNIGHT_MD2)
    with pytest.raises(oldbones.ArgumentError, match=cause):
        document.models[0].clips.add(oldbones.load(source).models[0].clips[0], name)
    assert document.to_bytes() == KNIGHT_MD2.read_bytes()


def test_a_removed_clip_says_so():
    model = oldbones.load(nwn.KNIGHT).models[0]
    clip = model.clips["crun"]
    model.clips.remove(clip)
    for use in (clip.reverse, lambda: model.pose(clip), lambda: model.clips["crun"]):
        with pytest.raises(oldbones.MissingError):
            use()


def test_a_timing_edit_hands_the_core_only_its_own_clip(monkeypatch):
    """That is why editing every clip takes time in proportion to the model."""
    handed, to_handle = [], oldbones._core.to_handle

    def counting(document):
        handed.append(sum(len(mesh.frames) for mesh in document.models[0].meshes))
        return to_handle(document)

    monkeypatch.setattr(oldbones._core, "to_handle", counting)
    for clip in oldbones.load(KNIGHT_MD2).models[0].clips:
        clip.retime(clip.seconds * 2)
    assert handed == [16, 8, 7, 13, 9]

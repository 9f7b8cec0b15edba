"""A save says when frames get other numbers, and warnings carry their severity and culprit."""

import json
import pickle

import pytest

import oldbones
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES, quake
from support.checks import aurora
from support.tomb import CRYPT

CLIPS = {"stand": 4, "walk": 6, "leap": 3}


@pytest.fixture
def monster(load_bytes):
    return load_bytes(quake.md2(quake.frame_names(CLIPS)), "monster.md2")


def test_a_longer_clip_is_named_with_the_first_that_it_moves(monster, tmp_path):
    monster.models[0].clips["stand"].retime(0.6)
    [warning] = monster.save(tmp_path / "a.md2")
    assert warning.startswith(
        '"stand" has 6 frames, not 4, so the frames of 2 clips move to other numbers: '
        '"walk" starts at 6, not 4;'
    )
    assert (warning.facts.kind, warning.facts.name) == ("clip", "stand")
    assert json.loads(json.dumps(warning)) == warning
    assert pickle.loads(pickle.dumps(warning)).facts == warning.facts


@pytest.mark.parametrize(
    ("clips", "want"),
    [
        (["stand", "leap"], '"walk" is gone, so the frames of 1 clip move'),
        (["walk", "stand", "leap"], 'the frames of 2 clips move to other numbers: "stand" starts'),
        (["stand", "walk"], '"leap" is gone, but game code plays frames by number'),
    ],
)
def test_clips_that_are_dropped_or_reordered(clips, want, monster, tmp_path):
    [warning] = monster.save(tmp_path / "a.md2", clips=clips)
    assert warning.startswith(want)


@pytest.mark.parametrize("source", [KNIGHT_MD2, KNIGHT_MDL], ids=lambda path: path.name)
def test_an_edit_that_keeps_the_numbers_is_silent(source, tmp_path):
    document = oldbones.load(source)
    document.models[0].clips[0].reverse()
    assert [each for each in document.save(tmp_path / source.name) if "number" in each] == []


def test_a_wads_animations_that_change_places(tmp_path):
    document = oldbones.load(CRYPT)
    order = [1, 0, *range(2, len(document.models["SKELETON"].clips))]
    said = document.save(tmp_path / "a.wad", model="SKELETON", clips=order)
    [warning] = [each for each in said if "other numbers" in each]
    assert warning.startswith("2 of the animations of SKELETON moved to other numbers")
    assert (warning.facts.kind, warning.facts.model) == ("clip", "SKELETON")


def test_an_error_comes_first_with_its_code_and_culprit(load_bytes, tmp_path):
    document = load_bytes(aurora(node="x" * 32, transtime=2))
    error, *others = (each.facts for each in document.save(tmp_path / "other.mdl"))
    assert (error.severity, error.code, error.name) == ("error", document.check()[0].code, "x" * 32)
    assert (others[-1].severity, others[-1].is_old) == ("note", True)


def test_encoding_anew_still_tells_of_moved_frames(monster, tmp_path):
    monster.models[0].clips["stand"].retime(0.6)
    [warning] = monster.save(tmp_path / "a.md2", fresh=True)
    assert '"walk" starts at 6, not 4' in warning


@pytest.mark.parametrize("fresh", [False, True])
def test_cal3d_animations_that_change_places(fresh, tmp_path):
    document = oldbones.load(SAMPLES / "cal3d" / "banner.cfg")
    order = list(range(len(document.models[0].clips)))
    assert not [each for each in document.save(tmp_path / "a.cfg", fresh=fresh) if "moved" in each]
    said = document.save(tmp_path / "b.cfg", clips=order[::-1], fresh=fresh)
    [warning] = [each for each in said if "moved to other numbers" in each]
    assert "their order in the .cfg" in warning


def numbered(count):
    return [b"frame%d" % (number + 1) for number in range(count)]


@pytest.mark.parametrize(
    ("make", "name", "count", "first"),
    [
        (quake.mdl, "a.mdl", 143, ["axrun", "rockrun", "stand"]),
        (quake.md2, "a.md2", 198, ["stand", "run", "attack"]),
    ],
)
def test_a_player_with_numbered_frames_has_the_games_clips(
    make, name, count, first, load_bytes, tmp_path
):
    assert len(load_bytes(make(numbered(count - 1)), name).models[0].clips) == 1
    document = load_bytes(data := make(numbered(count)), name)
    names = [clip.name for clip in document.models[0].clips]
    assert (names[:3], len(names)) == (first, 20)
    document.save(same := tmp_path / f"same_{name}")
    assert same.read_bytes() == data
    document.models[0].clips[0].reverse()
    assert not [each for each in document.save(same) if "number" in each or "clip" in each]
    assert quake.parse(same).names == numbered(count)
    document.models[0].clips[0].retime(9)
    assert [each for each in document.save(same) if "move to other numbers" in each]

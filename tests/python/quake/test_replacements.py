"""An MD3 beside an MDL or MD2 has that one's frame numbers and clips, and is checked against it."""

import shutil

import numpy as np
import pytest

import oldbones
from oldbones import _textures
from support import KNIGHT_MD2, KNIGHT_MDL, md3, quake

CLIPS = {"stand": 16, "run": 8, "attack": 7, "wave": 13, "death": 9}


def codes(messages):
    return [each.code for each in messages if each.code != "old-findings"]


def lengths(path):
    return {clip.name: round(10 * clip.seconds) for clip in oldbones.load(path).models[0].clips}


@pytest.fixture
def original(tmp_path):
    (tmp_path / "id1/progs").mkdir(parents=True)
    return shutil.copy(KNIGHT_MDL, tmp_path / "id1/progs/knight.mdl")


def boxes(positions):
    return np.hstack([positions.min(1), positions.max(1)])


def require_same_frames(replacement, original):
    wanted, found = boxes(quake.parse(original).positions), boxes(md3.parse(replacement).positions)
    assert found[: len(wanted)] == pytest.approx(wanted, abs=0.01)


def test_frame_i_replaces_frame_i_and_the_skin_is_named_for_the_game(original):
    path = original.with_suffix(".md3")
    assert oldbones.load(original).save(path) == []
    require_same_frames(path, original)
    (surface,) = md3.parse(path).surfaces
    assert surface.shaders == ("progs/knight_0.tga",)
    assert path.with_name("knight.md3_0.skin").read_text() == f"{surface.name},progs/knight_0.tga\n"
    assert oldbones.load(path).check() == []


def test_a_group_has_one_number_and_loose_frames_keep_theirs(tmp_path):
    entries = (b"stand1", ((0.1, 0.3), [b"flame1", b"flame2"]), b"walk1", b"walk2", b"die1")
    (tmp_path / "a.mdl").write_bytes(quake.mdl(entries, skins=(None, None)))
    said = oldbones.load(tmp_path / "a.mdl").save(tmp_path / "a.md3")
    stored = md3.parse(tmp_path / "a.md3")
    assert stored.names == ["stand1", "flame1", "walk1", "walk2", "die1"]
    wanted = boxes(quake.parse(tmp_path / "a.mdl").positions[[0, 1, 3, 4, 5]])
    assert boxes(stored.positions) == pytest.approx(wanted, abs=0.01)
    assert codes(said) == ["frame-group-lost"] and (tmp_path / "a.md3_1.skin").is_file()
    assert lengths(tmp_path / "a.md3") == {"stand": 1, "flame": 1, "walk": 2, "die": 1}


def test_a_quake_2_player_keeps_his_198_numbers(tmp_path):
    (tmp_path / "tris.md2").write_bytes(quake.md2([b"frame%d" % i for i in range(198)]))
    oldbones.load(tmp_path / "tris.md2").save(tmp_path / "tris.md3")
    require_same_frames(tmp_path / "tris.md3", tmp_path / "tris.md2")
    assert list(lengths(tmp_path / "tris.md3").items())[:2] == [("stand", 40), ("run", 6)]


def test_clips_go_to_the_originals_places_and_lengths(original):
    document = oldbones.load(KNIGHT_MD2)
    document.models[0].clips["run"].resample(20)
    path = original.with_suffix(".md3")
    said = document.save(path, clips=["death", "run", "stand", "wave"])
    assert sorted(codes(said)) == ["clip-fitted", "clip-stand-in"]
    found, wanted = boxes(md3.parse(path).positions), boxes(quake.parse(KNIGHT_MD2).positions)
    kept = np.r_[0:24, 31:53]
    assert len(found) == 53 and found[kept] == pytest.approx(wanted[kept], abs=0.01)


@pytest.mark.parametrize("packed", [False, True])
def test_a_mod_finds_the_original_in_the_game_beside_it(original, packed):
    game = original.parents[1]
    if packed:
        (game / "pak0.pak").write_bytes(quake.pak({"progs/knight.mdl": original.read_bytes()}))
        original.unlink()
    path = game.with_name("mod") / "progs/knight.md3"
    path.parent.mkdir(parents=True)
    path.write_bytes(md3.build([md3.Surface("a", md3.rising(55, (0, 0, 0)))]))
    assert lengths(path) == CLIPS | {"extra": 2}


def test_the_original_is_not_taken_from_where_the_source_was(original, tmp_path):
    (tmp_path / "far/away/progs").mkdir(parents=True)
    said = oldbones.load(original).save(tmp_path / "far/away/progs/knight.md3")
    assert codes(said) == ["original-missing"]


def found_in(original, frames, skins=1):
    path = original.with_suffix(".md3")
    count = frames.shape[1]
    triangles = np.arange(count // 3 * 3).reshape(-1, 3)
    path.write_bytes(md3.build([md3.Surface("a", frames, (), triangles, np.zeros((count, 2)))]))
    for number in range(skins):
        path.with_name(f"{path.name}_{number}.skin").write_text("a,progs/a.tga")
    return oldbones.load(path).check()


@pytest.mark.parametrize(
    ("change", "wanted"),
    [
        (lambda frames: frames * 1.2 + 2, []),
        (lambda frames: frames[:50], ["original-frames"]),
        (lambda frames: frames / 32, ["original-size"]),
        (lambda frames: np.add(frames, (0, 0, 50)), ["original-size"]),
        (lambda frames: frames[:1].repeat(53, 0), ["original-pose"]),
    ],
)
def test_the_check_compares_frames_size_and_poses(original, change, wanted):
    assert codes(found_in(original, change(quake.parse(original).positions))) == wanted


def test_the_check_counts_skins_and_reads_the_original(original):
    original.write_bytes(quake.mdl(skins=(None, None)))
    frames = quake.parse(original).positions[:, [0, 1, 2, 1, 2, 3]]
    assert codes(found_in(original, frames)) == ["original-skins"]
    assert found_in(original, frames, 2) == []
    original.write_bytes(quake.mdl()[:90])
    assert codes(found_in(original, frames)) == ["original-damaged"]


def test_only_the_engines_of_the_originals_game_count(original):
    frames = md3.rising(1025, (0, 0, 0))
    (found,) = (each for each in found_in(original, frames) if each.code == "engine-limit")
    assert "1025 frames are too many for Ironwail (1024), which" in found.message


def test_fullbright_colours_become_a_layer(tmp_path):
    data = bytearray(KNIGHT_MDL.read_bytes())
    data[88 + 5] = 251
    (tmp_path / "a.mdl").write_bytes(data)
    oldbones.load(tmp_path / "a.mdl").save(tmp_path / "a.md3")
    skin, glow = (
        _textures.rgba_of(_textures.decode(tmp_path / name)) for name in ("a_0.tga", "a_0_glow.tga")
    )
    assert np.argwhere(glow[..., :3].any(2)).tolist() == [[0, 5]]
    assert skin[0, 5].tolist() == [0, 0, 0, 255]
    whole = oldbones.load(tmp_path / "a.mdl").models[0].materials[0].image
    assert (skin + glow)[..., :3].tolist() == whole[..., :3].tolist()

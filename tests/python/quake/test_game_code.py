"""Quake II's view weapons and players, whose frames the game plays by number."""

import json
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import oldbones
from oldbones import _core, _parts, _saving
from oldbones._cli import main
from support import CORPUS, KNIGHT_MD2, KNIGHT_MDL, SAMPLES, quake, rigs
from support.nwn import KNIGHT
from support.tomb import CRYPT, parts_of

BLASTER = {"active": 5, "pow": 4, "idle": 44, "putway": 3}
PISTOL = CORPUS / "quake" / "aq_v_pistol"


@pytest.fixture
def md2_of(tmp_path):
    def write(clips):
        path = tmp_path / "blaster.md2"
        path.write_bytes(quake.md2(quake.frame_names(clips)))
        return path

    return write


def save(parts, path, base=None, **options):
    handle = base and oldbones.load(base)._base
    return " ".join(_saving.save(_core.to_handle(parts), handle, "md2", path, options))


def info(capsys, *arguments):
    status = main(["info", *map(str, arguments)])
    return status, "".join(capsys.readouterr())


def test_the_summary_has_a_weapons_last_frames_and_follows_edits(md2_of):
    document = oldbones.load(md2_of(BLASTER))
    assert document.summary()["weapon"] == [4, 8, 52, 55]
    document.models[0].clips["pow"].retime(0.6)
    assert document.summary()["weapon"] == [4, 10, 54, 57]
    assert "weapon" not in oldbones.load(KNIGHT_MD2).summary()


@pytest.mark.skipif(not PISTOL.exists(), reason="there is no corpus")
def test_a_real_pistol():
    (path,) = PISTOL.glob("*.md2")
    assert oldbones.load(path).summary()["weapon"] == [9, 12, 37, 40]


def test_the_weapon_generic_call(md2_of, capsys):
    path = md2_of(BLASTER)
    status, text = info(capsys, "--weapon", "--pause", "32,19", path)
    assert status == 0
    assert "pause_frames[] = {19, 32, 0};" in text
    assert "fire_frames[] = {5, 0};" in text
    assert "Weapon_Generic (ent, 4, 8, 52, 55, pause_frames, fire_frames, " in text
    text = json.loads(info(capsys, "--weapon", "--json", "--fire", "6,7", path)[1])["weapon"]
    assert "fire_frames[] = {6, 7, 0};" in text
    assert "pause_frames[] = {0};" in text


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--weapon", "--fire", "0", SAMPLES / "quake2" / "blunderbuss.md2"], "must be from 1 to"),
        (["--weapon", "--pause", "999", SAMPLES / "quake2" / "blunderbuss.md2"], "not 999"),
        (["--weapon", KNIGHT_MD2], "it is no view weapon"),
        (["--weapon", CRYPT], "has no weapon"),
        (["--graph", KNIGHT_MD2], "has no graph"),
    ],
)
def test_what_cannot_be_made(arguments, words, capsys):
    status, text = info(capsys, *arguments)
    assert (status, words in text) == (1, True)


def test_the_header_names_each_frame_once(tmp_path, capsys):
    path = tmp_path / "a.md2"
    path.write_bytes(quake.md2([b"a_2", b"a", b"a", b"b */ 1", b"caf\xe9"]))
    status, text = info(capsys, "--header", path)
    defines = dict(re.findall(r"(?m)^#define (FRAME_\w+) +(\d+)$", text, re.ASCII))
    assert (status, list(defines.values())) == (0, list("01234"))
    assert defines["FRAME_a"] == "1"


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
def test_the_code_compiles(md2_of, capsys):
    path = md2_of(BLASTER)
    game = (
        "typedef struct edict_s edict_t; void Weapon_blaster_Fire(edict_t *);\n"
        "void Weapon_Generic(edict_t *, int, int, int, int, int *, int *, void (*)(edict_t *));\n"
    )
    code = game + info(capsys, "--header", path)[1] + info(capsys, "--weapon", path)[1]
    code += '_Static_assert(FRAME_idle01 == 9, "");\n'
    command = ["cc", "-Wall", "-Werror", "-fsyntax-only", "-xc", "-"]
    assert subprocess.run(command, input=code, text=True, check=False).returncode == 0


@pytest.mark.parametrize("keeps_base", [False, True])
def test_weapon_order(keeps_base, md2_of, tmp_path):
    source = md2_of({"reload": 2, "idle": 4, "putway": 3, "pow": 2, "active": 5})
    parts, out = parts_of(source), tmp_path / "out.md2"
    parts.models[0].clips[1].events = [_parts.Event(name="pause", time=0.2)]
    parts.models[0].clips[3].events = [_parts.Event(name="Fire", time=0.1)]
    said = save(parts, out, source if keeps_base else None, order="WEAPON", header=(1,))
    assert not re.search("Weapon_Generic|events", said)
    before, after = quake.parse(source), quake.parse(out)
    order = [*range(11, 16), 9, 10, *range(2, 9), 0, 1]
    assert after.names == [before.names[index] for index in order]
    np.testing.assert_allclose(after.positions, before.positions[order], atol=0.21)
    assert oldbones.load(out).summary()["weapon"] == [4, 6, 10, 13]
    header = (tmp_path / "out.h").read_text()
    assert re.findall(r"\{([\d, ]+)\}|\(ent, ([\d, ]+),", header) == [
        ("9, 0", ""),
        ("6, 0", ""),
        ("", "4, 6, 10, 13"),
    ]


@pytest.mark.parametrize("source", [KNIGHT_MD2, KNIGHT])
def test_roles_that_names_do_not_tell(source, tmp_path):
    parts, out = parts_of(source), tmp_path / "out.md2"
    clips = parts.models[0].clips = parts.models[0].clips[:4]
    with pytest.raises(oldbones.Error, match="no clip has the role ACTIVATE"):
        save(parts, out, order="WEAPON")
    for clip, role in zip(clips, ["IDLE", "DEACTIVATE", "FIRE", "ACTIVATE"], strict=True):
        clip.attributes["role"] = role
    if source == KNIGHT_MD2:
        assert "export in weapon order" in save(parts, out)
    assert "weapon order" not in save(parts, out, order="WEAPON", header=(1,))
    lasts = np.cumsum([round(clips[index].seconds * 10) for index in (3, 2, 0, 1)]) - 1
    assert f"(ent, {', '.join(map(str, lasts))}, " in (tmp_path / "out.h").read_text()


def test_the_players_table():
    clips = _core.player_clips("md2")
    assert [(clip.name, clip.frames) for clip in clips] == list(quake.PLAYER.items())
    assert any(clip.spellings for clip in clips)
    assert all(isinstance(name, str) for clip in clips for name in clip.spellings)
    quakes = _core.player_clips("quake-mdl")
    assert [(clip.name, clip.frames) for clip in quakes] == list(quake.QUAKE_PLAYER.items())
    assert _core.player_clips("wad2") == []


@pytest.mark.parametrize(("seconds", "rate"), [(1, 0), (8, 30)], ids=["short", "of many keys"])
@pytest.mark.parametrize(
    ("format", "name", "lengths"),
    [("md2", "a.md2", quake.PLAYER), ("quake-mdl", "a.mdl", quake.QUAKE_PLAYER)],
)
def test_another_games_clip_that_is_no_cycle_gets_a_players_lengths(
    format, name, lengths, seconds, rate, tmp_path
):
    rises = rigs.track(_parts.Channel.TRANSLATION, [0, seconds], [(0, 0, 0), (0, 0, 1)])
    parts = rigs.with_clip([rises], seconds)
    parts.models[0].clips[0].rate = rate
    _saving.save(_core.to_handle(parts), None, format, tmp_path / name, {"order": "PLAYER"})
    model = quake.parse(tmp_path / name)
    assert model.names == quake.frame_names(lengths)
    heights = model.positions[:, :, 2].min(1)
    assert heights[-1] - heights[0] == pytest.approx(32, abs=0.5)


@pytest.mark.parametrize("keeps_base", [False, True])
@pytest.mark.parametrize(
    "source", [KNIGHT_MD2, KNIGHT_MDL, KNIGHT, CRYPT], ids=lambda p: p.parent.name
)
def test_any_model_is_fitted_to_a_player(source, keeps_base, tmp_path):
    parts, out = parts_of(source), tmp_path / "tris.md2"
    del parts.models[1:]
    clips = parts.models[0].clips
    for clip, name in zip(clips, ["stand", "run", "attak", "wave", "spare"], strict=False):
        clip.name = name
    said = save(parts, out, source if keeps_base else None, order="PLAYER")
    assert re.search(
        'a player needs the clip [^;]*"jump", [^;]*"death3", so "stand" stands in', said
    )
    assert 'a player needs the clip "crwalk", so "run" stands in' in said
    assert 'a player has no clip "spare"' in said
    assert quake.parse(out).names == quake.frame_names(quake.PLAYER)
    fitted = oldbones.load(out)
    assert [each.code for each in fitted.check() if each.code != "skin-path"] == []
    save(parts, tmp_path / "plain.md2")
    plain = oldbones.load(tmp_path / "plain.md2").models[0]
    size = np.ptp(plain.pose().vertices)
    lift = (0, 0, -24 if source == KNIGHT else 0)  # Only that one stands at 0.
    for name, index, factor in [("run", 1, 0.5), ("attack", 2, 0), ("wave", 3, 0), ("jump", 0, 0)]:
        clip = fitted.models[0].clips[name]
        np.testing.assert_allclose(
            fitted.models[0].pose(clip, factor * clip.seconds).vertices,
            plain.pose(index, factor * plain.clips[index].seconds).vertices + lift,
            atol=size / 100,
        )


def test_a_clip_without_tracks_holds_the_rest_pose(tmp_path):
    parts, out = parts_of(KNIGHT_MD2), tmp_path / "tris.md2"
    model = parts.models[0]
    run = next(clip for clip in model.clips if clip.name == "run")
    model.clips = [
        replace(run, rate=20) if name == "run" else _parts.Clip(name=name, seconds=0)
        for name in reversed(quake.PLAYER)
    ]
    assert "stands in" not in save(parts, out, KNIGHT_MD2, order="PLAYER")
    written, rest = quake.parse(out), model.meshes[0].positions
    assert written.names == quake.frame_names(quake.PLAYER)
    moved = np.abs(written.positions - rest).max(axis=(1, 2)) > np.ptp(rest) / 100
    assert np.flatnonzero(moved).tolist() == list(range(40, 46))


def test_a_player_that_fits_keeps_its_bytes(md2_of, tmp_path):
    source = md2_of(quake.PLAYER)
    assert save(parts_of(source), tmp_path / "out.md2", source, order="PLAYER") == ""
    assert (tmp_path / "out.md2").read_bytes() == source.read_bytes()

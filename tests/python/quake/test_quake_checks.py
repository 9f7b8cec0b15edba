"""Each check fires on a fault, and is quiet on the nearest thing that is none."""

import numpy as np
import pytest

import oldbones
from oldbones import _parts
from support import quake, rigs
from support.checks import found
from support.tomb import CRYPT

STAND, RUN, ATTACK, WAVE, DEATH = range(5)


def alias(format, vertices=3, triangles=1, frames=1, skins=1, size=(8, 8), hd=0):
    positions = np.zeros((vertices, 3))
    mesh = _parts.Mesh(
        name="m",
        positions=positions,
        face_starts=3 * np.arange(triangles + 1),
        corners=np.tile(np.arange(3), triangles),
        frames=[_parts.Frame(name="f", positions=positions)] * frames,
    )
    model = _parts.Model(
        name="m",
        meshes=[mesh],
        materials=[_parts.Material(name="skin")] * skins,
        attributes={"skin_size": size, "hd": (hd,)},
    )
    return rigs.opened(_parts.Document(format=format, models=[model]))


@pytest.mark.parametrize(
    ("format", "what", "most", "engine", "severity"),
    [
        ("md2", "vertices", 2000, "id's Quake II", "warning"),
        ("md2", "vertices", 2048, "Yamagi", "warning"),
        ("md2", "vertices", 65535, "DarkPlaces", "error"),
        ("md2", "triangles", 6144, "Q2PRO", "warning"),
        ("md2", "frames", 1024, "Q2PRO", "warning"),
        ("md2", "skins", 32, "Q2PRO", "warning"),
        ("quake-mdl", "vertices", 1024, "GLQuake", "warning"),
        ("quake-mdl", "vertices", 2000, "WinQuake", "warning"),
        ("quake-mdl", "vertices", 32767, "Ironwail", "warning"),
        ("quake-mdl", "triangles", 2048, "GLQuake", "warning"),
        ("quake-mdl", "triangles", 4096, "QuakeSpasm", "warning"),
        ("quake-mdl", "frames", 256, "WinQuake", "warning"),
        ("quake-mdl", "frames", 1024, "QuakeSpasm", "warning"),
        ("quake-mdl", "skins", 32, "GLQuake", "warning"),
    ],
)
def test_engine_limits(format, what, most, engine, severity):
    def naming_it(count):
        findings = alias(format, **{what: count}).check()
        return [
            (f.severity, f.code)
            for f in findings
            if f"{engine} ({most})" in f.message and "each UV" not in f.message
        ]

    assert naming_it(most + 1) == [(severity, "engine-limit")]
    assert naming_it(most) == []


@pytest.mark.parametrize(("engine", "found"), [("quakespasm", ["error"]), ("ironwail", [])])
def test_a_limit_of_the_chosen_engine_is_an_error(engine, found):
    findings = alias("quake-mdl", vertices=2001).check(engine=engine)
    assert [each.severity for each in findings if "2001 vertices" in each.message][:1] == found


@pytest.mark.parametrize(
    ("format", "faulty", "sound", "code", "words"),
    [
        ("md2", {"size": (8, 481)}, {"size": (8, 480)}, "engine-limit", "481 rows"),
        ("md2", {"size": (641, 8)}, {"size": (640, 8)}, "engine-limit", "641 columns"),
        ("md2", {"size": (0, 8)}, {"size": (1, 8)}, "skin-size", "0 x 8"),
        ("md2", {"hd": 1}, {"hd": 1, "vertices": 4}, "engine-limit", "multiple of 4"),
        ("md2", {"hd": 1, "vertices": 1172}, {"vertices": 1172}, "engine-limit", "bytes a frame"),
        ("md2", {"triangles": 0}, {}, "empty", "no triangles"),
        ("md2", {"frames": 0}, {}, "empty", "no frames"),
        ("quake-mdl", {"size": (8, 481)}, {"size": (8, 480)}, "engine-limit", "481 rows"),
        ("quake-mdl", {"size": (644, 480)}, {"size": (640, 480)}, "engine-limit", "pixels"),
        ("quake-mdl", {"size": (10, 8)}, {"size": (12, 8)}, "skin-size", "multiple of 4"),
        ("quake-mdl", {"skins": 0}, {}, "skin-size", "no skin"),
    ],
)
def test_sizes(format, faulty, sound, code, words):
    (finding,) = alias(format, **faulty).check()
    assert (finding.code, words in finding.message) == (code, True)
    assert found(alias(format, **sound)) == []


def test_a_frame_group_takes_one_frame_number(load_bytes):
    def numbers(entries):
        return [f for f in load_bytes(quake.mdl(entries)).check() if "frame numbers" in f.message]

    assert len(numbers([b"a"] * 257)) == 1
    assert numbers([b"a"] * 255 + [((0.1, 0.2), [b"b1", b"b2"])]) == []


@pytest.mark.parametrize(
    "path",
    [b"x" * 60 + b".pcx", b"models\\a.pcx", b"c:/a.pcx", b"/a.pcx", b"../a.pcx", b"a.png", b"a"],
)
def test_skin_paths(path, load_bytes):
    findings = found(load_bytes(quake.md2(skins=[path])))
    assert [each[:3] for each in findings] == [("warning", "skin-path", "material")]
    assert found(load_bytes(quake.md2(skins=[b"models/" + b"x" * 52 + b".PCX"]))) == []


@pytest.mark.parametrize(
    ("clips", "want"),
    [
        ({"active": 2, "pow": 3, "idle": 4, "putway": 2, "reload": 5}, []),
        ({"active": 2, "idle": 4, "pow": 3, "putway": 2}, [("warning", "weapon-order", "pow")]),
        (
            {"active": 2, "pow": 3, "reload": 5, "idle": 4, "putway": 2},
            [("warning", "weapon-order", "idle")],
        ),
        ({"idle": 4, "activate": 2, "attack": 3, "deactivate": 2, "death": 3}, []),
        ({"active": 2, "pow": 3, "idle": 249, "putway": 2}, []),
        ({"active": 2, "pow": 3, "idle": 250, "putway": 2}, [("warning", "engine-limit", "v")]),
    ],
)
def test_view_weapons(clips, want, load_bytes):
    findings = found(load_bytes(quake.md2(quake.frame_names(clips)), "v.md2"))
    assert [(severity, code, name) for severity, code, _, name in findings] == want


@pytest.mark.parametrize(
    ("lengths", "want"),
    [
        ({}, []),
        (dict.fromkeys(["crdeath", "death1", "death2", "death3"], 0), []),
        ({"death3": 9}, [("warning", "player-frames", "clip", "death3")]),
        ({"dance": 9}, []),
        ({"stand": 4}, [("warning", "player-frames", "model", "tris")]),
        ({"stand": 42, "run": 4}, [("warning", "player-frames", "clip", "stand")]),
    ],
)
def test_players(lengths, want, load_bytes):
    assert (
        found(load_bytes(quake.md2(quake.frame_names(quake.PLAYER | lengths)), "tris.md2")) == want
    )


def test_a_stray_name_does_not_move_a_players_clip(load_bytes):
    assert found(load_bytes(quake.md2([b"Frame 1", *quake.frame_names(quake.PLAYER)[1:]]))) == []


def test_edits_are_checked_as_they_would_be_saved(load_bytes):
    player = load_bytes(quake.md2(quake.frame_names(quake.PLAYER)))
    player.models[0].clips["death3"].retime(1)
    assert "has frames 190 to 199" in player.check()[0].message
    # A state change leads to frame 6 of this clip, and follows it.
    wad = oldbones.load(CRYPT)
    wad.models[0].clips[RUN].retime(0.1)
    assert "link-frame" not in [finding.code for finding in wad.check()]

"""Each check fires on a fault, and is quiet on the nearest thing that is none."""

import json
import shutil
import struct
from dataclasses import replace

import numpy as np
import pytest

import oldbones
from oldbones import _core, _parts
from oldbones._cli import main
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES, corpus_cases, quake, rigs
from support.nwn import KNIGHT, SQUIRE, Compiled
from support.tomb import CRYPT, CRYPT2, Wad, parts_of

STAND, RUN, ATTACK, WAVE, DEATH = range(5)


def found(document):
    findings = document.check()
    # What would happen, then how to mend it.
    assert all("; " in finding.message for finding in findings)
    return [(each.severity, each.code, each.kind, each.name) for each in findings]


def changed(path, change):
    parts = parts_of(path)
    change(parts.models[0])
    return rigs.opened(parts)


# Neverwinter Nights


def aurora(
    name="thing",
    kind="Character",
    node="arm",
    parent=None,
    bitmap="stone",
    clip="wave",
    event="hit",
    transtime=0.25,
    root=None,
    last_key="1 0 0 0",
    more="",
):
    mesh = "verts 3\n0 0 0\n1 0 0\n0 1 0\nfaces 1\n0 1 2 1 0 0 0 0\n"
    return (
        f"newmodel {name}\nclassification {kind}\nbeginmodelgeom {name}\n"
        f"node dummy {name}\nparent NULL\nendnode\n"
        f"node dummy {name}a\nparent {name}\nendnode\n"
        f"node trimesh {node}\nparent {parent or name}\nbitmap {bitmap}\n{mesh}endnode\n"
        f"{more.format(mesh=mesh, name=name)}endmodelgeom {name}\n"
        f"newanim {clip} {name}\nlength 1\ntranstime {transtime}\nanimroot {root or name}\n"
        f"event 0.5 {event}\nnode dummy {name}\nparent NULL\nendnode\n"
        f"node dummy {node}\nparent {parent or name}\n"
        f"positionkey 3\n0 0 0 0\n0.5 0 0 1\n{last_key}\nendnode\n"
        f"doneanim {clip} {name}\ndonemodel {name}\n"
    ).encode()


def dummy(name):
    return f"node dummy {name}\nparent {{name}}\nendnode\n"


def skin(bones=1, weight=1):
    rows = "".join(f"b{index} {weight}\n" for index in range(bones))
    return (
        "".join(dummy(f"b{index}") for index in range(bones))
        + f"node skin hide\nparent {{name}}\nverts {bones + 2}\n"
        + "".join(f"{index} {index % 2} 0\n" for index in range(bones + 2))
        + f"faces 1\n0 1 2 1 0 0 0 0\nweights {bones + 2}\n{rows}b0 1\nb0 1\nendnode\n"
    )


LONG, HAND = "x" * 32, dummy("rhand")
AURORA = {
    "model's name": ({"name": LONG[:17]}, {"name": LONG[:16]}, "error name-length model"),
    "node's name": ({"node": LONG}, {"node": LONG[1:]}, "error name-length node"),
    "clip's name": ({"clip": LONG}, {"clip": LONG[1:]}, "error name-length clip"),
    "event's name": ({"event": LONG}, {"event": LONG[1:]}, "error name-length clip"),
    "texture's name": (
        {"bitmap": LONG[:17]},
        {"bitmap": LONG[:16]},
        "warning name-length material",
    ),
    "bones of 1.69": ({"more": skin(18)}, {"more": skin(17)}, "warning bones mesh"),
    "bones of any edition": ({"more": skin(65)}, {"more": skin(17)}, "error bones mesh"),
    "weights": ({"more": skin(weight=0.9)}, {"more": skin(weight=0.99)}, "warning weights mesh"),
    "five weights": (
        {"more": skin(5).replace("b0 1", "b0 .2 b1 .2 b2 .2 b3 .2 b4 .2", 1)},
        {"more": skin(5).replace("b0 1", "b0 .4 b1 .2 b2 .2 b3 .2", 1)},
        "warning weights mesh",
    ),
    "transtime": ({"transtime": 1}, {"transtime": 0.9}, "warning transtime clip"),
    "late key": ({"last_key": "1.1 0 0 0"}, {}, "warning keys-past-end clip"),
    "animroot": ({"root": "leg"}, {"root": "ARM"}, "warning animroot clip"),
    "open loop": (
        {"clip": "walk", "more": HAND, "last_key": "1 0 0 0.1"},
        {"clip": "walk", "more": HAND},
        "warning open-loop clip",
    ),
    "only loops must close": (
        {"clip": "run", "more": HAND, "last_key": "1 0 0 0.1"},
        {"last_key": "1 0 0 0.1"},
        "warning open-loop clip",
    ),
    "tile": ({"kind": "Tile"}, {"kind": "Tile", "parent": "thinga"}, "warning tile-dummy mesh"),
    "static": ({"clip": "on", "more": skin()}, {"clip": "on"}, "warning static mesh"),
    "rhand": ({"clip": "cwalk"}, {"clip": "cwalk", "more": HAND}, "warning rhand model"),
    "a robe holds nothing": (
        {"clip": "walk", "name": "pfe0"},
        {"clip": "walk", "name": "pfe0_robe007"},
        "warning rhand model",
    ),
}


@pytest.mark.parametrize("name", AURORA)
def test_neverwinter_nights(name, load_bytes):
    faulty, sound, want = AURORA[name]
    assert [" ".join(each[:3]) for each in found(load_bytes(aurora(**faulty)))] == [want]
    assert found(load_bytes(aurora(**sound))) == []


@pytest.mark.parametrize(
    ("count", "want"), [(4, []), (5, [("warning", "weights", "mesh", "hide")])]
)
def test_weights_a_vertex(count, want, load_bytes):
    parts = _core.to_parts(load_bytes(aurora(more=skin(5)))._contents.handle)
    mesh = parts.models[0].meshes[1]
    vertices = len(mesh.positions)
    mesh.skin = replace(
        mesh.skin,
        starts=count * np.arange(vertices + 1),
        slots=np.tile(np.arange(count), vertices),
        weights=np.full(count * vertices, 1 / count),
    )
    assert found(rigs.opened(parts)) == want


@pytest.mark.parametrize("format", ["nwn-ascii", "nwn-binary"])
def test_a_node_under_another_parent_than_in_the_supermodel(format, tmp_path):
    def child(parent):
        text = aurora("child", parent=parent, clip="own")
        (tmp_path / "child.mdl").write_bytes(
            text.replace(b"classification", b"setsupermodel child thing\nclassification")
        )
        warnings = oldbones.load(tmp_path / "child.mdl").save(tmp_path / "child.mdl", format, True)
        assert b"differs" not in (tmp_path / "child.mdl").read_bytes()
        return found(oldbones.load(tmp_path / "child.mdl")), warnings

    (tmp_path / "thing.mdl").write_bytes(aurora())
    assert child("childa")[0] == [("warning", "supermodel", "node", "arm")]
    assert child("child") == ([], [])


def test_a_supermodel_that_changed_after_compiling(tmp_path):
    data = bytearray(SQUIRE.read_bytes())
    shutil.copy(KNIGHT, tmp_path)
    name = (
        parts_of(KNIGHT).models[0].nodes[parts_of(KNIGHT).models[0].clips[0].tracks[0].target].name
    )
    struct.pack_into("<i", data, 12 + Compiled(bytes(data)).nodes[name.lower()].at + 0x1C, 999)
    (tmp_path / "squire.mdl").write_bytes(data)
    assert found(oldbones.load(tmp_path / "squire.mdl")) == [
        ("warning", "supermodel", "node", name)
    ]


# Quake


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
        ("md2", "vertices", 2048, "id's Quake II", "error"),
        ("md2", "triangles", 4096, "Yamagi", "warning"),
        ("md2", "triangles", 6144, "Q2PRO", "error"),
        ("md2", "frames", 512, "id's Quake II", "warning"),
        ("md2", "frames", 1024, "Q2PRO", "error"),
        ("md2", "skins", 32, "Q2PRO", "error"),
        ("quake-mdl", "vertices", 1024, "GLQuake", "warning"),
        ("quake-mdl", "vertices", 2000, "WinQuake", "error"),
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
        return [(f.severity, f.code) for f in findings if f"{engine} ({most})" in f.message]

    assert naming_it(most + 1) == [(severity, "engine-limit")]
    assert naming_it(most) == []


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
        ({"active": 2, "idle": 4, "pow": 3, "putway": 2}, [("error", "weapon-order", "pow")]),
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
        ({"death3": 9}, [("warning", "player-frames", "model", "tris")]),
        ({"stand": 4}, [("error", "player-frames", "model", "tris")]),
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
    assert "it has 200 frames" in player.check()[0].message
    # A state change leads to frame 6 of this clip, and follows it.
    wad = oldbones.load(CRYPT)
    wad.models[0].clips[RUN].retime(0.1)
    assert "link-frame" not in [finding.code for finding in wad.check()]


# Tomb Raider


def at_end(**attributes):
    def change(model):
        model.clips[WAVE].attributes |= {name: (value,) for name, value in attributes.items()}

    return change


def with_windows(*windows):
    """Of (goal, low, high, next animation), in RUN, whose frames are 0 to 23."""

    def change(model):
        model.clips[RUN].events = [
            _parts.Event(
                name="goal",
                time=low / 30,
                duration=(high - low) / 30,
                attributes={"goal": (goal,), "next_animation": (target,), "next_frame": (0,)},
            )
            for goal, low, high, target in windows
        ]

    return change


def with_sound(frame):
    def change(model):
        model.clips[RUN].events[-1].time = frame / 30

    return change


@pytest.mark.parametrize("source", [CRYPT, CRYPT2], ids=["wad", "wad2"])
@pytest.mark.parametrize(
    ("faulty", "sound", "want"),
    [
        (at_end(next_animation=5), at_end(next_animation=4), ("error", "link", WAVE)),
        (
            at_end(next_animation=RUN, next_frame=24),
            at_end(next_animation=RUN, next_frame=23),
            ("warning", "link-frame", WAVE),
        ),
        (at_end(next_frame=-1), at_end(next_frame=0), ("warning", "link-frame", WAVE)),
        (with_windows((0, 1, 9, 5)), with_windows((0, 1, 9, 0)), ("error", "link", RUN)),
        (with_windows((77, 1, 9, 5)), with_windows((77, 1, 9, 0)), ("warning", "link", RUN)),
        (with_windows((RUN, 1, 9, 0)), with_windows((WAVE, 1, 9, 0)), ("warning", "window", RUN)),
        (with_windows((0, 25, 30, 0)), with_windows((0, 24, 30, 0)), ("warning", "window", RUN)),
        (with_windows((0, 0, 0, 0)), with_windows((0, 0, 1, 0)), ("warning", "window", RUN)),
        (
            with_windows((0, 1, 9, 0), (0, 3, 9, 0)),
            with_windows((0, 1, 9, 0), (0, 3, 10, 0)),
            ("warning", "window", RUN),
        ),
        (
            with_windows((0, 1, 5, 0), (0, 6, 9, 0), (0, 3, 8, 0)),
            with_windows((0, 1, 5, 0), (0, 7, 9, 0), (0, 3, 8, 0)),
            ("warning", "window", RUN),
        ),
        (with_sound(24), with_sound(23), ("warning", "command-frame", RUN)),
    ],
)
def test_state_machines(source, faulty, sound, want):
    name = oldbones.load(source).models[0].clips[want[2]].name
    assert found(changed(source, faulty)) == [(*want[:2], "clip", name)]
    assert found(changed(source, sound)) == []


def test_a_window_that_ends_before_it_starts(tmp_path):
    wad = Wad(CRYPT)
    struct.pack_into("<2H", wad.sections["dispatches"], 0, 20, 11)
    (finding,) = oldbones.load(wad.write(tmp_path / "a.wad")).check()
    assert (finding.code, "20 to 11" in finding.message) == ("window", True)


def test_a_link_into_another_moveable_is_no_error():
    parts = parts_of(CRYPT)
    parts.models.insert(1, parts_of(CRYPT).models[0])
    at_end(next_animation=5)(parts.models[0])
    (finding,) = rigs.opened(parts).check()
    assert (finding.severity, "another moveable" in finding.message) == ("warning", True)


@pytest.mark.parametrize(
    ("meshes", "vertices", "game", "want"),
    [
        (32, 255, None, []),
        (33, 255, None, [("error", "engine-limit", "model")]),
        (1, 256, None, [("warning", "engine-limit", "mesh")]),
        (33, 256, (18,), []),  # TombEngine
    ],
)
def test_tomb_raiders_limits(meshes, vertices, game, want):
    mesh = _parts.Mesh(
        name="m", positions=np.zeros((vertices, 3)), face_starts=np.array([0]), corners=np.array([])
    )
    model = _parts.Model(
        name="m", meshes=[mesh] * meshes, attributes={"game": game} if game else {}
    )
    findings = found(rigs.opened(_parts.Document(format="wad2", models=[model])))
    assert [each[:3] for each in findings] == want


# All formats


def test_saving_runs_the_checks(load_bytes, tmp_path):
    document = load_bytes(aurora(node=LONG, transtime=2))
    error, warning = document.check()
    assert document.save(tmp_path / "thing.mdl") == [
        f"it fails in the game: {error.message}",
        "the checks have 1 more warning, which the file had before too",
    ]
    assert warning.code == "transtime"
    document = load_bytes(aurora())
    assert document.save(tmp_path / "thing.mdl") == []
    document.models[0].clips[0].retime(0.2)
    assert "blends in for 0.25 s" in " ".join(document.save(tmp_path / "thing.mdl"))


@pytest.mark.parametrize("path", [KNIGHT_MD2, KNIGHT_MDL, KNIGHT, CRYPT])
def test_a_model_of_nothing_can_be_checked(path):
    parts = replace(parts_of(path), models=[_parts.Model(name="bare")])
    want = [("error", "empty", "model", "bare")] if path in (KNIGHT_MD2, KNIGHT_MDL) else []
    assert found(rigs.opened(parts)) == want


def test_our_samples_are_clean(capsys):
    assert main(["check", "--strict", "--json", str(SAMPLES)]) == 0
    files = json.loads(capsys.readouterr().out)["files"]
    assert len(files) >= 8
    assert not any(file["findings"] or file["warnings"] for file in files)


def test_the_command(tmp_path, capsys):
    def check(*arguments):
        return main(["check", *map(str, arguments)]), capsys.readouterr().out

    for name, data in {"a": aurora(), "b": aurora(root="leg"), "c": aurora(node=LONG)}.items():
        (tmp_path / f"{name}.mdl").write_bytes(data)
    assert check(tmp_path / "a.mdl") == (0, "")
    status, text = check(tmp_path / "b.mdl")
    assert (status, text.startswith("warning: "), text.endswith(" [animroot]\n")) == (0, True, True)
    assert check("--strict", tmp_path / "b.mdl") == (1, text)
    assert check(tmp_path / "c.mdl")[0] == check(tmp_path / "missing.mdl")[0] == 1
    status, text = check("--json", tmp_path)
    report = json.loads(text)
    assert (status, report["done"], report["failed"]) == (1, 2, 1)
    assert [file["findings"] for file in report["files"]] == [
        [each._asdict() for each in oldbones.load(tmp_path / f"{name}.mdl").check()]
        for name in "abc"
    ]


@pytest.mark.parametrize(
    ("path", "facts", "poses"), corpus_cases("quake") + corpus_cases("nwn") + corpus_cases("tomb")
)
def test_real_files_have_no_false_errors(path, facts, poses):
    errors = [each for each in oldbones.load(path).check() if each.severity == "error"]
    # Other games use MD2 too, with skin sizes that every Quake II engine refuses.
    data = path.read_bytes()
    too_tall = data.startswith(b"IDP2") and struct.unpack_from("<i", data, 12)[0] > 8192
    assert ["rows of skin" in each.message for each in errors] == [True] * too_tall

"""Each check fires on a fault, and is quiet on the nearest thing that is none."""

import struct

import numpy as np
import pytest

import oldbones
from oldbones import _parts
from support import rigs
from support.checks import changed, found
from support.tomb import CRYPT, CRYPT2, Wad, parts_of
from support.tomb_slots import LARA, clip, moveable, wad

STAND, RUN, ATTACK, WAVE, DEATH = range(5)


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
    made = Wad(CRYPT)
    struct.pack_into("<2H", made.sections["dispatches"], 0, 20, 11)
    (finding,) = oldbones.load(made.write(tmp_path / "a.wad")).check()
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
        (32, 256, (18,), []),  # TombEngine
        (33, 256, (18,), [("error", "engine-limit", "model")]),
    ],
)
def test_tomb_raiders_limits(meshes, vertices, game, want):
    mesh = _parts.Mesh(
        name="m", positions=np.zeros((vertices, 3)), face_starts=np.array([0]), corners=np.array([])
    )
    nodes = [_parts.Node(name="n")] * meshes
    attributes = {"game": game} if game else {}
    model = _parts.Model(name="m", nodes=nodes, meshes=[mesh] * meshes, attributes=attributes)
    findings = found(rigs.opened(_parts.Document(format="wad2", models=[model])))
    assert [each[:3] for each in findings] == want


@pytest.mark.parametrize(("number", "codes"), [(369, []), (370, ["sound-number"])])
def test_a_wad_has_room_for_370_sounds(number, codes, tmp_path):
    made = wad(tmp_path / "a.wad2", "TR4", moveable("DOG", clips=[clip(sounds=[number])]))
    oldbones.load(made).save(tmp_path / "a.wad")
    assert [each.code for each in oldbones.load(tmp_path / "a.wad").check()] == codes


@pytest.mark.parametrize(("parents", "codes"), [(LARA, []), (LARA[:14], ["lara-meshes"])])
def test_lara_has_fifteen_meshes(parents, codes, tmp_path):
    made = wad(tmp_path / "a.wad2", "TR4", moveable("LARA", parents))
    assert [each.code for each in oldbones.load(made).check()] == codes

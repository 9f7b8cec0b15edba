"""Tomb Raider's state machines and sounds."""

import re
import shutil
import struct
import subprocess

import numpy as np
import pytest

import oldbones
from oldbones import _core, _parts
from oldbones._cli import main
from support import KNIGHT_MD2, rigs
from support.tomb import CRYPT, CRYPT2, TUT1, Wad, needs_corpus, parts_of

STAND, RUN, ATTACK, WAVE, DEATH = range(5)
both = pytest.mark.parametrize("source", [CRYPT, CRYPT2], ids=["wad", "wad2"])


def by_the_tables(path, animation, goals):
    """(animation, frame, state) of each tick, from the file's own numbers alone."""
    wad = Wad(path)
    changes, dispatches = wad.rows("changes", "<3H"), wad.rows("dispatches", "<4H")
    frame = wad.animations[animation].start
    for goal in goals:
        own, frame = wad.animations[animation], frame + 1
        matches = [
            (target, start)
            for wanted, count, first in changes[own.first_change :][: own.change_count]
            for low, high, target, start in dispatches[first : first + count]
            if wanted == goal != own.state and low <= frame <= high
        ]
        animation, frame = matches[0] if matches else (animation, frame)
        own = wad.animations[animation]
        if frame > own.end:
            animation, frame = own.next, own.next_frame
        own = wad.animations[animation]
        yield animation, frame - own.start, own.state


def played(model, clip, goals):
    machine, clips = model.state_machine(clip), list(model.clips)
    ticks = [tick for goal in goals for tick in machine.step(goal)]
    return [(clips.index(tick.clip), tick.frame, tick.state) for tick in ticks]


@both
def test_the_sample_follows_its_tables(source):
    goals = np.repeat(np.random.default_rng(1).integers(0, 5, 100), 17).tolist()
    ticks = played(oldbones.load(source).models[0], STAND, goals)
    assert ticks == list(by_the_tables(CRYPT, STAND, goals))
    assert {state for _, _, state in ticks} == {STAND, RUN, ATTACK, WAVE}


@both
def test_a_run_waits_for_its_window_and_travels(source):
    machine = oldbones.load(source).models[0].state_machine(STAND)
    ticks = machine.step(RUN, 2) + machine.step(STAND, 6)
    assert [(tick.state, tick.frame) for tick in ticks] == [
        *((RUN, frame) for frame in range(6, 12)),
        (STAND, 0),
        (STAND, 1),
    ]
    assert ticks[-1].position == (0, -6 * 24, 0)


def test_commands_move_and_rotate():
    def command(operation, time, *operands):
        attributes = {"command": (operation,), "operands": operands}
        return _parts.Event(name="command", time=time, attributes=attributes)

    parts = parts_of(CRYPT)
    wave = parts.models[0].clips[WAVE]
    ticks = round(wave.seconds * 30) + 1
    wave.events = [command(1, 0, 10, -256, 100)]
    *_, before, after = rigs.opened(parts).models[0].state_machine(WAVE).step(WAVE, ticks)
    assert (before.position, after.position, after.state) == ((0, 0, 0), (-10, -100, 256), STAND)
    wave.events.append(command(6, 0.1, 0, 0))
    after = rigs.opened(parts).models[0].state_machine(WAVE).step(WAVE, ticks)[-1]
    assert after.position == (10, 100, 256)


def test_a_jump_flies_and_lands_where_it_took_off():
    parts = parts_of(CRYPT)
    wave = parts.models[0].clips[WAVE]
    wave.events = [
        _parts.Event(name="jump", time=0, attributes={"command": (2,), "operands": (-30, 10, 0)})
    ]
    ticks = rigs.opened(parts).models[0].state_machine(WAVE, 39).step(STAND, 11)
    assert [tick.position[2] for tick in ticks] == [24, 42, 54, 60, 60, 54, 42, 24, 0, 0, 0]
    assert ticks[-1].position[1] == -90


@needs_corpus
@pytest.mark.parametrize(("goal", "landing", "last"), [(1, 92, 0), (2, 82, 103), (3, 82, 103)])
def test_lara_runs_jumps_and_lands(goal, landing, last):
    lara = oldbones.load(TUT1).models["LARA"]
    machine, clips = lara.state_machine(0), list(lara.clips)
    ticks = machine.step(1, 3) + machine.step(3, 10) + machine.step(goal, 70)
    order = list(dict.fromkeys(clips.index(tick.clip) for tick in ticks))
    assert (order[:5], clips.index(ticks[-1].clip)) == ([0, 18, 19, 77, landing], last)
    flying = np.array([tick.position for tick in ticks if tick.position[2] > 0])
    # From -100, gravity adds 6 a tick; the command gives her 75 forward.
    assert (len(flying), flying[:, 2].max()) == (32, sum(range(94, 0, -6)))
    assert set(np.diff(flying[:, 1])) == {-75}
    assert ticks[-1].position[2] == 0


@needs_corpus
@pytest.mark.parametrize(("state", "way"), [(25, (0, 1, 0)), (26, (-1, 0, 0)), (27, (1, 0, 0))])
def test_lara_jumps_back_and_sideways(state, way):
    last = oldbones.load(TUT1).models["LARA"].state_machine(73).step(state, 90)[-1]
    assert (last.state, tuple(np.sign(last.position))) == (2, way)


def test_a_state_change_that_leads_nowhere_is_not_taken():
    parts = parts_of(CRYPT)
    parts.models[0].clips[STAND].events[0].attributes["next_animation"] = (99,)
    assert played(rigs.opened(parts).models[0], STAND, [RUN] * 2) == [(0, 1, 0), (0, 2, 0)]


def test_what_cannot_be_stepped():
    with pytest.raises(oldbones.Error, match="has no state machine"):
        oldbones.load(KNIGHT_MD2).models[0].state_machine().step(1)
    with pytest.raises(oldbones.Error, match="there is no clip"):
        oldbones.load(CRYPT).models[1].state_machine()
    with pytest.raises(oldbones.Error):
        oldbones.load(CRYPT).models[0].state_machine().step(1, -1)


@needs_corpus
def test_lara_runs_and_stops():
    standing, run, stop = 103, 1, 2
    lara, goals = oldbones.load(TUT1).models["LARA"], [run] * 60 + [stop] * 60
    ticks = played(lara, standing, goals)
    assert ticks == list(by_the_tables(TUT1, standing, goals))
    assert (ticks[59][::2], ticks[-1][::2]) == ((0, run), (standing, stop))
    *_, before, after = lara.state_machine(standing).step(run, 60)
    assert np.subtract(after.position, before.position).tolist() == [0, -47, 0]


@needs_corpus
def test_every_animation_of_laras_follows_the_tables():
    lara, wad = oldbones.load(TUT1).models["LARA"], Wad(TUT1)
    changes, random = wad.rows("changes", "<3H"), np.random.default_rng(2)
    for index in range(0, len(lara.clips), 3):
        own = wad.animations[index]
        wanted = [row[0] for row in changes[own.first_change :][: own.change_count]] or [2]
        goals = np.repeat(random.choice(wanted, 2), 25).tolist()
        # In the air and as she lands, her own code asks for states too.
        ticks, machine = played(lara, index, goals), lara.state_machine(index)
        jumps = [any(name == "jump" for _, name in machine.step(g)[0].clip.events) for g in goals]
        count = [*jumps, True].index(True) + 1
        assert ticks[:count] == list(by_the_tables(TUT1, index, goals))[:count], index


@both
def test_the_graph_has_every_link(source, capsys):
    assert main(["info", "--graph", str(source)]) == 0
    text, wad = capsys.readouterr().out, Wad(CRYPT)
    assert text.count("digraph") == 1
    assert sorted((int(a), int(b)) for a, b in re.findall(r"(\d+) -> (\d+)", text)) == sorted(
        (index, target)
        for index in range(len(wad.animations))
        for kind, target, _ in wad.references(index)
        if kind == "link"
    )
    assert main(["info", "--graph", "--model", "FURNITURE0", str(source)]) == 0
    assert capsys.readouterr().out.startswith('digraph "FURNITURE0"')


@pytest.mark.skipif(not shutil.which("dot"), reason="there is no Graphviz")
def test_graphviz_reads_the_graph():
    parts = parts_of(CRYPT2)
    parts.models[0].clips[RUN].name = 'a "b"\n\\'
    (file,) = _core.make(_core.to_handle(parts), "graph", {})
    drawn = subprocess.run(["dot", "-Tplain"], input=file.bytes, capture_output=True, check=True)
    assert (drawn.stdout.count(b"\nnode "), drawn.stderr) == (5, b"")


def sound_table(path):
    """The map, the sounds and the samples' numbers."""
    data = path.with_suffix(".sfx").read_bytes()
    end = 744 + 8 * struct.unpack_from("<I", data, 740)[0]
    ids = struct.unpack_from(f"<{struct.unpack_from('<I', data, end)[0]}I", data, end + 4)
    sounds = list(struct.iter_unpack("<H4BH", data[744:end]))
    return struct.unpack_from("<370h", data), sounds, list(ids)


def copied(source, folder):
    for path in source.parent.glob(f"{source.stem}.*"):
        shutil.copyfile(path, folder / path.name)
    return folder / source.name


def add_sound(path, **options):
    for file in _core.make(oldbones.load(path)._base, "sound", options):
        path.with_name(file.name).write_bytes(file.bytes)


def sound_names(path):
    return [f"{each.number} {each.name}" for each in _core.sound_names(oldbones.load(path)._base)]


@pytest.mark.parametrize("has_companions", [False, True])
def test_sounds_are_added(has_companions, tmp_path):
    path = copied(CRYPT, tmp_path) if has_companions else tmp_path / "a.wad"
    shutil.copyfile(CRYPT, path)
    add_sound(path, sample="step.wav", number=(8,))
    add_sound(path, sample="roar.wav")
    assert sound_names(path) == ["8 step", "369 roar"]
    assert path.with_suffix(".sam").read_bytes() == b"step.wav\r\nroar.wav\r\n"
    slots, sounds, ids = sound_table(path)
    assert [(i, sound) for i, sound in enumerate(slots) if sound >= 0] == [(8, 0), (369, 1)]
    assert ([(sound[0], sound[5] >> 2) for sound in sounds], ids) == ([(0, 1), (1, 1)], [0, 1])


@pytest.mark.parametrize(
    ("before", "after"),
    [(b"a.wav", b"\r\n"), (b"a.wav\n", b"\n"), (b"a.wav\r\n\r\n", b"\r\n")],
)
def test_a_sound_gets_the_next_line_and_a_sample_number_of_its_own(before, after, tmp_path):
    path = copied(CRYPT, tmp_path)
    add_sound(path, sample="a.wav")
    sfx = path.with_suffix(".sfx")
    sfx.write_bytes(sfx.read_bytes()[:-4] + struct.pack("<I", 1) + b"spare")
    path.with_suffix(".sam").write_bytes(before)
    add_sound(path, sample="b.wav")
    assert path.with_suffix(".sam").read_bytes() == after.join([b"a.wav", b"b.wav", b""])
    assert (sound_table(path)[2], sfx.read_bytes()[-5:]) == ([1, 2], b"spare")


def test_sounds_that_cannot_be_added(tmp_path):
    path = copied(CRYPT, tmp_path)
    add_sound(path, sample="a.wav", number=(8,))
    for options, words in [
        ({"sample": "b.wav", "number": (8,)}, "does not have yet"),
        ({"sample": "b.wav", "number": (370,)}, "from 0 to 369"),
        ({"sample": "b\n.wav"}, "needs the name"),
        ({}, "needs the name"),
    ]:
        with pytest.raises(oldbones.Error, match=words):
            add_sound(path, **options)
    path.with_suffix(".sam").unlink()
    with pytest.raises(oldbones.Error, match=r"counts 1 samples, but crypt\.sam names 0"):
        add_sound(path, sample="b.wav")


@needs_corpus
def test_a_real_wad_keeps_its_sounds(tmp_path):
    path = copied(TUT1, tmp_path)
    names, (_, sounds, ids) = sound_names(path), sound_table(path)
    assert names[0] == "0 foot01"
    add_sound(path, sample="new.wav")
    (added,) = set(sound_names(path)) - set(names)
    assert (added.split()[1], len(sound_names(path))) == ("new", len(names) + 1)
    _, new_sounds, new_ids = sound_table(path)
    assert (new_sounds[:-1], new_ids[:-1], new_ids[-1] in ids) == (sounds, ids, False)

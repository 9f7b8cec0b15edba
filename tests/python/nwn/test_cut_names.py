"""A name that is too long is cut between letters."""

import re
from dataclasses import replace

import pytest

from oldbones import _parts
from support import rigs


def own_work(clips, node="joint"):
    document = rigs.with_clip([], 1, [_parts.Node(name=node)])
    model = document.models[0]
    model.origin = model.meshes[0].origin = -1
    model.meshes[0].name = node + "2"
    events = [_parts.Event(name=node, time=0)]
    model.clips = [replace(model.clips[0], name=name, origin=-1, events=events) for name in clips]
    return rigs.opened(replace(document, format="cal3d-binary"))


@pytest.mark.parametrize("letter", ["я", "剣", "🗡"])
@pytest.mark.parametrize("start", ["", "a", "ab", "abc"])
def test_cut_names_are_whole_letters(letter, start, tmp_path):
    name = start + 40 * letter
    document = own_work([name, name + "x", name + "y"], name)
    document.save(tmp_path / "m.mdl", "nwn-ascii")
    text = (tmp_path / "m.mdl").read_bytes().decode()
    assert len({each for each in re.findall(r"newanim (\S+)", text) if letter in each}) == 3
    assert max(len(each.encode()) for each in re.findall(r"node \w+ (\S+)", text)) <= 31
    document.save(tmp_path / "m.md2")
    data = (tmp_path / "m.md2").read_bytes()
    size, count, first = (int.from_bytes(data[at : at + 4], "little") for at in (16, 40, 56))
    for at in range(first + 24, first + count * size, size):
        assert data[at : at + 16].decode().startswith(start + letter)


def test_new_clips_have_names_that_play(tmp_path):
    names = ["a_very_long_attack", "a_very_long_attack_too", "a_very_long_atta"]
    warnings = own_work(names).save(tmp_path / "m.mdl", "nwn-ascii")
    written = re.findall(r"newanim (\S+)", (tmp_path / "m.mdl").read_text())
    assert written == ["a_very_long_at_2", "a_very_long_at_3", "a_very_long_atta"]
    assert sum("16 bytes" in warning for warning in warnings) == 2

"""Each check fires on a fault, and is quiet on the nearest thing that is none."""

import shutil
import struct
from dataclasses import replace

import numpy as np
import pytest

import oldbones
from oldbones import _core
from support import rigs
from support.checks import aurora, found
from support.nwn import KNIGHT, SQUIRE, Compiled
from support.tomb import parts_of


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

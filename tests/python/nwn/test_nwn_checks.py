"""Each check fires on a fault, and is quiet on the nearest thing that is none."""

import shutil
import struct
from dataclasses import replace

import numpy as np
import pytest

import oldbones
from oldbones import _core
from support import nwn_faults as faults
from support import nwn_texts as texts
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
# These say what a model lacks of its kind, and the smallest model lacks much.
LACKS = {"hooks", "clips", "no-walkmesh", "tile-lights"}
AURORA = {
    "model's name": ({"name": LONG[:17]}, {"name": LONG[:16]}, "error name-length model"),
    "node's name": ({"node": LONG}, {"node": LONG[1:]}, "error name-length node"),
    "clip's name": ({"clip": LONG}, {"clip": LONG[:16]}, "error name-length clip"),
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
    "a body part holds nothing": (
        {"clip": "walk", "name": "pfe0"},
        {"clip": "walk", "name": "pfe0_chest007"},
        "warning rhand model",
    ),
}


@pytest.mark.parametrize("name", AURORA)
def test_neverwinter_nights(name, load_bytes):
    def codes(options):
        findings = found(load_bytes(aurora(**options)))
        return [" ".join(each[:3]) for each in findings if each[1] not in LACKS]

    faulty, sound, want = AURORA[name]
    assert (codes(faulty), codes(sound)) == ([want], [])


def said(files, folder):
    return [" ".join(each[:3]) for each in found(oldbones.load(texts.write(folder, files)))]


@pytest.mark.parametrize("name", faults.FAULTS)
def test_a_fault_and_the_nearest_sound_model(name, tmp_path):
    faulty, sound, want = faults.FAULTS[name]
    assert (said(faulty, tmp_path / "faulty"), said(sound, tmp_path / "sound")) == ([want], [])


RESOURCES = {
    "bitmap": lambda name: texts.model(texts.mesh(f"bitmap {name}")),
    "texture1": lambda name: texts.model(texts.mesh(f"texture1 {name}\nmaterialname m")),
    "texture2": lambda name: texts.model(texts.mesh(f"texture2 {name}")),
    "materialname": lambda name: texts.model(texts.mesh(f"materialname {name}")),
    "texture": lambda name: texts.model(texts.emitter(texture=name)),
    "chunkname": lambda name: texts.model(texts.emitter(chunkname=name)),
    "refmodel": lambda name: texts.model(texts.node("reference", "r", f"refmodel {name}\n")),
    "supermodel": lambda name: texts.model(supermodel=name),
    "texturenames": lambda name: texts.model(
        texts.light(
            f"texturenames 2\nsun\n{name}\nflaresizes 2\n1\n1\nflarepositions 2\n0\n1\n"
            "flarecolorshifts 2\n0 0 0\n0 0 0"
        )
    ),
}


@pytest.mark.parametrize("keyword", RESOURCES)
@pytest.mark.parametrize(
    ("letters", "want"), [(16, []), (17, ["warning"]), (31, ["warning"]), (32, ["error"])]
)
def test_the_name_of_each_file_that_a_model_names(keyword, letters, want, tmp_path):
    findings = oldbones.load(texts.write(tmp_path, RESOURCES[keyword](LONG[:letters]))).check()
    assert [each.severity for each in findings] == want
    assert all(LONG[:letters] in each.message for each in findings)


@pytest.mark.parametrize(
    "name", ["normal map", "p2p's target", "outside the tile", "higher .wok", "bridge"]
)
def test_a_compiled_model_has_the_faults_of_its_text(name, tmp_path):
    faulty, _, want = faults.FAULTS[name]
    source = texts.write(tmp_path / "text", faulty)
    target = texts.write(tmp_path / "compiled", faulty)
    oldbones.load(source).save(tmp_path / source.name, "nwn-binary")
    shutil.copy(tmp_path / source.name, target)
    assert [" ".join(each[:3]) for each in found(oldbones.load(target))] == [want]


@pytest.mark.parametrize(
    "name", ["too few tverts", "too few colours", "no tree", ".wok without a position"]
)
def test_encoding_afresh_mends_a_files_lists(name, tmp_path):
    path = texts.write(tmp_path, faults.FAULTS[name][0])
    oldbones.load(path).save(path, fresh=True)
    assert found(oldbones.load(path)) == []


def test_a_walkmeshs_finding_names_its_file(tmp_path):
    path = texts.write(tmp_path, faults.FAULTS["use point's name"][0])
    [finding] = oldbones.load(path).check()
    assert (finding.model, finding.name) == ("plc_box.pwk", "use_1")


@pytest.mark.parametrize("name", ["use point's name", "capitals of a .dwk", "bridge"])
def test_a_walkmesh_is_checked_by_itself_too(name, tmp_path):
    faulty, sound, want = faults.FAULTS[name]
    alone = [dict(list(files.items())[1:]) for files in (faulty, sound)]
    assert [said(files, tmp_path) for files in alone] == [[want], []]


BLAST = texts.emitter(update="Explosion")
CHOSEN = [
    ("PLACEABLE", texts.model(texts.mesh()), ["hooks", "no-walkmesh"]),
    ("SIMPLE", texts.model(texts.mesh()), ["rhand", "clips"]),
    ("EFFECT", texts.model(kind="Character"), ["classification"]),
    ("EFFECT", texts.model(clips=texts.clips("impact", "Act"), kind="Effect"), ["clip-name"]),
    ("BODY_PART", texts.model(texts.mesh()), ["part-name"]),
    ("ITEM", texts.model(texts.mesh("position 0 2 0")), ["origin"]),
    ("ITEM", texts.model(texts.mesh("position 0 2 0"), name="wswls_t_099"), []),
    ("OTHER", texts.model(BLAST), ["detonate"]),
    ("OTHER", texts.model(BLAST, texts.clip("go", head="length 1\nevent 0 detonate\n")), []),
]


@pytest.mark.parametrize(("kind", "files", "want"), CHOSEN)
def test_the_kind_that_the_artist_chose(kind, files, want, tmp_path):
    document = oldbones.load(texts.write(tmp_path, files))
    assert [each.code for each in _core.check(document._base, {"made_as": kind})] == want
    assert found(document) == []


def test_a_save_says_nothing_of_what_a_file_lacked_before(tmp_path):
    path = texts.write(tmp_path / "in", texts.placeable(hooks="", pwk=None))
    assert len(oldbones.load(path).check()) == 2
    assert oldbones.load(path).save(tmp_path / path.name) == []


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
    assert ("warning", "supermodel", "node", name) in found(oldbones.load(tmp_path / "squire.mdl"))

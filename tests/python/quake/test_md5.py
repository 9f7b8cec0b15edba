"""An MD5 is read by its own rules, and an edit changes only its own lines."""

import json

import numpy as np
import pytest

import oldbones
from support import CORPUS, corpus_files, md5
from support.md5 import ARM, WAVE, changed_lines

FILES = corpus_files(
    "quake_modern",
    *("boarman/BoarMan.md5mesh", "cube/SimpleCube.md5mesh", "bob/Bob.md5mesh", "bob/Bob.md5anim"),
    *(f"hellknight/{name}" for name in ("hellknight.md5mesh", "initial.md5anim", "pain1.md5anim")),
)


def poses(model, clip, count, rate=24):
    return np.array([model.pose(clip, frame / rate).vertices for frame in range(count)])


def files_in(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir()}


def codes(messages):
    return [each.code for each in messages]


@pytest.fixture
def arm(tmp_path):
    return md5.arm(tmp_path / "old")


@pytest.fixture
def out(tmp_path):
    (tmp_path / "new").mkdir()
    return tmp_path / "new" / "arm.md5mesh"


def test_it_has_the_files_values(arm):
    document = oldbones.load(arm)
    model, wave = document.models[0], arm.with_name("wave.md5anim")
    assert (document.format, document.warnings) == ("md5", [])
    assert [node.name for node in model.nodes] == ["origin", "upper arm", "hand"]
    assert [mesh.name for mesh in model.meshes] == ["sleeve", "mesh1"]
    assert [each.texture for each in model.materials] == ["models/arm/cloth"]
    # The upper arm's X points along the model's Y.
    np.testing.assert_allclose(model.pose().vertices[:2], [(0, 1, 12), (-1, 8, 10)], atol=1e-5)
    assert model.meshes[0].triangles.tolist() == [[2, 1, 0], [0, 3, 2]]
    assert model.meshes[0].uvs.reshape(-1, 2)[2].tolist() == [0.125, 0.75]
    assert model.clips["wave"].seconds == 3 / 24
    np.testing.assert_allclose(poses(model, "wave", 3), md5.frames_of(arm, wave), atol=1e-5)


@pytest.mark.parametrize("path", FILES)
def test_the_corpus_has_its_values_and_keeps_its_bytes(path, tmp_path):
    facts = json.loads((CORPUS / "quake_modern" / "expected.json").read_text())
    wanted, document = facts[f"{path.parent.name}/{path.name}"], oldbones.load(path)
    summary, model = document.summary(), document.models[0]
    assert summary["nodes"] == wanted["joints"]
    if path.suffix == ".md5mesh":
        found = (len(model.meshes), summary["vertices"], summary["triangles"])
        assert found == (wanted["meshes"], wanted["vertices"], wanted["triangles"])
        assert np.ravel(model.pose().bounds) == pytest.approx(wanted["box_rest"], abs=2e-3)
    else:
        assert model.clips[0].seconds == wanted["frames"] / wanted["rate"]
        whole = oldbones.load(next(path.parent.glob("*.md5mesh"))).models[0]
        middle = whole.pose(path.stem, wanted["frames"] // 2 / wanted["rate"])
        assert np.ravel(middle.bounds) == pytest.approx(wanted["box_middle"], abs=2e-3)
    document.save(tmp_path / path.name)
    assert files_in(tmp_path).items() <= files_in(path.parent).items()


HABITS = {
    "plain": str.encode,
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "comments": lambda text: f"// café\n/* {{\n */{text}// end".replace(
        "{\n\t", "{ //}\n\t"
    ).encode(),
    "commas": lambda text: text.replace("0.", "0,").encode(),
    "numbers": lambda text: text.replace(" 0.", " +.").replace("10.000", "1E+1").encode(),
    "tight": lambda text: text.replace("( ", "(").replace(" )", ")").rstrip().encode(),
    "capitals": lambda text: text.replace("numverts", "NumVerts").encode() + b"\x1a\0",
    "no command": lambda text: text.replace("commandline", "//").encode(),
    "quotes": lambda text: text.replace("made by", 'made "by"').encode(),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_text_as_people_save_it_reads_alike_and_stays(habit, arm, out):
    clean = oldbones.load(arm)
    arm.write_bytes(HABITS[habit](ARM))
    arm.with_name("wave.md5anim").write_bytes(HABITS[habit](WAVE))
    document = oldbones.load(arm)
    assert oldbones.diff(clean, document) == []
    is_refused = habit in ("BOM", "UTF-16", "commas", "quotes")
    assert ("md5-text" in codes(document.check())) == is_refused
    document.save(out)
    assert files_in(out.parent) == files_in(arm.parent)
    for each in (clean, document):
        each.models[0].nodes["origin"].name = "base"
        each.models[0].clips[0].reverse()
    document.save(out)
    assert oldbones.diff(clean, oldbones.load(out)) == []
    assert document.save(out, fresh=True) == []


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("MD5Version 10", "MD5Version 6", "line 1: .* version 6"),
        ("numverts 4", "numverts 5", 'line 23: expected "vert", but found numtris'),
        ("numMeshes 2", "numMeshes 1", "line 34: this mesh is one more than numMeshes says"),
        ("vert 3 (", "vert 2 (", "line 21: vert 2 comes twice"),
        ("tri 1 2 3", "tri 1 2 4", "line 25: expected a vertex from 0 to 3, but found 4"),
        (") 3 1", ") 3 2", "line 20: vert 2 has 2 weights from number 3, but there are 4"),
        ("0.750000 ( 0.0", "-1.#IND00 ( 0.0", "line 30: expected a weight, but found -1.#IND00"),
        ('"hand"\t1', '"hand"\t2', "line 10: expected an earlier joint"),
        ('"hand"', '"hand', "line 10: expected a joint's name in quotes"),
    ],
)
def test_damage_is_told_by_its_line(old, new, said, tmp_path):
    with pytest.raises(oldbones.Error, match=f"arm.md5mesh: {said}"):
        oldbones.load(md5.arm(tmp_path, mesh=ARM.replace(old, new)))


def test_a_damaged_animation_is_named(tmp_path):
    cut = WAVE[:-12]
    document = oldbones.load(md5.arm(tmp_path, wave=cut))
    assert "wave.md5anim is left out: line" in document.warnings[0]
    with pytest.raises(oldbones.DamagedError, match=r"arm\.md5anim.* but the file ends"):
        oldbones.load(md5.arm(tmp_path, arm=cut))


def test_a_nudged_uv_or_vertex_changes_its_own_lines(arm, out):
    document = oldbones.load(arm)
    mesh = document.models[0].meshes[0]
    uvs, vertices = mesh.uvs.copy(), mesh.positions.copy()
    uvs.reshape(-1, 2)[1, 0] = 0.625
    vertices[0, 2] -= 1
    mesh.uvs, mesh.positions = uvs, vertices
    document.save(out)
    assert changed_lines(arm, out) == [
        "vert 1 ( 0.625 0.250000 ) 1 2",
        "weight 0 1 1.000000 ( 1.000000 0.000000 1 )",
    ]
    assert out.with_name("wave.md5anim").read_text() == WAVE


def test_a_vertex_that_shared_its_weights_gets_its_own(arm, out):
    document = oldbones.load(arm)
    mesh = document.models[0].meshes[0]
    mesh.positions = mesh.positions + np.outer([0, 0, 0, 1], (0, 0, 30))
    document.save(out)
    wanted = md5.Mesh(arm).posed()
    wanted[3, 2] += 30
    np.testing.assert_allclose(md5.Mesh(out).posed(), wanted, atol=1e-5)
    lost = set(ARM.splitlines()) - set(out.read_text().splitlines())
    assert lost == {"\tnumweights 4", "\tvert 3 ( 0.900000 0.100000 ) 1 2"}
    # It now reaches out of the frames' boxes, which follow.
    wave = out.with_name("wave.md5anim")
    frames = md5.frames_of(out, wave)
    np.testing.assert_allclose(md5.Animation(wave).bounds[:, 3:], frames.max(1), atol=1e-4)


def nudge(document, node, axis):
    track = document.models[0].clips[0].tracks[node, "translation"]
    values = np.resize(track.values, (3, 3))
    values[1, axis] += 0.5
    document.models[0].clips[0].tracks[node, "translation"] = (np.arange(3) / 24, values)


def test_a_nudged_key_changes_its_line_and_its_box(arm, out):
    document = oldbones.load(arm)
    nudge(document, "upper arm", 2)
    document.save(out)
    wave = out.with_name("wave.md5anim")
    _, key = changed_lines(arm.with_name(wave.name), wave)
    assert (key, out.read_text()) == ("11.5 -0.500", ARM)
    frame = md5.frames_of(out, wave)[1]
    assert md5.Animation(wave).bounds[1] == pytest.approx([*frame.min(0), *frame.max(0)], abs=1e-4)


def test_a_value_that_frames_lacked_is_added_to_them(arm, out):
    document = oldbones.load(arm)
    nudge(document, "hand", 1)
    document.save(out)
    wave = out.with_name("wave.md5anim")
    assert md5.Animation(wave).flags.tolist() == [0, 36, 10]
    assert "\t11.000 -0.500\n\t0.5 0.25\n" in wave.read_text()
    wanted = poses(document.models[0], 0, 3)
    np.testing.assert_allclose(md5.frames_of(out, wave), wanted, atol=1e-5)


def test_edits_of_joints_arrive(arm, out):
    document = oldbones.load(arm)
    model = document.models[0]
    model.nodes["hand"].name = "left // hand { é }"
    model.nodes["upper arm"].translation = (1, 2, 9)
    model.nodes[2].parent = "origin"
    document.save(out)
    wave = out.with_name("wave.md5anim")
    assert md5.Mesh(out).names[2] == md5.Animation(wave).names[2] == "left // hand { é }"
    np.testing.assert_allclose(md5.Mesh(out).posed(), model.pose().vertices, atol=1e-4)
    assert oldbones.load(out).models[0].nodes[2].name == "left // hand { é }"
    with pytest.raises(oldbones.CantHoldError, match="free of quotes"):
        model.nodes[0].name = 'a "b"'


def test_a_half_turn_keeps_its_precision(arm, out):
    document = oldbones.load(arm)
    turn = np.array([0.6, 0.48, 0.64, 1e-4])
    document.models[0].clips[0].tracks["upper arm", "rotation"] = ([0], [turn])
    document.save(out)
    found = md5.frames_of(out, out.with_name("wave.md5anim"))
    np.testing.assert_allclose(found, poses(document.models[0], 0, 3), atol=1e-4)


OTHER = ARM.replace('"hand"', '"claw"')


def clips_of(path):
    return [clip.name for clip in oldbones.load(path).models[0].clips]


def test_a_mesh_finds_only_its_own_animations(tmp_path):
    stems = ("Walk", "arm", "arm@run", "run", "arm_idle", "leg", "leg_kick", "leg@hop", "gone@hop")
    arm = md5.arm(tmp_path, **dict.fromkeys(stems, WAVE), snap=WAVE.replace('"hand"', '"claw"'))
    leg = md5.arm(tmp_path, "leg", notes="no animation")
    assert clips_of(arm) == ["arm", "Walk", "arm_idle", "run"]
    assert clips_of(leg) == ["leg", "Walk", "hop", "leg_kick", "run"]
    assert clips_of(md5.arm(tmp_path, "crab", OTHER, Walk=WAVE)) == ["snap"]


@pytest.mark.parametrize("neighbour", [ARM, OTHER], ids=["shared", "stranger"])
def test_anothers_animation_is_never_replaced(neighbour, arm, out):
    theirs = WAVE.replace('"hand"', '"claw"') if neighbour == OTHER else WAVE
    other = md5.arm(out.parent, "other", neighbour, wave=theirs)
    document = oldbones.load(arm)
    nudge(document, "upper arm", 2)
    for _ in range(2):
        document.save(out)
        assert files_in(out.parent).keys() - {out.name, other.name} == {
            "wave.md5anim",
            "arm@wave.md5anim",
        }
    assert out.with_name("wave.md5anim").read_text() == theirs
    assert oldbones.diff(document, oldbones.load(out)) == []
    assert clips_of(other) == ["wave"]


def test_its_own_animation_is_replaced_in_place(arm):
    document = oldbones.load(arm)
    nudge(document, "upper arm", 2)
    document.save(arm)
    assert [each.name for each in document.written] == ["arm.md5mesh", "wave.md5anim"]


def test_a_stray_namesake_stops_the_save(out):
    out.with_suffix(".md5anim").write_text(WAVE)
    with pytest.raises(oldbones.OverwriteError, match=r"arm\.md5anim is already there"):
        oldbones.load(md5.KNIGHT).save(out)
    assert list(files_in(out.parent)) == ["arm.md5anim"]


def test_the_list_of_clips_outlasts_a_save(tmp_path):
    arm = md5.arm(tmp_path, bow=WAVE, wave=WAVE, nod=WAVE)
    document = oldbones.load(arm)
    clips = document.models[0].clips
    clips["bow"].name, clips["wave"].loop = "Take 1/2", True
    clips.remove("nod")
    clips.add(clips["wave"], "again")
    document.save(arm)
    assert clips_of(arm) == ["Take 1/2", "wave", "again"]
    assert oldbones.load(arm).summary() == document.summary()
    document = oldbones.load(arm)
    document.models[0].clips.remove("again")
    document.save(arm)
    (tmp_path / "later.md5anim").write_text(WAVE)
    assert clips_of(arm) == ["Take 1/2", "wave", "later"]


def test_an_animation_by_itself(arm, out):
    wave = arm.with_name("wave.md5anim")
    document = oldbones.load(wave)
    joint = document.models[0].pose("wave", 2 / 24).nodes["hand"]
    np.testing.assert_allclose(joint, md5.Animation(wave).joints(2)[2], atol=1e-5)
    for each in (document, oldbones.load(arm)):
        each.save(out.with_name("copy.md5anim"))
        assert files_in(out.parent) == {"copy.md5anim": WAVE.encode()}


def test_an_animation_with_other_joints_goes_by_their_names(tmp_path, out):
    fewer = WAVE.replace("numJoints 3", "numJoints 2").replace("\t( 8 0 0 ) ( 0 0 0 )\n", "")
    fewer = fewer.replace('\t"hand"\t1 8 2\t// upper arm ( Qx )\n', "")
    document = oldbones.load(md5.arm(tmp_path / "old", arm=fewer))
    hand = document.models[0].pose(0, 2 / 24).nodes["hand"]
    np.testing.assert_allclose(hand[:3, 3], (8, 0, 12.5), atol=1e-5)
    assert "md5-joints" in codes(document.check("ironwail"))
    document.save(out)
    assert out.with_suffix(".md5anim").read_text() == fewer
    nudge(document, "hand", 0)
    document.save(out)
    np.testing.assert_allclose(md5.frames_of(out), poses(document.models[0], 0, 3), atol=1e-5)


@pytest.mark.parametrize("moves", [False, True])
def test_a_scale_is_only_its_own_joints(moves, tmp_path, out):
    arm = md5.arm(tmp_path / "old", arm=WAVE)
    scales = {"upper arm": {"1": 0.5, "2": 0}, "hand": {"1": 2, "scale_positions": moves}}
    arm.with_suffix(".md5scale").write_text(json.dumps(scales))
    document, played = oldbones.load(arm), md5.Animation(arm.with_suffix(".md5anim"))
    played.base[2, :3] *= 1 + moves
    wanted = md5.Mesh(arm).posed(played.joints(1), [1, 0.5, 2])
    np.testing.assert_allclose(poses(document.models[0], 0, 2)[1], wanted, atol=1e-5)
    document.save(out)
    assert files_in(out.parent) == files_in(arm.parent)
    document.save(out, fresh=True)
    written = json.loads(out.with_suffix(".md5scale").read_text())
    assert written == {"upper arm": {"1": 0.5, "2": 0}, "hand": {"1": 2}}
    assert md5.Mesh(out).names == md5.Mesh(arm).names
    joints = md5.Animation(out.with_suffix(".md5anim")).joints(1)
    np.testing.assert_allclose(md5.Mesh(out).posed(joints, [1, 0.5, 2]), wanted, atol=1e-5)
    oldbones.load(md5.KNIGHT).save(out)
    assert json.loads(out.with_suffix(".md5scale").read_text()) == {}

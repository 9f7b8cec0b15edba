"""What libcal3d needs of a file. Version 0.11 is run; the values of 1301 are those it gave."""

import re
import struct
from xml.etree import ElementTree

import numpy as np
import pytest

import oldbones
from oldbones import _parts
from support import judges, rigs
from support.cal3d import BANNER, changed, copy_of_banner, masks, model_of, points
from support.judges import handed
from support.rigs import cloud_gap

both_encodings = pytest.mark.parametrize("format", ["cal3d-binary", "cal3d-xml"])


def root_of(path):
    return ElementTree.fromstring(path.read_text().partition("\n")[2])


def numbers(elements):
    return np.array([each.text.split() for each in elements], float)


def morph_tracks(path):
    """The keys of each mesh, submesh and morph."""
    return {
        (int(track.get("MESHID")), int(submesh.get("ID")), int(track.get("MORPHID"))): [
            (float(key.get("TIME")), float(key.findtext("WEIGHT")))
            for key in track.iter("KEYFRAME")
        ]
        for track in root_of(path)
        for submesh in track.iter("SUBMESH")
    }


@both_encodings
@pytest.mark.parametrize("version", [None, 1100, 1300, 1301])
def test_morph_tracks_name_every_submesh_and_span_their_clip(format, version, tmp_path):
    """Library 1301 loads no other extension, and gives a morph no weight outside its keys."""
    masks().save(tmp_path / "a.cfg", format, version=version)
    assert re.findall("morphanim=(.*)", (tmp_path / "a.cfg").read_text()) == ["talk.xpf"]
    grin = [(0, 0.5), (0.25, 0.5), (0.5, 1), (1, 1)]
    assert morph_tracks(tmp_path / "talk.xpf") == {
        (0, 0, 1): grin,
        (0, 1, 1): grin,
        (1, 0, 0): [(0, 0.75), (1, 0.75)],
    }


# Library 1301 put the two corners that move here, so many seconds into the clip.
PLAYED = {
    0.1: [(2, 0.25, 1), (-1, 0, 1.1875)],
    0.4: [(2, 0.4, 1), (-1, 0, 1.1875)],
    0.77: [(2, 0.5, 1), (-1, 0, 1.1875)],
}


@both_encodings
@pytest.mark.parametrize("version", [700, 919, 1300, 1301])
def test_we_play_morphs_as_the_library_does(format, version, tmp_path):
    masks().save(tmp_path / "a.cfg", format, version=version)
    for seconds, corners in PLAYED.items():
        found = points(oldbones.load(tmp_path / "a.cfg"), 0, seconds)
        assert all(np.linalg.norm(found - corner, axis=1).min() < 1e-6 for corner in corners)


@pytest.mark.parametrize(("version", "stored"), [(919, (-1, 0, 1.25)), (1300, (0, 0, 0.25))])
def test_xml_morphs_are_offsets_from_1300_on(version, stored, tmp_path):
    masks().save(tmp_path / "a.cfg", "cal3d-xml", version=version)
    assert numbers(root_of(tmp_path / "right.xmf").iter("POSITION"))[-1] == pytest.approx(stored)


def test_xml_of_1300_that_holds_positions_is_told_by_its_normals(tmp_path):
    masks().save(tmp_path / "a.cfg", "cal3d-xml", version=919)
    path = tmp_path / "right.xmf"
    path.write_text(re.sub("<COLOR>.*</COLOR>", "", path.read_text()).replace('"919"', '"1300"'))
    (frame,) = model_of(oldbones.load(path)).meshes[0].frames
    assert frame.positions[3] == pytest.approx((-1, 0, 1.25))


def test_a_morph_has_no_weight_outside_its_keys(tmp_path):
    masks().save(tmp_path / "a.cfg", version=1301)
    path = tmp_path / "talk.xpf"
    path.write_text(path.read_text().replace('DURATION="1"', 'DURATION="2"'))
    document = oldbones.load(tmp_path / "a.cfg")
    assert [points(document, 0, seconds)[:, 2].max() for seconds in (0.9, 1.1)] == [1.1875, 1]


def test_an_empty_binary_morph_has_one_vertex(tmp_path):
    """Library 1301 reads one whatever the count, and crashes if it is not there."""
    masks().save(tmp_path / "a.cfg", version=1301)
    assert b"idle\0" + struct.pack("<ii6f", 1, *[0] * 7) in (tmp_path / "left.cmf").read_bytes()


@pytest.mark.parametrize("first", [None, 919])
def test_a_version_with_morphs_takes_them_in_and_plays_them_by_id(first, tmp_path):
    handed.save(BANNER, tmp_path / "in" / "a.cfg", version=first)
    oldbones.load(tmp_path / "in" / "a.cfg").save(tmp_path / "a.cfg", "cal3d-xml", version=1300)
    mesh = root_of(tmp_path / "cloth.xmf")
    assert [morph.get("NAME") for morph in mesh.iter("MORPH")] == ["billow"]
    # With colours it would be of the early layout, on which library 1301 crashes.
    assert not list(mesh.iter("COLOR"))
    assert morph_tracks(tmp_path / "wave.xpf") == {(0, 0, 0): [(0, 0), (0.5, 1), (1, 0)]}


def test_imvus_morph_tracks_go_by_name(tmp_path):
    masks().save(tmp_path / "a.cfg", version=919)
    assert [each.get("MORPHNAME") for each in root_of(tmp_path / "talk.xpf")] == ["grin", "frown"]


def test_binary_1200_warns_only_when_it_is_chosen(tmp_path):
    (warning,) = oldbones.load(BANNER).save(tmp_path / "a.cfg", version=1200)
    assert "only library 1200" in warning
    assert oldbones.load(tmp_path / "a.cfg").save(tmp_path / "b.cfg") == []
    assert oldbones.load(BANNER).save(tmp_path / "c.cfg", "cal3d-xml", version=1200) == []


def test_a_binary_morph_animation_of_1300_warns(tmp_path):
    warnings = masks().save(tmp_path / "talk.cpf", version=1300)
    assert any("only from an .xpf" in each for each in warnings)


@pytest.mark.parametrize("version", [1300, 1301])
def test_a_binary_track_of_the_first_morph_is_read_by_its_id(version, tmp_path):
    """In 1300 its bytes also fit the early layout, as a track without a name."""
    path = tmp_path / "a.cfg"
    oldbones.load(BANNER).save(path, version=version)
    oldbones.load(path).save(tmp_path / "wave.cpf", version=version)
    path.write_text(path.read_text().replace(".xpf", ".cpf"))
    document = oldbones.load(path)
    assert document.warnings == []
    assert points(document, 0, 0.4) == pytest.approx(points(oldbones.load(BANNER), 0, 0.4))


def test_xml_of_an_unknown_version_becomes_binary_of_the_last(tmp_path):
    oldbones.load(BANNER).save(tmp_path / "a.cfg", "cal3d-xml", version=1301)
    for path in tmp_path.glob("*.x?f"):
        path.write_text(path.read_text().replace('"1301"', '"1310"'))
    document, out = oldbones.load(tmp_path / "a.cfg"), tmp_path / "out"
    out.mkdir()
    document.save(out / "a.cfg", "cal3d-binary")
    document.save(out / "wave.cpf")
    for name in ("cloth.cmf", "wave.cpf"):
        assert struct.unpack_from("<i", (out / name).read_bytes(), 4)[0] <= 1301
    assert points(oldbones.load(out / "a.cfg"), 0, 0.4) == pytest.approx(points(document, 0, 0.4))


def flatten_the_first_face(model):
    mesh = model.meshes[0]
    mesh.positions[mesh.corners[1]] = mesh.positions[mesh.corners[0]]


def flatten_it_with_levels_of_detail(model):
    flatten_the_first_face(model)
    mesh = model.meshes[0]
    mesh.attributes |= {
        "lod_steps": (1,),
        "collapses": np.array([(-1, 0)] * 13 + [(11, 2)], "<i4").tobytes(),
        "lod_corners": mesh.corners.astype("<i4").tobytes(),
    }


def flatten_every_face(model):
    model.meshes[0].positions[:, 1:] = 1


def shrink_the_morph_to_nothing(model):
    model.meshes[0].frames[0].positions[:] = 0


@pytest.mark.parametrize(
    "edit",
    [
        flatten_the_first_face,
        flatten_it_with_levels_of_detail,
        flatten_every_face,
        shrink_the_morph_to_nothing,
    ],
)
def test_the_first_face_of_a_binary_mesh_has_an_area(edit, tmp_path):
    (mesh,) = handed.save(BANNER, tmp_path / "a.cfg", edit=edit).models[0].meshes
    (seen,) = judges.read("libcal3d", tmp_path / "a.cfg").meshes
    assert len(seen.triangles) == 12
    assert seen.positions == pytest.approx(mesh.positions, abs=1e-4)
    assert seen.frames[:, 0] == pytest.approx(mesh.frames[0].positions, abs=1e-4)
    for path in tmp_path.glob("*.cmf"):
        (written,) = model_of(oldbones.load(path)).meshes
        if len(written.corners):
            a, b, c = written.positions[written.corners[:3]]
            assert np.cross(b - a, c - a).any()
    kept = model_of(oldbones.load(tmp_path / "a.cfg")).meshes[0].attributes
    assert kept.get("lod_steps") == mesh.attributes.get("lod_steps")


def test_an_xml_vertex_without_uvs_and_weights_loads(tmp_path):
    def strip(model):
        model.meshes[0].uv_sets, model.meshes[0].skin = [], _parts.Skin()

    handed.save(BANNER, tmp_path / "a.cfg", "cal3d-xml", edit=strip)
    assert len(judges.read("libcal3d", tmp_path / "a.cfg").meshes[0].positions) == 14


@both_encodings
def test_a_track_holds_its_outer_keys(format, tmp_path):
    """The library would carry the motion on."""
    moves = rigs.track(_parts.Channel.TRANSLATION, [0.45, 0.55], [(0, 0, 0), (0, 0, 1)])
    document = rigs.opened(rigs.with_clip([moves], 1))
    document.save(tmp_path / "a.cfg", format)
    for pose in judges.read("libcal3d", tmp_path / "a.cfg").clips["clip"].poses:
        wanted = handed.carried(points(document, 0, pose.seconds), "nwn", "cal3d")
        assert cloud_gap(pose.positions[0], wanted) < 1e-5


def test_editing_a_cycles_first_track_closes_the_others(tmp_path):
    """The library closes them all only while the first ends early."""

    def lean(model):
        model.clips[0].tracks[0].values[1] += 0.01

    path = copy_of_banner(tmp_path / "in")
    data = bytearray(path.with_name("wave.caf").read_bytes())
    struct.pack_into("<f", data, 8, 1.25)
    path.with_name("wave.caf").write_bytes(data)
    handed.save(path, tmp_path / "banner.cfg", edit=lean)
    assert changed(tmp_path, path.parent) == {"wave.caf"}
    tracks = judges.read("libcal3d", tmp_path / "banner.cfg").clips["wave"].tracks
    assert {times[-1] for times, _ in tracks.values()} == {1.25}


def test_more_morphs_than_the_library_plays_are_found():
    document = masks()
    parts = handed.parts_of(document)
    parts.models[0].meshes[1].frames *= 101
    parts.format = "cal3d"
    assert "many-morphs" in [finding.code for finding in rigs.opened(parts).check()]


def test_white_space_around_any_xml_text_means_nothing(tmp_path):
    before = handed.save(BANNER, tmp_path / "a.cfg", "cal3d-xml", version=919).models[0]
    for path in tmp_path.glob("*.x?f"):
        path.write_text(re.sub(r">([^<\s][^<]*)<", ">\r\n\t \\1 \n<", path.read_text()))
    document = oldbones.load(tmp_path / "a.cfg")
    assert model_of(document).materials[0].texture == before.materials[0].texture
    assert points(document, 0, 0.4) == pytest.approx(points(oldbones.load(BANNER), 0, 0.4))

import struct

import numpy as np
import pytest

import oldbones
from oldbones import _cli, _core, _parts, _saving
from support import CORPUS, KNIGHT_MD2, SAMPLES, corpus_cases, rigs
from support.cal3d import (
    BANNER,
    changed,
    copy_of_banner,
    files_in,
    model_of,
    points,
    rebound_banner,
)

VERSIONS = [700, 900, 910, *range(911, 920), 1000, 1100, 1200, 1300, 1301]
HALF = 0.5**0.5


def saved(document, folder, name="banner.cfg", **options):
    folder.mkdir(exist_ok=True)
    document.save(folder / name, **options)
    return oldbones.load(folder / name)


def tracks_of(document):
    return model_of(document).clips[0].tracks


def test_a_character_keeps_its_bytes_and_brings_its_texture(tmp_path):
    assert oldbones.load(BANNER).save(tmp_path / "banner.cfg") == []
    assert not changed(tmp_path)


def test_an_edit_changes_only_its_animation(tmp_path):
    document = oldbones.load(BANNER)
    document.models[0].clips["dip"].retime(seconds=2)
    assert saved(document, tmp_path).models[0].clips["dip"].seconds == 2
    assert changed(tmp_path) == {"dip.caf"}


@pytest.mark.parametrize("format", ["cal3d-binary", "cal3d-xml"])
@pytest.mark.parametrize("version", VERSIONS)
def test_every_version_plays_alike_and_keeps_its_bytes(tmp_path, format, version):
    banner = oldbones.load(BANNER)
    again = saved(banner, tmp_path / "a", format=format, version=version)
    data = (tmp_path / "a" / ("wave.xaf" if "xml" in format else "wave.caf")).read_bytes()
    assert f'VERSION="{version}"'.encode() in data or data[4:8] == struct.pack("<i", version)
    coarse = any("quarter of a unit" in warning for warning in banner.warnings)
    assert coarse == ("binary" in format and version in (913, 914, 915, 916, 918))
    assert points(again, 0, 0.4) == pytest.approx(
        points(banner, 0, 0.4), abs=0.2 if coarse else 2e-3
    )
    springs = [model_of(each).meshes[0].attributes["springs"] for each in (banner, again)]
    assert springs[0] == springs[1]
    saved(again, tmp_path / "b")
    assert not changed(tmp_path / "b", tmp_path / "a")


@pytest.mark.parametrize("version", [919, 1300])
@pytest.mark.parametrize("name", ["cloth.cmf", "cloth.xmf"])
def test_a_lone_mesh_holds_its_morphs(tmp_path, name, version):
    banner = oldbones.load(BANNER)
    (frame,) = model_of(saved(banner, tmp_path, name, version=version)).meshes[0].frames
    assert frame.positions == pytest.approx(model_of(banner).meshes[0].frames[0].positions)


def test_rotations_are_stored_conjugated(load_bytes):
    key = struct.pack("<8f", 0, 1, 2, 3, 0, 0, HALF, HALF)
    document = load_bytes(b"CAF\0" + struct.pack("<ifiii", 700, 1, 1, 0, 1) + key)
    matrix = document.models[0].pose(0).nodes["bone 0"]
    assert matrix[:3, 0] == pytest.approx((0, -1, 0), abs=1e-6)
    assert matrix[:3, 3] == pytest.approx((1, 2, 3))


@pytest.mark.parametrize("flags", [b"", bytes(4)], ids=["late", "early"])
def test_both_layouts_of_1300(load_bytes, flags):
    track = struct.pack("<ii8f", 2, 1, 0, 1, 2, 3, 0, 0, 0, 1)
    document = load_bytes(b"CAF\0" + struct.pack("<iifi", 1300, 0, 1, 1) + flags + track)
    assert document.models[0].pose(0).nodes["bone 2"][:3, 3] == pytest.approx((1, 2, 3))


def test_packed_keys_with_a_short_translation(load_bytes):
    translation = (511 | 1 << 9 | 511 << 20).to_bytes(4, "little")
    rotation = (3 | 1447 << 27 | 15 << 38).to_bytes(6, "little")
    head = b"CAF\0" + struct.pack("<ifiHH", 913, 0.5, 1, 0x8000, 1)
    moves, rotations = tracks_of(load_bytes(head + translation + rotation))
    assert moves.values.ravel() == pytest.approx((-128, 0, 128))
    assert rotations.values.ravel() == pytest.approx((0, 0, -HALF, HALF), abs=1e-3)
    assert rotations.times == pytest.approx([0.5])


def test_quantised_keys_are_read_and_edited(load_bytes, tmp_path):
    head = b"CAF\0" + struct.pack("<ifiiii6f", 1200, 2, 1, 1, 0, 2, 1, 1, 1, 0.5, 0.5, 0.5)
    keys = struct.pack("<HI3hHI3h", 0, 0, 0, 1, 1, 65535, 2 | 4 << 11 | 6 << 22, 32767, 1, 1)
    document = load_bytes(head + keys, "a.caf")
    document.models[0].clips[0].reverse()
    moves, rotations = tracks_of(saved(document, tmp_path, "b.caf"))
    assert len((tmp_path / "b.caf").read_bytes()) == len(head + keys)
    assert moves.values.ravel() == pytest.approx((2, 3, 4, 1, 1, 1), abs=1e-3)
    assert abs(rotations.values.ravel()[:4]) == pytest.approx((HALF, 0, 0, HALF), abs=1e-3)


def test_backwards_faces_are_rotated_and_saved_as_they_were(tmp_path):
    path = copy_of_banner(tmp_path / "in")
    data = (path.parent / "cloth.cmf").read_bytes()
    faces = np.frombuffer(data[-144:], "<i4").reshape(-1, 3)
    (path.parent / "cloth.cmf").write_bytes(data[:-144] + faces[:, [0, 2, 1]].tobytes())
    assert np.array_equal(model_of(oldbones.load(path)).meshes[0].corners, faces.ravel())
    saved(oldbones.load(path), tmp_path / "out")
    assert not changed(tmp_path / "out", path.parent)


@pytest.mark.parametrize("fresh", [False, True])
def test_a_bone_space_that_is_not_the_rest_pose(tmp_path, fresh):
    document = saved(oldbones.load(rebound_banner(tmp_path / "in")), tmp_path / "out", fresh=fresh)
    lift = points(document, 1, 0) - points(oldbones.load(BANNER), 1, 0)
    assert lift[[0, -3, -1], 2] == pytest.approx((0, 0.15, 0.3), abs=1e-6)
    assert "banner.csf" not in changed(tmp_path / "out", tmp_path / "in")


def test_xml_in_lower_case_keeps_its_comments_and_unedited_tracks(load_bytes, tmp_path):
    key = '<keyframe time="{}"><rotation>0 0 {} 1.0e-000</rotation></keyframe>'
    still = f"<track boneid='0'>{key.format(0, 0)}</track><!-- kept -->"
    moving = f'<track\nboneid = "1">{key.format(0, 0)}{key.format(1, 1)}</track>'
    text = f'<!-- <HEADER/> --><animation duration="1" odd="x">{moving}{still}</animation>'
    document = load_bytes(text.encode(), "a.xaf")
    document.save(tmp_path / "same.xaf")
    assert (tmp_path / "same.xaf").read_text() == text
    document.models[0].clips[0].resample(fps=4)
    assert len(tracks_of(saved(document, tmp_path, "b.xaf"))[1].times) == 5
    assert "<!-- kept -->" in (tmp_path / "b.xaf").read_text()


def test_parts_are_found_in_any_case_and_written_only_beside_the_target(tmp_path):
    copy_of_banner(tmp_path / "Data")
    lines = ["# ours", "path = data", "skeleton=BANNER.CSF", "mesh=..\\cloth.cmf", "shadow=0", ""]
    (tmp_path / "a.cfg").write_bytes("\r\n".join(lines).encode())
    saved(oldbones.load(tmp_path / "a.cfg"), tmp_path / "out")
    assert set(files_in(tmp_path)) == {"a.cfg"}
    assert set(files_in(tmp_path / "out")) == {"banner.cfg", "BANNER.CSF", "cloth.cmf"}
    text = b"# ours\r\nskeleton=BANNER.CSF\r\nmesh=cloth.cmf\r\nshadow=0\r\n"
    assert (tmp_path / "out" / "banner.cfg").read_bytes() == text


def test_a_lone_part_finds_its_skeleton():
    assert "fly 3" in oldbones.load(BANNER.with_name("wave.caf")).models[0].pose(0).nodes


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("wave.caf", lambda data: data[:100], r"banner.cfg: wave.caf: byte \d+: expected"),
        ("cloth.cmf", lambda data: data[:-4] + b"\xff" * 4, "cloth.cmf: byte 12: a face"),
        ("banner.csf", lambda data: data[:4] + bytes(4), "byte 4: expected a Cal3D version"),
        ("banner.crf", lambda _: b"<MATERIAL>\n<AMBIENT>1 x</AMBIENT></MATERIAL>", "line 2"),
        ("banner.cfg", lambda data: data + b"mesh=lost.cmf", 'line 9: the mesh "lost.cmf" was'),
        ("banner.cfg", lambda data: data + b"mesh=dip.caf", "line 9: dip.caf holds"),
    ],
)
def test_damage_is_named(tmp_path, name, damage, message):
    path = copy_of_banner(tmp_path / "in")
    path.with_name(name).write_bytes(damage(path.with_name(name).read_bytes()))
    with pytest.raises(oldbones.Error, match=message):
        oldbones.load(path)


def test_an_unknown_version_writes_nothing(tmp_path):
    with pytest.raises(oldbones.Error, match="no version 800"):
        oldbones.load(BANNER).save(tmp_path / "a.cfg", version=800)
    assert not files_in(tmp_path)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (SAMPLES / "nwn" / "knight.mdl", "a.cfg"),
        (KNIGHT_MD2, "a.cfg"),
        (BANNER, "a.md2"),
        (BANNER, "a.mdl"),
    ],
)
def test_conversions_keep_height_and_motion(tmp_path, source, target):
    def heights(document):
        bounds = document.models[0].pose(1, 0.2).bounds
        return np.array(bounds)[:, 2] * document.metres_per_unit

    document = oldbones.load(source)
    assert heights(saved(document, tmp_path, target)) == pytest.approx(heights(document), abs=0.01)


def test_unlisted_warnings_are_counted_once(tmp_path):
    path = copy_of_banner(tmp_path / "in")
    path.write_text("skeleton=banner.csf\n" + "mesh=cloth.cmf\n" * 10)
    coloured = saved(oldbones.load(path), tmp_path / "919", version=919)
    warnings = [each for each in coloured.save(path, version=700) if "vertex colours" in each]
    assert warnings[-1].endswith("(and 2 more like it)")


def test_a_frames_morph_has_keys_only_where_it_shows(tmp_path):
    clips = model_of(saved(oldbones.load(KNIGHT_MD2), tmp_path)).clips
    keys = [len(track.times) for clip in clips for track in clip.tracks]
    # A loop's first frame shows at both ends.
    assert max(keys) == 4


@pytest.mark.parametrize("format", ["nwn-ascii", "nwn-binary", "trle-wad", "wad2"])
def test_a_character_keeps_its_clips_in_games_with_joints(tmp_path, format):
    clips = saved(oldbones.load(BANNER), tmp_path, "a", format=format).models[0].clips
    assert [clip.seconds for clip in clips] == pytest.approx([1, 0.5], abs=0.04)


def test_new_files_are_binary_700(tmp_path):
    saved(oldbones.load(SAMPLES / "nwn" / "knight.mdl"), tmp_path)
    heads = {data[2:8] for name, data in files_in(tmp_path).items() if name.endswith("f")}
    assert heads == {b"F\0" + struct.pack("<i", 700)}


def test_a_batch_takes_characters_and_not_their_parts(tmp_path):
    folder = copy_of_banner(tmp_path / "in").parent
    (folder / "autoexec.cfg").write_text("bind w +forward")
    assert _cli.main(["convert", str(folder), f"{tmp_path}/", "--format", "md2"]) == 0
    assert [path.name for path in tmp_path.glob("*.md2")] == ["banner.md2"]


def test_a_batch_gives_each_character_a_folder(tmp_path):
    options = ["--format", "cal3d", "--format-version", "1000"]
    assert _cli.main(["convert", str(KNIGHT_MD2.parent), f"{tmp_path}/", *options]) == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["blunderbuss", "knight"]
    assert (tmp_path / "knight" / "knight.csf").read_bytes()[4:8] == struct.pack("<i", 1000)


@pytest.mark.parametrize(("path", "facts", "poses"), corpus_cases("cal3d"))
def test_real_characters(tmp_path, path, facts, poses):
    document = oldbones.load(path)
    assert all(document.summary()[key] == facts[key] for key in ("nodes", "triangles"))
    for pose in poses:
        nodes = document.models[0].pose(pose["clip"], pose["seconds"]).nodes
        for name, place in pose["nodes"].items():
            assert nodes[name][:3, 3] == pytest.approx(place, abs=0.02)
    fresh = saved(document, tmp_path, format="cal3d-xml", fresh=True)
    for before, after in zip(model_of(document).meshes, model_of(fresh).meshes, strict=True):
        for name in ("springs", "masses", "collapses", "lod_steps"):
            assert before.attributes.get(name) == after.attributes.get(name)


@pytest.mark.skipif(not (CORPUS / "cal3d").is_dir(), reason="there is no corpus")
def test_every_real_part_keeps_its_bytes(tmp_path):
    paths = list((CORPUS / "cal3d").rglob("*.[cxCX]?[fF]"))
    assert len(paths) > 200
    for path in paths:
        oldbones.load(path).save(tmp_path / path.name)
        assert (tmp_path / path.name).read_bytes() == path.read_bytes(), path


def test_a_vertex_with_no_face_keeps_its_normal_and_uv_through_an_edit(tmp_path):
    def vertex(position, normal="0 0 1", uv="0 0"):
        return (
            f"<VERTEX><POS>{position}</POS><NORM>{normal}</NORM><TEXCOORD>{uv}</TEXCOORD></VERTEX>"
        )

    rows = (
        vertex("0 0 0")
        + vertex("1 0 0")
        + vertex("0 1 0")
        + vertex("5 5 5", "0.6 0.8 0", "0.25 0.1")
    )
    path = tmp_path / "loose.xmf"
    path.write_text(
        f'<MESH><SUBMESH NUMTEXCOORDS="1">{rows}<FACE VERTEXID="0 1 2"/></SUBMESH></MESH>'
    )
    base = oldbones.load(path)._base
    parts = _core.to_parts(base)
    parts.models[0].meshes[0].positions = 2 * parts.models[0].meshes[0].positions
    _saving.save(_core.to_handle(parts), base, "cal3d", path)
    loose = path.read_text().partition("<POS>10 10 10</POS>")[2]
    assert "<NORM>0.6 0.8 0</NORM>" in loose and "<TEXCOORD>0.25 0.1</TEXCOORD>" in loose


@pytest.mark.parametrize("far", ["bone", "key", "morph"])
def test_what_overflows_single_precision_is_refused(far, tmp_path):
    huge = (3e38, 0, 0)
    nodes = [
        _parts.Node(name="arm", origin=0, scale=(2, 2, 2) if far != "morph" else (1, 1, 1)),
        _parts.Node(
            name="hand", origin=1, parent=0, translation=huge if far == "bone" else (0, 0, 0)
        ),
    ]
    moves = rigs.track(_parts.Channel.TRANSLATION, [0], [huge], target=1)
    parts = rigs.with_clip([moves] if far == "key" else [], 1, nodes)
    if far == "morph":
        mesh = parts.models[0].meshes[0]
        mesh.positions = mesh.positions - huge
        mesh.frames = [_parts.Frame(name="hand", positions=-mesh.positions)]
    with pytest.raises(oldbones.Error, match=r'"hand" .* for single precision'):
        rigs.opened(parts).save(tmp_path / "far.cfg", version=1300)
    assert not list(tmp_path.iterdir())

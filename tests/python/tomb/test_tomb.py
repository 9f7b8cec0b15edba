import shutil
import struct
import zlib
from dataclasses import replace

import numpy as np
import pytest

import oldbones
from oldbones import _parts
from oldbones._parts import Channel
from support import rigs, tomb
from support.tomb import CRYPT, CRYPT2, Wad, parts_of, save_parts

STAND, RUN, ATTACK, WAVE, DEATH = range(5)
both = pytest.mark.parametrize("source", [CRYPT, CRYPT2], ids=["wad", "wad2"])


def vertices(path, clip=RUN, seconds=0.2):
    return oldbones.load(path).models[0].pose(clip, seconds).vertices


def survives(path):
    out = path.with_stem("again")
    document = oldbones.load(path)
    document.save(out)
    assert out.read_bytes() == path.read_bytes()
    return document


@both
def test_the_sample(source, tmp_path):
    document = survives(shutil.copy(source, tmp_path / source.name))
    facts = {"moveables": 1, "statics": 1, "animations": 5, "state_changes": 5}
    assert facts.items() <= document.summary().items()
    assert [model.name for model in document.models] == ["SKELETON", "FURNITURE0"]
    run = document.models[0].clips[RUN]
    assert (run.loop, run.seconds) == (True, 0.8)
    assert run.events == [(0, "goal 0"), (0.4, "goal 0"), (0.2, "sound 0"), (0.6, "sound 0")]


def test_frames_count_from_their_own_animation():
    assert Wad(CRYPT).animations[ATTACK].start == 72
    dispatch, sound = parts_of(CRYPT).models[0].clips[ATTACK].events
    assert [dispatch.time * 30, dispatch.duration * 30, sound.time * 30] == pytest.approx(
        [15, 7, 12]
    )


def test_version_130_stays(tmp_path):
    wad = Wad(CRYPT)
    wad.version = struct.pack("<I", 130)
    assert survives(wad.write(tmp_path / "a.wad")).format == "trle-wad"


def test_one_edited_key_changes_only_its_own_words(tmp_path):
    parts = parts_of(CRYPT)
    track = parts.models[0].clips[RUN].tracks[0]
    track.values = track.values + 10 * (np.arange(len(track.values)) // 3 == 3)
    save_parts(parts, tmp_path / "a.wad", CRYPT)
    before, after = Wad(CRYPT), Wad(tmp_path / "a.wad")
    assert before.differing(after) == {"keys"}
    rows, words = np.nonzero(before.keys(RUN) != after.keys(RUN))
    assert set(rows) == {3}
    assert set(words) == set(range(9))  # the box and the offset


@pytest.mark.parametrize("clip", [STAND, RUN, ATTACK])
def test_references_follow_a_longer_clip(clip, tmp_path):
    document = oldbones.load(CRYPT)
    edited = document.models[0].clips[clip]
    edited.retime(frames=30 * edited.seconds + 12)
    document.save(tmp_path / "a.wad")
    assert (
        Wad(tmp_path / "a.wad").animations[DEATH].start == Wad(CRYPT).animations[DEATH].start + 12
    )
    assert tomb.require_same_poses(CRYPT, tmp_path / "a.wad", slack=1) == 27


def test_a_window_stays_open_past_a_trimmed_end(tmp_path):
    document = oldbones.load(CRYPT)
    document.models[0].clips[ATTACK].trim(0, 0.6)
    document.save(tmp_path / "a.wad")
    assert ("high", ATTACK, 19) in Wad(tmp_path / "a.wad").references(ATTACK)


def test_references_follow_moved_and_added_clips(tmp_path):
    parts = parts_of(CRYPT)
    clips = parts.models[0].clips
    added = _parts.Clip(name="new", seconds=0.5)
    moved = tomb.with_clips(parts, [clips[4], added, clips[1], clips[0], clips[3], clips[2]])
    save_parts(moved, tmp_path / "a.wad", CRYPT)
    tomb.require_same_poses(CRYPT, tmp_path / "a.wad", [3, 2, 5, 4, 0])
    assert Wad(tmp_path / "a.wad").references(1) == [("link", 1, 15)]


@both
def test_a_link_to_a_removed_clip_is_reported(source, tmp_path):
    parts = parts_of(source)
    out = tmp_path / source.name
    said = save_parts(tomb.with_clips(parts, parts.models[0].clips[:WAVE]), out, source)
    assert "that was removed" in said
    assert parts_of(out).models[0].clips[STAND].events[2].attributes["next_animation"] == (STAND,)


def test_the_traps_of_real_files_survive_an_edit(tmp_path):
    wad = Wad(CRYPT)
    wave, death = wad.animations[WAVE], wad.animations[DEATH]
    wad.change(WAVE, end=wave.start + 4, command_count=0xAAAA)  # far more keys than frames
    wad.change(DEATH, end=death.start - 1)  # as one-key animations have
    wad.change(ATTACK, next=999)
    struct.pack_into("<i", wad.sections["links"], 0, 1)  # pops an empty stack
    document = survives(wad.write(tmp_path / "a.wad"))
    assert "of SKELETON pops an empty stack" in document.warnings[0]
    [link] = [w for w in document.warnings if f"animation {ATTACK} of SKELETON leads to" in w]
    assert (link.facts.model, link.facts.name) == ("SKELETON", f"SKELETON_{ATTACK:03}")
    document.models[0].clips[STAND].retime(2)
    document.save(tmp_path / "b.wad")
    edited = Wad(tmp_path / "b.wad")
    assert np.array_equal(edited.keys(WAVE), wad.keys(WAVE))
    assert edited.animations[WAVE].command_count == 0xAAAA
    assert edited.animations[ATTACK].next == 999
    assert edited.animations[DEATH].end == edited.animations[DEATH].start - 1 != death.start - 1
    assert edited.references(DEATH) == wad.references(DEATH)


def test_an_animation_with_no_keys_keeps_its_frames(tmp_path):
    wad = Wad(CRYPT)
    del wad.sections["keys"][wad.animations[DEATH].key_offset :]
    document = survives(wad.write(tmp_path / "a.wad"))
    document.save(tmp_path / "b.wad", fresh=True)
    clip = oldbones.load(tmp_path / "b.wad").models[0].clips[DEATH]
    assert (clip.key_count, clip.seconds) == (0, 0.9)


@pytest.mark.parametrize("axis", range(3))
def test_one_axis_angles_have_twelve_bits(axis, tmp_path):
    angles = np.array([1, 1025, 1500, 2047, 3333, 4095]) / 4096 * 360
    axes = np.roll(rigs.about_z(angles)[:, :3], axis + 1, 1)
    rotations = np.column_stack([axes, rigs.about_z(angles)[:, 3]])
    parts = rigs.with_clip([rigs.track(Channel.ROTATION, np.arange(6) / 30, rotations)], 5 / 30)
    save_parts(replace(parts, format="trle-wad"), tmp_path / "a.wad")
    read = parts_of(tmp_path / "a.wad").models[0].clips[0].tracks[1].values.reshape(-1, 4)
    assert rigs.degrees_between(read, rotations).max() < 1e-3
    assert Wad(tmp_path / "a.wad").animations[0].key_words == 10


def test_any_rotation_is_within_half_a_step(tmp_path):
    rotations = rigs.unit(np.random.default_rng(0).normal(size=(500, 4)))
    rotations[:2] = [[0.5, 0.5, 0.5, 0.5], [0.5, -0.5, 0.5, -0.5]]  # where Euler angles lock
    parts = rigs.with_clip([rigs.track(Channel.ROTATION, np.arange(500) / 30, rotations)], 499 / 30)
    for name, degrees in (("a.wad", 0.45), ("a.wad2", 1e-3)):
        save_parts(replace(parts, format="trle-wad"), tmp_path / name)
        read = parts_of(tmp_path / name).models[0].clips[0].tracks[1].values.reshape(-1, 4)
        assert rigs.degrees_between(read, rotations).max() < degrees


@pytest.mark.parametrize("seed", range(8))
def test_any_tree_gets_its_pushes_and_pops(seed, tmp_path):
    parts = rigs.random_tree(seed, joints=12)
    model = parts.models[0]
    model.clips[0].tracks = [t for t in model.clips[0].tracks if t.channel == Channel.ROTATION]
    save_parts(parts, tmp_path / "a.wad2")
    got = oldbones.load(tmp_path / "a.wad2").models[0].pose(0, 1).nodes
    for name, matrix in rigs.opened(parts).models[0].pose(0, 1).nodes.items():
        np.testing.assert_allclose(got[name][:3, 3] / [-512, -512, 512], matrix[:3, 3], atol=1e-3)


def test_bones_that_move_or_scale_are_named(tmp_path):
    said = save_parts(rigs.random_tree(0, joints=2), tmp_path / "a.wad")
    assert 'move the bone "joint1"' in said
    assert 'scale the bone "joint0"' in said
    assert 'move the bone "joint0"' not in said


def colours_on_faces(path, model):
    """A little inside each corner."""
    parts = parts_of(path)
    found = []
    for mesh in parts.models[model].meshes:
        for start, end, material in zip(
            mesh.face_starts, mesh.face_starts[1:], mesh.face_materials, strict=False
        ):
            image = parts.images[parts.models[model].materials[material].images[0]]
            uvs, places = mesh.uv_sets[0].uvs[start:end], mesh.positions[mesh.corners[start:end]]
            order = np.lexsort(places.round().T)
            u, v = (0.6 * uvs[order] + 0.4 * uvs.mean(0)).T
            pixels = image.pixels.reshape(image.height, image.width, 4)
            found += pixels[
                ((1 - v) * image.height).astype(int), (u * image.width).astype(int)
            ].tolist()
    return np.array(found)


def test_baked_faces_show_what_they_did():
    gaps = np.abs(colours_on_faces(CRYPT, 0) - colours_on_faces(CRYPT2, 0)).max(1)
    assert np.median(gaps) < 12
    assert (gaps > 60).mean() < 0.1


@pytest.mark.parametrize("steps", range(4))
@pytest.mark.parametrize("mirror", [1, -1])
@pytest.mark.parametrize("corners", [3, 4])
def test_a_rectangle_is_not_baked_however_it_lies(steps, mirror, corners, tmp_path):
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    pixels = np.random.default_rng(0).integers(0, 255, (16, 16, 4), np.uint8) | np.uint8(
        [0, 0, 0, 255]
    )
    mesh = _parts.Mesh(
        name="face",
        positions=np.pad(100 * square[:corners], ((0, 0), (0, 1))),
        face_starts=np.array([0, corners]),
        corners=np.arange(corners),
        uv_sets=[
            _parts.UvSet(name="UVMap", uvs=np.roll(square[::mirror], steps, 0)[:corners] / 2 + 0.25)
        ],
    )
    model = _parts.Model(
        name="PLANT0", meshes=[mesh], materials=[_parts.Material(name="m", images=np.array([0]))]
    )
    image = _parts.Image(name="noise", width=16, height=16, pixels=pixels)
    parts = _parts.Document(format="trle-wad", models=[model], images=[image])
    assert save_parts(parts, tmp_path / "a.wad") == save_parts(parts, tmp_path / "a.wad2") == ""
    assert np.array_equal(
        colours_on_faces(tmp_path / "a.wad", 0), colours_on_faces(tmp_path / "a.wad2", 0)
    )


def test_a_changed_mesh_gets_new_boxes_and_a_new_sphere(tmp_path):
    parts = parts_of(CRYPT)
    for model in parts.models:
        model.meshes[0].positions = 4 * model.meshes[0].positions
    save_parts(parts, tmp_path / "a.wad", CRYPT)
    before, after = Wad(CRYPT), Wad(tmp_path / "a.wad")
    assert before.differing(after) == {"meshes", "keys", "statics"}
    radii = [struct.unpack_from("<h", wad.sections["meshes"], 6)[0] for wad in (before, after)]
    assert radii[1] == pytest.approx(4 * radii[0], abs=4)
    low, high = oldbones.load(tmp_path / "a.wad").models[0].pose(RUN, 0).bounds
    box = [-high[0], -low[0], -high[2], -low[2], -high[1], -low[1]]
    np.testing.assert_allclose(after.keys(RUN)[0, :6], box, atol=1)
    assert parts_of(tmp_path / "a.wad").models[1].attributes["visibility"][5] == 4 * 42 * 16


def test_companions_go_along_and_the_script_is_kept_in_step(tmp_path):
    for extension in (".wad", ".sam", ".sfx", ".swd"):
        shutil.copy(CRYPT.with_suffix(extension), tmp_path / f"Old{extension.upper()}")
    (tmp_path / "old.was").write_bytes(b"SKELETON:a\nSKY_GRAPHICS:b\nFURNITURE0:c\n")
    source = tmp_path / "Old.WAD"
    parts = parts_of(source)
    parts.models[1].attributes["slot_name"] = "rock3"
    parts.models.append(replace(parts.models[0], origin=-1, attributes={"slot_name": "MUMMY"}))
    save_parts(parts, tmp_path / "new.wad", source)
    lines = [line.partition(":")[0] for line in (tmp_path / "new.was").read_text().split("\n")]
    assert lines == ["SKELETON", "MUMMY", "SKY_GRAPHICS", "ROCK3", ""]
    oldbones.load(source).save(tmp_path / "fresh.wad", fresh=True)
    for name in ("new.sam", "new.sfx", "new.swd", "fresh.sfx"):
        assert (tmp_path / name).read_bytes() == CRYPT.with_suffix(name[-4:]).read_bytes()
    assert (tmp_path / "fresh.was").read_bytes() == (tmp_path / "old.was").read_bytes()


def test_two_models_cannot_share_a_slot(tmp_path):
    parts = parts_of(CRYPT)
    parts.models[1].attributes["slot_name"] = "SKELETON"
    with pytest.raises(oldbones.Error, match="both SKELETON and FURNITURE0"):
        save_parts(parts, tmp_path / "a.wad", CRYPT)


@pytest.mark.parametrize(
    ("source", "name", "slack"), [(CRYPT, "a.wad2", 0.01), (CRYPT2, "a.wad", 5)]
)
def test_a_converted_wad_poses_alike(source, name, slack, tmp_path):
    oldbones.load(source).save(tmp_path / name)
    np.testing.assert_allclose(vertices(tmp_path / name), vertices(source), atol=slack)
    for before, after in zip(
        *(parts_of(p).models[0].clips for p in (source, tmp_path / name)), strict=True
    ):
        del before.attributes["box layout"], after.attributes["box layout"]
        assert (after.events, after.attributes) == (before.events, before.attributes)


def with_chunk(data, chunk):
    return data[:-1] + chunk + b"\0"


def test_unknown_chunks_stay_or_are_reported(tmp_path):
    chunk = b"\x05W2New\x03abc"
    (tmp_path / "a.wad2").write_bytes(with_chunk(CRYPT2.read_bytes(), chunk))
    document = survives(tmp_path / "a.wad2")
    document.models[0].clips[RUN].reverse()
    document.save(tmp_path / "b.wad2")
    assert (tmp_path / "b.wad2").read_bytes().endswith(chunk + b"\0")
    assert "chunks named W2New" in " ".join(document.save(tmp_path / "b.wad"))


def compressed(body):
    stream = zlib.compress(body, 1)
    return b"WAD2" + struct.pack("<Ii", 0x80000000, len(stream)) + stream


def test_unit_normals_of_a_wad2_are_lengthened_for_a_wad(tmp_path):
    head, data = b"\3W2N\x0c", CRYPT2.read_bytes()
    start = data.index(head) + len(head)
    unit = struct.pack("<3f", 2 / 6**0.5, 1 / 6**0.5, -1 / 6**0.5)
    (tmp_path / "a.wad2").write_bytes(data[:start] + unit + data[start + len(unit) :])
    oldbones.load(tmp_path / "a.wad2").save(tmp_path / "a.wad")
    assert struct.pack("<3h", 13309, -6654, -6654) in (tmp_path / "a.wad").read_bytes()


def test_a_compressed_wad2_stays_so(tmp_path):
    (tmp_path / "a.wad2").write_bytes(compressed(CRYPT2.read_bytes()[8:]))
    for name, document in (("b", survives(tmp_path / "a.wad2")), ("c", oldbones.load(CRYPT2))):
        document.models[0].clips[RUN].reverse()
        document.save(tmp_path / f"{name}.wad2")
    plain = zlib.decompress((tmp_path / "b.wad2").read_bytes()[12:])
    assert plain == (tmp_path / "c.wad2").read_bytes()[8:]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (lambda: compressed(bytes(70 << 20)), "inflates past the limit"),
        (lambda: compressed(b"")[:12] + b"no zlib!", "expected a zlib stream"),
        (lambda: b"WAD2" + struct.pack("<ii", 3, 12), "Quake texture WAD"),
        (lambda: CRYPT.read_bytes()[:5000], r"byte \d+: expected texture"),
        (
            lambda: b"<WadAnimation>\n<FrameRate>x</FrameRate></WadAnimation>",
            "line 2: expected a number",
        ),
    ],
)
def test_bad_files_are_named(data, message, tmp_path):
    (tmp_path / "a.wad").write_bytes(data())
    with pytest.raises(oldbones.Error, match=message):
        oldbones.load(tmp_path / "a.wad")


@pytest.mark.parametrize(("name", "link"), [("a.anim", STAND), ("a.trw", STAND - ATTACK)])
def test_one_animation_files(name, link, tmp_path):
    oldbones.load(CRYPT).save(tmp_path / name, model=0, clips=[ATTACK])
    document = survives(tmp_path / name)
    before, (after,) = (
        parts_of(CRYPT).models[0].clips[ATTACK],
        parts_of(tmp_path / name).models[0].clips,
    )
    assert after.attributes["next_animation"] == (link,)
    assert document.models[0].clips[0].events == [(0.5, "goal 1"), (0.4, "sound 8")]
    for old, new in zip(before.tracks[1:], after.tracks[1:], strict=True):
        assert (
            rigs.degrees_between(old.values.reshape(-1, 4), new.values.reshape(-1, 4)).max() < 0.2
        )
    document.models[0].clips[0].retime(1.4)
    document.save(tmp_path / name)
    assert oldbones.load(tmp_path / name).models[0].clips[0].events == [
        (1, "goal 1"),
        (0.8, "sound 8"),
    ]
    with pytest.raises(oldbones.Error, match="onto"):
        document.save(tmp_path / "a.wad")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_anim_is_read_whatever_it_declares(encoding, tmp_path):
    oldbones.load(CRYPT).save(tmp_path / "a.anim", model=0, clips=[RUN])
    text = (tmp_path / "a.anim").read_text().replace("utf-8", "utf-16")
    text = text.replace("<Name>", "<Later>1</Later><Name>é &amp; ")
    (tmp_path / "a.anim").write_bytes(text.encode(encoding))
    document = oldbones.load(tmp_path / "a.anim")
    assert document.models[0].clips[0].name == "é & SKELETON_001"
    document.models[0].clips[0].reverse()
    document.save(tmp_path / "b.anim")
    assert b"<Later>1</Later>" in (tmp_path / "b.anim").read_bytes()


def test_laras_boxes_go_round_her_skin(tmp_path):
    assert Wad(tomb.lara(tmp_path / "a.wad")).keys(0)[0, 3] == 490

import re
import struct

import numpy as np
import pytest

import oldbones
from oldbones import _core, _parts
from oldbones._parts import Channel
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES, rigs, tomb
from support.rigs import cloud_gap
from support.tomb import CRYPT, CRYPT2, parts_of

KNIGHT_NWN = SAMPLES / "nwn" / "knight.mdl"
SOURCES = {"md2": KNIGHT_MD2, "mdl": KNIGHT_MDL, "nwn": KNIGHT_NWN, "wad": CRYPT, "wad2": CRYPT2}
EXTENSIONS = {"md2": "md2", "trle-wad": "wad", "wad2": "wad2"}
QUARTERS = {"md2": 0, "quake-mdl": 0, "nwn-ascii": 1, "nwn-binary": 1, "trle-wad": 3, "wad2": 3}


def in_metres(document, clip, seconds):
    """Turned to face +X."""
    points = document.models[0].pose(clip, seconds).vertices * document.metres_per_unit
    rotated = (points[:, 0] + 1j * points[:, 1]) * (-1j) ** QUARTERS[document.format]
    return np.column_stack([rotated.real, rotated.imag, points[:, 2]])


@pytest.mark.parametrize("format", QUARTERS)
@pytest.mark.parametrize("source", SOURCES)
def test_any_format_to_any_other(source, format, tmp_path):
    document, out = oldbones.load(SOURCES[source]), tmp_path / f"a.{EXTENSIONS.get(format, 'mdl')}"
    if source in ("md2", "mdl") and format in ("trle-wad", "wad2"):
        with pytest.raises(oldbones.Error, match="only rotates rigid parts"):
            document.save(out, format)
        assert not list(tmp_path.iterdir())
        return
    document.save(out, format, model=0)
    converted = oldbones.load(out)
    assert converted.format == format
    lengths = [[clip.seconds for clip in each.models[0].clips] for each in (document, converted)]
    # Baked for Quake, the death gains a frame for its last pose.
    lengths[0][4] += 0.1 * (format in ("md2", "quake-mdl") and source not in ("md2", "mdl"))
    assert lengths[1] == pytest.approx(lengths[0])
    for clip, seconds in ((1, 0.2), (1, 0.7), (2, 0.3), (4, 0.5)):
        poses = (in_metres(each, clip, seconds) for each in (document, converted))
        assert cloud_gap(*poses) < 0.015


@pytest.mark.parametrize(
    ("seconds", "heights", "loop", "count"),
    [
        (0.8, [0, 2], False, 9),
        (0.84, [0, 2], False, 9),
        (1, [0, 2, 0], False, 10),
        (1, [0, 2, 0], True, 10),
    ],
)
def test_steady_motion_is_baked_in_equal_steps(seconds, heights, loop, count, tmp_path):
    times = np.linspace(0, seconds, len(heights))
    rising = rigs.track(Channel.TRANSLATION, times, [(0, 0, height) for height in heights])
    rigs.opened(rigs.with_clip([rising], seconds, loop=loop)).save(tmp_path / "a.md2")
    frames = parts_of(tmp_path / "a.md2").models[0].meshes[0].frames
    found = [frame.positions[:, 2].mean() for frame in frames]
    steps = abs(np.diff(found + found[:1] * (heights[-1] == 0)))
    assert len(frames) == count
    assert steps == pytest.approx(64 * (len(heights) - 1) / len(steps), abs=0.3)


def test_losses_are_told(tmp_path):
    said = " ".join(oldbones.load(KNIGHT_NWN).save(tmp_path / "a.md2"))
    assert 'the light "eyes" is left out' in said
    assert "hold no events" in said
    assert "state changes" in " ".join(oldbones.load(CRYPT).save(tmp_path / "b.md2", model=0))


def test_one_of_several_models_must_be_chosen(tmp_path):
    with pytest.raises(oldbones.Error, match="choose one, such as SKELETON, FURNITURE0"):
        oldbones.load(CRYPT).save(tmp_path / "a.md2")
    oldbones.load(CRYPT).save(tmp_path / "a.wad", model="FURNITURE0")
    assert [model.name for model in oldbones.load(tmp_path / "a.wad").models] == ["FURNITURE0"]


@pytest.mark.parametrize("name", ["a.md2", "a.mdl"])
@pytest.mark.parametrize("source", ["md2", "nwn", "wad2"])
def test_chosen_clips_come_in_their_order(source, name, tmp_path):
    document = oldbones.load(SOURCES[source])
    document.save(tmp_path / name, model=0, clips=[4, 1])
    want = [document.models[0].clips[index] for index in (4, 1)]
    got = oldbones.load(tmp_path / name).models[0].clips
    assert [clip.name for clip in got] == [clip.name for clip in want]
    last_pose = 0 if source == "md2" or (source, name) == ("nwn", "a.mdl") else 0.1
    assert [c.seconds for c in got] == pytest.approx([want[0].seconds + last_pose, want[1].seconds])


def test_numbered_and_long_names_stay_apart_as_frames(tmp_path):
    parts = parts_of(CRYPT2)
    names = ["walk1", "walk2", "a very long name 1", "a very long long name 1", "WALK1"]
    for clip, name in zip(parts.models[0].clips, names, strict=True):
        clip.name = name
    rigs.opened(parts).save(tmp_path / "a.md2", model=0)
    got = [clip.name for clip in oldbones.load(tmp_path / "a.md2").models[0].clips]
    assert got[:2] == names[:2]
    assert len({name.lower() for name in got}) == 5


def test_still_parts_do_not_wobble_and_the_error_is_true(tmp_path):
    rotating = rigs.track(
        Channel.ROTATION, [0, 1, 2], rigs.about_z(np.array([0, 120, 240])), target=1
    )
    nodes = [
        _parts.Node(name="still"),
        _parts.Node(name="arm", parent=0, translation=(30, 20, 0)),
    ]
    document = rigs.opened(rigs.with_clip([rotating], 2, nodes, loop=True))
    said = " ".join(document.save(tmp_path / "a.md2"))
    converted = oldbones.load(tmp_path / "a.md2")
    frames = np.array([in_metres(converted, 0, frame / 10) for frame in range(20)])
    assert np.ptp(frames[:, :3], axis=0).max() < 1e-5
    exact = np.array([in_metres(document, 0, frame / 10) for frame in range(20)])
    worst = float(re.search(r"worst vertex error is ([\d.]+)", said)[1])
    assert worst == pytest.approx(32 * np.linalg.norm(frames - exact, axis=2).max(), abs=1e-3)


def colours_at_centres(parts, texture=None):
    model, found = parts.models[0], []
    for mesh in model.meshes:
        for face, start in enumerate(mesh.face_starts[:-1]):
            material = model.materials[mesh.face_materials[face] if len(mesh.face_materials) else 0]
            image = texture or parts.images[material.images[0]]
            pixels = image.palette[image.pixels] if len(image.palette) else image.pixels
            u, v = mesh.uv_sets[0].uvs[start : start + 3].mean(0) % 1
            found.append(
                pixels.reshape(image.height, image.width, 4)[
                    int((1 - v) * image.height), int(u * image.width), :3
                ]
            )
    return np.array(found, int)


@pytest.mark.parametrize("size", [32, 2048])
def test_the_atlas_shows_each_materials_colours(size, tmp_path):
    parts = rigs.with_clip([], 1, [_parts.Node(name=name) for name in "abc"])
    halves = np.zeros((size, size, 4), np.uint8) + np.uint8([0, 0, 0, 255])
    halves[:, : size // 2, 0] = halves[:, size // 2 :, 1] = 200
    parts.images = [_parts.Image(name="a", width=size, height=size, pixels=halves)]
    blue = _parts.Material(name="plain", attributes={"diffuse": (0.0, 0.0, 1.0)})
    parts.models[0].materials = [_parts.Material(name="halves", images=np.array([0])), blue]
    triangle = np.array([(0.05, 0.1), (0.45, 0.1), (0.3, 0.9)])
    for mesh, material, shift in zip(parts.models[0].meshes, (0, 0, 1), (0, -2.5, 0), strict=True):
        mesh.face_materials = np.array([material])
        mesh.uv_sets = [_parts.UvSet(name="UVMap", uvs=triangle + np.array([shift, 0]))]
    rigs.opened(parts).save(tmp_path / "a.md2")
    skin = _core.read_pcx((tmp_path / "a.pcx").read_bytes(), "a")
    assert skin.width * skin.height <= 512 * 256
    assert skin.height <= 480
    twin = _core.read_tga((tmp_path / "a.tga").read_bytes(), "a")
    got = colours_at_centres(parts_of(tmp_path / "a.md2"), twin)
    np.testing.assert_allclose(got, [(200, 0, 0), (0, 200, 0), (0, 0, 255)], atol=4)


@pytest.mark.parametrize("format", ["md2", "nwn-ascii", "nwn-binary"])
def test_lara_leaves_with_her_skin_and_its_quads(format, tmp_path):
    oldbones.load(tomb.lara(tmp_path / "a.wad")).save(tmp_path / "a.mdl", format, model="LARA")
    converted = oldbones.load(tmp_path / "a.mdl")
    assert converted.summary()["triangles"] == 15 * 8 + 14 * 16
    assert in_metres(converted, 0, 0)[:, 2].min() == pytest.approx(-490 / 512, abs=0.01)


@pytest.mark.parametrize("options", [{}, {"rle": True}, {"orientation": 1}])
@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "P"])
def test_tga_is_read_as_pillow_reads_it(mode, options, tmp_path):
    from PIL import Image

    noise = np.random.default_rng(0).integers(0, 4, (9, 7, 4), np.uint8) * 80
    texture = Image.fromarray(noise.repeat(3, 1))
    texture = texture if mode == "RGBA" else texture.convert("RGB").convert(mode)
    texture.save(tmp_path / "a.tga", **options)
    image = _core.read_tga((tmp_path / "a.tga").read_bytes(), "a")
    assert np.array_equal(image.pixels, np.ravel(texture.convert("RGBA")))


def test_a_cut_tga_is_an_error():
    with pytest.raises(oldbones.Error, match="byte"):
        _core.read_tga(struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, 8, 8, 24, 0), "a")

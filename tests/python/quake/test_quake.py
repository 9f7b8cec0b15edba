import struct

import numpy as np
import pytest

import oldbones
from oldbones import _core, _parts, _textures
from support import KNIGHT_MD2, KNIGHT_MDL, quake
from support.folders import pixels_of
from support.tomb import parts_of

GROUP = ((0.1, 0.3, 0.6), [b"flame1", b"flame2", b"flame3"])
QUIRKS = {
    "junk after names": quake.md2(
        [b"run1\0junk", b"sixteen_letters!", b"caf\xe9"], skins=[b"a.pcx\0x", b"b" * 64, b""]
    ),
    "sections out of order": quake.md2(order=[4, 3, 0, 2, 1], gap=b"gap"),
    "rapo": quake.rapo(),
    "padded frames": quake.md2(extra=b"pad!"),
    "hd": quake.md2(extra=bytes(range(120, 132))),
    "negative scale": quake.md2(scale=-0.25),
    "flat": quake.md2(scale=0),
    "no commands": quake.md2(commands=b""),
    "commands cut short": quake.md2()[:-9],
    "texels past the table": quake.md2(texel_of=(0, 1, 99)),
    "a vertex that is not there": quake.md2(triangles=[(0, 1, 9), *quake.TRIANGLES]),
    "no triangles": quake.md2(triangles=[]),
    "no frames": quake.md2([]),
    "md2 trailer": quake.md2(trailer=b"more"),
    "groups": quake.mdl([b"a1", GROUP, GROUP, b"a2"], skins=[None, (0.1, 0.2)]),
    "times that do not rise": quake.mdl(
        [((0.1, 0.1), [b"a", b"b"]), ((0,), [b"c"])], skins=[(0.1, 0.1)]
    ),
    "odd flags": quake.mdl(flags=-0x7FFFBFF7, fronts=(1637888, 0, 0, -1), trailer=b"QMEX..."),
    "no skin": quake.mdl(skins=[]),
}


def saved(document, folder, **options):
    path = folder / ("out.md2" if document.format == "md2" else "out.mdl")
    document.save(path, **options)
    return path


@pytest.mark.parametrize("name", QUIRKS)
def test_quirks_keep_their_bytes_and_survive_encoding_afresh(name, load_bytes, tmp_path):
    document = load_bytes(QUIRKS[name])
    assert saved(document, tmp_path).read_bytes() == QUIRKS[name]
    fresh = oldbones.load(saved(document, tmp_path, fresh=True))
    assert fresh.summary()["triangles"] == document.summary()["triangles"]
    assert fresh.summary()["clips"] == document.summary()["clips"] or name == "no frames"
    np.testing.assert_allclose(
        fresh.models[0].pose().vertices, document.models[0].pose().vertices, atol=0.21
    )


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("no commands", "GL commands are missing"),
        ("commands cut short", "GL commands are cut short"),
        ("a vertex that is not there", "triangle 0 names a vertex"),
        ("no triangles", "no triangles"),
        ("times that do not rise", "do not rise"),
    ],
)
def test_damage_that_games_bear_is_a_warning(name, warning, load_bytes):
    assert any(warning in text for text in load_bytes(QUIRKS[name]).warnings)


def test_values_follow_the_layout(load_bytes):
    mesh = _core.to_parts(load_bytes(quake.mdl())._base).models[0].meshes[0]
    np.testing.assert_array_equal(mesh.frames[1].positions[1], [99.5, -1.5, -2.5])
    np.testing.assert_array_equal(
        mesh.frames[0].normals, [[0, 0, 1], [1, 0, 0], [0, 1, 0], [0, 0, -1]]
    )
    # The last triangle faces back, so its seam vertices 1 and 3 lie half a skin to the right.
    assert mesh.corners[9:].tolist() == [1, 2, 3]
    np.testing.assert_array_equal(
        mesh.uv_sets[0].uvs[9:] * 16, [[15.5, 15.5], [0.5, 8.5], [15.5, 8.5]]
    )


def test_hd_adds_a_signed_fraction_of_a_step(load_bytes):
    document = load_bytes(quake.md2(extra=struct.pack("12b", 64, -128, 0, *[0] * 9)))
    np.testing.assert_array_equal(document.models[0].pose().vertices[0], [-0.875, -2.25, -3])


def test_a_loop_wraps_and_a_one_shot_holds(load_bytes):
    model = load_bytes(quake.md2([b"run1", b"run2", b"death1", b"death2"])).models[0]
    assert [(c.name, c.seconds, c.loop) for c in model.clips] == [
        ("run", 0.2, True),
        ("death", 0.2, False),
    ]
    x = [model.pose(clip, t).vertices[0, 0] for clip in model.clips for t in (0.05, 0.175, 0.3)]
    assert x == pytest.approx([-0.75, -0.875, -0.5, 0.25, 0.5, 0.5])


def test_a_group_is_a_clip_with_its_own_times(load_bytes):
    model = load_bytes(QUIRKS["groups"]).models[0]
    assert [(c.name, c.seconds) for c in model.clips] == [
        ("a", 0.1),
        ("flame", 0.6),
        ("flame", 0.6),
        ("a", 0.1),
    ]
    assert model.pose("flame", 0.2).vertices[0, 0] == pytest.approx(0.25)


def test_a_player_takes_the_fixed_table(load_bytes):
    names = [b"Stand1"] + [b"x"] * 39 + [b"run1"] + [b"x"] * 157
    clips = load_bytes(quake.md2(names)).models[0].clips
    assert (len(clips), clips[3].name, clips["death3"].seconds) == (20, "pain1", 0.8)
    assert len(load_bytes(quake.md2([*names, b"x"])).models[0].clips) == 4


def test_new_commands_are_strips_that_agree_with_the_triangles(tmp_path):
    file = quake.parse(saved(oldbones.load(KNIGHT_MD2), tmp_path, fresh=True))
    listed = np.dstack([(file.texels + 0.5) / file.skin_size, file.triangles])
    assert quake.rotated_alike(file.drawn) == quake.rotated_alike(listed)
    assert len(file.commands) < 0.6 * 40 * len(file.triangles)


@pytest.mark.parametrize("name", ["no commands", "commands cut short"])
def test_any_edit_mends_the_commands(name, load_bytes, tmp_path):
    document = load_bytes(QUIRKS[name])
    document.models[0].clips[0].reverse()
    assert len(quake.parse(saved(document, tmp_path)).drawn) == 4


@pytest.mark.parametrize(("source", "target"), [(KNIGHT_MD2, "k.mdl"), (KNIGHT_MDL, "k.md2")])
def test_conversion_keeps_shape_uvs_and_skin(source, target, tmp_path):
    oldbones.load(source).save(tmp_path / target)
    before, after = quake.parse(source), quake.parse(tmp_path / target)
    assert after.names == before.names
    np.testing.assert_array_equal(after.texels, before.texels)
    np.testing.assert_allclose(
        after.positions[:, after.triangles], before.positions[:, before.triangles], atol=0.17
    )
    if target == "k.mdl":
        palette = parts_of(KNIGHT_MDL).images[0].palette[:, :3].astype(int)
        assert abs(palette[after.skins[0]] - pixels_of(source.with_suffix(".pcx"))).mean() < 8
    else:
        image = _textures.decode(tmp_path / after.skins[0].decode())
        twin = _textures.decode(tmp_path / after.skins[0].decode().replace(".pcx", ".tga"))
        own = parts_of(source).images[0].palette[before.skins[0].ravel()]
        np.testing.assert_array_equal(twin.pixels.reshape(-1, 4), own)
        assert abs(image.palette[image.pixels].astype(int) - own).mean() < 8


def test_conversion_says_what_is_lost(load_bytes, tmp_path):
    said = " ".join(
        load_bytes(quake.mdl([GROUP], [(0.1, 0.2)], 8, trailer=b"QMEX")).save(tmp_path / "a.md2")
    )
    for lost in ("frame groups", "skin groups", "flags", "4 bytes that followed"):
        assert lost in said


def cloud(vertex_count, name="f"):
    positions = np.arange(3.0 * vertex_count) / 1000
    frames = [_parts.Frame(name=name, positions=positions)]
    mesh = _parts.Mesh(
        name="m",
        positions=positions,
        face_starts=3 * np.arange(vertex_count - 1),
        corners=(np.arange(vertex_count - 2)[:, None] + np.arange(3)).ravel(),
        frames=frames,
    )
    return _core.to_handle(
        _parts.Document(format="", models=[_parts.Model(name="m", meshes=[mesh])])
    )


def test_engine_limits_are_warnings_that_name_the_engine():
    said = _core.write(cloud(1500), None, "quake-mdl", "a", {}, {})[1]
    assert any("1500 vertices are too many for GLQuake (1024), which" in text for text in said)
    assert not any(
        "too many" in text for text in _core.write(cloud(2000), None, "md2", "a", {}, {})[1]
    )
    assert any(
        "Yamagi (2048)" in text for text in _core.write(cloud(2049), None, "md2", "a", {}, {})[1]
    )


def test_the_formats_own_limits_are_errors():
    with pytest.raises(oldbones.Error, match="MD2 holds 65,536"):
        _core.write(cloud(65537), None, "md2", "a", {}, {})
    with pytest.raises(oldbones.Error, match="has 17 bytes"):
        _core.write(cloud(3, "x" * 17), None, "quake-mdl", "a", {}, {})

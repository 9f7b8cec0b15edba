"""Files are read and written as the engines take them."""

import struct

import numpy as np
import pytest

import oldbones
from oldbones import _textures
from oldbones._cli import main
from support import CORPUS, KNIGHT_MD2, KNIGHT_MDL, quake
from support.checks import found
from support.folders import edited, tree
from support.judges.running import run
from support.tomb import parts_of

GREYS = np.repeat(np.arange(256, dtype=np.uint8), 3).reshape(256, 3)


def put(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def saved(source, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    oldbones.load(source).save(path, **options)
    return path


def colormap(shift):
    return quake.pcx(np.zeros((2, 2), int), np.roll(GREYS, shift, 0))


def pcx_palette(folder):
    saved(KNIGHT_MDL, folder / "tris.md2")
    return _textures.decode(folder / "knight_0.pcx").palette[:, :3]


def test_a_new_pcx_has_quake_iis_palette_outside_a_game(tmp_path):
    palette = pcx_palette(tmp_path)
    assert palette[[16, 208, 255]].tolist() == [[99, 75, 35], [0, 255, 0], [159, 91, 83]]
    if (real := CORPUS / "quake/aq_actionmale/ctf_b.pcx").exists():
        assert (palette == _textures.decode(real).palette[:, :3]).all()


def test_a_palette_is_found_in_the_engines_order(tmp_path):
    name = "pics/colormap.pcx"
    places = [f"baseq2/{name}", "baseq2/pak0.pak", f"mod/{name}", "mod/pak2.pak", "mod/PAK10.PAK"]
    for shift, place in enumerate(places, 1):
        data = colormap(shift)
        put(tmp_path / place, data if name in place else quake.pak({"a": b"a", name: data}))
        assert pcx_palette(tmp_path / f"mod/models/{shift}")[shift].tolist() == [0, 0, 0]
    put(tmp_path / "mod/pak11.pak", b"PACK damaged")
    assert pcx_palette(tmp_path / "mod/models/last")[5].tolist() == [0, 0, 0]


def test_an_mdl_keeps_its_indices_except_between_two_known_palettes(tmp_path):
    put(tmp_path / "a/id1/gfx/palette.lmp", GREYS.tobytes())
    put(tmp_path / "b/gfx/palette.lmp", np.roll(GREYS, 1, 0).tobytes())
    source = put(tmp_path / "a/mod/progs/box.mdl", quake.mdl())
    assert (parts_of(source).images[0].palette[:, :3] == GREYS).all()
    assert saved(source, tmp_path / "plain/box.mdl").read_bytes() == quake.mdl()
    assert saved(tmp_path / "plain/box.mdl", tmp_path / "b/one.mdl").read_bytes() == quake.mdl()
    moved = quake.parse(saved(source, tmp_path / "b/two.mdl")).skins[0].ravel()
    assert moved[:200].tolist() == list(range(1, 201))


def test_a_short_palette_is_passed_over_with_a_warning(tmp_path):
    put(tmp_path / "gfx/palette.lmp", b"short")
    assert "too few for 256" in oldbones.load(put(tmp_path / "a.mdl", quake.mdl())).warnings[0]


def test_a_saved_md2_names_the_skin_that_it_took_along(tmp_path):
    (tmp_path / "baseq2").mkdir()
    path = saved(KNIGHT_MD2, tmp_path / "mod/models/hero/tris.md2")
    assert quake.parse(path).skins == [b"models/hero/knight.pcx"]
    assert set(tree(path.parent)) == {"tris.md2", "knight.pcx"}
    for folder in ("plain", "mod/models/monsters/knight", "mod/models/beside"):
        assert (
            saved(KNIGHT_MD2, tmp_path / folder / "a.md2").read_bytes() == KNIGHT_MD2.read_bytes()
        )
    assert set(tree(tmp_path / "mod/models/beside")) == {"a.md2"}


def test_a_saved_player_takes_his_skins_and_icons_along(tmp_path):
    source = put(tmp_path / "in/tris.md2", quake.md2(quake.frame_names(quake.PLAYER)))
    for number, name in enumerate(["red.pcx", "red_i.pcx", "red.tga", "blue.pcx", "w_bfg.pcx"]):
        put(source.with_name(name), colormap(number))
    put(source.with_name("holiday.jpg"), b"private")
    folder = saved(source, tmp_path / "players/copy/tris.md2").parent
    taken = {"tris.md2", "red.pcx", "red_i.pcx", "red.tga", "blue.pcx"}
    assert set(tree(folder)) == {*taken, "blue_i.pcx", "weapon.md2"}
    assert all(tree(folder)[name] == tree(source.parent)[name] for name in taken)


def test_an_engine_can_be_chosen(load_bytes, tmp_path, capsys):
    document = load_bytes(quake.md2([b"run%d" % number for number in range(1100)]))
    assert [len(document.check(each)) for each in (None, "yamagi", "Q2PRO", "ironwail")] == [
        1,
        0,
        1,
        1,
    ]
    assert document.save(tmp_path / "a.md2", fresh=True, engine="yamagi") == []
    statuses = [
        main(["check", "--strict", "--engine", each, str(tmp_path / "a.md2")])
        for each in ("YAMAGI", "q2pro")
    ]
    assert statuses == [0, 1] and "Q2PRO (1024)" in capsys.readouterr().out
    with pytest.raises(oldbones.ArgumentError, match="use quake2, yamagi"):
        document.check("doom")


def with_end(data, end):
    return data[:64] + struct.pack("<i", end) + data[68:]


@pytest.mark.parametrize(
    ("data", "engine"), [(quake.md2(gap=b"g"), "Q2PRO"), (with_end(quake.md2(), 9999), "Yamagi")]
)
def test_offsets_that_an_engine_refuses_are_found_and_mended_by_an_edit(
    data, engine, load_bytes, tmp_path
):
    document = load_bytes(data)
    assert [(each.code, engine in each.message) for each in document.check()] == [("layout", True)]
    document.save(tmp_path / "a.md2")
    assert (tmp_path / "a.md2").read_bytes() == data
    document.models[0].clips[0].reverse()
    assert document.check() == []


def test_ids_limits_on_the_file_and_the_skin(load_bytes):
    data = quake.md2()
    large = load_bytes(data[:8] + struct.pack("<2i", 512, 257) + data[16:]).check("quake2")
    assert "131584 pixels a skin are too many for id's Quake II (131072)" in large[0].message
    padded = load_bytes(with_end(data + bytes(1 << 21), len(data) + (1 << 21))).check()
    assert "bytes in the file are too many for id's Quake II (2097152)" in padded[0].message


@pytest.mark.parametrize(
    ("triangles", "count"), [(quake.TRIANGLES[:3], 1), (quake.TRIANGLES * 2, 4)]
)
def test_gl_commands_with_other_triangles_are_found(triangles, count, load_bytes):
    commands = quake.parse_md2(quake.md2(triangles=triangles)).commands
    (finding,) = load_bytes(quake.md2(commands=commands)).check()
    assert (finding.code, f"in {count} of them" in finding.message) == ("gl-commands", True)


def test_gl_commands_with_other_uvs_are_found(load_bytes):
    document = load_bytes(quake.md2(texel_of=(3, 2, 1)))
    assert [each[1] for each in found(document)] == ["gl-commands"]
    assert document.check("q2pro") == []


def test_uvs_that_only_the_gl_commands_have_are_read_from_those(tmp_path):
    sound, lacking = (
        put(tmp_path / f"{i}.md2", quake.md2(texel_of=of)) for i, of in enumerate([None, (9, 9, 9)])
    )
    uvs = [parts_of(path).models[0].meshes[0].uv_sets[0].uvs for path in (sound, lacking)]
    assert np.array_equal(*uvs) and not oldbones.load(lacking).warnings
    neither = put(tmp_path / "a.md2", quake.md2(texel_of=(9, 9, 9), commands=b""))
    assert "12 corners name texture coordinates" in " ".join(oldbones.load(neither).warnings)


@pytest.mark.parametrize(
    ("times", "is_sound"),
    [((0.1, 0.2), True), ((0.1, 0.2, 0.3, 0.4), True), ((0.1, 0.2, 0.3), False), ((0.5, 1), False)],
)
def test_skin_groups_that_gl_engines_misplay(times, is_sound, load_bytes):
    document = load_bytes(quake.mdl(skins=[times]))
    assert [each[1] for each in found(document)] == ([] if is_sound else ["skin-group"])
    assert document.check("winquake") == []


def test_a_skin_that_the_flood_fill_spoils_is_found_and_kept(load_bytes, tmp_path):
    data = quake.mdl().replace(bytes(range(256)), bytes([7]) * 256)
    document = load_bytes(data)
    assert found(document) == [
        ("warning", "flood-fill", "material", document.models[0].name + "_0")
    ]
    document.save(tmp_path / "a.mdl", fresh=True)
    assert (quake.parse(tmp_path / "a.mdl").skins[0] == 7).all()


def test_an_uneven_frame_group_is_found_and_an_edit_leaves_none(load_bytes, tmp_path):
    names = [b"flame%d" % number for number in range(8)]
    assert found(load_bytes(quake.mdl([((0.1, 0.5), names[:2])])))[0][1] == "frame-group"
    document = load_bytes(quake.mdl([([number / 10 for number in range(1, 9)], names)]))
    document.models[0].clips[0].reduce(0.2)
    assert document.models[0].clips[0].key_count < 8
    document.save(tmp_path / "a.mdl")
    (ends,) = quake.parse(tmp_path / "a.mdl").groups
    assert ends == pytest.approx(0.8 * np.arange(1, len(ends) + 1) / len(ends))


@pytest.mark.parametrize(
    ("clips", "numbers"),
    [
        ({"active": 5, "pow": 4, "idle1": 24, "idle2": 20, "putway": 3}, [4, 8, 52, 55]),
        ({"deploy": 2, "pow1": 2, "pow2": 2, "idle": 2, "holster": 2, "idleb": 9}, [1, 5, 7, 9]),
    ],
)
def test_several_clips_in_a_row_have_one_role(clips, numbers, load_bytes):
    document = load_bytes(quake.md2(quake.frame_names(clips)))
    assert (document.summary()["weapon"], document.check()) == (numbers, [])


def test_a_quake_players_clips_are_checked(load_bytes):
    def codes(lengths):
        return [
            f.code
            for f in load_bytes(quake.mdl(quake.frame_names(quake.QUAKE_PLAYER | lengths))).check()
        ]

    assert (codes({}), codes({"own": 5})) == ([], [])
    assert codes({"stand": 4}) == codes({"axrun": 7}) == ["player-frames"]


def test_quakecs_compiler_gives_each_frame_line_its_number(tmp_path, capsys):
    entries = [b"run01", b"run02", ((0.1, 0.2), [b"flame1", b"flame2"]), b"1", b"run01", b"a b;"]
    entries += quake.frame_names({"death": 12})
    main(["info", "--header", str(put(tmp_path / "a.mdl", quake.mdl(entries)))])
    lines = capsys.readouterr().out
    names = [name for name in lines.split() if name != "$frame"]
    assert names[:3] + names[-1:] == ["run1", "run2", "flame", "death12"] and len(names) == len(
        entries
    )
    # Each function returns a number that its frame's own must have gone into.
    code = "".join(
        f"float() f{i} = {{ return ${name} * 3 + 1000; }};\n" for i, name in enumerate(names)
    )
    put(tmp_path / "a.qc", (lines + code).encode())
    put(tmp_path / "progs.src", b"progs.dat\na.qc\n")
    run("fteqcc", folder=tmp_path)
    compiled = (tmp_path / "progs.dat").read_bytes()
    places = [compiled.index(struct.pack("<f", 3 * i + 1000)) for i in range(len(names))]
    assert places == sorted(places)


def test_a_rapo_has_its_own_texels_and_palette(tmp_path):
    source = put(tmp_path / "a.mdl", quake.rapo())
    parts, stored = parts_of(source), quake.parse(source)
    uvs = parts.models[0].meshes[0].uv_sets[0].uvs.reshape(-1, 3, 2)[:, [0, 2, 1]]
    assert ((uvs * (16, -16) + (-0.5, 15.5)) == stored.texels).all()
    assert stored.texels[1, 0].tolist() == [3, 4]
    assert parts.images[0].palette[[2, 255], :3].tolist() == [[8, 8, 8], [252, 252, 252]]
    with pytest.raises(
        oldbones.Error, match=r"byte \d+: triangle 0 names texture coordinates 5 of 5"
    ):
        oldbones.load(put(source, quake.rapo([(5, 0, 0)] * 4)))


@pytest.mark.parametrize("data", [quake.rapo(), quake.mdl()], ids=["rapo", "idpo"])
@pytest.mark.parametrize("as_rapo", [False, True])
def test_an_edited_uv_arrives_in_either_layout(data, as_rapo, tmp_path):
    def edit(parts):
        parts.models[0].meshes[0].uv_sets[0].uvs[0] = (9.5 / 16, 0.5 / 16)
        parts.models[0].attributes["rapo"] = (int(as_rapo),)

    before = quake.parse(source := put(tmp_path / "a.mdl", data))
    edited(source, edit).write()
    after, before.texels[0, 0] = quake.parse(source), (9, 15)
    assert source.read_bytes().startswith(b"RAPO" if as_rapo else b"IDPO")
    assert (after.texels == before.texels).all() and (after.skins[0] == before.skins[0]).all()
    assert (after.positions[:, after.triangles] == before.positions[:, before.triangles]).all()
    assert (after.positions.shape[1] == 4) == as_rapo

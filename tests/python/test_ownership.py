"""A save replaces the named file and that file's own companions, and nothing else."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import oldbones
from oldbones import _saving, _textures
from oldbones._resolver import Resolver
from support import KNIGHT_MD2, KNIGHT_MDL, judges, nwn, picotron, quake, tomb
from support.cal3d import BANNER, files_in
from support.folders import (
    copy_sample,
    differences,
    edited,
    in_full_colour,
    keeping,
    paint,
    shown,
    texture_files,
    tree,
)
from support.judges import textures
from support.specimens import specimen

RED, BLUE = (255, 0, 0), (0, 0, 255)
TEXTURED = {"md2": KNIGHT_MD2, "nwn": nwn.KNIGHT, "cal3d": BANNER}
with_textures = pytest.mark.parametrize("sample", TEXTURED.values(), ids=TEXTURED)


def colour_of(path):
    (image,) = texture_files(path)
    return tuple(textures.beside(path, in_full_colour(image).name)[0, 0])


def alone(sample, folder):
    """Copies a sample with the files that it uses, and no other model."""
    folder.mkdir(parents=True, exist_ok=True)
    oldbones.load(sample).save(folder / sample.name)
    for image in texture_files(sample):
        shutil.copy(image, folder)
    return folder / sample.name


@with_textures
def test_a_painted_variant_gets_a_texture_of_its_own_and_keeps_to_it(sample, tmp_path):
    original = alone(sample, tmp_path)
    variant = original.with_stem("red")
    with keeping(tmp_path):
        written, _ = edited(original, paint(RED), variant).write()
    assert colour_of(variant) == RED
    assert texture_files(variant)[0].stem == f"red_{sample.stem}"
    assert texture_files(variant)[0] in written
    before = tree(tmp_path)
    edited(original, paint(BLUE), variant).write()
    assert colour_of(variant) == BLUE
    assert differences(before, tree(tmp_path)) == {
        texture_files(variant)[0].name,
        in_full_colour(texture_files(variant)[0]).name,
    }


@pytest.mark.parametrize("sample", [KNIGHT_MD2, BANNER])
def test_a_variant_that_is_painted_and_unpainted_by_turns_piles_up_nothing(sample, tmp_path):
    original = alone(sample, tmp_path)
    variant, listings = original.with_stem("red"), []
    for edit in (paint(RED), lambda _: None, paint(BLUE), lambda _: None):
        edited(original, edit, variant).write()
        listings.append(set(tree(tmp_path)))
    assert all(listing == listings[0] for listing in listings)
    assert shown(variant)[2] == shown(original)[2]


@with_textures
def test_a_models_own_texture_is_replaced_until_another_model_uses_it(sample, tmp_path):
    path = alone(sample, tmp_path)
    names = set(tree(tmp_path)) | ({"knight.tga"} if sample == KNIGHT_MD2 else set())
    edited(path, paint(RED)).write()
    assert (set(tree(tmp_path)), colour_of(path)) == (names, RED)
    oldbones.load(path).save(path.with_stem("twin"))
    edited(path, paint(BLUE)).write()
    assert (colour_of(path), colour_of(path.with_stem("twin"))) == (BLUE, RED)


@pytest.mark.parametrize(
    "other", ["baseq2/models/weapons/v_rail/tris.md2", "baseq2/players/a/b.MD2"]
)
def test_a_skin_that_a_model_elsewhere_in_the_game_names_is_kept(other, tmp_path):
    path = alone(KNIGHT_MD2, tmp_path / "baseq2/models/monsters/knight")
    (tmp_path / other).parent.mkdir(parents=True)
    shutil.copy(path, tmp_path / other)
    before = shown(tmp_path / other)
    edited(path, paint(RED)).write()
    assert shown(tmp_path / other) == before
    assert quake.parse(path).skins == [b"models/monsters/knight/knight_2.pcx"]


def test_a_painted_skin_in_another_folder_of_the_game_is_named_there(tmp_path):
    path = alone(KNIGHT_MD2, tmp_path / "baseq2/models/monsters/knight")
    variant = tmp_path / "baseq2/models/monsters/red/tris.md2"
    variant.parent.mkdir()
    with keeping(tmp_path):
        edited(path, paint(RED), variant).write()
    assert (
        judges.read("darkplaces", variant)
        .meshes[0]
        .material.texture.startswith("models/monsters/red/knight")
    )
    assert colour_of(variant) == RED


def test_a_part_that_a_cfg_one_folder_up_lists_is_kept(tmp_path):
    inner = copy_sample(BANNER, tmp_path / "parts")
    (tmp_path / "outer.cfg").write_text(f"path=parts/\n{inner.read_text()}")
    before, document = shown(tmp_path / "outer.cfg"), oldbones.load(inner)
    document.models[0].clips["dip"].retime(3)
    document.save(inner)
    assert shown(tmp_path / "outer.cfg") == before


@pytest.mark.parametrize(
    "user",
    [
        "newmodel a\nbeginmodelgeom a\nnode emitter a\nparent null\ntexture KNIGHT\nendnode\n",
        "newmodel a\nbeginmodelgeom a\nnode trimesh a\nparent null\nbitmap x\ntexture1 knight\n"
        "verts 3\n0 0 0\n1 0 0\n0 1 0\nfaces 1\n0 1 2 1 0 0 0 0\nendnode\n",
        "texture0 knight\n",
    ],
    ids=["emitter", "normal map", "mtr"],
)
@pytest.mark.parametrize("encoding", ["ascii", "utf-16"])
def test_every_way_that_another_nwn_file_names_a_texture_keeps_it(user, encoding, tmp_path):
    path = alone(nwn.KNIGHT, tmp_path)
    (tmp_path / ("a.mdl" if "newmodel" in user else "a.mtr")).write_text(user, encoding)
    before = (tmp_path / "knight.tga").read_bytes()
    edited(path, paint(RED)).write()
    assert ((tmp_path / "knight.tga").read_bytes(), colour_of(path)) == (before, RED)


def test_a_renamed_nwn_texture_is_a_name_that_the_game_takes_and_has_its_txi(tmp_path):
    original = alone(nwn.KNIGHT, tmp_path)
    (tmp_path / "knight.txi").write_text("blending additive\n")
    for number, name in enumerate(["a very long näme one.mdl", "a very long näme two.mdl"]):
        edited(original, paint((number, 0, 0)), tmp_path / name).write()
        (texture,) = {m.material.texture for m in judges.read("rollnw", tmp_path / name).meshes}
        assert texture == ["a_very_long_n", "a_very_long_n_2"][number]
        assert (tmp_path / f"{texture}.txi").read_text() == "blending additive\n"


def test_a_name_that_is_cut_keeps_the_textures_last_word(tmp_path):
    def rename_and_paint(parts):
        paint((255, 0, 0))(parts)
        for material in (each for each in parts.models[0].materials if each.texture):
            material.texture = "c_drgshad_head"

    path = copy_sample(nwn.KNIGHT, tmp_path)
    (tmp_path / "c_drgshad_head.tga").write_bytes(b"another model's")
    written, _ = edited(path, rename_and_paint, tmp_path / "c_drgred_old.mdl").write()
    assert written[1].name == "c_drgred_head.tga"


def test_a_tga_is_not_written_where_the_game_would_show_a_dds_instead(tmp_path):
    path = alone(nwn.KNIGHT, tmp_path)
    (tmp_path / "knight.dds").write_bytes(nwn.dds(bytes(8)))
    edited(path, paint(RED)).write()
    assert colour_of(path) == RED


def test_a_new_texture_does_not_come_before_one_that_another_model_shows(tmp_path):
    first = alone(KNIGHT_MD2, tmp_path)
    (tmp_path / "knight.pcx").unlink()
    shutil.copy(nwn.KNIGHT.with_suffix(".tga"), tmp_path)
    before = shown(first)
    edited(KNIGHT_MD2, paint(RED), tmp_path / "second.md2").write()
    assert (shown(first), colour_of(tmp_path / "second.md2")) == (before, RED)


@with_textures
def test_a_model_does_not_take_the_namesake_of_its_texture_in_another_folder(sample, tmp_path):
    other = alone(sample, tmp_path)
    edited(other, paint(RED)).write()
    with keeping(tmp_path):
        oldbones.load(sample).save(other.with_stem("plain"))
    assert shown(other.with_stem("plain"))[2] == shown(sample)[2]


def test_an_nwn_texture_is_otherwise_not_copied(tmp_path):
    oldbones.load(nwn.KNIGHT).save(tmp_path / "knight.mdl")
    assert set(tree(tmp_path)) == {"knight.mdl"}


@pytest.mark.parametrize(("name", "format"), [("a.mdl", "nwn-ascii"), ("a.cfg", None)])
def test_a_conversion_leaves_its_inputs_texture(name, format, tmp_path):
    source = tmp_path / "a.md2"
    source.write_bytes(quake.md2(skins=[b"a.tga"]))
    header = bytes([0, 0, 2, *bytes(9), 3, 0, 3, 0, 24, 0])
    (tmp_path / "a.tga").write_bytes(header + bytes(RED[::-1]) * 9)
    for _ in range(2):
        with keeping(tmp_path):
            oldbones.load(source).save(tmp_path / name, format)
    assert colour_of(tmp_path / name) == RED


def test_a_characters_renamed_parts_keep_their_names(tmp_path):
    original, slow = copy_sample(BANNER, tmp_path), tmp_path / "slow.cfg"
    (tmp_path / "slow@dip.caf").write_text("another's")
    for seconds in (5, 7):
        document = oldbones.load(original)
        for clip in document.models[0].clips:
            clip.retime(seconds)
        document.save(slow)
        clips = oldbones.load(slow).models[0].clips
        assert {clip.name: clip.seconds for clip in clips} == {"wave": seconds, "dip": seconds}
    new = {"slow.cfg", "slow@wave.caf", "slow@wave.cpf", "slow_2@dip.caf", "slow@dip.caf"}
    assert differences(tree(BANNER.parent), tree(tmp_path)) == new
    assert (tmp_path / "slow@dip.caf").read_text() == "another's"
    assert {clip.seconds for clip in judges.read("libcal3d", slow).clips.values()} == {7}
    (tmp_path / "copy").mkdir()
    oldbones.load(slow).save(tmp_path / "copy/slow.cfg")
    assert tree(tmp_path / "copy").items() <= tree(tmp_path).items()


def paint_bank(parts):
    parts.images[0].pixels.fill(8)


def test_a_painted_variant_of_an_animation_gets_its_own_bank(tmp_path):
    original = copy_sample(picotron.ROBOT, tmp_path)
    with keeping(tmp_path):
        edited(original, paint_bank, tmp_path / "red.anim").write()
    assert b'gfx="red_robot.gfx"' in picotron.body_of(tmp_path / "red.anim")
    assert (picotron.sprites(tmp_path / "red.anim")[0] == 8).all()


def test_a_bank_in_the_cartridges_folder_is_not_shown_instead_of_the_painted_one(tmp_path):
    (tmp_path / "gfx").mkdir()
    shutil.copy(picotron.BANK, tmp_path / "gfx/0.gfx")
    path = tmp_path / "robot.anim"
    path.write_bytes(b"--[[pod]]" + picotron.body_of(picotron.ROBOT).replace(b"robot.", b"gfx/0."))
    assert not oldbones.load(path).save(path) and len(tree(tmp_path)) == 2
    assert edited(path, paint_bank).write() == ([path, tmp_path / "robot_0.gfx"], [])
    assert (picotron.sprites(path)[0] == 8).all()


@pytest.mark.parametrize(
    ("format", "name", "other"),
    [
        ("picotron-scrub-anm", "a.anm", "A.gfx"),
        ("nwn-ascii", "a.mdl", "a.pwk"),
        ("trle-wad", "a.wad", "a.SAM"),
    ],
)
def test_a_save_is_refused_if_the_game_fixes_a_name_that_is_taken(format, name, other, tmp_path):
    document = oldbones.load(specimen(format, tmp_path / "in"))
    (tmp_path / other).write_text("precious")
    with pytest.raises(oldbones.Error, match=r"a\.\w+ is already there, and is not this model's"):
        document.save(tmp_path / name)
    assert files_in(tmp_path) == {other: b"precious"}


def test_a_wad_that_brings_no_sounds_or_sprites_keeps_those_that_lie_there(tmp_path):
    path = copy_sample(tomb.CRYPT, tmp_path)
    sprites = "SKY_GRAPHICS:SPRITE0 TO SPRITE3 z:\\sky.tga\r\n"
    script = f"SKELETON:Z:\\mine\\bones.prk\r\nMUMMY:Z:\\mummy.prk\r\n{sprites}"
    for suffix, data in ((".sam", b"step.wav\r\n"), (".swd", bytes(99)), (".was", script.encode())):
        path.with_suffix(suffix).write_bytes(data)
    before = tree(tmp_path)
    oldbones.load(tomb.CRYPT2).save(path)
    assert differences(before, tree(tmp_path)) <= {"crypt.wad", "crypt.was"}
    lines = path.with_suffix(".was").read_text().splitlines()
    assert lines == [
        "SKELETON:Z:\\mine\\bones.prk",
        sprites.strip(),
        "FURNITURE0:Z:\\FURNITURE0.prk",
    ]


def test_a_header_is_replaced_only_while_it_holds_nothing_else(tmp_path):
    def save(sample):
        document = oldbones.load(sample)
        _saving.save(document._base, None, "md2", tmp_path / "a.md2", {"header": (1,)})
        return (tmp_path / "a.h").read_text()

    weapon = KNIGHT_MD2.with_stem("blunderbuss")
    assert save(weapon) != save(KNIGHT_MD2) != save(weapon)
    (tmp_path / "a.h").write_text(save(weapon) + "int mine; /* typed */\n")
    with keeping(tmp_path), pytest.raises(oldbones.Error, match=r"a\.h is already there"):
        save(KNIGHT_MD2)


def test_a_skin_that_no_model_names_is_known_by_its_header(tmp_path):
    def unlisted(colour):
        def edit(parts):
            paint(colour)(parts)
            parts.models[0].materials[0].attributes["listed"] = (0,)

        return edit

    original, variant = alone(KNIGHT_MD2, tmp_path), tmp_path / "red.md2"
    for colour in (RED, BLUE):
        edited(original, unlisted(colour), variant).write()
    assert set(tree(tmp_path)) == {
        "knight.md2",
        "knight.pcx",
        "red.md2",
        "red_knight.pcx",
        "red_knight.tga",
    }
    assert tuple(textures.beside(variant, "red_knight.tga")[0, 0]) == BLUE
    likeliest = (_textures.in_folder(Resolver(tmp_path), name)[0].name for name in ("red", "other"))
    assert list(likeliest) == ["red_knight.pcx", "knight.pcx"]


def test_threads_that_save_into_one_folder_keep_their_textures(tmp_path):
    def save(number):
        edited(KNIGHT_MD2, paint((8 * number, 0, 0)), tmp_path / f"m{number}.md2").write()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(save, range(16)))
    assert [colour_of(tmp_path / f"m{n}.md2")[0] for n in range(16)] == list(range(0, 128, 8))


def test_a_document_lists_the_files_that_it_wrote(tmp_path):
    document = oldbones.load(KNIGHT_MD2)
    document.save(tmp_path / "a.md2")
    assert document.written == [tmp_path / "a.md2", tmp_path / "knight.pcx"]
    document.save(tmp_path / "a.md2")
    assert document.written == [tmp_path / "a.md2"]


@pytest.mark.parametrize(
    ("folder", "other", "prefix"),
    [
        ("Models/Secret Client/draft", None, ""),
        ("models/secret", None, ""),
        ("Models/Weapons/Secret", None, ""),
        ("players/secret/work", None, ""),
        ("mod/models/monsters/ogre", None, "models/monsters/ogre/"),
        ("mod/players/ogre", None, "players/ogre/"),
        ("baseq2/models/box", None, "models/box/"),
        ("mod/models/box", "BaseQ2/config.cfg", "models/box/"),
        ("models/mod/models/box", "models/mod/PAK0.PAK", "models/box/"),
    ],
)
def test_a_skins_path_holds_only_a_games_folders(folder, other, prefix, tmp_path):
    (tmp_path / folder).mkdir(parents=True)
    if other:
        (tmp_path / other).parent.mkdir(exist_ok=True)
        (tmp_path / other).touch()
    oldbones.load(KNIGHT_MDL).save(tmp_path / folder / "a.md2")
    assert quake.parse(tmp_path / folder / "a.md2").skins == [f"{prefix}knight_0.pcx".encode()]


def test_the_copy_of_a_cal3d_map_that_is_renamed_is_the_one_named(tmp_path):
    def add_map(parts):
        parts.models[0].materials[0].attributes["map 1"] = "shine.png"

    source = copy_sample(BANNER, tmp_path / "in")
    edited(source, add_map).write()
    (tmp_path / "in/shine.png").write_text("ours")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/shine.png").write_text("another's")
    oldbones.load(source).save(tmp_path / "out/a.cfg")
    found = {path.name: path.read_bytes() for path in texture_files(tmp_path / "out/a.cfg")}
    assert found["a_shine.png"] == b"ours" and found.keys() == {"a_shine.png", "banner.tga"}

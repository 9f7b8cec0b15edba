"""An export leaves alone the files that nobody named, and gives away no folder of the user's."""

import json
import shutil
from pathlib import Path

import bpy
import pytest
import scene
import studio
from every_game import GAMES, active, for_games, load, paint, select
from old_blend import DATA

from support import KNIGHT_MD2, nwn, quake, tomb
from support.folders import copy_sample, in_full_colour, keeping, pixels_of, texture_files, tree
from support.judges.running import run
from support.specimens import posix_only

TARGETS = [("md2", "crate.md2"), ("nwn", "crate.mdl"), ("cal3d", "crate.cfg")]
for_targets = pytest.mark.parametrize(("exporter", "name"), TARGETS)


@pytest.fixture(autouse=True)
def new_file_afterwards():
    yield
    if bpy.data.filepath:
        bpy.ops.wm.read_homefile(use_empty=True)


def crate(colour, name="Image_0"):
    """Makes a scene of one object with a texture, and returns the texture's node."""
    scene.clear()
    item = studio.prisms("crate", (0, 0, 0))
    item.data.materials.append(studio.material(name, (*colour, 1), pictured=True))
    select(item)
    return next(n for n in item.data.materials[0].node_tree.nodes if n.type == "TEX_IMAGE")


def colour_of(path):
    (texture,) = texture_files(path)
    return tuple(pixels_of(in_full_colour(texture))[8, 8] / 255)


def command(*arguments):
    return scene.module("cli.command").main([str(argument) for argument in arguments])


@for_targets
def test_two_models_keep_their_images_and_update_their_own(exporter, name, tmp_path):
    first, second = tmp_path / name, (tmp_path / name).with_stem("barrel")
    listings = []
    for colours in (((1, 0, 0), (0, 0, 1)), ((0, 1, 0), (1, 1, 0)), ((0, 1, 1), (1, 0, 0))):
        for path, colour in zip((first, second), colours, strict=True):
            crate(colour)
            scene.export(path, exporter)
        assert (colour_of(first), colour_of(second)) == colours
        listings.append(set(tree(tmp_path)))
    # An MD2's skin gains a twin once it has a colour that the palette lacks.
    twins = {"crate.tga", "barrel.tga"} if exporter == "md2" else set()
    assert listings[0] | twins == listings[-1]


@pytest.mark.parametrize(("exporter", "name"), TARGETS[1:])
@pytest.mark.parametrize("packed", [False, True])
def test_an_image_that_the_artist_has_opened_is_never_replaced(exporter, name, packed, tmp_path):
    crate((1, 0, 0), "wood")
    (texture,) = texture_files(scene.export(tmp_path / name, exporter))
    # The artist takes up the exported texture, which the model names, and works on it.
    node = crate((1, 0, 0), "other")
    node.image = bpy.data.images.load(str(texture))
    if packed:
        node.image.pack()
    node.image.pixels = [0, 0, 1, 1] * 256
    before = texture.read_bytes()
    assert colour_of(scene.export(tmp_path / name, exporter)) == (0, 0, 1)
    assert texture.read_bytes() == before


@for_games()
def test_a_painted_variant_leaves_the_original(game, tmp_path):
    path = copy_sample(game.path, tmp_path)
    scene.load(path)
    paint(active())
    with keeping(tmp_path):
        scene.export(path.with_stem("variant"), game.exporter)
    with keeping(tmp_path):
        names = set(tree(tmp_path))
        scene.export(path.with_stem("variant"), game.exporter)
    assert set(tree(tmp_path)) == names


@pytest.mark.parametrize("is_taken", [False, True])
def test_without_skins_the_model_is_as_with_them(is_taken, tmp_path):
    if is_taken:
        (tmp_path / "crate.pcx").write_text("another's")
    crate((1, 0, 0))
    bpy.context.object.data.materials.append(studio.material("second", (0, 1, 0, 1), True))
    bpy.context.object.data.polygons[0].material_index = 1
    scene.export(tmp_path / "crate.md2")
    bpy.data.images["second"].pixels[0] = 1
    with keeping(tmp_path):
        scene.export(tmp_path / "crate.md2", skins="NONE")
    (tmp_path / "bare").mkdir()
    scene.export(tmp_path / "bare/crate.md2", skins="NONE")
    assert set(tree(tmp_path / "bare")) == {"crate.md2"}


def test_a_modifier_does_not_blank_an_imported_skin(tmp_path):
    path = copy_sample(KNIGHT_MD2, tmp_path)
    before = pixels_of(tmp_path / "knight.pcx")
    scene.load(path).modifiers.new("Triangulate", "TRIANGULATE")
    scene.export(path)
    assert (pixels_of(texture_files(path)[0]) == before).all()


def test_the_report_lists_the_files_that_were_written(tmp_path):
    load(GAMES["cal3d"])
    for wanted in (set(tree(GAMES["cal3d"].path.parent)), {"banner.cfg"}):
        written = []
        with scene.listening([], written):
            scene.export(tmp_path / "banner.cfg", "cal3d")
        assert {path.name for path in written} == wanted


@pytest.mark.parametrize("typed", ["/home/ann/skin.pcx", "C:\\Users\\ann\\skin.pcx", "~/skin.pcx"])
def test_a_path_from_the_disks_root_does_not_reach_the_file(typed, tmp_path):
    load(GAMES["quake2"]).meshes[0].active_material.oldbones.texture = typed
    assert quake.parse(scene.export(tmp_path / "a.md2")).skins == [b"skin.pcx"]


@for_games("quake2", "nwn", "cal3d")
@pytest.mark.parametrize("name", ["a.fbx", "a.glb"])
def test_gltf_and_fbx_hold_no_folder(game, name, tmp_path, monkeypatch):
    home = tmp_path / "private"
    scene.load(copy_sample(game.path, home))
    bpy.ops.wm.save_as_mainfile(filepath=str(home / "work.blend"))
    monkeypatch.setattr("tempfile.tempdir", str(home))  # On Windows it has the user's name.
    data = scene.export(tmp_path / name, "modern").read_bytes()
    assert b"private" not in data and tmp_path.name.encode() not in data
    said = run("assimp", "info", name, folder=tmp_path)
    assert "Textures (embed.):  1" in said


def source_path():
    return scene.module("scene.sources").source_path(active().source)


@for_games()
@pytest.mark.parametrize("saved_before", [False, True])
def test_the_imported_path_follows_make_paths_relative(game, saved_before, tmp_path):
    home, blend = tmp_path / "a private home", tmp_path / "a private home/work.blend"
    path = copy_sample(game.path, home / "models")
    if saved_before:
        bpy.ops.wm.save_as_mainfile(filepath=str(blend), compress=False)
    scene.load(path)
    scene.export(path.with_stem("copy"), game.exporter)
    bpy.ops.wm.save_as_mainfile(filepath=str(blend), compress=False)
    bpy.ops.file.make_paths_absolute()
    bpy.ops.file.make_paths_relative()
    bpy.ops.wm.save_mainfile(compress=False)
    assert b"home/models" not in blend.read_bytes()
    home.rename(tmp_path / "moved")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "moved/work.blend"))
    assert source_path() == tmp_path / "moved/models" / path.name


def test_the_imported_path_follows_find_missing_files(tmp_path):
    scene.load(copy_sample(tomb.CRYPT, tmp_path / "old"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "work.blend"))
    (tmp_path / "old").rename(tmp_path / "new")
    bpy.ops.file.find_missing_files(directory=str(tmp_path))
    assert source_path() == tmp_path / "new/crypt.wad"


def test_a_relative_path_that_was_found_again_stays_relative(tmp_path):
    blend = tmp_path / "work.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(blend))
    scene.load(copy_sample(tomb.CRYPT, tmp_path / "old"))
    (tmp_path / "old").rename(tmp_path / "new")
    bpy.ops.file.find_missing_files(directory=str(tmp_path))
    bpy.ops.wm.save_mainfile(compress=False)
    assert source_path() == tmp_path / "new/crypt.wad"
    assert str(tmp_path / "new").encode() not in blend.read_bytes()
    bpy.ops.file.make_paths_absolute()
    bpy.ops.wm.save_mainfile()
    assert active().source["oldbones_file"].filepath == str(tmp_path / "new/crypt.wad")


@pytest.mark.parametrize("how", ["open", "append", "link"])
def test_a_path_of_version_1_becomes_one_of_blenders(how, tmp_path):
    old, path = tmp_path / "old.blend", copy_sample(KNIGHT_MD2, tmp_path / "private")
    bpy.ops.wm.read_homefile(use_empty=True)
    model = load(GAMES["quake2"])
    name, block = model.name, model.source
    bpy.data.texts.remove(block.pop("oldbones_file"))
    del block["oldbones_name"]
    block["oldbones_version"], block["oldbones_path"] = 1, json.dumps(str(path))
    bpy.data.libraries.write(str(old), {bpy.context.scene})
    bpy.ops.wm.read_homefile(use_empty=True)
    if how == "open":
        bpy.ops.wm.open_mainfile(filepath=str(old))
    else:
        with bpy.data.libraries.load(str(old), link=how == "link") as (_, wanted):
            wanted.collections = [name]
        bpy.context.scene.collection.children.link(wanted.collections[0])
    source = bpy.data.collections[name].oldbones.source
    assert scene.module("scene.sources").source_path(source) == path
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "new.blend"), compress=False)
    bpy.ops.file.make_paths_relative()
    bpy.ops.wm.save_mainfile(compress=False)
    assert str(path).encode() not in (tmp_path / "new.blend").read_bytes()
    assert scene.module("scene.sources").source_path(source) == path


def test_the_released_blend_is_migrated_as_it_opens():
    bpy.ops.wm.open_mainfile(filepath=str(DATA / "stored_1.blend"), load_ui=False)
    names = {Path(block["oldbones_file"].filepath).name for block in bpy.data.palettes}
    assert {"banner.cfg", "blunderbuss.md2", "crypt.wad2", "robot.anim"} < names


def test_the_commands_blend_holds_no_absolute_path(tmp_path):
    path = copy_sample(nwn.KNIGHT, tmp_path / "private/in")
    bpy.context.preferences.filepaths.use_file_compression = False
    assert command("convert", path, tmp_path / "private/a.blend") == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "private/a.blend"))
    assert bpy.data.images[0].size[0] and source_path() == path
    bpy.ops.wm.save_mainfile(compress=False)
    assert b"private/in" not in (tmp_path / "private/a.blend").read_bytes()


@posix_only
@pytest.mark.parametrize("room", [1000, 70_000], ids=["for no cell", "for the cells"])
def test_a_sheet_on_a_full_disk_fails_and_leaves_the_old_one(room, tmp_path, capfd):
    import resource

    (tmp_path / "a.png").write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with keeping(tmp_path), capfd.disabled():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            with open("/dev/null", "w") as nowhere, pytest.MonkeyPatch.context() as patch:  # noqa: PTH123
                patch.setattr("sys.stderr", nowhere)
                patch.setattr("sys.stdout", nowhere)
                status = command("sheet", KNIGHT_MD2, tmp_path / "a.png", "--rows", 2)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert status == 1 and set(tree(tmp_path)) == {"a.png"}


def test_a_sheet_does_not_replace_the_image_of_an_input(tmp_path, capfd):
    (tmp_path / "a.md2").write_bytes(quake.md2(skins=[b"a.png"]))
    shutil.copy(nwn.KNIGHT.with_suffix(".tga"), tmp_path / "a.png")
    with keeping(tmp_path):
        assert command("sheet", tmp_path, tmp_path) == 1
    assert "a.png is an input" in capfd.readouterr().err


def test_the_command_gives_models_of_like_names_a_file_each(tmp_path, capfd):
    for name in ("a b", "a_b"):
        load(GAMES["quake"]).collection.name = name
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "two.blend"))
    assert command("convert", tmp_path / "two.blend", tmp_path / "out.mdl") == 0
    assert set(tree(tmp_path / "out")) == {"a_b.mdl", "a_b_2.mdl"}
    assert capfd.readouterr().out.count("wrote ") == 2
    (tmp_path / "second.blend").write_text("another input")
    with keeping(tmp_path):
        assert command("convert", tmp_path / "two.blend", tmp_path / "second.blend") == 1

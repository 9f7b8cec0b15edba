"""Whatever a part is called, its name breaks nothing, leads nowhere, and comes back."""

import itertools
import os
import re
import shutil
from pathlib import Path

import bpy
import pytest
import scene
from every_game import GAMES, export, files, files_in, for_games, is_original, load, move

import oldbones
from oldbones import _core
from support import quake
from support.specimens import posix_only

ODD = ['a"]b', "c\\", '["d', "e'].f", "../g", "/h", "..", "i\nj", "caf\udce9", "漢字"]
# They differ only past what any Blender can hold, or just within it.
LONG = ["k" * 260 + "a", "k" * 260 + "b", "é" * 31 + "l", "é" * 31 + "m"]
REFUSALS = re.compile(
    "moves by vertex frames|but the format holds|File name too long|holds no line break"
)


def raw(name):
    return name.encode("utf-8", "surrogateescape")


def odd_frames(game, path):
    names = [raw(name) + number for name in ODD for number in (b"1", b"2")]
    if game.exporter == "md2":
        path.write_bytes(quake.md2(names, skins=[raw(f"{name}.pcx") for name in ODD]))
    else:
        path.write_bytes(quake.mdl(names))


def odd_words(_, path):
    """A name in this format is one word."""
    text = path.read_bytes()
    words = [name for name in ODD + LONG if "\n" not in name]
    model = oldbones.load(path).models[0]
    nodes = [name for name in model.pose().nodes if name != model.name]
    clips = [clip.name for clip in model.clips]
    titles = [ODD[8], ODD[0], *LONG[:3]]
    for old, new in [*zip(nodes, words, strict=False), *zip(clips, titles, strict=True)]:
        for end in (b" ", b"\r", b"\n"):
            text = text.replace(b" " + raw(old) + end, b" " + raw(new) + end)
    path.write_bytes(text.replace(b"bitmap knight", b"bitmap ../../" + raw(ODD[0] + ODD[8])))


def odd_parts(_, path):
    """As far as the writer takes them."""
    base = oldbones.load(path)._contents
    document = _core.to_parts(base.handle)
    names = itertools.cycle(
        [f"{ODD[0]}{ODD[1]}{ODD[7]}{ODD[8]}", "k" * 99 + "a", "k" * 99 + "b", "../g"]
    )
    for model in document.models:
        frames = [frame for mesh in model.meshes for frame in mesh.frames]
        for part in (*model.clips, *model.nodes, *frames, *model.materials):
            part.name = next(names)
        for material in model.materials:
            material.texture = material.texture and f"../{ODD[0]}{ODD[8]}.tga"
    written, _ = _core.write(
        _core.to_handle(document), base.handle, document.format, path.name, {}, {}
    )
    for file in written:
        (path.parent / file.name).write_bytes(file.bytes)


MAKERS = {"md2": odd_frames, "quake_mdl": odd_frames, "nwn": odd_words}


@pytest.fixture
def odd(game, tmp_path):
    """The game's sample with such names."""
    shutil.copytree(game.path.parent, tmp_path / "in")
    path = tmp_path / "in" / game.path.name
    MAKERS.get(game.exporter, odd_parts)(game, path)
    return game._replace(path=path)


def names_in(path):
    found = []
    for model in _core.to_parts(oldbones.load(path)._contents.handle).models:
        frames = [frame for mesh in model.meshes for frame in mesh.frames]
        parts = (model, *model.nodes, *model.meshes, *frames, *model.materials, *model.clips)
        found += [part.name for part in parts] + [each.texture for each in model.materials]
    return found


def require_whole_paths(model):
    for action in model.actions:
        curves = scene.fcurves(model.animated, action)
        assert curves
        for curve in curves:
            model.animated.path_resolve(curve.data_path)
    trees = [material.node_tree for material in bpy.data.materials]
    for block in (*scene.blocks(), *bpy.data.shape_keys, *trees):
        data = getattr(block, "animation_data", None)
        for curve in data.drivers if data else ():
            block.path_resolve(curve.data_path)
            for variable in curve.driver.variables:
                variable.targets[0].id.path_resolve(variable.targets[0].data_path)


NAMED = ("quake2", "quake", "nwn", "cal3d", "picotron")  # a wad has only numbers


@for_games(*NAMED)
def test_names_from_a_file_come_back(odd, tmp_path):
    names = names_in(odd.path)
    assert any('"' in name for name in names) and any("\udce9" in name for name in names)
    load(odd)
    model = load(odd)  # Blender numbers this one's names, and cuts the long ones further
    require_whole_paths(model)
    assert is_original(odd, files(odd))
    move(model)
    for item in model.meshes if model.rig and odd.exporter != "picotron" else ():
        keys = item.data.shape_keys
        for point in (keys.key_blocks[-1].data if keys else item.data.vertices)[:1]:
            point.co.z += 0.1
    shutil.copytree(odd.path.parent, tmp_path / "out")
    odd.operator(filepath=str(tmp_path / "out" / odd.path.name))
    assert not is_original(odd, files_in(tmp_path / "out"))
    assert names_in(tmp_path / "out" / odd.path.name) == names


@for_games("nwn", "cal3d", "picotron")
def test_long_names_come_back_from_a_duplicate(odd):
    for item in load(odd).objects:
        item.select_set(True)
    bpy.ops.object.duplicate()
    assert is_original(odd, files(odd))


@for_games(*NAMED)
def test_the_tools_take_any_names(odd):
    model = load(odd)
    for action in sorted(model.actions, key=lambda action: "café" in action.name):
        bpy.ops.oldbones.set_clip(name=action.name)
        assert model.action == action
    name = scene.module("scene.clips").clip_name(model.action)
    bpy.ops.oldbones.duplicate_clip()
    bpy.ops.oldbones.insert_frame()
    odd.operator(filepath=str(odd.path.with_stem("more")))
    clips = [clip.name for clip in oldbones.load(odd.path.with_stem("more")).models[0].clips]
    assert len(clips) == len(model.actions)
    shown = scene.module("scene.names").displayable
    assert shown(clips[-1]) == shown(f"{name}_copy") or odd.exporter == "cal3d"  # it names a file
    bpy.ops.oldbones.resample_clip(operation="REVERSE")
    if odd.exporter != "picotron":
        bpy.ops.oldbones.check()
    if odd.exporter == "md2":
        bpy.ops.oldbones.write_game_code()
    require_whole_paths(model)
    bpy.ops.oldbones.delete_clip()
    assert is_original(odd, files(odd))


@for_games("quake2", "quake", "nwn")
def test_a_clip_that_is_not_utf8_is_chosen_as_it_shows_and_stays_whole(odd):
    load(odd)
    bpy.ops.oldbones.set_clip(name="café")
    bpy.ops.oldbones.insert_frame()
    odd.operator(filepath=str(odd.path), clips="café")
    assert [clip.name for clip in oldbones.load(odd.path).models[0].clips] == ["caf\udce9"]


@for_games("cal3d")
def test_a_part_finds_bones_whose_names_were_cut(odd):
    model = load(odd)
    scene.load(odd.path.with_name("cloth.cmf"))
    assert len(bpy.data.armatures) == 1 and len(model.rig.children) == 2


def everywhere(game):
    """The operators that take this game's model, and a file name for each."""
    if game.exporter == "picotron":
        return [(game.operator, game.path.name)]
    modern = bpy.ops.export_scene.oldbones_modern
    others = [each for each in GAMES.values() if each.exporter != "picotron"]
    found = [(each.operator, each.path.name) for each in others]
    return [*found, (GAMES["tomb"].operator, "out.wad2"), (modern, "out.glb"), (modern, "out.fbx")]


def require_all_inside(game, root):
    """Each export is refused, or is a file that loads, with nothing written beside its folder."""
    written = 0
    for index, (operator, name) in enumerate(everywhere(game)):
        folder = root / "a" / "b" / str(index)
        folder.mkdir(parents=True)
        before = set(root.rglob("*"))
        try:
            operator(filepath=str(folder / name))
        except RuntimeError as error:
            assert REFUSALS.search(str(error)) and set(root.rglob("*")) == before
            continue
        written += 1
        assert {path.parent for path in set(root.rglob("*")) - before} == {folder}
        if not name.endswith((".glb", ".fbx")):
            assert oldbones.load(folder / name).summary()["clips"], name
    assert written >= len(everywhere(game)) / 2


@for_games("quake2", "nwn", "cal3d")
def test_names_from_a_file_lead_no_export_elsewhere(odd, tmp_path):
    model = load(odd)
    bpy.data.batch_remove(model.actions[2:] if model.rig else [])
    require_all_inside(odd, tmp_path)


@for_games("quake", "tomb", "cal3d", "picotron")
@pytest.mark.parametrize("start", ['../../"]\\\n', "{root}/"], ids=["relative", "absolute"])
def test_names_from_blender_lead_no_export_elsewhere(game, start, tmp_path):
    if game.exporter == "quake_mdl":
        (tmp_path / "small.mdl").write_bytes(quake.mdl())
    model = load(game._replace(path=tmp_path / "small.mdl") if game == GAMES["quake"] else game)
    bpy.data.batch_remove(model.actions[1:])
    shapes = [block for keys in bpy.data.shape_keys for block in keys.key_blocks]
    start = start.format(root=tmp_path)
    for part in [*scene.blocks(), *(model.rig.data.bones if model.rig else ()), *shapes]:
        part.name = start + part.name
    for material in bpy.data.materials:
        material.oldbones.texture = f"{start[-40:]}skin.pcx"
    for image in bpy.data.images:
        image.pixels[0] = 0.5
    require_whole_paths(model)
    require_all_inside(game, tmp_path)


def test_names_lead_no_sprites_elsewhere(tmp_path):
    model, name = load(GAMES["cal3d"]), '../"]\\\n'
    bpy.data.batch_remove(model.actions[1:])
    model.collection.name = model.action.name = name
    scene.add_camera((0, -5, 0), (1.57, 0, 0), 8)
    path = tmp_path / "in" / "out.anim"
    path.parent.mkdir()
    bpy.ops.oldbones.render_sprites(filepath=str(path), width=16, height=16, ticks=60)
    assert set(tmp_path.rglob("*.*")) == {path, path.with_suffix(".gfx")}
    assert [clip.name for clip in oldbones.load(path).models[0].clips] == [name]


@pytest.mark.parametrize("name", ["../../up", "/root", "a\\b", "..", "c:d\n"])
def test_the_dialog_suggests_a_plain_name(name):
    model = load(GAMES["quake2"])
    model.collection.name = name
    suggested = scene.module("scene.models").file_name(model, ".md2")
    assert Path(suggested).suffix == ".md2" and not set(suggested) & set("/\\:\n")
    bpy.ops.oldbones.write_game_code()
    assert "FRAME_run" in next(t for t in bpy.data.texts if t.name.endswith(".h")).as_string()


@posix_only
@for_games()
def test_a_file_and_a_folder_whose_names_are_not_utf8(game, tmp_path):
    folder = tmp_path / os.fsdecode(b"d\xe9j\xe0")
    shutil.copytree(game.path.parent, folder)
    for file in folder.glob(f"{game.path.stem}.*"):
        shutil.copy(file, file.with_stem(os.fsdecode(b"caf\xe9")))
    game = game._replace(path=folder / game.path.with_stem(os.fsdecode(b"caf\xe9")).name)
    load(game)
    scene.save_and_reopen(tmp_path / "kept.blend")
    assert is_original(game, export(game)[0])

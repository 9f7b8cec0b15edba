"""Quake's skins and a player's weapon show as in the game."""

import shutil

import bpy
import numpy as np
import pytest
import scene

from support import KNIGHT_MD2, KNIGHT_MDL, quake


def test_a_missing_skin_is_a_warning(tmp_path):
    (tmp_path / "a.md2").write_bytes(quake.md2(skins=[b"models/gone.pcx"]))
    (tmp_path / "b.md2").write_bytes(quake.md2())
    importing = scene.module("importer")
    for name, warning in (("a.md2", '"models/gone.pcx" was not found'), ("b.md2", "names no skin")):
        _, warnings = importing.import_file(bpy.context, tmp_path / name, importing.Options())
        assert warning in warnings[0]


def test_the_picker_shows_a_folders_images_without_changing_the_file(tmp_path):
    palette = np.arange(256, dtype=np.uint8).repeat(3)
    for name, shade in (("a_i.pcx", 0), ("grunt.PCX", 51), ("major.pcx", 255)):
        (tmp_path / name).write_bytes(quake.pcx(np.full((8, 8), shade, np.uint8), palette))
    item = scene.load_bytes(quake.md2(), tmp_path)
    assert scene.shown_image(item).pixels[0] == pytest.approx(0.2)
    bpy.ops.oldbones.set_skin(filepath=str(tmp_path / "major.pcx"))
    assert scene.shown_image(item).pixels[0] == 1
    assert scene.export(tmp_path / "out.md2").read_bytes() == quake.md2()


def test_a_skin_group_shows_its_images_in_turn(tmp_path):
    item = scene.load_bytes(quake.mdl(skins=[(0.1, 0.4)]), tmp_path)
    mix = next(node for node in item.active_material.node_tree.nodes if node.type == "MIX_RGB")
    factors = []
    for seconds in (0, 0.1, 0.35, 0.4):
        scene.go_to(seconds)
        factors.append(mix.inputs[0].default_value)
    assert factors == [0, 1, 1, 0]


def test_a_weapon_finds_its_skin_in_the_search_folders(tmp_path):
    scene.load(KNIGHT_MDL)
    preferences = bpy.context.preferences.addons[scene.EXTENSION].preferences
    preferences.search_folders = str(KNIGHT_MD2.parent)
    try:
        weapon = shutil.copy(KNIGHT_MD2.with_stem("blunderbuss"), tmp_path)
        bpy.ops.oldbones.attach_weapon(filepath=weapon)
    finally:
        preferences.search_folders = ""
    assert scene.shown_image(bpy.data.objects["blunderbuss"]).size[:] == (128, 128)


def test_a_weapon_plays_along_and_exports_as_it_was(tmp_path):
    (tmp_path / "WEAPON.MD2").write_bytes(
        weapon_file := quake.md2([b"fr_%d" % i for i in range(4)])
    )
    player = scene.load_bytes(
        quake.md2([b"run1", b"run2", b"jump1", b"jump2", b"death1"]), tmp_path
    )
    bpy.ops.oldbones.attach_weapon()
    weapon = bpy.data.objects["WEAPON"]
    bpy.ops.oldbones.set_clip(name="jump")
    np.testing.assert_allclose(
        scene.vertices(0.05, [weapon]), scene.vertices(0.05, [player]), atol=1e-6
    )
    bpy.ops.oldbones.set_clip(name="death")
    scene.go_to(0)
    assert weapon.hide_render
    bpy.ops.oldbones.set_clip(name="run")
    scene.go_to(0)
    assert not weapon.hide_viewport
    bpy.context.view_layer.objects.active = weapon
    assert scene.export(tmp_path / "out.md2").read_bytes() == weapon_file

"""A view weapon's call and a player's clips are made from the sidebar."""

import bpy
import scene
from every_game import active

import oldbones
from support import KNIGHT_MD2, SAMPLES, quake

GUN = SAMPLES / "quake2" / "blunderbuss.md2"


def test_a_weapons_call_comes_from_roles_and_markers(tmp_path):
    scene.load(GUN)
    for clip, kind, seconds in (("pow", "FIRE", 0.2), ("idle", "PAUSE", 0.5)):
        bpy.ops.oldbones.set_clip(name=clip)
        scene.go_to(seconds)
        bpy.ops.oldbones.mark_weapon_frame(kind=kind)
    active().action.name, active().action.oldbones_quake.role = "sway", "IDLE"
    bpy.ops.oldbones.move_clip(by=-2)
    bpy.ops.oldbones.write_game_code(order="WEAPON")
    code = bpy.data.texts["blunderbuss.h"].as_string()
    for part in ("(ent, 4, 11, 31, 35,", "fire_frames[] = {7, 0}", "pause_frames[] = {17, 0}"):
        assert part in code
    path = scene.export(tmp_path / GUN.name, order="WEAPON", header=True)
    assert path.with_suffix(".h").read_text() == code
    assert [c.name for c in oldbones.load(path).models[0].clips] == [
        "active",
        "pow",
        "sway",
        "putway",
    ]


def test_a_player_is_set_up_and_fitted(tmp_path):
    scene.load(KNIGHT_MD2)
    bpy.data.actions["attack"].name = "attak"
    bpy.ops.oldbones.set_up_player()
    assert len(active().actions) == 21
    clips = oldbones.load(scene.export(tmp_path / "tris.md2", order="PLAYER")).models[0].clips
    assert [round(clip.seconds * 10) for clip in clips] == list(quake.PLAYER.values())

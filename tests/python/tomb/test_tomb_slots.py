"""Slots, and moving between games. The numbers and boxes are those that TombLib 1.11 gives."""

from dataclasses import replace

import numpy as np
import pytest

import oldbones
from oldbones import _cli, _core, _slots
from support import tomb
from support.tomb import CRYPT, CRYPT2, TUT1, Wad, parts_of, save_parts
from support.tomb_slots import (
    HOLSTERS,
    LARA,
    clip,
    first_box,
    heights,
    moveable,
    played,
    slots_of,
    wad,
)

AS_MADE = [-500, -700, -40, 380, 768, 100]
CLASSIC = ["TR1", "TR2", "TR3", "TR4", "TR5"]


def moved(folder, source, target, *models):
    """Returns the new wad, and the warnings as one text."""
    out = folder / "out.wad2"
    warnings = oldbones.load(wad(folder / "in.wad2", source, *models)).save(out, game=target)
    return out, "\n".join(warnings)


def back_in_tr4(path):
    oldbones.load(path).save(path.with_name("back.wad2"), game="TR4")
    return path.with_name("back.wad2")


@pytest.mark.parametrize(
    ("game", "number", "name", "there"),
    [
        ("TR1", 7, "WOLF", ("WOLF", 100)),
        ("TR1X", 18, "TYRANNOSAUR", ("TYRANNOSAUR", 109)),
        ("TR2", 45, "YETI", ("YETI", 229)),
        ("TR2X", 162, "M16_ITEM", ("HK_ITEM", 964)),
        ("TR3", 70, "SHIVA", ("SHIVA", 244)),
        ("TR4", 41, "BADDY_1", ("BADDY1", 174)),
        ("TR4", 93, "HAMMERHEAD", ("SHARK", 129)),
        ("TR4", 95, "SAS", ("SAS_CAIRO", 176)),
        ("TR4", 115, "DART_EMITTER", ("DART_EMITTER", 369)),
        ("TR4", 376, "MEMCARD_LOAD_INV_ITEM", ("PC_LOAD_INV_ITEM", 990)),
        ("TR4", 398, "AI_GUARD", ("AI_GUARD", 1040)),
        ("TRNG", 465, "MOTOR_BOAT", ("SPEEDBOAT", 55)),
        ("TR5", 89, "IMP", ("IMP", 283)),
    ],
)
def test_a_slot_goes_to_tomb_engine_and_back(game, number, name, there, tmp_path):
    out, said = moved(tmp_path, game, "TEN", moveable(f"MOVEABLE_{number}"))
    assert (slots_of(tmp_path / "in.wad2"), slots_of(out), said) == ([(name, number)], [there], "")
    assert oldbones.load(out).save(tmp_path / "back.wad2", game=game) == []
    assert slots_of(tmp_path / "back.wad2") == [(name, number)]


@pytest.mark.parametrize(
    ("source", "name", "target", "slot"),
    [
        ("TR1", "TYRANNOSAUR", "TR3", ("TYRANNOSAUR", 287)),
        ("TR2", "SHARK", "TR4", ("HAMMERHEAD", 93)),
        ("TR4", "SIXSHOOTER_ITEM", "TR5", ("REVOLVER_ITEM", 347)),
        ("TR4", "BINOCULAR_GRAPHICS", "TR5", ("BINOCULAR_GRAPHICS", 456)),
        ("TR3", "ANIMATING1", "TR4", ("ANIMATING1", 427)),
        ("TR1", "CUTSCENE_ACTOR1", "TR2", ("CUTSCENE_ACTOR1", 97)),
        ("TR1", "PANTHER", "TR1X", ("PANTHER", 14)),
        ("TR4", "STATIC_12", "TR2", ("FURNITURE2", 12)),
    ],
)
def test_classic_games_share_what_both_have(source, name, target, slot, tmp_path):
    out, said = moved(tmp_path, source, target, moveable(name))
    assert (slots_of(out), said) == ([slot], "")


@pytest.mark.parametrize(
    ("source", "name", "target", "other"),
    [
        ("TR4", "VEHICLE_EXTRA", "TEN", "ANIMATING1"),
        ("TR1", "PANTHER", "TEN", "LION"),
        ("TR1", "PANTHER", "TR5", "ANIMATING1"),
        ("TR2", "LARA", "TEN", "LARA_SKIN"),
        ("TEN", "SAS", "TR4", "ANIMATING1"),
        ("TEN", "HAMMERHEAD", "TR4", "ANIMATING1"),
        ("TEN", "ANIMATING17", "TR4", "ANIMATING1_MIP"),
        ("TEN", "MOVEABLE_470", "TR4", "ANIMATING1"),
        ("TEN", "STATIC_500", "TR4", "PLANT0"),
    ],
)
def test_a_slot_that_is_not_the_same_thing_is_named(source, name, target, other, tmp_path):
    out, said = moved(tmp_path, source, target, moveable(name))
    assert slots_of(out)[0][0] == other
    assert said == f"{name} has no slot in this game, so it goes into {other}"


def test_a_game_with_no_place_for_a_model_refuses_it(tmp_path):
    with pytest.raises(oldbones.CantHoldError, match="no free ANIMATING slot for SPHINX"):
        moved(tmp_path, "TR4", "TR2", moveable("SPHINX"))


def test_the_very_thing_gets_a_slot_before_a_likeness(tmp_path):
    out, said = moved(
        tmp_path, "TR2", "TEN", moveable("YELLOW_EEL", (-1, 0)), moveable("BARRACUDA")
    )
    found = {model.name: len(model.nodes) for model in parts_of(out).models}
    assert found == {"BARRACUDA": 1, "ANIMATING1": 2}
    assert "YELLOW_EEL has no slot" in said


@pytest.mark.parametrize("game", CLASSIC)
def test_each_slot_has_a_name_of_its_own_and_comes_back(game, tmp_path):
    names = _core.slot_names(oldbones.load(CRYPT)._base, _slots.options_for(game))
    assert len(set(names.values())) == len(names) > 280
    chosen = [name for numbered, name in names.items() if numbered.startswith("MOVEABLE")]
    exact = 0
    for name in chosen[::7]:
        out, said = moved(tmp_path, game, "TEN", moveable(name))
        if "has no slot" not in said and name != "PC_SAVE_INV_ITEM":
            oldbones.load(out).save(tmp_path / "back.wad2", game=game)
            assert slots_of(tmp_path / "back.wad2")[0][0] == name.replace("PC_LOAD", "MEMCARD_LOAD")
            exact += 1
    assert exact > len(chosen) / 14


def test_lara_and_trngs_slots_are_warned_of(tmp_path):
    _, said = moved(tmp_path, "TEN", "TR4", moveable("LARA", LARA), moveable("KAYAK"))
    assert "LARA has the animations of TombEngine, but Tomb Raider 4 needs its own" in said
    assert "KAYAK goes into a slot that only TRNG has" in said
    assert moved(tmp_path, "TEN", "TRNG", moveable("KAYAK"))[1] == ""


@pytest.mark.parametrize(
    ("game", "name"), [("TR4", "SHOTGUN_ANIM"), ("TR4", "GRENADE_GUN_ANIM"), ("TR2", "M16_ANIM")]
)
def test_a_slung_weapon_changes_places_with_the_torso(game, name, tmp_path):
    out, said = moved(tmp_path, game, "TEN", moveable(name, LARA))
    old, new = (parts_of(path).models[0] for path in (tmp_path / "in.wad2", out))
    shift = (new.meshes[7].positions - old.meshes[14].positions).reshape(-1, 3)
    assert shift.tolist() == [[0, 20, 200]] * 8
    assert heights(new) == [*range(100, 107), 314, *range(108, 114), 107]
    assert "now mesh 7" in said
    oldbones.load(out).save(tmp_path / "back.wad2", game=game)
    for was, now in zip(old.meshes, parts_of(tmp_path / "back.wad2").models[0].meshes, strict=True):
        assert np.array_equal(was.positions, now.positions)


def test_meshes_are_numbered_depth_first_whatever_the_order_of_nodes(tmp_path):
    parts = parts_of(wad(tmp_path / "in.wad2", "TR4", moveable("SHOTGUN_ANIM", LARA)))
    model, order = parts.models[0], [0, 1, 4, 7, 8, 11, 14, 2, 5, 9, 12, 3, 6, 10, 13]
    model.nodes = [model.nodes[i] for i in order]
    for node in model.nodes[1:]:
        node.parent = order.index(node.parent)
    for part in model.meshes:
        part.node = order.index(part.node)
    model.clips[0].tracks = []
    save_parts(parts, tmp_path / "out.wad2", game=(18,))
    assert heights(parts_of(tmp_path / "out.wad2").models[0])[7::7] == [314, 107]


@pytest.mark.parametrize(
    ("source", "name", "target", "slot"),
    [
        ("TR4", "PISTOLS_ANIM", "TEN", ""),
        ("TR4", "SHOTGUN_ANIM", "TR5", ""),
        ("TR4", "SHOTGUN_ANIM", "TEN", "ANIMATING1"),
        ("TEN", "SHOTGUN_ANIM", "TEN", "HK_ANIM"),
    ],
)
def test_other_sets_keep_their_meshes(source, name, target, slot, tmp_path):
    parts = parts_of(wad(tmp_path / "in.wad2", source, moveable(name, LARA)))
    parts.models[0].attributes["slot_name"] = slot
    assert save_parts(parts, tmp_path / "out.wad2", **_slots.options_for(target)) == ""
    assert heights(parts_of(tmp_path / "out.wad2").models[0]) == list(range(100, 115))


def test_holsters_get_laras_tree_and_their_own_again(tmp_path):
    out, said = moved(tmp_path, "TR4", "TEN", moveable("LARA_HOLSTERS_UZIS", HOLSTERS))
    there, back = (parts_of(path).models[0] for path in (out, back_in_tr4(out)))
    assert said.endswith("changed for TombEngine: the holsters are now meshes 1 and 4 of 15")
    assert ([node.parent for node in there.nodes], heights(there)[1:5:3]) == (LARA, [104, 108])
    assert ([node.parent for node in back.nodes], heights(back)[4:9:4]) == (HOLSTERS, [104, 108])
    assert [node.translation[0] for node in back.nodes] == [
        i * (i not in (4, 8)) for i in range(17)
    ]


def test_holsters_that_were_never_converted_stay_as_they_are(tmp_path):
    out, said = moved(tmp_path, "TEN", "TR4", moveable("LARA_HOLSTERS", HOLSTERS))
    assert (heights(parts_of(out).models[0]), said) == (list(range(100, 117)), "")


@pytest.mark.parametrize(
    ("game", "name", "joins"), [("TR4", "HAIR", 1), ("TR3", "HAIR_PRIMARY", 0)]
)
def test_the_hairs_meshes_meet(game, name, joins, tmp_path):
    out, _ = moved(tmp_path, game, "TEN", moveable(name, (-1, 0, 1)))
    points = oldbones.load(out).models[0].pose().vertices.reshape(3, 2, 4, 3)
    assert np.allclose(points[:-1, 1], points[1:, 0]) == joins


def test_an_expanding_platform_moves_by_half_a_sector(tmp_path):
    out, _ = moved(tmp_path, "TR4", "TEN", moveable("EXPANDING_PLATFORM"))
    assert first_box(oldbones.load(out)) == [-500, -1212, -40, 380, 256, 100]
    assert oldbones.load(out).models[0].pose().bounds[0].tolist() == [-500, -1212, -40]
    assert oldbones.load(back_in_tr4(out)).models[0].pose().bounds[0].tolist() == AS_MADE[:3]


@pytest.mark.parametrize(
    ("game", "name", "box", "only_first"),
    [
        ("TR4", "ANIMATING11", AS_MADE, False),
        ("TR4", "ANIMATING12", [0] * 6, False),
        ("TR5", "ANIMATING12", AS_MADE, False),
        ("TR4", "FIREROPE", [0] * 6, False),
        ("TR4", "TURN_SWITCH", [-256, -256, -40, 256, 256, 100], False),
        ("TR5", "TURN_SWITCH", AS_MADE, False),
        ("TR4", "FALLING_BLOCK2", [-500, -700, -32, 380, 768, 100], True),
        ("TR4", "FLOOR_TRAPDOOR1", [-512, -512, -32, 256, 1024, 100], True),
        ("TR5", "TWOBLOCK_PLATFORM", [-512, -512, -32, 256, 1024, 100], True),
        ("TR4", "BRIDGE_TILT1", [-512, -512, -40, 256, 1024, 100], True),
        ("TR3", "PUSHABLE_OBJECT_CLIMBABLE1", [-512, -512, -40, 256, 1024, 100], True),
        ("TR4", "PUSHABLE_OBJECT1", AS_MADE, False),
    ],
)
def test_boxes_become_tomb_engines(game, name, box, only_first, tmp_path):
    out, said = moved(tmp_path, game, "TEN", moveable(name, clips=[clip(), clip()]))
    assert first_box(oldbones.load(out)) == pytest.approx(box)
    assert first_box(oldbones.load(out), 1) == pytest.approx(AS_MADE if only_first else box)
    assert ("is changed for TombEngine" in said) == (box != AS_MADE)


def test_every_model_of_a_large_wad_is_changed(tmp_path):
    models = (moveable(f"MOVEABLE_{n}", clips=[clip(sounds=[12])]) for n in range(1, 99))
    out, _ = moved(tmp_path, "TR1", "TEN", *models)
    assert {number for model in parts_of(out).models for number in played(model)} == {383}


@pytest.mark.parametrize("name", ["ANIMATING14", "FALLING_BLOCK"])
def test_boxes_come_back(name, tmp_path):
    out, _ = moved(tmp_path, "TR4", "TEN", moveable(name))
    assert first_box(oldbones.load(back_in_tr4(out))) == pytest.approx(AS_MADE)


def test_the_laser_head_gets_the_sphere_of_the_games_code(tmp_path):
    out, _ = moved(tmp_path, "TR5", "TEN", moveable("LASERHEAD"))
    assert b"W2SphC\x0c" + np.array([0, 100, -70], "<f4").tobytes() in out.read_bytes()


@pytest.mark.parametrize(
    ("name", "first", "wanted"),
    [
        ("SWITCH_TYPE1", 0, [(1, 0), (0, 1), (0, 1)]),
        ("SWITCH_TYPE1", 1, [(1, 0), (0, 1), (0, 1)]),
        ("SWITCH_TYPE7", 0, [(0, 1), (1, 0), (0, 1)]),
    ],
)
def test_a_switch_rests_in_state_1_first(name, first, wanted, tmp_path):
    clips = [clip(first, goal=1 - first), clip(1 - first, goal=first), clip(goal=1, seconds=1)]
    out, _ = moved(tmp_path, "TR4", "TEN", moveable(name, clips=clips))
    clips = parts_of(out).models[0].clips
    assert [(*c.attributes["state"], *c.events[0].attributes["goal"]) for c in clips] == wanted


@pytest.mark.parametrize(
    ("source", "target", "before", "after", "lacking"),
    [
        ("TR4", "TEN", [0, 369], [0, 369], ""),
        ("TRNG", "TEN", [5, 1000], [5, 1000], "1000"),
        ("TR1", "TEN", [31, 12], [31, 383], ""),
        ("TEN", "TR1", [31, 383], [31, 12], ""),
        ("TR1", "TR4", [31, 12], [31, 12], "12"),
        ("TR5", "TEN", [91, 92, 91], [91, 92, 91], "91, 92"),
    ],
)
def test_sounds_get_the_games_numbers(source, target, before, after, lacking, tmp_path):
    out, said = moved(tmp_path, source, target, moveable("DARTS", clips=[clip(sounds=before)]))
    assert played(parts_of(out).models[0]) == after
    assert said.partition("which keep their numbers: ")[2] == lacking


def test_sprites_get_the_games_slots(tmp_path):
    parts = parts_of(CRYPT2)
    parts.attributes["sprites"] = tuple(n for slot in (463, 470) for n in (slot, -1, 0, 0, 0, 0))
    save_parts(parts, tmp_path / "in.wad2")
    said = oldbones.load(tmp_path / "in.wad2").save(tmp_path / "a.wad2", game="TEN")
    assert said == ["TombEngine has no slot for the sprites of slot 470, so they are left out"]
    assert set(parts_of(tmp_path / "a.wad2").attributes["sprites"][::6]) == {1354}
    assert set(parts_of(back_in_tr4(tmp_path / "a.wad2")).attributes["sprites"][::6]) == {463}


def test_a_wad_is_tomb_raider_4s(tmp_path):
    source = wad(tmp_path / "in.wad2", "TEN", moveable("BADDY2"), moveable("LARA_HOLSTERS", LARA))
    oldbones.load(source).save(tmp_path / "a.wad")
    assert [row[:2] for row in Wad(tmp_path / "a.wad").moveables] == [(13, 17), (43, 1)]
    with pytest.raises(oldbones.ArgumentError, match=r"save a \.wad2 for TombEngine"):
        oldbones.load(source).save(tmp_path / "b.wad", game="TEN")


@pytest.mark.parametrize(("name", "game"), [("a.wad2", "TR6"), ("a.wad2", 4), ("a.md2", "TR4")])
def test_a_game_that_makes_no_sense_is_refused(name, game, tmp_path):
    with pytest.raises(oldbones.ArgumentError, match="game"):
        oldbones.load(CRYPT).save(tmp_path / name, game=game)
    assert not list(tmp_path.iterdir())


def test_its_own_game_changes_nothing(tmp_path):
    oldbones.load(CRYPT2).save(tmp_path / "a.wad2", game="tr4")
    assert (tmp_path / "a.wad2").read_bytes() == CRYPT2.read_bytes()


@pytest.mark.parametrize("command", [["convert"], ["resample", "--fps", "30"]])
def test_the_command_line_takes_a_game(command, tmp_path):
    assert _cli.main([*command, str(CRYPT2), str(tmp_path / "a.wad2"), "--game", "ten"]) == 0
    assert slots_of(tmp_path / "a.wad2") == [("SKELETON", 255), ("FURNITURE0", 10)]


def unnamed_wolf(path):
    """Its meshes and clips have no names, as in a .wad."""
    model = moveable("WOLF", clips=[replace(clip(seconds=0.5), name="")])
    model.meshes[0].name = ""
    return wad(path, "TR1", model, replace(moveable("STATIC_12"), clips=[]))


def test_numbered_names_find_named_slots(tmp_path):
    source = unnamed_wolf(tmp_path / "a.wad2")
    models = oldbones.load(source).models
    assert (models["MOVEABLE_7"].name, models["STATIC_12"].name) == ("WOLF", "FURNITURE2")
    assert models["WOLF"].clips["MOVEABLE_7_000"].name == "WOLF_000"
    assert ("MOVEABLE_7" in models, "MOVEABLE_70" in models) == (True, False)
    with pytest.raises(KeyError, match="no model 'MOVEABLE_8'"):
        models["MOVEABLE_8"]
    picks = ["--model", "MOVEABLE_7", "--clips", "MOVEABLE_7_000"]
    for command in (["convert"], ["resample", "--seconds", "1"]):
        out = tmp_path / f"{command[0]}.wad2"
        assert _cli.main([*command, str(source), str(out), *picks]) == 0
        assert slots_of(out)[0] == ("WOLF", 7)


def test_parts_with_numbered_names_keep_their_bytes(tmp_path):
    source = unnamed_wolf(tmp_path / "a.wad2")
    parts = parts_of(source)
    wolf = parts.models[0]
    for part in (wolf, *wolf.meshes, *wolf.clips):
        assert part.name.startswith("WOLF")
        part.name = part.name.replace("WOLF", "MOVEABLE_7")
    save_parts(parts, tmp_path / "b.wad2", source)
    assert (tmp_path / "b.wad2").read_bytes() == source.read_bytes()


def test_two_statics_in_one_slot_stay_in_a_wad_and_part_in_a_wad2(tmp_path):
    double = Wad(CRYPT)
    double.sections["statics"] *= 2
    document = oldbones.load(double.write(tmp_path / "in.wad"))
    document.save(tmp_path / "a.wad")
    assert (tmp_path / "a.wad").read_bytes() == (tmp_path / "in.wad").read_bytes()
    said = document.save(tmp_path / "a.wad2")
    assert "two models are for the slot FURNITURE0, so the second goes into PLANT0" in said
    assert slots_of(tmp_path / "a.wad2")[1:] == [("PLANT0", 0), ("FURNITURE0", 10)]


def test_two_moveables_in_one_slot_of_a_wad2_are_named(tmp_path):
    data = wad(
        tmp_path / "in.wad2", "TR4", moveable("UZI_ANIM"), moveable("FLARE_ANIM")
    ).read_bytes()
    slot = data.index(b"\x07\x06W2Mesh")
    (tmp_path / "in.wad2").write_bytes(data := data[:slot] + b"\x02" + data[slot + 1 :])
    document = oldbones.load(tmp_path / "in.wad2")
    assert "the slot UZI_ANIM has two models" in document.save(tmp_path / "a.wad2")[0]
    assert (tmp_path / "a.wad2").read_bytes() == data
    assert "second goes into ANIMATING1" in document.save(tmp_path / "b.wad2", fresh=True)[0]


@tomb.needs_corpus
def test_a_stock_wad_goes_to_tomb_engine_whole(tmp_path):
    document = oldbones.load(TUT1)
    document.save(tmp_path / "a.wad2", game="TEN")
    models = {model.name: model for model in parts_of(tmp_path / "a.wad2").models}
    assert len(models) == len(document.models)
    sizes = {name: [len(m.positions.flat) // 3 for m in models[name].meshes] for name in models}
    assert sizes["LARA_HOLSTERS_PISTOLS"] == [48, 24, 48, 48, 24, *[48] * 10]
    assert sizes["CROSSBOW_ANIM"][7::7] == [56, 48]


def test_a_command_takes_no_models_out_of_another_wad(tmp_path, capsys):
    level = wad(tmp_path / "level.wad2", "TR4", moveable("DOG"), moveable("BAT"))
    before, command = level.read_bytes(), ["convert", str(CRYPT), str(level)]
    assert _cli.main(command) == 1
    assert "would lose BAT, DOG" in capsys.readouterr().err
    assert level.read_bytes() == before
    assert _cli.main([*command, "--overwrite"]) == 0
    assert _cli.main(command) == 0

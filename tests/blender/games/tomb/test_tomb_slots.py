"""Models go into other games' wads from Blender, with their sounds."""

import bpy
import pytest
import scene

import oldbones
from support.tomb import CRYPT, Wad, parts_of
from support.tomb_slots import (
    HOLSTERS,
    LARA,
    clip,
    heights,
    moveable,
    samples_beside,
    slots_of,
    wad,
    write_sounds,
)


def export(path, **options):
    return scene.export(path, "wad", **options)


def select_all():
    for item in bpy.data.objects:
        item.select_set(True)


def noisy(folder, slot, number):
    """All have one name, each in a folder of its own."""
    (folder := folder / slot).mkdir()
    made = wad(folder / "made.wad2", "TR4", moveable(slot, clips=[clip(sounds=[number])]))
    oldbones.load(made).save(folder / "a.wad")
    return write_sounds(folder / "a.wad", {number: [f"{slot}.wav"]})


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize("target", ["NEW", "OTHER"])
@pytest.mark.parametrize("name", ["a.wad", "a.wad2"])
def test_models_of_several_wads_bring_their_sounds(name, target, fresh, tmp_path):
    wanted = {5: "BAT", 9: "DOG", 300: "MUMMY"}
    for number, slot in wanted.items():
        scene.load(noisy(tmp_path, slot, number))
    if target == "OTHER":
        oldbones.load(noisy(tmp_path, "SPHINX", 7)).save(tmp_path / name)
        wanted[7] = "SPHINX"
    select_all()
    out = export(tmp_path / name, target=target, fresh=fresh)
    assert samples_beside(out) == {number: [f"{slot}.wav"] for number, slot in wanted.items()}


@pytest.mark.parametrize("target", ["SOURCE", "NEW", "OTHER"])
def test_laras_things_go_to_tomb_engine(target, tmp_path):
    models = moveable("GRENADE_GUN_ANIM", LARA), moveable("LARA_HOLSTERS", HOLSTERS)
    scene.load(wad(tmp_path / "in.wad2", "TR4", *models))
    select_all()
    out = wad(tmp_path / "out.wad2", "TEN", moveable("LARA_HOLSTERS"))
    export(out, target=target, game="TR2" if target == "OTHER" else "TEN")
    assert slots_of(out) == [("GRENADE_ANIM", 8), ("LARA_HOLSTERS", 17)]
    weapon, holsters = map(heights, parts_of(out).models)
    assert (weapon[7::7], holsters[1:5:3], len(holsters)) == ([314, 107], [104, 108], 15)


@pytest.mark.parametrize(("game", "slot"), [("TR1", 18), ("TR2X", 214), ("TR3", 287)])
def test_the_exporter_knows_the_early_games(game, slot, tmp_path):
    scene.load(wad(tmp_path / "in.wad2", "TEN", moveable("TYRANNOSAUR")))
    assert slots_of(export(tmp_path / "a.wad2", target="NEW", game=game)) == [("TYRANNOSAUR", slot)]


def test_a_game_left_in_the_dialog_changes_neither_the_imported_wad_nor_a_wad(tmp_path):
    source = wad(tmp_path / "in.wad2", "TR4", moveable("BADDY_1"))
    before = source.read_bytes()
    scene.load(source)
    assert export(source, game="TEN").read_bytes() == before
    assert Wad(export(tmp_path / "a.wad", game="TEN")).moveables[0].slot == 41


def test_a_catalogue_that_changed_since_the_import_stays(tmp_path):
    source = tmp_path / "a.wad2"
    oldbones.load(noisy(tmp_path, "BAT", 5)).save(source)
    scene.load(source).children[0].data.vertices[0].co.z -= 0.1
    catalogue = source.with_suffix(".xml")
    catalogue.write_bytes(catalogue.read_bytes().replace(b"BAT.wav", b"new.wav"))
    before = source.read_bytes()
    assert export(source).read_bytes() != before
    assert samples_beside(source) == {5: ["new.wav"]}


def test_the_importer_takes_numbered_names():
    scene.load(CRYPT, models="MOVEABLE_35, STATIC_10")
    assert sorted(bpy.data.collections.keys()) == ["FURNITURE0", "SKELETON"]


def test_the_command_takes_a_game(tmp_path):
    main = scene.module("cli.command").main
    assert main(["convert", str(CRYPT), str(tmp_path / "a.wad2"), "--game", "ten"]) == 0
    assert slots_of(tmp_path / "a.wad2")[0] == ("SKELETON", 255)
    with pytest.raises(SystemExit):
        main(["convert", str(CRYPT), str(tmp_path / "a.wad"), "--game", "ten"])


def test_the_search_offers_the_slots_of_the_models_game(tmp_path):
    search = scene.module("games.tomb.slots").search
    scene.load(wad(tmp_path / "in.wad2", "TR1", moveable("WOLF")))
    imported, own = bpy.data.collections["WOLF"], bpy.data.collections.new("own")
    assert search(imported.oldbones_tomb, bpy.context, "rat big") == [
        ("BIG_RAT", "MOVEABLE_16"),
        ("BIG_RAT_SWIMMING", "MOVEABLE_17"),
    ]
    assert search(own.oldbones_tomb, bpy.context, "baddy1")[0] == ("BADDY1", "TombEngine")


def own_cube():
    bpy.ops.mesh.primitive_cube_add(size=0.5)
    for frame in (1, 10):
        bpy.context.object.rotation_euler.z = frame / 10
        bpy.context.object.keyframe_insert("rotation_euler", frame=frame)


def test_own_work_joins_a_levels_wad_and_replaces_its_own(tmp_path):
    level = wad(tmp_path / "level.wad2", "TEN", moveable("BADDY1"), moveable("BAT"))
    own_cube()
    with pytest.raises(RuntimeError, match=r'TombEngine has no slot "BADDY_2".* such as BADDY1'):
        export(level, slots="BADDY_2")
    with pytest.raises(RuntimeError, match="holds other models"):
        export(level)
    for _ in range(2):
        export(level, slots="YETI")
        assert {name for name, _ in slots_of(level)} == {"BADDY1", "BAT", "YETI"}
    for slot in ("DOG", "BAT"):
        assert [name for name, _ in slots_of(export(tmp_path / "own.wad2", slots=slot))] == [slot]


def test_another_wads_old_findings_are_only_counted(tmp_path, capfd):
    noisy_clips = [clip(sounds=[400 + number]) for number in range(12)]
    made = wad(tmp_path / "a.wad2", "TR4", moveable("DOG", clips=noisy_clips), moveable("BAT"))
    oldbones.load(made).save(tmp_path / "a.wad")
    own_cube()
    bpy.context.object.animation_data.action.pose_markers.new("sound 500").frame = 5
    capfd.readouterr()
    export(tmp_path / "a.wad", target="OTHER", slots="MUMMY")
    said = capfd.readouterr().out
    assert "sound 500" in said and "sound 400" not in said
    assert "12 more warnings" in said


def test_a_scaled_moveable_goes_as_much_faster(tmp_path):
    scene.load(CRYPT, models="SKELETON", root_motion=True)
    rig = next(item for item in bpy.data.objects if item.pose)
    bpy.ops.oldbones.set_clip(index=1)
    bpy.context.scene.frame_set(10)
    way = rig.matrix_world.translation.y - rig.location.y
    rig.scale = (2, 2, 2)
    rig.users_collection[0].oldbones_tomb.root_motion = True
    bpy.context.scene.frame_set(10)
    assert rig.matrix_world.translation.y - rig.location.y == pytest.approx(2 * way)
    old, new = (
        [each.attributes["speed"][0] for each in parts_of(path).models[0].clips]
        for path in (CRYPT, export(tmp_path / "a.wad"))
    )
    assert way and new == [2 * speed for speed in old]

"""Make Game Model, and what a model that was made with it can do."""

import bpy
import numpy as np
import pytest
import scene
import shown
import studio
from every_game import active, select
from snapshot import snapshot

import oldbones
from support import KNIGHT_MD2
from support.gltf import Gltf
from support.tomb import CRYPT, parts_of

FORMATS = {"QUAKE": "quake-mdl", "QUAKE2": "md2", "NWN": "nwn", "TOMB": "wad2", "CAL3D": "cal3d"}
each_game = pytest.mark.parametrize("game", FORMATS)


def make(game, item=None, **options):
    item = item or studio.walker(ik=False)
    bpy.context.view_layer.update()
    select(item)
    bpy.ops.oldbones.make_model(game=game, **options)
    return active()


def cube(size=1):
    bpy.ops.mesh.primitive_cube_add(size=size)
    return bpy.context.object


def exported(game, folder, **options):
    shown.export(FORMATS[game], folder, **options)
    return parts_of(folder / shown.TARGETS[FORMATS[game]].file).models[0]


@each_game
def test_the_selection_becomes_the_active_model_and_exports_alone(game, tmp_path):
    bystander = studio.prisms("Bystander", (3, 0, 0))
    studio.walker(ik=False)
    model = make(game, bpy.data.objects["Body"])
    model.collection.oldbones_quake.keeps_origin = True
    model.collection.oldbones_nwn.shadow_meshes = False
    assert (model.name, [item.name for item in model.objects]) == ("Walker", ["Body", "Walker"])
    assert [action.name for action in model.actions] == ["crouch", "kick", "twist"]
    document, warnings = shown.export(FORMATS[game], tmp_path)
    assert not [each for each in warnings if "came from" in each]
    bpy.data.objects.remove(bystander)
    bpy.ops.oldbones.set_clip(name="kick")
    assert shown.error(document, FORMATS[game], 1, 25, clip=1) < 0.008


@each_game
@pytest.mark.parametrize("subject", ["rig", "shape keys", "object"])
def test_the_clip_tools_and_the_checks_work(game, subject, tmp_path):
    item = studio.walker(ik=False) if subject == "rig" else cube()
    if subject == "shape keys":
        studio.key(studio.shape_key(item), "value", (1, 0), (25, 1))
        studio.key(item, "rotation_euler", (1, (0, 0, 0)))
    model = make(game, item)
    count = len(model.actions)
    bpy.ops.oldbones.add_clip(name="extra", frames=24)
    if subject == "object":
        studio.key(item, "location", (0, (0, 0, 0)), (24, (0, 0, 1)))
    bpy.ops.oldbones.duplicate_clip(name="copy")
    bpy.ops.oldbones.resample_clip(operation="SECONDS", seconds=2)
    bpy.ops.oldbones.move_clip(by=-1)
    if subject == "object":
        bpy.ops.oldbones.resample_clip(operation="REVERSE")
        bpy.ops.oldbones.insert_frame()
        bpy.ops.oldbones.delete_frame()
    clips = exported(game, tmp_path).clips[count:]
    assert [(clip.name, round(clip.seconds)) for clip in clips] == [("copy", 2), ("extra", 1)]
    bpy.ops.oldbones.check()
    findings = bpy.context.window_manager.oldbones.findings
    assert "refused" not in [finding.code for finding in findings]


def test_quakes_flags_and_skins(tmp_path):
    item = cube()
    for name, colour in (("Red", (1, 0, 0, 1)), ("Blue", (0, 0, 1, 1))):
        item.data.materials.append(studio.material(name, colour, pictured=True))
    make("QUAKE", item, kind="ITEM").collection.oldbones_quake.flags = 8
    bpy.ops.oldbones.set_skin(index=1)
    model = exported("QUAKE", tmp_path)
    images = parts_of(tmp_path / "a.mdl").images
    assert model.attributes["flags"] == (8,)
    assert [image.palette[image.pixels.ravel()[-1], :3].argmax() for image in images] == [0, 2]


def test_choosing_a_skin_spares_a_mesh_of_several_materials():
    make("QUAKE")
    with pytest.raises(RuntimeError, match="several materials"):
        bpy.ops.oldbones.set_skin(index=1)


def test_neverwinter_nights_kind_supermodel_and_events(tmp_path):
    model = make("NWN", kind="DOOR")
    assert model.collection.oldbones_nwn_clips.kind == "DOOR"
    model.collection.oldbones_nwn.supermodel = "a_ba"
    model.actions[1].pose_markers.new("hit").frame = 13
    part = exported("NWN", tmp_path)
    assert (part.attributes["classification"], part.attributes["supermodel"]) == ("Door", "a_ba")
    assert [(event.name, event.time) for event in part.clips[1].events] == [("hit", 0.5)]


def test_tomb_raiders_slot_states_and_commands_without_their_previews(tmp_path):
    model = make("TOMB")
    settings, (crouch, kick, _) = model.collection.oldbones_tomb, model.actions
    settings.slot_name, settings.root_motion = "BADDY_1", True
    crouch.oldbones_tomb.state, crouch.oldbones_tomb.speed = 4, 20
    crouch.oldbones_tomb.next_clip = kick
    bpy.ops.oldbones.set_clip(name="crouch")
    bpy.ops.oldbones.add_row(table="COMMANDS")
    bpy.context.scene.frame_set(9)
    part = exported("TOMB", tmp_path)
    first = part.clips[0].attributes
    assert (part.name, first["state"], first["next_animation"]) == ("BADDY_1", (4,), (1,))
    assert (first["speed"], len(part.clips[0].events)) == ((20,), 1)
    settings.root_motion = False
    assert shown.error(oldbones.load(tmp_path / "a.wad2"), "wad2", 1, 25) < 0.006


@pytest.mark.parametrize(("kind", "slot"), [("STATIC", "PLANT0"), ("MOVEABLE", "ANIMATING1")])
def test_the_kind_chooses_between_statics_and_moveables(kind, slot, tmp_path):
    make("TOMB", cube(), kind=kind)
    assert exported("TOMB", tmp_path).name == slot


def test_a_model_far_from_its_size_is_offered_a_fit(tmp_path):
    sizes = scene.module("scene.sizes")
    model = make("NWN", cube(190))
    assert "190 m" in sizes.misfit(model)
    bpy.ops.oldbones.fit_model()
    assert not sizes.misfit(model)
    assert exported("NWN", tmp_path).meshes[0].positions.max() == pytest.approx(0.95)


@each_game
def test_it_is_exported_again_in_one_click_after_reopening(game, tmp_path):
    make(game)
    with pytest.raises(RuntimeError, match="not exported yet"):
        bpy.ops.oldbones.export_again()
    (first := tmp_path / "first").mkdir()
    exported(game, first, clips="kick")
    scene.save_and_reopen(first / "work.blend")
    scene.save_and_reopen(first / "work.blend")
    moved = first.rename(tmp_path / "moved")
    bpy.ops.wm.open_mainfile(filepath=str(moved / "work.blend"))
    bpy.ops.oldbones.set_clip(name="kick")
    bpy.ops.oldbones.resample_clip(operation="SECONDS", seconds=2)
    bpy.ops.oldbones.export_again()
    clips = oldbones.load(moved / shown.TARGETS[FORMATS[game]].file).models[0].clips
    assert [(clip.name, shown.seconds_of(clip, FORMATS[game])) for clip in clips] == [("kick", 2)]
    bpy.ops.wm.read_homefile(use_empty=True)


def test_exporting_again_into_a_wad_keeps_its_slot_and_the_other_models(tmp_path):
    path = tmp_path / "a.wad2"
    oldbones.load(CRYPT).save(path)
    make("TOMB")
    scene.export(path, "wad", target="OTHER")
    for _ in range(2):
        bpy.ops.oldbones.export_again()
    assert [m.name for m in oldbones.load(path).models] == ["SKELETON", "ANIMATING1", "FURNITURE0"]


def test_it_is_undone_whole():
    select(studio.walker(ik=False))
    before = snapshot()
    bpy.ops.ed.undo_push()
    bpy.ops.oldbones.make_model(game="NWN")
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert snapshot() == before


def test_making_it_again_changes_its_game_and_adds_the_selection():
    first = make("NWN")
    select(first.rig, studio.prisms("Hat", (0, 0, 2)))
    bpy.ops.oldbones.make_model(game="QUAKE2", kind="PLAYER")
    assert (active().collection, active().format) == (first.collection, "md2")
    assert len(active().objects) == 3


def test_an_object_that_is_added_next_is_part_of_it():
    collection = make("NWN").collection
    assert cube().users_collection == (collection,)


def test_refusals_change_nothing():
    with pytest.raises(RuntimeError, match="select the objects"):
        bpy.ops.oldbones.make_model(game="NWN")
    scene.load(KNIGHT_MD2)
    before = snapshot()
    with pytest.raises(RuntimeError, match="was imported"):
        bpy.ops.oldbones.make_model(game="NWN")
    with pytest.raises(RuntimeError, match="no kind DOOR; it has MOVEABLE, STATIC"):
        bpy.ops.oldbones.make_model(game="TOMB", kind="DOOR")
    assert snapshot() == before


def stash(item, track, path, *keys):
    studio.key(item, path, *keys)
    item.animation_data.action.name = f"{item.name}_{track}"
    studio.push_down(item)
    last = item.animation_data.nla_tracks[-1]
    last.name, last.mute = track, True


@pytest.fixture
def turret():
    """One object plays `scan`, and two others play `fire`, in which a flash shows."""
    base, barrel, flash = (
        studio.prisms(n, (0, 0, z)) for z, n in enumerate(("base", "gun", "flash"))
    )
    barrel.parent = flash.parent = base
    stash(base, "scan", "rotation_euler", (1, (0, 0, 0)), (25, (1, 0, 0)))
    stash(barrel, "fire", "location", (1, (0, 0, 0)), (13, (0, 1, 0)))
    stash(flash, "fire", "hide_viewport", (1, True), (5, False), (13, True))
    base.rotation_euler = barrel.location = (0, 0, 0)
    return make("QUAKE2", base)


def clips_of(model):
    frames = model.meshes[0].frames
    runs = {clip.name: clip.tracks[0].values.ravel().astype(int) for clip in model.clips}
    return {name: np.array([frames[i].positions for i in run]) for name, run in runs.items()}


def test_clips_of_several_objects_are_all_listed_and_choosing_one_changes_no_other(
    turret, tmp_path
):
    before = clips_of(exported("QUAKE2", tmp_path))
    assert sorted(action.name for action in turret.actions) == ["base_scan", "fire"]
    assert {name: each.shape[:2] for name, each in before.items()} == {
        "base_scan": (11, 90),
        "fire": (6, 90),
    }
    for name in ("fire", "base_scan"):
        bpy.ops.oldbones.set_clip(name=name)
        assert bool(bpy.data.objects["gun"].animation_data.action) == (name == "fire")
        bpy.context.scene.frame_set(7)
        after = clips_of(exported("QUAKE2", tmp_path))
        assert all(np.array_equal(before[key], after[key]) for key in before)


def test_the_clip_tools_take_the_other_objects_along(turret, tmp_path):
    fire = clips_of(exported("QUAKE2", tmp_path))["fire"]
    bpy.ops.oldbones.set_clip(name="fire")
    bpy.ops.oldbones.duplicate_clip(name="back")
    bpy.ops.oldbones.resample_clip(operation="REVERSE")
    bpy.ops.oldbones.set_clip(name="fire")
    bpy.ops.oldbones.resample_clip(operation="SECONDS", seconds=1)
    bpy.ops.oldbones.set_clip(name="base_scan")
    bpy.ops.oldbones.delete_clip()
    after = clips_of(exported("QUAKE2", tmp_path))
    assert sorted(after) == ["back", "fire"]
    gun = slice(20, 30)
    assert after["back"][::-1, gun] == pytest.approx(fire[:, gun], abs=0.5)
    assert after["fire"][::2, gun] == pytest.approx(fire[:, gun], abs=0.5)
    bpy.ops.oldbones.set_clip(name="fire")
    bpy.ops.oldbones.delete_clip()
    assert list(clips_of(exported("QUAKE2", tmp_path))) == ["back"]


def test_objects_that_move_are_sent_to_gltf_but_not_to_fbx(turret, tmp_path):
    assert Gltf(scene.export(tmp_path / "a.glb", "modern")).channels("fire")
    with pytest.raises(RuntimeError, match="moves as objects"):
        bpy.ops.export_scene.oldbones_modern(filepath=str(tmp_path / "a.fbx"))

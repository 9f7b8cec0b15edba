"""An imported model that gains something keeps all that did not change."""

import bpy
import numpy as np
import pytest
import scene
import shown
import studio
from every_game import GAMES, export, files, for_games, is_original, load

import oldbones
from support.tomb import parts_of

both_quakes = for_games("quake2", "quake")
jointed = for_games("nwn", "tomb", "cal3d")


def exported(game, folder, **options):
    return parts_of(scene.export(folder / game.path.name, game.exporter, **options))


def names(model):
    frames = [frame.name for frame in model.meshes[0].frames]
    return frames, [material.texture for material in model.materials], model.attributes


def join(model, item):
    bpy.context.scene.collection.objects.unlink(item)
    model.collection.objects.link(item)
    return item


def gap_to_blender(path, clip, seconds):
    bpy.ops.oldbones.set_clip(index=clip)
    document = oldbones.load(path)
    found = document.models[0].pose(clip, seconds).vertices * document.metres_per_unit
    return shown.gap(found, shown.points(30 * seconds))


@for_games("quake2", "quake", "nwn", "tomb", "cal3d")
def test_its_strips_are_its_clips(game):
    load(game)
    assert is_original(game, files(game, clip_source="NLA"))


@both_quakes
def test_a_modifier_that_changes_nothing_changes_no_byte(game):
    item = load(game).meshes[0]
    item.modifiers.new("Wave", "WAVE").height = 0
    assert is_original(game, files(game))


@both_quakes
@pytest.mark.parametrize("kind", ["MIRROR", "SOLIDIFY", "WAVE"])
def test_a_modifier_keeps_the_frames_names_and_the_skins(game, kind, tmp_path):
    load(game).meshes[0].modifiers.new("New", kind)
    before, after = parts_of(game.path), exported(game, tmp_path)
    assert names(after.models[0]) == names(before.models[0])
    assert [image.pixels.tobytes() for image in after.images] == [
        i.pixels.tobytes() for i in before.images
    ]
    assert gap_to_blender(tmp_path / game.path.name, 1, 0.3) < 0.015


def test_a_new_rig_adds_its_clip_and_leaves_the_old_frames(tmp_path):
    game = GAMES["quake2"]
    model = load(game)
    item, rig = model.meshes[0], studio.link("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("root").tail.y = 1
    bpy.ops.object.mode_set(mode="OBJECT")
    item.vertex_groups.new(name="root").add(range(len(item.data.vertices)), 1, "REPLACE")
    item.modifiers.new("Armature", "ARMATURE").object = item.parent = rig
    studio.key(rig.pose.bones["root"], "location", (0, (0, 0, 0)), (30, (0, 0, 1)))
    rig.animation_data.action.name = "rise"
    bpy.context.view_layer.objects.active = item
    before, after = parts_of(game.path).models[0], exported(game, tmp_path).models[0]
    assert [clip.name for clip in after.clips] == [*(clip.name for clip in before.clips), "rise"]
    old, new = before.meshes[0].frames, after.meshes[0].frames
    assert all(np.array_equal(a.positions, b.positions) for a, b in zip(old, new, strict=False))
    assert (new[-1].positions - new[-11].positions)[:, 2] == pytest.approx(32, abs=0.4)
    assert after.materials[0].texture == before.materials[0].texture


@both_quakes
def test_a_mesh_that_follows_the_hidden_old_one_replaces_it(game, tmp_path):
    model = load(game)
    old = model.meshes[0]
    new = join(model, studio.link("New", old.data.copy()))
    # Removing the shape keys one by one would leave their Key behind, which spoils later saves.
    bpy.data.batch_remove([new.data.shape_keys])
    new.modifiers.new("Follow", "SURFACE_DEFORM").target = old
    with bpy.context.temp_override(object=new):
        bpy.ops.object.surfacedeform_bind(modifier="Follow")
    old.hide_set(True)
    before, after = parts_of(game.path).models[0], exported(game, tmp_path).models[0]
    assert names(after) == names(before)
    assert len(after.meshes[0].corners) == len(before.meshes[0].corners)
    assert gap_to_blender(tmp_path / game.path.name, 1, 0.3) < 0.015


def test_a_second_mesh_is_drawn_into_every_skin(tmp_path):
    game = GAMES["quake"]
    model = load(game)
    model.meshes[0].data.materials.append(studio.material("Red", (1, 0, 0, 1), pictured=True))
    hat = join(model, studio.prisms("Hat", (0, 0, 2)))
    hat.data.materials.append(studio.material("Blue", (0, 0, 1, 1)))
    before, after = parts_of(game.path), exported(game, tmp_path)
    assert names(after.models[0])[0] == names(before.models[0])[0]
    assert len({image.pixels.tobytes() for image in after.images}) == 2
    assert gap_to_blender(tmp_path / game.path.name, 1, 0.3) < 0.015


@jointed
def test_a_hidden_mesh_stays_until_a_new_one_takes_its_place(game, tmp_path):
    model = load(game)
    model.meshes[0].hide_set(True)
    assert is_original(game, files(game))
    join(model, studio.prisms("New", (0, 0, 1)))
    assert f'"{model.meshes[0].name}" is hidden' in export(game)[1]


@jointed
def test_a_constraint_that_does_nothing_changes_no_byte(game):
    bone = load(game).rig.pose.bones[1]
    bone.constraints.new("LIMIT_ROTATION").influence = 0
    assert is_original(game, files(game))


@jointed
def test_a_new_object_that_spins_on_a_bone(game, tmp_path):
    model = load(game)
    blade = join(model, studio.prisms("Blade", (0.3, 0, 0)))
    blade.parent, blade.parent_type = model.rig, "BONE"
    blade.parent_bone = model.rig.data.bones[1].name
    blade.data.materials.append(studio.material("Red", (1, 0, 0, 1), pictured=True))
    blade.data.materials.append(studio.material("Blue", (0, 0, 1, 1)))
    blade.data.polygons[0].material_index = 1
    studio.key(blade, "rotation_euler", (0, (0, 0, 0)), (30, (0, 0, 3)))
    for other in (o for o in bpy.data.objects if o not in [*model.objects, blade]):
        other.hide_render = True
    before, after = parts_of(game.path).models[0], exported(game, tmp_path).models[0]
    assert [clip.name for clip in after.clips] == [clip.name for clip in before.clips]
    assert gap_to_blender(tmp_path / game.path.name, 0, 0.3) < 0.01


@jointed
def test_the_armatures_scale_and_keyed_travel_arrive(game, tmp_path):
    model = load(game)
    for other in (o for o in bpy.data.objects if o not in model.objects):
        other.hide_render = True
    model.rig.location, model.rig.scale = (0, 0, 0), (1.5, 1.5, 1.5)
    studio.key(model.rig, "location", (0, (0, 0, 0)), (12, (0, 0, 0.5)))
    exported(game, tmp_path)
    assert gap_to_blender(tmp_path / game.path.name, 0, 0.3) < 0.015


def test_a_model_that_names_no_skin_gets_none_by_baking(tmp_path):
    model = load(GAMES["quake2"])
    model.meshes[0].active_material.oldbones.listed = False
    (players := tmp_path / "players").mkdir()
    source = scene.export(players / "tris.md2", skins="ALL")
    scene.clear()
    scene.load(source).modifiers.new("Wave", "WAVE")
    written = parts_of(scene.export(tmp_path / "tris.md2")).models[0]
    before = parts_of(source).models[0]
    assert written.materials == before.materials == []
    assert np.array_equal(written.meshes[0].uv_sets[0].uvs, before.meshes[0].uv_sets[0].uvs)

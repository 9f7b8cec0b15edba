"""An export ends in a list that lasts, and its dialog starts at the model's own file."""

import bmesh
import bpy
import pytest
import scene
from every_game import active

from support import KNIGHT_MD2, KNIGHT_MDL, nwn
from support.checks import aurora
from support.tomb import CRYPT


def report():
    return scene.module("scene.reports").current(bpy.context)


def exported(path, exporter=None, **options):
    """Returns what a script is warned of."""
    said = []
    with scene.listening(said):
        scene.export(path, exporter, **options)
    return said


def test_an_error_is_first_and_the_closing_line_says_so(tmp_path, capfd):
    rig = scene.load_bytes(aurora(name="source", node="n" * 32), tmp_path)
    bpy.data.actions["wave"].oldbones_nwn.transtime = 9
    scene.export(tmp_path / "other.mdl", "nwn")
    first, *others = report().entries
    assert first.is_error
    assert report().title == "other.mdl fails in the game"
    bpy.ops.oldbones.select_culprit(finding=0)
    assert rig.data.bones.active.name == "n" * 32
    bpy.ops.oldbones.repair(finding=1 + [each.code for each in others].index("transtime"))
    assert bpy.data.actions["wave"].oldbones_nwn.transtime < 9
    assert ", but it fails in the game, with 1 error" in capfd.readouterr().out


@pytest.mark.parametrize("source", [KNIGHT_MD2.with_stem("blunderbuss"), KNIGHT_MDL])
@pytest.mark.parametrize("tool", ["insert_frame", "delete_frame"])
def test_a_frame_more_or_less_leads_to_its_clip(source, tool, tmp_path):
    scene.load(source)
    first = active().action
    getattr(bpy.ops.oldbones, tool)()
    bpy.ops.oldbones.set_clip(index=2)
    said = exported(tmp_path / source.name)
    assert len([each for each in said if "by number" in each]) == 1
    bpy.ops.oldbones.select_culprit(finding=0)
    assert active().action == first


@pytest.mark.parametrize("source", [KNIGHT_MD2, KNIGHT_MDL])
def test_a_clip_after_the_last_is_silent(source, tmp_path):
    scene.load(source)
    bpy.ops.oldbones.set_clip(index=len(active().actions) - 1)
    bpy.ops.oldbones.add_clip(name="dance")
    assert exported(tmp_path / source.name) == []


def test_like_messages_are_one_row_and_each_has_its_object(tmp_path):
    body = scene.load(KNIGHT_MD2)
    for name in ("hat", "belt"):
        item = bpy.data.objects.new(name, bpy.data.meshes.new(name))
        bpy.context.scene.collection.objects.link(item)
        item.parent = body
    assert len(exported(tmp_path / "a.md2")) == 2
    assert report().rows == [[0, 1]]
    for place in (0, 1):
        bpy.ops.oldbones.select_culprit(finding=place)
        assert f'"{bpy.context.object.name}" is not exported' in report().entries[place].message


def test_each_model_keeps_its_list_and_an_edit_dates_it(tmp_path):
    knight = scene.load(KNIGHT_MD2)
    scene.export(tmp_path / "a.md2")
    bpy.ops.oldbones.set_clip(index=1)
    bpy.context.view_layer.update()
    scene.go_to(0.2)
    assert not report().is_stale
    knight.data.uv_layers[0].data[0].uv.x += 0.1
    bpy.context.view_layer.update()
    assert report().is_stale
    scene.load(KNIGHT_MDL)
    assert report() is None
    scene.export(tmp_path / "b.mdl")
    bpy.context.view_layer.objects.active = knight
    assert report().title == "Exported a.md2"


@pytest.mark.parametrize(
    "edit",
    [
        lambda: setattr(active().collection.oldbones_nwn, "supermodel", "a_ba"),
        lambda: setattr(active().rig.data.bones[1], "name", "neck2"),
        lambda: bpy.ops.oldbones.insert_frame(),
        lambda: (bpy.ops.oldbones.copy_frame(), scene.go_to(0.3), bpy.ops.oldbones.paste_frame()),
    ],
    ids=["model", "bone", "frame", "pose"],
)
def test_any_edit_dates_the_list(edit):
    scene.load(nwn.KNIGHT)
    bpy.ops.oldbones.check()
    edit()
    bpy.context.view_layer.update()
    assert report().is_stale


def test_what_the_file_had_before_is_counted_apart(tmp_path):
    scene.load_bytes(aurora(name="source", transtime=9), tmp_path)
    bpy.ops.oldbones.check()
    assert report().tally == "1 old warning"
    scene.export(tmp_path / "source.mdl", "nwn")
    assert report().tally == ""


def test_encoding_anew_still_tells_of_moved_frames(tmp_path):
    scene.load(KNIGHT_MDL)
    bpy.ops.oldbones.insert_frame()
    assert "by number" in " ".join(exported(tmp_path / "knight.mdl", fresh=True))


def fine_ball():
    """Returns a mesh whose faces are all split apart, under an armature that is active."""
    bpy.ops.mesh.primitive_uv_sphere_add(segments=48, ring_count=32)
    bpy.ops.object.shade_smooth()
    item, mesh = bpy.context.object, bmesh.new()
    mesh.from_mesh(item.data)
    bmesh.ops.split_edges(mesh, edges=mesh.edges)
    mesh.to_mesh(item.data)
    bpy.ops.object.armature_add()
    item.parent = item.modifiers.new("Armature", "ARMATURE").object = bpy.context.object
    bpy.ops.oldbones.make_model(game="QUAKE", kind="ITEM")
    return item


def limits():
    return [n for n, each in enumerate(report().entries) if each.code == "engine-limit"]


@pytest.mark.parametrize("ratio", [None, 0.9])
def test_repair_thins_out_a_mesh_just_enough_and_without_holes(ratio):
    item = fine_ball()
    if ratio:
        item.modifiers.new("Mine", "DECIMATE").ratio = ratio
        item.modifiers.move(1, 0)
    bpy.ops.oldbones.check()
    bpy.ops.oldbones.select_culprit(finding=limits()[0])
    assert bpy.context.object == item
    bpy.ops.oldbones.repair(finding=limits()[0])
    assert not limits()
    assert [each.type for each in item.modifiers] == ["WELD", "DECIMATE", "ARMATURE"]
    mesh = bmesh.new()
    mesh.from_object(item, bpy.context.evaluated_depsgraph_get())
    assert not any(edge.is_boundary for edge in mesh.edges)
    item.modifiers[1].ratio *= 1.2
    bpy.ops.oldbones.check()
    assert limits()


def test_repair_leaves_a_mesh_with_shape_keys_alone():
    item = fine_ball()
    item.shape_key_add()
    bpy.ops.oldbones.check()
    with scene.listening(said := []):
        bpy.ops.oldbones.repair()
    assert "has shape keys" in " ".join(said)
    assert len(item.modifiers) == 1


@pytest.mark.parametrize(
    "edit",
    [
        lambda clip: setattr(clip, "frame_rate", 8),
        lambda clip: setattr(clip, "state_name", "77"),
        lambda clip: setattr(clip.commands[0], "number", 5),
    ],
    ids=["rate", "state", "command"],
)
def test_a_clips_settings_date_the_list(edit):
    scene.load(CRYPT, models="SKELETON")
    bpy.ops.oldbones.set_clip(index=1)
    bpy.ops.oldbones.check()
    clip = active().action.oldbones_tomb
    clip.commands_index = len(clip.boxes) + 1
    assert not report().is_stale
    edit(clip)
    assert report().is_stale


def test_a_refusal_is_listed(tmp_path):
    scene.load(KNIGHT_MD2)
    with pytest.raises(RuntimeError, match="there is no folder"):
        scene.export(tmp_path / "nowhere" / "a.md2")
    assert (report().title, [each.code for each in report().entries]) == (
        "Not exported",
        ["refused"],
    )


def test_a_culprit_in_another_model_of_the_wad(tmp_path):
    scene.load(CRYPT)
    models = scene.module("scene.models")
    skeleton = models.SceneModel.of(bpy.data.collections["SKELETON"])
    other = next(c for c in bpy.data.collections if c != skeleton.collection)
    models.make_active(bpy.context, skeleton)
    bpy.ops.oldbones.set_clip(index=0)
    bpy.ops.oldbones.move_clip(by=1)
    models.make_active(bpy.context, models.SceneModel.of(other))
    scene.export(tmp_path / "a.wad", "wad")
    [place] = [i for i, each in enumerate(report().entries) if "other numbers" in each.message]
    bpy.ops.oldbones.select_culprit(finding=place)
    assert (active().name, active().action) == ("SKELETON", skeleton.actions[0])
    assert report().title == "Exported a.wad"


def test_every_import_sets_the_frame_range():
    scene.load(KNIGHT_MD2)
    bpy.context.scene.frame_end = 999
    scene.load(nwn.KNIGHT)
    assert abs(bpy.context.scene.frame_end - active().action.frame_end) <= 1


def test_the_format_menu_follows_and_changes_the_extension():
    options = bpy.context.window_manager.operator_properties_last("export_scene.oldbones_wad")
    options.filepath = "my.level.WAD2"
    assert options.file_type == "WAD2"
    options.file_type = "TRW"
    assert options.filepath == "my.level.trw"
    options.property_unset("filepath")


def test_the_picker_adds_each_folder_once(tmp_path):
    preferences = bpy.context.preferences.addons[scene.EXTENSION].preferences
    try:
        for name in ("a", "b", "a"):
            bpy.ops.oldbones.add_search_folder(directory=f"{tmp_path / name}/")
        assert preferences.search_folders == f"{tmp_path / 'a'};{tmp_path / 'b'}"
    finally:
        preferences.search_folders = ""

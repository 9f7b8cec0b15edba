"""What artists do to any scene gives a right export, or a clear message."""

import addon_utils
import bpy
import pytest
import scene
from every_game import (
    GAMES,
    WITH_RIGS,
    active,
    edit,
    export,
    files,
    for_games,
    is_original,
    load,
    move,
    select,
    select_model,
)

import oldbones
from support import ROOT

tools = bpy.ops.oldbones
TOMB = GAMES["tomb"]
_edited = {}


@pytest.fixture(autouse=True)
def one_scene_and_no_libraries():
    yield
    if len(bpy.data.scenes) > 1 or bpy.data.libraries:
        bpy.ops.wm.read_homefile(use_empty=True)


@pytest.fixture
def edited(game):
    """The files that an edit gives when nothing else has happened."""
    if game not in _edited:
        edit(load(game))
        _edited[game] = files(game)
        assert _edited[game][game.path.name] and not is_original(game, _edited[game])
        scene.clear()
    return _edited[game]


def read_back(game, folder, **options):
    game.operator(filepath=str(folder / game.path.name), **options)
    return oldbones.load(folder / game.path.name)


def in_library(model, folder):
    """The arguments that append or link it."""
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "library.blend"), copy=True)
    place = folder / "library.blend" / "Collection"
    return {"directory": str(place), "filename": model.name}


def activate_selected():
    select(*sorted(bpy.context.selected_objects, key=lambda item: item.type))
    return active()


@for_games()
def test_undo_and_redo(game):
    bpy.ops.ed.undo_push()
    load(game)
    bpy.ops.ed.undo_push()
    move(active())
    tools.duplicate_clip(name="again")
    bpy.ops.ed.undo_push()
    changed = files(game)
    assert not is_original(game, changed)
    bpy.ops.ed.undo()
    assert is_original(game, files(game))
    bpy.ops.ed.undo()
    assert not scene.blocks()
    bpy.ops.ed.redo()
    assert is_original(game, files(game))
    bpy.ops.ed.redo()
    assert files(game) == changed


@for_games()
def test_undo_brings_a_deleted_model_back(game):
    load(game)
    bpy.ops.ed.undo_push()
    bpy.data.batch_remove(bpy.data.objects[:] + bpy.data.collections[:])
    bpy.data.orphans_purge(do_recursive=True)
    assert not scene.blocks()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert is_original(game, files(game))


def test_undo_takes_back_a_sound():
    load(TOMB)
    bpy.ops.ed.undo_push()
    tools.add_sound(sample="creak.wav")
    bpy.ops.ed.undo_push()
    with_sound = files(TOMB)
    assert b"creak" in with_sound["crypt.sam"]
    bpy.ops.ed.undo()
    assert is_original(TOMB, files(TOMB))
    bpy.ops.ed.redo()
    assert files(TOMB) == with_sound


@for_games()
def test_a_file_imported_twice_is_two_models(game, edited):
    first = load(game)
    edit(load(game))
    assert files(game) == edited
    select_model(first)
    assert is_original(game, files(game))


@for_games()
def test_a_full_copy_is_a_model_of_its_own(game, edited):
    first = load(game)
    bpy.ops.scene.new(type="FULL_COPY")
    assert active().collection != first.collection
    assert active().action != first.action
    assert export(game)[1] == "" and is_original(game, files(game))
    edit(active())
    assert files(game) == edited


def test_a_copied_clips_link_to_itself_follows_its_own_frames():
    def with_a_frame_more():
        tools.set_clip(index=0)
        tools.insert_frame()
        return files(TOMB)

    load(TOMB).action.oldbones_tomb.next_frame = 5
    original = bpy.context.scene
    bpy.ops.scene.new(type="FULL_COPY")
    of_copy = with_a_frame_more()
    bpy.context.window.scene = original
    assert active().action.oldbones_tomb.next_frame == 5
    assert with_a_frame_more() == of_copy


@for_games(*WITH_RIGS)
@pytest.mark.parametrize("linked", [False, True])
def test_a_rig_duplicated_in_the_viewport_is_exported_when_active(game, linked):
    first = load(game)
    select_model(first)
    bpy.ops.object.duplicate(linked=linked)
    copy = active()
    assert copy.rig != first.rig and len(copy.objects) == len(first.objects)
    copy.rig.location.x += 3
    written, warnings = export(game)
    assert is_original(game, written)
    assert f'"{first.rig.name}" is a copy of the model' in warnings
    move(copy)
    assert not is_original(game, files(game))
    select_model(first)
    assert is_original(game, files(game)) != linked


@for_games("quake2", "quake")
def test_vertex_frames_duplicated_in_the_viewport_are_joined(game, tmp_path):
    select_model(load(game))
    bpy.ops.object.duplicate()
    assert "exported as one model" in export(game)[1]
    triangles = oldbones.load(game.path).summary()["triangles"]
    assert read_back(game, tmp_path).summary()["triangles"] == 2 * triangles


@for_games("nwn", "tomb", "cal3d")
def test_a_duplicated_mesh_is_a_further_part(game, tmp_path):
    select(load(game).meshes[0])
    bpy.ops.object.duplicate()
    more = len(bpy.context.object.data.loop_triangles)
    triangles = oldbones.load(game.path).summary()["triangles"]
    assert read_back(game, tmp_path).summary()["triangles"] == triangles + more


@for_games()
def test_a_duplicated_action_is_a_further_clip(game, tmp_path):
    model = load(game)
    model.animated.animation_data.action = model.actions[-1].copy()
    before = [clip["seconds"] for clip in oldbones.load(game.path).summary()["clips"]]
    after = [clip["seconds"] for clip in read_back(game, tmp_path).summary()["clips"]]
    assert after == pytest.approx([*before, before[-1]])


def duplicate_collection(collection, parent):
    """With linked objects, and the collections in it."""
    copy = collection.copy()
    parent.children.link(copy)
    for child in copy.children[:]:
        copy.children.unlink(child)
        duplicate_collection(child, copy)
    for item in copy.objects[:]:
        copy.objects.unlink(item)
    select(*collection.objects)
    bpy.ops.object.duplicate()
    for item in bpy.context.selected_objects:
        collection.objects.unlink(item)
        copy.objects.link(item)
    return scene.module("scene.models").SceneModel.of(copy)


def test_a_copy_of_one_of_a_wads_models_needs_a_slot(tmp_path):
    first = load(TOMB)
    select_model(duplicate_collection(first.collection, bpy.context.scene.collection))
    written, warnings = export(TOMB)
    assert is_original(TOMB, written)
    assert '"SKELETON" is a copy of "SKELETON.001", and is left out' in warnings
    options = {"target": "OTHER", "other": str(TOMB.path), "slots": "ANIMATING1"}
    names = {model.name for model in read_back(TOMB, tmp_path, **options).models}
    assert names == {"SKELETON", "ANIMATING1", "FURNITURE0"}


def test_a_duplicated_model_takes_its_own_walkmesh():
    game = GAMES["nwn"]._replace(path=ROOT / "tests" / "data" / "shrine.mdl")
    first = load(game)
    copy = duplicate_collection(first.collection, bpy.context.scene.collection)
    walkmesh = next(o for o in copy.collection.children[0].objects if o.type == "MESH")
    walkmesh.data.vertices[0].co.x += 1
    select_model(copy)
    assert files(game)["shrine.pwk"] != game.path.with_suffix(".pwk").read_bytes()
    select_model(first)
    assert is_original(game, files(game))


@for_games()
def test_names_that_no_file_has_can_be_anything(game, edited):
    model = load(game)
    kinds = ("meshes", "armatures", "images", "palettes", "node_groups", "shape_keys")
    for block in [model.rig, *(each for kind in kinds for each in getattr(bpy.data, kind))]:
        if block:
            block.name = "renamed"
    for track in model.animated.animation_data.nla_tracks:
        track.name = track.strips[0].name = "renamed"
    assert is_original(game, files(game))
    edit(model)
    assert files(game) == edited


@for_games()
def test_renaming_everything_keeps_the_motion(game, tmp_path):
    model = load(game)
    shapes = [block for keys in bpy.data.shape_keys for block in keys.key_blocks]
    for part in [*scene.blocks(), *(model.rig.data.bones if model.rig else ()), *shapes]:
        part.name = f"my{part.name}"
    before, after = oldbones.load(game.path).models[0], read_back(game, tmp_path).models[0]
    prefix = "" if game == TOMB else "my"  # a wad has only numbers
    assert [clip.name for clip in after.clips] == [prefix + clip.name for clip in before.clips]
    for index in range(len(before.clips)):
        old, new = before.pose(index, 0.2), after.pose(index, 0.2)
        assert new.vertices == pytest.approx(old.vertices)
        for was, now in zip(old.nodes.values(), new.nodes.values(), strict=True):
            assert now == pytest.approx(was)


@for_games()
def test_a_deleted_model_is_not_exported(game):
    model = load(game)
    select_model(model)
    bpy.ops.object.delete()
    with pytest.raises(RuntimeError, match=r"objects were deleted|nothing to export"):
        export(game, collection=model.collection.name)


@for_games(*WITH_RIGS)
def test_a_model_without_its_armature_is_refused(game):
    model = load(game)
    select(model.meshes[0])
    bpy.data.objects.remove(model.rig)
    with pytest.raises(RuntimeError, match="its armature was deleted"):
        export(game)


@pytest.mark.parametrize("with_collection", [False, True])
def test_deleting_one_of_a_wads_models_leaves_it_in_the_file(with_collection):
    load(TOMB)
    other = bpy.data.collections["FURNITURE0"]
    bpy.data.batch_remove(other.objects[:] + [other] * with_collection)
    written, warnings = export(TOMB)
    assert is_original(TOMB, written)
    assert ('"FURNITURE0" has no objects left' in warnings) != with_collection


@for_games(*WITH_RIGS)
def test_a_deleted_action_is_a_clip_less(game, tmp_path):
    bpy.data.actions.remove(load(game).actions[0])
    before = [clip["seconds"] for clip in oldbones.load(game.path).summary()["clips"]]
    after = [clip["seconds"] for clip in read_back(game, tmp_path).summary()["clips"]]
    # In a wad, a clip that led to it now loops, which takes a tick more.
    assert after == pytest.approx(before[1:], abs=0.034 if game == TOMB else 0)


@for_games("quake2", "quake")
def test_vertex_frames_outlast_their_action(game):
    bpy.data.actions.remove(load(game).actions[1])
    written, warnings = export(game)
    assert is_original(game, written) and '"run" has lost its Action' in warnings
    scene.clear()
    load(game)
    tools.delete_clip()
    assert "lost its Action" not in export(game)[1]


@for_games()
@pytest.mark.parametrize("lost", ["source", "collection"])
def test_a_model_that_has_lost_its_file_says_so(game, lost):
    model = load(game)
    for item in model.objects if lost == "collection" else ():
        bpy.context.scene.collection.objects.link(item)
    bpy.data.batch_remove([getattr(model, lost)])
    bpy.context.view_layer.update()
    if game == GAMES["picotron"]:
        with pytest.raises(RuntimeError, match="has lost the sprites"):
            export(game)
    else:
        said = "so it is encoded again" if lost == "source" else "so it is exported as new work"
        assert said in export(game)[1]


@for_games("nwn", "tomb", "cal3d")
def test_a_mesh_outside_the_collection_is_named(game):
    model = load(game)
    item = model.meshes[0]
    bpy.context.scene.collection.objects.link(item)
    model.collection.objects.unlink(item)
    assert f'"{item.name}" is not exported; move it into' in export(game)[1]


@for_games()
def test_purging_takes_nothing_that_is_needed(game, edited):
    load(game)
    bpy.data.orphans_purge(do_recursive=True)
    assert is_original(game, files(game))
    edit(active())
    assert files(game) == edited


@for_games()
def test_an_appended_model_is_as_good_as_the_original(game, edited, tmp_path):
    first = load(game)
    bpy.ops.wm.append(**in_library(first, tmp_path))
    second = activate_selected()
    assert second.source != first.source
    assert is_original(game, files(game))
    edit(second)
    assert files(game) == edited
    select_model(first)
    assert is_original(game, files(game))


@for_games()
@pytest.mark.parametrize("how", ["objects", "instance", "override"])
def test_a_linked_model_exports_but_is_not_edited(game, how, edited, tmp_path):
    model = load(game)
    edit(model)
    arguments = in_library(model, tmp_path)
    scene.clear()
    bpy.ops.wm.link(**arguments, instance_collections=how != "objects")
    select(*sorted(bpy.context.selected_objects, key=lambda item: item.type))
    if how == "override":
        bpy.ops.object.make_override_library()
    assert files(game) == edited
    if how != "instance":
        for tool in (tools.insert_frame, tools.delete_clip, tools.match_scene_rate):
            with pytest.raises(RuntimeError, match="is linked, so Blender would not save"):
                tool()
        tools.set_clip(index=1)
        assert files(game) == edited


@for_games()
def test_export_from_any_mode_stays_in_it(game):
    model = load(game)
    modes = [(model.meshes[0], mode) for mode in ("EDIT", "WEIGHT_PAINT", "TEXTURE_PAINT")]
    for item, mode in modes + [(model.rig, mode) for mode in ("EDIT", "POSE") if model.rig]:
        select(item)
        bpy.ops.object.mode_set(mode=mode)
        if mode == "POSE":
            item.pose.bones[-1].location.x = 0.5
        assert is_original(game, files(game)), mode
        assert item.mode == mode
        bpy.ops.object.mode_set(mode="OBJECT")
    assert not model.rig or model.rig.pose.bones[-1].location.x == 0.5


@for_games("quake2", "quake", "nwn", "tomb", "cal3d")
def test_export_from_edit_mode_has_the_edit(game):
    item = load(game).meshes[0]
    select(item)
    with scene.edit_mode(item) as mesh:
        mesh.verts[0].co.z += 0.1
        within = files(game)
    assert within == files(game) and not is_original(game, within)


def switch(on):
    def fail(error):
        raise error

    toggle = addon_utils.enable if on else addon_utils.disable
    toggle(scene.EXTENSION, default_set=True, handle_error=fail)
    assert hasattr(bpy.types.Collection, "oldbones") == on


@for_games()
def test_the_extension_can_be_off_for_a_while(game, edited, tmp_path):
    load(game)
    switch(on=False)
    try:
        bpy.context.scene.frame_set(3)
        bpy.data.orphans_purge(do_recursive=True)
        scene.save_and_reopen(tmp_path / "off.blend")
    finally:
        switch(on=True)
    assert is_original(game, files(game))
    edit(active())
    assert files(game) == edited


def test_turning_it_off_leaves_no_handlers():
    def ours():
        lists = (each for each in bpy.app.handlers if isinstance(each, list))
        return [f for each in lists for f in each if f.__module__.startswith(scene.EXTENSION)]

    before = ours()
    switch(on=False)
    left = ours()
    switch(on=True)
    assert before and not left and ours() == before

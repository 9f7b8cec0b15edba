"""An export leaves the artist's work as it was, whether that is exported or not."""

import bpy
import pytest
import scene
import studio


@pytest.fixture(autouse=True)
def usual_settings():
    """Later tests get the same scene."""
    yield
    bpy.context.scene.animation_data_clear()
    bpy.context.scene.audio_volume = 1
    bpy.data.batch_remove(bpy.data.libraries[:])


def export_walker(folder, game="md2"):
    for item in bpy.context.scene.objects:
        item.select_set(item.name in ("Walker", "Body"))
    path = folder / ("a.md2" if game == "md2" else "a.mdl")
    return scene.export(path, game, scope="SELECTION").read_bytes()


def play(rig, name):
    scene.module("blender.compat").assign_action(rig.animation_data, bpy.data.actions[name])


def test_what_is_not_keyed_yet_outlasts_the_playing_of_the_whole_scene(tmp_path):
    studio.walker()
    bpy.data.objects["Body"].modifiers.new("Wave", "WAVE")
    other, crate = studio.link("Other", bpy.data.armatures["Walker"]), studio.prisms("Crate")
    lamp = studio.link("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    crate.data.materials.append(paint := studio.material("Paint", (1, 1, 1, 1)))
    bpy.context.view_layer.update()
    edits = [
        (other.pose.bones["hips"], "location", (0, 0, 0), (1, 2, 3)),
        (crate, "scale", (1, 1, 1), (2, 2, 2)),
        (crate, "rotation_mode", "XYZ", "ZXY"),
        (crate.modifiers.new("Array", "ARRAY"), "count", 2, 5),
        (studio.shape_key(crate), "value", 0, 0.5),
        (lamp.data, "energy", 10, 20),
        (paint.node_tree.nodes["Principled BSDF"].inputs["Metallic"], "default_value", 0, 1),
        (bpy.context.scene, "audio_volume", 1, 2),
    ]
    for holder, name, keyed, _ in edits:
        studio.key(holder, name, (1, keyed), (25, keyed))
    studio.push_down(lamp.data)
    marked, chosen = (studio.link(name, bpy.data.cameras.new(name)) for name in "AB")
    bpy.context.scene.timeline_markers.new("shot", frame=1).camera = marked
    bpy.context.scene.frame_set(1)
    bpy.context.scene.camera = chosen
    for holder, name, _, value in edits:
        setattr(holder, name, value)
    export_walker(tmp_path)
    for holder, name, _, value in edits:
        found = getattr(holder, name)
        assert (found[:] if isinstance(value, tuple) else found) == value, name
    assert bpy.context.scene.camera == chosen


def test_a_rig_that_shares_an_action_keeps_its_pose(tmp_path):
    rig = studio.walker()
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("idle").tail = (0, 1, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    other = studio.link("Other", rig.data)
    other.animation_data_create()
    play(other, "kick")
    play(rig, "kick")
    bpy.context.view_layer.update()
    other.pose.bones["foot ik.L"].location.x = 3
    export_walker(tmp_path, "nwn")
    assert other.pose.bones["foot ik.L"].location.x == 3


def test_a_trimmed_strip_stays_trimmed_in_tweak_mode(tmp_path):
    rig = studio.walker()
    data = rig.animation_data
    play(rig, "kick")
    strip = studio.push_down(rig, action_frame_end=10, use_sync_length=True, select=True)
    data.nla_tracks.active = data.nla_tracks[0]
    data.use_tweak_mode = True
    export_walker(tmp_path)
    assert (data.use_tweak_mode, data.action.name) == (True, "kick")
    assert (strip.frame_end, strip.action_frame_end, strip.use_sync_length) == (10, 10, True)


@pytest.mark.parametrize("overrides", [False, True])
def test_a_linked_model_stays_as_it_was_and_exports_like_a_local_one(overrides, tmp_path):
    rig, group = studio.walker(), bpy.data.collections.new("Group")
    for name in ("crouch", "kick", "twist"):
        scene.module("blender.compat").add_muted_track(
            rig.animation_data, bpy.data.actions[name], name
        )
    play(rig, "kick")
    bpy.context.scene.frame_set(12)
    for item in bpy.data.objects:
        group.objects.link(item)
    local = export_walker(tmp_path)
    bpy.data.libraries.write(str(tmp_path / "rig.blend"), {group})
    bpy.data.batch_remove([group, *bpy.data.objects, *bpy.data.actions])
    with bpy.data.libraries.load(str(tmp_path / "rig.blend"), link=True) as (_, linked):
        linked.collections = ["Group"]
    if overrides:
        linked.collections[0].override_hierarchy_create(bpy.context.scene, bpy.context.view_layer)
    else:
        bpy.context.scene.collection.children.link(linked.collections[0])
    # Saving is when Blender works out what is linked directly.
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"), copy=True)

    def state():
        # Blender itself makes an armature directly linked whenever it evaluates the skin.
        meshes = (item for item in bpy.data.objects if item.type == "MESH")
        return studio.state()[4], [item.is_library_indirect for item in meshes]

    before = state()
    assert export_walker(tmp_path) == local
    assert state() == before

import shutil

import bmesh
import bpy
import numpy as np
import pytest
import scene

import oldbones
from support import tomb
from support.rigs import cloud_gap
from support.tomb import CRYPT, CRYPT2, TUT1, Wad, parts_of

STAND, RUN, ATTACK, WAVE, DEATH = range(5)
both = pytest.mark.parametrize("source", [CRYPT, CRYPT2], ids=["wad", "wad2"])


def export(path, **options):
    return scene.export(path, "wad", **options)


def action_of(rig, clip):
    return rig.animation_data.nla_tracks[clip].strips[0].action


def names(path):
    return [model.name for model in oldbones.load(path).models]


def select(*objects):
    for item in bpy.data.objects:
        item.select_set(item in objects)
    bpy.context.view_layer.objects.active = objects[0]


@both
@pytest.mark.parametrize("options", [{}, {"set_fps": False}, {"models": "FURNITURE0"}])
def test_an_unedited_wad_keeps_its_bytes(source, options, tmp_path):
    scene.load(source, **options)
    scene.save_and_reopen(tmp_path / "a.blend")
    assert export(tmp_path / source.name).read_bytes() == source.read_bytes()


def test_what_an_import_makes():
    rig = scene.load(CRYPT)
    assert sorted(bpy.data.collections.keys()) == ["FURNITURE0", "SKELETON"]
    brazier = bpy.data.objects["FURNITURE0"]
    assert scene.vertices(0, [brazier])[:, 0].min() > scene.vertices(0, rig.children)[:, 0].max()
    assert {len(face.vertices) for face in brazier.data.polygons} == {4}
    assert brazier.data.color_attributes[0].data[0].color[0] == pytest.approx(0.4, abs=1e-3)
    kinds = [
        {node.type for node in slot.material.node_tree.nodes} for slot in brazier.material_slots
    ]
    assert ["ADD_SHADER" in each for each in kinds] == [False, True]
    run = action_of(rig, RUN)
    assert [key.co.x for key in scene.fcurves(rig, run)[0].keyframe_points] == list(range(0, 25, 3))
    assert [(m.name, m.frame) for m in run.pose_markers] == [("sound 0", 6), ("sound 0'", 18)]
    settings = run.oldbones_tomb
    assert (settings.state, settings.frame_rate, settings.speed, settings.next_clip) == (
        1,
        3,
        24,
        run,
    )
    assert [(row.low, row.high) for row in settings.dispatches] == [(0, 3), (12, 15)]


def test_magenta_is_see_through_both_ways(tmp_path):
    wad = Wad(CRYPT)
    wad.sections["pixels"][:3] = b"\xff\0\xff"
    scene.load(wad.write(tmp_path / "a.wad"))
    image = bpy.data.images[0]
    pixels = np.array(image.pixels).reshape(256, 256, 4)
    assert pixels[-1, :2, 3].tolist() == [0, 1]
    pixels[-1, 1, 3] = 0
    image.pixels = pixels.ravel()
    edited = Wad(export(tmp_path / "b.wad"))
    assert wad.differing(edited) == {"pixels"}
    assert edited.sections["pixels"] == 2 * b"\xff\0\xff" + wad.sections["pixels"][6:]


def test_root_motion_is_only_a_preview(tmp_path):
    rig = scene.load(CRYPT, root_motion=True)
    bpy.ops.oldbones.set_clip(index=RUN)
    scene.go_to(0.5)
    assert rig.matrix_world.translation[:] == pytest.approx((0, -15 * 24 / 512, 0))
    assert export(tmp_path / "a.wad").read_bytes() == CRYPT.read_bytes()
    action_of(rig, RUN).oldbones_tomb.acceleration = 2
    scene.go_to(0.1)
    assert rig.matrix_world.translation.y == pytest.approx(-(26 + 28 + 30) / 512)
    bpy.data.collections["SKELETON"].oldbones_tomb.root_motion = False
    scene.go_to(0.5)
    assert not rig.matrix_world.translation.length


def insert_frames(rig, action, at, count):
    """As in the dope sheet, which leaves markers and tables alone."""
    for curve in scene.fcurves(rig, action):
        for key in curve.keyframe_points:
            key.co.x += count * (key.co.x >= at)
        curve.update()


@pytest.mark.parametrize("clip", [STAND, RUN, ATTACK])
def test_references_follow_keys_that_were_moved(clip, tmp_path):
    rig = scene.load(CRYPT)
    insert_frames(rig, action_of(rig, clip), 3, 9)
    after = Wad(export(tmp_path / "a.wad"))
    assert after.animations[DEATH].start == Wad(CRYPT).animations[DEATH].start + 9
    tomb.require_same_poses(CRYPT, tmp_path / "a.wad", slack=1)


@tomb.needs_corpus
@pytest.mark.parametrize("how", ["range", "keys", "operator"])
def test_ten_more_frames_of_laras_run(how, tmp_path):
    rig = scene.load(TUT1, models="LARA")
    run = action_of(rig, 0)
    if how == "range":
        run.frame_end += 10
    elif how == "keys":
        insert_frames(rig, run, 3, 10)
    else:
        bpy.ops.oldbones.resample_clip(operation="LENGTH", frames=32)
    before, after = Wad(TUT1), Wad(export(tmp_path / "a.wad"))
    assert after.animations[1].start == before.animations[1].start + 10
    assert all(
        np.array_equal(before.keys(i), after.keys(i)) for i in range(1, len(before.animations))
    )
    assert tomb.require_same_poses(TUT1, tmp_path / "a.wad", slack=how == "operator") > 3000


@pytest.mark.parametrize(
    "options", [{"operation": "SECONDS", "seconds": 1.4}, {"operation": "REVERSE"}]
)
def test_commands_move_with_the_timing(options, tmp_path):
    scene.load(CRYPT, set_fps=False)
    bpy.ops.oldbones.set_clip(index=ATTACK)
    bpy.ops.oldbones.resample_clip(**options)
    frames = [frame for *_, frame in Wad(export(tmp_path / "a.wad")).references(ATTACK)]
    assert frames == ([0, 30, 43, 0, 24] if "seconds" in options else [0, 0, 7, 0, 9])


def test_a_dragged_marker_moves_its_command(tmp_path):
    rig = scene.load(CRYPT)
    action_of(rig, ATTACK).pose_markers[0].frame = 3
    action_of(rig, WAVE).pose_markers.new("effect 32").frame = 7
    wad = Wad(export(tmp_path / "a.wad"))
    assert wad.references(ATTACK)[-1] == ("command 8", ATTACK, 3)
    assert wad.references(WAVE)[-1] == ("command 32", WAVE, 7)


@both
def test_clips_are_added_moved_and_removed(source, tmp_path):
    rig = scene.load(source)
    tracks, stand = rig.animation_data.nla_tracks, action_of(rig, STAND)
    bpy.ops.oldbones.set_clip(index=RUN)
    tracks.remove(tracks[WAVE])
    tracks.remove(tracks[STAND])
    tracks.new().strips.new("stand", 0, stand)
    rig.animation_data.action = None
    for frame, x in ((0, 0), (10, 0.5)):
        rig.pose.bones[1].rotation_quaternion = (1, x, 0, 0)
        rig.pose.bones[1].keyframe_insert("rotation_quaternion", frame=frame)
    action_of(rig, 0).oldbones_tomb.dispatches[1].next_clip = rig.animation_data.action
    clips = parts_of(export(tmp_path / source.name)).models[0].clips
    assert [clip.attributes["state"][0] for clip in clips] == [RUN, ATTACK, DEATH, STAND, 0]
    assert [event.attributes["next_animation"][0] for event in clips[0].events[:2]] == [3, 4]
    assert [event.attributes["next_animation"][0] for event in clips[3].events] == [0, 1, 3]
    assert clips[4].attributes["stored_keys"] == (11, 10, 1)


@both
def test_a_new_bone_and_mesh_join_the_tree(source, tmp_path):
    rig = scene.load(source, models="SKELETON")
    bpy.ops.object.mode_set(mode="EDIT")
    bone = rig.data.edit_bones.new("tail")
    bone.head, bone.tail, bone.parent = (0, 0.1, 0.6), (0.3, 0.4, 0.5), rig.data.edit_bones[1]
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.mesh.primitive_cone_add(vertices=5, radius1=0.1, depth=0.3)
    cone = bpy.context.object
    cone.users_collection[0].objects.unlink(cone)
    rig.users_collection[0].objects.link(cone)
    cone.parent, cone.parent_type, cone.parent_bone = rig, "BONE", "tail"
    bpy.ops.oldbones.set_clip(index=ATTACK)
    model = oldbones.load(export(tmp_path / source.name)).models[0]
    assert cloud_gap(model.pose(ATTACK, 0.3).vertices / 512, scene.vertices(0.3)) < 0.01


def test_an_edited_face_keeps_the_other_meshes(tmp_path):
    scene.load(CRYPT)
    select(bpy.data.objects["FURNITURE0"])
    with scene.edit_mode(bpy.context.object) as mesh:
        bmesh.ops.poke(mesh, faces=[mesh.faces[8]])
    before, after = Wad(CRYPT), Wad(export(tmp_path / "a.wad"))
    start = before.rows("pointers", "<I")[-1][0]
    assert after.sections["meshes"][:start] == before.sections["meshes"][:start]
    assert not before.differing(after) & {"keys", "animations", "links"}
    assert after.sections["pixels"].startswith(before.sections["pixels"])
    assert len(parts_of(tmp_path / "a.wad").models[1].meshes[0].face_starts) == 17


def test_a_model_leaves_its_file_only_when_asked(tmp_path):
    scene.load(CRYPT)
    bpy.data.collections["FURNITURE0"].oldbones.remove = True
    assert names(export(tmp_path / "a.wad")) == ["SKELETON"]
    bpy.data.collections.remove(bpy.data.collections["FURNITURE0"])
    assert export(tmp_path / "b.wad").read_bytes() == CRYPT.read_bytes()


@both
def test_models_go_into_another_wad(source, tmp_path):
    other = tomb.lara(tmp_path / "other.wad")
    rig = scene.load(source)
    select(rig, bpy.data.objects["FURNITURE0" if source == CRYPT else "brazier"])
    out = export(tmp_path / "a.wad", target="OTHER", other=str(other), slots="ROCK1, UZI_ANIM")
    assert names(out) == [
        "LARA",
        "PISTOLS_ANIM",
        "UZI_ANIM",
        "LARA_SKIN",
        "LARA_SKIN_JOINTS",
        "ROCK1",
    ]
    assert "UZI_ANIM:" in out.with_suffix(".was").read_text()
    assert np.array_equal(Wad(out).keys(0), Wad(other).keys(0))
    poses = [oldbones.load(p).models[m].pose(RUN, 0.2).vertices for p, m in ((source, 0), (out, 2))]
    np.testing.assert_allclose(*poses, atol=5)
    again = shutil.copy(out, tmp_path / "b.wad")
    export(again, target="OTHER", slots="ROCK1, UZI_ANIM")
    assert again.read_bytes() == out.read_bytes()


def test_models_of_two_files_make_a_new_wad(tmp_path):
    select(scene.load(tomb.lara(tmp_path / "lara.wad"), models="LARA_SKIN"), scene.load(CRYPT2))
    assert names(export(tmp_path / "a.wad2", target="NEW", game="TEN")) == ["LARA_SKIN", "SKELETON"]
    assert parts_of(tmp_path / "a.wad2").models[0].attributes["slot"] == (12,)
    with pytest.raises(RuntimeError, match="1 slots are named for 2 models"):
        export(tmp_path / "b.wad", target="NEW", slots="PLANT0")


def shown(collection, seconds):
    objects = [o for o in bpy.data.collections[collection].objects if o.type == "MESH"]
    return {o.name: scene.vertices(seconds, [o]) for o in objects if not o.hide_render}


def test_lara_wears_her_skin_with_its_joints_welded(tmp_path):
    path = tomb.lara(tmp_path / "a.wad")
    scene.load(path, models="LARA", units="FILE")
    parts = shown("LARA", 1)
    joints = parts.pop("LARA LARA_SKIN_JOINTS").reshape(14, 3, 4, 3)
    assert len(parts) == 15
    assert not shown("LARA_SKIN", 1)
    skin, knee = np.vstack(list(parts.values())), joints[1]
    gaps = np.linalg.norm(knee[:, :, None] - skin, axis=-1).min(-1).max(1)
    assert max(gaps[0], gaps[2]) < 1e-3 < 5 < gaps[1]
    assert export(tmp_path / "b.wad").read_bytes() == path.read_bytes()
    bpy.data.objects["LARA foot.L"].data.vertices[0].co.z -= 20
    assert Wad(path).differing(Wad(export(tmp_path / "b.wad"))) == {"meshes"}


def test_a_weapon_set_shows_on_her_body(tmp_path):
    scene.load(tomb.lara(tmp_path / "a.wad"))
    parts = shown("PISTOLS_ANIM", 0)
    assert (len(parts), [name for name in parts if " " not in name]) == (
        16,
        ["PISTOLS_ANIM_hand.R"],
    )
    scene.clear()
    scene.load(tomb.lara(tmp_path / "b.wad", ["PISTOLS_ANIM"]))
    assert len(shown("PISTOLS_ANIM", 0)) == 15


@pytest.mark.parametrize("name", ["a.anim", "a.trw"])
@pytest.mark.parametrize("mode", ["ADD", "REPLACE", "MOTION"])
def test_an_animation_file_goes_onto_a_rig(name, mode, tmp_path):
    rig = scene.load(CRYPT)
    bpy.ops.oldbones.set_clip(index=ATTACK)
    want = scene.vertices(0.3, rig.children)
    export(tmp_path / name)
    bpy.ops.oldbones.set_clip(index=WAVE)
    scene.load(tmp_path / name, clip=mode)
    np.testing.assert_allclose(scene.vertices(0.3, rig.children), want, atol=0.005)
    clips = parts_of(export(tmp_path / "b.wad")).models[0].clips
    place = 5 if mode == "ADD" else WAVE
    assert (len(clips), clips[place].seconds) == (5 + (mode == "ADD"), 0.7)
    kept = mode == "MOTION"
    assert (clips[place].attributes["state"], len(clips[place].events)) == (
        ((WAVE,), 0) if kept else ((ATTACK,), 2)
    )
    relative = name == "a.trw" and not kept
    assert clips[place].attributes["next_animation"] == (place - ATTACK if relative else STAND,)


def test_an_animation_file_needs_a_rig(tmp_path):
    oldbones.load(CRYPT).save(tmp_path / "a.anim", model=0, clips=[RUN])
    with pytest.raises(RuntimeError, match="click the rig"):
        scene.load(tmp_path / "a.anim")
    assert not scene.blocks()


def test_a_wad_with_no_models_comes_back(tmp_path):
    (tmp_path / "a.wad").write_bytes(b"\x81" + bytes(51))
    scene.load(tmp_path / "a.wad")
    assert export(tmp_path / "b.wad").read_bytes() == b"\x81" + bytes(51)

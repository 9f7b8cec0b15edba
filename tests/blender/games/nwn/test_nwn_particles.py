import math

import bpy
import numpy as np
import pytest
import scene
from mathutils import Euler
from nwn_nodes import add_emitter, key, make_model, model, particles, written

from support.nwn import SHRINE

STILL = {
    **{"birthrate": 12, "lifeexp": 1, "xsize": 0, "ysize": 0, "velocity": 0, "randvel": 0},
    **{"spread": 0, "mass": 0, "sizestart": 0.2, "sizeend": 0.2},
}


@pytest.fixture
def emitter():
    """Adds an emitter to a model whose clip has 96 frames, at 24 a second."""
    make_model()
    bpy.ops.oldbones.add_node(kind="DUMMY")
    add_clip("on")
    return lambda **values: add_emitter(**STILL | values)


def add_clip(name):
    scene.module("editing.clip_list").add(bpy.context, model(), name, 96)


def heights(frame):
    return np.sort(particles(frame).centres[:, 2])


def sides(found):
    """Returns each particle's bottom and left edge."""
    corners = found.position
    return corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]


def test_a_fountain_follows_the_formula_on_any_frame(emitter):
    emitter(velocity=3, mass=0.5)
    for frame in (49, 3, 20.5, 700):
        ages = (frame % 2 + 2 * np.arange(12)) / 24
        assert heights(frame) == pytest.approx(np.sort(3 * ages - 4.905 * 0.5 * ages**2), abs=1e-3)


def test_births_fill_the_rectangle_the_cone_and_the_range_of_speeds(emitter):
    bone = emitter(birthrate=2400, xsize=200, ysize=50)
    centres = particles(30).centres
    assert len(centres) == 2400
    assert np.allclose([centres.min(0), centres.max(0)], [[-1, -0.25, 0], [1, 0.25, 0]], atol=0.01)
    own = bone.bone.oldbones_nwn
    own.xsize, own.ysize, own.update, own.spread = 0, 0, "Explosion", math.radians(80)
    own.velocity, own.randvel = 4, 2
    model().action.pose_markers.new("detonate").frame = 10
    assert [len(particles(frame).centres) for frame in (9, 10, 33, 34)] == [0, 2400, 2400, 0]
    centres = particles(22).centres
    distances = np.linalg.norm(centres, axis=1)
    tilts = np.degrees(np.arccos((centres[:, 2] / distances).clip(-1, 1)))
    assert np.percentile(distances, [0, 50, 100]) == pytest.approx([1, 2, 3], abs=0.06)
    assert np.percentile(tilts, [0, 50, 100]) == pytest.approx([0, 20, 40], abs=1.5)
    assert abs(centres[:, :2].mean(0)).max() < 0.05


def test_particles_outlive_a_keyed_birthrate_and_another_clip_has_the_rest_value(emitter):
    bone = emitter(birthrate=0, velocity=1)
    key(bone, "birthrate", {0: 0.0, 12: 24.0, 48: 0.0})
    counts = [len(particles(frame).centres) for frame in (11, 17, 47, 59, 72)]
    assert counts == [0, 6, 24, 12, 0]
    assert heights(59)[0] == pytest.approx(0.5, abs=1e-3)
    scene.fcurves(bone.id_data)[0].keyframe_points[1].co.y = 48
    assert len(particles(47).centres) == 48
    add_clip("off")
    key(bone, "lifeexp", {0: 1.0})
    for curve in scene.fcurves(bone.id_data):
        curve.mute = "birthrate" in curve.data_path
    assert len(particles(40).centres) == 0
    bpy.ops.oldbones.set_clip(name="on")
    assert len(particles(47).centres) == 48
    assert len(bpy.data.materials) == len(bpy.data.node_groups) == 1


@pytest.mark.parametrize(("loop", "share"), [(False, 1), (True, 0.25)])
def test_a_single_particle_ages_and_stays(loop, share, emitter):
    looks = {"colorstart": (1, 0, 0), "colorend": (0, 0, 1), "alphastart": 1, "alphaend": 0.2}
    bone = emitter(update="Single", loop=loop, sizeend=1, sizestart_y=2, sizeend_y=4, **looks)
    key(bone, "birthrate", {0: 0.0, 10: 1.0, 60: 0.0})
    found = particles(40)
    assert found.colour[:, 0].tolist() == [pytest.approx([1 - share, 0, share], abs=1e-4)]
    assert found.alpha[0, 0, 0] == pytest.approx(1 - 0.8 * share)
    sizes = np.linalg.norm(sides(found), axis=2).ravel()
    assert sizes == pytest.approx([0.2 + 0.8 * share, 2 + 2 * share], abs=1e-4)
    assert [len(particles(frame).centres) for frame in (9, 59, 60)] == [0, 1, 0]


def test_a_particle_spins_and_steps_through_the_grid(emitter):
    grid = {"xgrid": 4, "ygrid": 2, "framestart": 2, "frameend": 5, "fps": 6, "random": False}
    bone = emitter(update="Single", lifeexp=9, particlerot=2, **grid)
    bone.bone.oldbones_nwn.render_mode = "Billboard_to_World_Z"
    key(bone, "birthrate", {0: 0.0, 10: 1.0})
    corners = [particles(frame).uv[0, 0, :2].tolist() for frame in (10, 14, 18, 22, 26)]
    assert corners == [[0.5, 0.5], [0.75, 0.5], [0, 0], [0.25, 0], [0.5, 0.5]]
    assert sides(particles(22))[0][0] / 0.2 == pytest.approx(
        [math.cos(1), math.sin(1), 0], abs=1e-4
    )


@pytest.mark.parametrize(
    ("mode", "normal"),
    [
        ("Normal", (0.6, 0, 0.8)),
        ("Billboard_to_Local_Z", (0, -1, 0)),
        ("Billboard_to_World_Z", (0, 0, 1)),
        ("Aligned_to_World_Z", (1, 0, 0)),
    ],
)
def test_render_modes_face_their_way(mode, normal, emitter):
    emitter(render_mode=mode).rotation_quaternion = Euler((math.pi / 2, 0, 0)).to_quaternion()
    particles(0)
    scene.module("games.nwn.nodes.particles.tree").face(Euler((0, math.asin(0.6), 0)))
    assert np.allclose(np.cross(*sides(particles(5))) / 0.04, normal, atol=1e-3)


def test_motion_blur_stretches_back_along_the_path(emitter):
    emitter(render_mode="Motion_Blur", blurlength=0.25, velocity=2)
    lengths = np.sort(sides(particles(24))[1][:, 2])
    assert lengths == pytest.approx(0.2 + 2 * (np.arange(12) / 12).clip(0, 0.25), abs=1e-3)


@pytest.mark.parametrize(("flag", "trail"), [("m_istinted", 11 / 12), ("inherit", 0)])
def test_particles_stay_in_the_world_unless_they_inherit(flag, trail, emitter):
    parent = emitter(**{flag: True}).parent
    for frame in (0, 96):
        parent.location.x = frame / 24
        parent.keyframe_insert("location", frame=frame)
    for point in scene.fcurves(parent.id_data)[0].keyframe_points:
        point.interpolation = "LINEAR"
    along = particles(48).centres[:, 0]
    assert [along.min(), along.max()] == pytest.approx([2 - trail, 2], abs=1e-3)


def test_an_effect_starts_from_nothing(emitter):
    emitter()
    model().collection.oldbones_nwn.classification = "Effect"
    assert len(particles(4).centres) == 3


def test_an_absurd_birthrate_is_thinned_out(emitter):
    emitter(birthrate=1e9)
    bpy.context.scene.frame_set(30)
    shown = bpy.context.evaluated_depsgraph_get().object_instances
    assert (
        15000 < max(len(o.object.data.polygons) for o in shown if o.object.type == "MESH") <= 20000
    )


def test_an_empty_shows_particles_until_it_is_no_emitter():
    make_model()
    bpy.ops.object.empty_add(location=(0, 0, 5))
    own = bpy.context.object.oldbones_nwn
    own.node_type = "emitter"
    assert heights(24) == pytest.approx(5 + np.arange(10) / 10, abs=1e-3)
    own.node_type = "dummy"
    assert len(heights(24)) == 0 and len(bpy.data.objects) == 2


def test_particles_follow_an_emitter_that_is_duplicated_or_deleted(emitter):
    rig = emitter().id_data
    for change, count in ((bpy.ops.armature.duplicate, 24), (bpy.ops.armature.delete, 12)):
        bpy.ops.object.mode_set(mode="EDIT")
        change()
        bpy.ops.object.mode_set(mode="OBJECT")
        assert len(heights(30)) == count
    bpy.data.objects.remove(rig)
    assert len(heights(30)) == 0


def test_particles_leave_the_head_of_an_edited_bone_along_it(emitter):
    rig = emitter(velocity=1).id_data
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones["fire"].head, rig.data.edit_bones["fire"].tail = (1, 0, 0), (3, 0, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert np.sort(particles(24).centres[:, 0]) == pytest.approx(1 + np.arange(12) / 12, abs=1e-3)


def test_particles_can_be_switched_off_and_survive_saving(emitter, tmp_path):
    emitter()
    bpy.context.scene.oldbones_nwn.show_particles = False
    assert len(heights(30)) == 0
    bpy.context.scene.oldbones_nwn.show_particles = True
    scene.save_and_reopen(tmp_path / "fire.blend")
    assert len(heights(30)) == 12


def test_particles_reach_no_export_and_no_size(emitter, tmp_path):
    emitter(velocity=50)
    assert len(heights(30)) == 12
    assert scene.module("scene.sizes").metres_in_game(model()) == 1
    assert list(written(tmp_path)[""]) == ["thing", "dummy", "fire", "crate"]
    for scope in ("AUTO", "SCENE"):
        path = scene.export(tmp_path / "tris.md2", scope=scope)
        assert int.from_bytes(path.read_bytes()[32:36], "little") == 12
    for name in ("thing.glb", "thing.fbx"):
        bpy.ops.export_scene.oldbones_modern(filepath=str(tmp_path / name))
        assert b"particles" not in (tmp_path / name).read_bytes()


def test_an_imported_emitter_shows_its_own_texture_and_stays_as_it_is(tmp_path):
    text = SHRINE.read_text().replace(
        "endmodelgeom",
        "node emitter jet\nparent shrine\norientation 1 0 0 1.5708\nupdate Fountain\n"
        "texture Mist\nbirthrate 30\nlifeExp 1\nvelocity 2\nendnode\nendmodelgeom",
    )
    (tmp_path / "shrine.mdl").write_text(text)
    image = bpy.data.images.new("mist", 4, 4)
    image.file_format = "TARGA"
    image.save(filepath=str(tmp_path / "mist.tga"))
    bone = scene.load(tmp_path / "shrine.mdl").data.bones["jet"]
    assert bone.oldbones_nwn.image.filepath.endswith("mist.tga")
    assert bone.vector.length and (bone.tail_local - bone.head_local).normalized().y < -0.98
    assert particles(15, "jet").centres[:, 1].min() == pytest.approx(-2 * 29 / 30, abs=1e-3)
    (tmp_path / "out").mkdir()
    assert scene.export(tmp_path / "out/shrine.mdl", "nwn").read_text() == text

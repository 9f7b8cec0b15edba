import shutil

import addon_utils
import bpy
import numpy as np
import pytest
import scene
from bl_ext.user_default.oldbones.blender import compat

import oldbones
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES, corpus_cases


def test_the_library_comes_from_the_zip():
    assert "extensions" in oldbones.__file__ or ".local" in oldbones.__file__


@pytest.mark.parametrize("path", [KNIGHT_MD2, KNIGHT_MDL], ids=["md2", "mdl"])
def test_a_model_is_one_textured_mesh_with_its_clips(path):
    item = scene.load(path)
    keys = item.data.shape_keys
    assert len(keys.key_blocks) == 1 + 53
    assert [(t.name, t.mute) for t in keys.animation_data.nla_tracks][:2] == [
        ("stand", True),
        ("run", True),
    ]
    assert not item.data.validate()
    assert tuple(scene.shown_image(item).size) == (128, 128)
    assert item.active_material.node_tree.nodes.active.interpolation == "Closest"
    assert (bpy.context.scene.render.fps, bpy.context.scene.frame_end) == (30, 47)
    assert 1.7 < item.dimensions.z < 2.2


@pytest.mark.parametrize("fps", [(24, 1), (30, 1), (60, 1), (30, 1.001)])
def test_blender_shows_what_the_game_plays_at_any_rate(fps):
    scene.set_fps(*fps)
    scene.load(KNIGHT_MD2, units="FILE", set_fps=False)
    model = oldbones.load(KNIGHT_MD2).models[0]
    for clip in model.clips:
        bpy.ops.oldbones.set_clip(name=clip.name)
        for seconds in np.linspace(0, clip.seconds, 8):
            np.testing.assert_allclose(
                scene.vertices(seconds),
                model.pose(clip, seconds).vertices,
                # At 29.97 fps the first keys are within 0.01 of whole frames, and move there.
                atol=0.15 if fps[1] != 1 else 1e-3,
            )


def test_an_action_changed_outside_our_panel_resets_the_other_frames():
    item = scene.load(KNIGHT_MD2, units="FILE")
    scene.go_to(0.35)
    item.data.shape_keys.animation_data.action = bpy.data.actions["death"]
    if bpy.app.version >= (4, 4, 0):
        item.data.shape_keys.animation_data.action_slot = bpy.data.actions["death"].slots[0]
    want = oldbones.load(KNIGHT_MD2).models[0].pose("death", 0.8).vertices
    np.testing.assert_allclose(scene.vertices(0.8), want, atol=1e-3)


def test_a_click_in_the_list_sets_the_clip_and_its_range():
    item = scene.load(KNIGHT_MD2)
    settings = bpy.context.window_manager.oldbones
    settings.clip_index = 2
    assert (item.data.shape_keys.animation_data.action.name, settings.clip_index) == ("attack", 2)
    assert bpy.context.scene.frame_end == 21
    with pytest.raises(RuntimeError, match="no clip 'walk'"):
        bpy.ops.oldbones.set_clip(name="walk")


def test_a_scene_with_animation_keeps_its_rate_and_gets_the_clips_range():
    scene.load(KNIGHT_MD2, set_fps=False)
    bpy.context.scene.frame_end = 99
    scene.load(KNIGHT_MDL)
    assert bpy.context.scene.render.fps == 24
    assert bpy.context.scene.frame_end < 99


def test_keys_between_frames_are_kept_or_snapped(tmp_path):
    for snap, second in ((False, 2.4), (True, 2)):
        item = scene.load(KNIGHT_MD2, set_fps=False, snap_keys=snap)
        assert scene.fcurves(item.data.shape_keys)[0].keyframe_points[1].co.x == pytest.approx(
            second
        )
        assert scene.export(tmp_path / "a.md2").read_bytes() == KNIGHT_MD2.read_bytes()


def test_several_files_at_once_go_on_past_a_bad_one(tmp_path):
    for path in (KNIGHT_MD2, SAMPLES / "quake" / "blunderbuss.mdl"):
        shutil.copy(path, tmp_path)
    (tmp_path / "bad.md2").write_bytes(b"IDP3")
    files = [{"name": name} for name in ("bad.md2", "knight.md2", "blunderbuss.mdl")]
    with pytest.raises(RuntimeError, match=r"bad\.md2: .*MD3"):
        bpy.ops.import_scene.oldbones(directory=str(tmp_path), files=files)
    assert sorted(bpy.data.collections.keys()) == ["blunderbuss", "knight"]


def test_a_failed_import_leaves_nothing_behind(monkeypatch):
    def fail(*_):
        raise oldbones.Error("late failure")

    monkeypatch.setattr(scene.module("scene.playback"), "see_action", fail)
    with pytest.raises(RuntimeError, match="late failure"):
        scene.load(KNIGHT_MDL)
    assert not scene.blocks()
    assert not bpy.data.shape_keys
    assert bpy.context.scene.render.fps == 24


def test_the_source_is_stored_once_and_not_copied_for_evaluation():
    scene.load(KNIGHT_MD2)
    (source,) = bpy.data.palettes
    assert source["oldbones_bytes"] == KNIGHT_MD2.read_bytes()
    assert not source.evaluated_get(bpy.context.evaluated_depsgraph_get()).is_evaluated


def test_turning_the_extension_off_and_on_loses_nothing(tmp_path):
    scene.load(KNIGHT_MDL)
    addon_utils.disable(scene.EXTENSION)
    assert not hasattr(bpy.types.Collection, "oldbones")
    addon_utils.enable(scene.EXTENSION, default_set=True)
    assert scene.export(tmp_path / "a.mdl").read_bytes() == KNIGHT_MDL.read_bytes()


@pytest.mark.parametrize(("path", "facts", "poses"), corpus_cases("quake"))
def test_real_files_come_back_exactly(path, facts, poses, tmp_path):
    item = scene.load(path, set_fps=False)
    assert not item.data.validate()
    assert len(item.data.polygons) == facts["triangles"]
    with scene.edit_mode(item):
        pass
    assert scene.export(tmp_path / path.name).read_bytes() == path.read_bytes()


def test_clips_with_the_same_curves_have_their_own_keys_and_take_no_names():
    def keys(action):
        curves = compat.fcurves(action, bpy.context.object)
        return {
            (each.data_path, each.array_index): [key.co[:] for key in each.keyframe_points]
            for each in curves
        }

    scene.load(SAMPLES / "tomb/crypt.wad")
    names = {action: action.name for action in bpy.data.actions}
    first, second = [keys(action) for action in names if len(keys(action)) > 30][:2]
    assert first.keys() == second.keys()
    assert first != second
    scene.load(SAMPLES / "tomb/crypt.wad")
    for action, name in names.items():
        assert action.name == name
        assert keys(bpy.data.actions[f"{name}.001"]) == keys(action)

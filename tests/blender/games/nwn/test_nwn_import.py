import shutil

import bpy
import numpy as np
import pytest
import scene

import oldbones
from support import corpus_cases, nwn
from support.nwn import KNIGHT, SHRINE, SQUIRE

SHOWN = ["altar", "drape", "tassel", "pool"]


def evaluated(name):
    return bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get())


def image_nodes(name):
    nodes = bpy.data.objects[name].active_material.node_tree.nodes
    return [node for node in nodes if node.type == "TEX_IMAGE"]


def test_rigid_skinned_and_animated_meshes_play_as_in_the_game():
    scene.load(SHRINE)
    model = oldbones.load(SHRINE).models[0]
    for clip in model.clips:
        bpy.ops.oldbones.set_clip(name=clip.name)
        for seconds in (0, 0.3, 0.75, 1):
            shown = scene.vertices(seconds, [bpy.data.objects[name] for name in SHOWN])
            np.testing.assert_allclose(shown, model.pose(clip, seconds).vertices[:13], atol=3e-3)


def test_keyed_values_reach_the_viewport_and_return_to_rest():
    scene.load(SHRINE)
    scene.go_to(0.5)
    assert evaluated("altar")["oldbones_fade"] == pytest.approx(0.375)
    assert evaluated("altar")["oldbones_glow"][:] == pytest.approx([0.5, 0.25, 0])
    assert evaluated("lamp").data.color[:] == pytest.approx([0.5, 0.25, 0.5])
    assert evaluated("pool").data.uv_layers[0].data[0].uv[:] == pytest.approx([0.5, 0])
    assert [(m.name, m.frame) for m in bpy.data.actions["on"].pose_markers] == [
        ("hit", 17),
        ("snd_footstep", 3),
    ]
    bpy.ops.oldbones.set_clip(name="wave")
    scene.go_to(0.5)
    assert evaluated("altar")["oldbones_fade"] == 0
    assert evaluated("lamp").data.color[:] == pytest.approx([1, 0.5, 0])
    assert evaluated("pool").data.uv_layers[0].data[0].uv[:] == (0, 0)


def test_hidden_meshes_walkmeshes_groups_and_sharp_edges():
    rig = scene.load(SHRINE, models="shrine")
    objects = bpy.data.objects
    assert [
        name for name in (*SHOWN, "caster", "floor", "shrine_wg") if objects[name].hide_render
    ] == ["caster", "floor", "shrine_wg"]
    assert objects["caster"].hide_get()
    assert objects["tassel"].vertex_groups["constraints"].weight(1) == pytest.approx(12.5 / 255)
    assert [edge.use_edge_sharp for edge in objects["altar"].data.edges].count(True) == 1
    rig.data.bones["caster"].oldbones_nwn.render = True
    assert not objects["caster"].hide_get()


def test_supermodels_and_textures_are_found_in_search_folders(tmp_path):
    path = shutil.copy(SQUIRE, tmp_path)
    scene.load(path)
    assert not bpy.data.actions
    scene.load(path, search_folders=f"/nowhere;{KNIGHT.parent}")
    assert [action.oldbones.inherited for action in bpy.data.actions] == ["knight"] * 5
    scene.clear()
    preferences = bpy.context.preferences.addons[scene.EXTENSION].preferences
    preferences.search_folders = str(KNIGHT.parent)
    try:
        scene.load(path)
    finally:
        preferences.search_folders = ""
    assert (len(bpy.data.actions), image_nodes("head")[0].image.size[0]) == (5, 128)


def test_mtr_maps_txi_blending_and_the_right_way_up(tmp_path):
    shutil.copy(SHRINE, tmp_path)
    (tmp_path / "ALTAR.MTR").write_text(
        "// maps\r\ntexture0 marble\r\ntexture1 Bumps\r\ntexture2 marble_s\r\n", "utf-8-sig"
    )
    for name in ("marble", "bumps", "marble_s"):
        (tmp_path / f"{name}.dds").write_bytes(nwn.dds(nwn.RED_BELOW_BLUE))
    (tmp_path / "cloth.plt").write_bytes(nwn.plt(np.array([[255], [0]], np.uint8), 4))
    (tmp_path / "cloth.txi").write_text("# glows\nblending additive\n")
    scene.load(tmp_path / "shrine.mdl")
    colour, *maps = image_nodes("altar")
    assert colour.image.pixels[:4] == (1, 0, 0, 1)
    assert [(node.image.name, node.image.colorspace_settings.is_data) for node in maps] == [
        ("bumps", True),
        ("marble_s", True),
    ]
    assert image_nodes("drape")[0].image.pixels[0] > 0.5
    assert bpy.data.objects["drape"].active_material.surface_render_method == "BLENDED"


def test_a_clip_is_previewed_over_another_from_its_animroot_down(tmp_path):
    rig = scene.load(SHRINE)
    bpy.ops.oldbones.overlay_clip(name="wave")
    scene.go_to(1)
    bones = rig.pose.bones
    assert bones["arm"].rotation_quaternion.angle == pytest.approx(1.5, abs=1e-3)
    assert bones["hand"].rotation_quaternion.angle == pytest.approx(0.5, abs=1e-3)
    assert bones["altar"].location.length == 0
    assert scene.export(tmp_path / "shrine.mdl", "nwn").read_bytes() == SHRINE.read_bytes()
    bpy.ops.oldbones.set_clip(name="on")
    assert sorted(bpy.data.actions.keys()) == ["on", "wave"]


def test_an_attached_model_follows_its_node_and_exports_as_its_own(tmp_path):
    scene.load(KNIGHT)
    bpy.ops.oldbones.attach_model(filepath=str(SHRINE), node="RHand")
    bpy.ops.oldbones.set_clip(name="ca1slashr")
    scene.go_to(0.4)
    want = oldbones.load(KNIGHT).models[0].pose("ca1slashr", 0.4).nodes["rhand"]
    np.testing.assert_allclose(bpy.data.objects["shrine"].matrix_world, want, atol=1e-4)
    assert scene.export(tmp_path / "knight.mdl", "nwn").read_bytes() == KNIGHT.read_bytes()
    bpy.context.view_layer.objects.active = bpy.data.objects["altar"]
    assert scene.export(tmp_path / "shrine.mdl", "nwn").read_bytes() == SHRINE.read_bytes()


@pytest.mark.parametrize(("path", "_facts", "_poses"), corpus_cases("nwn"))
def test_real_files_come_back_exactly(path, _facts, _poses, tmp_path):
    scene.load(path, set_fps=False)
    assert not any(mesh.validate() for mesh in bpy.data.meshes)
    scene.export(tmp_path / path.name, "nwn")
    originals = {each.name.lower(): each for each in path.parent.iterdir()}
    for written in tmp_path.iterdir():
        assert written.read_bytes() == originals[written.name.lower()].read_bytes()


@pytest.mark.parametrize(
    ("hint", "source"), [("blending punchthrough", "GREATER_THAN"), ("envmaptexture sky", None)]
)
def test_a_txi_decides_what_alpha_means(hint, source, tmp_path):
    (tmp_path / "cloth.dds").write_bytes(nwn.dds(nwn.RED_BELOW_BLUE))
    (tmp_path / "cloth.txi").write_text(hint)
    scene.load(shutil.copy(SHRINE, tmp_path))
    surface = bpy.data.objects["drape"].active_material.node_tree.nodes["Principled BSDF"]
    alpha = surface.inputs["Alpha"].links[0].from_node.inputs[0]
    assert (alpha.links[0].from_node.operation if alpha.links else None) == source


def test_a_model_already_in_the_scene_can_be_attached():
    guest, host = scene.load(SHRINE), scene.load(KNIGHT)
    bpy.ops.oldbones.attach_model(model="shrine", node="head")
    assert (guest.parent, guest.parent_bone) == (host, "head")
    with pytest.raises(RuntimeError, match="no other model"):
        bpy.ops.oldbones.attach_model(model="knight")

"""Send to glTF gives what the library does, with the scene's edits, and Blender reads it back."""

import bpy
import gltf_import
import numpy as np
import pytest
import scene
import studio

import oldbones
from support import CORPUS, KNIGHT_MD2, KNIGHT_MDL, cal3d, nwn, nwn_textures, quake, rigs, tomb
from support.gltf import Gltf
from support.nwn_textures import picture

OURS = [KNIGHT_MD2, KNIGHT_MDL, nwn.SQUIRE, tomb.CRYPT, tomb.CRYPT2, cal3d.BANNER]
REAL = [
    pytest.param(CORPUS / name, model, marks=tomb.needs_corpus, id=name)
    for name, model in (
        ("quake/faerie/faerie.md2", 0),
        ("nwn/creatures/c_orcus.mdl", 0),
        ("nwn/pairs/ascii/codi_osyA.mdl", 0),
        ("cal3d/classic/data/cally.cfg", 0),
        ("tomb/wad_stock/tut1.WAD", "MUMMY"),
    )
]


def name_of(path):
    return f"{path.parent.name}/{path.name}"


def send(folder, name="sent.glb", **options):
    before = studio.state()
    path = scene.export(folder / name, "modern", **options)
    assert studio.state() == before
    return Gltf(path)


def triangle_count(gltf):
    return sum(gltf["accessors"][each["indices"]]["count"] for each in gltf.primitives) // 3


def require_poses(document, model, path, **options):
    clip = model.clips[len(model.clips) // 2]
    document.save(path, model=model, clips=[clip], **options)
    gltf_import.load(path)
    for share in (0, 0.37, 0.81, 1):
        assert gltf_import.gap(document, model, clip, share * clip.seconds) < 1e-3, share


@pytest.mark.parametrize("options", [{}, {"join": True, "quantize": True}], ids=["plain", "small"])
@pytest.mark.parametrize(
    ("source", "index"), [*(pytest.param(path, 0, id=name_of(path)) for path in OURS), *REAL]
)
def test_blenders_importer_poses_it_as_the_library_does(source, index, options, tmp_path):
    document = oldbones.load(source)
    require_poses(document, document.models[index], tmp_path / "a.glb", **options)


@pytest.mark.parametrize("seed", range(3))
def test_so_it_does_a_random_tree_whose_parts_are_joined(seed, tmp_path):
    document = rigs.opened(rigs.random_tree(seed, keys=8, wildness=0.3))
    require_poses(document, document.models[0], tmp_path / "a.glb", join=True)


def test_a_skin_that_is_not_bound_at_rest_keeps_its_shape(tmp_path):
    document = oldbones.load(cal3d.rebound_banner(tmp_path / "in"))
    require_poses(document, document.models[0], tmp_path / "a.glb", join=True)


def test_laras_knees_stay_as_thick_as_in_the_game(tmp_path):
    path = tomb.lara(tmp_path / "a.wad")
    document = oldbones.load(path)
    clip = document.models[0].clips[0]
    document.save(tmp_path / "a.glb", model=0, clips=[clip])
    gltf_import.load(tmp_path / "a.glb")
    wanted = tomb.drawn(path, clip.seconds) / 512
    assert any(name.endswith("_joint") for name in Gltf(tmp_path / "a.glb").names("nodes"))
    assert rigs.cloud_gap(gltf_import.points(clip.seconds), wanted) < 1e-4


@pytest.mark.parametrize("source", OURS, ids=name_of)
def test_an_unedited_import_is_sent_as_the_library_saves_it(source, tmp_path):
    document = oldbones.load(source)
    for model in document.models:
        scene.clear()
        scene.load(source, models=model.name)
        document.save(tmp_path / "sent.gltf", model=model)
        ours, wanted = send(tmp_path), Gltf(tmp_path / "sent.gltf")
        for kind in ("nodes", "meshes", "materials", "animations", "samplers", "skins"):
            assert ours.get(kind) == wanted.get(kind), kind
        assert ours.names("images") == wanted.names("images")


def test_a_like_rigs_clips_and_an_unticked_one_stay_out(tmp_path):
    scene.load(nwn.KNIGHT)
    scene.load(nwn.KNIGHT)
    names = [clip.name for clip in oldbones.load(nwn.KNIGHT).models[0].clips]
    bpy.ops.oldbones.set_clip(name=names[1])
    bpy.context.object.animation_data.action.oldbones.export = False
    assert send(tmp_path).names("animations") == [names[0], *names[2:]]


def test_a_subdivided_mesh_keeps_its_frames_and_its_skins(tmp_path):
    scene.load_bytes(quake.mdl(skins=(None, None)), tmp_path)
    bpy.context.object.modifiers.new("Subdivision", "SUBSURF").render_levels = 1
    gltf = send(tmp_path)
    assert triangle_count(gltf) == 24
    assert [list(each) for each in gltf.primitives[0]["targets"]] == [["POSITION", "NORMAL"]] * 2
    assert gltf.lengths() == {"stand": pytest.approx(0.2)}
    assert len(gltf["extensions"]["KHR_materials_variants"]["variants"]) == 2


def test_maps_and_txi_files_go_when_the_files_are_gone(tmp_path):
    game = tmp_path / "game"
    picture(game / "red.tga", (200, 50, 50))
    picture(game / "red_n.tga", (128, 218, 0))
    (game / "red.mtr").write_text("texture1 red_n\n")
    (game / "red.txi").write_text("clamp 3\n")
    scene.load(nwn_textures.model(game / "m.mdl", "bitmap red\nalpha 0.5\nselfillumcolor 0 1 0"))
    (game / "red.txi").unlink()
    gltf = send(tmp_path)
    (material,) = gltf["materials"]
    assert (
        gltf["images"][gltf["textures"][material["normalTexture"]["index"]]["source"]]["name"]
        == "red_n"
    )
    assert material["pbrMetallicRoughness"]["baseColorFactor"] == [1, 1, 1, 0.5]
    assert (material["emissiveFactor"], gltf["samplers"][0]["wrapS"]) == ([0, 1, 0], 33071)


def test_edited_settings_reach_the_extras(tmp_path):
    scene.load(tomb.CRYPT, models="SKELETON")
    bpy.ops.oldbones.set_clip(index=1)
    action = bpy.context.object.animation_data.action
    action.oldbones_tomb.speed, action.oldbones_tomb.state = 512, 9
    gltf = send(tmp_path, "sent.gltf", root_motion=True)
    extras = gltf["animations"][1]["extras"]
    _, times, _ = gltf.channels("SKELETON_001")["SKELETON", "translation"]
    assert extras["state"] == 9
    assert extras["root_motion"]["travel"] == pytest.approx([0, 0, 30 * times[-1]])


@pytest.mark.parametrize("game", ["QUAKE", "NWN", "TOMB", "CAL3D"])
def test_a_model_of_your_own_is_sent_as_blender_shows_it(game, tmp_path):
    studio.walker()
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.oldbones.make_model(game=game)
    bpy.ops.oldbones.set_clip(index=0)
    action, fps = bpy.context.object.animation_data.action, bpy.context.scene.render.fps
    start, name = action.frame_range[0], action.name
    wanted = studio.shown(start + 4)
    for other in bpy.data.actions:
        other.oldbones.export = other.name == name
    send(tmp_path)
    gltf_import.load(tmp_path / "sent.glb")
    assert rigs.cloud_gap(gltf_import.points(4 / fps), wanted) < 1e-3 * np.ptp(wanted)


def test_a_new_material_on_a_cal3d_model_has_its_colour(tmp_path):
    bpy.ops.import_scene.oldbones(filepath=str(cal3d.BANNER))
    red = bpy.data.materials.new("red")
    scene.module("blender.compat").node_tree(red).nodes["Principled BSDF"].inputs[
        "Base Color"
    ].default_value = (1, 0, 0, 1)
    next(each for each in bpy.data.objects if each.type == "MESH").data.materials[0] = red
    surface = send(tmp_path).named("materials", "red")["pbrMetallicRoughness"]
    assert surface["baseColorFactor"] == pytest.approx([1, 0, 0, 1], abs=1e-3)

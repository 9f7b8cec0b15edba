"""A glTF converts to every game without Blender."""

import json
import os

import numpy as np
import pytest
from scipy.spatial import cKDTree

import oldbones
from oldbones._formats import FORMATS
from support import CORPUS, corpus_files, judges, tomb
from support import gltf_scenes as scenes
from support.gltf_scenes import PYRAMID, PYRAMID_FACES, SQUARE, Scene
from support.judges import handed

SEEDS = range(int(os.environ.get("OLDBONES_EXAMPLES", 0)) or 12)
# This is how far a vertex may be off, as a share of the model's size.
TOLERANCES = {"md2": 0.006, "quake-mdl": 0.008, "nwn-ascii": 0.002, "cal3d": 0.002}


def converted(scene, format, folder, **options):
    """Returns the file's path and the codes of the warnings."""
    path = folder / f"hero{FORMATS[format].extensions[0]}"
    warnings = oldbones.load(scene.glb()).save(path, format, **options)
    return path, {each.code: str(each) for each in warnings}


def gap(found, wanted, game):
    found = handed.carried(found.reshape(-1, 3), game, "cal3d")
    distances = cKDTree(found).query(wanted)[0].max(), cKDTree(wanted).query(found)[0].max()
    return max(distances) / np.linalg.norm(np.ptp(wanted, axis=0))


def require_same_poses(scene, format, folder, times, clip=0):
    model = oldbones.load(converted(scene, format, folder)[0]).models[0]
    for seconds in times:
        found, wanted = model.pose(clip, seconds).vertices, scene.pose(clip, seconds)
        assert gap(found, wanted, FORMATS[format].game) < TOLERANCES[format], seconds


@pytest.mark.parametrize("format", ["md2", "nwn-ascii", "cal3d"])
@pytest.mark.parametrize("seed", SEEDS)
def test_random_scenes_keep_their_poses(format, seed, tmp_path):
    scene = scenes.random_scene(seed, is_rigid=format != "md2")
    require_same_poses(scene, format, tmp_path, (0, 0.2, 0.4, 0.5, 0.8, 1))


@pytest.mark.parametrize("format", TOLERANCES)
def test_a_character_keeps_its_poses(format, tmp_path):
    for clip in (0, 1):
        require_same_poses(scenes.character(), format, tmp_path, (0, 0.3, 0.5), clip)


def test_libcal3d_plays_it(tmp_path):
    scene = scenes.character()
    reading = judges.read("libcal3d", converted(scene, "cal3d", tmp_path)[0])
    assert list(reading.nodes) == ["hips", "arm"]
    for pose in reading.clips["hop"].poses:
        assert gap(reading.posed_corners(pose), scene.pose(1, pose.seconds), "cal3d") < 1e-3


@pytest.mark.parametrize("format", ["md2", "quake-mdl"])
def test_assimp_reads_its_first_frame(format, tmp_path):
    scene = scenes.character()
    reading = judges.read("assimp", converted(scene, format, tmp_path)[0])
    assert gap(reading.corners(), scene.pose(0, 0), "quake") < TOLERANCES[format]


def test_nwn_gets_its_empties_and_events_and_rests_in_the_bind_pose(tmp_path):
    scene = scenes.character()
    reading = judges.read("rollnw", converted(scene, "nwn-ascii", tmp_path)[0])
    assert set(reading.nodes) == {"hero", "hips", "arm", "grip", "body", "sword"}
    assert {node.scale for node in reading.nodes.values()} == {1}
    assert reading.clips["wave"].events == [(0.5, "hit")]
    angle = 2 * np.degrees(np.arccos(abs(reading.nodes["arm"].rotation[3])))
    assert angle == pytest.approx(40, abs=0.01)


def test_a_wad_gets_its_bones_and_chosen_clips(tmp_path):
    scene = scenes.character()
    path, _ = converted(scene, "wad2", tmp_path, clips="hop")
    model = oldbones.load(path).models[0]
    heights = [model.pose(0, each).vertices[:, 2].min() / 512 for each in (0, 0.3)]
    assert (len(model.clips), model.clips[0].seconds) == (1, pytest.approx(0.6))
    assert heights[1] - heights[0] == pytest.approx(0.3, abs=0.005)


@pytest.mark.parametrize("format", ["md2", "nwn-ascii"])
@pytest.mark.parametrize("is_skinned", [False, True])
def test_a_mirrored_mesh_still_faces_outward(format, is_skinned, tmp_path):
    scene = Scene()
    node = scene.node(scale=[-1, 1, 1])
    weights = {"JOINTS_0": scene.accessor(np.zeros((4, 4)), "u1")}
    weights["WEIGHTS_0"] = scene.accessor([(1, 0, 0, 0)] * 4)
    skin = {"skin": scene.add("skins", joints=[node])} if is_skinned else {}
    scene.node(node, mesh=scene.mesh(PYRAMID, PYRAMID_FACES, weights), **skin)
    scene.clip("go", (node, "translation", [0, 1], [(0, 0, 0), (1, 0, 0)]))
    parts = handed.parts_of(oldbones.load(converted(scene, format, tmp_path)[0]))
    assert np.linalg.det(handed.posed_corners(parts, 0, [0])[:, :, 0]).sum() > 0


def test_a_moving_node_below_an_uneven_scale_is_sampled(tmp_path):
    scene = Scene()
    node = scene.node(scene.node(scale=[1, 3, 2]), mesh=scene.mesh(PYRAMID, PYRAMID_FACES))
    scene.clip("go", (node, "translation", [0, 0.5, 1], [(0, 0, 0), (1, 1, 1), (0, 1, 0)], "STEP"))
    require_same_poses(scene, "cal3d", tmp_path, (0, 0.49, 0.51, 0.9))


def test_what_is_scaled_to_nothing_at_rest_keeps_its_shape_for_a_clip(tmp_path):
    scene = Scene()
    node = scene.node(mesh=scene.mesh(PYRAMID, PYRAMID_FACES), scale=[0, 0, 0])
    scene.clip("grow", (node, "scale", [0, 1], [(0, 0, 0), (2, 2, 2)]))
    require_same_poses(scene, "nwn-ascii", tmp_path, (0.5, 1))


def test_split_vertices_are_welded(tmp_path):
    scene, points = Scene(), SQUARE[[0, 1, 2, 0, 2, 3]]
    scene.node(mesh=scene.mesh(points, range(6), {"NORMAL": scene.accessor([(0, 0, 1)] * 6)}))
    assert oldbones.load(converted(scene, "md2", tmp_path)[0]).summary()["vertices"] == 4


@pytest.mark.parametrize(
    ("values", "alphas"),
    [
        ({}, [255, 255]),
        ({"alphaMode": "BLEND"}, [50, 100]),
        ({"alphaMode": "MASK", "alphaCutoff": 0.3}, [0, 255]),
    ],
)
def test_the_texture_is_multiplied_by_the_factor(values, alphas, tmp_path):
    scene = Scene()
    texture = scene.texture([[(255, 255, 128, 100), (255, 255, 128, 200)]] * 2)
    surface = {"baseColorTexture": texture, "baseColorFactor": [0.5, 0, 1, 0.5]}
    scene.square({"pbrMetallicRoughness": surface, **values})
    image = oldbones.load(converted(scene, "cal3d", tmp_path)[0]).models[0].materials[0].image
    assert image[0].tolist() == [[188, 0, 128, alpha] for alpha in alphas]


def glowing_square():
    scene = Scene()
    scene.square(
        {
            "pbrMetallicRoughness": {
                "baseColorTexture": scene.texture([[(60, 40, 20, 255)] * 8] * 8)
            },
            "normalTexture": scene.texture([[(204, 128, 229, 255)] * 8] * 8),
            "emissiveTexture": scene.texture(
                [[(0, 0, 0, 255)] * 4 + [(255, 255, 255, 255)] * 4] * 8
            ),
            "emissiveFactor": [1, 0, 0],
        }
    )
    return scene


def test_nwn_gets_normals_and_emission_as_maps(tmp_path):
    from PIL import Image

    converted(glowing_square(), "nwn-ascii", tmp_path)
    (mtr,) = tmp_path.glob("*.mtr")
    names = dict(line.split()[:2] for line in mtr.read_text().splitlines() if line.strip())
    maps = (Image.open(tmp_path / f"{names[f'texture{slot}']}.tga") for slot in (1, 5))
    colours = [each.convert("RGB").getpixel((7, 0)) for each in maps]
    assert colours == [(204, 128, 229), (255, 0, 0)]


def test_quake_gets_emission_as_fullbright_colours(tmp_path):
    path, _ = converted(glowing_square(), "quake-mdl", tmp_path)
    model = handed.parts_of(oldbones.load(path))
    (skin,) = model.images
    uvs = handed.uvs(*model.models[0].meshes)[..., 0]
    left, right = (int(skin.width * (uvs.min() + share * np.ptp(uvs))) for share in (0.25, 0.75))
    row = skin.pixels.reshape(skin.height, -1)[skin.height // 2]
    assert row[left] < 224 <= row[right]


def test_variants_are_quake_skins_and_a_warning_elsewhere(tmp_path):
    scene, colours = Scene(), [(255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)]
    surfaces = [{"baseColorTexture": scene.texture([[each] * 8] * 8)} for each in colours]
    for surface in (surfaces[2], surfaces[1]):
        scene.add("materials", pbrMetallicRoughness=surface)
    mappings = [{"material": 2 - number, "variants": [number]} for number in range(3)]
    variants = {"KHR_materials_variants": {"mappings": mappings}}
    scene.square({"pbrMetallicRoughness": surfaces[0]}, extensions=variants)
    path, said = converted(scene, "md2", tmp_path)
    skins = oldbones.load(path).models[0].materials
    assert [skin.image[4, 4, :3].argmax() for skin in skins] == [0, 1, 2]
    assert "extras-lost" not in said
    assert converted(scene, "cal3d", tmp_path)[1]["extras-lost"].endswith("out: further skins")


def test_vertex_colours_stay_or_become_the_skin(tmp_path):
    scene = Scene()
    for colour in ((0.5, 0, 0), (0, 0, 1)):
        node = scene.node(mesh=scene.mesh(attributes={"COLOR_0": scene.accessor([colour] * 4)}))
        scene.tree["nodes"][node]["translation"] = [0, 2 * node, 0]
    model = handed.parts_of(oldbones.load(converted(scene, "nwn-ascii", tmp_path)[0])).models[0]
    assert handed.layer(model.meshes[0], "colour")[:3] == pytest.approx((0.735, 0, 0), abs=0.01)
    path, said = converted(scene, "md2", tmp_path)
    document = oldbones.load(path)
    skin, uvs = (
        document.models[0].materials[0].image,
        handed.uvs(*handed.parts_of(document).models[0].meshes),
    )
    shown = [skin[int((1 - v) * len(skin)), int(u * skin.shape[1])] for u, v in uvs[:, 0]]
    assert [each[:3].argmax() for each in shown] == [0, 0, 2, 2]
    assert "vertex-colours-lost" not in said


def test_what_is_left_out_is_named(tmp_path):
    scene = scenes.character()
    scene.node(mesh=scene.mesh(mode=1), extensions={"KHR_lights_punctual": {"light": 0}})
    scene.tree["extensionsUsed"] = ["KHR_lights_punctual", "KHR_animation_pointer"]
    said = converted(scene, "md2", tmp_path)[1]["extras-lost"]
    assert said.endswith("left out: points and lines, lights, KHR_animation_pointer")


@pytest.mark.parametrize(
    "path", corpus_files("art", "cesium_man/CesiumMan.glb", "morph_cube/AnimatedMorphCube.gltf")
)
def test_real_files_have_the_clips_that_blender_finds(path):
    facts = json.loads((CORPUS / "art/expected.json").read_text())
    (wanted,) = facts[f"{path.parent.name}/{path.name}"]["clips"]
    (clip,) = oldbones.load(oldbones.load(path).to_bytes("nwn-ascii")).models[0].clips
    assert (clip.name, clip.seconds) == (wanted["name"], pytest.approx(wanted["seconds"], abs=1e-3))


def test_two_sided_faces_stay_so_or_give_a_warning(tmp_path):
    scene = Scene()
    scene.square({"doubleSided": True})
    scene.square({})
    path, warnings = converted(scene, "wad2", tmp_path)
    assert "extras-lost" not in warnings
    materials = oldbones.load(path).models[0].materials
    assert {each.properties["two_sided"] for each in materials} == {False, True}
    assert "extras-lost" not in converted(scene, "cal3d", tmp_path)[1]
    assert "backs of two-sided" in converted(scene, "md2", tmp_path)[1]["extras-lost"]


def test_the_game_data_of_our_own_file_is_not_lost_silently(tmp_path):
    oldbones.load(tomb.CRYPT).save(tmp_path / "bones.glb", model="SKELETON")
    warnings = oldbones.load(tmp_path / "bones.glb").save(tmp_path / "bones.wad2")
    assert any("a game's settings in its extras" in each for each in warnings)

"""A glTF loads as its specification says."""

import io
import json
import os

import numpy as np
import pytest

import oldbones
from support import gltf_scenes as scenes
from support.gltf_scenes import SQUARE, SQUARE_UVS, Scene, z_up
from support.judges import handed
from support.specimens import run_python, values_of

SEEDS = range(int(os.environ.get("OLDBONES_EXAMPLES", 0)) or 12)
RED = [[(255, 0, 0, 255)]]


def model_of(scene):
    return handed.parts_of(oldbones.load(scene.glb())).models[0]


def corners_of(scene):
    (mesh,) = model_of(scene).meshes
    return handed.at_corners(mesh, mesh.positions)


def sorted_rows(points):
    return points[np.lexsort(points.round(3).T)]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_scenes_pose_as_specified(seed):
    scene = scenes.random_scene(seed)
    model = oldbones.load(scene.glb()).models[0]
    for clip, seconds in [(None, 0), *((0, each) for each in (0, 0.2, 0.5, 0.8, 1))]:
        found = model.pose(clip, seconds).vertices
        assert sorted_rows(found) == pytest.approx(sorted_rows(scene.pose(clip, seconds)), abs=1e-3)


def test_every_container_gives_the_same_document(tmp_path):
    scene = scenes.character()
    wanted = values_of(oldbones.load(scene.glb(), name="hero.glb"), ["format"])
    (tmp_path / "my data").mkdir()
    (tmp_path / "my data" / "hero.bin").write_bytes(scene.binary)
    (tmp_path / "hero.gltf").write_bytes(b"\xef\xbb\xbf\n" + scene.gltf("my%20data/Hero.bin"))
    for given, format in [
        (tmp_path / "hero.gltf", "gltf"),
        (scene.gltf(), "gltf"),
        (io.BytesIO(scene.glb()), "glb"),
    ]:
        document = oldbones.load(given, name="hero.any")
        assert (document.format, document.warnings) == (format, [])
        assert values_of(document, ["format"]) == wanted


def test_strips_and_fans_keep_their_fronts():
    for mode, order, wanted in [
        (5, [0, 1, 3, 2, 2], [(0, 1, 3), (1, 2, 3)]),
        (6, [0, 1, 2, 3], [(1, 2, 0), (2, 3, 0)]),
    ]:
        scene = Scene()
        scene.node(mesh=scene.mesh(faces=order, mode=mode))
        assert corners_of(scene).tolist() == z_up(SQUARE)[wanted].tolist()


def test_strided_quantised_and_sparse_accessors_are_decoded():
    scene = Scene()
    scene.tree["extensionsRequired"] = ["KHR_mesh_quantization"]
    rows = np.array([(9, -32768, 0, 0), (9, 32767, 0, 0), (9, 0, 0, 0)], "<i2")
    sparse = {
        "count": 1,
        "indices": {"bufferView": scene.view(b"\2"), "componentType": 5121},
        "values": {"bufferView": scene.view(np.array([0, 32767, 0], "<i2").tobytes())},
    }
    view = scene.view(rows.tobytes(), byteStride=8)
    points = scene.accessor(
        rows[:, 1:], "i2", bufferView=view, byteOffset=2, normalized=True, sparse=sparse
    )
    uvs = scene.accessor([(0, 0), (255, 0), (51, 255)], "u1", normalized=True)
    attributes = {"POSITION": points, "TEXCOORD_0": uvs}
    scene.node(mesh=scene.add("meshes", primitives=[{"attributes": attributes}]))
    assert corners_of(scene).tolist() == [[[-1, 0, 0], [1, 0, 0], [0, 0, 1]]]
    found = handed.uvs(*model_of(scene).meshes)[0]
    assert found == pytest.approx(np.array([(0, 1), (1, 1), (0.2, 0)]))


def test_only_the_default_scene_is_read():
    scene = Scene()
    scene.node(name="spare", mesh=scene.mesh())
    scene.tree["scene"] = scene.add("scenes", nodes=[scene.add("nodes", name="shown", mesh=0)])
    assert [mesh.name for mesh in model_of(scene).meshes] == ["shown"]
    del scene.tree["scenes"], scene.tree["scene"]
    assert [mesh.name for mesh in model_of(scene).meshes] == ["spare", "shown"]


def test_default_weights_hold_wherever_no_clip_keys_them():
    scene = Scene()
    targets = [{"POSITION": scene.accessor(SQUARE[:, axes])} for axes in ([2, 2, 0], [2, 2, 1])]
    mesh = scene.mesh(targets=targets)
    scene.tree["meshes"][mesh] |= {"weights": [0.5, 0], "extras": {"targetNames": ["a", "b"]}}
    keyed = scene.node(mesh=mesh)
    still = scene.node(mesh=mesh, weights=[0, 0.25])
    scene.clip(
        "cubic", (keyed, "weights", [0, 1], [0, 0, 0, 1, 2, 0, 0, 1, 1, 0, 0, 0], "CUBICSPLINE")
    )
    scene.clip("other", (still, "translation", [0, 1], [(0, 0, 0), (1, 0, 0)]))
    model = oldbones.load(scene.glb()).models[0]
    for clip in (0, 1):
        assert model.pose(clip, 0.4).vertices == pytest.approx(scene.pose(clip, 0.4), abs=1e-6)
    assert [frame.name for frame in model_of(scene).meshes[0].frames] == ["a", "b"]


def test_clips_start_at_their_first_key_unless_they_are_ours():
    scene = Scene()
    channel = (scene.node(mesh=scene.mesh()), "scale", [0.25, 1], [(1, 1, 1), (2, 2, 2)])
    events = [{"name": "step", "time": 0.5, "duration": 0.25}]
    scene.clip("walk", channel, extras="any value is allowed")
    scene.clip("walk", channel, extras={"loop": True, "events": events})
    scene.clip("", channel, extras={"events": "not ours"})
    clips = model_of(scene).clips
    assert [(clip.name, clip.seconds, clip.loop) for clip in clips] == [
        ("walk", 0.75, False),
        ("walk.001", 1, True),
        ("Anim_2", 0.75, False),
    ]
    assert [(e.name, e.time, e.duration) for c in clips for e in c.events] == [("step", 0.5, 0.25)]


def test_a_texture_lies_on_its_own_uvs_as_they_are_transformed():
    scene = Scene()
    moved = {"offset": [0, 1], "rotation": np.pi / 2, "scale": [0.5, 0.5], "texCoord": 1}
    texture = scene.texture(RED, extensions={"KHR_texture_transform": moved})
    attributes = {"TEXCOORD_0": scene.accessor(0 * SQUARE_UVS)}
    attributes["TEXCOORD_1"] = scene.accessor(SQUARE_UVS)
    scene.square({"pbrMetallicRoughness": {"baseColorTexture": texture}}, attributes=attributes)
    # This is the extension's own example, which shows the lower left quarter of the image.
    found = handed.uvs(*model_of(scene).meshes)[0]
    assert found == pytest.approx(np.array([(0.5, 0), (0.5, 0.5), (0, 0.5)]), abs=1e-6)


def test_webp_and_the_older_shading_give_their_colours():
    from PIL import Image

    scene, data = Scene(), io.BytesIO()
    Image.new("RGB", (1, 1), (1, 2, 3)).save(data, "WEBP", lossless=True)
    image = scene.add("images", bufferView=scene.view(data.getvalue()), mimeType="image/webp")
    texture = scene.add("textures", extensions={"EXT_texture_webp": {"source": image}})
    diffuse = {"diffuseTexture": {"index": texture}}
    scene.square({"extensions": {"KHR_materials_pbrSpecularGlossiness": diffuse}})
    assert oldbones.load(scene.glb()).models[0].materials[0].image.tolist() == [[[1, 2, 3, 255]]]


@pytest.mark.parametrize(
    ("extension", "words"),
    [
        ("KHR_draco_mesh_compression", "Draco, so export it without compression"),
        ("EXT_meshopt_compression", "meshopt, so export it without compression"),
        ("KHR_texture_basisu", "KTX2, so export it with PNG"),
        ("VENDOR_magic", "export it without that"),
    ],
)
def test_a_required_extension_is_refused_by_name(extension, words):
    scene = scenes.character(textured=False)
    scene.tree["extensionsUsed"] = [extension]
    assert oldbones.load(scene.glb()).summary()["triangles"] == 8
    scene.tree["extensionsRequired"] = [extension]
    with pytest.raises(oldbones.UnknownFormatError, match=f"^hero.glb: .*{extension}.*{words}"):
        oldbones.load(scene.glb(), name="hero.glb")


def test_gltf_1_is_refused():
    text = json.dumps({"asset": {"version": "1.0"}, "nodes": {"a": {}}}).encode()
    for data in (text, b"glTF\1\0\0\0" + bytes(12)):
        with pytest.raises(oldbones.UnknownFormatError, match=r"this is glTF 1.*only glTF 2"):
            oldbones.load(data)


def test_a_uri_leads_only_to_a_buffer_or_an_image_on_the_disk(tmp_path):
    scene, path = Scene(), tmp_path / "m.gltf"
    scene.square({"pbrMetallicRoughness": {"baseColorTexture": scene.texture(RED)}})
    for name in ("data.bin", "notes.txt"):
        (tmp_path / name).write_bytes(scene.binary)
    for uri in (
        "https://example.invalid/data.bin",
        "//example.invalid/data.bin",
        "notes.txt",
        "*.bin",
    ):
        path.write_bytes(scene.gltf(uri))
        with pytest.raises(oldbones.UnknownFormatError, match=r"buffers\[0\].uri: .* not opened"):
            oldbones.load(path)
    path.write_bytes(scene.gltf("gone.bin"))
    with pytest.raises(oldbones.DamagedError, match=r'"gone\.bin" was not found'):
        oldbones.load(path)
    (tmp_path / "bad.png").write_bytes(b"no image")
    for uri, code in [
        ("gone.png", "texture-missing"),
        ("bad.png", "texture-unreadable"),
        ("https://example.invalid/a.png", "texture-unreadable"),
    ]:
        scene.tree["images"] = [{"uri": uri}]
        path.write_bytes(scene.gltf("data.bin"))
        assert [each.code for each in oldbones.load(path).warnings] == [code]


def test_the_parser_is_imported_only_for_a_gltf_and_is_named_if_missing(tmp_path):
    (tmp_path / "m.glb").write_bytes(scenes.character(textured=False).glb())
    code = """
import sys, oldbones
oldbones.load(sys.argv[1]).to_bytes("quake-mdl")
assert not {"pygltflib", "msgspec"} & sys.modules.keys()
sys.modules["pygltflib"] = None
oldbones.load(sys.argv[2])
"""
    said = run_python(code, handed.FOREIGN["quake"], tmp_path / "m.glb").stderr.splitlines()[-1]
    assert said.startswith("oldbones.UnknownFormatError") and "pygltflib is needed" in said

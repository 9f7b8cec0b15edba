"""Materials and lights reach glTF as their game draws them."""

import numpy as np
import pytest

import oldbones
from support import KNIGHT_MD2, nwn_textures, quake, tomb
from support import nwn_texts as texts
from support.nwn_textures import picture

RED = (200, 50, 50)


def colour_use(material):
    return material["pbrMetallicRoughness"]["baseColorTexture"]


@pytest.fixture
def nwn_material(sent, tmp_path):
    def send(lines="", pixels=RED, txi=""):
        picture(tmp_path / "red.tga", pixels)
        (tmp_path / "red.txi").write_text(txi)
        gltf = sent(nwn_textures.model(tmp_path / "m.mdl", f"bitmap red\n{lines}"))
        (material,) = gltf["materials"]
        return gltf, material

    return send


def with_alphas(*alphas):
    return [[(*RED, alpha) for alpha in alphas]] * 2


@pytest.mark.parametrize(
    ("alphas", "txi", "mode"),
    [
        ((255, 255), "", "OPAQUE"),
        ((255, 0), "", "MASK"),
        ((255, 128), "", "BLEND"),
        ((255, 128), "blending punchthrough", "MASK"),
        ((255, 128), "envmaptexture default", "OPAQUE"),
    ],
)
def test_it_blends_only_where_it_must(alphas, txi, mode, nwn_material):
    gltf, material = nwn_material(pixels=with_alphas(*alphas), txi=txi)
    assert material.get("alphaMode", "OPAQUE") == mode
    wanted = with_alphas(*((255, 255) if mode == "OPAQUE" else alphas))
    assert (gltf.pixels(colour_use(material)) == wanted).all()
    assert gltf["samplers"][0]["magFilter"] == 9729
    assert not material.get("doubleSided")


def test_a_nodes_alpha_and_glow_are_its_materials(nwn_material):
    _, material = nwn_material("alpha 0.6\nselfillumcolor 0 1 0\ndiffuse 1 0.5 1")
    factor = material["pbrMetallicRoughness"]["baseColorFactor"]
    assert (factor, material["alphaMode"]) == (pytest.approx([1, 0.214, 1, 0.6], abs=1e-3), "BLEND")
    assert material["emissiveFactor"] == pytest.approx([0, 0.214, 0], abs=1e-3)
    assert material["emissiveTexture"] == colour_use(material)


def test_only_the_mesh_that_glows_does(sent, tmp_path):
    picture(tmp_path / "red.tga", RED)
    lines = ("bitmap red\nselfillumcolor 0 0 0", "bitmap red\nselfillumcolor 1 1 1", "bitmap NULL")
    gltf = sent(nwn_textures.model(tmp_path / "m.mdl", *lines))
    shown = [gltf["materials"][each["material"]] for each in gltf.primitives]
    assert ["emissiveFactor" in each for each in shown] == [False, True, False]
    assert len(gltf["images"]) == 1


def test_an_additive_texture_adds_its_own_colour(nwn_material):
    gltf, material = nwn_material(pixels=[[RED, (0, 0, 0)]] * 2, txi="blending additive")
    glow = gltf.pixels(material["emissiveTexture"]).astype(float)
    assert glow[0, :, :3] * glow[0, :, 3:] / 255 == pytest.approx(np.array([RED, (0, 0, 0)]), abs=1)
    assert material["pbrMetallicRoughness"]["baseColorFactor"] == [0, 0, 0, 1]
    assert (material["alphaMode"], material["extras"]["additive"]) == ("BLEND", True)


def test_an_mtr_files_maps_go_along(nwn_material, sent, tmp_path):
    maps = {"n": (128, 218, 0), "s": (40, 0, 0), "r": (90, 0, 0), "h": RED, "g": (0, 0, 250)}
    for name, colour in maps.items():
        picture(tmp_path / f"{name}.tga", colour)
    lines = (f"texture{slot} {name}\n" for slot, name in enumerate(maps, 1))
    (tmp_path / "red.mtr").write_text("".join(lines))
    gltf, material = nwn_material()
    specular = material["extensions"]["KHR_materials_specular"]["specularTexture"]
    assert gltf.pixels(material["normalTexture"])[0, 0, :3] == pytest.approx([128, 218, 218], abs=1)
    assert gltf.pixels(specular)[0, 0, 3] == 40
    assert gltf.pixels(material["pbrMetallicRoughness"]["metallicRoughnessTexture"])[0, 0, 1] == 90
    assert gltf.pixels(material["emissiveTexture"])[0, 0].tolist() == [0, 0, 250, 255]
    assert sent.warnings == ["maps-lost"]


def test_lights_emitters_and_hooks_are_described(sent, tmp_path):
    nodes = texts.light("radius 5\ncolor 2 1 0\nmultiplier 3") + texts.emitter(birthrate=40)
    gltf = sent(texts.write(tmp_path, texts.model(nodes + texts.dummies("rhand", "hips"), "")))
    (light,) = gltf["extensions"]["KHR_lights_punctual"]["lights"]
    assert (light["range"], light["intensity"]) == (5, 6)
    assert light["color"] == pytest.approx([1, 0.214, 0], abs=1e-3)
    assert gltf.named("nodes", "lamp")["extensions"] == {"KHR_lights_punctual": {"light": 0}}
    jet = gltf.named("nodes", "jet")["extras"]
    assert (jet["type"], jet["settings"]["birthrate"]) == ("emitter", 40)
    hooks = [each["name"] for each in gltf["nodes"] if each.get("extras", {}).get("attachment")]
    assert hooks == ["rhand"]


def test_every_skin_and_picture_of_a_quake_model_is_a_variant(sent):
    gltf = sent(quake.mdl(skins=(None, (0.25, 0.5))))
    mappings = gltf.primitives[0]["extensions"]["KHR_materials_variants"]["mappings"]
    assert len(gltf["extensions"]["KHR_materials_variants"]["variants"]) == 3
    assert [each["variants"] for each in mappings] == [[0], [1], [2]]
    extras = [gltf["materials"][each["material"]]["extras"] for each in mappings]
    assert extras == [{"skin": 0}, {"skin": 1, "until": 0.25}, {"skin": 1, "until": 0.5}]
    assert gltf["samplers"][0]["magFilter"] == 9728


@pytest.mark.parametrize("has_holes", [False, True])
def test_fullbright_colours_glow_and_holes_are_cut(has_holes, sent):
    document = oldbones.load(quake.mdl(flags=0x4000 * has_holes))
    rest = document.models[0].meshes[0]
    rest.uvs = np.resize([[0, 0], [1, 0], [1, 1]], rest.uvs.shape)
    gltf = sent(document)
    (material,) = gltf["materials"]
    skin, glow = (
        gltf.pixels(each).reshape(256, 4)
        for each in (colour_use(material), material["emissiveTexture"])
    )
    assert (skin[:255] == document.models[0].materials[0].image.reshape(256, 4)[:255]).all()
    assert not glow[:224, :3].any()
    assert (glow[224:255] == skin[224:255]).all()
    assert (material.get("alphaMode"), skin[255, 3]) == (("MASK", 0) if has_holes else (None, 255))


def test_a_skin_without_fullbrights_does_not_glow(sent):
    assert not any("emissiveFactor" in each for each in sent(KNIGHT_MD2)["materials"])


def _texels(pixels, uvs):
    """Returns the colours at three points inside each triangle, with v running down."""
    points = np.array([[0.61, 0.22, 0.17], [0.13, 0.68, 0.19], [0.21, 0.16, 0.63]]) @ uvs
    x, y = (points * pixels.shape[1::-1]).astype(int).reshape(-1, 2).T
    return sorted(map(tuple, pixels[y, x].tolist()))


def test_only_the_used_parts_of_a_page_go_and_faces_show_the_same(sent):
    model = oldbones.load(tomb.CRYPT).models["SKELETON"]
    gltf, page = sent(tomb.CRYPT, model="SKELETON"), model.materials[0].image
    cut = gltf.pixels(colour_use(gltf["materials"][0]))
    for mesh, part in zip(model.meshes, gltf.primitives, strict=True):
        uvs = gltf.rows(part["attributes"]["TEXCOORD_0"])[gltf.rows(part["indices"]).reshape(-1, 3)]
        assert _texels(cut, uvs) == _texels(page, mesh.uvs * (1, -1) + (0, 1))


def test_a_statics_shades_are_vertex_colours_and_its_flame_adds(sent):
    gltf = sent(tomb.CRYPT, model="FURNITURE0")
    assert gltf.pixels(colour_use(gltf["materials"][0])).size < 4 * 256 * 256 / 4
    assert all("COLOR_0" in each["attributes"] for each in gltf.primitives)
    assert [each.get("extras") for each in gltf["materials"]] == [None, {"additive": True}]


def test_an_effect_loops_shows_what_fades_in_and_warns_of_its_emitter(sent, tmp_path):
    keys = texts.node("trimesh", "part", "alphakey 2\n0 0\n1 0.5\n")
    clips = texts.clip("impact", keys) + texts.clip("duration", keys)
    files = texts.model(texts.mesh("alpha 0\n") + texts.emitter(), clips, kind="Effect")
    gltf = sent(texts.write(tmp_path, files))
    assert [each["extras"]["loop"] for each in gltf["animations"]] == [False, True]
    assert gltf["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"][3] == 0.5
    assert "emitter-described" in sent.warnings

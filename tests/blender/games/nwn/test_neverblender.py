import math
import re

import bpy
import neverblender_scene as nvb
import numpy as np
import pytest
import scene
from numpy.testing import assert_allclose

import oldbones
from support.judges import rollnw


@pytest.fixture
def said():
    with scene.listening(warnings := []):
        yield warnings


@pytest.fixture
def seen(tmp_path, said):
    return lambda **options: rollnw.read(scene.export(tmp_path / "m.mdl", "nwn", **options))


@pytest.fixture
def text(tmp_path, said):
    return lambda **options: scene.export(tmp_path / "m.mdl", "nwn", **options).read_text()


def node_lines(text, name):
    """For what rollnw can't tell."""
    block = re.search(rf"node \w+ {name}\n(.*?)endnode", text, re.S)[1]
    return [line.strip() for line in block.splitlines()]


def rows(text, name, keyword):
    lines = node_lines(text, name)
    at = next(i for i, line in enumerate(lines) if line.startswith(f"{keyword} "))
    return [line.split() for line in lines[at + 1 : at + 1 + int(lines[at].split()[1])]]


def close(actual, wanted):
    assert_allclose(np.ravel(actual), np.ravel(wanted), atol=1e-5)


@pytest.mark.parametrize("encoding", ["ASCII", "BINARY"])
def test_every_object_is_a_node_where_it_rests_on_the_root(seen, encoding):
    root = nvb.root("m.001", classification=3, animscale=1.5)
    root.location, root.rotation_euler.z = (10, 20, 0), 1
    late = nvb.mesh("a_late", root, (0, 3, 0), imporder=2, render=0)
    late.hide_viewport = late.hide_render = True
    early = nvb.add("z_early.004", root, at=(1, 2, 3), imporder=1)
    early.rotation_euler.z, early.scale = math.pi / 2, (2, 2, 2)
    nvb.mesh("leaf", early, (0, 1, 0)).hide_set(True)
    nvb.add("link", root, emptytype=nvb.REFERENCE, refmodel="fx_other")
    model = seen(encoding=encoding)
    assert [(name, node.parent, node.settings["kind"]) for name, node in model.nodes.items()] == [
        ("m", None, "dummy"),
        ("z_early", "m", "dummy"),
        ("leaf", "z_early", "trimesh"),
        ("a_late", "m", "trimesh"),
        ("link", "m", "reference"),
    ]
    assert (model.settings["classification"], model.settings["animationscale"]) == ("door", 1.5)
    node = model.nodes["z_early"]
    close([*node.translation, *node.rotation, node.scale], [1, 2, 3, 0, 0, 0.5**0.5, 0.5**0.5, 2])
    close(model.nodes["leaf"].translation, (0, 1, 0))
    close(model.meshes[0].positions[model.meshes[0].triangles[0]], nvb.SQUARE[:3])
    assert not model.nodes["a_late"].settings["render"]
    assert not model.nodes["leaf"].settings["shadow"]
    assert late.hide_viewport


def test_scales_that_no_node_can_have_go_into_the_vertices(tmp_path):
    root = nvb.root(animList=[nvb.clip("on", 10, 40)])
    outer = nvb.mesh("outer", root)
    outer.scale, outer.rotation_euler.x = (1, -2, 3), 0.4
    inner = nvb.mesh("inner", outer, (1, 1, 1))
    inner.matrix_parent_inverse = outer.matrix_basis.inverted()
    nvb.key(inner, "location", {10: (1, 1, 1), 40: (2, 0, 1)})
    nvb.key(inner, "rotation_euler", {10: (0, 0, 0), 40: (0.3, 0.5, 1)})
    model = oldbones.load(scene.export(tmp_path / "m.mdl", "nwn")).models[0]
    for seconds in (0, 1):
        shown = scene.vertices(seconds + 1 / 3, [outer, inner])
        close(model.pose("on", seconds).vertices, shown)


def test_a_clip_has_the_keys_in_its_frames_and_no_others(seen):
    root = nvb.root()
    arm = nvb.mesh("arm", root)
    events = [{"name": "hit", "frame": 85}]
    root["nvb"]["animList"] = [
        nvb.clip("swing", 70, 100, transtime=15.0, root_obj=arm, eventList=events),
        nvb.clip("muted", 110, 120, mute=1),
        nvb.clip("slide", 160, 220),
    ]
    nvb.key(arm, "rotation_euler", {65: (0, 0, 0), 70: (0, 0, 1), 85: (2, 0, 0), 155: (0, 0, 0)})
    nvb.key(arm, "location", {155: (1, 0, 0), 190: (1, 4, 0)})
    bpy.context.scene.frame_set(190)
    model = seen()
    swing, slide = model.clips.values()
    assert list(model.clips) == ["swing", "slide"]
    assert (swing.seconds, swing.events) == (1, [(0.5, "hit")])
    assert swing.settings == {"animroot": "arm", "transtime": 0.5}
    assert slide.settings == {"animroot": "m", "transtime": 0.25}
    assert (list(swing.tracks), list(slide.tracks)) == (
        [("arm", "rotation")],
        [("arm", "translation")],
    )
    times, turns = swing.tracks["arm", "rotation"]
    close(times, (0, 0.5))
    close(turns, [(0, 0, math.sin(0.5), math.cos(0.5)), (math.sin(1), 0, 0, math.cos(1))])
    close(np.column_stack(slide.tracks["arm", "translation"]), (1, 1, 4, 0))
    close(model.nodes["arm"].translation, (1, 0, 0))
    assert (bpy.context.scene.frame_current, arm.location.y) == (190, 4)


def test_what_grows_out_of_nothing_keeps_its_shape(seen):
    ball = nvb.mesh("ball", nvb.root(animList=[nvb.clip("impact", 10, 40)]))
    nvb.key(ball, "scale", {10: (0, 0, 0), 40: (3, 3, 3)})
    model = seen()
    assert model.nodes["ball"].scale == 0
    close(model.clips["impact"].tracks["ball", "scale"][1], (0, 3))
    close(model.meshes[0].positions.max(0), (1, 2, 0))


def test_materials_are_names_and_values_and_no_picture_is_written(seen, said, tmp_path):
    pane = nvb.mesh("pane", nvb.root(animList=[nvb.clip("on", 10, 40)]), shininess=12)
    tree, alpha, glow = nvb.material(pane, "tcn01_stone", (0.5, 0.25, 1))
    nvb.key(tree, alpha, {10: 0.5, 40: 0})
    nvb.key(tree, glow, {10: (0, 0.5, 0, 1), 25: (1, 0, 0, 1)})
    model = seen()
    material, tracks = model.meshes[0].material, model.clips["on"].tracks
    assert (material.texture, material.shininess) == ("tcn01_stone", 12)
    close(material.colours["diffuse"], (0.5, 0.25, 1))
    close(model.nodes["pane"].settings["alpha"], 0.5)
    close(tracks["pane", "alpha"][1], (0.5, 0))
    close(tracks["pane", "selfillumcolor"][1], [(0, 0.5, 0), (1, 0, 0)])
    assert [path.name for path in tmp_path.iterdir()] == ["m.mdl"]
    assert not any("animated" in warning for warning in said)


def test_a_new_material_does_not_glow(seen):
    material = bpy.data.materials.new("plain")
    scene.module("blender.compat").node_tree(material)
    nvb.mesh("box", nvb.root()).data.materials.append(material)
    close(seen().nodes["box"].settings["selfillumcolor"], (0, 0, 0))


@pytest.mark.parametrize("uses_mtr", [0, 1])
def test_further_maps_are_named_by_the_mesh_or_by_an_mtr_file(text, tmp_path, uses_mtr):
    box = nvb.mesh("box", nvb.root())
    tree, *_ = nvb.material(box, "wood")
    box.active_material["nvb"] = {"mtr": {"use": uses_mtr}}
    image, bumps = tree.nodes.new("ShaderNodeTexImage"), tree.nodes.new("ShaderNodeNormalMap")
    image.image = bpy.data.images.new("wood_n.png", 4, 4)
    tree.links.new(image.outputs[0], bumps.inputs["Color"])
    tree.links.new(bumps.outputs[0], tree.nodes["Principled BSDF"].inputs["Normal"])
    lines = node_lines(text(), "box")
    assert "bitmap wood" in lines
    if uses_mtr:
        name = next(line.split()[1] for line in lines if line.startswith("materialname"))
        lines = (tmp_path / f"{name}.mtr").read_text().splitlines()
        assert name != "wood"
    assert {"texture1 wood_n", "renderhint NormalAndSpecMapped"} <= set(lines)


def test_skins_follow_objects_and_danglymeshes_have_their_constraints(text):
    root = nvb.root(supermodel="a_ba")
    nvb.add("Torso_g.001", root), nvb.add("neck_g", root)
    body = nvb.mesh("body", root, meshtype=nvb.SKIN)
    body.vertex_groups.new(name="torso_g").add([0, 1, 2, 3], 0.25, "REPLACE")
    body.vertex_groups.new(name="neck_g").add([3], 0.75, "REPLACE")
    body.vertex_groups.new(name="a note").add([3], 1, "REPLACE")
    hair = nvb.mesh("hair", root, meshtype=nvb.DANGLY, constraints="sway", period=3.0)
    hair.vertex_groups.new(name="sway").add([1], 0.2, "REPLACE")
    hair.modifiers.new("Mirror", "MIRROR").use_mirror_merge = False
    written = text()
    assert "setsupermodel m a_ba" in written
    assert "node skin body" in written and "node danglymesh hair" in written
    weights = [
        dict(zip(r[::2], map(float, r[1::2]), strict=True))
        for r in rows(written, "body", "weights")
    ]
    assert weights == [{"Torso_g": 1}] * 3 + [{"Torso_g": 0.25, "neck_g": 0.75}]
    assert rows(written, "hair", "constraints") == [["0"], ["51"], ["0"], ["0"]] * 2
    assert {"period 3", "tightness 1", "displacement 0.5"} <= set(node_lines(written, "hair"))


def test_objects_that_an_armature_steers_get_its_motion(seen, tmp_path):
    root = nvb.root(animList=[nvb.clip("walk", 10, 40)])
    bpy.ops.object.armature_add()
    rig = bpy.context.object
    rig.data.bones[0].name = "thigh"
    nvb.key(rig, 'pose.bones["thigh"].location', {10: (0, 0, 0), 40: (2, 0, 0)})
    steering = nvb.add("thigh", root).constraints.new("COPY_LOCATION")
    steering.target, steering.subtarget = rig, "thigh"
    leg = nvb.mesh("leg", root, meshtype=nvb.SKIN)
    leg.vertex_groups.new(name="thigh").add([0, 1, 2, 3], 1, "REPLACE")
    leg.modifiers.new("Armature", "ARMATURE").object = rig
    model = seen()
    assert {name: node.settings["kind"] for name, node in model.nodes.items()} == {
        "m": "dummy",
        "leg": "skin",
        "thigh": "dummy",
    }
    close(model.clips["walk"].tracks["thigh", "translation"][1][-1], (2, 0, 0))
    assert leg.modifiers[0].show_viewport
    frames = oldbones.load(scene.export(tmp_path / "m.md2")).models[0]
    assert np.ptp(frames.pose("walk", 0.9).vertices - frames.pose("walk", 0).vertices) > 1


def test_lights_have_their_flares_and_keys(seen, text):
    lamp = bpy.data.lights.new("lamp", "POINT")
    lamp.color, lamp.energy, lamp.shadow_soft_size = (1, 0.5, 0), 2, 7
    flares = [{"texture": "fxpa_flare", "size": 0.5}, {"texture": "fxpa_ring", "position": -0.25}]
    lamp["nvb"] = {"lightpriority": 3, "isdynamic": 0, "uselensflares": 1, "flareList": flares}
    item = nvb.add("lamp", nvb.root(animList=[nvb.clip("on", 10, 40)]), lamp)
    nvb.key(item, "distance", {10: 1, 40: 9})
    nvb.key(lamp, "energy", {10: 2, 40: 0})
    model, written = seen(), text()
    rest = model.nodes["lamp"].settings
    close([*rest["color"], *rest["radius"], *rest["multiplier"]], (1, 0.5, 0, 7, 2))
    close(model.clips["on"].tracks["lamp", "radius"][1], (1, 9))
    close(model.clips["on"].tracks["lamp", "multiplier"][1], (2, 0))
    assert {"lightpriority 3", "ndynamictype 0", "shadow 1"} <= set(node_lines(written, "lamp"))
    assert rows(written, "lamp", "texturenames") == [["fxpa_flare"], ["fxpa_ring"]]
    assert rows(written, "lamp", "flarepositions") == [["1"], ["-0.25"]]


def test_emitters_have_their_particle_settings_and_keys(seen, text):
    root = nvb.root(classification="effect", animList=[nvb.clip("impact", 10, 40)])
    particles = nvb.emitter(
        "smoke", root, update=3, blend=2, render=7, texture="fxpa_smoke", mass=-0.5
    )
    particles.normal_factor = 4
    nvb.key(particles, "nvb.birthrate", {10: 20, 25: 0})
    nvb.emitter("bits", root, chunkname="plc_chunk_w01")
    model, written = seen(), text()
    rest = model.nodes["smoke"].settings
    names = ("birthrate", "velocity", "mass", "xsize", "ysize", "sizestart")
    close([rest[name] for name in names], (20, 4, -0.5, 100, 200, 1))
    close(np.column_stack(model.clips["impact"].tracks["smoke", "birthrate"]), [(0, 20), (0.5, 0)])
    words = {"update Explosion", "blend Punch-Through", "render Motion_Blur", "texture fxpa_smoke"}
    assert words <= set(node_lines(written, "smoke"))
    assert "chunkname plc_chunk_w01" in node_lines(written, "bits")
    assert not model.meshes


def test_an_animmesh_has_its_shape_keys_and_uv_maps_as_samples(seen, text, said, tmp_path):
    root = nvb.root(animList=[nvb.clip("on", 10, 40), nvb.clip("off", 50, 60)])
    water = nvb.mesh("water", root, meshtype=nvb.ANIMMESH)
    blocks = [water.shape_key_add(from_mix=False) for _ in range(3)]
    water.data.shape_keys.use_relative = False
    blocks[1].data[0].co.z, blocks[2].data[0].co.z = 1, 3
    nvb.key(water.data.shape_keys, "eval_time", {10: blocks[1].frame, 40: blocks[2].frame})
    for number in range(2):
        layer = water.data.uv_layers.new(name=f"animtverts.on.{number}")
        layer.uv.foreach_set("vector", [number / 2] * 12)
    model, written = seen(), text()
    period, shapes = model.clips["on"].samples["water"]
    close([period, *shapes[..., 2].max(1)], (1, 1, 3))
    assert not model.clips["off"].samples and "tverts1" not in written
    uvs = np.array(rows(written[written.index("newanim on") :], "water", "animtverts"), float)
    close(uvs.reshape(2, -1, 3)[..., 0].mean(1), (0, 0.5))
    scene.export(tmp_path / "m.wad2", "wad")
    assert any("can't follow" in warning for warning in said)


def test_faces_have_their_smoothing_and_the_surfaces_of_their_slots(text):
    root = nvb.root(classification=1)
    floor = nvb.mesh("floor", root, meshtype=nvb.AABB)
    for name in ("NotDefined", "Dirt", "Obscuring", "Grass", "Stone"):
        floor.data.materials.append(bpy.data.materials.new(f"wok_{name}"))
    floor.data.polygons.foreach_set("material_index", [3, 4])
    roof = nvb.mesh("roof", root, tilefade=3)
    next(e for e in roof.data.edges if set(e.vertices) == {0, 2}).use_edge_sharp = True
    nvb.mesh("flat", root, smoothgroup=0)
    written = text()
    assert "node aabb floor" in written and "tilefade 4" in node_lines(written, "roof")
    assert [row[7] for row in rows(written, "floor", "faces")] == ["3", "4"]
    one, other = (int(row[3]) for row in rows(written, "roof", "faces"))
    assert one and other and not one & other
    assert [row[3] for row in rows(written, "flat", "faces")] == ["0", "0"]


@pytest.mark.parametrize(("kind", "ending"), [(nvb.PWK, "pwk"), (nvb.DWK, "dwk")])
def test_a_walkmesh_hangs_under_the_name_that_the_game_knows(text, tmp_path, kind, ending):
    root = nvb.root(classification=3 if ending == "dwk" else 2)
    nvb.mesh("box", root)
    nvb.mesh("01_DWK_wg_closed", nvb.add("Empty", root, emptytype=kind))
    text()
    written = "".join(path.read_text() for path in tmp_path.iterdir())
    assert f"parent m_{ending}" in written.lower()
    assert re.search(r"^\s*0 1 2 (\d+ ){4}7$", written, re.M)


def test_of_several_roots_the_active_or_selected_one_is_exported(seen):
    first, second = nvb.root("first"), nvb.root("second")
    nvb.mesh("one", first), nvb.mesh("two", second)
    assert list(seen().nodes) == ["m", "two"]
    bpy.context.view_layer.objects.active = None
    first.children[0].select_set(True)
    assert list(seen().nodes) == list(seen(scope="SELECTION").nodes) == ["m", "one"]


def test_an_ordinary_empty_is_no_root(seen):
    holder = nvb.add("holder")
    nvb.key(nvb.mesh("box", holder), "location", {1: (0, 0, 0), 9: (0, 0, 1)})
    holder["nvb"] = {"animList": []}
    close(seen().meshes[0].positions.min(0), (-1, -2, 0))


def test_a_creature_keeps_its_position_keys_and_gains_no_shadow_meshes(seen):
    root = nvb.root(supermodel="a_ba", animList=[nvb.clip("walk", 10, 40)])
    hand = nvb.add("lhand_g", nvb.add("rootdummy", root, at=(0, 0, 2)))
    nvb.key(hand, "location", {10: (1, 0, 0), 40: (1, 0, 0)})
    body = nvb.mesh("body", root, meshtype=nvb.SKIN, shadow=1)
    body.vertex_groups.new(name="lhand_g").add([0, 1, 2, 3], 1, "REPLACE")
    model = seen()
    assert list(model.nodes) == ["m", "body", "rootdummy", "lhand_g"]
    assert list(model.clips["walk"].tracks) == [("lhand_g", "translation")]
    assert model.settings["animationscale"] == 1


def test_settings_are_read_while_the_add_on_is_there(seen):
    props, group = bpy.props, (bpy.types.PropertyGroup,)
    row = type("Row", group, {"__annotations__": {"frameEnd": props.IntProperty()}})
    kinds = [("tile", "", "", 1), ("effect", "", "", 4)]
    fields = {
        "classification": props.EnumProperty(items=kinds),
        "animList": props.CollectionProperty(type=row),
    }
    settings = type("Settings", group, {"__annotations__": fields})
    register, unregister = bpy.utils.register_classes_factory([row, settings])
    register()
    bpy.types.Object.nvb = props.PointerProperty(type=settings)
    try:
        scene.set_fps(30)
        root = nvb.add("m")
        nvb.mesh("box", root)
        root.nvb.classification, clip = "effect", root.nvb.animList.add()
        clip.name, clip.frameEnd = "impact", 60
        found = [seen()]
    finally:
        del bpy.types.Object.nvb
        unregister()
    for model in (*found, seen()):
        assert (model.settings["classification"], model.clips["impact"].seconds) == ("effect", 2)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"classification": 12}, 'nvb.classification of "m" must be one of 0'),
        ({"animscale": "big"}, 'nvb.animscale of "m" must be a number'),
        ({"animList": "walk"}, 'nvb.animList of "m" must be a list'),
        ({"animList": [{"frameEnd": "x"}]}, r"nvb.animList\[0\].frameEnd"),
        ({"animList": [nvb.clip("walk", 9, 3)]}, '"walk" ends on frame 3'),
    ],
)
def test_a_bad_setting_is_named(text, settings, message):
    box = nvb.mesh("box", nvb.root(**settings))
    box.hide_viewport = True
    with pytest.raises(RuntimeError, match=message):
        text()
    assert box.hide_viewport


def test_what_is_left_out_is_said(text, said):
    root = nvb.root()
    nvb.key(root, "location", {10: (0, 0, 0), 20: (1, 0, 0)})
    nvb.mesh("body", root, meshtype=nvb.SKIN).vertex_groups.new(name="nobody")
    bpy.context.view_layer.objects.active = nvb.mesh("stray", None)
    text()
    root["nvb"]["animList"] = [nvb.clip("walk", 10, 20)]
    text()
    for words in ('"stray" is not below', 'skin "body"', "animations is empty", "moves the root"):
        assert any(words in warning for warning in said)


@pytest.mark.parametrize(
    ("exporter", "name"),
    [("md2", "m.md2"), ("quake_mdl", "m.mdl"), ("cal3d", "m.cfg"), ("wad", "m.wad2")],
)
def test_other_games_get_the_clips_and_what_is_drawn(tmp_path, exporter, name):
    root = nvb.root(animList=[nvb.clip("walk", 10, 40), nvb.clip("jump", 50, 80)])
    body = nvb.mesh("body", root)
    nvb.material(body, "hide")
    nvb.key(body, "location", {50: (0, 0, 0), 80: (0, 0, 1)})
    nvb.mesh("shadow", root, render=0)
    nvb.mesh("block", nvb.add("m_pwk", root))
    nvb.emitter("smoke", root)
    document = oldbones.load(scene.export(tmp_path / name, exporter))
    document.save(tmp_path / "back.mdl", "nwn-ascii")
    back = rollnw.read(tmp_path / "back.mdl")
    assert len(back.clips) == 2 and sum(len(mesh.triangles) for mesh in back.meshes) == 2
    points = oldbones.load(tmp_path / "back.mdl").models[0].pose().vertices
    assert_allclose(points[:, :2].max(0), (1, 2), atol=0.02)


def test_make_game_model_leaves_the_scene_as_it_is(text):
    root = nvb.root(animList=[nvb.clip("on", 10, 40)])
    box = nvb.mesh("box", root)
    nvb.key(box, "location", {10: (0, 0, 0), 40: (1, 0, 0)})
    before = text(), len(scene.blocks())
    box.select_set(True)
    bpy.ops.oldbones.make_model(game="NWN", kind="PLACEABLE")
    assert (text(), len(scene.blocks())) == before

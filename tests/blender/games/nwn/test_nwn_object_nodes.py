import bpy
import numpy as np
import pytest
import scene
from nwn_nodes import add_cube, add_node, key, make_model, model, written

import oldbones
from support.nwn import SHRINE


def into_model(item, like):
    for collection in item.users_collection:
        collection.objects.unlink(item)
    like.users_collection[0].objects.link(item)
    return item


@pytest.fixture(params=["made", "temporary", "imported"])
def first(request):
    """An object of a model of each sort."""
    if request.param == "imported":
        return scene.load(SHRINE)
    return make_model() if request.param == "made" else add_cube("crate")


def test_a_mesh_arrives_with_its_settings(first, tmp_path):
    floor, ghost = (into_model(add_cube(name), first) for name in ("ground", "ghost"))
    floor.oldbones_nwn.node_type = "aabb"
    ghost.oldbones_nwn.render, ghost.oldbones_nwn.tilefade = False, 1
    assert floor.hide_render and ghost.hide_render and ghost.display_type == "WIRE"
    nodes = written(tmp_path)[""]
    assert nodes["ground"]["type"] == ["aabb"] and "aabb" in nodes["ground"]
    assert [nodes["ghost"][word] for word in ("type", "render", "tilefade")] == [
        ["trimesh"],
        ["0"],
        ["1"],
    ]


def test_an_empty_arrives_as_its_type(first, tmp_path):
    bpy.ops.object.empty_add(location=(0, 0, 2))
    empty = into_model(bpy.context.object, first)
    empty.name, empty.oldbones_nwn.node_type, empty.oldbones_nwn.birthrate = "puff", "emitter", 7
    node = written(tmp_path)[""]["puff"]
    assert (node["type"], node["birthrate"], node["update"]) == (["emitter"], ["7"], ["Fountain"])
    assert node.numbers("position") == [0, 0, 2]


def test_another_game_gets_no_undrawn_mesh(tmp_path):
    make_model()
    add_cube("ground").oldbones_nwn.node_type = "aabb"
    path = scene.export(tmp_path / "tris.md2")
    assert int.from_bytes(path.read_bytes()[32:36], "little") == 12


def test_a_moving_mesh_keeps_its_settings_from_its_child(tmp_path):
    flag = make_model("flag")
    add_cube("a_pole").parent = flag
    flag.oldbones_nwn.alpha = 0.5
    for frame in (0, 10):
        flag.location.z = frame
        flag.keyframe_insert("location", frame=frame)
    key(flag, "alpha", {0: 1.0, 10: 0.25})
    flag.animation_data.action.name = "on"
    found = written(tmp_path)
    assert found[""]["flag"]["alpha"] == ["0.5"] and "alpha" not in found[""]["a_pole"]
    assert found["on"]["flag"]["alphakey rows"][-1][1] == 0.25


def test_a_skin_with_two_materials_has_its_settings_on_both_parts(tmp_path):
    body = make_model("body")
    add_node("spine", (0, 0, 0))
    body.vertex_groups.new(name="spine").add(range(8), 1, "REPLACE")
    body.modifiers.new("Armature", "ARMATURE").object = model().rig
    for name in ("skin", "cloth"):
        body.data.materials.append(bpy.data.materials.new(name))
    body.data.polygons[0].material_index = 1
    body.oldbones_nwn.shadow = False
    skins = [node for node in written(tmp_path)[""].values() if node["type"] == ["skin"]]
    assert [node["shadow"] for node in skins] == [["0"], ["0"]]


def test_a_lamp_is_a_light_with_its_colour_and_keys(tmp_path):
    make_model()
    bpy.ops.object.light_add(type="POINT", location=(0, 0, 2))
    light = bpy.context.object.data
    for frame, light.energy, light.color in ((0, 150, (1, 0.5, 0)), (24, 75, (1, 0, 0))):
        light.keyframe_insert("energy", frame=frame)
        light.keyframe_insert("color", frame=frame)
    light.animation_data.action.name = "on"
    found = written(tmp_path)
    node, keyed = found[""]["Point"], found["on"]["Point"]
    assert (node["type"], node["radius"], node["multiplier"]) == (["light"], ["5"], ["1"])
    assert node.numbers("color") == [1, 0.5, 0]
    ends = {name[:5]: rows[-1] for name, rows in keyed.items() if name.endswith("key rows")}
    assert ends["color"][:4] == [1, 1, 0, 0] and ends["multi"][:2] == pytest.approx([1, 0.5])


def test_a_lamp_that_only_lights_the_scene_is_left_out(tmp_path):
    bpy.ops.object.light_add(type="POINT")
    add_cube("crate")
    assert "Point" not in written(tmp_path)[""]


@pytest.mark.parametrize("is_imported", [False, True])
def test_an_added_node_has_no_rotation(is_imported, tmp_path):
    if is_imported:
        scene.load(SHRINE)
    else:
        make_model()
        add_node("base", (0, 0, 0))
        model().rig.rotation_euler = (np.pi / 2, 0, 1)
    add_node("hook", (1, 2, 3))
    add_node("puff", (1, 2, 4), "hook", "emitter")
    path = scene.export(tmp_path / "shrine.mdl", "nwn", deform_only=True)
    expected = np.identity(4)
    expected[:3, 3] = (1, 2, 4) if is_imported else (-1, -2, 4)
    assert np.allclose(oldbones.load(path).models[0].pose().nodes["puff"], expected, atol=1e-4)


def test_the_first_node_keeps_the_objects_clips(tmp_path):
    lid = add_cube("lid")
    for name, height in (("open", 1), ("close", 2)):
        lid.animation_data_create().action = None
        for frame in (0, 12):
            lid.location.z = height * frame / 12
            lid.keyframe_insert("location", frame=frame)
        lid.animation_data.action.name = name
        lid.animation_data.action.pose_markers.new("hit").frame = 6
        lid.animation_data.action.oldbones_nwn.transtime = 0.5
    bpy.ops.oldbones.make_model(game="NWN", kind="ITEM")
    before = written(tmp_path)
    add_node("hook", (0, 0, 1))
    after = written(tmp_path)
    assert [action.name for action in model().actions] == ["close", "open"] == list(after)[1:]
    assert all(after[name]["lid"] == before[name]["lid"] for name in ("open", "close"))
    text = (tmp_path / "thing.mdl").read_text()
    assert text.count("event 0.25 hit") == text.count("transtime 0.5") == 2


@pytest.mark.parametrize("node_type", ["emitter", "reference"])
def test_an_artists_bone_points_along_its_nodes_z(node_type, tmp_path):
    rig = scene.load(SHRINE)
    bpy.ops.object.mode_set(mode="EDIT")
    bone = rig.data.edit_bones.new("jet")
    bone.head, bone.tail, bone.parent = (0, 0, 1), (0.6, 0, 1.8), rig.data.edit_bones[0]
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.data.bones["jet"].oldbones_nwn.node_type = node_type
    path = scene.export(tmp_path / "shrine.mdl", "nwn")
    matrix = np.array(oldbones.load(path).models[0].pose().nodes["jet"])
    assert np.allclose(matrix[:3, 2], (0.6, 0, 0.8), atol=1e-4)

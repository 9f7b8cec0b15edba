import shutil

import bmesh
import bpy
import numpy as np
import pytest
import scene

import oldbones
from support import rigs
from support.nwn import KNIGHT, SHRINE, SQUIRE, changed_lines


@pytest.fixture(params=["nwn-ascii", "nwn-binary"])
def source(request, tmp_path):
    """The shrine in either encoding."""
    (tmp_path / "source").mkdir()
    oldbones.load(SHRINE).save(tmp_path / "source/shrine.mdl", request.param)
    return tmp_path / "source/shrine.mdl"


@pytest.fixture
def exported(tmp_path):
    return lambda name="shrine.mdl", **options: oldbones.load(
        scene.export(tmp_path / name, "nwn", **options), [KNIGHT.parent]
    )


@pytest.fixture
def changes(tmp_path):
    return lambda: changed_lines(SHRINE, scene.export(tmp_path / "shrine.mdl", "nwn"))


def part(parts, name):
    return next(each for each in parts if each.name == name)


def require_as_shown(document, names, clip="on"):
    """Every corner of those meshes, within the file's own numbering."""
    meshes = rigs.parts_of(document).meshes
    firsts = dict(
        zip(
            (mesh.name for mesh in meshes),
            np.cumsum([0, *(len(mesh.positions) for mesh in meshes)]),
            strict=False,
        )
    )
    assert not document.warnings
    bpy.ops.oldbones.set_clip(name=clip)
    for seconds in np.array([0, 0.4, 1]) * document.models[0].clips[clip].seconds:
        posed = document.models[0].pose(clip, seconds).vertices
        for name in names:
            item = bpy.data.objects[name]
            shown = scene.vertices(seconds, [item])[
                [v for t in item.data.loop_triangles for v in t.vertices]
            ]
            np.testing.assert_allclose(
                posed[firsts[name] + part(meshes, name).corners], shown, atol=5e-3, err_msg=name
            )


def test_the_round_trip_outlasts_saving_and_losing_the_sources(tmp_path):
    folder = shutil.copytree(KNIGHT.parent, tmp_path / "source")
    scene.load(folder / "squire.mdl", metres_per_unit=0.3)
    shutil.rmtree(folder)
    scene.save_and_reopen(tmp_path / "a.blend")
    assert scene.export(tmp_path / "squire.mdl", "nwn").read_bytes() == SQUIRE.read_bytes()
    assert (
        not scene.export(tmp_path / "squire.mdl", "nwn", encoding="ASCII")
        .read_bytes()
        .startswith(b"\0")
    )


def test_changing_one_key_changes_only_that_nodes_lines(changes):
    rig = scene.load(SHRINE)
    alpha = next(curve for curve in scene.fcurves(rig) if curve.data_path.endswith('["alpha"]'))
    alpha.keyframe_points[1].co.y = 0.5
    assert changes() == (
        ["node dummy altar", "alphakey 2", "1 0.25"],
        ["node trimesh altar", "alphakey", "1 0.5", "endlist"],
    )


def test_settings_change_only_their_own_lines(changes):
    rig = scene.load(SHRINE)
    rig.data.bones["sparks"].oldbones_nwn.birthrate = 12.5
    rig.data.bones["lamp"].oldbones_nwn.shadow = False
    rig.data.bones["tassel"].oldbones_nwn.period = 2
    bpy.data.objects["drape"].active_material.oldbones.texture = "silk"
    bpy.data.actions["wave"].oldbones_nwn.transtime = 0.5
    rig.users_collection[0].oldbones_nwn.classification = "Tile"
    removed, added = changes()
    assert removed == [
        "classification Character",
        "bitmap cloth",
        "period 7",
        "birthrate 10",
        "transtime 0",
    ]
    assert added == [
        "classification Tile",
        "bitmap silk",
        "period 2",
        "shadow 0",
        "birthrate 12.5",
        "transtime 0.5",
    ]


def test_markers_are_events(changes):
    scene.load(SHRINE)
    markers = bpy.data.actions["on"].pose_markers
    markers.remove(markers["snd_footstep"])
    markers.new("cast").frame = 15
    assert changes() == (["event 0.1 snd_footstep"], ["event 0.5 cast"])


def test_a_moved_vertex_uv_and_constraint_change_only_their_lines(changes):
    scene.load(SHRINE)
    bpy.data.objects["altar"].data.vertices[1].co.x = 1.5
    bpy.data.objects["altar"].data.uv_layers[0].data[5].uv = (0.125, 1)
    bpy.data.objects["tassel"].vertex_groups["constraints"].add([0], 0.2, "REPLACE")
    removed, added = changes()
    assert {"1.5 0 0", "0.125 1 0", "51"} <= set(added)
    assert not any(line.startswith(("node", "faces", "bitmap", "anim")) for line in removed)


def test_a_walkmesh_gets_a_new_tree_and_goes_out_with_its_model(tmp_path, changes):
    scene.load(SHRINE)
    bpy.data.objects["floor"].data.vertices[1].co.z = 2
    bpy.data.objects["shrine_wg"].data.vertices[1].co.x = 3
    assert "aabb -5 -5 0 5 5 2 -1" in changes()[1]
    assert changed_lines(SHRINE.with_suffix(".pwk"), tmp_path / "shrine.pwk") == (
        ["1 0 0"],
        ["3 0 0"],
    )


def test_shading_smooth_gives_one_smoothing_group(exported):
    scene.load(SHRINE)
    for edge in bpy.data.objects["altar"].data.edges:
        edge.use_edge_sharp = False
    first, second = part(part(rigs.parts_of(exported()).meshes, "altar").layers, "smoothing").values
    assert first & second


def test_renamed_nodes_clips_and_models_reach_the_file(source, exported):
    rig = scene.load(source)
    rig.data.bones["hand"].name = "claw"
    bpy.data.objects["tassel"].name = "fringe"
    bpy.data.actions["on"].name = "off"
    rig.users_collection[0].name = "temple"
    document = exported("temple.mdl")
    model = rigs.parts_of(document)
    assert (model.name, model.nodes[0].name, [c.name for c in model.clips]) == (
        "temple",
        "temple",
        ["off", "wave"],
    )
    assert [clip.attributes["animroot"] for clip in model.clips] == ["temple", "claw"]
    require_as_shown(document, ["drape", "fringe", "pool"], "off")


def test_nodes_are_added_removed_moved_and_reparented(source, exported):
    rig = scene.load(source)
    bpy.ops.object.mode_set(mode="EDIT")
    bones = rig.data.edit_bones
    hook = bones.new("hook")
    hook.head, hook.tail, hook.parent = (1, 2, 3), (1, 2, 4), bones["arm"]
    bones["tassel"].parent = hook
    bones["arm"].head.z += 0.25
    bones.remove(bones["target"])
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.data.objects.remove(bpy.data.objects["caster"])
    rig.data.bones["hook"].oldbones_nwn.node_type = "light"
    document = exported()
    nodes = rigs.parts_of(document).nodes
    assert nodes[part(nodes, "tassel").parent].name == "hook"
    assert [part(nodes, name).attributes["node_type"] for name in ("hook", "caster")] == [
        "light",
        "dummy",
    ]
    assert "target" not in [node.name for node in nodes]
    assert bpy.data.objects["hook"].type == "LIGHT"
    require_as_shown(document, ["altar", "drape", "tassel", "pool"])


def test_a_new_mesh_becomes_a_node_with_its_texture(source, exported, tmp_path):
    rig = scene.load(source)
    bpy.ops.mesh.primitive_cube_add(size=0.2, location=(0, 0.3, 0))
    cube = bpy.context.view_layer.objects.active
    cube.users_collection[0].objects.unlink(cube)
    rig.users_collection[0].objects.link(cube)
    cube.parent, cube.parent_type, cube.parent_bone = rig, "BONE", "hand"
    image = bpy.data.images.new("gem", 4, 4)
    cube.data.materials.append(
        scene.module("scene.materials").new_material("Shiny", [image], [], 1)
    )
    document = exported()
    model = rigs.parts_of(document)
    assert model.nodes[part(model.nodes, "Cube").parent].name == "hand"
    assert model.materials[part(model.meshes, "Cube").face_materials[0]].texture == "gem"
    assert bpy.data.images.load(str(tmp_path / "gem.tga")).size[:] == (4, 4)
    require_as_shown(document, ["Cube"])


@pytest.mark.parametrize("name", ["altar", "drape", "tassel", "pool", "floor"])
def test_new_topology_reaches_every_type_of_mesh(name, source, exported):
    scene.load(source)
    item = bpy.context.view_layer.objects.active = bpy.data.objects[name]
    with scene.edit_mode(item) as mesh:
        bmesh.ops.poke(mesh, faces=[mesh.faces[0]])
    require_as_shown(exported(), ["altar", "drape", "tassel", "pool", "floor"])


def test_an_edited_animmesh_is_sampled_again(source, exported):
    scene.load(source)
    bpy.data.objects["pool"].data.shape_keys.key_blocks["on02"].data[1].co.z = 3
    require_as_shown(exported(), ["pool"])
    bpy.ops.oldbones.resample_clip(operation="REVERSE")
    document = exported()
    require_as_shown(document, ["pool", "drape"])
    assert [frame.uvs[0, 0] for frame in part(rigs.parts_of(document).meshes, "pool").frames] == [
        1,
        0.5,
        0,
    ]


def test_clips_are_added_and_removed(source, exported):
    rig = scene.load(source)
    tracks = rig.animation_data.nla_tracks
    tracks.remove(tracks["wave"])
    rig.animation_data.action = None
    bone = rig.pose.bones["tassel"]
    for frame, bone.location.x in ((0, 0), (30, 1)):
        bone.keyframe_insert("location", frame=frame)
    rig.animation_data.action.name = "swing"
    document = exported()
    assert [(clip.name, clip.seconds) for clip in document.models[0].clips] == [
        ("on", 1),
        ("swing", 1),
    ]
    assert rigs.parts_of(document).clips[1].attributes == {
        "animroot": "shrine",
        "transtime": (0.25,),
    }
    require_as_shown(document, ["tassel"], "swing")


def test_an_edited_inherited_clip_becomes_the_models_own(exported):
    rig = scene.load(SQUIRE)
    bpy.ops.oldbones.set_clip(name="crun")
    curve = scene.fcurves(rig)[0]
    curve.keyframe_points[2].co.y += 0.1
    curve.update()
    bpy.context.view_layer.update()
    assert [a.name for a in bpy.data.actions if not a.oldbones.inherited] == ["crun"]
    document = exported("squire.mdl")
    assert [clip["name"] for clip in document.summary()["clips"]] == ["crun"]
    assert [name for _, name in document.models[0].clips["crun"].events] == ["snd_footstep"] * 2
    require_as_shown(document, ["head"], "crun")


def test_moving_a_bone_does_not_adopt_inherited_clips(exported):
    rig = scene.load(SQUIRE)
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones["head"].head.z += 0.1
    assert exported("squire.mdl").summary()["clips"] == []
    assert rig.mode == "EDIT"


def test_more_than_four_weights_are_cut_with_a_warning(tmp_path):
    scene.load(SHRINE)
    drape = bpy.data.objects["drape"]
    for name, weight in (("altar", 0.5), ("lamp", 0.25), ("pool", 0.25), ("floor", 0.125)):
        drape.vertex_groups.new(name=name).add([0], weight, "REPLACE")
    assert "more than four weights" in scene.export_warnings(tmp_path / "shrine.mdl", "nwn-ascii")
    row = next(
        line for line in changed_lines(SHRINE, tmp_path / "shrine.mdl")[1] if "altar 0." in line
    ).split()
    assert dict(zip(row[::2], map(float, row[1::2]), strict=True)) == pytest.approx(
        {"arm": 0.5, "altar": 0.25, "lamp": 0.125, "pool": 0.125}
    )


def test_a_name_that_would_crash_the_game_is_refused(tmp_path):
    scene.load(SHRINE)
    bpy.data.objects["altar"].name = "an_altar_with_a_very_long_name_indeed"
    with pytest.raises(RuntimeError, match=r"an_altar_with_a_very_long_name_indeed.* has 37 bytes"):
        scene.export(tmp_path / "shrine.mdl", "nwn")
    assert not list(tmp_path.iterdir())

"""Whatever moves or shapes a mesh in Blender arrives in the file."""

import bpy
import numpy as np
import pytest
import scene
import shown
import studio
from shown import DEFORMING, TARGETS, export, require_as_shown

from oldbones._parts import Channel
from support.tomb import parts_of

deforming = pytest.mark.parametrize("format", DEFORMING)
each_game = pytest.mark.parametrize("format", [*DEFORMING, "wad2"])


@pytest.fixture
def block():
    return studio.prisms("Block", (0.1, 0, 0.2))


def rise(item, height=1):
    studio.key(item, "location", (1, (0, 0, 0)), (25, (0, 0, height)))


def heights(folder):
    frames = parts_of(folder / "a.md2").models[0].meshes[0].frames
    return np.array([frame.positions[:, 2].min() / 32 for frame in frames])


@each_game
def test_collection_instances_within_instances(format, block, tmp_path):
    sign = studio.link("Sign", bpy.data.curves.new("Sign", "FONT"))
    sign.data.body = "L"
    inner = studio.instance_of(block, sign, location=(1, 0, 0))
    inner.scale = (-1, 1, 2)
    rise(outer := studio.instance_of(inner))
    outer.animation_data.action.name = "rise"
    document = require_as_shown(format, tmp_path)
    assert document.summary()["triangles"] == 16 + 4


@each_game
def test_an_instanced_collection_that_is_animated(format, block, tmp_path):
    studio.key(block, "rotation_euler", (1, (0, 0, 0)), (25, (1, 0, 2)))
    studio.instance_of(block, location=(1, 0, 0))
    require_as_shown(format, tmp_path)


@deforming
@pytest.mark.parametrize("timed", [False, True])
def test_instances_of_geometry_nodes(format, timed, block, tmp_path):
    nodes, links, start, end = studio.geometry_nodes(block)
    scatter, cube = nodes.new("GeometryNodeInstanceOnPoints"), nodes.new("GeometryNodeMeshCube")
    links.new(start, scatter.inputs["Points"])
    links.new(cube.outputs["Mesh"], scatter.inputs["Instance"])
    links.new(scatter.outputs[0], end)
    if timed:
        bpy.context.scene.frame_end = 25
        clock = nodes.new("GeometryNodeInputSceneTime")
        links.new(clock.outputs["Seconds"], scatter.inputs["Rotation"])
    else:
        rise(block)
    assert require_as_shown(format, tmp_path).summary()["triangles"] == 10 * 12


def test_instances_that_come_later_are_collapsed_until_then(block, tmp_path):
    nodes, links, _, end = studio.geometry_nodes(block)
    line, scatter = nodes.new("GeometryNodeMeshLine"), nodes.new("GeometryNodeInstanceOnPoints")
    links.new(nodes.new("GeometryNodeInputSceneTime").outputs["Frame"], line.inputs["Count"])
    links.new(line.outputs[0], scatter.inputs["Points"])
    links.new(nodes.new("GeometryNodeMeshCube").outputs["Mesh"], scatter.inputs["Instance"])
    links.new(scatter.outputs[0], end)
    bpy.context.scene.frame_end = 4
    export("md2", tmp_path, every_frame=True)
    (mesh,) = parts_of(tmp_path / "a.md2").models[0].meshes
    sizes = [
        np.ptp(frame.positions[mesh.corners].reshape(4, -1, 3), axis=1).max(1)
        for frame in mesh.frames
    ]
    assert [int((each > 1).sum()) for each in sizes] == [1, 2, 3, 4]


def drive(item):
    item.driver_add("rotation_euler", 0).driver.expression = "frame / 20"


def wave(item):
    item.modifiers.new("Wave", "WAVE").speed = 0.02


def slide_lattice(item):
    rise(studio.lattice_around(item), 0.4)


def pull_hook(item):
    hook = item.modifiers.new("Hook", "HOOK")
    hook.object = studio.link("Handle")
    hook.vertex_indices_set([0, 1])
    rise(hook.object)


def follow_hidden(item):
    leader = item.constraints.new("COPY_LOCATION").target = studio.prisms("Leader", (0, 0, 0))
    leader.hide_render = True
    rise(leader)


def drive_shape_key(item):
    studio.shape_key(item).driver_add("value").driver.expression = "frame / 30"


def key_past_the_slider(item):
    block = studio.shape_key(item)
    block.slider_max = 2
    studio.key(block, "value", (1, 0), (25, 2))
    block.slider_max = 1


def stretch(item):
    studio.key(item, "scale", (1, (1, 1, 1)), (25, (3, 1, 0.5)))


def displace_by_an_empty(item):
    modifier = item.modifiers.new("Displace", "DISPLACE")
    modifier.texture, modifier.texture_coords = bpy.data.textures.new("ramp", "BLEND"), "OBJECT"
    modifier.texture_coords_object = studio.link("Guide")
    studio.key(modifier.texture_coords_object, "location", (1, (0.5, 0, 0)), (25, (-0.5, 0, 0)))


def switch_a_modifier_on(item):
    modifier = item.modifiers.new("Displace", "DISPLACE")
    studio.key(modifier, "show_viewport", (1, False), (2, True))
    studio.key(modifier, "strength", (2, 0), (25, 0.5))


def drive_a_modifier_on(item):
    lattice = studio.lattice_around(item)
    rise(lattice, 0.4)
    item.modifiers[0].driver_add("show_viewport").driver.expression = "frame > 1"
    bpy.context.scene.frame_set(1)


MOTIONS = [drive, wave, slide_lattice, pull_hook, follow_hidden, drive_shape_key]
MOTIONS += [key_past_the_slider, stretch, displace_by_an_empty]
MOTIONS += [switch_a_modifier_on, drive_a_modifier_on]


@deforming
@pytest.mark.parametrize("animate", MOTIONS)
def test_motion_with_or_without_an_action(format, animate, block, tmp_path):
    bpy.context.scene.frame_end = 25
    animate(block)
    require_as_shown(format, tmp_path)


@each_game
def test_a_shape_that_a_frame_handler_sets_is_followed_or_named(format, block, tmp_path):
    rise(block)
    wide = studio.shape_key(block)

    def widen(stage, *_):
        wide.value = stage.frame_float / 25

    bpy.app.handlers.frame_change_pre.append(widen)
    try:
        bpy.context.scene.frame_set(1)
        if format == "wad2":
            (warning,) = export(format, tmp_path)[1]
            assert 'what a frame change handler does to "Block"' in warning
        else:
            require_as_shown(format, tmp_path)
    finally:
        bpy.app.handlers.frame_change_pre.remove(widen)


def test_a_modifier_that_keys_turn_on_is_named_if_the_format_cannot_follow(block, tmp_path):
    switch_a_modifier_on(block)
    (warning,) = export("wad2", tmp_path)[1]
    assert 'the modifier "Displace"' in warning


def test_cloth_is_simulated_from_the_start(tmp_path):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=3, y_subdivisions=3)
    sheet = bpy.context.object
    sheet.modifiers.new("Cloth", "CLOTH")
    bpy.context.scene.frame_end = 12
    export("md2", tmp_path, every_frame=True)
    fallen = [shown.points(frame)[:, 2].min() for frame in range(1, 13)]
    assert fallen[-1] < -0.3
    assert heights(tmp_path) == pytest.approx(fallen, abs=0.01)


@pytest.mark.parametrize("format", ["nwn", "cal3d"])
def test_a_skin_with_a_shape_key(format, tmp_path):
    rig = studio.walker(ik=False)
    bpy.data.batch_remove([bpy.data.actions[name] for name in ("crouch", "twist")])
    scene.module("blender.compat").assign_action(rig.animation_data, bpy.data.actions["kick"])
    studio.key(studio.shape_key(bpy.data.objects["Body"]), "value", (1, 0), (25, 1))
    require_as_shown(format, tmp_path)


def test_what_a_format_cannot_hold_is_named_once(block, tmp_path):
    studio.walker(ik=False)
    wave(block)
    warnings = [each for each in export("wad2", tmp_path)[1] if "Block" in each]
    assert len(warnings) == 1 and 'the modifier "Wave"' in warnings[0]


def test_a_modifier_that_the_skin_follows_closely_is_no_loss(tmp_path):
    studio.walker(ik=False)
    bpy.data.objects["Body"].modifiers.new("Smooth", "SUBSURF")
    assert export("cal3d", tmp_path)[1] == []
    assert not parts_of(tmp_path / "a.cfg").models[0].meshes[0].frames


def blink(path):
    stand, flash = studio.prisms("Stand", (0, 0, 0)), studio.prisms("Flash", (0, 0, 1), (0, 1, 1))
    flash.data.materials.append(studio.material("Red", (1, 0, 0, 1)))
    flash.data.materials.append(studio.material("Blue", (0, 0, 1, 1)))
    flash.data.polygons[0].material_index = 1
    studio.key(flash, path, (1, True), (10, False), (20, True), (25, True))
    bpy.context.scene.frame_set(1)
    return stand


@pytest.mark.parametrize("format", ["md2", "cal3d"])
@pytest.mark.parametrize("path", ["hide_viewport", "hide_render"])
def test_keyed_visibility_collapses_the_mesh(format, path, tmp_path):
    blink(path)
    document, warnings = export(format, tmp_path)
    found = [shown.in_file(document, format, 0, seconds) for seconds in (0.1, 0.6, 0.9)]
    spreads = [np.ptp(each[each[:, 2] > 0.5], axis=0).max() for each in found]
    assert (spreads, warnings) == (pytest.approx([0, 1.15, 0], abs=0.03), [])


def hide_by_switch(item, path):
    """Returns the object whose property hides the item."""
    stand = bpy.data.objects["Stand"]
    stand["hides"] = 1.0
    drive_by = scene.module("blender.drivers").drive
    drive_by(item.driver_add(path), "x > 0.5", stand, x='["hides"]')
    return stand


@pytest.mark.parametrize("format", DEFORMING)
@pytest.mark.parametrize("path", ["hide_viewport", "hide_render"])
def test_driven_visibility_is_exported_like_keyed(format, path, tmp_path):
    def files():
        export(format, tmp_path)
        return {each.name: each.read_bytes() for each in tmp_path.iterdir()}

    blink(path)
    flash = bpy.data.objects["Flash"]
    flash.animation_data.action.name = "flash"
    keyed = files()
    bpy.data.actions.remove(flash.animation_data.action)
    stand = hide_by_switch(flash, path)
    for frame, value in ((1, 1.0), (9.9, 1.0), (10, 0.0), (19.9, 0.0), (20, 1.0), (25, 1.0)):
        stand["hides"] = value
        stand.keyframe_insert('["hides"]', frame=frame)
    stand.animation_data.action.name = "flash"
    bpy.context.scene.frame_set(1)
    assert files() == keyed


@pytest.mark.parametrize("hides", [0.0, 1.0])
def test_a_switch_that_is_never_keyed_hides_for_good_or_not_at_all(hides, tmp_path):
    rise(studio.prisms("Stand", (0, 0, 0)))
    hide_by_switch(studio.prisms("Hat", (0, 0, 1)), "hide_render")["hides"] = hides
    bpy.context.scene.frame_set(1)
    assert export("nwn", tmp_path)[0].summary()["triangles"] == (16 if hides else 32)
    assert "alphakey" not in (tmp_path / "a.mdl").read_text()


def test_an_object_that_a_clip_hides_stays_selected(tmp_path):
    blink("hide_viewport")
    bpy.context.scene.frame_set(12)
    bpy.data.objects["Flash"].select_set(True)
    export("md2", tmp_path)
    assert bpy.data.objects["Flash"].select_get()


def test_keyed_visibility_is_alpha_in_neverwinter_nights(tmp_path):
    blink("hide_render")
    assert export("nwn", tmp_path)[1] == []
    model = parts_of(tmp_path / "a.mdl").models[0]
    tracks = [track for track in model.clips[0].tracks if track.channel == Channel.PROPERTY]
    flashing = {mesh.node for mesh in model.meshes if mesh.positions[:, 2].min() > 0.5}
    assert {track.target for track in tracks} == flashing and len(flashing) == 2
    for track in tracks:
        assert np.interp([0.1, 0.6, 0.9], track.times, track.values.ravel()).tolist() == [0, 1, 0]


@each_game
def test_the_scenes_unit_scale(format, block, tmp_path):
    bpy.context.scene.unit_settings.scale_length = 2.5
    rise(block)
    require_as_shown(format, tmp_path)


@each_game
@pytest.mark.parametrize("source", ["ACTIONS", "NLA"])
def test_a_strip_that_adds_plays_over_the_tracks_below(format, source, block, tmp_path):
    rise(block)
    studio.push_down(block)
    studio.key(block, "location", (1, (0, 0, 0)), (25, (1, 0, 0)))
    studio.push_down(block, blend_type="ADD")
    document, _ = export(format, tmp_path, clip_source=source)
    assert shown.error(document, format, 1, 25, clip=1) < TARGETS[format].tolerance


@each_game
def test_a_strip_that_plays_gives_its_action_its_scale(format, block, tmp_path):
    rise(block)
    studio.push_down(block, scale=2)
    (clip,) = require_as_shown(format, tmp_path, end=49).models[0].clips
    assert shown.seconds_of(clip, format) == 2


@pytest.mark.skipif(bpy.app.version < (4, 4), reason="Actions have no slots yet")
def test_each_object_plays_its_own_slot_after_renaming(tmp_path):
    items = [studio.prisms(name, (x, 0, 0)) for x, name in enumerate(("first", "second"))]
    for name in ("open", "burst"):
        action = bpy.data.actions.new(name)
        for item, height in zip(items, (1, -1), strict=True):
            data = item.animation_data_create()
            data.action = action
            data.action_slot = action.slots.new("OBJECT", item.name)
            rise(item, height)
    items[0].name, items[1].name = "lid", "base"
    document, _ = export("md2", tmp_path)
    assert [clip.name for clip in document.models[0].clips] == ["burst", "open"]
    assert max(shown.error(document, "md2", 1, 25, clip) for clip in (0, 1)) < 0.006


@pytest.mark.parametrize("format", TARGETS)
def test_the_file_depends_on_neither_the_frame_nor_the_selection(format, block, tmp_path):
    rig = studio.walker()
    scene.module("blender.compat").assign_action(rig.animation_data, bpy.data.actions["crouch"])
    studio.key(block, "scale", (1, (0, 0, 0)), (13, (1, 1, 1)))
    drive(block)
    written = []
    for frame, items in ((1, [rig, *rig.children, block]), (9, [block, *rig.children, rig])):
        bpy.context.scene.frame_set(frame)
        for item in items:
            item.select_set(False)
            item.select_set(True)
            bpy.context.view_layer.objects.active = item
        (folder := tmp_path / str(frame)).mkdir()
        export(format, folder, scope="SELECTION", origin="OBJECT")
        written.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert written[0] == written[1]


@each_game
def test_a_pose_that_only_another_action_keys_is_held(format, tmp_path):
    rig = studio.walker(ik=False)
    rig.pose.bones["hips"].location.y = -0.4
    document, _ = export(format, tmp_path)
    scene.module("blender.compat").assign_action(rig.animation_data, bpy.data.actions["kick"])
    assert shown.error(document, format, 1, 25, clip=1) < TARGETS[format].tolerance


@pytest.mark.parametrize(("keys", "steps"), [([0, 1], 10), ([0, 1, 0], 10)])
@pytest.mark.parametrize("steered", [False, True])
def test_steady_motion_has_equal_steps(keys, steps, steered, block, tmp_path):
    frames = np.linspace(1, 25, len(keys))
    studio.key(block, "location", *((f, (0, 0, z)) for f, z in zip(frames, keys, strict=True)))
    studio.make_linear(block)
    if steered:
        block.constraints.new("LIMIT_ROTATION")
    export("md2", tmp_path)
    found = heights(tmp_path)
    found = np.append(found, found[0]) if keys[-1] == 0 else found
    assert abs(np.diff(found)) == pytest.approx([(len(keys) - 1) / steps] * steps, abs=0.005)


@pytest.mark.parametrize("fps", [10, 30])
def test_poses_that_are_keyed_ten_a_second_are_the_frames(fps, block, tmp_path):
    scene.set_fps(fps)
    keys = [0, 1, 0.5, 2, 3, 3]
    studio.key(block, "location", *((i * fps / 10, (0, 0, z)) for i, z in enumerate(keys)))
    export("md2", tmp_path)
    assert heights(tmp_path) - 0.05 == pytest.approx(keys, abs=0.005)


@pytest.mark.parametrize(("last", "count"), [(250, 25), (30, 30), (7, 7)])
@pytest.mark.parametrize("steered", [False, True])
def test_every_frame_takes_the_range_that_was_set(last, count, steered, block, tmp_path):
    rise(block)
    if steered:
        block.constraints.new("LIMIT_ROTATION")
    bpy.context.scene.frame_end = last
    assert export("md2", tmp_path, every_frame=True)[1] == []
    wanted = [shown.points(frame)[:, 2].min() for frame in range(1, count + 1)]
    assert heights(tmp_path) == pytest.approx(wanted, abs=0.004)


@pytest.mark.parametrize("format", ["nwn", "cal3d"])
def test_keys_are_added_until_the_game_follows_between_frames(format, block, tmp_path):
    bpy.context.scene.frame_end = 7
    block.driver_add("location", 2).driver.expression = "sin(frame * 2.5) / 4"
    document, _ = export(format, tmp_path)
    for frame in np.linspace(1, 6.9, 23):
        found = shown.in_file(document, format, 0, (frame - 1) / 24)
        assert shown.gap(found, shown.points(frame)) < 0.001


@pytest.mark.parametrize("smooth", [False, True])
def test_split_vertices_are_welded_unless_they_make_an_edge_sharp(smooth, tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    with scene.edit_mode(bpy.context.object):
        bpy.ops.mesh.select_all(action="SELECT")
        bpy.ops.mesh.edge_split()
    if smooth:
        bpy.context.object.data.shade_smooth()
    assert export("nwn", tmp_path)[0].summary()["vertices"] == (24 if smooth else 8)


@pytest.mark.parametrize("format", TARGETS)
def test_blenders_startup_scene_has_no_warning(format, tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.data.materials.append(studio.material("Material", (0.8, 0.8, 0.8, 1)))
    bpy.ops.object.light_add()
    bpy.ops.object.camera_add()
    assert export(format, tmp_path)[1] == []


def test_an_export_that_is_stopped_halfway_leaves_the_scene(tmp_path):
    rig = studio.walker()
    scene.module("blender.compat").assign_action(rig.animation_data, bpy.data.actions["kick"])
    bpy.context.scene.frame_set(7)
    rig.pose.bones["foot ik.L"].location.x = 0.2
    exporting, before = scene.module("ui.operators.exporting"), studio.state()
    exporter = exporting.exporter_named("export_scene.oldbones_md2")
    chosen = exporting.with_defaults(exporter, filepath=str(tmp_path / "a.md2"))
    steps = exporter.export(bpy.context, chosen, None)
    shares = [next(steps) for _ in range(30)]
    assert shares == sorted(shares) and 0.3 < shares[-1] < 1
    assert studio.state() != before
    steps.close()
    assert studio.state() == before and not list(tmp_path.iterdir())


@each_game
def test_eulers_keep_their_order(format, block, tmp_path):
    block.rotation_mode = "ZYX"
    studio.key(block, "rotation_euler", (1, (0.3, 0.5, 1)), (25, (1, 2, 0)))
    bpy.context.scene.frame_set(9)
    require_as_shown(format, tmp_path)
    assert block.rotation_mode == "ZYX"


@pytest.mark.parametrize("name", ["Block|Block|Run", "Block|Run|Layer0"])
def test_an_fbx_take_names_its_clip(name, block, tmp_path):
    rise(block)
    block.animation_data.action.name = name
    assert export("nwn", tmp_path)[0].models[0].clips[0].name == "Run"


def test_a_still_part_needs_no_bone_in_cal3d(block, tmp_path):
    studio.prisms("Stand", (0, 0, 0))
    rise(block)
    require_as_shown("cal3d", tmp_path)


@pytest.mark.parametrize("format", ["nwn", "cal3d"])
def test_shape_keys_of_one_name_and_a_stretch(format, block, tmp_path):
    for item, last in ((block, 1), (studio.prisms("Other", (0.3, 0, 0)), 0.3)):
        studio.key(studio.shape_key(item), "value", (1, 0), (25, last))
    stretch(block)
    require_as_shown(format, tmp_path)

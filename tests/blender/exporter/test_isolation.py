"""An export plays only what it needs, and writes what playing the whole scene would give."""

import bpy
import pytest
import scene
import studio
from snapshot import snapshot

FILES = {"md2": "a.md2", "nwn": "a.mdl"}


@pytest.fixture(autouse=True)
def usual_settings():
    """Later tests get the same scene."""
    yield
    stage = bpy.context.scene
    stage.render.frame_map_new, stage.render.use_simplify = 100, False
    stage.animation_data_clear()
    stage.pop("reach", None)


@pytest.fixture
def played(monkeypatch):
    """Collects whether each step was in the artist's scene, and how many curves were muted."""
    playback, steps = scene.module("scene.playback"), []
    go_to = playback.go_to

    def note(where, frame):
        rig = bpy.data.objects["Walker"]
        curves = scene.fcurves(rig) if rig.animation_data.action else ()
        steps.append((where == bpy.context.scene, sum(each.mute for each in curves)))
        go_to(where, frame)

    monkeypatch.setattr(playback, "go_to", note)
    return steps


def written(folder, game):
    folder.mkdir()
    scene.export(folder / FILES[game], game)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def in_whole_scene(folder, game):
    """Another add-on's handler might move anything, so it has the whole scene played."""

    def handler(*_):
        pass

    bpy.app.handlers.frame_change_pre.append(handler)
    try:
        return written(folder, game)
    finally:
        bpy.app.handlers.frame_change_pre.remove(handler)


def walker_with_tail():
    """The tail waves in "wave", while a foot is lifted."""
    rig = studio.walker()
    bpy.ops.object.mode_set(mode="EDIT")
    tail = rig.data.edit_bones.new("tail")
    tail.head, tail.tail, tail.parent = (0, 0.1, 1), (0, 0.6, 1), rig.data.edit_bones["hips"]
    bpy.ops.object.mode_set(mode="OBJECT")
    tip = studio.prisms("Tip", (0, 0, 0))
    tip.parent, tip.parent_type, tip.parent_bone = rig, "BONE", "tail"
    bones = rig.pose.bones
    studio.key(bones["tail"], "rotation_quaternion", (1, (1, 0, 0, 0)), (25, (0.8, 0.6, 0, 0)))
    studio.key(bones["foot ik.R"], "location", (1, (0, 0, 0)), (25, (0, 0.2, 0.5)))
    scene.module("blender.compat").add_muted_track(
        rig.animation_data, studio.keep(rig, "wave"), "wave"
    )
    studio.rest(rig)
    return rig


def solver(rig):
    return rig.pose.bones["shin.L"].constraints[0]


def drive_influence(rig, kind, expression, **target):
    driver = solver(rig).driver_add("influence").driver
    variable = driver.variables.new()
    variable.name, variable.type, driver.expression = "x", kind, expression
    for name, value in target.items():
        setattr(variable.targets[0], name, value)


def target_on_tail(rig):
    target = solver(rig).target = studio.link("Target")
    target.parent, target.parent_type, target.parent_bone = rig, "BONE", "tail"


def pole_on_tail(rig):
    solver(rig).pole_target, solver(rig).pole_subtarget = rig, "tail"


def target_in_skin(rig):
    tip = bpy.data.objects["Tip"]
    tip.parent_type = "OBJECT"
    tip.vertex_groups.new(name="tail").add(range(10), 1, "REPLACE")
    tip.modifiers.new("Armature", "ARMATURE").object = rig
    solver(rig).target, solver(rig).subtarget = tip, "tail"


def armature_constraint(rig):
    target = rig.pose.bones["foot ik.L"].constraints.new("ARMATURE").targets.new()
    target.target, target.subtarget = rig, "tail"


def driven_by_tail(rig):
    path = 'pose.bones["tail"].rotation_quaternion[1]'
    drive_influence(rig, "SINGLE_PROP", "1 - x", id=rig, data_path=path)


def disabled_rig(rig):
    rig.hide_viewport = True


def stretched_time(_):
    bpy.context.scene.render.frame_map_new = 50


def simplified(_):
    bpy.data.objects["Body"].modifiers.new("Subdivision", "SUBSURF").levels = 2
    render = bpy.context.scene.render
    render.use_simplify, render.simplify_subdivision = True, 1


def driven_by_scene(rig):
    target = {"id_type": "SCENE", "id": bpy.context.scene, "data_path": "frame_current"}
    drive_influence(rig, "SINGLE_PROP", "x / 25", **target)


def driven_by_context(rig):
    bpy.context.scene["reach"] = 0.5
    drive_influence(rig, "CONTEXT_PROP", "x", data_path='["reach"]')


def driven_by_setting(rig):
    stage = bpy.context.scene
    stage["reach"] = 0.5
    drive_influence(rig, "SINGLE_PROP", "x", id_type="SCENE", id=stage, data_path='["reach"]')


def driven_by_keyed_setting(rig):
    driven_by_setting(rig)
    for frame, value in ((1, 0.0), (25, 1.0)):
        bpy.context.scene["reach"] = value
        bpy.context.scene.keyframe_insert('["reach"]', frame=frame)


def blinking(_, path="hide_render"):
    studio.key(bpy.data.objects["Tip"], path, (1, False), (8, True), (16, False))


def disabled_at_times(rig):
    blinking(rig, "hide_viewport")


def disabled_while_moving(rig):
    disabled_at_times(rig)
    studio.key(bpy.data.objects["Tip"], "location", (1, (0, 0, 0)), (25, (0, 0, 1)))


def disabled_by_driver(_):
    bpy.data.objects["Tip"].driver_add("hide_viewport").driver.expression = "frame < 12"


def smoothed(_):
    nodes, links, start, end = studio.geometry_nodes(bpy.data.objects["Body"])
    smooth = nodes.new("GeometryNodeSetShadeSmooth")
    links.new(start, smooth.inputs[0])
    links.new(smooth.outputs[0], end)


def scattered(_):
    nodes, links, start, end = studio.geometry_nodes(bpy.data.objects["Tip"])
    scatter = nodes.new("GeometryNodeInstanceOnPoints")
    links.new(start, scatter.inputs["Points"])
    links.new(nodes.new("GeometryNodeMeshCube").outputs["Mesh"], scatter.inputs["Instance"])
    links.new(scatter.outputs[0], end)
    studio.key(scatter.inputs["Rotation"], "default_value", (1, (0, 0, 0)), (25, (1, 0, 0)))


def instanced(rig):
    hat, feather, bell = (studio.prisms(name, (0, 0, 0)) for name in ("Hat", "Feather", "Bell"))
    studio.key(hat, "rotation_euler", (1, (0, 0, 0)), (25, (1, 0, 0)))
    studio.key(feather, "hide_render", (1, False), (12, True))
    studio.key(bell, "hide_viewport", (1, True), (12, False))
    holder = studio.instance_of(hat, feather, bell)
    holder.parent, holder.parent_type, holder.parent_bone = rig, "BONE", "tail"


def instanced_on_vertices(_):
    studio.prisms("Spike", (0, 0, 0)).parent = tip = bpy.data.objects["Tip"]
    tip.instance_type = "VERTS"


@pytest.mark.parametrize("game", FILES)
@pytest.mark.parametrize(
    ("change", "is_isolated", "mutes"),
    [
        (lambda _: None, True, True),
        (target_on_tail, True, False),
        (pole_on_tail, True, False),
        (target_in_skin, True, False),
        (armature_constraint, True, False),
        (driven_by_tail, True, False),
        (disabled_rig, True, True),
        (stretched_time, True, True),
        (simplified, True, True),
        (driven_by_scene, False, False),
        (driven_by_context, True, False),
        (driven_by_setting, True, False),
        (driven_by_keyed_setting, False, False),
        (blinking, True, True),
        (disabled_at_times, True, True),
        (disabled_by_driver, True, True),
        (disabled_while_moving, False, False),
        (smoothed, True, True),
        (scattered, True, False),
        (instanced, True, False),
        (instanced_on_vertices, False, False),
    ],
)
def test_the_files_are_those_of_the_whole_scene(change, is_isolated, mutes, game, tmp_path, played):
    change(walker_with_tail())
    before = studio.state(), snapshot()
    files = written(tmp_path / "alone", game)
    assert (studio.state(), snapshot()) == before
    # What changes with time is read at rest on one frame of the artist's scene.
    assert {is_own for is_own, _ in played[1:]} == {not is_isolated}
    assert any(muted for _, muted in played) == (mutes and game == "nwn")
    played.clear()
    assert files == in_whole_scene(tmp_path / "whole", game)
    assert set(played) == {(True, 0)}


def test_a_solver_that_remembers_is_played_in_the_whole_scene(tmp_path, played):
    pose = walker_with_tail().pose
    pose.ik_solver = "ITASC"
    pose.ik_param.mode = "SIMULATION"
    written(tmp_path / "out", "md2")
    assert set(played) == {(True, 0)}


def test_a_pose_that_was_not_keyed_stays_on_an_object_that_is_not_exported(tmp_path):
    walker_with_tail()
    camera = studio.link("Camera", bpy.data.cameras.new("Camera"))
    studio.key(camera, "location", (1, (0, 0, 0)), (25, (0, 0, 1)))
    bpy.context.view_layer.update()
    camera.location.x = 3
    written(tmp_path / "out", "md2")
    assert camera.location.x == 3


@pytest.mark.parametrize("last_muted", [0, 1, 4])
def test_a_failure_while_playing_puts_everything_back(last_muted, tmp_path, played, monkeypatch):
    rig, playback = walker_with_tail(), scene.module("scene.playback")
    curves = scene.module("blender.compat").fcurves(bpy.data.actions["wave"], rig)
    curves[0].mute = True
    go_to = playback.go_to

    def fail(where, frame):
        go_to(where, frame)
        if played[-1][1] == last_muted:
            raise scene.module("ui.operators.base").Error("stopped")

    def all_state():
        handlers = bpy.app.handlers.frame_change_pre[:], bpy.app.handlers.frame_change_post[:]
        strips = [strip.action for track in rig.animation_data.nla_tracks for strip in track.strips]
        return studio.state(), snapshot(), handlers, strips, [each.mute for each in curves]

    monkeypatch.setattr(playback, "go_to", fail)
    before = all_state()
    with pytest.raises(RuntimeError, match="stopped"):
        written(tmp_path / "out", "nwn")
    assert all_state() == before
    assert not list((tmp_path / "out").iterdir())

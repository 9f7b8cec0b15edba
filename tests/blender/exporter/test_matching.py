"""Tracks and F-curves play alike, both ways."""

from pathlib import Path

import bpy
import numpy as np
import pytest
import scene

from oldbones import _core, _parts
from oldbones._loading import Source
from oldbones._parts import Channel, Interpolation
from support import rigs


def show(parts, **options):
    importing = scene.module("importer")
    (model,) = importing.import_document(
        bpy.context,
        Source(Path("made-up"), b"", {}),
        _core.to_handle(parts),
        importing.Options(**options),
        [],
    )
    model.collection.oldbones.source = None
    return model.rig


def gathered():
    writing = scene.module("exporter.run")
    model = scene.module("scene.models").require_active(bpy.context)
    exporting = writing.ExportContext(bpy.context.scene, model, writing.Options())
    part = scene.module("blender.steps").finish(scene.module("exporter.model").read(exporting))
    return rigs.opened(_parts.Document(format="nwn-ascii", models=[part]))


def shown_rotation(name, seconds):
    scene.go_to(seconds)
    w, *xyz = bpy.data.objects[name].matrix_world.to_quaternion()
    return [*xyz, w]


@pytest.mark.parametrize(("degrees", "keys"), [(30, 2), (34, 2), (35, 3), (90, 4), (179, 7)])
def test_import_adds_the_fewest_keys_that_follow_slerp(degrees, keys):
    rig = show(
        rigs.with_clip(
            [
                rigs.track(
                    Channel.ROTATION, [0, 1], rigs.about_z(np.array([0, degrees])) * [[1], [-1]]
                )
            ],
            1,
        )
    )
    assert len(scene.fcurves(rig)[0].keyframe_points) == keys
    times = np.linspace(0, 1, 200)
    shown = [shown_rotation("part0", seconds) for seconds in times]
    assert rigs.degrees_between(shown, rigs.about_z(degrees * times)).max() <= 0.05
    # The added keys are not needed in a track, which slerps.
    assert gathered().models[0].clips[0].key_count == 2


@pytest.mark.parametrize("fps", [24, 30, 60])
@pytest.mark.parametrize("seed", range(3))
def test_a_rig_plays_alike_in_blender_and_after_it(seed, fps):
    scene.set_fps(fps)
    parts = rigs.random_tree(seed, keys=9, wildness=0.3)
    show(parts, set_fps=False, metres_per_unit=0.5)
    times = np.linspace(0, 2, 37)
    want = rigs.vertices(rigs.opened(parts), times)
    size = np.abs(want).max()
    np.testing.assert_allclose([2 * scene.vertices(t) for t in times], want, atol=4e-3 * size)
    back = gathered()
    np.testing.assert_allclose(rigs.vertices(back, times), want, atol=4e-3 * size)
    assert (back.models[0].clips[0].seconds, back.models[0].clips[0].events) == (
        2,
        [(0.5, "step"), (1.25, "hit")],
    )


@pytest.mark.parametrize(
    "interpolation", [Interpolation.STEP, Interpolation.LINEAR, Interpolation.BEZIER]
)
def test_jumps_close_keys_and_beziers_survive_blenders_merging(interpolation):
    values = np.random.default_rng(0).normal(
        size=(6, 9 if interpolation == Interpolation.BEZIER else 3)
    )
    parts = rigs.with_clip(
        [rigs.track(Channel.TRANSLATION, [0, 0.25, 0.25, 0.6, 0.6001, 1], values, interpolation)], 1
    )
    show(parts)
    times = [0.1, 0.249, 0.25, 0.4, 0.599, 0.601, 0.8, 1]
    want = rigs.vertices(rigs.opened(parts), times)
    np.testing.assert_allclose([scene.vertices(t) for t in times], want, atol=0.02)
    np.testing.assert_allclose(rigs.vertices(gathered(), times), want, atol=0.02)


def own_rig(mode, interpolation="BEZIER"):
    """As an artist keys it, in a 24 fps scene from frame 1 to 49."""
    bpy.ops.object.armature_add(rotation=(0, 0, 0))
    rig = bpy.context.view_layer.objects.active
    bone = rig.pose.bones[0]
    bone.rotation_mode = mode
    name = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}.get(
        mode, "rotation_euler"
    )
    random = np.random.default_rng(1)
    for frame in (1, 9.5, 30, 49):
        setattr(bone, name, random.normal(0, 2, len(getattr(bone, name))))
        bone.location = random.normal(size=3)
        bone.keyframe_insert(name, frame=frame)
        bone.keyframe_insert("location", frame=frame)
    for curve in scene.fcurves(rig):
        for key in curve.keyframe_points:
            key.interpolation = interpolation
    return rig


def require_same_motion(rig):
    from mathutils import Matrix

    model = gathered().models[0]
    assert model.clips[0].seconds == 2
    for seconds in np.linspace(0, 2, 301):
        scene.go_to(seconds + 1 / 24)
        shown, ours = (
            rig.pose.bones[0].matrix,
            Matrix(model.pose(0, seconds).nodes["Bone"].tolist()),
        )
        assert rigs.degrees_between(shown.to_quaternion(), ours.to_quaternion()) <= 0.051
        assert (shown.translation - ours.translation).length <= 1.1e-4


@pytest.mark.parametrize(
    "mode", ["QUATERNION", "AXIS_ANGLE", "XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"]
)
def test_export_follows_any_rotation_mode(mode):
    require_same_motion(own_rig(mode))


@pytest.mark.parametrize("interpolation", ["LINEAR", "CONSTANT", "SINE", "BACK", "BOUNCE"])
def test_export_follows_any_interpolation(interpolation):
    require_same_motion(own_rig("XYZ", interpolation))


def test_export_follows_long_handles_and_modifiers():
    rig = own_rig("QUATERNION")
    first, second, *_ = scene.fcurves(rig)
    key = first.keyframe_points[1]
    key.handle_right_type, key.handle_right = "FREE", (45, 3)
    second.modifiers.new("FNGENERATOR").phase_multiplier = 0.3
    require_same_motion(rig)


@pytest.mark.parametrize("mode", ["QUATERNION", "ZXY"])
@pytest.mark.parametrize(
    ("options", "source"),
    [
        ({"operation": "SECONDS", "seconds": 3}, lambda t: t * 2 / 3),
        ({"operation": "LENGTH", "frames": 24}, lambda t: t * 2),
        ({"operation": "REVERSE"}, lambda t: 2 - t),
        ({"operation": "TRIM", "start": 0.5, "end": 1.5}, lambda t: t + 0.5),
        ({"operation": "FPS", "fps": 8}, lambda t: t),
        ({"operation": "REDUCE", "tolerance": 0.002}, lambda t: t),
    ],
    ids=lambda value: value["operation"] if isinstance(value, dict) else "",
)
def test_the_operator_works_on_an_artists_own_action(mode, options, source):
    rig = own_rig(mode)
    for frame, rig.location.x in ((1, 0), (49, 4)):
        rig.keyframe_insert("location", index=0, frame=frame)

    def tail(seconds):
        scene.go_to(seconds + 1 / 24)
        return rig.matrix_world @ rig.pose.bones[0].tail

    times = np.arange(9) / 8
    want = [tail(source(t)) for t in times]
    bpy.ops.oldbones.resample_clip(**options)
    np.testing.assert_allclose([tail(t) for t in times], want, atol=4e-3)
    assert rig.pose.bones[0].rotation_mode == mode

import bpy
import neverblender_scene as nvb
import pytest
import scene

from support.picotron import ROBOT


@pytest.fixture
def lost(tmp_path):
    """Exports a box with one clip, and returns the warnings about markers."""
    box = nvb.mesh("box", None)
    nvb.key(box, "location", {1: (0, 0, 0), 20: (1, 0, 0)})
    box.animation_data.action.pose_markers.new("hit").frame = 8

    def export(exporter="nwn", name="m.mdl", **options):
        with scene.listening(said := []):
            scene.export(tmp_path / name, exporter, **options)
        return [warning for warning in said if "timeline's markers" in warning]

    return export


@pytest.mark.parametrize(
    ("exporter", "name", "marker"),
    [("nwn", "m.mdl", "snd_footstep"), ("wad", "m.wad2", "sound 17"), ("md2", "m.md2", "fire")],
)
def test_a_marker_of_the_scene_is_named(lost, exporter, name, marker):
    bpy.context.scene.timeline_markers.new(marker, frame=5)
    (warning,) = lost(exporter, name)
    assert f'"{marker}"' in warning


def test_a_marker_is_lost_unless_the_event_is_on_its_frame(lost):
    marker = bpy.context.scene.timeline_markers.new("hit", frame=8)
    assert not lost()
    marker.frame = 12
    assert lost()


def test_markers_that_have_a_use_are_not_named(lost):
    markers = bpy.context.scene.timeline_markers
    scene.add_camera((0, 0, 0), (0, 0, 0), 1)
    markers.new("shot", frame=3).camera = bpy.context.scene.camera
    markers.new("box", frame=1)
    assert not lost()
    markers.new("run", frame=10)
    assert not lost(clip_source="MARKERS")
    assert not lost("cal3d", "m.cfg")


def test_a_marker_is_named_for_an_imported_model_too(tmp_path):
    scene.load(ROBOT)
    bpy.context.scene.timeline_markers.new("step", frame=2)
    with scene.listening(said := []):
        scene.export(tmp_path / "m.anim", "picotron")
    assert any('"step"' in warning for warning in said)

"""Clips reach glTF with their own keys, within its rules."""

import numpy as np
import pytest

import oldbones
from oldbones import _parts
from oldbones._parts import Channel, Interpolation
from support import KNIGHT_MD2, cal3d, nwn, quake, rigs
from support import nwn_texts as texts


def moved(times, heights, seconds, interpolation=None):
    rows = [[0, 0, height] for height in heights]
    track = rigs.track(Channel.TRANSLATION, times, rows, interpolation)
    return rigs.opened(rigs.with_clip([track], seconds))


def heights(gltf):
    _, times, values = gltf.channels("clip")["joint", "translation"]
    return times.tolist(), values[:, 1].tolist()


def test_keys_stay_where_they_are(sent):
    times = [0, 0.1, 7 / 60, 0.15, 2]
    got = heights(sent(moved(times, [0, 0, 1, 0, 0], 2)))
    assert got == (pytest.approx(times), [0, 0, 1, 0, 0])


def test_keys_outside_the_clip_are_cut_off(sent):
    assert heights(sent(moved([-1, 1, 3], [0, 2, 6], 2))) == ([0, 1, 2], [1, 2, 4])


def test_a_clip_that_outlasts_its_keys_keeps_its_length(sent):
    assert heights(sent(moved([0.5, 1], [1, 2], 2))) == ([0, 0.5, 1, 2], [1, 1, 2, 2])


def test_a_jump_gets_times_that_rise(sent):
    times, values = heights(sent(moved([0, 1, 1, 2], [0, 0, 5, 5], 2)))
    assert values == [0, 0, 5, 5]
    assert 0 < times[2] - times[1] < 0.001


def test_steps_stay_steps(sent):
    gltf = sent(moved([0, 1], [1, 2], 1, Interpolation.STEP))
    assert gltf.channels("clip")["joint", "translation"][0] == "STEP"


def test_a_bezier_curve_is_the_same_cubic_spline(sent):
    document = moved([0, 2], [0, 0, 3, 1, -2, 0], 1.5, Interpolation.BEZIER)
    kind, (start, end), rows = sent(document).channels("clip")["joint", "translation"]
    (_, first, out), (into, last, _) = rows.reshape(2, 3, 3)[..., 1]
    assert (kind, start, end) == ("CUBICSPLINE", 0, 1.5)
    for t in (0.25, 0.5, 1):
        weights = [2 * t**3 - 3 * t**2 + 1, t**3 - 2 * t**2 + t, 3 * t**2 - 2 * t**3, t**3 - t**2]
        wanted = document.models[0].pose(0, end * t).nodes["joint"][2, 3]
        assert np.dot(weights, [first, out * end, last, into * end]) == pytest.approx(wanted, 1e-5)


def test_a_wide_turn_gains_keys_on_its_arc(sent):
    track = rigs.track(
        Channel.ROTATION, [0, 1, 2], rigs.about_z(np.array([0, 20, 140])) * [[1], [-1], [1]]
    )
    gltf = sent(rigs.opened(rigs.with_clip([track], 2)))
    _, times, rows = gltf.channels("clip")["joint", "rotation"]
    degrees = np.degrees(2 * np.arctan2(rows[:, 1], rows[:, 3]))
    assert times[:2].tolist() == [0, 1]
    assert degrees == pytest.approx(np.interp(times, [0, 1, 2], [0, 20, 140]), abs=1e-3)
    assert np.diff(degrees).max() < 30


def test_what_never_changes_has_one_key_or_none(sent):
    tracks = [
        rigs.track(Channel.TRANSLATION, [0, 1, 2], [[0, 0, 0], [0, 0, 1], [0, 0, 0]]),
        rigs.track(Channel.ROTATION, [0, 1, 2], [[0, 0, 0, 1], [0, 0, 0, -1], [0, 0, 0, 1]]),
        rigs.track(Channel.SCALE, [0, 1, 2], np.full((3, 3), 2)),
    ]
    channels = sent(rigs.opened(rigs.with_clip(tracks, 2))).channels("clip")
    assert {path: len(keys[1]) for (_, path), keys in channels.items()} == {
        "translation": 3,
        "scale": 1,
    }


@pytest.mark.parametrize("seconds", [1.5, 0, -1])
def test_a_clip_without_keys_is_there_too(seconds, sent):
    assert sent(rigs.opened(rigs.with_clip([], seconds))).lengths() == {"clip": max(seconds, 0)}


def test_tracks_with_the_same_times_share_them(sent):
    parts = rigs.random_tree(1, wildness=0.001)
    for track in parts.models[0].clips[0].tracks:
        track.times = np.linspace(0, 2, 60)
    samplers = sent(rigs.opened(parts))["animations"][0]["samplers"]
    assert (len(samplers), len({each["input"] for each in samplers})) == (18, 1)


def test_inherited_clips_come_too_and_say_so(sent):
    gltf, clips = sent(nwn.SQUIRE), oldbones.load(nwn.SQUIRE).models[0].clips
    assert gltf.lengths() == {clip.name: pytest.approx(clip.seconds) for clip in clips}
    sources = [each["extras"].get("inherited_from") for each in gltf["animations"]]
    assert sources == [clip.inherited_from or None for clip in clips]
    assert "knight" in sources


def test_only_the_chosen_clips_and_their_frames_go(sent):
    gltf, clip = sent(KNIGHT_MD2, clips="run"), oldbones.load(KNIGHT_MD2).models[0].clips["run"]
    assert gltf.lengths() == {"run": pytest.approx(clip.seconds)}
    assert len(gltf.primitives[0]["targets"]) == round(10 * clip.seconds)


def test_a_loop_of_frames_ends_on_its_first_and_its_weights_are_sparse(sent):
    document = oldbones.load(quake.mdl(entries=(b"die1", b"run1", b"run2", b"run3")))
    document.models[0].clips["run"].loop = True
    gltf = sent(document)
    ((kind, times, weights),) = gltf.channels("run").values()
    assert (kind, times.tolist()) == ("LINEAR", pytest.approx([0, 0.1, 0.2, 0.3]))
    assert weights.tolist() == np.identity(4)[[1, 2, 3, 1]].tolist()
    output = gltf["accessors"][gltf.named("animations", "run")["samplers"][0]["output"]]
    assert (output["sparse"]["count"], "bufferView" in output) == (4, False)
    # Godot refuses sparse values that share their view.
    assert gltf["bufferViews"][output["sparse"]["values"]["bufferView"]]["byteLength"] == 16
    assert gltf["meshes"][0]["extras"]["targetNames"] == ["die1", "run1", "run2", "run3"]


def test_weights_of_several_morphs_are_one_channel(sent):
    gltf, model = sent(cal3d.masks()), rigs.parts_of(cal3d.masks())
    clip = model.clips[0]
    tracks = [each for each in clip.tracks if each.channel == Channel.WEIGHT]
    channels = gltf.channels(clip.name)
    assert tracks
    for track in tracks:
        _, times, weights = channels[("root", "right")[track.target], "weights"]
        wanted = np.interp(times, track.times, track.values.ravel())
        assert weights[:, track.frame] == pytest.approx(wanted, abs=1e-6)


def test_events_and_keyed_settings_are_extras(sent, tmp_path):
    head = "length 2\ntranstime 0.5\nevent 0.75 hit\n"
    keys = texts.node("trimesh", "part", "alphakey 2\n0 1\n2 0.25\n")
    path = texts.write(tmp_path, texts.model(texts.mesh(), texts.clip("fade", keys, head)))
    extras = sent(path)["animations"][0]["extras"]
    assert (extras["events"], extras["blend_in"]) == ([{"name": "hit", "time": 0.75}], 0.5)
    track = {"node": "part", "property": "alpha", "interpolation": "LINEAR"}
    assert extras["tracks"] == [track | {"times": [0, 2], "values": [1, 0.25]}]


def test_namesakes_get_other_names_and_odd_ones_stay_text(sent):
    odd = 'a"b\\\n\udce9'
    nodes = [_parts.Node(name=name) for name in ("arm", "ARM", "arm_2", "", "rig", odd)]
    parts = rigs.with_clip([], 1, nodes)
    parts.models[0].clips *= 2
    gltf = sent(rigs.opened(parts))
    assert gltf.names("nodes") == [
        "rig_root",
        "arm",
        "ARM_3",
        "arm_2",
        "unnamed",
        "rig",
        'a"b\\\né',
    ]
    assert gltf.names("animations") == ["clip", "clip_2"]

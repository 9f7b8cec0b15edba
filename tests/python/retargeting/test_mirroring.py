"""A mirrored clip is the other hand's, and mirroring twice changes nothing."""

import numpy as np
import pytest

import oldbones
from oldbones import _core, _matrices, _parts
from support import SAMPLES, corpus_files, rigs, walkers
from support.walkers import JOINTS, NAMINGS, Walker, turn

TIMES = np.arange(0, 37, 4) / 30
OTHER_SIDE = [*JOINTS[6:], *JOINTS[:6]]


@pytest.mark.parametrize("naming", NAMINGS)
@pytest.mark.parametrize("degrees", [0, 90])
def test_each_joint_goes_where_a_mirror_shows_its_twin(naming, degrees):
    model = walkers.model(naming=naming, seed=6, place=turn(2, degrees))
    before = walkers.places(model, 0, walkers.named(Walker(), naming, OTHER_SIDE), TIMES)
    vertices = model.pose(0, 0.3).vertices
    model.clips[0].mirror()
    after = walkers.places(model, 0, walkers.named(Walker(), naming), TIMES)
    np.testing.assert_allclose(after, before * ([1, -1, 1] if degrees else [-1, 1, 1]), atol=1e-5)
    model.clips[0].mirror()
    np.testing.assert_allclose(model.pose(0, 0.3).vertices, vertices, atol=1e-5)


def test_sides_that_rest_in_different_poses_are_mirrored_too():
    parts = walkers.parts()
    arm = next(node for node in parts.models[0].nodes if node.name == "LeftArm")
    arm.rotation = tuple(_matrices.quaternion_of(turn(1, 50)))
    model = rigs.opened(parts).models[0]
    before = walkers.places(model, 0, OTHER_SIDE, TIMES)
    model.clips[0].mirror()
    np.testing.assert_allclose(
        walkers.places(model, 0, JOINTS, TIMES), before * [-1, 1, 1], atol=1e-5
    )


@pytest.mark.parametrize(
    "path",
    [
        *(SAMPLES / name for name in ("tomb/crypt.wad", "tomb/crypt.wad2", "nwn/knight.mdl")),
        *corpus_files("tomb", "wad_stock/tut1.WAD"),
        *corpus_files("nwn", "humanoid/a_ba.mdl"),
    ],
)
def test_twice_gives_the_files_own_bytes(path):
    document = oldbones.load(path)
    clips = [clip for clip in document.models[0].clips if not clip.inherited_from][:40]
    for is_original in (False, True):
        for clip in clips:
            clip.mirror()
        assert (document.to_bytes() == path.read_bytes()) == is_original


def test_events_and_the_root_of_an_overlay_change_sides():
    model = oldbones.load(SAMPLES / "nwn/knight.mdl").models[0]
    clip, names = model.clips["ca1slashr"], ["hit", "step_left", "RightFoot", "blur.L", "roll"]
    clip.events, clip.properties["animroot"] = [(0.1, name) for name in names], "r_arm"
    clip.mirror()
    assert [name for _, name in clip.events] == ["hit", "step_right", "LeftFoot", "blur.R", "roll"]
    assert clip.properties["animroot"] == "l_arm"


@pytest.mark.parametrize(("slot", "state"), [(0, 22), (41, 21)], ids=["Lara", "another"])
def test_tomb_raiders_commands_speeds_and_states_change_sides(slot, state):
    parts = _core.to_parts(oldbones.load(SAMPLES / "tomb/crypt.wad2")._contents.handle)
    parts.models[0].attributes["slot"] = (slot,)
    clip = parts.models[0].clips[0]
    clip.attributes |= {"state": (21,), "side_speed": (3.0,), "speed": (5.0,)}
    commands = [(6, (32, 1)), (5, (0, 1)), (1, (100, -20, 50))]
    clip.events = [
        _parts.Event(name="", time=0, attributes={"command": (kind,), "operands": operands})
        for kind, operands in commands
    ]
    document = rigs.opened(parts)
    document.models[0].clips[0].mirror()
    image = rigs.parts_of(document).clips[0]
    assert [e.attributes["operands"] for e in image.events] == [(32, 2), (0, 1), (-100, -20, 50)]
    assert [image.attributes[n][0] for n in ("state", "side_speed", "speed")] == [state, -3, 5]

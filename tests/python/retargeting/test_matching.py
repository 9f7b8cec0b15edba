"""Bones are matched by their names and by the skeleton's shape, or as the caller says."""

from dataclasses import replace

import numpy as np
import pytest

import oldbones
from oldbones import _parts
from support import KNIGHT_MD2, SAMPLES, rigs, walkers
from support.walkers import JOINTS, LANKY, NAMINGS, Walker, turn

BRIEF = {"seconds": 0.1}
MATCHED = [*JOINTS, "Hips", "Head", "LeftShoulder", "RightShoulder"]


def beast(prefix, scale=1.0, place=None):
    """Returns an animal on four legs that rears and wags its tail."""
    rows = [("hips", -1, (0, 0.4, 0.6)), ("chest", 0, (0, -0.8, 0)), ("tail", 0, (0, 0.3, 0))]
    rows += [("tip", 2, (0, 0.3, 0))]
    for parent in (0, 1):
        for x in (0.15, -0.15):
            rows += [(f"upper{len(rows)}", parent, (x, 0, 0))]
            rows += [(f"lower{len(rows) + i}", len(rows) + i - 1, (0, 0, -0.3)) for i in (0, 1)]
    place = np.identity(3) if place is None else place
    nodes = [
        _parts.Node(name=prefix + name, parent=parent, translation=tuple(scale * place @ offset))
        for name, parent, offset in rows
    ]
    hips = scale * np.array([(0, 0.4, 0.6), (0, 0.4, 0.8)])
    tracks = [
        rigs.track(_parts.Channel.TRANSLATION, [0, 1], hips @ place.T),
        rigs.track(_parts.Channel.ROTATION, [0, 1], rigs.about_z(np.array([0, 40])), target=2),
    ]
    return rigs.opened(replace(rigs.with_clip(tracks, 1, nodes), format="glb")).models[0]


@pytest.mark.parametrize("naming", NAMINGS)
@pytest.mark.parametrize("degrees", [0, 90, 180])
def test_a_humanoid_is_known_by_any_names_and_any_way_round(naming, degrees):
    source = walkers.model(LANKY, naming=naming, seed=1, scale=100, place=turn(2, degrees), **BRIEF)
    match = walkers.model(**BRIEF).match_bones(source)
    theirs = walkers.named(LANKY, naming, [*MATCHED, "Spine4"])
    assert [match[name] for name in theirs] == [*MATCHED, "Spine2"]


def test_helpers_twist_bones_and_fingers_are_told_from_the_limbs():
    parts = walkers.parts(naming="unreal", **BRIEF)
    nodes = parts.models[0].nodes

    def add(name, parent, *offset):
        above = [node.name for node in nodes].index(parent)
        nodes.append(_parts.Node(name=name, parent=above, translation=offset))

    for side, x in (("l", 1), ("r", -1)):
        add(f"lowerarm_twist_01_{side}", f"lowerarm_{side}", 0.3 * x, 0, 0)
        add(f"ik_foot_{side}", "pelvis", 0.1 * x, 0, -1.2)
        add(f"index_metacarpal_{side}", f"hand_{side}", 0.02 * x, 0, 0)
        add(f"index_01_{side}", f"index_metacarpal_{side}", 0.08 * x, 0, 0)
    other = walkers.parts(naming="biped", **BRIEF)
    finger = _parts.Node(name="Bip01 L Finger1", parent=9, translation=(0.1, 0, 0))
    other.models[0].nodes.append(finger)
    match = rigs.opened(other).models[0].match_bones(rigs.opened(parts).models[0])
    assert match["hand_l"] == "Bip01 L Hand" and match["index_01_l"] == "Bip01 L Finger1"
    assert not any(match[name] for name in match if "twist" in name or "ik_" in name)


def test_a_limb_needs_no_hand_or_foot():
    match = oldbones.load(SAMPLES / "tomb/crypt.wad2").models[0].match_bones(walkers.model(**BRIEF))
    assert match["LeftLeg"] == "l_shin" and match["RightForeArm"] == "r_forearm"
    assert match["Spine2"] == "chest" and match["LeftFoot"] is None


def test_without_a_sensible_match_the_bones_are_named_and_nothing_changes():
    document = oldbones.load(SAMPLES / "nwn/knight.mdl")
    with pytest.raises(
        oldbones.ArgumentError, match=r"no place for a_hips, .*nothing moves .*head"
    ):
        document.models[0].retarget(beast("a_").clips[0])
    assert document.to_bytes() == (SAMPLES / "nwn/knight.mdl").read_bytes()


def test_animals_go_by_a_given_match_whatever_their_size_and_heading():
    source, target = beast("a_", 100, turn(2, 90)), beast("b_")
    bones = {node.name: f"b_{node.name[2:]}" for node in source.nodes}
    made = target.retarget(source.clips[0], "copy", bones)
    for time in (0, 0.5, 1):
        np.testing.assert_allclose(
            target.pose(made, time).vertices, target.pose(0, time).vertices, atol=1e-4
        )


def test_animals_with_the_same_names_need_no_help():
    target = beast("")
    made = target.retarget(beast("", 3).clips[0])
    np.testing.assert_allclose(target.pose(made, 1).vertices, target.pose(0, 1).vertices, atol=1e-4)


def test_given_pairs_change_the_match_and_leave_the_rest():
    source, target = walkers.model(naming="unreal"), walkers.model(LANKY, **BRIEF)
    made = target.retarget(source.clips[0], bones={"HEAD": None, "neck_01": "Head"})
    keyed = {track.node for track in made.tracks}
    assert {"Head", "LeftArm"} <= keyed
    wanted = source.pose(0, 0.3).nodes["neck_01"][:3, :3]
    np.testing.assert_allclose(target.pose(made, 0.3).nodes["Head"][:3, :3], wanted, atol=1e-4)


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({"bones": {"Hisp": "Hips"}}, "has no bone 'Hisp'; it has: Hips"),
        ({"bones": {"Hips": 7}}, "has no bone 7"),
        ({"bones": {"Hips": "Head", "Neck": "Head"}}, "can't follow both Hips, Neck"),
        ({"bones": ["Hips"]}, "bones must be a dict"),
        ({"travel": "far"}, "travel must be game, keys, none"),
        ({"name": "walk"}, "walk"),
    ],
)
def test_bad_arguments_are_explained(options, text):
    target = walkers.model(Walker(spine_bones=2), **BRIEF)
    with pytest.raises(oldbones.ArgumentError, match=text):
        target.retarget(walkers.model(**BRIEF).clips[0], **options)
    assert len(target.clips) == 1


@pytest.mark.parametrize(
    ("path", "text"),
    [(KNIGHT_MD2, "fit a skeleton"), (SAMPLES / "picotron/robot.anim", "made of sprites")],
)
def test_a_model_without_bones_says_so(path, text):
    other, walker = oldbones.load(path).models[0], walkers.model(**BRIEF)
    for work in (
        lambda: other.retarget(walker.clips[0]),
        lambda: walker.retarget(other.clips[0]),
        other.clips[0].mirror,
    ):
        with pytest.raises(oldbones.ArgumentError, match=text):
            work()

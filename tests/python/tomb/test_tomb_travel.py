"""A new clip's travel becomes the speeds that the game moves it by."""

import numpy as np
import pytest

import oldbones
from oldbones import _core, _parts
from oldbones._parts import Channel
from support import rigs
from support.tomb import parts_of, save_parts

FRAMES = np.arange(31)
AS_SPEED, IN_KEYS = (1,), (2,)
LINKED = {"next_animation": (1,), "next_frame": (0,)}


def walker(forward, right=0, slot="BADDY_1", loop=True, swing=30, height=400, **attributes):
    """A body on one leg. Its first clip goes so far on each frame, and its second stands."""
    way = np.column_stack([np.broadcast_to(each, 31) for each in (-right, -forward, height)])
    about_x = np.roll(rigs.about_z(swing * np.sin(FRAMES / 15 * np.pi))[:, :3], 1, 1)
    turns = np.column_stack([about_x, np.sqrt(1 - about_x[:, 0] ** 2)])
    tracks = [
        rigs.track(Channel.TRANSLATION, FRAMES / 30, way),
        rigs.track(Channel.ROTATION, FRAMES / 30, turns, target=1),
    ]
    meshes = [
        _parts.Mesh(
            name="part",
            node=node,
            positions=np.array([(0, 0, 0), (50, 0, z), (0, 50, z)]),
            face_starts=np.array([0, 3]),
            corners=np.arange(3),
        )
        for node, z in enumerate((400, -400))
    ]
    clips = [
        _parts.Clip(name="walk", seconds=1, loop=loop, tracks=tracks, attributes=attributes),
        _parts.Clip(name="stand", seconds=1, loop=True, attributes={"number": (1,)}),
    ]
    nodes = [_parts.Node(name="hips"), _parts.Node(name="leg", parent=0)]
    model = _parts.Model(name=slot, nodes=nodes, meshes=meshes, clips=clips)
    return _parts.Document(format="wad2", metres_per_unit=1 / 512, models=[model])


def saved(parts, folder, **options):
    """The first clip's attributes, and the warnings."""
    said = save_parts(parts, folder / "a.wad2", **options)
    return parts_of(folder / "a.wad2").models[0].clips[0].attributes, said


def worst_gap(parts, folder):
    """Between the source and what the state machine shows, on any frame."""
    source, model = rigs.opened(parts).models[0], oldbones.load(folder / "a.wad2").models[0]
    ticks = model.state_machine(0).step(0, 29)
    shown = [model.pose(0, tick.frame / 30).vertices + tick.position for tick in ticks]
    return abs(shown - np.array([source.pose(0, f / 30).vertices for f in FRAMES[1:30]])).max()


def test_a_loop_walks_on_the_spot_and_the_game_moves_it(tmp_path):
    parts = walker(16 * FRAMES + 20 * np.sin(FRAMES / 15 * np.pi), 3 * FRAMES)
    clip, said = saved(parts, tmp_path)
    assert (clip["speed"], clip["acceleration"], clip["side_speed"], said) == (
        (16,),
        (0,),
        (3,),
        "",
    )
    assert worst_gap(parts, tmp_path) < 0.1
    document = oldbones.load(tmp_path / "a.wad2")
    bounds = [np.ravel(document.models[0].pose(0, f / 30).bounds) for f in FRAMES[:30]]
    np.testing.assert_allclose(_core.key_boxes(document._base, 0, 0), bounds, atol=0.1)
    assert abs(bounds[-1] - bounds[0]).max() < 60


@pytest.mark.parametrize(("game", "slot", "gap"), [(4, "BADDY_1", 3), (18, "BADDY1", 0.1)])
def test_a_start_gets_an_acceleration(game, slot, gap, tmp_path):
    parts = walker(0.7 * FRAMES**2, slot=slot, loop=False, **LINKED)
    clip, _ = saved(parts, tmp_path, game=(game,))
    assert clip["acceleration"] == pytest.approx((1.4,), abs=1e-3)
    assert worst_gap(parts, tmp_path) < gap


def test_a_classic_speed_is_whole_since_the_engine_rounds_it_down(tmp_path):
    assert saved(walker(15.8 * FRAMES), tmp_path)[0]["speed"] == (16,)
    clip, _ = saved(walker(15.8 * FRAMES, slot="BADDY1"), tmp_path, game=(18,))
    assert clip["speed"] == pytest.approx((15.8,))


def test_a_walk_without_a_link_becomes_a_loop(tmp_path):
    clip, said = saved(walker(16 * FRAMES, loop=False), tmp_path)
    assert (clip["speed"], clip["next_animation"], clip["next_frame"]) == ((16,), (0,), (0,))
    assert "so it becomes a loop" in said


def test_a_dodge_without_a_link_ends_where_it_comes_to_rest(tmp_path):
    dodge = 25 * np.minimum(FRAMES, 18)
    assert saved(walker(dodge, loop=False), tmp_path)[0]["speed"] == (0,)
    parts = walker(dodge, loop=False, **LINKED)
    assert saved(parts, tmp_path)[0]["speed"] > (15,)
    assert worst_gap(parts, tmp_path) < 3


def test_lara_walks_back_at_a_positive_speed(tmp_path):
    parts = walker(-10 * FRAMES, 2 * FRAMES, slot="LARA", state=(16,))
    clip, _ = saved(parts, tmp_path)
    assert (clip["speed"], clip["side_speed"]) == ((10,), (0,))
    assert worst_gap(parts, tmp_path) < 0.1


@pytest.mark.parametrize(
    "options",
    [
        {"slot": "ANIMATING1"},
        {"slot": "DOOR_TYPE1"},
        {"loop": False, "swing": 0},
        {"loop": False, "height": 400 - 13 * FRAMES},
        {"loop": False, "number": (0,), "next_animation": (0,), "next_frame": (30,)},
        {"speed": (0.0,)},
        {"root_flags": (4,)},
        {"travel": IN_KEYS},
    ],
    ids=["scenery", "door", "sliding", "death", "holding", "speed set", "root motion", "chosen"],
)
def test_what_the_game_plays_in_place_keeps_its_keys(options, tmp_path):
    parts = walker(16 * FRAMES, **options)
    clip, said = saved(parts, tmp_path)
    assert (clip["speed"], said) == ((0,), "")
    assert worst_gap(parts, tmp_path) < 0.1


def test_any_clip_can_ask_for_it(tmp_path):
    parts = walker(16 * FRAMES, slot="ANIMATING1", travel=AS_SPEED, speed=(4.0,))
    assert saved(parts, tmp_path)[0]["speed"] == (20,)


@pytest.mark.parametrize(("pace", "rise", "last"), [(0, 0, 29), (16, 0, 29), (0, 2, 30)])
def test_a_clip_that_leads_to_its_own_start_shows_that_pose_once(pace, rise, last, tmp_path):
    link = {"number": (0,), "next_animation": (0,), "next_frame": (0,)}
    clip, said = saved(walker(pace * FRAMES, height=rise * FRAMES, loop=False, **link), tmp_path)
    assert (clip["stored_keys"][1], clip["speed"], said) == (last, (pace,), "")


def test_boxes_go_round_the_meshes_as_the_format_poses_them(tmp_path):
    parts = walker(0 * FRAMES)
    slide = np.outer(FRAMES, (10, 0, 0))
    parts.models[0].clips[0].tracks.append(
        rigs.track(Channel.TRANSLATION, FRAMES / 30, slide, target=1)
    )
    saved(parts, tmp_path)
    document = oldbones.load(tmp_path / "a.wad2")
    bounds = [np.ravel(document.models[0].pose(0, f / 30).bounds) for f in FRAMES[:30]]
    boxes = _core.key_boxes(document._base, 0, 0)
    np.testing.assert_allclose(boxes, bounds, atol=0.1)

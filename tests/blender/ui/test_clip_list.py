"""The list's numbers, its tick for export, and Use As."""

import json
import struct
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
import scene
import studio

import oldbones
from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES, judges, nwn, quake
from support.tomb import CRYPT, parts_of

ops = bpy.ops.oldbones
BANNER = SAMPLES / "cal3d" / "banner.cfg"
quakes = pytest.mark.parametrize("source", [KNIGHT_MD2, KNIGHT_MDL], ids=lambda p: p.suffix)


def model():
    return scene.module("scene.models").require_active(bpy.context)


def figures():
    rows = scene.module("scene.clip_rows").ClipRows(model(), bpy.context.scene)
    return {action.name: rows.figure(action) for action in model().actions}


def runs_in(path):
    """The range of each clip, from the names of the file's frames."""
    found = {}
    for number, name in enumerate(quake.parse(path).names):
        name = name.decode() if isinstance(name, bytes) else name
        found.setdefault(name.rstrip("0123456789"), []).append(number)
    return {k: f"{v[0]}-{v[-1]}" if v[1:] else f"{v[0]}" for k, v in found.items()}


def search(text):
    typed = SimpleNamespace(filter_name=text, use_filter_sort_alpha=False, bitflag_filter_item=1)
    filter_items = scene.module("ui.clips_panel").OLDBONES_UL_clips.filter_items
    shown, _ = filter_items(typed, bpy.context, model().animated.animation_data, "nla_tracks")
    return [index for index, flag in enumerate(shown) if flag]


def exported(path, exporter=None, **options):
    warnings = []
    with scene.listening(warnings):
        scene.export(path, exporter, **options)
    return " ".join(warnings)


def make(game, kind):
    rig = studio.walker(ik=False)
    rig.select_set(True)
    bpy.context.view_layer.objects.active = rig
    ops.make_model(game=game, kind=kind)


def test_a_row_has_the_frames_that_the_file_gets(tmp_path):
    scene.load(KNIGHT_MD2)
    ops.set_clip(index=1)
    ops.insert_frame(count=2)
    ops.add_clip(name="bow", frames=3)
    ops.move_clip(by=-2)
    model().actions[0].oldbones.export = False
    shown = {name: text for name, text in figures().items() if text}
    assert shown == runs_in(scene.export(tmp_path / "knight.md2"))
    assert search(shown["bow"].partition("-")[2]) == [3]


def test_a_frame_group_has_one_number():
    scene.load(KNIGHT_MDL)
    model().actions[0].oldbones_quake.group = True
    first, second, *_ = figures().values()
    assert first == "0" and second.startswith("1-")


@pytest.mark.parametrize("kind", ["MONSTER", "VIEW_WEAPON", "PLAYER"])
def test_a_made_models_rows_have_the_frames_that_the_file_gets(kind, tmp_path):
    make("QUAKE2", kind)
    for action, name in zip(model().actions, ("attack", "idle", "run"), strict=True):
        action.name = name
    ops.add_clip(name="stand", frames=12)
    model().actions[1].oldbones.loop = True
    shown = {name: text for name, text in figures().items() if text}
    assert len(shown) >= 3
    assert shown.items() <= runs_in(scene.export(tmp_path / "made.md2")).items()


def test_other_games_have_numbers_or_seconds():
    scene.load(CRYPT, models="SKELETON")
    model().actions[1].oldbones.export = False
    assert list(figures().values())[:3] == ["0", "", "1"]
    scene.clear()
    scene.load(nwn.KNIGHT)
    clip = oldbones.load(nwn.KNIGHT).models[0].clips[0]
    assert figures()[clip.name] == f"{round(clip.seconds, 2):g} s"


def test_a_label_stands_in_for_a_number_and_is_searched(monkeypatch):
    games = scene.module("scene.registry").GAMES
    labelled = games["tomb"]._replace(clip_label=lambda _, __, n: "run forward" if n == 1 else "")
    monkeypatch.setitem(games, "tomb", labelled)
    scene.load(CRYPT, models="SKELETON")
    action = model().actions[1]
    name = action.name
    assert search("forward RUN") == search(name) == [1]
    rows = scene.module("scene.clip_rows")
    rows.show_as(action, rows.ClipRows(model(), bpy.context.scene).stand_in(action))
    action.oldbones.label = action.oldbones.label
    assert (action.oldbones.label, action.name) == ("run forward", name)
    action.oldbones.label = "sprint"
    assert action.name == "sprint"


@quakes
def test_an_unticked_clip_takes_its_frames_along(source, tmp_path):
    scene.load(source)
    run, before = model().actions[1], quake.parse(source)
    run.oldbones.export = False
    after = quake.parse(scene.export(tmp_path / source.name))
    low, high = map(int, runs_in(source)[run.name].split("-"))
    assert after.records == before.records[:low] + before.records[high + 1 :]
    named = scene.export(tmp_path / f"named{source.suffix}", clips=run.name)
    assert list(runs_in(named)) == [run.name]
    run.oldbones.export = True
    assert scene.export(tmp_path / source.name).read_bytes() == source.read_bytes()
    for action in model().actions:
        action.oldbones.export = False
    with pytest.raises(RuntimeError, match="needs one clip"):
        scene.export(tmp_path / source.name)


@pytest.mark.parametrize(
    ("source", "exporter", "name"),
    [
        (nwn.KNIGHT, "nwn", "knight.mdl"),
        (nwn.KNIGHT, "md2", "knight.md2"),
        (BANNER, "cal3d", "banner.cfg"),
        (SAMPLES / "picotron" / "robot.anim", "picotron", "robot.anim"),
    ],
)
def test_an_unticked_clip_stays_out(source, exporter, name, tmp_path):
    scene.load(source)
    names = [clip.name for clip in oldbones.load(source).models[0].clips]
    model().actions[0].oldbones.export = False
    written = oldbones.load(scene.export(tmp_path / name, exporter)).models[0].clips
    assert len(written) == len(names) - 1 and names[0] not in [clip.name for clip in written]


def test_an_unticked_clip_stays_out_of_gltf(tmp_path):
    make("NWN", "CREATURE")
    bpy.data.actions["kick"].oldbones.export = False
    data = scene.export(tmp_path / "made.glb", "modern").read_bytes()
    text = json.loads(data[20:][: struct.unpack_from("<I", data, 12)[0]])
    names = {each["name"] for each in text["animations"]}
    assert "twist" in names and "kick" not in names
    assert "kick" not in judges.read("rollnw", scene.export(tmp_path / "made.mdl", "nwn")).clips


def skeleton_in(path):
    return next(each for each in parts_of(path).models if each.name == "SKELETON")


def links(clip):
    rows = [clip.attributes, *(e.attributes for e in clip.events if "goal" in e.attributes)]
    return [(row.get("goal"), row["next_animation"]) for row in rows]


def test_a_wad_warns_of_the_numbers_that_an_unticked_clip_shifts(tmp_path):
    scene.load(CRYPT, models="SKELETON")
    ops.set_clip(index=1)
    model().action.oldbones.export = False
    assert "clips from 1 on have new numbers" in exported(tmp_path / "crypt.wad", "wad")
    before, after = skeleton_in(CRYPT).clips, skeleton_in(tmp_path / "crypt.wad").clips
    assert [c.seconds for c in after] == [c.seconds for c in (before[0], *before[2:])]
    assert all(to[0] < len(after) for clip in after for _, to in links(clip))


@pytest.mark.parametrize("is_new", [True, False], ids=["new", "imported"])
def test_a_clip_takes_an_animations_number_links_and_state(is_new, tmp_path):
    scene.load(CRYPT, models="SKELETON")
    old = model().actions[1]
    name = old.name
    ops.add_clip(name="mine", frames=4) if is_new else ops.set_clip(index=2)
    seconds = scene.module("scene.clips").clip_seconds(model().action, bpy.context.scene)
    ops.use_clip_as(name=name)
    assert model().actions[1] == model().action and model().action.name == name
    assert model().actions[-1] == old and not old.oldbones.export and old.name == f"{name}_old"
    said = exported(tmp_path / "crypt.wad", "wad")
    assert "numbers" not in said and "removed" not in said
    before, after = skeleton_in(CRYPT).clips, skeleton_in(tmp_path / "crypt.wad").clips
    assert list(map(links, after)) == list(map(links, before))
    assert [c.attributes["state"] for c in after] == [c.attributes["state"] for c in before]
    assert after[1].seconds == pytest.approx(seconds, abs=0.04) != before[1].seconds
    assert all(event.time <= after[1].seconds + 0.04 for event in after[1].events)


@quakes
def test_a_clip_takes_the_frames_of_a_quake_clip(source, tmp_path):
    scene.load(source)
    before, runs = quake.parse(source), runs_in(source)
    name = model().actions[1].name
    low, high = map(int, runs[name].split("-"))
    ops.add_clip(name="mine", frames=high - low + 1)
    ops.use_clip_as(name=name)
    path = scene.export(tmp_path / source.name)
    assert runs_in(path) == runs
    after = quake.parse(path)
    assert np.allclose(after.positions[low : high + 1], before.positions[0], atol=0.5)
    assert after.records[high + 1 :] == before.records[high + 1 :]
    ops.set_clip(name=f"{name}_old")
    ops.use_clip_as(name=name)
    assert scene.export(path).read_bytes() == source.read_bytes()


def test_an_imported_quake_clip_keeps_its_own_frames_too(tmp_path):
    scene.load(KNIGHT_MD2)
    names, before = list(figures()), quake.parse(KNIGHT_MD2)
    ops.set_clip(index=1)
    ops.use_clip_as(name=names[-1])
    path = scene.export(tmp_path / "knight.md2")
    runs = runs_in(path)
    assert list(runs) == names and runs.items() <= figures().items()
    own, copy = (int(runs[name].partition("-")[0]) for name in (names[1], names[-1]))
    assert np.allclose(quake.parse(path).positions[[own, copy]], before.positions[own], atol=0.2)


@pytest.mark.parametrize("source", ["knight.mdl", "squire.mdl"])
def test_a_clip_takes_an_own_or_inherited_nwn_clips_name(source, tmp_path):
    scene.load(nwn.KNIGHT.with_name(source))
    name = oldbones.load(nwn.KNIGHT).models[0].clips[1].name
    ops.add_clip(name="mine", frames=48)
    ops.use_clip_as(name=name)
    clips = judges.read("rollnw", scene.export(tmp_path / source, "nwn")).clips
    assert clips[name].seconds == pytest.approx(48 / bpy.context.scene.render.fps)
    assert not {"mine", f"{name}_old"} & clips.keys()


def test_each_kind_offers_its_own_places():
    def offered():
        return [p.name for p in scene.module("editing.use_as").places(bpy.context, model())]

    make("QUAKE2", "PLAYER")
    assert len(offered()) == 20
    ops.make_model(game="QUAKE2", kind="VIEW_WEAPON")
    assert offered() == ["active", "pow", "idle", "putway"]
    ops.make_model(game="QUAKE", kind="MONSTER")
    assert "walk" in offered()
    ops.set_clip(name="kick")
    ops.use_clip_as(name="walk")
    assert [action.name for action in model().actions] == ["crouch", "walk", "twist"]
    with pytest.raises(RuntimeError, match="in that place already"):
        ops.use_clip_as(name="walk")


@pytest.mark.parametrize("source", ["knight.mdl", "squire.mdl"])
def test_events_are_added_renamed_and_removed(source, tmp_path):
    scene.load(nwn.KNIGHT.with_name(source))
    ops.set_clip(index=0)
    action, stage = model().action, bpy.context.scene
    while action.pose_markers:
        ops.remove_event()
    for frame, name in ((2, "hit"), (5, "parry"), (7, "cast")):
        stage.frame_set(frame)
        ops.add_event(name=name)
    ops.remove_event(index=0)
    ops.go_to_event(index=0)
    assert stage.frame_current == 5
    action.oldbones_nwn.event = "snd_footstep"
    with pytest.raises(RuntimeError, match="one word"):
        ops.add_event(name="two words")
    stage.frame_set(900)
    with pytest.raises(RuntimeError, match="outside"):
        ops.add_event(name="hit")
    assert "marker" not in exported(tmp_path / source, "nwn")
    events = judges.read("rollnw", tmp_path / source).clips[action.name].events
    assert [(round(t * stage.render.fps), n) for t, n in events] == [
        (5, "snd_footstep"),
        (7, "cast"),
    ]


def test_use_as_says_what_an_nwn_clip_is_for():
    scene.load(nwn.KNIGHT)
    model().home.oldbones_nwn_clips.kind = "SIMPLE"
    found = scene.module("editing.use_as").places(bpy.context, model())
    texts = {place.name: place.text for place in found}
    assert texts["ccwalkl"] == "ccwalkl (step in a fight, left, missing)"
    assert texts["ckdbckdie"] == "ckdbckdie (fall on the back, dying there, missing)"
    assert texts["cappear"] == "cappear (missing)"


def test_a_model_is_named_for_its_mesh_if_its_rig_has_blenders_name():
    rig = studio.walker()
    rig.name, rig.children[0].name = "Armature", "Ranger"
    rig.select_set(True)
    ops.make_model(game="QUAKE")
    assert model().name == "Ranger"


def test_the_labels_of_close_events_are_whole_and_apart():
    labels = scene.module("ui.timeline_events").labels
    events = [(0, ["blur_start"]), (3, ["hit", "hit"]), (4, ["parry"]), (5, ["cast"])]
    assert list(labels([*events, (20, ["blur_end"])], 2, len, 99)) == [
        (0, 1, "blur_start"),
        (5, 0, "cast +3"),
        (20, 0, "blur_end"),
    ]
    assert list(labels(events, 2, len, 99))[1] == (5, 0, "hit, hit, parry, cast")
    assert list(labels(events, 2, len, 15))[1] == (5, 0, "cast +3")
    assert [text for _, _, text in labels(events, 4, len, 99)] == [", ".join(n) for _, n in events]

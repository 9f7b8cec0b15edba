"""Names, following links, and taking a whole model."""

from functools import partial

import bpy
import pytest
import scene
from every_game import active

from support import tomb
from support.tomb import CRYPT, CRYPT2, Wad

ops = bpy.ops.oldbones
export = partial(scene.export, exporter="wad")


def as_slot(slot, path, **options):
    """Imports our skeleton from a wad that has it in that slot."""
    scene.load(CRYPT, models="SKELETON")
    export(path, target="NEW", slots=slot, **options)
    scene.clear()
    scene.load(path)
    return active()


def labels(model):
    label = scene.module("scene.registry").GAMES["tomb"].clip_label
    return [label(model, action, number) for number, action in enumerate(model.actions)]


def test_laras_clips_are_labelled_and_keep_their_names(tmp_path):
    lara = as_slot("LARA", tmp_path / "a.wad")
    assert labels(lara)[:2] == ["run", "walk forward"]
    assert lara.actions[1].name == "LARA_001"
    assert export(tmp_path / "b.wad").read_bytes() == (tmp_path / "a.wad").read_bytes()


@pytest.mark.parametrize(
    ("game", "effect"), [("TR3", "32 footprint"), ("TEN", "32 left footprint")]
)
def test_a_wad2_has_its_games_names(game, effect, tmp_path):
    dog = as_slot("DOG", tmp_path / "a.wad2", game=game)
    assert dog.actions[1].oldbones_tomb.state_name == "1 stop"
    row = dog.actions[1].oldbones_tomb.commands[0]
    row.kind, row.number, row.foot = "EFFECT", 32, "SECOND"
    assert (row.effect, row.condition) == (effect, "SECOND")


def test_a_model_that_moves_to_a_slot_gets_its_names():
    scene.load(CRYPT, models="SKELETON")
    assert not any(labels(active()))
    active().collection.oldbones_tomb.slot_name = "lara"
    assert labels(active())[0] == "run"


@pytest.mark.parametrize("typed", ["3", "3 walk stop left", "Stop LEFT", "LARA_003"])
def test_a_link_is_chosen_by_number_or_name(typed, tmp_path):
    clip = as_slot("LARA", tmp_path / "a.wad").actions[1].oldbones_tomb
    clip.next_name = typed
    for nonsense in ("99", "no such move"):
        clip.next_name = nonsense
    assert clip.next_name == "3 walk stop left"
    assert Wad(export(tmp_path / "b.wad")).animations[1].next == 3
    clip.next_clip.name = "skid"
    assert clip.next_name == "3 skid"
    clip.next_name = ""
    assert clip.next_clip == clip.id_data
    change = clip.dispatches[0]
    target, change.next_name = change.next_clip, ""
    assert change.next_clip == target != clip.id_data


def test_a_typed_number_is_offered_alone():
    offered = scene.module("games.tomb.names").offered
    names = {82: "death", 8: "turn", 18: "swim"}
    assert offered(names, "8", "18 swim") == ["8 turn"]
    assert offered(names, "tu", "18 swim") == ["8 turn", "18 swim", "82 death"]


def test_a_warning_of_a_command_selects_its_row():
    scene.load(CRYPT, models="SKELETON")
    clip = active().actions[1].oldbones_tomb
    clip.commands[1].frame, clip.commands_index = 99, 0
    ops.check()
    said = [each.message for each in bpy.context.window_manager.oldbones.findings]
    ops.select_culprit(finding=next(n for n, each in enumerate(said) if "frame 99" in each))
    assert (active().action, clip.commands_index) == (clip.id_data, 1)


def place():
    return active().actions.index(active().action), bpy.context.scene.frame_current


def test_links_are_followed_and_back_retraces_them():
    scene.load(CRYPT, models="SKELETON")
    ops.set_clip(index=1)
    run, attack = (active().actions[n].oldbones_tomb for n in (1, 2))
    run.dispatches[0].next_clip, run.dispatches[0].next_frame = attack.id_data, 4
    attack.next_clip, attack.next_frame = active().actions[3], 2
    bpy.context.scene.frame_set(7)
    visited = []
    for step in (partial(ops.follow_link, change=0), ops.follow_link, ops.go_back, ops.go_back):
        step()
        visited.append(place())
    assert visited == [(2, 4), (3, 2), (2, 4), (1, 7)]
    with pytest.raises(RuntimeError, match="has been followed"):
        ops.go_back()
    with pytest.raises(RuntimeError, match="no state change 9"):
        ops.follow_link(change=9)
    bpy.data.actions.remove(attack.id_data)
    with pytest.raises(RuntimeError, match="leads to no clip"):
        ops.follow_link(change=0)


def test_lara_is_selected_with_joints_that_can_never_be_edited(tmp_path):
    scene.load(tomb.lara(tmp_path / "a.wad"), models="LARA")
    ops.select_model()
    bpy.context.view_layer.update()
    joints = bpy.data.objects["LARA LARA_SKIN_JOINTS"]
    assert set(bpy.context.selected_objects) == {o for o in active().objects if o.visible_get()}
    assert joints.select_get()
    assert export(tmp_path / "b.wad").read_bytes() == (tmp_path / "a.wad").read_bytes()
    bpy.context.view_layer.objects.active = bpy.data.objects["LARA foot.L"]
    bpy.ops.object.mode_set(mode="EDIT")
    assert joints.mode == "OBJECT"
    assert joints.hide_select
    with pytest.raises(RuntimeError, match="is hidden"):
        ops.select_model(model="LARA_SKIN")


def test_the_format_menu_sets_the_extension(tmp_path):
    scene.load(CRYPT)
    chosen = bpy.context.window_manager.operator_properties_last("export_scene.oldbones_wad")
    chosen.filepath = str(tmp_path / "a.b.WAD")
    assert chosen.file_type == "WAD"
    chosen.file_type = "WAD2"
    assert chosen.filepath == str(tmp_path / "a.b.wad2")
    (tmp_path / "other.wad2").write_bytes(CRYPT2.read_bytes())
    offered = scene.module("games.tomb.export")._search_wads(chosen, bpy.context, "")
    chosen.property_unset("filepath")
    assert offered == [str(tmp_path / "other.wad2")]


def test_every_property_and_choice_has_a_tooltip():
    package, bare = scene.module("games.tomb").__name__, []
    for cls in scene.module("registration")._CLASSES:
        is_group = issubclass(cls, bpy.types.PropertyGroup)
        if not (
            cls.__module__.startswith(package)
            and (is_group or cls.__name__.startswith("OLDBONES_OT"))
        ):
            continue
        rna = (
            cls.bl_rna if is_group else getattr(ops, cls.bl_idname.partition(".")[2]).get_rna_type()
        )
        for each in rna.properties:
            if each.is_runtime and not each.is_hidden and each.type != "COLLECTION":
                parts = (each, *getattr(each, "enum_items", ()))
                bare += [(cls.__name__, part.identifier) for part in parts if not part.description]
    assert bare == []


def test_solo_shows_all_of_lara_and_hides_nothing_from_an_export(tmp_path):
    scene.load(tomb.lara(tmp_path / "a.wad"))
    window = bpy.context.window_manager.windows[0]
    area = next(each for each in window.screen.areas if each.type == "VIEW_3D")
    whole = {item for item in active().objects if item.visible_get()}
    other = bpy.data.objects["PISTOLS_ANIM"]
    with bpy.context.temp_override(window=window, area=area):
        ops.solo_model()
        assert {item for item in bpy.data.objects if item.visible_get()} == whole
        assert scene.module("scene.visibility").is_shown(other)
        ops.solo_model()
        assert other.visible_get()
        assert bpy.context.selected_objects == [active().rig]

import bpy
import numpy as np
import pytest
import scene
from nwn_nodes import add_cube, add_emitter, make_model, model, written

import oldbones
from support.nwn import SHRINE

NODES = "games.nwn.nodes"
PRESETS = scene.module(f"{NODES}.presets").EMITTERS
# The game has no usable default for these.
ESSENTIAL = "update render blend texture xgrid ygrid birthrate lifeexp colorstart colorend mass"


@pytest.fixture(params=["made", "imported"])
def clips(request):
    """The names of two clips, of which the first is showing, of a model of each sort."""
    if request.param == "imported":
        scene.load(SHRINE)
    else:
        make_model()
        for name in ("on", "wave"):
            bpy.ops.oldbones.add_clip(name=name, frames=24)
    bpy.ops.oldbones.set_clip(name="on")
    return "on", "wave"


def add_to_model(add):
    home = model().home
    add()
    item = bpy.context.object
    item.users_collection[0].objects.unlink(item)
    home.objects.link(item)
    bpy.context.view_layer.objects.active = item
    return item


@pytest.mark.parametrize("kind", PRESETS)
def test_a_preset_arrives_whole_with_its_picture(kind, tmp_path):
    make_model()
    bpy.context.scene.cursor.location = (1, 0, 2)
    add_emitter(kind)
    node = written(tmp_path)[""][kind.lower()]
    assert set(ESSENTIAL.split()) <= node.keys()
    assert (node.numbers("position"), node.numbers("orientation")[3]) == ([-1, 0, 2], 0)
    for name in ("birthrate", "velocity", "spread"):
        assert node.numbers(name) == pytest.approx([PRESETS[kind].values[name]])
    data = (tmp_path / f"{node['texture'][0]}.tga").read_bytes()
    assert (data[12], data[16]) == (64 * int(node["xgrid"][0]), 32)


def test_an_imported_emitter_takes_a_new_picture(tmp_path):
    (tmp_path / "fx.mdl").write_text(
        "newmodel fx\nbeginmodelgeom fx\nnode dummy fx\nparent NULL\nendnode\n"
        "node emitter jet\nparent fx\ntexture mist\nendnode\nendmodelgeom fx\ndonemodel fx\n"
    )
    bone = scene.load(tmp_path / "fx.mdl").data.bones["jet"]
    bone.oldbones_nwn.image = bpy.data.images.new("a picture with a long name", 8, 8)
    (name,) = written(tmp_path, "fx")[""]["jet"]["texture"]
    assert len(name) <= 16 and (tmp_path / f"{name}.tga").read_bytes()[12] == 8


def test_naming_a_texture_of_the_game_lets_go_of_the_picture(tmp_path):
    make_model()
    add_emitter(texture="fxpa_smoke01")
    assert written(tmp_path)[""]["fire"]["texture"] == ["fxpa_smoke01"]
    assert not list(tmp_path.glob("*.tga"))


def test_the_panel_shows_the_values_that_the_writer_would_give(tmp_path):
    make_model()
    for node_type in ("emitter", "light", "reference"):
        for name in ("shown", "bare"):
            bpy.ops.object.empty_add()
            bpy.context.object.name = f"{name}_{node_type}"
        bpy.data.objects[f"shown_{node_type}"].oldbones_nwn.node_type = node_type
        scene.module("scene.settings").write(bpy.context.object, {"node_type": node_type})
        nodes = written(tmp_path)[""]
        assert nodes[f"shown_{node_type}"] == nodes[f"bare_{node_type}"]


def test_a_node_appears_at_the_cursor_below_the_posed_active_bone(tmp_path):
    rig = scene.load(SHRINE)
    scene.go_to(0.7)
    bpy.ops.object.mode_set(mode="POSE")
    rig.data.bones.active = rig.data.bones["hand"]
    bpy.context.scene.cursor.location = (1, 2, 3)
    bpy.ops.oldbones.add_node(kind="LIGHT", name="Lamp")
    scene.go_to(0.7)
    assert rig.mode == "POSE" and rig.pose.bones["Lamp02"].head[:] == pytest.approx((1, 2, 3), 1e-4)
    node = written(tmp_path, "shrine")[""]["Lamp02"]
    assert (node["type"], node["parent"], node["radius"]) == (["light"], ["hand"], ["5"])


def test_nodes_are_only_added_to_a_model_of_the_game():
    add_cube("crate")
    with pytest.raises(RuntimeError, match="use Make Game Model"):
        bpy.ops.oldbones.add_node(kind="FIRE")


@pytest.mark.parametrize("is_bone", [True, False])
def test_a_value_is_keyed_in_the_active_clip_alone(is_bone, clips, tmp_path):
    if is_bone:
        posed = add_emitter()
        own = posed.bone.oldbones_nwn
    else:
        posed = add_to_model(bpy.ops.object.empty_add)
        posed.name, own = "fire", posed.oldbones_nwn
        own.node_type = "emitter"
    bpy.context.scene.oldbones_nwn_at_rest.birthrate = 20
    bpy.context.scene.frame_set(0)
    bpy.ops.oldbones.key_node_value(setting="birthrate")
    own.birthrate = 3
    assert posed["birthrate"] == 20
    bpy.ops.oldbones.set_clip(name=clips[1])
    assert posed["birthrate"] == 3
    bpy.ops.oldbones.set_clip(name=clips[0])
    bpy.context.scene.frame_set(1)
    assert posed["birthrate"] == 20
    bpy.ops.oldbones.duplicate_clip(name="again")
    found = written(tmp_path, "shrine")
    assert list(found) == ["", *clips, "again"] and found[""]["fire"]["birthrate"] == ["3"]
    keys = [found[name].get("fire", {}).get("birthratekey rows") for name in (*clips, "again")]
    # The game keeps the last clip's value, so a made model's other clips get the one at rest.
    between = None if model().is_imported else [0, 3]
    assert [rows and rows[0][:2] for rows in keys] == [[0, 20], between, [0, 20]]


def test_a_value_that_is_no_setting_or_has_no_clip_is_refused():
    make_model()
    with pytest.raises(RuntimeError, match='has no value "birthrate"'):
        bpy.ops.oldbones.key_node_value(setting="birthrate")
    with pytest.raises(RuntimeError, match="has no active clip"):
        bpy.ops.oldbones.key_node_value(setting="alpha")


def test_a_mesh_whose_alpha_is_only_keyed_arrives_with_the_keys(clips, tmp_path):
    add_to_model(lambda: add_cube("ghost"))
    bpy.ops.oldbones.key_node_value(setting="alpha")
    assert written(tmp_path, "shrine")["on"]["ghost"]["alphakey rows"][0][1] == 1


@pytest.mark.parametrize(("fixed", "top"), [("TOP", 0), ("BOTTOM", 255)])
def test_a_danglymesh_is_looser_away_from_its_fixed_end(fixed, top, clips, tmp_path):
    add_to_model(lambda: add_cube("cape"))
    bpy.ops.oldbones.make_danglymesh(fixed=fixed)
    node = written(tmp_path, "shrine")[""]["cape"]
    assert node["type"] == ["danglymesh"]
    assert [node.numbers(name)[0] for name in ("displacement", "tightness", "period")] == [
        0.15,
        3,
        6,
    ]
    rows = zip(node["verts rows"], node["constraints rows"], strict=True)
    assert {(z > 0, looseness) for (*_, z), (looseness,) in rows} == {(1, top), (0, 255 - top)}


def test_a_skin_is_no_danglymesh():
    scene.load(SHRINE)
    bpy.context.view_layer.objects.active = bpy.data.objects["drape"]
    with pytest.raises(RuntimeError, match="is a skin"):
        bpy.ops.oldbones.make_danglymesh()


def require_scrolling(item, clip, path, offset):
    node = written(path, "shrine")[clip][item.name]
    rest = np.array(node["tverts rows"])
    samples = np.reshape(node["animtverts rows"], (-1, *rest.shape))
    shares = np.linspace(0, 1, len(samples))[:, None, None]
    assert len(samples) > 1 and np.allclose(samples, rest + shares * (*offset, 0), atol=1e-4)
    frame = model().action.frame_end / 2
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    shown = item.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    moved = shown.uv_layers[0].uv[0].vector - item.data.uv_layers[0].uv[0].vector
    assert moved[:] == pytest.approx(np.divide(offset, 2), abs=1e-4)


def test_an_animmesh_scrolls_in_the_viewport_and_in_the_file(clips, tmp_path):
    water = add_to_model(lambda: add_cube("water"))
    bpy.ops.oldbones.make_animmesh()
    bpy.ops.oldbones.make_animmesh(scroll=(2, -1))
    require_scrolling(water, "on", tmp_path, (2, -1))
    assert "animtverts" not in written(tmp_path, "shrine")["wave"].get("water", {})
    assert oldbones.load(scene.export(tmp_path / "shrine.mdl", "nwn", encoding="BINARY"))


def test_an_imported_mesh_scrolls(tmp_path):
    scene.load(SHRINE)
    altar = bpy.context.view_layer.objects.active = bpy.data.objects["altar"]
    bpy.ops.oldbones.make_animmesh(scroll=(0, 1))
    require_scrolling(altar, "on", tmp_path, (0, 1))


def test_scrolling_gets_a_clip_if_there_is_none(tmp_path):
    water = make_model("water")
    model().home.oldbones_nwn.classification = "Tile"
    bpy.ops.oldbones.make_animmesh()
    require_scrolling(water, "animloop01", tmp_path, (1, 0))


def test_every_setting_has_a_label_a_tooltip_and_a_place_in_the_panel():
    keywords, panels = scene.module("games.nwn.keywords"), scene.module(f"{NODES}.panels")
    for kind in ("Collection", "Action", "Material", "Bone", "Object"):
        group = getattr(bpy.types, kind).bl_rna.properties["oldbones_nwn"].fixed_type
        for each in keywords.of("model", "clip", "material", *keywords.NODE_TYPES):
            if shown := group.properties.get(each.name):
                assert shown.name[0].isupper() and ".\nKeyword: " in shown.description
    placed = " ".join(panels.SECTIONS.values()).split()
    assert sorted(placed) == sorted(each.name for each in keywords.of("emitter"))


def test_the_panel_hides_what_does_not_apply():
    make_model()
    own, applying = add_emitter().bone.oldbones_nwn, scene.module(f"{NODES}.panels").applying
    names = ["spawntype", "loop", "blastradius", "fps", "grav"]
    assert applying(names, own) == ["spawntype", "fps"]
    own.update, own.xgrid, own.ygrid = "single", 1, 1
    assert applying(names, own) == ["loop"]

"""A model's kind sets its origin, its clips and its further files."""

import bpy
import numpy as np
import pytest
import scene
import studio
from painting import cube, dress, exported, picture

from oldbones import _textures
from support import judges, quake
from support.folders import keeping, tree

GAMES = {"QUAKE": "a.mdl", "QUAKE2": "a.md2"}
each_game = pytest.mark.parametrize("game", GAMES)


def make(game, kind):
    for item in bpy.data.objects:
        item.select_set(True)
    bpy.ops.oldbones.make_model(game=game, kind=kind)
    return bpy.context.object.users_collection[0]


def add_clips(item, **seconds):
    for number, (name, length) in enumerate(seconds.items(), 1):
        home = item.location.copy()
        studio.key(item, "location", (1, home), (1 + 24 * length, (number, *home[1:])))
        studio.keep(item, name)
        item.location = home


def lowest(model):
    return round(float(model.positions[0][:, 2].min()))


@pytest.mark.parametrize(
    ("game", "kind", "floor"),
    [
        *((game, kind, -24) for game in GAMES for kind in ("MONSTER", "PLAYER")),
        ("QUAKE", "ITEM", 0),
        ("QUAKE2", "ITEM", -15),
    ],
)
@pytest.mark.parametrize(("feet", "above"), [(0, 0), (0.5, 16), (-1, 0)])
def test_blenders_floor_becomes_the_games(game, kind, floor, feet, above, tmp_path):
    cube(location=(0, 0, 1 + feet))
    settings = make(game, kind).oldbones_quake
    assert lowest(exported(tmp_path / GAMES[game])) == floor + above
    settings.keeps_origin = True
    assert lowest(exported(tmp_path / GAMES[game])) == 32 * feet


@pytest.mark.parametrize(
    ("name", "options", "feet"),
    [
        ("a.md2", {}, 0),
        ("a.md2", {"order": "PLAYER"}, -24),
        ("players/box/tris.md2", {}, -24),
        ("progs/player.mdl", {}, -24),
    ],
)
def test_a_plain_scene_is_a_player_by_its_order_or_its_path(name, options, feet, tmp_path):
    cube(location=(0, 0, 1))
    assert lowest(exported(tmp_path / name, **options)) == feet


@pytest.mark.parametrize("feet", [0, -0.75])
def test_a_weapon_that_is_exported_alone_stays_in_its_players_hand(feet, tmp_path):
    body = cube(location=(0, 0, 1 + feet))
    weapon = cube(size=0.25, location=(0, -1, 0.125))
    weapon.parent = body
    bpy.context.view_layer.update()
    assert lowest(exported(tmp_path / "weapon.md2", scope="SELECTION", order="PLAYER")) == 8


@each_game
def test_a_view_weapon_is_ahead_of_the_eye_and_below(game, tmp_path):
    item = cube(size=0.5)
    make(game, "VIEW_WEAPON")
    points = exported(tmp_path / GAMES[game]).positions[0]
    assert points[:, 0].min() > 4 and points[:, 2].max() < -4
    assert points[:, 1].mean() == pytest.approx(-8 if game == "QUAKE2" else 0, abs=0.1)
    item.location = (0, -1, -0.5)
    assert exported(tmp_path / GAMES[game]).positions[0].mean(0) == pytest.approx(
        (32, 0, -16), abs=0.1
    )


@each_game
def test_a_player_has_his_games_frames_from_clips_of_each_sort(game, tmp_path):
    add_clips(cube(location=(0, 0, 1)), Idle=1, Walk=1, Dying=2)
    make(game, "PLAYER")
    model = exported(tmp_path / GAMES[game])
    assert model.names == quake.frame_names(
        quake.PLAYER if game == "QUAKE2" else quake.QUAKE_PLAYER
    )
    ends = (
        ("stand40", "run06", "death308") if game == "QUAKE2" else ("stand05", "axrun06", "deathe09")
    )
    moved = [model.positions[model.names.index(name.encode())][:, 1].mean() for name in ends]
    assert moved == pytest.approx([32, 64, 96], abs=1)


@pytest.mark.parametrize("seconds", [6, 12])
def test_a_players_only_clip_is_fitted_however_long_it_is(seconds, tmp_path):
    add_clips(cube(location=(0, 0, 1)), stand=seconds)
    make("QUAKE2", "PLAYER")
    assert exported(tmp_path / "a.md2").names == quake.frame_names(quake.PLAYER)


def test_a_quake_ii_weapon_has_its_roles_in_a_row(tmp_path):
    add_clips(cube(), fire=0.2, idle1=0.3, idle2=0.3, raise_up=0.1, a_reload=0.1)
    make("QUAKE2", "VIEW_WEAPON")
    model = exported(tmp_path / "v.md2", header=True)
    assert model.warnings == ["no clip has the role DEACTIVATE, so the rest pose stands in"]
    assert "(ent, 1, 4, 12, 13, " in (tmp_path / "v.h").read_text()
    assert model.names[13:] == [b"putway01", b"a_reload01", b"a_reload02"]


def test_a_quake_weapon_idles_on_frame_0_and_fires_from_1(tmp_path):
    add_clips(cube(), shot=0.5, idle=0.3)
    make("QUAKE", "VIEW_WEAPON")
    exported(tmp_path / "v.mdl", header=True)
    seen = judges.read("darkplaces", tmp_path / "v.mdl", names=["shot01", "shot06"])
    assert seen.settings["numbers"] == [1, 6]
    lines = (tmp_path / "v.qc").read_text()
    assert lines == "$frame idle\n$frame shot1 shot2 shot3 shot4 shot5 shot6\n"


def test_a_quake_item_loops_by_itself_unless_its_clip_says_otherwise(tmp_path):
    add_clips(cube(), spin=0.4)
    bpy.data.actions["spin"].use_cyclic = bpy.data.actions["spin"].use_frame_range = True
    make("QUAKE", "ITEM")
    assert exported(tmp_path / "a.mdl").groups[0] == pytest.approx([0.1, 0.2, 0.3, 0.4])
    bpy.data.actions["spin"].oldbones_quake.group = False
    assert exported(tmp_path / "a.mdl").groups == []


@pytest.fixture
def soldier(tmp_path):
    body = cube(picture("red", (150, 40, 30)), "Grunt", location=(0, 0, 1))
    dress(body, picture("blue", (40, 90, 130)), "ctf_b")
    add_clips(body, stand=1)
    return tmp_path / "baseq2/players/box/tris.md2"


def pcx_colour(path):
    image = _textures.decode(path)
    return image.palette[
        image.pixels.reshape(image.height, -1)[image.height // 2, image.width // 2], :3
    ]


def test_a_quake_ii_player_is_a_whole_folder(soldier):
    body = bpy.context.object
    for name, colour in (("weapon", (0, 1, 0)), ("w_railgun.001", (1, 1, 1))):
        item = cube(colour, name, size=0.5, location=(0.25, -1.25, 0.75))
        item.name, item.parent = name, body
    make("QUAKE2", "PLAYER")
    model, folder = exported(soldier), soldier.parent
    skins = {f"{name}{end}" for name in ("grunt", "ctf_b") for end in (".pcx", ".tga", "_i.pcx")}
    held = {f"{name}{end}" for name in ("weapon", "w_railgun") for end in (".md2", ".pcx")}
    assert set(tree(folder)) == {"tris.md2", *skins, *held}
    assert [pcx_colour(folder / f"{name}_i.pcx").argmax() for name in ("grunt", "ctf_b")] == [0, 2]
    assert _textures.decode(folder / "grunt_i.pcx").width == 32
    weapon = quake.parse(folder / "weapon.md2")
    assert (weapon.names, weapon.skins) == (model.names, [b"players/box/weapon.pcx"])
    assert (len(model.triangles), len(weapon.triangles)) == (12, 12)
    (seen,) = judges.read("darkplaces", folder / "weapon.md2").meshes
    assert seen.frames.shape[1] == 198 and seen.frames[..., 2].max() == pytest.approx(40, abs=0.2)
    # They meet on the body's front and top, and are rounded alike there in every frame.
    assert weapon.positions[..., 0].min(1) == pytest.approx(
        model.positions[..., 0].max(1), abs=1e-4
    )
    assert weapon.positions[..., 2].max(1) == pytest.approx(
        model.positions[..., 2].max(1), abs=1e-4
    )
    before = tree(folder)
    bpy.data.materials["weapon"].node_tree.nodes["Principled BSDF"].inputs[0].default_value = (
        1,
        0,
        0,
        1,
    )
    exported(soldier)
    assert set(tree(folder)) == set(before) and pcx_colour(folder / "weapon.pcx").argmax() == 0


@pytest.mark.parametrize("is_imported", [False, True])
def test_a_players_path_is_enough_to_part_him_from_his_weapon(soldier, is_imported, tmp_path):
    if is_imported:
        exported(tmp_path / "body.md2")
        scene.clear()
        home = scene.load(tmp_path / "body.md2").users_collection[0]
    weapon = cube((0, 1, 0), "gun", size=0.5, location=(0, -1.25, 1))
    weapon.name = "weapon"
    if is_imported:
        weapon.users_collection[0].objects.unlink(weapon)
        home.objects.link(weapon)
    model, held = exported(soldier), quake.parse(soldier.with_name("weapon.md2"))
    assert (len(model.triangles), len(held.triangles), held.names) == (12, 12, model.names)
    assert len(exported(tmp_path / "baseq2/models/monsters/box/tris.md2").triangles) == 24


def test_a_player_without_a_weapon_gets_one_that_shows_nothing(soldier):
    make("QUAKE2", "PLAYER")
    exported(soldier)
    weapon = quake.parse(soldier.with_name("weapon.md2"))
    assert (len(weapon.names), len(weapon.drawn), np.ptp(weapon.positions)) == (198, 1, 0)


def test_a_players_own_icon_and_weapon_stay(soldier):
    soldier.parent.mkdir(parents=True)
    soldier.with_name("grunt_i.pcx").write_bytes(b"the artist's")
    soldier.with_name("weapon.md2").write_bytes(quake.md2())
    make("QUAKE2", "PLAYER")
    with keeping(soldier.parent):
        exported(soldier)
        cube(size=0.1).name = "weapon"
        with pytest.raises(RuntimeError, match=r"weapon\.md2 is already there"):
            exported(soldier)
    assert soldier.with_name("grunt.pcx").exists()


def test_an_imported_player_takes_his_folder_along(soldier):
    cube((0, 1, 0), "gun", size=0.2).name = "weapon"
    make("QUAKE2", "PLAYER")
    exported(soldier)
    scene.clear()
    scene.load(soldier)
    copy = soldier.parent.with_name("copy") / "tris.md2"
    assert exported(copy).skins == [b"players/copy/grunt.pcx", b"players/copy/ctf_b.pcx"]
    assert {"grunt_i.pcx", "ctf_b.tga", "weapon.md2"} <= set(tree(copy.parent))
    held, before = (quake.parse(each.with_name("weapon.md2")) for each in (copy, soldier))
    assert held.skins == [b"players/copy/weapon.pcx"] and (held.positions == before.positions).all()
    assert tree(copy.parent)["weapon.pcx"] == tree(soldier.parent)["weapon.pcx"]


@each_game
def test_parts_in_files_of_their_own_share_a_grid(game, tmp_path):
    add_clips(body := cube(size=1), walk=1)
    head = cube(size=0.37, location=(0, 0, 0.685))
    head.parent, head.oldbones_quake.file = body, "head"
    path = tmp_path / GAMES[game]
    model, part = exported(path), quake.parse(path.with_stem("head"))
    assert part.positions[..., 2].min(1) == pytest.approx(model.positions[..., 2].max(1), abs=1e-4)
    assert np.ptp(part.positions[-1], axis=0) == pytest.approx([0.37 * 32] * 3, abs=0.3)

import shutil

import bpy
import numpy as np
import pytest
import scene
from scene import add_camera

import oldbones
from support import CORPUS, KNIGHT_MD2, SAMPLES
from support.picotron import BANK, HERO, ROBOT, animations, bank, body_of, cartridge, sprites

tools = bpy.ops.oldbones
DEMO = CORPUS / "picotron" / "scrub" / "demo.anm"
needs_corpus = pytest.mark.skipif(not DEMO.exists(), reason="there is no corpus")


def export(path, **options):
    return scene.export(path, "picotron", **options)


def exported(folder, clip="walk"):
    return animations(export(folder / "out.anim"))[clip]


def go_to_frame(index):
    scene.module("editing.frames").Frames(bpy.context).show(index)


def shown():
    """The top left corner and the size of each plane that shows, from the back to the front."""
    graph, found = bpy.context.evaluated_depsgraph_get(), []
    for item in (o.evaluated_get(graph) for o in bpy.data.objects if o.parent_type == "BONE"):
        if points := [item.matrix_world @ v.co * 16 for v in item.data.vertices]:
            low, high = np.min(points, 0), np.max(points, 0)
            found.append((-low[1], *np.round([low[0], -high[2], *(high - low)[::2]], 2)))
    return [each[1:] for each in sorted(found)]


def drawn(frame, path=BANK):
    images = sprites(path)
    return [(x, y, *images[number].shape[::-1]) for number, x, y in frame]


@pytest.mark.parametrize("path", [ROBOT, BANK])
@pytest.mark.parametrize("set_fps", [True, False])
def test_unedited_files_keep_their_bytes(path, set_fps, tmp_path):
    scene.load(path, set_fps=set_fps)
    assert export(tmp_path / path.name).read_bytes() == path.read_bytes()
    assert {each.name for each in tmp_path.iterdir()} == {path.name, BANK.name}
    assert (tmp_path / BANK.name).read_bytes() == BANK.read_bytes()


def test_each_frame_holds_until_the_next():
    rig = scene.load(ROBOT)
    for name, animation in animations(ROBOT).items():
        tools.set_clip(name=name)
        assert rig.animation_data.action.oldbones.loop == animation["loop"]
        for index, frame in enumerate(animation["frames"]):
            for tick in (0, 7.5):
                scene.go_to((index * 8 + tick) / 60 + 1e-6)
                assert shown() == drawn(frame)


@pytest.mark.parametrize("clip", ["walk", "wave hello"])
@pytest.mark.parametrize("index", [0, 1, 3])
def test_sprites_are_edited_in_one_frame(clip, index, tmp_path):
    scene.load(ROBOT)
    tools.set_clip(name=clip)
    go_to_frame(index)
    tools.add_sprite(sprite=4, x=-7, y=-10)
    tools.move_sprite(layer="layer 3", x=2, y=-1)
    tools.swap_sprite(layer="layer 4", sprite=2)
    tools.remove_sprite(layer="layer 1")
    want = animations(ROBOT)
    _, leg, (body, x, y), (_, *head), arm = want[clip]["frames"][index]
    want[clip]["frames"][index] = [leg, (body, x + 2, y - 1), (2, *head), arm, (4, -7, -10)]
    for place, frame in enumerate(want[clip]["frames"]):
        go_to_frame(place)
        assert shown() == drawn(frame)
    scene.save_and_reopen(tmp_path / "robot.blend")
    assert animations(export(tmp_path / "out.anim")) == want


def test_sprite_tools_say_what_is_wrong():
    scene.load(ROBOT)
    with pytest.raises(RuntimeError, match="0 to 255, not 256"):
        tools.add_sprite(sprite=256)
    tools.remove_sprite(layer="layer 1")
    with pytest.raises(RuntimeError, match="shows no sprite"):
        tools.move_sprite(layer="layer 1", x=1)


@pytest.mark.parametrize("clip", ["walk", "wave hello"])
def test_frame_tools(clip, tmp_path):
    rig = scene.load(ROBOT)
    tools.set_clip(name=clip)
    a, b, c, d = animations(ROBOT)[clip]["frames"]
    go_to_frame(1)
    tools.insert_frame()
    assert exported(tmp_path, clip)["frames"] == [a, b, b, c, d]
    go_to_frame(0)
    tools.delete_frame()
    assert exported(tmp_path, clip)["frames"] == [b, b, c, d]
    go_to_frame(2)
    tools.copy_frame()
    go_to_frame(3)
    tools.paste_frame(insert=True)
    assert exported(tmp_path, clip) == animations(ROBOT)[clip] | {"frames": [b, b, c, d, c]}
    assert {k.interpolation for f in scene.fcurves(rig) for k in f.keyframe_points} == {"CONSTANT"}


def test_clip_tools(tmp_path):
    rig = scene.load(ROBOT)
    walk = animations(ROBOT)["walk"]
    tools.duplicate_clip(name="stroll")
    go_to_frame(2)
    tools.copy_frame()
    go_to_frame(0)
    tools.add_clip(name="stand", frames=2)
    go_to_frame(1)
    tools.paste_frame()
    assert {k.interpolation for f in scene.fcurves(rig) for k in f.keyframe_points} == {"CONSTANT"}
    tools.set_clip(name="walk")
    tools.delete_clip()
    found = animations(export(tmp_path / "out.anim"))
    assert list(found) == ["wave hello", "stroll", "stand"]
    assert found["stroll"] == walk
    assert found["stand"] == {"frames": walk["frames"][::2], "ticks": 8, "loop": False}


def test_in_betweens_move_sprites_and_swap_them_halfway(tmp_path):
    scene.load(ROBOT)
    go_to_frame(0)
    tools.copy_frame()
    tools.move_sprite(layer="layer 1", x=9)
    tools.swap_sprite(layer="layer 1", sprite=5)
    tools.make_in_betweens(count=2, at=0, ends=False)
    number, x, y = animations(ROBOT)["walk"]["frames"][0][0]
    frames = exported(tmp_path)["frames"]
    assert [tuple(frame[0]) for frame in frames[:2]] == [(number, x + 3, y), (5, x + 6, y)]
    go_to_frame(0)
    tools.set_all_frames(channel="POSITION", bone="layer 1")
    tools.move_clip(by=1)
    assert {tuple(frame[0][1:]) for frame in exported(tmp_path)["frames"]} == {(x + 3, y)}
    assert list(animations(tmp_path / "out.anim")) == ["wave hello", "walk"]


def test_timing_tools(tmp_path):
    scene.load(ROBOT)
    walk = animations(ROBOT)["walk"]
    tools.resample_clip(operation="REVERSE")
    assert exported(tmp_path)["frames"] == walk["frames"][::-1]
    tools.set_ticks(ticks=7)
    go_to_frame(1)
    tools.delete_frame()
    a, b, _, d = walk["frames"]
    assert exported(tmp_path) == {"frames": [d, b, a], "ticks": 7, "loop": True}


def test_sprites_are_not_sent_to_modern_engines(tmp_path):
    scene.load(ROBOT)
    with pytest.raises(RuntimeError, match="made of sprites"):
        scene.export(tmp_path / "robot.glb", "modern")


def test_a_bank_alone_can_be_animated(tmp_path):
    scene.load(BANK)
    tools.add_clip(name="new", frames=2)
    tools.add_sprite(sprite=2, x=1, y=2)
    path = export(tmp_path / "robot.anim")
    assert animations(path)["new"] == {"frames": [[(2, 1, 2)], []], "ticks": 2, "loop": False}


def test_painting_changes_only_that_sprite(tmp_path):
    scene.load(ROBOT)
    image = next(image for image in bpy.data.images if image.name == "robot")
    corner = 4 * ((image.size[1] - 2) * image.size[0] + 1)
    image.pixels[corner : corner + 8] = (1, 0, 0.3, 1, 0, 0, 0, 1)
    assert export(tmp_path / "robot.anim").read_bytes() == ROBOT.read_bytes()
    before, after = sprites(BANK), sprites(tmp_path / "robot.gfx")
    assert after[0][0, :2].tolist() == [8, 32]
    assert sum((a != b).sum() for a, b in zip(before, after, strict=True)) == 2


def test_an_anim_without_its_gfx_keeps_its_bytes(tmp_path):
    scene.load(shutil.copy(ROBOT, tmp_path))
    assert export(tmp_path / "out.anim").read_bytes() == ROBOT.read_bytes()


def test_other_data_is_refused(tmp_path):
    (tmp_path / "settings.pod").write_bytes(b"--[[pod]]{volume=3}")
    with pytest.raises(RuntimeError, match="no sprites or animations"):
        scene.load(tmp_path / "settings.pod")
    assert not bpy.data.collections


def composed(frame, bank):
    canvas, images = np.zeros((64, 64), np.uint8), sprites(bank)
    for number, x, y in frame:
        height, width = images[number].shape
        part = canvas[32 + y : 32 + y + height, 32 + x : 32 + x + width]
        np.copyto(part, images[number], where=images[number] > 0)
    return canvas


def test_rendered_sprites_have_the_pixels_that_the_game_draws(tmp_path):
    scene.load(ROBOT)
    add_camera((0, -5, 0.5), (np.pi / 2, 0, 0), 2)
    render = bpy.context.scene.render
    before = (render.resolution_x, render.film_transparent, render.image_settings.color_mode)
    out = tmp_path / "flat.anim"
    tools.render_sprites(filepath=str(out), width=32, height=32, ticks=8)
    assert before == (
        render.resolution_x,
        render.film_transparent,
        render.image_settings.color_mode,
    )
    for name, want in animations(ROBOT).items():
        got = animations(out)[name]
        assert (got["ticks"], got["loop"]) == (8, want["loop"])
        for flat, layered in zip(got["frames"], want["frames"], strict=True):
            assert (composed(flat, out.with_suffix(".gfx")) == composed(layered, BANK)).all()


@pytest.mark.parametrize("path", [KNIGHT_MD2, SAMPLES / "nwn" / "knight.mdl"])
def test_models_of_other_games_render_to_sprites(path, tmp_path):
    scene.load(path)
    clip = oldbones.load(path).models[0].clips[1]
    out = tmp_path / "knight.anim"
    with pytest.raises(RuntimeError, match="no camera"):
        tools.render_sprites(filepath=str(out))
    with pytest.raises(RuntimeError, match="Render to Sprites"):
        export(out)
    add_camera((0, -5, 0.5), (np.pi / 2, 0, 0), 4)
    tools.render_sprites(filepath=str(out), width=24, height=24, ticks=12, clips=clip.name)
    document = oldbones.load(out)
    assert document.models[0].clips[0].seconds == pytest.approx(clip.seconds, abs=0.11)
    assert document.summary()["non_empty"] > 1


def test_own_work_renders_to_sprites(tmp_path):
    scene.set_fps(30)
    bpy.ops.mesh.primitive_cube_add(size=1)
    for frame, x in ((0, 0), (6, 2)):
        bpy.context.object.location.x = x
        bpy.context.object.keyframe_insert("location", frame=frame)
    add_camera((0, -5, 0), (np.pi / 2, 0, 0), 4)
    tools.render_sprites(filepath=str(tmp_path / "cube.anim"), width=16, height=16)
    (animation,) = animations(tmp_path / "cube.anim").values()
    assert [frame[0][1:] for frame in animation["frames"]] == [(-2, -2), (2, -2)]


@needs_corpus
@pytest.mark.parametrize("path", sorted(DEMO.parents[1].glob("*/*.gfx")), ids=str)
def test_real_banks_keep_their_bytes(path, tmp_path):
    scene.load(path)
    assert export(tmp_path / path.name).read_bytes() == path.read_bytes()


@needs_corpus
def test_scrub_plays_and_is_edited(tmp_path):
    scene.load(DEMO)
    assert export(tmp_path / "demo.anm").read_bytes() == DEMO.read_bytes()
    tools.set_clip(name="running")
    scene.go_to(12 / 60)
    assert shown() == drawn([(15, -10, -25)], DEMO.with_suffix(".gfx"))
    tools.swap_sprite(layer="layer 1", sprite=3)
    want = body_of(DEMO).replace(b"{13,14,15,", b"{13,14,3,")
    assert body_of(export(tmp_path / "demo.anm")) == want
    tools.insert_frame()
    want = want.replace(b"{5,5,5,5,5,5}", b"{5,5,6,5,5,5}")
    assert body_of(export(tmp_path / "demo.anm")) == want


def test_scrub_shows_and_paints_the_banks_of_its_cartridge(tmp_path):
    path = cartridge(tmp_path)
    scene.load(path)
    assert not scene.export_warnings(path, "picotron-scrub-anm")
    scene.go_to(7 / 60)
    assert shown() == [(0, 0, 1, 1)]
    (plane,) = (o for o in bpy.data.objects if o.parent_type == "BONE")
    uvs = plane.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.uv_layers[0].uv
    image = bpy.data.images["hero"]
    x, y = (np.mean([uv.vector for uv in uvs], 0) * image.size[:]).astype(int).tolist()
    for colour, number in (((1, 0, 0.3, 1), 8), ((0, 0, 0, 1), 32)):
        image.pixels[4 * (y * image.size[0] + x) : 4 * (y * image.size[0] + x + 1)] = colour
        assert export(path).read_bytes() == HERO
        assert [each.item() for each in sprites(tmp_path / "gfx" / "2.gfx")] == [5, number]
    assert (tmp_path / "gfx" / "0.gfx").read_bytes() == bank(1, 2)

import bpy
import pytest
import scene
import studio

import oldbones
from support import CORPUS, KNIGHT_MD2, SAMPLES, tomb
from support.rigs import cloud_gap
from support.tomb import CRYPT2

KNIGHT_NWN = SAMPLES / "nwn" / "knight.mdl"
REAL = [
    pytest.param(CORPUS / name, model, marks=tomb.needs_corpus, id=name)
    for name, model in (
        ("quake/faerie/faerie.md2", 0),
        ("nwn/creatures/c_allip_d.mdl", 0),
        ("tomb/wad_stock/tut1.WAD", "MUMMY"),
    )
]
OURS = [pytest.param(path, 0, id=path.name) for path in (KNIGHT_MD2, KNIGHT_NWN, CRYPT2)]


def send(path, **options):
    before = studio.state()
    bpy.ops.export_scene.oldbones_modern(filepath=str(path), **options)
    assert studio.state() == before
    return path


def reimport(path):
    scene.clear()
    scene.set_fps(30)
    bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0)


def play(name):
    """The importer names Actions after their object and their clip."""
    for owner in (*bpy.data.objects, *bpy.data.shape_keys):
        data = owner.animation_data
        takes = [
            a
            for a in bpy.data.actions
            if data and name in a.name.split("|") and a.name.startswith(owner.name)
        ]
        for action in takes:
            data.use_nla = False
            scene.module("blender.compat").assign_action(data, action)


@pytest.mark.parametrize("join", [False, True])
@pytest.mark.parametrize(("source", "index"), OURS + REAL)
def test_a_model_comes_back_with_its_clips_and_poses(source, index, join, tmp_path):
    document = oldbones.load(source)
    model = document.models[index]
    scene.load(source, models=model.name)
    scene.load(source, models=model.name)  # a like rig, whose clips must not get in
    clips = [clip for clip in model.clips if clip.seconds > 0]
    want = {}
    for clip in clips[:4]:
        bpy.ops.oldbones.set_clip(name=clip.name)
        items = [o for o in bpy.context.object.users_collection[0].objects if o.type == "MESH"]
        seconds = round(clip.seconds * 5) / 10
        want[clip.name] = seconds, scene.vertices(seconds, [o for o in items if not o.hide_render])
    path = send(tmp_path / "a.fbx", join=join)
    pictured = bool(bpy.data.images)
    reimport(path)
    assert any(image.size[0] for image in bpy.data.images) == pictured
    if join and source in (KNIGHT_NWN, CRYPT2):
        assert sum(o.type == "MESH" and not o.hide_render for o in bpy.data.objects) == 1
    rate = bpy.context.scene.render.fps / bpy.context.scene.render.fps_base
    for clip, (seconds, points) in want.items():
        play(clip)
        assert cloud_gap(studio.shown(seconds * rate), points) < 0.01, clip


@pytest.mark.parametrize("source", [KNIGHT_MD2, KNIGHT_NWN], ids=["frames", "rig"])
def test_fbx_has_one_take_a_clip(source, tmp_path):
    from io_scene_fbx import parse_fbx

    scene.load(source)
    root, _ = parse_fbx.parse(str(send(tmp_path / "a.fbx")))
    takes = [
        take
        for each in root.elems
        if each.id == b"Takes"
        for take in each.elems
        if take.id == b"Take"
    ]
    got = [(take.props[0].decode(), take.elems[1].props[1] / 46186158000) for take in takes]
    assert got == [
        (c.name, pytest.approx(c.seconds)) for c in oldbones.load(source).models[0].clips
    ]


def test_it_outlives_a_scene_whose_tool_settings_a_script_has_read(tmp_path):
    gone = bpy.data.scenes.new("gone")
    with bpy.context.temp_override(scene=gone):
        assert bpy.context.tool_settings
    bpy.data.scenes.remove(gone)
    scene.load(KNIGHT_MD2)
    assert send(tmp_path / "knight.fbx").stat().st_size
    assert bpy.context.id_data is None

import json
import struct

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


def gltf_of(path):
    data = path.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def lengths_in(gltf):
    return [
        (clip["name"], max(gltf["accessors"][s["input"]]["max"][0] for s in clip["samplers"]))
        for clip in gltf["animations"]
    ]


def reimport(path):
    scene.clear()
    scene.set_fps(30)
    if path.suffix == ".glb":
        bpy.ops.import_scene.gltf(filepath=str(path))
    else:
        bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0)
    for bone in (bone for rig in bpy.data.objects if rig.pose for bone in rig.pose.bones):
        if bone.custom_shape:
            bone.custom_shape.hide_render = True


def play(name):
    """Importers name Actions after the clip, with the object's name before or after."""
    for owner in (*bpy.data.objects, *bpy.data.shape_keys):
        data = owner.animation_data
        tracks = [track for track in data.nla_tracks if track.name == name] if data else []
        takes = [
            a
            for a in bpy.data.actions
            if data and name in a.name.split("|") and a.name.startswith(owner.name)
        ]
        for action in [track.strips[0].action for track in tracks] or takes:
            data.use_nla = False
            scene.module("blender.compat").assign_action(data, action)


@pytest.mark.parametrize(
    ("name", "join"), [("a.glb", False), ("a.glb", True), ("a.fbx", False), ("a.fbx", True)]
)
@pytest.mark.parametrize(("source", "index"), OURS + REAL)
def test_a_model_comes_back_with_its_clips_and_poses(source, index, name, join, tmp_path):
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
    path = send(tmp_path / name, join=join)
    if name == "a.glb":
        gltf = gltf_of(path)
        assert [each for each, _ in lengths_in(gltf)] == [clip.name for clip in model.clips]
        assert [dict(lengths_in(gltf))[c.name] for c in clips] == pytest.approx(
            [c.seconds for c in clips], abs=1e-5
        )
        assert bool(gltf.get("images")) == bool(bpy.data.images)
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


def test_lengths_between_frames_are_kept(tmp_path):
    document = oldbones.load(KNIGHT_NWN)
    for clip, seconds in zip(document.models[0].clips, (0.25, 1.03), strict=False):
        clip.retime(seconds)
    document.save(tmp_path / "knight.mdl")
    scene.load(tmp_path / "knight.mdl")
    lengths = [seconds for _, seconds in lengths_in(gltf_of(send(tmp_path / "a.glb")))]
    assert lengths[:3] == pytest.approx([0.25, 1.03, 0.7])


def test_lara_is_sent_with_her_skin(tmp_path):
    scene.load(tomb.lara(tmp_path / "a.wad"))
    assert len(gltf_of(send(tmp_path / "a.glb"))["meshes"]) == 16


def test_it_outlives_a_scene_whose_tool_settings_a_script_has_read(tmp_path):
    gone = bpy.data.scenes.new("gone")
    with bpy.context.temp_override(scene=gone):
        assert bpy.context.tool_settings
    bpy.data.scenes.remove(gone)
    scene.load(KNIGHT_MD2)
    assert gltf_of(send(tmp_path / "knight.glb"))["animations"]
    assert bpy.context.id_data is None

import bpy
import numpy as np
import pytest
import scene
import studio

import oldbones
from support import KNIGHT_MD2, SAMPLES
from support.rigs import cloud_gap
from support.tomb import CRYPT, parts_of

# Name, exporter, options, quarter turns from -Y, and the error in metres that rounding explains.
TARGETS = {
    "md2": ("a.md2", "md2", {}, 1, 0.006),
    "quake-mdl": ("a.mdl", "quake_mdl", {}, 1, 0.008),
    "nwn-ascii": ("a.mdl", "nwn", {}, 2, 0.002),
    "nwn-binary": ("a.mdl", "nwn", {"encoding": "BINARY"}, 2, 0.002),
    "trle-wad": ("a.wad", "wad", {}, 0, 0.012),
    "wad2": ("a.wad2", "wad", {}, 0, 0.002),
}
every_format = pytest.mark.parametrize("format", TARGETS)
with_frames = pytest.mark.parametrize("format", ["md2", "nwn-ascii"])
each_game = pytest.mark.parametrize("format", ["md2", "nwn-ascii", "wad2"])


def export(format, folder, **options):
    name, game, own, *_ = TARGETS[format]
    before, warnings = studio.state(), []
    with scene.listening(warnings):
        document = oldbones.load(scene.export(folder / name, game, **own, **options))
    assert studio.state() == before
    assert document.format == format
    document.warnings.extend(warnings)
    return document


def require_as_shown(document, clip, start=1, speed=24, times=(0, 0.2, 0.5, 0.8), slack=1):
    *_, quarters, error = TARGETS[document.format]
    for seconds in times:
        points = document.models[0].pose(clip, seconds).vertices * document.metres_per_unit
        turned = (points[:, 0] + 1j * points[:, 1]) * (-1j) ** quarters
        points = np.column_stack([turned.real, turned.imag, points[:, 2]])
        assert cloud_gap(points, studio.shown(start + speed * seconds)) < error * slack


def moving_seconds(document, clip):
    """Quake shows a last pose for a frame of its own."""
    seconds = document.models[0].clips[clip].seconds
    return round(seconds - 0.1 * (TARGETS[document.format][3] == 1), 4)


def require_actions_as_shown(document, rig, **options):
    for index, name in enumerate(("crouch", "kick", "twist")):
        studio.rest(rig)
        scene.module("blender.compat").assign_action(rig.animation_data, bpy.data.actions[name])
        assert moving_seconds(document, index) == 1
        require_as_shown(document, index, **options)


def volume(path):
    """Above 0 if the faces look outward."""
    total = 0
    for mesh in parts_of(path).models[0].meshes:
        for start, end in zip(mesh.face_starts, mesh.face_starts[1:], strict=False):
            face = mesh.positions[mesh.corners[start:end]].astype(float)
            total += sum(
                np.linalg.det([face[0], face[i], face[i + 1]]) for i in range(1, len(face) - 1)
            )
    return total


@pytest.fixture
def evaluations(monkeypatch):
    """Collects the frames that are played. A handler would itself have some played."""
    playback, frames = scene.module("scene.playback"), []
    go_to = playback.go_to

    def note(where, frame):
        frames.append(frame)
        go_to(where, frame)

    monkeypatch.setattr(playback, "go_to", note)
    return frames


@every_format
def test_a_rig_with_ik_and_a_mirror_plays_as_in_blender(format, tmp_path):
    rig = studio.walker()
    document = export(format, tmp_path)
    if format != "trle-wad":
        assert [clip.name for clip in document.models[0].clips] == ["crouch", "kick", "twist"]
    assert not [name for name in document.models[0].pose().nodes if "ik" in name]
    assert volume(tmp_path / TARGETS[format][0]) > 0
    require_actions_as_shown(document, rig)


@each_game
@pytest.mark.parametrize("ik", [False, True])
@pytest.mark.parametrize("scale", [(0.5, 0.5, 0.5), (-1, 1, 1)])
def test_unapplied_and_mirrored_transforms(format, ik, scale, tmp_path, evaluations):
    rig = studio.walker(ik)
    rig.location, rig.rotation_euler, rig.scale = (1, 2, 0.5), (0.3, 0, 1), scale
    hat = studio.prisms("Hat", (0, 0, 0))
    hat.parent, hat.parent_type, hat.parent_bone, hat.scale = rig, "BONE", "hips", (2, -1, 0.5)
    document = export(format, tmp_path)
    assert bool(evaluations) == ik
    assert volume(tmp_path / TARGETS[format][0]) > 0
    require_actions_as_shown(document, rig)


@each_game
@pytest.mark.parametrize("steered", [False, True])
def test_object_animation(format, steered, tmp_path, evaluations):
    base, arm = studio.prisms("Base", (0, 0, 0)), studio.prisms("Arm", (0.3, 0, 0))
    studio.prisms("Finger", (0.6, 0, 0.1)).parent = arm
    arm.parent, arm.location, arm.scale = base, (0, 0, 0.4), (1.5, 1.5, 1.5)
    studio.key(base, "location", (1, (0, 0, 0)), (25, (0.5, 0, 0.2)))
    if steered:
        driver = arm.driver_add("rotation_euler", 2).driver
        driver.expression = "frame / 20"
    else:
        studio.key(arm, "rotation_euler", (1, (0, 0, 0)), (19, (0.4, 0, 2)))
    document = export(format, tmp_path)
    assert (len(document.models[0].clips), bool(evaluations)) == (1, steered)
    require_as_shown(document, 0)


@with_frames
@pytest.mark.parametrize("modified", [False, True])
def test_shape_keys(format, modified, tmp_path, evaluations):
    item = studio.prisms("Blob", (0, 0, 1))
    studio.prisms("Stand", (0, 0, 0))
    item.shape_key_add()
    block = item.shape_key_add(name="wide")
    for point in block.data:
        point.co.x *= 5
    studio.key(block, "value", (1, 0), (25, 1))
    if modified:
        item.modifiers.new("Thick", "SOLIDIFY")
    document = export(format, tmp_path)
    assert bool(evaluations) == modified
    require_as_shown(document, 0)


def test_a_modifier_after_the_skin_is_baked_or_reported(tmp_path):
    rig = studio.walker(ik=False)
    bpy.data.objects["Body"].modifiers.new("Wave", "WAVE").height = 0.1
    assert 'modifier "Wave"' in " ".join(export("wad2", tmp_path).warnings)
    require_actions_as_shown(export("md2", tmp_path), rig)


@each_game
def test_a_bone_that_is_posed_but_never_keyed(format, tmp_path):
    rig = studio.walker(ik=False)
    rig.pose.bones["shin.R"].rotation_quaternion = (0.8, 0.6, 0, 0)
    document = export(format, tmp_path)
    scene.module("blender.compat").assign_action(rig.animation_data, bpy.data.actions["kick"])
    require_as_shown(document, 1)


@each_game
def test_clips_from_markers(format, tmp_path):
    rig = studio.walker()
    for start, name in ((1, "kick"), (30, "crouch")):
        rig.animation_data.nla_tracks.new().strips.new(name, start, bpy.data.actions[name])
    for frame, name in ((30, "second"), (26, "-"), (1, "first")):
        bpy.context.scene.timeline_markers.new(name, frame=frame)
    bpy.context.scene.frame_end = 54
    document = export(format, tmp_path, clip_source="MARKERS")
    assert [clip.name for clip in document.models[0].clips] == ["first", "second"]
    assert moving_seconds(document, 0) == moving_seconds(document, 1) == 1
    require_as_shown(document, 0)
    require_as_shown(document, 1, start=30)


@each_game
@pytest.mark.parametrize("fields", [{"scale": 2}, {"repeat": 2}, {"scale": 2, "use_reverse": True}])
def test_clips_from_strips(format, fields, tmp_path):
    rig = studio.walker(ik=False)
    strip = rig.animation_data.nla_tracks.new().strips.new("slow", 10, bpy.data.actions["kick"])
    for name, value in {"name": "slow", **fields}.items():
        setattr(strip, name, value)
    document = export(format, tmp_path, clip_source="NLA")
    assert [clip.name for clip in document.models[0].clips] == ["slow"]
    assert moving_seconds(document, 0) == 2
    require_as_shown(document, 0, start=10, times=(0, 0.5, 1.3, 1.7))


@each_game
def test_the_user_orders_the_clips(format, tmp_path):
    rig = studio.walker(ik=False)
    rig.animation_data.nla_tracks.new().strips.new("twist", 1, bpy.data.actions["twist"])
    for options, want in (
        ({}, ["twist", "crouch", "kick"]),
        ({"clips": "kick, twist"}, ["kick", "twist"]),
    ):
        assert [c.name for c in export(format, tmp_path, **options).models[0].clips] == want


def test_control_bones_stay_if_asked(tmp_path):
    studio.walker()
    assert "foot_ik.L" in export("nwn-ascii", tmp_path, deform_only=False).models[0].pose().nodes


def test_each_format_gets_its_textures(tmp_path):
    studio.walker()
    export("md2", tmp_path)
    skin = oldbones._core.read_pcx((tmp_path / "a.pcx").read_bytes(), "a")
    assert {(255, 0, 0), (0, 0, 255)} <= set(map(tuple, skin.palette[skin.pixels, :3].tolist()))
    export("nwn-ascii", tmp_path)
    text = (tmp_path / "a.mdl").read_text()
    assert (text.count("node skin"), "bitmap Red" in text, "diffuse 0 0 1" in text) == (
        2,
        True,
        True,
    )
    assert (tmp_path / "Red.tga").exists()
    export("trle-wad", tmp_path)
    page = parts_of(tmp_path / "a.wad").images[0].pixels.reshape(-1, 4)[:, :3]
    assert {(255, 0, 0), (0, 0, 255)} <= set(map(tuple, page.tolist()))


def test_scopes(tmp_path):
    items = [studio.prisms(name, (x, 0, 0)) for x, name in enumerate("abcd")]
    group = bpy.data.collections.new("Group")
    bpy.context.scene.collection.children.link(group)
    for item in items[:2]:
        group.objects.link(item)
    items[2].select_set(True)
    items[3].hide_render = True
    for options, count in (({}, 3), ({"scope": "SELECTION"}, 1), ({"collection": "Group"}, 2)):
        assert export("md2", tmp_path, **options).summary()["triangles"] == 16 * count


@pytest.mark.parametrize("game", ["md2", "quake_mdl", "nwn", "wad"])
def test_collection_exporters(game, tmp_path):
    group = bpy.data.collections.new("Group")
    bpy.context.scene.collection.children.link(group)
    group.objects.link(studio.prisms("Kept", (0, 0, 0)))
    studio.prisms("Other", (1, 0, 0))
    layer = bpy.context.view_layer
    layer.active_layer_collection = layer.layer_collection.children["Group"]
    bpy.ops.collection.exporter_add(name=f"IO_FH_oldbones_{game}")
    path = tmp_path / {"md2": "a.md2", "wad": "a.wad"}.get(game, "a.mdl")
    group.exporters[0].export_properties.filepath = str(path)
    bpy.ops.collection.export_all()
    assert oldbones.load(path).summary()["triangles"] == 16


def test_text_and_facing(tmp_path):
    studio.link("Sign", bpy.data.curves.new("Sign", "FONT")).data.body = "A"
    require_as_shown(export("md2", tmp_path), None, times=[0])
    points = export("md2", tmp_path, forward="X").models[0].pose().vertices / 32
    assert cloud_gap(points, studio.shown(1)) < 0.006


def test_a_failure_leaves_the_scene_and_the_old_file(tmp_path):
    rig = studio.walker()
    scene.module("blender.compat").assign_action(rig.animation_data, bpy.data.actions["kick"])
    bpy.context.scene.frame_set(7)
    rig.pose.bones["foot ik.L"].location.x = 0.2  # posed, and not yet keyed
    bpy.data.objects["Body"].modifiers.new("Build", "BUILD").frame_duration = 20
    (tmp_path / "a.md2").write_bytes(b"old")
    before = studio.state()
    with pytest.raises(RuntimeError, match=r'"Body" has \d+ vertices at frame'):
        scene.export(tmp_path / "a.md2")
    assert studio.state() == before
    assert (tmp_path / "a.md2").read_bytes() == b"old"


def test_an_empty_scene_is_an_error(tmp_path):
    with pytest.raises(RuntimeError, match="no visible object"):
        scene.export(tmp_path / "a.md2")


@pytest.mark.parametrize("source", [CRYPT, SAMPLES / "nwn" / "knight.mdl"], ids=["wad", "nwn"])
def test_ik_and_modifiers_on_an_imported_model(source, tmp_path):
    rig = scene.load(source, models=oldbones.load(source).models[0].name)
    bpy.ops.object.mode_set(mode="EDIT")
    handle = rig.data.edit_bones.new("handle")
    handle.head, handle.tail, handle.use_deform = (0.3, 0.2, 0.3), (0.3, 0.2, 0.5), False
    bpy.ops.object.mode_set(mode="OBJECT")
    solver = rig.pose.bones["mesh4" if source == CRYPT else "r_shin"].constraints.new("IK")
    solver.target, solver.subtarget, solver.chain_count = rig, "handle", 2
    rig.children[0].modifiers.new("Thick", "SOLIDIFY").thickness = 0.05
    bpy.ops.oldbones.set_clip(index=1)
    out = scene.export(tmp_path / source.name, "wad" if source == CRYPT else "nwn")
    document = oldbones.load(out)
    pose = document.models[0].pose(1, 0.2)
    assert pose.nodes.keys() == oldbones.load(source).models[0].pose().nodes.keys()
    assert cloud_gap(pose.vertices * document.metres_per_unit, studio.shown(6)) < 0.01


def test_a_quake_model_with_a_modifier_is_baked(tmp_path):
    scene.load(KNIGHT_MD2).modifiers.new("Twin", "MIRROR").use_mirror_merge = False
    bpy.ops.oldbones.set_clip(name="run")
    document = oldbones.load(scene.export(tmp_path / "a.md2"))
    assert document.summary()["clips"] == oldbones.load(KNIGHT_MD2).summary()["clips"]
    assert cloud_gap(document.models[0].pose("run", 0.2).vertices / 32, studio.shown(6)) < 0.01


@each_game
@pytest.mark.parametrize(
    "source", [KNIGHT_MD2, SAMPLES / "nwn" / "squire.mdl", CRYPT], ids=lambda p: p.name
)
def test_an_imported_model_goes_to_another_game_as_without_blender(source, format, tmp_path):
    if (source, format) == (KNIGHT_MD2, "wad2"):
        scene.load(source)
        with pytest.raises(RuntimeError, match="only rotates rigid parts"):
            export(format, tmp_path)
        return
    scene.load(source)
    name, game, *_ = TARGETS[format]
    got = oldbones.load(
        scene.export(tmp_path / name, game, **({"encoding": "ASCII"} if game == "nwn" else {})),
        [source.parent],
    )
    (tmp_path / "plain").mkdir()
    oldbones.load(source).save(tmp_path / "plain" / name, format, model=0)
    want = oldbones.load(tmp_path / "plain" / name, [source.parent])
    poses = [each.models[0].pose(1, 0.2).vertices * each.metres_per_unit for each in (got, want)]
    assert cloud_gap(*poses) < 1e-3

"""Outside programs read what Blender exports, and must find what Blender itself shows."""

import bpy
import numpy as np
import pytest
import scene
import studio

from support import KNIGHT_MD2, KNIGHT_MDL, judges
from support.cal3d import BANNER
from support.judges import handed, posing
from support.judges.comparing import (
    half_a_step,
    outward_fraction,
    require_close,
    require_corners_among,
    require_same_triangles,
)
from support.nwn import KNIGHT

both_encodings = pytest.mark.parametrize("encoding", ["BINARY", "ASCII"])
ACTIONS = ["crouch", "kick", "twist"]
# In metres. Curves are written as straight keys, which stray from them in between.
BAKED, CLOSE = 2e-3, 1e-5


def evaluated(names=None):
    graph = bpy.context.evaluated_depsgraph_get()
    items = [o for o in bpy.data.objects if o.type == "MESH" and (not names or o.name in names)]
    return [item.evaluated_get(graph) for item in items]


def corners(frame, names=None):
    """Where Blender shows each corner of each triangle, in the world's space."""
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    return np.concatenate(
        [
            posing.moved(np.array(item.matrix_world), np.array([v.co for v in item.data.vertices]))[
                [triangle.vertices[:] for triangle in item.data.loop_triangles]
            ]
            for item in evaluated(names)
        ]
    )


def of_corners(value, names=None):
    """`value(object, triangle, loop)` for each of those corners."""
    rows = [(o, triangle) for o in evaluated(names) for triangle in o.data.loop_triangles]
    return np.array([[value(o, each, loop) for loop in each.loops] for o, each in rows])


def uv(item, _, loop):
    return item.data.uv_layers[0].uv[loop].vector[:]


def is_red(item, triangle, _):
    return [item.material_slots[triangle.material_index].name == "Red"]


def weights_on(bones):
    def weights(item, _, loop):
        groups = item.data.vertices[item.data.loops[loop].vertex_index].groups
        given = {item.vertex_groups[each.group].name: each.weight for each in groups}
        return [(given or {item.parent_bone: 1}).get(bone, 0) for bone in bones]

    return weights


@pytest.fixture
def walker():
    """With a rigid hat, and a vertex that two bones share."""
    rig, hat = studio.walker(), studio.prisms("Hat", (0, 0.1, 0))
    hat.parent, hat.parent_type, hat.parent_bone = rig, "BONE", "hips"
    hat.data.materials.append(bpy.data.materials["Blue"])
    groups = bpy.data.objects["Body"].vertex_groups
    groups["hips"].add([12], 0.25, "REPLACE")
    groups["thigh.L"].add([12], 0.75, "REPLACE")
    return rig


def play(rig, action):
    studio.rest(rig)
    scene.module("blender.compat").assign_action(rig.animation_data, bpy.data.actions[action])


def into(game, points):
    """An artist's scene is in metres and faces -Y, as a new Cal3D character does."""
    return handed.carried(points, "cal3d", game)


@pytest.mark.parametrize("name", ["walker.md2", "walker.mdl"])
def test_an_artists_scene_in_darkplaces(walker, name, tmp_path):
    path = scene.export(tmp_path / name)
    seen = judges.read("darkplaces", path, names=[f"{action}01" for action in ACTIONS])
    assert seen.settings["numbers"] == [0, 11, 22]
    frames = []
    for action in ACTIONS:
        play(walker, action)
        # Ten frames a second, evenly spaced from the Action's start to its end.
        frames += [corners(frame) for frame in np.linspace(1, 25, 11)]
    wanted = into("quake", np.stack(frames, 2))
    tolerance = half_a_step(wanted) + 32 * BAKED
    require_same_triangles(positions=(seen.corners("frames"), wanted, tolerance))
    assert outward_fraction(seen.corners(), seen.corners("normals")) > 0.95


def test_an_artists_colours_in_assimp(walker, tmp_path):
    (mesh,) = judges.read("assimp", scene.export(tmp_path / "walker.mdl")).meshes
    pixels = mesh.material.pixels[::-1].astype(int)
    columns, rows = (mesh.corners("uvs").mean(1) * pixels.shape[1::-1]).astype(int).T
    red, green, blue, _ = pixels[rows, columns].T
    assert (np.maximum(red, blue) > 3 * green).all()
    play(walker, ACTIONS[0])
    wanted = into("quake", corners(1))
    require_same_triangles(
        positions=(mesh.corners(), wanted, 0.15),
        red=(np.repeat((red > blue)[:, None, None], 3, 1), of_corners(is_red), 0.1),
    )


def require_same_joints(pose, rig, game, what):
    """Once the scene is at the pose's time. Names may lose their case and dots."""
    places = {name.lower().replace(".", "_"): matrix for name, matrix in pose.nodes.items()}
    for bone in (each for each in rig.pose.bones if each.bone.use_deform):
        seen = places[bone.name.lower().replace(".", "_")][:3, 3]
        require_close(seen, into(game, np.array(bone.head)), BAKED, f"{what} {bone.name}")


def red_corners(seen, folder):
    """The red material has a texture, and the blue one only a colour."""
    for material in (mesh.material for mesh in seen.meshes):
        if material.texture:
            name = material.texture.lower()
            (file,) = (f for f in folder.glob("*.tga") if name in (f.name.lower(), f.stem.lower()))
            assert bpy.data.images.load(str(file)).pixels[:3] == (1, 0, 0)
        else:
            require_close(material.colours["diffuse"], (0, 0, 1), CLOSE, "diffuse")
    flags = [np.full((len(m.triangles), 3, 1), bool(m.material.texture)) for m in seen.meshes]
    return np.concatenate(flags)


@both_encodings
def test_an_artists_scene_in_rollnw(walker, encoding, tmp_path):
    seen = judges.read("rollnw", scene.export(tmp_path / "walker.mdl", "nwn", encoding=encoding))
    assert list(seen.clips) == ACTIONS
    placed = [posing.moved(seen.rest.nodes[mesh.name], mesh.corners()) for mesh in seen.meshes]
    whole = [np.tile([0, 0, 0, 1], (len(mesh.positions), 1)) for mesh in seen.meshes]
    weights = [
        np.sort(rigid if mesh.weights is None else mesh.weights)[mesh.triangles]
        for mesh, rigid in zip(seen.meshes, whole, strict=True)
    ]
    walker.data.pose_position = "REST"
    positions = np.concatenate(placed), into("nwn", corners(1)), CLOSE
    wanted = np.sort(of_corners(weights_on(walker.data.bones.keys())))[..., -4:]
    require_same_triangles(
        positions=positions,
        weights=(np.concatenate(weights), wanted, CLOSE),
        red=(red_corners(seen, tmp_path), of_corners(is_red), 0.1),
    )
    require_corners_among(positions=positions, uvs=(seen.corners("uvs"), of_corners(uv), CLOSE))
    walker.data.pose_position = "POSE"
    hat = [mesh.name for mesh in seen.meshes].index("hat")
    for action, clip in seen.clips.items():
        assert clip.seconds == pytest.approx(1)
        play(walker, action)
        for pose in clip.poses:
            wanted = into("nwn", corners(1 + 24 * pose.seconds, ["Hat"]))
            posed = pose.positions[hat][seen.meshes[hat].triangles]
            require_same_triangles(action, positions=(posed, wanted, BAKED))
            require_same_joints(pose, walker, "nwn", action)


@pytest.mark.parametrize("encoding", ["BINARY", "XML"])
def test_an_artists_scene_in_libcal3d(walker, encoding, tmp_path):
    path = scene.export(tmp_path / "walker.cfg", "cal3d", encoding=encoding)
    seen = judges.read("libcal3d", path)
    assert list(seen.clips) == ACTIONS
    assert outward_fraction(seen.corners(), seen.corners("normals")) == 1
    walker.data.pose_position = "REST"
    require_same_triangles(
        positions=(seen.posed_corners(seen.rest), corners(1), CLOSE),
        uvs=(seen.corners("uvs"), of_corners(uv), CLOSE),
        red=(red_corners(seen, tmp_path), of_corners(is_red), 0.1),
    )
    walker.data.pose_position = "POSE"
    for action, clip in seen.clips.items():
        assert clip.seconds == pytest.approx(1)
        play(walker, action)
        for pose in clip.poses:
            wanted = corners(1 + 24 * pose.seconds)
            require_same_triangles(action, positions=(seen.posed_corners(pose), wanted, BAKED))
            require_same_joints(pose, walker, "cal3d", action)


@pytest.mark.parametrize("source", [KNIGHT_MD2, KNIGHT_MDL], ids=["md2", "mdl"])
def test_an_edited_import_in_darkplaces(source, tmp_path):
    scene.load(source)
    (item,) = (each for each in bpy.data.objects if each.type == "MESH")
    blocks = item.data.shape_keys.key_blocks
    blocks["run03"].data[5].co.z += 0.25
    blocks["wave02"].data[40].co.y -= 2
    item.data.uv_layers[0].uv[4].vector = (3.5 / 128, 20.5 / 128)
    item.data.update()
    seen = judges.read("darkplaces", scene.export(tmp_path / source.name), names=blocks.keys()[1:])
    assert seen.settings["numbers"] == list(range(53))
    points = np.stack([[point.co for point in block.data] for block in blocks[1:]], 1)
    wanted = 32 * points[[triangle.vertices[:] for triangle in item.data.loop_triangles]]
    require_same_triangles(
        positions=(seen.corners("frames"), wanted, half_a_step(wanted)),
        # The engine takes a texel's top left corner for its centre.
        texels=(128 * seen.corners("uvs") + (0.5, -0.5), 128 * of_corners(uv), 0.01),
    )


def move_bone(rig, name, offset):
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    bone = rig.data.edit_bones[name]
    bone.head, bone.tail = np.add(bone.head, offset), np.add(bone.tail, offset)
    bpy.ops.object.mode_set(mode="OBJECT")


def turn_a_key(rig, action, bone):
    path = f'pose.bones["{bone}"].rotation_quaternion'
    curves = scene.fcurves(rig, bpy.data.actions[action])
    curve = next(each for each in curves if (each.data_path, each.array_index) == (path, 1))
    curve.keyframe_points[1].co_ui.y += 0.1
    curve.update()


def posed_as_shown(seen, clip):
    """The field of positions over that clip of an import."""
    bpy.ops.oldbones.set_clip(name=clip)
    poses, fps = seen.clips[clip].poses, bpy.context.scene.render.fps
    posed = np.stack([seen.posed_corners(pose) for pose in poses], 2)
    return posed, np.stack([corners(fps * pose.seconds) for pose in poses], 2), BAKED


@both_encodings
def test_an_edited_import_in_rollnw(encoding, tmp_path):
    rig = scene.load(KNIGHT)
    head = bpy.data.objects["head"]
    head.data.vertices[5].co.z += 0.25
    head.data.uv_layers[0].uv[len(head.data.loops) - 1].vector = (0.3, 0.6)
    head.data.update()
    head.active_material.oldbones.texture = "rusty"
    move_bone(rig, "r_forearm", (0.1, 0, -0.05))
    turn_a_key(rig, "crun", "chest")
    bpy.data.actions["crun"].pose_markers.new("cast").frame = 15
    seen = judges.read("rollnw", scene.export(tmp_path / "knight.mdl", "nwn", encoding=encoding))
    positions = posed_as_shown(seen, "crun")
    require_same_triangles(positions=positions)
    require_corners_among(positions=positions, uvs=(seen.corners("uvs"), of_corners(uv), CLOSE))
    read = handed.named(seen.meshes, "head")
    assert pytest.approx((0.3, 0.6)) in map(tuple, read.uvs)
    assert read.material.texture == "rusty"
    assert (0.5, "cast") in seen.clips["crun"].events


@pytest.mark.parametrize("encoding", ["MODEL", "XML"])
def test_an_edited_import_in_libcal3d(encoding, tmp_path):
    rig = scene.load(BANNER)
    cloth = bpy.data.objects["cloth"]
    cloth.data.shape_keys.key_blocks["Basis"].data[5].co.y += 0.25
    cloth.data.uv_layers[0].uv[7].vector = (0.3, 0.6)
    cloth.vertex_groups["pole"].add([2], 0.125, "REPLACE")
    cloth.vertex_groups["fly 1"].add([2], 0.875, "REPLACE")
    cloth.data.update()
    cloth.active_material.oldbones_cal3d.diffuse_colour = (1, 0.2, 0)
    move_bone(rig, "fly 2", (0.1, 0, -0.05))
    turn_a_key(rig, "wave", "fly 1")
    path = scene.export(tmp_path / "banner.cfg", "cal3d", encoding=encoding)
    seen = judges.read("libcal3d", path)
    # This version of the library reads no morph animations.
    cloth.data.shape_keys.key_blocks["billow"].mute = True
    require_same_triangles(
        positions=posed_as_shown(seen, "wave"),
        uvs=(seen.corners("uvs"), of_corners(uv), CLOSE),
        weights=(seen.corners("weights"), of_corners(weights_on(seen.nodes)), CLOSE),
    )
    require_close(seen.meshes[0].material.colours["diffuse"], (1, 0.2, 0), 0.5 / 255, "diffuse")

import json

import bpy
import numpy as np
import pytest
import scene
import studio

from support import KNIGHT_MD2, SAMPLES
from support.judges.running import run
from support.rigs import cloud_gap

TRIANGLE = """verts 3
0 0 0
1 0 0
0 1 0
tverts 3
0 0 0
1 0 0
0 1 0
faces 1
0 1 2 1 0 1 2 1"""


def send(folder, **options):
    before = studio.state()
    path = scene.export(folder / "sent.fbx", "modern", **options)
    assert studio.state() == before
    return path


def reimport(path):
    scene.clear()
    bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0)


def by_assimp(path):
    run("assimp", "export", path.name, "seen.json", "-fassjson", folder=path.parent)
    return json.loads((path.parent / "seen.json").read_text())


def play(name):
    for owner in (*bpy.data.objects, *bpy.data.shape_keys):
        for action in bpy.data.actions:
            if action.name.split("|")[:2] == [owner.name, name]:
                scene.module("blender.compat").assign_action(owner.animation_data_create(), action)


def shown_at(seconds):
    return studio.shown(seconds * bpy.context.scene.render.fps)


def poses(names):
    """Each clip is left in its middle, with frames up that the next must put down."""
    found = {}
    for name in names:
        bpy.ops.oldbones.set_clip(name=name)
        found[name] = [shown_at(seconds) for seconds in (0, 1 / 6, 0.1)]
    return found


def require_poses(path, wanted, tolerance=1e-4):
    reimport(path)
    for name, clouds in wanted.items():
        play(name)
        for seconds, points in zip((0, 1 / 6, 0.1), clouds, strict=True):
            got = shown_at(seconds)
            assert len(got) == len(points) and cloud_gap(got, points) < tolerance, (name, seconds)


def clip_names():
    model = scene.module("scene.models").require_active(bpy.context)
    return [scene.module("scene.actions").clip_name(action) for action in model.actions]


def test_no_clip_shows_a_frame_of_the_one_before_it(tmp_path):
    scene.load(KNIGHT_MD2)
    wanted = poses(clip_names()[::-1])
    require_poses(send(tmp_path), wanted)


def test_assimp_finds_each_clip_of_vertex_frames(tmp_path):
    scene.load(KNIGHT_MD2)
    names = clip_names()
    path = send(tmp_path)
    assert [each["name"] for each in by_assimp(path)["animations"]] == names


def test_a_subdivided_mesh_keeps_its_frames(tmp_path):
    scene.load(KNIGHT_MD2).modifiers.new("Subdivision", "SUBSURF").levels = 1
    wanted = poses(clip_names()[:2])
    require_poses(send(tmp_path), wanted)


def test_a_subdivided_skin_keeps_its_weights_and_morphs(tmp_path):
    scene.load(SAMPLES / "cal3d" / "banner.cfg")
    for item in (each for each in bpy.data.objects if each.type == "MESH"):
        item.modifiers.new("Subdivision", "SUBSURF").levels = 1
        item.modifiers.move(len(item.modifiers) - 1, 0)
    wanted = poses(clip_names())
    require_poses(send(tmp_path), wanted, 2e-3)


def test_a_mesh_that_follows_a_hidden_one_gets_its_frames(tmp_path):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=2, y_subdivisions=2)
    old = bpy.context.object
    old.shape_key_add()
    for number in (1, 2, 3):
        old.shape_key_add(name=f"rise{number}").points[4].co.z = number / 4
    scene.export(tmp_path / "tris.md2")
    scene.clear()
    old = scene.load(tmp_path / "tris.md2")
    new = bpy.data.objects.new("new", bpy.data.meshes.new_from_object(old))
    old.users_collection[0].objects.link(new)
    new.modifiers.new("Follow", "SURFACE_DEFORM").target = old
    bpy.context.view_layer.objects.active = new
    bpy.ops.object.surfacedeform_bind(modifier="Follow")
    old.hide_render = True
    wanted = poses(clip_names())
    assert cloud_gap(*next(iter(wanted.values()))[::2]) > 0.01
    require_poses(send(tmp_path), wanted, 0.01)
    assert [item.name for item in bpy.data.objects] == ["new"]


def test_a_modifier_that_changes_the_vertices_of_some_frames_is_told(tmp_path):
    item = scene.load(KNIGHT_MD2)
    item.modifiers.new("Weld", "WELD")
    item.data.shape_keys.key_blocks[1].points.foreach_set("co", [0] * 3 * len(item.data.vertices))
    count, warnings = len(item.data.vertices), []
    with scene.listening(warnings):
        path = send(tmp_path)
    assert any("without its modifiers" in each for each in warnings)
    reimport(path)
    assert len(bpy.data.meshes[0].vertices) == count


def save_image(path, colour):
    image = bpy.data.images.new("made", 2, 2, alpha=True)
    image.pixels = colour * 4
    image.file_format, image.filepath_raw = "TARGA", str(path)
    image.save()
    bpy.data.images.remove(image)


def send_nwn(folder, *settings):
    """Sends a model that has one mesh for each text of settings."""
    save_image(folder / "red.tga", (1, 0, 0, 1))
    save_image(folder / "veil.tga", (1, 0, 0, 0.5))
    save_image(folder / "bumps.tga", (0.5, 0.5, 1, 1))
    (folder / "bumpy.mtr").write_text("texture0 red\ntexture1 bumps\n")
    nodes = "".join(
        f"node trimesh part{index}\nparent m\ndiffuse 1 1 1\n{text}\n{TRIANGLE}\nendnode\n"
        for index, text in enumerate(settings)
    )
    (folder / "m.mdl").write_text(
        f"newmodel m\nbeginmodelgeom m\nnode dummy m\nparent NULL\nendnode\n{nodes}"
        "endmodelgeom m\ndonemodel m\n"
    )
    scene.load(folder / "m.mdl")
    return by_assimp(send(folder))


def materials_of(seen):
    """Returns each mesh's material. A texture is under its kind's number."""
    return [
        {
            each["semantic"] if each["key"] == "$tex.file" else each["key"]: each["value"]
            for each in seen["materials"][mesh["materialindex"]]["properties"]
        }
        for mesh in sorted(seen["meshes"], key=lambda mesh: mesh["name"])
    ]


def test_nwn_materials_fade_and_glow_as_their_nodes_do(tmp_path):
    diffuse, normals, opacity = 1, 6, 8
    bare, plain, faded, glowing, veiled, bumpy = materials_of(
        send_nwn(
            tmp_path,
            "bitmap NULL",
            "bitmap red",
            "bitmap red\nalpha 0.6",
            "bitmap red\nselfillumcolor 0 1 0",
            "bitmap veil",
            "bitmap red\nmaterialname bumpy",
        )
    )
    assert bare["$clr.emissive"] == plain["$clr.emissive"] == [0, 0, 0]
    assert glowing["$clr.emissive"] == [0, 1, 0]
    assert (plain["$mat.opacity"], faded["$mat.opacity"]) == (1, pytest.approx(0.6))
    assert diffuse not in bare and opacity not in plain and opacity in veiled
    assert (bumpy[diffuse], bumpy[normals]) == ("red.tga", "bumps.tga")


def test_no_two_nodes_have_one_name(tmp_path):
    nodes, names = [send_nwn(tmp_path, "bitmap red")["rootnode"]], []
    while nodes:
        names.append((node := nodes.pop())["name"])
        nodes += node.get("children", [])
    assert {"m", "part0"} < set(names) and len(set(names)) == len(names)


def test_a_joined_mesh_has_its_parts_uvs_in_its_first_set(tmp_path):
    scene.load(SAMPLES / "tomb" / "crypt.wad", models="SKELETON")
    meshes = by_assimp(send(tmp_path, join=True))["meshes"]
    assert all(np.ptp(mesh["texturecoords"][0]) > 0 for mesh in meshes)

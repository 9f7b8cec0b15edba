"""What a current .wad2 has beside rigid meshes, shown and edited in Blender."""

import shutil

import bpy
import numpy as np
import pytest
import scene
import studio
from mathutils import Vector

import oldbones
from oldbones import _parts, _png
from support import tomb, wad2
from support.rigs import cloud_gap
from support.tomb import CRYPT2


def export(path, **options):
    return scene.export(path, "wad", **options)


def load(folder, link=""):
    (folder / "full.wad2").write_bytes(wad2.full(link))
    return scene.load(folder / "full.wad2")


def visible(rig):
    return [item for item in rig.children if item.visible_get()]


def activate(item):
    for other in bpy.data.objects:
        other.select_set(other == item)
    bpy.context.view_layer.objects.active = item


def test_unedited_it_keeps_its_bytes_and_afresh_every_chunk(tmp_path):
    load(tmp_path)
    scene.save_and_reopen(tmp_path / "a.blend")
    assert export(tmp_path / "a.wad2").read_bytes() == wad2.full()
    wad2.require_all(export(tmp_path / "b.wad2", fresh=True))


def test_a_nudged_uv_changes_nothing_else(tmp_path):
    load(tmp_path)
    for data in bpy.data.meshes:
        data.uv_layers[0].data[0].uv.x += 0.01
    wad2.require_all(export(tmp_path / "a.wad2"))


def test_a_copy_takes_all_along_and_a_second_one_adds_nothing(tmp_path):
    rig = load(tmp_path)
    oldbones.load(tmp_path / "full.wad2").save(tmp_path / "other.wad2", model=1)
    activate(rig)
    first = export(tmp_path / "a.wad2", target="OTHER", other=str(tmp_path / "other.wad2"))
    wad2.require_moveable(first)
    assert (
        export(tmp_path / "b.wad2", target="OTHER", other=str(first)).read_bytes()
        == first.read_bytes()
    )


def test_the_skin_shows_in_place_of_hidden_meshes_and_takes_edits(tmp_path):
    rig = load(tmp_path)
    (skin,) = visible(rig)
    skin.vertex_groups["chest"].add([0], 1, "REPLACE")
    skin.data.vertices[3].co.x += 0.1
    bpy.data.meshes["upper"].oldbones_tomb.hidden = False
    assert len(visible(rig)) == 2
    path = export(tmp_path / "a.wad2")
    assert wad2.weights(wad2.payloads(path, "MovSkin")[0])[0] == [(0, 0.5), (1, 0.5)]
    shown = scene.vertices(4 / 30, visible(rig)) * 512
    assert cloud_gap(tomb.drawn(path, 4 / 30), shown) < 0.1


def test_a_deleted_skin_leaves_the_file(tmp_path):
    bpy.data.objects.remove(visible(load(tmp_path))[0])
    assert not wad2.payloads(export(tmp_path / "a.wad2"), "MovSkin")


def test_a_blend_of_version_1_loses_nothing_that_it_did_not_show(tmp_path):
    rig = load(tmp_path)
    stored = scene.module("scene.stored")
    bpy.data.objects.remove(visible(rig)[0])
    for name in ("oldbones_glow", "oldbones_move"):
        bpy.data.meshes["lower"].attributes.remove(bpy.data.meshes["lower"].attributes[name])
    for block in (*bpy.data.meshes, *bpy.data.collections):
        stored.remember(block, stored.recall(block) | {"version": 1})
    for block in (*bpy.data.meshes, *bpy.data.palettes):
        block.property_unset("oldbones_tomb")
    for collection in bpy.data.collections:
        collection.oldbones_tomb.lights.clear()
    assert export(tmp_path / "a.wad2").read_bytes() == wad2.full()
    bpy.data.meshes["lower"].uv_layers[0].data[0].uv.x += 0.01
    wad2.require_all(export(tmp_path / "b.wad2"))


def test_an_effect_is_set_on_the_selection(tmp_path):
    (skin,) = visible(load(tmp_path))
    activate(skin)
    with scene.edit_mode(skin) as mesh:
        bpy.ops.mesh.select_all(action="DESELECT")
        mesh.verts[2].select = True
        bpy.ops.oldbones.set_effect(effect="MOVE", strength=40)
    bpy.ops.oldbones.set_effect(effect="GLOW", strength=5)
    found = wad2.effects(wad2.payloads(export(tmp_path / "a.wad2"), "MovSkin")[0])
    assert found == [(5, 0), (5, 0), (5, 40), (5, 0)]


def test_the_sphere_that_is_drawn_is_the_one_that_is_written(tmp_path):
    rig = load(tmp_path)
    for vertex in bpy.data.meshes["lower"].vertices:
        vertex.co = vertex.co * 1.5 + Vector((0.1, 0, 0))
    rig.data.bones["chest"].oldbones_tomb.sphere_radius = 0.25
    rig.data.bones["chest"].oldbones_tomb.sphere_centre.y += 0.125
    model = scene.module("scene.models").require_active(bpy.context)
    model.collection.oldbones_tomb.show_spheres = True
    drawn = [
        np.array(lines) * 512
        for _, lines in scene.module("games.tomb.overlay").lines_of(bpy.context, model)
    ]
    path = export(tmp_path / "a.wad2")
    assert wad2.radii(path)[:2] == pytest.approx([306, 128], abs=0.01)
    meshes = tomb.parts_of(path).models[0].meshes
    for points, mesh, height in zip(drawn, meshes, (0, 200), strict=False):
        *centre, radius = mesh.attributes["sphere"]
        assert np.linalg.norm(points - centre - (0, 0, height), axis=1) == pytest.approx(
            radius, abs=0.01
        )
    bpy.ops.oldbones.reset_spheres(bone="chest")
    assert wad2.radii(export(tmp_path / "b.wad2"))[1] == wad2.RADII[1]
    bpy.ops.oldbones.fit_spheres()
    assert wad2.radii(export(tmp_path / "c.wad2"))[1] == pytest.approx(np.hypot(50, 200), abs=0.01)


@pytest.mark.parametrize("scale", [1, 0.5])
def test_an_own_character_is_a_skin_with_spheres_to_edit(scale, tmp_path):
    studio.walker()
    rig = next(item for item in bpy.data.objects if item.pose)
    rig.scale *= scale
    rig.rotation_euler.z = 1
    activate(rig)
    bpy.ops.oldbones.make_model(game="TOMB", kind="MOVEABLE")
    fitted = wad2.payloads(export(tmp_path / "a.wad2", game="TEN"), "MeshSphere")
    bpy.ops.oldbones.fit_spheres()
    again = wad2.payloads(export(tmp_path / "b.wad2", game="TEN"), "MeshSphere")
    for before, after in zip(fitted, again, strict=True):
        assert wad2.vectors(after, "SphC") == pytest.approx(wad2.vectors(before, "SphC"), abs=0.01)
        assert wad2.radii(after) == pytest.approx(wad2.radii(before), abs=0.01)
    for bone in rig.data.bones:
        bone.oldbones_tomb.sphere_radius = 0.25
    assert wad2.radii(export(tmp_path / "c.wad2", game="TEN"))[0] == pytest.approx(128 * scale)


def test_a_statics_settings_and_lights_are_edited_and_baked(tmp_path):
    load(tmp_path)
    activate(bpy.data.objects["slab"])
    settings = bpy.data.objects["slab"].users_collection[0].oldbones_tomb
    assert (settings.shatter, settings.shatter_sound, settings.ambient_light) == (True, 347, 90)
    bpy.ops.oldbones.remove_light()
    normal = bpy.data.meshes["slab"].vertices[0].normal
    bpy.context.scene.cursor.location = bpy.data.objects["slab"].matrix_world @ (
        bpy.data.meshes["slab"].vertices[0].co + normal
    )
    bpy.ops.oldbones.add_light()
    bpy.context.scene.cursor.location = (0, 0, 0)
    settings.shatter = False
    bpy.ops.oldbones.bake_lights()
    (static,) = wad2.payloads(export(tmp_path / "a.wad2"), "Static2")
    assert wad2.payloads(static, "StaticShatter") == [b"\0"]
    assert abs(wad2.vectors(static, "StaticLightPos")) == pytest.approx(
        np.array([(50, 0, 512)]), abs=0.1
    )
    # Half of the light's intensity of a half is left at half of its radius.
    assert wad2.vectors(static, "VxCol")[0] == pytest.approx(90 / 255 + 0.25, abs=1e-4)
    assert wad2.payloads(static, "MeshLightType") == [b"\1"]


@pytest.mark.parametrize("is_changed", [False, True], ids=["alone", "merged"])
def test_notes_sprites_and_animated_textures_are_edited(is_changed, tmp_path):
    wad = load(tmp_path).users_collection[0].oldbones.source.oldbones_tomb
    assert (wad.notes, wad.animated_textures[0].type) == (wad2.NOTES, "UV_ROTATE")
    wad.notes, wad.animated_textures[0].fps = "mine", 20
    wad.sprites[0].image.pixels = [0, 0, 1, 1] * 4
    path = tmp_path / "full.wad2"
    if is_changed:
        path.write_bytes(wad2.full().replace(b"flicker", b"Flicker"))
    export(path)
    assert wad2.payloads(path, "UserNotes") == [b"mine"]
    assert wad2.payloads(path, "AnimatedTextureSetFps") == [np.float64(20).tobytes()]
    assert wad2.payloads(path, "AnimatedTextureSetName") == [
        b"Flicker" if is_changed else b"flicker"
    ]
    assert wad2.payloads(wad2.payloads(path, "Spr")[0], "TxtData") == [b"\xff\0\0\xff" * 4]


def write_png(path, colour, size=8):
    path.parent.mkdir(exist_ok=True)
    pixels = np.tile(np.array(colour, np.uint8), size * size)
    path.write_bytes(_png.encode(_parts.Image(name="", width=size, height=size, pixels=pixels), 0))


@pytest.mark.parametrize("size", [8, 16])
def test_a_linked_file_shows_and_its_pixels_go_where_the_link_would_break(size, tmp_path):
    link, yellow = "Textures\\Skin.png", (255, 255, 0, 255)
    write_png(tmp_path / "textures" / "skin.png", yellow, size)
    image = scene.shown_image(visible(load(tmp_path, link))[0])
    assert (image.pixels[:4], image.size[:]) == ((1, 1, 0, 1), (8, 8))
    assert export(tmp_path / "a.wad2").read_bytes() == wad2.full(link)
    (tmp_path / "moved").mkdir()
    moved = export(tmp_path / "moved" / "a.wad2")
    assert not wad2.payloads(moved, "TxtRelPath")
    assert (wad2.textures(moved)[1] == yellow).all()
    image.pixels = [0, 1, 1, 1] * 64
    painted = export(tmp_path / "b.wad2")
    assert not wad2.payloads(painted, "TxtRelPath")
    assert (wad2.textures(painted)[1] == (0, 255, 255, 255)).all()


@pytest.mark.parametrize("content", [None, b"no picture"])
def test_without_a_sound_linked_file_the_wads_copy_shows(content, tmp_path):
    if content:
        (tmp_path / "skin.png").write_bytes(content)
    assert scene.shown_image(visible(load(tmp_path, "skin.png"))[0]).pixels[:4] == (1, 0, 0, 1)
    assert export(tmp_path / "a.wad2").read_bytes() == wad2.full("skin.png")


def test_an_imported_mesh_gains_vertices_only_at_edges_that_are_marked(tmp_path):
    shutil.copy(CRYPT2, tmp_path)
    rig = scene.load(tmp_path / CRYPT2.name, models="SKELETON")
    data = rig.children[0].data
    count = len(wad2.vectors(CRYPT2, "Pos"))
    data.vertices[0].co.z += 0.02
    assert len(wad2.vectors(export(tmp_path / "a.wad2"), "Pos")) == count
    data.shade_flat()
    data.normals_split_custom_set([(0, 0, 0)] * len(data.loops))
    assert len(wad2.vectors(export(tmp_path / "b.wad2"), "Pos")) > count


def test_the_colours_of_face_corners_arrive(tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    colours = bpy.context.object.data.color_attributes.new("paint", "FLOAT_COLOR", "CORNER")
    colours.data.foreach_set("color", [1, 0, 0, 1] * 4 + [0, 0, 1, 1] * 20)
    assert sorted(wad2.vectors(export(tmp_path / "a.wad2"), "VxCol")[:, 0]) == [0] * 8 + [1] * 4

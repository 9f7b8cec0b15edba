"""libcal3d loads, poses and skins the characters that we write, binary and XML."""

import numpy as np
import pytest

import oldbones
from oldbones import _core
from oldbones._parts import Channel
from support import corpus_files, judges
from support.cal3d import BANNER
from support.judges import handed, posing, textures
from support.judges.comparing import (
    outward_fraction,
    require_close,
    require_same_rotations,
    require_same_triangles,
)

both_encodings = pytest.mark.parametrize("format", ["cal3d-binary", "cal3d-xml"])
CLOSE = 1e-5


def require_same_bones(seen, model, close):
    names = [node.name for node in model.nodes]
    assert list(seen.nodes) == names
    for index, node in enumerate(model.nodes):
        read = seen.nodes[node.name]
        assert read.parent == (names[node.parent] if node.parent >= 0 else None)
        children = [each.name for each in model.nodes if each.parent == index]
        assert sorted(read.settings["children"]) == sorted(children)
        require_close(read.translation, node.translation, close, f"{node.name} translation")
        require_same_rotations(read.rotation, node.rotation, CLOSE, f"{node.name} rotation")


def require_same_material(read, material):
    # The folder of a `path=` line goes, since all parts are written beside the .cfg.
    assert read.texture == material.texture.removeprefix(material.attributes["folder"])
    for name, colour in read.colours.items():
        require_close(colour, material.attributes[f"{name}_colour"], 0.5 / 255, name)
    require_close([read.shininess], material.attributes["specular_power"], CLOSE, "shininess")


def require_same_mesh(read, model, mesh, close):
    fields = {
        "positions": (read.corners(), handed.at_corners(mesh, mesh.positions), close),
        "normals": (read.corners("normals"), handed.layer(mesh, "normal").reshape(-1, 3, 3), 1e-4),
        "weights": (
            read.corners("weights"),
            handed.at_corners(mesh, handed.weights(model, mesh)),
            CLOSE,
        ),
    }
    if mesh.uv_sets:
        fields["uvs"] = read.corners("uvs"), handed.uvs(mesh), CLOSE
    if mesh.frames:
        fields["morphs"] = read.corners("frames"), handed.frames(mesh), close
    require_same_triangles(mesh.name, **fields)
    require_same_material(read.material, handed.material(model, mesh))


def require_same_keys(read, model, clip, close):
    """The file keys both channels at once, so it may have further keys between those of one."""
    wanted = handed.tracks(model, clip)
    assert {node for node, _ in read.tracks} == {node for node, _ in wanted}
    for (node, channel), (times, values) in wanted.items():
        what, (read_times, read_values) = (
            f"{clip.name} {node} {channel}",
            read.tracks[node, channel],
        )
        keys = abs(read_times - times[:, None]).argmin(1)
        require_close(read_times[keys], times, CLOSE, f"{what} times")
        if channel == "rotation":
            require_same_rotations(read_values[keys], values, CLOSE, what)
        else:
            require_close(read_values[keys], values, close, what)


def require_same_motion(seen, parts, game="cal3d", **fields):
    """The library's own skinning, to within a ten-thousandth of the character's size."""
    model = parts.models[0]
    assert list(seen.clips) == [clip.name for clip in model.clips]
    for index, (clip, read) in enumerate(zip(model.clips, seen.clips.values(), strict=True)):
        require_close(read.seconds, clip.seconds, CLOSE, f"{clip.name} length")
        # This version of the library reads no morph animations.
        clip.tracks = [track for track in clip.tracks if track.channel != Channel.WEIGHT]
        posed = np.stack([seen.posed_corners(pose) for pose in read.poses], 2)
        wanted = handed.posed_corners(parts, index, [pose.seconds for pose in read.poses])
        wanted = handed.carried(wanted, game, "cal3d")
        require_same_triangles(
            clip.name, positions=(posed, wanted, 1e-4 * np.ptp(wanted)), **fields
        )


def require_as_handed(path, parts):
    seen, model = judges.read("libcal3d", path), parts.models[0]
    close = CLOSE * np.ptp(seen.corners())
    require_same_bones(seen, model, close)
    meshes = [mesh for mesh in model.meshes if len(mesh.positions)]
    for read, mesh in zip(seen.meshes, meshes, strict=True):
        require_same_mesh(read, model, mesh, close)
    require_same_motion(seen, parts)
    for clip in model.clips:
        require_same_keys(seen.clips[clip.name], model, clip, close)
    return seen


# The library refuses later versions, and takes 911 to 919 for another layout.
@both_encodings
@pytest.mark.parametrize("version", [700, 900, 910, 1000, 1100])
def test_fresh_files(format, version, tmp_path):
    path = tmp_path / "new.cfg"
    seen = require_as_handed(path, handed.save(BANNER, path, format, fresh=True, version=version))
    (cloth,) = seen.meshes
    # These are the values that the sample was made from.
    springs = [(10, 12, 1000, 0.2), (11, 13, 1000, 0.2)]
    require_close(cloth.settings["springs"], springs, CLOSE, "springs")
    require_close(cloth.settings["masses"], [0] * 12 + [0.1] * 2, CLOSE, "masses")
    for index, bone in enumerate(seen.nodes.values()):
        wanted = posing.matrix((-0.4 * index, 0, -1.6), (0, 0, 0, 1))
        require_close(bone.settings["inverse_bind"], wanted, CLOSE, "bone space")


def move_a_vertex(model):
    model.meshes[0].positions[5] = (0.5, 0.25, 2.5)


def move_a_vertex_of_a_morph(model):
    model.meshes[0].frames[0].positions[5] = (0.5, 0.25, 2.5)


def move_a_uv(model):
    """Of one corner, so that its vertex must be split."""
    model.meshes[0].uv_sets[0].uvs[7] = (0.3, 0.6)


def move_a_bone(model):
    """As in Blender's Edit Mode, where the mesh stays in its place."""
    bone = handed.named(model.nodes, "fly 3")
    bone.translation, bone.rotation = (0.5, -0.2, 0.1), (0.1, 0.7, -0.5, 0.5)
    place = posing.matrix(np.add((0.8, 0, 1.6), bone.translation), bone.rotation)
    model.meshes[0].skin.inverse_binds[3] = np.linalg.inv(place).T.ravel()


def change_a_weight(model):
    skin = model.meshes[0].skin
    skin.weights[skin.starts[2] : skin.starts[3]] = (0.125, 0.875)


def change_a_material(model):
    model.materials[0].texture = "arms.tga"
    model.materials[0].attributes |= {
        "ambient_colour": (0.2, 0.4, 0.6),
        "diffuse_colour": (1.0, 0.8, 0.0),
        "specular_colour": (0.6, 0.0, 0.4),
        "specular_power": (12.5,),
    }


def add_a_key(model):
    dip = handed.named(model.clips, "dip")
    rotating = next(track for track in dip.tracks if track.channel == Channel.ROTATION)
    rotating.times = np.array([0, 0.2, 0.5])
    rotating.values = np.array([[0, 0, 0, 1], [0.6, 0, 0, -0.8], [0, 0.8, 0, 0.6]])


@both_encodings
@pytest.mark.parametrize(
    "edit",
    [
        move_a_vertex,
        move_a_vertex_of_a_morph,
        move_a_uv,
        move_a_bone,
        change_a_weight,
        change_a_material,
        add_a_key,
    ],
)
def test_edited_files(format, edit, tmp_path):
    source, path = tmp_path / "source" / "banner.cfg", tmp_path / "banner.cfg"
    handed.save(BANNER, source, format)
    require_as_handed(path, handed.save(source, path, edit=edit))


@both_encodings
def test_a_retimed_clip(format, tmp_path):
    source, path = tmp_path / "source" / "banner.cfg", tmp_path / "banner.cfg"
    parts = handed.save(BANNER, source, format)
    document = oldbones.load(source)
    document.models[0].clips["wave"].retime(seconds=2.5)
    document.save(path)
    wave = handed.named(parts.models[0].clips, "wave")
    wave.seconds = 2.5
    for track in wave.tracks:
        track.times *= 2.5
    require_as_handed(path, parts)


def converted(game, format, folder):
    path, source = folder / "new.cfg", handed.FOREIGN[game]
    parts = handed.save(source, path, format, model=0)
    seen = judges.read("libcal3d", path)
    (texture,) = {mesh.material.texture for mesh in seen.meshes}
    require_close(textures.beside(path, texture), textures.of_source(source, parts), 0, "texture")
    assert outward_fraction(seen.corners(), seen.corners("normals")) > 0.95
    tolerance = handed.TOMB_INSET if game == "tomb" else CLOSE
    return seen, parts, (seen.corners("uvs"), handed.uvs(*parts.models[0].meshes), tolerance)


@both_encodings
@pytest.mark.parametrize("game", ["nwn", "tomb"])
def test_rigid_parts_from_another_game(game, format, tmp_path):
    seen, parts, uvs = converted(game, format, tmp_path)
    require_same_motion(seen, parts, game, uvs=uvs)


@both_encodings
def test_vertex_frames_from_quake(format, tmp_path):
    seen, parts, uvs = converted("quake", format, tmp_path)
    wanted = handed.carried(handed.frames(parts.models[0].meshes[0]), "quake", "cal3d")
    require_same_triangles(morphs=(seen.corners("frames"), wanted, CLOSE), uvs=uvs)


REAL = corpus_files(
    "cal3d", "classic/data/cally.cfg", "paladin_xml/data/paladin.cfg", "soya_balazar/balazar.cfg"
)


@pytest.mark.parametrize("source", REAL)
@pytest.mark.parametrize(("format", "version"), [("cal3d-binary", 700), ("cal3d-xml", 1000)])
def test_real_characters_written_afresh(format, version, source, tmp_path):
    path = tmp_path / source.name
    parts = handed.save(source, path, format, fresh=True, version=version)
    require_as_handed(path, _core.to_parts(_core.with_file_axes(_core.to_handle(parts), 0)))

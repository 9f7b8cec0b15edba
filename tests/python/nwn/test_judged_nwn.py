"""rollnw reads the Neverwinter Nights models that we write, as text and compiled."""

import numpy as np
import pytest

import oldbones
from oldbones import _parts
from support import corpus_files, judges
from support.judges import handed, posing, textures
from support.judges.comparing import (
    outward_fraction,
    require_close,
    require_corners_among,
    require_same_rotations,
    require_same_triangles,
)
from support.nwn import KNIGHT, SHRINE, SQUIRE

both_encodings = pytest.mark.parametrize("format", ["nwn-ascii", "nwn-binary"])
CLOSE = 1e-5

# The settings that rollnw reads in both encodings, and in only one.
OF_BOTH = {
    "alpha", "selfillumcolor", "render", "shadow", "beaming", "tilefade", "transparencyhint",
    "rotatetexture", "color", "radius", "multiplier", "birthrate", "lifeexp", "velocity", "randvel",
    "spread", "mass", "xsize", "ysize", "colorstart", "colorend", "alphastart", "alphaend",
    "sizestart", "sizeend", "particlerot", "fps", "framestart", "frameend", "blurlength",
    "combinetime", "drag", "grav", "threshold", "lightningdelay", "lightningradius",
    "lightningscale", "shadowradius", "verticaldisplacement", "refmodel", "reattachable",
}  # fmt: skip
SETTINGS = {
    "nwn-ascii": OF_BOTH | {"update", "blend", "texture", "renderorder", "flaresizes"},
    "nwn-binary": OF_BOTH | {"displacement", "tightness", "period"},
}


def require_same_settings(seen, wanted, what):
    for name, value in wanted.items():
        if isinstance(value, str):
            assert seen[name] == value.lower(), f"{what} {name}"
        else:
            require_close(np.ravel(seen[name]), value, CLOSE, f"{what} {name}")


def require_same_nodes(seen, model, format):
    assert seen.nodes.keys() == {node.name.lower() for node in model.nodes}
    for node in model.nodes:
        read, kind = seen.nodes[node.name.lower()], node.attributes.get("node_type", "dummy")
        assert read.parent == (model.nodes[node.parent].name.lower() if node.parent >= 0 else None)
        assert read.settings["kind"] == kind
        require_close(read.translation, node.translation, CLOSE, f"{node.name} translation")
        require_same_rotations(read.rotation, node.rotation, CLOSE, f"{node.name} rotation")
        require_close([read.scale] * 3, node.scale, CLOSE, f"{node.name} scale")
        # Of a compiled light rollnw reads only the controllers.
        skipped = {"shadow"} if (kind, format) == ("light", "nwn-binary") else set()
        names = node.attributes.keys() & SETTINGS[format] - skipped
        require_same_settings(read.settings, {n: node.attributes[n] for n in names}, node.name)


def require_same_surface(format, what, positions, **fields):
    """From text rollnw keeps one value for each vertex, where the file has one for each corner."""
    if format == "nwn-ascii":
        require_same_triangles(what, positions=positions)
        require_corners_among(what, positions=positions, **fields)
    else:
        require_same_triangles(what, positions=positions, **fields)


def require_same_mesh(read, model, mesh, format):
    fields = {"positions": (read.corners(), handed.at_corners(mesh, mesh.positions), CLOSE)}
    if mesh.uv_sets:
        fields["uvs"] = read.corners("uvs"), handed.uvs(mesh), CLOSE
    if (normals := handed.layer(mesh, "normal")) is not None:
        fields["normals"] = read.corners("normals"), normals.reshape(-1, 3, 3), 1e-4
    if len(mesh.skin.nodes):
        largest = np.sort(np.pad(handed.weights(model, mesh), [(0, 0), (4, 0)]))[:, -4:]
        fields["weights"] = np.sort(read.corners("weights")), handed.at_corners(mesh, largest), 1e-4
    require_same_surface(format, mesh.name, **fields)
    material = handed.material(model, mesh)
    assert read.material.texture == material.texture.lower()
    # From text rollnw takes the ambient colour for the specular one.
    colours = {"diffuse"} if format == "nwn-ascii" else {"diffuse", "ambient", "specular"}
    wanted = {name: material.attributes[name] for name in material.attributes.keys() & colours}
    require_same_settings(read.material.colours, wanted, f"{mesh.name} material")


def require_same_clip(read, model, clip):
    require_close(read.seconds, clip.seconds, CLOSE, f"{clip.name} length")
    assert read.events == [(pytest.approx(each.time), each.name.lower()) for each in clip.events]
    require_same_settings(read.settings, clip.attributes, clip.name)
    wanted = {
        (node.lower(), channel): keys
        for (node, channel), keys in handed.tracks(model, clip).items()
        if channel in OF_BOTH | {"translation", "rotation", "scale"}
    }
    assert read.tracks.keys() == wanted.keys()
    for (node, channel), (times, values) in wanted.items():
        what, (read_times, read_values) = (
            f"{clip.name} {node} {channel}",
            read.tracks[node, channel],
        )
        require_close(read_times, times, CLOSE, f"{what} times")
        require = require_same_rotations if channel == "rotation" else require_close
        # The file has one scale for all three axes.
        require(read_values, values[:, ::3] if channel == "scale" else values, CLOSE, what)


def require_as_handed(path, parts, format):
    seen, model = judges.read("rollnw", path), parts.models[0]
    assert seen.settings["supermodel"] == (model.attributes["supermodel"].lower() or "null")
    scale = model.attributes.get("animationscale", [1])
    require_close([seen.settings["animationscale"]], scale, CLOSE, "animationscale")
    require_same_nodes(seen, model, format)
    # rollnw reads no vertices of a compiled animmesh.
    meshes = {
        name: mesh
        for mesh in model.meshes
        if (name := model.nodes[mesh.node].name.lower()) and len(mesh.corners)
        if (seen.nodes[name].settings["kind"], format) != ("animmesh", "nwn-binary")
    }
    assert sorted(read.name for read in seen.meshes) == sorted(meshes)
    for read in seen.meshes:
        require_same_mesh(read, model, meshes[read.name], format)
    clips = [clip for clip in model.clips if not clip.inherited]
    assert list(seen.clips) == [clip.name.lower() for clip in clips]
    for clip in clips:
        require_same_clip(seen.clips[clip.name.lower()], model, clip)
    return seen


@both_encodings
@pytest.mark.parametrize("source", [KNIGHT, SQUIRE, SHRINE], ids=lambda path: path.stem)
def test_fresh_files(format, source, tmp_path):
    path = tmp_path / source.name
    seen = require_as_handed(path, handed.save(source, path, format, fresh=True), format)
    assert (seen.settings["name"], seen.settings["classification"]) == (source.stem, "character")


def test_compiling_makes_normals_from_smoothing_groups(tmp_path):
    handed.save(SHRINE, tmp_path / "shrine.mdl", "nwn-binary")
    altar = handed.named(judges.read("rollnw", tmp_path / "shrine.mdl").meshes, "altar")
    # Its two halves are not smoothed together, so each has the normal of its own plane.
    planes = np.array([[[0, -1, 2]] * 3, [[-1, 0, 2]] * 3]) / 5**0.5
    require_close(altar.corners("normals"), planes, CLOSE, "normals")


def move_a_vertex(model):
    handed.named(model.meshes, "altar").positions[2] = (1.5, 0.75, -0.25)


def move_a_uv(model):
    handed.named(model.meshes, "altar").uv_sets[0].uvs[1] = (0.3, 0.6)


def move_a_node(model):
    arm = handed.named(model.nodes, "arm")
    arm.translation, arm.rotation, arm.scale = (1, -2, 3), (0.1, 0.7, -0.5, 0.5), (1.5,) * 3


def give_a_node_another_parent(model):
    handed.named(model.nodes, "lamp").parent = 1


def change_a_weight(model):
    handed.named(model.meshes, "drape").skin.weights[1:3] = (0.6, 0.4)


def change_a_material(model):
    stone = handed.named(model.materials, "stone")
    stone.texture = "marble"
    stone.attributes |= {
        "diffuse": (0.1, 0.2, 0.3),
        "ambient": (0.4, 0.5, 0.6),
        "specular": (0.7, 0.8, 0.9),
    }


def change_settings(model):
    handed.named(model.nodes, "altar").attributes |= {"alpha": (0.5,), "shadow": (0,)}
    handed.named(model.nodes, "tassel").attributes |= {"period": (2.0,), "tilefade": (1,)}
    handed.named(model.nodes, "sparks").attributes |= {"velocity": (4.0,), "texture": "ember"}
    model.attributes["animationscale"] = (0.8,)


def change_keys_and_events(model):
    wave = handed.named(model.clips, "wave")
    rotating = next(each for each in wave.tracks if each.channel == _parts.Channel.ROTATION)
    rotating.times = np.array([0, 0.5, 2])
    rotating.values = np.array([[0, 0, 0, 1], [0.6, 0, 0, -0.8], [0, 0.8, 0, 0.6]])
    wave.events.append(_parts.Event(name="cast", time=1.25))


def remove_a_clip(model):
    del model.clips[0]


@both_encodings
@pytest.mark.parametrize(
    "edit",
    [
        move_a_vertex,
        move_a_uv,
        move_a_node,
        give_a_node_another_parent,
        change_a_weight,
        change_a_material,
        change_settings,
        change_keys_and_events,
        remove_a_clip,
    ],
)
def test_edited_files(format, edit, tmp_path):
    source, path = tmp_path / "source" / "shrine.mdl", tmp_path / "shrine.mdl"
    # The file as it was typed has lines that rollnw doesn't know.
    handed.save(SHRINE, source, format, fresh=True)
    require_as_handed(path, handed.save(source, path, edit=edit), format)


@both_encodings
def test_a_retimed_clip(format, tmp_path):
    source, path = tmp_path / "source" / "knight.mdl", tmp_path / "knight.mdl"
    parts = handed.save(KNIGHT, source, format)
    document = oldbones.load(source)
    document.models[0].clips["crun"].retime(seconds=2)
    document.save(path)
    run = handed.named(parts.models[0].clips, "crun")
    run.seconds = 2
    for track in run.tracks:
        track.times *= 2.5
    run.events = [_parts.Event(name="snd_footstep", time=time) for time in (0.5, 1.5)]
    require_as_handed(path, parts, format)


def converted(game, format, folder):
    """Also compares the clips' names and lengths and the texture, which a conversion keeps."""
    path, source = folder / "new.mdl", handed.FOREIGN[game]
    parts = handed.save(source, path, format, model=0)
    seen, model = judges.read("rollnw", path), parts.models[0]
    assert list(seen.clips) == [clip.name.lower() for clip in model.clips]
    lengths = [[clip.seconds for clip in clips] for clips in (seen.clips.values(), model.clips)]
    require_close(*lengths, CLOSE, "lengths")
    (texture,) = {mesh.material.texture for mesh in seen.meshes}
    require_close(textures.beside(path, texture), textures.of_source(source, parts), 0, "texture")
    return seen, parts


@both_encodings
def test_rigid_parts_from_tomb_raider(format, tmp_path):
    seen, parts = converted("tomb", format, tmp_path)
    for index, clip in enumerate(seen.clips.values()):
        posed = np.stack([seen.posed_corners(pose) for pose in clip.poses], 2)
        wanted = handed.posed_corners(parts, index, [pose.seconds for pose in clip.poses])
        positions = posed, handed.carried(wanted, "tomb", "nwn"), 1e-4
        uvs = seen.corners("uvs"), handed.uvs(*parts.models[0].meshes), handed.TOMB_INSET
        require_same_surface(format, f"clip {index}", positions, uvs=uvs)
    assert outward_fraction(seen.corners(), seen.corners("normals")) > 0.95


def test_vertex_frames_from_quake(tmp_path):
    seen, parts = converted("quake", "nwn-ascii", tmp_path)
    (mesh,) = seen.meshes
    for index, clip in enumerate(seen.clips.values()):
        period, samples = clip.samples[mesh.name]
        assert period * (len(samples) - 1) == pytest.approx(clip.seconds)
        placed = posing.moved(seen.rest.nodes[mesh.name], samples.swapaxes(0, 1))
        wanted = handed.posed_corners(parts, index, period * np.arange(len(samples)))
        positions = placed[mesh.triangles], handed.carried(wanted, "quake", "nwn"), 1e-4
        uvs = mesh.corners("uvs"), handed.uvs(*parts.models[0].meshes), CLOSE
        require_same_surface("nwn-ascii", f"clip {index}", positions, uvs=uvs)


REAL = corpus_files(
    "nwn",
    "creatures/c_allip_d.mdl",
    "humanoid/c_bodak.mdl",
    "humanoid/pmh0_cloak_004.mdl",
    "doors/T_Door21.mdl",
    "tiles/tcn01_a20_02.mdl",
    "vfx/vim_exp2light.mdl",
)


@pytest.mark.parametrize("source", REAL)
@both_encodings
def test_real_models_written_afresh(format, source, tmp_path):
    path = tmp_path / source.name
    require_as_handed(path, handed.save(source, path, format, fresh=True), format)

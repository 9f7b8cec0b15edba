"""assimp and DarkPlaces read the MD2 and MDL files that we write."""

from pathlib import Path

import numpy as np
import pytest

import oldbones
from oldbones import _sampling
from support import KNIGHT_MD2, KNIGHT_MDL, corpus_files, judges, quake
from support.judges import handed, textures
from support.judges.comparing import (
    half_a_step,
    outward_fraction,
    require_close,
    require_same_triangles,
)

both_judges = pytest.mark.parametrize("judge", ["assimp", "darkplaces"])
both_formats = pytest.mark.parametrize("format", ["md2", "quake-mdl"])
both_knights = pytest.mark.parametrize("source", [KNIGHT_MD2, KNIGHT_MDL], ids=["md2", "mdl"])


def texels(judge, path, mesh, size):
    """The UVs in texels. Ours are a texel's centre, where most readers take its top left corner."""
    centred = judge == "assimp" and path.suffix.lower() == ".mdl"
    return mesh.corners("uvs") * size + ((0, 0) if centred else (0.5, -0.5))


def frames_of(mesh):
    """assimp has only the first."""
    return mesh.corners()[:, :, None] if mesh.frames is None else mesh.corners("frames")


def require_as_handed(judge, path, parts, normals=True):
    model = parts.models[0]
    (mesh,), size = model.meshes, model.attributes["skin_size"]
    names = [frame.name for frame in mesh.frames]
    seen = judges.read(judge, path, **({"names": names} if judge == "darkplaces" else {}))
    (read,), wanted = seen.meshes, handed.frames(mesh)
    shown = 1 if judge == "assimp" else None
    fields = {
        "positions": (frames_of(read), wanted[:, :, :shown], half_a_step(wanted)),
        "texels": (texels(judge, path, read, size), handed.uvs(mesh) * size, 0.01),
    }
    if normals:
        given = read.corners("normals")[:, :, None] if shown else read.corners("frame_normals")
        fields["normals"] = given, handed.frames(mesh, "normals")[:, :, :shown], 1e-4
    require_same_triangles(**fields)
    # A frame group takes one number for all its frames.
    if judge == "darkplaces" and not any("group" in clip.attributes for clip in model.clips):
        assert seen.settings["numbers"] == [names.index(name) for name in names]
    return seen


@both_judges
@both_knights
@both_formats
def test_fresh_files(judge, source, format, tmp_path):
    path = tmp_path / f"new.{format[-3:]}"
    require_as_handed(judge, path, handed.save(source, path, format, fresh=True))


@both_judges
def test_a_fresh_md2_names_its_skin(judge, tmp_path):
    handed.save(KNIGHT_MD2, tmp_path / "new.md2", fresh=True)
    (mesh,) = judges.read(judge, tmp_path / "new.md2").meshes
    assert mesh.material.texture == "models/monsters/knight/knight.pcx"


def test_a_fresh_mdl_has_its_skin(tmp_path):
    parts = handed.save(KNIGHT_MDL, tmp_path / "new.mdl", fresh=True)
    (mesh,) = judges.read("assimp", tmp_path / "new.mdl").meshes
    require_close(mesh.material.pixels[..., :3], textures.of_source(KNIGHT_MDL, parts), 0, "skin")


@both_judges
def test_an_mdl_with_a_seam_and_a_frame_group(judge, load_bytes, tmp_path):
    group = ([0.1, 0.2, 0.3], [b"flame1", b"flame2", b"flame3"])
    document = load_bytes(quake.mdl(entries=[b"stand1", group, b"pain1"]))
    parts = handed.save(document, tmp_path / "new.mdl", fresh=True)
    seen = require_as_handed(judge, tmp_path / "new.mdl", parts)
    if judge == "darkplaces":
        require_close(seen.settings["seconds"], [0.1, 0.3, 0.1], 1e-6, "seconds")


def move_a_vertex(model):
    for frame in model.meshes[0].frames[::7]:
        frame.positions[5] += (2, -3, 4)


def move_a_vertex_out_of_the_box(model):
    model.meshes[0].frames[0].positions[5] = (90, -80, 70)


def move_a_uv(model):
    model.meshes[0].uv_sets[0].uvs[4] = (3.5 / 128, 20.5 / 128)


def turn_a_triangle_over(model):
    (mesh,) = model.meshes
    mesh.corners[:3] = mesh.corners[2::-1].copy()
    mesh.uv_sets[0].uvs[:3] = mesh.uv_sets[0].uvs[2::-1].copy()


@both_judges
@both_knights
@pytest.mark.parametrize(
    "edit", [move_a_vertex, move_a_vertex_out_of_the_box, move_a_uv, turn_a_triangle_over]
)
def test_edited_meshes(judge, source, edit, tmp_path):
    path = tmp_path / source.name
    # An edit gives the vertices around it new normals.
    require_as_handed(judge, path, handed.save(source, path, edit=edit), normals=edit is move_a_uv)


@both_judges
def test_a_renamed_skin(judge, tmp_path):
    def rename(model):
        model.materials[0].texture = "players/knight/rusty.pcx"

    parts = handed.save(KNIGHT_MD2, tmp_path / "knight.md2", edit=rename)
    (mesh,) = require_as_handed(judge, tmp_path / "knight.md2", parts).meshes
    assert mesh.material.texture == "players/knight/rusty.pcx"


@both_knights
def test_a_retimed_clip(source, tmp_path):
    document, path = oldbones.load(source), tmp_path / source.name
    old = handed.frames(handed.parts_of(document).models[0].meshes[0])
    document.models[0].clips["run"].retime(seconds=1.6)
    document.save(path)
    seen = judges.read("darkplaces", path, names=["run01", "run16", "run17", "attack01"])
    assert seen.settings["numbers"] == [16, 31, -1, 32]
    # The eight frames of this loop each gain another, half way to the next.
    run = old[:, :, 16:24]
    slow = np.stack([run, (run + np.roll(run, -1, 2)) / 2], 3).reshape(-1, 3, 16, 3)
    wanted = np.concatenate([old[:, :, :16], slow, old[:, :, 24:]], 2)
    require_same_triangles(positions=(seen.corners("frames"), wanted, half_a_step(wanted)))


def frame_times(clip):
    """Ten a second, evenly spaced. They reach the last pose, unless that is the first again."""
    values = np.hstack([_sampling.values_at(t, np.array([0, clip.seconds])) for t in clip.tracks])
    times = np.linspace(0, clip.seconds, round(10 * clip.seconds) + 1)
    return times[:-1] if clip.loop or np.allclose(*values, atol=1e-3) else times


@both_judges
@both_formats
@pytest.mark.parametrize("game", ["nwn", "tomb", "cal3d"])
def test_converted_files(judge, format, game, tmp_path):
    path, source = tmp_path / f"new.{format[-3:]}", handed.FOREIGN[game]
    parts = handed.save(source, path, format, model=0)
    model, image = parts.models[0], textures.of_source(source, parts)
    clips = [
        handed.posed_corners(parts, i, frame_times(clip)) for i, clip in enumerate(model.clips)
    ]
    wanted, size = handed.carried(np.concatenate(clips, 2), game, "quake"), image.shape[1::-1]
    (mesh,) = judges.read(judge, path).meshes
    shown = 1 if judge == "assimp" else None
    require_same_triangles(
        positions=(frames_of(mesh), wanted[:, :, :shown], half_a_step(wanted)),
        texels=(texels(judge, path, mesh, size), handed.uvs(*model.meshes) * size, 0.501),
    )
    assert outward_fraction(mesh.corners(), mesh.corners("normals")) > 0.95
    if format == "md2":
        skin = textures.beside(path, mesh.material.texture)
        # Quake II's palette has only something like each colour, but the twin has them all.
        assert abs(skin.astype(int) - image).mean() < 20
        require_close(textures.beside(path, Path(mesh.material.texture).stem), image, 0, "twin")
    elif judge == "assimp":
        # Quake's palette has only something like each colour.
        assert abs(mesh.material.pixels[..., :3].astype(int) - image).mean() < 20


REAL = corpus_files(
    "quake",
    "faerie/faerie.md2",
    "aq_v_knife/tris.md2",
    "lq_player/player.mdl",
    "lq_flame2/flame2.mdl",
    "steg/steg.mdl",
)


@both_judges
@pytest.mark.parametrize("source", REAL)
def test_real_models_written_afresh(judge, source, tmp_path):
    path = tmp_path / source.name
    require_as_handed(judge, path, handed.save(source, path, fresh=True))

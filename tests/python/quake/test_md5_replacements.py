"""An MD5 takes the place of an MDL or MD2, and other games' models become MD5."""

import shutil
import struct

import numpy as np
import pytest
from PIL import Image

import oldbones
from support import KNIGHT_MD2, KNIGHT_MDL, cal3d, corpus_files, md5, nwn, quake, tomb
from support.judges import assimp_md5


def names_in(folder):
    return sorted(each.name for each in folder.iterdir())


def codes(messages):
    return [each.code for each in messages]


def in_game(folder, source, path):
    (folder / path).parent.mkdir(parents=True)
    return shutil.copy(source, folder / path)


@pytest.fixture
def original(tmp_path):
    return in_game(tmp_path, KNIGHT_MDL, "id1/progs/knight.mdl")


def require_near(frames, wanted, share):
    size = np.linalg.norm(np.ptp(wanted[0], axis=0))
    assert frames.shape == wanted.shape
    assert np.sqrt(((frames - wanted) ** 2).sum(2).mean()) < share * size


@pytest.mark.parametrize("is_fitted", [False, True])
def test_an_mdl_keeps_its_frame_numbers_and_its_skin(is_fitted, original):
    document, path = oldbones.load(original), original.with_suffix(".md5mesh")
    if is_fitted:
        document.models[0].fit_skeleton(bones=16)
    said = codes(document.save(path))
    assert said == ([] if is_fitted else ["skeleton-fitted"])
    ends = (".md5anim", ".md5mesh", ".mdl", "_00_00.lmp")
    assert names_in(path.parent) == [f"knight{end}" for end in ends]
    stored, mesh = quake.parse_mdl(original.read_bytes()), md5.Mesh(path)
    played = md5.Animation(path.with_suffix(".md5anim"))
    assert (mesh.shaders, set(played.flags), played.rate) == (["knight"], {63}, 10)
    assert (played.names, played.parents.tolist()) == (mesh.names, mesh.parents)
    frames = md5.frames_of(path)
    middles = (
        each.mean(2)
        for each in (frames[:, mesh.triangles[0]], stored.positions[:, stored.triangles])
    )
    require_near(*middles, 0.005)
    np.testing.assert_allclose(played.bounds, np.hstack([frames.min(1), frames.max(1)]), atol=1e-3)
    skin = path.with_name("knight_00_00.lmp").read_bytes()
    assert skin[:8] == original.read_bytes()[52:60] and skin[8:] in original.read_bytes()
    back = oldbones.load(path)
    assert (back.summary()["clips"], back.check()) == (document.summary()["clips"], [])
    np.testing.assert_array_equal(
        back.models[0].materials[0].image, document.models[0].materials[0].image
    )


def test_clips_take_the_originals_names_and_places(original):
    path, wanted = original.with_suffix(".md5mesh"), oldbones.load(original).summary()["clips"]
    oldbones.load(md5.KNIGHT).save(path, clips=["wave", "death", "run", "stand", "attack"])
    # A model that has a file for each clip gets the one that the engines play.
    assert [each.name for each in path.parent.glob("*.md5anim")] == ["knight.md5anim"]
    played = path.with_suffix(".md5anim")
    lines = played.read_text().splitlines(keepends=True)
    played.write_text("".join(line for line in lines if not line.startswith("//")))
    document = oldbones.load(path)
    assert (document.summary()["clips"], document.check()) == (wanted, [])


def test_the_checks_know_what_ironwail_gets_wrong(original):
    path = md5.arm(original.parent, "knight")
    assert {"md5-animation", "md5-skin"} == set(codes(oldbones.load(path).check()))
    path.with_name("wave.md5anim").rename(path.with_suffix(".md5anim"))
    document = oldbones.load(path)
    assert {"md5-base-frame", "original-frames"} <= set(codes(document.check()))
    assert "md5-base-frame" not in codes(document.check("vkquake"))
    assert "md5-base-frame" not in codes(document.save(path, fresh=True))


def test_numbered_skins_are_read_and_go_along(tmp_path):
    path = md5.arm(
        tmp_path / "progs", mesh=md5.ARM.replace("models/arm/cloth", "arm"), arm=md5.WAVE
    )
    for name in ("00_00", "00_01", "01_00", "03_00"):
        path.with_name(f"arm_{name}.lmp").write_bytes(struct.pack("<2i", 2, 1) + b"\x0f\xfb")
    Image.new("RGB", (4, 4), "green").save(path.with_name("arm_01_00.png"))
    document = oldbones.load(path)
    skins = document.models[0].materials
    assert [each.name for each in skins] == ["arm_00_00", "arm_00_01", "arm_01_00"]
    assert [each.image[0, -1].tolist() for each in skins][1:] == [
        [255, 0, 0, 255],
        [0, 128, 0, 255],
    ]
    (tmp_path / "copy").mkdir()
    document.save(tmp_path / "copy" / "arm.md5mesh")
    assert all(e.read_bytes() == path.with_name(e.name).read_bytes() for e in document.written)
    assert len(document.written) == 6
    # Under another name a painted skin leaves the old model's alone.
    skins[0].image = np.full((2, 2, 4), 255, np.uint8)
    document.save(path.with_stem("leg"))
    assert md5.Mesh(path.with_stem("leg")).shaders == ["leg", "leg"]
    assert path.with_name("arm_00_00.lmp").read_bytes()[8:] == b"\x0f\xfb"
    assert Image.open(path.with_name("leg_00_00.png")).size == (2, 2)
    document.save(tmp_path / "arm.mdl")
    assert struct.unpack_from("<i", (tmp_path / "arm.mdl").read_bytes(), 48) == (2,)


def test_quake_2_gets_the_md2s_skin_names(tmp_path):
    original = in_game(tmp_path, KNIGHT_MD2, "baseq2/models/monsters/knight/tris.md2")
    shutil.copy(KNIGHT_MD2.with_suffix(".pcx"), original.parent)
    path = original.parent / "md5" / "tris.md5mesh"
    path.parent.mkdir()
    document = oldbones.load(original)
    for each in (document, oldbones.load(nwn.KNIGHT), document):
        each.save(path)
        assert names_in(path.parent) == ["knight.png", "tris.md5anim", "tris.md5mesh"]
    back = oldbones.load(path)
    skin = back.models[0].materials[0]
    assert (skin.texture, back.check()) == ("models/monsters/knight/md5/knight.pcx", [])
    np.testing.assert_array_equal(skin.image, document.models[0].materials[0].image)
    assert len(md5.frames_of(path)) == document.summary()["frames"]


@pytest.mark.parametrize(
    ("source", "model"),
    [(nwn.KNIGHT, 0), (tomb.CRYPT, 0), (cal3d.BANNER, 0)],
    ids=["nwn", "tomb", "cal3d"],
)
def test_bones_of_other_games_keep_their_motion(source, model, tmp_path):
    document, path = oldbones.load(source), tmp_path / "a.md5mesh"
    said = document.save(path, model=model, clips=[len(document.models[model].clips) - 1])
    assert "skeleton-fitted" not in codes(said)
    own, seen = document.models[model], assimp_md5.read(path)
    scale, rate = 32 * document.metres_per_unit, md5.Animation(path.with_suffix(".md5anim")).rate
    for frame in (0, len(seen.frames) // 2):
        # Each game looks another way, which leaves heights as they are.
        low, high = own.pose(-1, frame / rate).bounds
        found = seen.frames[frame, :, 2]
        assert (found.min(), found.max()) == pytest.approx(
            (low[2] * scale, high[2] * scale), abs=0.05
        )


def require_assimp_agrees(document, path, clip, animation):
    model, seen = document.models[0], assimp_md5.read(path, animation)
    drawn = [mesh for mesh in model.meshes if len(mesh.triangles)]
    starts = np.cumsum([0, *(len(mesh.positions) for mesh in model.meshes)])
    corners = np.concatenate(
        [m.triangles.ravel() + s for m, s in zip(model.meshes, starts, strict=False)]
    )
    np.testing.assert_allclose(seen.rest, model.pose().vertices[corners], atol=5e-3)
    np.testing.assert_allclose(
        seen.uvs, np.vstack([m.uvs.reshape(-1, 2) for m in drawn]), atol=1e-5
    )
    for frame in range(0, len(seen.frames), 7):
        wanted = model.pose(clip, frame / md5.Animation(animation).rate).vertices[corners]
        np.testing.assert_allclose(seen.frames[frame], wanted, atol=0.02)


@pytest.mark.parametrize("fresh", [False, True], ids=["edited", "fresh"])
@pytest.mark.parametrize("source", [md5.KNIGHT, *corpus_files("quake_modern", "bob/Bob.md5mesh")])
def test_assimp_sees_the_edits(source, fresh, tmp_path):
    document, path = oldbones.load(source), tmp_path / source.name
    model = document.models[0]
    model.meshes[0].positions = model.meshes[0].positions * 1.25
    model.meshes[1].uvs = model.meshes[1].uvs * 0.5
    model.nodes[3].name = "renamed"
    model.clips[0].reverse()
    document.save(path, fresh=fresh)
    require_assimp_agrees(document, path, 0, path.with_suffix(".md5anim"))


def test_it_goes_through_gltf_with_its_bones(tmp_path):
    document = oldbones.load(md5.KNIGHT)
    document.save(tmp_path / "knight.glb")
    oldbones.load(tmp_path / "knight.glb").save(tmp_path / "knight.md5mesh")
    own, back = document.models[0], oldbones.load(tmp_path / "knight.md5mesh").models[0]
    assert {node.name for node in own.nodes} <= {node.name for node in back.nodes}
    assert [clip.name for clip in back.clips] == [clip.name for clip in own.clips]
    for clip in own.clips:
        boxes = [each.pose(clip.name, 0.3).bounds for each in (own, back)]
        np.testing.assert_allclose(*boxes, atol=1e-2)
    np.testing.assert_array_equal(back.materials[0].image, own.materials[0].image)


def test_a_mod_takes_it_in_a_pak_and_gives_it_back(original, tmp_path):
    pak = tmp_path / "mod" / "pak0.pak"
    pak.parent.mkdir()
    oldbones.load(original).save(pak / "progs" / "knight.md5mesh")
    game = oldbones.open_game(tmp_path / "id1", pak.parent)
    document = game.load("progs/knight.md5mesh")
    assert (len(document.models[0].clips), document.check()) == (5, [])
    assert document.models[0].materials[0].image is not None
    listed = {each.name: each.kind for each in game.models()}
    assert listed == {"progs/knight.md5mesh": "monster", "progs/knight.mdl": "monster"}


def test_a_painted_skin_replaces_both_of_its_files(original):
    path, document = original.with_suffix(".md5mesh"), oldbones.load(nwn.KNIGHT)
    for level in (0, 235):
        document.models[0].materials[0].image = np.full((4, 4, 4), (*[level] * 3, 255), np.uint8)
        document.save(path)
        assert Image.open(path.with_name("knight_00_00.png")).getpixel((0, 0))[0] == level
        assert set(path.with_name("knight_00_00.lmp").read_bytes()[8:]) == {15 if level else 0}

"""assimp and gltfpack load what we write. Blender's importer poses it in tests/blender."""

import pytest

import oldbones
from support import SAMPLES, corpus_cases
from support.gltf import Gltf
from support.judges import gltf as judges

OURS = ["quake/knight.mdl", "quake2/knight.md2", "nwn/squire.mdl", "tomb/crypt.wad2"]
OURS += ["cal3d/banner.cfg"]


@pytest.mark.parametrize("join", [False, True])
@pytest.mark.parametrize("name", OURS)
def test_both_find_every_triangle_and_clip(name, join, tmp_path):
    document, out = oldbones.load(SAMPLES / name), tmp_path / "a.glb"
    document.save(out, join=join)
    wanted = (document.summary()["triangles"], sum(len(each.clips) for each in document.models))
    assert judges.by_assimp(out) == judges.by_gltfpack(out) == wanted
    size = out.stat().st_size
    document.save(out, join=join, quantize=True)
    assert judges.by_gltfpack(out) == wanted
    assert "KHR_mesh_quantization" in Gltf(out)["extensionsRequired"]
    assert out.stat().st_size < size


def test_assimp_finds_the_files_of_a_gltf(tmp_path):
    document = oldbones.load(SAMPLES / "quake2/knight.md2")
    document.save(tmp_path / "a.gltf")
    assert judges.by_assimp(tmp_path / "a.gltf")[0] == document.summary()["triangles"]


@pytest.mark.parametrize("judge", [judges.by_assimp, judges.by_gltfpack])
def test_each_refuses_half_a_file(judge, tmp_path):
    oldbones.load(SAMPLES / "quake2/knight.md2").save(out := tmp_path / "a.glb")
    out.write_bytes(out.read_bytes()[: out.stat().st_size // 2])
    with pytest.raises(pytest.fail.Exception, match="ended with status"):
        judge(out)


@pytest.mark.parametrize(
    ("path", "facts", "poses"),
    [case for game in ("quake", "nwn", "cal3d", "tomb") for case in corpus_cases(game)],
)
def test_both_load_real_models(path, facts, poses, tmp_path):
    document, out = oldbones.load(path), tmp_path / "a.glb"
    document.save(out)
    gltf = Gltf(out)
    triangles = sum(gltf["accessors"][each["indices"]]["count"] for each in gltf.primitives) // 3
    clips = sum(len(model.clips) for model in document.models)
    assert judges.by_assimp(out) == judges.by_gltfpack(out) == (triangles, clips)
    for kind in ("nodes", "animations", "materials"):
        assert len(set(gltf.names(kind))) == len(gltf.names(kind))

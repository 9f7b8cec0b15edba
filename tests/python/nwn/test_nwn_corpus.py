"""Real files."""

import numpy as np
import pytest

import oldbones
from support import CORPUS, corpus_cases, rigs
from support.nwn import Compiled

FOLDER = CORPUS / "nwn"
needs_corpus = pytest.mark.skipif(not FOLDER.is_dir(), reason="there is no corpus")


def poses_of(document):
    model = document.models[0]
    poses = [
        model.pose(clip, 0.37 * clip.seconds) for clip in model.clips if not clip.inherited_from
    ]
    return [
        [*(pose.nodes[name][:3].ravel() for name in sorted(pose.nodes)), np.resize(pose.bounds, 12)]
        for pose in (model.pose(), *poses)
    ]


@pytest.mark.parametrize(("path", "_facts", "_poses"), corpus_cases("nwn"))
def test_poses_survive_text_to_binary_to_text(path, _facts, _poses, tmp_path):
    document = original = oldbones.load(path)
    for format in ("nwn-ascii", "nwn-binary", "nwn-ascii"):
        document.save(tmp_path / path.name, format)
        document = oldbones.load(tmp_path / path.name, [path.parent])
        np.testing.assert_allclose(poses_of(document), poses_of(original), atol=2e-4)


@needs_corpus
@pytest.mark.parametrize("name", ["codi_osyA.mdl", "it_torch_000.mdl"])
def test_what_we_compile_agrees_with_the_real_compiled_file(name, tmp_path):
    oldbones.load(FOLDER / "pairs/ascii" / name).save(tmp_path / name, "nwn-binary")
    ours, real = (
        Compiled((folder / name).read_bytes()) for folder in (tmp_path, FOLDER / "pairs/binary")
    )
    assert list(ours.clips) == list(real.clips)
    for own, theirs in [
        (ours.nodes, real.nodes),
        *zip(ours.clips.values(), real.clips.values(), strict=True),
    ]:
        assert {n: node.part for n, node in own.items()} == {
            n: node.part for n, node in theirs.items()
        }
        for key, node in own.items():
            assert node.keys.keys() == theirs[key].keys.keys()
            for kind, rows in node.keys.items():
                want = theirs[key].keys[kind]
                if kind == 20:
                    assert rigs.degrees_between(rows[:, 1:], want[:, 1:]).max() < 0.01
                np.testing.assert_allclose(
                    rows[:, : 1 if kind == 20 else None],
                    want[:, : 1 if kind == 20 else None],
                    atol=1e-4,
                )
    for key, node in ours.nodes.items():
        want = real.nodes[key]
        assert node.flags == want.flags
        for stream in ("positions", "uvs") if node.flags & 0x20 else ():
            if getattr(want, stream) is not None:
                np.testing.assert_allclose(
                    getattr(node, stream)[node.faces["vertices"]],
                    getattr(want, stream)[want.faces["vertices"]],
                    atol=1e-4,
                )


@needs_corpus
@pytest.mark.parametrize(
    "name",
    [
        "dragon/c_drgshad.mdl",
        "humanoid/c_aribeth.mdl",
        "humanoid/c_bodak.mdl",
        "humanoid/c_satyrarcher.mdl",
    ],
)
def test_compiling_afresh_gives_the_real_part_numbers_and_binds(name, tmp_path):
    oldbones.load(FOLDER / name).save(tmp_path / "a.mdl", fresh=True)
    ours, real = (Compiled(path.read_bytes()) for path in (tmp_path / "a.mdl", FOLDER / name))
    for key, node in ours.nodes.items():
        want = real.nodes[key]
        if "humanoid" in name:
            first_new = real.part_count - len(real.nodes)
            assert node.part == want.part or min(node.part, want.part) >= first_new, key
        if node.flags & 0x40:
            np.testing.assert_allclose(node.bind_offsets, want.bind_offsets, atol=1e-3)
            assert rigs.degrees_between(node.bind_rotations, want.bind_rotations).max() < 0.05
            used = want.weights > 0
            np.testing.assert_array_equal(
                node.bones[node.slots][used], want.bones[want.slots][used]
            )


@needs_corpus
def test_known_creatures():
    clips = oldbones.load(FOLDER / "creatures/c_mindflayer.mdl").models[0].clips
    assert sum(len(clip.events) for clip in clips) == 42
    owners = {
        clip.name: clip.inherited_from.lower()
        for clip in oldbones.load(FOLDER / "humanoid/c_aribeth.mdl").models[0].clips
    }
    assert (owners["walk"], owners["castout"]) == ("a_fa", "a_ba_casts")

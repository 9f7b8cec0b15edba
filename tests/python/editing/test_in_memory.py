"""Documents come from bytes, files and arrays, go to bytes, and are compared."""

import io

import numpy as np
import pytest

import oldbones
from oldbones._formats import WRITABLE
from support import KNIGHT_MD2, KNIGHT_MDL, cal3d, edits, judges, nwn, quake
from support.judges.comparing import require_same_triangles
from support.specimens import specimen


@pytest.mark.parametrize("format", WRITABLE)
def test_bytes_and_files_load_as_their_path_does(format, tmp_path):
    path = specimen(format, tmp_path)
    wanted, data = oldbones.load(path), path.read_bytes()
    with path.open("rb") as file:
        for source in (data, bytearray(data), io.BytesIO(data), file):
            document = oldbones.load(source, [tmp_path], name=path.name)
            assert oldbones.diff(wanted, document) == []
            assert document.to_bytes() == data


def test_bytes_find_no_companion_in_the_working_folder(monkeypatch):
    monkeypatch.chdir(nwn.KNIGHT.parent)
    document = oldbones.load(nwn.KNIGHT.with_stem("squire").read_bytes())
    assert not document.models[0].clips
    assert "knight" in document.warnings[0]


def test_a_file_that_is_open_as_text_is_refused():
    with nwn.KNIGHT.open() as file, pytest.raises(oldbones.ArgumentError):
        oldbones.load(file)


def test_to_bytes_converts_as_a_save_does(tmp_path):
    document = oldbones.load(KNIGHT_MD2)
    document.save(tmp_path / "knight.mdl", "quake-mdl")
    assert document.to_bytes("quake-mdl") == (tmp_path / "knight.mdl").read_bytes()


@pytest.mark.parametrize("name", ["a.md2", "a.mdl"])
def test_the_engine_plays_a_model_made_of_arrays(name, tmp_path):
    triangles, random = np.array(quake.TRIANGLES), np.random.default_rng(0)
    frames = quake.CORNERS * np.array([1, 1.5, 2, 0.5])[:, None, None]
    uvs, skin = random.uniform(0.1, 0.9, (len(triangles), 3, 2)), np.full((64, 64, 3), 91, np.uint8)
    names = ["grow1", "grow2", "grow3", "small1"]
    document = oldbones.from_frames(frames, triangles, uvs, names, skin)
    assert [(c.name, c.key_count) for c in document.models[0].clips] == [("grow", 3), ("small", 1)]
    document.save(tmp_path / name)
    seen = judges.read("darkplaces", tmp_path / name, names=names)
    assert seen.settings["numbers"] == [0, 1, 2, 3]
    require_same_triangles(
        frames=(seen.corners("frames"), frames.swapaxes(0, 1)[triangles], np.ptp(frames) / 255),
        uvs=(seen.corners("uvs"), uvs, 1 / 64),
    )
    image = oldbones.load(tmp_path / name).models[0].materials[0].image
    # The first texel may change, lest the engine's flood fill spoil the skin.
    assert (image.reshape(-1, 4)[1:] == (91, 91, 91, 255)).all()


@pytest.mark.parametrize(
    "arguments",
    [
        {"frames": np.zeros((4, 3))},
        {"frames": np.full((1, 4, 3), np.inf)},
        {"triangles": [(0, 1, 4)]},
        {"triangles": [(0, 1, 1.5)]},
        {"uvs": np.zeros((3, 2))},
        {"names": ["a", "b"]},
        {"skin": np.zeros((4, 4))},
    ],
    ids=str,
)
def test_wrong_arrays_are_refused(arguments):
    with pytest.raises(oldbones.ArgumentError):
        oldbones.from_frames(
            **{"frames": [quake.CORNERS], "triangles": quake.TRIANGLES} | arguments
        )


def test_diff_names_each_part_and_what_changed():
    document = oldbones.load(nwn.KNIGHT)
    model = document.models[0]
    model.nodes["rhand"].name = "grip"
    model.meshes["head"].uvs = model.meshes["head"].uvs / 2
    model.clips["crun"].events += [(0.1, "hit")]
    del model.clips["crun"].tracks["chest", "rotation"]
    model.clips.remove("ctaunt")
    assert sorted(each[1:4] for each in oldbones.diff(oldbones.load(nwn.KNIGHT), document)) == [
        ("clip", "crun", "events"),
        ("clip", "crun", "track chest, rotation"),
        ("clip", "ctaunt", "removed"),
        ("mesh", "head", "uvs"),
        ("node", "rhand", "name"),
    ]


@pytest.mark.parametrize("edit", edits.ALL, ids=lambda edit: edit.__name__)
def test_diff_misses_no_kind_of_edit(edit):
    takes_it = {
        edits.rename_material: cal3d.BANNER,
        edits.change_weights: cal3d.BANNER,
        edits.change_frame: KNIGHT_MD2,
        edits.paint: KNIGHT_MDL,
    }
    path = takes_it.get(edit, nwn.SHRINE)
    document = oldbones.load(path)
    edit(document.models[0], np.random.default_rng(4))
    assert oldbones.diff(oldbones.load(path), document)

"""The parts of the core's interface that only the extension calls."""

import shutil

import numpy as np
import pytest

import oldbones
from oldbones import _core, _formats, _parts
from oldbones._loading import Source
from oldbones._saving import Save
from support import KNIGHT_MD2, SAMPLES

NWN, WAD = SAMPLES / "nwn/knight.mdl", SAMPLES / "tomb/crypt.wad"


def test_an_edit_takes_its_numbers_by_position_or_by_name():
    handle = oldbones.load(NWN)._base
    for edited, _ in (
        _core.trim(handle, 0, 0, 0.125, 0.5),
        _core.trim(handle, 0, 0, 0.125, end=0.5),
        _core.trim(handle, 0, 0, end=0.5, start=0.125),
    ):
        assert _core.to_parts(edited).models[0].clips[0].seconds == 0.375


@pytest.mark.parametrize(
    ("numbers", "named"),
    [((), {}), ((), {"fps": 1}), ((1,), {"seconds": 1}), ((1,), {"fps": 1}), ((1, 2), {})],
)
def test_an_edit_refuses_other_arguments(numbers, named):
    with pytest.raises(oldbones.ArgumentError, match="argument"):
        _core.retime(oldbones.load(NWN)._base, 0, 0, *numbers, **named)


def test_curves_are_relative_to_their_bones():
    track = _parts.Track(
        channel=_parts.Channel.TRANSLATION,
        target=0,
        interpolation=_parts.Interpolation.LINEAR,
        width=3,
        times=np.array([0.0]),
        values=np.array([3.0, 0, 0]),
    )
    clip = _parts.Clip(name="c", seconds=0, tracks=[track])
    model = _parts.Model(name="m", nodes=[_parts.Node(name="n")], clips=[clip])
    handle = _core.to_handle(_parts.Document(format="", models=[model]))
    bone = _parts.Bone(translation=(1, 0, 0), twist=(0, 0, 1, 0), unit=0.25)
    spaces = _parts.BoneSpaces(fps=30, bones=[bone])
    batch = _core.curves_of_clip(handle, 0, 0, spaces, False)
    assert batch.curves.points[batch.curves.starts[:-1], 1].tolist() == [-0.5, 0, 0]
    (back,) = _core.tracks_of_curves(batch, spaces, 0, 1, 1e-4)
    assert back.values[:3].tolist() == [3, 0, 0]
    with pytest.raises(oldbones.ArgumentError, match="no bone"):
        _core.curves_of_clip(handle, 0, 0, _parts.BoneSpaces(fps=30), False)


def test_a_wad_has_a_box_for_each_key_and_other_formats_have_none():
    handle = oldbones.load(WAD)._base
    keys = _core.to_parts(handle).models[0].clips[0].attributes["stored_keys"][0]
    boxes = _core.key_boxes(handle, 0, 0)
    assert boxes.shape == (keys, 6)
    assert (boxes[:, :3] < boxes[:, 3:]).all()
    assert _core.key_boxes(handle, 0, -1).shape == (0, 6)
    other = oldbones.load(KNIGHT_MD2)._base
    assert (_core.key_boxes(other, 0, 0).shape, _core.sound_names(other)) == ((0, 6), [])


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_texture_keywords(encoding):
    text = "// texture0 no\r\nTexture1 Old\nalone\n TEXTURE1\tBump more\rblending add// why"
    keywords = _core.texture_keywords(text.encode(encoding))
    assert keywords == {"texture1": "bump", "blending": "add"}


def test_the_formats_of_each_game():
    def having(test):
        return {name for name, format in _formats.FORMATS.items() if test(format)}

    tomb, picotron, nwn, cal3d = map(_formats.of_game, ("tomb", "picotron", "nwn", "cal3d"))
    assert _formats.of_game("quake") == ("md2", "quake-mdl", "md3", "md5")
    assert having(lambda format: format.is_read_only) == {"tr-level"}
    assert having(lambda format: format.is_only_clip) == {"tr-anim", "trw"}
    assert having(lambda format: format.vertex_frames == "ALL") == {"md2", "quake-mdl", "md3"}
    assert having(lambda format: format.vertex_frames == "SOME") == {
        *nwn,
        *cal3d,
        "glb",
        "gltf",
        "md5",
    }
    assert having(lambda format: format.shows_backs) == {"wad2", *cal3d}
    assert having(lambda format: format.holds_quads) == {*tomb, *picotron}
    assert having(lambda format: format.sparse_keys) == {*nwn, *cal3d, "glb", "gltf"}


def test_reading_back_finds_a_supermodel_beside_the_target_and_writes_nothing(tmp_path):
    path = tmp_path / "squire.mdl"
    handle, _ = Source(path, NWN.with_stem("squire").read_bytes(), {}).read()

    def inherited():
        clips = _core.to_parts(Save(handle, None, "nwn-ascii", path).read_back()).models[0].clips
        return {clip.inherited for clip in clips} - {""}

    assert inherited() == set()
    shutil.copy(NWN, tmp_path)
    assert inherited() == {"knight"}
    assert not path.exists()


def test_reading_back_prefers_the_encoded_companions():
    source = Source.at(SAMPLES / "cal3d/banner.cfg")
    base = source.read()[0]
    edited, _ = _core.retime(base, 0, 0, seconds=8)
    again = Save(edited, base, "cal3d", source.path, source=source).read_back()
    assert _core.to_parts(again).models[0].clips[0].seconds == 8

"""TombEngine's blending, Next High Frame and root motion flags."""

import struct
from xml.etree import ElementTree

import pytest

import oldbones
from support import rigs
from support.tomb import CRYPT, CRYPT2, parts_of, save_parts

STAND, RUN = 0, 1
CURVE = (0.0, 0.0, 1.0, 1.0, 0.25, 0.0, 0.5, 1.0)
OF_CLIP = {"blend_frames": (5,), "blend_curve": CURVE, "root_flags": (20,)}
OF_DISPATCH = {"blend_frames": (4,), "blend_curve": CURVE, "next_span": (3,)}


@pytest.fixture
def blending(tmp_path):
    parts = parts_of(CRYPT2)
    parts.models[0].clips[STAND].attributes |= OF_CLIP
    parts.models[0].clips[STAND].events[0].attributes |= OF_DISPATCH
    assert save_parts(parts, tmp_path / "blending.wad2", CRYPT2) == ""
    return tmp_path / "blending.wad2"


def require_blending(path):
    clip = parts_of(path).models[0].clips[STAND]
    assert OF_CLIP.items() <= clip.attributes.items()
    assert OF_DISPATCH.items() <= clip.events[0].attributes.items()


def test_the_chunks_are_as_tomblib_writes_them(blending):
    """It read these bytes as frames 6 to 9, with a blend of 4, and wrote the same ones."""
    ids = (b"W2CurveStart", b"W2CurveEnd", b"W2CurveHStart", b"W2CurveHEnd")
    curve = b"".join(
        bytes([len(name), *name, 8]) + struct.pack("<2f", *CURVE[2 * i : 2 * i + 2])
        for i, name in enumerate(ids)
    )
    data = blending.read_bytes()
    assert bytes([RUN, 6, 9, 4]) + curve + b"\0" in data
    assert [data.count(name) for name in (b"W2Ani3", b"W2Disp2", b"W2AniRM\1\x14")] == [1, 1, 1]


@pytest.mark.parametrize("options", [{}, {"fresh": True}, {"model": 0}], ids=str)
def test_it_survives_any_save(options, blending, tmp_path):
    said = oldbones.load(blending).save(tmp_path / "a.wad2", **options)
    require_blending(tmp_path / "a.wad2")
    assert not [text for text in said if "blend" in text or "root motion" in text]
    assert options or (tmp_path / "a.wad2").read_bytes() == blending.read_bytes()


def test_an_anim_has_it_under_wadtools_names(blending, tmp_path):
    document = oldbones.load(blending)
    document.save(tmp_path / "a.anim", model=0, clips=document.models[0].clips[STAND].name)
    require_blending(tmp_path / "a.anim")
    root = ElementTree.parse(tmp_path / "a.anim")
    paths = ("BlendFrameCount", "BlendCurve/StartHandle/X", "RootMotion/Flags")
    assert list(map(root.findtext, paths)) == ["5", "0.25", "TranslationZ RotationY"]
    paths = ("NextFrameLow", "NextFrameHigh", "BlendFrameCount", "BlendCurve/EndHandle/X")
    assert list(map(root.find(".//WadAnimDispatch").findtext, paths)) == ["6", "9", "4", "0.5"]
    anim = oldbones.load(tmp_path / "a.anim")
    anim.models[0].clips[0].retime(1)
    anim.save(tmp_path / "b.anim")
    require_blending(tmp_path / "b.anim")


def test_it_can_be_taken_off(blending, tmp_path):
    parts = parts_of(blending)
    parts.models[0].clips = parts_of(CRYPT2).models[0].clips
    save_parts(parts, tmp_path / "a.wad2", blending)
    clip, plain = (parts_of(each).models[0].clips[STAND] for each in (tmp_path / "a.wad2", CRYPT2))
    assert (clip.attributes, clip.events) == (plain.attributes, plain.events)


@pytest.mark.parametrize("name", ["a.wad", "a.trw"])
def test_formats_without_it_say_so(name, blending, tmp_path):
    document = oldbones.load(blending)
    clips = {"clips": document.models[0].clips[STAND].name} if name == "a.trw" else {}
    said = document.save(tmp_path / name, model=0, **clips)
    assert sum("has no blending" in text for text in said) == 1


def test_a_classic_link_stays_on_its_frame_in_tomb_engine(tmp_path):
    """TombLib reads a Next High Frame that is not stored as 0."""
    parts = parts_of(CRYPT)
    save_parts(parts, tmp_path / "a.wad2", game=(18,))
    link = parts_of(tmp_path / "a.wad2").models[0].clips[STAND].events[0].attributes
    assert (link["next_frame"], link["next_span"]) == ((6,), (0,))


@pytest.mark.parametrize(("game", "frames"), [(18, [6, 9, 12]), (4, [6, 6, 6])])
def test_only_tomb_engine_maps_the_window_onto_its_frames(game, frames):
    parts = parts_of(CRYPT2)
    parts.models[0].attributes["game"] = (game,)
    window = parts.models[0].clips[STAND].events[0]
    window.time, window.duration, window.attributes["next_span"] = 10 / 30, 20 / 30, (6,)
    model = rigs.opened(parts).models[0]
    assert [model.state_machine(STAND, f).step(RUN)[0].frame for f in (9, 19, 29)] == frames

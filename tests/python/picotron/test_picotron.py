import base64
import hashlib
import json
import shutil
import time

import pytest

import oldbones
from support import CORPUS, KNIGHT_MD2, ROOT
from support.picotron import BANK, ROBOT, animations, body_of, sprites

REAL = CORPUS / "picotron"
EXPECTED = json.loads((REAL / "expected.json").read_text()) if REAL.is_dir() else {}
BLINK = ROOT / "tests" / "data" / "blink.anm"
ODD = (
    b'--[[pod,revision=3]]{art="/ram/cart/gfx/1.gfx",anims={["a \\"b\\093"]={tick=3,note="n",'
    b"frames={{{gfx_index=1,x=0.25,y=-2,tag=7}},{}}},still={frames={},loop=true,ticks=5}},grid=8}"
)


def loaded(folder, data, name="in.anim"):
    (folder / name).write_bytes(data)
    return oldbones.load(folder / name)


@pytest.mark.parametrize("name", EXPECTED)
def test_real_files(name, tmp_path):
    path, facts = REAL / name, EXPECTED[name]
    document, out = oldbones.load(path), tmp_path / path.name
    summary = document.summary()
    for key in facts.keys() & {"format", "sprites", "non_empty"}:
        assert summary[key] == facts[key]
    assert bool(document.warnings) == ("damaged" in facts)
    document.save(out, document.format)
    assert out.read_bytes() == path.read_bytes()
    document.save(out, document.format, fresh=True)
    assert oldbones.load(out).summary() == summary
    for each in (path, out) if "pixels_sha256" in facts else ():
        pixels = b"".join(sprite.tobytes() for sprite in sprites(each))
        assert hashlib.sha256(pixels).hexdigest() == facts["pixels_sha256"]
    for want in facts.get("animations", ()):
        clip = document.models[0].clips[want["name"]]
        assert clip.seconds == pytest.approx(want["duration_sum"] / 60)
    assert body_of(out)


@pytest.mark.parametrize("path", [ROBOT, BANK])
@pytest.mark.parametrize("fresh", [False, True])
def test_samples_keep_their_bytes(path, fresh, tmp_path):
    oldbones.load(path).save(tmp_path / path.name, fresh=fresh)
    assert (tmp_path / path.name).read_bytes() == path.read_bytes()
    assert (tmp_path / BANK.name).read_bytes() == BANK.read_bytes()


def test_a_layer_stands_at_its_sprites_corner():
    model = oldbones.load(ROBOT).models[0]
    assert (model.clips["walk"].seconds, model.clips["walk"].loop) == (32 / 60, True)
    for index, frame in enumerate(animations(ROBOT)["walk"]["frames"]):
        nodes = model.pose("walk", (8 * index + 7) / 60).nodes.values()
        assert [(node[0, 3], -node[2, 3]) for node in nodes] == [each[1:] for each in frame]


def test_an_edit_changes_only_its_clip(tmp_path):
    document, want = oldbones.load(ROBOT), animations(ROBOT)
    document.models[0].clips["walk"].reverse()
    document.save(tmp_path / "out.anim")
    want["walk"]["frames"].reverse()
    assert animations(tmp_path / "out.anim") == want


@pytest.mark.parametrize("seconds", [16 / 60, 64 / 60])
def test_retiming_plays_the_same_frames(seconds, tmp_path):
    document = oldbones.load(ROBOT)
    document.models[0].clips["walk"].retime(seconds)
    document.save(tmp_path / "out.anim")
    walk, ticks = animations(tmp_path / "out.anim")["walk"], round(seconds * 15)
    assert walk["ticks"] == ticks
    assert walk["frames"] == animations(ROBOT)["walk"]["frames"]


def test_unknown_keys_stay_and_the_gfx_is_found_by_value(tmp_path):
    for folder in ("gfx", "anim"):
        (tmp_path / folder).mkdir()
    shutil.copy(BANK, tmp_path / "gfx" / "1.gfx")
    document, out = loaded(tmp_path / "anim", ODD), tmp_path / "out.anim"
    assert (document.summary()["non_empty"], document.warnings) == (6, [])
    document.save(out)
    assert out.read_bytes() == ODD
    document.models[0].clips['a "b]'].retime(4 / 60)
    document.save(out)
    assert out.read_bytes() == ODD.replace(b"tick=3", b"tick=2")


def test_base64_has_picotrons_alphabet(tmp_path):
    def packed(text):
        return b"--[[pod]]b64:" + base64.b64encode(text, b"_-")

    text = b'{anims={["???>>>"]={frames={{},{}},ticks=2}}}'
    assert b"_" in packed(text)
    document = loaded(tmp_path, packed(text))
    document.models[0].clips["???>>>"].retime(2 / 60)
    document.save(tmp_path / "out.anim")
    assert (tmp_path / "out.anim").read_bytes() == packed(text.replace(b"=2", b"=1"))


def test_scrub_keeps_what_it_was_not_asked_to_change(tmp_path):
    document, out = oldbones.load(BLINK), tmp_path / "out.anm"
    assert "put gfx/0.gfx beside it" in document.warnings[0]
    document.save(out)
    assert out.read_bytes() == BLINK.read_bytes()
    document.models[0].clips["blink"].retime(68 / 60)
    document.save(out)
    for kept in (b"duration={60,8}", b'{click="soft"}', b'"4,7.5"', b'[2]=unpod("b64:e30=")'):
        assert kept in out.read_bytes()


@pytest.mark.parametrize("durations", [b"0,5,5", b"5,0,5", b"5,5,0", b"0,0,0"])
def test_scrub_keeps_frames_of_no_length(durations, tmp_path):
    data = b"{a={duration={%s},sprite={1,2,3},events={{x=1},{x=2,y=3},{x=4,z=5}}}}" % durations
    document, out = loaded(tmp_path, data, "in.anm"), tmp_path / "out.anm"
    assert not document.save(out)
    assert out.read_bytes() == data
    document.models[0].clips["a"].retime(1)
    assert "those of no length are left out" in document.save(out)[0]


@pytest.mark.parametrize(
    "values",
    [
        b"sprite={1,2,7}",
        b"sprite={1,2},events={{},{},{late=true}}",
        b'sprite={1,2},pivot={nil,nil,userdata("f64",2,"4,8")}',
    ],
)
def test_scrub_keeps_values_past_its_last_frame(values, tmp_path):
    data = b"{a={duration={5,5},%s}}" % values
    document, out = loaded(tmp_path, data, "in.anm"), tmp_path / "out.anm"
    document.save(out)
    assert out.read_bytes() == data
    document.models[0].clips["a"].retime(20 / 60)
    document.save(out)
    assert out.read_bytes() == data.replace(b"{5,5}", b"{10,10}")


@pytest.mark.parametrize(("values", "left"), [(b"1,2", b"1"), (b"1,2,7", b"1,nil,7")])
def test_scrub_drops_only_the_values_of_a_removed_frame(values, left, tmp_path):
    document = loaded(tmp_path, b"{a={duration={5,5},sprite={%s}}}" % values, "in.anm")
    document.models[0].clips["a"].trim(0, 5 / 60)
    document.save(tmp_path / "out.anm")
    assert (tmp_path / "out.anm").read_bytes() == b"{a={duration={5},sprite={%s}}}" % left


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("in.anm", b"{a={duration={0.5}},b={duration={1}},a={duration={6},events={{x=1,x=2}}}}"),
        ("in.anim", b"{anims={a={ticks=1,frames={{}}},b={frames={}},a={ticks=6,frames={{}}}}}"),
    ],
)
def test_of_two_animations_of_one_name_the_later_counts(name, data, tmp_path):
    document = loaded(tmp_path, data, name)
    clips = document.models[0].clips
    assert [clip.name for clip in clips] == ["b", "a"]
    assert clips["a"].seconds == pytest.approx(6 / 60)
    assert len(clips["a"].events) == name.endswith(".anm")
    assert any('two animations are named "a"' in warning for warning in document.warnings)
    document.save(tmp_path / name)
    assert (tmp_path / name).read_bytes() == data
    clips["a"].retime(12 / 60)
    document.save(tmp_path / name)
    assert oldbones.load(tmp_path / name).models[0].clips["a"].seconds == pytest.approx(12 / 60)


def test_scrub_with_an_event_on_each_of_many_frames(tmp_path):
    data = b"{a={duration={%s},events={%s}}}" % (b"2," * 4000, b"{step=true}," * 4000)
    document, start = loaded(tmp_path, data, "in.anm"), time.process_time()
    document.save(tmp_path / "out.anm")
    assert time.process_time() - start < 2
    assert (tmp_path / "out.anm").read_bytes() == data


def test_an_edit_keeps_what_follows_a_gap_in_a_list(tmp_path):
    frames = b"{{gfx_index=1,x=0,y=0}},{{gfx_index=2,x=0,y=0}},nil,{7},[9]={8}"
    document = loaded(tmp_path, b"{anims={a={ticks=1,frames={%s}}}}" % frames)
    document.models[0].clips["a"].reverse()
    document.save(tmp_path / "out.anim")
    assert b"{{gfx_index=1,x=0,y=0}},[4]={7},[9]={8}}" in (tmp_path / "out.anim").read_bytes()


def test_scrub_becomes_an_anim(tmp_path):
    warnings = oldbones.load(BLINK).save(tmp_path / "out.anim")
    blink = animations(tmp_path / "out.anim")["blink"]
    assert [frame[0][0] for frame in blink["frames"]] == [0] * 30 + [1] * 4
    assert "holds no events" in warnings[0]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b"{a=1 b=2}", "byte 14: expected a comma"),
        (b"{" * 2000, "1,024 levels"),
        (b"lz4\0\1\0\0\0\0\0\0\x10\0", "can't hold"),
        (b"lz4\0\4\0\0\0\x08\0\0\0\x10a\2\0", "points outside"),
        (b"pxu\0\x43\x28\0\0\1\0\0\0\1\0\4", "can't hold a userdata"),
        (b"{anims={a={frames={{{x=1,y=2}}}}}}", 'animation "a", frame 1: .*gfx_index'),
    ],
)
def test_damage_is_named(body, message, tmp_path):
    with pytest.raises(oldbones.Error, match=f"in.anim.*{message}"):
        loaded(tmp_path, b"--[[pod]]" + body)


def test_what_a_format_cannot_hold_is_refused(tmp_path):
    for path, name, message in (
        (ROBOT, "out.md2", "made of sprites"),
        (ROBOT, "out.anm", "shows 5 sprites"),
        (KNIGHT_MD2, "out.gfx", "Render to Sprites"),
    ):
        with pytest.raises(oldbones.Error, match=message):
            oldbones.load(path).save(tmp_path / name)
    assert not list(tmp_path.iterdir())

"""Sounds go along with the models that play them."""

import pytest

import oldbones
from oldbones import _core, _saving
from oldbones._loading import Source
from support import CORPUS, tomb
from support.tomb import TUT1, Wad
from support.tomb_slots import (
    clip,
    entries_beside,
    moveable,
    records_beside,
    samples_beside,
    wad,
    write_sounds,
)

OWN = {3: ["step1.wav", "step2.wav"], 40: ["bite.wav"], 200: ["menu.wav"]}
PLAYED = {number: OWN[number] for number in (3, 40)}
formats = pytest.mark.parametrize("extension", [".wad", ".wad2"])


def noisy(path, slot="DOG", sounds=OWN, plays=(3, 40, 41)):
    """A wad of either format. A .wad2 gets its catalogue from a .wad."""
    made = wad(path.with_name("made.wad2"), "TR4", moveable(slot, clips=[clip(sounds=plays)]))
    first = path.with_stem(f"{path.stem}_first").with_suffix(".wad")
    oldbones.load(made).save(first)
    oldbones.load(write_sounds(first, sounds)).save(path)
    return path


def copy(source, other, out):
    """Returns the warnings as one text."""
    document, target = oldbones.load(source), Source.at(other)
    files = Source(other, b"", {**target.companions, other.name: target.data})
    handle, format = document._base, oldbones.load(other).format
    return "\n".join(_saving.save(handle, handle, format, out, {"into": other.name}, files))


@formats
@pytest.mark.parametrize("source", ["a.wad", "a.wad2"])
def test_a_copy_adds_what_the_other_wad_lacks(source, extension, tmp_path):
    theirs = {7: ["door.wav"], 40: ["roar.wav"]}
    other, out = noisy(tmp_path / f"b{extension}", "BAT", theirs), tmp_path / f"c{extension}"
    said = copy(noisy(tmp_path / source), other, out)
    assert samples_beside(out) == theirs | {3: OWN[3]}
    assert "has other samples, which stay: roar.wav, not bite.wav" in said
    assert samples_beside(other) == theirs


@formats
def test_sounds_that_are_there_already_keep_their_bytes(extension, tmp_path):
    other, out = noisy(tmp_path / f"b{extension}", "BAT"), tmp_path / f"c{extension}"
    assert "sound" not in copy(noisy(tmp_path / "a.wad"), other, out)
    for end in {".wad": (".sfx", ".sam"), ".wad2": (".xml",)}[extension]:
        assert out.with_suffix(end).read_bytes() == other.with_suffix(end).read_bytes()


def test_a_wad_without_companions_gains_the_two(tmp_path):
    other = Wad(tomb.CRYPT).write(tmp_path / "b.wad")
    copy(noisy(tmp_path / "a.wad"), other, other)
    assert records_beside(other)[3] == (OWN[3], 112, 9, 127, -20, 0x200B)
    assert sorted(path.suffix for path in tmp_path.glob("b.*")) == [".sam", ".sfx", ".wad"]


@pytest.mark.parametrize("fresh", [False, True])
def test_a_catalogue_has_the_values_that_tomb_editor_reads_from_the_sfx(fresh, tmp_path):
    document = oldbones.load(noisy(tmp_path / "a.wad"))
    assert document.save(tmp_path / "b.wad2", fresh=fresh) == []
    assert document.written == [tmp_path / "b.wad2", tmp_path / "b.xml"]
    assert samples_beside(tmp_path / "b.wad2") == OWN
    fields = {each.tag: each.text for each in entries_beside(tmp_path / "b.wad2")[40][:-1]}
    assert fields == {
        "Id": "40",
        "Name": "bite",
        "Volume": "44",
        "RangeInSectors": "9",
        "Chance": "50",
        "PitchFactor": "-16",
        "DisablePanning": "false",
        "RandomizePitch": "true",
        "RandomizeVolume": "false",
        "LoopBehaviour": "Looped",
    }
    again = oldbones.load(tmp_path / "b.wad2")
    assert [each.name for each in _core.sound_names(again._base)] == ["step1", "bite", "menu"]
    again.save(tmp_path / "c.wad", fresh=fresh)
    assert records_beside(tmp_path / "c.wad")[40] == (["bite.wav"], 112, 9, 128, -20, 0x2007)


def test_a_chosen_model_takes_only_what_it_plays(tmp_path):
    oldbones.load(noisy(tmp_path / "a.wad")).save(tmp_path / "b.wad2", model="DOG")
    assert samples_beside(tmp_path / "b.wad2") == PLAYED


def test_a_silent_model_gets_no_catalogue(tmp_path):
    document = oldbones.load(noisy(tmp_path / "a.wad", plays=()))
    document.save(tmp_path / "b.wad2", model="DOG")
    assert document.written == [tmp_path / "b.wad2"]


def test_odd_names_of_samples_make_sound_xml(tmp_path):
    out = noisy(tmp_path / "a.wad2", sounds={3: ["caf\xe9 & <co>.wav", "a\x01.wav"]})
    assert samples_beside(out) == {3: ["caf\xe9 & <co>.wav", "a_.wav"]}


def catalogue(*numbers):
    sample = "<Samples><WadSample><FileName>own.wav</FileName></WadSample></Samples>"
    entries = (
        f"<WadSoundInfo><Id>{n}</Id>{sample}<Global>true</Global></WadSoundInfo>" for n in numbers
    )
    return f"<WadSounds><!-- mine --><SoundInfos>{''.join(entries)}</SoundInfos></WadSounds>"


@pytest.mark.parametrize("name", ["b.wad2", "a.wad2"])
def test_entries_get_the_games_numbers_and_keep_the_rest(name, tmp_path):
    source = wad(tmp_path / "a.wad2", "TR1", moveable("BEAR", clips=[clip(sounds=[12])]))
    source.with_suffix(".xml").write_text(catalogue(12, 31, 255))
    said = oldbones.load(source).save(tmp_path / name, game="TEN")
    entries = entries_beside(tmp_path / name)
    assert {n: each.findtext("Global") for n, each in entries.items()} == {383: "true", 31: "true"}
    assert said == [
        "TombEngine lacks 1 of the wad's sounds that no clip plays, so they are left out"
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_targets_own_catalogue_only_gains(encoding, tmp_path):
    target = wad(tmp_path / "b.wad2", "TR4", moveable("BAT"))
    declaration = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>'
    target.with_suffix(".xml").write_text(declaration + catalogue(9), encoding)
    oldbones.load(noisy(tmp_path / "a.wad")).save(target, model=0)
    assert samples_beside(target) == {9: ["own.wav"]} | PLAYED
    assert b"<!-- mine -->" in target.with_suffix(".xml").read_bytes()


def test_a_catalogue_that_is_not_the_targets_stays(tmp_path):
    (tmp_path / "b.xml").write_text(catalogue(9))
    with pytest.raises(oldbones.Error, match=r"b\.xml is already there"):
        oldbones.load(noisy(tmp_path / "a.wad")).save(tmp_path / "b.wad2")
    assert (tmp_path / "b.xml").read_text() == catalogue(9)
    assert not (tmp_path / "b.wad2").exists()


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("<MaterialData />", "b.xml is no catalogue of sounds"),
        (catalogue("x"), "not copied, because of b.xml: a sound's Id is no number"),
    ],
)
def test_any_other_xml_file_stays(text, warning, tmp_path):
    target = wad(tmp_path / "b.wad2", "TR4", moveable("BAT"))
    target.with_suffix(".xml").write_text(text)
    assert warning in oldbones.load(noisy(tmp_path / "a.wad")).save(target)[0]
    assert target.with_suffix(".xml").read_text() == text


@pytest.mark.parametrize("damaged", ["a.sfx", "b.sfx", "b.sam"])
def test_damaged_sounds_are_named_and_the_model_is_still_copied(damaged, tmp_path):
    source, other = noisy(tmp_path / "a.wad"), noisy(tmp_path / "b.wad", "BAT", {7: ["a", "b"]})
    (tmp_path / damaged).write_bytes(b"cut")
    assert "the sounds are not copied, because of" in copy(source, other, tmp_path / "c.wad")
    assert len(oldbones.load(tmp_path / "c.wad").models) == 2
    assert (tmp_path / "c.sfx").read_bytes() == (tmp_path / "b.sfx").read_bytes()


def test_trngs_version_has_more_numbers(tmp_path):
    oldbones.load(noisy(tmp_path / "a.wad")).save(tmp_path / "b.wad", game="TRNG")
    assert (Wad(tmp_path / "b.wad").version[0], samples_beside(tmp_path / "b.wad", 2048)) == (
        130,
        OWN,
    )
    document = oldbones.load(write_sounds(tmp_path / "b.wad", OWN | {900: ["far.wav"]}, 2048))
    document.save(tmp_path / "c.wad", model=0)
    assert Wad(tmp_path / "c.wad").version[0] == 130
    assert samples_beside(tmp_path / "c.wad", 2048)[900] == ["far.wav"]
    assert (
        "no room for a sound with the number 900"
        in document.save(tmp_path / "d.wad", game="TR4")[0]
    )
    assert (Wad(tmp_path / "d.wad").version[0], samples_beside(tmp_path / "d.wad")) == (129, OWN)


@tomb.needs_corpus
def test_a_stock_wads_sounds_reach_a_fans_wad(tmp_path):
    other = CORPUS / "tomb" / "wad_fan" / "wolf.wad"
    oldbones.load(TUT1).save(tmp_path / "a.wad2", model="BADDY_1", game="TEN")
    numbers = [6, 7, 32, 95, 143, 189, 192, 254, 256, 257, 258, 259, 260, 261, 263]
    assert list(samples_beside(tmp_path / "a.wad2")) == numbers
    copy(tmp_path / "a.wad2", other, tmp_path / "b.wad")
    wanted = {number: samples_beside(TUT1)[number] for number in numbers}
    assert samples_beside(tmp_path / "b.wad") == wanted | samples_beside(other)

"""Text as editors, other systems and other languages save it."""

import codecs
import re
import shutil
import subprocess
import sys
import unicodedata

import pytest

import oldbones
from oldbones._formats import WRITABLE
from support import nwn, tomb
from support.cal3d import copy_of_banner, files_in
from support.specimens import run_python, specimen, values_of

# These hold a file's own text or name, so they differ where the values don't.
SPELLINGS = ("config", "pod", "file")
TEXTS = ("nwn-ascii", "cal3d", "cal3d-xml", "tr-anim", "trle-wad", "picotron-anim",
         "picotron-scrub-anm", "picotron-pod")  # fmt: skip
TEXT_EXTENSIONS = ".mdl .pwk .cfg .xsf .xmf .xaf .xrf .xpf .anim .was .anm .pod"
ANIM = """--[[pod]]
-- not packed
{gfx="robot.gfx", -- its bank
 anims={walk={ticks=4,loop=true,frames={{{gfx_index=1,x=2.5,y=3}},{{gfx_index=2,x=1,y=0}}}}}}
"""

EDITORS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed endings": lambda text: text.replace("\n", "\r\n", 3).encode(),
    "no last ending": lambda text: text.rstrip().encode(),
    "blank lines and blanks": lambda text: ("\n" + text.replace("\n", " \t\n\n")).encode(),
    "utf-8 mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16 big": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}


def text_specimen(format, folder):
    path = specimen(format, folder)
    if format == "picotron-anim":
        path.write_text(ANIM)
    return path


def retyped(format, folder, editor):
    path = text_specimen(format, folder)
    texts = [each for each in folder.iterdir() if each.suffix in TEXT_EXTENSIONS.split()]
    assert texts
    for each in texts:
        each.write_bytes(editor(each.read_text()))
    return path


def require_same_result(path, clean_path, ignored=SPELLINGS):
    """Read, saved as it is, and saved after an edit."""
    document, clean = oldbones.load(path), oldbones.load(clean_path)
    assert (values_of(document, ignored), document.warnings) == (values_of(clean, ignored), [])
    before = files_in(path.parent)
    document.save(path)
    assert files_in(path.parent) == before
    for each, own in ((document, path), (clean, clean_path)):
        for clip in each.models[0].clips:
            clip.retime(2)
        each.save(own)
    assert values_of(oldbones.load(path), ignored) == values_of(oldbones.load(clean_path), ignored)


@pytest.mark.parametrize("editor", EDITORS)
@pytest.mark.parametrize("format", TEXTS)
def test_encodings_and_line_endings(format, editor, tmp_path):
    path = retyped(format, tmp_path / "typed", EDITORS[editor])
    require_same_result(path, text_specimen(format, tmp_path / "clean"))


@pytest.mark.parametrize("format", ["nwn-ascii", "cal3d-xml", "tr-anim"])
def test_decimal_commas(format, tmp_path):
    path = retyped(
        format, tmp_path / "typed", lambda t: re.sub(r"(?<=\d)\.(?=\d)", ",", t).encode()
    )
    assert any(re.search(rb"\d,\d", data) for data in files_in(path.parent).values())
    require_same_result(path, text_specimen(format, tmp_path / "clean"))


@pytest.mark.parametrize(
    ("format", "keyword"),
    [
        ("nwn-ascii", r"(?m)^ *(?!arm|hand)[a-z]+\d?\b"),
        ("cal3d", r"(?m)^\w+="),
        ("cal3d-xml", r"</?\w+|\w+="),
        ("tr-anim", r"</?\w+"),
    ],
)
def test_keywords_in_another_case(format, keyword, tmp_path):
    def editor(text):
        return re.sub(keyword, lambda match: match[0].swapcase(), text).encode()

    path = retyped(format, tmp_path / "typed", editor)
    require_same_result(path, text_specimen(format, tmp_path / "clean"))


@pytest.mark.parametrize("editor", EDITORS)
def test_an_mtr_file_gives_its_render_hint(editor, tmp_path):
    path = tmp_path / "shrine.mdl"
    path.write_text(nwn.SHRINE.read_text().replace("renderhint NormalAndSpecMapped", ""))
    (tmp_path / "ALTAR.MTR").write_bytes(EDITORS[editor]("RenderHint NormalAndSpecMapped\n// é\n"))
    oldbones.load(path).save(path, "nwn-binary")
    assert nwn.Compiled(path.read_bytes()).nodes["altar"].tangents is not None


@pytest.mark.parametrize("editor", EDITORS)
def test_a_wads_script_loses_the_line_of_a_removed_model(editor, tmp_path):
    path = retyped("trle-wad", tmp_path, EDITORS[editor])
    parts = tomb.parts_of(path)
    del parts.models[0]
    tomb.save_parts(parts, path, path)
    assert [line.partition(":")[0] for line in path.with_suffix(".was").read_text().split()] == [
        "FURNITURE0"
    ]


@pytest.mark.parametrize("editor", ["cr", "crlf", "utf-16"])
def test_errors_count_lines_in_any_text(editor, load_bytes):
    text = "<WadAnimation>\n<Name>a</Name>\n<StateId>x</StateId>\n</WadAnimation>\n"
    with pytest.raises(oldbones.Error, match="line 3: expected a number in <StateId>"):
        load_bytes(EDITORS[editor](text))
    with pytest.raises(oldbones.Error, match=r'line 2: the skeleton "a\.csf" was not found'):
        load_bytes(EDITORS[editor]("scale=1\nskeleton=a.csf\n"))


def test_a_packed_pod_that_was_saved_as_text_is_refused(tmp_path):
    path = specimen("picotron-gfx", tmp_path)
    path.write_bytes(path.read_bytes().replace(b"\0", b" "))
    with pytest.raises(oldbones.Error, match=r"robot\.gfx: byte 9: .*text editor"):
        oldbones.load(path)


def test_xml_as_other_tools_write_it(tmp_path):
    path = specimen("cal3d-xml", tmp_path).with_suffix(".xsf")
    head = f'<?xml version="1.0"?>\n<!DOCTYPE SKELETON>\n<!-- <MESH> {"-" * 900} -->\n'
    path.write_text(head + path.read_text().replace('"pole"', "'p&#244;le > &#x65D7; &#; &x;'"))
    assert next(iter(oldbones.load(path).models[0].pose().nodes)) == "pôle > 旗 &#; &x;"


@pytest.mark.parametrize("format", WRITABLE)
def test_other_scripts_and_upper_case_in_paths(format, tmp_path):
    folder = tmp_path / "Мои модели [2003] 骨 100%"
    path = specimen(format, folder, "épée.v2")
    clean = values_of(oldbones.load(path), ("name", *SPELLINGS))
    for each in list(folder.iterdir()):
        # As an archive from DOS or a disk from a Mac has them.
        each.rename(folder / unicodedata.normalize("NFD", each.name.upper()))
    path, before = folder / unicodedata.normalize("NFD", path.name.upper()), files_in(folder)
    document = oldbones.load(path)
    assert (values_of(document, ("name", *SPELLINGS)), document.warnings) == (clean, [])
    document.save(path)
    assert files_in(folder) == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_cfg_finds_a_part_with_an_accent(encoding, form, tmp_path):
    path = copy_of_banner(tmp_path / "own")
    path.with_name("dip.caf").rename(path.with_name(unicodedata.normalize(form, "Épée.caf")))
    path.write_bytes(path.read_text().replace("dip.caf", "épée.caf").encode(encoding))
    document, before = oldbones.load(path), files_in(path.parent)
    document.save(path)
    assert files_in(path.parent) == before
    document.save(tmp_path / path.name)
    assert oldbones.load(tmp_path / path.name).summary() == document.summary()


IN_GERMAN = """
import locale, pathlib, sys, oldbones
try:
    locale.setlocale(locale.LC_NUMERIC, "de-DE" if sys.platform == "win32" else "de_DE")
except locale.Error:
    sys.exit("no locale")
assert locale.localeconv()["decimal_point"] == ","
for path in map(pathlib.Path, sys.argv[1:]):
    oldbones.load(path).save(path.parent / "german" / path.name, fresh=True)
"""


def test_a_decimal_comma_locale_changes_no_file(tmp_path):
    paths = [text_specimen(format, tmp_path / format) for format in TEXTS]
    for path in paths:
        (path.parent / "german").mkdir()
        (path.parent / "plain").mkdir()
        oldbones.load(path).save(path.parent / "plain" / path.name, fresh=True)
    environment = {}
    if sys.platform == "linux" and shutil.which("localedef"):
        # Few machines have such a locale, or the sources of one.
        source = tmp_path / "de"
        source.write_text(
            'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
        )
        subprocess.run(["localedef", "-c", "-i", source, tmp_path / "de_DE"], capture_output=True)
        environment["LOCPATH"] = str(tmp_path)
    result = run_python(IN_GERMAN, *paths, **environment)
    if result.stderr.strip() == "no locale":
        pytest.skip("this machine has no German locale, and can't make one")
    assert result.returncode == 0, result.stderr
    for path in paths:
        assert files_in(path.parent / "german") == files_in(path.parent / "plain")


def test_a_cfgs_scale_with_a_decimal_comma(tmp_path):
    path = copy_of_banner(tmp_path / "own")
    path.write_text(path.read_text().replace("scale=1", "Scale = 0,5"))
    assert oldbones.load(path).metres_per_unit == 0.5


def test_an_indented_name_in_wadtools_anim(tmp_path):
    path = specimen("tr-anim", tmp_path)
    name = oldbones.load(path).models[0].clips[0].name
    text, count = re.subn(rb"<Name>(.+)</Name>", rb"<Name>\n  \1\n</Name>", path.read_bytes())
    path.write_bytes(text)
    assert (count, oldbones.load(path).models[0].clips[0].name) == (1, name)

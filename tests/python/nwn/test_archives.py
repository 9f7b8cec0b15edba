"""A file that holds several text models is never read as one."""

import gzip
import io
import struct
import tarfile
import zipfile

import pytest

import oldbones
from support.nwn import SHRINE

TEXTS = {"m.mdl": SHRINE.read_bytes(), "m.cfg": b"\nskeleton=m.csf\nmesh=m.cmf\n"}


def with_header(magic):
    return lambda name, text: magic + struct.pack("<4I", 0, 0, 1, 160) + b"\n" + text


def zipped(name, text):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(name, text)
    return data.getvalue()


def tarred(format):
    def pack(name, text):
        member = tarfile.TarInfo(f"{{new}}/{name}")
        member.size = len(text)
        return member.tobuf(format) + text

    return pack


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize(
    ("pack", "kind"),
    [
        *((with_header(f"{k} V1.0".encode()), k) for k in ("HAK", "ERF", "MOD", "NWM", "SAV")),
        (with_header(b"BIFFV1  "), "BIF"),
        (with_header(b"KEY V1  "), "KEY"),
        (with_header(b"PACK"), "PAK"),
        (zipped, "zip"),
        (tarred(tarfile.GNU_FORMAT), "tar"),
        (tarred(tarfile.USTAR_FORMAT), "tar"),
        (lambda name, text: gzip.compress(text, 0), "gzip"),
        (with_header(b"WHAT"), "no model"),
    ],
)
def test_archive_is_refused_by_its_kind(pack, kind, name, tmp_path):
    (path := tmp_path / name).write_bytes(pack(name, TEXTS[name]))
    with pytest.raises(oldbones.Error, match=f"{name}.*this is [^;]*{kind}"):
        oldbones.load(path)


@pytest.mark.parametrize("title", [b"HAK V1.0 of the shrine\n", b"PACKED by hand\n"])
def test_text_may_start_as_an_archive_does(title, tmp_path):
    (path := tmp_path / "m.mdl").write_bytes(title + TEXTS["m.mdl"] + b"\0")
    assert oldbones.load(path).models[0].name == "shrine"


def bare(name):
    nodes = f"node dummy {name}\nparent NULL\nendnode\n"
    return f"newmodel {name}\nbeginmodelgeom {name}\n{nodes}endmodelgeom {name}\ndonemodel {name}\n"


@pytest.mark.parametrize(
    "first",
    [bare("one"), bare("one").rstrip(), bare("one") + "\ufeff", bare("one").partition("endn")[0]],
)
def test_second_model_in_a_text_is_refused(first, tmp_path):
    (path := tmp_path / "one.mdl").write_text(first + bare("two"), "utf-8")
    with pytest.raises(oldbones.Error, match=r'line \d+: a second model, "two", follows "one"'):
        oldbones.load(path)


def test_repeated_header_is_no_second_model(tmp_path):
    (path := tmp_path / "one.mdl").write_text("newmodel one\n" + bare("one"))
    assert len(oldbones.load(path).models) == 1

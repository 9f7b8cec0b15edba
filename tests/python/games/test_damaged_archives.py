"""Damaged, foreign and over-large archives are refused by name, with little memory."""

import gzip
import os
import struct
import sys
import tracemalloc
import zipfile
from contextlib import suppress

import pytest

import oldbones
from oldbones import DamagedError, LimitError, UnknownFormatError
from support import KNIGHT_MDL, archives
from support.archives import erf, pak, zipped

ONE = {"a.txt": b"text" * 99}
MANY = (1 << 20) + 1


def patched(data, at, *numbers):
    return data[:at] + struct.pack(f"<{len(numbers)}I", *numbers) + data[at:][4 * len(numbers) :]


def in_directory(data, at, *numbers):
    return patched(data, data.index(b"PK\1\2") + at, *numbers)


@pytest.mark.parametrize(
    ("data", "kind", "text"),
    [
        (b"", UnknownFormatError, "an empty file"),
        (KNIGHT_MDL.read_bytes(), UnknownFormatError, "no archive"),
        (gzip.compress(b"a"), UnknownFormatError, "a gzip archive"),
        (b"version https://git-lfs.github.com/spec/v1\n", UnknownFormatError, "Git LFS"),
        (erf(ONE).replace(b"V1.0", b"V1.1"), UnknownFormatError, "Neverwinter Nights 2"),
        (archives.bif([b"a"]), UnknownFormatError, "open the KEY"),
        (
            struct.pack("<4s2I", b"PACK", 12, 576) + struct.pack("<56s4I", b"a", 12, 0, 0, 0) * 8,
            UnknownFormatError,
            "Daikatana",
        ),
        (pak(ONE)[:-1], DamagedError, "byte 408: expected the directory"),
        (patched(pak(ONE), -4, 9999)[:472], DamagedError, "a member of 9999 bytes"),
        (erf(ONE)[:-1], DamagedError, "cut short"),
        (zipped(ONE)[:-1], DamagedError, "its directory can't be read"),
        (patched(pak(ONE), 8, 64 * MANY), LimitError, "1,048,576 members"),
        (zipped({"a/" * 512 + "a": b""}), LimitError, "1,024 bytes"),
        (patched(erf(ONE), 16, MANY), LimitError, "1,048,576 members"),
        (patched(archives.key({}), 12, MANY), LimitError, "1,048,576 members"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_archive_is_refused(data, kind, text, tmp_path):
    (path := tmp_path / "a.pak").write_bytes(data)
    for use in (lambda: oldbones.open_game(path), lambda: oldbones.load(path / "a.mdl")):
        with pytest.raises(kind, match=rf"a\.pak: .*{text}") as caught:
            use()
        assert caught.value.path == path


BOMB = {"a.txt": bytes(20 << 20)}


@pytest.mark.parametrize(
    ("make", "kind", "text"),
    [
        (lambda: in_directory(zipped(ONE), 16, 0), DamagedError, "Bad CRC"),
        (lambda: in_directory(zipped(ONE), 8, 8 << 16 | 1), UnknownFormatError, "encrypted"),
        (lambda: zipped(ONE, zipfile.ZIP_BZIP2), UnknownFormatError, "compressed in a way"),
        (lambda: in_directory(zipped(ONE), 24, (1 << 30) + 1), LimitError, "1 GiB"),
        (lambda: patched(erf(ONE, algorithm=2), 216, (1 << 30) + 1), LimitError, "1 GiB"),
        (lambda: in_directory(zipped(BOMB), 24, 10), DamagedError, "Bad CRC"),
        (lambda: patched(erf(BOMB, algorithm=1), 216, 10), DamagedError, "the 10 bytes"),
        (lambda: patched(erf(BOMB, algorithm=2), 216, 10), DamagedError, "the 10 bytes"),
    ],
)
def test_the_member_is_refused(make, kind, text, tmp_path):
    (path := tmp_path / "a.pak").write_bytes(make())
    game = oldbones.open_game(path)
    tracemalloc.start()
    try:
        with pytest.raises(kind, match=rf"a\.pak.a\.txt: .*{text}"):
            game.read("a.txt")
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


def test_a_missing_zstandard_is_named(tmp_path, monkeypatch):
    path = archives.put(tmp_path / "a.hak", ONE, algorithm=2)
    monkeypatch.setitem(sys.modules, "zstandard", None)
    with pytest.raises(UnknownFormatError, match="needs the Python package zstandard"):
        oldbones.open_game(path).read("a.txt")


def test_a_zip_of_too_many_members_is_refused_before_they_are_listed(tmp_path):
    directory = b"PK\1\2" * MANY
    end = struct.pack("<4s4H2IH", b"PK\5\6", 0, 0, 1, 1, len(directory), 4, 0)
    (path := tmp_path / "a.pk3").write_bytes(b"PK\3\4" + directory + end)
    with pytest.raises(LimitError, match="1,048,576 members"):
        oldbones.open_game(path)


def test_a_zip64_is_read(tmp_path):
    (path := tmp_path / "a.pk3").write_bytes(archives.zip64(b"a", b"text"))
    with zipfile.ZipFile(path) as judge:
        assert oldbones.open_game(path).read("a") == judge.read("a") == b"text"


@pytest.mark.parametrize("kind", ["pak", "zip", "zip-64", "erf-e1", "zstd"])
def test_any_changed_byte_gives_members_or_an_error_of_ours(kind, tmp_path):
    """The sweeps cover the core's half. This covers zips, unpacking and rewriting."""
    further = {"zip": zipped({"progs/": b"", **ONE}), "zip-64": archives.zip64(b"a.mdl", b"model")}
    whole, opened = (archives.seeds() | further | {"zstd": erf(ONE, algorithm=2)})[kind], 0
    path = tmp_path / "a.hak"
    for at in range(len(whole))[:: 1 if os.environ.get("OLDBONES_EXAMPLES") else 3]:
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
        with suppress(oldbones.Error):
            game = oldbones.open_game(path)
            opened += 1
            for name in game.names():
                with suppress(oldbones.Error):
                    game.read(name)
            with open(tmp_path / "out", "wb") as out:  # noqa: PTH123
                oldbones._files.draft_of(path).write(out)
    assert 0 < opened < len(whole)

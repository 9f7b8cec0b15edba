"""Installed games are found in the stores' usual folders."""

import json

import pytest

import oldbones
from oldbones import _installs
from support import games
from support.archives import put


@pytest.fixture
def places(tmp_path, monkeypatch):
    def of(system):
        for name in ("PROGRAMFILES(X86)", "SYSTEMDRIVE", "APPDATA"):
            monkeypatch.setenv(name, str(tmp_path / name[:3]))
        usual = _installs.usual_places(system, tmp_path)
        own = ([each for each in paths if each.is_relative_to(tmp_path)] for paths in usual[:3])
        return _installs.Places(*own, usual.beamdog, tmp_path / "user")

    return of


@pytest.mark.parametrize(
    ("system", "steam", "gog"),
    [
        ("win32", "PRO/Steam", "SYS/GOG Games/Tomb Raider 2"),
        (
            "darwin",
            "Library/Application Support/Steam",
            "Applications/Tomb Raider 2.app/Contents/Resources/game",
        ),
        ("linux", ".local/share/Steam", "GOG Games/Tomb Raider 2/game"),
    ],
)
def test_each_systems_stores_are_searched(system, steam, gog, places, tmp_path):
    library = tmp_path / "other disk"
    text = f'"libraryfolders" {{ "1" {{ "path"\t\t{json.dumps(str(library))} }} }}'
    put(tmp_path / steam / "config", {"libraryfolders.vdf": text.encode()})
    common = tmp_path / steam / "steamapps/common"
    quake = games.quake(common)
    for folder in ("Quake/hipnotic", "Quake/rerelease/ID1", "Not a Game/id1"):
        put(common / folder / "PAK0.PAK", {})
    games.quake2(library / "steamapps/common")
    nwn = games.nwn(library / "steamapps/common")
    (tmp_path / "user").mkdir()
    put(tmp_path / gog / "DATA", {"WALL.TR2": b""})
    found = _installs.find(places(system))
    assert [each.name for each in found] == [
        *("Neverwinter Nights: Enhanced Edition", "Quake", "Quake: hipnotic"),
        *("Quake (re-release)", "Quake II", "Tomb Raider 2"),
    ]
    assert found[0][1:] == (nwn, (tmp_path / "user",))
    assert found[1].path == quake
    assert all(oldbones.open_game(*each.more, each.path).sources for each in found)


def test_beamdogs_list_is_read_and_damaged_lists_are_passed_over(places, tmp_path):
    usual = places("linux")
    put(usual.steam[0] / "config", {"libraryfolders.vdf": b'\xff"path" "a\0b" "path" "'})
    for text in (b"", b"[1]", b'{"folders": [1]}'):
        put(usual.beamdog, {"settings.json": text})
        assert _installs.find(usual) == []
    install = games.nwn(tmp_path).rename(tmp_path / "00785")
    put(usual.beamdog, {"settings.json": json.dumps({"folders": [str(tmp_path)]}).encode()})
    assert [each.path for each in _installs.find(usual)] == [install]

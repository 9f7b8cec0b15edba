"""Finds the games that Steam, GOG and Beamdog have installed on this computer.

A folder is told by what it holds, since the stores name it differently in each edition.
"""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from . import _files
from ._errors import Error

_LIKELY_NAME = re.compile(r"quake|neverwinter|nwn|tomb ?raider|^00\d{3}$", re.IGNORECASE)
_LIBRARY = re.compile(r'"path"\s+"((?:[^"\\]|\\.)*)"')
_QUAKES = {"id1": "Quake", "baseq2": "Quake II"}
_LEVELS = (".phd", ".tr2", ".tr4", ".trc")
_NWN = "Neverwinter Nights"


class Install(NamedTuple):
    name: str
    path: Path
    #: The game looks in these folders first.
    more: tuple[Path, ...] = ()


class Places(NamedTuple):
    """Holds where one system keeps things. Any of them may be missing."""

    steam: list[Path]
    #: Each game is a folder in one of these.
    shelves: list[Path]
    games: list[Path]
    beamdog: Path
    nwn_user: Path


def _entries(folder: Path) -> dict[str, Path]:
    """Returns what a folder holds, by names in lower case. One that can't be read is empty."""
    try:
        return {path.name.lower(): path for path in sorted(folder.iterdir())}
    except (OSError, ValueError):
        return {}


def _registered(key: str, value: str, of_subkeys: bool = False) -> list[Path]:
    """Returns the paths that Windows' registry has at a key, or at each key below it."""
    found: list[Path] = []
    if sys.platform == "win32":
        import winreg

        root, _, rest = key.partition("\\")
        with suppress(OSError), winreg.OpenKey(getattr(winreg, root), rest) as opened:
            if not of_subkeys:
                return [Path(str(winreg.QueryValueEx(opened, value)[0]))]
            for index in range(winreg.QueryInfoKey(opened)[0]):
                found += _registered(f"{key}\\{winreg.EnumKey(opened, index)}", value)
    return found


def _on_windows(home: Path) -> Places:
    programs = Path(os.environ.get("PROGRAMFILES(X86)", "C:/Program Files (x86)"))
    drive = Path(os.environ.get("SYSTEMDRIVE", "C:") + "/")
    software = "HKEY_CURRENT_USER\\Software"
    shell = rf"{software}\Microsoft\Windows\CurrentVersion\Explorer\Shell Folders"
    documents = [*_registered(shell, "Personal"), home / "Documents"][0]
    return Places(
        [*_registered(rf"{software}\Valve\Steam", "SteamPath"), programs / "Steam"],
        [drive / "GOG Games", programs / "GOG Galaxy/Games", programs / "GOG.com"],
        _registered(r"HKEY_LOCAL_MACHINE\SOFTWARE\WOW6432Node\GOG.com\Games", "path", True),
        Path(os.environ.get("APPDATA", home / "AppData/Roaming"), "Beamdog Client"),
        documents / _NWN,
    )


def usual_places(system: str, home: Path) -> Places:
    """Returns the places of a system that is named as in `sys.platform`."""
    if system == "win32":
        return _on_windows(home)
    if system == "darwin":
        support = home / "Library/Application Support"
        shelves = [Path("/Applications"), home / "Applications", home / "GOG Games"]
        user = home / "Documents" / _NWN
        return Places([support / "Steam"], shelves, [], support / "Beamdog Client", user)
    homes = (home, home / ".var/app/com.valvesoftware.Steam", home / "snap/steam/common")
    return Places(
        [*(each / ".local/share/Steam" for each in homes), home / ".steam/steam"],
        [home / "GOG Games", home / "Games", home / "Games/Heroic"],
        [],
        home / ".config/Beamdog Client",
        home / ".local/share" / _NWN,
    )


def _text(path: Path) -> str:
    with suppress(Error):
        return _files.read(path).decode("utf-8-sig", "replace")
    return ""


def _steam_shelves(steam: Path) -> Iterator[Path]:
    texts = (_text(steam / each / "libraryfolders.vdf") for each in ("config", "steamapps"))
    libraries = [re.sub(r"\\(.)", r"\1", each) for each in _LIBRARY.findall("".join(texts))]
    return (each / "steamapps/common" for each in (steam, *map(Path, libraries)))


def _beamdog_shelves(client: Path) -> list[Path]:
    with suppress(ValueError, TypeError, KeyError):
        return [Path(each) for each in json.loads(_text(client / "settings.json"))["folders"]]
    return []


def _has_paks(folder: Path) -> bool:
    return any(name.endswith((".pak", ".pk3", ".pkz")) for name in _entries(folder))


def _quakes(folder: Path, edition: str = "") -> Iterator[Install]:
    """Yields the game, and the mission packs and mods beside it."""
    entries = _entries(folder)
    for base, title in _QUAKES.items():
        if base in entries and _has_paks(entries[base]):
            yield Install(title + edition, entries[base])
            for name, mod in entries.items():
                if name not in _QUAKES and _has_paks(mod):
                    yield Install(f"{title}{edition}: {mod.name}", mod)


def _installs_in(folder: Path, name: str, places: Places) -> Iterator[Install]:
    entries = _entries(folder)
    yield from _quakes(folder)
    if "rerelease" in entries:
        yield from _quakes(entries["rerelease"], " (re-release)")
    data = _entries(entries["data"]) if "data" in entries else {}
    if "nwn_base.key" in data:
        user = (places.nwn_user,) if os.path.isdir(places.nwn_user) else ()
        yield Install(f"{_NWN}: Enhanced Edition", folder, user)
    elif "chitin.key" in entries and "nwn.ini" in entries:
        # The other games of BioWare have a chitin.key too.
        yield Install(_NWN, folder)
    elif any(each.endswith(_LEVELS) for each in data):
        yield Install(name, folder)


def find(places: Places | None = None) -> list[Install]:
    """Returns the installed games and their mods. A folder that can't be read has none."""
    places = places or usual_places(sys.platform, Path.home())
    shelves = [shelf for steam in places.steam for shelf in _steam_shelves(steam)]
    shelves += places.shelves + _beamdog_shelves(places.beamdog)
    folders = (each for shelf in dict.fromkeys(shelves) for each in _entries(shelf).values())
    found: dict[object, Install] = {}
    for folder in (*folders, *places.games):
        # GOG's installers for Linux and macOS put a game further down.
        for inner in ("", "game", "Contents/Resources", "Contents/Resources/game"):
            if folder in places.games or _LIKELY_NAME.search(folder.name):
                for each in _installs_in(folder / inner, folder.name.removesuffix(".app"), places):
                    found.setdefault(_files.identity(each.path), each)
    return sorted(found.values(), key=lambda each: each.name.split(":"))

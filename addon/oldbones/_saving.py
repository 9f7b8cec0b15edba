"""Turns a document into files on disk."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

from . import _core, _files, _parts, _pictures
from ._errors import about, printable
from ._loading import Source, find_companions
from ._resolver import Resolver, folded, legible

_GAME_FOLDERS = ("models", "players")
# Windows takes these for devices, with any extension.
_DEVICES = {
    "con",
    "prn",
    "aux",
    "nul",
    *(f"{port}{n}" for port in ("com", "lpt") for n in range(10)),
}


def _quake2_options(resolver: Resolver) -> _parts.Attributes:
    """What a Quake II game folder around the target tells: the skins' path and the palette."""
    options: _parts.Attributes = {}
    steps = resolver.folder.parts
    starts = [index for index, step in enumerate(steps) if step.lower() in _GAME_FOLDERS]
    if starts:
        options["skin_folder"] = "".join(f"{step}/" for step in steps[starts[-1] :])
    if colormap := resolver.find("pics/colormap.pcx"):
        options["palette"] = _pictures.decode(colormap).palette.tobytes()
    return options


def encode(
    document: _core.Handle,
    base: _core.Handle | None,
    format: str,
    path: Path,
    options: _parts.Attributes | None = None,
    source: Source | None = None,
) -> tuple[dict[str, bytes], list[str]]:
    """The file and its companions by name, and the warnings.

    Files that the writer reads, such as supermodels, are the source's, or else are looked for
    beside the target and where the source's were.
    """
    resolver = Resolver(path.parent, [source.path.parent, *source.search] if source else [])
    needs = _core.needs_to_write(document, format)
    known = source.companions if source else {}
    companions = known | find_companions(needs, resolver, known)
    options = (_quake2_options(resolver) if format == "md2" else {}) | (options or {})
    options["source"] = source.path.name if source else ""
    with about(path):
        files, warnings = _core.write(document, base, format, path.name, options, companions)
    if source and source.path.name != path.name and source.path.parent == resolver.folder:
        warnings += [
            f"{file.name} is replaced, which changes {source.path.name} too"
            for file in files
            if known.get(file.name.lower(), file.bytes) != file.bytes
        ]
    last = {folded(file.name): file.bytes for file in files}
    warnings += [
        f"two different files would be named {printable(file.name)}, so only the last is written"
        for file in files
        if last[folded(file.name)] != file.bytes
    ]
    return {file.name: file.bytes for file in files}, list(dict.fromkeys(warnings))


def _place_of_companion(name: str, path: Path, resolver: Resolver) -> Path:
    """Its name may come from a file, so it must be a name and no more."""
    is_device = sys.platform == "win32" and name.partition(".")[0].strip().lower() in _DEVICES
    if Path(name).name != name or name in ("", ".."):
        raise _core.Error(f'"{printable(name)}" is a path, not the name of a file beside it')
    if is_device:
        raise _core.Error(f'Windows allows no file named "{printable(name)}"; rename that part')
    # Only Linux takes any bytes for a name.
    new = path.parent / (name if sys.platform == "linux" else legible(name))
    return new if os.path.lexists(new) else resolver.entry(path.parent, name) or new


def _require_inside(companion: Path, path: Path) -> None:
    real = Path(os.path.realpath(companion))
    if real.parent not in (
        Path(os.path.realpath(path.parent)),
        Path(os.path.realpath(path)).parent,
    ):
        raise _core.Error(
            f"{printable(companion.name)} is a link to {printable(str(real))}, outside its folder; "
            "remove the link, or save elsewhere"
        )


def write(path: Path, files: Mapping[str, bytes]) -> None:
    """Companions that differ replace their namesakes in any case. The file itself goes last."""
    resolver, beside = Resolver(path.parent), {}
    with about(path):
        for name in (name for name in files if name != path.name):
            place = _place_of_companion(name, path, resolver)
            if not _files.holds(place, files[name]):
                _require_inside(place, path)
                beside[place] = files[name]
    _files.write_all({**beside, path: files[path.name]})


def save(
    document: _core.Handle,
    base: _core.Handle | None,
    format: str,
    path: Path,
    options: _parts.Attributes | None = None,
    source: Source | None = None,
) -> list[str]:
    files, warnings = encode(document, base, format, path, options, source)
    if source and (format == "md2" or path.suffix.lower() == ".cfg"):
        pictures, notes = _pictures.left_behind(document, source, path.parent)
        files, warnings = pictures | files, warnings + notes
    write(path, files)
    return warnings

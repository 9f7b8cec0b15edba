"""Turns a document into files on disk."""

from collections.abc import Mapping
from pathlib import Path

from . import _core, _files, _parts, _pictures
from ._errors import about
from ._loading import Source, find_companions
from ._resolver import Resolver

_GAME_FOLDERS = ("models", "players")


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
    return {file.name: file.bytes for file in files}, list(dict.fromkeys(warnings))


def write(path: Path, files: Mapping[str, bytes]) -> None:
    """Companions replace their namesakes in any case. The file itself goes last."""
    present = Resolver(path.parent).listing(path.parent)
    beside = {
        present.get(name.lower(), path.parent / name): data
        for name, data in files.items()
        if name != path.name
    }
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
    write(path, files)
    return warnings

"""Saves an unedited glTF as its own bytes, and says what an edited one loses."""

from pathlib import Path, PurePosixPath
from urllib.parse import quote

from . import _core, _files, _gltf_container, _parts
from ._loading import Source, linked_files
from ._messages import Message, coded
from ._resolver import folded, parts_of


def _companions(source: Source, path: Path, renames: dict[str, str]) -> dict[str, _parts.Companion]:
    """Returns the files that must go beside the target, by their paths in the source."""
    found, taken = dict[str, _parts.Companion](), set[str]()
    is_at_home = _files.is_same(source.path.parent, path.parent)
    for link, data in linked_files(source.data, source.companions).items():
        if is_at_home and _files.holds(source.path.parent / link, data):
            continue
        own = PurePosixPath(parts_of(link)[-1])
        wanted = own.name
        while folded(wanted) in taken:
            wanted = f"{len(found)}_{wanted}"
        taken.add(folded(wanted))
        found[link] = _parts.Companion(
            wanted=wanted,
            name=renames.get(wanted, wanted),
            bytes=data,
            naming=_parts.Naming.FREE,
            spare_start=f"{path.stem}_{PurePosixPath(wanted).stem}",
            spare_end=own.suffix,
        )
    return found


def as_it_was(
    source: Source, path: Path, renames: dict[str, str]
) -> tuple[bytes, list[_parts.Companion]]:
    """Returns the file and its companions. Only the URIs of those that get another name change."""
    companions = _companions(source, path, renames)
    if all(link.removeprefix("./") == each.name for link, each in companions.items()):
        return source.data, list(companions.values())
    tree = _gltf_container.tree_of(_gltf_container.split(source.data)[0])
    for owner, link in _gltf_container.links(tree):
        if link in companions:
            owner["uri"] = quote(companions[link].name, errors="surrogateescape")
    return _gltf_container.with_tree(source.data, tree), list(companions.values())


def loss_warnings(document: _core.Handle) -> list[Message]:
    """Warns of what its file had, and a glTF that is written anew has not."""
    own = (each.attributes for each in _core.to_parts(document).models)
    lists = (str(each.get(name, "")) for each in own for name in ("unread", "unread_details"))
    names = ", ".join(filter(None, lists))
    text = f"its file also holds these, which are left out: {names}"
    return [coded("extras-lost", text)] if names else []

"""Finds the meshes that a model borrows from others of its file, as Lara wears her skin."""

from . import _core, _parts


def source_of(mesh: _parts.Mesh) -> tuple[int, int] | None:
    source = mesh.attributes.get("borrowed")
    return (int(source[0]), int(source[1])) if isinstance(source, tuple) else None


def sources(handle: _core.Handle, chosen: list[int], with_generated: bool = False) -> list[int]:
    """Returns the other models whose meshes the chosen ones show, or that theirs are made from."""
    found = (source_of(mesh) for index in chosen for mesh in _core.assemble(handle, index).meshes)
    return sorted(
        {source[0] for source in found if source and (with_generated or source[1] >= 0)}
        - set(chosen)
    )

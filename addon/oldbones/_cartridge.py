"""Finds the sprite banks of the Picotron cartridge that a file is in."""

import os
from pathlib import Path

from ._loading import Source, key_of
from ._resolver import Resolver, folded


def _is_cartridge(root: Path, resolver: Resolver, is_near: bool) -> bool:
    banks = resolver.entry(root, "gfx")
    has_banks = bool(banks and resolver.has_any(banks, ".gfx"))
    has_code = resolver.entry(root, "main.lua") is not None
    # Further up, either name alone may be anything's.
    signs = (has_banks or has_code) if is_near else (has_banks and has_code)
    return signs or folded(root.suffix) == ".p64"


def _stays_with_namesake(source: Source, folder: Path) -> bool:
    has_namesake = key_of(f"{source.path.stem}.gfx") in source.companions
    return has_namesake and "gfx/0.gfx" not in source.companions and source.path.parent == folder


def bank_folder(resolver: Resolver, source: Source | None) -> str | None:
    """Returns the way from the resolver's folder to its cartridge's `gfx`, which need not exist.

    There is none outside a cartridge, or for a file that stays beside the bank of its own name.
    """
    if source and _stays_with_namesake(source, resolver.folder):
        return None
    folder = Path(os.path.normpath(resolver.folder))
    for up, root in enumerate([folder, *folder.parents]):
        if _is_cartridge(root, resolver, up < 2):
            found = resolver.entry(root, "gfx")
            return "../" * up + (found.name if found else "gfx")
    return "../gfx" if folded(folder.name) == "anm" else None


def is_run_by_code(bank: Path, resolver: Resolver) -> bool:
    """Tells whether a bank's cartridge has a program, which may draw any of its sprites."""
    return resolver.entry(bank.parent.parent, "main.lua") is not None

"""Asks a program that we didn't write what it reads from a file. See docs/judges.md."""

import sys
from pathlib import Path

import pytest

from . import assimp, assimp_md3, darkplaces, libcal3d, rollnw

_JUDGES = {
    "assimp": assimp,
    "assimp-md3": assimp_md3,
    "darkplaces": darkplaces,
    "libcal3d": libcal3d,
    "rollnw": rollnw,
}


def read(judge, path, **options):
    """The `Reading` that the judge gives. The test fails if it is missing or refuses the file."""
    if sys.platform != "linux" and judge != "rollnw":
        pytest.skip(f"set-up installs {judge} on Linux only")
    return _JUDGES[judge].read(Path(path).absolute(), **options)

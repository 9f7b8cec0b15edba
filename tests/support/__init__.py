"""What the Python and Blender tests share."""

import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "samples"
KNIGHT_MD2 = SAMPLES / "quake2" / "knight.md2"
KNIGHT_MDL = SAMPLES / "quake" / "knight.mdl"

# Real game files can't be redistributed, so tests of them skip where there are none.
CORPUS = Path(os.environ.get("OLDBONES_CORPUS", ROOT.parent / "shared" / "corpus"))


def corpus_files(family, *names):
    """Parameters of one path each, for tests that are too slow for all of them."""
    absent = pytest.mark.skipif(not (CORPUS / family).is_dir(), reason="there is no corpus")
    return [pytest.param(CORPUS / family / name, id=name, marks=absent) for name in names]


def corpus_cases(family):
    """Parameters of (path, facts, poses)."""
    folder = CORPUS / family
    if not folder.is_dir():
        return [pytest.param(None, None, None, marks=pytest.mark.skip(reason="there is no corpus"))]
    poses = json.loads((folder / "poses.json").read_text())
    facts = json.loads((folder / "expected.json").read_text())
    return [
        pytest.param(folder / name, facts[name], poses.get(name, []), id=name) for name in facts
    ]

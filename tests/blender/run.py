"""Runs these tests inside Blender. scripts/in_blender.py starts it."""

import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "build" / "pytest"))
sys.path.append(str(HERE / "helpers"))
sys.dont_write_bytecode = True

import bpy  # noqa: E402
import pytest  # noqa: E402

print("Blender", bpy.app.version_string)
sys.exit(pytest.main([str(HERE), *sys.argv[1:]]))

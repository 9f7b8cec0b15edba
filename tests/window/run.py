"""Runs these tests in Blender's window. `scripts/in_blender.py --window` starts it."""

import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "build" / "pytest"))
sys.path += [str(HERE / "harness"), str(HERE.parent / "blender" / "helpers")]
sys.dont_write_bytecode = True

import bpy  # noqa: E402
import drawn  # noqa: E402
import loop  # noqa: E402
import pytest  # noqa: E402
import user  # noqa: E402

print("Blender", bpy.app.version_string)
drawn.watch()
user.set_preferences()
loop.run_beside(lambda: pytest.main([str(HERE), *sys.argv[1:]]))

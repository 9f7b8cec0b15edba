"""Runs a script in Blender with the extension installed: in_blender.py ZIP SCRIPT [ARGUMENT...].

Blender is $BLENDER (the application, or a Python that has the bpy module), else a 4.2 or later on
PATH, else this Python's bpy module. It gets an empty scene and a profile of its own.
"""

import importlib.util
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

OLDEST = (4, 2)


def application_version(program: str) -> tuple[int, ...] | None:
    answer = subprocess.run([program, "--version"], capture_output=True, text=True, check=False)
    found = re.search(r"^Blender (\d+)\.(\d+)", answer.stdout, re.MULTILINE)
    return tuple(map(int, found.groups())) if found else None


def find_blender() -> list[str]:
    """The start of a command that runs a Python file."""
    program = os.environ.get("BLENDER")
    if program and not shutil.which(program):
        sys.exit(f"BLENDER={program} is no program")
    if not program and shutil.which("blender") and (application_version("blender") or ()) >= OLDEST:
        program = "blender"
    if program and application_version(program):
        return [program, "--background", "--factory-startup", "--python-exit-code", "1", "--python"]
    if not (program or importlib.util.find_spec("bpy")):
        sys.exit("There is no Blender 4.2 or later: put one on PATH, or name it with BLENDER=")
    return [program or sys.executable]


def launch(arguments: list[str]) -> int:
    with tempfile.TemporaryDirectory() as profile:
        environment = {**os.environ, "BLENDER_USER_RESOURCES": profile}
        # oldbones must come from the zip.
        environment.pop("PYTHONPATH", None)
        return subprocess.call([*find_blender(), __file__, "--", *arguments], env=environment)


def run_inside(archive: str, script: str, *arguments: str) -> None:
    import bpy

    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.extensions.package_install_files(
        filepath=str(Path(archive).absolute()), repo="user_default", enable_on_install=True
    )
    sys.argv = [script, *arguments]
    sys.path.insert(0, str(Path(script).absolute().parent))
    runpy.run_path(script, run_name="__main__")


def status_inside(arguments: list[str]) -> int:
    try:
        run_inside(*arguments)
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
        return int(bool(stop.code))
    except Exception:
        traceback.print_exc()
        return 1
    return 0


if __name__ == "__main__":
    if "--" not in sys.argv:
        sys.exit(launch(sys.argv[1:]))
    status = status_inside(sys.argv[sys.argv.index("--") + 1 :])
    sys.stdout.flush()
    sys.stderr.flush()
    # The bpy module before 4.4 crashes when Python shuts down.
    os._exit(status)

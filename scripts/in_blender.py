"""Runs a script in Blender with the extension installed: in_blender.py ZIP SCRIPT [ARGUMENT...].

Blender is $BLENDER (the application, or a Python that has the bpy module), else a 4.2 or later on
PATH, else this Python's bpy module. It gets an empty scene and a profile of its own.

With --window before ZIP it opens a window under Xvfb, which takes simulated events, and the script
must end Blender. The bpy module has no window, so Debian's application is set up in its place.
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
RUN_PYTHON = ("--factory-startup", "--python-exit-code", "1", "--python")
SCREEN = ("900", "1100")


def application_version(program: str) -> tuple[int, ...] | None:
    answer = subprocess.run([program, "--version"], capture_output=True, text=True, check=False)
    found = re.search(r"^Blender (\d+)\.(\d+)", answer.stdout, re.MULTILINE)
    return tuple(map(int, found.groups())) if found else None


def find_application(needs_window: bool = False) -> str | None:
    program = os.environ.get("BLENDER")
    if program and not shutil.which(program):
        sys.exit(f"BLENDER={program} is no program")
    if program and application_version(program):
        return program
    if program and not needs_window:
        return None
    is_recent = shutil.which("blender") and (application_version("blender") or ()) >= OLDEST
    return "blender" if is_recent else None


def without_window() -> list[str]:
    """The start of a command that runs a Python file."""
    if program := find_application():
        return [program, "--background", *RUN_PYTHON]
    if not (os.environ.get("BLENDER") or importlib.util.find_spec("bpy")):
        sys.exit("There is no Blender 4.2 or later: put one on PATH, or name it with BLENDER=")
    return [os.environ.get("BLENDER") or sys.executable]


def with_window(screen_folder: str) -> list[str]:
    """The same for a window, whose pixels Xvfb keeps in that folder."""
    fetch = Path(__file__).with_name("debian_blender.sh")
    program = find_application(needs_window=True)
    if not program:
        fetched = subprocess.run([fetch], stdout=subprocess.PIPE, text=True, check=False)
        program = fetched.stdout.strip() or sys.exit("Debian's Blender could not be set up")
    server = f"-screen 0 {'x'.join(SCREEN)}x24 -fbdir {screen_folder}"
    return [
        *("xvfb-run", "--auto-servernum", "--server-args", server, program, "-noaudio"),
        *("--enable-event-simulate", "--window-geometry", "0", "0", *SCREEN, *RUN_PYTHON),
    ]


def launch(arguments: list[str]) -> int:
    with tempfile.TemporaryDirectory() as profile:
        environment = {**os.environ, "BLENDER_USER_RESOURCES": profile}
        # oldbones must come from the zip.
        environment.pop("PYTHONPATH", None)
        if arguments[0] == "--window":
            command, arguments = with_window(profile), arguments[1:]
            environment |= {"OLDBONES_SCREEN": profile, "WAYLAND_DISPLAY": ""}
        else:
            command = without_window()
        return subprocess.call([*command, __file__, "--", *arguments], env=environment)


def run_inside(archive: str, script: str, *arguments: str) -> None:
    import bpy

    if bpy.app.background:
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
    # A window's script has only begun. The bpy module before 4.4 crashes when Python shuts down.
    if status or "OLDBONES_SCREEN" not in os.environ:
        os._exit(status)

"""Runs a judge in a process of its own, so that its crash fails one test and no more."""

import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent


@contextmanager
def scratch_folder():
    """Judges work on copies here, since some can't open a path with spaces or rare letters."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def run(*command, folder, further_tries=0):
    """What the program printed. Only a segmentation fault gets the `further_tries`."""
    try:
        answer = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=120,
        )
    except FileNotFoundError:
        pytest.fail(f"{command[0]} is missing; scripts/setup.sh installs it", pytrace=False)
    if further_tries and answer.returncode == 128 + signal.SIGSEGV:
        return run(*command, folder=folder, further_tries=further_tries - 1)
    if answer.returncode:
        said = answer.stdout[-2000:] + answer.stderr[-2000:]
        pytest.fail(f"{command[0]} ended with status {answer.returncode}:\n{said}", pytrace=False)
    return answer.stdout

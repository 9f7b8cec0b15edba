"""Builds the C core as one limited-API module. All else is in pyproject.toml."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup

CGLM_MISSING = """oldbones needs the headers of cglm. Install them with
    sudo apt-get install libcglm-dev pkg-config     (Debian, Ubuntu)
    brew install cglm pkg-config                    (macOS)
or set CGLM_INCLUDE_DIR to the folder that holds cglm/cglm.h."""


def cglm_flags() -> list[str]:
    if folder := os.environ.get("CGLM_INCLUDE_DIR"):
        if not Path(folder, "cglm", "cglm.h").is_file():
            sys.exit(CGLM_MISSING)
        return ["-isystem", folder]
    try:
        return shlex.split(subprocess.check_output(["pkg-config", "--cflags", "cglm"], text=True))
    except (OSError, subprocess.CalledProcessError):
        sys.exit(CGLM_MISSING)


def files(pattern: str) -> list[str]:
    return sorted(path.as_posix() for path in Path("csrc").rglob(pattern))


# Without contraction into fused multiply-adds, every processor writes the same bytes.
FLAGS = ["-std=c11", "-O3", "-g0", "-Wall", "-Wextra", "-fvisibility=hidden", "-ffp-contract=off"]

setup(
    ext_modules=[
        Extension(
            "oldbones._core",
            sources=files("*.c"),
            depends=files("*.h"),
            include_dirs=["csrc"],
            libraries=[] if sys.platform == "win32" else ["m"],
            define_macros=[("Py_LIMITED_API", "0x030B0000")],
            extra_compile_args=[*FLAGS, *cglm_flags()],
            py_limited_api=True,
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)

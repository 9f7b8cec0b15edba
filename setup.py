"""Builds the C core as one limited-API module. All else is in pyproject.toml.

OLDBONES_PLATFORM names a platform to build for with Zig, from any other. Windows always builds
with Zig, since MSVC lacks the vector types and attributes that the core uses.
"""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.sdist import sdist

# Zig's target and the wheel's tag. The systems are the oldest that Blender 4.2 runs on.
PLATFORMS = {
    "linux-x64": ("x86_64-linux-gnu.2.28", "manylinux_2_28_x86_64"),
    "windows-x64": ("x86_64-windows-gnu", "win_amd64"),
    "macos-arm64": ("aarch64-macos.11.0", "macosx_11_0_arm64"),
    "macos-x64": ("x86_64-macos.11.0", "macosx_11_0_x86_64"),
}
FLAGS = [
    *shlex.split(Path("csrc/flags.txt").read_text(), comments=True),
    *("-O3", "-g0", "-fvisibility=hidden"),
]
# Where Debian, vcpkg, and Homebrew or cglm's own source have its licence, beside `include`.
NOTICES = ("share/doc/libcglm-dev/copyright", "share/cglm/copyright", "LICENSE")
# A source archive carries cglm here, laid out as in cglm's own source. The repository does not.
CARRIED = Path("third_party/cglm")
CGLM_MISSING = """oldbones needs the headers of cglm. Install them with
    sudo apt-get install libcglm-dev pkg-config     (Debian, Ubuntu)
    brew install cglm pkg-config                    (macOS)
    vcpkg install cglm:x64-windows                  (Windows)
and on Windows, or without pkg-config, set CGLM_INCLUDE_DIR to the folder that holds cglm/cglm.h."""


def cglm_folder() -> Path:
    query = ["pkg-config", "--variable=includedir", "cglm"]
    carried = str(CARRIED / "include") if CARRIED.is_dir() else None
    try:
        folder = os.environ.get("CGLM_INCLUDE_DIR") or carried
        folder = folder or subprocess.check_output(query, text=True)
    except (OSError, subprocess.CalledProcessError):
        sys.exit(CGLM_MISSING)
    cglm = Path(folder.strip(), "cglm")
    return cglm if (cglm / "cglm.h").is_file() else sys.exit(CGLM_MISSING)


def cglm_notice() -> Path | None:
    """cglm is compiled in, and its licence asks that its notice go along."""
    places = (CGLM.parent.parent / each for each in NOTICES)
    return next(filter(Path.is_file, places), None)


def zig_platform() -> str | None:
    native = sysconfig.get_platform().replace("win-amd64", "windows-x64")
    platform = os.environ.get("OLDBONES_PLATFORM") or (native if sys.platform == "win32" else None)
    if platform and platform not in PLATFORMS:
        sys.exit(f"oldbones can't be built for {platform}, only for {', '.join(PLATFORMS)}")
    return platform


def zig(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "ziglang", *arguments], check=True)


def import_library(folder: Path, dll: str, exports: list[str]) -> Path:
    """It is only a list of names, so the DLL itself is not needed."""
    names, library = folder / f"{dll}.def", folder / f"{dll}.lib"
    names.write_text("\n".join([f"LIBRARY {dll}.dll", "EXPORTS", *exports]))
    zig("dlltool", "-m", "i386:x86-64", "-d", names, "-l", library)
    return library


def windows_libraries(folder: Path) -> list[Path]:
    import abi3info

    stable_abi = [symbol.name for symbol in abi3info.FUNCTIONS]
    stable_abi += [f"{symbol.name} DATA" for symbol in abi3info.DATAS]
    return [
        import_library(folder, "python3", stable_abi),
        # Otherwise Zig links its own, of which some go a byte at a time.
        import_library(folder, "ucrtbase", ["memcmp", "memcpy", "memmove", "memset"]),
    ]


class Build(build_ext):
    def run(self) -> None:
        self.build_core()
        if notice := cglm_notice():
            package = Path(self.build_lib, "oldbones")
            package.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(notice, package / "LICENSE-cglm")

    def build_core(self) -> None:
        super().run()


class ZigBuild(Build):
    def get_ext_filename(self, fullname: str) -> str:
        return str(Path(*fullname.split("."))) + (".pyd" if "windows" in PLATFORM else ".abi3.so")

    def build_core(self) -> None:
        # Copies, so that no header of this system's C library is within reach.
        headers = Path(self.build_temp, "include")
        shutil.rmtree(headers, ignore_errors=True)
        shutil.copytree(sysconfig.get_path("include"), headers)
        shutil.copytree(CGLM, headers / "cglm")
        shutil.copy("csrc/python/pyconfig.h.in", headers / "pyconfig.h")
        linking: list[str | Path] = ["-shared", "-s"]
        if "windows" in PLATFORM:
            linking += windows_libraries(Path(self.build_temp))
        if "macos" in PLATFORM:
            linking += ["-undefined", "dynamic_lookup"]
        (core,) = self.extensions
        target = Path(self.get_ext_fullpath(core.name))
        # Built apart, since the linker leaves other files beside it.
        module = Path(self.build_temp, target.name)
        compiling = ["-target", PLATFORMS[PLATFORM][0], *FLAGS, "-isystem", headers]
        zig("cc", *compiling, *core.sources, *linking, "-o", module)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(module, target)


class SourceArchive(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        """Adds cglm, so that the archive builds where that is not installed."""
        notice = cglm_notice()
        if not notice:
            places = ", ".join(NOTICES)
            sys.exit(f"cglm's licence must go along, but {CGLM.parent.parent} has none of {places}")
        # In an unpacked archive these may be listed, and would be linked and then written over.
        own = [each for each in files if CARRIED not in Path(each).parents]
        super().make_release_tree(base_dir, own)
        shutil.copytree(CGLM, base_dir / CARRIED / "include/cglm", dirs_exist_ok=True)
        shutil.copyfile(notice, base_dir / CARRIED / "LICENSE")


def files(pattern: str) -> list[str]:
    return sorted(path.as_posix() for path in Path("csrc").rglob(pattern))


CGLM, PLATFORM = cglm_folder(), zig_platform()
OPTIONS = {"bdist_wheel": {"py_limited_api": "cp311"}}
if PLATFORM:
    OPTIONS["bdist_wheel"]["plat_name"] = PLATFORMS[PLATFORM][1]
    OPTIONS["build"] = {"build_base": f"build/{PLATFORM}"}

setup(
    ext_modules=[
        Extension(
            "oldbones._core",
            sources=files("*.c"),
            depends=[*files("*.h"), "csrc/flags.txt"],
            libraries=["m"],
            # The carried copy wins over an installed one. Any other folder comes last of all,
            # since it may be the system's own.
            extra_compile_args=[
                *FLAGS,
                "-isystem" if CARRIED in CGLM.parents else "-idirafter",
                str(CGLM.parent),
            ],
            py_limited_api=True,
        )
    ],
    cmdclass={"build_ext": ZigBuild if PLATFORM else Build, "sdist": SourceArchive},
    options=OPTIONS,
)

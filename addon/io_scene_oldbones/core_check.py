"""Finds out whether the wheel with the C core loads and is this extension's own."""

import sys
import tomllib
from pathlib import Path


def _own_version() -> str | None:
    """Returns the manifest's version. A checkout has none: it is added when the zip is made."""
    manifest = Path(__file__).with_name("blender_manifest.toml")
    return tomllib.loads(manifest.read_text("utf-8")).get("version")


def _fitting_zip(version: str | None) -> str:
    import platform
    import sysconfig

    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    # We need Blender's processor, which under emulation is not the machine's.
    machine = sysconfig.get_platform() if system == "windows" else platform.machine()
    processor = "arm64" if machine.endswith(("arm64", "aarch64")) else "x64"
    name = f"oldbones-{version or '*'}-{system}_{processor}.zip"
    return name if system == "macos" or processor == "x64" else f"{name}, built from the source"


def _advice() -> list[str]:
    version = _own_version()
    try:
        import oldbones

        found = oldbones.__version__
    except Exception as error:  # A damaged wheel can raise anything.
        cause = f"{type(error).__name__}: {error}"
        trouble = "oldbones can't load its compiled core."
        step = "Uninstall oldbones, restart Blender, and install"
    else:
        if version in (None, found):
            return []
        cause = f"It was loaded from {Path(oldbones.__file__).parent}"
        trouble = f"oldbones {version} has the core of version {found}."
        step = "Restart Blender. If this stays, uninstall oldbones and install"
    return [trouble, step, f"{_fitting_zip(version)}.", cause]


#: These lines say what is wrong and what to do, and the last gives the cause. None means all is
#: well.
ADVICE = _advice()

"""Packs the Blender extension with a wheel: make_zip.py WHEEL OUTPUT_FOLDER."""

import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXTENSION = ROOT / "addon" / "io_scene_oldbones"
MANIFEST = "blender_manifest.toml"


def blender_platform(wheel_tag: str) -> str:
    system = (
        "windows" if wheel_tag.startswith("win") else "macos" if "macos" in wheel_tag else "linux"
    )
    return f"{system}-{'arm64' if wheel_tag.endswith(('arm64', 'aarch64')) else 'x64'}"


def make_zip(wheel: Path, folder: Path) -> Path:
    _, version, *_, tag = wheel.stem.split("-")
    platform = blender_platform(tag)
    generated = (
        f'version = "{version}"\nplatforms = ["{platform}"]\nwheels = ["./wheels/{wheel.name}"]\n'
    )
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"oldbones-{version}-{platform.replace('-', '_')}.zip"
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(MANIFEST, generated + (EXTENSION / MANIFEST).read_text("utf-8"))
        archive.write(wheel, f"wheels/{wheel.name}")
        archive.write(ROOT / "LICENSE", "LICENSE")
        for path in sorted(EXTENSION.rglob("*.py")):
            archive.write(path, path.relative_to(EXTENSION).as_posix())
    return target


if __name__ == "__main__":
    print(make_zip(Path(sys.argv[1]), Path(sys.argv[2])))

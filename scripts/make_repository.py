"""Has Blender validate a folder's zips and write their index: make_repository.py FOLDER.

in_blender.py starts it. The bpy module has no command line, so this calls the code behind it.
"""

import sys
from pathlib import Path

from bl_pkg.cli import blender_ext


def extension_command(*arguments: str) -> None:
    if blender_ext.main(list(arguments)):
        sys.exit(f"blender --command extension {' '.join(arguments)} failed")


for archive in sorted(Path(sys.argv[1]).glob("*.zip")):
    extension_command("validate", str(archive))
extension_command("server-generate", "--repo-dir", sys.argv[1], "--html")

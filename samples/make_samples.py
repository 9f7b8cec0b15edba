"""Writes our sample models: make_samples.py [FOLDER]. By default they go beside this script."""

import sys
from dataclasses import replace
from pathlib import Path

from oldbones import _core, _parts, _saving
from workshop import (
    blunderbuss,
    for_cal3d,
    for_nwn,
    for_picotron,
    for_quake3,
    for_tomb,
    knight,
    walker,
)


def save(document: _parts.Document, format: str, path: Path, skin_folder: str = "") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    options: _parts.Attributes = {"skin_folder": skin_folder, "facing": (0,)}  # puppets face +X
    for warning in _saving.save(_core.to_handle(document), None, format, path, options):
        print(f"{path.name}: {warning}")


def main(folder: Path) -> None:
    for puppet, game_folder in ((knight.build(), "monsters"), (blunderbuss.build(), "weapons")):
        jointed, name = puppet.document(), puppet.name
        for clip in jointed.models[0].clips:
            clip.rate = 10  # Each key is one of Quake's frames.
        save(jointed, "md2", folder / f"quake2/{name}.md2", f"models/{game_folder}/{name}/")
        (folder / f"quake2/{name}.tga").unlink()  # The samples are as id's renderers show them.
        save(jointed, "quake-mdl", folder / f"quake/{name}.mdl")
    armed = for_quake3.with_tags(knight.build().document(), "tag_weapon")
    for clip in armed.models[0].clips:
        clip.rate = 10
    save(armed, "md3", folder / "quake3/knight.md3")
    save(knight.build().document(), "md5", folder / "md5/knight.md5mesh")
    creature = replace(for_nwn.as_creature(knight.build().document()), format="nwn-ascii")
    save(creature, "nwn-ascii", folder / "nwn/knight.mdl")
    save(for_nwn.as_squire(creature), "nwn-binary", folder / "nwn/squire.mdl")
    wad = for_tomb.as_wad(knight.build().document())
    save(wad, "trle-wad", folder / "tomb/crypt.wad")
    save(wad, "wad2", folder / "tomb/crypt.wad2")
    save(for_cal3d.banner(), "cal3d", folder / "cal3d/banner.cfg")
    save(for_picotron.robot(), "picotron-anim", folder / "picotron/robot.anim")
    (folder / "motion").mkdir(exist_ok=True)
    (folder / "motion/walk.bvh").write_bytes(walker.Walker().bvh().encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)

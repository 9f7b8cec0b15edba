"""Writes our sample models: make_samples.py [FOLDER]. By default they go beside this script."""

import sys
from pathlib import Path

from oldbones import _core, _parts, _saving
from workshop import blunderbuss, for_nwn, for_quake, knight


def save(document: _parts.Document, format: str, path: Path, skin_folder: str = "") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    for warning in _saving.save(
        _core.pack(document),
        None,
        format,
        path,
        {"skin_folder": skin_folder},
    ):
        print(f"{path.name}: {warning}")


def main(folder: Path) -> None:
    for puppet, game_folder in ((knight.build(), "monsters"), (blunderbuss.build(), "weapons")):
        frames, name = for_quake.as_vertex_frames(puppet.document()), puppet.name
        save(frames, "md2", folder / f"quake2/{name}.md2", f"models/{game_folder}/{name}/")
        save(frames, "quake-mdl", folder / f"quake/{name}.mdl")
    creature = for_nwn.as_creature(knight.build().document())
    save(creature, "nwn-ascii", folder / "nwn/knight.mdl")
    save(for_nwn.as_squire(creature), "nwn-binary", folder / "nwn/squire.mdl")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)

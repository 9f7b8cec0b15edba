"""Random sequences of import, edit, export and convert in one folder lose nothing.

After each step only the target, files that it alone used, and new files that it uses may differ.
Every other model must hold what it held, and show the same textures.
"""

import os
import random
from contextlib import suppress

import bpy
import numpy as np
import pytest
import scene
import studio
from every_game import GAMES, active, move, select, select_model

import oldbones
from oldbones import _cli
from support import nwn
from support.folders import copy_sample, differences, in_full_colour, shown, texture_files, tree

SEEDS = range(int(os.environ.get("OLDBONES_EXAMPLES", "10")))
STEPS = 25
# Few names, so that models and textures often want one file.
STEMS = ["knight", "banner", "robot", "wood", "Wood", "a", "a_wood"]
# By exporter: the extension, and the format for the command line.
KINDS = {
    "md2": (".md2", "md2"),
    "quake_mdl": (".mdl", "quake-mdl"),
    "nwn": (".mdl", "nwn-ascii"),
    "cal3d": (".cfg", "cal3d"),
    "wad": (".wad", "trle-wad"),
    "picotron": (".anim", "picotron-anim"),
}
MODELS = {extension for extension, _ in KINDS.values()} | {".wad2"}
REFUSALS = (
    "holds other models",
    "would lose",
    "changed elsewhere",
    "just that name",
    "may be meant as an input",
    "is an input",
)


def is_refusal(message):
    return any(each in message for each in REFUSALS)


def files_of(path):
    """Returns the lower-case names of the files that a model uses."""
    found = list(filter(None, texture_files(path)))
    textures = (each.name for each in (*found, *map(in_full_colour, found)))
    return {name.lower() for name in (*oldbones.load(path)._source.companions, *textures)}


class Session:
    """Each step returns the file that it was asked to write, if any."""

    def __init__(self, folder, seed, capfd):
        self.folder, self.random, self.capfd = folder, random.Random(seed), capfd
        self.exporters, self.source = [], None
        self.saves = 0

    def models(self):
        return sorted(path for path in self.folder.iterdir() if path.suffix in MODELS)

    def exporters_for(self, path):
        """Returns its own exporter twice, and those of the games that it converts to."""
        document = oldbones.load(path)
        format = document.format.replace("wad2", "trle-wad")
        own = next(name for name, (_, each) in KINDS.items() if each == format)
        is_alone = len(document.models) == 1 and own != "picotron"
        return [own, own, *(("md2", "nwn", "cal3d") if is_alone else ())]

    def target(self, extension):
        return self.folder / f"{self.random.choice(STEMS)}{extension}"

    def open_model(self):
        scene.clear()
        self.source = self.random.choice(self.models())
        scene.load(self.source)
        self.exporters = self.exporters_for(self.source)

    def make_model(self):
        scene.clear()
        item = studio.prisms("crate", (0, 0, 0))
        item.data.materials.append(studio.material(self.random.choice(STEMS), (1, 1, 1, 1), True))
        select(item)
        self.source, self.exporters = None, ["md2", "nwn", "cal3d", "wad"]
        if self.random.random() < 0.5:
            node = next(n for n in item.data.materials[0].node_tree.nodes if n.type == "TEX_IMAGE")
            node.image = bpy.data.images.load(str(self.folder / "wood.tga"))

    def paint(self):
        for image in (image for image in bpy.data.images if image.size[0]):
            colour = np.array([self.random.random() for _ in range(3)] + [1], np.float32)
            image.pixels.foreach_set(np.tile(colour, image.size[0] * image.size[1]))

    def animate(self):
        if self.source and active().actions:
            select_model(active())
            with suppress(StopIteration, IndexError):  # It may have no keys, or just one frame.
                move(active())

    def export(self):
        if not self.exporters:
            return None
        exporter = self.random.choice(self.exporters)
        in_place = self.source and exporter == self.exporters[0] and self.random.random() < 0.5
        path = self.source if in_place else self.target(KINDS[exporter][0])
        try:
            scene.export(path, exporter)
        except RuntimeError as error:
            assert is_refusal(str(error)), error
            return None
        self.saves += 1
        after = tree(self.folder)
        scene.export(path, exporter)
        assert tree(self.folder) == after, "exporting again changed something"
        return path

    def convert(self):
        source = self.random.choice(self.models())
        extension, format = KINDS[self.random.choice(self.exporters_for(source))]
        path = self.target(
            ".wad2" if extension == ".wad" and self.random.random() < 0.4 else extension
        )
        words = self.random.choice([["convert"], ["resample", "--seconds", "1.2"]])
        words += [str(source), str(path), *(["--format", format] if extension == ".mdl" else [])]
        self.capfd.readouterr()
        if _cli.main(words):
            assert is_refusal(said := self.capfd.readouterr().err), said
            return None
        self.saves += 1
        return path

    def step(self):
        steps = [
            self.open_model,
            self.make_model,
            self.paint,
            self.animate,
            self.export,
            self.convert,
        ]
        return self.random.choices(steps, [3, 1, 3, 2, 7, 4])[0]()


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_but_the_target_and_its_own_companions_changes(seed, tmp_path, capfd):
    for name in ("quake2", "cal3d", "picotron", "tomb"):
        copy_sample(GAMES[name].path, tmp_path)
    (tmp_path / "blunderbuss.md2").unlink()
    for name in ("knight.mdl", "knight.tga"):
        (tmp_path / name).write_bytes(nwn.KNIGHT.with_name(name).read_bytes())
    artists = nwn.KNIGHT.with_suffix(".tga").read_bytes() + b"the artist's"
    (tmp_path / "wood.tga").write_bytes(artists)
    session = Session(tmp_path, seed, capfd)
    looks = {path: shown(path) for path in session.models()}
    uses = {path: files_of(path) for path in looks}
    for _ in range(STEPS):
        before = tree(tmp_path)
        target = session.step()
        changed = differences(before, tree(tmp_path))
        if not target:
            assert not changed
            continue
        others = set().union(*(names for path, names in uses.items() if path != target))
        own = uses.get(target, set()) - others
        looks[target], uses[target] = shown(target), files_of(target)
        for name in changed - {target.name}:
            assert name.lower() in (own if name in before else uses[target]), (name, target)
        assert None not in looks[target][2], "a texture of the target is missing"
        assert [path for path in looks if shown(path) != looks[path]] == []
        assert (tmp_path / "wood.tga").read_bytes() == artists
    assert session.saves >= 3

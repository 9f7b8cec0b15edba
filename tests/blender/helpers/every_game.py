"""One sample of each game, and what can be done to any of them."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np
import pytest
import scene

from support import KNIGHT_MD2, KNIGHT_MDL, SAMPLES


class Game(NamedTuple):
    path: Path
    exporter: str

    @property
    def operator(self):
        return getattr(bpy.ops.export_scene, f"oldbones_{self.exporter}")


GAMES = {
    "quake2": Game(KNIGHT_MD2, "md2"),
    "quake": Game(KNIGHT_MDL, "quake_mdl"),
    "md3": Game(SAMPLES / "quake3" / "knight.md3", "md3"),
    "md5": Game(SAMPLES / "md5" / "knight.md5mesh", "md5"),
    "nwn": Game(SAMPLES / "nwn" / "knight.mdl", "nwn"),
    "tomb": Game(SAMPLES / "tomb" / "crypt.wad", "wad"),
    "cal3d": Game(SAMPLES / "cal3d" / "banner.cfg", "cal3d"),
    "picotron": Game(SAMPLES / "picotron" / "robot.anim", "picotron"),
}
WITH_RIGS = ("md3", "md5", "nwn", "tomb", "cal3d", "picotron")


def for_games(*names):
    names = names or list(GAMES)
    return pytest.mark.parametrize("game", [GAMES[name] for name in names], ids=names)


def active():
    return scene.module("scene.models").require_active(bpy.context)


def select(*objects):
    """The first is active."""
    for other in bpy.context.view_layer.objects:
        other.select_set(other in objects)
    bpy.context.view_layer.objects.active = objects[0]


def select_model(model):
    select(model.rig or model.meshes[0], *model.objects)


def load(game):
    scene.load(game.path)
    return active()


def files_in(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def export(game, **options):
    """The files by name, and the warnings."""
    warnings = []
    with tempfile.TemporaryDirectory() as folder, scene.listening(warnings):
        game.operator(filepath=str(Path(folder, game.path.name)), **options)
        return files_in(folder), " ".join(warnings)


def files(game, **options):
    return export(game, **options)[0]


def is_original(game, written):
    return game.path.name in written and written.items() <= files_in(game.path.parent).items()


def move(model):
    """A vertex of one frame, or else a key of the first clip."""
    if model.shaped:
        model.shaped.data.shape_keys.key_blocks[2].data[0].co.z += 0.25
        model.shaped.data.update()
        return
    curves = scene.fcurves(model.rig, model.actions[0])
    curve = next(c for c in curves if c.data_path.endswith(("location", "quaternion")))
    curve.keyframe_points[0].co_ui.y += 0.25
    curve.update()


def paint(model):
    """Flips its texture upside down. Packing it keeps that in a .blend."""
    nodes = model.meshes[0].material_slots[0].material.node_tree.nodes
    for image in [node.image for node in nodes if node.type == "TEX_IMAGE"][:1]:
        pixels = np.empty((image.size[1], image.size[0], 4), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        image.pixels.foreach_set(pixels[::-1].ravel())
        image.pack()


def edit(model):
    move(model)
    paint(model)

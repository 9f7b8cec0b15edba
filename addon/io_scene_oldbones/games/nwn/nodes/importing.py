"""Has an imported model show its nodes' settings."""

from oldbones import _textures

from ....importer import materials
from ....importer.context import ImportContext
from ....scene import settings
from . import display, keying
from .node import Node
from .particles import preview


def _find_picture(importing: ImportContext, node: Node) -> None:
    """Gives an emitter its texture. Most are the game's own, so a missing one is no warning."""
    name = node.settings.texture
    path = _textures.find(importing.resolver, name) if name.lower() not in ("", "null") else None
    for image in materials.loaded(importing, path):
        image.alpha_mode = "CHANNEL_PACKED"
        with settings.quietly():
            node.settings.image = image


def finish(importing: ImportContext) -> None:
    if not importing.rig:
        return
    model = importing.model
    nodes = [Node(importing.rig, bone) for bone in importing.skeleton.bones]
    for node in nodes:
        if node.type == "emitter":
            _find_picture(importing, node)
        display.set_up(node, is_new=True)
    preview.add_missing(importing.rig)
    for item, mesh in zip(importing.meshes, model.meshes, strict=True):
        display.set_up_mesh(nodes[mesh.node], item, model.is_companion)
    tracks = (track for clip in model.clips for track in clip.tracks if track.property)
    for index, name in {(track.target, track.property) for track in tracks}:
        keying.describe(nodes[index], name)

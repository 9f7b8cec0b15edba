"""Gives a puppet the tags of a Quake III player."""

from dataclasses import replace

from oldbones import _parts

# Each tag sits on this joint, so far from it.
_TAGS = {
    "tag_torso": ("chest", (0, 0, 0)),
    "tag_head": ("head", (0, 0, 0)),
    "tag_weapon": ("r_forearm", (0, 0, -8)),
}


def with_tags(document: _parts.Document, *names: str) -> _parts.Document:
    model = document.models[0]
    joints = [node.name for node in model.nodes]
    tags = [
        _parts.Node(name=name, parent=joints.index(_TAGS[name][0]), translation=_TAGS[name][1])
        for name in names or _TAGS
    ]
    return replace(document, models=[replace(model, nodes=[*model.nodes, *tags])])

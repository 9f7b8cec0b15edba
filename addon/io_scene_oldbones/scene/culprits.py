"""Finds the parts of the scene that a check's finding is about, for selecting and mending them."""

import re
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import Any, NamedTuple

from bpy.types import Action, Bone, Context, Material, Object

from ..blender.nodes import image_nodes
from . import models, stored
from .models import SceneModel
from .names import name_of, without_number

# A writer cuts a long name to no fewer letters than this.
_SHORTEST_CUT = 12


def _plain(name: str) -> str:
    """Returns the name without what a writer may change: its case, its spaces and its signs."""
    return re.sub(r"\W", "_", name).lower()


def _named(blocks: Iterable[Any], name: str, spellings: Callable[[Any], list[str]]) -> list[Any]:
    """Returns the blocks that have the name, or else those that a writer may have given it."""
    known = {block: [_plain(each) for each in spellings(block)] for block in blocks}
    wanted = _plain(name)
    stem = re.sub(r"_\d+$", "", wanted)  # The pieces of a mesh that was split are numbered.
    tests: list[Callable[[list[str]], bool]] = [
        lambda names: wanted == names[0],
        lambda names: wanted in names,
        lambda names: stem in names,
        lambda names: len(stem) >= _SHORTEST_CUT and names[0].startswith(stem),
    ]
    matches = ([block for block, names in known.items() if test(names)] for test in tests)
    return next(filter(None, matches), [])


def _spellings(block: Any) -> list[str]:
    """Returns the block's name in its file, and then others that it may go by."""
    holder = block.data if isinstance(block, Object) else block
    record: stored.PartRecord = stored.peek(holder) if hasattr(holder, "oldbones") else {}
    return [name_of(block, record), block.name, without_number(block.name)]


def _texture_spellings(material: Material) -> list[str]:
    """A file that has no names for its materials knows them by their textures."""
    images = (PurePath(node.image.name).stem for node in image_nodes(material) if node.image)
    return [*_spellings(material), material.oldbones.texture, *images]


class Culprit(NamedTuple):
    """Names the part of a model that has a fault. Several blocks may have its name."""

    model: SceneModel
    code: str
    #: This is "model", "node", "mesh", "material" or "clip".
    kind: str
    name: str
    #: This is the name of the companion file that has the part, if that is not the model's own.
    file: str

    @property
    def holder(self) -> SceneModel:
        """Returns the companion that was imported from that file, or else the model."""
        suffix = PurePath(self.file).suffix.lower()
        inner = self.model.collection.children if self.model.collection and suffix else ()
        for collection in filter(models.is_model, inner):
            if stored.peek(collection).get("name", "").lower().endswith(suffix):
                return SceneModel.of(collection)
        return self.model

    def bones(self) -> list[Bone]:
        rigs = (item for item in self.holder.objects if item.type == "ARMATURE")
        return _named((bone for rig in rigs for bone in rig.data.bones), self.name, _spellings)

    def objects(self) -> list[Object]:
        return _named((o for o in self.holder.objects if not o.pose), self.name, _spellings)

    def meshes(self) -> list[Object]:
        """Returns the meshes of that name, or else those on a bone of that name."""
        meshes, bones = self.holder.meshes, {bone.name for bone in self.bones()}
        on_bones = [o for o in meshes if o.parent_type == "BONE" and o.parent_bone in bones]
        return _named(meshes, self.name, _spellings) or on_bones

    def materials(self) -> list[Material]:
        slots = (slot for item in self.holder.meshes for slot in item.material_slots)
        return _named({s.material: 0 for s in slots if s.material}, self.name, _texture_spellings)

    def actions(self) -> list[Action]:
        return _named(self.model.actions, self.name, _spellings)


class Repair(NamedTuple):
    """Mends the findings of one code."""

    #: The button's tooltip says this.
    description: str
    #: It returns its warnings, and raises `Error` to say why it can do nothing.
    run: Callable[[Context, Culprit], Iterable[str] | None]
    #: It tells from a culprit's kind and name whether the repair is for that finding.
    suits: Callable[[str, str], bool] = lambda _kind, _name: True

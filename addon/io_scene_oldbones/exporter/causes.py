"""Finds what may change each object's shape as the clips play, and so how it must be read."""

from functools import cache

from bpy.types import ID, Modifier, Object

from oldbones import _parts
from oldbones._messages import about_part

from ..blender import dependencies, steadiness
from ..scene import channels, scope
from .contents import possible_modifiers
from .nodes import Hierarchy, is_similar
from .pieces import Piece

# A mix of shape keys comes out of these modifiers as the same mix of their results.
_LINEAR = {"MIRROR", "SUBSURF", "EDGE_SPLIT", "TRIANGULATE", "WEIGHTED_NORMAL", "ARMATURE"}


def _has_bendy_bones(rig: Object) -> bool:
    return any(bone.bbone_segments > 1 and bone.use_deform for bone in rig.data.bones)


class Causes:
    def __init__(self, hierarchy: Hierarchy) -> None:
        self.hierarchy, self.animation = hierarchy, hierarchy.animation
        self.exporting, self.contents = hierarchy.exporting, hierarchy.contents
        self.options = self.exporting.options
        self._bends = cache(_has_bendy_bones)

    def _changing_paths(self, block: ID | None) -> list[str]:
        return [*self.animation.keyed_paths(block), *self.contents.driven_paths(block)]

    def _may_change(self, blocks: list[ID]) -> bool:
        """Tells whether any of the blocks, or anything that they depend on, is animated."""
        return any(
            self._changing_paths(block) or dependencies.runs_by_itself(block)
            for block in self.contents.closure(blocks)
        )

    def _is_switched(self, item: Object, path: str) -> bool:
        drivers = (each for each in self.contents.drivers(item) if each.data_path == path)
        is_keyed = path in self.animation.keyed_paths(item)
        return is_keyed or not all(map(steadiness.is_steady, drivers))

    def _blinks(self, item: Object) -> bool:
        return any(self._is_switched(item, path) for path in scope.VISIBILITY)

    def _modifiers(self, item: Object) -> list[Modifier]:
        """Returns those that are on at some time."""
        return [
            each
            for each in possible_modifiers(item)
            if each.show_viewport or self._is_switched(item, each.path_from_id("show_viewport"))
        ]

    def _is_keyed(self, item: Object, modifier: Modifier) -> bool:
        return any(path.startswith(modifier.path_from_id()) for path in self._changing_paths(item))

    def _changes_in_time(self, item: Object, modifier: Modifier) -> bool:
        used = dependencies.used_by(modifier)
        is_in_world = getattr(modifier, "texture_coords", "") == "GLOBAL"
        is_placed = is_in_world or any(block.id_type in ("OBJECT", "COLLECTION") for block in used)
        return (
            dependencies.is_timed_modifier(modifier)
            or self._is_keyed(item, modifier)
            or self._may_change(used)
            # It moves past what the modifier looks at.
            or (is_placed and self.hierarchy.node_of[item] != _parts.NONE)
        )

    def _judge_skin(self, piece: Piece, skin: Modifier, later: list[Modifier]) -> None:
        item, rig, hierarchy = piece.item, skin.object, self.hierarchy
        is_apart = hierarchy.node_of[item] != hierarchy.node_of[rig]
        is_partial = skin.use_bone_envelopes or skin.vertex_group or not skin.use_vertex_groups
        is_apart = is_apart and not scope.is_imported_mesh(self.contents.model, item)
        if is_apart or is_partial or self._is_keyed(item, skin):
            piece.cause = f'the modifier "{skin.name}"'
        elif not piece.cause:
            is_exact = is_similar(hierarchy.rests[rig]) and not (
                self._bends(rig) or skin.use_deform_preserve_volume
            )
            if culprits := later if is_exact else [skin]:
                piece.cause, piece.follows_skin = f'the modifier "{culprits[0].name}"', True

    def _judge_shape_keys(self, piece: Piece, others: list[Modifier]) -> None:
        item, model = piece.item, self.contents.model
        keys = getattr(item.data, "shape_keys", None)
        if not keys:
            return
        is_imported = scope.is_imported_mesh(model, item)
        is_keyed = bool(self.animation.keyed_paths(keys))
        # An import drives shape keys from properties of bones, which clips key instead.
        is_led = item.type == "MESH" and not all(
            p.startswith("key_blocks[") for p in channels.weight_paths(item)
        )
        is_driven = bool(self.contents.driven_paths(keys)) and not is_led
        is_plain = item.type == "MESH" and keys.use_relative and not item.show_only_shape_key
        is_linear = is_imported or all(modifier.type in _LINEAR for modifier in others)
        # With no clips, the shape keys of a single mesh are its frames.
        are_frames = (
            self.exporting.bakes_frames
            and (item == self.contents.anchor or not (self.animation.spans or item.modifiers))
            and self.contents.drawn == [item]
        )
        is_wanted = is_imported or is_keyed or is_led or self.options.has_morph_targets
        holds_both = not piece.rig or self.options.has_morph_targets or self.exporting.bakes_frames
        is_readable = (is_plain or is_imported) and is_linear and not is_driven
        can_keep = is_readable and (holds_both or is_imported) and (is_wanted or are_frames)
        piece.has_keys = can_keep or (
            are_frames and item.type == "MESH" and not self.animation.spans
        )
        if (is_keyed or is_driven or is_led) and not piece.has_keys:
            piece.cause, piece.follows_skin = "its shape keys", False
        elif self.options.has_morph_targets and not piece.has_keys:
            self.exporting.warnings.append(
                about_part(
                    "mixed shapes",
                    "object",
                    item.name,
                    f'"{item.name}" has modifiers, so only the mix of its shape keys is exported',
                )
            )

    def classify(self, item: Object) -> Piece:
        """Returns its piece, without a mesh yet."""
        hierarchy, active = self.hierarchy, self._modifiers(item)
        piece = Piece(item, hierarchy.node_of[item], hierarchy.rests[item])
        is_imported = scope.is_imported_mesh(self.contents.model, item)
        candidates = item.modifiers if is_imported else active
        skins = [m for m in candidates if m.type == "ARMATURE" and m.object in hierarchy.rests][:1]
        others = [modifier for modifier in active if modifier not in skins]
        if culprits := [modifier for modifier in others if self._changes_in_time(item, modifier)]:
            piece.cause = f'the modifier "{culprits[0].name}"'
        elif item.type != "MESH" and self._may_change([item.data]):
            piece.cause = "its animated data"
        elif item.parent_type in ("LATTICE", "ARMATURE") and item.parent:
            piece.cause = f'its parent "{item.parent.name}"'
        for skin in skins:
            piece.rig = skin.object
            self._judge_skin(
                piece, skin, active[active.index(skin) + 1 :] if skin in active else []
            )
        self._judge_shape_keys(piece, others)
        piece.blinks = self._blinks(item)
        return piece

    def changing_instancers(self) -> list[Object]:
        """Returns the objects whose instances may do more than follow them."""

        def changes(item: Object) -> bool:
            sources = [item.instance_collection, getattr(item.data, "shape_keys", None)]
            sources += item.children if item.instance_type in ("VERTS", "FACES") else ()
            return (
                self._blinks(item)
                or any(self._changes_in_time(item, each) for each in self._modifiers(item))
                or self._may_change(list(filter(None, sources)))
            )

        return list(filter(changes, self.contents.instancers))

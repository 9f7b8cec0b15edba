"""Finds a model's objects, and the data-blocks that move or shape them."""

from functools import cached_property

from bpy.types import ID, FCurve, Modifier, Object

from ..blender import dependencies, steadiness
from ..blender.hierarchy import parents_first
from ..scene import actions, models, scope, settings, stored
from .context import ExportContext

MOVING_PATHS = ("location", "rotation_", "scale", "delta_")


def modifiers_of(item: Object) -> list[Modifier]:
    """Returns the modifiers that are on, without those that only mimic the game."""
    mimics = stored.DISPLAY_PREFIX
    return [m for m in item.modifiers if m.show_viewport and not m.name.startswith(mimics)]


def possible_modifiers(item: Object) -> list[Modifier]:
    """Returns those that are on, and those that keys or a driver might turn on."""
    own = (m for m in item.modifiers if not m.name.startswith(stored.DISPLAY_PREFIX))
    return list(filter(steadiness.may_be_on, own))


def has_instances(item: Object) -> bool:
    has_nodes = any(modifier.type == "NODES" for modifier in possible_modifiers(item))
    return bool(item.is_instancer or has_nodes or item.particle_systems)


def _is_drawn(item: Object) -> bool:
    """Tells whether its own geometry shows. That of an instanced child shows only as instances."""
    is_instanced = item.parent and item.parent.instance_type in ("VERTS", "FACES")
    is_instancer = item.instance_type != "NONE" or item.particle_systems
    hides_itself = is_instancer and not item.show_instancer_for_render
    return item.type in scope.GEOMETRY and not (is_instanced or hides_itself)


class Contents:
    def __init__(self, exporting: ExportContext) -> None:
        model = self.model = exporting.scene_model
        self._drivers: dict[ID | None, list[FCurve]] = {}
        game, taken = exporting.game.name, scope.taken(model)
        groups = {item: settings.node_settings(item, game) for item in taken} if game else {}
        #: These objects have the settings of a node of the game that the model goes to.
        self.nodes = {
            item: group
            for item, group in groups.items()
            if group and group.is_node(bool(model.record))
        }
        # Another game would draw what the settings hide.
        self.taken = [o for o in taken if o in self.nodes or not settings.is_undrawn(o)]
        self.drawn = list(filter(_is_drawn, self.taken))
        self.instancers = list(filter(has_instances, self.taken))
        rig = model.rig
        meshes = (item for item in model.meshes if scope.is_imported_mesh(model, item))
        #: An imported model's space is that of its armature, or else of its mesh.
        self.anchor: Object | None = None
        if model.is_imported:
            has_rig = rig and not model.has_only_vertex_frames
            self.anchor = rig if has_rig else next(meshes, None) or next(iter(self.drawn), None)
        #: This is the anchor's topmost parent within the model. All above only carries it about.
        self.top = self.anchor
        skins = [
            m.object
            for item in self.drawn
            for m in possible_modifiers(item)
            if m.type == "ARMATURE"
        ]
        own = [
            *model.objects,
            *(each for each in skins if each and each != rig and not models.is_in_model(each)),
        ]
        while self.top and self.top.parent in own:
            self.top = self.top.parent
        self.carriers = parents_first([self.top.parent]) if self.top else []
        #: This has the imported clips.
        self.main: ID | None = self.anchor and (
            self.anchor if self.anchor.pose else getattr(self.anchor.data, "shape_keys", None)
        )
        kinds = ("ARMATURE", "EMPTY") if exporting.options.empties else ("ARMATURE",)
        counted = {*self.nodes, *self.drawn, *self.instancers}
        wanted = [item for item in self.taken if item in counted or item.type in kinds]
        found = parents_first(filter(None, [self.anchor, *skins, *wanted]))
        #: These may become nodes, and are in the order of their parents.
        self.objects = [item for item in found if item not in self.carriers]

    @cached_property
    def _strangers(self) -> set[ID]:
        """Returns what an imported model may follow for a preview, without its file changing."""
        if not self.anchor:
            return set()
        others = models.objects_in_models() - set(self.model.objects)
        return {*actions.owners_of(others), *self.carriers}

    def _only_previews(self, block: ID, driver: FCurve) -> bool:
        if not self.model.record:
            return False
        path = driver.data_path
        if path.startswith('["oldbones_') or (block == self.anchor and path == "delta_location"):
            return True
        targets = [each.targets[0] for each in driver.driver.variables]
        return bool(targets) and all(
            f'["{stored.SHAPE_PREFIX}' in each.data_path or each.id in self._strangers
            for each in targets
        )

    def drivers(self, block: ID | None) -> list[FCurve]:
        if block not in self._drivers:
            data = getattr(block, "animation_data", None)
            live = (each for each in (data.drivers if data else ()) if not each.mute)
            self._drivers[block] = [d for d in live if not self._only_previews(block, d)]
        return self._drivers[block]

    def note_drivers(self) -> None:
        """Reads them all now, since those that hide an object are muted while it is at rest."""
        for block in self.owners:
            self.drivers(block)

    def driven_paths(self, block: ID | None) -> list[str]:
        return [driver.data_path for driver in self.drivers(block)]

    def is_steered(self, item: Object) -> bool:
        """Tells whether more than its own keys and its parent's transform place it."""
        parent = item.parent if item != self.top else None
        names = (each.name for each in item.constraints if not each.mute)
        return bool(
            any(not name.startswith(stored.DISPLAY_PREFIX) for name in names)
            or item.rigid_body
            or any(path.startswith(MOVING_PATHS) for path in self.driven_paths(item))
            or (parent and (item.parent_type.startswith("VERTEX") or parent.type == "CURVE"))
        )

    def _has_links(self, item: Object) -> bool:
        bones = item.pose.bones if item.pose else ()
        data = item.data
        return bool(
            item.type not in ("MESH", "ARMATURE")
            or item in self.instancers
            or any(modifier.type != "ARMATURE" for modifier in possible_modifiers(item))
            or self.is_steered(item)
            or any(bone.constraints for bone in bones)
            or data.animation_data
            or any(map(self.drivers, (item, getattr(data, "shape_keys", None))))
        )

    @cached_property
    def _uses(self) -> dependencies.Uses:
        return dependencies.Uses()

    def closure(self, blocks: list[ID]) -> list[ID]:
        """Returns the blocks with all that they depend on."""
        return self._uses.closure(blocks, self._strangers) if blocks else []

    @cached_property
    def blocks(self) -> list[ID]:
        """Returns its objects, their shape keys, and all else that moves or shapes them."""
        used = self.closure(list(filter(self._has_links, self.objects)))
        ordered = sorted(used, key=lambda block: (block.id_type, block.name))
        lamps = [item.data for item in self.nodes if item.type == "LIGHT"]
        return list(dict.fromkeys([*actions.owners_of(self.objects), *ordered, *lamps]))

    @cached_property
    def owners(self) -> list[ID]:
        return actions.owners_of(self.blocks)

    @cached_property
    def is_timed(self) -> bool:
        """Tells whether something changes with the frame, whatever the Actions do."""
        return any(
            dependencies.runs_by_itself(block)
            or any(map(dependencies.reads_time, self.drivers(block)))
            for block in self.blocks
        )

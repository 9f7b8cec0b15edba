"""Makes a node of each object below a Neverblender model's root, in that add-on's order."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Quaternion

from oldbones import _parts

from ....exporter.contents import Contents, has_instances, modifiers_of
from ....exporter.context import ExportContext
from ....exporter.nodes import Hierarchy, Joint, is_similar
from ....scene import poses, scope
from ....scene.skeleton import rigid, to_xyzw
from . import settings, values
from .keys import Place

_LAST_IN_ORDER = 1000


def is_for_nwn(exporting: ExportContext) -> bool:
    return bool(exporting.target and exporting.target.game == "nwn")


def _in_order(objects: list[Object]) -> Iterator[Object]:
    """Yields each object before its children, which go by `imporder` and then by name."""
    children: dict[Object | None, list[Object]] = {}
    for item in sorted(
        objects, key=lambda o: (values.of(o).number("imporder", _LAST_IN_ORDER), o.name)
    ):
        children.setdefault(item.parent, []).append(item)
    waiting = [objects[0]]
    while waiting:
        yield (item := waiting.pop())
        waiting += reversed(children.get(item, ()))


def _names(objects: list[Object]) -> dict[Object, str]:
    """Returns each node's name. An object keeps its number only if the plain name is taken."""
    model, names = values.node_name(objects[0]), dict[Object, str]()
    taken = set[str]()
    for item in (objects[0], *sorted(objects[1:], key=lambda item: item.name)):
        name, kind = values.node_name(item), values.type_of(item)
        if kind in ("pwk", "dwk"):
            name = f"{model}_{kind}"
        if name.lower() in taken and not values.is_in_walkmesh(item):
            name += item.name.removeprefix(name).replace(".", "_") if "." in item.name else ""
        names[item] = name
        taken.add(name.lower())
    return names


class TreeContents(Contents):
    """Takes all that is below the root, hidden or not. Another game gets only what is drawn."""

    def __init__(self, exporting: ExportContext) -> None:
        super().__init__(exporting)
        self.taken = list(_in_order(self.model.objects))
        # An armature that deforms one of its meshes may stand apart.
        self.objects = list(dict.fromkeys([*self.taken, *self.objects]))
        self.root, self.names = self.objects[0], _names(self.objects)
        #: Our own settings on objects are read along with Neverblender's.
        self.nodes = {}
        self._by_name = {name.lower(): item for item, name in self.names.items()}
        self._by_name |= {item.name: item for item in self.objects}
        self.first_scales = {o: Place(o, "scale", tuple(o.scale)).at_rest() for o in self.objects}
        has_all = is_for_nwn(exporting)
        shown = [
            item
            for item in self.taken
            if values.is_drawn(item) or (has_all and values.type_of(item) != "emitter")
        ]
        self.drawn = [item for item in shown if item.type in scope.GEOMETRY]
        self.instancers = list(filter(has_instances, shown))

    def named(self, name: str) -> Object | None:
        """Returns the object of that name, or else the one whose node has it."""
        return self._by_name.get(name) or self._by_name.get(name.lower())

    def bones_of(self, item: Object) -> dict[str, Object]:
        """Returns the objects that a skin's vertex groups are named after."""
        groups = item.vertex_groups.keys() if values.type_of(item) == "skin" else ()
        return {name: bone for name in groups if (bone := self.named(name))}


class Stand(NamedTuple):
    """Says how an object's own transform becomes its node's."""

    node: int
    #: This leads from the space of its location to that of its parent's node.
    frame: Matrix
    #: The node's scale is so many times the object's, on each axis.
    growth: tuple[float, ...]
    #: This has each transform property's value at rest, by its name.
    rests: dict[str, tuple[float, ...]]


def _rotation_of(item: Object) -> Quaternion:
    if item.rotation_mode == "AXIS_ANGLE":
        angle, *axis = item.rotation_axis_angle
        return Quaternion(axis, angle)
    is_euler = item.rotation_mode != "QUATERNION"
    return (
        item.rotation_euler.to_quaternion() if is_euler else item.rotation_quaternion.normalized()
    )


def _even_size(matrix: Matrix) -> float:
    """Returns its scale if a node can have that, and else 1, which leaves it to the vertices."""
    size = abs(matrix.to_scale().x) if is_similar(matrix) else 1.0
    return 1.0 if abs(size - 1) < 1e-5 else float(size)


class TreeHierarchy(Hierarchy):
    contents: TreeContents

    def _add_all(self) -> None:
        contents, has_all = self.contents, is_for_nwn(self.exporting)
        #: This has the objects whose keys are their nodes'.
        self.stands: dict[Object, Stand] = {}
        self.settings: dict[int, settings.NodeSettings] = {}
        #: This has the UVs of each animmesh's samples, by the names of their clips.
        self.uv_samples: dict[Object, dict[str, list[_parts.Array]]] = {}
        self.node_of[contents.root] = _parts.NONE
        is_of_tile = settings.of_model(contents.root)["classification"] == "Tile"
        bones = {bone for item in contents.drawn for bone in contents.bones_of(item).values()}
        modifiers = (each for item in contents.drawn for each in modifiers_of(item))
        deforming = {each.object for each in modifiers if each.type == "ARMATURE"}
        for item in contents.objects[1:]:
            on_bone = (item.parent, item.parent_bone) if item.parent_type == "BONE" else None
            node = self.node_of.get(on_bone, self.node_of.get(item.parent, _parts.NONE))
            if has_all or item in bones or self.moves(item):
                node = self._add_object(item, node)
            self.node_of[item] = node
            if has_all:
                self._describe(item, node, is_of_tile)
            # The armature that Neverblender makes to pose the objects has their names.
            if item.pose and (
                item in deforming or not any(map(contents.named, item.data.bones.keys()))
            ):
                self._add_bones(item, node)

    def _describe(self, item: Object, node: int, is_of_tile: bool) -> None:
        found = self.settings[node] = settings.NodeSettings(item, is_of_tile)
        if values.type_of(item) == "emitter":
            sides = np.ptp(np.array(item.bound_box), axis=0) * self.rests[item].to_scale()
            width, depth = np.round(abs(sides[:2]) * 100 / self.skeleton.unit, 3).tolist()
            found.attributes = {"xsize": (width,), "ysize": (depth,)} | found.attributes
        self.skeleton.nodes[node].attributes = found.attributes

    def _is_placed_by_keys(self, item: Object) -> bool:
        """Tells whether its own location, rotation and scale tell where it is on its parent."""
        has_deltas = any(path.startswith("delta_") for path in self.animation.keyed_paths(item))
        rotation = _rotation_of(item)
        own = Matrix.LocRotScale(item.location, rotation, item.scale)
        is_own = abs(np.array(own) - item.matrix_basis).max() <= 1e-4
        is_free = self.contents.is_steered(item) or item.parent_type == "BONE"
        return bool(is_own and not (has_deltas or is_free))

    def _add_object(self, item: Object, parent: int) -> int:
        skeleton, rest, index = self.skeleton, self.rests[item], len(self.joints)
        above, is_direct = skeleton.matrix(parent), self._is_placed_by_keys(item)
        local = above.inverted_safe() @ rest
        size = _even_size(local) if is_for_nwn(self.exporting) else 1.0
        location, rotation, scale = local.translation, rigid(local).to_quaternion(), size
        if is_direct:
            frame = above.inverted_safe() @ self.rests.get(item.parent, self.placement.space)
            is_on_node = abs(np.array(frame) - np.identity(4)).max() <= 1e-5
            frame = (Matrix() if is_on_node else frame) @ item.matrix_parent_inverse
            location = frame @ item.location
            rotation = rigid(frame).to_quaternion() @ _rotation_of(item)
            growth = tuple(size / (each or 1) for each in item.scale)
            paths = ("location", poses.rotation_name(item.rotation_mode), "scale")
            rests = {path: tuple(getattr(item, path)) for path in paths}
            self.stands[item] = Stand(index, frame, growth, rests)
            # One that grows out of nothing is read at its largest, but rests unseen.
            is_unseen = not any(self.contents.first_scales[item])
            scale = 0 if is_unseen and is_for_nwn(self.exporting) else size
        node = _parts.Node(
            name=self.contents.names[item],
            parent=parent,
            translation=tuple(location / skeleton.unit),
            rotation=to_xyzw(rotation),
            scale=(scale,) * 3,
        )
        skeleton.add(node)
        skeleton.sizes[index] = skeleton.above(parent)[1] * size
        skeleton.bones.append(None)
        correction = rest.inverted_safe() @ skeleton.matrix(index)
        is_carried = (
            item.parent_type == "BONE" and (item.parent, item.parent_bone) not in self.node_of
        )
        self.joints.append(
            Joint(item, correction, not is_direct and (self.moves(item) or is_carried))
        )
        self.spaces.append(_parts.Bone(unit=skeleton.unit))
        return index

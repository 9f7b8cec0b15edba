"""Has the steps that fitting a skeleton and replacing a mesh share, each of which can be undone."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy
import numpy as np
from bpy.types import ID, Context, Mesh, Object
from mathutils import Matrix, Vector

from oldbones import _core, _deforming, _parts

from ..blender import bulk
from ..exporter.meshes import positions_of
from ..importer import meshes, rollback
from ..scene import shape_keys, stored


def rest_of(item: Object) -> _parts.Array:
    keys = item.data.shape_keys
    return shape_keys.points(keys.reference_key) if keys else positions_of(item.data)


def moved(points: _parts.Array, matrix: Matrix) -> _parts.Array:
    return _deforming.moved(points, np.array(matrix)).astype(np.float32)


def surface_of(item: Object, matrix: Matrix) -> _parts.Mesh:
    """Returns its triangles at rest, taken through the matrix."""
    corners = bulk.get(item.data.loop_triangles, "vertices", np.int32, 3)
    return _parts.Mesh(
        name=item.name,
        positions=moved(rest_of(item), matrix),
        face_starts=np.arange(len(corners) + 1) * 3,
        corners=corners[:, :: -1 if matrix.is_negative else 1].ravel(),
    )


def handle_of(model: _parts.Model) -> _core.Handle:
    return _core.to_handle(_parts.Document(format="", models=[model]))


class Change:
    """Notes how to take its steps back, and what to delete once all have succeeded."""

    def __init__(self, undo: ExitStack) -> None:
        self.undo = undo
        self._successors: dict[ID, ID] = {}

    def set(self, owner: object, **values: object) -> None:
        for name, value in values.items():
            old = getattr(owner, name)
            self.undo.callback(setattr, owner, name, old.copy() if isinstance(old, Matrix) else old)
            setattr(owner, name, value)

    def succeed(self, old: ID, new: ID) -> None:
        """Has the new block take the old one's name, if nothing uses that in the end."""
        self._successors[old] = new

    def without_shape_keys(self, item: Object) -> Mesh:
        """Gives the object a copy of its mesh at rest, which it returns."""
        old, rest = item.data, rest_of(item)
        self.set(item, data=old.copy())
        self.succeed(old, item.data)
        if keys := item.data.shape_keys:
            keys.animation_data_clear()  # Otherwise its Actions would still count it as a user.
            identity = keys.session_uid
            item.shape_key_clear()
            # Some versions of Blender leave the block behind.
            bpy.data.batch_remove([k for k in bpy.data.shape_keys if k.session_uid == identity])
        put_points(item.data, rest)
        if record := stored.mesh_record(item.data):
            stored.remember(item.data, record | {"frames": []})
        return item.data

    def parent(self, item: Object, parent: Object | None) -> None:
        """Leaves it where it is."""
        world = item.matrix_world.copy()
        self.set(item, parent=parent, parent_type="OBJECT", matrix_parent_inverse=Matrix())
        self.set(
            item, matrix_basis=parent.matrix_world.inverted_safe() @ world if parent else world
        )

    def move_origin(self, item: Object, place: Vector) -> None:
        """Leaves its vertices where they are. Its mesh must be a copy that this change has made."""
        self.parent(item, None)
        world = item.matrix_basis.copy()
        world.translation = place
        item.data.transform(world.inverted_safe() @ item.matrix_basis)
        self.set(item, matrix_world=world)

    def skin(self, item: Object, rig: Object, skin: _parts.Skin, names: list[str]) -> None:
        """The object's mesh must be a copy that this change has made."""
        for group in [each for each in item.vertex_groups if each.name in names]:
            item.vertex_groups.remove(group)
        meshes.add_weights(item, skin, names)
        modifier = next((each for each in item.modifiers if each.type == "ARMATURE"), None)
        if not modifier:
            modifier = item.modifiers.new("Armature", "ARMATURE")
            self.undo.callback(item.modifiers.remove, modifier)
            # It takes the place of shape keys, which come before any modifier. Only after a mirror
            # can the two halves move apart.
            mirrors = [i for i, each in enumerate(item.modifiers) if each.type == "MIRROR"]
            item.modifiers.move(len(item.modifiers) - 1, max(mirrors, default=-1) + 1)
        self.set(modifier, object=rig)
        self.parent(item, rig)

    def finish(self) -> None:
        # An Action is free only once the mesh that played it has gone.
        for old, new in sorted(
            self._successors.items(), key=lambda pair: not isinstance(pair[0], Mesh)
        ):
            if old.users <= old.use_fake_user:
                name = old.name
                bpy.data.batch_remove([old])
                new.name = name


def put_points(data: Mesh, points: _parts.Array) -> None:
    bulk.put(data.attributes["position"].data, "vector", points, np.float32)
    data.update()


@contextmanager
def changing(context: Context) -> Iterator[Change]:
    """A failure leaves the scene as it was."""
    with rollback.on_failure(context) as undo:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        context.view_layer.update()
        yield (change := Change(undo))
    change.finish()

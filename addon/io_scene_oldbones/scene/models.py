"""Finds a model and its clips in the scene."""

import re
from typing import NamedTuple

import bpy
from bpy.types import ID, Action, Bone, Collection, Context, Object, Palette
from mathutils import Matrix, Quaternion

from oldbones import Error
from oldbones._formats import FORMATS

from . import stored
from .names import without_number


class SceneModel(NamedTuple):
    """Stands for an imported model's collection, or for an artist's own objects."""

    collection: Collection | None
    objects: list[Object]

    @classmethod
    def of(cls, collection: Collection) -> "SceneModel":
        return in_collection(collection)[0]

    @property
    def name(self) -> str:
        return str((self.collection or self.rig or self.objects[0]).name)

    @property
    def record(self) -> stored.ModelRecord:
        return stored.model_record(self.collection) if self.collection else {}

    @property
    def id(self) -> str:
        """Returns the id that the records of its imported parts have."""
        return self.record.get("model", "none")

    @property
    def format(self) -> str:
        """Returns the format that it was imported from, or nothing for an artist's own work."""
        return self.record.get("format", "")

    @property
    def game(self) -> str:
        return FORMATS[self.format].game if self.format else ""

    @property
    def has_only_vertex_frames(self) -> bool:
        """Tells whether its file stores every frame as a whole mesh, and has no nodes."""
        return bool(self.format) and FORMATS[self.format].vertex_frames == "ALL"

    @property
    def is_companion(self) -> bool:
        """Tells whether it only goes with another model, as a walkmesh does."""
        return self.record.get("aside", False)

    @property
    def home(self) -> Collection:
        """Returns the collection that a new object of the model goes into."""
        return self.collection or next(iter((self.rig or self.objects[0]).users_collection))

    @property
    def source(self) -> Palette | None:
        """Returns the data-block that holds the file that it came from."""
        return self.collection.oldbones.source if self.collection else None

    @property
    def rig(self) -> Object | None:
        return next((item for item in self.objects if item.type == "ARMATURE"), None)

    @property
    def meshes(self) -> list[Object]:
        return [o for o in self.objects if o.type == "MESH" and stored.BORROWED not in o]

    @property
    def shaped(self) -> Object | None:
        """Returns the mesh whose shape keys the clips animate, in a model without an armature."""
        return None if self.rig else next((m for m in self.meshes if m.data.shape_keys), None)

    @property
    def animated(self) -> ID | None:
        """Returns the data-block that the clips' Actions belong to."""
        return self.rig or (self.shaped and self.shaped.data.shape_keys)

    @property
    def action(self) -> Action | None:
        data = self.animated and self.animated.animation_data
        return data.action if data and data.action and not data.action.oldbones.preview else None

    @property
    def actions(self) -> list[Action]:
        """Returns each clip's Action: those on NLA tracks, then the active one if it is on none."""
        data = self.animated and self.animated.animation_data
        if not data:
            return []
        actions = [strip.action for track in data.nla_tracks for strip in track.strips]
        return [
            action
            for action in dict.fromkeys([*actions, data.action])
            if action and not action.oldbones.preview
        ]


def _rig_of(item: Object | None, rigs: list[Object]) -> Object:
    while item and item not in rigs:
        item = item.parent
    return item or rigs[0]


def in_collection(collection: Collection) -> list[SceneModel]:
    """Returns the collection's model, and a further one for each duplicate of its rig."""
    objects = list(collection.objects)
    rigs = [item for item in objects if item.type == "ARMATURE"]
    if len(rigs) > 1:
        rigs = [rig for rig in rigs if any(bone.oldbones.record for bone in rig.data.bones)]
    if len(rigs) < 2:
        return [SceneModel(collection, objects)]
    return [SceneModel(collection, [o for o in objects if _rig_of(o, rigs) == rig]) for rig in rigs]


def node_matrix(bone: Bone) -> Matrix:
    """Returns the axes of a bone's node at rest, in the armature's space."""
    return bone.matrix_local @ Quaternion(bone.oldbones.twist).inverted().to_matrix().to_4x4()


def is_model(collection: Collection) -> bool:
    return bool(collection.oldbones.record)


def is_imported(item: Object) -> bool:
    return any(map(is_model, item.users_collection))


def meshes_outside() -> dict[Object, list[Object]]:
    """Returns the meshes that are in no model's collection, by their parents."""
    inside = {item for each in bpy.data.collections if is_model(each) for item in each.objects}
    found: dict[Object, list[Object]] = {}
    for item in bpy.data.objects:
        if item not in inside and item.type == "MESH":
            found.setdefault(item.parent, []).append(item)
    return found


def around(item: Object) -> SceneModel:
    """Returns the imported model that the object is in, or else the object with its meshes."""
    for collection in filter(is_model, item.users_collection):
        return next(model for model in in_collection(collection) if item in model.objects)
    children = item.children if item.type == "ARMATURE" else ()
    return SceneModel(None, [item, *(child for child in children if child.type == "MESH")])


def model_of(item: Object) -> SceneModel | None:
    """Returns what `around` does, but None for an artist's lamp, camera and the like."""
    model = around(item)
    return model if model.collection or item.type in ("ARMATURE", "MESH") else None


def selected(context: Context) -> list[SceneModel]:
    """Returns the selected imported models, in the order of their names."""
    found: list[SceneModel] = []
    seen: set[Object] = set()
    for item in context.view_layer.objects.selected:
        if item not in seen and (model := model_of(item)) and model.record:
            found.append(model)
            seen.update(model.objects)
    return sorted(found, key=lambda model: model.name)


def instanced_by(item: Object | None) -> SceneModel | None:
    """Returns the model of a collection instance, which is what linking gives."""
    collection = item and item.instance_type == "COLLECTION" and item.instance_collection
    return SceneModel.of(collection) if collection and is_model(collection) else None


def _active(context: Context) -> SceneModel | None:
    active = context.view_layer.objects.active
    if active and (model := model_of(active)):
        return model
    candidates = [context.view_layer.active_layer_collection.collection]
    if not is_model(candidates[0]):
        candidates = [c for c in context.scene.collection.children_recursive if is_model(c)]
        # The stored key "aside" marks a companion, such as a walkmesh.
        candidates = [c for c in candidates if not stored.peek(c).get("aside")]
    return SceneModel.of(candidates[0]) if len(candidates) == 1 else None


def refusal(context: Context) -> str:
    """Says why the active model can't be read, or returns nothing."""
    model = _active(context)
    return stored.refusal(model.collection) if model and model.collection else ""


def find_active(context: Context) -> SceneModel | None:
    """Returns the active model, but not one that can't be read: panels ask as they are drawn."""
    model = _active(context)
    return None if model and model.collection and stored.refusal(model.collection) else model


def require_active(context: Context) -> SceneModel:
    model = find_active(context)
    if not model:
        raise Error(refusal(context) or "there is no active model; click one of its objects first")
    return model


def require_local(*blocks: ID | None) -> None:
    for block in blocks:
        if block and block.library:
            raise Error(
                f'"{block.name}" is linked, so Blender would not save a change; '
                f"make it local, or edit it in {block.library.name}"
            )


def require_action(model: SceneModel) -> Action:
    if not model.action:
        raise Error(f'"{model.name}" has no active clip')
    return model.action


def require_rig(model: SceneModel) -> Object:
    if not model.rig:
        raise Error(f'"{model.name}" has no armature')
    return model.rig


def active_bone(context: Context, rig: Object) -> Bone | None:
    """Returns the bone that the active object is parented to, or else the rig's active one."""
    item = context.view_layer.objects.active
    parent = item and item.parent == rig and rig.data.bones.get(item.parent_bone)
    return parent or rig.data.bones.active


def require_bone(context: Context, rig: Object, name: str) -> Bone:
    """Returns the bone of that name in any case, or without a name the active one."""
    alike = (bone for bone in rig.data.bones if bone.name.lower() == name.lower())
    bone = (rig.data.bones.get(name) or next(alike, None)) if name else active_bone(context, rig)
    if not bone:
        raise Error(f'"{rig.name}" has no node "{name}"' if name else "select a bone first")
    return bone


def make_active(context: Context, model: SceneModel) -> None:
    for other in context.view_layer.objects.selected[:]:
        other.select_set(False)
    main = model.rig or next(iter(model.objects), None)
    if main:
        context.view_layer.objects.active = main
        main.select_set(True)


def names_in(text: str) -> tuple[str, ...]:
    """Splits a list of names, such as of clips or slots, at its commas."""
    return tuple(filter(None, map(str.strip, text.split(","))))


def file_name(model: SceneModel, extension: str) -> str:
    """Returns a file name for a dialog to suggest. The model's name may look like a path."""
    name = without_number(model.name)
    name = name.rpartition(".")[0] or name if model.is_companion else name
    return (re.sub(r'[\x00-\x1f"*/:<>?\\|]', "_", name).lstrip(".") or "model") + extension

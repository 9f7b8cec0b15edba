"""Finds a model and its clips in the scene."""

import re
from typing import NamedTuple

import bpy
from bpy.types import ID, Action, Bone, Collection, Context, Object, Palette, Scene
from mathutils import Matrix, Quaternion

from oldbones import Error
from oldbones._formats import FORMATS

from ..blender.hierarchy import parents_first
from . import actions, settings, stored
from .names import without_number


class SceneModel(NamedTuple):
    """Stands for a model's collection, or for objects that are exported as a temporary model."""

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
    def is_imported(self) -> bool:
        return "model" in self.record

    @property
    def unit(self) -> float:
        """Returns how many of Blender's units one of its game's is."""
        return self.record.get("unit") or self.unit_for(FORMATS[self.format].metres_per_unit)

    def unit_for(self, metres: float) -> float:
        """Returns how many of Blender's units so many metres in the game are."""
        scale = self.collection.oldbones.scale if self.collection and self.record else 1
        return float(metres / metres_per_blender_unit(bpy.context.scene) / scale)

    @property
    def id(self) -> str:
        """Returns the id that the records of its imported parts have."""
        return self.record.get("model", "none")

    @property
    def format(self) -> str:
        """Returns the format that it was imported from or made for, or nothing."""
        return self.record.get("format", "")

    @property
    def game(self) -> str:
        return FORMATS[self.format].game if self.format else ""

    @property
    def has_only_vertex_frames(self) -> bool:
        """Tells whether it came from a file that has only whole meshes for frames, and no tags."""
        format = FORMATS[self.format] if self.is_imported else None
        has_tags = format and format.holds_empties and self.rig and has_imported_bones(self.rig)
        return bool(format and format.vertex_frames == "ALL" and not has_tags)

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
        """Returns the armature that it was imported with, or else its first."""
        rigs = [item for item in self.objects if item.type == "ARMATURE"]
        return (
            next(iter(filter(has_imported_bones, rigs) if rigs[1:] else ()), rigs and rigs[0])
            or None
        )

    @property
    def meshes(self) -> list[Object]:
        return [o for o in self.objects if o.type == "MESH" and stored.BORROWED not in o]

    @property
    def shaped(self) -> Object | None:
        """Returns the mesh whose shape keys the clips animate, in a model without an armature."""
        found = [] if self.rig else [item for item in self.meshes if item.data.shape_keys]
        keyed = [item for item in found if item.data.shape_keys.animation_data]
        most = len(actions.assigned(self._moving)) if self._moving else 0
        if most:
            keyed = [item for item in keyed if len(actions.assigned(item.data.shape_keys)) >= most]
        return next(iter(keyed or ([] if most else found)), None)

    @property
    def _moving(self) -> Object | None:
        """Returns the object with the most Actions, in a model that was made in Blender."""
        is_made = self.record and not self.is_imported
        found = (item for item in self.objects if is_made and actions.assigned(item))
        return max(found, key=lambda item: len(actions.assigned(item)), default=None)

    @property
    def animated(self) -> ID | None:
        """Returns the data-block that the clips' Actions belong to."""
        found = self.rig or ((shaped := self.shaped) and shaped.data.shape_keys)
        if found or self.is_imported or not self.record:
            return found
        return self._moving or next(iter(parents_first(self.objects)), None)

    @property
    def action(self) -> Action | None:
        data = getattr(self.animated, "animation_data", None)
        return data.action if data and data.action and not data.action.oldbones.preview else None

    @property
    def actions(self) -> list[Action]:
        """Returns each clip's Action: those on NLA tracks, then the active one if it is on none."""
        return actions.assigned(owner) if (owner := self.animated) else []

    def counterparts(self, action: Action) -> dict[ID, Action]:
        """Returns what its other objects and shape keys play in that clip.

        In an imported model those are only the objects that are nodes by their own settings.
        """
        if self.is_imported:
            owners = [o for o in self.objects if actions.assigned(o) and settings.are_set(o)]
        else:
            owners = actions.owners_of(self.objects)
        return actions.counterparts(action, self.animated, owners)


def metres_per_blender_unit(scene: Scene) -> float:
    """Returns the scene's unit scale, as the number that was typed."""
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.7g}")


def has_imported_bones(rig: Object) -> bool:
    return any(bone.oldbones.record for bone in rig.data.bones)


def _with_children(collection: Collection) -> list[Collection]:
    """Returns the collection and those in it, but for other models."""
    children = (child for child in collection.children if not is_model(child))
    return [collection, *(each for child in children for each in _with_children(child))]


def _holders(item: Object) -> list[Collection]:
    """Returns the collections of the models that the object is in."""
    own = item.users_collection
    direct = list(filter(is_model, own))
    outer = (each for each in bpy.data.collections if each.children and is_model(each))
    return direct or [each for each in outer if set(own) & set(_with_children(each))]


def _rig_of(item: Object | None, rigs: list[Object]) -> Object:
    while item and item not in rigs:
        item = item.parent
    return item or rigs[0]


def in_collection(collection: Collection) -> list[SceneModel]:
    """Returns the collection's model, and a further one for each duplicate of its rig."""
    objects = list(dict.fromkeys(o for each in _with_children(collection) for o in each.objects))
    rigs = [item for item in objects if item.type == "ARMATURE"]
    if len(rigs) > 1:
        rigs = list(filter(has_imported_bones, rigs))
    if len(rigs) < 2 or "model" not in stored.peek(collection):
        return [SceneModel(collection, objects)]
    return [SceneModel(collection, [o for o in objects if _rig_of(o, rigs) == rig]) for rig in rigs]


def node_matrix(bone: Bone) -> Matrix:
    """Returns the axes of a bone's node at rest, in the armature's space.

    Blender skews the axes of a bone that turns back on its parent, and of all below it, by up to
    0.0001. So these are the square axes from which the bone has its twist as import measures it.
    """
    held, back = bone.matrix_local.to_3x3(), Quaternion(bone.oldbones.twist).inverted()
    guess = (held.to_quaternion() @ back).normalized()
    twist = (guess.to_matrix().transposed() @ held).to_quaternion()
    rotation = (guess @ twist @ back).normalized()
    return Matrix.LocRotScale(bone.matrix_local.translation, rotation, None)


def is_model(collection: Collection) -> bool:
    return bool(collection.oldbones.record)


def is_in_model(item: Object) -> bool:
    return bool(_holders(item))


def objects_in_models() -> set[Object]:
    found = filter(is_model, bpy.data.collections)
    return {item for each in found for inner in _with_children(each) for item in inner.objects}


def meshes_outside() -> dict[Object, list[Object]]:
    """Returns the meshes that are in no model's collection, by their parents."""
    inside = objects_in_models()
    found: dict[Object, list[Object]] = {}
    for item in bpy.data.objects:
        if item not in inside and item.type == "MESH":
            found.setdefault(item.parent, []).append(item)
    return found


def around(item: Object) -> SceneModel:
    """Returns the model that the object is in, or else the object with its meshes."""
    for collection in _holders(item):
        return next(model for model in in_collection(collection) if item in model.objects)
    children = item.children if item.type == "ARMATURE" else ()
    return SceneModel(None, [item, *(child for child in children if child.type == "MESH")])


def model_of(item: Object) -> SceneModel | None:
    """Returns what `around` does, but None for an artist's lamp, camera and the like."""
    model = around(item)
    return model if model.collection or item.type in ("ARMATURE", "MESH") else None


def selected(context: Context) -> list[SceneModel]:
    """Returns the selected models, in the order of their names."""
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
        advice = "; press Fit Skeleton to give it one" if model.has_only_vertex_frames else ""
        raise Error(f'"{model.name}" has no armature{advice}')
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
    # In Blender 5.0 the view layer's list of selected objects is out of date just after an import.
    for other in [item for item in context.scene.objects if item.select_get()]:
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

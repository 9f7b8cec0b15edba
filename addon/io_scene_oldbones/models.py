"""Finding a model and its clips in the scene."""

from dataclasses import dataclass

from bpy.types import ID, Action, Collection, Context, Object, Scene

from oldbones import Error

from . import stored


@dataclass
class SceneModel:
    """An imported model's collection, or an artist's own object."""

    collection: Collection | None
    objects: list[Object]

    @classmethod
    def of(cls, collection: Collection) -> "SceneModel":
        return cls(collection, list(collection.objects))

    @property
    def name(self) -> str:
        return str((self.collection or self.objects[0]).name)

    @property
    def record(self) -> stored.Record:
        return stored.recall(self.collection) if self.collection else {}

    @property
    def rig(self) -> Object | None:
        return next((item for item in self.objects if item.type == "ARMATURE"), None)

    @property
    def meshes(self) -> list[Object]:
        return [item for item in self.objects if item.type == "MESH"]

    @property
    def shaped(self) -> Object | None:
        """The mesh whose shape keys the clips animate, in a model without an armature."""
        return None if self.rig else next((m for m in self.meshes if m.data.shape_keys), None)

    @property
    def animated(self) -> ID | None:
        """The data-block that the clips' Actions belong to."""
        return self.rig or (self.shaped and self.shaped.data.shape_keys)

    @property
    def action(self) -> Action | None:
        data = self.animated and self.animated.animation_data
        return data.action if data else None

    @property
    def actions(self) -> list[Action]:
        """One for each clip: those on NLA tracks, then the active one if it is on none."""
        data = self.animated and self.animated.animation_data
        if not data:
            return []
        actions = [strip.action for track in data.nla_tracks for strip in track.strips]
        return [action for action in dict.fromkeys([*actions, data.action]) if action]


def is_model(collection: Collection) -> bool:
    return bool(collection.oldbones.record)


def find_active(context: Context) -> SceneModel | None:
    active = context.view_layer.objects.active
    for collection in active.users_collection if active else ():
        if is_model(collection):
            return SceneModel.of(collection)
    if active and active.type == "ARMATURE":
        return SceneModel(None, [active, *(c for c in active.children if c.type == "MESH")])
    if active and active.type == "MESH":
        return SceneModel(None, [active])
    candidates = [context.view_layer.active_layer_collection.collection]
    if not is_model(candidates[0]):
        candidates = [c for c in context.scene.collection.children_recursive if is_model(c)]
    return SceneModel.of(candidates[0]) if len(candidates) == 1 else None


def require_active(context: Context) -> SceneModel:
    model = find_active(context)
    if not model:
        raise Error("there is no active model; click one of its objects first")
    return model


def make_active(context: Context, model: SceneModel) -> None:
    for other in context.view_layer.objects.selected[:]:
        other.select_set(False)
    main = model.rig or next(iter(model.objects), None)
    if main:
        context.view_layer.objects.active = main
        main.select_set(True)


def scene_fps(scene: Scene) -> float:
    return float(scene.render.fps / scene.render.fps_base)


def clip_name(action: Action) -> str:
    return stored.name_of(action, stored.recall(action))


def clip_fps(action: Action, scene: Scene) -> float:
    return float(action.oldbones.fps or scene_fps(scene))


def clip_range(action: Action) -> tuple[float, float]:
    """The Action's manual range. Left alone, it follows keys that were stretched or added."""
    start, end = action.frame_range
    record = stored.recall(action)
    if [start, end] == record.get("range"):
        last_key, laid_last_key = action.curve_frame_range[1], record["last_key"]
        if last_key != laid_last_key and (
            laid_last_key == end or last_key > max(end, laid_last_key)
        ):
            end = max(start, last_key)
    return start, end


def clip_seconds(action: Action, scene: Scene) -> float:
    start, end = clip_range(action)
    record = stored.recall(action)
    if [start, end] == record.get("range"):
        return float(record["seconds"])
    return (end - start) / clip_fps(action, scene)

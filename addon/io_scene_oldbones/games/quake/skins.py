"""Chooses which skin a model of one mesh shows."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import ID, Context, Menu, Object

from oldbones import Error

from ...scene import models, sources
from ...scene.names import displayable
from ...ui.operators.base import Reporting
from . import figures


def _used_slots(item: Object) -> set[int]:
    import numpy as np

    from ...blender import bulk

    return set(np.unique(bulk.get(item.data.polygons, "material_index", np.int32)).tolist())


def _main_slot(item: Object) -> int | None:
    """Returns the slot that a further skin replaces, which is the only one or covers the most."""
    import numpy as np

    from ...blender import bulk
    from ...scene.materials import main_slot

    slots = bulk.get(item.data.polygons, "material_index", np.int32)
    if len(used := _used_slots(item)) <= 1:
        return min(used, default=0)
    return main_slot(slots, bulk.get(item.data.polygons, "area", np.float32))


def _show_slot(item: Object, index: int) -> None:
    """Shows a spare slot in the main one's place, and any other on all faces."""
    import numpy as np

    from ...blender import bulk

    slots, main = bulk.get(item.data.polygons, "material_index", np.int32), _main_slot(item)
    keeps_others = main is not None and (index == main or index not in _used_slots(item))
    slots[slots == main if keeps_others else slice(None)] = index
    bulk.put(item.data.polygons, "material_index", slots, np.int32)
    item.active_material_index = index
    item.data.update()


def _skin_slots(item: Object) -> list[int]:
    """Returns its slots without those of details, such as eyes, that all skins share."""
    main = _main_slot(item)
    details = set() if main is None else _used_slots(item) - {main}
    return [index for index in range(len(item.material_slots)) if index not in details]


def _preview_slot(item: Object, path: Path) -> int:
    """Shows the file in the one slot for skins that the model does not name; returns that slot."""
    from ...scene import images
    from . import materials

    try:
        preview = materials.new_preview(images.from_file(path))
    except RuntimeError as error:
        raise Error(str(error).strip()) from None
    for index, slot in enumerate(item.material_slots):
        if slot.material and not slot.material.oldbones.listed:
            slot.material = preview
            return index
    item.data.materials.append(preview)
    return len(item.material_slots) - 1


def skinned(model: models.SceneModel) -> Object | None:
    """Returns the mesh whose slots are the skins: the first with several, or the active one."""
    own = [
        item
        for item in model.meshes
        if not figures.file_of(item, figures.kind_of(model) == "PLAYER")
    ]
    meshes = sorted(
        own or model.meshes, key=lambda item: not model.is_imported and item != bpy.context.object
    )
    with_spares = (item for item in model.meshes if item in meshes and _has_spare_slots(item))
    plainest = min(with_spares, key=lambda item: len(_used_slots(item)) > 1, default=None)
    return plainest or next(iter(meshes), None)


def _has_spare_slots(item: Object) -> bool:
    return (
        len(item.material_slots) > max(len(_used_slots(item)), 1) and _main_slot(item) is not None
    )


def _one_skinned(model: models.SceneModel, adds: bool) -> Object:
    item = skinned(model)
    if not item:
        raise Error(f'"{model.name}" has no mesh')
    if item.mode == "EDIT":
        bpy.ops.object.mode_set(mode="OBJECT")
    can_replace = _main_slot(item) is not None if adds else _has_spare_slots(item)
    if len(_used_slots(item)) > 1 and not (
        model.is_imported or (can_replace and model.game == "quake")
    ):
        raise Error(
            f'the faces of "{item.name}" have several materials, which export draws into one '
            "skin; to choose between skins, give all faces one material"
        )
    return item


class OLDBONES_OT_set_skin(Reporting):
    """Show this skin. The model's file does not change"""

    bl_idname = "oldbones.set_skin"
    bl_label = "Set Skin"
    bl_options = {"UNDO"}

    index: IntProperty(
        name="Index", description="One of the model's own skins", options={"SKIP_SAVE"}
    )
    filepath: StringProperty(
        name="Image",
        description="Used instead of the index",
        subtype="FILE_PATH",
        options={"SKIP_SAVE"},
    )

    def changed(self, model: models.SceneModel) -> list[ID | None]:
        return [item.data for item in model.meshes]

    def run(self, context: Context) -> None:
        from . import md3_skins

        model = models.require_active(context)
        item = _one_skinned(model, adds=bool(self.filepath))
        index = (
            _preview_slot(item, Path(bpy.path.abspath(self.filepath)))
            if self.filepath
            else self.index
        )
        if index not in (
            range(len(item.material_slots)) if model.is_imported else _skin_slots(item)
        ):
            raise Error(f'"{model.name}" has no skin {index}')
        if not (model.format == "md3" and md3_skins.show_skin(model, item, index)):
            _show_slot(item, index)


class OLDBONES_OT_add_skin(Reporting):
    """Add a copy of the skin that shows, with images of its own to paint, and show that"""

    bl_idname = "oldbones.add_skin"
    bl_label = "Add Skin"
    bl_options = {"UNDO"}

    joins_group: BoolProperty(
        name="Group with Previous",
        description="Add a picture to a Quake MDL's last skin, and no further skin",
        options={"SKIP_SAVE"},
    )

    def changed(self, model: models.SceneModel) -> list[ID | None]:
        return [item.data for item in model.meshes]

    def run(self, context: Context) -> None:
        from . import materials

        item = _one_skinned(models.require_active(context), adds=True)
        slots = item.material_slots
        main = _main_slot(item) or 0
        shown = slots[main].material if main < len(slots) and item.data.polygons else None
        if not shown:
            raise Error(f'"{item.name}" has no material to copy; give it one')
        skin = materials.copy_of(shown, f"skin{len(_skin_slots(item))}")
        skin.oldbones_quake.joins_group = self.joins_group
        item.data.materials.append(skin)
        _show_slot(item, len(item.material_slots) - 1)


class OLDBONES_MT_skins(Menu):
    bl_label = "Skin"

    def draw(self, context: Context) -> None:
        from oldbones import _textures
        from oldbones._resolver import Resolver

        model = models.require_active(context)
        item = skinned(model)
        names = {i: item.material_slots[i].name for i in _skin_slots(item)} if item else {}
        for index, name in names.items():
            self.layout.operator(
                OLDBONES_OT_set_skin.bl_idname, text=name, icon="MATERIAL"
            ).index = index
        if model.source:
            path = sources.source_path(model.source)
            self.layout.separator()
            for file in _textures.in_folder(Resolver(path.parent), path.stem):
                button = self.layout.operator(
                    OLDBONES_OT_set_skin.bl_idname,
                    text=displayable(file.name),
                    icon="FILE_IMAGE",
                )
                button.filepath = str(file)

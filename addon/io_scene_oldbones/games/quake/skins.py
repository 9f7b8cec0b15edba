"""Chooses which skin a model of one mesh shows."""

from pathlib import Path

import bpy
from bpy.props import IntProperty, StringProperty
from bpy.types import ID, Context, Menu, Object

from oldbones import Error

from ...scene import models, sources
from ...scene.names import displayable
from ...ui.operators.base import Reporting


def _show_slot(item: Object, index: int) -> None:
    import numpy as np

    from ...blender import bulk

    if item.mode == "EDIT":
        bpy.ops.object.mode_set(mode="OBJECT")
    bulk.put(
        item.data.polygons, "material_index", np.full(len(item.data.polygons), index), np.int32
    )
    item.active_material_index = index
    item.data.update()


def _shows_several(item: Object) -> bool:
    import numpy as np

    from ...blender import bulk

    item.update_from_editmode()
    return len(np.unique(bulk.get(item.data.polygons, "material_index", np.int32))) > 1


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
        model = models.require_active(context)
        if not model.meshes:
            raise Error(f'"{model.name}" has no mesh')
        item = model.meshes[0]
        if not model.is_imported and _shows_several(item):
            raise Error(
                f'the faces of "{item.name}" have several materials, which export draws into one '
                "skin; to choose between skins, give all faces one material"
            )
        index = (
            _preview_slot(item, Path(bpy.path.abspath(self.filepath)))
            if self.filepath
            else self.index
        )
        if not 0 <= index < len(item.material_slots):
            raise Error(f'"{model.name}" has no skin {index}')
        _show_slot(item, index)


class OLDBONES_MT_skins(Menu):
    bl_label = "Skin"

    def draw(self, context: Context) -> None:
        from oldbones import _textures
        from oldbones._resolver import Resolver

        model = models.require_active(context)
        for index, slot in enumerate(model.meshes[0].material_slots):
            self.layout.operator(
                OLDBONES_OT_set_skin.bl_idname, text=slot.name, icon="MATERIAL"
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

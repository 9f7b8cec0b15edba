"""Blender's presets keep each dialog's options, and nothing that belongs to one call."""

from pathlib import Path

import bpy
import pytest
import scene
from every_game import GAMES

from support.specimens import specimen

OPERATORS = [
    "import_scene.oldbones",
    *(f"export_scene.{name}" for name in dir(bpy.ops.export_scene) if "oldbones" in name),
]
OF_ONE_CALL = {
    "archive",
    "filepath",
    "directory",
    "models",
    "clips",
    "slots",
    "collection",
    "if_changed",
}


def another(definition, value):
    if definition.type == "ENUM":
        return next(item.identifier for item in definition.enum_items if item.identifier != value)
    if definition.type == "STRING":
        return 'it\'s \\ "é"'
    if definition.type == "BOOLEAN":
        return not value
    return tuple(each + 1 for each in value) if definition.is_array else value + 2


def values_of(options, names):
    values = {name: getattr(options, name) for name in names}
    return {name: v if isinstance(v, str | int | float) else v[:] for name, v in values.items()}


def test_every_game_has_an_exporter_among_them():
    assert {f"export_scene.oldbones_{game.exporter}" for game in GAMES.values()} < set(OPERATORS)


def presets_of(operator):
    return Path(bpy.utils.user_resource("SCRIPTS", path=f"presets/operator/{operator}"))


@pytest.fixture(scope="module")
def working_presets():
    """Blender 4.3 saves none for any operator where it was built with Python 3.13."""
    options = bpy.context.window_manager.operator_properties_last("wm.obj_export")
    try:
        with bpy.context.temp_override(active_operator=options):
            bpy.ops.wm.operator_preset_add(name="mine", operator="WM_OT_obj_export")
    except RuntimeError as error:
        assert "'op' is not defined" in str(error)
        pytest.skip("this Blender can't save a preset of its own exporter either")
    finally:
        (presets_of("wm.obj_export") / "mine.py").unlink(missing_ok=True)


@pytest.mark.usefixtures("working_presets")
@pytest.mark.parametrize("operator", OPERATORS)
def test_a_preset_saves_and_applies(operator):
    options = bpy.context.window_manager.operator_properties_last(operator)
    assert "PRESET" in bpy.types.Operator.bl_rna_get_subclass_py(type(options).__name__).bl_options
    definitions = {
        each.identifier: each
        for each in options.bl_rna.properties
        if each.identifier in OF_ONE_CALL or not (each.is_hidden or each.type == "POINTER")
    }
    defaults = values_of(options, definitions)
    chosen = {name: another(definitions[name], value) for name, value in defaults.items()}
    folder = presets_of(operator)
    try:
        for name, value in chosen.items():
            setattr(options, name, value)
        # A dialog's operator needs a window, but a preset only reads and sets its properties.
        with bpy.context.temp_override(active_operator=options):
            bpy.ops.wm.operator_preset_add(name="mine", operator=type(options).__name__)
            for name in chosen:
                options.property_unset(name)
            bpy.ops.script.execute_preset(
                filepath=str(folder / "mine.py"), menu_idname="WM_MT_operator_presets"
            )
        applied = values_of(options, definitions)
    finally:
        (folder / "mine.py").unlink(missing_ok=True)
        for name in chosen:
            options.property_unset(name)
    assert applied == chosen | {name: defaults[name] for name in OF_ONE_CALL & chosen.keys()}


@pytest.mark.parametrize(
    ("format", "asks"), [("tr-anim", True), ("trw", True), ("picotron-anim", False)]
)
def test_the_import_dialog_asks_only_what_a_standalone_clip_does(format, asks, tmp_path):
    importer = scene.module("ui.operators.importing").IMPORT_SCENE_OT_oldbones
    dialog = bpy.context.window_manager.operator_properties_last(importer.bl_idname)
    importer._list_models(dialog, specimen(format, tmp_path))
    assert dialog.lists_a_clip == asks
    dialog.property_unset("listed")

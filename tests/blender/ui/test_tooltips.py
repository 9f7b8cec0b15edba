"""All that the extension shows says what it does, and only for the model's own game."""

import bpy
import pytest
import scene
import studio

from support import KNIGHT_MD2, SAMPLES, nwn
from support.tomb import CRYPT

# Blender makes these properties, and gives them their tooltips.
BLENDERS = ("rna_type", "filepath", "check_existing", "bl_idname")
# The labels of these enums' items are all that there is to say.
PLAIN_ITEMS = ("forward", "format", "version")


def classes(*bases):
    return [cls for cls in scene.module("registration")._CLASSES if issubclass(cls, bases)]


def rna_of(cls):
    if not issubclass(cls, bpy.types.Operator):
        return cls.bl_rna
    group, name = cls.bl_idname.split(".")
    return getattr(getattr(bpy.ops, group), name).get_rna_type()


def is_telling(text, label):
    is_echo = text.lower() == label.lower() or text.startswith(("The keyword", "(undocumented"))
    return len(text.split()) >= 3 and not is_echo


def faults_of(cls):
    rna, is_group = rna_of(cls), issubclass(cls, bpy.types.PropertyGroup)
    if issubclass(cls, bpy.types.Operator) and not is_telling(rna.description, rna.name):
        yield "no tooltip"
    for each in rna.properties:
        name = each.identifier
        is_inner = each.type == "COLLECTION" or (is_group and name == "name")
        if each.is_hidden or is_inner or name in BLENDERS:
            continue
        if not is_telling(each.description, each.name):
            yield f"{name} has no tooltip"
        # A dialog shows its unit only once Custom Unit has given it one.
        is_zero = each.type == "FLOAT" and not (each.is_array or each.default)
        if is_zero and each.precision > 3 and name != "metres_per_unit":
            yield f"{name} reads {0:.{each.precision}f}"
        has_items = each.type == "ENUM" and name not in PLAIN_ITEMS
        if has_items and not all(item.description for item in each.enum_items):
            yield f"{name} has items without tooltips"


def test_every_property_and_operator_says_what_it_does():
    found = classes(bpy.types.Operator, bpy.types.PropertyGroup, bpy.types.AddonPreferences)
    assert len(found) > 100
    faults = [f"{cls.__name__}: {fault}" for cls in found for fault in faults_of(cls)]
    assert not faults, "\n".join(faults)


def games_with_panels():
    panels = {cls.__name__: cls for cls in classes(bpy.types.Panel)}

    def is_shown(cls):
        parent = panels.get(getattr(cls, "bl_parent_id", ""))
        return (not parent or is_shown(parent)) and (
            not hasattr(cls, "poll") or cls.poll(bpy.context)
        )

    modules = (cls.__module__.partition(".games.")[2] for cls in panels.values() if is_shown(cls))
    return {name.partition(".")[0] for name in modules if name}


@pytest.mark.parametrize(
    ("game", "source"),
    [
        ("quake", KNIGHT_MD2),
        ("nwn", nwn.KNIGHT),
        ("tomb", CRYPT),
        ("cal3d", SAMPLES / "cal3d" / "banner.cfg"),
        ("picotron", SAMPLES / "picotron" / "robot.anim"),
    ],
)
def test_only_the_models_own_game_has_panels(game, source):
    scene.load(source)
    assert games_with_panels() == {game}


def test_a_plain_rig_has_no_games_panels_until_it_is_made_a_model():
    rig = studio.walker()
    rig.select_set(True)
    assert not games_with_panels()
    bpy.ops.oldbones.make_model(game="QUAKE2")
    assert games_with_panels() == {"quake"}

"""A .blend of this version, saved by Blender 4.3, keeps working. old_blend.py made it."""

import json

import bpy
import pytest
import scene
from every_game import GAMES, Game, edit, export, files, for_games, load, select_model
from old_blend import DATA, edit_before_saving, hashes, layout

import oldbones
from support.specimens import values_of

FACTS = json.loads((DATA / "stored_1.json").read_text())


@pytest.fixture(scope="module", autouse=True)
def new_file_afterwards():
    yield
    bpy.ops.wm.read_homefile(use_empty=True)


def unpack_source(model, folder):
    """The files that it was imported from, as the .blend has them."""
    source = scene.module("scene.sources").source_of(model.source)
    for image in bpy.data.images:
        if name := scene.module("scene.stored").recall(image).get("file"):
            (folder / name).write_bytes(scene.module("scene.images").original_file(image))
    for name, data in {**source.companions, source.path.name: source.data}.items():
        (folder / name).write_bytes(data)
    return folder / source.path.name


def flattened(values):
    if isinstance(values, dict | list | tuple):
        parts = values.values() if isinstance(values, dict) else values
        return [leaf for part in parts for leaf in flattened(part)]
    return [values]


def require_same(game, first, second):
    """Two Blenders may put a bone one bit apart, which shows where a file has floats."""
    assert first.keys() == second.keys()
    found = []
    for written in (first, second) if first != second else ():
        for name, data in written.items():
            game.path.with_name(name).write_bytes(data)
        found.append(flattened(values_of(oldbones.load(game.path))))
    assert first == second or found[0] == pytest.approx(found[1], abs=1e-6)


@pytest.mark.parametrize("facts", FACTS["models"], ids=lambda facts: facts["collection"])
def test_it_exports_the_same_bytes(facts, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(DATA / "stored_1.blend"), load_ui=False)
    old = scene.module("scene.models").SceneModel.of(bpy.data.collections[facts["collection"]])
    game = Game(unpack_source(old, tmp_path), facts["exporter"])
    select_model(old)
    as_saved = files(game)
    assert (hashes(as_saved).items() >= facts["files"].items()) != facts["edited"]
    edit(old)
    bpy.ops.oldbones.duplicate_clip(name="later")
    with_edit = files(game)
    assert with_edit != as_saved

    # The same work on a new import says what is right, however the writers have improved.
    scene.clear()
    new = load(game)
    if facts["edited"]:
        edit_before_saving(new, game.exporter)
    require_same(game, files(game), as_saved)
    edit(new)
    bpy.ops.oldbones.duplicate_clip(name="later")
    require_same(game, files(game), with_edit)


def test_no_stored_property_has_changed_its_name_default_or_number():
    now = layout()
    assert {name: now.get(name) for name in FACTS["layout"]} == FACTS["layout"]


def make_later(block):
    if isinstance(block, bpy.types.Palette):
        block["oldbones_version"] += 1
    else:
        block.oldbones.record = json.dumps({"version": scene.module("scene.stored").VERSION + 1})


@for_games()
@pytest.mark.parametrize("part", ["collection", "source", "action"])
def test_a_later_version_is_refused(game, part):
    make_later(getattr(load(game), part))
    with pytest.raises(RuntimeError, match=r"^Error: .* later version of oldbones; update"):
        export(game)


def test_the_sidebar_and_the_tools_refuse_a_later_version():
    make_later(load(GAMES["tomb"]).collection)
    panels = [each for each in bpy.types.Panel.__subclasses__() if "OLDBONES" in each.__name__]
    asking = [panel for panel in panels if hasattr(panel, "poll")]
    assert len(asking) > 5 and not any(panel.poll(bpy.context) for panel in asking)
    with pytest.raises(RuntimeError, match=r"^Error: .* later version of oldbones; update"):
        bpy.ops.oldbones.add_clip()

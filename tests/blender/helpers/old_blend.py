"""Makes the .blend that holds version 1 of the stored data, and the JSON that describes it.

They are a record, so they are never made again: a later version adds its own pair. It was run as
`BLENDER=blender-4.3 python scripts/in_blender.py ZIP tests/blender/old_blend.py`.
"""

import hashlib
import json
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[2]
sys.path += [str(TESTS), str(TESTS.parent / "build" / "pytest")]

import bpy  # noqa: E402
import every_game  # noqa: E402
import scene  # noqa: E402

DATA = TESTS / "data"
# Each file's exporter.
UNEDITED = {
    "samples/quake2/blunderbuss.md2": "md2",
    "samples/quake/blunderbuss.mdl": "quake_mdl",
    "samples/nwn/squire.mdl": "nwn",
    "tests/data/shrine.mdl": "nwn",
    "samples/tomb/crypt.wad": "wad",
    "samples/cal3d/banner.cfg": "cal3d",
    "samples/picotron/robot.anim": "picotron",
}
EDITED = {
    "samples/quake2/blunderbuss.md2": "md2",
    "tests/data/shrine.mdl": "nwn",
    "samples/tomb/crypt.wad2": "wad",
}


def edit_before_saving(model, exporter):
    """Fills what only an artist's work stores."""
    every_game.move(model)
    bpy.ops.oldbones.duplicate_clip(name="again")
    if exporter == "md2":
        model.action.oldbones_quake.role = "IDLE"
    elif exporter == "nwn":
        model.collection.oldbones_nwn.classification = "Door"
        model.action.pose_markers.new("hit").frame = 2
    else:
        clip = model.action.oldbones_tomb
        clip.state, clip.next_clip = 9, model.actions[1]
        command = clip.commands.add()
        command.kind, command.frame, command.condition = "EFFECT", 3, "SECOND"
        model.collection.oldbones_tomb.slot_name = "ANIMATING2"


def _fields(struct):
    for field in struct.properties:
        if field.identifier in ("rna_type", "name"):
            continue
        if field.type == "COLLECTION":
            for name, facts in _fields(field.fixed_type):
                yield f"{field.identifier}.{name}", facts
        elif field.type == "ENUM":
            yield field.identifier, f"ENUM {field.default}"
            for item in field.enum_items:
                yield f"{field.identifier}={item.identifier}", item.value
        elif field.type == "POINTER":
            yield field.identifier, f"POINTER {field.fixed_type.identifier}"
        else:
            default = field.default_array[:] if getattr(field, "is_array", 0) else field.default
            yield field.identifier, f"{field.type} {default!r}"


def layout():
    """Blender stores a property by its name and an enum by its number, and no defaults."""
    found = {}
    for owner in ("Collection", "Action", "Material", "Mesh", "Image", "Light", "Bone"):
        for pointer in getattr(bpy.types, owner).bl_rna.properties:
            if pointer.identifier.startswith("oldbones"):
                prefix = f"{owner}.{pointer.identifier}"
                found |= {f"{prefix}.{name}": facts for name, facts in _fields(pointer.fixed_type)}
    # A collection's exporters keep their options in the .blend too.
    for game in every_game.GAMES.values():
        fields = _fields(game.operator.get_rna_type())
        found |= {f"{game.exporter}.{name}": number for name, number in fields if "=" in name}
    return found


def hashes(files):
    return {name: hashlib.sha256(data).hexdigest() for name, data in sorted(files.items())}


def _forget_folders():
    for palette in bpy.data.palettes:
        palette["oldbones_path"] = json.dumps(Path(json.loads(palette.pop("oldbones_path"))).name)
    for image in (image for image in bpy.data.images if not image.packed_file):
        image.pack()
        name = Path(image.filepath).name
        # Blender saves what is left of a longer path behind a short one.
        for path in ("_" * 1000, f"//{name}"):
            image.filepath_raw = image.packed_files[0].filepath = path
    spaces = [space for s in bpy.data.screens for area in s.areas for space in area.spaces]
    browsers = [space.params for space in spaces if space.type == "FILE_BROWSER"]
    for path in ("_" * 1000, "//"):
        bpy.context.scene.render.filepath = path
        for browser in filter(None, browsers):
            browser.directory = path.encode()


def make():
    models = []
    for samples in (UNEDITED, EDITED):
        for sample, exporter in samples.items():
            game = every_game.Game(TESTS.parent / sample, exporter)
            model = every_game.load(game)
            written = every_game.files(game)
            assert every_game.is_original(game, written)
            if samples is EDITED:
                edit_before_saving(model, exporter)
            models.append(
                {
                    "collection": model.name,
                    "exporter": exporter,
                    "edited": samples is EDITED,
                    "files": hashes(written),
                }
            )
    _forget_folders()
    stem = DATA / f"stored_{scene.module('scene.stored').VERSION}"
    bpy.ops.wm.save_as_mainfile(filepath=f"{stem}.blend", compress=True, relative_remap=False)
    facts = {"models": models, "layout": layout()}
    stem.with_suffix(".json").write_text(json.dumps(facts, indent=1) + "\n")


if __name__ == "__main__":
    make()

"""Reads a Cal3D file to match a model in the scene, where by itself the reader would guess."""

import bpy

from oldbones import _core, _parts
from oldbones._formats import LIST_EXTENSIONS
from oldbones._loading import Source

from ...importer.context import ImportContext
from ...scene import skeleton, stored
from ...scene.models import SceneModel, metres_per_blender_unit

# csrc/formats/cal3d/standalone.h explains this companion.
_SELECTED = "selected:"


def note_guesses(importing: ImportContext) -> None:
    """Stores the axes and the unit that the import took the file to have."""
    axes = importing.model.attributes.get("axes", (0,))[0]
    guesses = stored.ModelRecord(axes=int(axes), metres=importing.document.metres_per_unit)
    stored.remember(importing.collection, stored.model_record(importing.collection) | guesses)


def _with_own_skeleton(source: Source, model: SceneModel) -> _core.Handle:
    """Reads a part by itself with the skeleton that the armature was built from."""
    handle = source.read()[0]
    if source.path.suffix.lower() in LIST_EXTENSIONS:
        return handle
    records = map(stored.recall, model.rig.data.bones) if model.rig else ()
    own = {(each["origin"], each["name"]) for each in records if each.get("model") == model.id}

    def fits(read: _core.Handle) -> bool:
        part = _core.to_parts(read).models[0]
        names = {(node.origin, node.name) for node in part.nodes}
        return "joins_rig" not in part.attributes or own <= names

    if fits(handle):
        return handle
    others = (source._replace(companions=dict([each])) for each in source.companions.items())
    return next(filter(fits, (each.read()[0] for each in others)), handle)


def as_imported(source: Source, model: SceneModel) -> tuple[_core.Handle, float | None]:
    """Reads a model's file again, and returns it with the metres that its unit was taken for.

    A record without those is of a model that has its file's axes, and shows its size.
    """
    record = model.record
    handle = _core.with_file_axes(_with_own_skeleton(source, model), record.get("axes", 0))
    shown = record["unit"] * metres_per_blender_unit(bpy.context.scene)
    return handle, record.get("metres", shown if record["unit"] != 1 else None)


def for_armature(source: Source, host: SceneModel, unit: float) -> tuple[_core.Handle, list[str]]:
    """Reads a part by itself, which may take the armature for its skeleton."""
    nodes = skeleton.read(host.rig, unit, host.id, []).nodes
    axes = host.record.get("axes", 0)
    rig = _parts.Model(name="rig", nodes=nodes, attributes={"axes": (axes,)})
    document = _core.to_handle(_parts.Document(format="cal3d", models=[rig]))
    written, _ = _core.write(document, None, "cal3d", "rig.csf", {"checks": (0,)}, {})
    companions = source.companions | {_SELECTED: written[-1].bytes}
    handle, warnings = source._replace(companions=companions).read()
    # An artist's armature stands, whichever axes the part has.
    return _core.with_file_axes(handle, axes) if host.is_imported else handle, [*warnings]

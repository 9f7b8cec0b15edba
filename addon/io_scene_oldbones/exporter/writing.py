"""Puts an export on disk, without harm to the scene's images or to what the file has gained."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Literal, NamedTuple

import bpy
from bpy.types import Image

from oldbones import _files, _textures
from oldbones._formats import FORMATS
from oldbones._loading import LastSave
from oldbones._messages import Message
from oldbones._ownership import Claims
from oldbones._resolver import folded
from oldbones._saving import Save
from oldbones._updating import Update

from ..blender import image_data
from ..scene import images, last_exports, sources, stored
from .run import Export

_WINNERS: dict[str, Literal["ours", "theirs"]] = {"BLENDER": "ours", "FILE": "theirs"}


class Result(NamedTuple):
    written: list[Path]
    warnings: list[Message]
    #: This says whether the file had changed, and those changes were kept.
    is_merged: bool = False
    #: This says whether the .blend has something new to save.
    is_noted: bool = False


def claims_for(
    save: Save, imported: Iterable[Image] = (), spared: Collection[Image] = ()
) -> Claims:
    """Keeps the file of every image that the artist has opened, and of those that are `spared`.

    `imported` are the model's own textures, on its way back into its own file.
    """
    claims = save.usual_claims()
    opened = (image for image in bpy.data.images if image in spared or not stored.peek(image))
    claims.kept = _files.identities(filter(None, map(image_data.path_of, opened)))
    names = filter(None, (stored.image_record(image).get("file") for image in spared))
    claims.kept |= _files.identities(save.path.with_name(name) for name in names)
    for image in (each for each in imported if each not in spared):
        beside = save.path.with_name(stored.image_record(image)["file"])
        path = None if image.packed_file else image_data.path_of(image)
        if not path or _files.is_same(path, beside):
            claims.own |= _files.identities([beside])
    return claims


def write(export: Export, if_changed: str = "MERGE") -> Result:
    changed = (each for each in export.along if not each.save.is_on_disk())
    results = [_write_one(each, if_changed) for each in (export, *changed)]
    return Result(
        [path for each in results for path in each.written],
        [warning for each in results for warning in each.warnings],
        any(each.is_merged for each in results),
        any(each.is_noted for each in results),
    )


def plan(export: Export, planned: dict[Path, str]) -> Result:
    """Writes nothing, but tells what a dry run would, and adds it to `Claims.planned`."""
    result = Result([], [])
    for each in (export, *(each for each in export.along if not each.save.is_on_disk())):
        claims = claims_for(each.save, spared=each.spared)
        claims.planned = planned
        written, warnings = each.save.write(claims)
        result = Result(result.written + written, result.warnings + warnings)
    return result


def _imported_textures(export: Export) -> dict[str, str]:
    """Returns the fingerprints that the model's images and MTR files had, by their folded names."""
    found = dict(map(images.imported_file, export.textures))
    slots = (slot for item in export.model.objects for slot in item.material_slots)
    for record in map(stored.material_record, {slot.material for slot in slots} - {None}):
        if "mtr" in record:
            name = folded(f"{record['mtr_name']}.mtr")
            found[name] = _textures.fingerprint(name, record["mtr"].encode("latin-1"))
    return found


def _write_one(export: Export, if_changed: str) -> Result:
    save, base, path = export.save, export.base, export.save.path
    if not base:
        return Result(*save.write(claims_for(save, spared=export.spared)))
    # A file of the same name also counts as the imported one if that has gone.
    own = sources.source_path(base.block)
    is_own = _files.is_same(own, path) or (own.name == path.name and not _files.exists(own))
    if not (is_own or FORMATS[save.format].holds_many):
        return Result(*save.write(claims_for(save, spared=export.spared)))
    last = last_exports.recall(base.block, is_own)
    is_known = is_own or bool(last and _files.is_same(last[0], path))
    known = last[1] if last and is_known else LastSave()
    textures = (_imported_textures(export) if is_own else {}) | known.textures
    update = Update(
        save,
        claims_for(save, export.textures if is_own else (), export.spared),
        base.source._replace(companions=base.source.companions | sources.originals_of(base.block)),
        len(base.document.images),
        known._replace(textures=textures),
        _WINNERS.get(if_changed),
        export.absent,
        replaces_strangers=not is_own,
    )
    written, warnings, now = update.write(merges=is_known and if_changed != "REPLACE")
    last_exports.note(base.block, is_own, path, now)
    return Result(written, warnings, update.is_merged, now != update.last)

"""Brings clips from any file that Blender reads onto the model that a command has opened."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy
from bpy.types import Action, Object

from oldbones import Error, _choosing, _files
from oldbones._errors import about
from oldbones._named import listing
from oldbones._retargeting import free_name, read_bones

from .. import importer
from ..editing.retargeting import Retargeter
from ..scene import actions, bone_match, models, preferences
from ..scene.models import SceneModel


def _bring(path: Path, options: argparse.Namespace) -> None:
    suffix, context = path.suffix.lower(), bpy.context
    _files.read(path)  # This tells plainly why a file can't be read.
    if suffix == ".blend":
        with bpy.data.libraries.load(str(path)) as (theirs, ours):
            ours.objects, ours.actions = theirs.objects, theirs.actions
        for item in filter(None, ours.objects):
            context.scene.collection.objects.link(item)
    elif suffix == ".bvh":
        bpy.ops.import_anim.bvh(filepath=str(path), use_fps_scale=True)
    elif suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path))
    elif suffix in (".glb", ".gltf"):
        bpy.ops.import_scene.gltf(filepath=str(path))
    else:
        search = tuple(preferences.search_folders(context, ";".join(options.search)))
        importer.import_file(
            context, path, importer.Options(models=options.from_model or "", search=search)
        )


@contextmanager
def _source(path: Path, options: argparse.Namespace) -> Iterator[tuple[Object, list[Action]]]:
    """Gives the file's armature and Actions, and then takes its objects out of the scene again."""
    kinds = (bpy.data.objects, bpy.data.collections, bpy.data.actions)
    before = {block for kind in kinds for block in kind}
    _bring(path.absolute(), options)
    new = [block for kind in kinds for block in kind if block not in before]
    rigs = [block for block in new if getattr(block, "type", "") == "ARMATURE"]
    rigs = [rig for rig in rigs if rig.name == options.from_model] or rigs
    rigs = [rig for rig in rigs if actions.assigned(rig)] or rigs
    if len(rigs) != 1:
        raise Error(f"choose one armature with --from-model: {listing([rig.name for rig in rigs])}")
    yield rigs[0], [a for a in bone_match.actions_for(rigs[0], rigs[0]) if a not in before]
    bpy.data.batch_remove(new)


def _chosen(offered: list[Action], words: str) -> list[Action]:
    if words:
        names = list(map(actions.clip_name, offered))
        return [offered[place] for place in _choosing.positions("clip", [words], names)]
    if own := [action for action in offered if not action.oldbones.inherited]:
        return own
    raise Error("it has no clip of its own")


def _name(model: SceneModel, wanted: str, options: argparse.Namespace) -> str:
    taken = {actions.clip_name(a).lower(): a for a in model.actions}
    holder = taken.get((options.name or wanted).lower())
    if options.replace and not holder:
        raise Error(f'there is no clip "{options.name or wanted}" to replace')
    if options.name and holder and not (options.replace or holder.oldbones.inherited):
        raise Error(
            f'there is a clip "{options.name}" already; add --replace to give it the motion'
        )
    return str(
        options.name or (wanted if options.replace else free_name(model.format, wanted, taken))
    )


def retarget(model: SceneModel, options: argparse.Namespace) -> list[str]:
    """Returns the warnings."""
    bones, warnings = read_bones(options.match) if options.match else {}, list[str]()
    for path in options.sources:
        with about(f"from {path}"), _source(path, options) as (rig, offered):
            chosen = _chosen(offered, options.clips)
            if options.name and len(chosen) * len(options.sources) > 1:
                raise Error("--name is for one clip; choose it with --clips")
            is_download = len(offered) == 1 and not models.around(rig).is_imported
            models.make_active(bpy.context, model)
            retargeter = Retargeter(bpy.context, model, options.travel)
            for action in chosen:
                name = _name(
                    model, path.stem if is_download else actions.clip_name(action), options
                )
                retargeter.run(rig, [action], name, bones)
            warnings += retargeter.warnings
    return warnings

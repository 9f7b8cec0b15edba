"""Tells the checks what kind of model the artist means, and adds what that kind lacks."""

from collections.abc import Callable

import bpy
from bpy.types import Context

from oldbones import Error, _core

from ....scene import registry
from ....scene.culprits import Culprit
from ....scene.models import SceneModel
from ....ui.operators import exporting


def made_as(model: SceneModel) -> str:
    """Returns the kind that the core's checks take the model for, or nothing if none was chosen."""
    if model.game != "nwn" or not model.collection:
        return ""
    kind: str = model.collection.oldbones_nwn_clips.kind
    # Body parts, robes and items have no standard clips that would tell them apart.
    return model.record.get("kind", kind) if kind == "OTHER" else kind


def calling(operator: str) -> Callable[[Context, Culprit], None]:
    """Returns a repair that runs one of our operators on the active model."""

    def run(_context: Context, _culprit: Culprit) -> None:
        try:
            getattr(bpy.ops.oldbones, operator)()
        except RuntimeError as error:  # Blender raises what an operator reports.
            raise Error(str(error).removeprefix("Error: ").strip()) from None

    return run


def classify(_: Context, culprit: Culprit) -> None:
    wanted = made_as(culprit.model).replace("FULL", "SIMPLE")
    for kind in registry.GAMES["nwn"].kinds:
        if kind.attributes["kind"] == wanted and culprit.model.collection:
            culprit.model.collection.oldbones_nwn.classification = kind.attributes["classification"]


def split_skins(_: Context, culprit: Culprit) -> None:
    culprit.model.home.oldbones_nwn.for_original_game = True


def fit_animation_scale(context: Context, culprit: Culprit) -> None:
    """Scales the inherited clips so that the root idles as high as it rests."""
    from oldbones._parts import Channel

    model = culprit.model
    written = _core.to_parts(exporting.dry_run(context, model, "nwn-ascii").read_back()).models[0]
    root = next(i for i, node in enumerate(written.nodes) if node.name.lower() == "rootdummy")
    clips = {clip.name.lower(): clip for clip in written.clips}
    tracks = (clips.get("pause1") or clips["cpause1"]).tracks
    keys = next(t.values for t in tracks if (t.target, t.channel) == (root, Channel.TRANSLATION))
    scale = float(written.attributes.get("animationscale", (1,))[0])
    growth = written.nodes[root].translation[2] / keys.flat[2]
    model.home.oldbones_nwn.animationscale = round(float(scale * growth), 3)

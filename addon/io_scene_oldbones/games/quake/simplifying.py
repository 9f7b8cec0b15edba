"""Thins out a model's meshes by modifiers, until it is within its engines' limits."""

import math
from contextlib import ExitStack

from bpy.types import Context, Modifier, Object

from oldbones import Error, _core

from ...scene import scope
from ...scene.culprits import Culprit, Repair
from ...ui.operators import exporting, report_list

# Vertices that are closer than this share of their mesh's size are one.
_SAME_PLACE = 1e-5
_LEAST_SHARE, _REFINEMENTS = 1 / 1024, 4


def _fits(context: Context, format: str) -> bool:
    save = exporting.dry_run(context, scope.find(context, "AUTO"), format)
    found = _core.check(save.read_back(), save.options)
    return not any((each.code, each.kind) == ("engine-limit", "mesh") for each in found)


def _on_top(item: Object, kind: str, undo: ExitStack) -> Modifier:
    """Puts a modifier of that kind first in the stack: the one that is there, or a new one."""
    stack = item.modifiers
    own = (m for m in stack if m.type == kind and m.show_viewport)
    modifier = next((m for m in own if kind != "DECIMATE" or m.decimate_type == "COLLAPSE"), None)
    if not modifier:
        modifier = stack.new(kind.title(), kind)
        undo.callback(stack.remove, modifier)
        if kind == "WELD":
            size = math.dist(item.bound_box[0], item.bound_box[6])
            modifier.merge_threshold = size * _SAME_PLACE
    place = stack.find(modifier.name)
    stack.move(place, 0)
    undo.callback(stack.move, 0, place)
    return modifier


def _simplify(context: Context, culprit: Culprit) -> None:
    """No count can be foretold, since seams and sharp edges split vertices. So ratios are tried."""
    format = report_list.require_report(context).format
    # Decimate would make another mesh of each shape key.
    items = [each for each in culprit.model.meshes if not each.data.shape_keys]
    if not items:
        raise Error("Decimate can't thin out a mesh that has shape keys; dissolve some vertices")
    with ExitStack() as undo:
        ratios = {}
        for item in items:
            decimate = _on_top(item, "DECIMATE", undo)
            ratios[decimate] = decimate.ratio
            undo.callback(setattr, decimate, "ratio", decimate.ratio)
            # Decimate tears a mesh that is split along its seams, as glTF's are.
            _on_top(item, "WELD", undo)

        def keep(share: float) -> None:
            for decimate, ratio in ratios.items():
                decimate.ratio = ratio * share

        def is_enough(share: float) -> bool:
            keep(share)
            return _fits(context, format)

        low = high = 1.0
        while not is_enough(low):
            low, high = low / 2, low
            if low < _LEAST_SHARE:
                raise Error("no ratio of Decimate is enough; delete some parts")
        for _ in range(_REFINEMENTS if low < high else 0):
            middle = (low + high) / 2
            low, high = (middle, high) if is_enough(middle) else (low, middle)
        keep(low)
        undo.pop_all()


REPAIRS = {
    "engine-limit": Repair(
        "Close the seams by a Weld modifier, and give a Decimate modifier a ratio that just fits",
        _simplify,
        lambda kind, _: kind == "mesh",
    )
}

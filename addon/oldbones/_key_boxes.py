"""Takes the boxes of a wad's keys through a merge. They are in the files, but in no document."""

import numpy as np

from . import _core, _keyed, _parts


def _boxes_of(handle: _core.Handle) -> dict[tuple[str, _keyed.Name], _parts.Array]:
    """Returns each clip's stored boxes, by its model's name and its own."""
    found = {}
    for index, (model, _, _, _, clips, _) in enumerate(_core.outline(handle)[2]):
        for number, name in enumerate(_keyed.names_of(clip[0] for clip in clips)):
            if len(boxes := _core.key_boxes(handle, index, number)):
                found[model, name] = boxes
    return found


def with_ours(
    merged: _core.Handle, ancestor: _core.Handle, ours: _core.Handle, theirs: _core.Handle
) -> _core.Handle:
    """Returns the merged document, whose clips have our boxes where only we changed those."""
    old, own, other = map(_boxes_of, (ancestor, ours, theirs))
    changed = {
        key: boxes
        for key, boxes in own.items()
        if not np.array_equal(boxes, old.get(key, ()))
        and np.array_equal(other.get(key, ()), old.get(key, ()))
    }
    if not changed:
        return merged
    document = _core.to_parts(merged)
    for model in document.models:
        names = _keyed.names_of(clip.name for clip in model.clips)
        for name, clip in zip(names, model.clips, strict=True):
            if (boxes := changed.get((model.name, name))) is not None:
                clip.attributes["given_boxes"] = tuple(boxes.ravel().tolist())
    return _core.to_handle(document)

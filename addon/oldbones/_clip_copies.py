"""Adds a copy of a clip to a model, and takes a clip out of one."""

from dataclasses import replace

from . import _holding, _links, _parts
from ._draft import ModelDraft
from ._errors import ArgumentError, CantHoldError, printable
from ._formats import FORMATS
from ._frame_pool import renumbered
from ._messages import Message, about_part
from ._named import listing
from ._parts import Channel
from ._properties import settings_of_node

# These attributes tie a clip to its place in a file.
_OF_ITS_FILE = {"file", "layout", "morph file", "morph layout", "box layout", "boxes", "origin"}


def _format_of(model: ModelDraft) -> str:
    return model.draft.document.format


def _counterparts(source: ModelDraft, target: ModelDraft, kind: str) -> dict[int, int]:
    """Pairs their "nodes" or "meshes" by name, or by position where the game goes by that."""
    theirs, ours = (getattr(each.record, kind) for each in (source, target))
    game = FORMATS[_format_of(target)].game
    if source is target or game in ("tomb", "picotron") or (game, kind) == ("quake", "meshes"):
        return {index: index for index in range(min(len(theirs), len(ours)))}
    by_name = {part.name.lower(): index for index, part in reversed(list(enumerate(ours)))}
    found = {i: by_name[p.name.lower()] for i, p in enumerate(theirs) if p.name.lower() in by_name}
    # A root of Neverwinter Nights goes by the name of its own model.
    return {0: 0} | found if (game, kind) == ("nwn", "nodes") and theirs and ours else found


def _can_key(target: ModelDraft, node: int, track: _parts.Track) -> bool:
    settings = settings_of_node(_format_of(target), target.record.nodes[node])
    return track.channel != Channel.PROPERTY or track.property in settings


def _with_own_frames(
    source: ModelDraft, clip: _parts.Clip, target: ModelDraft, mesh: int, own: int
) -> list[_parts.Track]:
    """Returns the tracks of one mesh. Morph targets go by name, and other frames are copied."""
    tracks = [t for t in clip.tracks if t.channel >= Channel.FRAME and t.target == mesh]
    theirs, ours = source.pool(mesh), target.pool(own)
    named = theirs.named_by(clip)
    frames = [theirs.mesh.frames[each] for each in named]
    if all(track.channel == Channel.WEIGHT for track in tracks):
        by_name = {ours.mesh.frames[each].name: each for each in ours.places}
        numbers = {
            n: by_name[f.name] for n, f in zip(named, frames, strict=True) if f.name in by_name
        }
    else:
        fits = len(theirs.mesh.corners) == len(ours.mesh.corners)
        copies = [replace(f, origin=_parts.NONE, uvs=f.uvs if fits else f.uvs[:0]) for f in frames]
        numbers = dict(zip(named, ours.exchange([], copies), strict=True))
    return [replace(track, target=own) for track in renumbered(tracks, mesh, numbers)]


def relink(copy: _parts.Clip, original: _parts.Clip, number: int, is_own: bool) -> None:
    """A link into the clip itself leads into the copy. One into another model leads nowhere."""
    for link in _links.links_of(copy):
        if _links.target_of(link) == _links.number_of(original):
            link["next_animation"] = (number,)
        elif not is_own:
            link["removed"] = (1,)
    copy.attributes["number"] = (number,)


def _next_number(target: ModelDraft) -> int:
    return _links.FIRST_NEW_NUMBER + target.added_count


def give_number(clip: _parts.Clip, target: ModelDraft) -> None:
    """Lets links lead to a new clip, in a game that has them."""
    if FORMATS[_format_of(target)].game == "tomb":
        clip.attributes["number"] = (_next_number(target),)


def _kept(attributes: _parts.Attributes) -> _parts.Attributes:
    return {name: value for name, value in attributes.items() if name not in _OF_ITS_FILE}


def require_room(target: ModelDraft) -> None:
    ours = FORMATS[_format_of(target)]
    has_one = ours.is_only_clip or _links.integer(target.record.attributes, "static", 0)
    if (
        has_one
        or target.record.is_companion
        or not (_holding.holds(ours.name, "names of clips") or ours.holds_many)
    ):
        raise CantHoldError(f'"{printable(target.record.name)}" can have no further clip')


def copy_for(
    target: ModelDraft, source: ModelDraft, clip: _parts.Clip, name: str
) -> tuple[_parts.Clip, list[Message]]:
    """Returns the copy and warnings. The target's meshes have its frames, if it does not raise."""
    theirs, ours = FORMATS[_format_of(source)], FORMATS[_format_of(target)]
    if theirs.game != ours.game:
        raise ArgumentError(
            f"it is of {theirs.title}; save its model as {ours.title}, and load that"
        )
    require_room(target)
    nodes, meshes = _counterparts(source, target, "nodes"), _counterparts(source, target, "meshes")
    tracks, shaped, lost = list[_parts.Track](), dict[int, int](), dict[str, None]()
    for track in clip.tracks:
        if track.channel < Channel.FRAME:
            if track.target in nodes and _can_key(target, nodes[track.target], track):
                tracks.append(replace(track, target=nodes[track.target]))
            else:
                lost[source.record.nodes[track.target].name] = None
        elif track.target in meshes:
            pair = source.record.meshes[track.target], target.record.meshes[meshes[track.target]]
            if track.channel == Channel.FRAME and len(pair[0].positions) != len(pair[1].positions):
                raise ArgumentError(
                    f"its frames have {len(pair[0].positions)} vertices, but "
                    f'"{printable(pair[1].name)}" has {len(pair[1].positions)}'
                )
            shaped[track.target] = meshes[track.target]
        else:
            lost[source.record.meshes[track.target].name] = None
    if lost and not (tracks or shaped):
        raise ArgumentError(f"the model has none of the parts that it moves: {listing([*lost])}")
    for mesh, own in shaped.items():
        tracks += _with_own_frames(source, clip, target, mesh, own)
    events = [replace(event, attributes=_kept(event.attributes)) for event in clip.events]
    copy = replace(clip, name=name, origin=_parts.NONE, inherited="", tracks=tracks, events=events)
    copy.attributes = _kept(clip.attributes)
    if ours.game == "tomb":
        relink(copy, clip, _next_number(target), source is target)
    if root := str(copy.attributes.pop("animroot", "")).lower():
        found = (
            nodes.get(i) for i, node in enumerate(source.record.nodes) if node.name.lower() == root
        )
        copy.attributes["animroot"] = target.record.nodes[next(found, None) or 0].name
    text = (
        f'the model lacks {listing([*lost])}, so those tracks of "{printable(name)}" are left out'
    )
    return copy, [about_part("missing-nodes", "clip", name, text)] if lost else []


def insert(model: ModelDraft, position: int, clip: _parts.Clip) -> None:
    for pool in model.pools_of(clip):
        pool.users.update(pool.shown_by(clip))
    model.record.clips.insert(position, clip)
    model.added_count += 1
    model.sources.note(clip)
    if FORMATS[_format_of(model)].vertex_frames == "ALL":
        model.naming[id(clip)] = clip


def remove(model: ModelDraft, position: int) -> None:
    """Takes along the vertex frames that only that clip shows. Morph targets stay."""
    clip = model.record.clips[position]
    runs = {track.target for track in clip.tracks if track.channel == Channel.FRAME}
    for pool in model.pools_of(clip):
        gone = sorted(pool.only_in(clip)) if pool.index in runs else []
        pool.users.subtract(pool.shown_by(clip))
        pool.exchange(gone, [])
    for link in (each for source in model.sources.of(clip) for each in _links.links_of(source)):
        if _links.target_of(link) == _links.number_of(clip):
            link["removed"] = (1,)
    model.naming.pop(id(clip), None)
    del model.record.clips[position]

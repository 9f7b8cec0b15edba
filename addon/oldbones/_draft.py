"""Holds a document as records that edits change in place, so each costs only what it touches."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import cached_property

import numpy as np

from . import _base_clips, _core, _links, _parts
from ._formats import FORMATS
from ._frame_pool import FramePool, frames_in, renumbered, tracks_on
from ._messages import Message
from ._parts import Array, Channel


def frame_names(clip_name: str, count: int) -> list[str]:
    """Returns names by which Quake's formats tell the clip. A digit must not join the number."""
    stem, digits = clip_name + "_" * clip_name[-1].isdigit(), max(len(str(count)), 2)
    return [f"{stem}{number:0{digits}}" for number in range(1, count + 1)]


class ModelDraft:
    def __init__(self, draft: "Draft", record: _parts.Model) -> None:
        self.draft, self.record = draft, record
        #: These are the clips as the document had them at first.
        self.first_clips = record.clips[:]
        #: The frames of these clips are to take their names, by the clips' ids.
        self.naming: dict[int, _parts.Clip] = {}
        self.added_count = 0
        self._pools: dict[int, FramePool] = {}
        #: This has the tracks that clips had before they were first mirrored, by the clips' ids.
        self._unmirrored: dict[int, list[_parts.Track]] = {}
        #: This has each node's matrix from before nodes were moved, by the node's id.
        self._bound_at: dict[int, Array] = {}

    @cached_property
    def sources(self) -> _links.Sources:
        return _links.Sources(self.record.clips)

    def pool(self, mesh: int) -> FramePool:
        if mesh not in self._pools:
            self._pools[mesh] = FramePool(self.record, mesh)
        return self._pools[mesh]

    def pools_of(self, clip: _parts.Clip) -> list[FramePool]:
        meshes = {track.target for track in clip.tracks if track.channel >= Channel.FRAME}
        return list(map(self.pool, sorted(meshes)))

    def tidy_frames(self) -> None:
        """Makes each mesh's list of frames, and their numbers in tracks, what a file would have."""
        for clip in self.naming.values():
            clip.attributes = {k: v for k, v in clip.attributes.items() if k != "frame_names"}
            for pool in self.pools_of(clip):
                own = pool.named_by(clip)
                for number, name in zip(own, frame_names(clip.name, len(own)), strict=True):
                    pool.mesh.frames[number] = replace(pool.mesh.frames[number], name=name)
        for pool in self._pools.values():
            pool.tidy()
            # The parts of a Quake III player rest in the frames where he stands.
            is_all = FORMATS[self.draft.document.format].vertex_frames == "ALL"
            if pool.mesh.frames and is_all and len(self.record.meshes) == 1:
                pool.mesh.positions = pool.mesh.frames[0].positions
        self.naming, self._pools = {}, {}

    def _handle(self, model: _parts.Model) -> _core.Handle:
        return _core.to_handle(replace(self.draft.document, models=[model], images=[]))

    def rest_matrices(self) -> Array:
        """Returns each node's matrix in the model's space, and last one for no node."""
        nodes = self._handle(_parts.Model(name="", nodes=self.record.nodes))
        columns = _core.pose(nodes, 0, _parts.NONE, 0).matrices.reshape(-1, 4, 4)
        return np.concatenate([columns.transpose(0, 2, 1), np.identity(4)[None]])

    def before_moving_nodes(self) -> None:
        if not self._bound_at and any(len(mesh.skin.nodes) for mesh in self.record.meshes):
            self._bound_at = dict(
                zip(map(id, self.record.nodes), self.rest_matrices(), strict=False)
            )

    def bind_again(self) -> None:
        """Keeps skins where they rest although their nodes have moved, as every file does."""
        if not self._bound_at:
            return
        now = self.rest_matrices()
        before = np.array([*(self._bound_at[id(node)] for node in self.record.nodes), now[-1]])
        for mesh in (each for each in self.record.meshes if len(each.skin.nodes)):
            nodes, old = mesh.skin.nodes, mesh.skin.inverse_binds.reshape(-1, 4, 4)
            carried = now[mesh.node] @ np.linalg.pinv(before[mesh.node])
            new = np.linalg.pinv(now[nodes]) @ carried @ before[nodes] @ old.transpose(0, 2, 1)
            stays = (now[nodes] == before[nodes]).all((1, 2)) & np.array_equal(
                now[mesh.node], before[mesh.node]
            )
            binds = np.where(stays[:, None, None], old, new.transpose(0, 2, 1))
            mesh.skin = replace(mesh.skin, inverse_binds=binds.astype(np.float32))
        self._bound_at = {}

    def _narrowed(self, clip: _parts.Clip | None) -> _parts.Model:
        """Returns the model with only that clip and its frames."""
        self.bind_again()
        meshes = [replace(m, frames=[], face_materials=np.empty(0)) for m in self.record.meshes]
        model = replace(self.record, meshes=meshes, materials=[], clips=[])
        if clip:
            model.clips.append(own := replace(clip))
            for pool in self.pools_of(clip):
                named = pool.named_by(clip)
                meshes[pool.index].frames = [pool.mesh.frames[each] for each in named]
                own.tracks = renumbered(own.tracks, pool.index, {n: i for i, n in enumerate(named)})
        return model

    def pose(self, clip: _parts.Clip | None, seconds: float) -> _parts.Pose:
        if not clip:
            self.tidy_frames()  # A Quake model rests in its first frame.
        return _core.pose(
            self._handle(self._narrowed(clip)), 0, 0 if clip else _parts.NONE, seconds
        )

    def mirror(self, clip: _parts.Clip) -> None:
        # A morph target may go over to one that the clip does not name, so all frames are needed.
        self.tidy_frames()
        meshes = [replace(mesh, face_materials=np.empty(0)) for mesh in self.record.meshes]
        tracks = (self._unmirrored.get(id(each), each.tracks) for each in self.record.clips)
        others = _base_clips.telling(tracks, {i: i for i in range(len(self.record.nodes))})
        model = replace(self.record, meshes=meshes, materials=[], clips=[*others, clip])
        image = _core.mirror(self._handle(model), 0, len(others))
        first = self._unmirrored.setdefault(id(clip), clip.tracks)
        clip.tracks = _base_clips.without_rounding(image.tracks, first)
        clip.events, clip.attributes = image.events, image.attributes

    def change_timing(
        self, clip: _parts.Clip, edit: Callable[[_core.Handle], tuple[_core.Handle, list[Message]]]
    ) -> list[Message]:
        """Has the core edit the first clip of a document that has only what that can change."""
        model, pools, sources = self._narrowed(clip), self.pools_of(clip), self.sources.of(clip)
        # A second clip shows the frames that others show too, so that the core spares them.
        spared, others = {}, _parts.Clip(name="", seconds=0)
        for pool in pools:
            named, own = pool.named_by(clip), pool.only_in(clip)
            spared[pool] = [each for each in named if each not in own]
            if places := [place for place, each in enumerate(named) if each not in own]:
                others.tracks.append(frame_track(pool.index, np.zeros(len(places)), places))
        model.clips += [others, *(replace(each, tracks=[]) for each in sources)]
        handle, warnings = edit(self._handle(model))
        model = _core.to_parts(handle).models[0]
        edited, others, *linking = model.clips
        for pool in pools:
            frames, old = model.meshes[pool.index].frames, pool.named_by(clip)
            kept = sorted(frames_in(tracks_on(others, pool.index)))
            numbers = dict(zip(kept, spared[pool], strict=True))
            new = [place for place in range(len(frames)) if place not in numbers]
            pool.users.subtract(pool.shown_by(clip))
            gone = [each for each in old if each not in numbers.values()] if kept else old
            numbers |= zip(new, pool.exchange(gone, [frames[i] for i in new]), strict=True)
            edited.tracks = renumbered(edited.tracks, pool.index, numbers)
            pool.users.update(pool.shown_by(edited))
        for field in fields(clip):
            setattr(clip, field.name, getattr(edited, field.name))
        for source, changed in zip(sources, linking, strict=True):
            source.attributes, source.events = changed.attributes, changed.events
        self.draft.has_edits = True
        return warnings


def frame_track(mesh: int, times: Array, frames: list[int]) -> _parts.Track:
    return _parts.Track(
        channel=Channel.FRAME,
        target=mesh,
        interpolation=_parts.Interpolation.LINEAR,
        width=1,
        times=times,
        values=np.array(frames, np.float32),
    )


class Draft:
    def __init__(self, handle: _core.Handle) -> None:
        self.document = _core.to_parts(handle)
        self.models = [ModelDraft(self, each) for each in self.document.models]
        #: This says whether it has changed since it was a handle.
        self.has_edits = False

    def finish(self) -> _core.Handle:
        for model in self.models:
            model.tidy_frames()
            model.bind_again()
        models = self.document.models
        if FORMATS[self.document.format].game == "nwn":
            # The writer fits an artist's rig to the game. A script's values are meant as they are.
            models = [replace(m, attributes=m.attributes | {"is_fitted": (1,)}) for m in models]
        handle = _core.to_handle(replace(self.document, models=models))
        self.has_edits = False
        return handle

"""Loads a file as a document, which can be checked and saved."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from . import _core, _formats, _gltf, _slots
from ._clip import Clip
from ._contents import Contents
from ._errors import ArgumentError, about
from ._gltf_options import GltfOptions
from ._loading import Source
from ._messages import Message, coded
from ._model import Model
from ._named import Named, listing

if TYPE_CHECKING:
    from . import _parts, _saving

_Pick: TypeAlias = str | int | Model | Clip
_Picks: TypeAlias = _Pick | Iterable[_Pick]


class Finding(NamedTuple):
    """Describes something that the game would not do as it was meant."""

    severity: Literal["error", "warning"]
    code: str
    #: This says what would happen in the game, and how to fix it.
    message: str
    model: str
    #: The culprit is the "model", "node", "mesh", "material" or "clip" of this name.
    kind: str
    name: str


class Document:
    """Holds a file's content. Get one from `load` or `from_frames`."""

    __slots__ = ("_base", "_contents", "_models", "_source", "_written")

    def __init__(
        self, source: Source, handle: _core.Handle, warnings: list[Message], is_new: bool = False
    ) -> None:
        self._source = source
        #: This is the document as it was read. One that was made of arrays has no bytes to keep.
        self._base = None if is_new else handle
        self._contents = Contents(handle, warnings, source)
        self._written: list[Path] = []
        models: list[Model] = []
        self._models = Named("model", models, partial(_slots.spelt_out, handle))
        models += (
            Model(self._contents, i, self._models) for i in range(len(self._contents.models))
        )

    def __repr__(self) -> str:
        return f"<oldbones.Document {self._source.path.name!r}, {self.format}>"

    @property
    def format(self) -> str:
        """Names its format, such as "md2" or "nwn-ascii"."""
        return self._contents.format

    @property
    def metres_per_unit(self) -> float:
        """Gives the size of the unit that all its lengths are in."""
        return self._contents.metres_per_unit

    @property
    def warnings(self) -> list[Message]:
        """Lists the warnings of loading, and then those of each edit and save."""
        return self._contents.warnings

    @property
    def written(self) -> list[Path]:
        """Lists the files that the last save wrote, with the named one first."""
        return list(self._written)

    @property
    def models(self) -> Named[Model]:
        """Gives its models by position or by name. Walkmeshes follow their model."""
        return self._models

    def summary(self) -> dict[str, Any]:
        """Returns the counts and clips of the file itself, ready for JSON.

        What its companions bring, such as walkmeshes and inherited clips, is left out.
        """
        own = [model for model in self._contents.models if not model.is_companion]
        counts = dict.fromkeys(("nodes", "vertices", "triangles", "frames", "materials"), 0)
        for model in own:
            for name, count in {**model.counts, "nodes": len(model.nodes)}.items():
                counts[name] += count
        clips = [
            {"name": clip.name, "seconds": clip.seconds, "loop": clip.loop}
            for model in own
            for clip in model.clips
            if not clip.inherited
        ]
        facts = {
            name: numbers[0] if len(numbers) == 1 else list(numbers)
            for name, numbers in _core.stats(self._contents.handle).items()
        }
        return {"format": self.format, "models": len(own), **counts, **facts, "clips": clips}

    def _as_saved(self) -> _core.Handle:
        """Returns the document as it would be read again after a save.

        A writer lets links follow an edited clip, so only its output tells what is wrong.
        """
        handle, source = self._contents.handle, self._source
        if handle is self._base:
            return handle
        from . import _saving

        format = _formats.writable(self.format)
        save = _saving.Save(handle, self._base, format, source.path, source=source)
        return save.read_back()

    def _check_folder(self) -> list[Finding]:
        from . import _players

        lacking, name = (
            ", no ".join(_players.lacks(self._contents.handle, self._source.path)),
            self.models[0].name,
        )
        message = (
            f"the player's folder has no {lacking}, so the game may show its stock player; "
            "convert or export him into a folder below players"
        )
        return [Finding("warning", "player-files", message, name, "model", name)] if lacking else []

    def check(self, engine: str | None = None) -> list[Finding]:
        """Returns what the game would get wrong in the document once it is saved, errors first.

        With `engine`, a Quake model is checked for that one alone. One that does not load it
        adds to `warnings`.
        """
        findings = [
            Finding(
                "error" if each.is_error else "warning",
                each.code,
                each.message,
                self.models[each.model].name,
                each.kind,
                each.name,
            )
            for each in _core.check(self._as_saved(), {**_formats.aimed_at(engine)})
        ]
        said = _formats.engine_warnings(engine, self.format)
        self.warnings.extend(each for each in said if each not in self.warnings)
        if self.format == "md2":
            findings += self._check_folder()
        return sorted(findings, key=lambda finding: finding.severity)

    def _own(self, model: Model | int | str) -> Model:
        if isinstance(model, Model) and model not in self.models:
            raise ArgumentError(f"{model!r} belongs to another document")
        return model if isinstance(model, Model) else self.models[model]

    def _picks(self, models: _Picks | None, clips: _Picks | None) -> dict[str, tuple[int, ...]]:
        def listed(picks: _Picks, kind: str) -> list[Any]:
            every = (
                list(picks)
                if isinstance(picks, Iterable) and not isinstance(picks, str)
                else [picks]
            )
            if not every:
                raise ArgumentError(f"no {kind} is chosen, so there is nothing to write")
            return every

        chosen = [self._own(each) for each in listed(models, "model")] if models is not None else []
        picks = {"models": tuple(model._index for model in chosen)} if chosen else {}
        if clips is not None:
            own = chosen or [
                m for m in self.models if not self._contents.models[m._index].is_companion
            ]
            if len(own) != 1:
                raise ArgumentError("clips can be chosen of one model only; choose the model too")
            picks["clips"] = tuple(own[0]._own(each)._index for each in listed(clips, "clip"))
        return picks

    def _prepare_save(
        self,
        path: Path,
        format: str | None = None,
        fresh: bool = False,
        model: _Picks | None = None,
        clips: _Picks | None = None,
        version: int | None = None,
        engine: str | None = None,
        game: str | None = None,
        gltf: GltfOptions | None = None,
    ) -> "_saving.Save":
        from . import _saving, _textures  # They are slow to import.

        format = _formats.choose(path, self.format, format, self._source.path)
        options: _parts.Attributes = {**self._picks(model, clips), **_formats.aimed_at(engine)}
        options |= _slots.options_for(game)
        if game is not None and not _slots.games_of(format):
            raise ArgumentError("a game can be chosen only for a .wad or a .wad2", subject=path)
        if version is not None:
            options["version"] = (version,)
        options |= gltf.for_writer(path, format) if gltf else {}
        handle, warnings = self._contents.handle, list[Message]()
        if _gltf.is_format(self.format) and not _gltf.is_format(format):
            from . import _gltf_fitting

            target = _formats.FORMATS[format]
            with about(path):
                handle, warnings = _gltf_fitting.for_game(handle, target, options.get("clips", ()))
        elif _textures.need_decoding(self.format, format):
            with_maps = _formats.FORMATS[format].remasters
            handle, warnings = _textures.with_decoded(handle, self._source, with_maps)
        warnings += _formats.engine_warnings(engine, format)
        base = None if fresh else self._base
        return _saving.Save(
            handle, base, format, path, options, self._source, warnings, earlier=self._base
        )

    def save(
        self,
        path: str | PathLike[str],
        format: str | None = None,
        fresh: bool = False,
        model: _Picks | None = None,
        clips: _Picks | None = None,
        version: int | None = None,
        engine: str | None = None,
        game: str | None = None,
        *,
        join: bool = False,
        quantize: bool = False,
        root_motion: bool = False,
        texture_folder: str | PathLike[str] | None = None,
    ) -> list[Message]:
        """Writes the document, and returns the warnings, which also join `warnings`.

        The format is its own if the extension allows, else the extension's. Unedited parts keep
        their bytes unless `fresh` is set. `model` and `clips` are the names or positions of the
        only ones to write, in that order. `version` is for a format that has several: Cal3D.
        `engine` is the only one whose limits count, for a Quake model. `game` is the one
        whose slots a wad gets, such as "TR4" or "TEN".
        A companion whose name is another model's takes a new one; `written` lists them all.

        The rest is for glTF. `join` makes one skinned mesh of rigid parts. `quantize` stores
        integers in place of floats. `root_motion` turns Tomb Raider's speeds into keys.
        `texture_folder` gets the images, so that several files share them.
        """
        gltf = GltfOptions(join, quantize, root_motion, texture_folder)
        save = self._prepare_save(
            Path(path), format, fresh, model, clips, version, engine, game, gltf
        )
        self._written, warnings = save.write()
        # The document stays as it was loaded, so a later save must start from the same MTR files.
        companions = save.replaced_inputs(self._written) | self._source.companions
        self._source = self._source._replace(companions=companions)
        self.warnings.extend(warnings)
        return warnings

    def to_bytes(self, format: str | None = None) -> bytes:
        """Returns the main file that a save under its own name would write, in that format.

        Files that would go beside it, such as textures, are left out. Warnings join `warnings`.
        """
        path = self._source.path
        format = _formats.choose(path, self.format, self.format if format is None else format)
        extensions = _formats.FORMATS[format].extensions
        if format != self.format and path.suffix.lower() not in extensions:
            path = path.with_suffix(extensions[0])
        encoded = self._prepare_save(path, format).encode()
        self.warnings.extend(encoded.warnings)
        if names := [each.name for each in encoded.companions if not each.is_copy]:
            text = f"the bytes lack {listing(names)}, which only a save writes"
            self.warnings.append(coded("companions-left-out", text))
        return encoded.data


def load(
    path: str | PathLike[str] | bytes | bytearray | memoryview | IO[bytes],
    search_folders: Iterable[str | PathLike[str]] = (),
    *,
    name: str | None = None,
) -> Document:
    """Reads a model from a path, from bytes or from a binary file. Its content tells its format.

    Files that it needs, such as supermodels, are looked for beside it and in `search_folders`,
    which may be archives or games too. A path may lead through an archive.
    `name` is the file's name, for bytes or a file that has none. Some formats name the model so.
    """
    folders = [search_folders] if isinstance(search_folders, str | PathLike) else search_folders
    source = Source.of(path, (f if isinstance(f, Path) else Path(f) for f in folders), name)
    return Document(source, *source.read())

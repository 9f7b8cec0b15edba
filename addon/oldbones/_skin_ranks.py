"""Guesses which of the images beside a model is its skin."""

from collections.abc import Collection, Sequence
from pathlib import Path

from ._formats import usual_extensions
from ._listing import Listing
from ._resolver import Resolver, folded

_SKINNED_MODELS = usual_extensions(lambda each: each.names_textures)
_SCENES = (".gltf",)


def _split(name: str) -> tuple[str, str]:
    stem, _, extension = folded(name).rpartition(".")
    return stem, f".{extension}"


def _owner(image: str, models: Collection[str]) -> str | None:
    """Returns the model whose name the image's starts with, such as "ogre" for ogre_red.pcx."""
    stem = _split(image)[0]
    starts = [stem[:end] for end, letter in enumerate(f"{stem}_") if letter == "_"]
    return next((start for start in reversed(starts) if start in models), None)


def _sorted(
    images: list[str], own: str, models: Collection[str], extensions: Sequence[str]
) -> list[str]:
    def rank(image: str) -> tuple[bool, bool, bool, bool, int, str]:
        (stem, extension), owner = _split(image), _owner(image, models)
        # A player's folder also holds scoreboard icons and the skins of weapons.
        is_extra = stem.endswith("_i") or stem.startswith(("w_", "weapon"))
        is_anothers = owner not in (own, None)
        return stem != own, is_extra, is_anothers, owner != own, extensions.index(extension), image

    return sorted((image for image in images if _split(image)[0]), key=rank)


def _models_in(listing: Listing) -> set[str]:
    return {_split(name)[0] for name in listing.names(_SKINNED_MODELS)}


def _images_in(listing: Listing, extensions: Sequence[str]) -> list[str]:
    """Leaves out the images that a .gltf has beside it, which may be made of the very skin."""
    scenes = {_split(name)[0] for name in listing.names(_SCENES)}
    return [
        name
        for name in listing.names(extensions)
        if _split(name)[1] != ".png" or _owner(name, scenes) in (None, _split(name)[0])
    ]


def ranked(resolver: Resolver, model_name: str, extensions: Sequence[str]) -> list[Path]:
    listing = resolver.listing(resolver.folder, (*extensions, *_SKINNED_MODELS, *_SCENES))
    own = folded(model_name)
    names = _sorted(_images_in(listing, extensions), own, _models_in(listing) | {own}, extensions)
    return [resolver.folder / name for name in names]


def first(resolver: Resolver, model_name: str, extensions: Sequence[str]) -> Path | None:
    """Returns the first of `ranked`. It ranks a folder's images once for all of its models."""
    own = folded(model_name)
    for extension in extensions if own else ():
        if namesake := resolver.entry(resolver.folder, own + extension):
            return namesake
    listing = resolver.listing(resolver.folder, (*extensions, *_SKINNED_MODELS, *_SCENES))

    def rank_all() -> tuple[set[str], list[str], dict[str | None, str]]:
        models = _models_in(listing)
        images = _sorted(_images_in(listing, extensions), "/", models, extensions)
        return models, images[:1], {_owner(image, models): image for image in reversed(images)}

    models, best_for_any, best_by_owner = listing.memo("skins", rank_all)
    if own not in models:
        return next(iter(ranked(resolver, model_name, extensions)), None)
    images = best_for_any + ([best_by_owner[own]] if own in best_by_owner else [])
    return resolver.folder / _sorted(images, own, models, extensions)[0] if images else None

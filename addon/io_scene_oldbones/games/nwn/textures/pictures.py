"""Gets the pixels of a material's colours, which may be a PLT's."""

from functools import cached_property

import bpy

from oldbones._resolver import folded

from ....blender import maps
from ....blender.shaders import Look
from ....exporter import looks
from ....exporter.looks import ShownMaterial
from ....exporter.pictures import MapReader, Picture, stem_of
from ....scene import stored
from . import plt


class PictureReader(MapReader):
    @cached_property
    def stock_names(self) -> set[str]:
        """Returns the names that the models imported into this .blend have in the game."""
        records = map(stored.peek, bpy.data.materials)
        return {folded(name) for each in records for name in each.get("textures", ()) if name}

    def colours(self, shown: ShownMaterial) -> Picture | None:
        look = looks.of(self.exporting, shown.material)
        if len(shown.part.images):
            index = int(shown.part.images[0])
            return Picture(lambda: index, self.exporting.images[index].name)
        if layered := maps.layered_images(shown.material):
            pair = (layered[0].image, layered[1].image)
            return Picture(
                lambda: self.add(pair, lambda: plt.read(*pair).as_rgba()),
                stem_of(pair[0]).removesuffix(plt.SHADES),
                pair[0],
                plt.is_as_imported(*pair),
                is_layered=True,
            )
        if not isinstance(look, Look):
            return self.of_colours(Look(image=look[0], uses_alpha=True)) if look else None
        return self.of_colours(look) if look.image else None

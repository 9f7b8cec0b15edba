"""Has Blender write temporary files, and reads them back."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy

from oldbones import Error, _parts
from oldbones._errors import about

from . import image_data


@contextmanager
def temp_folder(target: Path) -> Iterator[Path]:
    """Gives a folder. Blender's failures come with a traceback, of which only the cause is kept."""
    with about(target), TemporaryDirectory() as folder:
        try:
            yield Path(folder)
        except RuntimeError as error:
            lines = (line for line in str(error).splitlines() if not line.startswith("Location"))
            cause = [line for line in lines if line.strip()][-1]
            raise Error(f"Blender failed to write a temporary file in {folder}: {cause}") from error


def render_pixels(file: Path) -> _parts.Array:
    """Renders the scene, and returns its pixels, which a script can read only from a file."""
    bpy.ops.render.render()
    next(i for i in bpy.data.images if i.type == "RENDER_RESULT").save_render(str(file))
    image = bpy.data.images.load(str(file))
    pixels = image_data.pixels_of(image) if image.size[0] else None
    bpy.data.images.remove(image)
    if pixels is None:
        raise Error(f"Blender failed to write a render to {file}; is that disk full?")
    return pixels

"""Files that Blender writes for us to read back."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from oldbones import Error
from oldbones._errors import about


@contextmanager
def drafting(target: Path) -> Iterator[Path]:
    """Gives a folder. Blender's failures come with a traceback, of which only the cause is kept."""
    with about(target), TemporaryDirectory() as folder:
        try:
            yield Path(folder)
        except RuntimeError as error:
            lines = (line for line in str(error).splitlines() if not line.startswith("Location"))
            cause = [line for line in lines if line.strip()][-1]
            raise Error(f"Blender failed to write a draft in {folder}: {cause}") from error

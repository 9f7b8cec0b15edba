"""Reading files, and writing them so that a failure leaves the old ones whole."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from . import _core
from ._errors import about


def read(path: Path) -> bytes:
    with about(path), path.open("rb") as file:
        if os.fstat(file.fileno()).st_size > _core.MAX_FILE_BYTES:
            raise _core.Error("it passes the limit of 1 GiB a file")
        return file.read()


def write_all(files: Mapping[Path, bytes]) -> None:
    """No file is replaced until all have been written out beside their targets."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            with about(path):
                target = path.resolve()
                if target.is_dir():
                    raise _core.Error("it is a folder")
                draft = target.with_name(f".oldbones-{os.urandom(6).hex()}.tmp")
                with draft.open("xb") as file:
                    drafts[draft] = target
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                if target.exists():
                    shutil.copymode(target, draft)
        for draft, target in drafts.items():
            with about(target):
                draft.replace(target)
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)

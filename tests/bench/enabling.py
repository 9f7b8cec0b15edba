"""Times enabling the extension as Blender's start does, and writes JSON: enabling.py RESULTS."""

import json
import sys
import time
from pathlib import Path

import addon_utils
from measuring import milliseconds

EXTENSION = "bl_ext.user_default.oldbones"
# What it needs of Python's library, which Blender itself has not loaded when it starts.
_LIBRARY = ("hashlib", "json", "dataclasses", "tomllib")


def forget():
    addon_utils.disable(EXTENSION)
    for name in list(sys.modules):
        if name.startswith((EXTENSION, "oldbones", *_LIBRARY)):
            del sys.modules[name]


took = milliseconds(lambda: addon_utils.enable(EXTENSION), forget, time.perf_counter, runs=9)
Path(sys.argv[1]).write_text(json.dumps(took))

"""Prints how two models differ. It reads them as bytes, as they would come from an archive.

python compare_in_memory.py A B
"""

import sys
from pathlib import Path

import oldbones

a, b = (oldbones.load(path.read_bytes(), name=path.name) for path in map(Path, sys.argv[1:]))
for difference in oldbones.diff(a, b):
    print(difference)

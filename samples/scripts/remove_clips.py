"""Removes the clips whose names match a pattern, such as "attack*", and prints their names.

python remove_clips.py IN PATTERN OUT
"""

import sys
from fnmatch import fnmatch

import oldbones

source, pattern, target = sys.argv[1:]
document = oldbones.load(source)
for model in document.models:
    for clip in list(model.clips):
        if fnmatch(clip.name, pattern) and not clip.inherited_from:
            print(clip.name)
            model.clips.remove(clip)
for warning in document.save(target):
    print(warning, file=sys.stderr)

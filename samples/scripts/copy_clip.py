"""Gives a model a copy of another's clip, under a name that it does not have yet.

python copy_clip.py IN OTHER CLIP NAME OUT
"""

import sys

import oldbones

source, other, clip, name, target = sys.argv[1:]
document = oldbones.load(source)
document.models[0].clips.add(oldbones.load(other).models[0].clips[clip], name)
document.save(target)
for warning in document.warnings:
    print(warning, file=sys.stderr)

"""Adds an event to a clip.

python add_event.py IN CLIP SECONDS EVENT OUT
"""

import sys

import oldbones

source, clip, seconds, event, target = sys.argv[1:]
document = oldbones.load(source)
document.models[0].clips[clip].events += [(float(seconds), event)]
for warning in document.save(target):
    print(warning, file=sys.stderr)

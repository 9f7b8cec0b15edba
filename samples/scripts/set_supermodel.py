"""Lets a Neverwinter Nights model inherit the clips of another.

python set_supermodel.py IN SUPERMODEL OUT
"""

import sys

import oldbones

source, supermodel, target = sys.argv[1:]
document = oldbones.load(source)
document.models[0].properties["supermodel"] = supermodel
for warning in document.save(target):
    print(warning, file=sys.stderr)

"""Renames a node or a bone. Its children, tracks and weights follow.

python rename_node.py IN OLD NEW OUT
"""

import sys

import oldbones

source, old, new, target = sys.argv[1:]
document = oldbones.load(source)
document.models[0].nodes[old].name = new
document.save(target)
for warning in document.warnings:
    print(warning, file=sys.stderr)

"""Lists a model's textures. With more arguments, it replaces OLD by NEW in their names.

python rename_textures.py IN [OLD NEW OUT]
"""

import sys

import oldbones

document = oldbones.load(sys.argv[1])
materials = [each for model in document.models for each in model.materials if each.texture]

if len(sys.argv) > 2:
    old, new, target = sys.argv[2:]
    for material in materials:
        material.texture = material.texture.replace(old, new)
    for warning in document.save(target):
        print(warning, file=sys.stderr)

for texture in sorted({material.texture for material in materials}):
    print(texture)

"""Makes every clip in a folder last FACTOR times as long. It needs no Blender.

python retime_folder.py IN_FOLDER OUT_FOLDER FACTOR
"""

import sys
from pathlib import Path

import oldbones

source, target, factor = Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3])
target.mkdir(parents=True, exist_ok=True)

for path in sorted(source.iterdir()):
    if path.suffix.lower() in (".md2", ".mdl", ".wad", ".wad2"):
        try:
            document = oldbones.load(path)
            for clip in (clip for model in document.models for clip in model.clips):
                if clip.seconds > 0 and not clip.inherited_from:
                    clip.retime(clip.seconds * factor)
            document.save(target / path.name)
        except oldbones.Error as error:
            print(error)

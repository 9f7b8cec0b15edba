"""Writes models in every way, so that two builds of oldbones can be compared byte for byte.

written.py write OUT [FOLDER...]    of the models in samples/ and tests/data/, or in the folders
written.py compare OUT OTHER        lists the files that differ, and fails if any do
"""

import hashlib
import json
import os
import shutil
import sys
from pathlib import Path

import oldbones
from oldbones._formats import FORMATS, WRITABLE, writable

ROOT = Path(__file__).resolve().parents[2]
EXTENSIONS = {extension for format in FORMATS.values() for extension in format.extensions}
# A wad has hundreds of each.
MOST_MODELS, MOST_CLIPS = 3, 12

EDITS = {
    "resampled": lambda clip: clip.resample(fps=23),
    "smoothed": lambda clip: clip.resample(23, smooth=True),
    "retimed": lambda clip: clip.retime(clip.seconds * 1.37),
    "reversed": lambda clip: clip.reverse(),
    "trimmed": lambda clip: clip.trim(clip.seconds * 0.13, clip.seconds * 0.81),
    "closed": lambda clip: clip.close_loop(),
    "reduced": lambda clip: clip.reduce(0.05),
}


def chosen_clips(document):
    models = [model for model in document.models if len(model.clips)][:MOST_MODELS]
    return [(model, clip) for model in models for clip in model.clips[:MOST_CLIPS]]


def describe(document):
    poses = hashlib.sha256()
    for model, clip in chosen_clips(document):
        poses.update(model.pose(clip, clip.seconds * 0.37).vertices.tobytes())
    return [document.summary(), document.check(), poses.hexdigest()]


def save(document, folder, format, **options):
    folder.mkdir()
    return document.save(folder / f"out{FORMATS[format].extensions[0]}", format, **options)


def edit_and_save(document, folder, edit):
    for _, clip in chosen_clips(document):
        edit(clip)
    save(document, folder, writable(document.format))
    return document.warnings


def ways(own):
    """Each by name: a function of a document and a folder to write into."""
    yield "described", lambda document, _: describe(document)
    yield "kept", lambda document, folder: save(document, folder, own)
    for name, edit in EDITS.items():
        yield name, lambda document, folder, edit=edit: edit_and_save(document, folder, edit)
    for name, format in WRITABLE.items():
        options = {"fresh": True} | ({} if format.game == FORMATS[own].game else {"model": 0})
        yield name, lambda document, folder, f=name, o=options: save(document, folder, f, **o)


def write_model(path, top):
    """What is said of the model goes into a file too, with no trace of this system's paths."""
    try:
        own = writable(oldbones.load(path).format)
    except oldbones.Error:
        return
    folder = top.name / path.relative_to(top)
    folder.mkdir(parents=True)
    for name, way in ways(own):
        try:
            said = way(oldbones.load(path), folder / name)
        except oldbones.Error as error:
            said = str(error)
        text = json.dumps(said, indent=1, ensure_ascii=False).replace("\\\\", "/")
        text = text.replace(top.as_posix(), "")
        (folder / f"{name}.json").write_bytes(text.encode(errors="backslashreplace"))


def write(out, *folders):
    folders = [Path(each).resolve() for each in folders or (ROOT / "samples", ROOT / "tests/data")]
    shutil.rmtree(out, ignore_errors=True)
    Path(out).mkdir(parents=True)
    os.chdir(out)
    for folder in folders:
        for path in folder.rglob("*"):
            if path.suffix.lower() in EXTENSIONS:
                write_model(path, folder)


def digests(folder):
    return {
        path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).digest()
        for path in Path(folder).rglob("*")
        if path.is_file()
    }


def compare(out, other):
    ours, theirs = digests(out), digests(other)
    names = sorted(ours | theirs)
    differing = [name for name in names if ours.get(name) != theirs.get(name)]
    print(*differing, f"{len(differing)} of {len(names)} files differ: {out}, {other}", sep="\n")
    return int(bool(differing) or not names)


if __name__ == "__main__":
    commands = {"write": write, "compare": compare}
    if len(sys.argv) < 3 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    sys.exit(commands[sys.argv[1]](*sys.argv[2:]))

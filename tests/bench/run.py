"""Runs the benchmarks, and prints their tables as Markdown. docs/performance.md has the method."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import archives
import commands
import gltf
import gltf_input
import remastering
import resampling
import retargeting
import scaled
from tables import figure, is_picked, markdown

from oldbones import _inputs
from oldbones._formats import USUAL_EXTENSIONS

HERE = Path(__file__).parent
_IN_BLENDER = HERE.parents[1] / "scripts/in_blender.py"
_SAMPLES = [
    HERE.parents[1] / "samples" / name
    for name in (
        "quake2/knight.md2",
        "quake/knight.mdl",
        "quake3/knight.md3",
        "md5/knight.md5mesh",
        "nwn/squire.mdl",
        "tomb/crypt.wad",
        "cal3d/banner.cfg",
    )
]
_ART = (".blend", ".glb", ".gltf", ".fbx", ".bvh")


def _in_blender(archive, script, scratch, *arguments, flags=()):
    results = scratch / "results.json"
    command = [sys.executable, _IN_BLENDER, *flags, archive, HERE / script, results, *arguments]
    if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
        sys.exit(f"{script} failed in Blender")
    return json.loads(results.read_text())


def _in_library(path, runs):
    """Each file has a process of its own, so that none finds memory that another has freed."""
    command = [sys.executable, HERE / "library.py", path, str(runs)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout or '{"Fails": "yes"}')


def _named(places):
    """Returns the games' files and the artists' in those places, by their names in the tables."""
    paths = []
    for job in _inputs.find(places, [*USUAL_EXTENSIONS, *_ART]):
        if job.error or not job.input.exists():
            sys.exit(job.error or f"there is no {job.input}")
        paths.append(job.input.absolute())
    counts = Counter(path.name for path in paths)
    models, art = {}, {}
    for path in paths:
        name = path.name if counts[path.name] == 1 else f"{path.parent.name}/{path.name}"
        (art if path.suffix.lower() in _ART else models)[name] = str(path)
    return models, art


def _range(rows, column):
    values = [row[column] for row in rows if row.get(column)]
    return f"{figure(min(values))} to {figure(max(values))}" if values else None


def _growth_by_kind(rows):
    kinds = {}
    for row in (each for each in rows if "Kind" in each):
        kinds.setdefault(row.pop("Kind"), []).append(row)
    return [
        {"Work": kind, "Cases": len(own)}
        | {column: _range(own, column) for column in ("Time's factor", "Memory's factor")}
        | {"Steepest": max(own, key=lambda row: row["Time's factor"])["Work"]}
        for kind, own in kinds.items()
    ]


def _commands(archive, scratch):
    rows = commands.measure(scaled.write(scratch, "nwn-ascii", "frames", 10), scratch)
    rows["Enable the extension"] = {"ms": _in_blender(archive, "enabling.py", scratch)}
    return rows


def _titled(rows):
    return [{"Work": title} | row for title, row in rows.items()]


def _tables(options, scratch):
    """Yields each table's heading and rows."""
    models, art = _named(options.files or _SAMPLES)
    only = options.only or ("speed, library" if options.files else "all")
    orders = {
        "only": only,
        "models": models,
        "art": art,
        "samples": list(map(str, _SAMPLES)),
        "peers": options.peers and str(Path(options.peers).absolute()),
        "effort": (options.runs, options.budget, options.patience),
    }
    (scratch / "orders.json").write_text(json.dumps(orders))
    found = _in_blender(options.zip, "extension.py", scratch, scratch / "orders.json")
    where = f"Blender {found['blender']}"
    yield f"Speed in {where}: ms of processor time", found["speed imported"] + found["speed own"]
    yield f"Growth in {where}, by kind", _growth_by_kind(found["growth"])
    yield f"Growth in {where}", found["growth"]
    yield f"Reducing, against Decimate of {where}: keys at equal error", found["reducing"]
    yield "Smoothing: mm, straight / smooth", found["smoothing"]
    picked = {name: path for name, path in models.items() if is_picked(only, "library", name)}
    rows = {f"`{name}`": _in_library(path, options.runs) for name, path in picked.items()}
    yield "The library: ms of processor time", _titled(rows)
    if is_picked(only, "gltf-input"):
        yield "Reading glTF: ms of processor time", _titled(gltf_input.measure(art, scratch))
    picked = {name: path for name, path in models.items() if is_picked(only, "gltf", name)}
    yield "To glTF: ms of processor time", _titled(gltf.measure(picked, options.runs))
    if is_picked(only, "commands"):
        yield "Commands: by the wall clock", _titled(_commands(options.zip, scratch))
    if is_picked(only, "archives"):
        yield "Archives: ms of processor time", _titled(archives.measure(scratch))
    # It needs a window, and so is measured only when it is named.
    if "browser" in only:
        rows = _in_blender(options.zip, "browser.py", scratch, flags=["--window"])
        yield "The browser with 30,000 models", _titled(rows)
    if is_picked(only, "remastering"):
        yield "Remastering: ms, and the error in % of the diagonal", _titled(remastering.measure())
    if is_picked(only, "retargeting"):
        yield "Retargeting a clip of 10 s: ms of processor time", _titled(retargeting.measure())
    if is_picked(only, "resampling"):
        yield "Resampling: ms of processor time", _titled(resampling.measure())


def _options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zip")
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--only", default="")
    parser.add_argument("--peers", default="")
    parser.add_argument("--runs", type=int, required=True)
    parser.add_argument("--budget", type=float, required=True)
    parser.add_argument("--patience", type=float, required=True)
    return parser.parse_args()


def main():
    # Without its cache Python would compile the source at every start, which users' don't.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    options, printed = _options(), []
    with tempfile.TemporaryDirectory() as scratch:
        for heading, rows in (each for each in _tables(options, Path(scratch)) if each[1]):
            print(f"\n## {heading}\n\n{markdown(rows, ('Work', 'Which', 'Steepest'))}", flush=True)
            printed += rows
    if not printed:
        sys.exit(f'no row has the words "{options.only}"')
    if any("Fails" in row for row in printed):
        sys.exit("some rows failed")


if __name__ == "__main__":
    main()

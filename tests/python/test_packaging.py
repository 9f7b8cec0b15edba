import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

import oldbones
from support import KNIGHT_MD2, ROOT, SAMPLES


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def copy_of_sources(repository):
    for folder in ("csrc", "addon"):
        shutil.copytree(
            ROOT / folder, repository / folder, ignore=shutil.ignore_patterns("*.so", "*.egg-info")
        )
    for name in ("setup.py", "pyproject.toml", "MANIFEST.in", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, repository)
    return repository


@pytest.mark.skipif(not shutil.which("git"), reason="there is no git")
def test_it_installs_from_a_git_url_and_runs_outside_the_checkout(tmp_path):
    repository, site = copy_of_sources(tmp_path / "repository"), tmp_path / "site"
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        run(*git, *step)
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--target",
        site,
        f"git+{repository.as_uri()}",
    )
    assert (
        "Tag: cp311-abi3-"
        in (site / f"oldbones-{oldbones.__version__}.dist-info/WHEEL").read_text()
    )
    assert {"_core.pyi", "py.typed"} <= {path.name for path in (site / "oldbones").iterdir()}
    if Path("/usr/share/doc/libcglm-dev/copyright").exists():
        assert "Permission is hereby granted" in (site / "oldbones/LICENSE-cglm").read_text("utf-8")
    environment = {**os.environ, "PYTHONPATH": str(site)}
    assert "md2" in run(site / "bin/oldbones", "info", KNIGHT_MD2, cwd=tmp_path, env=environment)


@pytest.mark.skipif(sys.platform == "win32", reason="it is built where cglm is installed")
def test_the_source_archive_has_all_that_a_build_needs(tmp_path):
    clone = copy_of_sources(tmp_path / "clone")
    build = "from setuptools import build_meta; build_meta.build_sdist('dist')"
    run(sys.executable, "-c", build, cwd=clone)
    assert not (clone / "third_party").exists()
    with tarfile.open(next(clone.glob("dist/*.tar.gz"))) as archive:
        files = {
            each.name.partition("/")[2]: archive.extractfile(each).read()
            for each in archive
            if each.isfile()
        }
    core = (path for path in (clone / "csrc").rglob("*") if path.is_file())
    assert {path.relative_to(clone).as_posix() for path in core} <= set(files)
    assert {"addon/oldbones/py.typed", "third_party/cglm/include/cglm/vec3.h"} <= set(files)
    assert b"Permission is hereby granted" in files["third_party/cglm/LICENSE"]
    assert b"Requires-Dist: pillow" in files["PKG-INFO"]
    for name, data in files.items():
        (tmp_path / "unpacked" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "unpacked" / name).write_bytes(data)
    # With no pkg-config to ask, the build goes on only if it finds the archive's own cglm.
    environment = {**os.environ, "PATH": "", "CGLM_INCLUDE_DIR": ""}
    said = run(sys.executable, "setup.py", "--version", cwd=tmp_path / "unpacked", env=environment)
    assert said.strip() == oldbones.__version__


def test_without_cglm_the_build_says_how_to_get_it(tmp_path):
    environment = {**os.environ, "CGLM_INCLUDE_DIR": str(tmp_path)}
    answer = subprocess.run(
        [sys.executable, "setup.py", "--version"],
        cwd=ROOT,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert answer.returncode != 0
    assert "apt-get install libcglm-dev" in answer.stderr


def test_the_samples_are_what_their_script_makes(tmp_path):
    run(sys.executable, SAMPLES / "make_samples.py", tmp_path)
    made = [path for path in tmp_path.rglob("*") if path.suffix in (".md2", ".mdl")]
    assert len(made) >= 4
    for path in made:
        kept, new = oldbones.load(SAMPLES / path.relative_to(tmp_path)), oldbones.load(path)
        assert kept.summary() == new.summary()
        # Another numpy may round a vertex the other way.
        assert (
            abs(kept.models[0].pose(0, 0.2).vertices - new.models[0].pose(0, 0.2).vertices).max()
            < 0.4
        )

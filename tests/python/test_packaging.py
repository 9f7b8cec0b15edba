import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import oldbones
from support import KNIGHT_MD2, ROOT, SAMPLES


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.mark.skipif(not shutil.which("git"), reason="there is no git")
def test_it_installs_from_a_git_url_and_runs_outside_the_checkout(tmp_path):
    repository, site = tmp_path / "repository", tmp_path / "site"
    for folder in ("csrc", "addon"):
        shutil.copytree(
            ROOT / folder, repository / folder, ignore=shutil.ignore_patterns("*.so", "*.egg-info")
        )
    for name in ("setup.py", "pyproject.toml", "MANIFEST.in", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, repository)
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

import pytest

from support import docs


@pytest.mark.parametrize("code", docs.examples(needing_blender=True))
def test_the_example_runs(code, tmp_path, monkeypatch):
    docs.run(code, tmp_path, monkeypatch)

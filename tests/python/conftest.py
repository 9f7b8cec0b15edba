import pytest

import oldbones


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """The records of `--update` stay out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OLDBONES_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def load_bytes(tmp_path):
    def load(data, name="model.bin"):
        path = tmp_path / name
        path.write_bytes(data)
        return oldbones.load(path)

    return load

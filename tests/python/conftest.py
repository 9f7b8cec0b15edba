import pytest

import oldbones


@pytest.fixture
def load_bytes(tmp_path):
    def load(data, name="model.bin"):
        path = tmp_path / name
        path.write_bytes(data)
        return oldbones.load(path)

    return load

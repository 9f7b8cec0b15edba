import pytest
from scene import clear


@pytest.fixture(autouse=True)
def empty_scene():
    clear()

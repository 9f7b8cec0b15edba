import pytest

import oldbones
from support.gltf import Gltf


@pytest.fixture
def sent(tmp_path):
    """Saves a document, a path or a model's bytes as .glb, and reads that."""

    def send(source, **options):
        is_loaded = isinstance(source, oldbones.Document)
        document = source if is_loaded else oldbones.load(source)
        send.warnings = [each.code for each in document.save(tmp_path / "out.glb", **options)]
        return Gltf(tmp_path / "out.glb")

    return send

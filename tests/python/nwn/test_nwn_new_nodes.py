import struct

import pytest

import oldbones
from oldbones import _core, _parts
from support import rigs
from support.judges import rollnw
from support.nwn import SHRINE, Compiled


@pytest.fixture(params=["nwn-ascii", "nwn-binary"])
def added(request, tmp_path):
    """Adds a node with those attributes, and returns its settings as rollnw reads them."""

    def add(**attributes):
        parts = _core.to_parts(oldbones.load(SHRINE)._base)
        parts.models[0].nodes.append(_parts.Node(name="new", parent=0, attributes=attributes))
        rigs.opened(parts).save(tmp_path / "shrine.mdl", request.param)
        return rollnw.read(tmp_path / "shrine.mdl").nodes["new"].settings

    return add


def test_a_new_emitter_can_be_seen_and_keeps_what_it_was_given(added, tmp_path):
    seen = added(node_type="emitter", birthrate=(3.0,), blend="")
    # Of a compiled emitter rollnw reads only what can be keyed.
    data = (tmp_path / "shrine.mdl").read_bytes()
    if data.startswith(bytes(4)):
        fields = struct.unpack_from(
            "<3I9s23x7s25x7s", Compiled(data).model, Compiled(data).nodes["new"].at + 0x7C
        )
        assert fields == (1, 1, 0, b"Fountain\0", b"Normal\0", b"Normal\0")
    else:
        assert [seen[name].lower() for name in ("update", "blend")] == ["fountain", "normal"]
        assert (seen["xgrid"], seen["ygrid"]) == (1, 1)
    numbers = [*seen["birthrate"], *seen["lifeexp"], *seen["colorend"], *seen["mass"]]
    assert numbers == [3, 1, 1, 1, 1, 0]


def test_a_new_light_has_a_radius(added):
    seen = added(node_type="light")
    assert [*seen["radius"], *seen["color"]] == [5, 1, 1, 1]

"""Reads materials as the names and colours that Neverblender writes. No image is written."""

import numpy as np
from bpy.types import Material, Object

from oldbones import _parts

from ....exporter.materials import MaterialReader
from ....scene import settings
from ....scene.names import without_number
from . import values
from .nodes import is_for_nwn
from .shaders import Shader
from .values import Values

_PARAMETER_TYPES = values.Choice.of("float int", default=1)
_SHADERS = {
    "shader_vs": "customshaderVS",
    "shader_fs": "customshaderFS",
    "shader_gs": "customshaderGS",
}
_HINT = "NormalAndSpecMapped"


def _mtr_lines(stored: Values, textures: list[str]) -> list[str]:
    lines = [f"{word} {stored.text(name)}" for name, word in _SHADERS.items() if stored.text(name)]
    if any(textures[1:]) and not lines and (hint := stored.text("renderhint", _HINT)):
        lines.append(f"renderhint {hint}")
    lines += [f"texture{slot} {name}" for slot, name in enumerate(textures) if name]
    lines += [
        f"parameter {row.word('ptype', _PARAMETER_TYPES)} {row.text('pname', 'name')} {value}"
        for row in stored.rows("param_list")
        if (value := row.text("pvalue"))
    ]
    return [" ".join(line.split()) for line in lines]


def _described(material: Material) -> _parts.Material:
    shader, mtr = Shader(material), values.of(material).group("mtr")
    textures, name = shader.textures(), "_".join(without_number(material.name).split())
    part = _parts.Material(name=name, texture=textures[0], attributes=dict(shader.colours()))
    lines = _mtr_lines(mtr, textures)
    # An MTR file is the default, but one that only names the picture says nothing new.
    if lines and mtr.number("use", len(lines) > bool(textures[0])):
        # Without a name of its own, the file gets one that no material of the game has.
        part.attributes |= {"mtr_name": "", "mtr": "".join(f"{line}\n" for line in lines).encode()}
    elif mtr.number("use", 0):
        part.texture = name
    elif any(textures[1:3]):
        part.attributes |= {"renderhint": _HINT, "texture1": textures[1], "texture2": textures[2]}
    part.texture = material.oldbones.texture or part.texture
    return part


class TreeMaterialReader(MaterialReader):
    def _part_for(self, item: Object, material: Material | None) -> _parts.Material:
        if values.type_of(item) == "aabb" or values.is_in_walkmesh(item):
            return _parts.Material(name="none")
        own = {"shininess": values.of(item).numbers("shininess", 1.0)}
        if not (material and values.is_drawn(item)):
            plain = {"ambient": (1.0,) * 3, "diffuse": (1.0,) * 3, "specular": (0.0,) * 3}
            return _parts.Material(name="none", attributes={**plain, **own})
        part = _described(material)
        part.attributes = settings.read(material, {**part.attributes, **own})
        return part

    def read(self) -> list[_parts.Material]:
        if not is_for_nwn(self.exporting):
            return super().read()
        for scene_mesh in self.scene_meshes:
            mesh, indices = scene_mesh.mesh, np.zeros(len(scene_mesh.materials), np.int32)
            for slot in np.unique(mesh.face_materials).tolist():
                part = self._part_for(scene_mesh.item, scene_mesh.materials[slot])
                same = (i for i, each in enumerate(self.parts) if _is_same(each, part))
                indices[slot] = next(same, len(self.parts))
                if indices[slot] == len(self.parts):
                    self.parts.append(part)
            mesh.face_materials = indices[mesh.face_materials]
        return self.parts


def _is_same(one: _parts.Material, other: _parts.Material) -> bool:
    return (one.texture, one.attributes) == (other.texture, other.attributes)

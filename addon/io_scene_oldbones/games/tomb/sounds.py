"""Lists and adds a wad's sounds, which are in the files beside it."""

import re

from bpy.props import IntProperty, StringProperty
from bpy.types import ID, Context, Palette

from oldbones import Error, _core

from ...scene import models, sources
from ...scene.names import displayable
from ...ui.operators.base import Dialog, Reporting

# The key is the source's session id and the sizes of its companions, which undo may take back.
_names: dict[tuple[int, ...], dict[int, str]] = {}


def names(source: Palette | None) -> dict[int, str]:
    if not source:
        return {}
    key = (source.session_uid, *map(len, sources.companions_of(source).values()))
    if key not in _names:
        try:
            sounds = _core.sound_names(sources.source_of(source).read()[0])
        except Error:
            sounds = []  # With damaged sound files there are still the numbers.
        _names[key] = {sound.number: displayable(sound.name) for sound in sounds}
    return _names[key]


class OLDBONES_OT_add_sound(Dialog, Reporting):
    """Add a sound to the wad's .sam and .sfx, which export then writes"""

    bl_idname = "oldbones.add_sound"
    bl_label = "Add Sound"
    bl_options = {"UNDO"}

    sample: StringProperty(
        name="Sample",
        description="The .wav that the game plays. It must be in the editor's sound folder",
        subtype="FILE_PATH",
    )
    number: IntProperty(
        name="Number",
        description="Sound commands play it by this number; -1 is the last free one",
        default=-1,
        min=-1,
    )

    def changed(self, model: models.SceneModel) -> list[ID | None]:
        return [model.source]

    def run(self, context: Context) -> None:
        model = models.require_active(context)
        if model.format != "trle-wad":
            raise Error(f'"{model.name}" is of no .wad; a .wad2 has its sounds in Sound Tool')
        before, name = names(model.source), re.split(r"[/\\:]", self.sample)[-1]
        handle, _ = sources.source_of(model.source).read()
        files = _core.make(handle, "sound", {"sample": name, "number": (self.number,)})
        added = {file.name.lower(): file.bytes for file in files}
        sources.keep_originals(model.source, sources.companions_of(model.source))
        sources.keep_companions(model.source, sources.companions_of(model.source) | added)
        for number in names(model.source).keys() - before.keys():
            self.inform(f"{name} is sound {number}")

"""Mends the settings of nodes and materials."""

from difflib import get_close_matches
from typing import Any

from bpy.types import Context

from ....scene import models
from ....scene.culprits import Culprit
from .. import groups


def _settings(culprit: Culprit) -> list[Any]:
    """Returns the settings of each node of that name, which is a bone or else an object."""
    return [node.oldbones_nwn for node in culprit.bones() or culprit.objects()]


def _material_settings(culprit: Culprit) -> list[Any]:
    models.require_local(*culprit.materials())
    return [material.oldbones_nwn for material in culprit.materials()]


def choose_modes(_: Context, culprit: Culprit) -> None:
    for settings in _settings(culprit):
        for name in ("update", "render_mode", "blend"):
            words = {word.lower(): word for word in groups.SUGGESTIONS[name]}
            if (stated := getattr(settings, name).lower()) not in words:
                alike = get_close_matches(stated, words, 1) or list(words)
                setattr(settings, name, words[alike[0]])


def set_grid(_: Context, culprit: Culprit) -> None:
    for settings in _settings(culprit):
        settings.xgrid, settings.ygrid = max(settings.xgrid, 1), max(settings.ygrid, 1)


def drop_signs(_: Context, culprit: Culprit) -> None:
    for settings in _settings(culprit):
        for name in ("birthrate", "sizestart", "sizeend", "sizestart_y", "sizeend_y"):
            if getattr(settings, name) < 0:
                setattr(settings, name, -getattr(settings, name))


def calm_lightning(_: Context, culprit: Culprit) -> None:
    for settings in _settings(culprit):
        settings.birthrate = min(settings.birthrate, 9)


def mend_light(_: Context, culprit: Culprit) -> None:
    for settings in _settings(culprit):
        # A radius of 0 beside a wrong priority may be meant, since clips can key it.
        if not 1 <= settings.lightpriority <= 5:
            settings.lightpriority = min(max(settings.lightpriority, 1), 5)
        elif settings.radius <= 0:
            settings.radius = 5


def mend_dangly(_: Context, culprit: Culprit) -> None:
    for settings in _settings(culprit):
        if not 0 < settings.period < 60:
            settings.period = 59 if settings.period > 0 else 10
        if settings.displacement <= 0:
            settings.displacement = 0.05


def set_render_hint(_: Context, culprit: Culprit) -> None:
    for settings in _material_settings(culprit):
        if settings.texture1:
            settings.renderhint = "NormalAndSpecMapped"


def whiten(_: Context, culprit: Culprit) -> None:
    for settings in _material_settings(culprit):
        if max(settings.diffuse) <= 0:
            settings.diffuse = settings.ambient = (1, 1, 1)

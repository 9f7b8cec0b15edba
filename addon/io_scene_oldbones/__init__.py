"""Registers the oldbones extension, or a notice if its core can't be used."""

from . import core_check

if core_check.ADVICE:
    from .core_missing import register, unregister
else:
    from .registration import register, unregister

__all__ = ["register", "unregister"]

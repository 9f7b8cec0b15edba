"""The oldbones extension."""

from . import core_check

if core_check.ADVICE:
    from .core_missing import register, unregister
else:
    from .registration import register, unregister

__all__ = ["register", "unregister"]

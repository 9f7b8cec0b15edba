"""Runs each test, an `async def`, on Blender's own thread, in an empty scene.

Fixtures run on pytest's thread, so they must not use bpy.
"""

import inspect
import sys
from unittest.mock import patch

import loop
import pytest
import user


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    test = pyfuncitem.obj
    arguments = {name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters}
    # Blender only prints what a panel, a handler or an operator raises.
    raised = []
    with patch.object(sys, "excepthook", lambda _, error, __: raised.append(error)):
        try:
            loop.complete(user.start_afresh())
            loop.complete(test(**arguments))
        finally:
            if raised:
                raise raised[0]
    return True

import os
import sysconfig

import pytest


@pytest.fixture(autouse=True)
def attnfig_on_the_path(monkeypatch):
    """The Lua filter runs it by name, and `make test` activates no environment."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)

"""Starts the command line. Start-up is most of a build, so this also trims what the process pays for."""

import gc
import importlib.util
import io
import os
import signal
import sys
from typing import Any


def main() -> None:
    # Imports make many objects and no garbage, so collecting can wait.
    gc.set_threshold(200_000, 50, 50)
    # pydantic need not search every installed package for plugins, nor spend 17 ms on the module for that.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    _defer("importlib.metadata", "entry_points")
    # No matrix here is large enough to repay the 60 ms that numpy takes to start its threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # So that a build that is told to stop takes its temporary files with it.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file's name need not fit the encoding of a pipe.
        sys.stdout.reconfigure(errors="backslashreplace")
    from attnfig.cli import attnfig

    try:
        attnfig(prog_name="attnfig")
    finally:
        # The interpreter's last collection would only free what the system is about to take back.
        gc.freeze()


def _defer(name: str, function: str) -> None:
    """Lets the function be imported for nothing. The module runs when it is called, or at any other use."""
    if name in sys.modules or not (spec := importlib.util.find_spec(name)) or not (loader := spec.loader):
        return
    module = importlib.util.module_from_spec(spec)

    def load(attribute: str) -> Any:
        if vars(module).pop("__getattr__", None):
            loader.exec_module(module)
        return getattr(module, attribute)

    vars(module).update({"__getattr__": load, function: lambda **keys: load(function)(**keys)})
    parent, _, child = name.rpartition(".")
    setattr(sys.modules[parent], child, module)
    sys.modules[name] = module


if __name__ == "__main__":
    main()

"""Starts the command line."""

import gc
import io
import os
import signal
import sys


def main() -> None:
    # Start-up is most of a build. Imports make many objects and no garbage, so collecting can wait,
    # and pydantic need not search every installed package for plugins.
    gc.set_threshold(200_000, 50, 50)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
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


if __name__ == "__main__":
    main()

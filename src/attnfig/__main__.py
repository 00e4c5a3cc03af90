"""Starts the command line. Start-up is most of a build, so this also trims what the process pays for."""

import atexit
import gc
import os
import signal
import sys

from attnfig.streams import guarded_streams


def main() -> None:
    # Imports make many objects and no garbage, so collecting can wait.
    gc.set_threshold(500_000, 50, 50)
    # pydantic need not search every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # No matrix here is large enough to repay the 60 ms that numpy takes to start its threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # So that a build that is told to stop takes its temporary files with it.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    from attnfig.cli import attnfig

    try:
        with guarded_streams():
            attnfig(prog_name="attnfig")
    finally:
        # The interpreter's last collection would only free what the system is about to take back.
        gc.freeze()


def script() -> None:
    """The command `attnfig`. It has the process to itself, so it need not free its modules one by one."""
    status = None

    # Registered first, it runs last: after all threads have ended, and all temporary files have gone.
    @atexit.register
    def leave() -> None:
        if isinstance(status, int):
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status)

    try:
        main()
    except SystemExit as ending:
        status = ending.code
        raise


if __name__ == "__main__":
    main()
